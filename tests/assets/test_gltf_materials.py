"""glTF's material extensions and variants, as they are read."""

import math

import pytest
from assets.readers import png, read, refusal
from assets.rigged import animate, floats, saved
from assets.test_gltf import Gltf
from support import flat, picture, scene_of

from vfxrender import limits
from vfxrender.errors import InputError
from vfxrender.geometry.material import variant_names
from vfxrender.gpu.renderer import Renderer
from vfxrender.gpu.resources.materials import resolved
from vfxrender.values.instant import Instant
from vfxrender.world.posing import Poser


def with_extensions(**extensions):
    file = Gltf(material=0)
    file["materials"] = [{"extensions": {f"KHR_materials_{name}": keys for name, keys in extensions.items()}}]
    file["extensionsRequired"] = file["extensionsUsed"] = list(file["materials"][0]["extensions"])
    return file


def test_every_lobe_is_read_with_its_textures():
    use = {"index": 0}
    file = with_extensions(
        ior={"ior": 1.33},
        specular={"specularFactor": 0.5, "specularColorFactor": [2, 1, 0], "specularColorTexture": use},
        transmission={"transmissionFactor": 0.75, "transmissionTexture": use},
        volume={"thicknessFactor": 0.1, "attenuationDistance": 0.5, "attenuationColor": [1, 0.5, 0]},
        clearcoat={"clearcoatFactor": 7, "clearcoatNormalTexture": use | {"scale": 0.25}},
        sheen={"sheenColorFactor": [0, 0, 1], "sheenRoughnessTexture": use},
        iridescence={"iridescenceFactor": 1, "iridescenceThicknessMaximum": 550},
        anisotropy={"anisotropyStrength": 0.6, "anisotropyRotation": math.pi / 2},
    )
    file.update(images=[{"bufferView": file.view(png([[[9, 9, 9]]]))}], textures=[{"source": 0}])
    file["nodes"][0]["scale"] = [2, 2, 2]
    mesh, warnings = read("a.glb", {"a.glb": file.binary()})
    (made,) = mesh.materials
    assert not warnings
    assert (made.ior, made.specular, made.specular_color, made.transmission) == (1.33, 0.5, (2, 1, 0), 0.75)
    assert (made.thickness, made.attenuation_distance) == pytest.approx((0.2, 0.5))  # only the first is the node's
    assert (made.clearcoat, made.clearcoat_normal_scale, made.sheen, made.sheen_roughness) == (1, 0.25, (0, 0, 1), 0)
    assert (made.iridescence_thickness, made.anisotropy, made.anisotropy_rotation) == (550, 0.6, 90)
    assert set(made.lobe_textures) == {"specular_color", "transmission", "clearcoat_normal", "sheen_roughness"}


def with_variants(names=("Red", "Lime", "Lime"), numbers=(1,)):
    """A red triangle, which is green in the variants with those numbers."""
    file = Gltf(material=0, extensions={"KHR_materials_variants": {"mappings": [{"material": 1, "variants": numbers}]}})
    unlit = {"extensions": {"KHR_materials_unlit": {}}}
    file["materials"] = [unlit | {"pbrMetallicRoughness": {"baseColorFactor": c}} for c in ([1, 0, 0, 1], [0, 1, 0, 1])]
    file["extensions"] = {"KHR_materials_variants": {"variants": [{"name": name} for name in names]}}
    return file


@pytest.mark.parametrize(("variant", "color"), [(None, [255, 0, 0]), ("Red", [255, 0, 0]), ("Lime", [0, 255, 0])])
def test_a_variant_replaces_only_the_materials_that_it_maps(tmp_path, variant, color):
    (path := tmp_path / "a.glb").write_bytes(with_variants().binary())
    pixels = picture(flat({"it": {"mesh": str(path)} | ({"material_variant": variant} if variant else {})}, size=32))
    assert pixels[12, 19, :3].tolist() == color


