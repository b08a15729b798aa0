"""Makes the example scenes' screen recording, in which a scene is typed and rendered: python scripts/recording.py

The clip in its player is a real render of that scene. It needs the font DejaVu Sans Mono (fonts-dejavu-core).
"""

import io
import re
import subprocess
from pathlib import Path

import numpy as np
import yaml
from PIL import Image, ImageDraw, ImageFont

from vfxrender.assets.text.files import default_font
from vfxrender.document.document import Document
from vfxrender.source import open_source
from vfxrender.workers.ffmpeg import executable

PATH = Path(__file__).parent.parent / "scenes" / "assets" / "recording.mp4"
SIZE, FPS, SECONDS = (1280, 800), 30, 6
SCENE = "objects:\n  hero:\n    mesh: knot\n    effects: [black_hole]"
COMMAND = "vfxrender render scene.yaml"
TYPING, COMMANDING, RENDERING, PLAYING = (0.2, 1.7), (1.85, 2.4), (2.5, 2.9), (3.0, 6.0)  # seconds
EDITOR, TERMINAL, PLAYER = (32, 32, 712, 452), (32, 484, 1248, 768), (744, 32, 1248, 452)
BAR = 56  # the height of a window's title bar
DESK, WINDOW, TITLE = "#0d1020", "#191e36", "#252c4d"
TEXT, DIM, KEY, VALUE, GREEN = "#eef1ff", "#7780ab", "#8fb0ff", "#ff9573", "#4fe0a5"
MONO = ImageFont.truetype("DejaVuSansMono.ttf", 38)
LABEL = ImageFont.truetype(io.BytesIO(default_font()), 25)


def share(time: float, stretch: tuple[float, float]) -> float:
    return float(np.clip((time - stretch[0]) / (stretch[1] - stretch[0]), 0, 1))


def desk() -> Image.Image:
    """The three empty windows, drawn at twice their size for smooth edges."""
    image = Image.new("RGB", (2 * SIZE[0], 2 * SIZE[1]), DESK)
    draw, windows = ImageDraw.Draw(image), {"scene.yaml": EDITOR, "Terminal": TERMINAL, "scene.mp4": PLAYER}
    for left, top, right, bottom in 2 * np.array(list(windows.values())):
        draw.rounded_rectangle((left, top, right, bottom), 32, WINDOW)
        draw.rounded_rectangle((left, top, right, top + 2 * BAR), 32, TITLE, corners=(True, True, False, False))
        for index, color in enumerate(("#ff5f57", "#febc2e", "#28c840")):
            draw.circle((left + 60 + 52 * index, top + BAR), 15, color)
    image = image.reduce(2)
    for title, (left, top, right, _) in windows.items():
        ImageDraw.Draw(image).text(((left + right) / 2, top + BAR / 2), title, "#b9c1e8", LABEL, "mm")
    return image


def write(draw: ImageDraw.ImageDraw, x: float, y: float, runs: list[tuple[str, str]], cursor: bool = False) -> None:
    for words, color in runs:
        draw.text((x, y), words, color, MONO, "lm")
        x += MONO.getlength(words)
    if cursor:
        draw.rectangle((x + 2, y - 22, x + 6, y + 22), TEXT)


def editor(draw: ImageDraw.ImageDraw, time: float) -> None:
    lines = SCENE[: round(len(SCENE) * share(time, TYPING))].split("\n")
    for index, line in enumerate(lines):
        name, colon, value = re.fullmatch(r"([^:]*)(:?)(.*)", line).groups()
        runs = [(f"{index + 1} ", DIM), (name, KEY), (colon, DIM), (value, VALUE)]
        is_last = index == len(lines) - 1 and time < COMMANDING[0]
        write(draw, EDITOR[0] + 28, EDITOR[1] + BAR + 74 + 70 * index, runs, is_last)


def terminal(draw: ImageDraw.ImageDraw, time: float) -> None:
    x, y = TERMINAL[0] + 28, TERMINAL[1] + BAR + 66
    typed = COMMAND[: round(len(COMMAND) * share(time, COMMANDING))]
    write(draw, x, y, [("$ ", GREEN), (typed, TEXT)], COMMANDING[0] <= time < RENDERING[0])
    if time >= PLAYING[0]:
        write(draw, x, y + 76, [("wrote ", DIM), ("scene.mp4", GREEN), (": 1280x720, 90 frames", DIM)])
    elif time >= RENDERING[0]:
        for length, color in ((1, TITLE), (share(time, RENDERING), GREEN)):
            draw.rounded_rectangle((x, y + 68, x + 16 + 840 * length, y + 84), 8, color)
        write(draw, x + 890, y + 76, [(f"{round(90 * share(time, RENDERING))}/90", DIM)])


def main() -> None:
    corner, size = (
        (PLAYER[0] + 12, PLAYER[1] + BAR + 12),
        (PLAYER[2] - PLAYER[0] - 24, PLAYER[3] - PLAYER[1] - BAR - 24),
    )
    clip, empty = open_source(Document.open(yaml.safe_load(SCENE)).scene(), size, FPS), desk()
    rounded = Image.new("L", size)
    ImageDraw.Draw(rounded).rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), 8, 255)
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*SIZE), "-framerate", str(FPS), "-i", "-"]
    colors = ["-vf", "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p", "-colorspace", "bt709"]
    codec = ["-c:v", "libx264", "-preset", "slow", "-crf", "20", "-g", "90", "-fflags", "+bitexact"]
    with subprocess.Popen(
        [executable(), "-v", "error", *source, *colors, *codec, "-y", PATH], stdin=subprocess.PIPE
    ) as out:
        for time in np.arange(SECONDS * FPS) / FPS:
            image = empty.copy()
            editor(draw := ImageDraw.Draw(image), time)
            terminal(draw, time)
            if time >= PLAYING[0]:
                image.paste(Image.fromarray(clip.frame(round((time - PLAYING[0]) * FPS))), corner, rounded)
            out.stdin.write(image.tobytes())


if __name__ == "__main__":
    main()
