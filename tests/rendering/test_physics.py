"""Bodies and shards: where a simulation takes them, and what the rest of a scene makes of that."""

import pickle

import numpy as np
import pytest
from support import flat, picture, scene_of, silhouette

from vfxrender.analysis.physics.colliders import Collider
from vfxrender.document.document import Document
from vfxrender.errors import InputError
from vfxrender.gpu.renderer import Renderer
from vfxrender.job.simulations import simulate_ahead
from vfxrender.source import open_source
from vfxrender.world.flights import NO_SIMULATION

FLOOR = {"y": 0}
G = 9.81


class Clip:
    def __init__(self, objects, **keys):
        self.scene = scene_of({"objects": objects, "duration": 2, "size": "64x48", "ground": FLOOR} | keys)
        self.renderer = Renderer(self.scene)
        simulation = self.scene.baked.simulation or NO_SIMULATION
        self.flights, self.breaks = simulation.flights, simulation.breaks

    def ask(self, question, name, time):
        with self.renderer.device.current():
            return getattr(self.renderer.world(time).objects, question)(name)

    def center(self, name, time):
        return self.ask("center", name, time)

    def matrix(self, name, time):
        return self.ask("transform", name, time).world_from_object

    def points(self, name, time):
        return self.ask("shape", name, time).cloud.points


def ball(position, scale=0.4, **physics):
    return {"mesh": "sphere", "scale": scale, "position": position, "physics": physics or True}


def test_a_body_follows_its_keys_and_then_keeps_their_motion():
    moving = {"position": {"expr": ["2 * t", 9, 0]}, "rotation": {"expr": [0, "30 * t", 0]}}
    physics = {"start": 0.5, "velocity": [0, 3, 1], "spin": [0, 60, 0]}
    clip = Clip({"a": {"mesh": "box", "scale": [1, 2, 1], "physics": physics} | moving}, gravity=[0, -4, 0])
    assert clip.center("a", 0.4) == pytest.approx([0.8, 9, 0])
    assert clip.center("a", 1.5) == pytest.approx([3, 9 + 3 - 2, 1], abs=0.01)
    turn = np.radians(15 + 90)
    expected = [[np.cos(turn), 0, np.sin(turn)], [0, 2, 0], [-np.sin(turn), 0, np.cos(turn)]]
    assert clip.matrix("a", 1.5)[:3, :3] == pytest.approx(np.array(expected), abs=0.01)


@pytest.mark.parametrize("bounce", [0, 0.5, 0.8])
def test_a_ball_comes_back_with_its_bounce(bounce):
    heights = Clip({"a": ball([0, 1.2, 0], bounce=bounce)}).flights["a"].poses[:, 0, 1] - 0.2
    assert heights.min() > -0.02
    assert heights[np.argmax(heights < 0.01) :].max() == pytest.approx(bounce**2, abs=0.03)


def test_a_ball_rolls_down_a_displaced_slope_and_stays_on_it():
    hills = {"mesh": "plane", "scale": 12, "rotation": [0, 0, -15], "physics": "solid"}
    hills |= {"effects": [{"displace": {"height": 0.3, "feature_size": 4, "speed": 0}}], "tessellation": 48}
    objects = {"hills": hills, "a": ball([-3, 0, 0], 0.6, bounce=0) | {"rest_on": "hills"}}
    clip = Clip(objects, ground=False)
    end = clip.center("a", 1.9)
    resting = Clip(objects | {"a": {"mesh": "sphere", "scale": 0.6, "position": end.tolist(), "rest_on": "hills"}})
    assert end[0] > -1.5 and end[1] == pytest.approx(resting.center("a", 0)[1], abs=0.02)
    turn = clip.matrix("a", 1.9)[:3, :3] @ np.linalg.inv(clip.matrix("a", 1.85)[:3, :3])
    travel = np.linalg.norm(end - clip.center("a", 1.85))
    assert np.arccos((np.trace(turn) - 1) / 2) * 0.3 == pytest.approx(travel, rel=0.05)


