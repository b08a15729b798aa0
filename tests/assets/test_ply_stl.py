import struct

import numpy as np
import pytest
from assets.readers import CUBE, CUBE_QUADS, area, model, png, quick, refusal, star, volume
from hypothesis import given
from hypothesis import strategies as st

ORDERS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
XYZ = "property float x\nproperty float y\nproperty double z\n"
INDICES = "property list uchar int vertex_indices\n"
CUBE_TRIANGLES = CUBE[[corners for a, b, c, d in CUBE_QUADS for corners in ((a, b, c), (a, c, d))]]


def ply(form, header, rows):
    """Each row is its `struct` codes and its values."""
    start = f"ply\nformat {form} 1.0\ncomment é\n{header}end_header\n".encode("latin-1")
    if form == "ascii":
        return start + "".join(" ".join(map(str, values)) + "\n" for _, values in rows).encode()
    return start + b"".join(struct.pack(ORDERS[form] + codes, *values) for codes, values in rows)


def polygons(form, points, faces):
    header = f"element vertex {len(points)}\n{XYZ}element face {len(faces)}\n{INDICES}property short flags\n"
    return ply(form, header, [("ffd", p) for p in points] + [(f"B{len(f)}ih", (len(f), *f, 7)) for f in faces])


def stl(triangles, text):
    if not text:
        records = (struct.pack("<12fH", 0, 0, 0, *corners.ravel(), 0) for corners in triangles)
        return b"solid, but binary".ljust(80) + struct.pack("<I", len(triangles)) + b"".join(records)
    facet = "facet normal 0 0 0\r\n outer loop\r\n" + "\tvertex {} {} {}\r\n" * 3 + " endloop\r\nendfacet\r\n"
    return ("SOLID é\r\n" + "".join(facet.format(*c.ravel()) for c in triangles) + "endsolid\r\n").encode("latin-1")


@quick
@given(
    st.sampled_from(list(ORDERS)), st.lists(st.lists(st.floats(0.1, 2), min_size=3, max_size=7), min_size=1, max_size=5)
)
def test_ply_faces_of_mixed_sizes_keep_their_area(form, shapes):
    points, faces, expected = [], [], 0
    for layer, radii in enumerate(shapes):
        corners, size = star(radii)
        faces.append(range(len(points), len(points) + len(corners)))
        points += list(corners + np.array([0, 0, layer]))
        expected += size
    assert area(model("a.ply", polygons(form, points, faces))) == pytest.approx(expected, rel=1e-5)


@quick
@given(st.sampled_from(list(ORDERS)), st.integers(3, 400))
def test_a_ply_file_cut_anywhere_is_refused(form, missing):
    whole = polygons(form, CUBE, CUBE_QUADS)
    assert "cut off" in refusal("a.ply", whole[: max(len(whole) - missing, 4)])


@pytest.mark.parametrize("form", ORDERS)
def test_ply_normals_colours_and_uvs(form):
    extra = "".join(f"property float {n}\n" for n in ("nx", "ny", "nz", "s", "t"))
    extra += "".join(f"property uchar {n}\n" for n in ("red", "green", "blue"))
    rows = [("ffd5f3B", (*point, 0, 3, 4, 0.25, 0.5, 255, 128, 0)) for point in CUBE[:3]] + [("B3i", (3, 0, 1, 2))]
    mesh = model("a.ply", ply(form, f"element vertex 3\n{XYZ}{extra}element face 1\n{INDICES}", rows))
    assert [*mesh.normals[0], *mesh.uvs[0]] == pytest.approx([0, 0.6, 0.8, 0.25, 0.5])
    assert mesh.colors[0] == pytest.approx([1, 0.216, 0, 1], abs=1e-3)


