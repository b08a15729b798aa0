"""Composing in the picture and on the timeline, in real browsers."""

import pytest
import yaml
from browser import firefox
from PIL import Image
from playwright.sync_api import expect
from previewing import after, control, exact_picture, previewing
from support import vfxrender as command

import vfxrender

SCENE = """\
size: 192x108
duration: 2
fps: 5
background: "#102030"
layers:
  title: {text: Hello, at: [30%, 20%], size: 120}  # the headline
  card: {rect: [400, 200], at: [1400, 700], color: "#ff000080", layers: {word: {text: Hi}}}
"""


def place(page, x, y):
    """Gives the page's pixels for shares of the picture."""
    box = page.evaluate("() => document.getElementById('picture').getBoundingClientRect().toJSON()")
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, start, end):
    def dragged():
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        page.mouse.move(*end)
        page.mouse.up()

    return after(page, dragged)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def saved(page, folder):
    page.evaluate("() => document.getElementById('save').click()")
    page.wait_for_function("() => document.getElementById('changes').hidden")
    return (folder / "scene.yaml").read_text()


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_a_layer_is_dragged_to_the_centre_and_its_text_is_edited_in_place(name, opened, folder, address, tmp_path):
    def compose(page):
        before = exact_picture(page)
        moved = drag(page, place(page, 0.3, 0.2), place(page, 0.503, 0.497))
        assert before[15:28, 45:70, 1].max() > 200 > moved[15:28, 45:70, 1].max()
        assert moved[48:60, 85:107, 1].max() > 200
        after(page, lambda: page.keyboard.type("\nGo: #1\n"))
        assert saved(page, folder) == SCENE.replace("Hello, at: [30%, 20%]", '"Go: #1", at: [50%, 50%]')

    if name == "chromium":
        return compose(opened(SCENE))
    (folder / "scene.yaml").write_text(SCENE)
    with firefox(tmp_path) as page:
        page.goto(address)
        compose(page)


def test_layers_are_picked_resized_and_snapped_to_the_margin(opened, folder):
    page, inside = opened(SCENE + "  way: {line: [[10%, 90%], [90%, 10%]]}\n"), (1400 / 1920, 700 / 1080)
    page.mouse.click(*place(page, 0.2, 0.8))
    expect(page.locator("#sections .selected summary")).to_have_text("way")
    for name in ("card", "word"):
        page.mouse.click(*place(page, *inside))
        expect(page.locator("#sections .selected summary")).to_have_text(name)
        page.wait_for_timeout(600 * (name == "card"))  # or it would be a double click
    page.keyboard.press("Escape")
    drag(page, middle(page.locator("[data-handle=se]")), place(page, 0.948, 0.952))
    after(page, lambda: control(page, "layers.card.color").locator("[type=color]").fill("#00ff00"))
    page.mouse.click(*place(page, 0.3, 0.2))
    corner, opposite = (middle(page.locator(f"[data-handle={name}]")) for name in ("se", "nw"))
    drag(page, corner, [far + 1.2 * (near - far) for near, far in zip(corner, opposite, strict=True)])
    assert middle(page.locator("[data-handle=nw]")) == pytest.approx(opposite, abs=1.5)
    layers = yaml.safe_load(saved(page, folder))["layers"]
    assert [layers["card"][key] for key in ("rect", "at", "color")] == [[624, 426], [1512, 813], "#00ff0080"]
    assert layers["title"]["size"] == pytest.approx(144, abs=1)


def test_a_double_click_edits_a_span_and_escape_takes_that_back(opened, folder):
    page = opened(text := SCENE.replace("Hello", "[Go, {text: now, color: red}]"))
    for key in ("Escape", "Enter"):
        page.mouse.dblclick(*place(page, 0.3, 0.2))
        after(page, lambda key=key: page.locator("#editor span").last.fill(key))
        page.keyboard.press(key)
        expect(page.locator("#editor")).to_have_count(0)
        assert page.is_enabled("#save") == (key == "Enter")
        exact_picture(page)
    assert saved(page, folder) == text.replace("now", "Enter")


