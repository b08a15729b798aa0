from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vfxrender.document.document import Document
from vfxrender.sheet.cells import grid_of

SCENE = """\
size: 40x30
duration: 1.2
fps: 10
ground: false
shadows: false
background: {keys: {0: red, 0.5: lime}, ease: step}
objects: {a: {mesh: box, material: {color: blue, unlit: true}}}
"""


@pytest.fixture(autouse=True)
def scene(run):
    Path("s.yaml").write_text(SCENE)


def places(color):
    """The rows and columns of a colour in out.png."""
    return np.nonzero((np.asarray(Image.open("out.png").convert("RGB")) == color).all(axis=2))


def test_over_time(run):
    assert run("sheet", "s.yaml", "-o", "out.png").status == 0
    assert len(places((255, 0, 0))[0]) / len(places((0, 255, 0))[0]) == pytest.approx(5 / 7)
    assert len(places((232, 234, 240))[0]) > 12 * 5  # the labels' ink


def test_size_is_that_of_each_picture(run):
    vary = ["--vary", "background=[maroon, navy]"]
    assert run("sheet", "s.yaml", "-o", "out.png", "--size", "150x70", *vary).status == 0
    assert [np.ptp(axis) + 1 for axis in places((0, 0, 128))] == [70, 150]


@pytest.mark.parametrize("command", ["sheet", "render"])
def test_a_size_that_reshapes_a_variant_is_warned_of(run, command):
    Path("s.yaml").write_text(SCENE + "variants: {wide: {size: 854x480}, tall: {size: [18, 32]}, same: {}}")

    def warnings(*flags):
        status, _, printed = run(command, "s.yaml", "-o", "out.png", "--size", "32x18", *flags)
        assert status == 0
        return [line for line in printed.splitlines() if "warning" in line]

    (line,) = warnings()
    assert '"tall", which is 18x32' in line
    assert warnings("--variant", "tall") == []


def test_two_values_make_rows_and_columns(run):
    vary = ["--vary", "objects.a.material.color=[cyan, yellow]", "--vary", "background=[maroon, navy]"]
    assert run("sheet", "s.yaml", "-o", "out.png", *vary).status == 0
    assert places((0, 255, 255))[0].max() < places((255, 255, 0))[0].min()
    assert places((128, 0, 0))[1].max() < places((0, 0, 128))[1].min()


def test_at_and_set(run):
    run("sheet", "s.yaml", "-o", "out.png", "--at", "0.1", "--set", "objects.a.material.color=cyan")
    assert [len(places(color)[0]) > 0 for color in ((255, 0, 0), (0, 255, 0), (0, 255, 255))] == [True, False, True]


def test_the_labels_say_what_differs():
    Path("s.yaml").write_text(SCENE + "variants: {light: {}, dark: {}}")
    grid = grid_of(Document.open("s.yaml"), [], None, ["objects.a.scale=[[1, 2, 3]]"], ["0", "100%"])
    labels = [f"{name},  scale = [1, 2, 3],  {time} s" for name in ("light", "dark") for time in ("0.00", "1.10")]
    assert ([cell.label for cell in grid.cells], grid.columns) == (labels, 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--vary", "seed=3"], "--vary seed: give a list of values"),
        (["--vary", "fps=[10, fast]"], "--vary fps: fps must be a number"),
        (["--vary", f"seed={list(range(200))}"], "the limit is 144"),
        (["--at", "9"], "--at: the time 9 is outside the clip"),
        (["-o", "out.gif"], "must end in .png"),
        (["--set", "objects.a.material.texture=./out.png"], "would replace the input"),
    ],
)
def test_bad_input_leaves_the_old_file(run, arguments, words):
    Image.new("RGB", (2, 2)).save("out.png")
    old = Path("out.png").read_bytes()
    status, _, err = run("sheet", "s.yaml", "-o", "out.png", *arguments)
    assert status == 2 and words in err
    assert Path("out.png").read_bytes() == old and len(list(Path().iterdir())) == 2


def test_a_destination_that_cannot_be_written(run):
    status, _, err = run("sheet", "s.yaml", "-o", "s.yaml/out.png")
    assert status == 1 and "cannot write" in err
