"""Reading `layers`, and `duration: auto`."""

from pathlib import Path

import numpy as np
import pytest
import recordings
from PIL import Image

from vfxrender import limits

LINE = "{line: [[0, 0], [9, 9]]"


def one(layer):
    return f"layers:\n  a: {layer}\n"


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        (one("{text: A, rect: [9, 9]}"), "2:16", "has both text and rect"),
        (one("Hello"), "2:6", "{text: ...}"),
        (one("{txet: A}"), "2:7", '"text"'),
        (one("{text: A, font_size: 9}"), "2:16", "use size"),
        (one("{text: A, x: 9}"), "2:16", "use at: [x, y]"),
        (one("{text: A, opacity: 50%}"), "2:25", "write 0.5"),
        (one("{text: A, at: top_left}"), "2:20", "goes in anchor"),
        (one('{code: "print(1)"}'), "2:13", "code: {text: ...}"),
        (one("{image: logo.svg}"), "2:14", "write svg in place of image"),
        (one("{svg: photo.png}"), "2:12", "write image in place of svg"),
        (one("{row: {b: {text: B}, gap: 9}}"), "2:32", "move the key gap out"),
        ("layers:\n  text: Hello", "2:9", "give the layer a name"),
        (one("{at: [1, 2]}"), "2:6", "shows nothing"),
        (one("{text: A, position: [0, 0, 0]}"), "2:16", "a layer takes at"),
        (one("{text: A, effects: [door]}"), "2:16", "enter or exit"),
        (one("{text: A, stroke: red}"), "2:16", "it goes with rect, ellipse"),
        ("objects:\n  a: {mesh: box, at: [1, 2]}", "2:18", "an object takes position"),
        ("objects:\n  a: {mesh: box, enter: rise}", "2:18", "an object takes effects"),
        ('objects:\n  a: {mesh: box, material: {color: "#ffffff80"}}', "2:36", "has an opacity"),
        (one("{text: A, start: 2, end: 1}"), "2:23", "never shows"),
        (one("{text: A, end: 0.3, enter: fade}"), "2:33", 'enter takes 0.5 s, but the layer "a" lasts 0.3 s'),
        (one("{text: A, end: 0.8, enter: fade, exit: fade}"), "2:45", "enter and exit take 1 s"),
        (one("{text: a b c, end: 1, enter: {rise: {by: words, stagger: 0.3}}}"), "2:35", "enter takes 1.1 s"),
        (one("{text: A, enter: rize}"), "2:23", '"rise"'),
        (one("{text: A, enter: {duration: 1}}"), "2:24", "goes under the name"),
        (one("{text: A, enter: {fade: {direction: up}}}"), "2:30", "takes no direction"),
        (one("{rect: [9, 9], enter: {rise: {by: words}}}"), "2:28", "by: words needs a layer with text"),
        (one("{rect: [9, 9], enter: type}"), "2:28", "type is for text"),
        (one("{rect: [9, 9], color: {top: red, left: blue}}"), "2:28", "top and bottom, or left and right"),
        (one("{text: A, follow: b}"), "2:6", '"b"'),
        (one("{text: A, progress: 0.5}"), "2:26", "needs follow"),
        (one("{text: A, follow: b}") + "  b: {text: B}", "2:6", "only a line layer"),
        (one("{text: A, follow: b/edge}") + f"  b: {LINE}}}", "2:6", 'no part "edge"'),
        (one(f"{LINE}, follow: b}}") + f"  b: {LINE}, follow: a}}", "2:6", "a -> b -> a"),
        (one("{layers: {b: {text: B, behind: true}}}"), "2:37", "only a top layer"),
        (one("{row: {b: {text: B, at: [1, 2]}}}"), "2:30", "takes no at"),
        (one("{text: A, opacity: {expr: 1 / (t - 1)}}"), "2:25", "opacity"),
        (one("{scene: s.yaml}"), "2:14", "contains itself"),
        (one("{image: gone.png}"), "2:14", "gone.png"),
        ("shots: [{duration: 1}]\n" + one("{text: A, behind: true}"), "3:6", "behind shots"),
    ],
)
def test_a_mistake_gets_one_located_line(refused, source, place, words):
    [line] = refused(source)
    assert line.startswith(f"s.yaml:{place}: ")
    assert words in line


