"""The pixels of shots, transitions and panes."""

import gc
import pickle
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vfxrender.batch.parcels import packed, unpacked
from vfxrender.document.document import Document
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.errors import InputError, WorkError
from vfxrender.gpu.renderer import Renderer
from vfxrender.resources import bundled
from vfxrender.source import open_source

BOX = {"mesh": "box", "material": {"unlit": True, "color": "gold"}, "rotation": [20, {"from": 0, "to": 80}, 0]}
PLAIN = {"ground": False, "shadows": False}
A = PLAIN | {"duration": 0.6, "background": "#204080", "objects": {"it": BOX}}
B = A | {"duration": 0.8, "background": "#802020", "camera": {"zoom": 0.6}}
RED, BLUE = (PLAIN | {"duration": 1, "background": color} for color in ("red", "blue"))
CLEAR = A | {"background": "transparent"}


def source(size=(64, 36), **keys):
    return open_source(Document.open({"size": list(size), "fps": 10} | keys).scene())


def clip(size=(64, 36), **keys):
    opened = source(size, **keys)
    return np.array(list(opened.frames(range(opened.timeline.frames)))).astype(int)


def test_each_shot_shows_what_it_shows_alone_in_any_order():
    a, b, keys = clip(**A), clip(**B), {"shots": [A, B | {"transition": {"push": {"duration": 0.3}}}, A]}
    whole = clip(**keys)
    assert np.array_equal(np.delete(whole, 4, 0), np.concatenate([a[:4], b[2:], a]))
    order = [16, 4, 0, 9, 4, 10, 11, 2]
    assert np.array_equal(list(source(**keys).frames(order)), whole[order])


def test_fade_mixes_codes_linearly_in_time():
    assert clip(shots=[RED, BLUE | {"transition": "fade"}])[4:11, 0, 0, 2] == pytest.approx(
        [0, 0, 64, 128, 191, 255, 255], abs=1
    )


@pytest.mark.parametrize(
    ("transition", "red_side"),
    [("wipe", np.s_[:, 40:]), ("push", np.s_[:, :24]), ({"push": {"direction": "down"}}, np.s_[20:]), ("zoom", None)],
)
def test_the_usual_transitions(transition, red_side):
    first, _, middle, _, last = clip(shots=[RED, BLUE | {"transition": transition}])[5:10, ..., :3]
    assert (first == (255, 0, 0)).all() and (last == (0, 0, 255)).all()
    assert middle.mean(axis=(0, 1)) == pytest.approx((127.5, 0, 127.5), abs=2)
    assert red_side is None or (middle[red_side] == (255, 0, 0)).all()


def test_loops():
    looped = clip(loop=True, shots=[RED | {"transition": "fade"}, BLUE])[:, 0, 0, 0]
    assert looped.tolist() == pytest.approx([0, 64, 128, 191, *[255] * 6, *[0] * 5], abs=1)
    a, alone = clip(**A), clip(loop=True, shots=[A | {"transition": {"fade": {"duration": 0.3}}}])
    assert np.array_equal(alone[[0, 2]], a[[3, 2]]) and np.abs(alone[1] - (a[4] + a[1]) / 2).max() <= 1
    assert np.array_equal(clip(loop="pingpong", shots=[A]), a[[0, 2, 4, 5, 4, 2]])


def test_a_file_runs_with_its_parameters_and_images(tmp_path):
    Image.fromarray(np.array([[[10] * 3], [[200] * 3]], np.uint8)).save(tmp_path / "mask.png")
    (tmp_path / "t.glsl").write_text(
        "uniform sampler2D mask;\nuniform int smooth; // = 3\nfloat round(float x) { return x / 10.0; }\n"
        "vec4 transition(vec2 uv) { return vec4(texture2D(mask, uv).r, round(float(smooth)), progress / ratio, 0); }"
    )
    transition = {str(tmp_path / "t.glsl"): {"mask": tmp_path / "mask.png", "smooth": 4, "ease": "in_quad"}}
    frame = source((64, 32), shots=[RED, BLUE | {"transition": transition}]).frame(7)
    assert frame[[0, -1], 0].tolist() == [[10, 102, 32, 255], [200, 102, 32, 255]]


def test_a_file_that_does_not_compile_is_named_before_any_frame(tmp_path):
    (tmp_path / "t.glsl").write_text("// Mine.\nvec4 transition(vec2 uv) {\n    return nothing;\n}\n")
    with pytest.raises(InputError, match=r"^\S*t\.glsl:3:1: .*nothing.*$"):
        source(shots=[RED, {"panes": [{"shots": [RED, BLUE | {"transition": str(tmp_path / "t.glsl")}]}]}])


def test_a_transparent_shot_fades_without_turning_dark():
    frames = clip(shots=[CLEAR, RED | {"transition": "fade"}])
    assert np.array_equal(frames[:2], clip(**CLEAR)[:2])
    assert frames[3, 0, 0] == pytest.approx((255, 0, 0, 128), abs=1)


def test_a_users_effect_takes_the_playing_picture_away(tmp_path):
    (tmp_path / "slide.glsl").write_text(
        "/*---\nparams: {by: {type: float, default: 0}}\ndetail: 0\n"
        "transition: {steps: {by: {from: 0, to: 2}}, shadow: 0, fade_in: 0, fade_out: 0}\n---*/\n"
        "void deform(inout Point point, Params params) { point.position.x += params.by; }"
    )
    size = 64, 32
    a, b, whole = (
        clip(size, **A),
        clip(size, **B),
        clip(size, shots=[A, B | {"transition": str(tmp_path / "slide.glsl")}]),
    )
    for step in range(5):
        expected = np.concatenate([b[step][:, : 16 * step], a[1 + step][:, : 64 - 16 * step]], axis=1)
        assert np.abs(whole[1 + step] - expected).max() <= 3


