"""A library that is missing stops only the feature that needs it, with a message that names the cure."""

import os
import sys
from pathlib import Path

import pytest
from support import scene_of, vfxrender

from vfxrender import InputError, load

TEXTURE = Path(__file__).parents[1] / "assets/quadrants_etc1s.ktx2"


@pytest.mark.parametrize(
    ("module", "keys", "cure"),
    [
        ("avt", "layers: {demo: {terminal: [{type: ls}]}}", 'extra "terminal"'),
        ("opengl_basisu", f"objects: {{card: {{mesh: box, material: {{texture: '{TEXTURE}'}}}}}}", 'extra "ktx2"'),
    ],
    ids=["terminal", "ktx2"],
)
def test_a_feature_names_its_library_at_its_place(tmp_path, monkeypatch, module, keys, cure):
    monkeypatch.setitem(sys.modules, module, None)
    (tmp_path / "a.yaml").write_text(f"duration: 1\n{keys}", encoding="utf-8")
    with pytest.raises(InputError, match=rf"a\.yaml:2:\d+: .*{cure}"):
        load(tmp_path / "a.yaml")
    assert scene_of("objects: {a: {mesh: box}}")


@pytest.mark.parametrize("command", [["render"], ["batch", "--out-dir", "out"]], ids=["render", "batch"])
def test_a_missing_library_of_the_system_is_named_without_a_traceback(tmp_path, monkeypatch, command):
    """This is how Skia fails to load without Mesa's packages."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/skia.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file: No such')")
    (tmp_path / "a.yaml").write_text("{size: 64x36, duration: 0.1, layers: {a: {text: Hi}}}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    done = vfxrender(*command, "a.yaml", cwd=tmp_path)
    said = done.stdout + done.stderr
    assert done.returncode == 1 and "libEGL.so.1 is missing" in said and "apt-get" in said and "Traceback" not in said
