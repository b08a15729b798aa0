"""`render`, `check` and `sheet` go through every row of a table, and a bad row stops no other."""

from pathlib import Path

import pytest
from PIL import Image

SCENE = "table: t.csv\nsize: 32x32\nduration: 0.2\nbackground: $color\noutput: o.png\n"


def project(table="id,color\na,red\nb,rde\nc,blue\n", scene=SCENE):
    Path("s.yaml").write_text(scene)
    Path("t.csv").write_text(table)


def colors():
    return {path.stem: Image.open(path).convert("RGB").getpixel((9, 9)) for path in Path().glob("*.png")}


def test_render_draws_the_good_rows_and_then_fails(run):
    project()
    status, _, said = run("render", "s.yaml", "-q")
    assert (status, colors()) == (2, {"o-a": (255, 0, 0), "o-c": (0, 0, 255)})
    assert said.startswith("t.csv:3: ")
    assert len(said.splitlines()) == 1


def test_one_row_is_picked_and_a_flag_wins(run):
    project()
    assert run("render", "s.yaml", "--row", "b", "--var", "color=#00ff00").status == 0
    assert colors() == {"o-b": (0, 255, 0)}
    assert 'no row "d"; choose from a, b, c' in run("render", "s.yaml", "--row", "d").err


@pytest.mark.parametrize("command", ["render", "check"])
def test_outputs_that_differ_only_in_case_stop_everything(run, command):
    project("id,color\nx,red\nOslo,red\noslo,blue\n")
    status, _, said = run(command, "s.yaml")
    assert (status, colors()) == (2, {})
    assert said.startswith('t.csv:4: this row\'s output "o-oslo.png" differs only in case from "o-Oslo.png"')


def test_check_tells_the_scenes_mistake_once_and_names_the_row_of_any_other(run):
    project("id,color,word\na,red,A\nb,red,\u4e2d\n", SCENE + "fsp: 3\nlayers: {a: {text: $word}}")
    typo, missing = run("check", "s.yaml").err.splitlines()
    assert typo.endswith('did you mean "fps"?')
    assert missing.startswith("t.csv:3: ") or missing.endswith('(in the row "b", t.csv:3)')


def test_a_sheet_has_a_picture_for_each_row(run):
    project()
    status, _, said = run("sheet", "s.yaml", "-o", "sheet.png")
    assert (status, said.splitlines()[0]) == (2, "wrote sheet.png: 2 pictures")
    found = {color for _, color in Image.open("sheet.png").convert("RGB").getcolors(9999)}
    assert {(255, 0, 0), (0, 0, 255)} <= found
