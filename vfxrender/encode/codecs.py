"""Encodes a clip that has already been drawn, in any format, and within a budget if there is one."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from vfxrender.encode import apng, gif, png, webp
from vfxrender.encode.budget import Codec, Fit, fit
from vfxrender.encode.footage import Footage
from vfxrender.encode.formats import APNG, GIF, MOV, PNG, WEBP, Format
from vfxrender.encode.sound import Soundtrack
from vfxrender.encode.video import Video

_PICTURES = {
    GIF: Codec(gif.write_gif, 0.42, lavish=(-1, -0.3)),
    WEBP: Codec(webp.write_webp, 0.65),
    APNG: Codec(apng.write_apng, 0.55),
    PNG: Codec(png.write_png, 0.55),
}
FASTEST = {GIF: gif.FASTEST, WEBP: webp.FASTEST, APNG: apng.FASTEST}


def encode(
    clip: Footage, how: Format | Video, path: Path, most: int | None, name: str, sound: Soundtrack | None = None
) -> Fit:
    if isinstance(how, Video):
        codec = _video(how, sound)
    else:
        codec, clip = _PICTURES[how], clip.capped(FASTEST.get(how, clip.fps))
    if most:
        return fit(clip, codec, path, most, name)
    codec.write(clip, path, 0)
    return Fit(clip, [])


def _video(video: Video, sound: Soundtrack | None) -> Codec:
    """The sound goes into each try, so that a budget counts its bytes exactly."""

    def write(clip: Footage, path: Path, loss: float) -> str:
        version = replace(video, size=clip.size, fps=clip.fps, loss=loss)
        version.write(clip, path)
        picture = f"{'quantizer' if video.format == MOV else 'crf'} {version.quantizer:.3g}"
        return ", ".join(filter(None, (picture, sound.add_to(version, path) if sound else "")))

    return Codec(write, 0.75 if video.format == MOV else 0.65)
