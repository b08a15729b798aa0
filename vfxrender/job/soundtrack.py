"""Hands a clip's mix to an output, or writes it as a file."""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path

from vfxrender.analysis.mix import has_sound, mix_of
from vfxrender.encode.files import writing
from vfxrender.encode.sound import PCM, Soundtrack, write_sound
from vfxrender.job.targets import Target
from vfxrender.scene.clips.scene import Scene
from vfxrender.workers.ffmpeg import executable
from vfxrender.workers.scratch import scratch_folder


def write_wav(scene: Scene, path: Path) -> None:
    """Writes the scene's whole mix as 16-bit stereo at 48 kHz, exactly as long as its picture."""
    with writing(path), tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
        blocks = mix_of(scene, scene.fps, range(scene.timeline().frames), Path(folder, "sound"))
        write_sound(executable(), blocks, [*PCM, "-f", "wav", "-rf64", "auto"], path, str(path))


def soundtrack_of(scene: Scene, target: Target, draft: Path) -> Soundtrack | None:
    """Gives None if the scene or the target's format has no sound. Decoded sounds are kept beside `draft`."""
    if not (target.format.video and has_sound(scene)):
        return None
    mix = partial(mix_of, scene, target.fps, target.frames, draft)
    return Soundtrack(mix, len(target.frames) / target.fps, target.max_bytes)
