"""Damage good input files at random, and report each that gives a traceback, a crash, a warning or a hang.

A case is a pure function of --seed and its number. A failed one is kept as a folder with a scene.yaml.
"""

from __future__ import annotations

import argparse
import base64
import io
import json
import multiprocessing
import pickle
import random
import re
import resource
import shutil
import struct
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import DracoPy
import fuzz_examples
import fuzz_media
import numpy as np
import OpenEXR
import PIL.Image
import pillow_heif

from vfxrender.analysis.mix import has_sound
from vfxrender.assets.svg import drawing, textures
from vfxrender.assets.text.files import default_font
from vfxrender.document.clips import read_clips
from vfxrender.document.document import Document
from vfxrender.errors import InputError
from vfxrender.files import Files
from vfxrender.job.soundtrack import write_wav
from vfxrender.scene.clips.stage import Stage
from vfxrender.source import open_source
from vfxrender.values.instant import Instant
from vfxrender.world.posing import Poser

MEMORY = 3 << 30
TABLES = {
    "a.csv": 'Places;;\r\n\r\nid;Place;tint;n\r\na;"A; ""B""";red;1\r\nb;"two\nlines";#0f0;\r\n;C;blue\r\n',
    "a.tsv": "id\tplace\ttint\tn\na\tA\tred\t1\nb\tB, C\tblue\t2.5\n",
    "rows.json": '[\n{"id": "a", "place": "A", "tint": "red", "n": 1},\n{"place": "\\u00c5", "tint": null, "n": []}]',
}
WITH_VARIABLES = """\
vars: {n: 3, tint: white, place: Here}
size: 64x48
background: $tint
output: "$place/${n}x.png"
captions: {text: "$place $$ ${value}", value: {expr: "$n * t"}}
"""
SCENE = """\
duration: 1
fps: 10
size: 64x48
loop: true
seed: 3
background: {top: "#123", bottom: [0.1, 0.2, 0.3]}
lights: [{type: sun, direction: [1, -2, -1], intensity: 2}, {type: point, position: [0, 3, 2], color: gold}]
camera: {position: [0, 2, 6], target: ball, fov: 35, orbit: {from: 0, to: 360}}
ground: {color: grey, y: -1}
output: [a.mp4, {path: a.gif, size: 32x24, fps: 5, max_bytes: 5MB}]
objects:
  ball: &ball
    mesh: sphere
    position: {expr: ["2 * cos(tau * phase)", 0.5, "1 / (t + 1)"]}
    rolling: true
    material: {color: tomato, roughness: {keys: {0: 0, 50%: 1, 100%: 0}, ease: in_out_cubic}, opacity: 0.8}
    effects: [squash, {twist: {angle: {from: 0, to: 90, start: 0.2, ease: [0.1, 0.2, 0.3, 1]}}}]
  twin: {<<: *ball, parent: ball, scale: [1, 2, 0.5], rotation: [10, 20, 30], fit: 1, up: z}
  title: {mesh: {text: "Hi\\no", depth: 0.2}, rest_on: field, tessellation: 2}
  wire: {mesh: {curve: [[0, 0, 0], [1, 1, 0], [2, 0, 1]], width: 0.1}, visible: true}
  field:
    mesh: {plane: [2, 1]}
    effects:
      - grass: {density: 20, height: 0.3, colliders: [ball]}
"""
POSED = """\
duration: 1
loop: true
camera: {target: a/bone.1, offset: [0, 1, 9]}
objects:
  a:
    mesh: rigged.gltf
    animation: [all, {clip: Step, start: 0.1, speed: 2, blend: 0.5, loop: false}, {clip: 1, start: 50%, time: 0.3}]
    parts: {"bone.*": {rotation: [0, 20, 0], scale: 2}, bone.2: {visible: false}, skin: {material: gold}}
    position: {expr: ["sin(tau * phase)", 0, 0]}
    heading: path
    collider: fitted
    casts_shadow: false
  b: {mesh: box, parent: a/bone.2, rest_on: a/skin, enabled: {keys: {0: true, 0.5: false, 1: true}}}
"""
SHADERTOY = """#define V vec3
struct Hit { float t; V p; };
float filter(in V p, out Hit hit) { float sum, each[2]; \\
    for (int i; i < 2; i++) sum += each[i]; return sum; }
#if 0
uniform sampler2D iChannel0; /* unused */
#endif
void mainImage(out vec4 o, vec2 p) { Hit hit; o.r = filter(V(p / iResolution.xy, iTime), hit); }
"""
EFFECT = """\
/*---
summary: Lift the object and tint it.
space: world
params:
  height: {type: float, default: {from: 0, to: 1}, min: 0, max: 4, doc: How far it rises.}
  tint: {type: color, default: white, doc: Multiplies the surface colour.}
  speed: {type: rate, default: 1, doc: Cycles a second.}
---*/
void deform(inout Point point, Params params) { point.position.y += params.height * params.speed; }
void shade(inout Surface surface, Params params) { surface.color *= params.tint; }
"""
OBJ = """\
mtllib a.mtl
v 0 0 0 1 0 0\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 0\nv 1 1 1
vt 0 0\nvt 1 1\nvn 0 0 1
o one\nusemtl m\ns 1\nf 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1
o two\ns off\nf -1 -2 -3 -4 # a comment\nf 1//1 2//1 6//1
"""
MTL = "newmtl m\nKd 0.8 0.2 0.1\nNs 50\nd 0.9\nKe 0 0 0.1\nmap_Kd -s 2 2 1 -clamp on .\\a.png\n"
PLY = """\
ply\nformat {} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red
property uchar green\nproperty uchar blue\nelement face 2\nproperty list uchar int vertex_indices\nend_header
"""
STL = (
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n"
)
SVG = """\
<svg viewBox="0 0 100 80"><style>.a {fill: #28f; stroke: rgb(200 0 0 / 0.9) !important}
@media print {#s {fill: none}} g path {fill: var(--a)}</style>
<defs><linearGradient id="g"><stop stop-color="red" stop-opacity="0.5"/></linearGradient>
<symbol id="s" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></symbol></defs>
<rect class="a" x="5" width="60" height="50%" rx="8" stroke-width="3" stroke-linejoin="round" transform="scale(1 0.7)"/>
<g transform="translate(10 5) rotate(20) scale(1.2)" opacity="0.5"><polygon points="0,0 30,5 10,30" fill="url(#g)"/>
<path fill-rule="evenodd" d="M10 10 h40 v40 Q30 70 10 50 z m10 10 c5 -5 10 5 20 0 A9 12 30 1 1 20 20"/></g>
<use href="#s" x="70" y="40" width="20" height="20" fill="gold"/></svg>
"""
WORDS = ["0", "-1", "1", "2", "3", "64", "0.5", "1e-9", "1e-40", "1e9", "1e30", "1e999", "nan", "4294967295", "9" * 30]
WORDS += ["", "null", "true", "[]", "{}", "[0, 0, 0]", "{from: 0, to: 1e9}", "{expr: 1/t}", "100%", "*ball", "中", '"']
VALUES: list[Any] = [None, True, -1, 0, 1, 2, 5, 6, 0.5, 5121, 65536, 10**9, 10**30, 1e300, float("nan")]
VALUES += ["", "VEC4", [], [0], {}]


