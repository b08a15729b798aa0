# Beneath every clip of this manual: small, quick to render, and on the page's own colour in light and dark.
extends: vfxrender:material
size: 640x360
fps: 24
