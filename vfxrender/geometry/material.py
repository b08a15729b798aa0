"""Describes what a surface is made of, as a model file does."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Literal, Protocol, runtime_checkable

import numpy as np

from vfxrender.arrays import Floats, Ints, Pixels
from vfxrender.frozen import frozen

Wrap = Literal["repeat", "clamp", "mirror"]
Rgb = tuple[float, float, float]


@frozen
class Image:
    """An image is the decoded pixels of a still picture."""

    pixels: Ints
    """They are (height, width, 4), top row first, with straight alpha: uint8, or uint16 for a 16-bit file."""

    @cached_property
    def has_alpha(self) -> bool:
        return bool(self.pixels[..., 3].min() < np.iinfo(self.pixels.dtype).max)

    @property
    def aspect(self) -> float:
        return self.pixels.shape[1] / self.pixels.shape[0]


class FrameReader(Protocol):
    """Gives the frames of a `LivePicture`, in any order."""

    def levels(self, number: int) -> list[Pixels]:
        """Gives a frame, and then as many of its mip levels as cost little. They are valid until the next call.

        Each is (height, width, 4) bytes of sRGB with straight alpha, top row first.
        """

    def close(self) -> None:
        """Frees whatever it holds, such as a decoder."""


class LivePicture(Protocol):
    """This is a picture at a time, such as a video or a scene. It can stand in a layer, on a card or as a texture.

    Its frames are numbered, and one number always stands for the same picture.
    """

    @property
    def has_alpha(self) -> bool:
        """Tells whether any pixel may be less than opaque."""

    @property
    def aspect(self) -> float:
        """Gives its width over its height, as it is shown."""

    def frame_at(self, time: float) -> int:
        """Gives the number of the frame that shows at a time of the scene."""


@runtime_checkable
class Recorded(Protocol):
    """This live picture has pixels of its own. Any other is drawn by `compose`, at the size at which it shows."""

    def open(self) -> FrameReader:
        """Starts reading. A renderer calls this once, when it first draws the image."""


@frozen
class Texture:
    """A texture is an image with the way in which it is sampled. UV (0, 0) is the image's bottom left corner."""

    image: Image | LivePicture
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    nearest: bool = False  # when magnified
    uv_set: int = 0  # 0 or 1
    transform: Floats | None = None  # 3 by 3, applied to (u, v, 1)


@frozen
class Material:
    """A material follows glTF's metallic-roughness model. Colours are linear, and each texture
    multiplies its factor.
    """

    color: Rgb | None = None
    """It is None where the file gives none. The surface then takes the default colour, or white under a texture."""
    opacity: float = 1.0
    metallic: float = 0.0
    roughness: float = 0.4
    emissive: Rgb = (0.0, 0.0, 0.0)
    texture: Texture | None = None
    metallic_roughness_texture: Texture | None = None
    normal_texture: Texture | None = None
    normal_scale: float = 1.0
    occlusion_texture: Texture | None = None
    occlusion_strength: float = 1.0
    emissive_texture: Texture | None = None
    alpha: Literal["opaque", "mask", "blend"] = "blend"
    """This says what becomes of `opacity`, and of the alpha of the texture and of the vertex colours."""
    cutoff: float = 0.5
    double_sided: bool = True
    lighting: Literal["lit", "unlit", "card"] = "lit"
    """A card is lit relative to how it would be flat on to the camera."""
    backlit: bool = False
    """A backlit card is a screen, which keeps its colours in shadow and until it turns well away from the camera."""
    recolored: Material | None = None
    """This takes its place when the scene gives a colour, so that the colour replaces a drawing's gradient."""

    # These are as glTF's KHR_materials_* extensions define them.
    ior: float = 1.5
    specular: float = 1.0
    specular_color: Rgb = (1.0, 1.0, 1.0)
    transmission: float = 0.0
    thickness: float | None = None  # in the mesh's units; None leaves it to the object's size
    attenuation_color: Rgb = (1.0, 1.0, 1.0)
    attenuation_distance: float | None = None  # in the mesh's units; None is the thickness
    clearcoat: float = 0.0
    clearcoat_roughness: float = 0.0
    clearcoat_normal_scale: float = 1.0
    sheen: Rgb = (0.0, 0.0, 0.0)
    sheen_roughness: float = 0.5
    iridescence: float = 0.0
    iridescence_ior: float = 1.3
    iridescence_thickness: float = 400.0  # in nanometres
    iridescence_least_thickness: float = 100.0  # where its texture is black
    anisotropy: float = 0.0
    anisotropy_rotation: float = 0.0  # in degrees
    glossy_specular: Rgb | None = None
    """Only a specular-glossiness material has it. Then `color` is diffuse, and `roughness` is 1 - glossiness."""
    lobe_textures: Mapping[str, Texture] = field(default_factory=dict)
    """These are the textures of the fields above, by the field that each multiplies, or `clearcoat_normal`."""
    variants: Mapping[str, Material | None] = field(default_factory=dict)
    """This has what takes its place in each of the model's material variants. None is no change."""

    @property
    def has_lengths(self) -> bool:
        """Tells whether it, or a variant of it, must change when its mesh is scaled."""
        return any(one and one.thickness for one in (self, *self.variants.values()))

    def scaled(self, factor: float) -> Material:
        """Gives the material of a mesh that is `factor` times as large."""
        if not self.has_lengths or abs(factor - 1) < 1e-3:
            return self
        return replace(
            self,
            thickness=self.thickness and self.thickness * factor,
            attenuation_distance=self.attenuation_distance and self.attenuation_distance * factor,
            variants={name: one and one.scaled(factor) for name, one in self.variants.items()},
        )


def variant_names(materials: Iterable[Material]) -> list[str]:
    """Gives the names of a model's material variants, in the file's order."""
    return list(dict.fromkeys(name for material in materials for name in material.variants))
