"""Variables are text that is put into values once, and a table gives each row's."""

import json
from pathlib import Path

import pytest

import vfxrender
from vfxrender import limits
from vfxrender.document.clips import read_clips
from vfxrender.document.document import Document
from vfxrender.document.overrides import parse_override
from vfxrender.document.variables import parse_assignment
from vfxrender.errors import InputError
from vfxrender.job.targets import targets_of
from vfxrender.reference.schema import scene_schema
from vfxrender.values.instant import Instant
from vfxrender.values.nodes import to_python


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def tree(text, *changes, **keys):
    return to_python(Document.open(save("s.yaml", text)).resolved(changes, **keys))


def refusal(text, **keys):
    with pytest.raises(InputError) as caught:
        targets_of(vfxrender.load(save("s.yaml", text), **keys))
    return str(caught.value)


def rows(text, name="t.csv"):
    table = Document.open({"table": save(name, text)}).table()
    return {
        row.name: str(row.problem) if row.problem else {word: cell.text for word, cell in row.cells.items()}
        for row in table.rows.values()
    }


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("Hello, $city!", "Hello, Oslo!"),
        ("${city}s $City", "Oslos Oslo"),
        ("$$city costs $5, or $", "$city costs $5, or $"),
        ("$$$city", "$Oslo"),
        ("$again", "$city $$ {a: b}"),
        ("${First Name} $first_name", "null null"),
        ("${value} ${value:.1f}", "${value} ${value:.1f}"),
    ],
)
def test_a_value_is_put_in_once(written, filled):
    names = 'vars: {city: Oslo, again: "$city $$ {a: b}", first name: "null"}'
    assert tree(f'{names}\ncaptions: "{written}"') == {"captions": filled}


def test_a_dollar_is_itself_in_a_scene_without_variables():
    assert tree("captions: $$ $HOME") == {"captions": "$$ $HOME"}
    assert tree("captions: $$ $a", parse_assignment("a=1=2")) == {"captions": "$ 1=2"}


def test_an_unknown_name_stays_only_in_sessions_and_code():
    layers = "{a: {terminal: [{type: 'ssh $host $HOME ${host:-x}'}]}, b: {code: {text: $i $host}}, code: {text: $host}}"
    filled = tree(f"vars: {{host: h}}\nlayers: {layers}")["layers"]
    assert filled == {
        "a": {"terminal": [{"type": "ssh h $HOME ${host:-x}"}]},
        "b": {"code": {"text": "$i h"}},
        "code": {"text": "h"},
    }
    assert "no variable" in refusal("vars: {}\nlayers: {code: {text: $i}}")


def test_a_value_adds_no_field_to_a_counter():
    keys = {"vars": {"value": 1, "unit": "{value} }"}, "captions": {"text": "${value} $unit", "value": 7}}
    scene = vfxrender.load(keys)
    assert scene.captions[0].text_at(Instant(scene.timeline(), 0)) == "$7 {value} }"


def test_a_span_that_is_an_empty_variable_is_left_out():
    spans = ["$title", {"text": "$title", "color": "red"}, "Oslo"]
    assert vfxrender.load({"vars": {"title": ""}, "captions": {"text": spans}}).captions[0].text == "Oslo"


def test_each_kind_of_variable_gives_way_to_the_next():
    save("shot.yaml", "vars: {a: shot, b: shot, c: shot, d: shot, e: shot}\ncaptions: $a $b $c $d $e")
    save("base.yaml", "vars: {B: base, c: base}")
    head = "extends: base.yaml\nvars: {b: clip, file: shot}\ntable: [{c: row, d: row, e: ''}]\nduration: auto\n"
    wanted = "shot clip row flag shot"
    shots = vfxrender.load(save("s.yaml", head + "shots: [$file.yaml]"), vars={"d": "flag"})
    assert shots.shots[0].scene.captions[0].text == wanted
    inset = vfxrender.load(save("s.yaml", head + "layers: {a: {scene: $file.yaml}}"), vars={"d": "flag"})
    assert inset.insets[0].scene.captions[0].text == wanted


def test_variants_and_set_change_variables_and_may_use_them():
    text = "vars: {from: 1, to: 2}\nseed: $from\nvariants: {x: {vars.from: 3, fps: $to}}"
    assert tree(text, parse_override("vars.To=9"), variant="x") == {"seed": "3", "fps": "9"}


