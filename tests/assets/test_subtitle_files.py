"""Subtitle files of every format give the same cues, with their tags gone and their words timed."""

import json

import pytest

from vfxrender import limits
from vfxrender.assets.subtitles.cues import Run
from vfxrender.assets.subtitles.formats import read_cues
from vfxrender.assets.subtitles.words import words_of
from vfxrender.errors import InputError

SRT = "1\n00:00:01,000 --> 00:00:02,500\nHello, you\n\n2\n00:01:03,250 --> 00:01:04,000\nCount to\n10\n"
VTT = """\
WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.500 align:start position:10%
<v.loud Ann>Hello, <c.yellow>you</c></v>

NOTE this is a comment
on two lines

00:01:03.250 --> 00:01:04.000
Count to
10
"""
ASS = r"""[Script Info]
Title: a --> b

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic
Style: Default,Arial,20,&H00FFFFFF,&H000000FF,&H00000000,&H00000000,0,0

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:09.00,Default,,0,0,0,,Not shown
Dialogue: 0,0:01:03.25,0:01:04.00,Default,,0,0,0,,Count to\N{a remark}10
Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,{\pos(1,2)\blur2\bord3}Hello, you
Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,{\p1}m 0 0 l 9 9{\p0}
"""
SHORT_ASS = (
    "[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.50,Hello, you\n"
    "Dialogue: 0:01:03.25,0:01:04.00,Count to\\N10"
)
CLEAN = [(1, 2.5, "Hello, you"), (63.25, 64, "Count to\n10")]
SEGMENTS = [{"start": start, "end": end, "text": f" {text}"} for start, end, text in CLEAN]
AS_SAVED = {
    "srt": SRT,
    "windows": "\ufeff" + SRT.replace("\n", "\r\n"),
    "old mac": SRT.replace("\n", "\r"),
    "loosely typed": SRT.replace(",", ".").replace("Hello.", "Hello, ").replace(" --> ", "->").replace("\n", " \n"),
    "no blank lines": SRT.replace("\n\n", "\n"),
    "many blank lines": "\n" + SRT.replace("\n", "\n\n"),
    "joined": SRT + "\n\ufeff" + SRT,
    "vtt": VTT,
    "ass": ASS,
    "ass with few fields": SHORT_ASS,
    "whisper": json.dumps({"text": "}", "segments": SEGMENTS}),
    "times as text": json.dumps([segment | {"end": str(segment["end"])} for segment in SEGMENTS]),
    "a list of segments": json.dumps(SEGMENTS),
    "whisper.cpp": json.dumps(
        {"transcription": [{"offsets": {"from": a * 1000, "to": b * 1000}, "text": text} for a, b, text in CLEAN]}
    ),
    "transformers": json.dumps({"chunks": [{"timestamp": [a, b], "text": text} for a, b, text in CLEAN]}),
}


def cues(text):
    return read_cues(text.encode(), "a.srt")


def cue(text):
    return cues(f"1\n00:00:00,000 --> 00:00:10,000\n{text}\n").all[0]


def timed_words(one):
    return [(one.text[word.first : word.stop], round(word.start, 3), round(word.end, 3)) for word in words_of(one)]


@pytest.mark.parametrize("name", AS_SAVED)
def test_every_format_gives_the_same_cues(name):
    assert [(one.start, one.end, one.text) for one in cues(AS_SAVED[name]).all] == CLEAN


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('<font color="#ff0">a</font> <U>b</U>{\\an8}', "a b"),
        ("a < b > c, I <3 R&D &amp; &lt;i&gt; AT&T &copy", "a < b > c, I <3 R&D & <i> AT&T &copy"),
        ("{value} ${name} {a: 1} C:\\new 5 --> 6", "{value} ${name} {a: 1} C:\\new 5 --> 6"),
        ("From 00:00:01,000 to 00:00:02,000", "From 00:00:01,000 to 00:00:02,000"),
        ("<ruby>a<rt>gloss</rt></ruby><br/>b\x00\tc", "a\nb c"),
        ("1984", "1984"),
        ("10:30 -> 11:00 \x1b[32mlunch", "10:30 -> 11:00 lunch"),
    ],
)
def test_tags_are_dropped_and_text_stays_text(written, shown):
    assert cue(written).text == shown


def test_italics_and_bold_are_obeyed():
    runs = (Run("a"), Run(" b", italic=True), Run(" c", bold=True))
    assert cue("a <i>b</i> <B>c</B>").runs == runs
    assert cues(SHORT_ASS.replace("Hello, you", r"a {\i1}b {\r\b1}c")).all[0].runs == runs
    assert cues(ASS.replace(",0,0\n", ",0,-1\n", 1)).all[0].runs == (Run("Hello, you", italic=True),)


