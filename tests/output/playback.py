"""Scenes and decoders for the tests of output. Nothing here uses vfxrender's own decoder."""

import re
import subprocess
from typing import NamedTuple

import numpy as np
import yaml
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image, ImageSequence

from vfxrender.encode.footage import Footage

CLIPS = ("mp4", "webm", "mov", "gif", "webp", "apng")
ORANGE, NAVY = (255, 136, 0), (16, 32, 80)


def slider(**keys):
    """An orange square that crosses the upper half of a navy picture, left to right, in ten frames."""
    square = {
        "mesh": "box",
        "scale": 0.6,
        "position": {"from": [-1, 0.45, 0], "to": [1, 0.45, 0]},
        "material": {"color": "#ff8800", "unlit": True},
    }
    camera = {"projection": "orthographic", "height": 2, "position": [0, 0, 10], "target": [0, 0, 0]}
    plain = {"size": "96x64", "duration": 1, "fps": 10, "background": "#102050", "ground": False, "shadows": False}
    return plain | {"camera": camera, "objects": {"square": square}} | keys


def saved(path, scene):
    path.write_text(yaml.safe_dump(scene))
    return path


def clip_of(frames, fps=10):
    height, width = frames[0].shape[:2]
    return Footage((width, height), fps, len(frames), any(f[..., 3].min() < 255 for f in frames), lambda: iter(frames))


class Played(NamedTuple):
    frames: np.ndarray  # (n, height, width, 4) integers
    seconds: list  # how long each shows
    facts: str  # what ffmpeg says of a video


def played(path, raw="rgba"):
    if path.suffix.lower() not in (".mp4", ".webm", ".mov"):
        with Image.open(path) as file:
            shown = [
                (np.array(f.convert("RGBA"), int), f.info.get("duration", 0)) for f in ImageSequence.Iterator(file)
            ]
        return Played(np.array([frame for frame, _ in shown]), [delay / 1000 for _, delay in shown], "")
    decoder = ["-c:v", "libvpx-vp9"] if path.suffix == ".webm" else []
    options = ["-vf", "showinfo,scale=flags=accurate_rnd+full_chroma_int", "-fps_mode", "passthrough"]
    command = [get_ffmpeg_exe(), *decoder, "-i", f"file:{path}", *options, "-pix_fmt", raw, "-f", "rawvideo", "-"]
    done = subprocess.run(command, capture_output=True, check=True)
    facts = done.stderr.decode(errors="replace")
    width, height = map(int, re.search(r" s:(\d+)x(\d+)", facts).groups())
    starts = [float(time) for time in re.findall(r"pts_time:(\S+)", facts)]
    minutes, seconds = re.search(r"Duration: \d+:(\d+):([\d.]+)", facts).groups()
    frames = np.frombuffer(done.stdout, np.uint8).reshape(len(starts), height, width, -1).astype(int)
    return Played(frames, np.diff([*starts, 60 * int(minutes) + float(seconds)]).tolist(), facts)


def centres(frames):
    """The x and y of the orange in each frame."""
    return np.array([np.argwhere(frame[..., 0] > 136).mean(axis=0)[::-1] for frame in frames])


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))
