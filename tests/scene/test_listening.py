"""`sound()` and `beat()` follow the clip's finished mix, on every clock inside it."""

import pickle
from pathlib import Path

import music
import numpy as np
import pytest
from music import clock, hiss, pad, played, sine
from support import scene_of

import vfxrender
from vfxrender.analysis import levels
from vfxrender.document.document import Document
from vfxrender.errors import InputError
from vfxrender.source import open_source
from vfxrender.values.expressions import Expression
from vfxrender.values.hearing import Hearing
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Moments, PieceFacts, Timeline

TEASER = Path(__file__).parents[2] / "scenes" / "teaser" / "music.ogg"
FLASH = {"background": {"expr": ["beat()"] * 3}}


def heard(samples):
    return levels.measured([np.c_[samples, -samples].astype("f4")], 1 / 30)


def listening(text, measured):
    return Expression(text, for_pieces=True).with_hearing(Hearing(measured))


def values(text, measured, *times):
    return listening(text, measured).evaluate(Moments(Timeline(10, 30), np.array(times, float)))


def flashes(keys):
    """Gives the frames whose middle is white."""
    scene = pickle.loads(pickle.dumps(Document.open({"size": "16x16", "fps": 10} | keys).scene()))
    drawn = open_source(scene).frames(range(scene.timeline().frames))
    return [number for number, frame in enumerate(drawn) if frame[8, 8, 0] == 255]


@pytest.fixture(scope="module")
def clicks(tmp_path_factory):
    return music.write(tmp_path_factory.mktemp("sound") / "a.wav", played(music.click, (0.2, 0.8, 1.3), 2))


def test_a_level_is_linear_in_decibels_below_the_loudest_moment():
    steps = np.concatenate([sine(440, 1, 0.3 * 10 ** (-down / 20)) for down in (20, 0, 10, 40, 400)])
    assert values("sound()", heard(steps), 0.5, 1.5, 2.5, 3.5, 4.5) == pytest.approx([0.5, 1, 0.75, 0, 0], abs=0.01)


def test_it_rises_at_once_and_falls_smoothly_within_a_quarter_of_a_second():
    burst = heard(played(lambda _: sine(1000, 0.5), [1], 3))
    assert values("sound()", burst, 0.967, 1.02) == pytest.approx([0, 1], abs=0.01)
    fall = values("sound()", burst, *np.linspace(1.5, 1.75, 16))
    assert (fall[0] > 0.95, fall[-1]) == (True, 0)
    assert -0.15 < np.diff(fall).min() <= np.diff(fall).max() <= 0


def test_bands_are_on_the_same_scale_and_make_a_spectrum():
    measured = heard(sine(100, 1) + sine(5000, 1, 0.05))
    found = [values(f"sound({band})", measured, 0.5)[0] for band in ("40, 200", "300, 3000", "4500, 5500", "0, 1e9")]
    assert found == pytest.approx([1, 0, 0.5, 1], abs=0.01)
    pieces = Moments(Timeline(1, 30), np.full(8, 0.5), PieceFacts(np.arange(8.0), 8, np.zeros((8, 3))))
    spectrum = listening("sound(25 * 2 ** (i + 0.5), 50 * 2 ** (i + 0.5))", measured).evaluate(pieces)
    assert (spectrum.argmax(), spectrum[3:7].max(), round(spectrum[7], 1)) == (1, 0, 0.5)


def test_beat_finds_the_beats_of_the_teaser_s_music():
    scene = scene_of(duration=20, fps=60, audio=str(TEASER), exposure={"expr": "beat()"})
    pulses = scene.exposure.sample(scene.timeline().moments(np.arange(1200) / 60))[:, 0]
    found, beats = np.flatnonzero(pulses == 1), np.r_[0:960:30, 1020]  # 120 a minute, and the last chord
    assert np.abs(found[:, None] - beats).min(axis=0).max() <= 1
    notes = np.r_[0:960:15, 1020 + 3.75 * np.arange(6)]
    assert np.abs(found[:, None] - notes).min(axis=1).max() <= 1


@pytest.mark.parametrize("instrument", [music.kick, music.drums, music.click, music.beep, music.pluck])
@pytest.mark.parametrize(("tempo", "has_bed"), [(72, False), (128, True), (174, False)])
def test_beat_finds_every_onset_and_no_other(instrument, tempo, has_bed):
    times = np.arange(0.3, 2.7, 60 / tempo)
    bed = pad(3) + 0.01 * hiss(3) * np.minimum(clock(3), 1)
    assert heard(played(instrument, times, 3) + has_bed * bed).onsets == pytest.approx(times, abs=1 / 60)


@pytest.mark.parametrize("steady", [pad(4), 0.1 * hiss(4), sine(45, 4), np.r_[sine(440, 2), np.zeros(9000)]])
def test_a_steady_sound_has_no_beats_after_its_start(steady):
    assert (heard(steady).onsets < 0.02).all()


def test_a_beat_is_whole_in_one_frame_and_gone_in_a_quarter_of_a_second():
    pulse = values("beat()", heard(played(music.kick, [1.01], 2)), *np.arange(29, 39) / 30)
    assert (pulse[0], pulse[1], pulse[-1]) == (0, 1, 0)
    assert (np.diff(pulse[1:]) < 0).all()