def test_a_stack_lies_still_and_an_overlap_parts_gently():
    stack = {"mesh": "box", "position": [0, 3, 0], "repeat": {"grid": [2, 6, 1], "spacing": 1}, "physics": True}
    clip = Clip({"stack": stack, "a": ball([5, 0.5, 0], 1), "b": ball([5.4, 0.5, 0], 1)}, duration=4)
    poses = clip.flights["stack"].poses
    assert np.abs(poses - poses[0]).max() < 0.03 and len(poses) < 2 * 240
    assert 0.95 < np.linalg.norm(clip.center("a", 3.9) - clip.center("b", 3.9)) < 1.3


@pytest.mark.parametrize("mesh", ["cylinder", "cone", "torus"])
def test_what_stands_on_a_round_face_stays_put(mesh):
    poses = Clip({"a": {"mesh": mesh, "physics": True}}, ground=True).flights["a"].poses
    assert np.abs(poses - poses[0]).max() < 0.005 and len(poses) < 240


@pytest.mark.parametrize("size", [[1, 1, 1], [2, 1, 0.5], [0.5, 3.55, 0.3], [3, 0.2, 1]])
@pytest.mark.parametrize("radius", [0.005, 0.02])
def test_a_rounded_box_lands_on_its_face_and_stays(size, radius):
    box = {"mesh": {"box": size, "radius": radius}, "position": [0, size[1] / 2 + 0.05, 0], "physics": True}
    clip = Clip({"a": box})
    x, y, z = clip.center("a", 1.9)
    assert y == pytest.approx(size[1] / 2, abs=0.01)
    assert np.hypot(x, z) < 0.05, "as it bounces, a tall box shifts by up to 0.03 even with sharp corners"


@pytest.mark.parametrize(
    ("mesh", "stretch"),
    [
        ("cone", [3.3, 3.2, 0.08]),
        ("cone", [2, 0.05, 2]),
        ("cylinder", [2, 0.22, 0.07]),
        ({"box": [2, 1, 1], "radius": 0.005}, [1, 1, 1]),
        ({"box": [0.5, 3.55, 0.3], "radius": 0.005}, [1, 1, 1]),
        ({"box": [2.66, 0.39, 0.42], "radius": 0.001}, [100, 100, 100]),
    ],
)
def test_a_convex_body_weighs_its_volume_and_has_its_centre_of_mass(mesh, stretch):
    mesh = scene_of({"objects": {"a": {"mesh": mesh}}}).objects["a"].mesh
    corners = ((mesh.positions - mesh.box.center) * stretch)[mesh.faces]
    volumes = np.linalg.det(corners) / 6
    found = Collider(mesh, is_exact=False, may_divide=True).shape(np.diag(stretch)).mass_properties(1)
    assert found.mass == pytest.approx(volumes.sum(), rel=0.02)
    center = volumes @ corners.sum(axis=1) / 4 / volumes.sum()
    assert found.local_com.to_ndarray() / stretch == pytest.approx(center / stretch, abs=0.01)


@pytest.mark.parametrize(
    "keys",
    [
        {"mesh": "cylinder", "rotation": [99, 118, 105], "scale": [1.45, 1.01, 0.33]},
        {"mesh": "cone", "rotation": [144, 26, 23], "scale": [2.26, 0.21, 2.43]},
        {"mesh": "cylinder", "rotation": [125, 63, 153], "shatter": {"at": "hit", "shards": 30}},
        {"mesh": "box", "position": [60, 3.5, 0]},
    ],
    ids=range(4),
)
def test_no_tip_or_rim_sinks_into_the_floor(keys):
    clip = Clip({"a": {"position": [0, 3.5, 0], "physics": True} | keys}, duration=7)
    assert clip.points("a", 6.9)[:, 1].min() == pytest.approx(0, abs=0.03)


@pytest.mark.parametrize(
    ("mesh", "scale", "thickness"),
    [
        ("box", [30, 0.1, 30], 0.1),
        ("cylinder", [30, 0.1, 30], 0.1),
        ({"box": [30, 0.2, 30], "radius": 0.02}, 1, 0.2),
    ],
)
def test_a_body_lies_on_a_wide_thin_table_and_not_above_it(mesh, scale, thickness):
    table = {"mesh": mesh, "scale": scale, "position": [0, -thickness / 2, 0], "physics": "solid"}
    clip = Clip({"table": table, "a": {"mesh": "box", "position": [1, 1, 2], "physics": True}}, ground=False)
    assert clip.center("a", 1.9)[1] == pytest.approx(0.5, abs=0.01)


