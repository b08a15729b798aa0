"""Turns a model's own material, under the object's `material` key, into defines and uniforms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Immutable
from vfxrender.color import linear_from_srgb
from vfxrender.effects.assembly import Defines, baked
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh
from vfxrender.gpu.gl.textures import ImageTexture, LiveTexture, TextureFrame, Textures, Usage, uv_transform
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.resources.lobes import LobeUniforms, default_thickness, lobes_at
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.shading import LOBES, chosen_variant, is_unlit, shading_of
from vfxrender.values.instant import Instant
from vfxrender.values.tracks import Track

DEFAULT_COLOR = linear_from_srgb(np.array([0xF2, 0x6A, 0x4B]) / 255)
OPAQUE = 0.998  # from this opacity on, a surface hides what is behind it
INVISIBLE = 0.002  # up to this opacity it is not drawn
_MATTE = 0.55  # the roughness from which no reflection has a shape
_CLEAR = 0.85  # the transmission from which too little light is scattered for shadows on it to show
_COLOR_MAPS = ("color", "emissive", "sheen", "specular_color")  # the others hold data, which is not sRGB
_WHITE = np.ones(3)


class TextureMap(NamedTuple):
    """This is one of a material's textures. GLSL has it as `NAME_map` and `NAME_transform`."""

    name: str
    texture: ImageTexture | TextureFrame
    uv_transform: Floats


@dataclass(frozen=True, eq=False)
class MaterialUniforms(UniformBlock):
    """This is a material at one instant, as pipeline/surface/material.glsl declares it."""

    prefix = "material_"

    color: Sequence[float]  # with the opacity
    back_color: Floats
    emissive: Floats
    metallic_roughness: tuple[float, float]
    mapped: tuple[bool, bool]  # for each of those two, whether its texture counts
    normal_scale: float
    occlusion_strength: float
    cutoff: float
    wire: Sequence[float]  # the colour of a wireframe; transparent if the shader is to pick one
    maps: tuple[TextureMap, ...]
    glossy_specular: Sequence[float] | None = None
    layers: LobeUniforms | None = None

    @property
    def opacity(self) -> float:
        return self.color[3]

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield from ((name.replace("layers.", ""), value) for name, value in super().flattened(prefix))
        for name, texture, transform in self.maps:
            yield from ((f"{name}_map", texture), (f"{name}_transform", transform))


