"""Reads SVG drawings. `drawing.drawing` is the entry point."""
