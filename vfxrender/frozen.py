"""Declares frozen dataclasses that cost little to import.

`dataclass(frozen=True)` writes up to six methods as text and compiles them, for each class and in each process.
Over the classes that a render needs, that takes longer than importing NumPy. These decorators give the same methods as
ordinary functions. The classes are still dataclasses, so `field`, `fields` and `replace` work on them.
"""

from __future__ import annotations

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Stands for `dataclass(frozen=True, eq=False)`, so an instance is equal only to itself."""
    return _frozen(cls, kw_only=False)


@dataclass_transform(eq_default=False, frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def frozen_keywords(cls: type[T]) -> type[T]:
    """Stands for `dataclass(frozen=True, eq=False, kw_only=True)`."""
    return _frozen(cls, kw_only=True)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen_with_eq(cls: type[T]) -> type[T]:
    """Stands for `dataclass(frozen=True)`, so instances are compared and hashed by their fields."""
    return _with_eq(frozen(cls))


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def frozen_keywords_with_eq(cls: type[T]) -> type[T]:
    """Stands for `dataclass(frozen=True, kw_only=True)`."""
    return _with_eq(frozen_keywords(cls))


def _with_eq(cls: type[T]) -> type[T]:
    made: Any = cls
    compared = attrgetter(*(one.name for one in fields(made) if one.compare))
    made.__eq__ = lambda self, other: compared(self) == compared(other) if type(other) is type(self) else NotImplemented
    made.__hash__ = lambda self: hash(compared(self))
    return cls


def _frozen(cls: type[T], *, kw_only: bool) -> type[T]:
    made: Any = dataclass(cls, init=False, repr=False, eq=False, kw_only=kw_only)
    made.__init__, made.__repr__ = _initialiser(made), _repr
    made.__setattr__ = made.__delattr__ = _refuse_change
    return cls


def _initialiser(cls: Any) -> Any:
    declared = fields(cls)
    positional = [one.name for one in declared if not one.kw_only]
    defaults = {one.name: one.default for one in declared}  # every field is here, which keeps them in order
    factories = {one.name: one.default_factory for one in declared if one.default_factory is not MISSING}
    required = {one.name for one in declared if one.default is MISSING and one.name not in factories}

    def initialise(self: object, /, *unnamed: object, **named: object) -> None:
        given = dict(zip(positional, unnamed, strict=False), **named)
        if len(given) != len(unnamed) + len(named):
            raise TypeError(f"{cls.__name__} was given too many values, or two for one field")
        if not required <= given.keys() <= defaults.keys():
            wrong = (required - given.keys()) | (given.keys() - defaults.keys())
            raise TypeError(f"{cls.__name__} lacks or does not know {', '.join(sorted(wrong))}")
        for name, make in factories.items():
            if name not in given:
                given[name] = make()
        vars(self).update(defaults | given)

    return initialise


def _repr(self: Any) -> str:
    values = ", ".join(f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__qualname__}({values})"


def _refuse_change(self: object, name: str, *_: object) -> None:
    raise FrozenInstanceError(f"cannot change {name!r} of a {type(self).__name__}")
