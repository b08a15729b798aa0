"""Reads the materials of an OBJ file, and converts them as nearly as possible to metallic and roughness."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vfxrender import limits
from vfxrender.assets.models.source import Source
from vfxrender.color import linear_from_srgb
from vfxrender.errors import InputError, quoted
from vfxrender.geometry.material import Image, Material, Rgb, Texture

_OPTION = re.compile(
    r"-(?:(s|o|t|mm|bm|boost|texres)((?:\s+[-+.\d][-+.\deE]*(?=\s)){1,3})|(\w+)\s+(on|off|\w|sphere))\s+"
)
_BUMPS = ("map_bump", "bump")
_NO_FILE = re.compile(r'"?(\.*|.*[/\\]\.*)"?')  # what exporters write for a texture that has no image
_LINEAR_FROM_XYZ = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]])
_Packed = dict[tuple[Image | None, ...], Image]


def read_materials(libraries: Sequence[str], names: Sequence[str | None], source: Source) -> list[Material]:
    """Gives a material for each name. A missing library is only a warning, as the model is still worth drawing."""
    if not any(names):
        return [Material()] * len(names)
    definitions: dict[str | None, _Definition] = {}
    complete = bool(libraries)
    for written in dict.fromkeys(libraries):
        # The format parts several libraries with spaces, but exporters also write one name that has some.
        whole = source.find(written, source.path.parent)
        for path in [whole] if whole else [source.find(word, source.path.parent) for word in written.split()]:
            if path:
                definitions |= _parsed(path, source)
            else:
                complete = False
                source.warn(
                    f"names the material library {quoted(written)}, which is missing; it takes the default colour"
                )
    if complete and (unknown := [name for name in names if name and name not in definitions]):
        source.warn(f"uses the material {quoted(unknown[0])}, which its library lacks; it takes the default colour")
    packed: _Packed = {}
    return source.with_images(
        lambda: [definitions[name].material(packed) if name in definitions else Material() for name in names]
    )


def _parsed(path: Path, source: Source) -> dict[str | None, _Definition]:
    definitions: dict[str | None, _Definition] = {}
    if not path.stat().st_size:
        return definitions
    text = source.companion(path, "material library").decode("utf-8-sig", "surrogateescape")
    is_blender = text.startswith("# Blender")
    current = _Definition(path, source, is_blender)
    for line in text.splitlines():
        keyword, _, rest = line.replace("\t", " ").strip().partition(" ")
        if keyword.lower() == "newmtl":
            current = definitions[rest.strip()] = _Definition(path, source, is_blender)
        elif rest:
            current.values[keyword.lower()] = rest.strip()
    return definitions


class _Definition:
    """This is one `newmtl`. Blender writes its own metallic-roughness values under the format's older keywords."""

    def __init__(self, path: Path, source: Source, is_blender: bool) -> None:
        self.path, self.source, self.is_blender = path, source, is_blender
        self.values: dict[str, str] = {}

    def material(self, packed: _Packed) -> Material:
        texture, emissive_texture = self._texture("map_kd"), self._texture("map_ke")
        normal_map = self._first("norm", blenders=_BUMPS)
        roughness_map = self._texture(self._first("map_pr", blenders=("map_ns",)))
        metallic_map = self._texture(self._first("map_pm", blenders=("map_refl", "refl")))
        for keyword in ("disp", *(() if self.is_blender else _BUMPS)):
            if self._file(keyword)[0]:
                self.source.warn(f"has a {keyword} texture, which is ignored")
        cut_out = self.values.get("map_d") if self._file("map_d")[0] else None
        if cut_out not in (None, self.values.get("map_kd")):
            self.source.warn("has a map_d texture, which is ignored; the alpha of map_Kd is used")
        color, glow = self._color("kd"), self._color("ke") or (0, 0, 0)
        return Material(
            # Under a texture, exporters leave Kd at a grey or black that they do not mean as a tint.
            color=None if texture and color and len(set(color)) == 1 else color,
            opacity=(self._numbers("d") or [1 - (self._numbers("tr") or [0])[0] % 1])[0],
            metallic=1 if metallic_map else self._metallic(),
            roughness=1 if roughness_map else self._roughness(),
            emissive=(1, 1, 1) if emissive_texture and not any(glow) else glow,
            texture=texture,
            metallic_roughness_texture=_packed(roughness_map, metallic_map, packed),
            normal_texture=self._texture(normal_map),
            normal_scale=[*self._floats(normal_map, self._file(normal_map)[1].get("bm", [])), 1.0][0],
            emissive_texture=emissive_texture,
        )

    def _first(self, keyword: str, blenders: tuple[str, ...]) -> str:
        """Gives the keyword under which a map is given, of the standard one and those that Blender uses for it."""
        return next((word for word in (keyword, *blenders * self.is_blender) if word in self.values), keyword)

    def _roughness(self) -> float:
        if given := self._numbers("pr"):
            return given[0]
        if not (exponent := self._numbers("ns", 0, 1e4)):
            return Material.roughness
        if self.is_blender:  # which writes 1000 (1 - roughness)²
            return 1 - math.sqrt(min(exponent[0] / 1000, 1))
        return (2 / (exponent[0] + 2)) ** 0.25  # whose highlight is as wide as that of Blinn-Phong's exponent

    def _metallic(self) -> float:
        if given := self._numbers("pm"):
            return given[0]
        # Blender marks a metal by an illumination model with reflection, and then writes how metallic it is as Ka.
        is_metal = self.is_blender and self.values.get("illum") in ("3", "6")
        return (self._numbers("ka") or [1])[0] if is_metal else 0

    def _numbers(self, keyword: str, low: float = 0, high: float = 1) -> list[float]:
        words = self.values.get(keyword, "").partition("#")[0].removeprefix("-halo").split()
        return [min(max(value, low), high) for value in self._floats(keyword, words)]

    def _floats(self, keyword: str, words: list[str]) -> list[float]:
        try:
            if all(abs(float(word)) <= limits.MAGNITUDE for word in words):
                return [float(word) for word in words]
        except ValueError:
            pass
        raise InputError(
            f"{quoted(str(self.path))} has {quoted(f'{keyword} {self.values[keyword]}')}, which needs finite numbers"
        )

    def _color(self, keyword: str) -> Rgb | None:
        form, *words = self.values.get(keyword, "").partition("#")[0].lower().split() or [""]
        if form == "spectral":
            self.source.warn(f"gives {keyword} as a spectrum, which is ignored")
            return None
        if not (values := self._floats(keyword, words) if form == "xyz" else self._numbers(keyword)):
            return None
        values = values[:3] if len(values) > 2 else values[:1] * 3
        if form == "xyz":
            values = (_LINEAR_FROM_XYZ @ values).clip(0, 1).tolist()
        elif not self.is_blender:  # the format names no colour space; Blender means linear, and other programs sRGB
            values = linear_from_srgb(values).tolist()
        return values[0], values[1], values[2]

    def _file(self, keyword: str) -> tuple[str, dict[str, list[str]]]:
        """Gives a map's path, which is empty if it names no file, and its options."""
        written, options = self.values.get(keyword, ""), {}
        while found := _OPTION.match(written):
            options[found[1] or found[3]] = (found[2] or found[4]).split()
            written = written[found.end() :]
        return "" if _NO_FILE.fullmatch(written) else written, options

    def _texture(self, keyword: str) -> Texture | None:
        written, options = self._file(keyword)
        if not written:
            return None
        transform = None
        if "s" in options or "o" in options:
            scale, offset = self._floats(keyword, options.get("s", [])), self._floats(keyword, options.get("o", []))
            transform = np.diag([*[*scale, 1.0, 1.0][:2], 1.0])
            transform[:2, 2] = [*offset, 0, 0][:2]
        image = self.source.texture(written, self.path.parent)
        return Texture(
            image, ("clamp", "clamp") if options.get("clamp") == ["on"] else ("repeat", "repeat"), transform=transform
        )


def _packed(roughness: Texture | None, metallic: Texture | None, known: _Packed) -> Texture | None:
    """Puts two maps in the green and blue of one, as glTF has them. It is placed as the first of them is."""
    if not (first := roughness or metallic):
        return None
    images = tuple(t.image if t and isinstance(t.image, Image) else None for t in (roughness, metallic))
    if images not in known:
        height, width = np.max([image.pixels.shape[:2] for image in images if image], axis=0)
        pixels = np.full((height, width, 4), 255, np.uint8)
        for channel, image in enumerate(images, 1):
            if image:
                plane = image.pixels[..., channel] >> 8 * (image.pixels.itemsize - 1)
                rows, columns = (
                    np.arange(new) * old // new for new, old in zip((height, width), plane.shape, strict=True)
                )
                pixels[..., channel] = plane[rows][:, columns]
        known[images] = Image(pixels)
    return replace(first, image=known[images])
