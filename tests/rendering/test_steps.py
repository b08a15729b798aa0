"""`steps` over images, videos and drawings."""

import numpy as np
import pytest
from PIL import Image
from recordings import write_video
from support import scene_of

from vfxrender.errors import InputError
from vfxrender.source import open_source

WIDTH, HEIGHT = 256, 144
ACCENT = (79, 107, 255)


@pytest.fixture
def scene(tmp_path):
    """The image's red is its x and its green its y, so a pixel says what it shows. The other image is white."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    Image.fromarray(np.dstack([x, y, 0 * x + 255]).astype(np.uint8)).save(tmp_path / "ramp.png")
    Image.new("RGB", (WIDTH, HEIGHT), "white").save(tmp_path / "white.png")

    def made(*steps, image="white.png", top=None, **keys):
        layer = {"image": str(tmp_path / image), "width": "100%", "steps": list(steps)} | keys
        usual = {"size": [WIDTH, HEIGHT], "duration": 4, "fps": 30, "background": "black"}
        return scene_of(usual | {"layers": {"app": layer}} | (top or {}))

    return made


def view_in(pixels):
    """Gives the left, top and width of the part of the ramp that fills a frame."""
    across, left = np.polyfit(np.arange(WIDTH) + 0.5, pixels[HEIGHT // 2, :, 0] + 0.5, 1)
    _, top = np.polyfit(np.arange(HEIGHT) + 0.5, pixels[:, WIDTH // 2, 1] + 0.5, 1)
    return np.array([left, top, across * WIDTH])


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def accent_in(pixels):
    return np.abs(pixels[..., :3].astype(int) - ACCENT).max(axis=2) < 12


def test_a_zoom_fits_its_region_stops_at_the_edge_and_returns(scene):
    steps = {"zoom": [100, 50, 64, 20]}, {"at": 1, "zoom": [236, 0, 20, 36]}, {"at": 2, "zoom": "out"}
    source = open_source(scene(*steps, image="ramp.png"))
    assert view_in(source.frame(18)) == pytest.approx([92, 37.5, 80], abs=0.5)
    assert view_in(source.frame(48)) == pytest.approx([176, 0, 80], abs=0.5)
    assert np.array_equal(source.frame(78), source.frame(0))


def test_a_zoom_that_interrupts_another_neither_jumps_nor_leaves_the_source(scene):
    steps = {"at": 0.1, "zoom": [0, 0, 50, 30], "duration": 1}, {"at": 0.5, "zoom": [200, 110, 56, 34], "duration": 1}
    source = open_source(scene(*steps, image="ramp.png"))
    frames = [source.frame(number).copy() for number in range(48)]
    views = np.array([view_in(frame) for frame in frames])
    speeds = np.diff(views, axis=0)
    assert np.abs(speeds[14, 2]) > 8  # it is at full tilt when the second begins
    assert np.abs(speeds[15] - speeds[14]).max() < 2 and np.abs(np.diff(speeds, axis=0)).max() < 4
    assert np.array(frames)[..., 2].min() == 255


def test_children_follow_the_zoom_within_the_screen(scene):
    child = {"rect": [400, 10], "at": [128, 72], "color": "red"}
    source = open_source(scene({"zoom": [96, 54, 64, 36]}, width="50%", layers={"bar": child}))
    assert box_of((source.frame(30)[..., :2] == (255, 0)).all(2)) == (64, 64, 192, 80)


def test_a_highlight_dims_the_rest_and_glides_to_the_next_without_a_flash(scene):
    steps = {"at": 0.5, "highlight": [20, 20, 40, 30]}, {"at": 1.5, "highlight": [180, 20, 40, 30], "until": 3}
    source = open_source(scene(*steps))
    assert (source.frame(14) == 255).all() and (source.frame(90) == 255).all()
    assert (source.frame(40)[21:49, 21:59] == 255).all()
    frames = [source.frame(number) for number in range(40, 60)]
    assert {int(frame[120, 128, 0]) for frame in frames} == {118}
    lefts = [box_of(frame[..., 0] == 255)[0] for frame in frames]
    assert lefts == sorted(lefts) and len(set(lefts)) > 6 and lefts[-1] == 180


def test_a_highlight_fades_a_drawing_that_has_no_page_and_leaves_its_surroundings(tmp_path):
    shapes = '<rect x="10" y="10" width="20" height="20"/><rect x="90" y="10" width="20" height="20"/>'
    (tmp_path / "a.svg").write_text(f'<svg viewBox="0 0 160 120">{shapes}</svg>')
    layer = {"svg": str(tmp_path / "a.svg"), "width": "100%", "steps": [{"highlight": [5, 5, 30, 30]}]}
    pixels = open_source(scene_of(background="white", layers={"a": layer})).frame(9)
    assert pixels[20, (20, 60, 100), 0].tolist() == [0, 255, 195]


@pytest.mark.parametrize("region", [[0, 0, 30, 20], [226, 124, 30, 20], [0, 20, 250, 124], [0, 0, 170, 144]])
def test_a_label_is_whole_inside_the_picture_and_off_its_subject(scene, region):
    x, y, width, height = region
    pixels = open_source(scene({"highlight": region, "label": "The number of hits"})).frame(30)
    assert (pixels[y + 2 : y + height - 2, x + 2 : x + width - 2, :3] > 235).all()
    plate = accent_in(pixels)
    plate[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2] = False  # without the outline
    left, top, right, bottom = box_of(plate)
    assert min(left, top, WIDTH - right, HEIGHT - bottom) > 0 and right - left > 44


def test_a_label_stays_in_the_picture_when_its_layer_does_not(scene):
    pixels = open_source(scene({"arrow": [126, 72], "label": "Here"}, at=["98%", "97%"])).frame(30)
    left, top, right, bottom = box_of(accent_in(pixels))
    assert right < WIDTH and bottom < HEIGHT and right - left > 24 and bottom - top > 10


def test_the_cursor_glides_arrives_on_time_and_leaves(scene):
    source = open_source(scene({"at": 1, "click": [40, 100]}, {"at": 2.5, "click": [220, 40]}))
    tips = np.array([box_of(source.frame(number)[..., :3].max(axis=2) < 90)[:2] for number in (30, *range(42, 76))])
    assert np.abs(tips[0] - (40, 100)).max() <= 1 and np.abs(tips[-1] - (220, 40)).max() <= 1
    speeds = np.diff(tips[1:, 0])
    assert speeds.min() >= 0 and speeds[[0, -1]].max() <= 1 and speeds.argmax() < 0.7 * len(speeds)
    assert (source.frame(80)[34:38, 214:219, 0] < 240).any()  # the ring
    assert (source.frame(119) == 255).all()


def test_keys_last_until_the_next_later_step(scene):
    caps = scene({"at": 1, "keys": ["Ctrl + K", "Ctrl++"]}, {"at": 1, "zoom": "out"}, {"at": 2, "zoom": "out"})
    assert caps.layers["app"].content.steps[0].chords == [["Ctrl", "K"], ["Ctrl", "+"]]
    source = open_source(caps)
    assert [source.frame(number)[..., 0].min() < 80 for number in (29, 50, 60)] == [False, True, False]


SECRET = 61, 33, 71, 23  # odd, so that it shares chroma samples with what is round it
SOURCES = {
    "a.png": None,
    "a.mp4": ("-c:v", "libx264", "-qp", "0", "-pix_fmt", "yuv420p"),
    "a.mkv": ("-c:v", "libx264", "-qp", "0", "-pix_fmt", "yuv420p10le"),
    "a.svg": None,
}


def with_secret(path, seed):
    """The files are lossless, so only the secret's own samples differ between seeds."""
    (x, y, width, height), random = SECRET, np.random.default_rng(seed)
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".svg":
        secret = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#{random.integers(1 << 24):06x}"/>'
        path.write_text(f'<svg viewBox="0 0 256 144"><circle cx="99" cy="70" r="60" fill="teal"/>{secret}</svg>')
        return {"svg": str(path)}
    pixels = np.random.default_rng(9).integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    pixels[y : y + height, x : x + width] = random.integers(0, 256, (height, width, 4)) | [0, 0, 0, 255 * seed]
    if path.suffix == ".png":
        Image.fromarray(pixels).save(path)
        return {"image": str(path)}
    return {"video": str(write_video(path, pixels[None], "-sws_flags", "area", *SOURCES[path.name]))}


