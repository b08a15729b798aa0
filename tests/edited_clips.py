"""Makes small random clips of shots and edits them at random, to compare cached renders with fresh ones.

Run it to try more seeds than the tests do: python tests/edited_clips.py FIRST LAST
"""

import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from recordings import numbered, tone, write_sound, write_video

import vfxrender

COLORS = ("white", "navy", "teal", "tan", "black")
TINT = """/*---
space: picture
---*/
vec4 picture(vec2 uv, Params params) {{ return color_at(uv) * vec4(1, {}, 1, 1); }}
"""


class Clip:
    """A clip's keys, and its files in `folder`. Every choice comes from the seed."""

    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        for write in self.FILES:
            write(self)
        self.keys = {"size": "48x32", "fps": 10, "quality": "draft", "shots": [self.shot() for _ in range(3)]}
        self.outputs = self.pick(["a.apng"], ["{frame}.png"], ["a.mp4"], ["a.gif", "a.webm", "still.png"])
        for name in self.random.sample(sorted(self.OWN), 2):
            self.keys[name] = self.OWN[name](self)

    def pick(self, *choices):
        return self.random.choice(choices)

    def file(self, name):
        return str(self.folder / name)

    def times(self):
        spans = (0, "100%"), (0, 0.3), (0.25, 0.5), (0.4, 0.7), (0.6, "100%"), ("50%", "80%")
        return dict(zip(("start", "end"), self.pick(*spans), strict=True))

    def moving(self, low, high):
        listening = {"expr": f"{low} + {high - low} * sound()"}
        return self.pick(low, high, {"from": low, "to": high}, {"expr": f"{low} + {high - low} * t / 9"}, listening)

    def shot(self, depth=0):
        shot = {"duration": self.pick(0.45, 0.5, 0.6, 0.8), "background": self.pick(*COLORS)}
        if not depth and self.random.random() < 0.15:
            word = self.pick("shots", "panes")
            return {word: [self.shot(1), self.shot(1)]} | self.pick({}, {"captions": self.pick("a", "b")})
        return shot | self.pick(
            {"background": {"from": self.pick(*COLORS), "to": self.pick(*COLORS)}},
            {"background": {"image": self.file("still.png")}},
            {"background": {"video": self.file("film.mp4")}},
            {"objects": {"a": {"mesh": "box", "scale": self.moving(0.5, 1)}}, "ground": False, "shadows": False},
            {"layers": {"a": {"text": self.pick("A", "B"), "size": 500, "opacity": self.moving(0.3, 1)}}},
            {"post": [self.file("tint.glsl")]},
        )

    def transition(self):
        return self.pick("cut", *({name: {"duration": self.pick(0.1, 0.2)}} for name in ("fade", "push", "wipe")))

    def captions(self):
        def one():
            text = {"text": self.pick("a", "b", "a\nb"), "size": self.pick(0.2, 0.4), "fade": self.pick(0, 0.2)}
            return text | self.times() | self.pick({}, {"background_opacity": self.moving(0.2, 1)})

        return [one() for _ in range(self.pick(1, 2, 3))]

    def layers(self):
        dot = {"ellipse": [400, 400], "at": [self.pick(300, 900), 500], "scale": self.moving(0.5, 1)} | self.times()
        path = {"line": [[0, 0], [self.pick(900, 1500), 900]], "stroke_width": 60, "end": 0.1}
        follower = {"text": "I", "size": 600, "follow": "path"} | self.times()
        return self.pick(
            {"dot": dot}, {"word": {"text": "W", "size": 700} | self.times()}, {"path": path, "i": follower}
        )

    def _image(self):
        Image.new("RGB", (4, 4), self.pick(*COLORS)).save(self.file("still.png"))

    def _video(self):
        path, frames = self.folder / "film.mp4", numbered(12)[self.pick(0, 2, 4) :][:8]
        path.unlink(missing_ok=True)
        write_video(path, frames, "-pix_fmt", "yuv420p", rate=10)

    def _sound(self):
        samples = tone(1.5)
        write_sound(self.folder / "music.wav", (samples.T * np.linspace(*self.pick((0, 1), (1, 0)), len(samples))).T)

    def _effect(self):
        value = self.pick("0.2", "0.7", "clock.phase", "clock.duration / 4.0")
        (self.folder / "tint.glsl").write_text(TINT.format(value))

    def _cues(self):
        cues = (f"{n + 1}\n00:00:0{n},200 --> 00:00:0{n},700\n{self.pick('one', 'two')}\n" for n in range(2))
        (self.folder / "cues.srt").write_text("\n".join(cues))

    FILES = (_image, _video, _sound, _effect, _cues)
    OWN = {  # noqa: RUF012
        "captions": captions,
        "layers": layers,
        "subtitles": lambda c: {"file": c.file("cues.srt"), "size": 400, "start": c.pick(0, 0.2)},
        "post": lambda c: [c.pick(c.file("tint.glsl"), {"vignette": {"strength": c.moving(0.3, 1)}}, "outline")],
        "audio": lambda c: {"file": c.file("music.wav"), "start": c.pick(0, 0.3)},
        "loop": lambda c: c.pick(False, True, "pingpong"),
        "seed": lambda c: c.pick(0, 1),
        "motion_blur": lambda c: c.pick(0, 1),
        "font": lambda c: c.pick("inter", "mono"),
        "fps": lambda c: c.pick(10, 12),
        "transition": transition,
    }

    def edit(self):
        """Makes one change, and names it."""
        shots, index = self.keys["shots"], self.random.randrange(len(self.keys["shots"]))
        kind = self.pick("file", "file", "own", "own", "drop", "shot", "length", "order", "add", "remove", "transition")
        present = sorted(self.OWN.keys() & self.keys.keys())
        if kind == "file":
            self.pick(*self.FILES)(self)
        elif kind == "own":
            name = self.pick(*sorted(self.OWN), *present * 3)
            self.keys[name] = self.OWN[name](self)
        elif kind == "drop" and (name := self.pick(*present)) != "fps":
            del self.keys[name]
        elif kind == "shot":
            shots[index] = self.shot()
        elif kind == "length" and "duration" in shots[index]:
            shots[index]["duration"] = self.pick(0.45, 0.5, 0.6, 0.8)
        elif kind == "order":
            self.random.shuffle(shots)
        elif kind == "remove" and len(shots) > 3:
            del shots[index]
        elif kind == "transition":
            shots[index]["transition"] = self.transition()
        else:
            shots.insert(index, self.shot())
        return kind

    def render(self, **options):
        """Gives the bytes of every file, and the number of frames that were drawn."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        report = vfxrender.render(self.keys, [self.folder / "out" / name for name in self.outputs], jobs=1, **options)
        return {one.path.name: one.path.read_bytes() for one in report.outputs}, report.frames_drawn


def compare(seed, folder, edits):
    """Gives the frames that were drawn after the edits with the cache, and without it."""
    clip, totals, history = Clip(seed, folder), np.zeros(2, int), []
    clip.render()
    for _ in range(edits):
        history.append(clip.edit())
        (cached, drawn), (fresh, every) = clip.render(), clip.render(cache=False)
        assert cached == fresh, f"seed {seed}, after {history}: {clip.keys}"
        totals += drawn, every
    return totals


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["VFXRENDER_CACHE"] = folder
            print(seed, "drew {} of {} frames".format(*compare(seed, Path(folder), 6)), flush=True)
