"""Reads the buffers, buffer views and accessors of a glTF file into arrays."""

from __future__ import annotations

import base64
import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from vfxrender import limits
from vfxrender.arrays import Floats, Ints
from vfxrender.assets.models.gltf import meshopt
from vfxrender.assets.models.gltf.entries import Entry
from vfxrender.errors import InputError
from vfxrender.files import local_path

DRACO = "KHR_draco_mesh_compression"
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Buffers:
    """Reads each buffer, and decompresses each view, once and only if it is used."""

    def __init__(self, binary: memoryview | None) -> None:
        self._binary = binary
        self._loaded: dict[str, bytes] = {}
        self._decoded: dict[int, memoryview] = {}
        self._decoded_bytes = 0

    def at_uri(self, owner: Entry, role: str) -> bytes:
        uri = owner.text("uri")
        key = uri if uri.startswith("data:") else os.path.realpath(self.path(owner, role))
        if key not in self._loaded:
            if not uri.startswith("data:"):
                self._loaded[key] = owner.source.companion(self.path(owner, role), role)
            else:
                try:
                    self._loaded[key] = base64.b64decode(unquote(uri.partition(",")[2]))
                except ValueError:
                    raise owner.invalid("uri", "is cut off or is not base64") from None
        return self._loaded[key]

    def path(self, owner: Entry, role: str) -> Path:
        try:
            name = unquote(owner.text("uri").encode(errors="replace")).replace("\\", "/")
            return local_path(name, owner.source.path.parent)
        except InputError as error:
            raise owner.source.error(f"needs a {role}: {error}") from None

    def view(self, owner: Entry) -> memoryview:
        """Gives the bytes of the owner's view. The fallback buffer of a compressed one is never read."""
        view = owner.target("bufferView", "bufferViews")
        if not (compressed := meshopt.compression(view)):
            return self._slice(view)
        if view.index not in self._decoded:
            self._decoded_bytes += meshopt.decoded_size(compressed)
            view.source.check_count(self._decoded_bytes, limits.FILE_BYTES, "bytes once it is decompressed")
            self._decoded[view.index] = meshopt.decode(compressed, self._slice(compressed))
        return self._decoded[view.index]

    def _slice(self, view: Entry) -> memoryview:
        buffer = view.target("buffer", "buffers")
        data = memoryview(self.at_uri(buffer, "buffer")) if "uri" in buffer else self._binary
        if data is None:
            raise buffer.invalid("uri", "is missing")
        start = view.whole("byteOffset", 0)
        if (end := start + view.whole("byteLength")) > len(data):
            uri = buffer.text("uri", "data:")
            name = buffer.path if uri.startswith("data:") else f'the buffer "{uri}"'
            raise view.source.error(f"is cut off: {name} has {len(data):,} bytes, and {view.path} needs {end:,}")
        return data[start:end]

    def floats(self, accessor: Entry, widths: tuple[int, ...], values: NDArray[Any] | None = None) -> Floats:
        """Gives an accessor as (count, width) floats. `values` replaces what is `stored`: some
        rows, or Draco's output.
        """
        values = self.stored(accessor) if values is None else values
        if values.shape[1] not in widths:
            raise accessor.invalid("type", f"must have {' or '.join(map(str, widths))} components")
        # Draco's decoder widens whole numbers, or gives them as floats, so the accessor says what type they are.
        dtype = np.dtype(accessor.choice("componentType", _COMPONENTS))
        is_normalized = dtype.kind != "f" and accessor.values.get("normalized")
        if is_normalized and (values.dtype.kind != "f" or np.abs(values).max(initial=0) > 1):
            return np.maximum(values.astype(dtype).astype("f4") / np.iinfo(dtype).max, -1)
        return values.astype("f4")

    def indices(self, accessor: Entry) -> Ints:
        values = self.stored(accessor)
        if values.dtype.kind == "f" or values.shape[1] != 1:
            raise accessor.invalid("", "must hold whole scalars, as indices")
        return values[:, 0].astype(np.int64)

    def draco(self, compressed: Entry) -> tuple[Ints, dict[str, NDArray[Any]]]:
        """Decodes a Draco primitive into its indices and its attributes by name."""
        import DracoPy

        data, names = bytes(self.view(compressed)), compressed.child("attributes")
        _check_draco_header(data, compressed)
        try:
            mesh = DracoPy.decode(data)
            found = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
            indices = np.asarray(mesh.faces, np.int64).ravel()
        except Exception:  # DracoPy's own errors have no common class
            raise compressed.invalid("", "holds damaged Draco data") from None
        for name in names.values:
            if found.get(names.whole(name)) is None:
                raise names.invalid(name, "is not in the Draco data")
        return indices, {name: found[names.whole(name)] for name in names.values}

    def stored(self, accessor: Entry) -> NDArray[Any]:
        """Gives an accessor in its stored type, as a view of the file's bytes where that is possible."""
        dtype, width = np.dtype(accessor.choice("componentType", _COMPONENTS)), accessor.choice("type", _WIDTHS)
        count = accessor.whole("count")
        accessor.source.check_count(count, limits.MODEL_VERTICES, f"elements in {accessor.path}")
        if "bufferView" in accessor:
            values = self._array(accessor, count, width, dtype)
        else:
            values = np.zeros((count, width), dtype)
        if sparse := accessor.child("sparse"):
            places, changed = sparse.child("indices"), sparse.whole("count")
            rows = self._array(places, changed, 1, np.dtype(places.choice("componentType", _COMPONENTS)))[:, 0]
            if rows.dtype.kind != "u" or rows.max(initial=0) >= count:
                raise places.invalid("", "must be whole numbers below the accessor's count")
            values = values if values.flags.writeable else values.copy()
            values[rows] = self._array(sparse.child("values"), changed, width, dtype)
        return values

    def _array(self, owner: Entry, count: int, width: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        data, start, size = self.view(owner), owner.whole("byteOffset", 0), width * dtype.itemsize
        view = owner.target("bufferView", "bufferViews")
        if not size <= (stride := view.whole("byteStride", 0) or size) <= 65536:
            raise view.invalid("byteStride", f"does not suit elements of {size} bytes")
        if count == 0:
            return np.empty((0, width), dtype)
        if (end := start + stride * (count - 1) + size) > len(data):
            raise owner.invalid("", f"claims {count:,} elements, or {end:,} bytes, and {view.path} has {len(data):,}")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))


def _check_draco_header(data: bytes, compressed: Entry) -> None:
    """The decoder takes memory for whatever counts the stream begins with, so they are checked first."""
    if len(data) < 14 or not data.startswith(b"DRACO"):
        raise compressed.invalid("", "holds damaged Draco data")
    major, minor, _, edgebreaker, _, flags = data[5:11]
    if (major, minor) != (2, 2) or flags & 0x80:
        return  # older streams, and those with metadata, keep their counts elsewhere
    counts, value, shift = [], 0, 0
    for byte in data[11 + bool(edgebreaker) : 40]:
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            counts.append(value)
            value = shift = 0
    faces, vertices = [*counts, 0, 0][:2][:: -1 if edgebreaker else 1]
    compressed.source.check_count(faces, limits.MODEL_TRIANGLES, "triangles in its Draco data")
    compressed.source.check_count(vertices, limits.MODEL_VERTICES, "vertices in its Draco data")
