import json
from pathlib import Path

import psutil
from distributed import Client, LocalCluster
from support import command_of

from vfxrender.errors import WorkError
from vfxrender.job.cluster import remote


def test_a_cluster_renders_without_the_disk_and_survives_a_killed_worker(project, tmp_path):
    colors = {f"scene{number}": (40 * number, 0, 255) for number in range(4)}
    for name, color in colors.items():
        project.image(f"scenes/{name}.png", color)
        project.scene(f"scenes/{name}.yaml", {"texture": f"{name}.png"}, output=["{name}.png", "{name}.mp4"])
    project.scene("scenes/wrong.yaml", fsp=3)
    # The batch names its files relative to the project, and the workers run in another folder.
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **options) as cluster,
        Client(cluster, set_as_default=False),
        project.start("--scheduler", cluster.scheduler_address, "--jobs", "1") as process,
    ):
        victim = psutil.Process(cluster.workers[0].pid)
        project.until(lambda: len(victim.children()) > 1 or process.poll() is not None)  # it has begun a job
        scratch = next(command_of(child)[-2] for child in victim.children() if "-S" in command_of(child))
        victim.kill()
        report, log = process.communicate()
    assert process.returncode == 2, log
    assert [scene["status"] for scene in json.loads(report)["scenes"]] == ["rendered"] * 4 + ["failed"]
    assert {name: project.color(f"{name}.png") for name in colors} == colors
    project.until(lambda: not Path(scratch).exists())
    (project.folder / "scenes/wrong.yaml").unlink()
    assert project.batch("--verify").statuses == dict.fromkeys(colors, "cached")


def test_a_worker_of_another_version_refuses():
    refusal = remote.call("0.0.0", "", ())
    assert isinstance(refusal, WorkError)
    assert "not 0.0.0" in str(refusal)


def test_a_cluster_without_workers_fails_its_jobs(project):
    project.scene("scenes/a.yaml")
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        done = project.batch("--scheduler", cluster.scheduler_address, "--timeout", 3, status=1)
    assert "no workers for 3 s" in done.stderr


def test_an_address_that_is_no_scheduler_is_one_line(project):
    project.scene("scenes/a.yaml")
    (line,) = project.batch("--scheduler", "nonsense://127.0.0.1", status=2).stderr.splitlines()
    assert line.startswith("--scheduler takes an address")
