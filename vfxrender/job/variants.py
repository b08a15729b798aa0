"""Finds the targets of each row and variant of a scene file. All are checked before any is rendered."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from vfxrender.document.clips import Faults, ReadClip, choices, read_clips
from vfxrender.document.document import Document
from vfxrender.document.overrides import Override
from vfxrender.document.rows import require_distinct_outputs
from vfxrender.encode.marks import is_marked
from vfxrender.errors import InputError, Problem, Where
from vfxrender.frozen import frozen_with_eq
from vfxrender.job.targets import Target, clashes, targets_of
from vfxrender.scene.clips.scene import Scene
from vfxrender.values import nodes

SceneWithTargets = tuple[Scene, list[Target]]


def outputs_override(paths: Iterable[str], where: Where) -> Override:
    return Override("output", nodes.Sequence(tuple(nodes.Scalar(path, where) for path in paths), where))


@frozen_with_eq
class Clips:
    """These are the checked clips of one file. After the last, iterating raises InputError for the bad rows.

    The scenes of many rows need not fit in memory together, so each but the first is read again when its turn comes.
    """

    document: Document
    overrides: Sequence[Override]
    find_targets: Callable[[Scene], list[Target]]
    good: list[ReadClip]  # those of later rows have no scene
    targets: list[list[Target]]  # of each
    warnings: list[Problem]
    problems: list[Problem]

    def __len__(self) -> int:
        return len(self.good)

    def __iter__(self) -> Iterator[SceneWithTargets]:
        later = [(clip.row, clip.variant) for clip in self.good if not clip.scene]
        again = read_clips(self.document, self.overrides, later)
        for clip in self.good:
            _, _, scene, problems = clip if clip.scene else next(again)
            if not scene:
                raise InputError(problems)
            yield scene, self.find_targets(scene)
        if self.problems:
            raise InputError(self.problems)

    @property
    def later_targets(self) -> list[Target]:
        return [target for targets in self.targets[1:] for target in targets]


def variants_with_targets(
    document: Document,
    overrides: Sequence[Override],
    variant: str | None = None,
    find_targets: Callable[[Scene], list[Target]] = targets_of,
    row: str | None = None,
) -> Clips:
    """Reads the named `variant` and `row`. Where none is named it reads them all.

    Raises InputError unless some row is right in every variant, or if two clips would write one file.
    """
    read, faults, warnings = list[tuple[ReadClip, list[Target]]](), Faults(), dict[Problem, None]()
    chosen, bad_rows = choices(document, overrides, variant, row), set[object]()
    for clip in read_clips(document, overrides, chosen, find_targets):
        faults.add(clip)
        if clip.scene:
            warnings |= dict.fromkeys(clip.scene.warnings)
            read.append((clip if clip.row is chosen[0][0] else clip._replace(scene=None), find_targets(clip.scene)))
        else:
            bad_rows.add(id(clip.row))
    require_distinct_rows(read)
    every = [target for _, targets in read for target in targets]
    # The clips that are left out are slow to read, so they are asked only about a file that cannot be made again.
    is_part = variant is not None or row is not None
    has_others = is_part and any(map(_is_someones, (path for one in every for path in one.files())))
    if has_others:
        with suppress(InputError):
            for _ in read_clips(document, overrides):
                pass
    clashing = clashes(every, document.files.asked) if len(chosen) > 1 or has_others else []
    good = [(clip, targets) for clip, targets in read if id(clip.row) not in bad_rows]
    if clashing or not good:
        raise InputError([*faults.problems(), *clashing])
    clips, targets = [clip for clip, _ in good], [targets for _, targets in good]
    return Clips(document, overrides, find_targets, clips, targets, list(warnings), faults.problems())


def require_distinct_rows(clips: Iterable[tuple[ReadClip, list[Target]]]) -> None:
    require_distinct_outputs(
        (clip.row.name, clip.row.where, str(one.path)) for clip, targets in clips if clip.row for one in targets
    )


def _is_someones(path: Path) -> bool:
    return os.path.isfile(path) and not is_marked(path)
