"""Real headless Chromium and Firefox, found on the PATH, for the tests of pages."""

import json
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-gpu"]


def _program(names):
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, f"these tests need one of {', '.join(names)} on the PATH; make test installs it on Debian"
    return program


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=_program(NAMES), args=OFFLINE)


def _until(found, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


class FirefoxPage:
    """Playwright cannot drive a stock Firefox ESR, so this offers a few of its page's methods over Marionette."""

    def __init__(self, stream):
        self._stream, self.mouse, self.keyboard = stream, self, self
        self._receive()
        self._ask("NewSession", unhandledPromptBehavior="accept")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def _ask(self, command, **parameters):
        data = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(data), data))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result and result.get("value")

    def _act(self, kind, *actions):
        self._ask("PerformActions", actions=[{"id": kind, "type": kind, "actions": actions}])

    def goto(self, url):
        self._ask("Navigate", url=url)

    def evaluate(self, function, arg=None):
        return self._ask("ExecuteScript", script=f"return ({function})(arguments[0])", args=[arg])

    def wait_for_function(self, function, arg=None):
        _until(lambda: self.evaluate(function, arg))

    def move(self, x, y):
        self._act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)})

    def down(self):
        self._act("pointer", {"type": "pointerDown", "button": 0})

    def up(self):
        self._act("pointer", {"type": "pointerUp", "button": 0})

    def type(self, text):
        keys = text.replace("\n", "\ue006")
        self._act("key", *({"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")))


@contextmanager
def firefox(profile):
    """Gives a page. `profile` is an empty folder."""
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [_program(("firefox-esr", "firefox")), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = int(_until(lambda: announced.exists() and announced.read_text()))
            with socket.create_connection(("127.0.0.1", port), 120) as connection, connection.makefile("rwb") as stream:
                yield FirefoxPage(stream)
        finally:
            process.terminate()


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """Gives the address of a server for the folder's files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
