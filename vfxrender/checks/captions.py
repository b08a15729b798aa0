"""Checks what concerns a scene's captions together."""

from __future__ import annotations

from collections.abc import Sequence

from vfxrender import limits
from vfxrender.scene.keys.captions import SMALLEST_SIZE, Caption
from vfxrender.values.reading import Reading


def check_captions(captions: Sequence[Caption], sizes: Sequence[tuple[int, int]], reading: Reading) -> None:
    """Checks what concerns the captions together, in pictures of these sizes."""
    if not captions:
        return
    from vfxrender.analysis.caption_layout import fitted_plates

    labels = [caption for caption in captions if caption.points_at]
    if len(labels) > limits.LABELS:
        message = f"{len(labels):,} captions have points_at; the limit is {limits.LABELS}"
        reading.log.refuse(message, labels[limits.LABELS].where)
        return
    named = set()
    for size in dict.fromkeys(sizes):
        for caption, label in zip(captions, fitted_plates(captions, size), strict=True):
            if label.size < SMALLEST_SIZE * size[1] * 0.999 and caption not in named:
                named.add(caption)
                fit = f"this caption fits a {size[0]}x{size[1]} picture only in type that is too small to read"
                reading.log.warn(f"{fit}; shorten it, or show fewer captions at once", caption.where)
