"""Many scenes at once, rendering only what changed.

Scenes are read only in worker processes (`tasks`). The rest imports neither NumPy nor OpenGL, which is what makes an
unchanged batch quick.
"""