def test_the_ends_of_a_bar_are_dragged(opened, folder):
    page = opened(SCENE)
    frame = page.locator("#layers").bounding_box()["width"] / 9
    for layer, grip, frames in (("title", ".start", 2), ("title", ".end", -3), ("title", "span", 1)):
        x, y = middle(page.locator(f'[data-layer="layers.{layer}"] {grip}'))
        drag(page, (x, y), (x + frames * frame, y))
    assert saved(page, folder) == SCENE.replace("size: 120", "size: 120, start: 0.6, end: 1.6")


def test_a_region_becomes_a_step_in_the_pixels_of_the_source(opened, folder):
    Image.linear_gradient("L").resize((400, 200)).save(folder / "app.png")
    page = opened(text := "size: 200x100\nduration: 2\nfps: 5\nlayers:\n  app:\n    image: app.png\n    width: 50%\n")
    page.click("#zoom")
    drag(page, place(page, 0.5, 0.5), place(page, 0.75, 0.75))
    page.keyboard.press("End")
    exact_picture(page, frame=9)
    page.keyboard.press("h")
    drag(page, place(page, 0.75, 0.75), place(page, 0.5, 0.5))  # the view has zoomed in by now
    after(page, lambda: control(page, "layers.app.steps.1.label").locator("textarea").fill("Here"))
    written = saved(page, folder)
    assert written.startswith(text)
    zoom, highlight = yaml.safe_load(written)["layers"]["app"]["steps"]
    assert zoom == {"at": 1, "zoom": pytest.approx([200, 100, 200, 100], abs=1)}
    assert (highlight["at"], highlight["label"]) == (1.8, "Here")
    x, y, width, height = highlight["highlight"]
    assert x > 260 and [x + width, y + height] == pytest.approx([400, 200], abs=1)


def test_rows_are_switched_and_findings_are_marked(opened):
    table = "table: [{id: fine, x: 50%}, {id: cut, x: 99%}]\n"
    table += "layers: {title: {text: Hello, size: 200, at: [$x, 50%], start: 1}}\n"
    page = opened(SCENE.partition("layers")[0] + table, checks=True)
    assert after(page, lambda: page.select_option("#row", "cut"))[:, -8:, 1].max() > 200
    expect(page.locator("#findings")).to_contain_text("cropped")
    mark, track = (page.locator(name).bounding_box() for name in ("#marks .finding", "#track"))
    assert (mark["x"] - track["x"]) / track["width"] == pytest.approx(5 / 9, abs=0.01)


def test_a_drawing_is_saved_as_a_new_scene_that_replaces_nothing(opened, tmp_path):
    (tmp_path / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0H9V9z"/></svg>'
    )
    (tmp_path / "logo.yaml").write_text("mine")
    with previewing(tmp_path / "logo.svg", "--effect", "twist") as (_, address):
        page = opened("", draws=False, address=address)
        after(page, lambda: control(page, "seed").locator("[type=number]").fill("4"))
        page.click("#save")
        page.keyboard.press("Enter")
        expect(page.locator("#naming-error")).to_contain_text("is there already")
        page.fill("#new-name", "spin")
        page.keyboard.press("Enter")
        expect(page.locator("#name")).to_have_text("spin.yaml")
        expect(page.locator("#changes")).to_be_hidden()
    scene = vfxrender.load(tmp_path / "spin.yaml")
    assert (scene.seed, [use.effect.name for use in scene.uses()]) == (4, ["twist"])
    assert str(tmp_path) not in (tmp_path / "spin.yaml").read_text()
    assert (tmp_path / "logo.yaml").read_text() == "mine"


def test_the_gallery_shows_a_mov_and_filters_by_name_alone(browser, tmp_path):
    for name, output in (("film", "film.mov"), ("rendered_still", "still.png")):
        (tmp_path / f"{name}.yaml").write_text(
            f"size: 64x48\nduration: 0.1\noutput: {output}\nlayers: {{a: {{rect: [9, 9]}}}}\n"
        )
    assert command("batch", ".", "--out-dir", "out", "--gallery", "--jobs", 1, cwd=tmp_path).returncode == 0
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "out/index.html").as_uri())
        assert (
            page.locator("article img").first.evaluate("(image) => image.decode().then(() => image.naturalWidth)") == 64
        )
        page.fill("input", page.locator(".status").first.inner_text())
        expect(page.locator("article:visible h2")).to_have_text(["rendered_still rendered"])
