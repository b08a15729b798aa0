"""Installs vfxrender from wheels alone with the lowest versions that it declares, and uses it from another folder."""

import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
_FOR_TESTS = "pytest", "hypothesis", "psutil"


def main(folder: Path) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder, check=True)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = *project["dependencies"], *project["optional-dependencies"]["heic"]
    lowest = [re.sub(r">=([^,;]+)[^;]*", r"==\1", requirement) for requirement in declared]
    run(sys.executable, "-m", "venv", "venv")
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "wheel", ROOT)
    (wheel,) = folder.glob("wheel/*.whl")
    run(python, "-m", "pip", "install", "--quiet", "--only-binary", ":all:", wheel, *lowest, *_FOR_TESTS)
    stills = "--set", "size=160x90", "--set", "output=['{name}.png']"
    run(python, "-m", "vfxrender", "batch", ROOT / "scenes", "--out-dir", "out", "--no-cache", *stills)
    small = "--size", "160x90", "--fps", "5"
    run(python, "-m", "vfxrender", "render", ROOT / "scenes/exits/door.yaml", *small, "-o", "a.mp4", "-o", "a.gif")
    tests = ROOT / "tests/assets", ROOT / "tests/preview/test_server.py"  # every reader, and the web server
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
