"""Casts and acted sessions, as the cells that they give."""

import json

import pytest

from vfxrender import limits
from vfxrender.assets.terminal.acting import Act, acted
from vfxrender.assets.terminal.casts import read_cast
from vfxrender.assets.terminal.emulator import Emulator
from vfxrender.assets.terminal.palettes import PALETTES
from vfxrender.assets.text.grid import row_cells
from vfxrender.errors import InputError

DARK = PALETTES["dark"]
HEADER = '{"version": 2, "width": 8, "height": 3}\n'


def read(text, warnings=None):
    data = text if isinstance(text, bytes) else text.encode()
    return read_cast(data, "a.cast", lambda message, where: warnings.append(f"{where}: {message}"))


def written(*pieces):
    return read(HEADER + "".join(json.dumps([1, "o", piece]) + "\n" for piece in pieces))


def last_screen(recording):
    return Emulator(recording, DARK).screen(len(recording.pauses))


def lines(screen):
    return ["".join(row_cells(row)).rstrip() for row in screen.rows]


@pytest.mark.parametrize(
    ("output", "shown", "cursor"),
    [
        ("1\r\n2\r\n3\r\n4", ["2", "3", "4"], (1, 2)),
        ("123456789", ["12345678", "9", ""], (1, 1)),
        ("12345678", ["12345678", "", ""], (7, 0)),
        ("50%\r\x1b[K9\x1b[3;4Hx\x1b[?25l", ["9", "", "   x"], None),
        ("sh\x1b[?1049h\x1b[Hvim", ["vim", "", ""], (3, 0)),
        ("sh\x1b[?1049h\x1b[Hvim\x1b[?1049l", ["sh", "", ""], (2, 0)),
        ("\x1b(0lqk\x1b(Bq", ["┌─┐q", "", ""], (4, 0)),
        ("1234567漢", ["1234567", "漢", ""], (2, 1)),
        ("\x1b]52;c;aGk=\x07\x1bktitle\x1b\\\x1b]8;;file:///é\x1b\\a\x1bPq#0\x1b\\\x1b[6nb", ["ab", "", ""], (2, 0)),
        ("a\x1b[8mkey\x1b[28;5mb", ["a   b", "", ""], (5, 0)),
    ],
)
def test_output_gives_the_same_screen_however_it_is_cut_into_events(output, shown, cursor):
    for pieces in ([output], output):
        screen = last_screen(written(*pieces))
        assert (lines(screen), screen.cursor) == (shown, cursor)


@pytest.mark.parametrize(
    ("cluster", "width"),
    [("漢", 2), ("e\u0301", 1), ("👩\u200d💻", 2), ("👍🏽", 2), ("🇩🇪", 2), ("❤\ufe0f", 2), ("❤", 1), ("\U00100000", 1)],
)
def test_a_cluster_takes_its_cells_whole(cluster, width):
    screen = last_screen(written(f"\x1b[1m{cluster}\u200bx"))
    assert row_cells(screen.rows[0]) == [cluster, *[""] * (width - 1), "x"]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("31;102", {"color": DARK.named[1], "background": DARK.named[10]}),
        ("38;5;208;48;5;8", {"color": (255, 135, 0), "background": DARK.named[8]}),
        ("38;5;244", {"color": (128, 128, 128)}),
        ("38;2;5;8;0;48:2::4:5:6", {"color": (5, 8, 0), "background": (4, 5, 6)}),
        ("01;3;9", {"bold": True, "italic": True, "strike": True}),
        ("4:3;58;2;1;3;9", {"underline": True}),
        ("4;4:0", {}),
        ("7", {"color": DARK.background, "background": DARK.foreground}),
        ("2;38;2;100;100;100;48;2;0;0;0", {"color": (58, 58, 58), "background": (0, 0, 0)}),
    ],
)
def test_styles(style, expected):
    [plain], [run] = (last_screen(written(f"\x1b[{one}mx")).rows[0] for one in ("", style))
    assert run == plain._replace(**expected)


