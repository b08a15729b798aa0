"""Models, rigs and animates the example scenes' fox: python scripts/creature.py

Its skin is the zero level of a signed distance field. It faces +z, stands on y = 0, and no joint is turned at rest.
"""

import io
import json
import struct
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import unit

Field = Callable[[Floats], Floats]  # from points to their signed distances
Vector = tuple[float, float, float] | Floats
SIDES = {"L": 1, "R": -1}

# The skeleton: each joint's parent and origin, parents first.

JOINTS: dict[str, tuple[str, Vector]] = {
    "hips": ("", (0, 0.39, -0.15)),
    "chest": ("hips", (0, 0.4, 0.02)),
    "head": ("chest", (0, 0.53, 0.21)),
    "scarf.1": ("chest", (0.1, 0.54, 0.07)),
    "scarf.2": ("scarf.1", (0.15, 0.56, -0.04)),
    "tail.1": ("hips", (0, 0.44, -0.27)),
    "tail.2": ("tail.1", (0, 0.49, -0.41)),
    "tail.3": ("tail.2", (0, 0.55, -0.56)),
    "tail.4": ("tail.3", (0, 0.61, -0.7)),
}
for side, x in SIDES.items():
    JOINTS |= {
        f"ear.{side}": ("head", (0.115 * x, 0.77, 0.27)),
        f"eye.{side}": ("head", (0.093 * x, 0.683, 0.432)),
        f"arm.{side}": ("chest", (0.085 * x, 0.36, 0.14)),
        f"forearm.{side}": (f"arm.{side}", (0.088 * x, 0.205, 0.11)),
        f"hand.{side}": (f"forearm.{side}", (0.088 * x, 0.05, 0.14)),
        f"thigh.{side}": ("hips", (0.09 * x, 0.37, -0.19)),
        f"shin.{side}": (f"thigh.{side}", (0.102 * x, 0.21, -0.135)),
        f"foot.{side}": (f"shin.{side}", (0.1 * x, 0.055, -0.21)),
    }
AT = {name: np.array(origin, float) for name, (_, origin) in JOINTS.items()}
LEGS = {"hand": ("arm", "forearm", -1), "foot": ("thigh", "shin", 1)}  # a knee bends forward and an elbow back


# The shapes.


def egg(center: Vector, radii: Vector) -> Field:
    def field(points: Floats) -> Floats:
        local = (points - center) / radii + 1e-9
        length = np.linalg.norm(local, axis=-1)
        return length * (length - 1) / np.linalg.norm(local / radii, axis=-1)

    return field


def limb(start: Vector, end: Vector, first: float, last: float) -> Field:
    """A capsule whose radius goes from `first` to `last`."""

    def field(points: Floats) -> Floats:
        way = np.subtract(end, start)
        share = np.clip((points - start) @ way / (way @ way), 0, 1)
        return np.linalg.norm(points - start - share[..., None] * way, axis=-1) - first - share * (last - first)

    return field


def smooth_min(a: Floats, b: Floats, width: float) -> Floats:
    return np.minimum(a, b) - np.maximum(width - np.abs(a - b), 0) ** 2 / (4 * width)


def union(width: float, *fields: Field) -> Field:
    return lambda points: reduce(partial(smooth_min, width=width), (field(points) for field in fields))


def mirrored(field: Field) -> Field:
    return lambda points: field(np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1))


