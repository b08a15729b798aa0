"""The preview's server, without a browser."""

import http.client
import json
import os
import signal
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from previewing import previewing
from support import vfxrender

SCENE = "size: 64x48\nduration: 1\nfps: 5\nobjects: {a: {mesh: box}}\nexposure: {from: 0, to: 1}\n"


@pytest.fixture(scope="module")
def preview(tmp_path_factory):
    scene = tmp_path_factory.mktemp("preview") / "scene.yaml"
    scene.write_text(SCENE)
    with previewing(scene) as (server, address):
        yield server, urlsplit(address), scene


def answer(url, path, body=None, **headers):
    connection = http.client.HTTPConnection(url.hostname, url.port)
    body = body and json.dumps({"variant": None, "edits": []} | body)
    connection.request("POST" if body else "GET", path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


def test_it_needs_its_secret_and_its_own_host_and_origin(preview):
    _, url, _ = preview
    assert answer(url, url.path)[0] == answer(url, url.path, Origin=f"http://{url.netloc}")[0] == 200
    for name in ("", "main.js", "changes", "frame"):
        assert answer(url, f"/{name}")[0] == answer(url, f"/{'x' * 32}/{name}")[0] == 403
        assert answer(url, url.path + name, Host=f"example.test:{url.port}")[0] == 403
        assert answer(url, url.path + name, Origin="http://example.test")[0] == 403


def test_it_serves_no_file_by_its_path(preview):
    _, url, scene = preview
    for name in ("scene.yaml", "../server.py", "..%2Fserver.py", str(scene)):
        assert answer(url, url.path + name)[0] == 404


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="it reads Linux's table of sockets")
def test_it_listens_on_the_loopback_address_alone(preview):
    port = f":{preview[1].port:04X}"
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(port) and row[3] == "0A"] == [f"0100007F{port}"]


def test_only_what_a_control_can_change_is_saved(preview):
    _, url, scene = preview
    edit = {"id": "1", "action": "set", "address": ["output"], "value": "a.gif"}
    status, body = answer(url, url.path + "save", {"edits": [edit]})
    assert status == 422
    assert "no control" in json.loads(body)["problems"][0]
    assert answer(url, url.path + "save", {"edits": [edit | {"action": "add"}]})[0] == 400
    assert scene.read_text() == SCENE


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it finds the worker through /proc")
def test_a_crashed_worker_is_replaced(preview):
    server, url, _ = preview
    request = url, url.path + "frame", {"number": 2, "draft": False}
    before = answer(*request)
    lists = Path(f"/proc/{server.pid}/task").glob("*/children")
    children = [int(pid) for listed in lists for pid in listed.read_text().split()]
    workers = [pid for pid in children if b"preview.tasks" in Path(f"/proc/{pid}/cmdline").read_bytes()]
    assert len(workers) == 1
    os.kill(workers[0], signal.SIGKILL)
    assert answer(*request) == before
    assert before[1].startswith(b"\x89PNG")


def test_a_model_needs_no_scene_and_ctrl_c_ends_it(tmp_path):
    (tmp_path / "wedge.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    with previewing(tmp_path / "wedge.obj", "--effect", "twist") as (server, address):
        url = urlsplit(address)
        described = json.loads(answer(url, url.path + "describe", {"edits": []})[1])
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 130
    assert [section["title"] for section in described["sections"][:3]] == ["hero", "Material", "twist"]
    assert described["flags"] == "--effect twist"


def test_a_missing_file_or_variant_is_refused_at_once(preview):
    scene = preview[2]
    for arguments, cause in (
        (["nothing.yaml"], "cannot find"),
        ([scene, "--variant", "dark"], "no variant"),
        ([scene, "--row", "2"], "no table"),
    ):
        done = vfxrender("preview", *arguments, "--no-open")
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr
