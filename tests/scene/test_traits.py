"""What an effect may read and change is found however its GLSL is written."""

import sys
from pathlib import Path

import numpy as np
import pytest
from support import picture

from vfxrender import limits
from vfxrender.effects.effect import read_effect
from vfxrender.effects.traits import Traits
from vfxrender.errors import InputError
from vfxrender.files import Files

HEADER = "/*---\nparams: {clearcoat: {type: float, default: 1}, speed: {type: float, default: 0}}\n---*/\n"
WHOLE = (
    "surface = Surface(surface.position, surface.normal, vec2(0), vec3(0), vec4(0), true, vec3(0.1), 1., vec3(0), 0.,"
    " 0.9, 1., 0., 1.5, 1., vec3(1), 0., 0., vec3(1), 1., 1., 0., surface.normal, vec3(0), .5, 0., 1.3, 400., 0.,"
    " vec3(1, 0, 0));"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shade(body):
    return f"void shade(inout Surface surface, Params params) {{\n{body}\n}}\n"


def deform(body):
    return f"void deform(inout Point point, Params params) {{\n{body}\n}}\n"


def effect(code):
    Path("fx.glsl").write_text(HEADER + code)
    return read_effect(Path("fx.glsl"), Files())


@pytest.mark.parametrize("member", ["clearcoat", "opacity", "metallic", "transmission", "emissive"])
@pytest.mark.parametrize(
    "code",
    [
        "#define SET(s) s.NAME *= 2.\n" + shade("SET(surface);"),
        "#define SET(m) surface.m *= 2.\n" + shade("SET(NAME);"),
        "#define M NAME\n" + shade("surface.M *= 2.;"),
        "#define JOIN(a, b) a##b\n" + shade("surface.JOIN(HEAD, TAIL) *= 2.;"),
        "#ifdef FRAGMENT\n#define SET(m) surface.m *= 2.\n#endif\n" + shade("SET(NAME);"),
        "#ifdef FRAGMENT\n#define JOIN(a, b) a##b\n#endif\n" + shade("JOIN(surface.HEAD, TAIL) *= 2.;"),
        "void one(out float x) { x = 1.; }\n" + shade("one(surface.NAME);"),
        "Surface more(Surface s) { s.NAME *= 2.; return s; }\n" + shade("surface = more(surface);"),
        shade("Surface a = surface, b = a; b.NAME *= 2.; surface = b;"),
        shade("Surface all_[1]; all_[0] = surface; all_[0].NAME *= 2.; surface = all_[0];"),
        "struct Box { Surface inner; };\n" + shade("Box box = Box(surface); box.inner.NAME *= 2.;"),
        "void more(inout Surface params) { params.NAME *= 2.; }\n" + shade("more(surface);"),
        shade("(surface) . NAME *= 2.;"),
        shade(WHOLE),
    ],
    ids=range(14),
)
def test_a_member_of_the_surface_is_found(code, member):
    traits = effect(code.replace("NAME", member).replace("HEAD", member[:3]).replace("TAIL", member[3:])).traits
    assert member in traits.sets
    assert traits.changes_opacity or member != "opacity"
    assert traits.glows or member != "emissive"


@pytest.mark.parametrize(
    ("code", "trait"),
    [
        ("#define OF(a, b) a.b\n" + deform("point.position.y += OF(clock, time);"), "shapes_with_time"),
        (deform("Clock c = clock; point.position.y += c.phase;"), "moves_with_time"),
        (deform("point.position.y += 1. / params.speed * clock.time;"), "shapes_with_time"),
        (deform("params = Params(0, 1., 1.); point.position.y += params.speed * clock.time;"), "shapes_with_time"),
        ("#define J(a, b) a##b\n" + deform("point.position += J(cam, era).up;"), "moves_with_camera"),
        (deform("point.position.y += pixel_size(point.position);"), "moves_with_camera"),
        ("#define J(a, b) a##b\n" + deform("point.position += J(bou, nds).low;"), "reads_bounds"),
        ("#define P(m) point.m\n" + deform("P(clip) = -1.;"), "clips"),
        ("#define P(m) point.m\n" + deform("P(data) = vec4(1);"), "passes_data"),
        ("#define P(m) point.m\n" + deform("P(position) += P(normal);"), "moves_by_normal"),
        (deform("point = Point(vec3(0), vec3(1), vec2(0), vec3(0), vec3(0), -1., vec4(1), false);"), "clips"),
        (shade("surface = plain_surface(surface.position, surface.normal, vec3(1));"), "changes_opacity"),
        (shade("if (surface.uv.x > .5) discard;"), "changes_opacity"),
    ],
    ids=range(13),
)
def test_a_trait_is_found(code, trait):
    assert getattr(effect(code).traits, trait)


def test_what_cannot_run_costs_nothing():
    unused = "#define COAT surface.clearcoat = clock.time\nfloat far() { return camera.focus; }\n"
    disabled = "#ifdef DEBUG\n" + deform("point.clip = bounds.size;") + "#endif\n"
    found = effect(unused + disabled + shade("surface.color *= params.clearcoat;"))
    assert found.traits == Traits(sets=frozenset({"color"})) and list(found.code.hooks) == ["shade"]


def ball(code):
    effect(code)
    material = {"color": "#223", "roughness": 0.9}
    return picture({"size": [32, 32], "objects": {"a": {"mesh": "sphere", "material": material, "effects": "fx.glsl"}}})


def test_a_coat_by_macro_is_drawn_as_one_that_is_written_out():
    written = ball(shade("surface.clearcoat = 1.0;"))
    macros = (
        "#define COAT(s) s.clearcoat = \\\n -LESS * 1.e0\n#define LESS -1.\n#define e0 7\n#define speed params.speed\n"
    )
    assert np.array_equal(ball(macros + shade("COAT(\nsurface) + speed * params.speed;")), written)
    assert np.abs(ball(shade("")).astype(int) - written).max() > 20


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("#if 1\n", 4, "unterminated #if"),
        ("\n#ifdef\n#endif\n", 5, "incomplete"),
        ("#define F(a, b) a\nfloat x = F(1);\n", 5, "requires 2 arguments"),
        ("#if 1 +\n#endif\n", 4, "could not evaluate"),
        ("".join(f"#define M{n} M{n + 1} M{n + 1}\n" for n in range(40)) + "M0\n", 44, "more than the limit"),
    ],
    ids=range(5),
)
def test_a_mistake_in_a_macro_is_located(code, line, words, monkeypatch):
    monkeypatch.setattr(limits, "MACRO_TOKENS", 1000)
    with pytest.raises(InputError, match=rf"^fx\.glsl:{line}:.*{words}"):
        effect(code + shade(""))


def test_an_include_reads_no_file():
    Path("other.glsl").write_text("float from_elsewhere;\n")
    assert "from_elsewhere" not in effect('#define A\n#include "other.glsl"\n' + shade("")).code.text


def test_a_hole_by_discard_is_in_the_shadow_too():
    effect(shade("discard;"))
    box = {"mesh": "box", "effects": "fx.glsl"}
    clear = picture(size=[32, 32], objects={"a": box | {"effects": [], "material": {"opacity": 0}}})
    assert np.abs(picture(size=[32, 32], objects={"a": box}) - clear).max() <= 1


def test_a_file_without_macros_does_not_import_the_preprocessor(monkeypatch):
    monkeypatch.setitem(sys.modules, "vfxrender.effects.macros", None)
    assert effect("#version 410\n// #define A\n" + shade("")).has("shade")
