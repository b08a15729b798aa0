"""Reads STL models, text and binary. STL has only face normals, so smooth ones are made between the creases."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.models.numerals import numbers
from vfxrender.assets.models.source import Source
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.normals import creased, distinct, places
from vfxrender.geometry.parts import unique_names
from vfxrender.geometry.winding import wound_outward

_HEADER = 84  # bytes, of which the last four count the triangles
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_BLOCK = 1 << 23  # bytes of text that are parsed at a time, so that a large file is not copied whole
_VERTEX = re.compile(rb"vertex\s++(\S++\s++\S++\s++\S++)\s++(?=vertex|endloop)")
_LOOP = re.compile(rb"outer\s+loop\s+vertex\s")  # a name may hold any one of the keywords
_NAME = re.compile(rb"(?:^|[\r\n])\s*solid[ \t]*([^\r\n]*)", re.IGNORECASE)


def read(source: Source) -> Mesh:
    data = source.data.removeprefix(b"\xef\xbb\xbf")
    # A binary file may begin with "solid" too, but its count of triangles has a zero byte.
    is_text = data[:256].lstrip().lower().startswith(b"solid") and b"\0" not in data[:_HEADER]
    solids, names = _text(data, source) if is_text else ([_binary(source)], [""])
    if not sum(map(len, solids)):
        raise source.error("has no faces")
    corners = np.concatenate(solids) if len(solids) > 1 else solids[0]
    source.check_numbers(corners, "vertex position")
    parts = np.repeat(np.arange(len(solids), dtype=np.int32), [len(solid) for solid in solids])
    first, vertices = places(corners)
    if len(solids) > 1:
        first, vertices = distinct(vertices, parts)
    normals = np.zeros((len(first), 3), "f4")
    mesh = Mesh(corners[first].astype(float), vertices.reshape(-1, 3), normals, parts=parts[first])
    place = np.arange(len(first))
    return creased(wound_outward(replace(mesh, part_names=unique_names(names)), place), place)


def _binary(source: Source) -> Floats:
    data = source.data
    count = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    if len(data) < _HEADER + _FACET.itemsize * count:
        raise source.error(f"is cut off or is not STL: it claims {count:,} triangles and has {len(data):,} bytes")
    source.check_count(count, limits.MODEL_TRIANGLES, "triangles")
    return np.frombuffer(data, _FACET, count, _HEADER)["corners"].reshape(-1, 3)


def _text(written: bytes, source: Source) -> tuple[list[Floats], list[str]]:
    """Gives the corners and the name of each solid."""
    data = written.lower()
    source.check_count(data.count(b"endfacet"), limits.MODEL_TRIANGLES, "triangles")
    solids, names, end = [], [], 0
    while loop := _LOOP.search(data, end):
        heading = written[end : max(end, data.rfind(b"facet", end, loop.start()))]
        names.append([b"", *_NAME.findall(heading[-4096:])][-1].strip().decode(errors="replace"))
        start, end = loop.start(), data.find(b"endsolid", loop.end())
        if end < 0:
            raise source.error('is cut off: it has no "endsolid"')
        blocks = []
        while start < end:
            stop = data.find(b"endfacet", start + _BLOCK, end)
            stop = end if stop < 0 else stop
            blocks.append(_facets(data[start:stop], source))
            start = stop
        solids.append(np.concatenate(blocks))
    if re.search(rb"[\r\n]\s{0,80}facet\s", data[end:]):
        raise source.error('is cut off: it has no "endsolid"')
    return solids, names


def _facets(text: bytes, source: Source) -> Floats:
    values = numbers(b" ".join(_VERTEX.findall(text)))
    if values is None or not len(values) == 3 * text.count(b"vertex") == 9 * text.count(b"endloop"):
        raise source.error("is damaged: a facet does not have three vertices of three numbers")
    return values.reshape(-1, 3)