FLESH = {
    "hips": egg((0, 0.39, -0.14), (0.135, 0.135, 0.17)),
    "chest": union(0.05, egg((0, 0.39, 0.08), (0.14, 0.15, 0.18)), limb((0, 0.42, 0.14), AT["head"], 0.11, 0.1)),
    "head": union(
        0.05,
        egg((0, 0.665, 0.3), (0.19, 0.165, 0.17)),
        mirrored(limb((0.1, 0.61, 0.32), (0.235, 0.585, 0.27), 0.08, 0.018)),
        limb((0, 0.612, 0.42), (0, 0.612, 0.535), 0.072, 0.034),
    ),
    "tail.1": limb(AT["tail.1"], AT["tail.2"], 0.04, 0.085),
    "tail.2": limb(AT["tail.2"], AT["tail.3"], 0.085, 0.12),
    "tail.3": limb(AT["tail.3"], AT["tail.4"], 0.12, 0.09),
    "tail.4": limb(AT["tail.4"], (0, 0.69, -0.85), 0.09, 0.016),
}
for side in SIDES:
    for (paw, (upper, lower, _)), girth in zip(LEGS.items(), (0.066, 0.09), strict=True):
        top, knee, ankle = (AT[f"{name}.{side}"] for name in (upper, lower, paw))
        FLESH[f"{upper}.{side}"] = limb(top, knee, girth, 0.045)
        FLESH[f"{lower}.{side}"] = limb(knee, ankle, 0.045, 0.036)
        FLESH[f"{paw}.{side}"] = egg((ankle[0], 0.036, ankle[2] + 0.022), (0.048, 0.036, 0.064))


def body(points: Floats) -> Floats:
    def joined(width: float, *names: str) -> Field:
        return union(width, *(field for name, field in FLESH.items() if name.startswith(names)))

    legs = joined(0.015, "arm", "forearm", "hand", "thigh", "shin", "foot")
    return union(0.045, joined(0.07, "hips", "chest", "head"), brush, legs)(points)


def brush(points: Floats) -> Floats:
    """The tail as one smooth shape. Its pieces in `FLESH` only divide it among its joints."""
    way = np.subtract((0, 0.675, -0.85), AT["tail.1"])
    share = np.clip((points - AT["tail.1"]) @ way / (way @ way), 0, 1)
    radius = 0.045 - 0.025 * share + 0.095 * np.sin(np.pi * share**1.15)
    return np.linalg.norm(points - AT["tail.1"] - share[..., None] * way, axis=-1) - radius


def ear_space(points: Floats) -> Floats:
    """Gives how far across an ear, up it and out of its front each point lies."""
    up = unit(np.array([0.46, 1, -0.06]))
    across = unit(np.cross(up, [0.3, 0, 1]))
    left = np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)
    return (left - AT["ear.L"]) @ np.array([across, up, np.cross(across, up)]).T


def ear_hollow(points: Floats) -> Floats:
    return limb((0, 0.06, 0.062), (0, 0.18, 0.03), 0.058, 0.01)(ear_space(points) * [1, 1, 1.1])


def ears(points: Floats) -> Floats:
    cone = limb((0, 0.04, 0), (0, 0.24, 0), 0.096, 0.026)
    return -smooth_min(-cone(ear_space(points) * [1, 1, 1.5]) / 1.2, ear_hollow(points), 0.03)


def collar(points: Floats) -> Floats:
    axis, local = unit(np.array([0, 1, 0.75])), points - (0, 0.492, 0.185)
    along = local @ axis
    return np.hypot(np.linalg.norm(local - along[..., None] * axis, axis=-1) - 0.128, 0.8 * along) - 0.032


def ribbon(start: Vector, end: Vector, first: float, last: float) -> Field:
    """A limb that is squeezed from above."""
    squeeze = np.array([1, 2, 1])
    return lambda points: limb(start * squeeze, end * squeeze, first, last)(points * squeeze) / 1.5


CLOTH = {
    "chest": union(0.02, collar, egg(AT["scarf.1"], (0.04, 0.04, 0.04))),
    "scarf.1": ribbon(AT["scarf.1"], AT["scarf.2"], 0.028, 0.045),
    "scarf.2": ribbon(AT["scarf.2"], (0.19, 0.56, -0.17), 0.045, 0.05),
}


def markings(points: Floats) -> Floats:
    """Gives the distances to the cream and to the dark markings. As UVs they keep those edges sharp on few vertices."""
    x, y, z = np.abs(points.T[0]), *points.T[1:]
    mask = np.maximum(y - 0.612 - 0.05 * np.sin(np.clip(x / 0.2, 0, 1) * 2.2) ** 2, np.maximum(0.24 - z, 0.5 - y))
    bib = union(0.05, egg((0, 0.43, 0.25), (0.1, 0.17, 0.13)), egg((0, 0.24, 0), (0.06, 0.075, 0.26)))(points)
    tip = z - 0.4 * (y - 0.6) + 0.68 + 0.018 * np.cos(6 * np.arctan2(x, y - 0.6))
    brows = mirrored(egg((0.075, 0.755, 0.425), (0.03, 0.016, 0.04)))(points)
    inner_ear = np.maximum(ear_hollow(points) - 0.005, 0.008 - FLESH["head"](points))
    dark = np.minimum(y - 0.16, np.where(z > 0, 0.185 - ear_space(points)[:, 1], 1))
    return np.c_[np.min([mask, bib, tip, brows, inner_ear], axis=0), dark]


