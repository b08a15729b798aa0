"""A running `vfxrender preview`, and its page in Chromium."""

import base64
import io
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
from PIL import Image


@contextmanager
def previewing(scene, *arguments):
    """Gives the process and the page's address."""
    command = [sys.executable, "-m", "vfxrender", "preview", str(scene), "--no-open", *arguments]
    with subprocess.Popen(
        command, cwd=scene.parent, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), server.stderr.read()
            yield server, address
        finally:
            server.terminate()
            server.wait(60)


def look_of(page):
    """The page counts the changes to its scene. This is the count at the picture that it shows."""
    return int(page.locator("#picture").get_attribute("data-look") or -1)


def exact_picture(page, after=-1, frame=None):
    """Waits for an exact frame of a later look than `after`, and gives its pixels."""
    page.wait_for_function(
        """([after, frame]) => {
            const shown = document.getElementById("picture").dataset;
            return shown.isExact === "true" && +shown.look > after && (frame === null || +shown.frame === frame);
        }""",
        arg=[after, frame],
    )
    url = page.evaluate("() => document.getElementById('picture').toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGBA")).astype(int)


def control(page, path):
    """Opens every section, and gives the row of one control."""
    page.wait_for_selector("details")
    page.evaluate("() => document.querySelectorAll('details').forEach((one) => (one.open = true))")
    return page.locator(f'.control[data-path="{path}"]')
