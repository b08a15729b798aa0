"""Lists the passes in the order in which they run. `Pipeline` runs those that a scene needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.accumulate import AccumulatePass
from vfxrender.gpu.passes.backdrop import BackdropPass
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup, Resource, sample_order
from vfxrender.gpu.passes.bloom import BloomPass
from vfxrender.gpu.passes.chaining import make_passes, needed_passes, run_passes
from vfxrender.gpu.passes.composite import CompositePass
from vfxrender.gpu.passes.damage import FrameDamage
from vfxrender.gpu.passes.defocus_behind import DefocusBackdropPass, DefocusFloorPass
from vfxrender.gpu.passes.depth import DepthPass
from vfxrender.gpu.passes.depth_of_field import DepthOfFieldPass
from vfxrender.gpu.passes.encode import EncodePass
from vfxrender.gpu.passes.face_order import FaceOrderPass
from vfxrender.gpu.passes.floor_shadow import FloorShadowPass
from vfxrender.gpu.passes.opaque import OpaquePass
from vfxrender.gpu.passes.post import PostPass
from vfxrender.gpu.passes.reflection import ReflectionPass
from vfxrender.gpu.passes.resources import Depth, Finished
from vfxrender.gpu.passes.shadow_maps import ShadowMapPass
from vfxrender.gpu.passes.ssao import SsaoPass
from vfxrender.gpu.passes.transparent import TransparentPass
from vfxrender.gpu.passes.underlay import UnderlayPass
from vfxrender.gpu.records.frame_state import FrameState

PASSES: list[type[Pass]] = [
    UnderlayPass,
    # These run for each sample of a frame.
    ShadowMapPass,
    FloorShadowPass,
    DefocusFloorPass,
    BackdropPass,
    DefocusBackdropPass,
    ReflectionPass,
    SsaoPass,
    FaceOrderPass,
    OpaquePass,
    TransparentPass,
    DepthPass,
    DepthOfFieldPass,
    BloomPass,
    AccumulatePass,
    CompositePass,
    # Passes that change the whole `Picture` go here. They run once a frame.
    PostPass,
    EncodePass,
]


def passes_for(setup: PassSetup) -> list[type[Pass]]:
    """Gives the passes that a scene needs, in order."""
    chosen = needed_passes(PASSES, setup)
    if not setup.clip.renderables and DepthPass not in chosen:  # a flat scene has only its backdrop
        chosen = [kind for kind in chosen if kind not in (OpaquePass, BloomPass)]
    if chosen[-2:] == [CompositePass, EncodePass] and (AccumulatePass in chosen or not setup.accumulates):
        chosen.pop()  # nothing needs the picture in linear light, so compositing encodes as it goes
    return chosen


class Pipeline:
    """Runs the passes of one scene. It draws again only the pixels that can differ from those of the frame before."""

    def __init__(self, setup: PassSetup, kinds: Sequence[type[Pass]] = ()) -> None:
        """`kinds` are its passes, if not those that the scene needs. `setup.read_later` is what its owner will read."""
        self._size, self._accumulates = setup.size, setup.accumulates
        self.passes = make_passes(kinds or passes_for(setup), setup)
        self._last: tuple[FrameDamage, RenderTarget] | None = None
        self.depth: RenderTarget | None = None
        """This is the latest frame's depth, if a pass wrote it."""

    def draw(self, samples: Sequence[FrameState]) -> tuple[RenderTarget, Tiles]:
        """Draws one frame as the average of `samples`. Gives the finished picture, and the part of it that is new."""
        damage = FrameDamage(self._size, self._damages(samples))
        if self._last and damage.equals(self._last[0]):
            return self._last[1], Tiles.of(self._size)
        last, self._last = self._last, None  # a frame that fails leaves nothing to build on
        dirty = damage.dirty_after(last[0], {}) if last else Tiles.whole(self._size)
        written: dict[Resource, UniformBlock] = {}
        measured: dict[int, Tiles] = {}
        is_paired = len(samples) == 2 * len(set(samples))
        for index, sample in self._runs(len(samples)):
            context = PassContext(samples[sample], sample, len(samples), dirty, written, is_paired)
            run_passes([self.passes[index]], context)
            if last and not self._accumulates and (tiles := self.passes[index].measured_damage()) is not None:
                measured[index] = tiles
                dirty = damage.dirty_after(last[0], measured)
        finished, depth = written[Finished], written.get(Depth)
        assert isinstance(finished, Finished)
        self._last, self.depth = (damage, finished.output), depth.depth if isinstance(depth, Depth) else None
        return finished.output, dirty

    def _runs(self, samples: int) -> Iterator[tuple[int, int]]:
        """Yields the index of each pass to run, in order, and the sample that it runs for."""
        order = sample_order(samples)
        for per_sample, group in groupby(range(len(self.passes)), lambda index: self.passes[index].per_sample):
            stage = list(group)
            yield from ((index, sample) for sample in (order if per_sample else order[-1:]) for index in stage)

    def _damages(self, samples: Sequence[FrameState]) -> list[Damage]:
        states = list(dict.fromkeys(samples))  # samples that differ only in jitter share one
        middle = [samples[len(samples) // 2]]
        return [one.damage(state) for one in self.passes for state in (states if one.per_sample else middle)]
