import numpy as np
import pytest
from probing import WHITE, effect_file, triangles
from support import flat, picture, scene_of, silhouette

import vfxrender
from vfxrender.errors import InputError
from vfxrender.gpu.gl.device import open_device
from vfxrender.gpu.gl.profile import can_compute
from vfxrender.gpu.growth import roots, strips
from vfxrender.gpu.growth.drawer import GrowthDrawer
from vfxrender.gpu.passes import shadow_maps
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.renderer import Renderer

STILL = {"root_color": "white", "tip_color": "white", "wind": 0, "bend": 0, "near": 1000, "far": 2000}
SOIL = {"color": "black", "unlit": True}


def lawn(more=None, **grass):
    return {"mesh": "plane", "material": SOIL, "effects": [{"grass": STILL | grass}]} | (more or {})


def height_in(pixels, columns=slice(None)):
    """Of the grass in a `flat` scene two units high."""
    rows = np.nonzero(pixels[:, columns, 1] > 60)[0]
    return (100 - rows.min()) / 100 if len(rows) else 0


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        ({"scale": [6, 1, 2], "rotation": [30, 40, 0]}, 12),
        ({"mesh": "sphere", "scale": 2}, 4 * np.pi),  # triangles too small for one blade
        ({"mesh": "box", "effects": [{"spherify": {"progress": 1, "radius": 0.6}}]}, 4 * np.pi * 0.36),
    ],
)
@pytest.mark.parametrize("segments", [1, 4])
def test_density_is_blades_to_a_square_unit_of_the_world(shape, area, segments):
    bare = {"mesh": "plane", "material": SOIL, "effects": []} | shape
    grasses = ({"grass": STILL | {"density": density, "height": 0.1, "segments": segments}} for density in (150, 0))
    lawns = (bare | {"effects": [*bare["effects"], grass]} for grass in grasses)
    with_grass, without = (triangles(flat({"it": it}, height=9, quality="high")) for it in lawns)
    blades = (with_grass - without) / (2 * segments - 1)
    assert blades == pytest.approx(150 * area, rel=0.12 if bare["effects"] else 0.04)


def test_roots_are_spread_evenly_and_the_seed_moves_them():
    def seen(seed):
        field = lawn({"scale": 8}, density=120, height=0.05, width=0.04, bend=1.5)
        return picture(flat({"it": field}, height=8, position=(0, 9, 0), seed=seed))[..., 1]

    blocks = seen(0).reshape(8, 25, 8, 25).mean(axis=(1, 3))
    assert blocks.min() > 0.6 * blocks.mean() and blocks.max() < 1.4 * blocks.mean()
    assert (seen(0) != seen(1)).mean() > 0.3


@pytest.mark.parametrize("more", [{}, {"scale": [1.5, 9, 0.5]}])
def test_blades_keep_their_world_size(more):
    assert 0.4 < height_in(picture(flat({"it": lawn(more, density=300, height=0.4, width=0.05)}))) < 0.6


def test_blades_grow_along_the_normal():
    left, right, bottom, top = silhouette(
        picture(flat({"it": lawn({"rotation": [0, 0, -90]}, density=900, height=0.4, width=0.05)}))
    )
    assert left > -0.02 and right > 0.3 and top - bottom < 1.06


def test_wind_leans_blades_downwind_without_stretching_them_and_loops():
    tuft = lawn({"scale": 0.1}, density=5000, height=0.5, width=0.04, wind=1.5, wind_direction=[-1, 0, 0])
    frames = np.array(list(vfxrender.frames(scene_of(flat({"it": tuft}, size=100), loop=True, duration=3)))).astype(int)
    rows, columns = np.nonzero(frames[..., 1].max(axis=0) > 60)
    assert columns.min() < 35 and columns.max() < 56
    assert np.hypot(rows - 49.5, columns - 49.5).max() / 50 < 0.5 * 1.5 + 0.07
    steps = np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2, 3))
    assert 0 < steps[0] < 1.3 * steps[1:].max()


def test_cost_follows_the_view():
    def cost(scale, target=(0, 0, 0)):
        field = lawn({"scale": scale}, density=60, height=0.3, near=5, far=15)
        return triangles(flat({"it": field}) | {"camera": {"position": [0, 2, 5], "target": list(target)}})

    assert cost(400) == pytest.approx(cost(40), rel=0.05)
    assert cost(40_000) == pytest.approx(cost(40), rel=0.05)
    assert cost(400, (0, 20, 0)) < 0.01 * cost(400)


def test_on_hills_too_only_the_blades_within_far_count():
    def cost(scale):
        field = lawn({"scale": scale, "tessellation": 1}, density=60, height=0.3, near=5, far=15)
        field["effects"].insert(0, {"displace": {"height": 0.1, "feature_size": 3}})
        return triangles(flat({"it": field}) | {"camera": {"position": [0, 2, 5], "target": [0, 0, 0]}})

    assert cost(4000) == pytest.approx(cost(40), rel=0.05)


