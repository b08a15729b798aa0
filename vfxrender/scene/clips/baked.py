"""Holds the result of a stage's simulation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vfxrender.world.flights import Simulation


@dataclass(eq=False)
class Baked:
    """This holds a stage's simulation once it has been run. It is pickled with the scene, so workers run none."""

    simulation: Simulation | None = None
