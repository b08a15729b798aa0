"""Layers in the picture. It is 192x108 unless a test says otherwise, so ten points are one pixel."""

import numpy as np
import pytest
import recordings
from PIL import Image
from support import scene_of

from vfxrender.document.document import Document
from vfxrender.gpu.passes.opaque import OpaquePass
from vfxrender.source import open_source

RED, GREEN, BLUE, WHITE, BLACK = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255] * 3, [0] * 3
BOX = {"rect": [400, 200], "color": "white"}
WORDS = {"text": "one two", "size": 300}


def clip(layers, **keys):
    return open_source(scene_of({"size": "192x108", "background": "black", "layers": layers} | keys))


def drawn(layers, frame=0, **keys):
    return clip(layers, **keys).frame(frame)[..., :3].astype(int)


def box_of(pixels, least=128):
    """Gives the left, top, right and bottom of what is bright."""
    rows, columns = np.nonzero(pixels.max(axis=2) >= least)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def middle_of(pixels):
    weights = pixels.max(axis=2)
    return [float((weights * (axis + 0.5)).sum() / weights.sum()) for axis in np.indices(weights.shape)[::-1]]


@pytest.fixture
def quarters(tmp_path):
    """An image of 80x40 pixels: red and green above, blue and white below."""
    pixels = np.uint8([[RED, GREEN], [BLUE, WHITE]]).repeat(20, axis=0).repeat(40, axis=1)
    Image.fromarray(pixels).save(tmp_path / "quarters.png")
    return str(tmp_path / "quarters.png")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"color": "#3ecf8e"}, [0x3E, 0xCF, 0x8E]),
        ({"opacity": 0.1}, [26] * 3),
        ({"color": "#ffffff1a"}, [26] * 3),
        ({"opacity": 0.5, "layers": {"same": {"rect": [100, 100], "color": "white"}}}, [128] * 3),
    ],
)
def test_colours_are_exact_and_blend_as_codes(keys, expected):
    assert drawn({"a": BOX | keys}, exposure=2)[54, 96].tolist() == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, (76, 44, 116, 64)),
        ({"at": [100, 200], "anchor": "top_left"}, (10, 20, 50, 40)),
        ({"at": ["100%", "50%"], "anchor": "right"}, (152, 44, 192, 64)),
        ({"rect": ["50%", "50%"]}, (48, 27, 144, 81)),
        ({"scale": 2, "anchor": "bottom_left"}, (96, 14, 176, 54)),
        ({"rotation": 90, "anchor": "left"}, (86, 54, 106, 94)),
        ({"at": {"from": [0, 540], "to": ["100%", "50%"], "end": 0.8}}, (76, 44, 116, 64)),
    ],
)
def test_a_box_lies_where_its_keys_say(keys, expected):
    assert box_of(drawn({"a": BOX | keys}, frame=4)) == expected


def test_a_point_is_a_share_of_the_shorter_side():
    assert box_of(drawn({"a": BOX}, size="108x192")) == (34, 86, 74, 106)
    assert box_of(drawn({"a": BOX}, size="384x216")) == (152, 88, 232, 128)


def test_children_move_with_their_parent_and_are_clipped_by_its_radius():
    child = {"rect": [600, 100], "at": [0, 0], "anchor": "top_left", "color": "white"}
    parent = {"rect": [400, 200], "color": "black", "at": [400, 400], "layers": {"child": child}}
    assert box_of(drawn({"a": parent})) == (20, 30, 80, 40)
    assert box_of(drawn({"a": parent | {"radius": 10}})) == (20, 30, 60, 40)


@pytest.mark.parametrize("content", [{"rect": [333, 177]}, {"ellipse": [333, 177]}, WORDS])
def test_a_slow_move_is_smooth_and_keeps_its_weight(content):
    source = clip({"a": content | {"at": {"from": [960, 540], "to": [969, 549]}}})
    frames = [frame[..., :3].astype(int) for frame in source.frames(range(10))]
    middles, weights = np.array([middle_of(one) for one in frames]), np.array([one.sum() for one in frames])
    assert np.diff(middles, axis=0) == pytest.approx(np.full((9, 2), 0.1), abs=0.03)
    assert np.ptp(weights) < 0.005 * weights.mean()


