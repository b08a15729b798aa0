"""`vfxrender render`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer


def render(
    scene: Annotated[Path, typer.Argument(help="The scene file.")],
    output: Annotated[str | None, typer.Option("--output", "-o", help="In place of the scene's outputs.")] = None,
) -> None:
    """Render a scene to a clip or a still."""
    from vfxrender import api

    api.render(scene, output)
