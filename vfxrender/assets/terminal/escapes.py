"""Rewrites a program's output so that the emulator, avt, shows what today's terminals show.

avt keeps one code point in a cell, and knows neither concealed text nor the styles and colours of underlines.
"""

from __future__ import annotations

import re
from functools import lru_cache

from vfxrender.assets.text.grid import DRAWN, width_of

_STRING = r"\x1b[\]P_^Xk]"  # begins a title, a link, a picture or a request, none of which puts text in a cell
_STRINGS = re.compile(_STRING + r"[^\x07\x1b\x18\x1a\x9c]*(?:[\x07\x18\x1a\x9c]|\x1b\\|(?=\x1b))")
_UNFINISHED = re.compile(rf"(?:{_STRING}[^\x07\x1b\x18\x1a\x9c]*\x1b?|\x1b(?:\[[0-?]{{0,256}})?[ -/]{{0,4}})\Z")
_STYLE = re.compile(r"\x1b\[([0-9;:]*)m")
_REPEAT = re.compile(r"\x1b\[0*[1-9][0-9]{3,}b")
_BEYOND_ASCII = re.compile(r"(\x1b[\[(]?[0-?]*[ -/]*[0-~])|([ -~]?[^\x00-\x9f]+)")
_STYLES = {"5": "", "6": "", "25": "", "8": "5", "28": "25", "21": "4", "59": ""}
"""Nothing blinks, so avt's blinking stands for concealed."""
_STAND_INS = {1: range(0x100000, 0x10FFFE), 2: range(0x34000, 0x3FFFE)}  # private, and wide but unassigned


class Rewriter:
    """Takes the output piece by piece. A cluster of several code points becomes one stand-in of the same width."""

    def __init__(self) -> None:
        self.clusters: dict[str, str] = {}
        """This gives the cluster for each stand-in."""
        self._stand_ins: dict[str, str] = {}
        self._free = {width: iter(codes) for width, codes in _STAND_INS.items()}
        self._held = ""  # the start of an escape sequence whose end has not come yet

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(cluster for cluster, cell in self._stand_ins.items() if cell and cluster not in DRAWN)

    def __call__(self, piece: str) -> str:
        text, self._held = self._held + piece, ""
        if "\x1b" in text:
            if unfinished := _UNFINISHED.search(text):
                text, held = text[: unfinished.start()], unfinished[0]
                self._held = held[:2] + "\x1b" * (len(held) > 2 and held[-1] == "\x1b") if _is_string(held) else held
            text = _STYLE.sub(lambda style: _style(style[1]), _STRINGS.sub("\x1b\\\\", text))
            text = _REPEAT.sub("\x1b[999b", text)  # or a few bytes could ask for hours of work
        return text if text.isascii() else _BEYOND_ASCII.sub(lambda part: part[1] or self._cells(part[2]), text)

    def _cells(self, text: str) -> str:
        from unicode_segmentation_rs import graphemes

        return "".join(map(self._cell, graphemes(text, True)))

    def _cell(self, cluster: str) -> str:
        if cluster not in self._stand_ins:
            if not (width := width_of(cluster)):
                stand_in = ""
            elif len(cluster) == 1 and not any(ord(cluster) in codes for codes in _STAND_INS.values()):
                stand_in = cluster
            elif (code := next(self._free[width], None)) is None:
                stand_in = "\N{REPLACEMENT CHARACTER}" * width
            else:
                self.clusters[stand_in := chr(code)] = cluster[:32]
            self._stand_ins[cluster] = stand_in
        return self._stand_ins[cluster]


def _is_string(sequence: str) -> bool:
    return bool(re.match(_STRING, sequence))


@lru_cache(4096)
def _style(parameters: str) -> str:
    """Gives a sequence for each attribute, since avt takes only a few parameters at once."""
    kept, words = [], iter(parameters.split(";"))
    for word in words:
        code, _, detail = word.partition(":")
        code = code.lstrip("0") or "0"
        if code in ("38", "48", "58") and not detail:
            space = next(words, "")
            word = ";".join([code, space, *(next(words, "") for _ in range({"2": 3, "5": 1}.get(space, 0)))])
        elif code == "4":
            word = "24" if detail == "0" else "4"
        elif not detail:
            word = _STYLES.get(code, code)
        if word and code != "58":
            kept.append(f"\x1b[{word}m")
    return "".join(kept)
