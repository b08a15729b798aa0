"""Runs `check --picture` on every example, clip of the manual and scene of the guide. None may have a finding."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from vfxrender.batch.sources import document_of
from vfxrender.docs.blocks import Block, read_block
from vfxrender.docs.fences import fences
from vfxrender.docs.figures import Site, entry_of
from vfxrender.document.clips import read_clips
from vfxrender.document.document import Document
from vfxrender.errors import Where
from vfxrender.files import Files
from vfxrender.findings.search import findings_in
from vfxrender.values.nodes import parse

ROOT = Path(__file__).absolute().parent.parent
SITE = Site(ROOT, ROOT / "docs", "docs/_base.yaml", ".cache", None, "mp4", "auto", 600, None)


def documents(path: Path) -> Iterator[Document]:
    if path.name == "guide.md":
        for found in re.finditer(r"```yaml\n(.*?)```", text := path.read_text("utf-8"), re.DOTALL):
            where = Where(str(path), text.count("\n", 0, found.start(1)) + 1, 1)
            yield Document.of(parse(found[1], where, []), "clip", Files(), [])
        return
    if path.suffix == ".yaml":
        yield Document.open(path)
        return
    for fence in fences(path.read_text("utf-8").split("\n")):
        where = Where(str(path), fence.first + 1, 1, str(path.parent))
        block = Block(where, "\n".join([*fence.lines[1:-1], ""]), where._replace(line=fence.first + 2), fence.options)
        yield document_of(entry_of(block, read_block(block, SITE.format), SITE), Files())


if __name__ == "__main__":
    every = [
        *sorted(ROOT.glob("scenes/*/[!_]*.yaml")),
        *sorted(ROOT.glob("docs/**/*.md")),
        ROOT / "vfxrender/reference/guide.md",
    ]
    lines = []
    for path in map(Path, sys.argv[1:] or every):
        for clip in (clip for document in documents(path) for clip in read_clips(document)):
            found = [finding.problem for finding in findings_in(clip.scene)] if clip.scene else clip.problems
            lines += found
            print("".join(f"{line}\n" for line in found), end="", flush=True)
    sys.exit(1 if lines else 0)
