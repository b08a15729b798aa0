"""Decides which files a scene is to become. It needs no OpenGL and writes nothing."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vfxrender import limits
from vfxrender.encode.formats import FORMATS, MP4, PNG, Format
from vfxrender.encode.marks import is_marked
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.files import identities, local_path
from vfxrender.frozen import frozen_with_eq
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.outputs import DEFAULT_OUTPUT, OUTPUT_OF_AN_MP4, FilledPath, Output

FRAME = "{frame}"


@frozen_with_eq
class Target:
    """A target is one checked output, with its path, size and frames decided. It may be a sequence of files."""

    path: Path  # for a sequence, with `{frame}` in its name
    size: tuple[int, int]
    fps: float
    frames: range
    max_bytes: int | None
    crf: float | None
    where: Where
    around_number: tuple[str, ...] = ()  # a sequence's name, cut where the frame's number goes

    @property
    def format(self) -> Format:
        return FORMATS[self.path.suffix.lower()]

    @property
    def is_sequence(self) -> bool:
        return bool(self.around_number)

    @property
    def is_still(self) -> bool:
        return self.format == PNG and not self.is_sequence

    def name_of(self, frame: int) -> str:
        return f"{frame:04d}".join(self.around_number)

    def names(self) -> list[str]:
        return [self.name_of(frame) for frame in self.frames] if self.is_sequence else [self.path.name]

    def files(self) -> list[Path]:
        """Gives every path that will be written."""
        return [self.path.with_name(name) for name in self.names()]


def targets_of(
    scene: Scene,
    folder: Path = Path(),
    *,
    at: float | None = None,
    frames: tuple[int, int] | None = None,
    max_bytes: int | None = None,
    may_replace_any: bool = False,
) -> list[Target]:
    """Gives the scene's outputs, relative to `folder`. Raises InputError with every problem that they have.

    `at` is the time of stills, `frames` the first and last frame of the others, and `max_bytes` replaces their own.
    An output that nobody named replaces only a file that vfxrender wrote, unless the caller judges that itself.
    """
    targets, unnamed, problems = [], [], list[Problem]()
    for output in scene.output:
        try:
            targets.append(_target(scene, output, folder, at, frames, max_bytes))
            unnamed += targets[-1:] * (not may_replace_any and _is_unnamed(output, scene))
        except InputError as error:
            problems += error.located(output.where if output.where.file else scene.where)
    problems += clashes(targets, scene.inputs) or _replaced_unasked(unnamed)
    if problems:
        raise InputError(problems)
    return targets


def _is_unnamed(output: Output, scene: Scene) -> bool:
    """A default has the place of the whole scene, or of a `--set` that changes another of its keys."""
    is_changed = re.fullmatch(r"--set output(\.0)?\.(?!path)[a-z_-]+", output.where.file or "", re.IGNORECASE)
    return bool(is_changed or output.where == scene.where) and output.path in (DEFAULT_OUTPUT, OUTPUT_OF_AN_MP4)


def _replaced_unasked(targets: Iterable[Target]) -> list[Problem]:
    cure = "name another file with -o or the scene's output, or name this one to replace it"
    return [
        Problem(f"{quoted(str(target.path))} exists and lacks vfxrender's mark, so it stays; {cure}", target.where)
        for target in targets
        if os.path.isfile(target.path) and not is_marked(target.path)
    ]


def _target(
    scene: Scene, output: Output, folder: Path, at: float | None, span: tuple[int, int] | None, max_bytes: int | None
) -> Target:
    name = quoted(output.path)
    if "://" in output.path:
        raise InputError(f"the output {name} is not a local file")
    written = local_path(output.path, "")
    extension = "" if output.path.endswith("/") else written.suffix.lower()
    if extension not in FORMATS:
        hint = suggestion(extension, FORMATS) if extension else ""
        choices = f"; the formats are {', '.join(FORMATS)}" if not hint.startswith("; choose") else ""
        fault = f"the unknown extension {quoted(written.suffix)}" if extension else "no extension"
        raise InputError(f"the output {name} has {fault}{choices}{hint}")

    # Cut before the names are filled in, so that a scene or variant called `{frame}` is only a name.
    pieces = [piece.replace("{name}", scene.name) for piece in written.stem.split(FRAME)]
    row = None if isinstance(output.path, FilledPath) else scene.row
    pieces[-1] += "".join(f"-{word}" for word in (row, scene.variant) if word) + written.suffix
    path = folder / str(written.parent).replace("{name}", scene.name) / FRAME.join(pieces)
    format, sequence = FORMATS[extension], len(pieces) > 1
    size, fps, timeline = output.size or scene.size, output.fps or scene.fps, scene.timeline(output.fps)
    frames, max_bytes = range(timeline.frames), max_bytes or output.max_bytes

    faults = list(_format_faults(name, format, size, scene.has_alpha))
    if FRAME in str(written.parent) or (sequence and format != PNG):
        faults.append(f"{name} cannot hold {FRAME} there; it belongs in the name of a .png file")
    if sequence and max_bytes:
        faults.append(f"{name} is a sequence of files, and max_bytes limits one clip or still")
    if output.crf is not None and not format.crf:
        faults.append(f"crf is for .mp4 and .webm, not for {name}; max_bytes works on every format")
    if not frames:
        faults.append(f"{name} would have no frames: {scene.duration:g} s at {fps:g} frames a second")
    elif timeline.frames > limits.FRAMES:
        faults.append(f"{name} would have {timeline.frames:,} frames; the limit is {limits.FRAMES:,}")
    elif format == PNG and not sequence:
        still = timeline.frame_at(scene.poster_time if at is None else at)
        frames = range(still, still + 1)
    elif span and not 0 <= span[0] <= span[1] < len(frames):
        faults.append(f"the frames {span[0]}:{span[1]} are outside {name}, which has the frames 0:{frames[-1]}")
    elif span:
        frames = range(span[0], span[1] + 1)
    if faults:
        raise InputError(map(Problem, faults))
    return Target(path, size, fps, frames, max_bytes, output.crf, output.where, tuple(pieces) if sequence else ())


def _format_faults(name: str, format: Format, size: tuple[int, int], transparent: bool) -> Iterator[str]:
    width, height = size
    if format == MP4 and (width % 2 or height % 2):
        even = "x".join(str(max(2, side - side % 2)) for side in size)
        yield f"an MP4 needs even sides, and {name} would be {width}x{height}; use {even}"
    if transparent and not format.alpha:
        able = ", ".join(extension for extension, other in FORMATS.items() if other.alpha)
        yield f"an MP4 cannot be transparent, so {name} cannot show this background; use one of {able}"


def clashes(targets: Sequence[Target], inputs: Iterable[Path]) -> list[Problem]:
    """Gives a problem for each target that would replace an input or another, however the paths are spelled."""
    read = {identity: path for path in inputs for identity in identities(path)}
    taken: dict[object, Target] = {}
    problems = []
    for target in targets:
        folder = os.path.realpath(target.path.parent)
        for name in target.names():
            path = os.path.join(folder, name)
            same = identities(path) if os.path.lexists(path) else [os.path.normcase(path)]
            if source := next((read[identity] for identity in same if identity in read), None):
                fault = f"would replace the input {quoted(str(source))}"
            elif (other := taken.setdefault(same[0], target)) is not target:
                fault = f"is the same file as the output {quoted(str(other.path))}"
            else:
                continue
            problems.append(Problem(f"the output {quoted(str(target.path.with_name(name)))} {fault}", target.where))
            break
    return problems
