"""What the floor's reflection, depth of field, picture effects and backgrounds each add to the four-line scene."""

from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, Command, cpu_seconds

SHADER = (
    "void mainImage(out vec4 o, vec2 p) { o = 0.5 + 0.5 * cos(iTime + p.xyxy / iResolution.y + vec4(0, 2, 4, 0)); }"
)
SETTINGS = {
    "A floor that mirrors": "ground={reflection: 0.5}",
    "A rough floor that mirrors": "ground={reflection: 0.5, roughness: 0.3}",
    "Depth of field": "camera.aperture=0.05",
    "`post: [vignette]`": "post=[vignette]",
    "A moving shader as the background": "background={shader: moving.glsl}",
}


def _render(*more: str) -> Command:
    return (*VFXRENDER, "render", "first.yaml", "-o", "own.mp4", "--frames", "0:29", "--device", "cpu", *more)


def finishes() -> Iterator[tuple[str, str, str, str]]:
    Path("moving.glsl").write_text(SHADER)
    plain, *others = cpu_seconds(_render(), *(_render("--set", setting) for setting in SETTINGS.values()))
    for job, own in zip(SETTINGS, others, strict=True):
        yield (
            f"{job}, 30 frames, 720p",
            f"{own:.2f} CPU s",
            f"without: {plain:.2f} CPU s",
            f"{own / plain:.1f}x the time",
        )
