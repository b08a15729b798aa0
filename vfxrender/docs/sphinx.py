"""This is the Sphinx extension. Directives only note their blocks, and one batch then renders them all."""

from __future__ import annotations

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from vfxrender.batch.jobs import TIMEOUT
from vfxrender.batch.player import WEB
from vfxrender.docs.blocks import OPTIONS, Block, read_block
from vfxrender.docs.figures import Figure, Site, make_figures
from vfxrender.docs.problems import shown_path
from vfxrender.errors import InputError, VfxError, Where, one_line
from vfxrender.version import __version__

_LOG = logging.getLogger(__name__)
_ASSETS = "_static/vfx"
Page = dict[Block, Figure | None]


class PendingFigure(nodes.General, nodes.Element):  # type: ignore[misc]
    """Stands for the block of that `number` in its `docname`."""


class Directive(SphinxDirective):
    """This is the directive `vfx`, in reStructuredText or MyST."""

    has_content, optional_arguments, final_argument_whitespace = True, 1, True
    option_spec: ClassVar[dict[str, Any]] = dict.fromkeys((*OPTIONS, "name"), directives.unchanged) | {
        "class": directives.class_option,
        "align": lambda word: directives.choice(word, ("left", "center", "right")),
    }

    def run(self) -> list[nodes.Node]:
        source, line = self.get_source_info()
        docname = self.env.docname
        folder = Path(self.env.doc2path(docname)).parent
        where = Where(shown_path(source or docname), line or 1, None, str(folder))
        # MyST counts the content's offset from the directive, and docutils from the top of the file.
        is_myst = type(self.state).__module__.startswith("myst_parser")
        lines, below = list(self.content), max(1, self.content_offset + 1 - (0 if is_myst else self.lineno))
        options = [(key, text) for key, text in self.options.items() if key in OPTIONS]
        if not is_myst and self.arguments and re.search(r":(\s|$)", self.arguments[0]):
            # It is a scene with no blank line before it.
            head, below = self.arguments[0].split("\n"), int(self.block_text.split("\n")[0].rstrip().endswith("::"))
            lines = [*head, *[""] * (self.content_offset + 1 - self.lineno - below - len(head)), *lines]
        else:
            options += (("file", argument) for argument in self.arguments)
        origin = where._replace(line=(line or 1) + below)
        # As everywhere in Sphinx, a path that begins with a slash begins at the top of the source folder.
        top = "../" * docname.count("/")
        options = [(key, top + text[1:] if key == "file" and text[:1] == "/" else text) for key, text in options]
        block = Block(where, "\n".join([*lines, ""]), origin, tuple(options))
        page = _pages(self.env).setdefault(docname, {})
        page[block] = None
        node = PendingFigure(docname=docname, number=list(page).index(block))
        self.set_source_info(node)
        return [self._in_figure(node, block)]

    def _in_figure(self, node: PendingFigure, block: Block) -> nodes.Node:
        """Wraps a node in Sphinx's own figure, which brings the theme's style, numbering and references."""
        caption = ""
        with suppress(InputError):  # it is reported with the block's other problems
            caption = read_block(block, "mp4").caption
        if not caption and not self.options.keys() & {"name", "align", "class"}:
            return node
        figure = nodes.figure("", node, classes=self.options.get("class", []))
        if caption:
            figure += nodes.caption(caption, caption)
        if "align" in self.options:
            figure["align"] = self.options["align"]
        self.set_source_info(figure)
        self.add_name(figure)
        return figure


def _pages(env: BuildEnvironment) -> dict[str, Page]:
    return vars(env).setdefault("vfx_pages", {})


def _plays(app: Sphinx) -> bool:
    return app.builder.format == "html" and not app.builder.name.startswith("epub")


def _add_player(app: Sphinx) -> None:
    if _plays(app):
        app.add_css_file("vfx/player.css")
        app.add_js_file("vfx/player.js", loading_method="defer")
        for name in ("player.css", "player.js"):  # now, so that Sphinx can put their checksums in the links
            _copy(WEB / name, name, app)


