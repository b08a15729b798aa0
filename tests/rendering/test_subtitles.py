"""Subtitles show at their times, in their place, and in stretches that fit."""

import math

import numpy as np
import pytest
from support import scene_of

from vfxrender.assets.subtitles.cues import Cue, Run
from vfxrender.assets.text.fonts import Style
from vfxrender.assets.text.layout import set_lines
from vfxrender.compose.subtitles.stretches import Face, Room, stretches_of
from vfxrender.document.document import Document
from vfxrender.errors import InputError
from vfxrender.source import open_source

LONG = "Now you push a commit, grab a coffee, and by the time you are back it is live in thirty regions. Really!"
FACE = Face(("inter",), Style(800), 0)
GRAY = "#808080"


@pytest.fixture
def srt(tmp_path):
    def write(*cues):
        blocks = (f"00:00:{start:06.3f} --> 00:00:{end:06.3f}\n{text}\n\n" for start, end, text in cues)
        (path := tmp_path / "a.srt").write_text("".join(blocks), encoding="utf-8")
        return str(path)

    return write


def frames(scene):
    return [frame[..., :3].astype(int) for frame in open_source(scene).frames(range(scene.timeline().frames))]


def ink(frame):
    """Gives the left, top, right and bottom of what is not the gray background, as shares of the picture."""
    rows, columns = np.nonzero((frame != 128).any(axis=2))
    edges = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
    return edges / (frame.shape[1::-1] * 2)


def texts(text, width=14, lines=2, words=math.inf):
    stretches = stretches_of(Cue(0, 10, (Run(text),)), FACE, Room(width, lines, words))
    return ["".join(run.text for run in stretch.runs) for stretch in stretches]


@pytest.mark.parametrize("loop", [False, "pingpong"])
def test_a_cue_appears_and_goes_at_once_on_the_whole_clip_s_clock(srt, loop):
    shots = [{"duration": 0.5}] * 2
    keys = {"size": "160x90", "fps": 10, "background": GRAY, "shots": shots, "loop": loop}
    scene = Document.open(keys | {"subtitles": {"file": srt((1.3, 1.7, "Hello")), "start": -1}}).scene()
    drawn = frames(scene)
    assert [number for number, frame in enumerate(drawn) if (frame != 128).any()] == [3, 4, 5, 6]
    assert (drawn[3] == drawn[6]).all()
    used = [len(scene.subtitles.cues_in(scene.timeline(), span)) for span in (range(3), range(4), range(7, 10))]
    assert used == [0, 1, 0]


def test_a_tall_picture_keeps_its_bottom_fifth_and_its_sides_free(srt):
    file = srt((0, 0.7, LONG), (0.7, 1, "Donaudampfschifffahrtsgesellschaftskapitän"))
    boxes = np.array([ink(frame) for frame in frames(scene_of(size="180x320", background=GRAY, subtitles=file))])
    assert boxes[:, 0].min() >= 0.08
    assert boxes[:, 2].max() <= 0.92
    assert 0.6 < boxes[:, 1].min() < boxes[:, 3].max() <= 0.8


@pytest.mark.parametrize("background", ["white", "black"])
def test_they_stand_out_from_any_footage(srt, background):
    frame = frames(scene_of(size="640x360", duration=0.1, background=background, subtitles=srt((0, 1, "Hello"))))[0]
    assert (np.abs(frame - frame[0, 0]).min(axis=2) > 200).sum() > 200


def test_the_highlight_moves_from_word_to_word_and_at_places_the_centre(srt):
    keys = {"file": srt((0, 1, "HHH HHH")), "highlight": "red", "size": 200, "at": ["50%", 300], "background": "blue"}
    drawn = frames(scene_of(background=GRAY, subtitles=keys))
    lit = [np.nonzero((frame == (255, 0, 0)).all(axis=2))[1] for frame in drawn]
    assert [(one.max() < 80, one.min() > 80) for one in lit] == [(True, False)] * 5 + [(False, True)] * 5
    assert ink(drawn[0]).reshape(2, 2).mean(axis=0) == pytest.approx([0.5, 300 / 1080], abs=0.01)
    assert (drawn[0] == (0, 0, 255)).all(axis=2).any()


def test_stretches_hold_every_word_and_fit_their_lines():
    stretches = texts(LONG)
    assert " ".join(stretches) == LONG
    assert stretches[0] == "Now you push a commit, grab a coffee,"
    assert all(len(set_lines(FACE.of((Run(text),)), 14)) <= 2 for text in stretches)
    assert texts("one two three four five six", words=2) == ["one two", "three four", "five six"]
    assert texts("one two three four five", words=4) == ["one two three", "four five"]


def test_written_line_breaks_stay_only_where_the_cue_fits_or_another_person_speaks():
    assert texts("one\ntwo three") == ["one\ntwo three"]
    assert texts("one\ntwo\nthree") == ["one two three"]
    assert texts("- one\ntwo\n- three") == ["- one two\n- three"]


def test_an_automatic_duration_reaches_half_a_second_past_the_last_cue(srt):
    assert scene_of(duration="auto", subtitles={"file": srt((0, 4, "a")), "start": 1}).duration == 5.5
    shots = [{"duration": 1}, {"duration": "auto"}]
    assert Document.open({"shots": shots, "subtitles": srt((0, 6, "a"))}).scene().duration == 6


def test_cues_that_cannot_show_are_reported(srt):
    assert "none shows in a clip of 1 s" in scene_of(subtitles=srt((5, 6, "a"))).warnings[0].message
    with pytest.raises(InputError, match=r"a\.srt:4: .*U\+3042"):
        scene_of(subtitles=srt((0, 1, "a"), (1, 2, "あ")))


def test_a_colour_may_have_an_opacity(srt):
    keys = {"file": srt((0, 1, "HH")), "size": 400, "color": "#ffffff80"}
    assert 128 <= frames(scene_of(duration=0.1, background="black", subtitles=keys))[0].max() <= 140
