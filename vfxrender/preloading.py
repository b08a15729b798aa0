"""Imports modules at the start of a process, without the garbage collector's fruitless searches among them."""

from __future__ import annotations

import gc
from functools import cache
from importlib import import_module


@cache
def preload(*modules: str) -> None:
    """Whatever exists afterwards is never searched for cycles, so call this before any scene is read."""
    gc.disable()
    try:
        for module in modules:
            import_module(module)
    finally:
        gc.freeze()
        gc.enable()
