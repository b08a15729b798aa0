"""Turns a resolved material into defines and uniforms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from vfxrender.arrays import Floats
from vfxrender.caching import Immutable
from vfxrender.effects.assembly import Defines, baked
from vfxrender.frozen import frozen
from vfxrender.geometry.material import Material
from vfxrender.gpu.gl.textures import ImageTexture, LiveTexture, TextureFrame, Textures, Usage, uv_transform
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.shading import LOBES, ResolvedMaterial
from vfxrender.values.instant import Instant
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline

OPAQUE = 0.998  # from this opacity on, a surface hides what is behind it
INVISIBLE = 0.002  # up to this opacity it is not drawn
_MATTE = 0.55  # the roughness from which no reflection has a shape
_POLISHED = 0.03  # the roughness up to which glass scatters by much less than a pixel
_CLEAR = 0.85  # the transmission from which too little light is scattered for shadows on it to show
_COLOR_MAPS = ("color", "emissive", "sheen", "specular_color")  # the others hold data, which is not sRGB


class TextureMap(NamedTuple):
    """This is one of a material's textures. GLSL has it as `NAME_map` and `NAME_transform`."""

    name: str
    texture: ImageTexture | TextureFrame
    uv_transform: Floats


@frozen
class LobeUniforms(UniformBlock):
    """These are the uniforms of pipeline/surface/lobes.glsl. Each is a field of `Material`, and most are scene keys."""

    ior: Floats
    specular: Floats
    specular_color: Floats
    transmission: Floats
    thickness: Floats
    attenuation_color: Floats
    attenuation_distance: Floats
    clearcoat: Floats
    clearcoat_roughness: Floats
    clearcoat_normal_scale: Floats
    sheen: Floats
    sheen_roughness: Floats
    iridescence: Floats
    iridescence_ior: Floats
    iridescence_thickness: Floats
    iridescence_least_thickness: Floats
    anisotropy: Floats
    anisotropy_rotation: Floats


@frozen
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
    lobes: LobeUniforms | None = None

    @property
    def opacity(self) -> float:
        return self.color[3]

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield from ((name.replace("lobes.", ""), value) for name, value in super().flattened(prefix))
        for name, texture, transform in self.maps:
            yield from ((f"{name}_map", texture), (f"{name}_transform", transform))


def resolved(item: Object, model: Material) -> ResolvedMaterial:
    """Resolves one of the materials of an object's mesh, under the `material` of its part if that has one."""
    assert item.mesh is not None
    return ResolvedMaterial(model, item.painted(model).material, item.material_variant, item.chain, item.mesh)


