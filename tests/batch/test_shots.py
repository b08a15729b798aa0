"""Clips of shots in a batch, on a cluster and on a docs page."""

from pathlib import Path

from distributed import LocalCluster

from vfxrender.batch.jobs import Entry, Settings
from vfxrender.batch.tasks import outline

SHOW = "uniform sampler2D card;\nvec4 transition(vec2 uv) { return texture2D(card, uv)%s; }\n"
CLIP = """
shots:
  - _parts/a.yaml
  - {extends: _parts/a.yaml, transition: {_parts/show.glsl: {duration: 0.1, card: _parts/card.png}}}
"""


def write_clip(project):
    project.write("scenes/clip.yaml", CLIP + "size: 32x32\nfps: 10\noutput: clip.png\nposter: 0.1\n")
    project.write("scenes/_parts/show.glsl", SHOW % "")
    project.image("scenes/_parts/card.png", "red")
    return project.scene("scenes/_parts/a.yaml")


def test_every_file_of_a_clip_counts_for_the_cache(project):
    shot = write_clip(project)
    assert project.batch().statuses == {"clip": "rendered"}
    assert project.color("clip.png") == (255, 0, 0)
    shot.write_text("# A comment.\n" + shot.read_text())
    assert project.batch("--verify").statuses == {"clip": "cached"}
    for name, more in (("a.yaml", b"seed: 2\n"), ("show.glsl", b"// More.\n"), ("card.png", b"\0")):
        path = shot.with_name(name)
        before = path.read_bytes()
        path.write_bytes(before + more)
        assert project.batch("--verify", status=1).statuses == {"clip": "stale"}
        path.write_bytes(before)


def test_a_cluster_gets_the_shots_and_the_transitions_files(project, tmp_path):
    write_clip(project)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:  # it runs in another folder
        project.batch("--scheduler", cluster.scheduler_address)
    assert project.color("clip.png") == (255, 0, 0)


def files_of(project, text, **entry):
    path = project.write("clip.yaml", text)
    settings = Settings(out_dir=project.out, roots=(project.folder,))
    (job,), _ = outline(Entry("clip.yaml", path, Path(), "clip", **entry), settings, (), lambda *_: None)
    return job.files


def test_a_clips_files_are_known_without_reading_its_models(project):
    shots = (
        "shots: [{duration: 0.3, objects: {a: {mesh: gone.glb}}}, {duration: 0.2, transition: {fade: {duration: 0.1}}}]"
    )
    assert len(files_of(project, f"fps: 10\noutput: 'f/{{frame}}.png'\n{shots}")) == 4


def test_a_sequence_is_as_long_as_an_automatic_shot_makes_it(project):
    shots = "shots: [{duration: 1}, {duration: auto, layers: {a: {rect: [9, 9], end: 7}}}]"
    assert len(files_of(project, f"fps: 1\noutput: 'f/{{frame}}.png'\n{shots}")) == 8


def test_one_transparent_shot_gives_a_pages_webm_its_fallback(project):
    clear = "shots: [{background: red}, {panes: [{background: transparent}]}]"
    covered = "background: transparent\nshots: [{background: red}]"
    assert files_of(project, clear, extension=".webm") == ("clip.webm", "clip.webp", "clip.png")
    assert files_of(project, covered, extension=".webm") == ("clip.webm", "clip.png")