def test_a_layer_shows_from_its_start_until_before_its_end_on_its_parents_clock():
    child = BOX | {"start": 0.2, "end": 0.5}
    source = clip({"a": {"start": 0.1, "layers": {"b": child}}, "last": BOX | {"at": [0, 0], "start": 0.9, "end": 1}})
    frames = list(source.frames(range(10)))
    assert [number for number, frame in enumerate(frames) if frame[54, 96, 0]] == [3, 4, 5]
    assert [number for number, frame in enumerate(frames) if frame[0, 0, 0]] == [9]


def test_keyframes_run_on_the_layers_own_clock():
    layer = BOX | {"start": 0.2, "end": 0.6, "opacity": {"from": 0, "to": 1}}
    assert [drawn({"a": layer}, frame)[54, 96, 0] for frame in (2, 3, 4)] == [0, 64, 128]


@pytest.mark.parametrize(
    ("background", "around", "is_white"),
    [
        ("black", {}, True),
        ("white", {}, False),
        ("studio", {}, False),
        ("white", {"rect": ["100%", "100%"], "color": "navy"}, True),
        ("white", {"rect": ["100%", "100%"], "color": "#00000010"}, False),
    ],
)
def test_the_default_colour_stands_out(background, around, is_white):
    pixels = drawn({"a": around | {"layers": {"b": {"rect": [400, 200]}}}}, background=background)
    assert pixels[54, 96].tolist() == (WHITE if is_white else [0x11, 0x13, 0x18])


def test_text_wraps_and_shrinks_to_fit():
    text = {"text": "several words that are too long for one line", "size": 200}
    left, top, right, bottom = box_of(drawn({"a": text}), 40)
    assert left >= 9 and right <= 183 and bottom - top > 36
    left, top, right, bottom = box_of(drawn({"a": text | {"max_lines": 1}}), 40)
    assert right - left > 160 and bottom - top < 12
    left, top, right, bottom = box_of(drawn({"a": text | {"width": 600, "height": 300}}), 40)
    assert right - left <= 60 and bottom - top <= 30


def test_wrapping_never_takes_text_out_of_the_picture_but_written_lines_may():
    _, top, _, bottom = box_of(drawn({"a": {"text": "many words " * 20, "size": 300}}), 40)
    assert top >= 5 and bottom <= 103
    _, top, _, bottom = box_of(drawn({"credits": {"text": "l\n" * 8 + "l", "size": 300, "line_spacing": 0.5}}), 40)
    assert (top, bottom) == (0, 108)


@pytest.mark.parametrize("letter", "DBE")
def test_an_edge_that_two_strokes_share_is_straight(letter):
    pixels = drawn({"a": {"text": letter, "size": 1000, "weight": 700, "at": [960, 543]}})
    left, top, _, _ = box_of(pixels, 1)
    edge = pixels[top, left + 1 : left + 24, 0]
    assert 0 < edge[0] < 250 and np.ptp(edge) <= 2


def test_a_span_has_its_own_colour():
    pixels = drawn({"a": {"text": ["II", {"text": "II", "color": "red"}], "size": 800, "weight": 900}})
    assert WHITE in pixels[54, :96].tolist() and RED not in pixels[54, :96].tolist()
    assert RED in pixels[54, 96:].tolist() and WHITE not in pixels[54, 96:].tolist()


