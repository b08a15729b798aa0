"""Small glTF models that move, for the tests of posing."""

import numpy as np
from assets.test_gltf import Gltf

HALF = np.sqrt(0.5)
STILL, QUARTER_ABOUT_Z = [0, 0, 0, 1], [0, 0, HALF, HALF]


def floats(values):
    return np.array(values, "f4")


def animate(gltf, node, path, times, values, interpolation="LINEAR", name="Move", **accessor):
    """Adds a channel to the clip of that name, which is made if it is new."""
    clips = gltf.setdefault("animations", [])
    if not any(clip["name"] == name for clip in clips):
        clips.append({"name": name, "samplers": [], "channels": []})
    clip = next(clip for clip in clips if clip["name"] == name)
    values = values if isinstance(values, np.ndarray) else floats(values)
    keys = {"input": gltf.accessor(floats(times)), "output": gltf.accessor(values, **accessor)}
    clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
    clip["samplers"].append(keys | {"interpolation": interpolation})
    return gltf


def skin(gltf, joints, weights, nodes, origins):
    """Binds the mesh to `nodes`, which rest at `origins`. `joints` and `weights` have 4 or 8 columns."""
    for number in range(joints.shape[1] // 4):
        columns = slice(4 * number, 4 * number + 4)
        gltf.attributes[f"JOINTS_{number}"] = gltf.accessor(joints[:, columns].astype("u2"))
        gltf.attributes[f"WEIGHTS_{number}"] = gltf.accessor(floats(weights[:, columns]))
    binds = np.tile(np.eye(4, dtype="f4"), (len(nodes), 1, 1))
    binds[:, 3, :3] = -floats(origins)  # the file has matrices by columns
    gltf["skins"] = [{"joints": list(nodes), "inverseBindMatrices": gltf.accessor(binds)}]
    gltf["nodes"][0]["skin"] = 0
    return gltf


def arm():
    """A strip that stands 2 high and faces +z. In a second, its upper half swings a quarter turn to -x."""
    points = floats([[x, y, 0] for y in (0, 0.5, 1, 1.5, 2) for x in (-0.1, 0.1)])
    gltf = Gltf(points)
    faces = [[low + step for step in corners] for low in (0, 2, 4, 6) for corners in ((0, 1, 2), (1, 3, 2))]
    gltf.primitive["indices"] = gltf.accessor(np.array(faces, "u2").ravel())
    gltf.attributes["NORMAL"] = gltf.accessor(floats([[0, 0, 1]] * 10))
    gltf["nodes"] = [
        {"name": "sleeve", "mesh": 0},
        {"name": "shoulder", "children": [2]},
        {"name": "elbow", "translation": [0, 1, 0], "children": [3]},
        {"name": "hand.L", "translation": [0, 1, 0]},
    ]
    gltf["scenes"] = [{"nodes": [0, 1]}]
    upper = np.clip(points[:, 1] - 0.5, 0, 1)
    weights = np.c_[1 - upper, upper, 0 * upper, 0 * upper]
    skin(gltf, np.tile([0, 1, 0, 0], (10, 1)), weights, [1, 2, 3], [[0, 0, 0], [0, 1, 0], [0, 2, 0]])
    return animate(gltf, 2, "rotation", [0, 1], [STILL, QUARTER_ABOUT_Z], name="Bend")


def cart():
    """Squares of side 0.5 that face +z: a `body` at the origin, and under it wheels at x = -1 and x = 1."""
    gltf = Gltf(floats([[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0]]) / 4, mode=5)
    gltf["nodes"] = [
        {"name": "body", "mesh": 0, "children": [1, 2]},
        {"name": "wheel.001", "mesh": 0, "translation": [-1, 0, 0]},
        {"name": "wheel.002", "mesh": 0, "translation": [1, 0, 0]},
    ]
    return gltf


def saved(gltf, folder, name="model.glb"):
    (folder / name).write_bytes(gltf.binary())
    return str(folder / name)
