"""Defines the contract that every pass keeps. docs/architecture.md walks through adding one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import field
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen_with_eq
from vfxrender.gpu.draw.context import DrawContext, RasterUniforms
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.evaluate.clip_facts import ClipFacts
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import EMPTY, Rect, Size
from vfxrender.gpu.gl.state import Region
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.quality import Quality
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.scene.clips.stage import Stage

Resource = type[UniformBlock]
"""A resource is something that one pass writes and others read. Its class in `resources.py` names it."""
Block = TypeVar("Block", bound=UniformBlock)

# With four MSAA samples a pixel in each of four samples of a frame, these give sixteen different rows and columns.
_JITTER = np.array([(-3, -1), (1, -3), (3, 1), (-1, 3)]) / 32
JITTERS = len(_JITTER)
# Each two of these are well spread by themselves, for an instant that is drawn twice.
_PAIRED_JITTER = np.array([(-3, -2), (3, 2), (2, -3), (-2, 3)]) / 32


def sample_order(count: int) -> list[int]:
    """The middle sample of a frame is drawn last, so that the passes which run once a frame find its depth."""
    return [*range(count // 2), *range(count // 2 + 1, count), count // 2]


@frozen_with_eq
class PassSetup:
    """This is what a pass is given when a scene opens. The pipeline fills in the last two fields for each pass."""

    scene: Stage
    size: Size
    quality: Quality
    device: Device
    drawer: MeshDrawer
    clip: ClipFacts
    accumulates: bool  # whether any frame is the average of several samples
    defines: Defines = field(default_factory=dict)  # of the passes that write what this one reads, for its shaders
    read_later: frozenset[Resource] = frozenset()  # what the passes after this one read


class Damage(NamedTuple):
    """This is what a pass does to the dirty region: the pixels that are drawn again, while the rest
    stay as they were.
    """

    area: Rect | Tiles = EMPTY
    """Here it draws something that may differ from frame to frame. It is drawn again in this frame and the next."""
    elsewhere: object = None
    """This is all that decides the pass's pixels outside `area`. If it changes, the whole picture is dirty."""
    spread: int = 0
    """It reads the picture so far this many pixels away, as a blur does. The dirty region grows by as much."""
    inside: tuple[object, ...] | None = None
    """This is all that decides its pixels in `area`, if it knows. A frame in which nothing changed is not drawn."""


@frozen_with_eq
class PassContext:
    """This is what a pass is given each time that it runs."""

    state: FrameState
    sample: int  # which of the frame's samples this is
    samples: int
    dirty: Tiles  # the pixels of the picture that must be drawn again
    inputs: dict[Resource, UniformBlock]  # those of the pass's `reads` that this scene has
    is_paired: bool = False  # whether each of the frame's instants is two samples

    def __getitem__(self, resource: type[Block]) -> Block:
        found = self.inputs[resource]
        assert isinstance(found, resource)
        return found

    @property
    def is_first_sample(self) -> bool:
        return self.sample == sample_order(self.samples)[0]

    @property
    def noise_offset(self) -> float:
        """Turns the sampling patterns of PCSS and SSAO, so that the samples of a frame average their noise away."""
        return self.sample * 0.618034 % 1 / 4

    def through_camera(self, region: Region, defines: Defines) -> DrawContext:
        """Gives a context for drawing items as the camera sees them, with the lighting and this pass's inputs."""
        state = self.state
        offset = (_PAIRED_JITTER if self.is_paired else _JITTER)[self.sample % JITTERS]
        jitter = 2 * offset / state.camera.resolution if self.samples > 1 else (0, 0)
        raster = RasterUniforms(True, jitter, self.noise_offset, clip_below=state.clip_below)
        inputs = state.lighting, state.floor, *self.inputs.values()
        return DrawContext(region, state.view, state.camera, raster, defines, inputs)


class Pass(ABC):
    """A pass is one step from a `FrameState` toward pixels. It owns its targets, and each draw
    names all its GL state.
    """

    reads: ClassVar[tuple[Resource, ...]] = ()
    """It is given only these, and only if a pass before it writes them in this scene."""
    writes: ClassVar[tuple[Resource, ...]]
    per_sample = True
    """This tells whether it runs for each of a frame's samples, or only once, on their average."""
    on_demand: ClassVar[bool] = False
    """This tells whether it is left out unless a later pass reads what it writes."""

    def __init__(self, setup: PassSetup) -> None:
        self.setup = setup
        self.defines: Defines = {}
        """The shaders that read its outputs are compiled with these."""

    @classmethod
    @abstractmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        """Tells whether the scene uses this pass. One that it does not use is never made."""

    @classmethod
    def reads_in(cls, setup: PassSetup) -> tuple[Resource, ...]:
        """Gives those of `reads` that it needs in this scene, so that the others are not made for its sake."""
        return cls.reads

    @abstractmethod
    def damage(self, state: FrameState) -> Damage:
        """Says, before anything of the frame is drawn, which pixels of the picture this pass can change."""

    @abstractmethod
    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        """Draws, and gives what it wrote."""

    def measured_damage(self) -> Tiles | None:
        """After `run`, gives the tiles where that run differed from the one before, if the pass has compared them.

        They take the place of the area that `damage` gave, for the passes that follow.
        """
        return None
