"""The preview's page, driven in real Chromium."""

import wave

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from previewing import after, control, exact_picture
from random_edits import play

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


@pytest.fixture(autouse=True)
def tint(folder):
    (folder / "tint.glsl").write_text(TINT)


def rendered(folder, frame, variant="plain"):
    return open_source(vfxrender.load(folder / "scene.yaml", variant)).frame(frame).astype(int)


def test_it_shows_the_frames_that_render_gives(opened, folder):
    page = opened(SCENE)
    assert np.array_equal(exact_picture(page, frame=5), rendered(folder, 5))
    for key, frame in (("ArrowRight", 6), ("Home", 0), ("End", 9), ("ArrowLeft", 8)):
        page.keyboard.press(key)
        picture = exact_picture(page, frame=frame)
    assert np.array_equal(picture, rendered(folder, 8))
    expect(page.locator("#ready")).to_have_attribute("data-count", "10")
    assert page.locator("#captions").inner_text() == "<img src=x>"
    assert page.locator("#sections summary").first.inner_text().startswith("<b>hero</b>")
    assert page.locator("#keys .key").count() == 2

    page.locator("#scrubber").fill("2")
    exact_picture(page, frame=2)
    page.keyboard.press("l")
    page.keyboard.press(" ")
    exact_picture(page, frame=9)
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")

    clear = after(page, lambda: page.select_option("#variant", "clear"))
    assert (picture[0, 0, 3], clear[0, 0, 3]) == (255, 0)


def test_an_edited_file_shows_and_a_mistake_lies_over_the_last_picture(opened, folder):
    page, scene, effect = opened(SCENE), folder / "scene.yaml", folder / "tint.glsl"
    exact_picture(page)
    page.keyboard.press("ArrowLeft")
    red = exact_picture(page, frame=4)
    green = after(page, lambda: scene.write_text(SCENE.replace("#cc2020", "#20cc20")))
    assert np.array_equal(green, rendered(folder, 4))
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


def test_controls_change_the_picture_and_can_be_undone_copied_and_saved(opened, folder):
    page, scene = opened(SCENE), folder / "scene.yaml"
    plain = exact_picture(page)
    expect(control(page, AMOUNT)).to_contain_text("How blue it gets.")
    blue = after(page, lambda: control(page, AMOUNT).locator("[type=range]").fill("0.75"))
    assert blue[32, 48, 2] > plain[32, 48, 2] + 80
    assert np.array_equal(after(page, lambda: page.keyboard.press("Control+z")), plain)
    assert np.array_equal(after(page, lambda: page.click("#redo")), blue)

    page.click("#copy")
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"--variant plain --set '{AMOUNT}=0.75'"

    after(page, lambda: page.click("#reset"))

    after(page, lambda: control(page, "objects.<b>hero</b>.material.color").locator("[type=color]").fill("#2040ff"))
    shown = after(page, lambda: control(page, "shadows").locator("input").uncheck())
    expect(control(page, "objects.<b>hero</b>.rotation")).to_contain_text("animated")
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_contain_text("Saved scene.yaml")
    assert scene.read_text() == SCENE.replace("#cc2020", "#2040ff") + "shadows: false\n"
    assert np.array_equal(shown, rendered(folder, 5))


def test_dragging_orbits_and_the_wheel_zooms(opened):
    page = opened(SCENE)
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


def test_render_writes_the_outputs_and_can_be_cancelled(opened, folder):
    page = opened(SCENE.partition("variants")[0])
    exact_picture(page)
    page.click("#render")
    expect(page.locator("#notice")).to_contain_text("clip.gif")
    with Image.open(folder / "clip.gif") as clip:
        assert (clip.size, clip.n_frames) == ((96, 64), 10)

    before = (folder / "clip.gif").read_bytes()
    scene = folder / "scene.yaml"
    after(page, lambda: scene.write_text(scene.read_text().replace("duration: 1", "duration: 3000")))
    page.click("#render")
    expect(page.locator("#rendered")).to_contain_text("of 30000")
    page.click("#cancel")
    expect(page.locator("#notice")).to_contain_text("Cancelled")
    assert (folder / "clip.gif").read_bytes() == before
    assert not list(folder.glob(".*"))


