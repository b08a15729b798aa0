"""From a site's blocks to their figures, in one batch."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from vfxrender import limits
from vfxrender.batch.discovery import default_root
from vfxrender.batch.fingerprints import digest, file_digest, meaning
from vfxrender.batch.jobs import Entry, Result, Settings
from vfxrender.batch.player import WEB, Markup, fill, player
from vfxrender.batch.run import Observer, run_batch
from vfxrender.docs.blocks import FORMATS, Block, Request, read_block
from vfxrender.errors import InputError, Problem, one_line, quoted
from vfxrender.files import Files, local_path
from vfxrender.values.nodes import Mapping, Scalar, canonical

_SCHEMES = ("light", "dark")


@dataclass(frozen=True)
class Site:
    home: Path  # the folder of the configuration file, which its paths are relative to
    pages: Path
    base: str | None
    cache_dir: str
    root: str | None
    format: str
    device: str
    timeout: float

    def settings(self) -> Settings:
        """Raises InputError for a wrong setting."""
        if self.format not in FORMATS:
            raise InputError(f"format must be one of {', '.join(FORMATS)}, not {quoted(self.format)}")
        if not self.timeout > 0:
            raise InputError(f"timeout must be more than 0 seconds, not {self.timeout:g}")
        if self.root is None:
            top, here = default_root(self.home), Path.cwd()
            roots = [top if (top / ".git").exists() or not top.is_relative_to(here) else here, self.pages]
        elif not (roots := [local_path(self.root, self.home)])[0].is_dir():
            raise InputError(f"root must be a folder, and {quoted(self.root)} is not one")
        return Settings(local_path(self.cache_dir, self.home), tuple(roots), device=self.device, timeout=self.timeout)

    def base_from(self, folder: Path) -> str | None:
        """As a page in `folder` would write it, so that the cache holds no absolute path."""
        if not self.base or canonical(self.base).startswith("vfxrender:"):
            return self.base
        base = local_path(self.base, self.home)
        return os.path.relpath(base.parent.resolve() / base.name, folder.resolve())


class Asset(NamedTuple):
    path: Path  # in the cache
    name: str  # in the site; it follows the contents, so no browser keeps an old clip


class Clip(NamedTuple):
    clip: Asset
    poster: Asset
    size: tuple[int, int]
    scheme: str | None


@dataclass(frozen=True)
class Figure:
    clips: tuple[Clip, ...] = ()
    alt: str = ""
    width: str | None = None
    source: str | None = None
    problems: tuple[Problem, ...] = ()  # each at a line of the page

    @property
    def assets(self) -> list[Asset]:
        return [asset for clip in self.clips for asset in (clip.clip, clip.poster)]

    def html(self, url: Callable[[Asset], str]) -> str:
        if self.problems:
            return "".join(fill(WEB / "problem.html", text=problem) for problem in self.problems)
        clips = "".join(player(url(one.clip), url(one.poster), one.size, self.alt, one.scheme) for one in self.clips)
        return fill(WEB / ("sized-figure.html" if self.width else "figure.html"), clips=Markup(clips), width=self.width)


class Figures(NamedTuple):
    of: dict[Block, Figure]
    inputs: set[Path]  # every file that was read or looked for


class _Log(Observer):
    def __init__(self, say: Callable[[str], None], blocks: dict[str, Block]) -> None:
        self.say, self.blocks = say, blocks

    def finished(self, result: Result) -> None:
        if result.status == "rendered":
            where, variant = self.blocks[result.job.entry.name].where, result.job.variant
            title = f"{where.file}:{where.line}" + (f" ({variant})" if variant else "")
            for line in (f"rendered {title} in {result.seconds:.1f} s", *result.notes):
                self.say(one_line(line))


def make_figures(blocks: Iterable[Block], site: Site, say: Callable[[str], None], render: bool = True) -> Figures:
    """Blocks that ask for the same clip share it. Without `render` they are only checked."""
    settings, figures = site.settings(), dict[Block, Figure]()
    asked: dict[Block, tuple[Request, str]] = {}
    entries: dict[str, Entry] = {}
    firsts: dict[str, Block] = {}
    for block in blocks:
        try:
            request = read_block(block, site.format)
        except InputError as error:
            figures[block] = Figure(problems=_on_page(error.problems, block))
            continue
        entry = _entry(block, request, site)
        asked[block] = request, entry.name
        entries.setdefault(entry.name, entry)
        firsts.setdefault(entry.name, block)

    results: dict[str, list[Result]] = defaultdict(list)
    if entries:
        checking = replace(settings, verify=not render)
        for result in run_batch(list(entries.values()), checking, _Log(say, firsts)).results:
            results[result.job.entry.name].append(result)
    for block, (request, name) in asked.items():
        figures[block] = _figure(block, request, results[name], settings)
    return Figures(figures, {path for some in results.values() for result in some for path in result.inputs})


def _entry(block: Block, request: Request, site: Site) -> Entry:
    base = site.base_from(block.folder)
    paths = [path for path in (base and Scalar(base, block.where, plain=False), request.file) if path]
    layers = (*(Mapping(((Scalar("extends", path.where), path),), path.where) for path in paths), request.scene)
    folder = Path(os.path.relpath(block.folder, site.home)).as_posix()
    name = digest(folder, [meaning(layer) for layer in layers], request.format)[:16]
    page = block.folder / Path(block.where.file or "").name
    return Entry(name, page, Path(name), "clip", layers=layers, extension=f".{request.format}")


def _figure(block: Block, request: Request, results: list[Result], settings: Settings) -> Figure:
    problems = [problem for result in results if result.error for problem in result.error.problems]
    if any(result.error for result in results):
        return Figure(problems=_on_page(problems, block))
    paired = set(_SCHEMES) <= {canonical(result.job.variant or "") for result in results}
    clips = []
    for result in results:
        if result.outputs:
            clip, poster = (_asset(settings.out_dir / name) for name in (result.job.files[0], result.job.files[-1]))
            scheme = canonical(result.job.variant or "")
            size = result.outputs[0].width, result.outputs[0].height
            clips.append(Clip(clip, poster, size, scheme if paired and scheme in _SCHEMES else None))
    source = _source(request, settings) if request.source else None
    return Figure(tuple(clips), request.alt, request.width, source)


def _asset(path: Path) -> Asset:
    return Asset(path, file_digest(path)[:16] + path.suffix)


def _source(request: Request, settings: Settings) -> str:
    if request.file is None:
        return request.text
    data = Files(settings.roots).read(local_path(request.file.text, request.file.where.folder), limits.SCENE_BYTES)
    text = data.decode("utf-8-sig", "replace").strip("\r\n")
    return f"{text}\n\n# Changed here:\n{request.text}" if request.scene.entries else text


def _on_page(problems: Iterable[Problem], block: Block) -> tuple[Problem, ...]:
    """A problem that lies elsewhere keeps its own place, behind the block's."""
    first = block.where.line or 0
    last = (block.origin.line or 0) + block.body.count("\n") + 1
    placed = []
    for problem in problems:
        where = problem.where
        if where.file == block.where.file and first <= (where.line or 0) <= last:
            placed.append(problem)
        else:
            there = where._replace(file=where.file and shown_path(where.file))
            placed.append(Problem(str(Problem(problem.message, there)), block.where))
    return tuple(dict.fromkeys(placed))


def shown_path(path: str | Path) -> str:
    """For messages: relative to the current folder, if it lies there."""
    with suppress(ValueError):
        return str(Path(os.path.normpath(path)).relative_to(Path.cwd()))
    return str(path)
