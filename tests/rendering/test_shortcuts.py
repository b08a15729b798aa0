"""The shortcuts of `quality: standard` are taken where they should be, and lose next to nothing there."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from vfxrender.document.document import Document
from vfxrender.geometry.primitives import PRIMITIVES
from vfxrender.geometry.refine import bisected
from vfxrender.gpu.draw.peeling import DepthPeeler
from vfxrender.gpu.gl.device import open_device
from vfxrender.gpu.passes.accumulate import AccumulatePass
from vfxrender.gpu.passes.floor_shadow import FloorShadowPass
from vfxrender.gpu.passes.pipeline import Pipeline
from vfxrender.gpu.passes.reflection import ReflectionPass
from vfxrender.gpu.passes.transparent import TransparentPass
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.resources.coarsening import LevelsOfDetail
from vfxrender.source import open_source

UNLIT = {"unlit": True, "color": "red"}


def opened(objects, **keys):
    return open_source(Document.open({"size": "256x160", "shadows": False, "objects": objects} | keys).scene())


def drawn(objects, without=None, **keys):
    """`without` has the fields of the quality that turn a shortcut off."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(QUALITIES, "standard", QUALITIES["standard"]._replace(**without or {}))
        return opened(objects, **keys).frame(0).astype(float)


def psnr(one, other):
    return 10 * np.log10(255**2 / max(np.mean((one - other)[..., :3] ** 2), 1e-9))


@pytest.fixture
def calls(monkeypatch):
    """Gives a function that begins to note the arguments of a method's calls."""

    def watch(owner, name):
        noted, method = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, **named: noted.append(given) or method(*given, **named))
        return noted

    return watch


@pytest.fixture
def on_a_cpu():
    if not opened({}).device.profile.pixels_are_slow:
        pytest.skip("a GPU does not take this shortcut")


@pytest.mark.parametrize("name", ["sphere", "cylinder", "cone", "torus", "knot"])
def test_a_coarser_shape_is_still_closed_and_about_as_large(name):
    mesh = PRIMITIVES[name]()
    faces = LevelsOfDetail(mesh).within(0.008).faces
    assert len(faces) <= len(mesh.faces) / 4
    welded = np.unique(mesh.positions.round(9) + 0.0, axis=0, return_inverse=True)[1].ravel()[faces]
    edges = {(a, b) for face in welded.tolist() for a, b in zip(face, face[1:] + face[:1], strict=True)}
    assert edges == {(b, a) for a, b in edges}
    coarse, fine = (np.linalg.det(mesh.positions[one]).sum() for one in (faces, mesh.faces))
    assert 0.94 < coarse / fine <= 1


def test_a_mesh_whose_faces_have_changed_is_not_coarsened():
    sphere = PRIMITIVES["sphere"]()
    assert LevelsOfDetail(replace(sphere, faces=sphere.faces[100:])).within(0.1) is None


def test_only_a_small_shape_gets_fewer_faces():
    objects = {name: {"mesh": "sphere", "scale": size, "material": UNLIT} for name, size in (("a", 1), ("b", 0.1))}
    source = opened(objects)
    with source.device.current():
        large, small = source.state(0).items
    assert large.faces is None
    assert len(small.faces.faces) < len(small.mesh.faces) / 4


@pytest.mark.usefixtures("on_a_cpu")
def test_sorted_faces_look_like_peeled_ones(calls):
    objects, peeled = {"it": {"mesh": "knot", "material": {"opacity": 0.5}}}, calls(DepthPeeler, "layers")
    quick = drawn(objects)
    assert not peeled
    assert psnr(quick, drawn(objects, {"sorts_faces": False})) > 50
    assert peeled


def test_faces_that_cross_are_peeled(calls):
    ball, peeled = {"mesh": "sphere", "material": UNLIT | {"opacity": 0.5}}, calls(DepthPeeler, "layers")
    drawn({"a": ball, "b": ball | {"position": [0.4, 0, 0]}})
    assert peeled


@pytest.mark.parametrize(
    ("material", "effects"),
    [("glass", []), ({"opacity": 0.5}, []), ({"opacity": 0.5}, [{"dissolve": {"progress": 0.3}}])],
)
def test_a_layer_needs_only_its_own_faces_and_the_next_only_those_behind_it(calls, monkeypatch, material, effects):
    if not open_device().profile.flags_faces:
        pytest.skip("this driver draws every face into every layer")
    knot = {"mesh": "knot", "material": material, "effects": effects}
    objects = {"a": knot, "b": knot | {"rotation": [0, 70, 0]}}
    peeled, shaded = calls(DepthPeeler, "_draw"), calls(TransparentPass, "_draw")
    quick = drawn(objects)
    first, *_, last = (sum(one.face_count for one in call[1]) for call in peeled)
    assert last < first / 2 and sum(call[1].face_count for call in shaded) < first
    exact = drawn(objects, {"drops_peeled_faces": False})
    monkeypatch.setattr(DepthPeeler, "_narrows", lambda *_: False)
    assert np.array_equal(exact, drawn(objects)) and psnr(quick, exact) > 55


@pytest.mark.parametrize("effect", [{"draw": {"shown": 1}}, {"dissolve": {"progress": 0.02}}])
def test_sorting_spares_the_faces_that_are_nowhere_translucent(calls, monkeypatch, effect):
    if not open_device().profile.flags_faces:
        pytest.skip("this driver draws every face into every layer")
    ball, shaded = {"mesh": "sphere", "effects": [effect]}, calls(TransparentPass, "_draw")
    objects, ground = {"a": ball, "b": ball | {"position": [0.4, 0, 0]}}, {"reflection": 0.4, "roughness": 0.2}
    quick, few = drawn(objects, ground=ground), sum(call[1].face_count for call in shaded)
    monkeypatch.setattr(DepthPeeler, "_narrows", lambda *_: False)
    assert np.array_equal(quick, drawn(objects, ground=ground))
    assert 10 * few < sum(call[1].face_count for call in shaded)


