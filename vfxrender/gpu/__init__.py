"""This is the renderer, and the only code that uses OpenGL.

It starts in `renderer.py`; docs/architecture.md is its map.
"""
