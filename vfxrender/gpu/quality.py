"""What each `quality` spends."""

from typing import NamedTuple


class Quality(NamedTuple):
    samples: int  # in each pass; 0 is no multisampling
    passes: int
    blur_passes: int  # with motion blur
    shadow_texels: float  # along a map's side, for each row of the picture
    search_taps: int
    filter_taps: int
    occlusion_taps: int
    shade_rows: int  # about the most that the picture of shadows and occlusion has
    growth_in_shadows: float  # the share of blades that cast shadows


QUALITIES = {
    "draft": Quality(0, 1, 6, 0.7, 5, 6, 6, 240, 0.12),
    "standard": Quality(4, 1, 12, 1.07, 6, 10, 10, 360, 0.2),
    "high": Quality(4, 4, 24, 2.0, 10, 16, 12, 1080, 0.5),
}
