"""One of a model's materials under an object's `material`, as shader defines and uniforms."""

from __future__ import annotations

import numpy as np

from vfxrender.color import linear_from_srgb
from vfxrender.effects.assembly import Defines
from vfxrender.geometry.material import Material, Texture
from vfxrender.gpu.program import Uniforms, baked
from vfxrender.gpu.shape import Shape
from vfxrender.gpu.textures import Role, Textures, uv_transform
from vfxrender.scene.frame import Frame
from vfxrender.values.tracks import Track

DEFAULT_COLOR = linear_from_srgb(np.array([0xF2, 0x6A, 0x4B]) / 255)
SOLID = 0.998  # from this opacity on a surface hides what is behind it
_MATT = 0.55  # the roughness from which no reflection has a shape
_MIRRORED = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
_WHITE = np.ones(3)


class Look:
    def __init__(self, shape: Shape, material: Material, textures: Textures) -> None:
        self.material, self.finish, mesh = material, shape.item.material, shape.surface.mesh
        finish = self.finish
        wrap = material.texture.wrap if material.lighting == "card" and material.texture else ("repeat", "repeat")
        color_map = Texture(finish.texture, wrap) if finish.texture else material.texture
        back_map = Texture(finish.back_texture, wrap, transform=_MIRRORED) if finish.back_texture else None
        colors = None if finish.color or finish.texture else mesh.colors
        has_alpha = bool(color_map and color_map.image.has_alpha) or (colors is not None and colors[:, 3].min() < 1)
        own_alpha = has_alpha and (material.alpha != "opaque" or finish.texture is not None)
        self.base = np.array(material.color or (_WHITE if color_map or colors is not None else DEFAULT_COLOR))
        self.sided = bool(finish.back_color or back_map)
        self.culls = not (material.double_sided or self.sided or shape.effects)

        maps: dict[str, tuple[Texture | None, Role]] = {
            "color": (color_map, "color_with_alpha" if own_alpha else "color"),
            "back": (back_map, "color_with_alpha"),
            "metallic_roughness": (material.metallic_roughness_texture, "data"),
            "normal": (material.normal_texture, "data"),
            "occlusion": (material.occlusion_texture, "data"),
            "emissive": (None if finish.emissive else material.emissive_texture, "color"),
        }
        self.defines: Defines = {}
        self._fixed: Uniforms = {}
        for name, (texture, role) in maps.items():
            if texture:
                self.defines[f"{name.upper()}_MAP"] = 1 + texture.uv_set
                self._fixed |= {f"{name}_map": textures.of(texture, role), f"{name}_transform": uv_transform(texture)}
                if texture.transform is None:
                    self.defines |= baked(**{f"{name}_transform": uv_transform(texture)})
        if not finish.emissive and not any(material.emissive):
            self.defines |= baked(material_emissive=(0, 0, 0))

        masked = material.alpha == "mask" and not finish.opacity
        faded = bool(finish.opacity and (finish.opacity.curve or finish.opacity.constant[0] < SOLID))
        faded |= not finish.opacity and material.alpha != "opaque" and material.opacity < SOLID
        painted = any(".opacity" in effect.code.mentions("shade") for effect in shape.effects)
        self.varies = own_alpha or painted or bool(back_map and back_map.image.has_alpha) or (faded and masked)
        """Whether its opacity may differ from pixel to pixel."""
        self.varies |= faded and bool(finish.wireframe)
        unlit = material.lighting == "unlit" if finish.unlit is None else finish.unlit
        self.lit = not unlit
        self.faded = faded
        self.defines |= {
            "VERTEX_COLORS": colors is not None,
            "OWN_ALPHA": own_alpha,
            "MASK": masked,
            "BACK": self.sided,
            "SEE_THROUGH": self.varies or faded,
            "WIREFRAME": bool(finish.wireframe),
            "UNLIT": unlit,
            "MATT": not unlit and self._is_matt(shape),
            "SHARP": material.lighting == "card",
            "CARD": material.lighting == "card" and not (unlit or finish.metallic or finish.roughness),
        }
        self.animated = any(isinstance(track, Track) and track.curve for track in vars(finish).values())
        self._last: tuple[Frame, Uniforms] | None = None

    def _is_matt(self, shape: Shape) -> bool:
        """Whether it is rough and not metal, everywhere and throughout."""
        material, finish = self.material, self.finish
        if material.metallic_roughness_texture or shape.mentions & {".metallic", ".roughness"}:
            return False
        if any(track and track.curve for track in (finish.metallic, finish.roughness)):
            return False
        metallic = finish.metallic.constant[0] if finish.metallic else material.metallic
        roughness = finish.roughness.constant[0] if finish.roughness else material.roughness
        return bool(metallic == 0 and roughness >= _MATT)

    def uniforms(self, frame: Frame) -> Uniforms:
        if self._last is None or (self.animated and self._last[0] is not frame):
            self._last = frame, self._fixed | self._values(frame)
        return self._last[1]

    def opacity(self, frame: Frame) -> float:
        return self.uniforms(frame)["material_color"][3]

    def _values(self, frame: Frame) -> Uniforms:
        material, finish = self.material, self.finish
        opacity = frame.number(finish.opacity, 1.0 if material.alpha == "opaque" else material.opacity)
        emissive = frame.value(finish.emissive) if finish.emissive else np.array(material.emissive)
        wire = finish.wireframe
        return {
            "material_color": (*(frame.value(finish.color) if finish.color else self.base), opacity),
            "material_back_color": frame.value(finish.back_color) if finish.back_color else _WHITE,
            "material_emissive": emissive * frame.number(finish.emissive_strength),
            "material_metallic_roughness": (
                frame.number(finish.metallic, material.metallic),
                frame.number(finish.roughness, material.roughness),
            ),
            "material_mapped": (finish.metallic is None, finish.roughness is None),
            "material_normal_scale": material.normal_scale,
            "material_occlusion_strength": material.occlusion_strength,
            "material_cutoff": material.cutoff,
            "material_wire": (*frame.value(wire), 1) if isinstance(wire, Track) else (0, 0, 0, 0),
        }