def coat() -> bytes:
    """The texture that `markings` looks up."""
    inside = np.clip((32 - np.arange(64) - 0.5) / 3 + 0.5, 0, 1)[:, None]
    orange, cream, dark = np.array([(214, 100, 22), (255, 241, 220), (66, 40, 36)])
    colors = orange + (cream - orange) * inside[None]
    Image.fromarray((colors + (dark - colors) * inside[:, None]).astype("u1")).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


# From fields to skinned meshes.


def gradient(field: Field, points: Floats) -> Floats:
    return np.stack([field(points + step) - field(points - step) for step in 0.002 * np.eye(3)], axis=-1) / 0.004


def surface_net(field: Field, cell: float) -> tuple[Floats, Ints]:
    """Puts a quad across each edge of a grid that the surface crosses, then relaxes the quads onto the surface."""

    def grid(low: Floats, high: Floats, step: float) -> Floats:
        return np.stack(np.meshgrid(*map(np.arange, low, high, [step] * 3), indexing="ij"), axis=-1)

    coarse = grid(np.full(3, -1.2), np.full(3, 1.2), 0.04)
    near = coarse[field(coarse) < 0.04]
    nodes = grid(low := near.min(axis=0) - 0.05, near.max(axis=0) + 0.05, cell)
    inside, quads = field(nodes) < 0, []
    for axis in range(3):
        u, v = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        edges = np.argwhere(inside != np.roll(inside, -1, axis))
        corners = edges[:, None] - [u + v, v, 0 * u, u]
        quads.append(np.where(inside[*edges.T][:, None, None], corners, corners[:, ::-1]))
    cells, corners = np.unique(np.concatenate(quads).reshape(-1, 3), axis=0, return_inverse=True)
    points, faces = low + (cells + 0.5) * cell, corners.reshape(-1, 4)
    for step in range(6):
        points = relaxed(points, faces) if step < 3 else points
        slope = gradient(field, points)
        points = points - slope * (field(points) / np.maximum((slope**2).sum(axis=1), 0.3))[:, None]
    return points, faces


def relaxed(values: Floats, quads: Ints) -> Floats:
    """Gives each vertex the mean of the quads round it."""
    total = np.zeros_like(values)
    np.add.at(total, quads, values[quads].mean(axis=1, keepdims=True))
    return total / np.bincount(quads.ravel())[:, None]


class Skin(NamedTuple):
    """A mesh of the model. Each vertex follows the joints whose `owners` fields it is nearest to."""

    name: str
    material: str
    field: Field
    cell: float
    owners: dict[str, Field]

    def arrays(self) -> tuple[dict[str, np.ndarray], Ints]:
        points, quads = surface_net(self.field, self.cell)
        distances = np.stack([field(points) for field in self.owners.values()], axis=1)
        weights = np.exp((distances.min(axis=1, keepdims=True) - distances) / 0.012)
        for _ in range(6):
            weights = relaxed(weights / weights.sum(axis=1, keepdims=True), quads)
        weights = np.pad(weights, ((0, 0), (0, 3)))
        order = np.argsort(-weights, axis=1, kind="stable")[:, :4]
        running = np.take_along_axis(weights, order, 1).cumsum(axis=1)
        codes = np.diff(np.rint(255 * running / running[:, -1:]), prepend=0).astype("u1")
        joints = np.array([*map(list(JOINTS).index, self.owners), 0, 0, 0], "u1")[order] * (codes > 0)
        attributes = {"POSITION": points.astype("f4"), "NORMAL": unit(gradient(self.field, points)).astype("f4")}
        if self.material == "fur":
            attributes["TEXCOORD_0"] = (65535 * np.clip(0.5 + markings(points) / 0.16, 0.02, 0.98)).astype("u2")
        return attributes | {"JOINTS_0": joints, "WEIGHTS_0": codes}, quads[:, [0, 1, 2, 0, 2, 3]].ravel()


