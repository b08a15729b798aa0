"""Writes a static page of a batch's clips into the output folder."""

from __future__ import annotations

import os
import re
from base64 import b64encode
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import JobOutput, Result
from vfxrender.batch.player import WEB, Markup, PlayedClip, clip_of, extension, fill, link, player
from vfxrender.batch.reports import tally
from vfxrender.encode.files import write_whole
from vfxrender.errors import InputError, VfxError, quoted
from vfxrender.files import Files

_PAGE = "index.html"
_STILL_SIDE = 800  # pixels
_SIGNATURE = b'<meta name="generator" content="vfxrender">'


def gallery_path(folder: OutputFolder) -> Path:
    """Gives the path of the page. Raises InputError if someone's own page is there."""
    real, path = folder.locate(_PAGE), folder.path / _PAGE
    if os.path.exists(real) and _SIGNATURE not in Files().read(path):
        raise InputError(f"--gallery would replace {quoted(str(path))}, which it did not write; move that away")
    return path


def write_gallery(results: Sequence[Result], folder: OutputFolder) -> Path:
    ordered = sorted(results, key=lambda result: (not result.exit_status, result.job.entry.name))
    page = fill(
        WEB / "gallery.html",
        title=folder.real.name,
        tally=tally(results),
        cards=Markup("\n".join(_card(result, folder) for result in ordered)),
        style=_inlined("player.css", "gallery.css"),
        script=_inlined("player.js", "gallery.js"),
    )
    write_whole(path := gallery_path(folder), f"{page}\n".encode())
    return path


def _inlined(*names: str) -> Markup:
    return Markup("".join((WEB / name).read_text(encoding="utf-8") for name in names))


def _card(result: Result, folder: OutputFolder) -> Markup:
    job, outputs = result.job, _with_sequences_joined(result.outputs)
    name = (job.entry.place / job.entry.stem).as_posix()
    if outputs:
        clip = clip_of(replace(result, outputs=tuple(outputs)))
        picture = _still(clip, folder, job.title) if clip.path.lower().endswith(".mov") else player(clip, job.title)
    else:
        lines = [str(problem) for problem in result.problems] or [result.why_stale]
        picture = Markup("".join(fill(WEB / "problem.html", text=line) for line in lines))
    files = "".join(
        fill(WEB / "gallery-file.html", url=link(output.path), path=output.path, **_facts(output)) for output in outputs
    )
    values = {"name": name, "variant": job.choice, "title": job.title, "status": result.status}
    return fill(WEB / "gallery-card.html", picture=picture, files=Markup(files), **values)


def _still(clip: PlayedClip, folder: OutputFolder, alt: str) -> Markup:
    """Most browsers cannot play ProRes, so the page holds the clip's middle frame."""
    from PIL import Image

    from vfxrender.assets.video import read_video
    from vfxrender.assets.video.playback import VideoReader

    try:
        video = read_video(Files().locate(folder.path / clip.path), lambda _: None)
        with closing(VideoReader(video)) as reader:
            still = Image.fromarray(reader.levels(len(video.times) // 2)[0])
    except VfxError as error:
        return fill(WEB / "problem.html", text=error)
    still.thumbnail((_STILL_SIDE, _STILL_SIDE))
    still.save(data := BytesIO(), "webp")
    address = f"data:image/webp;base64,{b64encode(data.getvalue()).decode()}"
    return player(clip._replace(path="still.webp"), alt, lambda _: address)


def _with_sequences_joined(outputs: Sequence[JobOutput]) -> list[JobOutput]:
    """Joins the files of each sequence into one output, which has the name of the first."""
    joined: dict[tuple[str, int, int], JobOutput] = {}
    for output in outputs:
        name = re.sub(r"[0-9]{4,}", "0", output.path) if extension(output) == ".png" else output.path
        key = name, output.width, output.height  # stills may be named after their sizes, as in hero-1280.png
        if (first := joined.setdefault(key, output)) is not output:
            joined[key] = first._replace(bytes=first.bytes + output.bytes, frames=first.frames + 1)
    return list(joined.values())


def _facts(output: JobOutput) -> dict[str, str]:
    size = f"{output.bytes / 1e6:.1f} MB" if output.bytes >= 1e6 else f"{max(1, round(output.bytes / 1e3))} kB"
    frames = f"{output.frames} frames" if output.frames > 1 else "still"
    return {"format": extension(output)[1:], "facts": f"{output.width}\xd7{output.height} \xb7 {frames} \xb7 {size}"}
