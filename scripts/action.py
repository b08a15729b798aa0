"""The steps of the GitHub Action around the batch itself. It runs where vfxrender is installed.

action.py restore CACHE OUT     copy what the cache has and the output folder lacks
action.py collect CACHE OUT     make the cache a copy of the recorded outputs
action.py report REPORT         turn the batch's JSON into annotations, a summary and outputs
"""

import html
import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from vfxrender.batch.fingerprints import digest
from vfxrender.batch.folder import RECORDS, OutputFolder
from vfxrender.batch.jobs import STATUSES
from vfxrender.batch.reports import log_line
from vfxrender.errors import VfxError, one_line
from vfxrender.files import relative_path

_SUMMARY_ROWS = 200


def copy_recorded(source: OutputFolder, destination: OutputFolder) -> str:
    """Copies records and their outputs, and nothing else. It never replaces a file. Gives a hash of what it found."""
    records = [record for record in source.records() if source.is_intact(record)]
    for record in records:
        pairs = [(source.locate(name), name) for name in record.paths]
        for path, name in [*pairs, (source.real / RECORDS / record.name, None)]:
            target = destination.real / (name or f"{RECORDS}/{record.name}")
            if not os.path.lexists(target):
                target = destination.locate(name) if name else target
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
    return digest([record.encoded().decode() for record in records])


def restore(cache: str, out: str) -> None:
    _set_outputs(contents=copy_recorded(OutputFolder(Path(cache)), OutputFolder(Path(out))))


def collect(cache: str, out: str) -> None:
    shutil.rmtree(cache, ignore_errors=True)
    _set_outputs(contents=copy_recorded(OutputFolder(Path(out)), OutputFolder(Path(cache))))


def report(path: str) -> None:
    results = json.loads(Path(path).read_text(encoding="utf-8") or "{}")
    jobs = results.get("scenes", [])
    for error in results.get("errors", []):
        _annotate(error)
    for job in jobs:
        for error in job["errors"]:
            _annotate(error, job["scene"])
        if job["status"] == "stale":
            _annotate({"message": f"The outputs are stale: {job['reason']}"}, job["scene"])
    counts = Counter(job["status"] for job in jobs)
    _set_outputs(report=path, **{status: counts[status] for status in STATUSES})

    title = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status]) or "no jobs"
    rows = [_row("", "failed", [error["message"]]) for error in results.get("errors", [])]
    for job in sorted(jobs, key=lambda job: -STATUSES.index(job["status"]))[:_SUMMARY_ROWS]:
        choice = ", ".join(filter(None, (job.get("row"), job["variant"])))
        name = " ".join(filter(None, (job["scene"], job.get("each"), choice and f"({choice})")))
        details = [error["message"] for error in job["errors"]] + [job.get("reason"), *job.get("notes", [])]
        rows.append(_row(name, job["status"], [*filter(None, details), *(one["path"] for one in job["outputs"][:4])]))
    # Within one HTML block, which has no blank line, nothing is read as Markdown.
    table = f"<table><tr><th>Scene</th><th>Status</th><th>Details</th></tr>{''.join(rows)}</table>"
    _append("GITHUB_STEP_SUMMARY", f"### vfxrender: {title}\n\n{table}\n\n")


def _row(name: str, status: str, details: list[str]) -> str:
    def code(text: str) -> str:
        return f"<code>{html.escape(one_line(text))}</code>"

    return f"<tr><td>{code(name)}</td><td>{status}</td><td>{'<br>'.join(map(code, details))}</td></tr>"


def _annotate(error: dict[str, Any], scene: str | None = None) -> None:
    """A place that is an option, not a file, goes into the message."""
    file, message = error.get("file"), error["message"]
    place = {"file": file, "line": error.get("line"), "col": error.get("column")}
    if not (file and os.path.isfile(file)):
        place, message = {"file": scene}, f"{file}: {message}" if file else message
    if place["file"]:
        place["file"] = relative_path(place["file"], os.environ.get("GITHUB_WORKSPACE", "."))
    escapes = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})
    properties = "".join(f",{key}={str(value).translate(escapes)}" for key, value in place.items() if value)
    print(f"::error title=vfxrender{properties}::{log_line(message).replace('%', '%25')}")


def _set_outputs(**values: object) -> None:
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in values.items()))


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


if __name__ == "__main__":
    try:
        {"restore": restore, "collect": collect, "report": report}[sys.argv[1]](*sys.argv[2:])
    except (VfxError, OSError) as error:
        sys.exit(log_line(str(error)))