def pair(joint: str) -> dict[str, Field]:
    return {f"{joint}.{side}": egg(AT[f"{joint}.{side}"], (0.05, 0.05, 0.05)) for side in SIDES}


GLINTS = [egg(AT[f"eye.{side}"] + (0.006 * x + 0.007, 0.018, 0.024), np.full(3, 0.011)) for side, x in SIDES.items()]
SKINS = [
    Skin("body", "fur", body, 0.026, FLESH),
    Skin("ears", "fur", ears, 0.017, pair("ear")),
    Skin("eyes", "glossy", mirrored(egg(AT["eye.L"], (0.033, 0.044, 0.032))), 0.013, pair("eye")),
    Skin("glints", "glint", union(0.001, *GLINTS), 0.008, pair("eye")),
    Skin("nose", "glossy", egg((0, 0.63, 0.562), (0.031, 0.023, 0.022)), 0.011, {"head": FLESH["head"]}),
    Skin("scarf", "cloth", union(0.012, *CLOTH.values()), 0.019, CLOTH),
]


# The clips. Each is a function from the phase of its cycle to a pose.


class Pose:
    """Where the hips are, how each joint is turned under its parent, and how far the eyes are open."""

    def __init__(self, rise: float, surge: float = 0) -> None:
        self.hips, self.eyes = AT["hips"] + (0, rise, surge), 1.0
        self.turns = {name: np.zeros(3) for name in JOINTS}
        """Radians of pitch (the nose goes down), yaw and roll."""

    def turn(self, joint: str, pitch: float = 0, yaw: float = 0, roll: float = 0) -> None:
        self.turns[joint] += np.radians([pitch, yaw, roll])

    def plant(self, joint: str, ahead: float, lift: float, curl: float = 0) -> None:
        """Two-bone inverse kinematics, seen from the side, where a point is the complex number y + iz."""
        paw, side = joint.split(".")
        upper, lower = (f"{name}.{side}" for name in LEGS[paw][:2])
        rest = {name: complex(*origin[1:]) for name, origin in AT.items()}
        top, pitch, above = complex(*self.hips[1:]), self.turns["hips"][0], "hips"
        if paw == "hand":
            top += (rest["chest"] - rest["hips"]) * np.exp(1j * pitch)
            pitch, above = pitch + self.turns["chest"][0], "chest"
        top += (rest[upper] - rest[above]) * np.exp(1j * pitch)
        first, second, way = rest[lower] - rest[upper], rest[joint] - rest[lower], rest[joint] + lift + 1j * ahead - top
        way *= min(1, 0.99 * (abs(first) + abs(second)) / abs(way))
        bend = np.arccos((abs(first) ** 2 + abs(way) ** 2 - abs(second) ** 2) / (2 * abs(first) * abs(way)))
        knee = way / abs(way) * abs(first) * np.exp(-1j * LEGS[paw][2] * bend)
        angles = [pitch, np.angle(knee / first), np.angle((way - knee) / second), np.radians(curl)]
        for name, angle in zip((upper, lower, joint), np.diff(angles), strict=True):
            self.turns[name][0] = angle

    def step(self, joint: str, phase: float, duty: float, sweep: float, lift: float) -> None:
        """A paw is down for `duty` of the cycle, and passes back by `sweep` at an even pace, so it never slides."""
        if (phase := phase % 1) < duty:
            return self.plant(joint, sweep * (0.5 - phase / duty), 0)
        t = (phase - duty) / (1 - duty)
        carried = 0.8 * sweep / duty * (1 - duty) * t * (1 - t) * (1 - 2 * t)
        ahead = sweep * (3 * t**2 - 2 * t**3 - 0.5) - carried
        self.plant(joint, ahead, lift * np.sin(np.pi * t) ** 0.9, 150 * np.sin(np.pi * t) * (0.8 - t))

    def quaternion(self, joint: str) -> Floats:
        (sx, sy, sz), (cx, cy, cz) = np.sin(self.turns[joint] / 2), np.cos(self.turns[joint] / 2)
        x, y = cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz
        return np.array([x, y, cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz])


