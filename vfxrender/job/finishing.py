"""Makes an output's finished file from what the processes left on the disk."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import partial

from vfxrender.encode.files import writing
from vfxrender.encode.footage import Footage
from vfxrender.encode.spool import spooled
from vfxrender.job.division import Draft, FrameSet, is_streamed
from vfxrender.job.report import Written
from vfxrender.job.sinks import is_spooled, spool_owner, video_of
from vfxrender.job.soundtrack import soundtrack_of
from vfxrender.job.targets import Target
from vfxrender.scene.clips.scene import Scene


def finish(
    scene: Scene, frame_set: FrameSet, draft: Draft, stretches: Sequence[range], ffmpeg: str
) -> tuple[list[Written], list[str]]:
    """Gives the files as they will be, and notes for the user."""
    target, notes = draft.target, _old_frames(draft.target)
    frames, size = 1 if target.is_sequence else len(target.frames), target.size
    sound = soundtrack_of(scene, target, draft.paths[0])
    with writing(target.path):
        if is_streamed(target):
            video = video_of(scene, target, ffmpeg)
            if len(stretches) > 1:
                video.join([(draft.stretch(one), len(one)) for one in stretches], draft.paths[0])
            if sound:
                sound.add_to(video, draft.paths[0])
        elif is_spooled(target) and (owner := spool_owner(frame_set)):
            from vfxrender.encode.codecs import FASTEST, encode

            spools = [owner.stretch(stretch) for stretch in stretches]
            clip = Footage(size, target.fps, frames, scene.has_alpha, partial(spooled, spools, size))
            how = video_of(scene, target, ffmpeg) if target.format.video else target.format
            kept, given_up = encode(clip, how, draft.paths[0], target.max_bytes, str(target.path), sound)
            frames, size = kept.count, kept.size
            if target.fps > (fastest := FASTEST.get(target.format, target.fps)):
                notes.append(f"{target.path}: left frames out, as browsers play at most {fastest} a second of it")
            if given_up:
                notes.append(f"{target.path}: to fit {target.max_bytes:,} bytes, reduced to {', '.join(given_up)}")
        lengths = [path.stat().st_size for path in draft.paths]
    return [Written(path, length, frames, *size) for path, length in zip(target.files(), lengths, strict=True)], notes


def _old_frames(target: Target) -> list[str]:
    """Warns of frames that an earlier, longer run left, since a reader would take them for this sequence's end."""
    if not target.is_sequence:
        return []
    pattern = re.compile(r"(\d{4,9})".join(map(re.escape, target.around_number)))
    with writing(target.path):
        found = map(pattern.fullmatch, os.listdir(os.path.realpath(target.path.parent)))
    old = sorted(number for match in found if match and (number := int(match[1])) > target.frames[-1])
    if not old:
        return []
    first, count = target.path.with_name(target.name_of(old[0])), f"{len(old)} old frame{'s' * (len(old) > 1)}"
    return [f"warning: {count} past the end of this sequence, from {first} on, were left as they are"]
