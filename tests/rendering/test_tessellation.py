import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from probing import WHITE, effect_file, triangles
from support import flat, picture, silhouette

from vfxrender.geometry import primitives, refine, seams
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.records.view import View

ABOVE = {"position": (0, 9, 0)}
HILLS = {"displace": {"height": 3, "feature_size": 4, "speed": 0}}


@pytest.mark.parametrize(("level", "count"), [(1, 2), (2, 12), (8, 192), (64, 12288)])
def test_a_fixed_level_applies_to_the_mesh_as_it_is(level, count):
    plane = {"mesh": "plane", "material": WHITE, "tessellation": level, "effects": ["fold"]}
    assert triangles(flat({"plane": plane}, **ABOVE)) == count


@pytest.mark.parametrize("more", [{}, {"effects": [{"explode": {"progress": 0}}]}])
def test_nothing_is_lost_past_the_vertices_that_llvmpipe_takes_in_one_draw(tmp_path, more):
    grid = refine.subdivide(primitives.plane(), 5)
    lines = [f"v {x} {y} {z}" for x, y, z in grid.positions] + [f"f {a} {b} {c}" for a, b, c in grid.faces + 1]
    (tmp_path / "grid.obj").write_text("\n".join(lines))
    sheet = {"mesh": tmp_path / "grid.obj", "material": WHITE, "tessellation": 64} | more
    assert (picture(flat({"sheet": sheet}, height=0.9, **ABOVE)) == 255).all()


@pytest.mark.parametrize("tessellation", ["auto", 9, {"level": 20, "near": 1, "far": 3}])
@pytest.mark.parametrize("mesh", ["box", "cylinder"])
def test_displacement_opens_no_cracks_at_seams_or_hard_edges(tmp_path, mesh, tessellation):
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (6, 6), np.uint8)).save(tmp_path / "map.png")
    effect = {"displace": {"height": 0.3, "map": tmp_path / "map.png"}}
    item = {"mesh": mesh, "material": WHITE, "tessellation": tessellation, "effects": [effect]}
    # From inside, any crack shows the black background.
    for target in ([1, 1, 1], [-1, -1, -1]):
        camera = {"position": [0, 0, 0], "target": target, "fov": 150}
        assert (picture(flat({"it": item}) | {"camera": camera}) == 255).all()


def test_detail_falls_with_distance_on_two_triangles_without_cracks():
    land = {"mesh": "plane", "scale": 60, "material": WHITE, "effects": [HILLS]}

    def seen(height, tessellation):
        camera = {"position": [0, height, 0], "target": [0, 0, 0], "fov": 2 * np.degrees(np.arctan(20 / height))}
        return flat({"land": land | {"tessellation": tessellation}}) | {"camera": camera}

    rule = {"level": 32, "min_level": 2, "near": 10, "far": 40}
    assert triangles(seen(12, rule)) > 8 * triangles(seen(45, rule))
    assert (picture(seen(12, rule)) == 255).all()


@pytest.mark.parametrize("kind", ["hills", "own"])
@pytest.mark.parametrize("drops_hidden_blades", [False, True])
def test_patches_out_of_view_are_skipped_and_no_pixel_changes(tmp_path, monkeypatch, kind, drops_hidden_blades):
    lift = effect_file(
        tmp_path, "void deform(inout Point p, Params a) { p.position.y += 2.5 * step(0.0, p.position.x); }"
    )
    land = {"mesh": "plane", "scale": [60, 1, 60], "tessellation": {"level": 12, "near": 8, "far": 24}}
    land["effects"] = [HILLS if kind == "hills" else lift, {"grass": {"density": 3, "height": 1}}]
    scene = {"camera": {"position": [-2, 3.5, 0], "target": [1, 3.8, -4]}, "objects": {"land": land}, "ground": False}
    if not drops_hidden_blades:
        monkeypatch.setitem(QUALITIES, "standard", QUALITIES["standard"]._replace(strip_probes=0))
    culled, few = picture(scene), triangles(scene)
    monkeypatch.setattr(View, "frustum_planes", np.zeros((5, 4)))
    # Dropping hidden blades is lossy by design, and which count as hidden depends on what else is drawn. So with it, as
    # by default, a pixel in a thousand may change. Without it, none may.
    changed = (picture(scene) != culled).any(axis=2).mean()
    assert changed <= (0.001 if drops_hidden_blades else 0)
    assert few < 0.6 * triangles(scene)


