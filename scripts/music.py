"""Synthesises the teaser's sound bed, scenes/teaser/music.ogg: python scripts/music.py

It runs at 120 beats a minute. Its chords change, and a rush of air passes, where the teaser's transitions begin.
"""

import subprocess
from pathlib import Path

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from numpy.typing import NDArray

Samples = NDArray[np.float64]

PATH = Path(__file__).parents[1] / "scenes" / "teaser" / "music.ogg"
RATE, SECONDS, BEAT = 48_000, 20, 0.5
# When each chord starts, with its bass and its upper notes as MIDI numbers. They are in C major.
CHORDS = {
    0.0: (41, (57, 60, 64, 67)),
    2.0: (36, (55, 60, 64, 67)),
    4.5: (45, (57, 60, 64, 69)),
    6.5: (41, (57, 60, 65, 69)),
    8.5: (36, (55, 60, 64, 67)),
    10.5: (43, (55, 59, 62, 67)),
    12.5: (41, (57, 60, 65, 69)),
    14.5: (43, (55, 59, 62, 67)),
    17.0: (36, (55, 60, 62, 64, 67)),
}
SHATTER, RUSHES, LAST_BEAT, END_CARD = 2.0, (6.5, 12.5, 16.0), 16.0, 17.0
RANDOM = np.random.RandomState(0)


def clock(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE)) / RATE


def tone(note: float, seconds: float, partials: tuple[float, ...], decay: float = 0) -> Samples:
    """Gives a note with these amplitudes of its harmonics. The higher ones die away sooner, as a string's do."""
    t, hertz = clock(seconds), 440 * 2 ** ((note - 69) / 12)
    waves = [level * np.sin(2 * np.pi * n * hertz * t) * np.exp(-decay * n * t) for n, level in enumerate(partials, 1)]
    return np.sum(waves, axis=0) * np.minimum(1, np.minimum(t / 0.004, (seconds - t) / 0.03))


def noise(seconds: float, hertz: float) -> Samples:
    """Gives noise of unit power in a band about two octaves wide."""
    white = RANDOM.normal(size=len(clock(seconds)))
    octaves = np.log2(np.fft.rfftfreq(len(white), 1 / RATE).clip(1) / hertz)
    band = np.fft.irfft(np.fft.rfft(white) * np.exp(-(octaves**2)), len(white))
    return band / band.std()


def kick(decay: float) -> Samples:
    t = clock(6 / decay)
    return np.sin(2 * np.pi * (48 * t + 3 * (1 - np.exp(-35 * t)))) * np.exp(-decay * t)


def rush() -> Samples:
    """Gives a second of wind that rises in pitch."""
    t = clock(1)
    return (noise(1, 500) * (1 - t) + noise(1, 2500) * t * 0.6) * np.sin(np.pi * t**1.4) ** 2


def add(track: Samples, start: float, sound: Samples, level: float, pan: float = 0) -> None:
    place = track[round(start * RATE) :][: len(sound)]
    place += level * sound[: len(place), None] * np.sqrt([1 - pan, 1 + pan])


def with_reverb(track: Samples) -> Samples:
    t, length = clock(2), len(track) + 2 * RATE
    room = np.stack([noise(2, 1200) * np.exp(-3.5 * t) for _ in range(2)], axis=1)
    spectrum = np.fft.rfft(track, length, 0) * np.fft.rfft(room / np.linalg.norm(room, axis=0), length, 0)
    return track + 0.15 * np.fft.irfft(spectrum, length, 0)[: len(track)]


def music() -> Samples:
    tune, drums = np.zeros((2, len(clock(SECONDS)), 2))
    for (start, (bass, notes)), end in zip(CHORDS.items(), [*list(CHORDS)[1:], SECONDS], strict=True):
        t = clock(length := end - start + 0.3)
        swell = np.minimum(1, np.minimum(t / 0.3, (length - t) / 0.5))
        for note in notes:
            for side in (-1, 1):
                add(tune, start, tone(note + 0.06 * side, length, (1, 0.35, 0.15, 0.06)) * swell, 0.022, 0.7 * side)
        for step, time in enumerate(np.arange(start, min(end, LAST_BEAT), BEAT / 2)):
            note = notes[(0, 2, 1, 3, 2, 0, 3, 1)[step % 8]] + 12
            add(tune, time, tone(note, 0.8, (1, 0.4, 0.2), 6), 0.1, 0.4 * (-1) ** step)
            if time >= SHATTER and step % 2:
                add(drums, time, tone(bass, BEAT / 2, (1, 0.6, 0.3, 0.15), 3), 0.2)
                add(drums, time, noise(0.1, 9000) * np.exp(-60 * clock(0.1)), 0.035)
            elif time >= SHATTER:
                add(drums, time, kick(14), 0.4)
    add(tune, SHATTER, noise(1.2, 6000) * np.exp(-6 * clock(1.2)), 0.1)
    for start in RUSHES:
        add(tune, start, rush(), 0.08)
    add(drums, END_CARD, kick(3), 0.5)
    for step, note in enumerate((72, 76, 79, 84, 86, 88)):
        add(tune, END_CARD + 0.0625 * step, tone(note, 2.2, (1, 0.3, 0.1), 2), 0.075, 0.2 * step - 0.5)
    mixed = with_reverb(tune) + drums
    return 0.8 * mixed / np.abs(mixed).max()


if __name__ == "__main__":
    source = ["-f", "f64le", "-ar", str(RATE), "-ac", "2", "-i", "-"]
    codec = ["-c:a", "libopus", "-b:a", "56k", "-bitexact"]
    subprocess.run([get_ffmpeg_exe(), "-v", "error", "-y", *source, *codec, PATH], input=music().tobytes(), check=True)
