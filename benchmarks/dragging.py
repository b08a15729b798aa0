"""How many pictures a second the preview's page shows while a layer is dragged, timed in Chromium.

It needs the tests' environment: `.venv/bin/python benchmarks/dragging.py`.
"""

import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from browser import chromium  # noqa: E402
from previewing import exact_picture, previewing  # noqa: E402

OVER_A_WORLD = "objects: {hero: {mesh: knot, effects: [twist, door]}}\nlayers: {title: {text: Deploys are instant}}\n"
# The pointer circles, and moves in every frame of the display.
DRAG = """([x, y]) => new Promise((done) => {
    const picture = document.getElementById("picture");
    const times = [];
    new MutationObserver(() => times.push(performance.now())).observe(picture, { attributeFilter: ["data-look"] });
    const move = (now) => {
        const [clientX, clientY] = [x + 60 * Math.cos(now / 300), y + 60 * Math.sin(now / 300)];
        picture.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, buttons: 1 }));
        if (times.length < 65) requestAnimationFrame(move);
        else done((1000 * 60) / (times[64] - times[4]));
    };
    requestAnimationFrame(move);
})"""


def pictures_a_second(browser, scene: Path) -> float:
    """Drags whatever is in the middle of the picture."""
    with previewing(scene, "--device", "cpu") as (_, address), browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.route("**/findings", lambda route: route.fulfill(json=[]))
        page.goto(address)
        exact_picture(page)
        box = page.locator("#picture").bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(*middle)
        page.mouse.down()
        return page.evaluate(DRAG, middle)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as opened:
        (world := Path(folder, "title_over_a_world.yaml")).write_text(OVER_A_WORLD)
        for path in (ROOT / "scenes/layers/end_card.yaml", ROOT / "scenes/walkthrough/walkthrough.yaml", world):
            print(f"{path.stem}: {pictures_a_second(opened, path):.1f} pictures a second")
