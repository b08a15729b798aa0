"""This is the cache's folder."""

from typing import Literal

CacheMode = Literal["on", "write", "off"]
"""With `write` a render keeps what it draws, but takes nothing from the cache."""
