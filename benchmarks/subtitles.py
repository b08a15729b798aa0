"""How the time of a frame grows with the number of cues, and what listening to the sound adds to `check`."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, cpu_seconds

import vfxrender
from vfxrender.source import open_source

Row = tuple[str, str, str, str]
_FRAMES = 90


def _scene(cues: int) -> Path:
    """The clip shows the middle cue, which is the same however many there are."""
    stamps = [
        f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02},000" for second in range(0, 3 * cues + 1, 3)
    ]
    texts = (f"Cue number {number - cues // 2} has a few words to light up" for number in range(cues))
    blocks = (
        f"{number + 1}\n{stamps[number]} --> {stamps[number + 1]}\n{text}\n\n" for number, text in enumerate(texts)
    )
    Path(f"{cues}.srt").write_text("".join(blocks))
    keys = f"{{file: {cues}.srt, start: {-3 * (cues // 2)}, highlight: gold}}"
    (path := Path(f"cues{cues}.yaml")).write_text(f"size: 1080x1920\nbackground: teal\nsubtitles: {keys}\n")
    return path


def _milliseconds(path: Path) -> float:
    source = open_source(vfxrender.load(path))
    source.frame(_FRAMES - 1)
    began = time.process_time()
    for _ in source.frames(range(_FRAMES)):
        pass
    return (time.process_time() - began) / _FRAMES * 1000


def subtitles() -> Iterator[Row]:
    paths = _scene(1000), _scene(1)
    many, one = map(statistics.median, zip(*([_milliseconds(path) for path in paths] for _ in range(5)), strict=True))
    yield (
        "A 1080x1920 frame, of 1,000 cues",
        f"{many:.2f} CPU ms",
        f"Of one cue: {one:.2f} CPU ms",
        f"{many / one:.2f}x",
    )


def listening() -> Iterator[Row]:
    music = Path(__file__).parents[1] / "scenes" / "teaser" / "music.ogg"
    for seconds in (15, 180):
        for name, expression in (("heard", "sound(40, 120) + beat()"), ("unheard", "sin(t)")):
            keys = f'duration: {seconds}\naudio: {{file: {music}, loop: true}}\nexposure: {{expr: "{expression}"}}\n'
            Path(f"{name}.yaml").write_text(keys)
        heard, unheard = cpu_seconds(*((*VFXRENDER, "check", f"{name}.yaml") for name in ("heard", "unheard")))
        job = f"`check` of {seconds} s that move to music"
        yield job, f"{heard:.2f} CPU s", f"Not listening: {unheard:.2f} CPU s", f"{heard / unheard:.2f}x"
