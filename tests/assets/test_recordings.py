"""Recordings as phones, recorders and editors leave them look as they do in a player."""

import struct

import numpy as np
import pytest
from assets.test_video import VP9, first_frame, opened, playing, shown
from numpy.testing import assert_allclose
from PIL import Image
from recordings import H264, ffmpeg, numbered, set_edits, write_video

from vfxrender.assets.video import probe
from vfxrender.assets.video.yuv import Converter, Encoding
from vfxrender.caching import NO_REUSE
from vfxrender.color import linear_from_srgb
from vfxrender.errors import InputError
from vfxrender.workers.scratch import scratch_folder


def frames_at(path, *times):
    playback = playing(path)
    reader = playback.open()
    frames = [reader.levels(playback.frame_at(time))[0].astype(int) for time in times]
    reader.close()
    return frames


def stripes(path, signal, primaries, transfer, matrix="bt709"):
    """Writes colours, given from 0 to 1, as stripes of a tagged 10-bit video, and gives what is read back."""
    signal, (red, blue) = np.array(signal), (0.2126, 0.0722) if matrix == "bt709" else (0.2627, 0.0593)
    luma = signal @ [red, 1 - red - blue, blue]
    chroma = (signal[:, [2, 0]].T - luma) / [[2 - 2 * blue], [2 - 2 * red]]
    planes = np.rint([64 + 876 * luma, *(512 + 896 * chroma)]).astype("<u2").repeat(16, 1)[:, None].repeat(16, 1)
    tags = ("-color_primaries", primaries, "-color_trc", {"bt470bg": "gamma28"}.get(transfer, transfer))
    source = ("-f", "rawvideo", "-pix_fmt", "yuv444p10le", "-s", f"{planes.shape[2]}x16", *tags, "-colorspace", matrix)
    ffmpeg(*source, "-i", "-", "-c:v", "libx264", "-qp", "0", path, data=planes.tobytes())
    return first_frame(path)[8, 8::16, :3]


@pytest.mark.parametrize(
    ("primaries", "transfer", "signal", "wanted"),
    [
        ("smpte432", "iec61966-2-1", (0.7241, 0.2781, 0.1979), (200, 60, 40)),
        ("smpte432", "bt709", (1, 0, 0), (255, 0, 0)),  # outside sRGB
        ("bt2020", "bt2020-10", (0.6485, 0.3165, 0.1979), (200, 60, 40)),
        ("smpte432", "bt709", (1, 1, 1), (255, 255, 255)),
        ("bt709", "linear", (0.5776, 0.0452, 0.0212), (200, 60, 40)),
        ("smpte431", "bt470bg", (0.5, 0.5, 0.5), (106, 106, 106)),  # its greenish white counts as white
    ],
)
def test_other_primaries_and_transfers_become_srgb(tmp_path, primaries, transfer, signal, wanted):
    assert_allclose(stripes(tmp_path / "a.mp4", [signal], primaries, transfer)[0], wanted, atol=1)
    assert not list(scratch_folder().glob("*.cube"))


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_keeps_hues_and_mid_tones_and_rolls_off_its_highlights(tmp_path, transfer):
    orange, greys = linear_from_srgb(np.array([200, 60, 40]) / 255), np.outer([0, 0.18, 1, 2, 4.9], [1, 1, 1])
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    nits = 203 * np.array([orange, 4 * orange, *greys]) @ to_bt2020.T
    if transfer == "smpte2084":
        power = (nits / 10_000) ** 0.1593017578125
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = nits / 1000 / np.maximum(nits @ [0.2627, 0.678, 0.0593] / 1000, 1e-9)[:, None] ** (1 / 6)
        high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)
    dim, bright, *levels = stripes(tmp_path / "a.mp4", signal, "bt2020", transfer, "bt2020nc")
    assert_allclose(dim, (200, 60, 40), atol=3)
    assert_allclose((light := linear_from_srgb(bright / 255)) / light[0], orange / orange[0], atol=0.01)
    assert_allclose(levels, np.outer([0, 118, 234, 248, 254], [1, 1, 1]), atol=2)


def test_alpha_survives_a_change_of_colour_space(tmp_path):
    frames = np.full((1, 16, 48, 4), 128, np.uint8)
    frames[..., 3] = np.repeat([0, 128, 255], 16)
    options = ("-vf", "setparams=color_trc=linear", "-color_trc", "linear", "-c:v", "ffv1", "-pix_fmt", "yuva444p")
    pixels = first_frame(write_video(tmp_path / "a.mkv", frames, *options))[8, 8::16]
    assert_allclose(pixels, [(188, 188, 188, alpha) for alpha in (0, 128, 255)], atol=2)


