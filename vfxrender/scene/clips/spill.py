"""Keeps a shot's meshes and images in a temporary file, so that they take memory only while it is on screen."""

from __future__ import annotations

import io
import mmap
import os
import pickle
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from vfxrender.errors import WorkError
from vfxrender.files import LocalFile
from vfxrender.frozen import frozen

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_LARGE = 1 << 16  # bytes of one array
_WORTH_A_FILE = 1 << 21  # bytes of all the large ones
_ALIGNMENT = 64


@frozen
class Spilled(Generic[T_co]):
    """This is a pickled value whose large arrays lie in a file. The file lasts no longer than its writer."""

    pickled: bytes
    file: LocalFile
    extents: tuple[slice, ...]  # of the arrays in the file
    inputs: tuple[LocalFile, ...]  # the value's own files, kept out of the pickle so that a parcel finds them

    def mapped(self) -> T_co:
        """Gives a new copy of the value. Its arrays take memory from when they are read until the copy is freed."""
        with self.file.path.open("rb") as file:
            contents = memoryview(mapping := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        weakref.finalize(mapping, id, self.file)  # keeps the file, which Windows could not remove while it is mapped
        inputs = self.inputs

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, index: int) -> LocalFile:
                return inputs[index]

        return Unpickler(io.BytesIO(self.pickled), buffers=[contents[extent] for extent in self.extents]).load()


def _discard(path: Path) -> None:
    with suppress(OSError):  # on Windows it is still mapped, here or in a worker, and is swept when this process ends
        path.unlink()


def spilled(value: T) -> Spilled[T] | None:
    """Writes a value's large arrays to a file, or gives None if the value is too small to be worth one."""
    import tempfile

    from vfxrender.workers.scratch import scratch_prefix

    arrays: list[memoryview] = []
    inputs: list[LocalFile] = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, file: object) -> int | None:
            if not isinstance(file, LocalFile):
                return None
            inputs.append(file)
            return len(inputs) - 1

    def stays_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes >= _LARGE:
            arrays.append(buffer.raw())
        return not is_large

    Pickler(pickled := io.BytesIO(), 5, buffer_callback=stays_in_pickle).dump(value)
    if sum(array.nbytes for array in arrays) < _WORTH_A_FILE:
        return None
    extents = []
    try:
        with tempfile.NamedTemporaryFile(prefix=scratch_prefix(), delete=False) as file:
            local = LocalFile(Path(file.name), "a shot's meshes and images", sum(array.nbytes for array in arrays))
            weakref.finalize(local, _discard, local.path)
            for array in arrays:
                start = file.seek(-file.tell() % _ALIGNMENT, os.SEEK_CUR)
                extents.append(slice(start, start + file.write(array)))
    except OSError as error:
        cure = "make room there, or set TMPDIR to another folder"
        raise WorkError(f"cannot write a shot's data to {tempfile.gettempdir()}: {error.strerror}; {cure}") from None
    return Spilled(pickled.getvalue(), local, tuple(extents), tuple(inputs))
