"""An upgrade or an edit of vfxrender makes cached clips stale."""

import shutil
from pathlib import Path

import vfxrender
from vfxrender.resources import bundled


def test_any_change_to_the_engine_makes_a_clip_stale(project, tmp_path):
    engine = tmp_path / "engine"
    shutil.copytree(Path(vfxrender.__file__).parent, engine / "vfxrender")
    shutil.copytree(bundled("shaders"), engine / "shaders")
    shutil.copytree(bundled("scenes"), engine / "scenes", ignore=shutil.ignore_patterns("assets"))
    project.scene("scenes/a.yaml", output="a.png")
    project.batch()
    copy = {"PYTHONPATH": str(engine)}
    assert project.batch("--verify", env=copy).statuses == {"a": "cached"}
    compute = next(engine.glob("shaders/**/*.comp"))
    for name in ("shaders/lib/brdf.glsl", compute, "scenes/_github.yaml", "vfxrender/gpu/renderer.py"):
        before = (engine / name).read_text()
        (engine / name).write_text(before + "\n")
        assert project.batch("--verify", status=1, env=copy).statuses == {"a": "stale"}, name
        (engine / name).write_text(before)
