"""A file's sound keeps its level, and its place against its picture."""

from pathlib import Path

import numpy as np
import pytest
from output.playback import slider
from recordings import H264, RATE, ffmpeg, numbered, set_edits, tone, write_sound, write_video
from support import scene_of

from vfxrender.analysis.mix import mix_of
from vfxrender.assets import sound
from vfxrender.assets.media import Log
from vfxrender.assets.video import read_video
from vfxrender.files import Files


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mixed(audio, duration=2, frames=None):
    scene = scene_of(slider(duration=duration, fps=10, audio=audio))
    return np.concatenate(list(mix_of(scene, 10, frames or range(round(10 * duration)), Path("sound").absolute())))


def onset(samples):
    return np.argmax(np.abs(samples[:, 0]) > 0.2) / RATE


def beep(at, seconds, rate=RATE):
    samples = np.zeros(round(seconds * rate))
    samples[round(at * rate) :][: rate // 20] = tone(0.05, 1000, rate=rate)
    return write_sound("beep.wav", samples, rate)


def video_of(name):
    return read_video(Files().locate(Path(name)), pytest.fail)


@pytest.mark.parametrize(("name", "codec"), [("a.mov", "pcm_s16le"), ("a.mkv", "libopus"), ("a.mkv", "aac")])
@pytest.mark.parametrize(("picture_from", "sound_from"), [(0, 0.09), (0.06, 0), (0.3, 0), (2, 2.3)])
def test_tracks_that_begin_apart_stay_in_step(name, codec, picture_from, sound_from):
    picture = ("-itsoffset", picture_from, "-i", write_video("b.mp4", numbered(50), *H264, "-bf", "0", rate=50))
    both = ("-itsoffset", sound_from, "-i", beep(picture_from + 0.5 - sound_from, 1))
    ffmpeg(*picture, *both, "-c:v", "copy", "-c:a", codec, name)
    assert onset(mixed(name)) == pytest.approx(video_of(name).times[25], abs=0.003)


@pytest.mark.parametrize(("seconds", "frames"), [(0.2082, 6), (0.1922, 6), (0.1, 6), (0.5, None)])
def test_a_loop_stays_in_step_when_the_tracks_differ_in_length(seconds, frames):
    picture = write_video("b.mp4", numbered(6), *H264, rate="30000/1001")
    ffmpeg("-i", picture, "-i", beep(0.02, seconds), "-c:v", "copy", "-c:a", "pcm_s16le", "a.mov")
    period = video_of("a.mov").duration
    assert period == pytest.approx(frames * 1.001 / 30 if frames else seconds, abs=1e-5)
    late = mixed({"file": "a.mov", "loop": True}, 600, range(5990, 6000))
    start = -599 % period
    assert onset(late[round(start * RATE) :]) == pytest.approx(0.02, abs=0.001)


def test_a_trim_after_the_sound_has_ended_is_silent():
    picture = write_video("b.mp4", numbered(20), *H264, rate=1)
    ffmpeg("-i", picture, "-i", beep(0.1, 1), "-c:v", "copy", "a.mp4")
    assert not mixed({"file": "a.mp4", "trim": [15, 16], "loop": True}).any()


def test_sound_follows_an_edit_list():
    ramp = write_sound("ramp.wav", np.arange(2 * RATE) / (4 * RATE))  # a quarter of its own time
    ffmpeg("-i", write_video("b.mp4", numbered(60), *H264), "-i", ramp, "-c:v", "copy", "-c:a", "pcm_s16le", "a.mov")
    set_edits(Path("a.mov"), (1.2, 1.6), (None, 0.1), (0.3, 0.8))
    levels = mixed({"file": "a.mov", "trim": [0.1, 1]})[np.array([0, 29, 35, 41, 89, 91]) * RATE // 100, 0]
    assert 4 * levels == pytest.approx([1.3, 1.59, 0, 0.31, 0.79, 0], abs=0.001)


@pytest.mark.parametrize(("name", "second"), [("a.mp3", ("-ac", 1)), ("a.mp3", ("-ar", 22_050)), ("a.ogg", ())])
def test_files_joined_end_to_end_play_through(name, second):
    ffmpeg("-i", write_sound("quiet.wav", np.zeros((2 * RATE, 2))), "-ar", 44_100, f"1{name}")
    ffmpeg("-i", write_sound("tone.wav", np.c_[tone(2), tone(2)]), "-ar", 44_100, *second, f"2{name}")
    Path(name).write_bytes(Path(f"1{name}").read_bytes() + Path(f"2{name}").read_bytes())
    assert onset(mixed(name, 4)) == pytest.approx(2, abs=0.15)
    samples = mixed({"file": name, "trim": [2.5, 3.5]}, 1)
    assert np.abs(samples).reshape(10, -1, 2).max(axis=1) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(("count", "layout"), [(1, "FL"), (2, "FL+FC"), (3, "FL+FR+BL"), (11, "")])
def test_any_channels_can_be_mixed(count, layout):
    path = write_sound("a.wav", np.repeat(tone(0.5)[:, None], count, axis=1))
    if layout:
        names = "|".join(map(str, range(count))) + f":{layout}"
        ffmpeg("-i", path, "-af", f"channelmap={names}", "-c:a", "pcm_s24le", path := "b.wav")
    assert mixed(path).max(axis=0) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.m4a", "a.flac", "a.ogg", "a.webm"])
def test_a_late_trim_seeks_and_is_exact(name, monkeypatch):
    ffmpeg("-i", beep(30.5, 32, 8000), *(("-q:a", 5) if name == "a.mp3" else ()), "-compression_level", 0, name)
    calls, start = [], sound.start_reading
    monkeypatch.setattr(sound, "start_reading", lambda *given: calls.append(given[1]) or start(*given))
    assert onset(mixed({"file": name, "trim": [30, 31]})) == pytest.approx(0.5, abs=0.002)
    assert ["-ss" in arguments for arguments in calls] == [True]


def test_the_sound_of_an_unfinished_recording_plays_with_a_warning():
    ffmpeg("-i", beep(0.5, 2), "-c:a", "pcm_s16le", "-live", "1", "a.mkv")
    Path("a.mkv").write_bytes(Path("a.mkv").read_bytes()[:100_001])
    assert "never finished" in str(scene_of(slider(audio="a.mkv")).warnings)
    assert onset(mixed("a.mkv")) == pytest.approx(0.5, abs=0.002)


def test_tags_that_speak_of_a_partial_file_do_not_make_it_one():
    tags = ["-metadata", "title=File ended prematurely\nStream mapping:", "-metadata:s", "title=a partial file"]
    ffmpeg("-i", beep(0.5, 2), *tags, "partial file.mkv")
    assert not scene_of(slider(audio="partial file.mkv")).warnings


def test_an_error_counts_when_it_lands_in_a_line_of_another_thread():
    log = Log()
    log.add("[info] Stream mapping:\n")
    assert not log.is_cut_off
    log.add("[Parsed_ashowinfo_1 @ 0x1] [info] n:1 pts:21333 plane_checksums: [ File ended prematurely\n")
    assert log.is_cut_off