@pytest.mark.parametrize("name", SOURCES)
def test_no_pixel_depends_on_what_is_hidden(tmp_path, name):
    """It is shown tiny, turned, blurred, with a shadow, and zoomed on the secret's edge; on a layer and on a card."""
    steps = [{"hide": list(SECRET), "until": 0.9}, {"at": 0.3, "zoom": [55, 28, 12, 9], "duration": 0.3}]
    layers = {
        "tiny": {"width": 150, "at": ["10%", "20%"], "enter": {"rise": {"duration": 0.3}}},
        "turned": {"width": 700, "at": ["25%", "70%"], "rotation": 31, "shadow": True, "blur": {"from": 4, "to": 0}},
    }
    clips = []
    for seed in (0, 1):
        source = with_secret(tmp_path / str(seed) / name, seed) | {"steps": steps}
        keys = {"layers": {word: source | layer for word, layer in layers.items()}, "quality": "draft"}
        if "svg" in source:
            keys["layers"]["tiny"]["enter"]["rise"] |= {"by": "parts"}
        else:
            keys |= {"objects": {"card": {"mesh": source}}, "ground": False, "shadows": False}
        clip = open_source(scene_of(keys))
        clips.append([clip.frame(number).copy() for number in (0, 1, 2, 4, 5, 8, 9)])
    assert [np.array_equal(*pair) for pair in zip(*clips, strict=True)] == [True] * 6 + [False]


