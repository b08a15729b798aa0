"""Good files for the fuzzer to damage: compressed models, hard drawings, videos, sounds and clips of several shots."""

from __future__ import annotations

import base64
import io
import json
import struct
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import meshopt
import numpy as np
import PIL.Image

from vfxrender.workers.ffmpeg import executable

SVG = """\
<!DOCTYPE svg [<!ENTITY ink "#e60"> <!ENTITY both "fill:&ink;;stroke:navy">]>
<svg width="4cm" height="3cm" viewBox="0 0 80 60" transform="rotate(3)" style="background-color: none">
<radialGradient id="r" spreadMethod="reflect" r="0.4"><stop stop-color="gold"/><stop offset="1"/></radialGradient>
<clipPath id="c"><circle cx="20" cy="20" r="15"/></clipPath>
<mask id="m"><path d="M40 5 l30 0 l-9 30 z" fill="#fff"/></mask>
<pattern id="p" width="6" height="6" patternUnits="userSpaceOnUse"><rect width="3" height="6" fill="red"/></pattern>
<filter id="f"><feOffset dx="1" dy="2"/></filter>
<rect width="30" height="30" fill="url(#r)" clip-path="url(#c)"/>
<rect x="40" width="30" height="30" fill="url(#p)" mask="url(#m)"/>
<switch><g systemLanguage="xx"/><circle id="dot" cx="70" cy="50" r="5" style="&both;" stroke-dasharray="3 1"/></switch>
<svg x="40" y="40" width="12" height="12" viewBox="0 0 2 2"><circle r="2" filter="url(#f)"/></svg>
<text x="2" y="50" font-size="12" transform="scale(1.1)" transform-origin="2 50">Ag</text>
<image x="25" y="45" width="9" height="6" href="a.png"/></svg>
"""
BLENDER_MTL = """\
# Blender 4.2 MTL File
newmtl m\nNs 490\nKa 0.9 0.9 0.9\nKd xyz 0.4 0.3 0.1\nillum 3
map_Kd .\nmap_Ns a.png\nmap_refl -o 0.5 0 0 a.png\nmap_Bump -bm 0.5 a.png
"""
SHOTS = """\
size: 64x48
fps: 10
loop: true
audio: [{file: a.wav, start: 0.1, trim: [0, 0.15], volume: 0.5, fade_in: 0.05, fade_out: 0.1, loop: true}]
shots:
  - {duration: 1, objects: {a: {mesh: box}}, transition: {fade: {duration: 0.2, ease: linear}}}
  - duration: 1
    objects: {a: {mesh: {video: a.mp4, start: 0.1, speed: 2, trim: [0.1, 0.4], loop: true, radius: 0.1, frame: phone}}}
    transition: {slide.glsl: {duration: 0.3, amount: 2}}
  - panes: [{objects: {a: {mesh: sphere}}}, {duration: 0.5, objects: {a: {mesh: box}}}]
    duration: 1
    gap: 2
    columns: 2
    transition: {push: {direction: left, duration: 0.2}}
"""
TRANSITION = """\
uniform float amount; // = 1.0
uniform vec2 direction /* = vec2(0.0, 1.0) */;
vec4 transition(vec2 uv) { return mix(getFromColor(uv + direction * progress * amount), getToColor(uv), progress); }
"""
_CAST_EVENTS = r"""[0.1, "o", "\u001b]0;title\u0007\u001b[1;38;5;208m$ \u001b[0;4:3;48;2;1;2;3mls \u6f22e\u0301\r\n"]
[0.2, "i", "q"]
[0.3, "o", "\u001b[?1049h\u001b[2;4r\u001b[3;5H\u256d\u2500\u2584\u28ff\ue0b0\ud83d\ude80\u001b[3b\u001b[2@\u001b"]
[0.4, "r", "12x3"]
[0.5, "o", "[2L\u001b[?1049l\u001b(0lqk\u001b(B\t\u001b[7;8mdone\u001b[K"]
[0.6, "m", ""]
"""
_CAST_THEME = '"theme": {"fg": "#eeeeee", "bg": "#101010", "palette": "' + ":".join(["#804020"] * 8) + '"}'
CASTS = (
    f'{{"version": 2, "width": 20, "height": 5, "idle_time_limit": 1, "title": "A", {_CAST_THEME}}}\n{_CAST_EVENTS}',
    f'{{"version": 3, "term": {{"cols": 20, "rows": 5, {_CAST_THEME}}}}}\n# a comment\n{_CAST_EVENTS}[1, "x", "0"]\n',
)
_TERMINAL = "{duration: auto, layers: {a: {terminal: a.cast}}}"
ACTED = r"""duration: auto
layers:
  a:
    terminal: [{type: "ls -l"}, {output: "\e[32m1\e[0m\t2\r"}, {pause: 1}, {output: "3\n4"}]
    prompt: "> "
    columns: 20
    rows: 3
    padding: [10, 20]
    speed: 2
    trim: [0.5, 2]
    loop: true
"""
CODE = f'def f(a):\n\t"""\u00e9 \u2500 e\u0301"""\n\treturn [{"a, " * 40}{"b" * 120}]\n'
CODE_SCENE = """\
layers:
  a:
    code: a.py
    line_numbers: true
    steps: [{hide: {lines: 1}}, {highlight: {find: a}, label: A}, {at: 0.1, code: {text: "return a"}, duration: 2}]
"""
SUBTITLES = {
    "a.srt": "1\n00:00:00,000 --> 00:00:00,600\n<i>Hello</i>, you &amp; {\\an8}me\n- Yes\n\n"
    "2\n00:00:00,200 --> 00:00:02,000\nOne two three. Four five six seven\n",
    "a.vtt": "WEBVTT\n\nNOTE a\n\nname\n00:00.000 --> 00:01.000 line:0\n<v A>One<00:00:00.300><c> two</c> three\n",
    "a.ass": "[V4+ Styles]\nStyle: A,Arial,20,&H00FFFFFF,&H0,&H0,&H0,0,-1\n[Events]\nFormat: Start, End, Style, Text\n"
    "Dialogue: 0:00:00.00,0:00:01.00,A,{\\k20\\b1}One {\\k30\\r}two\\Nthree{\\p1}m 0 0\n",
    "a.json": '{"segments": [{"start": 0, "end": 1, "text": " One, two", "words": [{"word": " One", "start": 0, '
    '"end": 0.2}, {"word": "two"}]}], "words": [{"word": "two", "start": 0.6, "end": 0.9}]}',
}
_HLG = "setparams=color_primaries=bt2020:color_trc=arib-std-b67:colorspace=bt2020nc"
_TONE = ["-f", "lavfi", "-i", "sine=r=8000:d=0.7"]
_VIDEOS = {
    "a.mp4": ["-movflags", "+faststart"],
    "a.webm": [],
    "a.mkv": [],
    "a.gif": [],
    "a.apng": [],
    "hdr.mov": ["-vf", _HLG, "-c:v", "libx265", "-x265-params", "log-level=none", "-pix_fmt", "yuv420p10le"],
    "fields.mp4": ["-vf", "setfield=tff", "-flags", "+ildct", "-pix_fmt", "yuv420p"],
    "live.mkv": [*_TONE, "-live", "1"],
    "fragments.mp4": [*_TONE, "-g", "2", "-movflags", "frag_keyframe+empty_moov"],
    "edited.mov": _TONE,
}
_SOUNDS = {"a.wav": [], "a.flac": [], "a.m4a": [], "a.mp3": [], "a.ogg": [], "six.wav": ["-ac", "6"]}
_FIXTURES = Path(__file__).parents[1] / "tests" / "assets"
_TEXTURED = "objects: {a: {mesh: textured.gltf}}"
_PACKED = "objects: {a: {mesh: packed.gltf}}"


