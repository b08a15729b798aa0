"""Names the order of channels in which Skia is quickest."""

import skia

NATIVE = skia.Surface(1, 1).imageInfo().colorType()
"""Skia scales and blends this five times as fast as any other. Its bindings' `kN32_ColorType` may name another."""
