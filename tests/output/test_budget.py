import tracemalloc

import numpy as np
import pytest
from output.playback import CLIPS, clip_of, listing, played, slider

import vfxrender
from vfxrender.encode import spool
from vfxrender.encode.codecs import encode
from vfxrender.encode.footage import Footage
from vfxrender.encode.formats import FORMATS
from vfxrender.encode.video import Video
from vfxrender.workers.ffmpeg import executable


def ripples(number, size=(96, 64)):
    y, x = np.mgrid[: size[1], : size[0]]
    waves = [np.sin(np.hypot(x - 30 * k, y - 20 * k) / (2 + k) - number * 0.5 * (k + 1)) for k in range(3)]
    return np.dstack([*(128 + 100 * wave for wave in waves), np.full(x.shape, 255)]).astype(np.uint8)


def fitted(path, most, count=10, fps=20):
    format, clip = FORMATS[path.suffix], clip_of([ripples(number) for number in range(count)], fps)
    how = Video(executable(), format, path.name, clip.size, fps, False) if format.video else format
    return encode(clip, how, path, most, path.name)


@pytest.mark.parametrize("name", [*CLIPS, "png"])
def test_the_budget_is_kept_and_mostly_used(tmp_path, name):
    path, count = tmp_path / f"a.{name}", 1 if name == "png" else 10
    assert fitted(path, None, count).given_up == []
    most = path.stat().st_size * 6 // 10
    kept, given_up = fitted(path, most, count)
    assert 0.8 * most <= path.stat().st_size <= most and given_up
    frames, seconds, _ = played(path)
    assert frames.shape[:3] == (kept.count, kept.size[1], kept.size[0])
    assert name == "png" or sum(seconds) == pytest.approx(0.5, abs=0.011)


def test_a_tight_budget_costs_frames_and_size_but_never_duration(tmp_path):
    kept, given_up = fitted(tmp_path / "a.gif", 4000, count=11)
    assert kept.count == 6 and kept.size[0] < 96
    assert "frames a second in place of 20" in given_up[1] and "in place of 96x64" in given_up[2]
    assert sum(played(tmp_path / "a.gif").seconds) == pytest.approx(0.55)
    assert 3000 <= (tmp_path / "a.gif").stat().st_size <= 4000


def test_frames_are_drawn_once_and_the_loss_is_reported(tmp_path):
    outputs = [
        {"path": str(tmp_path / "a.webp"), "max_bytes": "2kB"},
        {"path": str(tmp_path / "b.mp4"), "max_bytes": "1MB"},
    ]
    drawn = []
    report = vfxrender.render(slider(output=outputs), progress=lambda done, _: drawn.append(done))
    assert drawn == list(range(1, 11))
    assert report.outputs[0].bytes <= 2000
    (note,) = report.notes
    assert "a.webp: to fit 2,000 bytes, reduced to quality" in note


def test_when_nothing_fits_the_old_file_stays(tmp_path):
    (tmp_path / "a.gif").write_text("old")
    with pytest.raises(vfxrender.WorkError, match="does not fit in 50 bytes: even at 24x16"):
        vfxrender.render(slider(output={"path": str(tmp_path / "a.gif"), "max_bytes": 50}))
    assert listing(tmp_path) == ["a.gif"] and (tmp_path / "a.gif").read_text() == "old"


def test_a_spool_gives_back_the_exact_frames_compressed_or_not(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "_PLAIN_BYTES", 30_000)
    frames = [ripples(0), ripples(0), ripples(1), ripples(2), ripples(2)]
    frames[4][7, 9] = 0
    kept = spool.Spool(tmp_path / "spool")
    for frame in frames:
        kept.write(frame)
    kept.close()
    assert np.array_equal(list(spool.spooled([tmp_path / "spool"], (96, 64))), frames)


@pytest.mark.parametrize("name", ["gif", "webp", "apng"])
def test_memory_does_not_grow_with_the_clip(tmp_path, monkeypatch, name):
    monkeypatch.setattr("vfxrender.workers.threads.cores", lambda: 1)  # with more, their peaks meet by chance

    def peak(count):
        def frames():
            return (np.roll(picture, number, axis=1) for number in range(count))

        tracemalloc.start()
        try:
            encode(Footage((160, 120), 25, count, False, frames), FORMATS[f".{name}"], tmp_path / "a", None, "a")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    picture = ripples(0, (160, 120))
    peak(1)  # the first use imports Pillow's plug-ins
    assert peak(100) - peak(20) < 20 * picture.nbytes
