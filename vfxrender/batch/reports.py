"""Writes a batch's results for other programs: as JSON, as JUnit XML and as the lines of a CI log."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from vfxrender.batch.jobs import STATUSES, Result
from vfxrender.errors import InputError, one_line, quoted

# CI runners take `::name::` and `##[name]` in a log for commands.
_COMMAND = re.compile(r"(?<=:):|(?<=#)#(?=\w*\[)")


def log_line(text: str) -> str:
    return _COMMAND.sub(lambda found: f"\\x{ord(found[0]):02x}", one_line(text))


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result.status for result in results)
    return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status]) or "no jobs"


def as_json(results: Sequence[Result], out_dir: Path) -> str:
    scenes = []
    for result in results:
        entry = result.job.entry
        scene: dict[str, Any] = {"scene": str(entry.path), "variant": result.job.variant, "status": result.status}
        scene["row"] = result.job.row_name
        scene["outputs"] = [output._asdict() | {"path": str(out_dir / output.path)} for output in result.outputs]
        scene["frames_drawn"] = result.frames_drawn
        scene["errors"] = [problem.as_json() for problem in result.problems]
        scene["findings"] = [finding.as_json() for finding in result.findings]
        scene |= {"notes": list(result.notes)} if result.notes else {}
        scene |= {"reason": result.why_stale} if result.why_stale else {}
        scenes.append(scene | ({"each": str(entry.each.file)} if entry.each else {}))
    return _COMMAND.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps({"scenes": scenes}))


def require_junit_or_nothing(path: Path) -> None:
    """Raises InputError if a report would replace a file of another kind, as `--junit *.yaml` would a scene."""
    from xml.etree import ElementTree

    if not path.is_file() or not path.stat().st_size:
        return
    with suppress(ElementTree.ParseError, ValueError, LookupError), path.open("rb") as file:
        if next(ElementTree.iterparse(file, ["start"]))[1].tag in ("testsuites", "testsuite"):
            return
    cure = "give it a file of its own, such as report.xml"
    raise InputError(f"--junit would replace {quoted(str(path))}, which is not a JUnit report; {cure}")


def as_junit(results: Sequence[Result]) -> bytes:
    """Writes a test case for each job. A cached job passes, and a stale one fails."""
    from xml.etree import ElementTree

    counts = {"tests": str(len(results)), "failures": str(sum(bool(result.exit_status) for result in results))}
    counts |= {"errors": "0", "time": f"{sum(result.seconds for result in results):.3f}"}
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", counts, name="vfxrender", skipped="0")
    for result in results:
        names = {"name": one_line(result.job.title), "file": one_line(str(result.job.entry.path))}
        case = ElementTree.SubElement(suite, "testcase", names, classname="vfxrender", time=f"{result.seconds:.3f}")
        if result.exit_status:
            lines = [str(problem) for problem in result.problems] or [result.why_stale]
            ElementTree.SubElement(case, "failure", message=lines[0], type=result.status).text = "\n".join(lines)
        else:
            lines = [result.status, *(output.path for output in result.outputs), *result.notes]
            ElementTree.SubElement(case, "system-out").text = "\n".join(map(one_line, lines))
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, "utf-8", xml_declaration=True) + b"\n"
