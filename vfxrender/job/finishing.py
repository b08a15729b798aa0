"""Makes an output's finished file from what the processes left on the disk."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vfxrender.encode.files import writing
from vfxrender.encode.footage import Footage
from vfxrender.encode.marks import is_marked
from vfxrender.encode.old_frames import NumberedFiles
from vfxrender.encode.sound import Soundtrack
from vfxrender.encode.spool import spooled
from vfxrender.files import identities, local_files
from vfxrender.job.frame_sets import Draft, FrameSet, is_streamed
from vfxrender.job.plan import Segment
from vfxrender.job.report import Written
from vfxrender.job.sinks import is_spooled, spool_owner, video_of
from vfxrender.job.targets import Target
from vfxrender.scene.clips.scene import Scene


def finish(
    scene: Scene, frame_set: FrameSet, draft: Draft, segments: Sequence[Segment], sound: Soundtrack | None, ffmpeg: str
) -> tuple[list[Written], list[str]]:
    """Gives the files as they will be, and notes for the user. Raises WorkError if a video or sound has changed."""
    target, notes = draft.target, []
    frames, size = 1 if target.is_sequence else len(target.frames), target.size
    with writing(target.path):
        if is_streamed(target):
            video = video_of(frame_set, target, ffmpeg)
            if not segments[0].is_whole:
                parts = [(draft.segment(one.frames), len(one.frames)) for one in segments]
                video.join(parts, draft.paths[0], sound.encoded(video, draft.paths[0]) if sound else None)
            elif sound:
                sound.add_to(video, draft.paths[0])
        elif is_spooled(target) and (owner := spool_owner(frame_set)):
            from vfxrender.encode.codecs import FASTEST, encode

            spools = [owner.segment(segment.frames) for segment in segments]
            clip = Footage(size, target.fps, frames, scene.has_alpha, partial(spooled, spools, size))
            how = video_of(frame_set, target, ffmpeg) if target.format.video else target.format
            kept, given_up = encode(clip, how, draft.paths[0], target.max_bytes, str(target.path), sound)
            frames, size = kept.count, kept.size
            if target.fps > (fastest := FASTEST.get(target.format, target.fps)):
                notes.append(f"{target.path}: left frames out, as browsers play at most {fastest} a second of it")
            if given_up:
                notes.append(f"{target.path}: to fit {target.max_bytes:,} bytes, reduced to {', '.join(given_up)}")
        lengths = [path.stat().st_size for path in draft.paths]
    for file in local_files(scene):
        file.require_unchanged()
    return [Written(path, length, frames, *size) for path, length in zip(target.files(), lengths, strict=True)], notes


def whole_sequences(scene: Scene, targets: Sequence[Target]) -> list[NumberedFiles]:
    """Gives the PNG sequences that have all the clip's frames."""
    return [
        NumberedFiles(target.path.parent, target.around_number, len(target.frames))
        for target in targets
        if target.is_sequence and len(target.frames) == scene.timeline(target.fps).frames
    ]


def remove_old_frames(scene: Scene, targets: Sequence[Target]) -> list[str]:
    """Removes what a longer render left of each sequence. Call it once the targets are in place. Gives warnings."""
    if not (sequences := whole_sequences(scene, targets)):
        return []
    outputs = (target.path for target in targets if not target.is_sequence)
    needed = {identity for path in (*scene.inputs, *outputs) for identity in identities(path)}

    def may_go(path: Path) -> bool:
        return is_marked(path) and needed.isdisjoint(identities(path))

    return [warning for sequence in sequences for warning in sequence.remove_beyond_end(may_go)]
