"""Each finding is tried on a scene that has the fault, and on a near twin that does not."""

import pytest
import yaml

import vfxrender
from vfxrender.errors import InputError
from vfxrender.findings.search import findings_in

FRONT = "camera: {position: [0, 0, 6], target: [0, 0, 0]}, ground: false, shadows: false"
WORD = "mesh: {text: Hello, depth: 0, bevel: 0}, material: {color: white, unlit: true}"
PLAIN = "material: {unlit: true}"
HELLO = "text: Hello, size: 200"


def findings(source):
    keys = {"size": "320x180", "fps": 10, "background": "black"} | yaml.safe_load(f"{{{source}}}")
    if "shots" in keys:
        keys["shots"] = [{"duration": 1} | shot for shot in keys["shots"]]
    return findings_in(vfxrender.load(keys if "shots" in keys else {"duration": 1} | keys))


def layers(text):
    return f"layers: {{{text}}}"


def objects(text):
    return f"{FRONT}, objects: {{{text}}}"


TWINS = {
    "a layer past the edge": ("cropped a", layers(f"a: {{{HELLO}, at: [X, 50%]}}"), "95%", "85%"),
    "a turned layer": ("cropped a", layers(f"a: {{{HELLO}, at: [50%, 15%], rotation: X}}"), "90", "0"),
    "a child": ("cropped b", layers(f"a: {{scale: X, layers: {{b: {{{HELLO}, at: [20%, 50%]}}}}}}"), "1.5", "1"),
    "a mesh past the edge": ("cropped a", objects(f"a: {{{WORD}, position: [X, 0, 0]}}"), "3", "0"),
    "split letters": (
        "cropped a",
        objects(f"a: {{{WORD}, position: [3, 0, 0], X}}"),
        "split: letters",
        "repeat: {grid: [2, 1, 1]}",
    ),
    "a caption that leaves": (
        "cropped Hello there",
        "captions: [{text: Hello there, size: 0.1, at: {from: [X, 50%], to: [X, 120%], start: 90%}}]",
        "100%",
        "50%",
    ),
    "two layers": ("overlap b", layers(f"a: {{{HELLO}}}, b: {{{HELLO}, at: [52%, X]}}"), "55%", "70%"),
    "a shape on a text": ("overlap a", layers(f"a: {{{HELLO}}}, b: {{rect: [X, 300], color: red}}"), "260", "60"),
    "a veil": ("overlap a", layers(f"a: {{{HELLO}}}, b: {{rect: [260, 300], color: red, opacity: X}}"), "1", "0.3"),
    "a caption on a layer": (
        "overlap Hi there",
        layers(f"a: {{{HELLO}, color: red}}") + ", captions: [{text: Hi there, size: 0.1, position: X}]",
        "center",
        "top",
    ),
    "a box before a mesh": (
        "overlap a",
        objects(f"a: {{{WORD}}}, b: {{mesh: box, position: [0, 0, X], scale: [1.2, 1, 1], {PLAIN}}}"),
        "1",
        "-1",
    ),
    "two meshes": ("overlap b", objects(f"a: {{{WORD}}}, b: {{{WORD}, position: [0.2, X, 0.5]}}"), "0.2", "1"),
    "a layer on a mesh": (
        "overlap b",
        objects(f"a: {{{WORD}}}") + ", " + layers(f"b: {{{HELLO}, color: red, allow: contrast, behind: X}}"),
        "false",
        "true",
    ),
    "grey on white": (
        "contrast a",
        "background: white, " + layers(f"a: {{{HELLO}, color: 'X'}}"),
        "#969696",
        "#949494",
    ),
    "thin type": (
        "contrast a",
        "background: white, " + layers("a: {text: thin, size: 40, weight: 100, color: 'X'}"),
        "#999",
        "#909090",
    ),
    "one span": ("contrast a", layers("a: {text: [A long line with a , {text: word, color: X}]}"), "navy", "red"),
    "opacity": ("contrast a", layers(f"a: {{{HELLO}, opacity: X}}"), "0.3", "0.4"),
    "a card as one": (
        "contrast b",
        layers(f"a: {{rect: [900, 400], color: white, opacity: X, layers: {{b: {{{HELLO}}}}}}}"),
        "0.3",
        "0.45",
    ),
    "a caption's plate": (
        "contrast Hi",
        "background: white, captions: [{text: Hi, size: 0.1, background_opacity: X}]",
        "0",
        "0.85",
    ),
    "a mesh on its own colour": ("contrast a", "background: X, " + objects(f"a: {{{WORD}}}"), "ivory", "gray"),
    "a mesh under post": (
        "contrast a",
        "background: X, post: [{blur: {radius: 0.1}}], " + objects(f"a: {{{WORD}}}"),
        "ivory",
        "gray",
    ),
    "a layer behind": (
        "contrast b",
        objects(f"a: {{mesh: box, {PLAIN}}}") + ", " + layers("b: {text: Hello, size: 500, color: X, behind: true}"),
        "navy",
        "white",
    ),
    "a transparent scene": (
        "contrast b",
        "background: X, " + layers(f"a: {{scene: {{layers: {{b: {{{HELLO}, color: white}}}}}}}}"),
        "ivory",
        "navy",
    ),
    "a transparent clip": (
        "contrast a",
        "background: transparent, output: a.webm, " + layers(f"a: {{{HELLO}, color: white, background: X}}"),
        "ivory",
        "none",
    ),
    "a caption over post": (
        "contrast Hi",
        layers("a: {rect: [100%, 100%], color: white}")
        + ", post: [{vignette: {strength: X}}], "
        + "captions: [{text: Hi, size: 0.06, at: [2%, 98%], background_opacity: 0}]",
        "0",
        "1",
    ),
    "a shadow": (
        "contrast a",
        "background: white, "
        + layers(f"a: {{{HELLO}, color: white, shadow: {{blur: 8, offset: [0, X], opacity: 1}}}}"),
        "2000",
        "0",
    ),
    "a narrow box": ("small a", layers(f"a: {{{HELLO}, width: X}}"), "200", "300"),
    "a long row": ("small b", layers(f"a: {{width: X, row: {{b: {{{HELLO}}}}}}}"), "200", "300"),
    "tiny type": ("small a", layers("a: {text: Hello, size: X}"), "35", "37"),
    "a small output": (
        "small a",
        "output: [a.mp4, {path: a.gif, size: X}], " + layers("a: {text: Hi}"),
        "96x54",
        "192x108",
    ),
    "a distant mesh": ("small a", objects(f"a: {{{WORD}, position: [0, 0, X]}}"), "-60", "-10"),
    "a small scene": ("small b", layers(f"a: {{width: X, scene: {{layers: {{b: {{{HELLO}}}}}}}}}"), "300", "600"),
    "a scene past the edge": (
        "cropped b",
        layers(f"a: {{at: [X, 50%], scene: {{layers: {{b: {{{HELLO}}}}}}}}}"),
        "100%",
        "80%",
    ),
    "a pane's own edge": (
        "cropped a",
        f"panes: [{{layers: {{a: {{{HELLO}, at: [X, 50%]}}}}}}, {{layers: {{b: {{{HELLO}}}}}}}]",
        "95%",
        "50%",
    ),
    "a layer outside": ("unseen b", layers(f"a: {{{HELLO}}}, b: {{rect: [50, 50], at: [X, 9%]}}"), "120%", "100%"),
    "a layer under another": ("unseen a", layers("a: {rect: [99, 99]}, b: {rect: [X, 200]}"), "200", "60"),
    "a group outside": (
        "unseen b",
        layers(f"a: {{{HELLO}}}, b: {{at: [X, 9%], layers: {{c: {{rect: [9, 9]}}, d: {{rect: [30, 5]}}}}}}"),
        "120%",
        "50%",
    ),
    "a flash between looks": (
        "unseen b",
        layers(f"a: {{{HELLO}}}, b: {{rect: [50, 50], at: [9%, 9%], opacity: {{keys: {{0.2: 0, 0.3: X, 0.4: 0}}}}}}"),
        "0",
        "1",
    ),
    "an object in a box": (
        "unseen b",
        objects(f"a: {{mesh: box, material: {{unlit: true, opacity: X}}}}, b: {{mesh: box, scale: 0.3, {PLAIN}}}"),
        "1",
        "0.5",
    ),
    "an object behind the camera": (
        "unseen b",
        objects(f"a: {{mesh: box, {PLAIN}}}, b: {{mesh: box, position: [0, 0, 9], visible: X, {PLAIN}}}"),
        "true",
        "false",
    ),
    "a speck": (
        "unseen b",
        objects(f"a: {{mesh: box, {PLAIN}}}, b: {{mesh: box, position: [2, 0, 0], scale: X, {PLAIN}}}"),
        "0",
        "0.005",
    ),
    "an empty text": ("unseen b", layers(f"a: {{{HELLO}}}, b: {{text: 'X', at: [0, 200%]}}"), "Hi", " "),
    "a late start": ("empty scene", "duration: 2, " + layers(f"a: {{{HELLO}, start: X}}"), "1.1", "1"),
    "an empty shot": (
        "empty shots.1",
        f"shots: [{{layers: {{a: {{{HELLO}}}}}}}, {{layers: {{b: {{{HELLO}, end: 0.3}}}}}}], X",
        "seed: 1",
        layers("c: {rect: [50, 50], at: [9%, 9%]}"),
    ),
    "half a second": (
        "cropped b",
        layers(f"a: {{rect: [9, 9]}}, b: {{{HELLO}, at: [0, 50%], start: 0.1, end: X}}"),
        "0.6",
        "0.5",
    ),
    "an entrance": (
        "contrast a",
        layers(f"a: {{{HELLO}, color: navy, enter: {{fade: {{duration: X}}}}}}"),
        "0.3",
        "0.8",
    ),
    "a slow fade": ("contrast a", layers(f"a: {{{HELLO}, opacity: {{from: X, to: 0.3}}}}"), "0.2", "0"),
    "a cover's entrance": (
        "overlap a",
        layers(f"a: {{{HELLO}}}, b: {{rect: [400, 300], color: red, enter: {{wipe: {{duration: X}}}}}}"),
        "0.2",
        "0.9",
    ),
    "an object's exit": (
        "cropped a",
        objects(
            f"a: {{{WORD}, position: [3, 0, 0], effects: [{{dissolve: {{progress: {{from: 0, to: 0.3, start: X}}}}}}]}}"
        ),
        "0.8",
        "0.1",
    ),
    "a transition": (
        "cropped b",
        f"shots: [{{layers: {{a: {{{HELLO}}}}}}}, {{layers: {{b: {{{HELLO}, at: [0, 50%]}}}}, "
        "transition: {fade: {duration: X}}}]",
        "0.3",
        "0.8",
    ),
    "allow": ("cropped b", layers(f"a: {{allow: [X], layers: {{b: {{{HELLO}, at: [0, 50%]}}}}}}"), "small", "cropped"),
    "another shape": (
        "cropped a",
        "output: [a.mp4, {path: b.mp4, size: X}], " + layers(f"a: {{{HELLO}, at: [1000, 300]}}"),
        "180x320",
        "640x360",
    ),
}


