"""What is legal in WebGL runs as it does there, as a background and as a transition."""

import pytest
from support import picture, scene_of

from vfxrender.document.document import Document
from vfxrender.source import open_source

# Each case is some declarations, and statements that add 1 to `sum` if their variables begin at zero.
ZEROED = [
    ("", "float[2] a; a[0] += 1.; sum += a[0] + a[1];"),
    ("#define GO float t; t += 1.;\n", "GO sum += t;"),
    ("#define V(n) vec ## n\n", "V(3) a, b = a + 1.; sum += b.z;"),
    ("const int N = 2 * 2;\nvec2 table[N];", "table[3].x += 1.; sum += table[3].x;"),
    ("", "const int M = 1 + 2; highp float c[M], d = c[1] + 1., e[M]; sum += d + e[2];"),
    ("struct In { vec2 v[2 + 1]; };\nstruct Out { In[2] all_; int n, m; };", "Out o; sum += ++o.all_[1].v[2].y;"),
    ("struct { float x; } lone;", "struct L { mat2 m; } l, k[2]; sum += ++lone.x + l.m[0].x + k[1].m[1].y;"),
    ("void fill(out float a[2], out mediump vec2[2] b) { a[0] += 1. + b[1].x; }", "float a[2]; vec2 b[2]; "
     "fill(a, b); sum += a[0];"),
    ("", "for (float a[2], i; i < 4.; i++) sum += .25 + a[1];"),
    ("", "for (int i = 0; i < 2; i++) { float t; t += .5; sum += t; }"),
    ("", "switch (1) { case 1: float t; sum += ++t; }"),
]  # fmt: skip
LEGAL = [
    ("#define GRAIN(p) texture(iChannel0, p)\nuniform mat4 spare[2];", "sum += 1.;"),
    ("uniform mat2 turn;\nvec2 unused(vec2 p);\nvec2 unused(vec2 p) { return turn * p; }", "sum += 1.;"),
    ("#if 0\nuniform mat3 gone;\n#endif\n#ifdef GL_ES\n#define ONE 1.\n#endif", "sum += ONE;"),
    ("#extension GL_OES_standard_derivatives : require\nfloat round(float x) { return 1.; }", "sum += round(0.);"),
    ("#define HALF \\\n .5\nfloat layout = HALF, packed = HALF;", "sum += layout + packed;"),
]
CASES = ZEROED + LEGAL
DECLARED = "\n".join(declarations for declarations, _ in CASES)
BODY = f"float sum; {' '.join(f'{{ {statements} }}' for _, statements in CASES)}"
GREEN = f"vec4(0, sum == {len(CASES)}. ? .4 : 1., 0, 1)"


def test_in_a_background(tmp_path):
    channels = "vec4 grain(vec2 p) { return texture(iChannel1, p); }\nuniform vec3 iChannelResolution[4];"
    main = f"void mainImage(out vec4 o, vec2 p) {{ {BODY} sum += iChannelTime[0] + iChannelResolution[3].x;"
    (path := tmp_path / "toy.glsl").write_text(f"{DECLARED}\n{channels}\n{main} o = {GREEN}; }}")
    assert (picture(background={"shader": str(path)}, size=[8, 8]) == [0, 102, 0, 255]).all()


def test_in_a_transition(tmp_path):
    parameters = "#define F float\nuniform F sample; /* = 0.25 */ uniform F rest; // = 0.75"
    main = f"vec4 transition(vec2 uv) {{ {BODY} sum *= sample + rest; return {GREEN}; }}"
    (path := tmp_path / "mix.glsl").write_text(f"{DECLARED}\n{parameters}\n{main}")
    shots = [{"background": "red", "duration": 1}, {"background": "blue", "duration": 1}]
    scene = Document.open(
        {"shots": shots, "transition": {str(path): {"duration": 0.5}}, "size": [8, 8], "fps": 10}
    ).scene()
    assert (next(open_source(scene).frames([7])) == [0, 102, 0, 255]).all()


@pytest.mark.parametrize(("code", "moves"), [("iTime", True), ("T(Time)", True), ("1.", False)])
def test_a_background_moves_if_what_runs_reads_the_time(tmp_path, code, moves):
    spare = "#define T(x) i##x\n#define NOW iTime\nfloat now() { return iTime; }"
    (path := tmp_path / "toy.glsl").write_text(f"{spare}\nvoid mainImage(out vec4 o, vec2 p) {{ o += {code}; }}")
    assert scene_of(background={"shader": str(path)}).background.shader.moves == moves
