"""Unrolls the loops over lights and soft boxes for llvmpipe. The stages compute just what they did before.

Mesa leaves a loop as it is if its body is long or comes after a `discard`. llvmpipe then indexes the arrays of lights
and shadow maps lane by lane, which can take as long as all the rest of the shading.
"""

from __future__ import annotations

import re

_LOOP = re.compile(r"for \(int i = 0; i < ([A-Z_]+); i\+\+\) \{  // unrolled\n(?:.*\n)*?    \}\n")


def unrolled(text: str) -> str:
    """Unrolls the loops that are marked so. Each must stand at the top level of a function, and run to its end."""

    def copies(loop: re.Match[str]) -> str:
        count = re.search(rf"\n#define {loop[1]} (\d+)\n", text)
        if not count:
            return loop[0]
        body = loop[0].partition("{")[2]
        return "".join(f"{{ const int i = {number};{body}" for number in range(int(count[1])))

    return _LOOP.sub(copies, text)
