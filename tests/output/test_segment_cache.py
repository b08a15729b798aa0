import json
import os
import shutil
import threading
from dataclasses import fields, replace

import edited_clips
import numpy as np
import pytest
import random_kills
from output.playback import played, saved
from PIL import Image
from recordings import heard, numbered, tone, write_sound, write_video
from support import vfxrender as command

import vfxrender
from vfxrender.frozen import frozen_keywords
from vfxrender.job import local, plan
from vfxrender.job.cache import claims
from vfxrender.job.cache.claims import Claims
from vfxrender.job.cache.keys import PictureKeys
from vfxrender.job.cache.store import Entry, Store
from vfxrender.scene.clips.digests import digest
from vfxrender.scene.clips.sequence import ShotSequence

A, B, C = ({"duration": 0.5, "background": {"from": "black", "to": color}} for color in ("red", "lime", "blue"))
FADE = {"transition": {"fade": {"duration": 0.2}}}


def clip(*shots, **keys):
    return {"size": "32x32", "fps": 10, "quality": "draft", "shots": list(shots)} | keys


@pytest.fixture
def drawn(tmp_path):
    """Renders with the cache, checks the files against those of a render without, and gives `frames_drawn`."""

    def render(scene, *names):
        cached, fresh = (
            vfxrender.render(scene, [tmp_path / str(cache) / name for name in names or ["a.apng"]], jobs=1, cache=cache)
            for cache in (True, False)
        )
        assert [one.path.read_bytes() for one in cached.outputs] == [one.path.read_bytes() for one in fresh.outputs]
        return cached.frames_drawn

    return render


def keys(scene, *frames):
    scene = vfxrender.load(scene) if isinstance(scene, dict) else scene
    return PictureKeys(scene, scene.size, scene.fps).of(range(*frames))


def entries(folder):
    return sorted(folder.glob("*/*.segment"))


def test_every_format_draws_only_what_changed(drawn):
    names = ["a.mp4", "a.webm", "a.mov", "a.gif", "a.webp", "{frame}.png", "still.png"]
    assert [drawn(scene, *names) for scene in (clip(A, B), clip(A, C), clip(C, A))] == [10, 5, 1]  # the still moved


def test_a_shot_is_reused_wherever_it_is_written(drawn, tmp_path):
    assert drawn(clip(A, B | FADE)) == 8
    assert drawn(clip(C | {"duration": 0.3}, A, B | FADE)) == 3
    assert drawn(clip({"shots": [A, B | FADE]}, A, A)) == 5  # the last two are drawn once
    assert drawn(clip({"shots": [A, C | FADE]}, A)) == 5
    assert drawn(saved(tmp_path / "other.yaml", clip(A, poster=0.1))) == 0
    assert drawn(clip(B | {"duration": 0.45}, A)) == 10  # rounding gives A a sixth frame


def test_the_clips_own_keys_count_only_while_they_show():
    caption, layer = {"text": "a", "start": 0.5, "end": 1}, {"text": "a", "start": 0.5, "end": 1}
    for own in ({"captions": [caption]}, {"layers": {"a": layer}}):
        same = [keys(clip(A, B, C, **own), *span) == keys(clip(A, B, C), *span) for span in ((0, 5), (5, 10), (10, 15))]
        assert same == [True, False, True]
        assert keys(clip(A, B, C, **own), 5, 10) == keys(clip(A, B, C, C, **own), 5, 10)
    assert keys(clip(A, B, post=["vignette"]), 0, 5) == keys(clip(B, A, post=["vignette"]), 5, 10)
    assert keys(clip(A, B, post=["grain"]), 0, 5) != keys(clip(B, A, post=["grain"]), 5, 10)


def test_what_reaches_a_shot_from_elsewhere_counts():
    word = {"layers": {"a": {"text": "a"}}}  # it is dark if it starts on something light
    assert keys(clip(A | {"background": "studio"}, B, **word), 5, 10) != keys(clip(A, B, **word), 5, 10)
    tall = {"text": "a\nb", "size": 0.25}  # it shrinks, to make room for the other
    assert keys(clip(A, B, captions=[tall, tall | {"start": 0.6}]), 0, 5) != keys(clip(A, B, captions=[tall]), 0, 5)
    clear = C | {"background": "transparent"}  # transitions then mix alpha too
    assert keys(clip(A, B | FADE, clear), 3, 5) != keys(clip(A, B | FADE, C), 3, 5)


