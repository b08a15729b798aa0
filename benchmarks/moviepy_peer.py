"""The zoom of layers.py, as someone would make it with MoviePy: python moviepy_peer.py RECORDING OUTPUT"""

import sys

import moviepy
import numpy as np
from PIL import Image, ImageDraw

SIZE, SECONDS = (1920, 1080), 6


def zoom(time: float) -> float:
    share = np.interp(time, [1, 2, 4, 5], [0, 1, 1, 0])
    return 1 + 0.8 * (4 * share**3 if share < 0.5 else 1 - 4 * (1 - share) ** 3)


def rounded(recording: moviepy.VideoClip) -> moviepy.VideoClip:
    corners = Image.new("L", recording.size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *recording.size), 0.03 * recording.h, 255)
    return recording.with_mask(moviepy.ImageClip(np.asarray(corners) / 255, is_mask=True, duration=SECONDS))


if __name__ == "__main__":
    recording = moviepy.VideoFileClip(sys.argv[1]).with_effects([moviepy.vfx.Loop(duration=SECONDS)])
    rows = np.linspace((0x4F, 0x6B, 0xFF), (0x1B, 0x21, 0x40), SIZE[1]).astype(np.uint8)
    caption = moviepy.TextClip(text="Write four lines.", font_size=52, color="white", bg_color="black", margin=(20, 14))
    clips = [
        moviepy.ImageClip(rows[:, None].repeat(SIZE[0], axis=1)),
        rounded(recording).resized(lambda time: 900 / recording.h * zoom(time)).with_position("center"),
        caption.with_position(("center", 950)),
    ]
    whole = moviepy.CompositeVideoClip(clips, SIZE, bg_color=(0, 0, 0)).with_duration(SECONDS)
    whole.write_videofile(sys.argv[2], fps=30, preset="veryfast", logger=None)
