"""Shows images, videos and scenes. Each view is the source of its own pixels."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import skia

from vfxrender import limits
from vfxrender.assets.skia_pixels import NATIVE
from vfxrender.caching import Cache
from vfxrender.compose.flat.marks import BILINEAR, Bitmap, Node, native_image
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.flat.sprites import Raster
from vfxrender.compose.layers.contents.screens import ScreenView
from vfxrender.compose.layers.steps.covers import Blots, blotted
from vfxrender.compose.layers.view import Request, Setup
from vfxrender.compose.scene_frames import SceneFrames
from vfxrender.geometry.material import FrameReader
from vfxrender.gpu.gl.rect import Size
from vfxrender.scene.clips.insets import ScenePicture
from vfxrender.scene.keys.layers.screens import ImageContent, SceneContent, VideoContent

_LEVELS_TO_AN_OCTAVE = 4  # of a still image's smaller copies
_LARGEST_DOUBLED = 4_000_000  # pixels of an image that is enlarged for a zoom


class _Blotted(NamedTuple):
    """This is the `PixelSource` of an image or a video, with what `hide` covers painted over."""

    scaled: Callable[[int, Point, Blots], skia.Image]
    blots: Blots

    def image(self, number: int, pixels: Point) -> skia.Image:
        return self.scaled(number, pixels, self.blots)


class ImageView(ScreenView[ImageContent]):
    """A small image is filtered down from the whole one first, so that it is neither blurred nor aliased."""

    bleed = 2  # as far as a JPEG decoder interpolates chroma

    def __init__(self, content: ImageContent, setup: Setup) -> None:
        super().__init__(content, setup)
        self._levels = Cache[skia.Image](2)

    def source(self, request: Request, scale: float) -> tuple[Node, ...]:
        blots = tuple(self.hidden(request))
        return (Bitmap(_Blotted(self._scaled, blots), 0, Area.of(self.source_size(request))),)

    def _scaled(self, number: int, pixels: Point, blots: Blots) -> skia.Image:
        width, height = self.content.extent
        share = 2 ** -(int(_octaves((width, height), pixels) * _LEVELS_TO_AN_OCTAVE) / _LEVELS_TO_AN_OCTAVE)
        if (
            pixels[0] > 1.1 * width
            and width * height <= _LARGEST_DOUBLED
            and any(one.zoom for one in self.content.steps)
        ):
            share = 2  # which is sharper than bilinear sampling alone
        return self._levels.get(self._level, (max(round(width * share), 1), max(round(height * share), 1)), blots)

    def _level(self, size: Size, blots: Blots) -> skia.Image:
        import PIL.Image

        pixels = self.content.image.pixels
        codes = ((pixels.astype(np.uint32) + 128) // 257).astype(np.uint8) if pixels.dtype == np.uint16 else pixels
        resized = PIL.Image.fromarray(blotted(np.asarray(codes, np.uint8), blots)).resize(
            size, PIL.Image.Resampling.LANCZOS, reducing_gap=3
        )
        return native_image(np.asarray(resized), opaque=self.is_opaque)

    def release(self) -> None:
        self._levels = Cache(2)


class VideoView(ScreenView[VideoContent]):
    """Its decoder runs only while the layer shows."""

    plays = True
    bleed = 3  # as far as chroma is interpolated, or fields are joined

    def __init__(self, content: VideoContent, setup: Setup) -> None:
        super().__init__(content, setup)
        assert content.playback is not None
        self._playback, self._frames = content.playback, Cache[skia.Image]()
        self._reader: FrameReader = content.playback.open()
        weakref.finalize(self, self._reader.close)

    def source(self, request: Request, scale: float) -> tuple[Node, ...]:
        size, number = self.source_size(request), self._playback.frame_at(request.frame_time)
        to_pixels = Affine(a=self.content.video.size[0] / size[0])
        blots = tuple((to_pixels.bounds(area), color) for area, color in self.hidden(request))
        return (Bitmap(_Blotted(self._scaled, blots), number, Area.of(size)),)

    def _scaled(self, number: int, pixels: Point, blots: Blots) -> skia.Image:
        return self._frames.get(self._frame, number, int(_octaves(self.content.video.size, pixels)), blots)

    def _frame(self, number: int, level: int, blots: Blots) -> skia.Image:
        """The decoder's own mip levels hold what is hidden, so they serve only while nothing is."""
        levels = self._reader.levels(number)[: 1 if blots else level + 1]
        return _halved(native_image(blotted(levels[-1], blots), opaque=self.is_opaque), level + 1 - len(levels))

    def release(self) -> None:
        self._reader.close()


class SceneView(ScreenView[SceneContent]):
    """The scene is drawn at the largest size at which its layer shows it."""

    plays = True
    has_pixels = False

    def __init__(self, content: SceneContent, setup: Setup) -> None:
        super().__init__(content, setup)
        assert isinstance(content.scene, ScenePicture)
        self._picture, self._drawn = content.scene, dict[Size, ScenePixels]()

    def source_size(self, request: Request) -> Point:
        if request.width and request.height and not self._picture.has_own_shape and self.content.frame == "none":
            return request.width, request.height
        return self._picture.scene.size

    def source(self, request: Request, scale: float) -> tuple[Node, ...]:
        size = self.source_size(request)
        longest = max(max(size) * scale * self.setup.pixels, 1)
        if not self.setup.is_steady:  # so that a box that grows does not open the scene again for every frame
            longest = 2 ** (math.ceil(2 * math.log2(longest)) / 2)
        width, height = (max(round(side * min(longest, limits.RASTER_SIDE) / max(size)), 1) for side in size)
        if (width, height) not in self._drawn:
            self._drawn = {(width, height): ScenePixels(self.setup, self._picture, (width, height))}
        return (Bitmap(self._drawn[width, height], self._picture.frame_at(request.frame_time), Area.of(size)),)

    def release(self) -> None:
        self._drawn = {}


class ScenePixels:
    """These are the pixels of a scene at one size."""

    def __init__(self, setup: Setup, picture: ScenePicture, size: Size) -> None:
        self.frames, self._is_opaque = SceneFrames(setup.open_scene, picture.scene, size), not picture.has_alpha

    def image(self, number: int, pixels: Point) -> skia.Image:
        image = native_image(self.frames.levels(number)[0], opaque=self._is_opaque)
        return _halved(image, _octaves((image.width(), image.height()), pixels))


def _octaves(size: Point, pixels: Point) -> float:
    """Gives how many times a picture of that `size` can be halved, and still have as many `pixels` as it covers."""
    return math.log2(max(min(size[0] / max(pixels[0], 1), size[1] / max(pixels[1], 1)), 1)) + 1e-6


def _halved(image: skia.Image, times: float) -> skia.Image:
    for _ in range(int(times)):
        half = Raster(Area.of((max(image.width() // 2, 1), max(image.height() // 2, 1))))
        half.canvas.drawImageRect(image, half.box.native, BILINEAR)
        image = skia.Image.fromarray(half.pixels, NATIVE, image.alphaType())
    return image
