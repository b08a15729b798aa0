"""Places labels through a clip, so that they keep off the subject and each other and their leaders do not cross.

This is boundary labelling, over time. Each label has a ring of slots round the subject. Given the other labels, its
cheapest path through those slots is found by dynamic programming (the Viterbi algorithm). A search then takes a few
labels out and puts them back, again and again, keeping what is better. Labels first try to stand still, and move only
if that leaves a conflict. The whole clip is planned at once, so a label's place is a function of the time alone.

Each label is tried against every other, so in a crowd it is tried in only a share of its places. That keeps the time
in proportion to the number of labels.

Points are (x, y) in picture heights, and the first axis of an array runs over evenly spaced instants.
"""

from vfxrender.geometry.callouts.callout import DIRECTIONS, Callout, elbow
from vfxrender.geometry.callouts.search import place_labels

__all__ = ["DIRECTIONS", "Callout", "elbow", "place_labels"]
