"""Terminals in the picture."""

import json

import numpy as np
import pytest
from output.playback import played
from support import flat, scene_of

import vfxrender
from vfxrender.assets.terminal.palettes import PALETTES
from vfxrender.assets.text.grid import DRAWN
from vfxrender.compose.flat.box_drawing import HEIGHT, WIDTH, block, figure, is_block
from vfxrender.document.showcase import open_scene_or_mesh
from vfxrender.errors import InputError
from vfxrender.source import open_source

PAPER, INK = (list(color) for color in PALETTES["dark"][1::-1])
BARE = {"frame": "none", "padding": 0, "width": "100%"}
HIDE = "\x1b[?25l"


@pytest.fixture
def cast(tmp_path):
    def write(*events, columns=10, rows=2, **header):
        lines = [{"version": 2, "width": columns, "height": rows} | header, *([t, "o", text] for t, text in events)]
        (path := tmp_path / "a.cast").write_text("\n".join(map(json.dumps, lines)))
        return str(path)

    return write


def clip(layer, **keys):
    return open_source(scene_of({"size": "100x44", "background": "magenta", "layers": {"a": layer}} | keys))


def drawn(layer, **keys):
    return clip(layer, **keys).frame(0)[..., :3].astype(int)


def filled(number):
    return f"{HIDE}\x1b[48;2;{number};0;0m\x1b[2J"


def test_without_frame_and_padding_it_is_exactly_its_cells(cast):
    pixels = drawn(BARE | {"terminal": cast((0, "\x1b[2;4H\x1b[48;2;1;2;3m  "))})
    expected = np.full((44, 100, 3), PAPER)
    expected[22:, 30:50], expected[22:, 50:60] = [1, 2, 3], INK
    assert np.array_equal(pixels, expected)


def test_padding_is_in_points(cast):
    pixels = drawn(BARE | {"terminal": cast((0, filled(255))), "padding": [100, 50]}, size="120x108")
    rows, columns = np.nonzero((pixels == [255, 0, 0]).all(axis=2))
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (10, 109, 32, 75)
    assert pixels[26:28, 60].tolist() == [[255, 0, 255], PAPER]


@pytest.mark.parametrize(("rotation", "most"), [(0, 4), (4, 8)])
def test_fields_and_blocks_have_no_seams_between_pixels(cast, rotation, most):
    """Shapes that are simply laid side by side would leave seams of 45 codes."""
    row = "\x1b[38;2;200;200;200m██\x1b[48;2;200;200;201m ▀▌▚░ \x1b[0;7;38;2;200;201;200m  \x1b[0m"
    layer = BARE | {"terminal": cast((0, HIDE + row * 2)), "scale": 1.337, "rotation": rotation}
    assert np.abs(drawn(layer) - 200).max() <= most


def test_box_lines_are_even_from_cell_to_cell(cast):
    pixels = drawn(BARE | {"terminal": cast((0, HIDE + "─" * 10 + "║" * 30), rows=4), "scale": 1.137}, size="100x88")
    assert pixels[:14].max() > 150 and np.ptp(pixels[:14], axis=1).max() <= 1
    assert pixels[22:].max() > 150 and np.ptp(pixels[22:], axis=0).max() <= 1


def test_every_drawn_character_has_a_shape():
    for cell in DRAWN:
        if is_block(cell):
            assert (
                sum((right - left) * (bottom - top) for (left, top, right, bottom), _ in block(cell)) == WIDTH * HEIGHT
            )
        else:
            assert figure(cell).rects or figure(cell).path.countPoints() or cell == "\u2800"


@pytest.mark.parametrize(
    ("keys", "header", "shown"),
    [
        ({}, {}, [1, 2, 2, 3, 3, 3]),
        ({}, {"idle_time_limit": 3}, [1, 2, 2, 2, 3, 3]),
        ({"max_idle": 1}, {"idle_time_limit": 3}, [1, 2, 3, 3, 3, 3]),
        ({"speed": 2}, {}, [1, 2, 3, 3, 3, 3]),
        ({"speed": 0.5}, {}, [1, 1, 2, 2, 2, 2]),
        ({"trim": [1, 3]}, {}, [2, 2, 3, 3, 3, 3]),
        ({"trim": [0, 1]}, {}, [1] * 6),
        ({"trim": [0, 2], "loop": True}, {}, [1, 2] * 3),
        ({"loop": True}, {}, [1, 2, 2, 3, 3, 1]),
    ],
)
def test_pauses_are_cut_and_then_it_plays_as_a_video_does(cast, keys, header, shown):
    file = cast((0, filled(1)), (1, filled(2)), (60, filled(3)), **header)
    source = clip(BARE | {"terminal": file} | keys, duration=6, fps=1)
    assert [frame[5, 5, 0] for frame in source.frames(range(5, -1, -1))] == shown[::-1]