def test_an_unknown_variant_is_refused_with_the_nearest(tmp_path):
    assert len(set(variant_names(with_variants().mesh().materials))) == 3  # a repeated name is made unique
    (path := tmp_path / "a.glb").write_bytes(with_variants().binary())
    with pytest.raises(InputError, match=r'no material variant "Rde".*Red'):
        scene_of(objects={"it": {"mesh": str(path), "material_variant": "Rde"}})


def test_damaged_variants_are_refused():
    assert "mappings[0].variants must list" in refusal("a.glb", with_variants(numbers=[3]).binary())
    assert "material variants" in refusal("a.glb", with_variants(["a"] * (limits.MATERIAL_VARIANTS + 1)).binary())


def glass_nodes(*scales):
    volume = {"thicknessFactor": 0.5, "attenuationDistance": 3, "attenuationColor": [1, 0.5, 0]}
    file = with_extensions(transmission={"transmissionFactor": 1}, volume=volume)
    file["materials"][0]["pbrMetallicRoughness"] = {"metallicFactor": 0, "roughnessFactor": 0}
    file.update(nodes=[{"mesh": 0, "scale": [one] * 3} for one in scales], scenes=[{"nodes": [*range(len(scales))]}])
    return file


@pytest.mark.parametrize("scales", [(1, 4), (4, 1) * 40], ids=["few", "many"])
def test_each_node_scales_the_thickness_of_its_own_glass(scales):
    mesh, _ = read("a.glb", {"a.glb": glass_nodes(*scales).binary()})
    assert len(mesh.batches) == 2
    for material, first, count in mesh.batches:
        (scale,) = {scales[part] for part in mesh.parts[mesh.faces[first : first + count]].ravel()}
        assert (material.thickness, material.attenuation_distance) == pytest.approx((0.5 * scale, 3))


def test_glass_that_grows_from_nothing_thickens_with_its_node(tmp_path):
    file = animate(glass_nodes(0, 1), 0, "scale", [0, 1], [[0, 0, 0], [2, 2, 2]])
    scene = scene_of(objects={"it": {"mesh": saved(file, tmp_path), "animation": 0, "fit": 5}}, duration=2)
    item, now = scene.objects["it"], Instant(scene.timeline(), 0.75)
    glass, pose = resolved(item, item.mesh.materials[0]), Poser(item, 1).at(now)
    lengths = [glass.value(name, now, pose.object_from_part)[0] for name in ("thickness", "attenuation_distance")]
    assert not glass.is_thin and lengths == pytest.approx([5 * 0.75, 5 * 3])


def test_grown_glass_is_drawn_as_glass_that_was_always_that_size(tmp_path):
    def drawn(file, **keys):
        item = {"mesh": saved(file, tmp_path)} | keys
        return picture(flat({"it": item}, size=32, background="white"), frame=9)[12, 19, :3]

    growing = animate(glass_nodes(0, 0.01), 0, "scale", [0, 0.5, 2], [[0, 0, 0], [1, 1, 1], [1, 1, 1]])
    grown = drawn(growing, animation=0)
    assert grown == pytest.approx(drawn(glass_nodes(1)), abs=2) and grown[2] < grown[0] - 100


def test_a_morphed_colour_is_drawn(tmp_path):
    file = with_extensions(unlit={})
    file.attributes["COLOR_0"] = file.accessor(floats([[1, 0, 0]] * 3))
    file.primitive["targets"] = [{"COLOR_0": file.accessor(floats([[-1, 1, 0]] * 3))}]
    item = {"mesh": saved(animate(file, 0, "weights", [0, 0.5, 2], [0, 1, 1]), tmp_path), "animation": 0}
    frames = Renderer(scene_of(flat({"it": item}, size=32))).frames([0, 9])
    assert [frame[12, 19, :3].tolist() for frame in frames] == [[255, 0, 0], [0, 255, 0]]