@pytest.mark.parametrize(
    ("content", "entrance"),
    [
        *((WORDS, name) for name in ("fade", "rise", "blur", "grow", "wipe", "type", "draw", "dissolve", "push")),
        (WORDS, {"rise": {"by": "letters", "stagger": 0.02, "duration": 0.4}}),
        (BOX, "draw"),
        (BOX, "door"),
        ({"line": [[200, 200], [1700, 900]], "arrow": "end", "stroke_width": 30}, "draw"),
        ({"row": {"a": BOX, "b": WORDS}}, {"grow": {"by": "layers", "stagger": 0.1, "duration": 0.4}}),
    ],
)
def test_between_its_entrance_and_its_exit_a_layer_is_as_without_them(content, entrance):
    plain = drawn({"a": content})
    source = clip({"a": content | {"enter": entrance, "exit": entrance}}, duration=2)
    first, coming, arrived, staying, going, last = (one[..., :3] for one in source.frames([0, 2, 5, 14, 16, 19]))
    assert not first.any() and not last.any()
    assert (arrived == plain).all() and (staying == plain).all()
    assert all(one.any() and (one != plain).any() for one in (coming, going))


def test_an_entrance_begins_without_a_jump():
    frames = clip({"a": BOX | {"enter": "fade"}}, fps=30).frames(range(16))
    steps = np.diff([int(frame[54, 96, 0]) for frame in frames])
    assert steps.min() >= 0 and steps[0] < steps.max() / 3


def test_words_arrive_one_after_another_in_their_final_places():
    plain = drawn({"a": WORDS})
    early = drawn({"a": WORDS | {"enter": {"fade": {"by": "words", "duration": 0.2, "stagger": 0.5}}}}, frame=3)
    assert (early[:, :94] == plain[:, :94]).all() and not early[:, 98:].any()


def test_a_line_is_drawn_by_length_and_a_follower_travels_along_it():
    line = {"line": [[200, 200], [1400, 200], [1400, 600]], "stroke_width": 20}
    assert box_of(drawn({"way": line | {"drawn": 0.5}})) == (19, 19, 101, 21)
    dot = {"ellipse": [80, 80], "follow": "way", "progress": 0.875}
    layers = {"way": line | {"opacity": 0}, "group": {"scale": 2, "at": [700, 300], "layers": {"dot": dot}}}
    assert middle_of(drawn(layers)) == pytest.approx([140, 40], abs=0.2)


def test_a_member_of_a_row_keeps_its_room_while_it_is_away():
    row = {"gap": 100, "row": {"a": BOX, "b": BOX | {"start": 0.5}}}
    assert box_of(drawn({"row": row})) == (51, 44, 91, 64)
    assert box_of(drawn({"row": row}, frame=5)) == (51, 44, 141, 64)


def test_a_column_that_is_too_tall_is_scaled_down():
    _, top, _, bottom = box_of(drawn({"a": {"gap": 0, "column": dict.fromkeys("abcdefghij", BOX)}}))
    assert (top, bottom) == (5, 103)


def test_an_image_fits_or_covers_its_box(quarters):
    image = {"image": quarters}
    assert box_of(drawn({"a": image})) == (10, 11, 182, 97)
    assert box_of(drawn({"a": image | {"height": 200}})) == (76, 44, 116, 64)
    assert box_of(drawn({"a": image | {"width": 400, "height": 400}})) == (76, 44, 116, 64)
    covering = drawn({"a": image | {"width": 400, "height": 400, "fit": "cover"}})
    assert box_of(covering) == (76, 34, 116, 74)
    assert covering[[40, 40, 68, 68], [80, 112, 80, 112]].tolist() == [RED, GREEN, BLUE, WHITE]


def test_an_images_children_are_placed_in_its_pixels(quarters):
    mark = {"rect": [10, 10], "at": [40, 20], "anchor": "top_left", "color": "black"}
    pixels = drawn({"a": {"image": quarters, "width": 1600, "layers": {"mark": mark}}}, background="white")
    assert box_of(255 - pixels.max(axis=2, keepdims=True)) == (96, 54, 116, 74)