def image(kind: str, mode: str) -> bytes:
    picture, file, exif = PIL.Image.radial_gradient("L").resize((9, 6)), io.BytesIO(), PIL.Image.Exif()
    exif[0x0112] = 6
    picture.convert(mode).save(file, kind, exif=exif)
    return file.getvalue()


def exr(**header: Any) -> bytes:
    file, light = io.BytesIO(), np.linspace(0, 9, 8 * 16 * 3, dtype="f2").reshape(8, 16, 3)
    header["chromaticities"] = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329)
    OpenEXR.File(header, {"RGB": light}).write(file)
    return file.getvalue()


def gltf() -> tuple[dict[str, Any], bytes]:
    """A document that uses most of the format, and its buffer."""
    points = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 1]], "f4")
    faces, weights = np.array([[0, 1, 2], [2, 1, 3]], "u2"), np.eye(4, dtype="f4")
    blobs = [array.tobytes() for array in (points, faces, weights, np.zeros(16, "u1"))]
    blobs += [image("PNG", "RGBA"), DracoPy.encode(points, faces)]
    starts = np.cumsum([0, *map(len, blobs)]).tolist()
    shapes = [(0, 5126, "VEC3", 4), (1, 5123, "SCALAR", 6), (2, 5126, "VEC4", 4), (3, 5121, "VEC4", 4)]
    shapes += [(0, 5126, "VEC2", 4), (2, 5126, "MAT4", 1)]
    accessors = [dict(zip(("bufferView", "componentType", "type", "count"), row, strict=True)) for row in shapes]
    accessors[4]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": 1, "componentType": 5123},
        "values": {"bufferView": 2},
    }
    attributes = {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 4, "COLOR_0": 2, "JOINTS_0": 3, "WEIGHTS_0": 2}
    draco = {"KHR_draco_mesh_compression": {"bufferView": 5, "attributes": {"POSITION": 0}}}
    swapped = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    primitives = [
        {"attributes": attributes, "indices": 1, "material": 0, "targets": [{"POSITION": 0}]},
        {"attributes": {"POSITION": 0}, "mode": 5, "extensions": swapped},
        {"attributes": {"POSITION": 0}, "indices": 1, "extensions": draco},
    ]
    texture = {"index": 0, "texCoord": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}
    pbr = {"baseColorTexture": texture, "baseColorFactor": [1, 1, 1, 0.5], "metallicFactor": 0}
    layers = {
        "ior": {"ior": 1.4},
        "transmission": {"transmissionFactor": 1, "transmissionTexture": texture},
        "volume": {"thicknessFactor": 0.1, "attenuationDistance": 1, "attenuationColor": [1, 0.5, 0]},
        "specular": {"specularFactor": 0.5, "specularColorFactor": [1, 1, 2]},
        "clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 0, "scale": 2}},
        "sheen": {"sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 0.5},
        "iridescence": {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 500},
        "anisotropy": {"anisotropyStrength": 1, "anisotropyRotation": 1},
        "pbrSpecularGlossiness": {"specularFactor": [1, 1, 0], "specularGlossinessTexture": texture},
    }
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    return {
        "asset": {"version": "2.0"},
        "extensionsUsed": [*draco],
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1, 2], "rotation": [0, 0.6, 0, 0.8], "scale": [-1, 1, 2]},
            {"mesh": 0, "skin": 0, "weights": [0.5]},
            {"mesh": 0, "matrix": np.eye(4).ravel().tolist(), "extensions": instancing},
        ],
        "skins": [{"joints": [0], "inverseBindMatrices": 5}],
        "meshes": [{"primitives": primitives}],
        "materials": [
            {"pbrMetallicRoughness": pbr, "normalTexture": {"index": 0, "scale": 1}, "alphaMode": "MASK"},
            {"extensions": {f"KHR_materials_{name}": keys for name, keys in layers.items()}},
        ],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Layered"}]}},
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33648, "magFilter": 9728}],
        "images": [{"bufferView": 4}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteOffset": starts[n], "byteLength": len(b)} for n, b in enumerate(blobs)],
        "buffers": [{"byteLength": starts[-1]}],
    }, b"".join(blobs)