class GpuMaterial(Immutable):
    """This is what is fixed about a material for the whole clip. Its `defines` compile only the terms that it uses."""

    def __init__(self, item: Object, material: Material, mesh: Mesh, textures: Textures) -> None:
        material = material.recolored if material.recolored and item.material.color else material
        material, finish = chosen_variant(material, item.material_variant), item.material
        self.material, self.finish = material, finish
        unlit = is_unlit(material, finish)
        layers, maps, _ = shading_of(material, finish, item.chain, mesh)
        self._layers = layers
        self._rest_size = (item.mesh or mesh).box.extent
        color_map, back_map = maps.get("color"), maps.get("back")
        colors = None if finish.color or finish.texture else mesh.colors
        has_alpha = bool(color_map and color_map.image.has_alpha) or (colors is not None and colors[:, 3].min() < 1)
        own_alpha = has_alpha and (material.alpha != "opaque" or finish.texture is not None)
        self._base_color = np.array(material.color or (_WHITE if color_map or colors is not None else DEFAULT_COLOR))
        has_back = bool(finish.back_color or back_map)
        self.culls_back_faces = not (material.double_sided or has_back or item.chain)

        usages: dict[str, Usage] = dict.fromkeys(_COLOR_MAPS, "color")
        usages |= {"back": "color_with_alpha", "color": "color_with_alpha" if own_alpha else "color"}
        self.defines: Defines = {}
        self._maps: tuple[tuple[str, ImageTexture | LiveTexture, Floats], ...] = ()
        for name, texture in maps.items():
            self.defines[f"{name.upper()}_MAP"] = 1 + texture.uv_set
            self._maps += ((name, textures.over_time(texture, usages.get(name, "data")), uv_transform(texture)),)
            if texture.transform is None:
                self.defines |= baked(**{f"{name}_transform": uv_transform(texture)})
        if not finish.emissive and not any(material.emissive):
            self.defines |= baked(material_emissive=(0, 0, 0))

        masked = material.alpha == "mask" and not finish.opacity
        faded = bool(finish.opacity and (finish.opacity.curve or finish.opacity.constant[0] < OPAQUE))
        faded |= not finish.opacity and material.alpha != "opaque" and material.opacity < OPAQUE
        painted = item.chain.traits.changes_opacity
        painted |= bool(item.pieces and item.pieces.each.opacity)
        self.opacity_varies = own_alpha or painted or bool(back_map and back_map.image.has_alpha) or (faded and masked)
        """This tells whether its opacity may differ from pixel to pixel."""
        self.opacity_varies |= faded and bool(finish.wireframe)
        self.is_lit = not unlit
        self.is_faded = faded or bool(item.pieces and item.pieces.each.opacity)
        """This tells whether the whole of it, or of one of its pieces, is translucent at some time."""
        self.transmits = "transmission" in layers
        """This tells whether it is drawn as glass."""
        thickness = finish.thickness
        own_thickness = default_thickness(self._rest_size) if material.thickness is None else material.thickness
        is_thin = thickness.is_zero if thickness else own_thickness == 0
        self.is_volume = self.transmits and (not is_thin or "thickness" in item.chain.traits.sets)
        """This tells whether it is glass that may bend the view."""
        self.is_clear = self.transmits and self._is_clear(item) and "transmission" not in maps
        """This tells whether it is glass all over and throughout."""
        self.is_cut_out = masked and not (painted or self.transmits)
        """This tells whether it is translucent only along the smoothed edges of its holes."""
        self.may_be_translucent = self.opacity_varies or faded or self.transmits
        if not (self.may_be_translucent or finish.color or masked) and (self._base_color == 1).all():
            self.defines |= baked(material_color=(1, 1, 1, 1))  # as with most textures
        is_glossy = material.glossy_specular is not None and not (finish.color or finish.metallic)
        is_dielectric = not is_glossy and self._is_dielectric(item)
        self.defines |= {layer.upper(): layer in layers for layer in (*LOBES, "specular")}
        self.defines |= {
            "VERTEX_COLORS": colors is not None,
            "OWN_ALPHA": own_alpha,
            "MASK": masked,
            "BACK": has_back,
            "TRANSLUCENT": self.may_be_translucent,
            "WIREFRAME": bool(finish.wireframe),
            "UNLIT": unlit,
            "SPECULAR_GLOSSINESS": is_glossy,
            "DIELECTRIC": not unlit and is_dielectric,
            "MATTE": not (unlit or layers) and is_dielectric and self._is_rough(item),
            "BACKLIT": material.backlit,
            "SHARP": material.lighting == "card" or any(isinstance(one, LiveTexture) for _, one, _ in self._maps),
            "CARD": material.lighting == "card" and not (unlit or layers or finish.metallic or finish.roughness),
        }

    def _is_dielectric(self, item: Object) -> bool:
        """Tells whether none of it is ever metal."""
        track = self.finish.metallic
        is_none = not (track.curve or track.constant[0]) if track else self.material.metallic == 0
        return is_none and "metallic" not in item.chain.traits.sets

    def _is_clear(self, item: Object) -> bool:
        track = self.finish.transmission
        least = (0 if track.curve else track.constant[0]) if track else self.material.transmission
        return least >= _CLEAR and self._is_dielectric(item) and not item.chain.traits.changes("transmission")

    def _is_rough(self, item: Object) -> bool:
        """Tells whether it is too rough for reflections to have a shape, everywhere and throughout."""
        material, track = self.material, self.finish.roughness
        if material.metallic_roughness_texture or item.chain.traits.changes("roughness") or (track and track.curve):
            return False
        return bool((track.constant[0] if track else material.roughness) >= _MATTE)

    def maps_at(self, frame: Instant) -> tuple[TextureMap, ...]:
        """Gives its textures, with each moving image at the frame that it shows then."""
        return tuple(TextureMap(name, texture.at(frame.clock), transform) for name, texture, transform in self._maps)

    def at(self, frame: Instant) -> MaterialUniforms:
        material, finish = self.material, self.finish
        opacity = frame.number(finish.opacity, 1.0 if material.alpha == "opaque" else material.opacity)
        emissive = frame.value(finish.emissive) if finish.emissive else np.array(material.emissive)
        wire, color = finish.wireframe, frame.value(finish.color) if finish.color else self._base_color
        return MaterialUniforms(
            color=(*color, opacity),
            back_color=frame.value(finish.back_color) if finish.back_color else _WHITE,
            emissive=emissive * frame.number(finish.emissive_strength),
            metallic_roughness=(
                frame.number(finish.metallic, material.metallic),
                frame.number(finish.roughness, material.roughness),
            ),
            mapped=(finish.metallic is None, finish.roughness is None),
            normal_scale=material.normal_scale,
            occlusion_strength=material.occlusion_strength,
            cutoff=material.cutoff,
            wire=(*frame.value(wire), 1) if isinstance(wire, Track) else (0, 0, 0, 0),
            maps=self.maps_at(frame),
            glossy_specular=material.glossy_specular,
            layers=lobes_at(material, finish, frame, color, self._rest_size) if self._layers else None,
        )
