"""The preview's page, driven in real Chromium."""

import wave
from contextlib import ExitStack

import numpy as np
import pytest
from browser import chromium
from PIL import Image
from playwright.sync_api import expect
from previewing import control, exact_picture, look_of, previewing

import vfxrender
from vfxrender.source import open_source

SCENE = """\
# My clip.
size: 96x64
duration: 1
fps: 10
output: clip.gif
objects:
  <b>hero</b>:
    mesh: box
    material: {color: "#cc2020"}  # red
    effects: [tint.glsl]
    rotation: [0, {from: 0, to: 80}, 0]
captions: [{text: "<img src=x>", start: 0.8}]
variants:
  plain: {}
  clear: {background: transparent}
"""
TINT = """\
/*---
summary: Adds blue light.
params:
  amount: {type: float, default: 0, min: 0, max: 1, doc: How blue it gets.}
---*/
void shade(inout Surface s, Params params) {
    s.emissive += vec3(0, 0, params.amount);
}
"""
AMOUNT = "objects.<b>hero</b>.effects.0.amount"
PATIENCE = 120_000  # milliseconds, for a busy machine
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def opened(browser, tmp_path):
    """Previews a scene's text, and gives its page. No page may have an error or ask another server for anything."""
    errors, asked = [], []

    def open_page(text=SCENE):
        (tmp_path / "tint.glsl").write_text(TINT)
        (tmp_path / "scene.yaml").write_text(text)
        _, address = stack.enter_context(previewing(tmp_path / "scene.yaml"))
        page = stack.enter_context(browser.new_context(permissions=["clipboard-read", "clipboard-write"])).new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", errors.append)
        page.on("request", lambda request: asked.append(request.url.startswith((address, "data:"))))
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield open_page
    assert not errors
    assert all(asked)


def rendered(folder, frame, variant="plain"):
    return open_source(vfxrender.load(folder / "scene.yaml", variant)).frame(frame).astype(int)


def after(page, action):
    """Gives the exact picture that follows a change."""
    look = look_of(page)
    action()
    return exact_picture(page, look)


def test_it_shows_the_frames_that_render_gives(opened, tmp_path):
    page = opened()
    assert np.array_equal(exact_picture(page, frame=5), rendered(tmp_path, 5))
    for key, frame in (("ArrowRight", 6), ("Home", 0), ("End", 9), ("ArrowLeft", 8)):
        page.keyboard.press(key)
        picture = exact_picture(page, frame=frame)
    assert np.array_equal(picture, rendered(tmp_path, 8))
    expect(page.locator("#ready")).to_have_attribute("data-count", "10")
    assert page.locator("#captions").inner_text() == "<img src=x>"
    assert page.locator("summary").first.inner_text().startswith("<b>hero</b>")
    assert page.locator("#keys .key").count() == 2

    page.locator("#scrubber").fill("2")
    exact_picture(page, frame=2)
    page.keyboard.press("l")
    page.keyboard.press(" ")
    exact_picture(page, frame=9)
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")

    clear = after(page, lambda: page.select_option("#variant", "clear"))
    assert (picture[0, 0, 3], clear[0, 0, 3]) == (255, 0)


def test_an_edited_file_shows_and_a_mistake_lies_over_the_last_picture(opened, tmp_path):
    page, scene, effect = opened(), tmp_path / "scene.yaml", tmp_path / "tint.glsl"
    exact_picture(page)
    page.keyboard.press("ArrowLeft")
    red = exact_picture(page, frame=4)
    green = after(page, lambda: scene.write_text(SCENE.replace("#cc2020", "#20cc20")))
    assert np.array_equal(green, rendered(tmp_path, 4))
    assert not np.array_equal(green, red)

    for file, wrong, place in (
        (scene, ("mesh: box", "mesh: bxo"), "scene.yaml:8"),
        (effect, ("+=", "+= +="), "tint.glsl:7"),
    ):
        good = file.read_text()
        file.write_text(good.replace(*wrong))
        expect(page.locator("#problems")).to_contain_text(place)
        assert np.array_equal(exact_picture(page), green)
        assert np.array_equal(after(page, lambda file=file, good=good: file.write_text(good)), green)
        expect(page.locator("#problems")).to_be_hidden()


