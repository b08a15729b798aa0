"""The markup of one clip, for the gallery and the docs. `web/player.css` and `web/player.js` bring it to life."""

from __future__ import annotations

import html
import os
from pathlib import Path, PurePosixPath
from string import Template
from urllib.parse import quote

from vfxrender.errors import one_line

WEB = Path(__file__).parent / "web"
VIDEOS = (".mp4", ".webm", ".mov")


class Markup(str):
    """HTML. Any other text is escaped on its way into a template."""


def fill(template: Path, **values: object) -> Markup:
    texts = {
        key: value if isinstance(value, Markup) else html.escape(one_line(str(value))) for key, value in values.items()
    }
    return Markup(Template(template.read_text(encoding="utf-8").strip()).substitute(texts))


def link(path: str) -> str:
    return quote(os.fsencode(path))


def player(clip: str, poster: str | None, size: tuple[int, int], alt: str, scheme: str | None = None) -> Markup:
    """`clip` and `poster` are URLs. With a `scheme`, light or dark, it shows only on a page of that kind."""
    shared = {"clip": clip, "alt": alt, "width": size[0], "height": size[1], "scheme": scheme or "any"}
    if PurePosixPath(clip).suffix.lower() in VIDEOS:
        return fill(WEB / ("video.html" if poster else "bare-video.html"), poster=poster, **shared)
    return fill(WEB / ("animation.html" if poster and poster != clip else "image.html"), poster=poster, **shared)
