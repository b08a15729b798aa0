"""Gives a model's reader its bytes, the files beside it, and a way to word its errors."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TypeVar

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.images import decode_image, image_pixels
from vfxrender.errors import InputError, quoted
from vfxrender.files import Files, local_path
from vfxrender.geometry.material import Image

T = TypeVar("T")
_STAND_IN = Image(np.zeros((1, 1, 4), np.uint8))


class Source:
    """A source is a model file while it is being read."""

    def __init__(self, path: Path, files: Files, warn: Callable[[str], None]) -> None:
        self.path, self.files, self._warn = path, files, warn
        self.data = files.read(path)
        self._encoded: dict[Hashable, tuple[bytes, str]] = {}
        self._decoded: dict[Hashable, Image] = {}

    def error(self, predicate: str) -> InputError:
        return InputError(f"{quoted(str(self.path))} {predicate}")

    def warn(self, predicate: str) -> None:
        self._warn(f"{quoted(str(self.path))} {predicate}")

    def check_count(self, count: int, most: int, noun: str) -> None:
        if count > most:
            raise self.error(
                f"has {count:,} {noun}; the limit is {most:,}"
                if count < 1e30
                else f"has more than {most:,} {noun}, which is the limit"
            )

    def check_numbers(self, values: Floats, noun: str) -> None:
        if values.size and not max(values.max(), -values.min()) <= limits.MAGNITUDE:
            raise self.error(f"has a {noun} that is not a finite number of at most {limits.MAGNITUDE:g}")

    def companion(self, path: Path, role: str) -> bytes:
        """Reads another file that the model needs."""
        try:
            return self.files.read(path)
        except InputError as error:
            raise self.error(f"needs a {role}: {error}") from None

    def find(self, written: str, folder: Path) -> Path | None:
        """Finds a file that the model names. A path from another computer is also tried by its last
        part, in `folder`.
        """
        path = self._local(written, folder)
        return next((place for place in (path, folder / path.name) if self.files.exists(place)), None)

    def texture(self, written: str, folder: Path) -> Image:
        """Gives the image in a file that the model names. It works only inside `with_images`."""
        path = self.find(written, folder) or self._local(written, folder)
        return self.image(path, lambda: (self.companion(path, "texture"), str(path)))

    def _local(self, written: str, folder: Path) -> Path:
        return local_path(re.sub(r"\\+", "/", written.strip('"')), folder)

    def image(self, identity: Hashable, load: Callable[[], tuple[bytes, str]]) -> Image:
        """Gives an image, whose bytes and name come from `load`. It works only inside `with_images`."""
        if identity not in self._encoded:
            self._encoded[identity] = load()
        return self._decoded.get(identity, _STAND_IN)

    def with_images(self, build: Callable[[], T]) -> T:
        """`build` runs twice: first to learn which images it needs, so that they are counted before any is decoded."""
        build()
        try:
            pixels = sum(image_pixels(data, name) for data, name in self._encoded.values())
            if pixels <= limits.MODEL_PIXELS:
                self._decoded = {key: decode_image(*file, as_stored=True) for key, file in self._encoded.items()}
        except InputError as error:
            raise self.error(f"needs a texture: {error}") from None
        self.check_count(pixels, limits.MODEL_PIXELS, "pixels in its textures")
        return build()
