from unittest import mock

import numpy as np
import pytest
from assets.readers import CUBE, CUBE_QUADS, area, model, png, quick, read, refusal, star, volume
from hypothesis import given
from hypothesis import strategies as st

from vfxrender import limits
from vfxrender.assets.models import obj_lines, read_model
from vfxrender.errors import InputError
from vfxrender.files import Files
from vfxrender.geometry.mesh import face_normals
from vfxrender.transforms import rotation

POINTS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
TRIANGLE = POINTS + "f 1 2 3\n"


def obj(points, faces):
    lines = [f"v {x} {y} {z}" for x, y, z in points] + ["f " + " ".join(str(i + 1) for i in face) for face in faces]
    return "\n".join(lines)


@quick
@given(
    st.lists(st.tuples(st.booleans(), st.sampled_from(["{0}", "{0}/{0}", "{0}//{0}", "{0}/{0}/{0}"])), min_size=1),
    st.sampled_from([" ", "\t", "  ", " \\\n"]),
    st.sampled_from(["\n", "\r\n", "\r", " # é\n\n  "]),
    st.sampled_from([b"", b"\xef\xbb\xbf", "# ©ü\\\n".encode("latin-1")]),
    st.sampled_from([40, 1 << 22]),
)
def test_any_spelling_gives_the_same_triangles(forms, space, ending, start, block):
    values, lines = np.random.default_rng(len(forms)).normal(size=(len(forms), 3, 5)), []
    for number, ((backward, form), corners) in enumerate(zip(forms, values, strict=True)):
        for x, y, z, u, v in corners:
            lines += [("v", x, y, f"{z:.17e}"), ("vt", u, v), ("vn", 0, 0, 2)]
        lines.append(("f", *(form.format(n - 3 if backward else 3 * number + n + 1) for n in range(3))))
    with mock.patch.object(obj_lines, "_BLOCK", block):
        mesh = model("a.obj", start + ending.join(space.join(map(str, line)) for line in lines).encode())
    assert mesh.positions[mesh.faces] == pytest.approx(values[..., :3])
    for face, (_, form), corners in zip(mesh.faces, forms, values, strict=True):
        if form.startswith("{0}/{"):
            assert mesh.uvs[face] == pytest.approx(corners[:, 3:], rel=1e-6)
        assert (mesh.normals[face] == [0, 0, 1]).all() == (form.count("/") == 2)


@quick
@given(st.lists(st.floats(0.1, 2), min_size=4, max_size=24), st.tuples(*[st.integers(0, 359)] * 3))
def test_a_concave_face_keeps_its_area_and_its_front(radii, angles):
    (points, expected), turn = star(radii), rotation(np.array(angles))
    mesh = model("a.obj", obj(points @ turn.T, [range(len(points))]))
    assert area(mesh) == pytest.approx(expected)
    assert face_normals(mesh.positions, mesh.faces).sum(axis=0) / 2 == pytest.approx(expected * turn[:, 2], abs=1e-9)


@pytest.mark.parametrize("first", range(4))
def test_a_dart_is_cut_from_its_inner_corner(first):
    assert area(model("a.obj", obj([(0, 0, 0), (4, 0, 0), (1, 1, 0), (0, 4, 0)], [np.roll(range(4), first)]))) == 4


def test_a_cube_keeps_its_edges_and_unused_points_do_not_count():
    mesh = model("a.obj", obj([*CUBE, (99, 99, 99)], CUBE_QUADS))
    assert (len(mesh.positions), mesh.box.size, np.abs(mesh.normals).max(axis=1).min()) == (24, 1, 1)
    assert volume(mesh) == pytest.approx(1)


@pytest.mark.parametrize(
    ("first", "second", "vertices"), [("", "", 4), ("s 1", "", 4), ("s off", "", 6), ("s 1", "s 2", 6)]
)
def test_smoothing_groups(first, second, vertices):
    assert len(model("a.obj", f"{POINTS}v 1 1 0.2\n{first}\nf 1 2 3\n{second}\nf 3 2 4\n").positions) == vertices