def test_words_share_a_cue_by_their_letters():
    assert timed_words(cue("- A bcd, efghij ?")) == [("- A", 0, 1), ("bcd,", 1, 4), ("efghij ?", 4, 10)]
    assert [word for word, *_ in timed_words(cue("你好。ok 안녕 well-known"))] == [
        "你",
        "好。",
        "ok",
        "안녕",
        "well-known",
    ]


def test_words_take_the_times_that_the_file_gives():
    expected = [("a", 0, 5), ("b", 5, 6), ("c", 6, 10)]
    assert timed_words(cue("a<00:00:05.000><c> b</c> <00:06.000>c")) == expected
    karaoke = r"0:00:00.00,0:00:10.00,{\k500}a {\kf100}b {\k400}c"
    assert timed_words(cues(SHORT_ASS.replace("0:00:01.00,0:00:02.50,Hello, you", karaoke)).all[0]) == expected


@pytest.mark.parametrize("are_in_segments", [True, False])
def test_a_transcript_s_words_are_found_in_its_text(are_in_segments):
    words = [{"word": word, "start": a, "end": b} for word, a, b in ((" so", 1, 1.2), ("it", 1.3, 2), ("go", 4, 5))]
    segment = {"start": 0.5, "end": 5, "text": " So, it <b> go!"}
    whole = {"segments": [segment | {"words": words}]} if are_in_segments else {"segments": [segment], "words": words}
    expected = [("So,", 1, 1.3), ("it", 1.3, 2), ("<b>", 2, 4), ("go!", 4, 5)]
    assert timed_words(cues(json.dumps(whole)).all[0]) == expected
    assert [one.text for one in cues(json.dumps({"words": words})).all] == ["so it", "go"]


def test_captions_that_roll_show_each_line_once():
    rolling = (
        "WEBVTT\n\n00:00.000 --> 00:01.990\n \nso<00:00:01.000><c> we</c>\n\n00:01.990 --> 00:02.000\nso we\n \n\n"
        "00:02.000 --> 00:04.000\nso we\ngo<00:00:03.000><c> on</c>\n"
    )
    expected = [[("so", 0, 1), ("we", 1, 2)], [("go", 2, 3), ("on", 3, 4)]]
    assert [timed_words(one) for one in cues(rolling).all] == expected


def test_cues_show_together_unless_they_overlap_by_a_slip():
    times = (("00,000", "02,100"), ("02,000", "05,000"), ("03,000", "04,000"))
    found = cues("".join(f"00:00:{a} --> 00:00:{b}\ncue {n}\n\n" for n, (a, b) in enumerate(times)))
    shown = {time: [one.text[-1] for one in found.at(time)] for time in (-1, 0, 2, 3, 4, 5)}
    assert shown == {-1: [], 0: ["0"], 2: ["1"], 3: ["1", "2"], 4: ["1"], 5: []}
    assert [one.text[-1] for one in found.between(1, 2.9)] == ["0", "1"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SRT.replace("you", "yöu").encode("latin-1"), "a.srt:3: these subtitles are not UTF-8"),
        (SRT.encode("utf-16"), "a.srt:1: these subtitles are not UTF-8"),
        (b"just words", '"a.srt" holds no subtitles'),
        (SRT.replace("01:04", "01:02"), "a.srt:6: this cue ends at 62 s, before it begins at 63.25 s"),
        (SRT.replace("01:04,000", "01:0x,000"), "a.srt:6: cannot read the times"),
        (SRT.replace("00:01:03", "-00:01:03"), "a.srt:6: cannot read the times"),
        (ASS.replace("0:01:04.00", "soon"), "a.srt:11: cannot read this line"),
        (ASS + "Dialogue: 0,0:00:01.00", "a.srt:14: this Dialogue has 2 fields"),
        ('{"segments": [\n {"start": 2, "end": 1, "text": "{"}]}', "a.srt:2:2: this cue ends at 1 s"),
        ('{"segments": [\n {"start": NaN, "end": 1}]}', "a.srt:2:2: a time here is"),
        ('{"segments": [{"text": "a"}]}', "a.srt:1:15: this entry needs a start and an end"),
        ('{"segments": [\n{"text": "a"', "a.srt:2:13: this is not valid JSON"),
        ('{"name": "a"}', "is JSON, but not a Whisper transcript"),
        ("[{}, " + "[" * 100_000, "is nested too deeply"),
        (SRT + "a" * limits.TEXT_LENGTH, "a.srt:6: this cue has more than 10,000 characters"),
        ("".join(f"00:00:00,000 --> 00:00:01,000\nx{n}\n\n" for n in range(9)), "a.srt:25: with this one, more than 8"),
    ],
    ids=lambda value: None if len(value) < 50 else "file",
)
def test_a_fault_is_one_line_with_its_place(data, message):
    with pytest.raises(InputError) as caught:
        read_cues(data if isinstance(data, bytes) else data.encode(), "a.srt")
    assert len(caught.value.problems) == 1
    assert message in str(caught.value)