@pytest.mark.parametrize("text", ["sound()", "sound(60, 150)", "sound(100 * t, 300 * t)", "beat()"])
@pytest.mark.parametrize("period", [np.inf, 3])
def test_their_bounds_hold_their_values(text, period):
    hearing = Hearing(heard(played(music.drums, (0, 0.7, 1, 2.2), 3)), period).later(0.5)
    expression, timeline, random = Expression(text).with_hearing(hearing), Timeline(4, None), np.random.default_rng(0)
    times = random.uniform(0, 3, (200, 1)) + random.uniform(0, 1, (200, 1)) ** 3 * np.linspace(0, 1, 30)
    low, high = expression.bounds(Moments(timeline, times[:, 0]), Moments(timeline, times[:, -1]))
    found = expression.evaluate(Moments(timeline, times.ravel())).reshape(times.shape).T
    assert ((low - 1e-6 <= found) & (found <= high + 1e-6)).all()
    assert "t" in text.partition("(")[2] or np.median(high - low - np.ptp(found, axis=0)) < 0.01


def test_the_analysis_of_the_clip_sees_every_pulse(clicks):
    scene = scene_of(duration=60, audio=clicks, exposure={"expr": "1 + 2 * beat() + sound()"})
    assert value_range(scene.exposure, scene.timeline())[:, 0] == pytest.approx([1, 4], abs=0.01)


def test_every_clock_inside_a_clip_hears_the_same_sound(clicks):
    flash = {"rect": [2000, 2000], "color": FLASH["background"]}
    whole = {"duration": 2, "audio": clicks, "background": "black"}
    late = {"shots": [{"duration": 0.6}, FLASH | {"duration": 1.6, "transition": {"fade": {"duration": 0.2}}}]}
    assert flashes(whole | FLASH) == [2, 8, 13]
    assert flashes(whole | {"layers": {"a": {"start": 0.3, "layers": {"b": flash | {"start": 0.2}}}}}) == [8, 13]
    assert flashes(whole | {"layers": {"a": {"start": 0.5, "scene": FLASH}}}) == [8, 13]
    assert flashes({"audio": clicks, "background": "black"} | late) == [8, 13]
    assert flashes({"audio": clicks, "background": "black", "shots": [{"duration": 0.5}, {"panes": [late]}]}) == [13]


def test_the_mix_has_the_sound_of_shots_and_of_scenes_in_layers(clicks):
    own = {"duration": 1, "audio": {"file": clicks, "trim": [0, 0.5], "start": 0.1}}
    assert flashes(FLASH | {"shots": [{"duration": 0.5}, own]}) == [8]
    assert flashes(FLASH | {"duration": 2, "layers": {"a": {"start": 1, "scene": own}}}) == [13]


def test_workers_draw_from_the_same_levels(clicks, tmp_path):
    scene = {"size": "16x16", "fps": 10, "duration": 1.6, "audio": clicks, "background": {"expr": ["sound()"] * 3}}
    for jobs in (1, 2):
        vfxrender.render(scene, [tmp_path / str(jobs) / "{frame}.png"], jobs=jobs)
    alone, shared = ([path.read_bytes() for path in sorted((tmp_path / name).iterdir())] for name in "12")
    assert alone == shared
    assert len(set(alone)) > 2


def test_a_span_s_digest_changes_only_with_its_own_sound(clicks):
    def digests(start):
        audio = [clicks, {"file": clicks, "trim": [0, 0.5], "start": start, "volume": 0.5}]
        hearing = scene_of(FLASH, duration=4, audio=audio).hearing
        return np.array([hearing.digest(0, 2), hearing.digest(2, 4)])

    assert (digests(2.5) == digests(3)).tolist() == [True, False]
    assert scene_of(audio=clicks).hearing is None


def test_the_sound_is_measured_once(clicks, monkeypatch):
    calls, real, loaded = [], levels.levels_of, {}
    monkeypatch.setattr(levels, "levels_of", lambda scene: calls.append(scene) or real(scene))
    for volume, exposure in ((1, 0), (1, 1), (0.5, 1)):
        keys = {"audio": {"file": clicks, "volume": volume}, "shots": [FLASH, FLASH | {"exposure": exposure}]}
        Document.open(keys).scene(loaded=loaded)
    assert len(calls) == 2


def test_what_cannot_be_heard_is_reported(clicks):
    silent = scene_of(exposure={"expr": "sound() + beat()"})
    assert ["the clip has no sound" in warning.message for warning in silent.warnings] == [True]
    assert not value_range(silent.exposure, silent.timeline()).any()
    assert "first pass again" in scene_of(FLASH, audio=clicks, loop="pingpong").warnings[0].message
    assert not scene_of(FLASH, audio=clicks, loop=True).warnings
    for keys, message in (
        ({"audio": {"file": clicks, "volume": {"expr": "sound()"}}}, "cannot be used under audio"),
        ({"exposure": {"expr": "sound(100)"}}, "takes none, or a band in hertz"),
        ({"audio": clicks, "exposure": {"expr": "1 / sound()"}}, "not finite at t = 0 s"),
        (FLASH | {"audio": clicks, "duration": 8000}, "may last 7,200 s"),
    ):
        with pytest.raises(InputError, match=message):
            scene_of(keys)


def test_objects_hear_the_clips_own_time_while_theirs_is_frozen(clicks):
    scene = {"duration": 2, "audio": str(clicks), "time": 0, "camera": {"position": [0, 0, 3], "target": [0, 0, 0]}}
    scene |= {"background": "black", "ground": False}
    box = {"mesh": "box", "material": {"color": "white", "unlit": True}}
    by_size = {"position": [0.5, 0, 0], "scale": {"expr": "0.1 + 1.5 * beat() ** 4"}}
    by_piece = {"position": [0.5, 0, 0], "repeat": {"grid": [1, 1, 1]}, "each": {"scale": by_size["scale"]}}
    by_color = {"material": {"color": {"expr": ["beat()"] * 3}, "unlit": True}}
    for keys in (by_size, by_piece, by_color):
        assert flashes(scene | {"objects": {"a": box | keys}}) == [2, 8, 13]
