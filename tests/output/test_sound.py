"""A clip's sound, decoded again from the finished file."""

from pathlib import Path

import numpy as np
import pytest
from output.playback import played, saved, slider
from recordings import H264, RATE, ffmpeg, heard, numbered, tone, write_sound, write_video
from support import scene_of
from support import vfxrender as command

import vfxrender
from vfxrender.document.document import Document
from vfxrender.errors import InputError
from vfxrender.job.soundtrack import write_wav


@pytest.fixture(autouse=True)
def sounds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sound("beep.wav", np.r_[np.zeros(RATE // 2), tone(0.1, 1000), np.zeros(RATE)])
    write_sound("level.wav", np.full(RATE, 0.5))
    write_sound("ramp.wav", np.arange(2 * RATE) / (4 * RATE))  # a quarter of its own time


def mix_at(times, **keys):
    write_wav(scene_of(slider(duration=3), **keys), path := Path("mix.wav"))
    return heard(path)[np.rint(np.array(times) * RATE).astype(int), 0]


def onset(path):
    return np.argmax(np.abs(heard(path)[:, 0]) > 0.2) / RATE


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_container_has_its_codec_in_step_and_at_the_pictures_length(tmp_path, jobs):
    codecs = {"a.mp4": "aac", "a.webm": "opus", "a.mov": "pcm_s16le"}
    vfxrender.render(slider(audio="beep.wav", fps=30), [*codecs, "a.gif"], jobs=jobs)
    for name, codec in codecs.items():
        clip = played(tmp_path / name)
        assert f"Audio: {codec}" in clip.facts and len(clip.frames) == 30
        assert float(clip.facts.split("pts_time:")[1].split()[0]) == pytest.approx(0, abs=0.008)
        assert onset(name) == pytest.approx(0.5, abs=0.002)
        assert len(heard(name)) == pytest.approx(RATE, abs=1024 * (codec == "aac"))  # AAC comes in whole blocks
        # ffmpeg 7 counts the padding of Opus's last packet, of up to 20 ms, in a WebM's length. The samples are exact.
        assert -0.011 <= sum(clip.seconds) - 1 <= (0.021 if codec == "opus" else 0.011)
    assert sorted(path.name for path in tmp_path.glob("*a.*") if path.suffix != ".wav") == sorted([*codecs, "a.gif"])


def test_a_render_that_is_stopped_leaves_none_of_its_sound(tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    before = set(tmp_path.iterdir())
    with pytest.raises(KeyboardInterrupt):
        vfxrender.render(slider(audio={"file": "beep.wav", "loop": True}, duration=600), "a.mp4", progress=stop)
    assert {path for path in tmp_path.iterdir() if path.is_file()} == before


def test_a_range_of_frames_takes_its_stretch():
    done = command("render", saved(Path("a.yaml"), slider(audio="beep.wav")), "-o", "a.mov", "--frames", "3:7")
    assert done.returncode == 0, done.stderr
    assert len(heard("a.mov")) == RATE // 2
    assert onset("a.mov") == pytest.approx(0.2, abs=0.001)


def test_max_bytes_counts_the_sound(tmp_path):
    write_sound("noise.wav", np.random.default_rng(1).uniform(-0.5, 0.5, 2 * RATE))
    scene = slider(audio="noise.wav", duration=2, output=[{"path": "a.mp4", "max_bytes": 25_000}])
    vfxrender.render(scene, jobs=1)
    assert (tmp_path / "a.mp4").stat().st_size <= 25_000
    assert heard("a.mp4").std() > 0.05


@pytest.mark.parametrize(
    ("sound", "times", "levels"),
    [
        ({"file": "ramp.wav", "start": 0.5, "trim": [1, 1.6]}, [0.49, 0.5, 1, 1.11], [0, 0.25, 0.375, 0]),
        ({"file": "ramp.wav", "trim": [1, 2], "loop": True}, [0.2, 1.2, 2.6], [0.3, 0.3, 0.4]),
        ({"file": "ramp.wav", "start": -1}, [0, 0.6, 1.01], [0.25, 0.4, 0]),
        ({"file": "level.wav", "fade_in": 0.2, "fade_out": 0.4}, [0, 0.1, 0.5, 0.9], [0, 0.25, 0.5, 0.125]),
        ({"file": "level.wav", "loop": True, "fade_out": 1}, [1.9, 2.5], [0.5, 0.25]),
        ({"file": "level.wav", "volume": {"from": 0, "to": 0.5, "end": 1, "ease": "linear"}}, [0.4, 0.8], [0.1, 0.2]),
        (["ramp.wav", {"file": "level.wav", "volume": 0.5}], [0.4, 1.2], [0.35, 0.3]),
    ],
)
def test_a_sound_is_placed_trimmed_looped_faded_and_mixed(sound, times, levels):
    assert mix_at(times, audio=sound) == pytest.approx(levels, abs=0.002)


def test_a_loud_mix_is_turned_down_and_not_clipped():
    write_sound("tone.wav", tone(1, 500, 0.9))
    mix = mix_at(np.arange(RATE // 4, RATE // 2) / RATE, audio=["tone.wav"] * 3)
    assert mix == pytest.approx(tone(0.25, 500, 10 ** (-1 / 20)), abs=0.002)


def test_a_shots_sound_runs_on_its_clock_and_ends_with_it_and_a_pingpong_does_not_reverse_it():
    shot = {"duration": 1, "objects": {"it": {"mesh": "box"}}}
    clip = {"size": "64x64", "shots": [shot, shot | {"audio": "ramp.wav", "loop": "pingpong"}, shot]}
    write_wav(Document.open(clip).scene(), Path("mix.wav"))
    assert heard("mix.wav")[RATE * np.array([9, 12, 18, 21]) // 10, 0] == pytest.approx([0, 0.05, 0.2, 0], abs=0.002)


@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.ogg", "a.m4a", "a.opus", "video.mp4"])
def test_other_formats_rates_and_channels_stay_in_step(name):
    picture = ["-i", write_video("silent.mp4", numbered(40), *H264)] if name == "video.mp4" else []
    ffmpeg(*picture, "-i", "beep.wav", "-ac", 6 if name == "a.flac" else 2, "-ar", 24_000, name)
    write_wav(scene_of(slider(audio={"file": name, "volume": 2})), Path("mix.wav"))
    assert onset("mix.wav") == pytest.approx(0.5, abs=0.002)


def test_a_file_without_sound_and_a_playlist_are_refused():
    write_video("silent.mp4", numbered(2), *H264)
    Path("list.mp3").write_text("ffconcat version 1.0\nfile beep.wav\n")
    for name, message in {"silent.mp4": "has no sound in it", "list.mp3": "is not a sound or video file"}.items():
        with pytest.raises(InputError, match=message):
            scene_of(slider(audio=name))
