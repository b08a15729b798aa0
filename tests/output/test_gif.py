import numpy as np
import pytest
from output.playback import clip_of, played

from vfxrender.encode.codecs import encode
from vfxrender.encode.formats import APNG, GIF, WEBP
from vfxrender.encode.gif import _cleared
from vfxrender.workers import threads


def through(tmp_path, frames, fps=10, format=GIF, most=None):
    path = tmp_path / f"a{format.extension}"
    encode(clip_of(frames, fps), format, path, most, path.name)
    return played(path)


def filled(color, size=(40, 30)):
    return np.full((size[1], size[0], 4), color, np.uint8)


def numbered(count):
    frames = [filled((0, 0, 0, 255), (count, 2)) for _ in range(count)]
    for number, frame in enumerate(frames):
        frame[:, number] = 255
    return frames


def rainbow(size=(320, 120)):
    """Far more colours than a palette has, in gentle gradients."""
    y, x = np.mgrid[: size[1], : size[0]]
    return (
        np.dstack([40 + x * 0.6, 60 + y * 0.3 + x * 0.1, 220 - y * 0.9, np.full_like(x, 255)]).round().astype(np.uint8)
    )


@pytest.mark.parametrize("fps", [1, 12, 24, 29.97, 30, 50, 60, 144])
def test_it_keeps_time_in_a_browser_at_any_rate(tmp_path, fps):
    count = round(2 * fps)
    frames, seconds, _ = through(tmp_path, numbered(count), fps)
    assert min(seconds) >= 0.02
    assert sum(seconds) == pytest.approx(count / fps, abs=0.0051)
    meant = frames[:, 0, :, 0].argmax(axis=1) / fps
    assert np.abs(np.cumsum([0, *seconds[:-1]]) - meant).max() <= (0.0051 if fps <= 50 else 0.0101)


@pytest.mark.parametrize("format", [WEBP, APNG], ids=lambda format: format.name)
def test_the_other_pictures_avoid_delays_that_browsers_stretch(tmp_path, format):
    seconds = through(tmp_path, numbered(120), 120, format).seconds
    assert min(seconds) > 0.0105 and sum(seconds) == pytest.approx(1, abs=0.001)


def test_equal_frames_are_merged(tmp_path):
    red, blue = filled((255, 0, 0, 255)), filled((0, 0, 255, 255))
    frames, seconds, _ = through(tmp_path, [red] * 3 + [blue] * 6 + [red])
    assert np.array_equal(frames, [red, blue, red]) and seconds == [0.3, 0.6, 0.1]


def test_a_pause_may_be_longer_than_one_delay_can_say(tmp_path):
    assert sum(through(tmp_path, [filled((9, 9, 9, 255))] * 2, fps=0.001).seconds) == pytest.approx(2000)


def test_still_areas_never_change_and_cost_nothing(tmp_path):
    sources = [rainbow() for _ in range(12)]
    for number, frame in enumerate(sources):
        frame[50:60, 10 * number : 10 * number + 10, :3] = 255
    through(tmp_path, sources[:1])
    one = (tmp_path / "a.gif").stat().st_size
    frames = through(tmp_path, sources).frames
    assert (tmp_path / "a.gif").stat().st_size < 1.3 * one
    still = np.ones(frames.shape[1:3], bool)
    still[50:60, :120] = False
    assert (frames[:, still] == frames[0, still]).all()
    assert np.abs(frames - sources).max() < 30, "the square leaves no trail"


def test_a_gradient_has_no_bands(tmp_path):
    source = rainbow()
    error = through(tmp_path, [source]).frames[0] - source
    in_patches = error[..., :3].reshape(30, 4, 80, 4, 3).mean(axis=(1, 3))
    assert np.sqrt((in_patches**2).mean()) < 1


def badge(count=12):
    """A square with a steep gradient on a flat page. Its light changes, as on a logo that turns, and then it rests."""
    y, x = np.mgrid[:64, :64]
    colors = np.dstack([2 * (x + y), 220 - 2.4 * x, 255 - 1.5 * y])
    frames = [filled((13, 17, 23, 255), (200, 96)) for _ in range(count)]
    for number, frame in enumerate(frames):
        frame[16:80, 16:80, :3] = (colors * (1 - 0.04 * number)).round()
    return [*frames, frames[-1]]


def banding(frames, sources):
    """The error that is left when the eye has averaged a few pixels, in codes, within the badge."""
    error = (frames - sources[: len(frames)])[:, 20:76, 20:76, :3]
    return np.sqrt((error.reshape(-1, 14, 4, 14, 4, 3).mean(axis=(2, 4)) ** 2).mean())