def test_version_3_gives_intervals_where_version_2_gives_times():
    old = read(HEADER + '[1, "o", "a"]\n[1.5, "i", "b"]\n[9, "o", "c"]\n[8, "o", "d"]')
    header = '{"version": 3, "term": {"cols": 8, "rows": 3}, "idle_time_limit": 4}\n# a comment\n'
    new = read(header + '[1, "o", "a"]\n[0.5, "m", ""]\n[7.5, "o", "c"]\n[0, "o", "d"]\n')
    assert old.times(2).tolist() == new.times(2).tolist() == [1, 1.5, 3.5, 3.5]
    assert lines(last_screen(old)) == lines(last_screen(new)) == ["acd", "", ""]
    assert (old.max_idle, new.max_idle) == (None, 4)


def test_a_resize_wraps_the_text_again_and_any_screen_can_be_reached_from_any_other():
    recording = read(HEADER + '[0, "o", "0123456789"]\n[1, "r", "12x2"]\n[2, "o", "ab\\r\\nc"]')
    emulator = Emulator(recording, DARK)
    shown = {0: [""] * 3, 1: ["01234567", "89", ""], 2: ["0123456789", ""], 3: ["0123456789ab", "c"]}
    for events in (3, 1, 2, 0, 3, 2):
        assert lines(emulator.screen(events)) == shown[events]
    assert recording.largest == (12, 3)


def test_line_ends_and_a_byte_order_mark_change_nothing():
    clean = HEADER + '[0, "o", "é\u2028\\r\\nb"]\n'
    saved = b"\xef\xbb\xbf" + (clean + "\n").replace("\n", "\r\n").encode()
    assert last_screen(read(saved)) == last_screen(read(clean))


def test_a_cast_that_is_cut_off_anywhere_in_its_last_line_plays():
    whole = (HEADER + '[0, "o", "a"]\n').encode()
    last = '[1, "o", "漢"]'.encode()
    for length in range(1, len(last)):
        assert lines(last_screen(read(whole + last[:length], warnings := [])))[0] == "a"
        assert warnings == ["a.cast:3:1: the cast is cut off in this line, so it plays up to the line before"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("$ ls\n", 1, "not an asciicast"),
        ('{"version": 1, "width": 8, "height": 3, "stdout": []}', 1, "asciinema convert"),
        ('{"version": 3, "width": 8, "height": 3}', 1, "term needs cols and rows"),
        ('{"version": 2, "width": 501, "height": 3}', 1, "2 to 500 columns"),
        (HEADER + '[0, "r", "80x201"]', 2, "1 to 200 rows"),
        (HEADER + '[0, "r", "wide"]', 2, '"80x24"'),
        (HEADER + '[0, "o", "a\n[1, "o", "b"]', 2, "an event of a cast"),
        (HEADER + '\n[NaN, "o", "a"]', 3, "a time from 0"),
        (HEADER + '[0, "o", 7]', 2, "an event of a cast"),
        (HEADER + '[0, "o", "a"]\n' * 4, 5, "more than 3 events"),
    ],
)
def test_a_fault_is_named_at_its_line(text, line, words, monkeypatch):
    monkeypatch.setattr(limits, "CAST_EVENTS", 3)
    with pytest.raises(InputError) as error:
        read(text)
    assert str(error.value).startswith(f"a.cast:{line}:1: ") and words in str(error.value)


def test_a_session_is_typed_key_by_key_and_fits_its_terminal():
    wide = "\x1b[32m" + "漢" * 30 + "\x1b[0m"
    acts = [Act("ls"), Act(output=f"{wide}\n1\r\n2\n3\n"), Act(pause=5), Act("x"), Act(output="9%\r"), Act(output="ok")]
    recording = acted(acts, "> ", None, None)
    assert recording.dimensions == (62, 8)
    assert lines(last_screen(recording)) == ["> ls", "漢" * 30, "1", "2", "3", "> x", "ok", ""]
    emulator, pause = Emulator(recording, DARK), recording.pauses.argmax()
    first_lines = dict.fromkeys(lines(emulator.screen(events))[0] for events in range(1, pause))
    assert list(first_lines) == [">", "> l", "> ls"]
    assert lines(emulator.screen(pause))[5] == ">" and recording.pauses[pause] == 5


def test_a_long_session_wraps_and_scrolls():
    recording = acted([Act(output="x" * 70 + "\n" + "y\n" * 5000)], "", None, None)
    assert recording.dimensions == (72, 30) and recording.times(None)[-1] < 1
    assert acted([Act(output="x" * 500)], "", None, 2).dimensions == (120, 2)
