"""Evaluates arithmetic over time. Python parses the text, but only the node types below are run, all on floats."""

from __future__ import annotations

import ast
import math
import warnings
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import lru_cache, partial, reduce
from operator import attrgetter
from typing import Any, NamedTuple, cast

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.errors import InputError, quoted, suggestion
from vfxrender.values import intervals
from vfxrender.values.hearing import Hearing
from vfxrender.values.intervals import Interval, Rule
from vfxrender.values.randomness import noise, random
from vfxrender.values.timeline import Moments


def _smoothstep(low: Floats, high: Floats, x: Floats) -> Floats:
    share = np.clip((x - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


class Function(NamedTuple):
    """This is a function or an operator of expressions."""

    compute: Callable[..., Any]
    bound: Rule
    """This bounds its results, which is how the analysis of a clip finds even the briefest pulse."""
    counts: range = range(1, 2)  # of the values that it may be given


def _monotone(compute: Callable[..., Any], count: int = 1) -> Function:
    return Function(compute, intervals.monotone(compute), range(count, count + 1))


def _rising(compute: Callable[..., Any], counts: range) -> Function:
    return Function(compute, intervals.rising(compute), counts)


_TWO, _THREE, _MANY = range(2, 3), range(3, 4), range(2, 17)
_MONOTONE = "asin acos atan sinh tanh cbrt exp log2 log10 sign floor ceil trunc round radians degrees"
FUNCTIONS = {
    "sin": Function(np.sin, intervals.wave(np.sin, np.pi / 2)),
    "cos": Function(np.cos, intervals.wave(np.cos, 0)),
    "tan": Function(np.tan, intervals.tan),
    "cosh": Function(np.cosh, intervals.even(np.cosh)),
    "sqrt": Function(np.sqrt, intervals.sqrt),
    "abs": Function(np.abs, intervals.absolute),
    **{name: _monotone(getattr(np, name)) for name in _MONOTONE.split()},
    "atan2": Function(np.atan2, intervals.atan2, _TWO),
    "hypot": Function(np.hypot, intervals.even(np.hypot), _TWO),
    "pow": Function(np.pow, intervals.power, _TWO),
    "mod": Function(np.mod, intervals.mod, _TWO),
    "fmod": Function(np.fmod, intervals.fmod, _TWO),
    "log": Function(lambda x, base=math.e: np.log(x) / np.log(base), intervals.log, range(1, 3)),
    "min": _rising(lambda *values: reduce(np.minimum, values), _MANY),
    "max": _rising(lambda *values: reduce(np.maximum, values), _MANY),
    "fract": Function(lambda x: x - np.floor(x), intervals.fract),
    "sat": _monotone(lambda x: np.clip(x, 0, 1)),
    "step": _monotone(lambda edge, x: (x >= edge) * 1.0, 2),
    "clamp": _rising(np.clip, _THREE),
    "mix": _monotone(lambda a, b, share: a + (b - a) * share, 3),
    "smoothstep": Function(_smoothstep, intervals.smoothstep, _THREE),
    "random": Function(random, intervals.random),
    "noise": Function(noise, intervals.noise, range(1, 4)),
}
OF_SOUND = {"sound": (0, 2), "beat": (0,)}
"""These functions listen to the clip's mix. Each has the counts of values that it may be given."""
_CONSTANTS = {"pi": np.pi, "tau": 2 * np.pi}
NAMES = ("t", "phase", "duration", *_CONSTANTS)
PIECE_NAMES = ("i", "n", "x", "y", "z")
_LIFE_NAMES = ("age",)
_MOST_FOLDED = 20_000  # pieces; for more, what is kept would take much memory
_OPERATORS: dict[type, Function] = {
    ast.Add: _rising(np.add, _TWO),
    ast.Sub: _monotone(np.subtract, 2),
    ast.Mult: _monotone(np.multiply, 2),
    ast.Div: Function(np.divide, intervals.divide, _TWO),
    ast.FloorDiv: Function(np.floor_divide, intervals.floor_divide, _TWO),
    ast.Mod: FUNCTIONS["mod"],
    ast.Pow: FUNCTIONS["pow"],
    ast.USub: _monotone(np.negative),
    ast.UAdd: _monotone(np.positive),
}

Operand = float | str | Floats
Step = Operand | tuple[str | type, int]
"""A step is a number, a name or an array to push, or a function or operator with the number of values that it takes."""


class Expression:
    """An expression is compiled to steps in postfix order, and evaluated for many moments at once."""

    hearing: Hearing | None = None

    def __init__(self, text: str, seed: int = 0, *, for_pieces: bool = False, for_lives: bool = False) -> None:
        """Only an expression `for_pieces` knows `PIECE_NAMES`, and only one `for_lives` of emitted pieces `age`."""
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
            step, operands = _step(pending.pop(), NAMES + PIECE_NAMES * for_pieces + _LIFE_NAMES * for_lives)
            self.steps.append(step)
            pending += operands
        self.steps.reverse()

    @property
    def words(self) -> set[str]:
        """Gives the names and functions that the expression uses."""
        used = (step[0] if isinstance(step, tuple) else step for step in self.steps)
        return {word for word in used if isinstance(word, str)}

    def with_hearing(self, hearing: Hearing) -> Expression:
        """Gives a copy that can evaluate the functions `OF_SOUND`."""
        listening = copy(self)
        listening.hearing = hearing
        return listening

    @property
    def cost(self) -> int:
        """Estimates the operations that one moment takes. `noise` hashes each corner of a cell."""
        hashes = (
            {"random": 1, "noise": 2 ** step[1], "sound": 5}.get(str(step[0]), 0)
            for step in self.steps
            if isinstance(step, tuple)
        )
        return len(self.steps) + 20 * sum(hashes)

    def evaluate(self, moments: Moments) -> Floats:
        steps, numbers = self.steps, moments.pieces.numbers
        if 1 < len(numbers) <= _MOST_FOLDED and may_reuse():
            written = cast("tuple[Hashable, ...]", tuple(steps))  # only folded steps have arrays
            steps = _folded(written, self.seed, np.asarray(numbers, float).tobytes())
        if len(steps) == 1 and isinstance(steps[0], np.ndarray):
            return np.broadcast_to(steps[0], moments.times.shape)
        result = self._run(steps, moments, partial(_operand, _names(moments)), attrgetter("compute"))
        return result if np.shape(result) == moments.times.shape else np.broadcast_to(result, moments.times.shape)

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        """Bounds its values from each of the `starts` to the same row of `ends`."""
        names = _names(starts), _names(ends)

        def operand(step: Operand) -> Interval:
            return Interval(*(_operand(one, step) for one in names))

        result = self._run(self.steps, starts, operand, attrgetter("bound"))
        return Interval(*(np.broadcast_to(side, starts.times.shape) for side in result))

    def _run(
        self,
        steps: Sequence[Step],
        moments: Moments,
        operand: Callable[[Operand], Any],
        form: Callable[[Function], Any],
    ) -> Any:
        hashed = _hashed(self.seed, moments.pieces.numbers)
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for step in steps:
                if isinstance(step, tuple):
                    name, first = step[0], len(stack) - step[1]
                    hidden = (name, operand("heard")) if name in OF_SOUND else hashed.get(name, ())
                    stack[first:] = [form(self._function(name))(*hidden, *stack[first:])]
                else:
                    stack.append(operand(step))
        return stack[0]

    def _function(self, name: str | type) -> Function:
        if self.hearing and name in OF_SOUND:
            return Function(self.hearing.value, self.hearing.bounds)
        return _function(name)


def _function(name: str | type) -> Function:
    return FUNCTIONS[name] if isinstance(name, str) else _OPERATORS[name]


def _hashed(seed: int, numbers: Floats) -> dict[object, tuple[Any, ...]]:
    """Gives what the functions that hash are given before their own values."""
    return {"random": (seed, numbers), "noise": (seed,)}


@lru_cache(32)
def _folded(steps: tuple[Any, ...], seed: int, piece_numbers: bytes) -> list[Step]:
    """Does constant folding: each part that is the same for a piece at all times is replaced by its values."""
    numbers = np.frombuffer(piece_numbers)
    known, folded = {"i": numbers, **_CONSTANTS}, list[Step]()
    for step in steps:
        if isinstance(step, tuple):
            name, operands = step[0], folded[len(folded) - step[1] :]
            if name not in OF_SOUND and all(isinstance(one, np.ndarray) for one in operands):
                with np.errstate(all="ignore"):
                    step = np.asarray(_function(name).compute(*_hashed(seed, numbers).get(name, ()), *operands))
                del folded[-len(operands) :]
        elif not isinstance(step, str) or step in known:
            step = _operand(known, step)
        folded.append(step)
    return folded


def _names(moments: Moments) -> dict[str, Any]:
    index, total, centers, clip_times = moments.pieces
    values = (moments.times, moments.phases, moments.timeline.duration, *_CONSTANTS.values(), index, total, *centers.T)
    names = dict(zip(NAMES + PIECE_NAMES, values, strict=True))
    return names | {"age": names["phase"], "heard": moments.times if clip_times is None else clip_times}


def _operand(names: dict[str, Any], step: Operand) -> Floats:
    return np.asarray(names[step] if isinstance(step, str) else step, float)


def _step(node: ast.expr, names: tuple[str, ...]) -> tuple[Step, list[ast.expr]]:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return float(str(value)), []  # by way of text, so that a huge integer is infinite and not an error
        case ast.Name(id=name) if name in names:
            return name, []
        case ast.Name(id=name) if name in PIECE_NAMES + _LIFE_NAMES:
            owner = "repeat or split" if name in PIECE_NAMES else "repeat: {emit}"
            hint = f"only each and the effects of an object with {owner} know it"
            raise InputError(f"an expression does not know the name {quoted(name)} here; {hint}")
        case ast.Name(id=name):
            hint = f"; call it as {name}(...)" if name in FUNCTIONS or name in OF_SOUND else suggestion(name, names)
            raise InputError(f"an expression does not know the name {quoted(name)}{hint}")
        case ast.BinOp(op=ast.BitXor()):
            raise InputError("write a power as ** in an expression, not as ^")
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return (type(operator), 2), [left, right]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return (type(sign), 1), [operand]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in OF_SOUND:
            if len(arguments) not in OF_SOUND[name]:
                wanted: object = "none, or a band in hertz, as in sound(40, 120)" if name == "sound" else "none"
                raise InputError(f"{name} is given {len(arguments)} values, but takes {wanted}")
            return (name, len(arguments)), arguments
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in FUNCTIONS:
                raise InputError(
                    f"an expression has no function {quoted(name)}{suggestion(name, [*FUNCTIONS, *OF_SOUND])}"
                )
            if len(arguments) not in (counts := FUNCTIONS[name].counts):
                wanted = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
                raise InputError(f"{name} is given {len(arguments)} values, but takes {wanted}")
            return (name, len(arguments)), arguments
    raise InputError(f"an expression holds only numbers, arithmetic, maths functions and {', '.join(names)}")
