"""Parses the lines of an OBJ file into arrays. Only the few lines that name things are visited one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats, Ints
from vfxrender.assets.models.numerals import numbers
from vfxrender.assets.models.source import Source
from vfxrender.errors import InputError, quoted

_BLOCK = 1 << 22  # bytes
_KEYWORDS = (b"v ", b"vt ", b"vn ", b"f ")
_NAMING = re.compile(rb"(usemtl|mtllib|o|g|s)(?: +(.*?))? *$")
_BLANKS = bytes.maketrans(b"\t\r\f\v\0\x1a", b" \n    ")


class Statement(NamedTuple):
    """A statement is a line that names a material, a library, an object, a group or a smoothing group."""

    keyword: str
    argument: str
    face: int  # how many faces come before it


class Lines(NamedTuple):
    """This holds all that the lines of an OBJ file say, as arrays."""

    positions: Floats
    colors: Floats | None  # sRGB
    uvs: Floats
    normals: Floats
    corners: Ints  # (n, 3): position, UV and normal, from 0; -1 where there is none
    sizes: Ints  # of each face
    statements: list[Statement]


def read_lines(source: Source) -> Lines:
    tables: list[list[Floats]] = [[], [], []]
    statements: list[Statement] = []
    colors, corners, sizes, face_lines = [], [], [], []
    counts, triangles, first_line = np.zeros(4, int), 0, 1
    for text in _blocks(source.data):
        block = _Block(text, first_line, source)
        vertices = block.rows(0, 3, 7)
        # Six numbers are a position and a colour; four are a position and a weight.
        colors.append(vertices[:, 3:6].astype("f4") if (given := ~np.isnan(vertices[:, 5])).any() else len(vertices))
        if not isinstance(last := colors[-1], int):
            last[~given] = 1
        for table, rows in zip(tables, (vertices[:, :3].copy(), block.rows(1, 1, 2), block.normals()), strict=True):
            table.append(rows)
        indices, lengths = block.faces(counts[:3])
        corners.append(indices)
        sizes.append(lengths)
        face_lines.append(first_line + block.lines[3])
        statements += block.statements(int(counts[3]))
        counts += [len(lines) for lines in block.lines]
        first_line += len(block.starts)
        if (triangles := triangles + int(np.maximum(lengths - 2, 0).sum())) > limits.MODEL_TRIANGLES:
            raise source.error(f"has more than {limits.MODEL_TRIANGLES:,} triangles, which is the limit")
        source.check_count(int(counts[:3].max()), limits.MODEL_VERTICES, "or more vertices")
    if not counts[3]:
        raise source.error("has no faces")
    positions, uvs, normals = map(np.concatenate, tables)
    tinted = not all(isinstance(rows, int) for rows in colors)
    tints = np.concatenate([np.ones((c, 3), "f4") if isinstance(c, int) else c for c in colors]) if tinted else None
    lines = Lines(
        positions, tints, np.nan_to_num(uvs), normals, np.concatenate(corners), np.concatenate(sizes), statements
    )
    _check_faces(lines, np.concatenate(face_lines), source)
    return lines


def _check_faces(lines: Lines, face_lines: Ints, source: Source) -> None:
    if lines.sizes[-1] < 3 and not source.data.endswith((b"\n", b"\r")):
        raise source.error(f"is cut off in line {face_lines[-1]}")
    for column, (noun, table) in enumerate((("vertex", lines.positions), ("UV", lines.uvs), ("normal", lines.normals))):
        indices = lines.corners[:, column]
        if column and not len(table):  # exporters write v/v/v with no UVs or normals at all
            indices[:] = -1
        if noun == "normal":  # one that is missing is made from the faces
            indices[(indices >= len(table)) | (indices < -1)] = -1
        if (wrong := (indices >= len(table)) | (indices < (-1 if column else 0))).any():
            line = face_lines[np.searchsorted(np.cumsum(lines.sizes), wrong.argmax(), side="right")]
            raise source.error(f"has a face in line {line} with a {noun} that is not one of its {len(table):,}")


def _blocks(data: bytes) -> Iterator[bytes]:
    """Yields blocks of whole lines, each starting with its keyword and ending in a line feed, with continued ones
    joined.
    """
    start = 3 * data.startswith(b"\xef\xbb\xbf")
    while start < len(data):
        found = re.compile(rb"[^\\\r]\r?\n").search(data, start + _BLOCK)
        end = found.end() if found else len(data)
        text = b"\n" + data[start:end].replace(b"\r\n", b"\n").translate(_BLANKS) + b"\n" * (not found)
        if b"\\\n" in text:
            text = re.sub(rb"\n#[^\n]*", b"\n", text).replace(b"\\\n", b" ")
        yield re.sub(rb"\n +", b"\n", text)[1:].removesuffix(b"\n") + b"\n"
        start = end


class _Block:
    def __init__(self, text: bytes, first_line: int, source: Source) -> None:
        self.text, self.first_line, self.source = text, first_line, source
        self.codes = np.frombuffer(text + b"   ", np.uint8).copy()
        self.ends = np.flatnonzero(self.codes == 10) + 1
        self.starts = np.r_[0, self.ends[:-1]]
        kinds = np.full(len(self.starts), -1, np.int8)
        for kind, keyword in enumerate(_KEYWORDS):
            kinds[np.all([self.codes[self.starts + at] == code for at, code in enumerate(keyword)], axis=0)] = kind
        self.lines = [np.flatnonzero(kinds == kind) for kind in range(len(_KEYWORDS))]
        self.naming = np.flatnonzero(np.isin(self.codes[self.starts], list(b"umogs")))
        self.codes[self.starts] = self.codes[self.starts[kinds >= 0] + 1] = 32
        self.codes[self.ends - 1] = 10
        self.kinds = np.repeat(kinds, self.ends - self.starts)

    def rows(self, kind: int, least: int, most: int) -> Floats:
        """Gives the numbers of one kind of line as (lines, most), with NaN where a line has fewer."""
        text, _, counts = self._words(kind)
        values = numbers(text)
        if values is None or len(values) != counts.sum() or counts.min(initial=least) < least:
            raise self._fault(kind, text, float, least)
        if len(counts) and counts.min() == counts.max():
            rows = np.full((len(counts), most), np.nan)
            rows[:, : counts[0]] = values.reshape(len(counts), -1)[:, :most]
            return rows
        firsts, columns = (np.cumsum(counts) - counts)[:, None], np.arange(most)
        return np.where(columns < counts[:, None], values.take(firsts + columns, mode="clip"), np.nan)

    def normals(self) -> Floats:
        """Gives the normals. One that cannot be read, such as `-1.#IND`, is zero and is made again later."""
        try:
            return self.rows(2, 3, 3)
        except InputError:
            rows = (numbers(line) for line in self._words(2)[0].split(b"\n")[: len(self.lines[2])])
            return np.array([np.zeros(3) if row is None or len(row) < 3 else row[:3] for row in rows])

    def faces(self, before: Ints) -> tuple[Ints, Ints]:
        """Gives the corners and each face's size. `before` counts the positions, UVs and normals of earlier blocks."""
        text, starts, sizes = self._words(3)
        slashes = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("/"))
        fields = np.diff(np.searchsorted(slashes, np.r_[starts, len(text)])) + 1
        values = numbers(text.replace(b"/", b" "), np.int64)
        if values is None or len(values) != fields.sum() or fields.max(initial=0) > 3:
            raise self._fault(3, text.replace(b"/", b" "), np.int64, 0)
        corners, firsts = np.empty((len(fields), 3), np.int32), np.cumsum(fields) - fields
        for column in range(3):
            written = np.where(fields > column, values.take(firsts + column, mode="clip"), 0)
            indices = written - 1
            if (written < 0).any():  # counted back from the last one that the file has given by then
                known = before[column] + np.repeat(np.searchsorted(self.lines[column], self.lines[3]), sizes)
                indices = np.where(written >= 0, indices, np.where(known + written < 0, -2, known + written))
            corners[:, column] = indices.clip(-2, 2**31 - 1)
        return corners, sizes

    def statements(self, faces_before: int) -> Iterator[Statement]:
        for line, face in zip(self.naming, np.searchsorted(self.lines[3], self.naming).tolist(), strict=True):
            if found := _NAMING.match(self.text[self.starts[line] : self.ends[line] - 1][:4096].rstrip()):
                yield Statement(
                    found[1].decode(), (found[2] or b"").decode(errors="surrogateescape"), faces_before + face
                )

    def _words(self, kind: int) -> tuple[bytes, Ints, Ints]:
        """Gives the lines of one kind without their keywords, where each word starts, and how many each line has."""
        text = self.codes[: len(self.kinds)][self.kinds == kind].tobytes()
        if b"#" in text:
            text = re.sub(rb"#[^\n]*", b"", text)
        if kind == 3:
            text = text.replace(b"//", b"/0/").replace(b"/ ", b" ").replace(b"/\n", b"\n")
        codes = np.frombuffer(text, np.uint8)
        starts = np.flatnonzero((codes[1:] > 32) & (codes[:-1] <= 32)) + 1
        return text, starts, np.diff(np.searchsorted(starts, np.flatnonzero(codes == 10)), prepend=0)

    def _fault(self, kind: int, text: bytes, dtype: type, least: int) -> InputError:
        for line, words in zip(self.lines[kind], text.split(b"\n"), strict=False):
            written, values = self.text[self.starts[line] : self.ends[line]].strip(), numbers(words, dtype)
            crowded = any(word.count(b"/") > 2 or word.startswith(b"/") for word in written.split())
            if (
                values is None
                or len(values) < max(least, len(words.split()))
                or len(values) > len(words.split())
                or crowded
            ):
                shown = quoted(written.decode(errors="replace"))
                return self.source.error(f"is cut off or damaged in line {self.first_line + line}: {shown}")
        return self.source.error(f"is damaged after line {self.first_line}")