def rigged() -> tuple[dict[str, Any], bytes]:
    """A document with a skin of eight weights, morph targets, and a clip for each interpolation, and its buffer."""
    turns = np.array([[0, 0, 0, 1], [0, 0.6, 0, 0.8], [0.8, 0, 0, 0.6]], "f4")
    arrays = [np.eye(3, dtype="f4"), np.tile(np.array([0, 1, 2, 1], "u1"), (3, 1)), np.full((3, 4), 1 / 8, "f4")]
    arrays += [np.tile(np.eye(4, dtype="f4").ravel(), (3, 1)), np.array([[0], [0.4], [1]], "f4"), turns]
    arrays += [np.tile(turns, (3, 1)), np.linspace(0, 1, 6, dtype="f4")[:, None]]
    starts, types = np.cumsum([0, *(one.nbytes for one in arrays)]).tolist(), {1: "SCALAR", 3: "VEC3", 4: "VEC4"}
    skinning = {"JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 1, "WEIGHTS_1": 2}
    targets = [{"POSITION": 0, "NORMAL": 0}, {"POSITION": 0}]

    def clip(name: str, interpolation: str, *channels: tuple[int, str, int]) -> dict[str, Any]:
        return {
            "name": name,
            "samplers": [{"input": 4, "output": output, "interpolation": interpolation} for *_, output in channels],
            "channels": [{"sampler": n, "target": {"node": c[0], "path": c[1]}} for n, c in enumerate(channels)],
        }

    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"name": "skin", "mesh": 0, "skin": 0},
            {"name": "root", "children": [2], "matrix": np.eye(4).ravel().tolist()},
            {"name": "bone.1", "children": [3], "translation": [0, 1, 0]},
            {"name": "bone.2", "mesh": 0, "scale": [1, 2, 1]},
        ],
        "skins": [{"joints": [1, 2, 3], "inverseBindMatrices": 3}],
        "meshes": [
            {
                "primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0} | skinning, "targets": targets}],
                "weights": [0, 0.5],
            }
        ],
        "animations": [
            clip("Step", "STEP", (2, "translation", 0), (3, "scale", 0)),
            clip("Linear", "LINEAR", (1, "rotation", 5), (0, "weights", 7)),
            clip("Cubic", "CUBICSPLINE", (2, "rotation", 6)),
        ],
        "accessors": [
            {
                "bufferView": number,
                "componentType": 5126 if one.dtype == "f4" else 5121,
                "type": types.get(one.shape[1], "MAT4"),
                "count": len(one),
            }
            for number, one in enumerate(arrays)
        ],
        "bufferViews": [{"buffer": 0, "byteOffset": starts[n], "byteLength": a.nbytes} for n, a in enumerate(arrays)],
        "buffers": [{"uri": "rigged.bin", "byteLength": starts[-1]}],
    }, b"".join(one.tobytes() for one in arrays)