class GpuMaterial(Immutable):
    """This is what is fixed about a material for the whole clip. Its `defines` compile only the terms that it uses."""

    def __init__(self, item: Object, model: Material, timeline: Timeline, textures: Textures) -> None:
        self.resolved = material = resolved(item, model)
        model, lobes, maps, traits = material.model, material.lobes, material.maps, item.chain.traits
        color_map, back_map = maps.get("color"), maps.get("back")
        has_alpha = bool(color_map and color_map.image.has_alpha) or (material.has_vertex_colors and _has_alpha(item))
        own_alpha, masked = has_alpha and material.uses_alpha, material.is_masked
        self.culls_back_faces = not (model.double_sided or material.has_back or item.chain)

        usages: dict[str, Usage] = dict.fromkeys(_COLOR_MAPS, "color")
        usages |= {"back": "color_with_alpha", "color": "color_with_alpha" if own_alpha else "color"}
        self.defines: Defines = {}
        self._maps: tuple[tuple[str, ImageTexture | LiveTexture, Floats], ...] = ()
        for name, texture in maps.items():
            self.defines[f"{name.upper()}_MAP"] = 1 + texture.uv_set
            self._maps += ((name, textures.over_time(texture, usages.get(name, "data")), uv_transform(texture)),)
            if texture.transform is None:
                self.defines |= baked(**{f"{name}_transform": uv_transform(texture)})
        if self._stays("emissive", 0, 0):
            self.defines |= baked(material_emissive=(0, 0, 0))

        faded, pieces_fade = not self._stays("opacity", OPAQUE, 1), bool(item.pieces and item.pieces.each.opacity)
        painted = traits.changes_opacity or pieces_fade
        back_alpha = bool(back_map and back_map.image.has_alpha)
        self.opacity_varies = own_alpha or painted or back_alpha
        """This tells whether its opacity may differ from pixel to pixel."""
        self.opacity_varies |= faded and (masked or material.is_wireframe)
        self.is_lit = not material.is_unlit
        self.is_faded = faded or pieces_fade
        """This tells whether the whole of it, or of one of its pieces, is translucent at some time."""
        self.transmits = "transmission" in lobes
        """This tells whether it is drawn as glass."""
        may_hide = self.is_faded and not (self.transmits or material.is_wireframe)
        self.fades_as_solid = may_hide and _is_solid(item, material, timeline)
        """This tells whether it shows, while translucent, only the surfaces that it would show if it were opaque."""
        self.is_volume = self.transmits and (not material.is_thin or "thickness" in traits.sets)
        """This tells whether it is glass that may bend the view."""
        is_dielectric = not material.is_glossy and self._stays("metallic", 0, 0) and "metallic" not in traits.sets
        is_even = "transmission" not in maps and not traits.changes("transmission")
        self.is_clear = self.transmits and is_dielectric and is_even and self._stays("transmission", _CLEAR, 1)
        """This tells whether it is glass all over and throughout."""
        self.is_cut_out = masked and not (painted or self.transmits)
        """This tells whether it is translucent only along the smoothed edges of its holes."""
        self.may_be_translucent = self.opacity_varies or faded or self.transmits
        self.may_blend = own_alpha or back_alpha or traits.blends or self.is_faded or self.transmits
        """This tells whether any of it may be partly opaque. A surface that only has holes is not."""
        if (
            not (self.may_be_translucent or masked)
            and (color_map or material.has_vertex_colors)
            and self._stays("color", 1, 1)
        ):
            self.defines |= baked(material_color=(1, 1, 1, 1))  # as with most textures
        is_whole = not (item.chain.moves or traits.clips or self.may_be_translucent or masked)
        self.hides_back_faces = bool(item.mesh and item.mesh.is_watertight and is_whole)
        """This tells whether its back faces are always behind its front ones, as those of opaque shards are."""
        self.culls_back_faces |= self.hides_back_faces
        is_mapped = model.metallic_roughness_texture or ("glossy_specular" in maps and material.mapped[1])
        is_rough, is_polished = (
            self._stays("roughness", *limits) and not (is_mapped or traits.changes("roughness"))
            for limits in ((_MATTE, 1), (0, _POLISHED))
        )
        self.defines |= {lobe.upper(): lobe in lobes for lobe in (*LOBES, "specular")}
        self.defines |= {
            "VERTEX_COLORS": material.has_vertex_colors,
            "OWN_ALPHA": own_alpha,
            "MASK": masked,
            "BACK": material.has_back,
            "TRANSLUCENT": self.may_be_translucent,
            "WIREFRAME": material.is_wireframe,
            "UNLIT": material.is_unlit,
            "SPECULAR_GLOSSINESS": material.is_glossy,
            "DIELECTRIC": self.is_lit and is_dielectric,
            "MATTE": self.is_lit and not lobes and is_dielectric and is_rough,
            "POLISHED": self.transmits and is_polished,
            "BACKLIT": model.backlit,
            "SHARP": model.lighting == "card" or any(isinstance(one, LiveTexture) for _, one, _ in self._maps),
            "CARD": material.is_card,
        }

    def _stays(self, name: str, least: float, most: float) -> bool:
        """Tells whether a value is constant, and within a range."""
        constant = self.resolved.constant(name)
        return constant is not None and all(least <= number <= most for number in constant.tolist())

    def maps_at(self, frame: Instant) -> tuple[TextureMap, ...]:
        """Gives its textures, with each moving image at the frame that it shows then."""
        return tuple(TextureMap(name, texture.at(frame.clock), transform) for name, texture, transform in self._maps)

    def at(self, frame: Instant, object_from_part: Floats | None = None) -> MaterialUniforms:
        """`object_from_part` is the model's pose at that instant, if it has one."""
        material, model = self.resolved, self.resolved.model
        value, wire, lobes = material.value, material.wire_color(frame), None
        if material.lobes:
            lobes = LobeUniforms(*(value(field.name, frame, object_from_part) for field in fields(LobeUniforms)))
        return MaterialUniforms(
            color=(*value("color", frame), float(value("opacity", frame)[0])),
            back_color=value("back_color", frame),
            emissive=value("emissive", frame) * value("emissive_strength", frame),
            metallic_roughness=(float(value("metallic", frame)[0]), float(value("roughness", frame)[0])),
            mapped=material.mapped,
            normal_scale=model.normal_scale,
            occlusion_strength=model.occlusion_strength,
            cutoff=model.cutoff,
            wire=(0, 0, 0, 0) if wire is None else (*wire, 1),
            maps=self.maps_at(frame),
            glossy_specular=model.glossy_specular,
            lobes=lobes,
        )


def _is_solid(item: Object, material: ResolvedMaterial, timeline: Timeline) -> bool:
    """Tells whether it is text, or fades in or out. Anything else that is translucent is meant to be seen into."""
    assert item.mesh is not None
    if item.mesh.lettering:
        return True
    if track := material.track("opacity"):
        return bool(value_range(track, timeline).max() >= OPAQUE)
    each, opacity = item.pieces and item.pieces.each.opacity, material.constant("opacity")
    return bool(each and each.curve and opacity is not None and opacity[0] >= OPAQUE)


def _has_alpha(item: Object) -> bool:
    """Tells whether any vertex colour is less than opaque, in any pose."""
    assert item.mesh is not None and item.mesh.colors is not None
    morphs = item.posing.rig.morphs if item.posing else ()
    is_morphed = any(morph.offsets["colors"][:, 3].any() for morph in morphs if "colors" in morph.offsets)
    return is_morphed or bool(item.mesh.colors[:, 3].min() < 1)
