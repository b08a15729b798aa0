"""Defines the options that several commands take. Values stay text, so that the scene's own kinds judge them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

if TYPE_CHECKING:
    from vfxrender.scene.overrides import Override
    from vfxrender.values.kinds import Kind

T = TypeVar("T")

Sets = Annotated[list[str] | None, typer.Option("--set", metavar="PATH=VALUE", help="Change one value of the scene.")]
Effects = Annotated[
    list[str] | None,
    typer.Option("--effect", metavar="NAME", help="An effect for a file that is not a scene. May be repeated."),
]
Quality = Annotated[str | None, typer.Option("--quality", metavar="Q", help="draft, standard or high.")]
Device = Annotated[str, typer.Option("--device", metavar="D", help="auto, gpu, cpu or an index.")]
Variant = Annotated[str | None, typer.Option("--variant", metavar="V", help="Only this variant of the scene.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def overrides(sets: list[str] | None, **flags: str | None) -> list[Override]:
    """Gives the changes of `--set`, then those of flags such as `--size` that stand for one key of the scene."""
    from vfxrender.errors import Where
    from vfxrender.scene.overrides import Override, parse_override
    from vfxrender.values.nodes import Scalar

    changes = [parse_override(text) for text in sets or ()]
    return changes + [Override(key, Scalar(text, Where(f"--{key}"))) for key, text in flags.items() if text is not None]


def flag_value(kind: Kind[T], flag: str, text: str | None, duration: float | None = None) -> T | None:
    """Reads `--flag`, if it is given, as a scene's value would be read. A time needs the clip's `duration`."""
    from vfxrender.errors import Where
    from vfxrender.values.kinds import Reading
    from vfxrender.values.nodes import Scalar

    return None if text is None else kind.read(Scalar(text, Where(f"--{flag}")), flag, Reading(duration=duration))