def test_fields_are_joined_alike_from_any_start(tmp_path):
    frames = np.zeros((24, 32, 128, 4), np.uint8)
    for number, frame in enumerate(frames):
        frame[:, 4 * number : 4 * number + 24] = 255
    options = ("-vf", "tinterlace=interleave_top,setfield=tff", "-flags", "+ildct+ilme", *H264, "-g", "4")
    path = write_video(tmp_path / "a.mp4", frames, *options, rate=20)
    in_order = frames_at(path, *np.arange(12) / 10)
    assert max(np.abs(frame[14] - frame[15]).max() for frame in in_order) < 40
    for number in (4, 7, 11):
        assert np.array_equal(frames_at(path, number / 10)[0], in_order[number])


def test_an_edit_list_cuts_repeats_reorders_and_pauses(tmp_path):
    path = write_video(tmp_path / "a.mp4", numbered(60), *H264, "-g", "30")
    playback = playing(set_edits(path, (0, 0.4), (38 / 30, 56 / 30), (None, 0.1), (0.2, 0.4)))
    wanted = [*range(12), *range(38, 56), 55, 55, 55, *range(6, 12)]
    assert playback.video.duration == pytest.approx(1.3)
    order = [35, 12, *range(39)]
    assert shown(playback, np.array(order) / 30) == [wanted[number] for number in order]


def test_a_long_frame_shows_once_and_a_trim_may_begin_within_it(tmp_path):
    options = ("-vf", "setpts=PTS+gte(N\\,2)*2/TB", "-fps_mode", "passthrough", *H264, "-bf", "0")
    path = write_video(tmp_path / "a.mp4", numbered(8), *options, rate=10)
    assert shown(playing(path), [0, 0.1, 2.1, 2.2, 2.3, 2.6]) == [0, 1, 1, 2, 3, 6]
    playback = playing(set_edits(path, (1, 2.5)))
    assert playback.video.duration == pytest.approx(1.5)
    assert shown(playback, [0, 1.1, 1.2, 1.3, 9]) == [1, 1, 2, 3, 4]


def test_a_cut_in_an_open_group_of_pictures_plays_from_its_first_whole_frame(tmp_path):
    groups = "keyint=15:min-keyint=15:open-gop=1:bframes=3:b-adapt=0:scenecut=0:log-level=none:pools=none"
    options = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", groups, "-pix_fmt", "yuv420p")
    ffmpeg(
        "-i", write_video(tmp_path / "a.mp4", numbered(45), *options), "-ss", "0.4", "-c", "copy", tmp_path / "b.mkv"
    )
    ffmpeg("-ss", "0.5", "-i", tmp_path / "a.mp4", "-c", "copy", tmp_path / "c.mkv")
    assert shown(playing(tmp_path / "c.mkv"), [0.9, 0, 1 / 30, 0.5]) == [42, 15, 16, 30]
    assert opened(tmp_path / "c.mkv").duration == pytest.approx(1)
    assert shown(playing(tmp_path / "b.mkv"), [9]) == [44]


@pytest.mark.parametrize("planes", ["yuv420p", "yuv444p"])
def test_a_frame_of_another_size_keeps_its_shape(tmp_path, planes):
    for name, shape in {"a": (36, 64), "b": (72, 36), "c": (72, 128)}.items():
        write_video(tmp_path / f"{name}.ivf", np.full((5, *shape, 4), 255, np.uint8), *VP9, "-pix_fmt", planes, rate=10)
    (tmp_path / "list").write_text("file a.ivf\nduration 0.5\nfile b.ivf\nduration 0.5\nfile c.ivf\n")
    ffmpeg("-f", "concat", "-i", tmp_path / "list", "-c", "copy", tmp_path / "a.webm")
    for times in ([0, 0.7, 1.2], [1.2, 0.7, 0]):
        before, tall, after = (frame[..., 1] for frame in frames_at(tmp_path / "a.webm", *times))
        assert min(before.min(), after.min()) > 250 and tall[:, :20].max() < 3
        assert (tall > 128).sum(axis=1).tolist() == [18] * 36


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_an_animations_shortest_delays_last_a_tenth_of_a_second(tmp_path, name):
    first, *others = map(Image.fromarray, numbered(4))
    first.save(tmp_path / name, save_all=True, append_images=others, duration=[10, 0, 20, 10], lossless=True)
    video = opened(tmp_path / name)
    assert [*video.times, video.duration] == pytest.approx([0, 0.1, 0.2, 0.22, 0.32])
    assert shown(playing(tmp_path / name), [0.16, 0.09, 0.21, 0.3]) == [1, 0, 2, 3]


