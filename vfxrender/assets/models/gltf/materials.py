"""Reads glTF's materials and textures."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets.models.gltf.buffers import Buffers
from vfxrender.assets.models.gltf.entries import Entry
from vfxrender.geometry.material import Material, Rgb, Texture

EXTENSIONS = (
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_texture_basisu",
    "KHR_texture_transform",
)
_PAINTED = Material(alpha="opaque", double_sided=False)
_GREY = replace(_PAINTED, color=(0.35, 0.35, 0.35))
_WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_NEAREST = 9728
_FLIP_V = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])
# For each of `Material.lobe_textures`, its extension and its key there.
_LOBE_TEXTURES = {
    "specular": ("specular", "specularTexture"),
    "specular_color": ("specular", "specularColorTexture"),
    "transmission": ("transmission", "transmissionTexture"),
    "thickness": ("volume", "thicknessTexture"),
    "clearcoat": ("clearcoat", "clearcoatTexture"),
    "clearcoat_roughness": ("clearcoat", "clearcoatRoughnessTexture"),
    "clearcoat_normal": ("clearcoat", "clearcoatNormalTexture"),
    "sheen": ("sheen", "sheenColorTexture"),
    "sheen_roughness": ("sheen", "sheenRoughnessTexture"),
    "iridescence": ("iridescence", "iridescenceTexture"),
    "iridescence_thickness": ("iridescence", "iridescenceThicknessTexture"),
    "anisotropy": ("anisotropy", "anisotropyTexture"),
    "glossy_specular": ("pbrSpecularGlossiness", "specularGlossinessTexture"),
}


def absent(primitive: Entry) -> Material:
    """Gives the material of a primitive that has none.

    It is grey, as viewers show it, unless the vertices have colours.
    """
    painted = "COLOR_0" in primitive.child("attributes")
    return _PAINTED if painted else _GREY


def read_material(entry: Entry, buffers: Buffers) -> Material:
    pbr, normal, occlusion = (entry.child(key) for key in ("pbrMetallicRoughness", "normalTexture", "occlusionTexture"))
    if glossy := entry.extension("KHR_materials_pbrSpecularGlossiness"):
        color, texture = glossy.numbers("diffuseFactor", [1] * 4), glossy.child("diffuseTexture")
        metallic, roughness = 0.0, 1 - glossy.number("glossinessFactor", 1)
    else:
        color, texture = pbr.numbers("baseColorFactor", [1] * 4), pbr.child("baseColorTexture")
        metallic, roughness = pbr.number("metallicFactor", 1), pbr.number("roughnessFactor", 1)
    strength = entry.extension("KHR_materials_emissive_strength").number("emissiveStrength", 1)
    material = Material(
        color=_rgb(color.clip(0, 1)),
        opacity=_share(color[3]),
        metallic=_share(metallic),
        roughness=_share(roughness),
        emissive=_rgb((entry.numbers("emissiveFactor", [0] * 3) * strength).clip(0, 1e4)),
        texture=_texture(texture, buffers),
        metallic_roughness_texture=None if glossy else _texture(pbr.child("metallicRoughnessTexture"), buffers),
        normal_texture=_texture(normal, buffers),
        normal_scale=normal.number("scale", 1),
        occlusion_texture=_texture(occlusion, buffers),
        occlusion_strength=_share(occlusion.number("strength", 1)),
        emissive_texture=_texture(entry.child("emissiveTexture"), buffers),
        alpha=entry.choice("alphaMode", {mode.upper(): mode for mode in ("opaque", "mask", "blend")}, "OPAQUE"),
        glossy_specular=_rgb(glossy.numbers("specularFactor", [1] * 3).clip(0, 1)) if glossy else None,
        cutoff=entry.number("alphaCutoff", 0.5),
        double_sided=bool(entry.values.get("doubleSided")),
        lighting="unlit" if "KHR_materials_unlit" in entry.child("extensions") else "lit",
    )
    return _with_lobes(material, entry, buffers)


def _with_lobes(material: Material, entry: Entry, buffers: Buffers) -> Material:
    """Adds what the KHR_materials_* extensions say. A value outside its range takes the nearest one inside."""
    specular, transmission, volume, coat, sheen, film, grain = (
        entry.extension(f"KHR_materials_{name}")
        for name in ("specular", "transmission", "volume", "clearcoat", "sheen", "iridescence", "anisotropy")
    )
    textures = {
        name: _texture(entry.extension(f"KHR_materials_{extension}").child(key), buffers)
        for name, (extension, key) in _LOBE_TEXTURES.items()
    }
    absorbs = volume.number("attenuationDistance", 0) > 0
    return replace(
        material,
        ior=max(entry.extension("KHR_materials_ior").number("ior", 1.5) or 1e4, 1),  # 0 stands for infinity
        specular=_share(specular.number("specularFactor", 1)),
        specular_color=_rgb(specular.numbers("specularColorFactor", [1] * 3).clip(0, 1e4)),
        transmission=_share(transmission.number("transmissionFactor", 0)),
        thickness=max(volume.number("thicknessFactor", 0), 0) if transmission else None,
        attenuation_color=_rgb(volume.numbers("attenuationColor", [1] * 3).clip(0, 1)) if absorbs else (1, 1, 1),
        attenuation_distance=volume.number("attenuationDistance", 0) if absorbs else None,
        clearcoat=_share(coat.number("clearcoatFactor", 0)),
        clearcoat_roughness=_share(coat.number("clearcoatRoughnessFactor", 0)),
        clearcoat_normal_scale=coat.child("clearcoatNormalTexture").number("scale", 1),
        sheen=_rgb(sheen.numbers("sheenColorFactor", [0] * 3).clip(0, 1)),
        sheen_roughness=_share(sheen.number("sheenRoughnessFactor", 0)) if sheen else material.sheen_roughness,
        iridescence=_share(film.number("iridescenceFactor", 0)),
        iridescence_ior=max(film.number("iridescenceIor", 1.3), 1),
        iridescence_thickness=max(film.number("iridescenceThicknessMaximum", 400), 0),
        iridescence_least_thickness=max(film.number("iridescenceThicknessMinimum", 100), 0),
        anisotropy=_share(grain.number("anisotropyStrength", 0)),
        anisotropy_rotation=math.degrees(grain.number("anisotropyRotation", 0) % math.tau),
        lobe_textures={name: texture for name, texture in textures.items() if texture},
    )


def _texture(use: Entry, buffers: Buffers) -> Texture | None:
    if not use:
        return None
    texture, moved = use.target("index", "textures"), use.extension("KHR_texture_transform")
    holders = texture, *map(texture.extension, ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu"))
    if not (holder := next((holder for holder in holders if "source" in holder), None)):
        use.source.warn(f"has no PNG, JPEG, WebP, AVIF or KTX2 image for {texture.path}, which is left out")
        return None
    uv_set = moved.whole("texCoord", use.whole("texCoord", 0))
    if uv_set > 1:
        use.source.warn(f"maps {use.path} by UV set {uv_set}; only sets 0 and 1 are read, so it is left out")
        return None
    image = holder.target("source", "images")
    sampler = texture.target("sampler", "samplers") if "sampler" in texture else texture.child("sampler")

    def load() -> tuple[bytes, str]:
        if "uri" not in image:
            return bytes(buffers.view(image)), image.path
        uri = image.text("uri")
        return buffers.at_uri(image, "texture"), image.path if uri.startswith("data:") else uri

    return Texture(
        use.source.image(image.index, load),
        wrap=(sampler.choice("wrapS", _WRAPS, 10497), sampler.choice("wrapT", _WRAPS, 10497)),
        nearest=sampler.whole("magFilter", 0) == _NEAREST,
        uv_set=uv_set,
        transform=_transform(moved) if moved else None,
    )


def _transform(moved: Entry) -> Floats:
    """The extension's matrix is for v running down; ours is for v running up."""
    (u, v), (wide, high) = moved.numbers("offset", [0, 0]), moved.numbers("scale", [1, 1])
    cos, sin = math.cos(moved.number("rotation", 0)), math.sin(moved.number("rotation", 0))
    return _FLIP_V @ np.array([[cos * wide, sin * high, u], [-sin * wide, cos * high, v], [0, 0, 1]]) @ _FLIP_V


def _share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)


def _rgb(values: Floats) -> Rgb:
    return float(values[0]), float(values[1]), float(values[2])