@pytest.mark.usefixtures("on_a_cpu")
def test_a_lone_glass_ball_is_not_peeled(calls):
    objects, peeled = {"it": {"mesh": "sphere", "material": "glass"}}, calls(DepthPeeler, "layers")
    quick = drawn(objects)
    assert not peeled
    assert psnr(quick, drawn(objects, {"sorts_faces": False})) > 50


@pytest.mark.parametrize(("roughness", "is_halved"), [(0.05, False), (0.3, True)])
def test_only_a_blurred_reflection_is_drawn_at_half_size(calls, roughness, is_halved):
    objects, ground = {"it": {"mesh": "box", "material": UNLIT}}, {"reflection": 0.5, "roughness": roughness}
    runs = calls(ReflectionPass, "run")
    quick = drawn(objects, ground=ground)
    assert runs[0][0]._size == ((128, 80) if is_halved else (256, 160))
    assert psnr(quick, drawn(objects, {"reflection_blur": np.inf}, ground=ground)) > 45


@pytest.mark.parametrize(
    ("distance", "more", "samples"),
    [
        (0.5, {}, 4),
        (40, {}, 12),
        (0.5, {"repeat": {"scatter": 200}}, 8),
        (0.5, {"effects": ["hologram"]}, 12),  # its scan lines move, though no vertex shows that
    ],
)
def test_motion_blur_takes_samples_by_how_far_things_move(monkeypatch, distance, more, samples):
    box = {"mesh": "box", "material": UNLIT, "position": {"from": [0, 0, 0], "to": [distance, 0, 0]}} | more
    source = opened({"it": box}, duration=1, motion_blur=0.5, camera={"position": [0, 0, 8], "target": [0, 0, 0]})
    given = []
    monkeypatch.setattr(Pipeline, "draw", lambda self, states: (given.extend(states), None))
    with source.device.current():
        source.draw(1)
    assert len(given) == samples


@pytest.mark.parametrize("name", ["box", "plane", "cylinder"])
@pytest.mark.parametrize("share", [0, 0.02, 0.3, 1])
def test_any_choice_of_added_vertices_leaves_no_crack(name, share):
    mesh = PRIMITIVES[name]()
    finer, bisection = bisected(mesh, 0.04, 100_000, np.ones(3))
    needed = np.random.default_rng(1).random(len(finer.positions) - len(mesh.positions)) < share
    faces, runs = bisection.faces_with(needed)
    assert runs == [range(len(faces))] and np.isin(np.flatnonzero(needed) + len(mesh.positions), faces).all()
    assert len(faces) == {0: len(mesh.faces), 1: len(finer.faces)}.get(share, len(faces))
    assert rim_length(finer.positions, faces) == pytest.approx(rim_length(mesh.positions, mesh.faces), abs=1e-5)


def rim_length(points, faces):
    """The length of the edges that have a face on one side only."""
    points, places = np.unique(points.round(6) + 0.0, axis=0, return_inverse=True)
    edges = {(a, b) for face in places.ravel()[faces].tolist() for a, b in pairwise([*face, face[0]])}
    return sum(np.linalg.norm(points[a] - points[b]) for a, b in edges if (b, a) not in edges)


@pytest.mark.parametrize("effect", [{"twist": {"angle": 40}}, {"black_hole": {"progress": 0.2}}])
def test_a_deformed_box_draws_only_the_faces_that_it_needs(on_a_cpu, effect):
    objects = {"it": {"mesh": "box", "effects": [effect]}}
    source = opened(objects)
    with source.device.current():
        body = source.state(0).items[0]
    assert len(body.faces.faces) < len(body.mesh.faces) / 2
    assert psnr(drawn(objects), drawn(objects, {"mesh_error": 0})) > 45


@pytest.mark.parametrize("keys", [{"motion_blur": 1}, {"quality": "high"}])
def test_averaging_the_objects_first_gives_the_same_picture(monkeypatch, calls, keys):
    objects = {"it": {"mesh": "box", "position": {"from": [-9, 0, 0], "to": [9, 0, 0]}}}
    keys = keys | {"duration": 0.5, "ground": False, "camera": {"position": [0, 2, 8], "target": [0, 0, 0]}}
    runs = calls(AccumulatePass, "run")
    first = opened(objects, **keys).frame(7).astype(int)
    monkeypatch.setattr(AccumulatePass, "is_needed", lambda setup: False)
    assert len(runs) > 1 and np.abs(first - opened(objects, **keys).frame(7)).max() <= 1


@pytest.mark.parametrize(("elevation", "is_narrowed"), [(10, True), (89, False)])
def test_the_floors_shadows_have_fewer_columns_only_where_it_is_foreshortened(calls, elevation, is_narrowed):
    objects, keys = {"it": {"mesh": "knot"}}, {"size": "640x360", "shadows": True, "camera": {"elevation": elevation}}
    runs = calls(FloorShadowPass, "run")
    quick, square = drawn(objects, **keys), drawn(objects, {"floor_columns": 1}, **keys)
    assert (runs[0][0]._small < runs[-1][0]._small) == is_narrowed
    assert psnr(quick, square) > 50