@pytest.mark.parametrize("expected, source, wrong, right", TWINS.values(), ids=TWINS)
def test_a_fault_is_found_and_its_twin_is_not(expected, source, wrong, right):
    assert [f"{one.kind} {one.name}" for one in findings(source.replace("X", wrong))] == [expected]
    assert findings(source.replace("X", right)) == []


def test_a_finding_has_the_clips_own_time_to_the_frame():
    late = f"{{duration: 2, layers: {{a: {{{HELLO}, at: {{keys: {{0.6: [50%, 50%], 0.7: [0, 50%]}}}}}}}}}}"
    (finding,) = findings(f"shots: [{{duration: 1}}, {late}]")
    assert (finding.time, finding.end) == (1.7, 3)
    assert finding.message.startswith('the layer "a" is cut by the left edge of the picture from 1.70 s to 3.00 s (')
    assert '("a": x -11% to 11%, y 43% to 57%); move its at' in finding.message


def test_subtitles_are_one_text_however_short_their_cues(tmp_path):
    cues = (f"{n + 1}\n00:00:00,{n * 300:03} --> 00:00:00,{n * 300 + 300:03}\nCue {n}\n\n" for n in range(3))
    (tmp_path / "a.srt").write_text("".join(cues))
    scene = f"background: white, subtitles: {{file: {tmp_path / 'a.srt'}, X}}"
    assert findings(scene.replace("X", "highlight: yellow")) == []  # the outline stands between them and the white
    (finding,) = findings(scene.replace("X", "background: ivory"))
    assert findings(scene.replace("X", "size: 90") + ", gap: 8, panes: [{}, {}]") == []
    assert finding.kind == "contrast" and 'at "Cue 1"' in finding.message and "#ffffff on #fffff0" in finding.message


@pytest.mark.parametrize(
    "source",
    [
        "shots: [{}, {duration: 2, transition: {FILE: {duration: 0.1}}}]",
        objects(
            "a: {mesh: box}, b: {mesh: box, position: [2, 0, 0], "
            "visible: {keys: {0.2: false, 0.3: true, 0.4: false}}, effects: [FILE]}"
        ),
    ],
)
def test_glsl_that_runs_only_for_a_frame_is_compiled(source, tmp_path):
    effect = (
        "/*---\nsummary: Wrong.\n---*/\nvoid shade(inout Surface surface, Params params) { surface.color = missing; }"
    )
    (path := tmp_path / "own.glsl").write_text(
        "\n\n\nvec4 transition(vec2 p) { return missing; }" if "shots" in source else effect
    )
    with pytest.raises(InputError, match=r"own\.glsl:4.*missing"):
        findings(source.replace("FILE", str(path)))