def test_a_field_that_the_key_does_not_know_counts_whole():
    @frozen_keywords
    class Later(ShotSequence):
        novelty: object = None

    Later.__qualname__ = "Later"
    scene = vfxrender.load(clip(A, A))
    later = Later(**{one.name: getattr(scene, one.name) for one in fields(scene)})
    one, other = (replace(later, novelty=np.array([value])) for value in (1, 2))
    assert len({keys(later, 0, 5), keys(one, 0, 5), keys(one, 5, 10), keys(other, 0, 5)}) == 4
    with pytest.raises(TypeError):
        digest(lambda: 0)


def test_sound_is_mixed_afresh_and_redraws_only_what_listens(drawn, tmp_path):
    music = tmp_path / "music.wav"
    listening = B | {"post": [{"vignette": {"strength": {"expr": "sound()"}}}]}
    scene, counts = clip(A, listening, audio=str(music)), []
    for level, seconds in ((0.5, 1), (0.1, 0.7)):
        write_sound(music, tone(seconds, level=level))
        counts.append(drawn(scene, "a.mov"))
        assert np.abs(heard(tmp_path / "True/a.mov")).max() == pytest.approx(level, abs=0.02)
    assert counts == [10, 5]


def test_a_video_counts_by_its_contents_and_is_not_kept_if_it_changes(drawn, tmp_path, segment_cache):
    film = write_video(tmp_path / "film.mp4", numbered(5), rate=10)
    scene = clip(A, {"duration": 0.5, "background": {"video": str(film)}})
    with pytest.raises(vfxrender.WorkError, match="changed during the render"):
        vfxrender.render(scene, tmp_path / "a.gif", jobs=1, progress=lambda *_: os.utime(film, ns=(1, 1)))
    assert not entries(segment_cache)
    assert drawn(scene) == 10
    assert drawn(clip(A, {"duration": 0.5, "background": {"video": shutil.copy(film, str(tmp_path / "b.mp4"))}})) == 0


def test_a_large_shot_and_a_simulated_one_are_found_again(drawn, tmp_path):
    falling = {"duration": 0.3, "objects": {"a": {"mesh": "box", "position": [0, 2, 0], "physics": True}}}
    scene, counts = clip(A | {"background": {"image": str(tmp_path / "a.png")}}, falling, shadows=False), []
    for color in ("red", "red", "blue"):
        Image.new("RGB", (800, 800), color).save(tmp_path / "a.png")
        counts.append(drawn(scene))
    assert counts == [8, 0, 5] and vfxrender.load(scene).shots[0].spill


def test_the_toolchain_and_the_encoders_settings_count(tmp_path, monkeypatch):
    def frames(**output):
        return vfxrender.render(clip(A, output={"path": str(tmp_path / "a.mp4")} | output), jobs=1).frames_drawn

    assert [frames(), frames(), frames(crf=30)] == [5, 0, 5]
    real = local.toolchain_of
    for field in ("driver", "encoder"):
        monkeypatch.setattr(local, "toolchain_of", lambda *words, field=field: real(*words)._replace(**{field: "new"}))
        assert frames() == 5


def test_a_long_clip_goes_on_where_it_stopped_and_is_then_dropped(drawn, tmp_path, segment_cache, monkeypatch):
    def interrupt(done, total):
        if done == 25:
            raise KeyboardInterrupt

    monkeypatch.setattr(plan, "_LONG", 10)
    scene = A | {"size": "32x32", "fps": 10, "duration": 4}
    with pytest.raises(KeyboardInterrupt):
        vfxrender.render(scene, tmp_path / "b.mp4", jobs=1, progress=interrupt)
    assert drawn(scene, "a.mp4") == 30 and not entries(segment_cache)
    assert played(tmp_path / "True/a.mp4").seconds == pytest.approx([0.1] * 40, abs=0.011)


def test_a_damaged_entry_is_never_given_out(tmp_path, segment_cache):
    store, file = Store.configured(), tmp_path / "file"
    data, entry = os.urandom(100) + bytes(100), Entry("a" * 64, [file])
    file.write_bytes(data)
    assert store.open()
    store.put(entry._replace(key="b" * 64))
    (other,) = (path.read_bytes() for path in entries(segment_cache))
    store.put(entry)
    path = entries(segment_cache)[0]
    good = path.read_bytes()
    flipped = (good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :] for at in range(len(good)))
    for damaged in (other, *flipped, *(good[:length] for length in range(len(good)))):
        path.write_bytes(damaged)
        assert not store.get(entry) or (file.read_bytes() == data and damaged is not other)
    path.write_bytes(good)
    assert store.get(entry) and file.read_bytes() == data


