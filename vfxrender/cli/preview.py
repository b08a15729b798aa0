"""Defines `vfxrender preview`, which serves a scene to the browser."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vfxrender.cli.console import say
from vfxrender.cli.options import Device, Effects, Row, Sets, Variant, overrides

if TYPE_CHECKING:
    from vfxrender.document.overrides import Override


def preview(
    scene: Annotated[Path, typer.Argument(help="The scene file, or a model, drawing or image.", readable=False)],
    port: Annotated[int, typer.Option("--port", metavar="N", min=0, max=65535, help="By default a free one.")] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the page's address.")] = False,
    effects: Effects = None,
    sets: Sets = None,
    variant: Variant = None,
    row: Row = None,
    device: Device = "auto",
) -> None:
    """Show a scene in the browser, live, with a scrubber and controls."""
    import webbrowser
    from contextlib import closing

    from vfxrender.preview.session import Session
    from vfxrender.preview.subject import Subject

    # The worker starts first, and loads its modules while this process loads the server's.
    with closing(Session(Subject(scene, tuple(sets or ()), device, tuple(effects or ()), variant, row))) as session:
        from vfxrender.preview.server import serving

        _check(scene, overrides(sets), variant, row)
        with serving(session, port) as address:
            print(address, flush=True)
            say("Ctrl-C stops the preview")
            if not no_open:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            session.watch()


def _check(scene: Path, changes: Sequence[Override], variant: str | None, row: str | None) -> None:
    """Refuses a file, a variant or a row that is not there. Any other mistake shows on the page, until it is mended."""
    from vfxrender.document.showcase import open_scene_or_mesh
    from vfxrender.errors import InputError
    from vfxrender.files import Files

    if not scene.is_file():
        Files().read(scene)
    if variant is None and row is None:
        return
    try:
        document = open_scene_or_mesh(scene)
        is_unknown = variant not in (None, *document.variants())
        document.table(changes)
    except InputError:
        return
    if is_unknown:
        document.resolved(variant=variant)
    document.row(changes, row)
