"""The materials of an OBJ file, as near as metallic and roughness come to them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vfxrender import limits
from vfxrender.assets.models.source import Source
from vfxrender.color import linear_from_srgb
from vfxrender.errors import InputError, quoted
from vfxrender.geometry.material import Material, Rgb, Texture

_OPTION = re.compile(
    r"-(?:(s|o|t|mm|bm|boost|texres)((?:\s+[-+.\d][-+.\deE]*(?=\s)){1,3})|(\w+)\s+(on|off|\w|sphere))\s+"
)
_UNREAD_MAPS = ("bump", "map_bump", "disp", "map_pr", "map_pm")


def read_materials(libraries: Sequence[str], names: Sequence[str | None], source: Source) -> list[Material]:
    """One for each name. A model is still worth drawing without its library, so that is only a warning."""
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
    return source.with_images(lambda: [definitions[n].material() if n in definitions else Material() for n in names])


def _parsed(path: Path, source: Source) -> dict[str | None, _Definition]:
    definitions: dict[str | None, _Definition] = {}
    text = source.companion(path, "material library").decode("utf-8-sig", "surrogateescape")
    linear = text.startswith("# Blender")  # the format names no colour space; other programs mean sRGB
    current = _Definition(path, source, linear)
    for line in text.splitlines():
        keyword, _, rest = line.replace("\t", " ").strip().partition(" ")
        if keyword.lower() == "newmtl":
            current = definitions[rest.strip()] = _Definition(path, source, linear)
        elif rest:
            current.values[keyword.lower()] = rest.strip()
    return definitions


class _Definition:
    def __init__(self, path: Path, source: Source, linear: bool) -> None:
        self.path, self.source, self.linear = path, source, linear
        self.values: dict[str, str] = {}

    def material(self) -> Material:
        texture, emissive_texture = self._texture("map_kd"), self._texture("map_ke")
        normal_texture, cut_out = self._texture("norm"), self.values.get("map_d")
        for keyword in _UNREAD_MAPS:
            if keyword in self.values:
                self.source.warn(f"has a {keyword} texture, which is ignored")
        if cut_out not in (None, self.values.get("map_kd")):
            self.source.warn("has a map_d texture, which is ignored; the alpha of map_Kd is used")
        # Blinn-Phong's exponent as the roughness that gives a highlight of the same width.
        exponent = self._numbers("ns", 0, 1e4)
        roughness = self._numbers("pr") or [(2 / (exponent[0] + 2)) ** 0.25 if exponent else Material.roughness]
        color, glow = self._color("kd"), self._color("ke") or (0, 0, 0)
        return Material(
            # Under a texture, exporters leave Kd at a grey or black that they do not mean as a tint.
            color=None if texture and color and len(set(color)) == 1 else color,
            opacity=(self._numbers("d") or [1 - (self._numbers("tr") or [0])[0] % 1])[0],
            metallic=(self._numbers("pm") or [0])[0],
            roughness=roughness[0],
            emissive=(1, 1, 1) if emissive_texture and not any(glow) else glow,
            texture=texture,
            normal_texture=normal_texture,
            emissive_texture=emissive_texture,
        )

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
        if not (values := self._numbers(keyword)):
            return None
        values = values[:3] if len(values) > 2 else values[:1] * 3
        red, green, blue = values if self.linear else linear_from_srgb(values).tolist()
        return red, green, blue

    def _texture(self, keyword: str) -> Texture | None:
        if not (written := self.values.get(keyword)):
            return None
        options = {}
        while found := _OPTION.match(written):
            options[found[1] or found[3]] = (found[2] or found[4]).split()
            written = written[found.end() :]
        transform = None
        if "s" in options or "o" in options:
            scale, offset = self._floats(keyword, options.get("s", [])), self._floats(keyword, options.get("o", []))
            transform = np.diag([*[*scale, 1.0, 1.0][:2], 1.0])
            transform[:2, 2] = [*offset, 0, 0][:2]
        image = self.source.texture(written, self.path.parent)
        return Texture(
            image, ("clamp", "clamp") if options.get("clamp") == ["on"] else ("repeat", "repeat"), transform=transform
        )
