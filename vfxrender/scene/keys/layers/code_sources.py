"""Reads one version of a piece of code, from a file or from the scene."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from vfxrender import limits
from vfxrender.errors import NOWHERE, InputError, Where, quoted
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.layers.subjects import LineRange
from vfxrender.values.kinds import InputPath, Kind, Schema, Text
from vfxrender.values.nodes import Node, Scalar
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key


class Excerpt(NamedTuple):
    """These are the numbers of the lines to show, with the place where they are written."""

    numbers: range
    where: Where


class ExcerptEntry(Kind[Excerpt]):
    """Reads the `lines` of code."""

    wanted = LineRange.wanted

    def read(self, node: Node, name: str, reading: Reading) -> Excerpt:
        return Excerpt(LineRange().read(node, name, reading), node.where)

    def schema(self) -> Schema:
        return LineRange().schema()


class Language(Kind[str]):
    """Reads the name of a language, or the suffix of its files."""

    wanted = "the name of a language, such as python"

    def read(self, node: Node, name: str, reading: Reading) -> str:
        from vfxrender.assets.code.coloring import check_language

        return check_language(self.text(node, name).strip())


class _CodeFile(Kind[tuple[str, str]]):
    """Reads a path, and gives the file's name and its text."""

    wanted = "the path of a file of code"

    def read(self, node: Node, name: str, reading: Reading) -> tuple[str, str]:
        written = self.text(node, name)
        looks_like_code = any(sign in written for sign in "(){}=;")
        if "\n" in written or (
            looks_like_code and not reading.loader.files.exists(InputPath().read(node, name, reading))
        ):
            raise InputError(f"{name} names a file; write the code itself as {name}: {{text: ...}}", node.where)
        path = InputPath().read(node, name, reading)
        with suppress(UnicodeError):
            if "\0" not in (text := reading.loader.files.read(path, limits.CODE_BYTES).decode("utf-8-sig")):
                return path.name, text
        raise InputError(f"{quoted(str(path))} is not UTF-8 text; save it as that", node.where)


@frozen_keywords
class CodeSource:
    """These keys give one version of the code. A path alone stands for `file`."""

    file: tuple[str, str] | None = key(_CodeFile(), None, "The file that holds it.")
    text: str | None = key(Text(), None, "The code itself.")
    language: str | None = key(Language(), None, "The language of this version, where it is not the layer's.")
    lines: Excerpt | None = key(
        ExcerptEntry(), None, "The lines of this version to show, where they are not the layer's."
    )
    where: Where = NOWHERE

    @property
    def name(self) -> str | None:
        return self.file[0] if self.file else None


class _CodeSourceEntry(Record[CodeSource]):
    """Gives a source whose `text` is filled in."""

    def read(self, node: Node, name: str, reading: Reading) -> CodeSource:
        before, source = len(reading.log.problems), super().read(node, name, reading)
        if len(reading.log.problems) > before:
            raise InputError(())
        if bool(source.file) == bool(source.text):
            raise InputError(f"{name} takes either file or text", node.where)
        return replace(source, text=source.file[1]) if source.file else source


CODE_SOURCE = _CodeSourceEntry(CodeSource, "code", lambda node: {"file": node} if isinstance(node, Scalar) else None)
