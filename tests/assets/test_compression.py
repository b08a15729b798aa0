"""glTF's compressed forms. The KTX2 files are 8 by 8 pixels of four colours, with mipmaps, from Basis Universal."""

from pathlib import Path

import DracoPy
import meshopt
import numpy as np
import pytest
from assets.readers import model, read, refusal
from assets.test_gltf import SQUARE, Gltf

from vfxrender.geometry.mesh import unit

FACES = np.array([[0, 1, 2], [2, 1, 3]], "u2")
NORMALS = unit(np.array([[0, 0.3, 1], [0.4, 0, 1], [-0.5, 0.2, 1], [0, 0, 1]], "f4"))
COLORS = np.array([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0.5, 0.25, 0.75, 1]], "f4")


def packed(extension="EXT_meshopt_compression", indices="TRIANGLES", version=0):
    """A square in which every view is compressed, and whose fallback buffer is in no file."""
    file = Gltf(SQUARE)
    file.attributes["NORMAL"] = file.accessor(np.zeros((4, 3), "i2"), after=2, normalized=True)
    file.attributes["COLOR_0"] = file.accessor(np.zeros((4, 4), "u1"), normalized=True)
    file.primitive["indices"] = file.accessor(FACES.ravel())
    contents = [
        (meshopt.encode_filter_exp(SQUARE, 15), "ATTRIBUTES", "EXPONENTIAL"),
        (meshopt.encode_filter_oct(np.c_[NORMALS, np.zeros(4)], 8, 12), "ATTRIBUTES", "OCTAHEDRAL"),
        (meshopt.encode_filter_color(COLORS, 4, 8), "ATTRIBUTES", "COLOR"),
        (FACES.reshape(-1, 1), indices, "NONE"),
    ]
    for view, (rows, mode, filtering) in zip(list(file["bufferViews"]), contents, strict=True):
        stored = file["bufferViews"][file.view(meshopt.encode_gltf_buffer(rows, mode, version))]
        how = {"count": len(rows), "byteStride": view["byteStride"], "mode": mode, "filter": filtering}
        view.update(buffer=1, extensions={extension: stored | how})
    file.update(extensionsRequired=[extension], extensionsUsed=[extension])
    return file


@pytest.mark.parametrize(
    "form", [("EXT_meshopt_compression", "TRIANGLES", 0), ("KHR_meshopt_compression", "INDICES", 1)]
)
def test_meshopt(form):
    mesh, warnings = read("a.glb", {"a.glb": packed(*form).binary()})
    assert np.array_equal(mesh.positions, SQUARE) and np.array_equal(mesh.faces, FACES) and not warnings
    assert mesh.normals == pytest.approx(NORMALS, abs=2e-3) and mesh.colors == pytest.approx(COLORS, abs=0.01)


@pytest.mark.parametrize(
    ("change", "words"),
    [({"byteLength": 9}, "damaged meshopt data"), ({"count": 10**7}, "count cannot be"), ({"count": 10**9}, "limit")],
)
def test_damaged_meshopt_data_is_named(change, words):
    file = packed()
    file["bufferViews"][0]["extensions"]["EXT_meshopt_compression"].update(change)
    assert words in refusal("a.glb", file.binary())


def with_ktx2(data):
    file = Gltf().textured([[(0, 0, 0)]])
    file.update(images=[{"bufferView": file.view(data)}], extensionsRequired=["KHR_texture_basisu"])
    file["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    return file.binary()


@pytest.mark.parametrize("codec", ["etc1s", "uastc"])
def test_ktx2(codec):
    data = Path(__file__).with_name(f"quadrants_{codec}.ktx2").read_bytes()
    pixels = model("a.glb", with_ktx2(data)).materials[0].texture.image.pixels
    expected = [[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 128)]]
    assert pixels.shape == (8, 8, 4) and pixels[1::4, 1::4].astype(int) == pytest.approx(np.array(expected), abs=8)
    assert "cut off" in refusal("a.glb", with_ktx2(data[:-20]))
    assert "the limit" in refusal("a.glb", with_ktx2(data[:20] + b"\0\0\1\0" + data[24:]))


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_draco_attributes_have_the_accessors_type(dtype):
    file, colors = Gltf(SQUARE), np.rint(COLORS * np.iinfo(dtype).max).astype(dtype)
    file.attributes["COLOR_0"] = file.accessor(0 * colors, normalized=True)
    file.primitive["indices"] = file.accessor(FACES.ravel())
    data = DracoPy.encode(SQUARE, FACES, generic_attributes={7: colors}, preserve_order=True)
    position = next(one["unique_id"] for one in DracoPy.decode(data).attributes if one["attribute_type"] == 0)
    compressed = {"bufferView": file.view(data), "attributes": {"POSITION": position, "COLOR_0": 7}}
    file.primitive["extensions"] = {"KHR_draco_mesh_compression": compressed}
    assert (mesh := file.mesh()).colors[mesh.faces] == pytest.approx(COLORS[FACES], abs=3e-3)
