"""The frozen decorators give what `dataclass(frozen=True)` does."""

import pickle
from dataclasses import FrozenInstanceError, field, replace

import pytest

from vfxrender.frozen import frozen, frozen_with_eq


@frozen_with_eq
class Point:
    x: int
    y: int = 2
    notes: list = field(default_factory=list, compare=False)
    line: int = field(default=0, kw_only=True)


@frozen
class Thing:
    name: str


def test_fields_take_values_and_defaults_in_their_declared_order():
    assert list(vars(Point(line=4, x=1)).items()) == [("x", 1), ("y", 2), ("notes", []), ("line", 4)]
    assert Point(1).notes is not Point(1).notes
    assert repr(replace(Point(1, 3), line=5)) == "Point(x=1, y=3, notes=[], line=5)"


@pytest.mark.parametrize(("unnamed", "named"), [((), {}), ((1,), {"x": 1}), ((1,), {"z": 1}), ((1, 2, [], 4), {})])
def test_wrong_arguments_are_refused(unnamed, named):
    with pytest.raises(TypeError, match="Point"):
        Point(*unnamed, **named)


def test_only_the_one_decorator_compares_fields():
    assert len({Point(1), Point(1, notes=["a"]), pickle.loads(pickle.dumps(Point(1)))}) == 1
    assert Point(1) != Point(1, 3)
    assert Point(1) != (1, 2, 0)
    assert Thing("a") != Thing("a")


def test_a_field_cannot_change():
    with pytest.raises(FrozenInstanceError):
        Thing("a").name = "b"
    with pytest.raises(FrozenInstanceError):
        del Point(1).x
