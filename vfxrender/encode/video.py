"""Encodes MP4, WebM and ProRes, in BT.709. Segments of a clip can be encoded apart and joined."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from vfxrender.arrays import Pixels
from vfxrender.encode.bleed import bled
from vfxrender.encode.footage import Footage
from vfxrender.encode.formats import MOV, MP4, WEBM, Format
from vfxrender.encode.marks import MARK
from vfxrender.errors import WorkError
from vfxrender.frozen import frozen_with_eq
from vfxrender.workers.ffmpeg import Ffmpeg, address

# RGB would become BT.601 by default, and tags alone would then mislabel it.
_CONVERT = "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd"
_TAG = "setparams=colorspace=bt709:color_primaries=bt709:color_trc={}:range=tv"
# The shader and ffmpeg both average each 2 by 2 pixels, and without this a player would move the colours to the left.
_CENTRED_CHROMA = ("-chroma_sample_location", "center")
# The least work that stays within 1 dB and 1.25 times the bytes of the medium preset at CRF 18. The superfast
# preset misses on bytes: a turning model needs the small partitions and the macroblock tree.
_X264_SPEED = "subme=1:b-adapt=0:scenecut=0:weightp=0:qcomp=0.67:aq-strength=0.65"
# Under a still camera most blocks are copied from the last keyframe, which a short look-ahead gives too few bits.
# The zone raises the quality of the first keyframe, and `ipratio` that of the later ones.
_X264_KEYFRAMES = "rc-lookahead=14:zones=0,0,b=2:ipratio=2"


@frozen_with_eq
class Video:
    """This holds the settings of one video, and runs ffmpeg with them."""

    program: str
    format: Format
    name: str  # for messages
    size: tuple[int, int]
    fps: float
    alpha: bool
    crf: float | None = None
    loss: float = 0  # from the format's usual quality, at 0, to its worst, at 1
    nv12: bool = False  # frames come as BT.709 NV12 in place of RGBA
    threads: int = 0  # 0 leaves it to the encoder

    @property
    def rate(self) -> Fraction:
        return Fraction(self.fps).limit_denominator(max(1001, round(1000 / self.fps)))

    @property
    def quantizer(self) -> float:
        """Gives the quality on the encoder's own scale."""
        if self.format == MOV:
            return round(2 * 32**self.loss)
        usual, worst = (18.7, 51) if self.format == MP4 else (10 if self.alpha else 24, 63)
        best = usual if self.crf is None else self.crf
        return round(best + (worst - best) * self.loss, 2 if self.format == MP4 else None)

    def start(self, path: Path, *, whole: bool) -> Ffmpeg:
        """Starts an encoder that waits for frames. A file that is not the `whole` clip is for `join`."""
        siting = _CENTRED_CHROMA if self.format.subsampled else ()  # newer versions take it from the frames
        source = ["-f", "rawvideo", "-pix_fmt", "nv12" if self.nv12 else "rgba", "-s", "{}x{}".format(*self.size)]
        source += ["-framerate", str(self.rate), "-probesize", "32", *siting, "-i", "pipe:0"]
        pixels, codec = self._codec()
        # The pixels are sRGB, which Safari and QuickTime lighten under a BT.709 tag. Editors expect that tag of ProRes.
        tag = _TAG.format("bt709" if self.format == MOV else "iec61966-2-1")
        filters = [tag, f"format={pixels}"] if self.nv12 else [_CONVERT, f"format={pixels}", tag]
        options = [
            "-vf",
            ",".join(filters),
            *codec,
            *siting,
            "-threads",
            str(self.threads),
            *self.container(whole=whole),
        ]
        return Ffmpeg(self.program, [*source, *options, "-y", address(path)], f'encode "{self.name}"')

    def feed(self, encoder: Ffmpeg, frame: Pixels) -> None:
        encoder.write(bled(frame) if self.alpha else frame)

    def finish(self, encoder: Ffmpeg, path: Path) -> None:
        encoder.finish()
        if not path.exists() or not path.stat().st_size:
            raise WorkError(f'the encoder "{self.program}" wrote nothing for "{self.name}"')

    def write(self, clip: Footage, path: Path) -> None:
        with self.start(path, whole=True) as encoder:
            for frame in clip.frames():
                self.feed(encoder, frame)
            self.finish(encoder, path)

    def join(self, segments: Sequence[tuple[Path, int]], path: Path, sound: Path | None = None) -> None:
        """Copies segments, each a file beside `path` and its number of frames, and an encoded sound into one clip."""
        listing, lines, frames = path.with_name(f"{path.name}.list"), [], 0
        for segment, count in segments:
            start, end = (round(1_000_000 * frame / self.rate) for frame in (frames, frames + count))
            lines.append(f"file {segment.name}\nduration {end - start}us\n")
            frames += count
        listing.write_text("".join(lines))
        # ffmpeg resolves the entries as URLs against the listing's path, where a folder's # or ? would cut it short.
        source = ["-f", "concat", "-auto_convert", "0", "-i", f"file:{listing.name}"]
        if self.format == MP4:  # its header says all, and ffmpeg would decode a frame of each segment to find that out
            source = ["-codec_whitelist", "none", *source]
        self.copy(source, sound, path)

    def copy(self, source: Sequence[str], sound: Path | None, path: Path) -> None:
        """Writes the whole clip from what is encoded already. `source` has ffmpeg's options for its picture."""
        if sound:
            # The timestamps are kept: the sound's first samples lie before 0, and must not move the picture.
            source = ["-copyts", *source, "-i", address(sound), "-map", "0:v", "-map", "1:a"]
        arguments = [*source, "-c", "copy", *self.container(whole=True), "-y", address(path)]
        with Ffmpeg(self.program, arguments, f'encode "{self.name}"', cwd=path.parent) as muxer:
            self.finish(muxer, path)

    def container(self, *, whole: bool) -> list[str]:
        """Gives the options for the file's format. The `whole` clip has its index first, to play as it loads."""
        index_first = ["-movflags", "+faststart"] if whole and self.format != WEBM else []
        return ["-f", self.format.extension[1:], *index_first, "-metadata", f"comment={MARK}", "-fflags", "+bitexact"]

    def _codec(self) -> tuple[str, list[str]]:
        quantizer = f"{self.quantizer:g}"
        if self.format == MOV:
            prores = ["-c:v", "prores_ks", "-profile:v", "4444", "-vendor", "apl0", "-qscale:v", quantizer]
            return "yuva444p10le" if self.alpha else "yuv444p10le", [*prores, "-qmax", "64"]
        if self.format == WEBM:
            vp9 = ["-c:v", "libvpx-vp9", "-crf", quantizer, "-b:v", "0", "-cpu-used", "5", "-row-mt", "1"]
            # In one pass, looking ahead gains nothing, and leaves 25 frames to encode after the last is drawn.
            # The realtime deadline would be three times as fast, but loses up to 1 dB at the same size.
            vp9 += ["-lag-in-frames", "0", "-frame-parallel", "0"]
            return "yuva420p" if self.alpha else "yuv420p", [*vp9, *(["-auto-alt-ref", "0"] if self.alpha else [])]
        # Under a byte budget the time goes into the picture. A CRF below 1 is a profile that browsers do not play.
        preset, tuning = ("medium", "") if self.loss else ("veryfast", f"{_X264_SPEED}:{_X264_KEYFRAMES}:")
        if self.threads == 2:  # a third thread that looks ahead would only leave more frames to encode at the end
            tuning += "sync-lookahead=0:"
        x264 = ["-c:v", "libx264", "-preset", preset, "-crf", f"{max(self.quantizer, 1):g}"]
        return "nv12" if self.nv12 else "yuv420p", [*x264, "-x264-params", f"{tuning}stitchable=1:chromaloc=1"]