def gif_of(*frames):
    """Gives a GIF of 4x1 pixels on blue, from each frame's left edge, indices and disposal. Index 3 is transparent."""
    data = b"GIF89a" + struct.pack("<HHBBB", 4, 1, 0x81, 2, 0) + bytes([255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 9, 9])
    for left, indices, disposal in frames:
        codes = bytes([128, *indices, 129])  # with 7 bits for a colour, each code is a byte
        data += b"!\xf9" + struct.pack("<BBHBB", 4, disposal << 2 | (3 in indices), 10, 3, 0)
        data += b"," + struct.pack("<4H3B", left, 0, len(indices), 1, 0, 7, len(codes)) + codes + b"\0"
    return data + b";"


def test_a_gif_is_disposed_of_as_in_browsers(tmp_path):
    path = tmp_path / "a.gif"
    path.write_bytes(gif_of((0, [0, 0, 0], 1), (0, [1], 2), (1, [1, 3], 3), (3, [2, 2], 0)))
    letters = {(255, 0, 0, 255): "r", (0, 255, 0, 255): "g", (0, 0, 255, 255): "b", (0, 0, 0, 0): "."}
    rows = ["".join(letters[tuple(pixel)] for pixel in frame[0]) for frame in frames_at(path, 0.3, 0, 0.1, 0.2)]
    assert rows == [".rrb", "rrr.", "grr.", ".gr."]


def test_an_interlaced_gif_has_its_rows_in_order(tmp_path):
    ramp = np.arange(0, 240, 6, dtype=np.uint8)[:, None].repeat(20, axis=1)
    Image.fromarray(ramp).save(tmp_path / "a.gif", interlace=True)
    assert np.array_equal(first_frame(tmp_path / "a.gif")[..., 0], ramp)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mkv", ("-live", "1")), ("a.mp4", ("-movflags", "frag_keyframe+empty_moov"))]
)
def test_a_recording_that_was_never_finished_plays_as_far_as_it_goes(tmp_path, name, options):
    frames = numbered(60)
    frames[:, :8, :, :3] = np.random.default_rng(1).integers(0, 256, (60, 8, 64, 3))
    path, warnings = write_video(tmp_path / name, frames, *H264, "-g", "12", "-bf", "0", *options), []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video = opened(path, warnings.append)
    assert len(warnings) == 1 and "never finished" in warnings[0] and 26 < len(video.times) < 34
    decoded = video.frames(0)
    assert all(
        np.abs(next(decoded)[1]()[0][24] - frames[n, 24].astype(int)).max() < 40 for n in range(len(video.times))
    )
    decoded.close()


@pytest.mark.parametrize("use", [0, 1])
def test_a_layer_of_alpha_in_hevc_is_used_or_refused(tmp_path, monkeypatch, use):
    """Few encoders write such a layer, so a plain file gets the message that announces one."""
    raw, path = tmp_path / "a.hevc", tmp_path / "a.mov"
    options = ("-c:v", "libx265", "-x265-params", "log-level=none:pools=none:bframes=0", "-pix_fmt", "yuv420p")
    data = write_video(raw, numbered(3), *options).read_bytes()
    message = b"\0\0\1\x4e\1\xa5\4" + bytes([use << 4]) + b"\0\x7f\x90\x80"
    raw.write_bytes(data.replace(b"\0\0\1\x4e\1", message + b"\0\0\1\x4e\1", 1))
    ffmpeg("-r", 30, "-i", raw, "-c", "copy", path)
    with pytest.raises(InputError, match="is HEVC with alpha, which needs ffmpeg 8"):
        opened(path)
    monkeypatch.setattr(probe, "_WITH_ALPHA", probe.re.compile("yuv"))
    assert opened(path).is_premultiplied == use
    assert (first_frame(path)[..., 3] == 255).all()


def test_nothing_is_kept_when_reuse_is_off(tmp_path, monkeypatch):
    monkeypatch.setenv(NO_REUSE, "1")
    converter, planes = Converter((8, 8), Encoding(0.2126, 0.0722, True)), bytes([128] * 96)
    converter.convert(planes)[0][:] = 0
    assert converter.convert(planes)[0][..., :3].min() == 128
    reader = playing(write_video(tmp_path / "a.mp4", numbered(3), *H264)).open()
    reader.levels(1)[0][:] = 0
    assert reader.levels(1)[0][..., 0].max() > 250
    reader.close()
