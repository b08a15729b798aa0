"""Finds which tokens stay from one version of some code to the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import chain, groupby
from typing import NamedTuple

from vfxrender.assets.code.listing import Listing, Token

_MOST_EXACT = 1000  # items; beyond this the commonest ones are matched only beside others, which is far quicker
_MOST_COMPARED = 20_000  # tokens of one changed block; a larger one just fades
_TELLING = 3  # letters, or tokens; a shorter phrase that is found elsewhere may be there by chance
_ROUNDS = 2
Pair = tuple[Token, Token]


class Change(NamedTuple):
    """This is how the tokens of one version become those of another."""

    staying: list[Pair]
    leaving: list[Token]
    coming: list[Token]
    rows: range  # of the new version, in which it differs


def change_between(old: Listing, new: Listing) -> Change:
    """Equal lines are paired first, then lines that have moved, then the tokens of each block that differs,
    and last the phrases that have gone to another block.
    """
    opcodes = _matcher(old.texts, new.texts).get_opcodes()
    blocks = [(range(a, b), range(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]
    paired = {a + step: c + step for tag, a, b, c, _ in opcodes if tag == "equal" for step in range(b - a)}
    counts = Counter(old.texts), Counter(new.texts)
    arrived = {new.texts[line]: line for _, lines in blocks for line in lines}
    for line in (line for lines, _ in blocks for line in lines if len(old.lines[line]) > 1):
        if (text := old.texts[line]) in arrived and counts[0][text] == counts[1][text] == 1:
            paired[line] = arrived[text]
    staying = [pair for one, other in paired.items() for pair in zip(old.lines[one], new.lines[other], strict=False)]
    taken = set(paired.values())
    for before, after in _joined(blocks, old):
        gone = [token for line in before if line not in paired for token in old.lines[line]]
        staying += _common(gone, [token for line in after if line not in taken for token in new.lines[line]])
    leaving, coming = _unpaired(list(chain(*old.lines)), list(chain(*new.lines)), staying)
    staying += (phrases := _moved(leaving, coming, _TELLING))
    leaving, coming = _unpaired(leaving, coming, phrases)
    rows = range(new.tops[blocks[0][1].start], new.tops[blocks[-1][1].stop]) if blocks else range(0)
    return Change(staying, leaving, coming, rows)


def corresponding(lines: range, old: Sequence[str], new: Sequence[str]) -> range:
    """Gives the lines of a new version that stand where some lines of the old did. They are counted from 0."""
    spans = []
    for tag, a, b, c, d in _matcher(old, new).get_opcodes():
        if tag == "insert" and lines.start < a < lines.stop:
            spans.append((c, d))
        elif (first := max(a, lines.start)) < (last := min(b, lines.stop)):
            spans.append((c + first - a, c + last - a) if tag == "equal" else (c, d))
    return range(spans[0][0], spans[-1][1]) if spans else range(0)


def _matcher(old: Sequence[str], new: Sequence[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_EXACT)


def _joined(blocks: list[tuple[range, range]], old: Listing) -> list[tuple[range, range]]:
    """Blocks that only blank lines or brackets keep apart are one."""
    joined = blocks[:1]
    for before, after in blocks[1:]:
        if any(len(line) > 1 for line in old.lines[joined[-1][0].stop : before.start]):
            joined.append((before, after))
        else:
            joined[-1] = range(joined[-1][0].start, before.stop), range(joined[-1][1].start, after.stop)
    return joined


def _common(old: list[Token], new: list[Token]) -> list[Pair]:
    """Signs go only between rows that a word goes between too, or else brackets would fly about."""
    runs = _runs(old, new)
    ways = {_way(run[0]) for run in runs if _letters(run)}
    pairs = [pair for run in runs if _way(run[0]) in ways for pair in run]
    return pairs + _moved(*_unpaired(old, new, pairs), 1)


def _moved(old: list[Token], new: list[Token], fewest: int) -> list[Pair]:
    """Pairs the phrases that have changed their order. Each round finds some that keep it among themselves."""
    pairs: list[Pair] = []
    for _ in range(_ROUNDS):
        runs = _runs(*_unpaired(old, new, pairs))
        pairs += [pair for run in runs if len(run) >= fewest and _letters(run) >= _TELLING for pair in run]
    return pairs


def _runs(old: list[Token], new: list[Token]) -> list[list[Pair]]:
    """Gives the common runs that keep their order, cut so that each goes from one row to one row."""
    if max(len(old), len(new)) > _MOST_COMPARED:
        return []
    matches = _matcher([one.text for one in old], [one.text for one in new]).get_matching_blocks()
    runs = (zip(old[a : a + size], new[b : b + size], strict=True) for a, b, size in matches)
    return [list(part) for run in runs for _, part in groupby(run, _way)]


def _unpaired(old: list[Token], new: list[Token], pairs: list[Pair]) -> tuple[list[Token], list[Token]]:
    gone, come = {one for one, _ in pairs}, {other for _, other in pairs}
    return [one for one in old if one not in gone], [other for other in new if other not in come]


def _way(pair: Pair) -> tuple[int, int]:
    return pair[0].row, pair[1].row


def _letters(run: list[Pair]) -> int:
    return sum(len(one.text) for one, _ in run if one.text[0].isalnum())
