"""Built pages, as a reader's browser shows them."""

import subprocess
import sys

import pytest
from browser import chromium, served
from recordings import tone, write_sound
from support import vfxrender

SCENE = "size: 64x48\nfps: 10\nduration: 1\nquality: draft\nshadows: false\nobjects: {box: {mesh: box}}\n"
FENCE = "```vfx\n" + SCENE + "{}```\n\n"
PAIR = FENCE.replace("{}", "extends: vfxrender:github\ncaption: <b>Light</b> or dark\n")
PLAYS = "(video) => !video.paused && video.currentTime > 0"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "docs").mkdir()
    (folder / "mkdocs.yml").write_text(
        "site_name: Test\ntheme: {name: material, font: false}\nplugins: [vfxrender]\n"
        "markdown_extensions: [pymdownx.superfences, pymdownx.tabbed: {alternate_style: true}]\n"
    )
    tabbed = "".join(f"    {line}\n" for line in FENCE.replace("{}", "").splitlines())
    pages = {
        "tabs": f'=== "One"\n\n{tabbed}\n=== "Two"\n\n    Text.\n',
        "index": PAIR + '<div style="height: 9000px"></div>\n\n' + FENCE.replace("{}", ""),
        "clear": FENCE.replace("{}", "format: webm\nbackground: transparent\n"),
        "sound": FENCE.replace("{}", "audio: tone.wav\n") + FENCE.replace("{}", ""),
    }
    write_sound(folder / "docs/tone.wav", tone(1))
    for name, text in pages.items():
        (folder / f"docs/{name}.md").write_text(text)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "-q"], cwd=folder, check=True)

    (folder / "my logo.yaml").write_text(SCENE + "extends: vfxrender:github\n")
    done = vfxrender("batch", "my logo.yaml", "--out-dir", "site/clips", "--embed", "/clips/", "--jobs", 1, cwd=folder)
    assert done.returncode == 0, done.stderr
    head = '<link rel="stylesheet" href="/clips/vfxrender-player.css"><script defer src="/clips/vfxrender-player.js">'
    snippet = (folder / "site/clips/my logo.embed.html").read_text()
    (folder / "site/other.html").write_text(f"<!doctype html>{head}</script><main>{snippet}</main>")
    with served(folder / "site") as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context(color_scheme="dark") as context:
        yield context.new_page()


def wait_until_it_plays(page, selector="video"):
    page.wait_for_function(PLAYS, arg=page.wait_for_selector(selector))


def test_a_clip_in_a_tab_plays_until_its_button_pauses_it(page, address):
    page.goto(f"{address}/tabs/", wait_until="networkidle")
    wait_until_it_plays(page)
    for tab in ("Two", "One"):
        page.locator("label", has_text=tab).click()
    wait_until_it_plays(page)
    page.get_by_label("Pause animation").click()
    assert page.eval_on_selector("video", "(video) => video.paused") and page.get_by_label("Play animation").count()


def test_a_clip_with_sound_starts_muted_and_has_a_button_for_it(page, address):
    page.goto(f"{address}/sound/")
    wait_until_it_plays(page)
    assert page.eval_on_selector_all("video", "(all) => all.map((one) => one.muted)") == [True, True]
    page.get_by_label("Turn sound on").click()  # only the clip with sound has the button
    page.wait_for_function(
        "(v) => !v.muted && !v.paused && v.webkitAudioDecodedByteCount", arg=page.query_selector("video")
    )
    page.get_by_label("Turn sound off").click()
    assert page.eval_on_selector("video", "(video) => video.muted")


def test_only_what_a_reader_sees_is_fetched(page, address):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.rsplit("/", 1)[1]))
    page.goto(address)
    wait_until_it_plays(page, ".vfx-light video")
    files = page.eval_on_selector_all("video", "(all) => all.map((one) => [one.src, one.dataset.poster])")
    light, dark, far_below = ([url.rsplit("/", 1)[1] in fetched for url in urls] for urls in files)
    assert (light, dark, far_below) == ([True, True], [False, False], [False, False])
    assert page.inner_text("figcaption") == "<b>Light</b> or dark"


@pytest.mark.parametrize(
    ("style", "scheme"),
    [
        ("", "light"),
        (":root { color-scheme: light dark }", "dark"),
        ("html { background: oklch(0.2 0.02 260) }", "dark"),
        ("body { background: #111 } main { background: #fffe }", "light"),
        ("body { background: linear-gradient(#001, #012); color: #eee }", "dark"),
        ("body { --vfx-light: none; --vfx-dark: block }", "dark"),
    ],
)
def test_an_embed_follows_the_pages_real_background_on_a_dark_system(page, address, style, scheme):
    page.goto(f"{address}/other.html")
    page.add_style_tag(content=style or "/* none */")
    wait_until_it_plays(page, f".vfx-{scheme} video")
    assert page.locator("video:visible").count() == 1


def test_a_themes_toggle_is_followed(page, address):
    page.goto(address)
    page.add_style_tag(content="body.night { background: #222 }")
    page.evaluate("document.body.classList.add('night')")
    wait_until_it_plays(page, ".vfx-dark video")


def test_safari_gets_an_animated_image_in_place_of_a_transparent_webm(page, address):
    page.goto(f"{address}/clear/")
    wait_until_it_plays(page)
    page.add_init_script("Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})")
    page.reload()
    page.wait_for_function("document.querySelector('vfx-clip img')?.naturalWidth === 64")
    assert not page.locator("video").count()
    assert b"ANIM" in page.request.get(page.eval_on_selector("vfx-clip img", "(image) => image.currentSrc")).body()