def test_vertex_colours_become_linear():
    mesh = model("a.obj", "v 0 0 0 1 0.5 0\nv 1 0 0 1\nv 0 1 0 0 0 1\nf 1 2 3")
    assert mesh.colors == pytest.approx(np.array([[1, 0.214, 0, 1], [1, 1, 1, 1], [0, 0, 1, 1]]), abs=1e-3)


@pytest.mark.parametrize("keyword", "og")
def test_objects_or_groups_are_parts_even_where_they_share_points(keyword):
    mesh = model("a.obj", f"{POINTS}v 1 1 0\n{keyword} a\nf 1 2 3\n{keyword} b\nf 3 2 4\n")
    assert mesh.parts[mesh.faces].tolist() == [[0, 0, 0], [1, 1, 1]]


def test_faces_are_grouped_by_material():
    text = f"mtllib my colours.mtl\n{TRIANGLE}usemtl No #1\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl No #1\nf 1 2 3\n"
    library = "newmtl No #1\n\tKd 1 0 0.5\nd 0.5\nnewmtl b\nKd 1\nTr 0.25\nPm 1\n"
    batches = model("a.obj", text, {"my colours.mtl": library}).batches
    assert [(m.opacity, m.metallic, count) for m, _, count in batches] == [(1, 0, 1), (0.5, 0, 2), (0.75, 1, 1)]
    assert batches[0][0].color is None and batches[1][0].color == pytest.approx((1, 0, 0.214), abs=1e-3)


@pytest.mark.parametrize(
    ("written", "place"),
    [
        ("..\\maps\\old oak.png", "maps/old oak.png"),
        ("-s 2 2 1 -clamp on 1 a.png", "m/1 a.png"),
        ("C:\\me\\a.png", "m/a.png"),
    ],
)
def test_texture_paths(written, place):
    files = {"m/a.mtl": f"newmtl m\nKd 0 0 0\nmap_Kd {written}\n", place: png([[[1, 2, 3]]])}
    (material,) = model("m/a.obj", f"mtllib a.mtl\nusemtl m\n{TRIANGLE}", files).materials
    assert material.texture.image.pixels.tolist() == [[[1, 2, 3, 255]]] and material.color is None


def test_a_missing_library_is_a_warning_and_a_missing_texture_an_error():
    text = f"mtllib a.mtl\nusemtl m\n{TRIANGLE}"
    assert '"a.mtl", which is missing' in read("a.obj", {"a.obj": text})[1]
    assert "gone.png" in refusal("a.obj", text, {"a.mtl": "newmtl m\nmap_Kd gone.png"})
    assert (
        model("a.obj", text, {"a.mtl": "newmtl m\nd 0.5\nnewmtl unused\nmap_Kd gone.png"}).materials[0].opacity == 0.5
    )