def test_a_body_that_begins_in_the_floor_comes_up():
    clip = Clip(
        {"a": {"mesh": "box", "position": [0, -0.3, 0], "physics": True}, "b": ball([9, 1, 0], 0.2)}, duration=9
    )
    assert clip.center("a", 8.9)[1] == pytest.approx(0.5, abs=0.01)


def test_a_cylinder_rolls_without_bumps():
    wheel = {"mesh": "cylinder", "rotation": [90, 0, 0], "physics": {"velocity": [2, 0, 0], "bounce": 0}}
    poses = Clip({"a": wheel}, ground=True).flights["a"].poses[:, 0]
    assert poses[-1, 0] > 1.5 and np.ptp(poses[:, 1]) < 0.004


@pytest.mark.parametrize("mesh", ["plane", {"box": [1, 0.002, 1]}])
def test_nothing_tunnels(mesh):
    objects = {
        "sheet": {"mesh": mesh, "scale": 4, "physics": "solid"},
        "a": ball([0.1, 2, 0], 0.05, velocity=[0, -300, 0]),
    }
    assert Clip(objects, ground=False, duration=0.3).flights["a"].poses[:, 0, 1].min() > 0


def test_a_solid_keeps_its_hole_and_pushes_as_it_moves():
    ring = {"mesh": "torus", "scale": 3, "position": [0, 1, 0], "physics": "solid"}
    plough = {"mesh": "box", "position": {"expr": ["4 + t", 0.5, 0]}, "physics": "solid"}
    crate = {"mesh": "box", "position": [5.5, 0.5, 0], "physics": True}
    clip = Clip({"ring": ring, "a": ball([0, 3, 0], bounce=0), "plough": plough, "crate": crate})
    assert clip.center("a", 1.9)[1] == pytest.approx(0.2, abs=0.01)
    assert clip.center("crate", 1.9)[0] == pytest.approx(6.9, abs=0.05)


def test_what_is_not_enabled_is_not_hit():
    shelf = {"mesh": "box", "position": [0, 2, 0], "physics": "solid", "enabled": {"keys": {0: True, 1: False}}}
    clip = Clip({"shelf": shelf, "a": ball([0, 2.7, 0], bounce=0)})
    assert [clip.center("a", time)[1] for time in (0.9, 1.9)] == pytest.approx([2.7, 0.2], abs=0.02)


def test_mass_decides_who_gives_way():
    def speed(mass):
        objects = {
            "a": ball([0, 0, 0], velocity=[2, 0, 0], mass=mass, bounce=0),
            "b": ball([1, 0, 0], mass=1, bounce=0),
        }
        clip = Clip(objects, ground=False, gravity=[0, 0, 0])
        return (clip.center("b", 1.5) - clip.center("b", 0.5))[0]

    assert [speed(1), speed(3)] == pytest.approx([1, 1.5], abs=0.02)


def test_pieces_start_in_turn_each_with_its_own_velocity():
    row = {"mesh": "box", "scale": 0.2, "repeat": {"grid": [3, 1, 1], "spacing": 3}, "stagger": 0.5}
    clip = Clip({"row": row | {"physics": {"velocity": {"expr": [0, 0, "i"]}}}}, ground=False)
    points = clip.points("row", 0.8).reshape(3, -1, 3)
    centers = (points.min(axis=1) + points.max(axis=1)) / 2
    expected = [[-0.6, -G / 2 * 0.8**2, 0], [0, -G / 2 * 0.3**2, 0.3], [0.6, 0, 0]]
    assert centers == pytest.approx(np.array(expected), abs=0.01)


def test_letters_fall_onto_the_floor():
    title = {"mesh": {"text": "Lot"}, "position": [0, 2, 0], "split": "letters", "physics": True}
    clip = Clip({"title": title}, duration=3)
    assert clip.points("title", 0.01)[:, 1].min() > 1.4
    assert clip.points("title", 2.9)[:, 1].min() == pytest.approx(0, abs=0.01)


