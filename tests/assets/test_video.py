"""Reading video files: the exact frame for a time, their colours, and what is refused."""

from itertools import pairwise

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from recordings import H264, ffmpeg, number_in, numbered, tone, write_sound, write_video

from vfxrender.assets.video import read_video
from vfxrender.assets.video.playback import Playback
from vfxrender.assets.video.yuv import Converter, Encoding
from vfxrender.errors import InputError
from vfxrender.files import Files

VP9 = ("-c:v", "libvpx-vp9", "-cpu-used", "8", "-crf", "10", "-b:v", "0", "-pix_fmt", "yuv420p")


def opened(path, warn=pytest.fail):
    return read_video(Files().locate(path), warn)


def playing(path, **keys):
    video = opened(path)
    return Playback(video, **{"trim": (0, video.duration)} | keys)


def shown(playback, times):
    reader = playback.open()
    numbers = [number_in(reader.levels(playback.frame_at(time))[0]) for time in times]
    reader.close()
    return numbers


def first_frame(path):
    return next(opened(path).frames(0))[1]()[0].astype(int)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "clip.mp4"
    return write_video(path, numbered(90), *H264, "-g", "20", "-movflags", "+faststart")


@pytest.mark.parametrize(
    ("name", "options", "rate"),
    [
        ("open-gop.mp4", (*H264, "-x264-params", "keyint=16:open-gop=1:b-adapt=0:scenecut=0"), 30),
        ("late.mkv", (*H264, "-g", "12", "-output_ts_offset", "3.5"), 60),
        ("fragments.mp4", (*H264, "-g", "12", "-movflags", "frag_keyframe+empty_moov"), 24),
        ("no-index.webm", (*VP9, "-g", "12", "-live", "1"), 30),
        ("odd#?%d.mov", ("-c:v", "mjpeg"), 25),
        ("clip.gif", (), 25),
        ("clip.apng", (), 25),
    ],
)
def test_a_time_gives_its_frame_in_any_order(tmp_path, name, options, rate):
    playback = playing(write_video(tmp_path / name, numbered(60), *options, rate=rate))
    assert playback.video.duration == pytest.approx(60 / rate)
    numbers = [47, 48, 14, 15, 59, 58, 57, *range(60)]
    assert shown(playback, np.array(numbers) / rate) == numbers


def test_a_variable_frame_rate_holds_each_frame_until_the_next(tmp_path):
    kept = [0, 1, 2, 20, 21, 45, 46, 47, 48, 70]
    frames = [Image.fromarray(frame) for frame in numbered(71)[kept]]
    lengths = (20 * np.diff([*kept, 75])).tolist()
    for name in ("a.webp", "a.gif", "a.png"):
        frames[0].save(tmp_path / name, save_all=True, append_images=frames[1:], duration=lengths, lossless=True)
    ffmpeg("-i", tmp_path / "a.gif", *H264, "-g", "3", "-bf", "0", "-enc_time_base", "1/100", tmp_path / "a.mkv")
    numbers = [69, 19, 44, *range(75)]
    for name in ("a.webp", "a.gif", "a.png", "a.mkv"):
        assert shown(playing(tmp_path / name), np.array(numbers) / 50) == [
            max(one for one in kept if one <= number) for number in numbers
        ], name


def test_what_an_edit_list_cuts_away_is_not_shown(clip, tmp_path):
    ffmpeg("-ss", "1", "-i", clip, "-c", "copy", tmp_path / "cut.mp4")
    assert shown(playing(tmp_path / "cut.mp4"), [0, 1 / 30, 1.5, 0.1, 9]) == [30, 31, 75, 33, 89]


def test_a_sound_track_does_not_move_the_frames(clip, tmp_path):
    sound = write_sound(tmp_path / "a.wav", tone(3))
    ffmpeg("-i", clip, "-i", sound, "-c:v", "copy", "-c:a", "libopus", tmp_path / "a.mkv")
    assert shown(playing(tmp_path / "a.mkv"), [2, 0, 1 / 30, 2 / 30]) == [60, 0, 1, 2]


