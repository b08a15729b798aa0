"""Reads sound files, or the sound of a video, through ffmpeg. They stay on the disk until a clip's sound is mixed."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from vfxrender.assets.media import CODEC_DELAY, Log, Packets, cut_off, input_options, lacks_its_end, start_reading
from vfxrender.errors import InputError, WorkError, quoted
from vfxrender.files import LocalFile
from vfxrender.workers.ffmpeg import address

RATE = 48_000  # samples a second; Opus knows no other
# ffmpeg's names for the containers that hold their own sound. Playlists, which name other files, are not among them.
_CONTAINERS = (
    "wav,w64,aiff,caf,au,voc,sox,ircam,nistsphere,flac,wv,ape,tta,tak,shn,dsf,iff,mp3,aac,loas,ac3,eac3,dts,truehd,mlp,"
    "amr,amrnb,amrwb,mpc,mpc8,oma,xwma,ogg,mov,matroska,asf,avi,flv,mpeg,mpegts,mxf,nut,rm,dv,wtv,gif,apng"
)


@dataclass(frozen=True, eq=False)
class Recording:
    """A recording is what is known of a file's first sound track without decoding it."""

    file: LocalFile
    duration: float
    channels: int  # as it is decoded: 1, or 2 for stereo and anything more
    begins_late: bool  # whether the file's picture begins first, so that silence must come before it

    def decode(self, begin: float, end: float, path: Path) -> None:
        """Writes a stretch, given in seconds, as raw 32-bit floats at `RATE`."""
        # `async` fills gaps in the timestamps, as screen recorders leave them, so that the sound stays in step.
        filters = f"aresample={RATE}:async=1{':first_pts=0' * self.begins_late}"
        filters += f",atrim=start_sample={round(begin * RATE)}:end_sample={round(end * RATE)}"
        output = ["-map", "0:a:0", "-af", filters, "-ac", str(self.channels), "-f", "f32le", "-y", address(path)]
        with start_reading(self.file, [*input_options(self.file, _CONTAINERS), *output], Log().add) as ffmpeg:
            ffmpeg.finish()


def read_recording(file: LocalFile) -> Recording:
    """Lists the file's packets and decodes its start. Raises InputError if it has no sound, or is cut off."""
    log, name = Log(), quoted(file.name)
    listing = ["-map", "0:a:0", "-c", "copy", "-f", "framecrc", "pipe:1"]
    start = ["-map", "0:a:0", "-t", "0.1", "-f", "null", "-"]
    with start_reading(file, [*input_options(file, _CONTAINERS), *listing, *start], log.add) as ffmpeg:
        packets, first, end = Packets(ffmpeg.output), None, 0
        for packet in packets:
            first, end = packet.time if first is None else first, max(end, packet.time + packet.length)
        try:
            ffmpeg.finish()
        except WorkError as error:
            if not (log.container or log.is_cut_off):
                raise InputError(f"{name} is not a sound or video file, such as WAV, MP3, FLAC, Ogg or M4A") from None
            if not (log.lacks_stream or log.is_cut_off):
                raise InputError(error.problems) from None
    if log.is_cut_off or lacks_its_end(file, log.container):
        raise cut_off(file)
    if first is None or end <= 0:
        raise InputError(f"{name} has no sound in it")
    is_mono = log.find(r"^\[info\] +Stream #0:.*Audio: .* Hz, ([^,]+),") in (("mono",), ("1 channels",))
    return Recording(file, end * packets.tick, 1 if is_mono else 2, first * packets.tick > CODEC_DELAY)
