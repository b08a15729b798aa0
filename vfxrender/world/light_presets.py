"""Defines the sets of lights, each with its surroundings and the backdrops that suit it. Colours are linear."""

from __future__ import annotations

from typing import NamedTuple

Vector = tuple[float, float, float]


class Softbox(NamedTuple):
    """A softbox is a bright rectangle in the surroundings, as in a photographer's studio."""

    toward: Vector
    size: tuple[float, float]  # the sines of half its width and height
    color: Vector
    roll: float = 0  # degrees about the way toward it
    fade: float = 0  # it is `exp(fade)` times as bright along its right edge as in its middle


class Sky(NamedTuple):
    """These are the colours of `background: sky`."""

    top: Vector
    middle: Vector
    horizon: Vector
    cloud: Vector
    stars: float = 0


class Preset(NamedTuple):
    """A preset is one value of a scene's `lights`: a sun, and the surroundings for image-based lighting."""

    toward: Vector  # the key light, which casts the shadows
    color: Vector
    softness: float  # degrees
    dome: tuple[Vector, Vector, Vector]  # zenith, horizon and floor
    softboxes: tuple[Softbox, ...]
    backdrop: tuple[Vector, Vector]  # the studio's edges and its middle
    sky: Sky
    metal_fill: float = 0.3  # the share of the diffuse light that metal shows, as if it mirrored itself
    dark_gloss: float = 1  # how many times as bright as they are the surroundings show in a black surface


_DAY_SKY = Sky((0.07, 0.23, 0.66), (0.27, 0.49, 0.84), (0.68, 0.78, 0.88), (0.9, 0.9, 0.92))

PRESETS = {
    "studio": Preset(
        toward=(-0.44, 0.74, 0.51),
        color=(0.86, 0.83, 0.78),
        softness=16,
        dome=((0.11, 0.12, 0.14), (0.2, 0.21, 0.24), (0.33, 0.33, 0.35)),
        softboxes=(
            Softbox((-0.5, 0.55, 0.67), (0.36, 0.26), (2.7, 2.65, 2.55)),
            Softbox((0.9, 0.3, 0.3), (0.16, 0.36), (2.5, 2.6, 2.85)),
            Softbox((-0.78, 0.3, -0.55), (0.13, 0.38), (4.6, 4.7, 5.0)),
            Softbox((0.3, 0.85, -0.43), (0.42, 0.14), (2.0, 2.0, 2.1)),
        ),
        # The two differ only in luma. Video has so few steps of chroma that a change of tint would show as rings.
        backdrop=((0.3916, 0.4179, 0.4735), (0.7682, 0.807, 0.8879)),
        sky=_DAY_SKY,
    ),
    # A flat face mirrors only a few degrees round one direction, which is toward the camera or a little below it.
    # Graded strips lie across all of those, so that it shows a sweep from bright to dark at any turn.
    "product": Preset(
        toward=(-0.38, 0.7, 0.6),
        color=(0.9, 0.89, 0.87),
        softness=20,
        dome=((0.05, 0.052, 0.058), (0.07, 0.072, 0.08), (0.06, 0.06, 0.064)),
        softboxes=(
            Softbox((-0.17, 0.06, 1), (0.17, 0.8), (0.44, 0.44, 0.45), roll=-38, fade=1.9),
            Softbox((0.2, -0.2, 1), (0.15, 0.8), (0.42, 0.43, 0.46), roll=-38, fade=1.8),
            Softbox((-0.62, 0.25, 0.75), (0.17, 0.75), (0.62, 0.615, 0.6), roll=-20, fade=1.7),
            Softbox((0.72, -0.2, 0.66), (0.19, 0.75), (0.4, 0.41, 0.44), roll=-20, fade=2),
            Softbox((0, 1, 0.05), (0.75, 0.2), (3.2, 3.2, 3.2)),
            Softbox((-0.96, 0.1, -0.26), (0.3, 0.7), (2.6, 2.7, 2.9)),
            Softbox((0.96, 0.1, -0.26), (0.3, 0.7), (2.0, 2.0, 2.0)),
            Softbox((0, 0.5, -0.87), (0.7, 0.13), (3.5, 3.5, 3.6)),
        ),
        backdrop=((0.3916, 0.4179, 0.4735), (0.7682, 0.807, 0.8879)),
        sky=_DAY_SKY,
        metal_fill=0.04,
        dark_gloss=2.7,
    ),
    "day": Preset(
        toward=(-0.58, 0.68, 0.45),
        color=(1.15, 1.06, 0.9),
        softness=4,
        dome=((0.17, 0.3, 0.58), (0.56, 0.63, 0.72), (0.27, 0.26, 0.2)),
        softboxes=(Softbox((0.7, 0.4, 0.55), (0.35, 0.12), (1.2, 1.2, 1.2)),),
        backdrop=((0.4, 0.52, 0.7), (0.84, 0.87, 0.9)),
        sky=_DAY_SKY,
    ),
    "sunset": Preset(
        toward=(-0.35, 0.125, -0.93),
        color=(2.5, 1.3, 0.5),
        softness=4,
        dome=((0.14, 0.16, 0.3), (0.56, 0.37, 0.3), (0.17, 0.12, 0.085)),
        softboxes=(
            Softbox((-0.35, 0.16, -0.93), (0.55, 0.14), (2.0, 1.0, 0.35)),
            Softbox((-0.55, 0.45, 0.7), (0.45, 0.3), (4.0, 2.7, 1.7)),
        ),
        backdrop=((0.2, 0.12, 0.2), (0.85, 0.5, 0.3)),
        sky=Sky((0.03, 0.06, 0.2), (0.24, 0.17, 0.28), (0.85, 0.36, 0.11), (0.55, 0.22, 0.17)),
    ),
    "night": Preset(
        toward=(-0.5, 0.62, 0.6),
        color=(0.4, 0.5, 0.72),
        softness=7,
        dome=((0.02, 0.03, 0.07), (0.05, 0.07, 0.13), (0.025, 0.028, 0.045)),
        softboxes=(
            Softbox((0.75, 0.3, -0.6), (0.14, 0.4), (2.2, 3.2, 6.0)),
            Softbox((-0.5, 0.55, 0.67), (0.34, 0.22), (0.7, 0.9, 1.4)),
            Softbox((-0.85, 0.2, -0.5), (0.08, 0.35), (3.2, 1.6, 0.9)),
        ),
        backdrop=((0.002, 0.003, 0.008), (0.018, 0.025, 0.055)),
        sky=Sky((0.002, 0.004, 0.016), (0.007, 0.014, 0.045), (0.03, 0.048, 0.1), (0.025, 0.035, 0.065), stars=1.5),
    ),
}