def test_shots_are_marked_and_their_sound_plays(opened, folder):
    with wave.open(str(folder / "tone.wav"), "wb") as tone:
        tone.setparams((1, 2, 8000, 0, "NONE", ""))
        tone.writeframes((8000 * np.sin(np.arange(16000) / 3)).astype("<i2").tobytes())
    shots = "shots: [{objects: {first: {mesh: box}}}, {objects: {second: {mesh: box}}}]"
    page = opened(f"size: 96x64\nfps: 5\naudio: tone.wav\n{shots}\n")
    exact_picture(page)
    page.wait_for_function("() => performance.getEntriesByType('resource').some(({ name }) => name.endsWith('/sound'))")
    page.route("**/sound", lambda route: route.abort())  # the first Play must not have to ask for it
    assert page.locator("#shots .shot").all_inner_texts() == ["1 first", "2 second"]
    for key, name in (("End", "second"), ("Home", "first")):
        page.keyboard.press(key)
        expect(page.locator("#sections summary").first).to_contain_text(name)
    page.evaluate("() => { AudioBufferSourceNode.prototype.start = function () { window.heard = this.buffer; }; }")
    page.click("#play")
    page.wait_for_function("() => window.heard")
    assert page.evaluate("heard.duration") == pytest.approx(6, abs=0.01)
    assert page.evaluate("Math.max(...heard.getChannelData(0).slice(4000, 5000))") > 0.1


