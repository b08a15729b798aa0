"""Defines the options that several commands take. Values stay text, so that the scene's own kinds judge them."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

if TYPE_CHECKING:
    from vfxrender.document.document import Document
    from vfxrender.document.overrides import Override
    from vfxrender.values.kinds import Kind

T = TypeVar("T")
_SAME_SHAPE = 0.02  # aspect ratios this close differ only by rounding to whole pixels

Sets = Annotated[list[str] | None, typer.Option("--set", metavar="PATH=VALUE", help="Change one value of the scene.")]
Effects = Annotated[
    list[str] | None,
    typer.Option("--effect", metavar="NAME", help="An effect for a file that is not a scene. May be repeated."),
]
Quality = Annotated[str | None, typer.Option("--quality", metavar="Q", help="draft, standard or high.")]
Device = Annotated[str, typer.Option("--device", metavar="D", help="auto, gpu, cpu or an index.")]
Variant = Annotated[str | None, typer.Option("--variant", metavar="V", help="Only this variant of the scene.")]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Draw on this Dask cluster.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache of segments.")]
Vars = Annotated[list[str] | None, typer.Option("--var", metavar="NAME=VALUE", help="Give a variable this value.")]
Row = Annotated[str | None, typer.Option("--row", metavar="ROW", help="Only the table's row of this id or number.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def overrides(sets: list[str] | None, variables: list[str] | None = None, **flags: str | None) -> list[Override]:
    """Gives the changes of `--set` and `--var`, then those of flags such as `--size` that each stand for one key."""
    from vfxrender.document.overrides import Override, parse_override
    from vfxrender.document.variables import parse_assignment
    from vfxrender.errors import Where
    from vfxrender.values.nodes import Scalar

    changes = [*map(parse_override, sets or ()), *map(parse_assignment, variables or ())]
    return changes + [Override(key, Scalar(text, Where(f"--{key}"))) for key, text in flags.items() if text is not None]


def warn_of_lost_shapes(document: Document, variant: str | None, size: str | None) -> None:
    """Warns of each variant that `--size` gives another aspect ratio, unless that variant was asked for by name."""
    from vfxrender.cli.console import say
    from vfxrender.errors import InputError, quoted
    from vfxrender.scene.keys.outputs import Size
    from vfxrender.values.nodes import canonical
    from vfxrender.values.reading import Reading

    if variant is not None or not (given := flag_value(Size(), "size", size)):
        return
    for name, changes in document.variants().items():
        for node in [value for path, value in changes if canonical(path) == "size"][-1:]:
            with suppress(InputError):  # a size that is replaced need not be valid
                width, height = Size().read(node, "size", Reading.new())
                if abs(width * given[1] / (height * given[0]) - 1) > _SAME_SHAPE:
                    lost = f"--size changes the shape of the variant {quoted(name)}, which is {width}x{height}"
                    say(f"warning: {lost}; use --variant to give each its own size")


def flag_value(kind: Kind[T], flag: str, text: str | None, duration: float | None = None) -> T | None:
    """Reads `--flag`, if it is given, as a scene's value would be read. A time needs the clip's `duration`."""
    from vfxrender.errors import Where
    from vfxrender.values.nodes import Scalar
    from vfxrender.values.reading import Reading

    return None if text is None else kind.read(Scalar(text, Where(f"--{flag}")), flag, Reading.new(duration=duration))