def _copy(path: Path, name: str, app: Sphinx) -> None:
    folder = Path(app.outdir, _ASSETS)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, folder / name)


def _forget(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    _pages(env).pop(docname, None)


def _merge(app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment) -> None:
    _pages(env).update({docname: page for docname, page in _pages(other).items() if docname in docnames})


def _render(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Runs at every build, since a model can change while its page does not. Gives the pages to write again."""
    own, pages = app.config, _pages(env)
    base, root = (str(value) if value else None for value in (own.vfx_base, own.vfx_root))
    folders = Path(app.confdir), Path(app.srcdir)
    site = Site(
        *folders,
        base,
        str(own.vfx_cache_dir),
        root,
        own.vfx_format,
        str(own.vfx_device),
        own.vfx_timeout,
        own.vfx_quality,
    )
    blocks = [block for docname in sorted(pages) for block in pages[docname]]
    try:
        shows = bool(app.builder.supported_image_types)
        figures = make_figures(blocks, site, lambda line: _LOG.info("vfx: %s", line), render=shows).of
    except VfxError as error:
        raise ConfigError(f"vfxrender: {error}") from None
    for figure in figures.values():
        for problem in figure.problems:
            location = one_line(f"{problem.where.file}:{problem.where.line}")
            _LOG.warning("%s", one_line(problem.message), location=location, type="vfx")
        for asset in figure.assets.values() if _plays(app) else ():
            _copy(asset.path, asset.name, app)
    for page in pages.values():
        page.update({block: figures[block] for block in page})
    # Builders can share one environment, so it cannot tell which of them this builder has yet to write.
    return list(pages)


def _resolve(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(PendingFigure)):
        figure = list(_pages(app.env)[node["docname"]].values())[node["number"]]
        assert figure is not None
        whole = node.parent if isinstance(node.parent, nodes.figure) else node
        if figure.source:
            listing = nodes.literal_block(figure.source, figure.source, language="yaml")
            whole.parent.insert(whole.parent.index(whole) + 1, listing)
        node.replace_self(_shown(figure, app, docname, bare=whole is not node))


def _shown(figure: Figure, app: Sphinx, docname: str, *, bare: bool) -> list[nodes.Node]:
    if _plays(app):
        page = app.builder.get_target_uri(docname)
        markup = figure.html(lambda asset: relative_uri(page, f"{_ASSETS}/{asset.name}"), bare=bare)
        return [nodes.raw("", markup, format="html")]
    if not (request := figure.request):
        return [nodes.paragraph(text=text) for text in figure.errors]
    if not app.builder.supported_image_types:
        return [nodes.paragraph(text=request.alt)]
    images: list[nodes.Node] = []
    for clip in figure.clips:
        if clip.scheme != "dark":  # paper is light
            poster = str(figure.assets[clip.poster or clip.path].original)
            app.env.images.add_file(docname, poster)
            width = {"width": request.width} if request.width else {}
            images.append(nodes.image(uri=poster, candidates={"*": poster}, alt=request.alt, align="center", **width))
    return images


def setup(app: Sphinx) -> dict[str, Any]:
    for name, default in (("base", None), ("root", None), ("cache_dir", ".cache/vfxrender")):
        app.add_config_value(f"vfx_{name}", default, "", types=(str, type(Path()), type(None)))
    app.add_config_value("vfx_format", "mp4", "")
    app.add_config_value("vfx_quality", None, "", types=(str, type(None)))
    app.add_config_value("vfx_device", "auto", "", types=(str, int))
    app.add_config_value("vfx_timeout", TIMEOUT, "", types=(int, float))
    app.add_node(PendingFigure)
    app.add_directive("vfx", Directive)
    app.connect("builder-inited", _add_player)
    app.connect("env-purge-doc", _forget)
    app.connect("env-merge-info", _merge)
    app.connect("env-updated", _render)
    app.connect("doctree-resolved", _resolve)
    return {"version": __version__, "env_version": 2, "parallel_read_safe": True, "parallel_write_safe": True}