def test_a_texture_is_read_through_the_sandbox(tmp_path):
    (inside := tmp_path / "inside").mkdir()
    (inside / "a.obj").write_text(f"mtllib a.mtl\nusemtl m\n{TRIANGLE}")
    (inside / "a.mtl").write_text("newmtl m\nmap_Kd ../a.png")
    (tmp_path / "a.png").write_bytes(png([[0]]))
    read_model(inside / "a.obj", files := Files(), print)
    assert [path.name for path in files.asked] == ["a.obj", "a.mtl", "a.png"]
    with pytest.raises(InputError, match="outside the folders"):
        read_model(inside / "a.obj", Files([inside]), print)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (POINTS, "no faces"),
        (POINTS + "f 1 2 4", "line 4 with a vertex"),
        (POINTS + "f 1 2 -4", "line 4 with a vertex"),
        (POINTS + "f 0 1 2", "line 4 with a vertex"),
        (TRIANGLE + "f 1 2", "cut off in line 5"),
        (TRIANGLE + "v 1 2", 'line 5: "v 1 2"'),
        ("v 0,5 0 0\n" + TRIANGLE, "line 1"),
        ("v nan 0 0\n" + TRIANGLE, "not a finite number"),
        (TRIANGLE + "f 1 2 3\n" * 9, "9 triangles, which is the limit"),
    ],
)
def test_faults_are_named(text, words, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_TRIANGLES", 9)
    assert words in refusal("a.obj", text)


def material(library, others=None, header=""):
    files = {"a.obj": f"mtllib a.mtl\nusemtl m\n{TRIANGLE}", "a.mtl": library and f"{header}newmtl m\n{library}"}
    mesh, warnings = read("a.obj", files | (others or {}))
    return mesh.materials[0], warnings


BLENDER = "# Blender 4.2.0 MTL File: 'None'\n"


@pytest.mark.parametrize(
    ("library", "metallic", "roughness"),
    [
        ("Ns 490\nKa 1 1 1\nillum 3", 1, 0.3),
        ("Ns 250\nKa 1 1 1\nillum 2", 0, 0.5),
        ("Ns 0\nKa .4 .4 .4\nillum 6", 0.4, 1),
    ],
)
def test_blenders_finish(library, metallic, roughness):
    found = material(library, header=BLENDER)[0]
    assert (found.metallic, found.roughness) == pytest.approx((metallic, roughness))
    assert material(library)[0].metallic == 0


@pytest.mark.parametrize(
    ("header", "words"), [(BLENDER, ("map_Ns", "map_refl", "map_Bump")), ("", ("map_Pr", "map_Pm", "norm"))]
)
def test_roughness_metallic_and_normal_maps(header, words):
    images = {"r.png": png([[10, 20]]), "m.png": png([[200], [100]]), "n.png": png([[(128, 128, 255)]])}
    found, warnings = material("Ns 490\n{} r.png\n{} m.png\n{} -bm 0.5 n.png".format(*words), images, header)
    pixels = found.metallic_roughness_texture.image.pixels
    assert pixels[..., 1].tolist() == [[10, 20]] * 2 and pixels[..., 2].tolist() == [[200, 200], [100, 100]]
    assert (found.metallic, found.roughness, found.normal_scale) == (1, 1, 0.5) and found.normal_texture
    assert not warnings


def test_odd_libraries_are_not_fatal():
    assert material("")[0].color is None
    assert material("Kd xyz 0.9505 1 1.089")[0].color == pytest.approx((1, 1, 1), abs=1e-3)
    assert "spectrum" in material("Kd spectral a.rfl")[1]
    found, warnings = material("Kd 1 0 0\nmap_Kd .\nmap_Bump -bm 1 maps/")
    assert found.color == (1, 0, 0) and not found.texture and not warnings
    found = material("map_Kd a.tif", {"a.tif": png([[(9, 8, 7)]], "TIFF")})[0]
    assert found.texture.image.pixels.tolist() == [[[9, 8, 7, 255]]]


@pytest.mark.parametrize("normal", ["-1.#IND00 -1.#IND00 -1.#IND00", "-nan(ind) nan inf", "1 0", "a b c"])
def test_unreadable_normals_are_made_again(normal):
    mesh = model("a.obj", f"{POINTS}vn {normal}\nvn 0 1 0\nf 1//1 2//2 3//9\n")
    assert mesh.normals[mesh.faces[0]].tolist() == [[0, 0, 1], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("lines", "names"),
    [(("o Cube.001", "o lid"), ("Cube.001", "lid")), (("o all\ng a", "g b"), ("a", "b")), (("o all", ""), ("all",))],
)
def test_objects_or_groups_name_the_parts(lines, names):
    assert model("a.obj", POINTS + "".join(f"{line}\nf 1 2 3\n" for line in lines)).part_names == names
