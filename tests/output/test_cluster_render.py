import json
import os
import time

import edited_clips
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster
from output.playback import played, saved
from PIL import Image
from recordings import numbered, tone, write_sound, write_video
from support import vfxrender as command

import vfxrender
from vfxrender.gpu.gl.device import open_device
from vfxrender.job.cluster import crew
from vfxrender.job.cluster.excerpts import excerpt, needs_of
from vfxrender.job.cluster.parcels import contents_of, packed, unpacked
from vfxrender.job.run import run
from vfxrender.job.targets import targets_of
from vfxrender.source import open_source

FADE = {"transition": {"fade": {"duration": 0.4}}}


def shot(color, seconds=1, **keys):
    return {"duration": seconds, "background": {"from": "black", "to": color}} | keys


def clip(*shots, **keys):
    return {"size": "32x32", "fps": 10, "quality": "draft", "shots": list(shots)} | keys


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **options) as started:
        yield started


@pytest.fixture
def render(cluster, tmp_path, monkeypatch):
    """Renders on the cluster, once both its workers are ready."""

    def on_cluster(keys, *names, **options):
        cluster.wait_for_workers(2)
        scene = vfxrender.load(keys | {"output": [str(tmp_path / name) for name in names]})
        return run(scene, targets_of(scene), scheduler=cluster.scheduler_address, **options)

    monkeypatch.setattr(crew, "_LATECOMERS", 60)
    return on_cluster


@pytest.fixture
def sent(monkeypatch):
    """Lists each segment's worker and loads as it is handed out."""
    calls, real = [], crew.Crew.start

    def start(self, member, call, function, arguments, loads):
        calls.extend([(member, set(loads))] * (function == "draw"))
        real(self, member, call, function, arguments, loads)

    monkeypatch.setattr(crew.Crew, "start", start)
    return calls


def test_a_cluster_gives_the_local_files_and_gets_only_what_it_needs(render, tmp_path, sent, monkeypatch):
    shipped, real = [], crew.contents_of
    monkeypatch.setattr(crew, "contents_of", lambda load: shipped.append(load) or real(load))
    film = write_video(tmp_path / "film.mp4", numbered(10), rate=10)
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (80, 80, 3), np.uint8)).save(tmp_path / "noise.png")
    noise = {"duration": 1, "background": {"image": str(tmp_path / "noise.png")}}
    shots = shot("red", background="studio"), noise | FADE, {"duration": 1, "background": {"video": str(film)}}, noise
    music, word = write_sound(tmp_path / "music.wav", tone(4)), {"a": {"text": "W", "size": 700}}
    scene, names, counts = clip(*shots, audio=str(music), layers=word), ["a.mp4", "a.gif", "{frame}.png"], []

    device = open_device()  # beside a GPU an encoder has more threads than in a cluster, which changes its bytes
    monkeypatch.setattr(device, "profile", device.profile._replace(competes_for_cores=True))
    report = render(scene, *names, progress=lambda done, total: counts.append(done))
    here = vfxrender.render(scene, [tmp_path / "here" / name for name in names], jobs=1, cache=False)
    assert [one.path.read_bytes() for one in report.outputs] == [one.path.read_bytes() for one in here.outputs]
    assert report.frames_drawn == counts[-1] == 36 and counts == sorted(counts)
    assert len({member for member, _ in sent}) == 2
    assert [name for _, loads in sent for name in loads if name.startswith("file")] == [f"file {film}"]
    assert len(shipped) == len({(member, name) for member, loads in sent for name in loads})
    assert render(scene, *names).frames_drawn == 0 and len(sent) == 5


@pytest.mark.parametrize("seed", range(2))
def test_an_excerpt_draws_what_the_whole_clip_does(seed, tmp_path):
    edited = edited_clips.Clip(seed, tmp_path)
    for _ in range(6):
        edited.edit()
    scene = vfxrender.load(edited.keys)
    whole = open_source(scene)
    for number in range(0, whole.timeline.frames, 3):
        loads = {}
        parcel = packed(excerpt(scene, needs_of(scene, scene.fps, range(number, number + 1))), loads)
        copies = {name: tmp_path / f"{number}-{index}" for index, name in enumerate(parcel.names)}
        for name, path in copies.items():
            path.write_bytes(contents_of(loads[name]))
        assert (open_source(unpacked(parcel, copies)).frame(number) == whole.frame(number)).all()