@pytest.mark.parametrize(("keys", "seconds"), [({}, 5), ({"start": 1, "speed": 2}, 4.5), ({"loop": True}, 3)])
def test_an_automatic_duration_ends_two_seconds_after_it(cast, keys, seconds):
    layer = {"terminal": cast((1, "a"), (60, "b"))} | keys
    assert scene_of({"duration": "auto", "layers": {"a": layer}}).duration == pytest.approx(seconds)


def test_a_casts_own_theme_comes_first(cast):
    file = cast((0, "\x1b[101m "), theme={"fg": "#00ff00", "bg": "#000080", "palette": ":".join(["#102030"] * 8)})
    layer = BARE | {"terminal": file, "theme": "light"}
    assert drawn(layer)[5, 5:26:10].tolist() == [[16, 32, 48], [0, 255, 0], [0, 0, 128]]
    assert drawn(layer | {"own_theme": False})[5, 25].tolist() == [255] * 3


def test_a_character_that_no_font_has_is_a_box_and_a_warning(cast):
    layer = BARE | {"terminal": cast((0, HIDE + "漢╭⠋"))}
    [warning] = scene_of({"layers": {"a": layer}}).warnings
    assert "U+6F22" in warning.message and "╭" not in warning.message
    assert drawn(layer)[:22, :20].max() > 150


def test_an_acted_session_prints_a_file_and_runs_nothing(tmp_path):
    (tmp_path / "out.txt").write_bytes(b"\xef\xbb\xbf\x1b[41ma\r\nb\r\n")
    command = {"type": f"touch {tmp_path}/ran"}
    layers = (
        {"terminal": [command, {"output": one}], "speed": 99}
        for one in ({"file": f"{tmp_path}/out.txt"}, "\x1b[41ma\nb")
    )
    assert np.array_equal(*(clip(layer).frame(9) for layer in layers))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"terminal": ["ls"]}, "must be a mapping with keys such as type"),
        ({"terminal": [{"type": "ls", "output": "a"}]}, "begin each with a dash"),
        ({"terminal": [{"run": "ls"}]}, 'has no key "run"'),
        ({"terminal": [{"type": "ls"}], "columns": 501}, "to 500"),
        ({"terminal": [{"pause": 1}], "trim": [2, 3]}, "which lasts 1 s"),
    ],
)
def test_a_mistake_is_named(keys, words):
    with pytest.raises(InputError, match=words):
        scene_of({"layers": {"a": keys}})


def test_a_cast_needs_no_scene_and_its_gif_has_exact_colours(cast, tmp_path):
    cast((0, "$ ls\r\n"), (0.2, "\x1b[38;2;201;99;7m▪\x1b[48;2;9;77;150m "), columns=80, rows=3)
    scene = open_scene_or_mesh(tmp_path / "a.cast").scene()
    assert (scene.size, scene.fps, scene.duration) == ((1280, 208), 25, pytest.approx(2.2))
    vfxrender.render(scene, tmp_path / "a.gif")
    frames, seconds, _ = played(tmp_path / "a.gif")
    assert seconds == [0.2, 2]
    assert [frames[1][130, x, :3].tolist() for x in (47, 62, 77, 92)] == [[201, 99, 7], [9, 77, 150], INK, PAPER]
    assert np.abs(frames[1].astype(int) - open_source(scene).frame(9)).max() <= 12


def test_on_a_card_it_plays_from_its_start(cast):
    card = {"terminal": cast((0, filled(50)), (1, filled(200))), "frame": "none", "padding": 0, "start": 2}
    scene = scene_of(flat({"a": {"mesh": card}}, size=32), duration="auto", fps=2)
    assert scene.duration == 5
    assert [frame[16, 16, 0] for frame in open_source(scene).frames([6, 0, 5, 9])] == [200, 50, 50, 200]


def test_a_file_that_is_no_cast_is_refused_at_its_first_line(tmp_path):
    (path := tmp_path / "a.cast").write_text("$ ls\n")
    with pytest.raises(InputError, match=r"a\.cast:1:1: .* is not an asciicast"):
        open_scene_or_mesh(path)