def test_a_video_starts_with_its_layer_and_can_be_drawn_in_any_order(tmp_path):
    source = ("-f", "rawvideo", "-pix_fmt", "rgba", "-s", "64x32", "-r", 10, "-i", "-")
    recordings.ffmpeg(*source, *recordings.H264, tmp_path / "v.mp4", data=recordings.numbered(20).tobytes())
    video = {"video": str(tmp_path / "v.mp4"), "width": "100%", "start": 0.3, "speed": 2}
    assert [recordings.number_in(one) for one in clip({"a": video}).frames([9, 4, 5])] == [12, 2, 4]


def test_behind_puts_a_layer_between_the_background_and_the_objects():
    objects = {"ball": {"mesh": "sphere", "material": {"color": "lime", "unlit": True}}}
    bar = {"rect": ["100%", 200], "color": "#804020"}
    front, behind = (drawn({"a": bar | {"behind": one}}, objects=objects, ground=False) for one in (False, True))
    assert front[54, 96].tolist() == front[54, 4].tolist() == behind[54, 4].tolist() == [0x80, 0x40, 0x20]
    assert behind[54, 96].tolist() == drawn({}, objects=objects, ground=False)[54, 96].tolist()


def test_post_comes_after_layers_and_before_captions():
    keys = {"post": [{"grade": {"saturation": 0}}], "captions": [{"text": "II", "color": "red", "size": 0.5}]}
    pixels = drawn({"a": {"rect": ["100%", "100%"], "color": "blue"}}, frame=5, **keys)
    assert np.ptp(pixels[2, 2]) <= 1 < pixels[2, 2, 0]
    assert RED in pixels.reshape(-1, 3).tolist()


def test_on_a_transparent_background_a_layer_keeps_its_colour_and_alpha():
    pixels = clip({"a": BOX | {"color": "red", "opacity": 0.4}}, background="transparent").frame(0)
    assert pixels[54, 96].tolist() == [*RED, 102] and pixels[0, 0, 3] == 0


def test_motion_blur_smears_only_what_moves():
    layers = {"a": BOX | {"at": {"expr": ["960 + 2000 * (t - 0.5)", "300"]}}, "b": BOX | {"at": [960, 800]}}
    sharp, blurred = (drawn(layers, frame=5, motion_blur=shutter) for shutter in (0, 1))
    assert (blurred[54:] == sharp[54:]).all()
    assert blurred[30, 76, 0] == pytest.approx(128, abs=20)
    assert blurred[:54].sum() == pytest.approx(sharp[:54].sum(), rel=0.01)


def test_beside_shots_layers_belong_to_the_whole_clip():
    shots = [{"duration": 0.5, "background": "red"}, {"duration": 0.5, "background": "blue"}]
    keys = {"size": "192x108", "fps": 10, "shots": shots, "layers": {"a": BOX | {"start": 0.4, "end": 0.7}}}
    frames = open_source(Document.open(keys).scene()).frames([3, 4, 6, 7])
    assert [frame[54, 96, :3].tolist() for frame in frames] == [RED, WHITE, WHITE, BLUE]


def test_a_scene_in_a_layer_is_transparent_and_runs_on_the_layers_clock():
    inner = {"layers": {"b": {"rect": ["50%", 520], "color": "white", "start": 0.2}}}
    source = clip({"a": {"scene": inner, "width": 960, "start": 0.3}}, background="blue")
    before, after = (one[..., :3] for one in source.frames([4, 5]))
    assert (before == BLUE).all()
    assert box_of(after[..., :1]) == (72, 41, 120, 67)


@pytest.mark.parametrize("place", ["card", "texture", "background"])
def test_a_scene_can_stand_wherever_a_video_can(place):
    inner = {"scene": {"background": "red", "layers": {"b": {"rect": ["100%", "100%"], "color": "lime", "start": 0.5}}}}
    keys = {
        "card": {"objects": {"a": {"mesh": inner}}},
        "texture": {"objects": {"a": {"mesh": "box", "material": {"texture": inner, "unlit": True}}}},
        "background": {"background": inner},
    }[place]
    frames = clip({}, camera="front", **keys).frames([5, 4])
    assert [int(np.argmax(frame[54, 96, :3])) for frame in frames] == [1, 0]


