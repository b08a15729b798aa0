from pathlib import Path

import numpy as np
import pytest

from vfxrender.document.document import Document
from vfxrender.document.overrides import parse_override
from vfxrender.errors import InputError
from vfxrender.values.instant import Instant


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Saves text or bytes as s.yaml in an empty current folder, and reads it with `--set` changes."""
    monkeypatch.chdir(tmp_path)

    def read(source, *sets, variant=None):
        Path("s.yaml").write_bytes(source if isinstance(source, bytes) else source.encode())
        return Document.open("s.yaml").scene(map(parse_override, sets), variant)

    return read


@pytest.fixture
def refused(read):
    """The lines with which a scene is refused."""

    def refused(*arguments, **keys):
        with pytest.raises(InputError) as caught:
            read(*arguments, **keys)
        return str(caught.value).splitlines()

    return refused


@pytest.fixture
def series():
    """A track's value at each frame of a scene."""

    def series(scene, track):
        timeline = scene.timeline()
        frames = (Instant(timeline, timeline.time_of(number)) for number in range(timeline.frames))
        return np.array([frame.value(track) for frame in frames]).squeeze()

    return series