@cache
def _recorded(name: str) -> bytes:
    """Gives half a second of a test card or a tone, in the format that the name's extension stands for."""
    source = "testsrc=s=32x24:r=10:d=0.5" if name in _VIDEOS else "sine=r=8000:d=0.2"
    with tempfile.TemporaryDirectory() as folder:
        options = [*(_VIDEOS | _SOUNDS)[name], "-fflags", "+bitexact", name]
        subprocess.run([executable(), "-v", "error", "-f", "lavfi", "-i", source, *options], cwd=folder, check=True)
        data = Path(folder, name).read_bytes()
    return _with_edits(data) if name == "edited.mov" else data * 2 if name == "a.ogg" else data


def _with_edits(boxes: bytes) -> bytes:
    """Gives each track of a movie three edits, of which the second is a pause."""
    if not boxes:
        return b""
    length, kind = struct.unpack(">I4s", boxes[:8])
    body = _with_edits(boxes[8:length]) if kind in (b"moov", b"trak", b"edts") else boxes[8:length]
    if kind == b"elst":
        body = struct.pack(">11i", 0, 3, 200, 3072, 65536, 100, -1, 65536, 200, 2048, 65536)
    return struct.pack(">I4s", 8 + len(body), kind) + body + _with_edits(boxes[length:])


def _picture(kind: str, frames: int = 1) -> bytes:
    first, *others = (PIL.Image.new("RGB", (8, 6), (60 * number, 90, 30)) for number in range(frames))
    first.save(file := io.BytesIO(), kind, save_all=True, append_images=others)
    return file.getvalue()


