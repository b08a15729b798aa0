"""Chooses the files that a site takes from its cache, and drops those that it no longer takes."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from vfxrender.batch.fingerprints import file_digest
from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Job
from vfxrender.batch.player import PlayedClip
from vfxrender.encode.files import write_whole
from vfxrender.encode.marks import XMP

_POSTERS = "_posters"
_HASH_DIGITS = 16
_SMALL_BYTES = 2000  # a poster that fits a packet or two may as well stay exact


class Asset(NamedTuple):
    """An asset is a file for the site to serve."""

    path: Path  # in the cache
    name: str  # in the site; it follows the contents, so no browser keeps an old clip
    original: Path  # the exact output, for print, where `path` is a lighter copy


def assets_of(clips: Iterable[PlayedClip], cache: Path) -> dict[str, Asset]:
    """Gives the asset for each file that the clips name."""
    assets = {}
    for clip in clips:
        for name in filter(None, (clip.path, clip.poster, clip.animation)):
            original = path = cache / name
            hashed = file_digest(original)[:_HASH_DIGITS]
            if name == clip.poster != clip.path:
                path = _lighter(original, cache / _POSTERS / f"{hashed}.webp")
            assets[name] = Asset(path, hashed + path.suffix, original)
    return assets


def _lighter(poster: Path, copy: Path) -> Path:
    """A PNG of one frame often outweighs the whole video, and a lossy WebP does not. Gives the one to serve."""
    if poster.stat().st_size <= _SMALL_BYTES:
        return poster
    if not copy.exists():
        from PIL import Image

        with Image.open(poster) as image:
            image.save(data := BytesIO(), "webp", quality=80, xmp=XMP)
        write_whole(copy, data.getvalue())
    return min(poster, copy, key=lambda path: path.stat().st_size)


def prune_cache(cache: Path, jobs: Iterable[Job], used: Iterable[Asset]) -> None:
    """Removes the clips that none of `jobs` makes, and the posters that no asset comes from."""
    folder = OutputFolder(cache)
    for path in folder.prune(folder.orphans(jobs, lambda _: True)):
        with suppress(OSError):  # it holds another file
            path.parent.rmdir()
    hashes = {Path(asset.name).stem for asset in used}
    for path in (cache / _POSTERS).glob("[0-9a-f]" * _HASH_DIGITS + ".webp"):
        if path.stem not in hashes:
            path.unlink(missing_ok=True)
