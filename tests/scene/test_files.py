"""The door through which every input is read."""

import os

import pytest

from vfxrender.errors import InputError
from vfxrender.files import Files


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "is a folder"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.symlink_to(path), "cannot read"),
        (lambda path: path.write_text("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"),
        (lambda path: path.with_name("Model.glb").touch(), 'did you mean "Model.glb"'),
    ],
)
def test_what_is_not_a_readable_file_is_named_and_remembered(tmp_path, make, words):
    make(path := tmp_path / "model.glb")
    files = Files()
    with pytest.raises(InputError, match=words):
        files.read(path)
    assert list(files.asked) == [path]