def test_workers_with_different_drivers_never_share_a_shot(render, sent, monkeypatch):
    def identified(member, outcome):
        member.toolchain = outcome[0]._replace(driver=member.address)

    monkeypatch.setattr(crew, "_identified", identified)
    render(clip(shot("red", 6), shot("lime") | FADE, shot("blue", 5)), "a.gif")
    assert sorted(sum(member is one for one, _ in sent) for member in {member for member, _ in sent}) == [2, 4]


def test_an_error_in_a_shader_is_reported_and_the_old_file_stays(render, tmp_path):
    (tmp_path / "a.gif").write_text("old")
    (tmp_path / "bad.glsl").write_text("/*---\nspace: picture\n---*/\nvec4 picture(vec2 uv, Params p) { return no; }")
    with pytest.raises(vfxrender.InputError, match=r"bad\.glsl:4"):
        render(clip(shot("red"), shot("blue", post=[str(tmp_path / "bad.glsl")])), "a.gif")
    assert (tmp_path / "a.gif").read_text() == "old"


def test_a_batch_spreads_a_long_job(cluster, tmp_path):
    saved(tmp_path / "a.yaml", shot("red", 26, size="32x32", fps=10, output="a.mp4"))
    with Client(cluster, set_as_default=False):
        before = cluster.scheduler.n_tasks
        done = command(
            "batch", "a.yaml", "--out-dir=out", "--scheduler", cluster.scheduler_address, "--json", cwd=tmp_path
        )
    assert json.loads(done.stdout)["scenes"][0]["frames_drawn"] == 260, done.stderr
    assert cluster.scheduler.n_tasks - before >= 9 and len(played(tmp_path / "out/a.mp4").frames) == 260


def _drawing(cluster):
    """Gives the processes that draw for the workers."""
    parents, every = {nanny.pid for nanny in cluster.workers.values()}, psutil.process_iter(["ppid", "cmdline"])
    return [one for one in every if one.info["ppid"] in parents and "vfxrender.workers" in (one.info["cmdline"] or ())]


def test_an_interrupt_stops_the_workers(render, cluster, tmp_path):
    def interrupt(done, total):
        assert done < total and len(_drawing(cluster)) == 2
        raise KeyboardInterrupt

    slow = "vec4 picture(vec2 uv, Params p) { for (int i = 0; i < 9000; i++) uv = sin(uv.yx + 1.0); return uv.xyxy; }"
    (tmp_path / "slow.glsl").write_text(f"/*---\nspace: picture\n---*/\n{slow}")
    with pytest.raises(KeyboardInterrupt):
        render(clip(shot("red", 3), post=[str(tmp_path / "slow.glsl")], size="96x96"), "a.mp4", progress=interrupt)
    deadline = time.monotonic() + 30
    while len(_drawing(cluster)) == 2:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert os.listdir(tmp_path) == ["slow.glsl"]


def test_a_dead_workers_segments_go_to_another(render, cluster, tmp_path, monkeypatch):
    real, victims = crew.Crew.start, list(cluster.workers.values())[:1]

    def start(self, member, call, function, arguments, loads):
        real(self, member, call, function, arguments, loads)
        if function == "draw" and victims and victims[0].worker_address == member.address:
            psutil.Process(victims.pop().pid).kill()

    monkeypatch.setattr(crew.Crew, "start", start)
    scene = clip(shot("red", 6), shot("blue", 6))
    assert render(scene, "a.apng").frames_drawn == 120 and not victims
    vfxrender.render(scene, tmp_path / "b.apng", jobs=1, cache=False)
    assert (tmp_path / "a.apng").read_bytes() == (tmp_path / "b.apng").read_bytes()