def test_a_path_is_relative_to_where_it_begins():
    for name in ("data/a.frag", "own/a.frag"):
        save(name, "void mainImage(out vec4 c, in vec2 p) { c = vec4(1); }")
    save("data/t.csv", "file\na.frag\n")
    for written, path in (("$file", "data/a.frag"), ("own/$file", "own/a.frag")):
        scene = vfxrender.load({"table": "data/t.csv", "background": {"shader": written}})
        assert scene.inputs == (Path("data/t.csv"), Path(path))


def test_outputs_are_named_after_rows():
    keys = {"table": [{"id": "a", "x": "p"}, {"x": "q"}], "variants": {"dark": None}, "output": ["o.png", "$x/$x.png"]}
    paths = [[one.path.as_posix() for one in targets_of(clip.scene)] for clip in read_clips(Document.open(keys))]
    assert paths == [["o-a-dark.png", "p/p-dark.png"], ["o-2-dark.png", "q/q-dark.png"]]
    assert vfxrender.load(keys, row=2).row == "2"


@pytest.mark.parametrize("value", ["a/b", "a\\b", "..", "", "~", "{frame}", "{name}", "a\nb"])
def test_a_value_adds_no_folder_or_field_to_an_output(value):
    assert "but a variable cannot add" in refusal("output: $x/$x.png", vars={"x": value})


@pytest.mark.parametrize(
    ("scene", "line"),
    [
        ("vars: {city: a}\nbackground: $cty", 's.yaml:2:13: there is no variable "cty"; did you mean "city"?'),
        ("vars: {}\ncaptions: a ${b", 's.yaml:2:11: "${" needs a name'),
        ("vars: {a: [1]}\nseed: $a", 's.yaml:1:11: the value of "a" must be text or a number'),
        ("vars:\n  a: #fff\nbackground: $a", "s.yaml:2:5: YAML reads an unquoted #"),
        ("vars: {a: b}\ncaptions: {text: ${a}}", "s.yaml:2:18: inside brackets, put a value that holds ${...} in"),
        ("vars: {a: b}\nextends: $a.yaml", 's.yaml:2:10: cannot find "$a.yaml", and extends is read before'),
        ("table: t.csv\nfps: $rate", 't.csv:2: fps must be a number above 0 up to 1000, not "fast"'),
        ("table: t.csv\nfps: $empty", "t.csv:2: fps must be a number above 0 up to 1000, not empty; $empty is empty"),
        ("table: t.csv\nfps: $last", 't.csv:2: this row has no value for the column "last"'),
        ("table: t.xlsx", "s.yaml:1:8: a table is a .csv, .tsv or .json file"),
        ("table: [{id: a}, {id: a}]", 's.yaml:1:18: the id "a" is also that of the row on line 1'),
        ("table: [{id: ../a}]", 's.yaml:1:14: the id "../a" becomes part of a file\'s name'),
        ("variants: {a: {table: t.csv}}", 's.yaml:1:12: the variant "a" cannot change table'),
    ],
)
def test_a_mistake_gets_one_line_with_its_place(scene, line):
    save("t.csv", "rate,empty,last\nfast,\n")
    (found,) = refusal(scene).splitlines()
    assert found.startswith(line)


CLEAN = {"a": {"id": "a", "city_name": "Å, B"}, "b": {"id": "b", "city_name": "C"}}