def test_a_cache_that_fails_costs_only_time(drawn, segment_cache, tmp_path, monkeypatch):
    drawn(clip(A, B))
    entries(segment_cache)[0].write_bytes(b"rubbish")
    assert [drawn(clip(A, B)), drawn(clip(A, B))] == [5, 0]
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _, real=shutil.disk_usage: real(tmp_path)._replace(free=10**6))
        assert drawn(clip(C)) == 5 and not entries(segment_cache)  # it makes room on a nearly full disk
    with monkeypatch.context() as patch:
        patch.setattr("vfxrender.job.cache.store._copy", lambda *_: os.close(-1))  # any error of the system's
        assert drawn(clip(C)) == 5 and not list(segment_cache.glob("*/*"))
    monkeypatch.setenv("VFXRENDER_CACHE", str(tmp_path / "True/a.apng/below a file"))
    assert drawn(clip(C)) == 5


def test_it_is_private_and_drops_what_was_used_longest_ago(drawn, segment_cache, monkeypatch):
    drawn(clip(A, B))
    assert [path.stat().st_mode & 0o077 for path in segment_cache.rglob("*")] == [0, 0, 0]
    for path in entries(segment_cache):
        os.utime(path, (1, 1))
    limit = int(sum(path.stat().st_size for path in entries(segment_cache)) * 1.25)
    monkeypatch.setenv("VFXRENDER_CACHE_BYTES", str(limit))
    assert [drawn(clip(shot)) for shot in (A, C, A, B)] == [0, 5, 0, 5]
    assert 0 < Store.configured().usage()[1] <= limit
    monkeypatch.setenv("VFXRENDER_CACHE_BYTES", "lots")
    with pytest.raises(vfxrender.InputError, match="VFXRENDER_CACHE_BYTES"):
        drawn(clip(A))


def test_a_render_waits_for_what_another_is_drawing(tmp_path):
    reports = []
    second = threading.Thread(target=lambda: reports.append(vfxrender.render(clip(A, C), tmp_path / "b.gif", jobs=1)))

    def start_second(done, total):
        if done == 1:
            second.start()
            second.join(0.5)

    assert vfxrender.render(clip(A, B), tmp_path / "a.gif", jobs=1, progress=start_second).frames_drawn == 10
    second.join()
    assert reports[0].frames_drawn == 5


def test_a_claim_lapses_when_its_process_ends_or_stalls(monkeypatch):
    store = Store.configured()
    assert store.open()
    (store.folder / f"{'a' * 64}.claim").touch()  # nobody holds its lock
    with Claims(store) as one, Claims(store) as other:
        assert one.take("a" * 64) and not other.take("a" * 64)
        monkeypatch.setattr(claims, "_PATIENCE", 0)
        assert other.take("a" * 64)
    assert not list(store.folder.iterdir())


def test_the_commands_share_it_across_processes(tmp_path, segment_cache):
    def report(*words):
        done = command(*words, "--json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    box = {"duration": 0.5, "objects": {"a": {"mesh": "box", "effects": ["twist"]}}, "shadows": False}
    scene = saved(tmp_path / "a.yaml", clip(A, box, output="a.gif"))
    assert report("render", "a.yaml", "--no-cache")["frames_drawn"] == 10 and not segment_cache.exists()
    vfxrender.render(scene, tmp_path / "b.gif")
    batch = "batch", "a.yaml", "--out-dir", "out", "--jobs", 1
    assert [report(*batch, *more)["scenes"][0]["frames_drawn"] for more in ([], ["--force"])] == [0, 10]
    foreign = entries(segment_cache)[0].with_name("notes.txt")
    foreign.touch()
    assert report("cache")["segments"] == 2
    assert report("cache", "--clear") == {"path": str(segment_cache), "segments": 0, "bytes": 0, "limit": 2 * 10**9}
    assert foreign.exists()


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_what_a_fresh_render_does(seed, tmp_path):
    with_cache, without = edited_clips.compare(seed, tmp_path, 4)
    assert with_cache < without


def test_a_kill_leaves_no_wrong_clip(tmp_path):
    random_kills.kill(1, tmp_path)