def test_thinning_leaves_the_remaining_blades_where_they_were():
    def seen(near, far):
        field = lawn({"scale": 2}, density=6, height=0.5, width=0.02, near=near, far=far, segments=1)
        return picture(flat({"it": field}))[..., 1] > 100

    full, thin = seen(100, 200), seen(8, 30)
    grown = full | np.roll(full, 1, axis=1) | np.roll(full, -1, axis=1)
    assert 0.1 * full.sum() < thin.sum() < 0.9 * full.sum()
    assert (thin & ~grown).sum() < 0.05 * thin.sum()


def test_a_collider_flattens_grass_and_its_trail_stands_up_again():
    path = {"from": [-0.6, 0.25, 0], "to": [0.6, 0.25, 0], "end": 0.5}
    objects = {"ball": {"mesh": "sphere", "scale": 0.5, "position": path, "visible": False}}
    objects["lawn"] = lawn(
        {"scale": [2, 1, 0.1]}, density=3000, height=0.2, width=0.02, colliders=["ball"], recovery=1.5
    )
    passed, recovered = (picture(flat(objects), frame, duration=3) for frame in (5, 25))
    assert height_in(passed, slice(90, 110)) < 0.09
    assert height_in(recovered, slice(90, 110)) > 0.17
    assert height_in(recovered, slice(152, 168)) < 0.06


@pytest.mark.parametrize("y", [0.3, 0.55])
def test_no_blade_pokes_through_a_ball(y):
    ball = {"mesh": "sphere", "scale": 0.6, "position": [0, y, 0], "material": SOIL}
    objects = {
        "ball": ball,
        "lawn": lawn({"scale": 2}, density=900, height=0.6, width=0.02, wind=1, colliders=["ball"]),
    }
    # From the ball's middle, a blade inside it would show against its black inside.
    camera = {"position": [0, y, 0], "target": [0.3, 0, 0], "fov": 160}
    assert not picture(flat(objects) | {"camera": camera})[..., :3].any()


def test_the_far_ground_takes_the_colour_of_the_grass_and_the_near_ground_keeps_its_own():
    field = lawn(
        {"scale": 200, "material": WHITE | {"color": "red"}},
        density=0.01,
        near=6,
        far=12,
        root_color="lime",
        tip_color="lime",
    )
    pixels = picture(flat({"it": field}) | {"camera": {"position": [0, 2, 5], "target": [0, 1, 0]}})
    assert tuple(np.median(pixels[195], axis=0)[:3]) == (255, 0, 0)
    assert pixels[60, 100, 0] == 0 and pixels[60, 100, 1] > 150


def test_too_many_blades_in_view_are_refused():
    with pytest.raises(InputError, match="blades"):
        picture(objects={"it": {"mesh": "plane", "effects": [{"grass": {"height": 1e-5}}]}})


def test_grass_goes_with_the_shards_of_its_surface(tmp_path):
    def blades(effect, **more):
        item = lawn(more, density=400, height=0.2)
        return picture(flat({"it": item | {"effects": [*item["effects"], effect]}}, height=4))

    lift = "void triangle(inout Triangle f, Params p) { f.a.position.y++; f.b.position.y++; f.c.position.y++; }"
    _, _, low, high = silhouette(blades(effect_file(tmp_path, lift)), 4)
    assert 0.95 < low < 1.05 < high < 1.3
    assert blades({"explode": {"progress": 0.3}}).max(axis=(0, 1))[1] > 100
    assert blades({"explode": {"progress": 1}}, mesh="box")[..., :3].max() == 0


def drawn(source, **keys):
    renderer = Renderer(scene_of(source, **keys))
    return next(renderer.frames([0]))[..., :3].astype(float), renderer.triangles


def thicket(ground="black"):
    shape = {"scale": 3, "material": SOIL | {"color": ground}}
    field = lawn(shape, density=1000, height=0.5, root_color="black", tip_color="green", bend=0.5)
    return flat({"it": field}, size=160) | {"camera": {"position": [0, 2, 4], "target": [0, 0.3, 0], "fov": 16}}


@pytest.mark.parametrize("computed", [False, True])
@pytest.mark.parametrize("ground", ["#102008", "tan", "gray", "white"])
def test_hidden_parts_are_left_out_for_at_most_one_and_a_half_decibels(monkeypatch, computed, ground):
    scene = thicket(ground)
    exact, _ = drawn(scene, quality="high")
    with monkeypatch.context() as patch:
        patch.setitem(QUALITIES, "standard", QUALITIES["standard"]._replace(strip_probes=0))
        whole, all_triangles = drawn(scene)
    device = Renderer(scene_of(scene)).device
    if not (can_compute(device.ctx.extensions) if computed else device.profile.geometry_stage_reads_depth):
        pytest.skip("this driver does not cull in this way")
    if computed:  # as on a GPU, in several draws
        monkeypatch.setattr(GrowthDrawer, "_computes", lambda self, count: True)
        monkeypatch.setattr(roots.Roots, "_sort", lambda self, count, *_: count)
        monkeypatch.setattr(strips, "_VERTICES_AT_ONCE", 21_000)
    culled, fewer = drawn(scene)
    # This bounds the saving, not the picture. Thick slices with few probes are faster, but keep up to 77% of these.
    assert 0 < fewer < 0.8 * all_triangles
    assert np.mean((culled - exact) ** 2) < 10**0.15 * np.mean((whole - exact) ** 2)


