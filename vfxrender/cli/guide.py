"""Defines `vfxrender guide`, which prints the whole language of scenes."""

import sys


def guide() -> None:
    """Print the whole language of scenes as one page of Markdown, such as for a coding assistant."""
    from vfxrender.reference.guide import guide

    sys.stdout.buffer.write(guide().encode())
