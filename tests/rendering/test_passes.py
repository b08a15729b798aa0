"""The contract of passes, caches and frame sources."""

import re
import signal
import textwrap
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from support import flat, scene_of

from vfxrender.caching import Cache, Value
from vfxrender.effects import sources
from vfxrender.gpu.gl import program
from vfxrender.gpu.passes import pipeline
from vfxrender.gpu.passes.base import Damage, Pass
from vfxrender.gpu.passes.resources import Depth, Overbright, Picture
from vfxrender.gpu.renderer import Renderer
from vfxrender.source import open_source

SLIDING = {"box": {"mesh": "box", "scale": 0.5, "position": {"from": [-0.6, 0, 0], "to": [0.6, 0, 0]}}}


def read_by_a_pass(monkeypatch, resource, scene):
    """Adds a pass that asks for `resource`, and gives what it gets as an array."""
    seen = []

    class Reader(Pass):
        reads, writes, per_sample = (resource, Picture), (), False

        @classmethod
        def is_needed(cls, setup):
            return True

        def damage(self, state):
            return Damage()

        def run(self, context):
            (given,) = context[resource].field_values().values()
            texture = getattr(given, "texture", given)
            seen.append(np.frombuffer(texture.read(), texture.dtype).reshape(*texture.size[::-1], -1))
            return ()

    monkeypatch.setattr(pipeline, "PASSES", [*pipeline.PASSES[:-1], Reader, pipeline.PASSES[-1]])
    Renderer(scene_of(scene)).frame(0)
    return seen[0].astype(float)


def test_a_pass_can_read_depth(monkeypatch):
    depth = read_by_a_pass(monkeypatch, Depth, flat({"box": {"mesh": "box"}}, size=32))
    assert depth[16, 16, 0] == pytest.approx(9.5, abs=0.01) and depth[1, 1, 0] > 1e20


def test_a_pass_can_read_the_light_above_white(monkeypatch):
    lamp = {"mesh": "box", "material": {"emissive": "red", "emissive_strength": 5}}
    light = read_by_a_pass(monkeypatch, Overbright, flat({"lamp": lamp}, size=32, quality="draft"))
    assert light[16, 16, 0] > 3 and light[16, 16, 2] < 0.1


def test_the_manuals_pass_runs_as_it_is_written(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text().partition("## Adding a pass")[2]
    shader, module = map(textwrap.dedent, re.findall(r"```\w+\n(.*?) *```", page, re.DOTALL)[:2])
    exec(module, names := {})
    own = sources.shader_text
    monkeypatch.setattr(sources, "shader_text", lambda name: shader if name.endswith("invert.frag") else own(name))
    monkeypatch.setattr(pipeline, "PASSES", [*pipeline.PASSES[:-1], names["InvertPass"], pipeline.PASSES[-1]])
    assert Renderer(scene_of(background="#ff8000")).frame(0)[0, 0].tolist() == [0, 127, 255, 255]


def test_a_plain_scene_pays_for_none_of_them():
    passes = Renderer(scene_of(objects=SLIDING)).pipeline.passes
    assert not {resource for one in passes for resource in one.reads} & {Depth, Overbright, Picture}
    assert not {resource for one in passes for resource in one.writes} & {Depth}


def test_a_cache_follows_every_field_and_refuses_what_declares_no_state():
    @dataclass(frozen=True, eq=False)
    class Pose(Value):
        joints: np.ndarray

    cache, calls = Cache(), []
    for joints in ([1, 2], [1, 2], [1, 3]):
        cache.get(calls.append, Pose(np.array(joints)))
    assert [call.joints.tolist() for call in calls] == [[1, 2], [1, 3]]
    with pytest.raises(TypeError, match="does not declare its state"):
        cache.get(calls.append, Pose(object()))


def test_a_living_source_gives_any_frame_at_any_moment():
    scene = scene_of(objects=SLIDING, size="64x48")
    in_order = [frame.copy() for frame in open_source(scene).frames(range(10))]
    source, other = open_source(scene), open_source(scene_of(size="64x48", background="red"))
    for number, frame in enumerate(source.frames(range(10))):
        assert (frame == in_order[number]).all()
        assert (source.frame(9 - number) == in_order[9 - number]).all()
        other.frame(0)


def test_a_signal_during_compilation_is_raised_after_it(monkeypatch):
    compiled = []

    class Interrupted(program.Program):
        def __init__(self, *arguments):
            signal.raise_signal(signal.SIGINT)
            super().__init__(*arguments)
            compiled.append(self)

    device = Renderer(scene_of()).device
    monkeypatch.setattr(program, "Program", Interrupted)
    with device.current(), pytest.raises(KeyboardInterrupt):
        device.programs.get(("passes/screen.vert", "passes/picture/encode.frag"), {"NEVER_COMPILED_BEFORE": 1})
    assert compiled
