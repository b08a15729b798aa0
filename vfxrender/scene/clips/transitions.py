"""Declares how one shot gives way to the next: by a transition file, or by an effect."""

from __future__ import annotations

from typing import Any

import numpy as np

from vfxrender.effects.header import Staging
from vfxrender.effects.transition import TransitionFile
from vfxrender.errors import NOWHERE, Where
from vfxrender.frozen import frozen
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.animated import Easing
from vfxrender.values.eases import Ease, ease
from vfxrender.values.kinds import Number
from vfxrender.values.records import Record, key

CARD = "card"
"""The one object in an effect's scene has this name."""


@frozen
class ShaderTransition:
    """This is a transition file with a value for each of its parameters: a Track or an Image, by canonical name."""

    file: TransitionFile
    values: dict[str, Any]


@frozen
class EffectTransition:
    """This is an effect or `shatter` as a transition. `scene` has the card, whose mesh and camera wait for a size."""

    scene: Stage
    staging: Staging


@frozen
class Transition:
    """A transition says how one shot gives way to the next."""

    duration: float = key(Number(0), 0.5, "How long the two shots overlap, in seconds.")
    ease: Ease | None = key(Easing(), None, "The ease of its progress. By default each transition has its own.")
    how: ShaderTransition | EffectTransition | None = None
    where: Where = NOWHERE

    @property
    def scene(self) -> Stage | None:
        """Gives the card's scene, if the transition is an effect."""
        return self.how.scene if isinstance(self.how, EffectTransition) else None

    def progress(self, frame: int, frames: int) -> float:
        """Gives 0 on the first of the transition's `frames` and 1 on the last. A lone frame is halfway."""
        return float(ease(self.ease or "linear", np.array(frame / (frames - 1) if frames > 1 else 0.5)))


TIMING = Record(Transition, "a transition")
