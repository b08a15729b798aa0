"""What a surface is made of, as a model file describes it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

import numpy as np

from vfxrender.arrays import Floats, Ints, Pixels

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


class FrameReader(Protocol):
    """Gives the frames of a `MovingImage`, in any order."""

    def pixels(self, number: int) -> Pixels:
        """Gives (height, width, 4) bytes of sRGB with straight alpha, top row first, valid until the next call."""

    def close(self) -> None:
        """Frees whatever it holds, such as a decoder."""


class MovingImage(Protocol):
    """An image whose pixels depend on the time, such as a video. The same number always stands for the same pixels."""

    @property
    def has_alpha(self) -> bool:
        """Whether any pixel may be less than opaque."""

    @property
    def aspect(self) -> float:
        """Its width over its height, as it is shown."""

    def frame_at(self, time: float) -> int:
        """Gives the number of the frame that shows at a time of the scene."""

    def open(self) -> FrameReader:
        """Starts reading. A renderer calls this once, when it first draws the image."""


@dataclass(frozen=True, eq=False)
class Texture:
    """UV (0, 0) is the image's bottom left corner."""

    image: Image | MovingImage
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
