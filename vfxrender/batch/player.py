"""Writes the HTML of one clip, for the gallery and the docs. `web/player.css` and `web/player.js` play it."""

from __future__ import annotations

import html
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePosixPath
from string import Template
from typing import NamedTuple
from urllib.parse import quote

from vfxrender.batch.jobs import JobOutput, Result
from vfxrender.errors import one_line
from vfxrender.values.nodes import canonical

WEB = Path(__file__).parent / "web"
VIDEOS = (".mp4", ".webm", ".mov")
_BEST_FIRST = (".mp4", ".webm", ".webp", ".gif", ".apng", ".png", ".mov")  # to show in a browser
_SCHEMES = ("light", "dark")


class Markup(str):
    """This string is HTML already. Any other text is escaped on its way into a template."""


def fill(template: Path, **values: object) -> Markup:
    texts = {
        key: value if isinstance(value, Markup) else html.escape(one_line(str(value))) for key, value in values.items()
    }
    return Markup(Template(template.read_text(encoding="utf-8").strip()).substitute(texts))


def link(path: str) -> str:
    return quote(os.fsencode(path))


class PlayedClip(NamedTuple):
    """A clip names the files of one job that a page shows, by their paths in the output folder."""

    path: str
    size: tuple[int, int]
    poster: str | None
    animation: str | None  # an animated image for Safari, which ignores a WebM's alpha
    has_sound: bool
    scheme: str | None = None  # light or dark, if it shows only on a page of that kind


def extension(output: JobOutput) -> str:
    return PurePosixPath(output.path).suffix.lower()


def clip_of(result: Result) -> PlayedClip:
    """Chooses what a browser plays best among the outputs of a job that has some."""
    outputs = result.outputs
    shown = min(outputs, key=lambda output: _BEST_FIRST.index(extension(output)))
    poster = next((one.path for one in outputs if extension(one) == ".png" and one.frames == 1), None)
    animation = next((one.path for one in outputs if (extension(shown), extension(one)) == (".webm", ".webp")), None)
    return PlayedClip(shown.path, (shown.width, shown.height), poster, animation, result.has_sound)


def clips_of(results: Sequence[Result]) -> list[PlayedClip]:
    """Gives a clip for each row and variant of one scene. Variants named light and dark stand for each other."""
    made = [(canonical(result.job.variant or ""), clip_of(result)) for result in results if result.outputs]
    paired = set(_SCHEMES) <= {name for name, _ in made}
    return [clip._replace(scheme=name if paired and name in _SCHEMES else None) for name, clip in made]


def player(clip: PlayedClip, alt: str, url: Callable[[str], str] = link) -> Markup:
    """Gives the HTML that plays a clip. `url` gives the address of each of its files."""
    template = "animation.html" if clip.poster and clip.poster != clip.path else "image.html"
    if PurePosixPath(clip.path).suffix.lower() in VIDEOS:
        template = "video.html" if clip.poster else "bare-video.html"
    extras = {"data-animation": clip.animation and url(clip.animation), "data-sound": "true" * clip.has_sound}
    files = {"clip": url(clip.path), "poster": clip.poster and url(clip.poster), "extras": _attributes(extras)}
    return fill(WEB / template, alt=alt, width=clip.size[0], height=clip.size[1], scheme=clip.scheme or "any", **files)


def figure(players: Iterable[Markup], width: str | None = None, caption: str = "", tag: str = "figure") -> Markup:
    """Wraps players in a figure with a caption. `width` is a length in CSS."""
    words = Markup(f"<figcaption>{html.escape(caption)}</figcaption>" if caption else "")
    attributes = _attributes({"style": width and f"width: {width}"})
    return fill(WEB / "figure.html", tag=tag, attributes=attributes, clips=Markup("".join(players)), caption=words)


def _attributes(values: dict[str, str | None]) -> Markup:
    return Markup("".join(f' {name}="{html.escape(value)}"' for name, value in values.items() if value))