def rigged_files() -> dict[str, bytes]:
    document, buffer = rigged()
    return {"rigged.gltf": json.dumps(document).encode(), "rigged.bin": buffer}


def originals() -> list[tuple[str, bytes, str]]:
    """Each file's name and content, and a scene that uses it."""
    pillow_heif.register_heif_opener()
    document, buffer = gltf()
    text = json.dumps(document).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    document["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(buffer).decode()
    rows = [(0, 0, 0, 255, 0, 0), (1, 0, 0, 0, 9, 0), (1, 1, 0, 0, 0, 9), (0, 1, 1, 9, 9, 9)]
    polygons = (3, 0, 1, 2, 4, 0, 1, 2, 3)
    packed = b"".join(struct.pack("<3f3B", *row) for row in rows) + struct.pack("<B3iB4i", *polygons)
    written = "\n".join(" ".join(map(str, row)) for row in (*rows, polygons))
    meshes = [
        ("a.glb", struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks),
        *[("a.gltf", json.dumps(document).encode())] * 3,
        *[("a.obj", OBJ.encode()), ("a.svg", SVG.encode())] * 2,
        ("a.ply", PLY.format("binary_little_endian").encode() + packed),
        ("a.ply", (PLY.format("ascii") + written).encode()),
        ("a.stl", STL.encode()),
        ("a.stl", bytes(80) + struct.pack("<I12fH", 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0)),
        ("a.png", image("PNG", "I;16")),
        ("a.png", image("PNG", "P")),
        ("a.jpg", image("JPEG", "CMYK")),
        ("a.webp", image("WEBP", "RGBA")),
        ("a.avif", image("AVIF", "RGBA")),
        ("a.heic", image("HEIF", "RGBA")),
        ("a.heic", image("HEIF", "I;16")),
    ]
    panorama = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 8\n" + (b"\2\2\0\x08" + b"\x84\x80\4\1\2\3\x81" * 4) * 4
    panoramas = [
        ("a.hdr", panorama),
        ("a.exr", exr(compression=OpenEXR.PIZ_COMPRESSION)),
        ("a.exr", exr(type=OpenEXR.tiledimage, tiles=OpenEXR.TileDescription())),
    ]
    return [
        *[(name, data, f"objects: {{a: {{mesh: {name}}}}}") for name, data in meshes],
        *[("a.bin", buffer, "objects: {a: {mesh: b.gltf}}")] * 2,
        *[(name, data, POSED) for name, data in rigged_files().items()] * 2,
        *[("scene.yaml", POSED.encode(), POSED)] * 2,
        ("a.mtl", MTL.encode(), "objects: {a: {mesh: a.obj}}"),
        *[(name, data, f"{{environment: {name}, objects: {{a: {{mesh: box}}}}}}") for name, data in panoramas],
        ("a.ttf", default_font(), "objects: {a: {mesh: {text: Ag, font: a.ttf}}}"),
        *[("a.glsl", EFFECT.encode(), "objects: {a: {mesh: box, effects: [a.glsl]}}")] * 2,
        ("a.frag", SHADERTOY.encode(), "background: {shader: a.frag}"),
        *[("scene.yaml", SCENE.encode(), "")] * 8,
        *[(name, text.encode(), f"table: {name}\n{WITH_VARIABLES}") for name, text in TABLES.items()],
        ("scene.yaml", f"table: [{{id: a, place: A, tint: red}}, {{n: 2}}]\n{WITH_VARIABLES}".encode(), ""),
        *fuzz_media.originals(),
        *fuzz_examples.originals(),
    ]


def mutated(data: bytes, chance: random.Random) -> bytes:
    words, lines, at = (
        list(re.finditer(rb"[\w.%-]+", data[:20_000])),
        data.split(b"\n"),
        chance.randrange(len(data) + 1),
    )
    roll = chance.random()
    if data.startswith(b'{"') and roll < 0.8:
        return _with_other_value(data, chance)
    if data.isascii() and words and roll < 0.75:
        numerals = [word for word in words if word[0][-1:].isdigit()]
        word = chance.choice(numerals if numerals and roll < 0.5 else words)
        other = chance.choice(WORDS).encode() if chance.random() < 0.7 else chance.choice(words)[0]
        return data[: word.start()] + other + data[word.end() :]
    if data.isascii() and roll < 0.88:
        lines[chance.randrange(len(lines))] = chance.choice([b"", chance.choice(lines)])
        return b"\n".join(lines)
    at = chance.choice([at, at % 400])  # headers are where the counts are
    patch = chance.choice([chance.randbytes(1), chance.randbytes(1), chance.randbytes(4), b"\xff" * 4, bytes(4)])
    rests = [patch + data[at + len(patch) :]] * 6 + [b"", data[at + 1 :], patch + data[at:]]
    return data[:at] + chance.choice(rests)


def _with_other_value(data: bytes, chance: random.Random) -> bytes:
    try:
        containers = [json.loads(data)]
    except ValueError:
        return data
    slots = []
    for container in containers:
        for key in container if isinstance(container, dict) else range(len(container)):
            slots.append((container, key))
            containers += [container[key]] if isinstance(container[key], dict | list) else []
    container, key = chance.choice(slots)
    container[key] = chance.choice(VALUES)
    return json.dumps(containers[0]).encode()


def write_case(folder: Path, original: tuple[str, bytes, str], chance: random.Random) -> None:
    name, data, scene = original
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        data = mutated(data, chance)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    companions = {"a.obj": OBJ.encode(), "a.mtl": MTL.encode(), "a.png": image("PNG", "RGB")}
    if name == "a.bin":
        companions["b.gltf"] = json.dumps(gltf()[0] | {"buffers": [{"uri": name}]}).encode()
    if scene == POSED:
        companions |= rigged_files()
    companions |= fuzz_media.companions(scene) | fuzz_examples.companions(scene)
    for file, content in (companions | {"scene.yaml": scene.encode(), name: data}).items():
        (folder / file).write_bytes(content)


def pose_objects(stage: Stage) -> None:
    """Posing needs no OpenGL, so every case can afford it."""
    for item in stage.objects.values():
        if item.mesh and item.posing:
            for time in (0.3, 0.6):
                Poser(item, 1).at(Instant(stage.timeline(), time)).of(item.mesh)


def work(pipe: Connection, folder: Path) -> None:
    """Answers each request with an outcome, and a traceback if that is a fault."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    warnings.simplefilter("error", RuntimeWarning)
    drawing._SIDES, textures._DETAIL_SIDE = (200, 400), 800  # at full size a drawing would take seconds for each case
    while True:
        render = pipe.recv()
        try:
            document = Document.open(folder / "scene.yaml", Files([folder]))
            for clip in read_clips(document) if document.table() else ():
                assert clip.scene or clip.problems
            scene = document.scene()
            pickle.dumps(scene)
            for stage in (part for part in scene.walk() if isinstance(part, Stage)):
                pose_objects(stage)
            if render:
                source = open_source(scene, (32, 24))
                for number in {0, source.timeline.frames // 3}:  # the second is in a transition, or later in a video
                    source.frame(number)
                if has_sound(scene) and source.timeline.frames < 1000:
                    write_wav(scene, folder / "mix.wav")
            pipe.send(("rendered" if render else "read", ""))
        except InputError as error:
            pipe.send(("refused", "") if str(error) else ("refused without a message", "InputError"))
        except Exception as error:
            place = [frame for frame in traceback.extract_tb(error.__traceback__) if "vfxrender" in frame.filename][-1:]
            where = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in place)
            pipe.send((type(error).__name__ + where, traceback.format_exc()))


class Worker:
    """A process of its own, so that a hang or a crash in a C library ends only one case."""

    def __init__(self, folder: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=work, args=(far_end, folder), daemon=True)
        self.process.start()

    def attempt(self, render: bool, timeout: float) -> tuple[str, str]:
        self.pipe.send(render)
        try:
            outcome = self.pipe.recv() if self.pipe.poll(timeout) else ("hang", f"no answer in {timeout} s")
        except (EOFError, ConnectionError):
            outcome = "crash", "the process died"
        if outcome[0] in ("hang", "crash"):
            self.process.kill()
            self.process.join()
        return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=[""], help="how the names of the files end, such as .svg .mp4")
    parser.add_argument("--render", type=float, default=0.03, help="the share of cases that also draw a frame")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for one case")
    parser.add_argument("--keep", type=Path, default=Path("out/fuzz"), help="where failed cases go")
    options = parser.parse_args()
    pool = [original for original in originals() if original[0].endswith(tuple(options.only))]
    outcomes, faults = Counter[str](), 0
    with tempfile.TemporaryDirectory() as scratch:
        worker = Worker(folder := Path(scratch, "case"))
        for number in range(options.count):
            chance = random.Random(f"{options.seed}:{number}")
            write_case(folder, original := chance.choice(pool), chance)
            outcome, detail = worker.attempt(chance.random() < options.render, options.timeout)
            outcomes[outcome] += 1
            faults += bool(detail)
            if detail and outcomes[outcome] <= 3:
                kept = shutil.copytree(folder, options.keep / f"{options.seed}-{number}", dirs_exist_ok=True)
                (kept / "fault.txt").write_text(detail)
                print(f"{kept}: {original[0]}: {outcome}: {detail.splitlines()[-1][:160]}", flush=True)
            if not worker.process.is_alive():
                worker = Worker(folder)
        worker.process.kill()
    print(", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common()))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