def test_smooth_rounds_a_coarse_mesh():
    box = {"mesh": "box", "material": WHITE, "tessellation": {"level": 8, "smooth": True}}
    # In the middle of a face each corner's plane is a third of a side away along its normal.
    assert silhouette(picture(flat({"box": box})))[1] == pytest.approx(0.5 + 0.75 / 3, abs=0.02)


def test_a_curve_is_straight_at_level_one_and_then_smooth():
    def tube(level):
        line = {"curve": [[-0.8, -0.5, 0], [0, 0.5, 0], [0.8, -0.5, 0]], "width": 0.1}
        return picture(flat({"line": {"mesh": line, "material": WHITE, "tessellation": level}}))[..., 0]

    straight, smooth = tube(1), tube(32)
    assert all(
        pixels[row, column] == 255
        for pixels in (straight, smooth)
        for row, column in ((150, 20), (50, 100), (150, 180))
    )
    assert straight[100, 60] == 255 and smooth[100, 60] == 0
    assert (straight[100, :100] > 187).sum() == pytest.approx(10 * np.hypot(0.8, 1), abs=1.5)
    assert (smooth[:, 100] > 187).sum() == pytest.approx(10, abs=1)


def test_a_wireframe_shows_the_generated_edges_with_soft_lines():
    def lines(level):
        material = WHITE | {"wireframe": True, "opacity": 0}
        return picture(flat({"plane": {"mesh": "plane", "material": material, "tessellation": level}}, **ABOVE))[..., 0]

    coarse, fine = lines(1), lines(6)
    assert coarse[100, 100] > 100 and coarse[80, 80] == 0
    assert fine.sum() > 3 * coarse.sum()
    assert len(np.unique(fine)) > 20


@pytest.mark.parametrize("shape", ["box", "cone", "knot"])
def test_refining_and_cutting_keep_a_mesh_closed(shape):
    mesh = refine.split_long_edges(primitives.PRIMITIVES[shape](), 0.033, 10**6)
    assert refine.edge_lengths(mesh.positions, mesh.faces).max() <= 0.0331
    mesh = refine.cut(mesh, mesh.positions @ [1, 0.37, 0.11], [-0.1013, 0.2071], 10**6)
    corners = np.unique(mesh.positions.round(10) + 0.0, axis=0, return_inverse=True)[1][mesh.faces]
    edges = np.stack([corners.ravel(), np.roll(corners, 1, axis=1).ravel()], axis=1)
    assert {*map(tuple, edges)} == {*map(tuple, edges[:, ::-1])}
    sides = (mesh.positions @ [1, 0.37, 0.11] - 0.2071)[mesh.faces]
    assert not ((sides.max(axis=1) > 1e-9) & (sides.min(axis=1) < -1e-9)).any()


@pytest.mark.parametrize("shape", ["box", "sphere", "cylinder", "cone", "torus", "knot"])
def test_a_primitive_is_centred_one_long_and_faces_outward(shape):
    mesh = primitives.PRIMITIVES[shape]()
    assert_allclose([*mesh.box.center, mesh.box.size], [0, 0, 0, 1], atol=1e-9)
    corners = mesh.positions[mesh.faces]
    assert np.linalg.det(corners).sum() > 0
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert (np.einsum("fi,fci->fc", faces, mesh.normals[mesh.faces]) > 0).all()
    assert_allclose(np.linalg.norm(seams.welded(mesh).welds, axis=1), 1)
