"""The `code` content, and the steps that name text in code and in terminals."""

import json
import pickle

import numpy as np
import pytest
from support import scene_of

from vfxrender.assets.code.changes import change_between
from vfxrender.errors import InputError
from vfxrender.source import open_source

PAPER = [20, 22, 27]
PYTHON = 'def greet(name):\n\tif name:\n\t\treturn "Hello"  # politely\n'
LONG = "".join(f"line_{number} = {number}\n" for number in range(1, 201))


def scene(content, *steps, top=None, **keys):
    layer = {"width": "100%", "frame": "none", "steps": list(steps)} | content | keys
    return scene_of({"size": [240, 136], "duration": 3, "background": "white", "layers": {"a": layer}} | (top or {}))


def text(code, language="python"):
    return {"code": {"text": code}, "language": language}


def listings(content, *steps, **keys):
    return [version.listing for version in scene(content, *steps, **keys).layers["a"].content.versions]


def rows_of(listing):
    rows = [""] * listing.rows
    for token in (token for line in listing.lines for token in line):
        rows[token.row] = rows[token.row].ljust(token.run.column) + token.text
    return rows


def frames(clip, *numbers):
    source = open_source(clip)
    return [source.frame(number).astype(int) for number in numbers]


def test_a_file_is_coloured_by_its_name_however_it_was_saved(tmp_path):
    (tmp_path / "a.py").write_bytes(b"\xef\xbb\xbf" + PYTHON.replace("\n", "\r\n").encode())
    (listing,) = listings({"code": str(tmp_path / "a.py")})
    assert listing.lines == listings(text(PYTHON.expandtabs(4)))[0].lines
    colors = {token.text: token.run.color for line in listing.lines for token in line}
    assert len({colors[word] for word in ("def", "greet", "name", "Hello", "politely")}) == 5


def test_a_theme_of_pygments_gives_its_own_colours():
    (pixels,) = frames(scene(text("x"), theme="monokai"), 0)
    assert pixels[68, 200, :3].tolist() == [0x27, 0x28, 0x22]


def test_a_long_line_wraps_at_spaces_and_a_long_word_anywhere():
    (listing,) = listings(text(f"  call(alpha, beta, gamma, delta)\n{'w' * 30}"), columns=22)
    assert rows_of(listing) == ["  call(alpha, beta,", "      gamma, delta)", "w" * 22, "    " + "w" * 8]


def test_lines_are_lexed_in_their_file_and_followed_into_its_next_version(tmp_path):
    (tmp_path / "a.py").write_text('x = 1\n"""\n    if\n    else\n"""\ny = 2')
    (tmp_path / "b.py").write_text('import z\nx = 1\n"""\n    if\n    more\n    else\n"""\ny = 2')
    old, new = listings({"code": str(tmp_path / "a.py")}, {"at": 1, "code": str(tmp_path / "b.py")}, lines=[3, 4])
    assert (old.first, rows_of(old), new.first, rows_of(new)) == (3, ["if", "else"], 4, ["if", "more", "else"])
    assert old.lines[0][0].run.color == listings(text('"a"'))[0].lines[0][0].run.color


def test_tokens_stay_when_they_are_indented_moved_or_reordered():
    before = "setup(1)\nfor id in ids:\n    fetch(id)\nreturn done"
    after = "if ready:\n    [fetch(id) for id in ids]\n    return done\nsetup(1)"
    change = change_between(*listings(text(before), {"at": 1, "code": {"text": after}}))
    assert all(one.text == other.text for one, other in change.staying)
    assert [one.text for one in change.leaving] == [":"]
    assert [one.text for one in change.coming] == ["if", "ready", ":", "[", "]"]


def test_a_token_glides_at_full_strength_and_ends_as_the_new_version_is():
    after = {"text": "\N{FULL STOP}" + " " * 28 + "MMMM"}
    moving = frames(scene(text("MMMM", "text"), {"at": 1, "code": after, "duration": 1}), *range(10, 21))
    inks = [np.clip(frame[58:78, :, 0] - PAPER[0], 0, None).sum(axis=0) for frame in moving]
    middles = [np.average(np.arange(240), weights=ink) for ink in inks[:8]]
    assert np.diff(middles).min() >= 0 and middles[-1] - middles[0] > 150 and np.diff(middles).max() < 50
    assert min(ink.sum() for ink in inks) > 0.95 * inks[0].sum()
    assert np.array_equal(moving[-1], frames(scene({"code": after}), 0)[0])


def test_typing_adds_to_what_is_there_and_ends_at_rest():
    typed = frames(scene(text(PYTHON), enter={"type": {"duration": 1}}), 0, 3, 6, 9, 10)
    inks = [(frame[40:96, :, :3] != PAPER).any(axis=2).sum() for frame in typed]
    assert inks[:4] == sorted(set(inks[:4])) and inks[0] < inks[-1] / 10
    assert np.array_equal(typed[-1], frames(scene(text(PYTHON)), 0)[0])


@pytest.mark.parametrize(
    "keys",
    [
        {"steps": [{"at": 1, "highlight": {"find": "line_200"}, "until": 2}]},
        {"steps": [{"at": 1, "code": {"text": LONG}}], "code": {"text": LONG.replace("= 200", "= 7")}},
        {"enter": {"type": {"duration": 1}}},
    ],
)
def test_long_code_scrolls_to_what_matters(keys):
    """Its last four lines are then where those lines alone would be, apart from the one that fades out above."""
    (scrolled,) = frames(scene(text(LONG), rows=4, **keys), 25)
    (alone,) = frames(scene(text(LONG), rows=4, lines=[197, 200]), 0)
    assert np.abs(scrolled - alone)[40:].max() <= 2 and (alone[40:96, :, 0] > 150).sum() > 100