def test_a_flat_scene_draws_no_surfaces_and_repaints_only_what_changed(monkeypatch):
    monkeypatch.setattr(OpaquePass, "__init__", None)
    source = clip({"still": WORDS, "late": {"rect": [20, 20], "at": [50, 50], "start": 0.5}}, size="960x540")
    with source.device.current():
        _, unchanged, changed = (source.draw(number).dirty for number in (3, 4, 5))
    assert unchanged.empty
    left, bottom, right, top = changed.bounds
    assert 0 < (right - left) * (top - bottom) <= 64 * 64


BARE = {"scene": {"layers": {"a": {"rect": [900, 600]}}}}  # it names neither a colour nor a background
INK = [0x11, 0x13, 0x18]


@pytest.mark.parametrize(
    ("keys", "paper", "ink"),
    [({"frame": "window"}, WHITE, INK), ({"frame": "phone", "theme": "dark"}, [20, 22, 27], WHITE)],
)
def test_a_frame_puts_paper_behind_a_transparent_picture(keys, paper, ink):
    pixels = drawn({"a": BARE | keys}, background="yellow" if ink == WHITE else "blue")
    assert [pixels[56, x].tolist() for x in (35, 96)] == [paper, ink]


@pytest.mark.parametrize(
    ("frame", "background", "beside"), [("none", "yellow", [255, 255, 0]), ("window", "blue", WHITE)]
)
def test_a_scene_on_a_card_stands_out_from_what_is_behind_it(frame, background, beside):
    card = {"card": {"mesh": BARE | {"frame": frame}}}
    pixels = drawn({}, objects=card, background=background, camera={"view": "front"}, ground=False)
    assert pixels[56, [50, 96]] == pytest.approx(np.array([beside, INK]), abs=3)


def test_a_child_stands_out_from_the_picture_that_it_lies_on(tmp_path):
    Image.new("RGB", (80, 40), "white").save(tmp_path / "page.png")
    child = {"layers": {"b": {"rect": ["60%", "60%"]}}}
    assert drawn({"a": {"image": str(tmp_path / "page.png")} | child})[54, 96].tolist() == INK
    assert drawn({"a": {"terminal": [{"pause": 1}]} | child}, background="white")[54, 96].tolist() == WHITE
    assert drawn(child["layers"], background={"scene": {"background": "white"}})[54, 96].tolist() == INK


def test_sentences_in_a_row_wrap_rather_than_shrink():
    sentence = {"text": "Here is a long reason to buy the thing that we sell"}
    one_line = box_of(drawn({"a": sentence}))
    left, top, right, bottom = box_of(drawn({"a": {"row": {name: {"column": {"b": sentence}} for name in "xyz"}}}))
    assert bottom - top > 1.5 * (one_line[3] - one_line[1]) and left >= 9 and right <= 183


def test_a_line_in_a_column_is_a_divider():
    column = {"a": BOX, "rule": {"line": [[0, 0], [400, 0]], "stroke_width": 0}, "b": BOX}
    assert box_of(drawn({"a": {"column": column, "gap": 50}})) == (76, 29, 116, 79)


def test_the_caret_leads_right_to_left_text():
    typed = {"text": "\u05d0" * 4, "size": 400, "enter": {"type": {"duration": 2, "ease": "linear"}}}
    pixels = drawn({"a": typed}, frame=36, duration=3, fps=30)
    heights = (pixels.max(axis=2) >= 100).sum(axis=0)
    assert heights.max() > 35 and heights.argmax() <= np.flatnonzero(heights)[0] + 1  # the caret is the tallest mark


def test_a_highlight_leaves_a_framed_drawing_opaque(tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 90"><circle r="9"/></svg>'
    )
    layer = {"svg": str(tmp_path / "a.svg"), "frame": "window", "steps": [{"highlight": [0, 0, 20, 20]}]}
    assert clip({"a": layer}, background="transparent", duration=3, fps=30).frame(60)[70, 120, 3] == 255
