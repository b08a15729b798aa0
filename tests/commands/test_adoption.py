"""Shell completion, the pre-commit hook, and paths as Windows has them."""

import ntpath
import os
import re
import shlex
from pathlib import Path

import yaml
from support import vfxrender

from vfxrender import files
from vfxrender.encode import files as drafts


def test_the_shell_completes_commands_and_options():
    for typed, completed in (("ren", "render"), ("batch --out", "--out-dir")):
        env = {"_VFXRENDER_COMPLETE": "complete_bash", "COMP_WORDS": f"vfxrender {typed}"}
        assert vfxrender(env=env | {"COMP_CWORD": str(len(typed.split()))}).stdout.split() == [completed]


def test_the_pre_commit_hook_checks_scenes_but_not_bases(tmp_path):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    names = ["scenes/a.yaml", "scenes/_base.yaml", "mkdocs.yml"]
    chosen = [name for name in names if re.search(hook["files"], name) and not re.search(hook["exclude"], name)]
    assert chosen == ["scenes/a.yaml"]
    (tmp_path / "scenes").mkdir()
    (tmp_path / chosen[0]).write_text("duraton: 2")
    done = vfxrender(*shlex.split(hook["entry"])[1:], *chosen, cwd=tmp_path)
    assert done.returncode == 2 and "scenes/a.yaml:1:1" in done.stderr


def test_a_path_on_another_drive_stays_absolute(monkeypatch):
    monkeypatch.setattr(files, "os", type("Windows", (), {"path": ntpath}))
    assert files.relative_path(r"D:\art\a.glb", r"C:\site").startswith("D:")
    assert files.relative_path(r"C:\site\a.glb", r"C:\site") == "a.glb"


def test_on_windows_unfinished_files_get_no_owner_only_folder(monkeypatch, tmp_path):
    """Python gives a folder of mode 700 an ACL there, which its files keep when they are moved out."""
    modes = []
    monkeypatch.setattr(drafts, "sys", type("Windows", (), {"platform": "win32"}))
    monkeypatch.setattr(
        Path, "mkdir", lambda path, mode=0o777, **_: modes.append(mode) or os.makedirs(path, exist_ok=True)
    )
    drafts.write_whole(tmp_path / "a.txt", b"a")
    assert set(modes) == {0o777} and (tmp_path / "a.txt").read_text() == "a"
