"""Says what each value of a scene's `quality` spends on anti-aliasing, shadows and ambient occlusion."""

import math
from typing import NamedTuple

CROWD = 100
"""More things than this have so many edges that the shortcuts which blur or roughen edges are not taken."""


class Quality(NamedTuple):
    """This is one level of quality. A frame is the average of some samples, each drawn with another jitter or time."""

    msaa_samples: int  # 0 is no multisampling
    samples: int
    motion_blur_samples: int  # in place of `samples`, while the shutter is open
    shadow_texels: float  # along a shadow map's side, for each row of the picture
    pcss_search_taps: int
    pcss_filter_taps: int
    ssao_taps: int
    ssao_rows: int  # about the most rows that the SSAO target has
    floor_columns: float  # of the floor's shadows, as a share of what square texels would give
    growth_in_shadows: float  # the share of blades that cast shadows
    strip_error: float  # in pixels: how far a blade may stray by having fewer segments
    strip_error_in_shadows: float  # the same, in texels of a shadow map
    strip_probes: float  # tests of whether a blade's triangle is hidden, to a pixel of its size; 0 culls nothing
    mesh_error: float  # in pixels: how far a built-in shape or a refined mesh may stray by having fewer faces
    mesh_error_in_shadows: float  # the same, in texels of a shadow map
    sorts_faces: bool  # whether translucent faces are sorted, and not peeled, where next to no pixel shows it
    drops_peeled_faces: bool  # whether a face with nothing behind one layer is left out of the later ones
    glass_layers: int  # the surfaces that are drawn where all is glass; 0 draws those behind the exact ones too
    reflection_blur: float  # in pixels: a reflection that is mostly blurred by more is drawn at half size
    shutter_step: float  # in pixels: how far things may move from one sample to the next; 0 always takes all of them


QUALITIES = {
    "draft": Quality(0, 1, 6, 0.7, 5, 6, 6, 240, 0.6, 0.12, 0.4, 2, 0.4, 0.5, 0.6, True, True, 3, 0.5, 3),
    "standard": Quality(4, 1, 12, 0.88, 6, 10, 10, 300, 0.6, 0.17, 0.06, 1, 0.55, 0.2, 0.35, True, True, 5, 1.5, 1.5),
    "high": Quality(4, 4, 24, 2.0, 10, 16, 12, 1080, 1, 0.5, 0, 0, 0, 0, 0, False, False, 0, math.inf, 0),
}
