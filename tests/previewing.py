"""A running `vfxrender preview` with its page in a browser, and a stand-in for both."""

import base64
import io
import json
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
from PIL import Image

from vfxrender.preview import tasks
from vfxrender.preview.edits import edits_from_json
from vfxrender.preview.subject import Subject
from vfxrender.preview.workspace import Workspace


@contextmanager
def previewing(scene, *arguments):
    """Gives the process and the page's address."""
    command = [sys.executable, "-m", "vfxrender", "preview", str(scene), "--no-open", *arguments]
    with subprocess.Popen(
        command, cwd=scene.parent, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), server.stderr.read()
            yield server, address
        finally:
            server.terminate()
            server.wait(60)


def look_of(page):
    """The page counts the changes to its scene. This is the count at the picture that it shows."""
    return int(page.evaluate("() => document.getElementById('picture').dataset.look") or -1)


def exact_picture(page, after=-1, frame=None):
    """Waits for an exact frame of a later look than `after`, and gives its pixels."""
    page.wait_for_function(
        """([after, frame]) => {
            const shown = document.getElementById("picture").dataset;
            return shown.isExact === "true" && +shown.look > after && (frame === null || +shown.frame === frame);
        }""",
        arg=[after, frame],
    )
    url = page.evaluate("() => document.getElementById('picture').toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGBA")).astype(int)


def after(page, action):
    """Gives the exact picture that follows a change."""
    look = look_of(page)
    action()
    return exact_picture(page, look)


def control(page, path):
    """Opens its section, and gives the row of one control."""
    page.wait_for_selector("#sections details")
    page.evaluate(
        """(path) => document.querySelectorAll("#sections details").forEach((one) => {
            one.open ||= path.startsWith(one.dataset.section.replace(/picture$/, ""));
        })""",
        path,
    )
    return page.locator(f'.control[data-path="{path}"]')


class Desk:
    """Edits a scene as the page does, but in this process. Its methods are named by the paths that the page shows."""

    def __init__(self, path, variant=None, sets=(), effects=()):
        tasks._WORKSPACE = Workspace()
        self.subject, self.edits, self.lists, self._count = Subject(path, sets, "auto", effects, variant), [], {}, 0
        self.look()

    def ask(self, task, *arguments):
        edits = edits_from_json(self.edits, self.lists)
        answer = task(self.subject._replace(edits=edits), *arguments, None)
        if answer.error:
            raise answer.error
        return answer.value

    def look(self, **choice):
        self.subject = self.subject._replace(**choice)
        self.scene = json.loads(json.dumps(self.ask(tasks.describe)))
        self.lists |= self.scene["lists"]
        self.edits = [one for edit in self.edits if (one := edit | self.scene["edits"][edit["id"]])["state"] != "idle"]
        self.sections = {section["path"]: section for section in self.scene["sections"]}
        self.controls = {one["path"]: one for section in self.scene["sections"] for one in section["controls"]}

    def edit(self, action, address, **fields):
        self._count += 1
        self.edits.append({"id": str(self._count), "action": action, "address": address} | fields)
        self.edits[-1]["variant"] = self.scene["variant"]
        self.look()

    def set(self, path, value, **fields):
        given = self.controls[path]
        self.edit("set", given["address"], value=value, was=given["was"], seed=given["seed"], **fields)

    def add(self, path, value, **fields):
        self.edit("add", self.sections[path]["address"], value=value, **fields)

    def remove(self, path):
        self.edit("remove", self.sections[path]["address"], was=self.sections[path]["was"])

    def move_up(self, path):
        listed, _, index = path.rpartition(".")
        self.edit("move", self.sections[path]["address"], before=self.sections[f"{listed}.{int(index) - 1}"]["address"])

    def write(self, text):
        self.subject.path.write_text(text)
        self.look()

    def troubles(self):
        return [edit["trouble"] for edit in self.edits if edit["trouble"]]

    def drop_troubled(self):
        self.edits = [edit for edit in self.edits if not edit["trouble"]]
        self.look()

    def save(self):
        saved = self.ask(tasks.save)
        self.edits = [edit | {"isSaved": edit["id"] in saved} for edit in self.edits]
        self.look()
        return self.subject.path.read_bytes()
