"""Paints flat things with Skia, in sRGB codes, and paints again only what has changed. It knows no scene."""
