"""Defines `vfxrender cache`, which describes or empties the cache of segments."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from vfxrender.cli.console import errors_as_json
from vfxrender.cli.options import Json
from vfxrender.errors import one_line


def cache(clear: Annotated[bool, typer.Option("--clear", help="Empty it.")] = False, as_json: Json = False) -> None:
    """Say where the cache of drawn shots is and how large, or empty it."""
    from vfxrender.encode.files import writing
    from vfxrender.job.cache.store import Store

    with errors_as_json(as_json):
        store = Store.configured()
        if clear:
            with writing(store.folder):
                store.clear()
    entries, length = store.usage()
    if as_json:
        print(json.dumps({"path": str(store.home), "segments": entries, "bytes": length, "limit": store.limit}))
    else:
        sizes = f"{length / 1e6:,.1f} MB of at most {store.limit / 1e6:,.1f} MB"
        print(one_line(f"{store.home}: {entries:,} segment{'s' * (entries != 1)}, {sizes}"))
