"""Renders all the blocks of a site in one batch, and gives a figure for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from vfxrender import limits
from vfxrender.batch.discovery import default_root, hidden_but_named
from vfxrender.batch.fingerprints import digest
from vfxrender.batch.jobs import Entry, Result, Settings
from vfxrender.batch.player import WEB, PlayedClip, clips_of, figure, fill, player
from vfxrender.batch.run import Observer, run_batch
from vfxrender.docs.assets import Asset, assets_of, prune_cache
from vfxrender.docs.blocks import FORMATS, Block, BlockRequest, read_block
from vfxrender.docs.problems import in_a_sites_words, on_page, without_absolute_paths
from vfxrender.errors import InputError, Problem, one_line, quoted
from vfxrender.files import Files, local_path, relative_path
from vfxrender.values.meaning import meaning
from vfxrender.values.nodes import Mapping, Scalar, canonical

_QUALITIES = ("draft", "standard", "high")


@dataclass(frozen=True)
class Site:
    """A site holds the settings of the MkDocs plug-in or the Sphinx extension."""

    home: Path  # the folder of the configuration file, which its paths are relative to
    pages: Path
    base: str | None
    cache_dir: str
    root: str | None
    format: str
    device: str
    timeout: float
    quality: str | None

    def settings(self) -> Settings:
        """Gives the settings of the site's batch. Raises InputError for a wrong one."""
        if self.format not in FORMATS:
            raise InputError(f"format must be one of {', '.join(FORMATS)}, not {quoted(self.format)}")
        if not self.timeout > 0:
            raise InputError(f"timeout must be more than 0 seconds, not {self.timeout:g}")
        if self.quality and self.quality not in _QUALITIES:
            raise InputError(f"quality must be one of {', '.join(_QUALITIES)}, not {quoted(self.quality)}")
        if self.root is None:
            top, here = default_root(self.home), Path.cwd()
            roots = [top if (top / ".git").exists() or not top.is_relative_to(here) else here, self.pages]
        elif not (roots := [local_path(self.root, self.home)])[0].is_dir():
            raise InputError(f"root must be a folder, and {quoted(self.root)} is not one")
        named = [self.home, self.pages, *([local_path(self.base, self.home)] if self.base else [])]
        roots += hidden_but_named(named, roots)
        # Each quality has a folder of its own, so that a quick preview does not displace the published clips.
        folder = self.cache / (self.quality or "")
        return Settings(folder, tuple(roots), quality=self.quality or None, device=self.device, timeout=self.timeout)

    @property
    def cache(self) -> Path:
        return local_path(self.cache_dir, self.home)

    def base_from(self, folder: Path) -> str | None:
        """Gives the base scene's path as a page in `folder` would write it, so the cache holds no absolute path."""
        if not self.base or canonical(self.base).startswith("vfxrender:"):
            return self.base
        base = local_path(self.base, self.home)
        return relative_path(base.parent.resolve() / base.name, folder.resolve())


@dataclass(frozen=True)
class Figure:
    """A figure is what stands on a page for one block: its clips, or else its problems."""

    clips: tuple[PlayedClip, ...] = ()
    assets: dict[str, Asset] = field(default_factory=dict)  # for each file that the clips name
    request: BlockRequest | None = None
    source: str | None = None
    problems: tuple[Problem, ...] = ()  # each at a line of the page
    errors: tuple[str, ...] = ()  # the same, as the page's readers may see them

    def html(self, url: Callable[[Asset], str], *, bare: bool = False) -> str:
        """Writes the figure. A `bare` one is for a generator that makes the figure element and the caption itself."""
        if not (request := self.request):
            return "".join(fill(WEB / "problem.html", text=error) for error in self.errors)
        players = (player(clip, request.alt, lambda file: url(self.assets[file])) for clip in self.clips)
        return figure(players, request.width, tag="div") if bare else figure(players, request.width, request.caption)


