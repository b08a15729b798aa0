"""A suggestion names what a slip of the hand was meant to be, and never a word that only looks alike."""

import pytest

from vfxrender.effects.effect import builtin_names
from vfxrender.errors import nearest
from vfxrender.reference.schema import scene_schema


def vocabularies(part):
    """The keys of every mapping in the schema, and the options of every choice."""
    if isinstance(part, dict):
        words = [word for word in (*part.get("properties", ()), *part.get("enum", ())) if isinstance(word, str)]
        yield from [tuple(words)] if words else []
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from vocabularies(inner)


VOCABULARIES = {*vocabularies(scene_schema()), tuple(builtin_names())}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Size", "size"),
        ("sise", "size"),
        ("mesg", "mesh"),
        ("emsh", "mesh"),
        ("osition", "position"),
        ("colour", "color"),
        ("tesselaton", "tessellation"),
        ("motionBlur", "motion_blur"),
        ("pos", "position"),
        ("rotate", "rotation"),
        ("cubic_in_out", "in_out_cubic"),
        ("easeOutCubic", "out_cubic"),
    ],
)
def test_a_slip_is_named(typed, meant):
    assert {nearest(typed, words) for words in VOCABULARIES if meant in words} == {meant}


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("fade", "grade"),
        ("gold", "fold"),
        ("glass", "grass"),
        ("fog", "fov"),
        ("light", "night"),
        ("transparency", "transmission"),
        ("translate", "transition"),
        ("rotation", "position"),
        ("duration", "rotation"),
        ("chrome", "chromatic_aberration"),
        ("", "x"),
    ],
)
def test_another_word_is_not_offered(typed, other):
    assert nearest(typed, [other]) is None


def test_each_word_is_found_with_a_letter_dropped_or_doubled_or_two_swapped():
    for words in VOCABULARIES:
        for word in (word for word in words if len(word) > 3):
            start, letter, rest = word[:1], word[1], word[2:]
            for typed in (start + rest, start + 2 * letter + rest, letter + start + rest):
                assert typed in words or nearest(typed, words) == word, typed


def test_a_misplaced_effect_gets_no_other_effect(refused):
    (line,) = refused("post: [fade]")
    assert '"fade"' in line and "did you mean" not in line


@pytest.mark.parametrize("path", [r"C:\Users\me\fox.glb", r"D:\models\fox.glb", r"..\xyz\fox.glb"])
def test_a_windows_path_in_double_quotes_gets_a_hint(refused, path):
    (line,) = refused(f'objects:\n  a: {{mesh: "{path}"}}')
    assert line.startswith("s.yaml:2:") and "Windows path with / or in single quotes" in line
