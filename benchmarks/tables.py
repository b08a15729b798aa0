"""How quickly a batch confirms that a table's rows are unchanged, and how that grows with their number."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from measures import VFXRENDER, Command, cpu_seconds, peak_megabytes, run, seconds

from vfxrender.batch.discovery import discover
from vfxrender.batch.fingerprints import HashedFiles, file_digest, shortcut
from vfxrender.batch.folder import RECORDS, OutputFolder
from vfxrender.batch.jobs import Settings
from vfxrender.batch.tasks import outline

SCENE = """\
table: places.csv
size: 320x180
duration: 1
layers:
  hello: {text: "Welcome to $place", color: $accent, enter: rise}
"""
OUTPUT_BYTES = 50_000


def _unchanged_batch(count: int) -> Command:
    """Only the first row is drawn. The others get a copy of its record, and stand-ins for their clips."""
    folder, out = Path(f"rows{count}"), Path(f"rows{count}-out")
    folder.mkdir()
    (folder / "welcome.yaml").write_text(SCENE)
    lines = (f"p{number},Place {number},#{number * 1601:06x}\n" for number in range(count))
    (folder / "places.csv").write_text("id,place,accent\n" + "".join(lines))
    command = (*VFXRENDER, "batch", folder, "--out-dir", out, "--json")
    run((*command, "--row", "p0"))
    (first,), ((entry,), roots) = OutputFolder(out).records(), discover([folder], out)
    settings, files = Settings(out, roots), HashedFiles(roots)
    for job in outline(entry, settings, (), lambda *_: None)[0]:
        (name,) = job.files
        (out / name).write_bytes(os.urandom(OUTPUT_BYTES))
        quick = shortcut(job, first.inputs, first.effects, settings, files)
        outputs, hashes = (first.outputs[0]._replace(path=name),), ((name, file_digest(out / name)),)
        record = replace(first, row=job.row.name, cells=job.row.digest, shortcut=quick, outputs=outputs, files=hashes)
        (out / RECORDS / record.name).write_bytes(record.encoded())
    statuses = [job["status"] for job in json.loads(run((*command, "--verify")))["scenes"]]
    if statuses != ["cached"] * count:
        sys.exit("the rows are not all cached")
    return command


def tables(timed: Callable[..., list[float]] = seconds) -> Iterator[tuple[str, str, str, str]]:
    thousand, many = _unchanged_batch(1000), _unchanged_batch(10_000)
    one, small, large = timed((*VFXRENDER, "check", "rows1000/welcome.yaml", "--row", "p0"), thousand, many)
    yield "1,000 unchanged rows", f"{small:.2f} s", f"`check` of one: {one:.2f} s", f"{small / one:.1f}x the time"
    yield "10,000 unchanged rows", f"{large:.2f} s", f"1,000: {small:.2f} s", f"{large / small:.1f}x the time"
    less, more = peak_megabytes(thousand), peak_megabytes(many)
    yield "10,000 unchanged rows", f"{more:.0f} MB", f"1,000: {less:.0f} MB", f"{more / less:.1f}x the memory"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for row in tables(cpu_seconds if "--cpu" in sys.argv else seconds):
            print(" | ".join(row), flush=True)