def test_a_body_is_a_parent_a_target_and_a_collider():
    rider = {"mesh": "box", "parent": "a", "position": [0, 2, 0], "scale": 0.5}
    jumper = rider | {"position": [0, 4, 0], "physics": {"start": 0.5}}
    objects = {"a": ball([0, 0, 0], 1, velocity=[3, 0, 0]), "rider": rider, "jumper": jumper}
    clip = Clip(objects, ground=False, gravity=[0, 0, 0], camera={"target": "a", "offset": [0, 0, 5]})
    assert clip.center("rider", 1) == pytest.approx([3, 2, 0], abs=1e-3)
    assert clip.center("jumper", 1) == pytest.approx([3, 4, 0], abs=0.02)
    assert clip.renderer.world(1).view.eye == pytest.approx([3, 0, 5], abs=1e-3)
    assert clip.ask("spheres", "a", 1)[0] == pytest.approx([3, 0, 0, 0.5], abs=1e-3)


WINDOW = {"mesh": {"box": [1, 1, 0.1]}, "position": [0, 0.5, 0], "shatter": {"at": "hit", "shards": 20}}
THROWN = {"pane": WINDOW, "a": ball([0.25, 0.6, 4], 0.3, start=0.2, velocity=[0, 2, -9])}


def test_no_rate_size_or_worker_changes_the_motion(monkeypatch):
    monkeypatch.setenv("VFXRENDER_NO_REUSE", "1")  # or all these scenes would share one simulation
    objects = THROWN | {"pane": WINDOW | {"rotation": {"from": [0, 0, 0], "to": [0, 40, 0]}}}
    one, other = Clip(objects), Clip(objects, fps=47, size="90x200", quality="draft")
    for name in objects:
        assert np.array_equal(one.points(name, 1.5), other.points(name, 1.5))
    scene = Document.open({"size": "64x48", "shots": [{"objects": objects, "ground": FLOOR}]}).scene()
    assert simulate_ahead(scene, "auto") == []
    monkeypatch.setattr("vfxrender.analysis.physics.simulation.simulated", None)
    assert open_source(pickle.loads(pickle.dumps(scene))).frame(9).any()


def test_no_number_of_cores_changes_the_motion(monkeypatch):
    monkeypatch.setenv("VFXRENDER_NO_REUSE", "1")
    heap = {"mesh": "cylinder", "scale": 0.1, "position": [0, 2, 0], "repeat": {"grid": [6, 6, 6], "spacing": 1.1}}
    objects, paths = THROWN | {"heap": heap | {"physics": True}}, []
    for count in (1, 3, 4):
        monkeypatch.setattr("vfxrender.analysis.physics.engine.cores", lambda count=count: count)
        clip = Clip(objects, duration=1.2)
        paths.append((clip.flights["heap"].poses.tobytes(), clip.breaks["pane"].flight.poses.tobytes()))
    assert len(set(paths)) == 1


def test_a_hit_breaks_it_where_it_lands_and_goes_on_through():
    clip = Clip(THROWN, duration=4)
    flight = clip.breaks["pane"].flight
    assert flight.starts[0] == pytest.approx(0.2 + 3.8 / 9, abs=0.01) and clip.center("a", 1.2)[2] < -0.5
    distances = np.linalg.norm(flight.poses[0, :, :2] - [0.25, 0.57], axis=1)
    near, far = np.split(clip.breaks["pane"].shares[np.argsort(distances)], 2)
    assert len(flight.radii) == 20 and near.mean() < 0.7 * far.mean()
    assert np.array_equal(clip.points("pane", 3.6), clip.points("pane", 3.9)), "the heap has settled"
    assert clip.points("pane", 3.9)[:, 1].min() > -0.015
    view = clip.renderer.world(0).view
    assert np.ptp(view.in_picture(clip.points("pane", 0), (64, 48))[:, 1]) > 48 / 3, "the camera frames the pane"


def test_a_fall_or_a_keyed_hammer_is_a_hit_and_resting_is_not():
    def crate(x, y):
        return {"mesh": "box", "position": [x, y, 0], "physics": True, "shatter": {"at": "hit", "shards": 4}}

    hammer = {"mesh": "box", "position": {"expr": [10, "max(6 - 5 * t, 0.8)", 0]}, "physics": "solid"}
    anvil = crate(10, 0.5) | {"physics": False}
    clip = Clip({"dropped": crate(0, 1.5), "resting": crate(-20, 0.5), "anvil": anvil, "hammer": hammer})
    starts = {name: one.flight.starts[0] for name, one in clip.breaks.items()}
    assert starts == pytest.approx({"dropped": (2 / G) ** 0.5, "anvil": 0.9}, abs=0.015)
    assert ["nothing hits" in one and "resting" in one for one in simulate_ahead(clip.scene, "auto")] == [True]


