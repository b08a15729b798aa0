"""How soon the preview's server has a new picture, when it is asked as its page asks."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.request import urlopen

from measures import VFXRENDER, seconds


def preview() -> Iterator[tuple[str, str, str, str]]:
    scene = Path("previewed.yaml")
    scene.write_text(text := Path("first.yaml").read_text())
    (still,) = seconds((*VFXRENDER, "render", scene, "-o", "still.png", "--device", "cpu", "--quiet"))
    command = (*VFXRENDER, "preview", scene, "--no-open", "--device", "cpu")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        address = server.stdout.readline().strip()
        scene_as_described = json.load(urlopen(f"{address}describe", b'{"edits": []}'))
        controls = (control for section in scene_as_described["sections"] for control in section["controls"])
        swirl = next(one["address"] for one in controls if one["path"] == "objects.hero.effects.0.swirl")

        def frame(number: int, *edits: tuple[list[object], float], draft: bool = True) -> None:
            given = [{"id": "1", "action": "set", "address": where, "value": value} for where, value in edits]
            body = {"edits": given, "lists": scene_as_described["lists"], "number": number, "draft": draft}
            urlopen(f"{address}frame", json.dumps(body).encode()).read()

        def saved(turn: int) -> None:
            revision = json.load(urlopen(f"{address}changes"))["revision"]
            scene.write_text(f"{text}    rotation: [0, {10 + turn}, 0]\n")
            urlopen(f"{address}changes?since={revision}").read()
            frame(45)

        actions: dict[str, Callable[[int], None]] = {
            "a scrub": lambda turn: frame(10 + 7 * turn),
            "a scrub, the exact frame": lambda turn: frame(10 + 7 * turn, draft=False),
            "an effect's slider": lambda turn: frame(45, (swirl, 1 + turn)),
            "saving the file": saved,
        }
        frame(45), frame(45, draft=False)  # as the page does when it opens
        try:
            for name, action in actions.items():
                times = []
                for turn in range(9):
                    began = time.perf_counter()
                    action(turn)
                    times.append(time.perf_counter() - began)
                own = statistics.median(times)
                yield f"Preview after {name}", f"{own:.2f} s", f"a still: {still:.2f} s", f"{own / still:.2f}x the time"
        finally:
            server.terminate()