@pytest.mark.parametrize("shaded", [False, True], ids=["on a page", "on a backdrop"])
def test_room_in_the_budget_removes_an_objects_bands_and_nothing_crawls(tmp_path, shaded):
    sources = badge()
    for frame in sources * shaded:
        frame[:, 90:] = rainbow((110, 96))
    frames, seconds, _ = through(tmp_path, sources, most=10**6)
    assert banding(frames, sources) < 2.2
    assert (frames[:, :, 80:] == frames[0, :, 80:]).all() and (frames[:, :16, :80] == (13, 17, 23, 255)).all()
    assert seconds[-1] == 0.2, "the frames at rest are one"
    tight = through(tmp_path, sources, most=(tmp_path / "a.gif").stat().st_size // 2).frames
    assert banding(tight, sources) > 1.5 * banding(frames, sources)


def test_the_bytes_are_the_same_for_any_number_of_cores(tmp_path, monkeypatch):
    files = set()
    for count in (1, 3, 8):
        monkeypatch.setattr(threads, "cores", lambda count=count: count)
        through(tmp_path, badge(20))
        files.add((tmp_path / "a.gif").read_bytes())
    assert len(files) == 1


def test_a_flat_colour_is_exact_among_thousands(tmp_path):
    source = filled((13, 17, 23, 255), (200, 100))
    source[20:80, 40:160, :3] = np.random.default_rng(1).integers(0, 64, (60, 120, 3))
    assert (through(tmp_path, [source]).frames[0, :20] == (13, 17, 23, 255)).all()


def test_a_colour_of_one_frame_is_in_the_palette(tmp_path):
    sources = [rainbow((64, 48)) for _ in range(100)]
    sources[37][8:12, 8:12] = (0, 255, 0, 255)
    assert through(tmp_path, sources).frames[1, 10, 10].tolist() == [0, 255, 0, 255]


def test_a_cut_out_leaves_shadows_out_and_may_be_empty(tmp_path):
    clear, shadowed = filled(0), filled(0)
    shadowed[20:, :] = (0, 0, 0, 170)
    shadowed[5:25, 10:20] = (0, 0, 0, 255)
    frames = through(tmp_path, [clear, shadowed, clear]).frames
    assert np.array_equal(frames[..., 3] > 0, np.array([clear, shadowed, clear])[..., 3] == 255)
    assert not through(tmp_path, [clear]).frames[..., 3].any()


def test_a_shadow_leaves_no_dark_fringe_on_a_cut_out(tmp_path):
    color, covered, shadow = np.array([240, 200, 40]), 0.6, 0.7
    alpha = covered + (1 - covered) * shadow
    frame = filled(0)
    frame[10:] = (0, 0, 0, round(255 * shadow))
    frame[5:15, 10:20] = (*color, 255)
    frame[15, 10:20] = np.round([*(color * covered / alpha), 255 * alpha])
    (shown,) = through(tmp_path, [frame]).frames
    assert shown[15, 10:20, 3].all() and np.abs(shown[shown[..., 3] > 0][:, :3] - color).max() <= 3


def test_any_frames_of_few_colours_come_back_exactly(tmp_path):
    random = np.random.default_rng(2)
    colors = np.array(
        [(0, 0, 0, 0), (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (250, 250, 0, 255)], np.uint8
    )
    for least in (0, 1) * 5:
        places, sources = random.integers(least, 5, (23, 31)), []
        for _ in range(12):
            (top, bottom), (left, right) = np.sort(random.integers(0, 23, (2, 2)))
            places[top : bottom + 1, left : right + 1] = random.integers(least, 5)
            sources.append(colors[places])
        frames, seconds, _ = through(tmp_path, sources)
        frames = frames.repeat(np.round(np.array(seconds) * 10).astype(int), axis=0)
        assert np.array_equal(frames * (frames[..., 3:] > 0), sources)


def test_a_run_of_one_colour_is_kept_whole_if_any_of_it_changed():
    random = np.random.default_rng(0)
    for shape in random.integers(1, 12, (200, 2)):
        indices, changed = 1 + (random.random(shape) < 0.2).astype(np.uint8), random.random(shape) < 0.1
        runs = np.cumsum(np.diff(indices.ravel(), prepend=0) != 0).reshape(shape)
        assert np.array_equal(_cleared(indices, changed), indices * np.isin(runs, runs[changed]))


def test_a_small_flat_colour_of_one_frame_is_exact_among_edges(tmp_path):
    sources = [filled((0, 0, 0, 255), (400, 60)) for _ in range(60)]
    for number, frame in enumerate(sources):
        frame[10:20, number * 4, :3] = 50 + 3 * number
    sources[31][40:42, 7:9, :3] = 130, 128, 131
    frames = through(tmp_path, sources).frames
    assert frames[31][40, 7].tolist() == [130, 128, 131, 255]
    assert max(np.abs(one.astype(int) - other).max() for one, other in zip(frames, sources, strict=True)) <= 6
