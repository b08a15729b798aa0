"""Prints the table of docs/performance.md: python benchmarks/run.py [ROW...]"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import batch
import model
import numpy as np
from cache import cache_rows, cache_teaser
from checking import checking
from cluster import cluster
from commits import COMMIT, with_commit
from crowds import crowds
from examples import examples
from fidelity import fidelity
from finishes import finishes
from gpu_examples import gpu_examples, gpu_teaser
from imageio_ffmpeg import get_ffmpeg_exe
from labels import labels
from layers import layers
from materials import materials
from measures import VFXRENDER, Command, decoded, peak_megabytes, psnr, run, seconds, ssim
from particles import particles
from physics import physics
from pieces import pieces
from PIL import Image
from playing import playing
from preview import preview
from shots import shots
from subtitles import listening, subtitles
from tables import tables
from terminals import terminals
from video import video

HERE = Path(__file__).absolute().parent
Row = tuple[str, str, str, str]  # the job, ours, the comparison's, and their ratio
SMALL = ("--size", "640x360", "--fps", "25")
FULL = ("--size", "1280x720", "--fps", "30")
BT709 = "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p"


def render(scene: str, output: str, *more: str, device: str = "cpu") -> Command:
    return (*VFXRENDER, "render", f"{scene}.yaml", "-o", output, "--device", device, "--json", "--quiet", *more)


def peer(*arguments: str) -> Command:
    return (sys.executable, HERE / "peers.py", *arguments)


def faster(job: str, ours: Command, name: str, theirs: Command) -> Row:
    own, other = seconds(ours, theirs)
    return job, f"{own:.2f} s", f"{name}: {other:.2f} s", f"{other / own:.2f}x as fast"


def exact_frames(scene: str, *more: str) -> tuple[list[Path], list[np.ndarray]]:
    shutil.rmtree("exact", ignore_errors=True)
    run(render(scene, "exact/{frame}.png", *more))
    paths = sorted(Path("exact").glob("*.png"))
    return paths, [np.asarray(Image.open(path).convert("RGB")) for path in paths]


def mp4() -> Iterator[Row]:
    theirs = peer("pyvista", "peer.mp4", "1280x720", "120", "30")
    yield faster("Turntable, 720p MP4, 120 frames", render("turntable", "own.mp4"), "PyVista", theirs)


def gif() -> Iterator[Row]:
    theirs = peer("pyvista", "peer.gif", "640x360", "100", "25")
    yield faster("Turntable, 640x360 GIF, 100 frames", render("turntable", "own.gif", *SMALL), "PyVista", theirs)


def gif_bytes() -> Iterator[Row]:
    if not shutil.which("gifski"):
        yield "That GIF's size", "", "gifski is not installed", ""
        return
    paths, exact = exact_frames("turntable", *SMALL)
    run(render("turntable", "own.gif", *SMALL))
    run(["gifski", "--quiet", "--quality", "90", "--fps", "25", "--width", "640", "-o", "peer.gif", *paths])
    sizes, texts = [], []
    for path in ("own.gif", "peer.gif"):
        frames = list(decoded(path, (640, 360), 25))
        sizes.append(os.path.getsize(path))
        texts.append(f"{sizes[-1] / 1e3:,.0f} kB, {psnr(exact, frames):.1f} dB, SSIM {ssim(exact, frames):.4f}")
    yield "That GIF's size", texts[0], f"gifski at 90: {texts[1]}", f"{sizes[0] / sizes[1]:.2f}x the bytes"


def mp4_quality() -> Iterator[Row]:
    for scene in ("turntable", "first", "grass", str(HERE.parent / "scenes/motion/title")):
        _, exact = exact_frames(scene, *FULL)
        luma = [
            np.rint(16 + frame @ np.float32([0.2126, 0.7152, 0.0722]) * (219 / 255)).astype("u1") for frame in exact
        ]
        run(render(scene, "own.mp4", *FULL))
        source = [get_ffmpeg_exe(), "-y", "-framerate", "30", "-i", "exact/%04d.png", "-vf", BT709]
        run([*source, "-preset", "medium", "-crf", "18", "peer.mp4"])
        own, other = (psnr(luma, list(decoded(path, (1280, 720), 30, luma=True))) for path in ("own.mp4", "peer.mp4"))
        ratio = os.path.getsize("own.mp4") / os.path.getsize("peer.mp4")
        job = f"Luma PSNR of `{Path(scene).name}`"
        yield job, f"{own:.1f} dB", f"x264 medium: {other:.1f} dB", f"{ratio:.2f}x the bytes"


def grass() -> Iterator[Row]:
    own, other = seconds(render("grass", "own.mp4"), peer("blades", "peer.mp4", "1280x720", "30", "30"))
    yield "102,400 lit blades, 30 frames", f"{own:.2f} s", f"unlit loop: {other:.2f} s", f"{own / other:.2f}x the time"


def first() -> Iterator[Row]:
    (own,) = seconds(render("first", "own.mp4"))
    yield "The four-line scene, 720p", f"{own:.2f} s", "it plays for 3 s", f"{own / 3:.1f}x the time"


def check() -> Iterator[Row]:
    own, other = seconds((*VFXRENDER, "check", "first.yaml"), (sys.executable, "-c", "import numpy"), runs=9)
    yield "`check`", f"{own:.3f} s", f"`import numpy`: {other:.3f} s", f"{own / other:.1f}x the time"


def memory() -> Iterator[Row]:
    for output, more in (("own.mp4", ()), ("own.gif", SMALL)):
        long, short = (peak_megabytes(render("turntable", output, "--duration", s, *more)) for s in ("40", "4"))
        yield (
            f"Peak memory, 40 s {output[-3:].upper()}",
            f"{long:.0f} MB",
            f"4 s: {short:.0f} MB",
            f"{long / short:.2f}x",
        )


def batches() -> Iterator[Row]:
    for job, own, other in batch.rows(Path("batches")):
        yield job, f"{own:.2f} s", f"{other:.2f} s", f"{own / other:.2f}x the time"


def gpu() -> Iterator[Row]:
    from vfxrender.gpu.gl.device import open_device

    if (device := open_device()).is_software:
        yield "On a GPU", "", "there is none here", ""
        return
    ours = render("turntable", "own.mp4", "--size", "1080p", "--duration", "60", device="gpu")
    theirs = peer("loop", "peer.mp4", "1920x1080", "1800", "30")
    yield faster(f"Turntable, 1080p, 1,800 frames, {device.renderer}", ours, "bare loop", theirs)
    rolling = render(str(HERE.parent / "scenes/tessellation/rolling"), "own.mp4", "--size", "1080p", device="gpu")
    for job, command in (("That turntable", ours), ("`scenes/tessellation/rolling.yaml`, 1080p", rolling)):
        yield faster(job, command, COMMIT, with_commit(command))
    blades = json.loads(run(render("million", "own.png", "--set", "quality=high", device="gpu")))["triangles"] // 5
    (own,) = seconds(render("million", "own.mp4", device="gpu"))
    yield f"{blades:,} blades, 1080p, 900 frames", f"{own:.2f} s", "", f"{900 / own:.0f} frames a second"


def against() -> Iterator[Row]:
    """Compares with the commit that the variable AGAINST names, by default the last release."""
    jobs = {
        "The four-line scene": render("first", "own.mp4"),
        "Turntable, 720p MP4": render("turntable", "own.mp4"),
        "102,400 lit blades": render("grass", "own.mp4"),
        "A default meadow": render("meadow", "own.mp4"),
        "`scenes/tessellation/rolling.yaml`": render(str(HERE.parent / "scenes/tessellation/rolling"), "own.mp4"),
        "`check`": (*VFXRENDER, "check", "first.yaml"),
    }
    for job, command in jobs.items():
        yield faster(job, command, COMMIT, with_commit(command))


def formats() -> Iterator[Row]:
    """Compares GIF and WebM with MP4, and with the other commit, on the best device that there is."""
    door = str(HERE.parent / "scenes/exits/door")
    mp4, *others = (render(door, f"own.{kind}", "--size", "720p", device="auto") for kind in ("mp4", "gif", "webm"))
    for name, command in zip(("GIF", "WebM"), others, strict=True):
        own, before, as_mp4 = seconds(command, with_commit(command), mp4)
        job = f"`scenes/exits/door.yaml`, 720p {name}"
        yield job, f"{own:.2f} s", f"{COMMIT}: {before:.2f} s", f"{before / own:.1f}x as fast"
        yield job, f"{own:.2f} s", f"as MP4: {as_mp4:.2f} s", f"{own / as_mp4:.2f}x the time"


MEASURES = [
    mp4,
    gif,
    gif_bytes,
    mp4_quality,
    grass,
    first,
    check,
    checking,
    memory,
    batches,
    tables,
    crowds,
    labels,
    layers,
    subtitles,
    terminals,
    particles,
    listening,
    playing,
    pieces,
    physics,
    video,
    finishes,
    materials,
    preview,
    shots,
    cache_teaser,
    cache_rows,
    cluster,
    against,
    examples,
    fidelity,
    formats,
    gpu,
    gpu_examples,
    gpu_teaser,
]
ROWS = {rows.__name__: rows for rows in MEASURES}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(ROWS):
        sys.exit(f"there is no row {unknown.pop()}; choose from {', '.join(ROWS)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    print("| Job | vfxrender | Beside it | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in dict.fromkeys(sys.argv[1:] or ROWS):
            with chdir(shutil.copytree(HERE / "jobs", Path(folder, name))):  # so that no row meets another's files
                model.write(Path("model.glb"))
                for row in ROWS[name]():
                    print(f"| {' | '.join(row)} |", flush=True)
