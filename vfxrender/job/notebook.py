"""Shows a render's clips in a notebook."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from pathlib import Path

_MEDIA_TYPES = {
    ".mp4": "video/mp4",
    ".webm": "video/webm",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".apng": "image/apng",
    ".png": "image/png",
}
_MOST_FILES = 8  # a sequence of PNG files has one for each frame
_MOST_BYTES = 50_000_000


def clips_as_html(outputs: Sequence[Path]) -> str:
    """Embeds the clips in HTML, because a notebook's page cannot reach all of the kernel's files."""
    figures = [_figure(path) for path in outputs[:_MOST_FILES]]
    rest = len(outputs) - len(figures)
    return "".join(figures) + (f"<p>And {rest:,} more files.</p>" if rest else "")


def _figure(path: Path) -> str:
    name, media = escape(str(path)), _MEDIA_TYPES.get(path.suffix.lower())
    if not media:
        return f"<p>{name}: browsers do not play this format.</p>"
    if not path.is_file():
        return f"<p>{name} is no longer there.</p>"
    if (size := path.stat().st_size) > _MOST_BYTES:
        return f"<p>{name}: at {size / 1e6:,.0f} MB it is too large to show here.</p>"
    shown = f'src="data:{media};base64,{b64encode(path.read_bytes()).decode()}" style="max-width: 100%"'
    is_video = media.startswith("video/")
    clip = f"<video {shown} controls autoplay loop muted playsinline></video>" if is_video else f'<img {shown} alt="">'
    return f"<figure>{clip}<figcaption>{name}</figcaption></figure>"
