"""Small videos and sounds for the tests, made with ffmpeg. A video's frames show their own numbers."""

import struct
import subprocess
import wave

import numpy as np

from vfxrender.workers.ffmpeg import executable

RATE = 48_000
H264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "12", "-pix_fmt", "yuv420p")


def ffmpeg(*arguments, data=None):
    command = [executable(), "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=data, check=True, stdout=subprocess.PIPE).stdout


def numbered(count, size=(64, 32)):
    """Frames whose eight stripes, from the left, are the bits of their numbers."""
    bits = (np.arange(count)[:, None] >> (np.arange(size[0]) * 8 // size[0])) & 1
    frames = np.full((count, size[1], size[0], 4), 255, np.uint8)
    frames[..., :3] = 255 * bits[:, None, :, None]
    return frames


def number_in(pixels):
    """Reads the number of a picture that is filled by such a frame. A blend of two frames is refused."""
    height, width = pixels.shape[:2]
    stripes = pixels[height // 2, (2 * np.arange(8) + 1) * width // 16, 1].astype(int)
    assert (np.abs(stripes - 128) > 100).all(), stripes
    return int((stripes > 128) @ (1 << np.arange(8)))


def write_video(path, frames, *options, rate=30):
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    source = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", size, "-framerate", rate, "-i", "-"]
    ffmpeg(*source, *options, path, data=frames.tobytes())
    return path


def write_sound(path, samples, rate=RATE):
    """Writes a WAV file from numbers between -1 and 1, as (samples,) or (samples, channels)."""
    samples = np.asarray(samples).reshape(len(samples), -1)
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(np.rint(samples * 32767).astype("<i2").tobytes())
    return path


def tone(seconds, hertz=440, level=0.5, rate=RATE):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def heard(path):
    """Decodes a file's sound, as (samples, 2)."""
    return np.frombuffer(ffmpeg("-i", path, "-map", "0:a", "-ar", RATE, "-f", "f32le", "-"), "<f4").reshape(-1, 2)


def set_edits(path, *edits):
    """Gives each track of an MP4 or MOV that ffmpeg wrote an edit list, of (from, to) in seconds. None is a pause."""

    def rewritten(data, scale=0):
        boxes = []
        while data:
            length, kind = struct.unpack(">I4s", data[:8])
            body, data = data[8:length], data[length:]
            if kind == b"mvhd":
                scale = int.from_bytes(body[12:16])
            elif kind == b"moov":
                body = rewritten(body)
            elif kind == b"trak":
                ticks = int.from_bytes(body.partition(b"mdhd")[2][12:16])
                body = rewritten(body, (scale, ticks, int.from_bytes(body.partition(b"elst")[2][12:16])))
            elif kind == b"edts":
                movie, ticks, delay = scale
                rows = [(b - (a or 0), -1 if a is None else delay + round(a * ticks)) for a, b in edits]
                table = b"".join(struct.pack(">Iii", round(span * movie), begin, 65536) for span, begin in rows)
                body = struct.pack(">I4sII", 16 + len(table), b"elst", 0, len(rows)) + table
            boxes.append(struct.pack(">I4s", 8 + len(body), kind) + body)
        return b"".join(boxes)

    path.write_bytes(rewritten(path.read_bytes()))
    return path
