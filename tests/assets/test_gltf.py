import base64
import json
import pickle
import socket
import struct
import tracemalloc

import DracoPy
import numpy as np
import pytest
from assets.readers import area, model, png, quick, read, refusal
from hypothesis import given
from hypothesis import strategies as st
from support import flat, picture, scene_of

from vfxrender import limits
from vfxrender.geometry.mesh import face_normals, unit

TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], "f4")
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0]], "f4")
CODES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf(dict):
    """One node with one primitive, to be added to."""

    def __init__(self, points=TRIANGLE, **primitive):
        self.buffer, self.attributes = b"", {}
        self.primitive = {"attributes": self.attributes, **primitive}
        self.update(asset={"version": "2.0"}, scenes=[{"nodes": [0]}], nodes=[{"mesh": 0}])
        self.update(meshes=[{"primitives": [self.primitive]}], accessors=[], bufferViews=[])
        self.attributes["POSITION"] = self.accessor(points)

    def view(self, data, **keys):
        self["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data), **keys})
        self.buffer += data + bytes(-len(data) % 4)
        return len(self["bufferViews"]) - 1

    def accessor(self, values, before=0, after=0, **keys):
        """`before` and `after` are bytes of something else in each row."""
        rows = values.reshape(len(values), -1)
        data = b"".join(b"\x7f" * before + row.tobytes() + b"\x7f" * after for row in rows)
        view = self.view(data, byteStride=len(data) // len(rows))
        shape = {"componentType": CODES[rows.dtype.name], "type": TYPES[rows.shape[1]], "count": len(rows)}
        self["accessors"].append({"bufferView": view, "byteOffset": before, **shape, **keys})
        return len(self["accessors"]) - 1

    def textured(self, pixels, **use):
        self.update(images=[{"bufferView": self.view(png(pixels))}], textures=[{"source": 0}])
        self["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **use}}}]
        self.primitive["material"] = 0
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        return json.dumps(self | {"buffers": [{"byteLength": len(self.buffer), "uri": uri}]})

    def binary(self):
        text = json.dumps(self | {"buffers": [{"byteLength": len(self.buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.buffer)) + body + self.buffer

    def mesh(self):
        return model("a.glb", self.binary())


@quick
@given(
    st.integers(0, 99),
    st.sampled_from(["i1", "u1", "i2", "u2", "f4"]),
    st.sampled_from(["u1", "u2", "u4"]),
    st.sampled_from([0, 4, 12]),
    st.sampled_from(["binary", "embedded", "external"]),
)
def test_any_layout_gives_the_same_triangles(seed, dtype, index_type, gap, container):
    chance = np.random.default_rng(seed)
    stored, faces = chance.integers(0, 127, (9, 3)).astype(dtype), chance.permutation(9)[:6].astype(index_type)
    file = Gltf()
    file.attributes["POSITION"] = file.accessor(stored, gap, gap, normalized=dtype != "f4")
    file.primitive["indices"] = file.accessor(faces)
    if container == "binary":
        mesh = file.mesh()
    else:
        mesh = model("a.gltf", file.text("my%20data.bin" * (container == "external")), {"my data.bin": file.buffer})
    expected = stored[faces] / (1 if dtype == "f4" else np.iinfo(dtype).max)
    assert mesh.positions[mesh.faces.ravel()] == pytest.approx(expected, rel=1e-6)


@quick
@given(
    st.lists(st.tuples(st.floats(-3, 3), st.sampled_from([-2, -1, 0.5, 3]), st.floats(-5, 5)), min_size=1, max_size=4)
)
def test_nested_nodes_move_the_points_and_a_mirrored_front_stays_the_front(steps):
    file, points = Gltf(), TRIANGLE.astype(float)
    file.attributes["NORMAL"] = file.accessor(np.tile(np.float32([0, 0, 1]), (3, 1)))
    for turn, stretch, shift in steps:
        pose = {"rotation": [0, 0, np.sin(turn / 2), np.cos(turn / 2)], "scale": [stretch, 1, 1]}
        file["nodes"].append({"children": [len(file["nodes"]) - 1], "translation": [shift, 0, 1], **pose})
        turned = (points[:, 0] * stretch + 1j * points[:, 1]) * np.exp(1j * turn)
        points = np.c_[turned.real + shift, turned.imag, points[:, 2] + 1]
    file["scenes"] = [{"nodes": [len(steps)]}]
    mesh = file.mesh()
    assert mesh.positions == pytest.approx(points, abs=1e-6)
    assert unit(face_normals(mesh.positions, mesh.faces))[0] == pytest.approx([0, 0, 1])
    assert mesh.normals[0] == pytest.approx([0, 0, 1])


@quick
@given(st.integers(1, 500))
def test_a_file_cut_anywhere_is_refused(missing):
    assert "cut off" in refusal("a.glb", Gltf().binary()[:-missing] or b"glTF")


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])])
def test_strips_and_fans_face_one_way(mode, order):
    mesh = Gltf(SQUARE[order], mode=mode).mesh()
    assert area(mesh) == 4 and (mesh.normals == [0, 0, 1]).all()


@pytest.mark.parametrize("has_base", [True, False])
def test_sparse_values_replace_the_base(has_base):
    file = Gltf()
    places = {"bufferView": file.view(bytes([1, 2])), "componentType": 5121}
    file["accessors"][0]["sparse"] = {
        "count": 2,
        "indices": places,
        "values": {"bufferView": file.view((3 * TRIANGLE[1:]).tobytes())},
    }
    if not has_base:
        del file["accessors"][0]["bufferView"]
    assert area(file.mesh()) == 4.5


def test_each_instance_is_a_part():
    file = Gltf()
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": file.accessor(5 * TRIANGLE)}}}
    file["nodes"] += [
        {"mesh": 0, "translation": [0, 0, 2], "extensions": copies},
        {"mesh": 0, "translation": [99, 0, 0]},
    ]
    file["scenes"] = [{"nodes": [0, 1]}]
    mesh = file.mesh()
    assert len(set(mesh.parts)) == 4 and mesh.box.high.tolist() == [6, 6, 2]


def test_a_skin_follows_its_joints_and_not_its_node():
    file = Gltf()
    file.attributes["JOINTS_0"] = file.accessor(np.uint8([[0, 1, 0, 0]] * 3))
    file.attributes["WEIGHTS_0"] = file.accessor(np.float32([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 1, 0, 0]]))
    binds = np.tile(np.eye(4, dtype="f4"), (2, 1, 1))
    binds[1, 3, 2] = -1
    file["skins"] = [{"joints": [1, 2], "inverseBindMatrices": file.accessor(binds)}]
    file["nodes"] = [{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"children": [2]}, {"translation": [0, 0, 5]}]
    assert file.mesh().positions.tolist() == [[0, 0, 0], [1, 0, 2], [0, 1, 4]]


def test_default_morph_weights_apply():
    file = Gltf()
    file.primitive["targets"], file["meshes"][0]["weights"] = [{"POSITION": file.accessor(TRIANGLE)}], [0.5]
    assert file.mesh().box.size == 1.5


def test_draco():
    file = Gltf(SQUARE)
    file.primitive["indices"] = file.accessor(np.zeros(6, "u1"))
    view = file.view(DracoPy.encode(3 * SQUARE, np.array([[0, 1, 2], [2, 1, 3]])))
    file.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    file["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    assert area(file.mesh()) == pytest.approx(36, rel=1e-3)
    file["bufferViews"][view]["byteLength"] = 30
    assert "Draco" in refusal("a.glb", file.binary())


def test_materials_keep_their_factors_maps_and_samplers():
    file = Gltf().textured([[[9, 8, 7]]], texCoord=1)
    file.attributes["COLOR_0"] = file.accessor(np.uint8([[255, 51, 0]] * 3), normalized=True)
    file.update(samplers=[{"wrapS": 33648, "wrapT": 33071, "magFilter": 9728}], textures=[{"source": 0, "sampler": 0}])
    file["materials"][0] |= {"alphaMode": "MASK", "alphaCutoff": 0.25, "normalTexture": {"index": 0, "scale": 2}}
    file["materials"][0]["pbrMetallicRoughness"] |= {"baseColorFactor": [0.5, 0, 1, 0.75], "roughnessFactor": 0.125}
    mesh = file.mesh()
    (made,) = mesh.materials
    assert (made.color, made.opacity, made.metallic, made.roughness) == ((0.5, 0, 1), 0.75, 1, 0.125)
    assert (made.alpha, made.cutoff, made.double_sided, made.normal_scale) == ("mask", 0.25, False, 2)
    assert (made.texture.wrap, made.texture.nearest, made.texture.uv_set) == (("mirror", "clamp"), True, 1)
    assert made.normal_texture.image is made.texture.image
    assert mesh.colors[0] == pytest.approx([1, 0.2, 0, 1])
    assert Gltf().mesh().materials[0].color == (0.35, 0.35, 0.35)


def test_glass_transmits_and_is_thin_without_a_volume():
    file = Gltf(material=0)
    glass = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    file["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": glass}]
    (made,) = file.mesh().materials
    assert made.alpha == "opaque" and made.transmission == 1 and made.thickness == 0


def test_a_texture_transform_reaches_the_texel_that_the_format_names():
    moved = {"KHR_texture_transform": {"offset": [0.1, 0.7], "rotation": np.pi / 2, "scale": [2, 3]}}
    file = Gltf().textured([[[0, 0, 0]]], extensions=moved)
    file.attributes["TEXCOORD_0"] = file.accessor(np.float32([[0.25, 0.125]] * 3))
    mesh = file.mesh()
    # Scaled to (0.5, 0.375), turned to (0.375, -0.5), and moved; then v runs up.
    assert mesh.materials[0].texture.transform @ [*mesh.uvs[0], 1] == pytest.approx([0.475, 1 - 0.2, 1])


def _facing(file, tmp_path, **keys):
    file.attributes["TEXCOORD_0"] = file.accessor(SQUARE[:, :2] * np.float32([0.5, -0.5]) + 0.5)
    (tmp_path / "a.glb").write_bytes(file.binary())
    return flat({"a": {"mesh": str(tmp_path / "a.glb")}}, size=16, **keys)


def test_the_first_texel_is_drawn_at_the_top_left(tmp_path):
    file = Gltf(SQUARE, mode=5).textured([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]])
    file.update(samplers=[{"magFilter": 9728}], textures=[{"source": 0, "sampler": 0}])
    file["materials"][0]["extensions"] = {"KHR_materials_unlit": {}}
    scene = _facing(file, tmp_path)
    assert picture(scene)[[4, 4, 12], [4, 12, 4], :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
    assert len(pickle.loads(pickle.dumps(scene_of(scene))).objects["a"].mesh.faces) == 2


def test_green_in_a_normal_map_leans_up(tmp_path):
    def brightness(green):
        file = Gltf(SQUARE, mode=5).textured([[[128, green, 200]]])
        file["materials"] = [{"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}}]
        return picture(_facing(file, tmp_path, lights=[{"type": "sun", "direction": [0, -1, -0.5]}]))[8, 8, 0]

    assert brightness(230) > brightness(25) + 60


def test_extensions_are_refused_or_warned_of_by_name():
    assert "requires EXT_odd" in refusal("a.gltf", json.dumps(Gltf() | {"extensionsRequired": ["EXT_odd"]}))
    file = Gltf()
    file["extensionsUsed"] = ["EXT_odd", "KHR_materials_unlit"]
    assert "uses EXT_odd, which" in read("a.glb", {"a.glb": file.binary()})[1]


def _doubling(depth):
    return [{"children": [n + 1, n + 1]} for n in range(depth)] + [{"mesh": 0}]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda f: f.update(nodes=[{"children": [1]}, {"children": [0], "mesh": 0}]), "circle: 0 -> 1 -> 0"),
        (lambda f: f.update(nodes=_doubling(40)), "triangles with its instances; the limit"),
        (lambda f: f.update(nodes=_doubling(20)), "nodes with its instances; the limit"),
        (lambda f: f["accessors"][0].update(count=10**10), "the limit is"),
        (lambda f: f["accessors"][0].update(count=9_000_000), "claims 9,000,000 elements"),
        (lambda f: f.primitive.update(mode=1), "no faces"),
        (lambda f: f.primitive.update(material=3), "materials[3]"),
        (lambda f: f.primitive.update(indices=f.accessor(np.uint8([0, 1, 3]))), "a vertex outside its 3"),
        (lambda f: f.attributes.update(POSITION=f.accessor(TRIANGLE * np.nan)), "not a finite number"),
        (lambda f: f["nodes"][0].update(scale=[0, 0, 0]), "no size"),
        (lambda f: f["nodes"][0].update(scale="big"), "nodes[0].scale"),
        (lambda f: f["asset"].update(version="1.0"), "glTF 1.0"),
        (lambda f: f.textured([[0]]).update(images=[{"uri": "gone.png"}]), "gone.png"),
    ],
)
def test_faults_are_named_in_little_memory(damage, words):
    file = Gltf()
    damage(file)
    tracemalloc.start()
    try:
        assert words in refusal("a.glb", file.binary())
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_textures_are_counted_together(monkeypatch):
    monkeypatch.setattr(limits, "MODEL_PIXELS", 5)
    assert "6 pixels in its textures" in refusal("a.glb", Gltf().textured(np.zeros((2, 3))).binary())


def test_missing_and_stand_in_files_are_named():
    assert "gone.bin" in refusal("a.gltf", Gltf().text("gone.bin"))
    assert '"a.bin" has 4 bytes' in refusal("a.gltf", Gltf().text("a.bin"), {"a.bin": b"1234"})
    assert "empty" in refusal("a.glb", b"")
    assert "Git LFS" in refusal("a.glb", "version https://git-lfs.github.com/spec/v1\n")


def test_a_buffer_is_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert "not a local file" in refusal("a.gltf", Gltf().text(f"http://127.0.0.1:{server.getsockname()[1]}/a.bin"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
