"""Draws the example scenes' pictures and model: python scripts/assets.py"""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vfxrender.assets.text.files import default_font

FOLDER = Path(__file__).parent.parent / "scenes" / "assets"


def screenshot() -> Image.Image:
    """A made-up dashboard, drawn at twice its size for smooth edges."""
    image = Image.new("RGBA", (2400, 1500))
    draw = ImageDraw.Draw(image)

    def text(x: float, y: float, words: str, size: int, color: str) -> None:
        draw.text((x, y), words, color, ImageFont.truetype(io.BytesIO(default_font()), size))

    draw.rounded_rectangle((0, 0, 2399, 1499), 36, "#f4f6fb")
    draw.rounded_rectangle((0, 0, 480, 1499), 36, "#1b2140", corners=(True, False, False, True))
    for index, color in enumerate(("#ff5f57", "#febc2e", "#28c840")):
        draw.circle((64 + 56 * index, 64), 17, color)
    draw.rounded_rectangle((32, 176, 448, 276), 20, "#4f6bff")
    for index, word in enumerate(("Overview", "Clips", "Batches", "Workers", "Settings")):
        text(72, 198 + 124 * index, word, 48, "#aab3d9" if index else "white")
    text(560, 70, "Render queue", 88, "#1b2140")
    tiles = (("Rendered", "1,284", "#4f6bff"), ("Cached", "96%", "#12b886"), ("Failed", "0", "#f76b4a"))
    for index, (title, figure, color) in enumerate(tiles):
        x = 560 + 600 * index
        draw.rounded_rectangle((x, 230, x + 560, 560), 28, "white", "#dfe3f0", 3)
        text(x + 44, 268, title, 48, "#6b7394")
        text(x + 44, 350, figure, 140, color)
    draw.rounded_rectangle((560, 610, 2320, 1420), 28, "white", "#dfe3f0", 3)
    text(604, 648, "Frames a day", 48, "#6b7394")
    for index in range(16):
        x, height = 620 + 104 * index, 170 + 24 * index + 70 * np.sin(1.3 * index)
        draw.rounded_rectangle((x, 1370 - height, x + 72, 1370), 14, "#f76b4a" if index == 15 else "#4f6bff")
    return image.reduce(2)


def stripes() -> Image.Image:
    colors = np.array([(240, 72, 52), (255, 246, 232), (255, 176, 46), (255, 246, 232), (38, 96, 224), (255, 246, 232)])
    return Image.fromarray(np.tile(np.repeat(colors, 128, axis=0), (8, 1, 1)).astype(np.uint8))


def ring(outer: np.ndarray, inner: float, low: float, high: float) -> np.ndarray:
    """The quads of a flat part about y, from its outer radius at each of some even angles."""
    turn = np.arange(len(outer)) / len(outer) * 2 * np.pi
    corners = ((outer, low), (outer, high), (inner, high), (inner, low))
    loops = [np.c_[radius * np.sin(turn), np.full(len(turn), y), radius * np.cos(turn)] for radius, y in corners]
    pairs = zip(loops, loops[1:] + loops[:1], strict=True)
    return np.concatenate([np.stack([a, np.roll(a, -1, 0), np.roll(b, -1, 0), b], axis=1) for a, b in pairs])


def gearbox() -> tuple[str, str]:
    """A planetary gear, as the text of an OBJ file and of its MTL file."""

    def teeth(count: int, radius: float) -> np.ndarray:
        return np.tile(radius + 0.028 * np.array([-1, -1, -0.1, 1, 1, -0.1]), count)

    def circle(radius: float, count: int = 48) -> np.ndarray:
        return np.full(count, radius)

    parts = [
        ("base", "paint", ring(circle(0.62, 64), 0.1, -0.25, -0.17)),
        ("bearing", "steel", ring(circle(0.3), 0.07, -0.15, -0.07)),
        ("sun", "brass", ring(teeth(12, 0.18), 0.06, -0.05, 0.05)),
        ("carrier", "steel", ring(0.3 + 0.13 * np.cos(np.arange(72) * np.pi / 12), 0.06, 0.08, 0.12)),
        ("cover", "paint", ring(circle(0.24), 0.06, 0.15, 0.21)),
        ("nut", "brass", ring(circle(0.12, 6), 0.06, 0.23, 0.31)),
    ]
    for index in range(3):
        place = 0.365 * np.array([np.sin(index * 2 * np.pi / 3), 0, np.cos(index * 2 * np.pi / 3)])
        parts.append((f"planet{index}", "coral", ring(teeth(12, 0.18), 0.05, -0.05, 0.05) + place))
    lines, first = ["mtllib gearbox.mtl"], 1
    for name, material, quads in parts:
        points, corners = np.unique(quads.reshape(-1, 3).round(4) + 0.0, axis=0, return_inverse=True)
        lines += [f"o {name}", f"usemtl {material}", *("v {:g} {:g} {:g}".format(*point) for point in points)]
        lines += ["f {} {} {} {}".format(*quad) for quad in corners.reshape(-1, 4) + first]
        first += len(points)
    finishes = {"paint": ("0.16 0.24 0.5", 0), "coral": ("0.95 0.42 0.29", 0)}
    finishes |= {"steel": ("0.85 0.87 0.9", 1), "brass": ("1 0.8 0.45", 1)}
    materials = [f"newmtl {name}\nKd {color}\nPm {metal}\nPr 0.35\n" for name, (color, metal) in finishes.items()]
    return "\n".join(lines) + "\n", "\n".join(materials)


if __name__ == "__main__":
    screenshot().save(FOLDER / "dashboard.png", optimize=True)
    stripes().save(FOLDER / "stripes.png", optimize=True)
    for suffix, content in zip((".obj", ".mtl"), gearbox(), strict=True):
        (FOLDER / "gearbox").with_suffix(suffix).write_text(content)
