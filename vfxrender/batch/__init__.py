"""Renders many scenes at once, and only those that have changed.

Scenes are read only in worker processes (`tasks`). The rest imports neither NumPy nor OpenGL, which is what makes an
unchanged batch quick.
"""
