"""What a surface is made of, as a model file describes it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from vfxrender.arrays import Floats, Ints

Wrap = Literal["repeat", "clamp", "mirror"]
Rgb = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Image:
    pixels: Ints
    """(height, width, 4), top row first, straight alpha; uint8, or uint16 where the file has 16 bits."""

    @cached_property
    def has_alpha(self) -> bool:
        return bool(self.pixels[..., 3].min() < np.iinfo(self.pixels.dtype).max)

    @property
    def aspect(self) -> float:
        return self.pixels.shape[1] / self.pixels.shape[0]


@dataclass(frozen=True, eq=False)
class Texture:
    """UV (0, 0) is the image's bottom left corner."""

    image: Image
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    nearest: bool = False  # when magnified
    uv_set: int = 0  # 0 or 1
    transform: Floats | None = None  # 3 by 3, applied to (u, v, 1)


@dataclass(frozen=True, eq=False)
class Material:
    """Colours are linear. Each texture multiplies its factor, with glTF's channels."""

    color: Rgb | None = None
    """None where the file gives none: the surface then takes the default colour, or white under a texture."""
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
    """What becomes of `opacity`, and of the alpha of the texture and of the vertex colours."""
    cutoff: float = 0.5
    double_sided: bool = True
    lighting: Literal["lit", "unlit", "card"] = "lit"
    """A card is lit relative to how it would be flat on to the camera."""
