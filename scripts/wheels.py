"""Checks that vfxrender installs without a compiler on each system and Python for which the README says so.

It resolves the dependencies from wheels alone, and installs nothing. Give it the path of uv.
"""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).absolute().parents[1]
PYTHONS = "3.11", "3.12", "3.13", "3.14"
OF_ONE_FEATURE = {"opengl-basisu", "pyavt", "rapier3d"}


class Claim(NamedTuple):
    """This is what the README says of a platform, which is named as uv names it."""

    platform: str
    pythons: tuple[str, ...] = PYTHONS
    built: tuple[str, ...] = ()  # from source, with a C++ compiler
    left_out: tuple[str, ...] = ()


CLAIMS = (
    Claim("x86_64-manylinux_2_28"),
    Claim("x86_64-pc-windows-msvc"),
    Claim("aarch64-apple-darwin"),
    Claim("x86_64-apple-darwin", PYTHONS[:3], left_out=("rapier3d",)),
    Claim("aarch64-manylinux_2_28", built=("moderngl",), left_out=("opengl-basisu",)),
    Claim("x86_64-manylinux_2_28", ("3.15",), built=("glcontext", "pyclipper"), left_out=("opengl-basisu", "pyavt")),
)


def fault_of(uv: str, claim: Claim, python: str) -> str | None:
    command = [uv, "pip", "compile", "--quiet", "--no-header", "--no-annotate", "--python", sys.executable]
    command += ["--python-platform", claim.platform, "--python-version", python, "--only-binary", ":all:"]
    command += [f"--no-binary={name}" for name in claim.built]
    done = subprocess.run([*command, "pyproject.toml"], cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr.strip()
    left_out = OF_ONE_FEATURE - {line.partition("==")[0] for line in done.stdout.splitlines()}
    return None if left_out == set(claim.left_out) else f"it leaves out {sorted(left_out)}"


def main(uv: str) -> int:
    faults = 0
    for claim in CLAIMS:
        remarks = [*(f"builds {name}" for name in claim.built), *(f"without {name}" for name in claim.left_out)]
        for python in claim.pythons:
            fault = fault_of(uv, claim, python)
            print(f"{'FAILED' if fault else 'ok':7}{claim.platform:24}{python:6}{fault or ', '.join(remarks)}".rstrip())
            faults += bool(fault)
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