@pytest.mark.parametrize("mesh", ["cylinder", "knot", {"text": "C"}, "plane"])
def test_any_shape_feels_a_hit(mesh):
    item = {"mesh": mesh, "position": [0, 1, 0], "shatter": {"at": "hit", "shards": 3}}
    assert Clip({"a": item | {"physics": True}}, duration=0.6).breaks
    shot = ball([0, 3, 0], 0.8, velocity=[0, -9, 0])
    assert (
        Clip({"a": item, "b": shot}, duration=0.3).breaks
        and Clip({"a": item | {"physics": "solid"}, "b": shot}, duration=0.3).breaks
    )


def test_until_it_breaks_the_picture_is_the_whole_objects():
    whole = {"mesh": {"text": "Hi"}, "material": "gold", "effects": ["twist"]}
    whole["rotation"] = {"from": [0, 0, 0], "to": [0, 60, 0]}
    keys = {"camera": {"position": [0, 0.5, 3], "target": [0, 0, 0]}, "size": "96x64"}
    source = open_source(scene_of({"objects": {"a": whole | {"shatter": {"at": 0.5, "shards": 12}}}} | keys))
    expected = open_source(scene_of({"objects": {"a": whole}} | keys))
    assert np.array_equal(source.frame(5), expected.frame(5))
    assert np.abs(source.frame(7).astype(int) - expected.frame(7)).max() > 100


@pytest.mark.parametrize("force", [1, 3])
def test_force_is_the_speed_in_sizes_a_second(force):
    crate = {"mesh": "box", "scale": 2, "shatter": {"at": 0, "force": force, "shards": 20}}
    poses = Clip({"a": crate}, ground=False, gravity=[0, 0, 0], duration=1).breaks["a"].flight.poses
    assert np.linalg.norm(poses[120, :, :3] - poses[0, :, :3], axis=1).mean() == pytest.approx(force, rel=0.3)


def test_without_force_it_collapses():
    """How far the farthest shard tumbles is chaotic, so the median of several seeds counts."""
    clips = [Clip({"pane": WINDOW | {"shatter": {"at": 0, "force": 0}}}, duration=3, seed=seed) for seed in range(5)]
    heaps = [clip.points("pane", 2.9) for clip in clips]
    assert max(points[:, 1].max() for points in heaps) < 0.5
    assert np.median([np.abs(points).max() for points in heaps]) < 1.6

    def thrown(clip):
        return np.abs(clip.points("pane", 0.06) - clip.points("pane", 0.01)).max()

    assert max(map(thrown, clips)) < 0.03 < thrown(Clip({"pane": WINDOW | {"shatter": {"at": 0}}}))


def test_a_split_text_breaks_where_its_letters_are():
    title = {"mesh": {"text": "ab"}, "split": "letters", "each": {"position": [0, {"expr": "2 * i"}, 0]}}
    clip = Clip({"a": title | {"shatter": {"at": 0.5, "shards": 6}}})
    before, after = (clip.points("a", time) for time in (0.5, 0.501))
    assert np.ptp(after, axis=0) == pytest.approx(np.ptp(before, axis=0), abs=0.02) and np.ptp(after[:, 1]) > 2
    assert clip.points("a", 1.9)[:, 1].max() < 1


def test_a_label_and_a_focus_follow_a_body_and_a_part_of_what_breaks():
    laptop = {"mesh": {"scene": {"background": "red"}, "frame": "laptop"}, "position": [0, 3, 0]}
    clip = Clip({"a": laptop | {"shatter": {"at": 0, "shards": 6}}, "b": ball([3, 3, 0], bounce=0)}, duration=3)
    for name in ("a", "a/keys", "b"):
        assert clip.ask("deformed_center", name, 0)[1] > 2 and clip.ask("deformed_center", name, 2.9)[1] < 1


