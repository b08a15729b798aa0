"""Evaluates arithmetic over time. Python parses the text, but only the node types below are run, all on floats."""

from __future__ import annotations

import ast
import math
import warnings
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError, quoted, suggestion
from vfxrender.values.randomness import noise, random
from vfxrender.values.timeline import Moments


def _smoothstep(low: Floats, high: Floats, x: Floats) -> Floats:
    share = np.clip((x - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


_OF_ONE = "sin cos tan asin acos atan sinh cosh tanh sqrt cbrt exp log2 log10 abs sign floor ceil trunc round radians"
FUNCTIONS: dict[str, tuple[Callable[..., Any], range]] = {
    **{name: (getattr(np, name), range(1, 2)) for name in (*_OF_ONE.split(), "degrees")},
    **{name: (getattr(np, name), range(2, 3)) for name in ("atan2", "hypot", "pow", "mod", "fmod")},
    "log": (lambda x, base=math.e: np.log(x) / np.log(base), range(1, 3)),
    "min": (lambda *values: reduce(np.minimum, values), range(2, 17)),
    "max": (lambda *values: reduce(np.maximum, values), range(2, 17)),
    "fract": (lambda x: x - np.floor(x), range(1, 2)),
    "sat": (lambda x: np.clip(x, 0, 1), range(1, 2)),
    "step": (lambda edge, x: (x >= edge) * 1.0, range(2, 3)),
    "clamp": (np.clip, range(3, 4)),
    "mix": (lambda a, b, share: a + (b - a) * share, range(3, 4)),
    "smoothstep": (_smoothstep, range(3, 4)),
    "random": (random, range(1, 2)),
    "noise": (noise, range(1, 4)),
}
NAMES = ("t", "phase", "duration", "pi", "tau")
PIECE_NAMES = ("i", "n", "x", "y", "z")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}

Step = float | str | tuple[str | type, int]
"""A step is a number or a name to push, or a function or operator with the number of values that it takes."""


class Expression:
    """An expression is compiled to steps in postfix order, and evaluated for many moments at once."""

    def __init__(self, text: str, seed: int = 0, *, for_pieces: bool = False) -> None:
        """Only an expression `for_pieces` knows `PIECE_NAMES`."""
        if len(text) > limits.EXPRESSION_LENGTH:
            raise InputError(f"the expression has {len(text):,} characters; the limit is {limits.EXPRESSION_LENGTH:,}")
        self.text, self.seed = text, seed
        try:
            with warnings.catch_warnings(action="ignore"):
                pending: list[ast.expr] = [ast.parse(" ".join(text.lower().split()), mode="eval").body]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"cannot read the expression {quoted(text)}: {getattr(error, 'msg', error)}") from None
        self.steps: list[Step] = []
        while pending:
            step, operands = _step(pending.pop(), NAMES + PIECE_NAMES * for_pieces)
            self.steps.append(step)
            pending += operands
        self.steps.reverse()

    @property
    def words(self) -> set[str]:
        """Gives the names and functions that the expression uses."""
        used = (step[0] if isinstance(step, tuple) else step for step in self.steps)
        return {word for word in used if isinstance(word, str)}

    @property
    def cost(self) -> int:
        """Estimates the operations that one moment takes. `noise` hashes each corner of a cell."""
        hashes = (
            {"random": 1, "noise": 2 ** step[1]}.get(str(step[0]), 0) for step in self.steps if isinstance(step, tuple)
        )
        return len(self.steps) + 20 * sum(hashes)

    def evaluate(self, moments: Moments) -> Floats:
        index, total, centers = moments.pieces
        values = (moments.times, moments.phases, moments.timeline.duration, np.pi, 2 * np.pi, index, total, *centers.T)
        names = dict(zip(NAMES + PIECE_NAMES, values, strict=True))
        hashed: dict[object, tuple[Any, ...]] = {"random": (self.seed, index), "noise": (self.seed,)}
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                if isinstance(step, tuple):
                    name, count = step
                    function = FUNCTIONS[name][0] if isinstance(name, str) else _OPERATORS[name]
                    stack[-count:] = [function(*hashed.get(name, ()), *stack[-count:])]
                else:
                    stack.append(np.asarray(names[step] if isinstance(step, str) else step, float))
        return np.broadcast_to(stack[0], moments.times.shape)


def _step(node: ast.expr, names: tuple[str, ...]) -> tuple[Step, list[ast.expr]]:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return float(str(value)), []  # by way of text, so that a huge integer is infinite and not an error
        case ast.Name(id=name) if name in names:
            return name, []
        case ast.Name(id=name) if name in PIECE_NAMES:
            hint = "only each and the effects of an object with repeat or split know it"
            raise InputError(f"an expression does not know the name {quoted(name)} here; {hint}")
        case ast.Name(id=name):
            hint = f"; call it as {name}(...)" if name in FUNCTIONS else suggestion(name, names)
            raise InputError(f"an expression does not know the name {quoted(name)}{hint}")
        case ast.BinOp(op=ast.BitXor()):
            raise InputError("write a power as ** in an expression, not as ^")
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return (type(operator), 2), [left, right]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return (type(sign), 1), [operand]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in FUNCTIONS:
                raise InputError(f"an expression has no function {quoted(name)}{suggestion(name, FUNCTIONS)}")
            if len(arguments) not in (counts := FUNCTIONS[name][1]):
                wanted = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
                raise InputError(f"{name} is given {len(arguments)} values, but takes {wanted}")
            return (name, len(arguments)), arguments
    raise InputError(f"an expression holds only numbers, arithmetic, maths functions and {', '.join(names)}")