def test_a_window_fills_its_box_and_keeps_long_code_legible():
    (pixels,) = frames(scene(text(LONG), width=1600, height=800), 0)
    rows, columns = np.nonzero(pixels[..., 0] < 60)
    assert (np.ptp(columns), np.ptp(rows)) == pytest.approx((201, 100), abs=1.5)


def cast(path, *outputs, size=(20, 3)):
    events = [[index / 10, "o", output] for index, output in enumerate(outputs)]
    header = {"version": 2, "width": size[0], "height": size[1]}
    path.write_text("\n".join(map(json.dumps, [header, *events])))
    return {"terminal": str(path)}


def leaks(made, numbers):
    """Gives the frames that differ between two secrets."""
    one, other = (frames(made(secret), *numbers) for secret in ("k3y-Secret-7", "Zz9_hunter+2"))
    return [number for number, *pair in zip(numbers, one, other, strict=True) if not np.array_equal(*pair)]


@pytest.mark.parametrize("on_card", [False, True])
def test_a_terminal_hides_a_secret_while_it_is_typed_wraps_scrolls_away_and_is_deleted(tmp_path, on_card):
    def made(secret, hides=True):
        deleted = ["\b \b" * 5, "\b \b" * 6]
        content = cast(tmp_path / "a.cast", "\n\n$ export KEY=", *secret, "\r\n", "\r\n", "$ ", secret, *deleted)
        content["steps"] = [{"hide": {"find": secret}}] * hides
        return scene_of(objects={"a": {"mesh": content}}, duration=2, quality="draft") if on_card else scene(content)

    assert leaks(made, [1, 5, 9, 14, 18] if on_card else range(20)) == []
    assert on_card or leaks(lambda secret: made(secret, False), range(20)) == list(range(1, 20))


def test_the_rhythm_of_acted_typing_does_not_give_a_secret_away():
    assert leaks(lambda secret: scene({"terminal": [{"type": secret}]}, {"hide": {"find": secret}}), range(16)) == []


@pytest.mark.parametrize("by_lines", [False, True])
def test_code_hides_a_secret_while_it_is_typed_and_while_it_glides(by_lines):
    def made(secret):
        change = {"at": 1, "code": {"text": f'import os\nif os:\n    key = "{secret}"'}}
        hide = {"hide": {"lines": 1} if by_lines else {"find": secret}, "until": 2.5}
        return scene(text(f'key = "{secret}"\nrun()'), hide, change, enter="type")

    assert leaks(made, [2, 3, 6, 11, 12, 13, 20, 25]) == [25]


def test_a_highlight_waits_for_its_text_follows_it_and_goes_with_it(tmp_path):
    content = cast(tmp_path / "a.cast", "a\r\nb\r\n", *[""] * 4, "Done", *[""] * 9, "\r\n", *[""] * 9, "\r\n\r\n")
    clip = pickle.loads(pickle.dumps(scene(content, {"highlight": {"find": "Done"}})))
    early, low, higher, late = (frame[..., 2] - frame[..., 0] > 60 for frame in frames(clip, 4, 14, 20, 26))
    assert not early.any() and not late.any()
    assert np.nonzero(low)[0].mean() - np.nonzero(higher)[0].mean() == pytest.approx(26.4 * 240 / 288, abs=1)


def test_code_on_a_card_sets_the_duration_and_each_card_is_its_own():
    cards = {"a": text("a") | {"steps": [{"at": 4, "code": {"text": "b"}}]}, "b": text("b")}
    cards |= {word: {"terminal": [{"output": word}]} for word in "cd"}
    clip = scene_of(duration="auto", objects={name: {"mesh": mesh} for name, mesh in cards.items()})
    assert clip.duration == 6.6 and len({id(item.mesh) for item in clip.objects.values()}) == len(clip.insets) == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text("a", "pythn"), 'there is no language "pythn"; did you mean "python"'),
        (text("a") | {"theme": "monoka"}, 'there is no theme "monoka"'),
        (text("a\nb") | {"lines": [2, 3]}, "the code has lines 1 to 2, so not lines 2 to 3"),
        (text("a\nb") | {"lines": [2, 1]}, "give the first line first"),
        (text("a\nb") | {"lines": 2, "steps": [{"zoom": {"lines": 1}}]}, "has lines 2 to 2, so not line 1"),
        (text("a") | {"steps": [{"hide": {"find": "b"}}]}, 'the code does not have "b"'),
        (text("a") | {"steps": [{"zoom": [0, 0, 5, 5]}]}, "give zoom as {lines"),
        (text(" \n"), "this code is blank"),
        (text("a\n" * 5001), "the limit is 5,000"),
        ({"code": "a = 1\nb = 2"}, "write the code itself as code: {text"),
        ({"terminal": [{"output": "a"}], "steps": [{"hide": {"find": "b"}}]}, 'the terminal never shows "b"'),
        ({"terminal": [{"output": "a"}], "rows": 2, "steps": [{"zoom": {"lines": 3}}]}, "so not line 3"),
        (
            {"terminal": [{"pause": 2}, {"output": "a"}], "steps": [{"highlight": {"find": "a"}, "until": 1}]},
            "between 0 s and 1 s; it first does at 2",
        ),
    ],
)
def test_a_mistake_is_one_error(content, message):
    with pytest.raises(InputError) as error:
        scene(content)
    (problem,) = error.value.problems
    assert message in problem.message