@cache
def _models() -> dict[str, bytes]:
    """Gives a square whose views are compressed with meshopt, and the same square with a texture in KTX2."""
    points = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "f4")
    streams = [
        (meshopt.encode_filter_exp(points, 15), "ATTRIBUTES", "EXPONENTIAL", 5126, "VEC3"),
        (meshopt.encode_filter_oct(np.tile([0.0, 0, 1, 0], (4, 1)), 8, 12), "ATTRIBUTES", "OCTAHEDRAL", 5122, "VEC3"),
        (points[:, :2].copy(), "ATTRIBUTES", "NONE", 5126, "VEC2"),
        (np.array([[0], [1], [2], [2], [1], [3]], "u2"), "TRIANGLES", "NONE", 5123, "SCALAR"),
    ]
    buffer, views, accessors = b"", [], []
    for number, (rows, mode, filtering, component, kind) in enumerate(streams):
        data, stride = bytes(meshopt.encode_gltf_buffer(rows, mode, 0)), rows[0].nbytes
        where = {"buffer": 0, "byteOffset": len(buffer), "byteLength": len(data)}
        how = {"EXT_meshopt_compression": where | {"count": len(rows), "byteStride": stride, "mode": mode}}
        how["EXT_meshopt_compression"]["filter"] = filtering
        views.append({"buffer": 1, "byteLength": rows.nbytes, "byteStride": stride, "extensions": how})
        accessor = {"bufferView": number, "componentType": component, "type": kind, "count": len(rows)}
        accessors.append(accessor | {"normalized": component == 5122})
        buffer += data
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    packed = {
        "asset": {"version": "2.0"},
        "extensionsRequired": ["EXT_meshopt_compression"],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"uri": "packed.bin", "byteLength": len(buffer)}, {"byteLength": 200}],
    }
    textured = packed | {
        "buffers": [{"uri": "data:;base64," + base64.b64encode(buffer).decode(), "byteLength": len(buffer)}, {}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
        "images": [{"uri": "a.ktx2"}],
    }
    documents = {"packed.gltf": packed, "textured.gltf": textured}
    return {name: json.dumps(document).encode() for name, document in documents.items()} | {"packed.bin": buffer}


def companions(scene: str) -> dict[str, bytes]:
    """Gives the good files that a scene from `originals` needs beside it."""
    if scene == SHOTS:
        return {"a.mp4": _recorded("a.mp4"), "a.wav": _recorded("a.wav"), "slide.glsl": TRANSITION.encode()}
    if "a.tif" in scene:
        return {"a.mtl": b"newmtl m\nmap_Kd a.tif\n"}
    return _models() if scene in (_PACKED, _TEXTURED) else {}


def originals() -> list[tuple[str, bytes, str]]:
    """Gives each file's name and content, and a scene that uses it."""
    videos = {name: _recorded(name) for name in _VIDEOS} | {"a.webp": _picture("WEBP", 3)}
    old_runs = b"#?RADIANCE\n\n-Y 2 +X 8\n" + b"\x80\x40\x20\x81\1\1\1\7" * 2
    return [
        ("a.svg", SVG.encode(), "objects: {a: {mesh: a.svg}}"),
        ("a.mtl", BLENDER_MTL.encode(), "objects: {a: {mesh: a.obj}}"),
        ("a.tif", _picture("TIFF"), "objects: {a: {mesh: a.obj}}  # with a.tif"),
        ("a.hdr", old_runs, "{environment: a.hdr, objects: {a: {mesh: box}}}"),
        *[(name, _models()[name], _PACKED) for name in ("packed.gltf", "packed.bin")],
        *[("a.ktx2", path.read_bytes(), _TEXTURED) for path in sorted(_FIXTURES.glob("*.ktx2"))],
        *[(name, data, f"objects: {{a: {{mesh: {{video: {name}}}}}}}") for name, data in videos.items()],
        *[
            (name, _recorded(name), f"{{duration: 1, audio: {name}, objects: {{a: {{mesh: box}}}}}}")
            for name in (*_SOUNDS, "live.mkv", "fragments.mp4", "edited.mov")
        ],
        *[
            (name, text.encode(), f"subtitles: {{file: {name}, highlight: red, max_words: 3}}")
            for name, text in SUBTITLES.items()
        ],
        *[("a.cast", cast.encode(), _TERMINAL) for cast in CASTS],
        ("scene.yaml", ACTED.encode(), ACTED),
        ("a.py", CODE.encode(), CODE_SCENE),
        *[("scene.yaml", SHOTS.encode(), SHOTS)] * 3,
        ("slide.glsl", TRANSITION.encode(), SHOTS),
    ]