@pytest.mark.parametrize("name", [name for name in builtin_names() if builtin(name).header.transition.fade_in == 0])
def test_a_directed_effect_starts_and_ends_without_a_jump(name):
    still = A | {"duration": 6, "objects": {"it": BOX | {"rotation": [20, 30, 0]}}}
    opened = source(shots=[still, BLUE | {"duration": 6, "transition": {name: {"duration": 6}}}])
    first, second, middle, last_but_one, last = np.array(list(opened.frames([0, 1, 30, 58, 59]))).astype(int)
    assert np.abs(second - first).mean() < 1.5 and np.abs(last - last_but_one).mean() < 1.5
    assert np.abs(middle - first).mean() > 5 and np.abs(middle - last).mean() > 1
    assert (last == (0, 0, 255, 255)).all()


def test_panes_show_their_scenes_and_hold_or_loop():
    looping = A | {"duration": 0.3, "loop": "pingpong"}
    whole = clip((100, 32), gap=2, background="lime", panes=[A, B, looping])
    assert np.array_equal(whole[:, :, :32], clip((32, 32), **A)[[0, 1, 2, 3, 4, 5, 5, 5]])
    assert np.array_equal(whole[:, :, 34:66], clip((32, 32), **B))
    assert np.array_equal(whole[:, :, 68:], clip((32, 32), **looping)[[0, 1, 2, 0, 1, 2, 0, 1]])
    assert (whole[:, :, [32, 33, 66, 67]] == (0, 255, 0, 255)).all()


def test_the_clips_own_captions_and_post_run_on_its_clock():
    caption = {"text": "Hi", "start": 0.4, "end": 0.9, "fade": 0, "size": 0.2}
    bare, captioned = clip(shots=[A, B]), clip(shots=[A, B], captions=caption)
    assert np.flatnonzero((bare != captioned).any(axis=(1, 2, 3))).tolist() == [4, 5, 6, 7, 8]
    for post in ([{"vignette": {"strength": 1}}], [{"outline": {"width": 0.05}}]):  # the second reads the depth
        alone = clip(**A, post=post)
        assert np.abs(alone - bare[:6]).max() > 20
        assert np.abs(clip(shots=[{"panes": [A]}], post=post) - alone).max() <= 2


def test_only_the_shots_on_screen_are_kept():
    def renderers():
        return sum(type(one) is Renderer for one in gc.get_objects())

    gc.collect()
    before, opened = renderers(), source(shots=[RED, BLUE | {"transition": "fade"}, RED])
    is_ahead = opened.device.profile.frames_in_flight > 0
    assert [renderers() - before for _ in opened.frames([0, 7, 12, 20])] == [1, 2, 1, 1] or is_ahead
    assert renderers() - before == 1


def test_a_large_shot_waits_in_a_file_that_travels_and_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder := tmp_path / "temporary"))
    folder.mkdir()
    Image.radial_gradient("L").resize((1024, 1024)).save(tmp_path / "large.png")
    large = A | {"objects": {"it": {"mesh": tmp_path / "large.png", "material": {"unlit": True}}}}
    alone = source(**large).frame(0)
    scene = Document.open({"size": [64, 36], "fps": 10, "shots": [A, large, {"shots": [large]}]}).scene()
    assert [bool(part.spill) for one in scene.walk() for part in getattr(one, "shots", ())] == [
        False,
        True,
        False,
        True,
    ]
    assert len(pickle.dumps(scene)) < 1024 * 1024  # a worker gets the files' names, not the pixels
    assert np.array_equal(list(open_source(pickle.loads(pickle.dumps(scene))).frames([6, 12])), [alone, alone])
    parcel = packed(scene)
    del scene
    gc.collect()
    assert not list(folder.iterdir())
    with unpacked(parcel, tmp_path) as arrived:
        assert np.array_equal(list(open_source(arrived).frames([6, 12])), [alone, alone])
    folder.rmdir()
    with pytest.raises(WorkError, match="set TMPDIR to another folder"):
        source(shots=[large])


def test_the_manuals_transition_file_opens_from_the_middle(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "shots.md").read_text(encoding="utf-8")
    (tmp_path / "iris.glsl").write_text(page.partition("```glsl\n")[2].partition("```")[0])
    first, _, middle, _, last = clip(shots=[RED, BLUE | {"transition": str(tmp_path / "iris.glsl")}])[5:10, ..., 2]
    assert (first.max(), middle[0, 0], middle[18, 32], last.min()) == (0, 0, 255, 255)


@pytest.mark.parametrize(("variant", "size"), [("wide", (1280, 720)), ("tall", (720, 1280))])
def test_the_teaser_starts_its_shots_on_the_beats_of_its_music(variant, size):
    scene = Document.open(bundled("scenes") / "teaser" / "teaser.yaml").scene(variant=variant)
    assert (scene.size, scene.warnings) == (size, ())
    assert [span.start / scene.fps for span in scene.spans()] == [0, 3.5, 6.5, 12.5, 16]
    assert scene.audio[0].file.duration == pytest.approx(scene.duration, abs=0.05)
