"""Fixtures by which the tests of a module share one browser, and one preview whose file each writes anew."""

import io
from contextlib import ExitStack

import pytest
from PIL import Image
from previewing import exact_picture, previewing

PATIENCE = 120_000  # milliseconds, for a busy machine


@pytest.fixture(scope="module")
def browser():
    """The server's own tests also run where Playwright is not installed."""
    from browser import chromium
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("previewed")


@pytest.fixture(scope="module")
def address(folder):
    (folder / "scene.yaml").write_text("size: 64x48\n")
    with previewing(folder / "scene.yaml") as (_, address):
        yield address


@pytest.fixture
def opened(browser, folder, address):
    """Previews a scene's text, and gives its page. No page may have an error or ask another server for anything.

    Without `draws` every frame is blank, which saves compiling shaders. Only with `checks` is the picture checked.
    """
    errors, asked, blank = [], [], io.BytesIO()
    Image.new("RGBA", (1, 1)).save(blank, "png")

    def open_page(text, *, draws=True, checks=False, address=address):
        (folder / "scene.yaml").write_text(text)
        page = stack.enter_context(browser.new_context(permissions=["clipboard-read", "clipboard-write"])).new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", errors.append)
        page.on("request", lambda request: asked.append(request.url.startswith((address, "data:"))))
        if not draws:
            page.route("**/frame", lambda route: route.fulfill(body=blank.getvalue()))
        if not checks:
            page.route("**/findings", lambda route: route.fulfill(json=[]))
        page.goto(address)
        exact_picture(page)
        return page

    with ExitStack() as stack:
        yield open_page
    assert not errors
    assert all(asked)
