"""The BRDF and its lobes, from the scene's keys, from glTF and from hooks."""

import numpy as np
import pytest
from assets.readers import png
from assets.test_gltf import SQUARE, Gltf
from numpy.testing import assert_allclose
from probing import effect_file
from support import flat, picture, scene_of

from vfxrender import limits
from vfxrender.color import linear_from_srgb
from vfxrender.gpu.resources.materials import resolved
from vfxrender.scene.keys.materials import PRESETS

HEAD_ON = [{"type": "sun", "direction": [0, 0, -1], "softness": 1}]
FURNACE = [{"type": "ambient", "intensity": 0.5}]


def light_of(item, lights, **keys):
    """The linear light from an object in a picture of 64 pixels, which a ball nearly fills."""
    pixels = picture(flat({"it": item}, size=64, height=1.1, lights=lights), **keys)
    return linear_from_srgb(pixels[..., :3] / 255)


def ball(lights, effects=(), **material):
    return light_of({"mesh": "sphere", "material": material, "effects": list(effects)}, lights)


def model(tmp_path, material, lights, **attributes):
    """A square that faces the camera, with a glTF material. Its texture is a normal that leans toward +u."""
    file = Gltf(SQUARE, mode=5, material=0)
    given = {"NORMAL": [[0, 0, 1]] * 4, "TEXCOORD_0": SQUARE[:, :2] * [0.5, -0.5] + 0.5} | attributes
    file.attributes |= {name: file.accessor(np.float32(values)) for name, values in given.items()}
    file.update(images=[{"bufferView": file.view(png([[[218, 128, 218]]]))}], textures=[{"source": 0}])
    file["materials"] = [material]
    (path := tmp_path / "a.glb").write_bytes(file.binary())
    return light_of({"mesh": str(path)}, lights)[20, 20]


@pytest.mark.parametrize(
    "material",
    [
        *({"metallic": 1, "roughness": roughness} for roughness in (0, 0.5, 1)),
        {"roughness": 0.3},
        {"roughness": 1},
        {"roughness": 0.3, "ior": 2.4},
        {"metallic": 1, "roughness": 0.6, "anisotropy": 1},
        {"roughness": 0.6, "clearcoat": 1, "sheen": "white"},
    ],
    ids=str,
)
def test_white_vanishes_in_a_white_furnace(material):
    """Under even light from all around, a surface that absorbs nothing is as bright as that light at every angle."""
    toe = 0.025  # which the tone curve takes off
    assert_allclose(ball(FURNACE, color="white", **material)[32, 4:60], 0.5 - toe, atol=0.015)


@pytest.mark.parametrize("roughness", [0.6, 1])
def test_rough_metal_gives_back_all_direct_light_too(roughness):
    """Seen head on, the lobe is the same all round, so four suns at even steps of the cosine stand for a furnace."""
    card = {
        "mesh": "plane",
        "rotation": [90, 0, 0],
        "material": {"color": "white", "metallic": 1, "roughness": roughness},
    }
    suns = [
        {
            "type": "sun",
            "direction": [-np.sqrt(1 - z * z).item(), 0, -z.item()],
            "intensity": 0.5 * 2 / 4,
            "softness": 0,
        }
        for z in (np.arange(4) + 0.5) / 4
    ]
    assert light_of(card, suns)[32, 32, 0] == pytest.approx(0.5 - 0.025, rel=0.1)


def test_ior_and_specular_set_the_reflectance():
    def reflected(**material):  # from a furnace so bright that the tone curve's toe is past
        return ball([{"type": "ambient", "intensity": 3}], color="black", roughness=0, **material)[32, 32]

    assert reflected(ior=2.4) == pytest.approx(3 * (1.4 / 3.4) ** 2 - 0.025, abs=0.01)
    assert reflected(ior=2.4, specular=0.5) == pytest.approx(1.5 * (1.4 / 3.4) ** 2 - 0.025, abs=0.01)
    assert reflected(ior=2.4, specular_color="red") == pytest.approx([3 * (1.4 / 3.4) ** 2, 0, 0], abs=0.01)


def test_clearcoat_adds_a_sharp_highlight_to_a_rough_surface():
    bare, coated = (ball(HEAD_ON, color="navy", roughness=1, clearcoat=one, clearcoat_roughness=0.25) for one in (0, 1))
    assert coated[32, 32, 0] > 0.5 > 0.01 > bare[32, 32, 0] and coated[32, 48, 0] < 0.01


def test_sheen_lights_the_outline_in_its_own_colour():
    velvet = ball(FURNACE, color="black", specular=0, sheen="red")
    assert velvet[32, 4, 0] > 3 * velvet[32, 32, 0] and velvet[32, 4, 0] > 0.1 and velvet[..., 1:].max() == 0


def test_a_films_colour_follows_its_thickness():
    """A film of index n over glass cancels light of the wavelength 4 n d, and reflects that of 2 n d."""
    bright, film = [{"type": "ambient", "intensity": 8}], {"color": "black", "roughness": 0, "iridescence": 1}
    quarter, half = (ball(bright, iridescence_thickness=550 / 1.3 / part, **film)[32, 32] for part in (4, 2))
    assert quarter[1] < 0.05 and half[1] == pytest.approx(8 * 0.04, abs=0.06) and half.argmax() == 1


