"""Sinks take the frames of one segment to the disk. Each works on a thread, so that drawing does not wait."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vfxrender.arrays import Pixels
from vfxrender.encode.files import writing
from vfxrender.encode.spool import Spool
from vfxrender.encode.video import Video
from vfxrender.job.frame_sets import Draft, FrameSet, is_streamed
from vfxrender.job.plan import Segment
from vfxrender.job.targets import Target

_WAITING = 3  # frames


class Sink:
    """A sink passes each frame to `write` on another thread, and lets only a few frames wait."""

    def __init__(self, stack: ExitStack, path: Path, write: Callable[[int, Pixels], None], threads: int = 1) -> None:
        """`path` is the output that a failure is reported for."""
        self.path, self._write, self._most = path, write, _WAITING + threads
        self._waiting: deque[Future[None]] = deque()
        self._pool = ThreadPoolExecutor(threads)
        stack.callback(self._pool.shutdown, cancel_futures=True)

    def put(self, number: int, frame: Pixels) -> None:
        self._waiting.append(self._pool.submit(self._write, number, frame))
        self._catch_up(self._most)

    def end(self) -> None:
        """Says that no more frames will come, and waits for those that are queued."""
        self._catch_up(0)

    def finish(self) -> None:
        """Waits until all is on the disk."""

    def _catch_up(self, leave: int) -> None:
        while self._waiting and (len(self._waiting) > leave or self._waiting[0].done()):
            with writing(self.path):
                self._waiting.popleft().result()


class VideoSink(Sink):
    """This sink streams its frames to an ffmpeg encoder."""

    def __init__(self, stack: ExitStack, video: Video, draft: Draft, segment: Segment) -> None:
        super().__init__(stack, draft.target.path, lambda _, frame: video.feed(self._encoder, frame))
        self._video, self._file = video, _video_file(draft, segment)
        # Entered after the thread, so that it is stopped first, which frees a thread that is stuck writing to it.
        self._encoder = stack.enter_context(video.start(self._file, whole=segment.is_whole))

    def end(self) -> None:
        super().end()
        self._encoder.end_input()

    def finish(self) -> None:
        self._video.finish(self._encoder, self._file)


class SpoolSink(Sink):
    """This sink keeps its frames on the disk, for outputs that are encoded after all are drawn."""

    def __init__(self, stack: ExitStack, draft: Draft, frames: range) -> None:
        with writing(draft.target.path):
            self._spool = Spool(draft.segment(frames))
        stack.callback(self._abandon)
        super().__init__(stack, draft.target.path, lambda _, frame: self._spool.write(frame))

    def finish(self) -> None:
        with writing(self.path):
            self._spool.close()

    def _abandon(self) -> None:
        with suppress(OSError):  # the failure that brought us here is the one to report
            self._spool.close()


def _pictures(stack: ExitStack, draft: Draft, alpha: bool, threads: int) -> Sink:
    from vfxrender.encode.png import png_bytes

    def write(number: int, frame: Pixels) -> None:
        draft.paths[number - draft.target.frames.start].write_bytes(png_bytes(frame, alpha=alpha))

    return Sink(stack, draft.target.path, write, threads or 4)


def is_spooled(target: Target) -> bool:
    """Tells whether a target is encoded only after all its frames are drawn."""
    return bool(target.max_bytes) or not (target.format.video or target.is_still or target.is_sequence)


def spool_owner(frame_set: FrameSet) -> Draft | None:
    """Gives the first output that needs a spool. A frame set has only one, and it lies beside that output."""
    return next((draft for draft in frame_set.drafts if is_spooled(draft.target)), None)


def wants_nv12(frame_set: FrameSet) -> bool:
    """Tells whether every output wants BT.709 4:2:0, which a shader makes far more cheaply than ffmpeg does."""
    wanted = all(is_streamed(draft.target) and draft.target.format.subsampled for draft in frame_set.drafts)
    return wanted and not frame_set.has_alpha and not any(side % 2 for side in frame_set.size)


def video_of(frame_set: FrameSet, target: Target, ffmpeg: str) -> Video:
    return Video(ffmpeg, target.format, str(target.path), target.size, target.fps, frame_set.has_alpha, target.crf)


def _segment_video(frame_set: FrameSet, target: Target, segment: Segment, ffmpeg: str) -> Video:
    return replace(video_of(frame_set, target, ffmpeg), nv12=wants_nv12(frame_set), threads=segment.threads)


def _video_file(draft: Draft, segment: Segment) -> Path:
    return draft.paths[0] if segment.is_whole else draft.segment(segment.frames)


def open_sinks(stack: ExitStack, frame_set: FrameSet, segment: Segment, ffmpeg: str) -> list[Sink]:
    sinks: list[Sink] = []
    for draft in frame_set.drafts:
        if is_streamed(draft.target):
            sinks.append(VideoSink(stack, _segment_video(frame_set, draft.target, segment, ffmpeg), draft, segment))
        elif not is_spooled(draft.target):
            sinks.append(_pictures(stack, draft, frame_set.has_alpha, segment.threads))
    if owner := spool_owner(frame_set):
        sinks.append(SpoolSink(stack, owner, segment.frames))
    return sinks


class SegmentOutput(NamedTuple):
    """These are the files that one sink leaves, with all that decides their bytes beside the frames."""

    paths: list[Path]
    settings: object
    is_video: bool = False


def outputs_of(frame_set: FrameSet, segment: Segment) -> list[SegmentOutput]:
    """Describes what each of `open_sinks` writes."""
    outputs, frames = [], segment.frames
    for draft in frame_set.drafts:
        if is_streamed(draft.target):
            video = replace(_segment_video(frame_set, draft.target, segment, ""), name="")
            outputs.append(SegmentOutput([_video_file(draft, segment)], (video, segment.is_whole), is_video=True))
        elif not is_spooled(draft.target):
            paths = [draft.paths[number - draft.target.frames.start] for number in frames]
            outputs.append(SegmentOutput(paths, ("png", frame_set.has_alpha)))
    if owner := spool_owner(frame_set):
        outputs.append(SegmentOutput([owner.segment(frames)], "spool"))
    return outputs