class Figures(NamedTuple):
    """This holds the figure of each block, and the files that they depend on."""

    of: dict[Block, Figure]
    inputs: set[Path]  # every file that was read or looked for


class _Log(Observer):
    def __init__(self, say: Callable[[str], None], blocks: dict[str, Block]) -> None:
        self.say, self.blocks = say, blocks

    def finished(self, result: Result) -> None:
        if result.status == "rendered":
            where, choice = self.blocks[result.job.entry.name].where, result.job.choice
            title = f"{where.file}:{where.line}" + (f" ({choice})" if choice else "")
            for line in (f"rendered {title} in {result.seconds:.1f} s", *result.notes):
                self.say(one_line(line))


def make_figures(
    blocks: Iterable[Block], site: Site, say: Callable[[str], None], *, render: bool = True, prune: bool = True
) -> Figures:
    """Blocks that ask for the same clip share it. Without `render` they are only checked.

    With `prune`, these are all the site's blocks, and the cache drops whatever none of them uses.
    """
    settings, figures = site.settings(), dict[Block, Figure]()
    asked: dict[Block, tuple[BlockRequest, str]] = {}
    entries: dict[str, Entry] = {}
    firsts: dict[str, Block] = {}
    for block in blocks:
        try:
            request = read_block(block, site.format)
        except InputError as error:
            figures[block] = _failed(error.problems, block, site)
            continue
        entry = entry_of(block, request, site)
        asked[block] = request, entry.name
        entries.setdefault(entry.name, entry)
        firsts.setdefault(entry.name, block)

    results: dict[str, list[Result]] = defaultdict(list)
    outcome = run_batch(list(entries.values()), replace(settings, verify=not render), _Log(say, firsts))
    for result in outcome.results:
        results[result.job.entry.name].append(result)
    for block, (request, name) in asked.items():
        figures[block] = _figure(block, request, results[name], settings, site)
    if render and prune and not any(one.problems for one in figures.values()):  # a typo is soon mended
        used = [asset for one in figures.values() for asset in one.assets.values()]
        prune_cache(settings.out_dir, outcome.jobs, used)
    return Figures(figures, {path for some in results.values() for result in some for path in result.inputs})


def entry_of(block: Block, request: BlockRequest, site: Site) -> Entry:
    base = site.base_from(block.folder)
    paths = [path for path in (base and Scalar(base, block.where, plain=False), request.file) if path]
    layers = (*(Mapping(((Scalar("extends", path.where), path),), path.where) for path in paths), request.scene)
    folder = relative_path(block.folder, site.home)
    name = digest(folder, [meaning(layer) for layer in layers], request.format)[:16]
    page = block.folder / Path(block.where.file or "").name
    return Entry(name, page, Path(name), "clip", layers=layers, extension=f".{request.format}")


def _figure(block: Block, request: BlockRequest, results: list[Result], settings: Settings, site: Site) -> Figure:
    if errors := [result.error for result in results if result.error]:
        return _failed([problem for error in errors for problem in error.problems], block, site)
    clips = clips_of(results)
    source = _source(request, settings) if request.source else None
    return Figure(tuple(clips), assets_of(clips, settings.out_dir), request, source)


def _failed(problems: Iterable[Problem], block: Block, site: Site) -> Figure:
    problems = [in_a_sites_words(problem) for problem in problems]
    errors = (without_absolute_paths(problem, block, site.home) for problem in problems)
    return Figure(problems=on_page(problems, block), errors=tuple(dict.fromkeys(errors)))


def _source(request: BlockRequest, settings: Settings) -> str:
    if request.file is None:
        return request.text
    data = Files(settings.roots).read(local_path(request.file.text, request.file.where.folder), limits.SCENE_BYTES)
    text = data.decode("utf-8-sig", "replace").strip("\r\n")
    return f"{text}\n\n# Changed here:\n{request.text}" if request.scene.entries else text