def test_the_cache_of_frames_is_bounded(opened):
    kept = opened(SCENE).evaluate(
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


DOOR = "size: 64x48\nduration: 1\nfps: 2\nobjects:\n  hero: {mesh: box, effects: [door]}\n"
COLOR = "objects.hero.effects.0.color"


def put(page, path, value):
    """Types into a control's last field, and waits for the picture."""
    after(page, lambda: control(page, path).locator("[type=text], [type=number]").last.fill(value))


def save(page, folder):
    after(page, lambda: page.click("#save"))
    expect(page.locator("#notice")).to_contain_text("Saved")
    return (folder / "scene.yaml").read_text()


def test_a_change_stays_with_its_effect_and_a_clash_is_named(opened, folder):
    page, scene = opened(DOOR, draws=False), folder / "scene.yaml"
    put(page, COLOR, "#ff0000")
    put(page, "exposure", "2")
    scene.write_text(DOOR.replace("[door]", "[dissolve, door]") + "exposure: 1\n")
    expect(page.locator("#change-list .troubled")).to_contain_text("The file has changed it too, to 1.")
    assert save(page, folder) == DOOR.replace("[door]", "[dissolve, {door: {color: '#ff0000'}}]") + "exposure: 1\n"
    expect(page.locator("#notice")).to_contain_text("1 change no longer fits")
    after(page, lambda: page.get_by_role("button", name="Keep mine").click())
    assert save(page, folder).endswith("exposure: 2\n")


def test_a_change_of_a_renamed_object_is_named_after_a_reload_and_can_be_dropped_alone(opened, folder):
    page, warned = opened(DOOR, draws=False), []
    put(page, COLOR, "#ff0000")
    put(page, "exposure", "2")
    (folder / "scene.yaml").write_text(renamed := DOOR.replace("hero", "star"))
    page.once("dialog", lambda dialog: (warned.append(dialog.type), dialog.accept()))
    page.click("#loop")  # a browser warns only those who have used the page
    page.reload()
    assert warned == ["beforeunload"]
    expect(page.locator("#change-list .troubled")).to_contain_text('"hero" is no longer in objects')
    expect(page.locator("#reset")).to_be_enabled()
    exact_picture(page)
    after(page, lambda: page.click("#change-list .troubled button"))
    assert save(page, folder) == f"{renamed}exposure: 2\n"


def test_changes_during_a_save_are_kept_and_a_double_click_saves_once(opened, folder):
    page, held = opened(DOOR, draws=False), []
    after(page, lambda: page.select_option('[data-list="objects.hero.effects"] select', "twist"))
    put(page, "exposure", "1")
    creases = control(page, "objects.hero.effects.1.creases").locator("[type=number]")
    creases.wait_for()
    page.route("**/save", lambda route: held.append(route), times=1)
    page.click("#save")
    creases.fill("2")
    control(page, "exposure").locator("[type=number]").fill("3")
    held[0].continue_()
    expect(page.locator("#change-count")).to_have_text("2 unsaved changes")
    assert (folder / "scene.yaml").read_text() == DOOR.replace("door", "door, twist") + "exposure: 1\n"
    page.dblclick("#save")
    expect(page.locator("#changes")).to_be_hidden()
    expect(page.locator("#notice-text")).to_have_text("Saved scene.yaml.")
    assert (folder / "scene.yaml").read_text() == DOOR.replace("door", "door, {twist: {creases: 2}}") + "exposure: 3\n"


def test_a_change_stays_in_its_variant(opened, folder):
    text = f"{DOOR}variants:\n  wide: {{}}\n  tall: {{exposure: 1}}\n"
    page = opened(text, draws=False)
    after(page, lambda: page.select_option("#variant", "tall"))
    put(page, "exposure", "2")
    put(page, "seed", "3")
    page.uncheck("#only")
    put(page, "camera.zoom", "4")
    expect(page.locator("#change-list option:checked")).to_have_text(
        ["in the shared scene", *["in the variant tall"] * 2]
    )
    after(page, lambda: page.select_option("#variant", "wide"))
    page.reload()
    expect(control(page, "exposure").locator("[type=number]")).to_have_value("0")
    exact_picture(page)
    assert save(page, folder) == text.replace("exposure: 1", "exposure: 2, seed: 3") + "camera: {zoom: 4}\n"


def test_switching_bloom_off_and_on_changes_nothing(opened):
    page = opened(f"{DOOR}bloom: 0.9\n", draws=False)
    switch = control(page, "bloom").locator("input")
    after(page, switch.uncheck)
    after(page, switch.check)
    expect(page.locator("#save")).to_be_disabled()
    expect(control(page, "bloom.strength").locator("[type=number]")).to_have_value("0.9")


def test_fields_and_sliders_keep_to_the_declaration(opened, folder):
    each = "repeat: {ring: 3}, each: {color: red}, effects"
    page = opened(text := DOOR.replace("effects", each), draws=False)
    field, zoom = (
        control(page, "camera.zoom").locator("[type=number]"),
        control(page, "camera.zoom").locator("[type=range]"),
    )
    elevation = control(page, "camera.elevation")
    assert [elevation.locator("[type=range]").get_attribute(end) for end in ("min", "max")] == ["-90", "90"]
    put(page, "camera.zoom", "2")
    field.press("Backspace")
    after(page, lambda: (folder / "scene.yaml").write_text(f"{text}seed: 2\n"))
    expect(field).to_have_value("")
    after(page, lambda: field.press("5"))
    expect(field).to_have_value("5")
    elevation.locator("[type=number]").fill("200")
    expect(elevation.get_by_role("alert")).to_have_text("It must be a number from -90 to 90.")
    most = zoom.get_attribute("max")
    page.reload()
    assert control(page, "camera.zoom").locator("[type=range]").get_attribute("max") == most
    expect(control(page, "objects.hero.material.color")).to_contain_text("set by each")
    expect(control(page, "objects.hero.effects.0.progress.to").locator("[type=range]")).to_have_attribute("max", "1")


def test_space_plays_after_a_click_and_a_narrow_page_hides_no_control(opened):
    page = opened(DOOR.replace("duration: 1", "duration: 100"), draws=False)
    page.click("#loop")
    page.keyboard.press(" ")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")
    expect(page.locator("#loop")).to_have_attribute("aria-pressed", "false")
    page.keyboard.press(" ")
    page.set_viewport_size({"width": 480, "height": 800})
    control(page, "objects.hero.material.color").wait_for()
    control(page, COLOR).locator("[type=text]").focus()
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate("""() => {
            const { left, top, width, height } = document.activeElement.getBoundingClientRect();
            return document.activeElement.contains(document.elementFromPoint(left + width / 2, top + height / 2));
        }""")


def test_shots_go_by_their_own_names_and_transitions_have_controls(opened, folder):
    (folder / "base.yaml").write_text(DOOR)
    (folder / "intro.yaml").write_text("extends: base.yaml\n")
    shots = "".join(f"- {{extends: base.yaml, captions: {word}}}\n" for word in ("Build", "Ship"))
    page = opened(text := f"size: 64x48\nfps: 4\nshots:\n- intro.yaml\n{shots}", draws=False)
    expect(page.locator("#shots .shot")).to_have_text(["1 intro", "2 Build", "3 Ship"])
    page.keyboard.press("End")
    after(page, lambda: control(page, "shots.2.transition").locator("select").select_option("wipe"))
    put(page, "shots.2.transition.duration", "0.25")
    assert save(page, folder) == text.replace("Ship", "Ship, transition: {wipe: {duration: 0.25}}")


def test_effects_are_added_moved_and_removed_and_a_background_takes_any_colour(opened, folder):
    page = opened(DOOR, draws=False)
    put(page, COLOR, "#00ff00")
    for name in ("twist", "dissolve"):
        after(page, lambda name=name: page.select_option('[data-list="objects.hero.effects"] select', name))
    for name in ("Move dissolve up", "Move door down", "Remove twist"):
        after(page, lambda name=name: page.get_by_role("button", name=name, exact=True).click())
    put(page, "background", "#123456")
    assert (
        save(page, folder) == DOOR.replace("door", "dissolve, {door: {color: '#00ff00'}}") + "background: '#123456'\n"
    )


class PageDesk:
    """This is a `Desk` whose work is done in the page."""

    def __init__(self, page, path):
        self.page, self._path = page, path

    def _seek(self, path):
        self.page.locator("#scrubber").fill(path.split(".")[1])  # each shot is one frame

    def _press(self, path, button):
        self._seek(path)
        after(self.page, self.page.locator(f'[data-section="{path}"] summary button').nth(button).click)

    def set(self, path, value):
        self._seek(path)
        put(self.page, path, value)

    def add(self, path, value):
        self._seek(path)
        after(self.page, lambda: self.page.select_option(f'[data-list="{path}"] select', value))

    def remove(self, path):
        self._press(path, 2)

    def move_up(self, path):
        self._press(path, 0)

    def write(self, text):
        self._path.write_text(text)
        expect(self.page.locator("#facts")).to_contain_text(text.split()[1].replace("x", "\xd7"))
        exact_picture(self.page)

    def troubles(self):
        return self.page.locator("#change-list .troubled p").all_inner_texts()

    def drop_troubled(self):
        while self.troubles():
            after(self.page, lambda: self.page.locator("#change-list .troubled button").first.click())

    def save(self):
        if self.page.is_enabled("#save"):
            after(self.page, lambda: self.page.click("#save"))
        expect(self.page.locator("#changes")).to_be_hidden()
        return self._path.read_bytes()


def test_random_edits_from_both_sides_are_neither_lost_nor_misplaced(opened, folder):
    play(lambda text: PageDesk(opened(text, draws=False), folder / "scene.yaml"), seed=100, steps=24)