def test_roots_that_do_not_fit_in_the_buffer_at_once_give_the_same_picture(monkeypatch):
    at_once, count = drawn(thicket(), quality="high")
    monkeypatch.setattr(open_device(), "profile", open_device().profile._replace(most_roots=1000))
    in_batches, same_count = drawn(thicket(), quality="high")
    assert count == same_count > 5 * 3000 and np.abs(in_batches - at_once).mean() < 0.01


def test_a_hook_gets_fewer_segments_for_short_strips_except_at_high_quality(tmp_path):
    header = (
        "{detail: 0, params: {d: {type: float, default: 30}, h: {type: float, default: 0.5},"
        " n: {type: int, default: 12}}, growth: {density: d, height: h, segments: n}}"
    )
    code = """void grow(Root root, Params p) {
        Surface s = plain_surface(root.position, root.normal, vec3(0, float(p.n) / 12.0, 0));
        rib(s, vec3(0.4, 0, 0), 0.0);
        s.position.y += p.h;
        tip(s);
    }"""
    item = {"mesh": "plane", "material": SOIL, "effects": [effect_file(tmp_path, code, header)]}

    def segments(size, **keys):
        green = picture(flat({"it": item}, size=size), **keys)[..., 1].max() / 255
        return round(12 * ((green + 0.055) / 1.055) ** 2.4)

    assert segments(10) == 3 < segments(100) < segments(10, quality="high") == 12


def test_a_meadow_s_frame_alone_is_the_frame_in_order_while_the_camera_travels():
    land = {"mesh": "plane", "scale": 400, "tessellation": {"level": 4, "min_level": 1, "near": 3, "far": 9}}
    land["effects"] = [{"displace": {"height": 1, "feature_size": 4, "speed": 0}}, {"grass": {"density": 60, "far": 8}}]
    land["effects"][1]["grass"] |= {"height": 0.4, "near": 4}
    path = {"keys": {0: [0, 2.5, 5], 0.2: [0, 2.5, 5], 0.3: [0.2, 2.5, 5], 0.5: [9, 2.5, 5]}}
    scene = scene_of(objects={"land": land}, camera={"position": path, "target": [0, 0, 0]}, ground=False, size="64x48")
    in_order = list(Renderer(scene).frames(range(6)))
    assert (in_order[1] != in_order[2]).any()  # the wind blows
    for number in (2, 3, 5):
        assert np.array_equal(Renderer(scene).frame(number), in_order[number])


@pytest.mark.parametrize(
    ("body", "speed", "moves"),
    [
        ("point.position.y += 2.0 * params.speed * clock.time;", 0, False),
        ("point.position.y += 2.0 * params.speed * clock.time;", 1, True),
        ("point.position.y += params.speed * clock.time;", {"from": 0, "to": 1}, True),
        ("point.position.y += params.speed * clock.time + clock.phase;", 0, True),
        ("params.speed = 1.0; point.position.y += params.speed * clock.time;", 0, True),
    ],
)
def test_a_deformer_is_still_only_if_a_constant_zero_stops_its_clock(tmp_path, body, speed, moves):
    code = f"void deform(inout Point point, Params params) {{ {body} }}"
    path = effect_file(tmp_path, code, "{params: {speed: {type: float, default: 0}}}")
    (use,) = scene_of(objects={"it": {"mesh": "box", "effects": [{path: {"speed": speed}}]}}).objects["it"].effects
    assert use.may_move_with_time == moves


def test_blades_outside_the_picture_still_throw_their_shadows_into_it(monkeypatch):
    field = {"mesh": "plane", "scale": 12, "material": {"color": "white"}}
    field["effects"] = [{"grass": STILL | {"density": 12, "height": 1, "width": 0.2}}]
    camera = {"position": [0, 3, 2], "target": [0, 0, 0], "fov": 30}
    keys = {"objects": {"field": field}, "camera": camera, "shadows": True, "size": "160x90", "quality": "standard"}
    keys["lights"] = [{"type": "sun", "direction": [-1, -0.2, 0], "softness": 0}]
    pictures, caster_planes = [drawn(keys)[0]], shadow_maps._caster_planes
    for planes in (lambda *_: None, lambda sides, light, _: caster_planes(sides, light, 0)):
        monkeypatch.setattr(shadow_maps, "_caster_planes", planes)
        pictures.append(drawn(keys)[0])
    culled, whole, too_tight = pictures
    assert np.abs(culled - whole).max() <= 1 < np.abs(too_tight - whole).max()