def test_ply_colours_and_uvs_by_face():
    header = f"element vertex 4\n{XYZ}element face 2\n{INDICES}property list uchar float texcoord\n"
    header += "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    rows = [("", p) for p in CUBE[:4]] + [
        ("", (3, 0, 1, 2, 6, *[0.5] * 6, 255, 0, 0)),
        ("", (3, 2, 1, 3, 6, *range(6), 0, 0, 255)),
    ]
    mesh = model("a.ply", ply("ascii", header, rows))
    assert mesh.colors[mesh.faces, 0].tolist() == [[1, 1, 1], [0, 0, 0]]
    assert mesh.uvs[mesh.faces[1]].ravel().tolist() == list(range(6))
    textured = model("a.ply", ply("ascii", "comment TextureFile a b.png\n" + header, rows), {"a b.png": png([[7]])})
    assert textured.materials[0].texture.image.pixels[0, 0, 0] == 7


@quick
@given(st.booleans(), st.integers(1, 9))
def test_stl_gives_its_triangles(text, count):
    triangles = np.random.default_rng(count).normal(size=(count, 3, 3)).astype("f4")
    mesh = model("a.STL", stl(triangles, text))
    assert mesh.positions[mesh.faces] == pytest.approx(triangles)


@quick
@given(st.integers(12, 70), st.floats(1e-3, 1e3))
def test_a_cylinder_is_round_with_sharp_rims(sides, size):
    low = star([1] * sides)[0]
    high, up = low + np.array([0, 0, 3]), np.array([0, 0, 3]) + 0 * low
    low_next, high_next = np.roll(low, -1, axis=0), np.roll(high, -1, axis=0)
    fans = [(low, low_next, high_next), (low, high_next, high), (0 * low, low_next, low), (up, high, high_next)]
    mesh = model("a.stl", stl(np.concatenate([np.stack(fan, axis=1) for fan in fans]) * size, False))
    wall, caps = mesh.faces[: 2 * sides], mesh.faces[2 * sides :]
    assert len(mesh.positions) == 4 * sides + 2
    assert mesh.normals[wall] == pytest.approx(mesh.positions[wall] * [1, 1, 0] / size, abs=1e-3)
    assert np.abs(mesh.normals[caps][..., 2]) == pytest.approx(1)


def test_each_solid_of_an_stl_is_a_part():
    mesh = model("a.stl", stl(CUBE_TRIANGLES, True) + stl(CUBE_TRIANGLES + 1, True))
    assert np.bincount(mesh.parts).tolist() == [24, 24] and volume(mesh) == pytest.approx(2)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.stl", stl(CUBE_TRIANGLES, False)[:-1], "cut off"),
        ("a.stl", stl(CUBE_TRIANGLES, True)[:-40], "cut off"),
        ("a.stl", stl(CUBE_TRIANGLES, True).replace(b"vertex 0.0", b"vertex x", 1), "damaged"),
        ("a.stl", bytes(80) + b"\xff" * 4, "claims 4,294,967,295 triangles"),
        ("a.stl", stl([], False), "no faces"),
        ("a.stl", stl([], True), "no faces"),
        ("a.stl", stl(CUBE_TRIANGLES * 0, False), "no size"),
        ("a.ply", polygons("ascii", CUBE, []), "no faces"),
        ("a.ply", polygons("ascii", CUBE, [(0, 1, 8)]), "not one of its 8"),
        ("a.ply", polygons("ascii", CUBE, CUBE_QUADS).replace(b"face 6", b"face 4000000000"), "the limit"),
        ("a.ply", polygons("ascii", CUBE, CUBE_QUADS).replace(b"vertex 8", b"vertex 9000000"), "claims 9,000,000"),
        ("a.ply", b"hello", "not PLY"),
        ("a.fbx", b"hello", "convert it to one of .glb"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(name, content, words):
    assert words in refusal(name, content)


@pytest.mark.parametrize("name", ["Outer ring", "outer loop", "vertex 1", "my endsolid", "facet normal", "Würfel"])
def test_a_solid_may_have_any_name(name):
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
    mesh = model("a.stl", "".join(f"solid {one}\n{facet}endsolid {one}\n" for one in (name, "", name)))
    assert mesh.part_names == (name, "part_1", f"{name}_2") and area(mesh) == pytest.approx(1.5)
