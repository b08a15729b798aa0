"""Hands a clip's mix to an output, or writes it as a file."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

from vfxrender.analysis.mix import has_sound, mix_of
from vfxrender.arrays import Floats
from vfxrender.encode.files import writing
from vfxrender.encode.sound import PCM, Soundtrack, write_sound
from vfxrender.job.frame_sets import Draft, FrameSet
from vfxrender.job.sinks import video_of
from vfxrender.scene.clips.scene import Scene
from vfxrender.workers.ffmpeg import executable
from vfxrender.workers.scratch import scratch_folder


def write_wav(scene: Scene, path: Path) -> None:
    """Writes the scene's whole mix as 16-bit stereo at 48 kHz, exactly as long as its picture."""
    with writing(path), tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
        blocks = mix_of(scene, scene.fps, range(scene.timeline().frames), Path(folder, "sound"))
        write_sound(executable(), blocks, [*PCM, "-f", "wav", "-rf64", "auto"], path, str(path))


class Soundtracks:
    """Encodes the sound of each video on a thread, while its frames are drawn."""

    def __init__(self, scene: Scene, frame_sets: Sequence[FrameSet]) -> None:
        self._scene, self._thread, self._is_wanted = scene, ThreadPoolExecutor(1), True
        self._sounds: dict[Path, Future[Soundtrack]] = {
            draft.paths[0]: self._thread.submit(self._encoded, frame_set, draft)
            for frame_set in frame_sets
            for draft in frame_set.drafts
            if draft.target.format.video and has_sound(scene)
        }

    def __enter__(self) -> Soundtracks:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_wanted = False
        self._thread.shutdown(cancel_futures=True)

    def of(self, draft: Draft) -> Soundtrack | None:
        """Waits for an output's sound. Gives None if the scene or the format has none."""
        return sound.result() if (sound := self._sounds.get(draft.paths[0])) else None

    def _encoded(self, frame_set: FrameSet, draft: Draft) -> Soundtrack:
        target, path = draft.target, draft.paths[0]  # beside which the decoded sounds are kept

        def mix() -> Iterator[Floats]:
            return takewhile(lambda _: self._is_wanted, mix_of(self._scene, target.fps, target.frames, path))

        sound = Soundtrack(mix, len(target.frames) / target.fps, target.max_bytes)
        with writing(target.path):
            sound.encoded(video_of(frame_set, target, executable()), path)
        return sound