@pytest.mark.parametrize(
    "text",
    [
        'id,city_name\na,"Å, B"\nb,C',
        "\ufeffID;City Name\r\na;Å, B\r\nb;C\r\n",
        "id\tcity-name\ra\tÅ, B\rb\tC\r",
        "Cities, 2026;;\n;;\nid;city name;\n\na;Å, B;\n;;\nb;C;\n\n",
        'sep=,\nCities\n"id", "city name"\n a , "Å, B"\nb,C,,\n',
        '```csv\nid,city name\na,"Å, B"\nid,city name\nb,C\n```\n',
        ',id,city name\n0,a,"Å, B"\n1,b,C\n',
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_rows(text):
    assert rows(text) == CLEAN


@pytest.mark.parametrize("text", ['city\nA\n"B, C"\nD', "city\nA\nB, C\nD", "sep=;\ncity;\nA;\nB, C;\nD;"])
def test_a_single_column_has_no_title(text):
    assert rows(text) == {"1": {"city": "A"}, "2": {"city": "B, C"}, "3": {"city": "D"}}


def test_json_keeps_its_numbers_as_written():
    text = '\ufeff[\n\t{"ID": 7, "n": 1.50, "ok": true, "no": null, "face": "\\ud83d\\ude00"},\n\n5]'
    assert rows(text, "t.json") == {
        "7": {"id": "7", "n": "1.50", "ok": "true", "no": "", "face": "\U0001f600"},
        "2": 't.json:4: a row is an object, such as {"city": "Oslo"}',
    }


def test_a_broken_row_leaves_the_others():
    found = rows('id,x\na,"two\nlines"\nb,1,2\nc,"open\nd,4\n')
    assert found["a"]["x"] == "two\nlines"
    assert found["b"].startswith("t.csv:4: this row has 3 cells, and the header 2")
    assert found["3"].startswith("t.csv:5: the quotes in this row do not close")
    assert found["d"]["x"] == "4"


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("t.csv", "a,b\nx,Å".encode("cp1252"), "t.csv:2: this is not UTF-8"),
        ("t.tsv", "a\tb\n1\t2".encode("utf-16"), "t.tsv:1: this is not UTF-8"),
        ("t.csv", "a,b\n", "t.csv:1: the table has no rows"),
        ("t.json", '{"a": 1}', "t.json:1: a JSON table is a list"),
        ("t.json", '[\n{"a": }]', "t.json:2:7: this is not valid JSON"),
        ("t.json", "[" * 100_000, "t.json:1: this JSON is nested too deeply"),
        ("t.csv", "a\n" + "x\n" * (limits.TABLE_ROWS + 1), "t.csv:10002: the table has more than 10,000 rows"),
        ("t.csv", "a," * 201 + "\n1,2", "t.csv:1: the table has more than 200 columns"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_table_is_refused(name, text, line):
    with pytest.raises(InputError, match=f"^{line}"):
        rows(text, name)


def test_variables_cannot_add_endless_text(monkeypatch):
    monkeypatch.setattr(limits, "FILLED_TEXT", 5)
    assert "add more than 5 characters" in refusal("vars: {a: abc}\ncaptions: $a$a")


def test_a_table_of_which_no_column_is_used_is_warned_of():
    (warning,) = vfxrender.load({"vars": {"city": "A"}, "table": [{"town": "B"}], "captions": "$city"}).warnings
    assert warning.message == "every row gives the same clip, as no column is used; they are $town"


@pytest.mark.parametrize("table", ["Cities\nCity\nOslo", "Where,When\nCity,Day\nOslo,1"])
def test_a_title_that_passes_for_the_header_is_named_even_if_the_variable_has_a_default(table):
    save("t.csv", table)
    wanted = 't.csv:2: "City" looks like a column\'s name, but line 1 is the header; remove the lines above this one'
    assert refusal("table: t.csv\nvars: {city: Here}\ncaptions: $city") == wanted


def test_a_row_has_only_its_own_inputs():
    for name in "ab":
        save(f"{name}.yaml", "duration: 1")
    clips = read_clips(document := Document.open({"table": [{"id": "a"}, {"id": "b"}], "shots": ["$id.yaml"]}))
    assert [clip.scene.inputs for clip in clips] == [(Path("a.yaml"),), (Path("b.yaml"),)]
    assert list(document.files.asked) == [Path("a.yaml"), Path("b.yaml")]


def test_the_schema_takes_a_variable_for_any_value():
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(json.loads(json.dumps(scene_schema())))
    layer = {"text": "a", "size": "$s", "italic": "${i}", "anchor": "$a", "at": ["$x", 5], "enter": "$e"}
    hero = {"mesh": "$m", "scale": {"from": "$a", "to": 1, "ease": "$e"}, "effects": [{"twist": {"angle": "$a"}}]}
    keys = {"vars": {"s": 1}, "table": [{"a": 1}], "fps": "$f", "loop": "$l", "layers": {"a": layer}}
    validator.validate(keys | {"objects": {"hero": hero}})
    assert not validator.is_valid({"fps": "fast"})
