"""Synthesises music whose onsets are known, and sounds that have none."""

import wave

import numpy as np

RATE = 48_000


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def sine(hertz, seconds, level=0.5):
    return level * np.sin(2 * np.pi * hertz * clock(seconds))


def hiss(seconds, seed=0):
    return np.random.default_rng(seed).normal(size=len(clock(seconds)))


def kick(_):
    t = clock(0.4)
    return 0.5 * np.sin(2 * np.pi * (50 * t + 3 * (1 - np.exp(-30 * t)))) * np.exp(-14 * t)


def snare(number):
    return (0.12 * hiss(0.3, number) + sine(190, 0.3, 0.2)) * np.exp(-22 * clock(0.3))


def click(_):
    return sine(2000, 0.004)


def beep(_):
    return sine(440, 0.15)


def pluck(number):
    hertz, t = 196 * 2 ** ((0, 4, 7, 12, 7, 7, 2)[number % 7] / 12), clock(1)
    return sum(sine(n * hertz, 1, 0.2 / n) * np.exp(-4 * n * t) for n in range(1, 6)) * np.minimum(t / 0.005, 1)


def drums(number):
    return (kick, snare)[number % 2](number)


def pad(seconds):
    """A chord whose notes beat against one another, under a voice with vibrato."""
    t = clock(seconds)
    voice = 0.06 * np.sin(2 * np.pi * 660 * t + 3 * np.sin(2 * np.pi * 6 * t))
    return (voice + sum(sine(hertz, seconds, 0.04) for hertz in (110, 220, 221.5, 277, 330, 332))) * np.minimum(t, 1)


def played(instrument, times, seconds):
    track = np.zeros(len(clock(seconds)))
    for number, time in enumerate(times):
        place = track[round(time * RATE) :][: len(note := instrument(number))]
        place += note[: len(place)]
    return track


def write(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.rint(samples * 32767).astype("<i2").tobytes())
    return str(path)
