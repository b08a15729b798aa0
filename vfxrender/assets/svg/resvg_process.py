"""Runs resvg as a program of its own, because a drawing can make it abort or take any amount of time.

Standard input is resvg's marshalled arguments, and standard output is a PNG file. A fault is the last line of standard
error. Nothing of vfxrender is imported, nor even `pickle`, so that it starts quickly.
"""

import marshal
import sys


def _limit(memory: int, seconds: int) -> None:
    import resource

    for kind, most in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
        ceiling = resource.getrlimit(kind)[1]
        if sys.platform == "linux" or kind != resource.RLIMIT_DATA:  # macOS does not let it be lowered
            resource.setrlimit(kind, (most if ceiling == resource.RLIM_INFINITY else min(most, ceiling), ceiling))


if __name__ == "__main__":
    import resvg_py

    if sys.platform != "win32":  # which has no such limits
        _limit(*map(int, sys.argv[1:]))
    sys.stdout.buffer.write(resvg_py.svg_to_bytes(**marshal.loads(sys.stdin.buffer.read())))