def test_start_speed_trim_and_loop(clip):
    keys = {"trim": (1, 2), "start": 0.5, "speed": 2}
    times = [0, 0.5, 0.6, 0.999, 1, 1.1, 50.6]
    assert [playing(clip, **keys).frame_at(time) for time in times] == [30, 30, 36, 59, 59, 59, 59]
    assert [playing(clip, **keys, loop=True).frame_at(time) for time in times] == [30, 30, 36, 59, 30, 36, 36]


@pytest.mark.parametrize("matrix", ["bt709", "smpte170m"])
@pytest.mark.parametrize("levels", ["tv", "pc"])
@pytest.mark.parametrize("shape", [(35, 67), (36, 68)])
def test_either_matrix_and_range_keep_the_colours_at_any_size(tmp_path, matrix, levels, shape):
    frames = np.full((1, *shape, 4), (220, 60, 30, 255), np.uint8)
    frames[:, :, 32:, :3] = 20, 200, 90
    convert = f"scale=out_color_matrix={matrix}:out_range={levels}:flags=accurate_rnd,format=yuv420p"
    options = ("-vf", convert, "-colorspace", matrix, "-color_range", levels, "-c:v", "libvpx-vp9", "-lossless", "1")
    pixels = first_frame(write_video(tmp_path / "a.webm", frames, *options))
    assert pixels.shape == (*shape, 4)
    assert_allclose(pixels[[0, -1], [0, -8]], frames[0, [0, -1], [0, -8]], atol=2)


