"""Splits a page's `vfx` block into its options and the scene that is left when they are taken out."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, parse

OPTIONS = ("file", "alt", "caption", "width", "format", "source")
FORMATS = ("mp4", "webm", "gif", "webp", "apng", "png")
_SWITCH = {"true": True, "yes": True, "on": True, "": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Block:
    """A block is the text of one `vfx` fence or directive, as it stands on the page."""

    where: Where  # of its first line; the folder is the page's
    body: str
    origin: Where  # of the body's first character
    options: tuple[tuple[str, str], ...] = ()  # given outside the body

    @property
    def folder(self) -> Path:
        return Path(self.where.folder)


@dataclass(frozen=True)
class BlockRequest:
    """A request is what a block asks for, once its options have been read."""

    scene: Mapping
    text: str  # of the scene, without the options
    file: Scalar | None
    alt: str
    caption: str
    width: str | None  # in CSS
    format: str
    source: bool


def read_block(block: Block, default_format: str) -> BlockRequest:
    """Reads a block's options, or raises InputError. The scene itself is judged later, by the batch."""
    problems: list[Problem] = []
    tree = parse(block.body, block.origin, problems)
    if not isinstance(tree, Mapping) and not (isinstance(tree, Scalar) and tree.empty):
        raise InputError("a vfx block holds a scene, or file: and a scene's path", tree.where)
    entries = tree.entries if isinstance(tree, Mapping) else ()
    scene = Mapping(tuple(entry for entry in entries if canonical(entry[0].text) not in OPTIONS), block.where)
    options: dict[str, Scalar] = {}
    given: list[tuple[Scalar, Node]] = [(Scalar(k, block.where), Scalar(v, block.where)) for k, v in block.options]
    for name, value in [*given, *(entry for entry in entries if canonical(entry[0].text) in OPTIONS)]:
        word = canonical(name.text)
        if word not in OPTIONS:
            problems.append(Problem(f"a vfx block has no option {quoted(word)}{suggestion(word, OPTIONS)}", name.where))
        elif word in options:
            problems.append(Problem(f"the option {word} is given twice", name.where))
        elif not isinstance(value, Scalar):
            problems.append(Problem(f"the option {word} must be text; put it in quotes", value.where))
        else:
            options[word] = value

    def option(word: str, default: str, pattern: str, wanted: str) -> str:
        text = options[word].text.strip().lower() if word in options else default
        if word in options and not re.fullmatch(pattern, text):
            problems.append(Problem(f"{word} must be {wanted}, not {quoted(text)}", options[word].where))
        return text

    width = option("width", "", r"[0-9]+(\.[0-9]+)?(px|%|r?em)?", "a length such as 480, 480px or 60%")
    format = option("format", default_format, rf"\.?({'|'.join(FORMATS)})", f"one of {', '.join(FORMATS)}")
    source = option("source", "false", "|".join(_SWITCH), "true or false")
    if not scene.entries and "file" not in options:
        problems.append(Problem("this vfx block is empty; give it a scene, or file: and a scene's path", block.where))
    if problems:
        raise InputError(problems)
    alt = " ".join(options["alt"].text.split()) if "alt" in options else "An animation"
    caption = " ".join(options["caption"].text.split()) if "caption" in options else ""
    css = width + "px" * width[-1:].isdecimal()
    text = _without_options(block, entries)
    return BlockRequest(
        scene, text, options.get("file"), alt, caption, css or None, format.lstrip("."), _SWITCH[source]
    )


def _without_options(block: Block, entries: tuple[tuple[Scalar, Node], ...]) -> str:
    starts: dict[int, bool] = {}  # the lines on which a key begins, and whether one of them is the scene's
    for name, _ in entries:
        line = (name.where.line or 1) - (block.origin.line or 1)
        starts[line] = starts.get(line, False) or canonical(name.text) not in OPTIONS
    kept, keeping = [], True
    for number, text in enumerate(block.body.split("\n")):
        if (keeping := starts.get(number, keeping)) or text.startswith("#"):
            kept.append(text)
    return "\n".join(kept).strip("\n")
