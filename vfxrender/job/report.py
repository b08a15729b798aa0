"""These records tell the caller what a run made."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Written(NamedTuple):
    """This describes one file that a run wrote."""

    path: Path
    bytes: int
    frames: int  # before a GIF's equal frames are merged
    width: int
    height: int

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"path": str(self.path)}


class Report(NamedTuple):
    """A report lists the files that a run wrote, and what drew them. `vfxrender.render` returns one."""

    outputs: list[Written]  # one for each file
    renderer: str
    triangles: int
    seconds: float
    notes: list[str]  # warnings, and what `max_bytes` gave up
    frames_drawn: int = 0  # of the clip, that did not come from the cache

    @classmethod
    def of_all(cls, reports: Sequence[Report]) -> Report:
        outputs = [written for report in reports for written in report.outputs]
        notes = [note for report in reports for note in report.notes]
        seconds, drawn = sum(report.seconds for report in reports), sum(report.frames_drawn for report in reports)
        return reports[0]._replace(outputs=outputs, seconds=seconds, notes=notes, frames_drawn=drawn)

    def as_json(self) -> dict[str, Any]:
        outputs = [written.as_json() for written in self.outputs]
        counts = {"triangles": self.triangles, "frames_drawn": self.frames_drawn, "seconds": round(self.seconds, 3)}
        return {"outputs": outputs, "renderer": self.renderer, **counts}

    def _repr_html_(self) -> str:
        """A notebook calls this to show the clips."""
        from vfxrender.job.notebook import clips_as_html

        return clips_as_html([written.path for written in self.outputs])
