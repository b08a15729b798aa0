"""Videos and sounds stay on the disk, and still count as a scene's inputs."""

import numpy as np
from distributed import LocalCluster
from recordings import heard, tone, write_sound, write_video


def write_media(project, color, level):
    project.scene("scenes/a.yaml", {"texture": "in.mov"}, audio="in.wav", output=["a.png", "a.mov"])
    write_video(project.folder / "scenes/in.mov", np.full((2, 8, 8, 4), (*color, 255), np.uint8), "-c:v", "png")
    write_sound(project.folder / "scenes/in.wav", tone(0.2, level=level))


def loudest(project):
    return round(float(heard(project.out / "a.mov").max()), 2)


def test_a_cluster_gets_them_and_a_change_to_either_is_rendered(project, tmp_path):
    write_media(project, (255, 0, 0), 0.5)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:  # it runs in another folder
        project.batch("--scheduler", cluster.scheduler_address)
    assert project.batch().statuses == {"a": "cached"}
    assert (project.color("a.png"), loudest(project)) == ((255, 0, 0), 0.5)
    for color, level in (((0, 0, 255), 0.5), ((0, 0, 255), 0.25)):
        write_media(project, color, level)
        project.batch()
        assert (project.color("a.png"), loudest(project)) == (color, level)


def test_they_must_lie_under_the_root(project, tmp_path):
    project.scene("scenes/a.yaml", {"texture": "../../in.mov"}, audio="../../in.wav")
    write_video(tmp_path / "in.mov", np.zeros((1, 8, 8, 4), np.uint8))
    write_sound(tmp_path / "in.wav", tone(0.2))
    assert project.batch("--root", ".", status=2).stderr.count("outside") == 2
