"""Writes snippets of HTML for a batch's clips, which any site generator can include."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Result
from vfxrender.batch.player import WEB, clips_of, figure, link, player
from vfxrender.encode.files import write_whole
from vfxrender.errors import InputError, quoted
from vfxrender.files import Files

_SIGNATURE = b'<figure class="vfx"><vfx-clip '


def write_embeds(results: Sequence[Result], folder: OutputFolder, address: str) -> list[Path]:
    """Writes a snippet for each scene or row, and the player. `address` is where the site serves the folder."""
    variants = defaultdict(list)
    for result in results:
        job = result.job
        variants[job.entry.place / "-".join(filter(None, (job.entry.stem, job.row_name)))].append(result)
    written = []
    for stem, some in variants.items():
        if len(clips := clips_of(some)) < max(len(some[0].job.variants), 1):
            continue  # a variant failed or belongs to another shard, so the last good snippet stays
        name = f"{stem.as_posix()}.embed.html"
        real, path = folder.locate(name), folder.path / name
        if real.exists() and not Files().read(path).startswith(_SIGNATURE):
            raise InputError(f"--embed would replace {quoted(str(path))}, which it did not write; move that away")
        players = (player(clip, stem.name, lambda file: f"{address.rstrip('/')}/{link(file)}") for clip in clips)
        write_whole(path, f"{figure(players)}\n".encode())
        written.append(path)
    for name in ("player.css", "player.js"):
        write_whole(folder.locate(f"vfxrender-{name}"), (WEB / name).read_bytes())
    return written
