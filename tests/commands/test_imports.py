"""A command imports only what its scene uses, since imports are most of the time that a short job takes."""

import pytest
from support import vfxrender

SCENE = "size: 64x36\nduration: 0.2\nobjects: {hero: {mesh: knot, effects: [twist]}}\n"
UNUSED = {
    *("PIL", "uharfbuzz", "rich", "xml", "http", "distributed", "pysubs2", "rapier3d", "vfxrender.geometry.fracture"),
    *("vfxrender.assets.svg", "vfxrender.assets.models.gltf"),
    *("vfxrender.compose.sequence", "vfxrender.encode.gif", "vfxrender.batch", "vfxrender.preview"),
    *("vfxrender.assets.terminal", "vfxrender.assets.code", "vfxrender.scene.keys.layers.screens"),
}


def imported(folder, scene, *command):
    (folder / "a.yaml").write_text(scene)
    done = vfxrender(*command, "a.yaml", cwd=folder, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time")}


@pytest.mark.parametrize(
    ("command", "used", "unused"),
    [
        ("check", "numpy", {"moderngl", "vfxrender.gpu", "vfxrender.workers", "vfxrender.effects.shadertoy"}),
        ("render", "moderngl", set()),
    ],
)
def test_a_plain_scene_imports_nothing_heavy(tmp_path, command, used, unused):
    modules = imported(tmp_path, SCENE, command)
    assert used in modules
    assert modules & (UNUSED | unused) == set()


def test_an_unchanged_batch_imports_neither_numpy_nor_the_workers(tmp_path):
    first, second = (imported(tmp_path, SCENE, "batch", "--out-dir", "out") for _ in range(2))
    assert "vfxrender.workers.pool" in first
    assert second & {"numpy", "vfxrender.workers.pool"} == set()


def test_a_scene_with_text_imports_its_libraries(tmp_path):
    assert {"PIL", "uharfbuzz"} <= imported(tmp_path, SCENE + "captions: [{text: Hi}]\n", "render")
