import json
import os
import subprocess
import sys
import time

import pytest
import yaml
from PIL import Image
from support import flat, vfxrender


class Project:
    """A folder of tiny scenes, and batches run in it as a user would."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        (folder / ".git").mkdir(parents=True)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def scene(self, name, material=None, effects=(), **keys):
        box = {"mesh": "box", "material": {"unlit": True, "color": "white"} | (material or {})}
        scene = flat({"box": box | {"effects": list(effects)}}, size=32, duration=0.2, fps=10, quality="draft")
        return self.write(name, yaml.safe_dump(scene | keys))

    def endless(self, name):
        return self.scene(name, duration=40_000, size="512x512")

    def image(self, name, color):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (4, 4), color).save(self.folder / name)

    def color(self, name):
        with Image.open(self.out / name) as image:
            return image.convert("RGB").getpixel((16, 16))

    def batch(self, *arguments, paths=("scenes",), status=0, env=None):
        """The process, with its report as `scenes` and each job's status by its scene's stem as `statuses`."""
        words = *paths, "--out-dir", "out", "--jobs", 1, "--json", *arguments
        done = vfxrender("batch", *words, cwd=self.folder, env=env)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        done.scenes = json.loads(done.stdout).get("scenes", [])
        done.statuses = {_key(scene): scene["status"] for scene in done.scenes}
        return done

    def start(self, *arguments):
        command = [sys.executable, "-m", "vfxrender", "batch", "scenes", "--out-dir", "out", "--json", *arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe, text=True, start_new_session=True)

    def outputs(self):
        """Every file in the output folder but the records."""
        files = (path for path in self.out.rglob("*") if path.is_file() and path not in self.records())
        return sorted(path.relative_to(self.out).as_posix() for path in files)

    def records(self):
        return sorted(self.out.glob("_vfxrender/*.json"))

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return value


def _key(scene):
    stem = os.path.splitext(os.path.basename(scene.get("each", scene["scene"])))[0]
    return stem + (f"-{scene['variant']}" if scene["variant"] else "")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")