def wave(phase: float) -> float:
    """It peaks at 0."""
    return float(np.cos(2 * np.pi * phase))


def run(phase: float) -> Pose:
    """A gallop at 2.4 units a second: the hind paws push off, it flies stretched out, lands in front and gathers."""
    pose = Pose(-0.012 + 0.055 * wave(phase - 0.36), 0.02 * wave(phase - 0.85))
    rocking, arch = 12 * wave(phase - 0.66), 13 * wave(phase - 0.88)
    pose.turn("hips", rocking - arch)
    pose.turn("chest", 2 * arch)
    pose.turn("head", 6 - 0.85 * (rocking + arch) + 4 * wave(phase - 0.9), roll=3 * wave(phase))
    for joint, lands in {"foot.L": -0.05, "foot.R": 0.03, "hand.R": 0.49, "hand.L": 0.58}.items():
        pose.step(joint, phase - lands, duty=0.22, sweep=0.264, lift=0.15)
    # What is loose follows late, and later toward its tip.
    pose.turn("tail.1", -10 - 0.6 * (rocking - arch))
    for n in range(1, 5):
        pose.turn(f"tail.{n}", 12 * wave(phase - 0.55 - 0.12 * n), 4 * wave(phase - 0.15 * n))
    for n in (1, 2):
        pose.turn(f"scarf.{n}", 9 - arch / n + 13 * n * wave(2 * phase - 0.25 * n), 8 * wave(phase - 0.2 * n))
    for side, x in SIDES.items():
        pose.turn(f"ear.{side}", -17 + 14 * wave(phase - 0.02 * x), roll=-5 * x * wave(phase - 0.1))
    return pose


def walk(phase: float) -> Pose:
    """A trot at 0.48 units a second."""
    pose = Pose(-0.03 + 0.01 * wave(2 * phase - 0.5))
    pose.turn("head", 2.5 * wave(2 * phase - 0.2), roll=5 * wave(phase))
    for joint, lands in {"foot.L": 0, "hand.R": 0.04, "foot.R": 0.5, "hand.L": 0.54}.items():
        pose.step(joint, phase - lands, duty=0.5, sweep=0.24, lift=0.075)
    for n in range(1, 5):
        pose.turn(f"tail.{n}", 6, 10 * wave(phase - 0.12 * n))
    for side in SIDES:
        pose.turn(f"ear.{side}", 5 * wave(2 * phase - 0.35))
    pose.turn("scarf.1", -22 + 5 * wave(2 * phase), -20)
    pose.turn("scarf.2", -25 + 8 * wave(2 * phase - 0.25))
    return pose


def idle(phase: float) -> Pose:
    """It breathes, wags, cocks its head, flicks an ear and blinks."""

    def pulse(at: float, width: float) -> float:
        return float(np.exp(-(((phase - at) / width) ** 2)))

    pose = Pose(-0.008 + 0.005 * wave(2 * phase))
    look = np.tanh(2.5 * wave(phase - 0.25))
    pose.turn("head", -4 + 2 * wave(2 * phase - 0.1), 14 * look, -11 * np.tanh(2.5 * wave(phase - 0.3)))
    pose.turn("ear.L", -25 * pulse(0.3, 0.03), roll=-20 * pulse(0.3, 0.03))
    pose.eyes = 1 - 0.92 * max(pulse(0.5, 0.025), pulse(0.875, 0.025))
    for joint in ("foot.L", "foot.R", "hand.L", "hand.R"):
        pose.plant(joint, 0, 0)
    for n in range(1, 5):
        pose.turn(f"tail.{n}", 9, 13 * wave(4 * phase - 0.12 * n))
    pose.turn("scarf.1", -22, -20)
    pose.turn("scarf.2", -25)
    return pose


CLIPS = {"Run": (run, 0.5, 24), "Walk": (walk, 1, 24), "Idle": (idle, 4, 64)}  # each with its seconds and its keys


# The file.