def test_controls_change_the_picture_and_can_be_undone_copied_and_saved(opened, tmp_path):
    page, scene = opened(), tmp_path / "scene.yaml"
    plain = exact_picture(page)
    expect(control(page, AMOUNT)).to_contain_text("How blue it gets.")
    blue = after(page, lambda: control(page, AMOUNT).locator("[type=range]").fill("0.75"))
    assert blue[32, 48, 2] > plain[32, 48, 2] + 80
    assert np.array_equal(after(page, lambda: page.keyboard.press("Control+z")), plain)
    assert np.array_equal(after(page, lambda: page.click("#redo")), blue)

    page.click("#copy")
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"--set '{AMOUNT}=0.75'"

    scene.write_text(SCENE + "# Somebody else's line.\n")
    page.click("#save")
    expect(page.locator("#notice")).to_contain_text("the file has changed since you began")
    assert "0.75" not in scene.read_text()
    scene.write_text(SCENE)
    after(page, lambda: page.click("#reset"))

    after(page, lambda: control(page, "objects.<b>hero</b>.material.color").locator("input").fill("#2040ff"))
    shown = after(page, lambda: control(page, "shadows").locator("input").uncheck())
    expect(control(page, "objects.<b>hero</b>.rotation")).to_contain_text("animated")
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_contain_text("Saved scene.yaml")
    assert scene.read_text() == SCENE.replace("#cc2020", "#2040ff") + "shadows: false\n"
    assert np.array_equal(shown, rendered(tmp_path, 5))


def test_dragging_orbits_and_the_wheel_zooms(opened):
    page = opened()
    before, box = exact_picture(page), page.locator("#picture").bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*middle)
    page.mouse.down()
    page.mouse.move(middle[0] - box["width"] / 6, middle[1], steps=4)
    page.mouse.up()
    page.mouse.wheel(0, -200)
    field = control(page, "camera.zoom").locator("[type=number]")
    expect(field).not_to_have_value("1")
    assert float(field.input_value()) > 1.1
    assert float(control(page, "camera.orbit").locator("[type=number]").input_value()) == pytest.approx(30, abs=0.5)
    assert not np.array_equal(exact_picture(page, 4), before)
    page.click("#undo")
    page.click("#undo")
    expect(page.locator("#save")).to_be_disabled()


def test_render_writes_the_outputs_and_can_be_cancelled(opened, tmp_path):
    page = opened(SCENE.partition("variants")[0])
    exact_picture(page)
    page.click("#render")
    expect(page.locator("#notice")).to_contain_text("clip.gif")
    with Image.open(tmp_path / "clip.gif") as clip:
        assert (clip.size, clip.n_frames) == ((96, 64), 10)

    before = (tmp_path / "clip.gif").read_bytes()
    scene = tmp_path / "scene.yaml"
    after(page, lambda: scene.write_text(scene.read_text().replace("duration: 1", "duration: 3000")))
    page.click("#render")
    expect(page.locator("#rendered")).to_contain_text("of 30000")
    page.click("#cancel")
    expect(page.locator("#notice")).to_contain_text("Cancelled")
    assert (tmp_path / "clip.gif").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["clip.gif", "scene.yaml", "tint.glsl"]


def test_shots_are_marked_and_their_sound_plays(opened, tmp_path):
    with wave.open(str(tmp_path / "tone.wav"), "wb") as tone:
        tone.setparams((1, 2, 8000, 0, "NONE", ""))
        tone.writeframes((8000 * np.sin(np.arange(16000) / 3)).astype("<i2").tobytes())
    shots = "shots: [{objects: {first: {mesh: box}}}, {objects: {second: {mesh: box}}}]"
    page = opened(f"size: 96x64\nfps: 5\naudio: tone.wav\n{shots}\n")
    exact_picture(page)
    assert page.locator("#shots .shot").all_inner_texts() == ["1 first", "2 second"]
    for key, name in (("End", "second"), ("Home", "first")):
        page.keyboard.press(key)
        expect(page.locator("summary").first).to_contain_text(name)
    page.evaluate("() => { AudioBufferSourceNode.prototype.start = function () { window.heard = this.buffer; }; }")
    page.click("#play")
    page.wait_for_function("() => window.heard")
    assert page.evaluate("heard.duration") == pytest.approx(6, abs=0.01)
    assert page.evaluate("Math.max(...heard.getChannelData(0).slice(4000, 5000))") > 0.1


def test_the_cache_of_frames_is_bounded(opened):
    kept = opened().evaluate(
        """async () => {
            const frames = new (await import("./frames.js")).Frames(450);
            frames.count = 20;
            for (let number; (number = frames.nextMissing(18, 0)) !== null; ) frames.add(number, { size: 100 }, 18);
            frames.add(10, { size: 100 }, 10);
            frames.add(11, { size: 100 }, 10);
            return [...frames.numbers()];
        }"""
    )
    assert sorted(kept) == [10, 11, 18, 19]
