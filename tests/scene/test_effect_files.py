"""Users' own effect files, as they are really written."""

import pickle
from pathlib import Path

import pytest
from PIL import Image
from pytest import approx
from support import effects_in, flat, picture, scene_of, silhouette

from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.errors import InputError
from vfxrender.values.reading import Reading

HEADER = "/*---\nparams:\n  height: {type: float, default: 0.25}\n---*/\n"
LIFT = "void deform(inout Point point, Params params) { point.position.y += params.height; }\n"
FULL = """\
/*---
summary: Lift the object and tint it.
space: world                # or object, the default
params:
  height: {type: float, default: {from: 0, to: 1}, min: 0, doc: How far it rises.}
  tint: {type: color, default: white, doc: Multiplies the surface colour.}
---*/
void deform(inout Point point, Params params) { point.position.y += params.height; }
void shade(inout Surface surface, Params params) { surface.color *= params.tint; }
"""
BUSY = """\
// Licence: free. \xa9 Andr\xe9 } {
/*---
summary: Works on **/*.png too.
params:
  height: {type: float, default: 0.25}
  double: {type: bool, default: true}
  length: {type: float, default: 1}
  vec3: {type: float, default: 1}
  Extra-Gain: {type: float, default: 1}
---*/
#version 410 core
#ifndef PI
#define PI 3.0
#endif
#define SCALED(x) \\
    ((x) * PI / 3.)
#define ONE 1.
struct Ray { vec3 origin; float hash; };
Ray cast_from(vec3 origin) { return Ray(origin, ONE); }
#define TWO 2.
Ray twice(Ray ray) { ray.hash *= TWO; return ray; }
const float weights[2] = float[2](0.25, 0.75), height = 0.0;
float hash(float x);  /* void shade(inout Surface surface, Params params) { */
float hash(vec2 p) { return hash(p.x + p.y); }  // }
float hash(float x) { return x; }
float edge(float x) { if (x > 9.0) discard; return fwidth(x); }
float deform(Point point, float amount) { return SCALED(amount) * twice(cast_from(point.position)).hash / 2.0; }
void
deform ( inout Point p, const in Params q )
{
    if (q.double) p.position.y += deform(p, q.height) * hash(vec2(weights[0], weights[1])) * q.length * q.vec3 * q.Extra_Gain + height;
}
void shade(inout Surface surface, Params params) { surface.color += edge(0.0); }
"""  # noqa: E501


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def box(*effects):
    item = {"mesh": "box", "scale": 1, "tessellation": 1, "material": {"color": "white", "unlit": True}}
    return flat({"a": item | {"effects": list(effects)}}, height=4, size=32)


def lift(*effects):
    return silhouette(picture(box(*effects)), height=4)[2] + 0.5


@pytest.mark.parametrize(
    "data",
    [
        (HEADER + LIFT).replace("\n", "\r\n").encode("utf-8-sig"),
        (HEADER + LIFT).replace("---*/", "  --- */ ").rstrip().encode(),
        BUSY.encode("latin-1"),
    ],
    ids=["bom and crlf", "loose header", "busy"],
)
def test_as_saved(data):
    Path("fx.GLSL").write_bytes(data)
    assert lift("fx.GLSL") == approx(0.25)


def test_parameters_reach_both_hooks():
    Path("fx.glsl").write_text(FULL)
    pixels = picture(box({"fx.glsl": {"tint": "#ff8000"}}), frame=9)
    assert silhouette(pixels, height=4)[2:] == approx((0.5, 1.5)) and pixels[8, 16].tolist() == [255, 128, 0, 255]


def test_a_file_twice_and_two_files_with_the_same_names():
    Path("a.glsl").write_text(BUSY, encoding="utf-8")
    Path("b.glsl").write_text(
        HEADER + "float hash(float x) { return -x; }\n" + LIFT.replace("params.height", "hash(0.5)")
    )
    assert lift("a.glsl", {"a.glsl": {"height": 1}}, "b.glsl") == approx(0.75)


def test_an_image_named_like_a_keyword():
    Image.new("L", (2, 2), 255).save("white.png")
    code = LIFT.replace("params.height", "params.input_given ? texture(params.input, vec2(0.5)).r : 0.0")
    Path("fx.glsl").write_text("/*---\nparams: {input: {type: image}}\n---*/\n" + code)
    assert lift({"fx.glsl": {"input": "white.png"}}) == approx(1)


@pytest.mark.parametrize("hook", ["deform(inout Point point", "shade(inout Surface surface"])
def test_a_compile_error_names_its_own_file_and_line(hook):
    Path("good.glsl").write_text(HEADER + LIFT)
    Path("bad.glsl").write_bytes(f"{HEADER}// \x0c\nvoid {hook}, Params params) {{\n  float x = oops;\n}}".encode())
    with pytest.raises(InputError, match=r"^bad\.glsl:7:.*oops"):
        picture(box("good.glsl", "bad.glsl"))


@pytest.mark.parametrize(
    ("text", "start", "words"),
    [
        (LIFT, "1:1", "YAML header"),
        (HEADER + "void main() {}", "1:1", "vfxrender owns main()"),
        (HEADER + LIFT.replace("inout ", ""), "5:1", 'declared as "void deform(inout Point point'),
        (HEADER + LIFT + "void Shade(inout Surface s, Params p) {}", "6:1", 'declared as "void shade('),
        (HEADER + "const float k = 1.0\n" + LIFT, "5:20", "a ; is missing"),
        (HEADER + "struct S { float x; }\n" + LIFT, "5:22", "a ; is missing"),
        (HEADER + LIFT.replace("}", ""), "5:47", "never closed"),
        (HEADER + LIFT + "}", "6:1", "closes nothing"),
        (HEADER + "uniform float k;\n" + LIFT, "5:1", "as params in its header"),
        (HEADER.replace("float", "flaot") + LIFT, "3:18", 'did you mean "float"?'),
        (HEADER.replace("0.25", "tall") + LIFT, "3:34", "must be a number"),
        (HEADER.replace("default", "min: 2, max") + LIFT, "3:11", "min above its max"),
        (HEADER + "void grow(Root root, Params params) {}", "1:1", "each need the other"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_found_without_opengl(text, start, words):
    Path("fx.glsl").write_text(text)
    with pytest.raises(InputError) as caught:
        scene_of(box("fx.glsl", "fx.glsl"))
    (line,) = str(caught.value).splitlines()
    assert line.startswith(f"fx.glsl:{start}: ") and words in line


def test_a_deformer_cannot_wait_for_its_own_object():
    Path("fx.glsl").write_text("/*---\nparams: {height: {type: float}, avoid: {type: objects}}\n---*/\n" + LIFT)
    with pytest.raises(InputError, match="circle: a -> a"):
        scene_of(box({"fx.glsl": {"height": 1, "avoid": ["a"]}}))
    with pytest.raises(InputError, match="fx needs the parameter height"):
        scene_of(box("fx.glsl"))


@pytest.mark.parametrize("name", builtin_names())
def test_a_builtin_effect_is_documented_and_survives_pickling(name):
    effect, reading = builtin(name), Reading.new()
    for word, param in effect.params.items():
        assert param.doc
        if param.default and not param.auto:
            param.kind.read(param.default, word, reading)
    assert effect.header.summary and not reading.log.problems
    (copy,) = effects_in(pickle.loads(pickle.dumps(scene_of(f"post: {name}" if effect.is_on_picture else box(name)))))
    assert copy.code.hooks == effect.code.hooks and list(copy.params) == list(effect.params)