def test_a_scene_plays_on_shards_by_the_objects_time():
    screen = {"background": {"keys": {0: "red", 0.5: "blue"}, "ease": "step"}}
    card = {"a": {"mesh": {"scene": screen}, "shatter": {"at": 0, "shards": 5, "force": 0.1}}}
    for keys, channels in (({}, [0, 2]), ({"time": {"expr": "1 - t"}}, [2, 0])):
        source = open_source(scene_of(flat(card, size=32, gravity=[0, 0, 0]) | keys))
        assert [source.frame(number)[..., :3].sum(axis=(0, 1)).argmax() for number in (2, 8)] == channels


def test_broken_faces_have_the_colour_inside():
    def greens(**keys):
        crate = {"mesh": "box", "material": {"color": "red", "unlit": True}, "shatter": {"at": 0, "shards": 12} | keys}
        pixels = picture(flat({"a": crate}, height=4, size=64, gravity=[0, 0, 0]), 5)
        return (pixels[..., 1] > 200).sum()

    assert greens() == 0 and greens(inside="#00ff00") > 50


def test_shards_fall_into_one_black_hole():
    hole = {"black_hole": {"position": [2, 1, 0], "progress": {"from": 0, "to": 1, "start": 0.5}}}
    clip = Clip({"pane": WINDOW | {"shatter": {"at": 0, "shards": 8}, "effects": [hole]}})
    assert np.abs(clip.points("pane", 1.89) - [2, 1, 0]).max() < 0.1


def test_a_scenes_time_is_its_objects_alone():
    objects = {"a": ball([0, 9, 0]), "b": {"mesh": "box", "position": {"expr": ["t", 0, "phase"]}}}
    camera = {"position": {"expr": ["t", 1, 9]}, "target": [0, 0, 0]}
    clip = Clip(objects, time={"expr": "1 - t"}, camera=camera, loop="false")
    assert clip.center("a", 0.5)[1] == pytest.approx(9 - G / 8, abs=0.01)
    assert clip.center("b", 0.05) == pytest.approx([0.95, 0, 0.5])
    assert clip.center("b", 1.5) == pytest.approx([0, 0, 0]) and clip.renderer.world(1.5).view.eye[0] == 1.5


def test_the_automatic_camera_frames_what_the_objects_time_shows():
    box = {"mesh": "box", "position": {"keys": {0: [0, 0, 0], 0.2: [3, 0, 0], 0.4: [0, 0, 0], 2: [90, 0, 0]}}}
    clip = Clip({"a": box}, time={"expr": "t / 5"})
    for time in (0, 1):
        columns = clip.renderer.world(time).view.in_picture(clip.points("a", time), (64, 48))[:, 0]
        assert columns.min() > 0 and columns.max() < 64 and np.ptp(columns) > 8


def test_shatter_is_a_transition_and_an_exit():
    transition = {"shatter": {"duration": 1, "shards": 20}}
    shots = [{"background": "red", "duration": 1.5}, {"background": "blue", "transition": transition}]
    source = open_source(Document.open({"shots": shots, "fps": 10, "size": "64x48"}).scene())
    reds = [(source.frame(number)[..., 0] > 100).mean() for number in (5, 6, 10, 14)]
    assert reds[0] == 1 and reds[1] > 0.75 and 0.1 < reds[2] < 0.8 and reds[3] == 0
    layer = {"rect": [400, 400], "color": "white", "exit": {"shatter": {"duration": 0.8, "shards": 20}}}
    source = open_source(scene_of({"layers": {"a": layer}, "background": "black", "size": "64x64"}))
    before, during = silhouette(source.frame(1)), silhouette(source.frame(6))
    assert during[2] < before[2] - 0.1 and during[1] - during[0] > before[1] - before[0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"physics": True, "mesh": None}, "physics needs a mesh"),
        ({"physics": "soft"}, "physics must be solid, true, false or a mapping"),
        ({"physics": True, "rolling": True}, "cannot go with rolling"),
        ({"physics": True, "heading": "path"}, "cannot go with heading"),
        ({"physics": {"mass": 0}}, "mass must be"),
        ({"physics": {"velocity": [1e9, 0, 0]}}, "velocity must be"),
        ({"physics": True, "repeat": {"scatter": 5001}}, "5,001 bodies"),
        ({"physics": True, "repeat": {"scatter": 400, "within": 0}}, "400 of these bodies begin in one place"),
        ({"physics": True, "scale": 1e12}, "so scale it down"),
        ({"shatter": {"shards": 2001}}, "shards must be a whole number from 2 to 2000"),
        ({"shatter": {"at": "hit"}}, "nothing can hit"),
        ({"shatter": {"at": "soon"}}, "at must be hit, or a time"),
        ({"shatter": True, "repeat": {"ring": 3}}, "cannot go with repeat"),
        ({"physics": True, "repeat": {"emit": 3}}, "cannot go with"),
        ({"shatter": True, "effects": ["grass"]}, "cannot go with shatter"),
        ({"shatter": True, "scale": [1, 0, 1]}, "has a scale of 0 at 0.5 s"),
    ],
)
def test_bad_input_is_named(keys, message):
    item = {word: value for word, value in ({"mesh": "box"} | keys).items() if value is not None}
    with pytest.raises(InputError, match=message):
        picture({"objects": {"a": item}})


