"""A `Reading` is what a kind of value is given beside its node. Each of its four parts has one job."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from vfxrender import limits
from vfxrender.errors import InputError, Problem, Where
from vfxrender.files import Files
from vfxrender.frozen import frozen_with_eq
from vfxrender.values.hearing import Hearing
from vfxrender.values.nodes import Node, Scalar
from vfxrender.values.timeline import Loop
from vfxrender.values.tracks import Track

T = TypeVar("T")
LIFE = "life of a piece"  # as the owner of a scope
AFTER_EVENTS, AFTER_PLAYBACK = 2.0, 0.5  # seconds


@dataclass(eq=False, repr=False)
class Log:
    """The log gathers problems and warnings, so that one run can report them all."""

    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    doubted: set[tuple[Where, str]] = field(default_factory=set)
    """This lists, by their mapping's place, the keys that hold a default because they were wrong or misspelled."""

    def refuse(self, message: str, where: Where) -> None:
        self.problems.append(Problem(message, where))

    def warn(self, message: str, where: Where) -> None:
        self.warnings.append(Problem(message, where))

    def stop_if_hopeless(self) -> None:
        """Each suggestion takes time, so a file that is nothing but mistakes is not read to its end."""
        if len(self.problems) >= limits.PROBLEMS:
            raise InputError(())

    def trusts(self, where: Where, *words: str) -> bool:
        """Tells whether these keys were read as the user meant, so that checking them repeats no problem."""
        return not any((where, word) in self.doubted for word in words)

    @contextmanager
    def noting(self, where: Where) -> Iterator[None]:
        """Notes the problems that the block raises, and goes on after it."""
        try:
            yield
        except InputError as error:
            self.problems += error.located(where)
            self.stop_if_hopeless()

    def each(self, read: Callable[[Node], T], nodes: Iterable[Node]) -> list[T]:
        """Reads every node and notes the problems of each. Raises InputError if any of them failed."""
        values, count = [], 0
        for node in nodes:
            count += 1
            with self.noting(node.where):
                values.append(read(node))
        if len(values) < count:
            raise InputError(())
        return values


@dataclass(eq=False, repr=False)
class Loaded:
    """This records a slow load with the files and warnings that it brought, so that a later reading can reuse it."""

    value: Any  # or the InputError
    inputs: dict[Path, None]  # the files that were asked for
    warnings: list[Problem]
    is_used: bool = True  # the preview clears this, and then forgets what no reading has asked for


@dataclass(eq=False, repr=False)
class Loader:
    """The loader reads the input files, and keeps what was made of them."""

    files: Files
    log: Log
    loaded: dict[Any, Loaded] = field(default_factory=dict)
    triangles: dict[Any, int] = field(default_factory=dict)  # of each different mesh that is in memory

    def once(self, identity: Any, load: Callable[[], T]) -> T:
        """Loads once for each `identity`, so that objects that name one file or shape share it, or its problems."""
        if identity not in self.loaded:
            self.loaded[identity] = self._load(load)
        loaded = self.loaded[identity]
        loaded.is_used = True
        self.files.asked |= loaded.inputs
        self.log.warnings += [warning for warning in loaded.warnings if warning not in self.log.warnings]
        if isinstance(loaded.value, InputError):
            raise InputError(loaded.value.problems)
        return loaded.value

    def _load(self, load: Callable[[], object]) -> Loaded:
        earlier, self.files.asked, warned = self.files.asked, {}, len(self.log.warnings)
        try:
            value = load()
        except InputError as error:
            value = error
        finally:
            inputs, self.files.asked = self.files.asked, earlier
        return Loaded(value, inputs, self.log.warnings[warned:])


class ShareOfDuration(float):
    """These are seconds that were written as a percentage, and so change with the duration."""


class Scope(NamedTuple):
    """The scope is what a value means something relative to. It is settled before the keys inside it are read."""

    duration: float | None = None  # None while it is not known
    loop: Loop = "false"
    seed: int = 0
    font: tuple[str | bytes, ...] = ()  # the scene's, for text that names none
    hearing: Hearing | None = None  # on the scene's clock; None where expressions cannot listen
    owner: str = "clip"  # what messages call the thing whose clock this is
    origin: float = 0.0  # the scene's time at which that clock reads 0
    depth: int = 0  # of layers round it
    stagger: float | None = None
    """While values are read for pieces, this is the seconds by which their 100% comes before the clip's."""


@dataclass(eq=False, repr=False)
class Inventory:
    """The inventory lists what one scene holds, for the checks that need all of it."""

    animated: list[Track] = field(default_factory=list)
    references: list[Scalar] = field(default_factory=list)  # to objects, by name
    on_other_clocks: dict[Where, list[Track]] = field(default_factory=dict)
    """These animations run on a clock of their own, such as that of an object's pieces, by their owner's place."""
    reaches: list[float] = field(default_factory=list)
    """`duration: auto` is the latest of these times of the scene."""
    openings: list[float] = field(default_factory=list)  # the times at which what lasts to the end appears
    closing: list[float] = field(default_factory=list)  # the lengths of the exits that wait for the scene's end
    insets: list[Any] = field(default_factory=list)  # the scenes in its layers and on its cards
    amounts: dict[str, dict[Hashable, int]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, what: str, identity: Hashable, amount: int = 1) -> int:
        """Counts something that has a limit, once for each `identity`, and gives the total so far."""
        self.amounts[what][identity] = amount
        return self.total(what)

    def total(self, what: str) -> int:
        return sum(self.amounts[what].values())


@frozen_with_eq
class Reading:
    """A clip has one log and one loader. Each scene in it has its own scope and inventory."""

    log: Log
    loader: Loader
    scope: Scope
    inventory: Inventory
    delegates: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # see `Delegated`

    @classmethod
    def new(
        cls, files: Files | None = None, duration: float | None = None, loaded: dict[Any, Loaded] | None = None
    ) -> Reading:
        """Readings that are given the same `loaded` share their meshes and images."""
        loader = Loader(files or Files(), Log(), {} if loaded is None else loaded)
        return cls(loader.log, loader, Scope(duration), Inventory())

    def note_event(self, time: float, rest: float = AFTER_EVENTS) -> None:
        """Notes, for `duration: auto`, that something happens until `time` on this clock and is then to `rest`."""
        origin, duration = self.scope.origin, self.scope.duration
        if (
            not isinstance(origin, ShareOfDuration)
            and not isinstance(time, ShareOfDuration)
            and time <= (duration or time)
        ):
            self.inventory.reaches.append(origin + time + rest)

    def note_stay(self, start: float, end: float) -> None:
        """Notes, for `duration: auto`, that something such as a layer shows between these times of this clock."""
        before = len(self.inventory.reaches)
        for time in filter(None, (start, end)):
            self.note_event(time, 0)
        if isinstance(end, ShareOfDuration):
            self.inventory.openings += self.inventory.reaches[before:]

    def note_playback(self, start: float, seconds: float) -> None:
        """Notes, for `duration: auto`, that something such as a video plays once."""
        if not isinstance(start, ShareOfDuration):
            self.note_event(start + seconds, AFTER_PLAYBACK)

    def of_scene(self, scope: Scope) -> Reading:
        """Gives the reading for a scene inside this one."""
        return replace(self, scope=scope, inventory=Inventory())

    def on_clock(self, scope: Scope, owner: Where) -> Reading:
        """Gives the reading for keys of this scene that run on another clock. Their `owner` checks their animations."""
        animated = self.inventory.on_other_clocks.setdefault(owner, [])
        return replace(self, scope=scope, inventory=replace(self.inventory, animated=animated))
