"""Textures whose pixels change with time."""

import gc
from dataclasses import replace

import numpy as np
from support import flat, scene_of

from vfxrender.geometry.primitives import card
from vfxrender.gpu.renderer import Renderer


class Ramp:
    """Frame n is a grey of 20 n, at ten frames a second."""

    has_alpha, aspect = False, 1.0

    def __init__(self):
        self.read, self.closed = [], False

    def frame_at(self, time):
        return round(time * 10)

    def open(self):
        return self

    def levels(self, number):
        self.read.append(number)
        return [np.full((4, 4, 4), (20 * number,) * 3 + (255,), np.uint8)]

    def close(self):
        self.closed = True


def test_each_frame_is_read_once_when_it_is_drawn_and_the_reader_ends_with_the_renderer():
    ramp, scene = Ramp(), scene_of(flat({"it": {"mesh": "box"}}, size=16))
    renderer = Renderer(replace(scene, objects={"it": replace(scene.objects["it"], mesh=card(ramp))}))
    assert [frame[8, 8, 0] for frame in renderer.frames([3, 3, 7, 1])] == [60, 60, 140, 20]
    assert ramp.read == [3, 7, 1]
    del renderer
    gc.collect()
    assert ramp.closed
