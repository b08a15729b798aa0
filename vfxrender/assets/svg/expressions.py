"""Works out the parts of a CSS value that resvg cannot: `var()` and the arithmetic of `calc()`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import tinycss2

from vfxrender import limits
from vfxrender.errors import InputError

Token = Any  # a node of tinycss2
Variables = Callable[[str], str | None]
"""Gives the value of a custom property, or None if it has none."""

PIXELS = {"px": 1.0, "pt": 96 / 72, "pc": 16.0, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96.0, "rem": 16.0}
DEGREES = {"deg": 1.0, "rad": 180 / math.pi, "grad": 0.9, "turn": 360.0}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "calc": lambda value: value,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda low, value, high: max(low, min(value, high)),
    "abs": abs,
    "sign": lambda value: (value > 0) - (value < 0),
    "pow": math.pow,
    "sqrt": math.sqrt,
    "round": lambda value, step=1: math.floor(value / step + 0.5) * step,
}
MATH = frozenset(_FUNCTIONS)
_LONGEST = 10_000  # characters of a value with its variables put in


class InvalidValue(ValueError):
    """A browser would ignore this value too, or it is one that is not understood."""


def tokens(text: str) -> list[Token]:
    return list(tinycss2.parse_component_value_list(text, skip_comments=True))


def words(found: Sequence[Token]) -> list[Token]:
    """Leaves out the white space."""
    return [token for token in found if token.type not in ("whitespace", "comment")]


def split(found: Sequence[Token], mark: str = ",") -> list[list[Token]]:
    """Cuts tokens at each `mark`, and leaves out the white space."""
    parts: list[list[Token]] = [[]]
    for token in words(found):
        if token == mark:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def rewritten(found: Sequence[Token], change: Callable[[Token], str | None]) -> str:
    """Gives the tokens as text, with what `change` gives for each function. It gives None to keep one."""

    def pieces() -> Iterator[str]:
        for token in found:
            if token.type == "function":
                changed = change(token)
                yield f"{token.name}({rewritten(token.arguments, change)})" if changed is None else changed
            elif token.type == "() block":
                yield f"({rewritten(token.content, change)})"
            elif token.type == "error":
                raise InvalidValue
            else:
                yield token.serialize()

    return "".join(pieces())


def with_variables(text: str, variables: Variables) -> str:
    """Puts in the value of each `var()`, or else its fallback."""

    def value_of(function: Token) -> str | None:
        if function.lower_name != "var":
            return None
        name, *rest = words(function.arguments) or [None]
        if name is not None and name.type == "ident" and (value := variables(name.value)) is not None:
            return value
        if not rest or rest[0] != ",":
            raise InvalidValue
        return rewritten(function.arguments[function.arguments.index(rest[0]) + 1 :], value_of)

    if "var(" not in text.lower():
        return text
    if len(result := rewritten(tokens(text), value_of).strip()) > max(_LONGEST, len(text)):
        raise InvalidValue
    return result


def computed_variables(own: Mapping[str, str], inherited: Variables) -> Variables:
    """Gives an element's variables. Its own may use one another in any order, and those in a circle have no value."""
    known: dict[str, str | None] = {}
    open_names: list[str] = []

    def value(name: str) -> str | None:
        if name not in own or own[name] in ("inherit", "unset"):
            return inherited(name)
        if name not in known:
            if len(open_names) > limits.SVG_DEPTH:
                raise InputError(f"its CSS variables nest more than {limits.SVG_DEPTH} deep, which is the limit")
            known[name] = None
            open_names.append(name)
            try:
                known[name] = None if own[name] == "initial" else with_variables(own[name], value)
            except InvalidValue:
                pass
            finally:
                open_names.pop()
        return known[name]

    return value if own else inherited


def number(token: Token, percent: float | None = None, names: Mapping[str, float] | None = None) -> float:
    """Evaluates a number or a calculation, in pixels or degrees. `percent` is what 100% stands for."""

    def term(found: Sequence[Token]) -> float:
        total, product, operator = 0.0, 1.0, "*"
        if len(found) % 2 == 0:
            raise InvalidValue
        for operand, after in zip(found[::2], [*found[1::2], "+"], strict=True):
            product = product * value(operand) if operator == "*" else product / value(operand)
            if after not in ("+", "-", "*", "/"):
                raise InvalidValue
            operator = "/" if after == "/" else "*"
            if after in ("+", "-"):
                total, product = total + product, 1.0 if after == "+" else -1.0
        return total

    def value(one: Token) -> float:
        match one.type:
            case "number":
                return float(one.value)
            case "percentage" if percent is not None:
                return float(one.value) * percent / 100
            case "dimension":
                return float(one.value) * (PIXELS | DEGREES)[one.lower_unit]
            case "ident":
                return {"none": 0.0, "pi": math.pi, "e": math.e, **(names or {})}[one.lower_value]
            case "() block":
                return term(words(one.content))
            case "function":
                return _FUNCTIONS[one.lower_name](*map(term, split(one.arguments)))
        raise InvalidValue

    try:
        result = value(token)
    except (KeyError, TypeError, ValueError, ArithmeticError):
        raise InvalidValue from None
    if not math.isfinite(result):
        raise InvalidValue
    return result
