"""What playing a 1080p recording costs, in time and in memory."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from imageio_ffmpeg import get_ffmpeg_exe
from measures import Command, cpu_seconds, peak_megabytes, run

FFMPEG = (get_ffmpeg_exe(), "-v", "error", "-y")
_RECORDING = Path(__file__).resolve().parents[1] / "scenes/assets/recording.mp4"
_H264 = ("-preset", "veryfast", "-crf", "28", "-pix_fmt", "yuv420p")


def _drawing(name: str, mesh: object, duration: float) -> Command:
    """Draws a 720p card that turns a little, so that a still is drawn again each frame as well.

    Nothing is encoded, since x264 takes longer over a moving picture however that was made.
    """
    card = {"mesh": mesh, "rotation": {"from": [0, -10, 0], "to": [0, 10, 0]}}
    Path(f"{name}.yaml").write_text(json.dumps({"duration": duration, "fps": 30, "objects": {"card": card}}))
    return sys.executable, "-c", f"import vfxrender\nfor _ in vfxrender.frames('{name}.yaml', device='cpu'): pass"


def video() -> Iterator[tuple[str, str, str, str]]:
    pattern = ("-f", "lavfi", "-i", "testsrc2=size=1920x1080:rate=30:duration=10")
    run([*FFMPEG, *pattern, *_H264, "short.mp4"])
    run([*FFMPEG, "-stream_loop", "59", "-i", "short.mp4", "-c", "copy", "long.mp4"])
    run([*FFMPEG, "-i", "short.mp4", "-frames:v", "1", "still.png"])
    run([*FFMPEG, "-i", "short.mp4", "-t", "3", "-vf", "scroll=0.003:0.002", *_H264, "moving.mp4"])
    run([*FFMPEG, "-i", str(_RECORDING), "-t", "3", "-vf", "scale=1920:1080", *_H264, "screen.mp4"])

    kinds = {"screen.mp4": "screen recording", "short.mp4": "test pattern", "moving.mp4": "scrolling test pattern"}
    for file, kind in kinds.items():
        decode = (*FFMPEG, "-i", file, "-t", "3", "-pix_fmt", "rgba", "-f", "null", "-")
        playing, still, theirs = cpu_seconds(_drawing("playing", file, 3), _drawing("still", "still.png", 3), decode)
        job, added = f"What a 1080p {kind} adds to a still card, 90 frames", playing - still
        yield job, f"{added:.2f} CPU s", f"ffmpeg to RGBA: {theirs:.2f} CPU s", f"{added / theirs:.1f}x the time"

    sources = {"video": "long.mp4", "trim": [590, 600]}, "short.mp4"
    long, short = (peak_megabytes(_drawing("playing", mesh, 1)) for mesh in sources)
    yield (
        "Peak memory, the end of a ten-minute video",
        f"{long:.0f} MB",
        f"ten seconds: {short:.0f} MB",
        f"{long / short:.2f}x",
    )
