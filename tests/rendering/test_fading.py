"""A solid that fades shows only the surfaces that it shows when it is opaque."""

import numpy as np
import pytest
from support import flat, picture

FADE = {"from": 0.5, "to": 1}
HALF, TWO_HALVES = 188, 225  # the sRGB codes of one surface of white at half opacity on black, and of two


def white(opacity=None):
    return {"color": "white", "unlit": True} | ({"opacity": opacity} if opacity else {})


def brightest(objects):
    pixels = picture(flat(objects, position=(6, 4, 10), height=3, size=48))
    assert (pixels[..., 0] >= HALF - 1).sum() > 20
    return pixels[..., 0].max()


@pytest.mark.parametrize(
    "item",
    [
        {"mesh": {"text": "Be", "depth": 0.5}, "material": white(0.5)},
        {"mesh": "knot", "material": white(FADE)},
        {"mesh": "box", "material": white(FADE), "repeat": {"grid": [1, 1, 3]}},
        {"mesh": {"text": "B", "depth": 0.5}, "material": white(), "split": "letters", "each": {"opacity": FADE}},
    ],
    ids=["text", "a fade", "pieces together", "a piece"],
)
def test_a_fading_solid_is_one_surface_deep(item):
    assert brightest({"it": item}) == pytest.approx(HALF, abs=1)


def test_any_other_translucent_solid_shows_its_back():
    assert brightest({"it": {"mesh": "box", "material": white(0.5)}}) == pytest.approx(TWO_HALVES, abs=1)


def test_fading_solids_show_through_one_another():
    box = {"mesh": "box", "material": white(FADE)}
    assert brightest({"near": box, "far": box | {"position": [-1.2, -0.8, -2]}}) == pytest.approx(TWO_HALVES, abs=1)


def test_a_piece_that_fades_by_itself_hides_no_other():
    row = {"mesh": "box", "material": white(), "repeat": {"grid": [1, 1, 2], "spacing": 1.2}, "each": {"opacity": FADE}}
    assert brightest({"row": row}) >= TWO_HALVES - 1


def test_the_last_of_a_fade_meets_the_opaque_picture():
    def text(opacity):
        item = {"mesh": {"text": "Be", "depth": 0.5}, "material": {"opacity": opacity}}
        return picture(flat({"it": item}, position=(6, 4, 10), size=48))

    assert np.abs(text(0.997) - text(1)).mean() < 0.3