def test_a_card_follows_its_steps_and_sets_the_duration(tmp_path):
    Image.new("RGB", (WIDTH, HEIGHT), "white").save(tmp_path / "a.png")
    mesh = {"image": str(tmp_path / "a.png"), "steps": [{"at": 4, "highlight": [0, 0, 128, 144]}]}
    clip = scene_of(duration="auto", camera="front", objects={"card": {"mesh": mesh}})
    source = open_source(clip)
    assert clip.duration == 6
    assert [source.frame(number)[60, (50, 110), 0].tolist() for number in (39, 50)] == [[255, 255], [255, 118]]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"zoom": [200, 100, 240, 140]}, "to [440, 240], outside its source of 256 by 144 pixels; a region is"),
        ({"click": [-1, 5]}, "click is at [-1, 5], outside its source"),
        ({"hide": [0, 0, 0, 5]}, "must be above 0"),
        ({"zoom": "in"}, "zoom must be out, [x, y, width, height]"),
        ({"highlight": {"find": "x"}}, "lines and find are for terminals and code"),
        ({"at": 1}, "this step does nothing"),
        ({"at": 5, "zoom": "out"}, "outside the layer"),
        ({"at": 2, "keys": "A", "until": 1}, "until must be later"),
        ({"click": [1, 1], "label": "A"}, "label goes with highlight or arrow"),
        ({"code": {"text": "a"}}, "belongs to a layer or a card that has code"),
        ({"arrow": [1, 1], "label": "a" * 301}, "the limit is 300"),
        ({"hilight": [1, 1, 1, 1]}, "highlight"),
    ],
)
def test_a_wrong_step_is_one_error(scene, step, message):
    with pytest.raises(InputError) as error:
        scene(step)
    (problem,) = error.value.problems
    assert message in problem.message
