"""This is the MkDocs plug-in. Each fence becomes a word that Markdown leaves alone, until all clips are made."""

from __future__ import annotations

import html
import os
import re
import secrets
from pathlib import Path
from typing import Any

import markdown as python_markdown
from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from vfxrender.batch.jobs import TIMEOUT
from vfxrender.batch.player import WEB
from vfxrender.docs.blocks import Block
from vfxrender.docs.fences import Fence, fences
from vfxrender.docs.figures import Figure, Site, make_figures
from vfxrender.docs.problems import shown_path
from vfxrender.docs.reloading import ReloadTrigger
from vfxrender.errors import Problem, VfxError, Where

_LOG = get_plugin_logger("vfxrender")
_ASSETS = "assets/vfx"
_MARK = f"vfxblock{secrets.token_hex(6)}"
_MARKS = re.compile(rf"<p>\s*({_MARK}\d+x)\s*</p>|({_MARK}\d+x)")
_VERBATIM = re.compile(r"<!--.*?-->|<(pre|code|script|textarea)\b.*?</\1>", re.DOTALL)


class Settings(Config):  # type: ignore[no-untyped-call]
    """These are the settings that mkdocs.yml may give under `vfxrender`."""

    base = option.Optional(option.Type(str))
    cache_dir = option.Type(str, default=".cache/vfxrender")
    root = option.Optional(option.Type(str))
    format = option.Type(str, default="mp4")
    device = option.Type((str, int), default="auto")
    timeout = option.Type((int, float), default=TIMEOUT)
    quality = option.Optional(option.Type(str))


class Plugin(BasePlugin[Settings]):  # type: ignore[no-untyped-call]
    """Renders the `vfx` fences of a site."""

    _trigger: ReloadTrigger | None = None
    _reads_every_page = True

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """With this method MkDocs keeps one instance through the rebuilds of `mkdocs serve`."""
        self._trigger = ReloadTrigger() if command == "serve" else None
        self._reads_every_page = not dirty

    def on_shutdown(self) -> None:
        if self._trigger:
            self._trigger.close()

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> LiveReloadServer:
        if self._trigger:
            server.watch(str(self._trigger.path))
        return server

    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        own, home = self.config, Path(config.config_file_path or "mkdocs.yml").absolute().parent
        pages = Path(config.docs_dir)
        self._site = Site(
            home, pages, own.base, own.cache_dir, own.root, own.format, str(own.device), own.timeout, own.quality
        )
        try:
            self._site.settings()
            self._cache = self._site.cache
        except VfxError as error:
            raise PluginError(f"vfxrender: {error}") from None
        if pages.resolve().is_relative_to(self._cache.resolve()):
            raise PluginError("vfxrender: cache_dir needs a folder of its own, without the pages in it")
        self._fences: dict[str, tuple[Block, Fence]] = {}
        self._shown: dict[str, Page] = {}
        self._figures: dict[str, Figure] = {}
        config.extra_css.append(f"{_ASSETS}/player.css")
        config.extra_javascript.append(f"{_ASSETS}/player.js")
        return config

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        cache = Path(os.path.normpath(self._cache))
        for file in [file for file in files if file.abs_src_path and Path(file.abs_src_path).is_relative_to(cache)]:
            files.remove(file)
        for name in ("player.css", "player.js"):
            _add(files, config, name, WEB / name)
        return files

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        lines = markdown.split("\n")
        path = Path(page.file.abs_src_path or Path(config.docs_dir, page.file.src_uri))
        # MkDocs has taken the front matter off the top.
        skipped = max(0, page.file.content_string.count("\n") + 1 - len(lines))
        for fence in reversed(list(fences(lines))):
            where = Where(shown_path(path), skipped + fence.first + 1, len(fence.prefix) + 1, str(path.parent))
            if fence.last is None:
                _LOG.warning("%s", Problem("this vfx block is never closed, or a line is indented less than it", where))
                continue
            origin = where._replace(line=skipped + fence.first + 2)
            mark = f"{_MARK}{len(self._fences)}x"
            self._fences[mark] = Block(where, "\n".join([*fence.lines[1:-1], ""]), origin, fence.options), fence
            lines[fence.first : fence.last + 1] = [fence.prefix + mark]
        return "\n".join(lines)

    def on_page_content(self, content: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Only Markdown knows whether an indent made a code block. A fence in one, or in a comment, is put back."""

        def restored(found: re.Match[str]) -> str:
            return html.escape("\n".join(self._fences[found[1] or found[2]][1].lines), quote=False)

        if _MARK in content:
            content = _VERBATIM.sub(lambda verbatim: _MARKS.sub(restored, verbatim[0]), content)
            self._shown |= {found[1] or found[2]: page for found in _MARKS.finditer(content)}
        return content

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> Any:
        """Renders the clips. At this event every page has been read, and no file has been copied yet."""
        blocks = {mark: self._fences[mark][0] for mark in self._shown}
        try:
            figures = make_figures(
                blocks.values(), self._site, lambda line: _LOG.info("%s", line), prune=self._reads_every_page
            )
        except VfxError as error:
            raise PluginError(f"vfxrender: {error}") from None
        self._figures = {mark: figures.of[block] for mark, block in blocks.items()}
        for figure in self._figures.values():
            for problem in figure.problems:
                _LOG.warning("%s", problem)
            for asset in figure.assets.values():
                _add(files, config, asset.name, asset.path)
        for page in self._shown.values():
            page.content = self._with_figures(page.content or "", page, config)
        if self._trigger:  # the server watches the pages' folder itself
            pages = self._site.pages.resolve()
            self._trigger.watcher.follow(
                path for path in figures.inputs if not Path(os.path.realpath(path)).is_relative_to(pages)
            )
        return env

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Puts figures into a page that quotes another, as a blog's index does."""
        return self._with_figures(output, page, config)

    def _with_figures(self, text: str, page: Page, config: MkDocsConfig) -> str:
        def shown(found: re.Match[str]) -> str:
            if not (figure := self._figures.get(found[1] or found[2])):
                return ""
            markup = figure.html(lambda asset: get_relative_url(f"{_ASSETS}/{asset.name}", page.url))
            return markup + (_highlighted(figure.source, config) if figure.source else "")

        return _MARKS.sub(shown, text) if _MARK in text else text


def _add(files: Files, config: MkDocsConfig, name: str, path: Path) -> None:
    if files.get_file_from_path(uri := f"{_ASSETS}/{name}") is None:
        files.append(File.generated(config, uri, abs_src_path=str(path), inclusion=InclusionLevel.INCLUDED))


def _highlighted(source: str, config: MkDocsConfig) -> str:
    """Highlights a scene as the site does other YAML, but without snippets, so that no line pulls in a file."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    extensions = [name for name in config.markdown_extensions if re.search("fence|highlight|hilite", str(name))]
    text = f"{fence}yaml\n{source}\n{fence}"
    return python_markdown.markdown(text, extensions=extensions, extension_configs=config.mdx_configs or {})
