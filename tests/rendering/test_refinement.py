"""How finely `tessellation: auto` refines, and what that may cost."""

import numpy as np
import pytest
from probing import triangles
from support import scene_of

from vfxrender import limits
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import face_normals
from vfxrender.geometry.primitives import PRIMITIVES
from vfxrender.geometry.refine import cut
from vfxrender.gpu.renderer import Renderer

FAR = {"size": "160x90", "camera": {"position": [0, 0, 60], "target": [0, 0, 0]}, "shadows": False}


def boxes(count, **keys):
    return {f"box{n}": {"mesh": "box", "position": [1.5 * n, 0, 0]} | keys for n in range(count)}


def test_what_is_small_in_the_picture_is_refined_less():
    scene = {"objects": boxes(1, effects=["squash"]), "shadows": False}
    assert 20 * triangles(scene | FAR) < triangles(scene)


def test_triangles_that_show_are_kept_at_any_size():
    scene = {"objects": boxes(1, effects=["squash"], material={"wireframe": "red"}), "shadows": False}
    assert triangles(scene | FAR) == triangles(scene)


def test_equal_objects_share_their_refined_mesh():
    renderables = Renderer(scene_of(FAR, objects=boxes(5, effects=["squash"]))).analysis.shaper.renderables
    assert len({id(one.plan.mesh) for one in renderables.values()}) == 1


def test_the_limit_counts_what_auto_makes(monkeypatch):
    keys = {"effects": ["squash"], "material": {"wireframe": "red"}}
    monkeypatch.setattr(limits, "AUTO_TRIANGLES", 10 * triangles(objects=boxes(1, **keys), source=FAR))
    scene_of(objects=boxes(5, **keys))
    with pytest.raises(InputError, match=f"auto adds about .* the limit is {limits.AUTO_TRIANGLES:,}"):
        scene_of(objects=boxes(20, **keys))


def test_curves_have_a_limit_between_them(monkeypatch):
    monkeypatch.setattr(limits, "CURVE_POINTS", 5)
    curves = {f"c{n}": {"mesh": {"curve": [[0, 0, 0], [1, n, 0], [2, 0, 1]]}} for n in range(2)}
    with pytest.raises(InputError, match="curves have 6 points; the limit is 5"):
        scene_of(objects=curves)


@pytest.mark.parametrize("name", ["plane", "box", "sphere"])
def test_a_cut_leaves_every_face_between_two_levels_and_keeps_the_surface(name):
    mesh, slope, levels = PRIMITIVES[name](), np.array([0.8, 0.3, 0.5]), np.linspace(-0.4, 0.4, 21)
    made = cut(mesh, mesh.positions @ slope, levels, 100_000)
    heights = (made.positions @ slope)[made.faces]
    assert (
        np.searchsorted(levels, heights.min(axis=1) + 1e-6) >= np.searchsorted(levels, heights.max(axis=1) - 1e-6)
    ).all()
    before, after = (face_normals(one.positions, one.faces) for one in (mesh, made))
    for measure in (np.abs, np.positive):
        assert measure(after).sum(axis=0) == pytest.approx(measure(before).sum(axis=0), abs=1e-3)


def test_a_face_gets_two_triangles_for_each_cut():
    plane = PRIMITIVES["plane"]()
    assert len(cut(plane, plane.positions[:, 0], np.linspace(-0.4, 0.4, 20), 100_000).faces) <= 2 * (2 * 20 + 1)