@pytest.mark.parametrize(
    ("size", "options", "wanted"),
    [
        ((1280, 16), (), (255, 55, 59)),  # HD that names no matrix is BT.709
        ((64, 16), (), (245, 32, 60)),
        ((64, 16), ("-color_range", "pc"), (229, 42, 68)),
    ],
)
def test_planes_reach_the_converter_as_they_were_decoded(tmp_path, size, options, wanted):
    planes = np.repeat(np.uint8([101, 109, 219]), np.array([4, 1, 1]) * size[0] * size[1] // 4)
    source = ("-f", "rawvideo", "-pix_fmt", "yuv420p", *options, "-s", "{}x{}".format(*size), "-i", "-")
    ffmpeg(*source, "-c:v", "libx264", "-qp", "0", tmp_path / "a.mp4", data=planes.tobytes())
    assert opened(tmp_path / "a.mp4").encoding
    assert np.abs(first_frame(tmp_path / "a.mp4")[..., :3] - wanted).max() <= 1


def converted_plainly(planes, width, height, full_range):
    """BT.709 in floats, with chroma beside the even columns and between the rows."""
    luma, chroma = planes[: width * height].reshape(height, width), planes[width * height :].reshape(2, height // 2, -1)
    places = (np.arange(height) - 0.5) / 2, np.arange(width) / 2
    for axis, at in enumerate(places, 1):
        chroma = np.apply_along_axis(lambda line, at=at: np.interp(at, np.arange(len(line)), line), axis, chroma)
    y, (cb, cr) = (luma, chroma - 128) if full_range else ((luma - 16.0) * 255 / 219, (chroma - 128) * 255 / 224)
    return np.dstack([y + 1.5748 * cr, y - 0.18732 * cb - 0.46812 * cr, y + 1.8556 * cb]).clip(0, 255)


@pytest.mark.parametrize("size", [(2, 2), (128, 48), (150, 38), (152, 40)])
@pytest.mark.parametrize("full_range", [False, True])
def test_converting_only_what_changed_gives_the_exact_colours(size, full_range):
    random, converter = np.random.default_rng(1), Converter(size, Encoding(0.2126, 0.0722, full_range))
    planes = random.integers(0, 256, size[0] * size[1] * 3 // 2, np.uint8)
    for _ in range(300):
        planes[random.integers(len(planes))] ^= 128
        full, *smaller = converter.convert(planes.tobytes())
        assert np.array_equal(full, Converter(size, Encoding(0.2126, 0.0722, full_range)).convert(planes.tobytes())[0])
    assert_allclose(full[..., :3], converted_plainly(planes, *size, full_range), atol=0.75)
    for larger, level in pairwise([full, *smaller]):
        assert_allclose(level, larger.reshape(len(level), 2, -1, 2, 4).mean(axis=(1, 3)), atol=0.75)
    assert (full[..., 3] == 255).all()


def test_a_phone_clip_stands_upright_and_wide_pixels_count(tmp_path):
    frames = np.zeros((1, 32, 64, 4), np.uint8)
    frames[:, :16, :16] = 255
    path = write_video(tmp_path / "a.mp4", frames, "-vf", "setsar=2", *H264)
    assert opened(path).aspect == 4
    # The track's matrix, as a phone writes it for a quarter turn clockwise.
    upright, turned = (np.array(m, ">i4").tobytes() for m in ([65536, 0, 0, 0, 65536], [0, 65536, 0, -65536, 0]))
    before, track = path.read_bytes().split(b"tkhd")
    path.write_bytes(before + b"tkhd" + track.replace(upright, turned, 1))
    assert opened(path).aspect == 1 / 4
    assert_allclose(first_frame(path)[[4, 4, 60], [4, 28, 28], 0], [0, 255, 0], atol=4)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.webm", (*VP9, "-pix_fmt", "yuva420p")), ("a.mov", ("-c:v", "prores_ks", "-pix_fmt", "yuva444p10le"))],
)
def test_alpha_is_kept(tmp_path, clip, name, options):
    frames = np.full((2, 32, 48, 4), 255, np.uint8)
    frames[..., 3] = np.repeat([0, 128, 255], 16)
    path = write_video(tmp_path / name, frames, *options)
    assert opened(path).has_alpha
    assert not opened(clip).has_alpha
    assert_allclose(first_frame(path)[16, [8, 24, 40], 3], [0, 128, 255], atol=2)


@pytest.mark.parametrize("name", ["a.mp4", "index-last.mp4", "a.mkv", "a.gif", "a.apng", "a.webp"])
def test_a_cut_off_file_is_refused(clip, tmp_path, name):
    path = tmp_path / name
    if name == "a.webp":
        first, *others = map(Image.fromarray, numbered(20))
        first.save(path, save_all=True, append_images=others, duration=40)
    elif name != "a.mp4":
        ffmpeg("-i", clip, *(["-c", "copy"] if name[-3:] in ("mp4", "mkv") else []), path)
    data = (clip if name == "a.mp4" else path).read_bytes()
    path.write_bytes(data[: len(data) * 2 // 3])
    with pytest.raises(InputError, match=f'{name}" is cut off'):
        opened(path)


def test_a_playlist_under_a_video_name_is_not_followed(clip):
    path = clip.with_name("list.mp4")
    path.write_text(f"ffconcat version 1.0\nfile {clip.name}\n")
    with pytest.raises(InputError, match="is not an MP4"):
        opened(path)


def test_a_file_with_only_sound_is_refused(tmp_path):
    ffmpeg("-i", write_sound(tmp_path / "a.wav", tone(0.1)), tmp_path / "a.mp4")
    with pytest.raises(InputError, match="has no picture in it"):
        opened(tmp_path / "a.mp4")


def test_a_reader_has_one_decoder_until_it_is_closed(clip):
    before, reader = set(psutil.Process().children()), playing(clip).open()
    for number in (80, 3, 4):
        reader.levels(number)
        assert len(set(psutil.Process().children()) - before) == 1
    reader.close()
    assert not set(psutil.Process().children()) - before
