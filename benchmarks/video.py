"""What playing a 1080p recording costs, in time and in memory."""

import json
from collections.abc import Iterator
from pathlib import Path

from imageio_ffmpeg import get_ffmpeg_exe
from measures import VFXRENDER, Command, cpu_seconds, peak_megabytes, run

FFMPEG = (get_ffmpeg_exe(), "-v", "error", "-y")


def _render(name: str, mesh: object, duration: float, *more: str) -> Command:
    """Writes a 720p scene of a card that turns a little, so that a still is drawn again each frame as well."""
    card = {"mesh": mesh, "rotation": {"from": [0, -10, 0], "to": [0, 10, 0]}}
    Path(f"{name}.yaml").write_text(json.dumps({"duration": duration, "objects": {"card": card}}))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", f"{name}.mp4", "--device", "cpu", "--jobs", "1", *more)


def video() -> Iterator[tuple[str, str, str, str]]:
    pattern = ("-f", "lavfi", "-i", "testsrc2=size=1920x1080:rate=30:duration=10")
    run([*FFMPEG, *pattern, "-preset", "veryfast", "-crf", "28", "-pix_fmt", "yuv420p", "short.mp4"])
    run([*FFMPEG, "-stream_loop", "59", "-i", "short.mp4", "-c", "copy", "long.mp4"])
    run([*FFMPEG, "-i", "short.mp4", "-frames:v", "1", "still.png"])

    decode = (*FFMPEG, "-i", "short.mp4", "-t", "5", "-pix_fmt", "rgba", "-f", "null", "-")
    playing, still, decoding = cpu_seconds(_render("playing", "short.mp4", 5), _render("still", "still.png", 5), decode)
    added = playing - still
    job = "What a 1080p video adds to a still card, 150 frames"
    yield job, f"{added:.2f} CPU s", f"ffmpeg to RGBA: {decoding:.2f} CPU s", f"{added / decoding:.1f}x the time"

    sources = {"video": "long.mp4", "trim": [590, 600]}, "short.mp4"
    long, short = (peak_megabytes(_render("playing", mesh, 1)) for mesh in sources)
    yield (
        "Peak memory, the end of a ten-minute video",
        f"{long:.0f} MB",
        f"ten seconds: {short:.0f} MB",
        f"{long / short:.2f}x",
    )
