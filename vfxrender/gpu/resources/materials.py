"""Materials on the device: a model's own material under the object's `material` key, as defines and uniforms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import linear_from_srgb
from vfxrender.effects.assembly import Defines, baked
from vfxrender.geometry.material import Material, Texture, Wrap
from vfxrender.geometry.mesh import Mesh
from vfxrender.gpu.cache import Immutable
from vfxrender.gpu.gl.textures import ImageTexture, MovingTexture, TextureFrame, Textures, Usage, uv_transform
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.scene.frame import Frame
from vfxrender.scene.objects import Object
from vfxrender.values.tracks import Track

DEFAULT_COLOR = linear_from_srgb(np.array([0xF2, 0x6A, 0x4B]) / 255)
OPAQUE = 0.998  # from this opacity on, a surface hides what is behind it
INVISIBLE = 0.002  # up to this opacity it is not drawn
_MATTE = 0.55  # the roughness from which no reflection has a shape
_MIRRORED = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
_WHITE = np.ones(3)


class TextureMap(NamedTuple):
    """One of a material's textures. GLSL has it as `NAME_map` and `NAME_transform`."""

    name: str
    texture: ImageTexture | TextureFrame
    uv_transform: Floats


@dataclass(frozen=True, eq=False)
class MaterialUniforms(UniformBlock):
    """A material at one instant, as pipeline/surface/material.glsl declares it."""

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

    @property
    def opacity(self) -> float:
        return self.color[3]

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield from super().flattened(prefix)
        for name, texture, transform in self.maps:
            yield from ((f"{name}_map", texture), (f"{name}_transform", transform))


class GpuMaterial(Immutable):
    """What is fixed about a material for the whole clip. Its `defines` compile only the terms that it uses."""

    def __init__(self, item: Object, material: Material, mesh: Mesh, textures: Textures) -> None:
        material = material.recolored if material.recolored and item.material.color else material
        self.material, self.finish = material, item.material
        finish = self.finish
        wrap: tuple[Wrap, Wrap] = ("clamp", "clamp") if mesh.materials[0].lighting == "card" else ("repeat", "repeat")
        color_map = Texture(finish.texture, wrap) if finish.texture else material.texture
        back_map = Texture(finish.back_texture, wrap, transform=_MIRRORED) if finish.back_texture else None
        colors = None if finish.color or finish.texture else mesh.colors
        has_alpha = bool(color_map and color_map.image.has_alpha) or (colors is not None and colors[:, 3].min() < 1)
        own_alpha = has_alpha and (material.alpha != "opaque" or finish.texture is not None)
        self._base_color = np.array(material.color or (_WHITE if color_map or colors is not None else DEFAULT_COLOR))
        has_back = bool(finish.back_color or back_map)
        self.culls_back_faces = not (material.double_sided or has_back or item.chain)

        maps: dict[str, tuple[Texture | None, Usage]] = {
            "color": (color_map, "color_with_alpha" if own_alpha else "color"),
            "back": (back_map, "color_with_alpha"),
            "metallic_roughness": (material.metallic_roughness_texture, "data"),
            "normal": (material.normal_texture, "data"),
            "occlusion": (material.occlusion_texture, "data"),
            "emissive": (None if finish.emissive else material.emissive_texture, "color"),
        }
        self.defines: Defines = {}
        self._maps: tuple[tuple[str, ImageTexture | MovingTexture, Floats], ...] = ()
        for name, (texture, usage) in maps.items():
            if texture:
                self.defines[f"{name.upper()}_MAP"] = 1 + texture.uv_set
                self._maps += ((name, textures.over_time(texture, usage), uv_transform(texture)),)
                if texture.transform is None:
                    self.defines |= baked(**{f"{name}_transform": uv_transform(texture)})
        if not finish.emissive and not any(material.emissive):
            self.defines |= baked(material_emissive=(0, 0, 0))

        masked = material.alpha == "mask" and not finish.opacity
        faded = bool(finish.opacity and (finish.opacity.curve or finish.opacity.constant[0] < OPAQUE))
        faded |= not finish.opacity and material.alpha != "opaque" and material.opacity < OPAQUE
        painted = any(".opacity" in effect.code.mentions("shade") for effect in item.chain)
        self.opacity_varies = own_alpha or painted or bool(back_map and back_map.image.has_alpha) or (faded and masked)
        """Whether its opacity may differ from pixel to pixel."""
        self.opacity_varies |= faded and bool(finish.wireframe)
        unlit = material.lighting == "unlit" if finish.unlit is None else finish.unlit
        self.is_lit = not unlit
        self.is_faded = faded
        """Whether the whole of it is translucent at some time."""
        self.may_be_translucent = self.opacity_varies or faded
        self.defines |= {
            "VERTEX_COLORS": colors is not None,
            "OWN_ALPHA": own_alpha,
            "MASK": masked,
            "BACK": has_back,
            "TRANSLUCENT": self.may_be_translucent,
            "WIREFRAME": bool(finish.wireframe),
            "UNLIT": unlit,
            "MATTE": not unlit and self._is_matte(item),
            "BACKLIT": material.backlit,
            "SHARP": material.lighting == "card",
            "CARD": material.lighting == "card" and not (unlit or finish.metallic or finish.roughness),
        }

    def _is_matte(self, item: Object) -> bool:
        """Tells whether it is rough and not metal, everywhere and throughout."""
        material, finish = self.material, self.finish
        if material.metallic_roughness_texture or item.chain.words & {".metallic", ".roughness"}:
            return False
        if any(track and track.curve for track in (finish.metallic, finish.roughness)):
            return False
        metallic = finish.metallic.constant[0] if finish.metallic else material.metallic
        roughness = finish.roughness.constant[0] if finish.roughness else material.roughness
        return bool(metallic == 0 and roughness >= _MATTE)

    def maps_at(self, frame: Frame) -> tuple[TextureMap, ...]:
        """Gives its textures, with each moving image at the frame that it shows then."""
        return tuple(TextureMap(name, texture.at(frame.clock), transform) for name, texture, transform in self._maps)

    def at(self, frame: Frame) -> MaterialUniforms:
        material, finish = self.material, self.finish
        opacity = frame.number(finish.opacity, 1.0 if material.alpha == "opaque" else material.opacity)
        emissive = frame.value(finish.emissive) if finish.emissive else np.array(material.emissive)
        wire = finish.wireframe
        return MaterialUniforms(
            color=(*(frame.value(finish.color) if finish.color else self._base_color), opacity),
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
        )