def test_a_missing_engine_is_named_by_scenes_that_need_it(monkeypatch):
    monkeypatch.setattr("vfxrender.libraries.find_spec", lambda name: None)
    scene_of({"objects": {"a": {"mesh": "box"}}})
    with pytest.raises(InputError, match="need the package rapier3d"):
        scene_of({"objects": {"a": {"mesh": "box", "physics": True}}})


@pytest.mark.parametrize("loop", ["false", "true", "pingpong"])
@pytest.mark.parametrize("time", [{"from": 0, "to": 0.5}, {"keys": {0: 0, 1: 0.5, 2: 0}}, {"expr": "0.5 * sin(3 * t)"}])
def test_slow_motion_simulates_all_that_shows_and_no_more(time, loop):
    whole, slow = (Clip({"a": ball([0, 30, 0])}, loop=loop, **keys).flights["a"].poses for keys in ({}, {"time": time}))
    assert len(whole) == 481 and len(slow) in (121, 122)
    assert np.array_equal(slow, whole[: len(slow)])


@pytest.mark.parametrize("time", [0, -1])
def test_objects_whose_time_never_begins_stay_where_they_are(time):
    clip = Clip({"a": ball([0, 3, 0]), "b": {"mesh": "box", "shatter": {"at": 0}}}, time=time)
    assert clip.center("a", 1.5) == pytest.approx([0, 3, 0]) and not clip.breaks


BREAKING = {"a": {"mesh": "box", "shatter": {"at": 0.1, "shards": 8}}, "b": ball([0, 2, 0])}


def test_a_scene_that_differs_only_round_its_objects_shares_their_simulation(monkeypatch):
    keys = {"camera": {"fov": 20}, "lights": "night", "size": "96x64", "fps": 12, "layers": {"t": {"text": "Hi"}}}
    first, second = Clip(BREAKING), Clip(BREAKING, **keys)
    assert second.breaks is first.breaks
    frame = second.renderer.frame(8)
    monkeypatch.setenv("VFXRENDER_NO_REUSE", "1")
    alone = Clip(BREAKING, **keys)
    assert alone.breaks is not first.breaks and np.array_equal(alone.renderer.frame(8), frame)


@pytest.mark.parametrize(
    "keys",
    [
        {"gravity": [0, -3, 0]},
        {"ground": {"y": -1}},
        {"seed": 2},
        {"duration": 1},
        {"loop": "pingpong"},
        {"time": {"from": 0, "to": 1}},
        {"objects": BREAKING | {"b": ball([0, 2.5, 0])}},
        {"objects": BREAKING | {"a": BREAKING["a"] | {"material": "gold"}}},
    ],
)
def test_what_bodies_or_shards_depend_on_gives_another_simulation(keys):
    first = Clip(BREAKING)
    assert Clip(**{"objects": BREAKING} | keys).breaks is not first.breaks


def test_shards_show_the_inset_of_their_own_scene():
    objects = {"a": BREAKING["a"] | {"material": {"texture": {"scene": {"background": "blue"}}}}}
    first, second = (open_source(scene_of({"objects": objects, "size": "64x48"})) for _ in range(2))
    assert np.array_equal(first.frame(8), second.frame(8))
