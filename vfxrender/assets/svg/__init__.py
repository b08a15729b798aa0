"""Reads SVG drawings. `drawing.trace` gives the patches of a mesh, and `vector.figure.Figure` what a layer shows."""