def materials() -> dict[str, dict[str, Any]]:
    def dielectric(roughness: float, **more: Any) -> dict[str, Any]:
        return {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": roughness, **more}}

    return {
        "fur": dielectric(0.75, baseColorTexture={"index": 0}),
        "glossy": dielectric(0.2, baseColorFactor=[0.012, 0.008, 0.008, 1]),
        "glint": dielectric(1) | {"emissiveFactor": [0.7, 0.7, 0.7]},
        "cloth": dielectric(0.85, baseColorFactor=[0.01, 0.3, 0.42, 1]),
    }


class Buffer:
    """The binary chunk of a glTF file, with its views and accessors."""

    def __init__(self) -> None:
        self.data, self.views, self.accessors = b"", list[dict[str, Any]](), list[dict[str, Any]]()

    def view(self, data: bytes) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def add(self, values: np.ndarray, name: str = "") -> int:
        rows = (values.astype("f4") if values.dtype == float else values).reshape(len(values), -1)
        accessor = {"bufferView": self.view(rows.tobytes()), "count": len(rows)}
        accessor["componentType"] = {"uint8": 5121, "uint16": 5123, "float32": 5126}[rows.dtype.name]
        more: dict[str, Any] = {"type": {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")}
        if name in ("POSITION", "times"):
            more |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        if name in ("TEXCOORD_0", "WEIGHTS_0"):
            more["normalized"] = True
        self.accessors.append(accessor | more)
        return len(self.accessors) - 1


def animation(name: str, buffer: Buffer) -> dict[str, Any]:
    pose_at, seconds, keys = CLIPS[name]
    poses = [pose_at(key % keys / keys) for key in range(keys + 1)]
    tracks = {(joint, "rotation"): np.array([pose.quaternion(joint) for pose in poses]) for joint in JOINTS}
    tracks["hips", "translation"] = np.array([pose.hips for pose in poses])
    tracks |= {(f"eye.{side}", "scale"): np.array([(1, pose.eyes, 1) for pose in poses]) for side in SIDES}
    times = buffer.add(np.linspace(0, seconds, keys + 1), "times")
    targets = [{"node": list(JOINTS).index(joint), "path": path} for joint, path in tracks]
    return {
        "name": name,
        "samplers": [{"input": times, "output": buffer.add(values)} for values in tracks.values()],
        "channels": [{"sampler": number, "target": target} for number, target in enumerate(targets)],
    }


def glb() -> bytes:
    buffer, meshes, nodes = Buffer(), list[dict[str, Any]](), list[dict[str, Any]]()
    for name, (parent, _) in JOINTS.items():
        nodes.append({"name": name, "translation": (AT[name] - AT.get(parent, 0)).round(6).tolist()})
        if parent:
            nodes[list(JOINTS).index(parent)].setdefault("children", []).append(len(nodes) - 1)
    for skin in SKINS:
        attributes, indices = skin.arrays()
        primitive = {"indices": buffer.add(indices.astype("u2")), "material": list(materials()).index(skin.material)}
        accessors = {name: buffer.add(values, name) for name, values in attributes.items()}
        nodes.append({"name": skin.name, "mesh": len(meshes), "skin": 0})
        meshes.append({"primitives": [{"attributes": accessors, **primitive}]})
    inverse_binds = np.tile(np.eye(4), (len(AT), 1, 1))
    inverse_binds[:, 3, :3] = -np.array(list(AT.values()))  # glTF has matrices by columns
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, *range(len(JOINTS), len(nodes))]}],
        "nodes": nodes,
        "meshes": meshes,
        "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": buffer.add(inverse_binds)}],
        "animations": [animation(name, buffer) for name in CLIPS],
        "materials": [{"name": name} | material for name, material in materials().items()],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"minFilter": 9729, "wrapS": 33071, "wrapT": 33071}],
        "images": [{"bufferView": buffer.view(coat()), "mimeType": "image/png"}],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": buffer.data}
    content = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks.items())
    return struct.pack("<4sII", b"glTF", 2, 12 + len(content)) + content


if __name__ == "__main__":
    (Path(__file__).parent.parent / "scenes/assets/fox.glb").write_bytes(glb())