@pytest.mark.parametrize(
    ("layer", "words"),
    [
        ("{text: A, at: [0.5, 0.25]}", "write [50%, 25%]"),
        ("{text: A, size: 0.05}", "cannot be seen"),
        (LINE + ", width: 8}", "stroke_width"),
    ],
)
def test_a_valid_slip_gets_a_warning(read, layer, words):
    [warning] = read(one(layer)).warnings
    assert warning.where.line == 2 and words in warning.message


def test_layers_are_limited_in_number_and_depth(refused, monkeypatch):
    nested = "{text: A}"
    for _ in range(limits.LAYER_DEPTH):
        nested = f"{{layers: {{a: {nested}}}}}"
    [line] = refused(one(nested))
    assert f"more than {limits.LAYER_DEPTH} deep" in line
    monkeypatch.setattr(limits, "LAYERS", 3)
    [line] = refused(one("{layers: {b: {text: B}, c: {text: C}, d: {text: D}, e: {text: E}}}"))
    assert "more than 3 layers" in line


def test_layers_merge_by_name_and_keep_their_order(read):
    Path("base.yaml").write_text("layers: {under: {rect: [9, 9]}, title: {text: Old, size: 30}}")
    scene = read("extends: base.yaml\nlayers: {new: {text: N}, title: {text: New}}")
    assert list(scene.layers) == ["under", "title", "new"]
    title = scene.layers["title"].content
    assert (title.text, title.size.constant[0]) == ("New", 30)


def test_set_reaches_into_rows_and_entrances(read):
    source = one("{row: {B: {text: B, enter: rise}}}")
    layer = read(source, "layers.a.row.B.text=C", "layers.a.row.B.enter.rise.duration=2").layers["a"].members["B"]
    assert (layer.content.text, layer.enter.name, layer.enter.duration) == ("C", "rise", 2)


def test_a_colour_may_end_with_an_opacity(read):
    content = read(one('{rect: [9, 9], color: "#fff8", stroke: {from: red, to: "#00ff0000"}}')).layers["a"].content
    assert content.color.colors[0].constant == pytest.approx([1, 1, 1, 0x88 / 255])
    assert content.stroke.curve.values.tolist() == [[1, 0, 0, 1], [0, 1, 0, 0]]


@pytest.mark.parametrize(
    ("source", "seconds"),
    [
        (one("{text: A}"), 3),
        ("objects: {a: {mesh: box}}", 3),
        (one("{text: A, enter: fade}"), 2.5),
        (one("{text: A, start: 4, enter: fade}"), 6.5),
        (one("{text: a b c, enter: {rise: {by: words, stagger: 1}}}"), 4.5),
        (one("{text: A, enter: fade, exit: {fade: {duration: 1}}}"), 3.5),
        (one("{text: A, end: 7, exit: fade}"), 7),
        (one("{text: A, start: 7}"), 9),
        (one("{start: 1, layers: {b: {text: B, start: 2, opacity: {keys: {0: 0, 3: 1}}}}}"), 8),
        (one("{text: A, start: 50%, opacity: {keys: {0: 0, 90%: 1}}}"), 3),
        ("objects: {a: {mesh: box, scale: {from: 1, to: 2, end: 4}}}", 6),
        (one("{video: v.mp4, start: 1, loop: false}"), 5.5),
        (one("{video: v.mp4, speed: 2, loop: false}"), 2.5),
        (one("{video: v.mp4, loop: true}"), 3),
        (one("{scene: {duration: 5}, start: 1}"), 6.5),
    ],
)
def test_an_automatic_duration_reaches_the_last_event(read, source, seconds):
    if "v.mp4" in source:
        recordings.ffmpeg("-f", "lavfi", "-i", "color=s=16x16:r=5:d=4", "v.mp4")
    assert read(f"duration: auto\n{source}").duration == pytest.approx(seconds)


def test_each_shot_finds_its_own_duration(read):
    scene = read(
        "shots:\n"
        "  - {duration: auto, layers: {a: {text: A, enter: fade}}}\n"
        "  - {duration: auto, layers: {a: {text: A, end: 4}}}"
    )
    assert scene.duration == 6.5


def test_a_layers_files_are_among_the_scenes_inputs(read):
    Image.fromarray(np.zeros((4, 4, 3), np.uint8)).save("p.png")
    Path("inner.yaml").write_text(one("{image: p.png}"))
    assert {"inner.yaml", "p.png"} <= {path.name for path in read(one("{scene: inner.yaml}")).inputs}