@pytest.mark.parametrize(("rotation", "longer"), [(0, 1), (90, 0)])
def test_anisotropy_stretches_the_highlight_along_u(rotation, longer):
    metal = {"color": "white", "metallic": 1, "roughness": 0.3, "anisotropy": 0.8, "anisotropy_rotation": rotation}
    bright = ball(HEAD_ON, **metal)[..., 0] > 0.3
    spans = bright[:, 32].sum(), bright[32].sum()
    assert spans[longer] > 2 * spans[1 - longer]


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        ("surface.clearcoat = 1.0; surface.clearcoat_roughness = 0.3;", {"clearcoat": 1, "clearcoat_roughness": 0.3}),
        ("surface.sheen = vec3(1, 0, 0);", {"sheen": "red"}),
        ("surface.iridescence = 1.0; surface.ior = 2.0;", {"iridescence": 1, "ior": 2}),
        ("surface.anisotropy = 0.9;", {"anisotropy": 0.9}),
        ("surface.transmission = 1.0;", {"transmission": 1}),
    ],
    ids=lambda value: "" if isinstance(value, str) else next(iter(value)),
)
def test_a_hook_can_do_what_a_key_does(tmp_path, code, keys):
    hook = effect_file(tmp_path, f"void shade(inout Surface surface, Params params) {{ {code} }}")
    lights, paint = HEAD_ON + FURNACE, {"color": "#406080", "roughness": 0.3}
    by_key = ball(lights, **paint, **keys)
    assert np.abs(ball(lights, [hook], **paint) - by_key).max() < 0.02 < np.abs(ball(lights, **paint) - by_key).max()


def test_a_parameter_that_is_named_like_a_lobe_does_not_switch_it_on(tmp_path):
    code = "void shade(inout Surface skin, Params params) { skin.color *= params.transmission; skin.sheen = vec3(1); }"
    hook = effect_file(tmp_path, code, "params: {transmission: {type: float, default: 1}}")
    item = scene_of(objects={"it": {"mesh": "box", "effects": [hook]}}).objects["it"]
    assert resolved(item, item.mesh.materials[0]).lobes == {"sheen"}


def test_a_texture_confines_a_lobe(tmp_path):
    (path := tmp_path / "half.png").write_bytes(png([[[0, 0, 0]] * 8 + [[255, 255, 255]] * 8]))
    card = {
        "mesh": "plane",
        "rotation": [90, 0, 0],
        "material": {"color": "black", "specular": 0, "clearcoat_texture": str(path)},
    }
    light = light_of(card, [{"type": "ambient", "intensity": 8}])
    assert light[32, 16, 0] == 0 and light[32, 48, 0] == pytest.approx(8 * 0.04 - 0.025, abs=0.01)


def test_past_the_limit_the_least_visible_textures_are_dropped_with_a_warning(tmp_path):
    (path := tmp_path / "a.png").write_bytes(png([[[200, 200, 255]]]))
    names = "normal transmission thickness specular specular_color clearcoat clearcoat_roughness clearcoat_normal"
    names += " sheen sheen_roughness iridescence iridescence_thickness anisotropy"
    material = {f"{name}_texture": str(path) for name in names.split()} | {"texture": str(path)}
    scene = {"objects": {"it": {"mesh": "box", "material": material}}, "quality": "draft", "size": "32x32"}
    (warning,) = map(str, scene_of(scene).warnings)
    assert warning.count(",") == 14 - limits.MATERIAL_MAPS and warning.endswith("sheen_roughness")
    assert picture(scene, background="black")[16, 16, :3].max() > 30


def test_other_keys_override_a_preset():
    assert (ball(FURNACE, preset="gold", color="lime") == ball(FURNACE, **PRESETS["gold"] | {"color": "lime"})).all()


def test_a_specular_glossiness_metal_is_the_same_metal(tmp_path):
    gold, lights = [1, 0.77, 0.34], [*FURNACE, HEAD_ON[0] | {"intensity": 0.005}]
    glossy = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": gold, "glossinessFactor": 0.7}
    old = model(tmp_path, {"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}, lights)
    new = model(tmp_path, {"pbrMetallicRoughness": {"baseColorFactor": [*gold, 1], "roughnessFactor": 0.3}}, lights)
    assert old == pytest.approx(new, abs=0.01) and new[0] > 0.5


@pytest.mark.parametrize(("alpha", "light"), [(0.5, 1), (0.49, 0)])
def test_alpha_equal_to_the_cutoff_is_opaque(tmp_path, alpha, light):
    masked = {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, alpha]}}
    assert (model(tmp_path, masked | {"extensions": {"KHR_materials_unlit": {}}}, FURNACE) == light).all()


def test_a_files_own_tangents_turn_its_normal_map(tmp_path):
    bumpy = {"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}}
    from_above = [{"type": "sun", "direction": [0, -1, -1], "intensity": 0.6}]
    plain, up, down = (
        model(tmp_path, bumpy, from_above, **tangents)[0]
        for tangents in ({}, {"TANGENT": [[0, 1, 0, 1]] * 4}, {"TANGENT": [[0, -1, 0, 1]] * 4})
    )
    assert (plain, up, down) == pytest.approx((0.3, 0.6, 0), abs=0.05)


def test_a_zero_scale_keeps_its_colour_under_an_effect():
    flattened = {"mesh": "box", "scale": [1, 1, 0], "material": {"color": "red"}}
    plain, twisted = (light_of(flattened | more, "studio")[32, 32] for more in ({}, {"effects": ["twist"]}))
    assert twisted == pytest.approx(plain, abs=0.02) and plain[0] > 0.4 > 0.05 > plain[1]
