"""Oscillators, noise and envelopes. A wave is (samples,) or (samples, 2), within -1..1, and silent at both ends."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

RATE = 44_100  # samples a second

Wave = NDArray[np.float32]
Partial = tuple[float, float, float]  # multiple of the pitch, strength, and share of the tone's length that it lasts

_HIGHEST = 9000.0  # Hz: partials above this are only shrill
_DECAY = 5.0  # e-foldings in a partial's life; what is left is faded out
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}

WOOD: Sequence[Partial] = ((1.0, 1.0, 1.0), (1.58, 0.6, 0.6), (2.71, 0.45, 0.35), (4.1, 0.3, 0.2), (6.3, 0.2, 0.1))
MARIMBA: Sequence[Partial] = ((1.0, 1.0, 1.0), (4.0, 0.25, 0.25), (9.9, 0.05, 0.06))
BELL: Sequence[Partial] = ((1.0, 1.0, 1.0), (2.0, 0.35, 0.6), (3.0, 0.14, 0.35), (5.4, 0.06, 0.12))
BRASS: Sequence[Partial] = tuple((n, n**-1.15, 1.0 - 0.07 * n) for n in range(1, 9))


def hertz(note: str) -> float:
    """Of a white key, such as "A4". Music and effects keep to these, so they never clash."""
    return 440.0 * 2.0 ** ((_SEMITONES[note[0]] - 9) / 12 + int(note[1:]) - 4)


def samples(seconds: float) -> int:
    return round(seconds * RATE)


def faded(wave: Wave, attack: float, release: float) -> Wave:
    """Eases the two ends of a mono wave to silence, in place."""
    for end, seconds in ((wave, attack), (wave[::-1], release)):
        count = min(samples(seconds), len(wave))
        end[:count] *= np.sin(np.linspace(0.0, math.pi / 2, count, dtype=np.float32)) ** 2
    return wave


def tone(pitch: float, partials: Sequence[Partial], seconds: float, attack: float = 0.003) -> Wave:
    """Something struck: each partial dies away at its own rate."""
    wave = np.zeros(samples(seconds), np.float32)
    for multiple, strength, life in partials:
        if pitch * multiple < _HIGHEST:
            time = np.arange(int(len(wave) * life), dtype=np.float32) / RATE
            ring = np.sin(time * (math.tau * pitch * multiple)) * np.exp(time * (-_DECAY / (seconds * life)))
            wave[: len(ring)] += strength * faded(ring, attack, 0.3 * seconds * life)
    return wave


def glide(start: float, end: float, seconds: float) -> Wave:
    """A soft tone that slides between two pitches."""
    phase = np.cumsum(np.geomspace(start, end, samples(seconds))) * (math.tau / RATE)
    return faded((np.sin(phase) + 0.25 * np.sin(2 * phase)).astype(np.float32), 0.005, 0.85 * seconds)


def noise(centre: float, octaves: float, seconds: float) -> Wave:
    """A band of noise, with a peak of 1. Unlike other waves it has no fades: it loops."""
    count = samples(seconds)
    spectrum = np.fft.rfft(np.random.default_rng(int(centre)).standard_normal(count))
    spectrum *= np.exp(-((np.log2(np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1.0) / centre) / octaves) ** 2))
    return peaking(np.fft.irfft(spectrum, count).astype(np.float32), 1.0)


def puff(centre: float, seconds: float, attack: float = 0.003) -> Wave:
    return faded(noise(centre, 0.9, seconds), attack, seconds - attack)


def layered(parts: Iterable[tuple[float, Wave]]) -> Wave:
    """The sum of waves, each from its own time in seconds."""
    starts = [(samples(seconds), part) for seconds, part in parts]
    wave = np.zeros((max(start + len(part) for start, part in starts), *starts[0][1].shape[1:]), np.float32)
    for start, part in starts:
        wave[start : start + len(part)] += part
    return wave


def peaking(wave: Wave, peak: float) -> Wave:
    return wave * (peak / float(np.abs(wave).max()))


def placed(wave: Wave, pan: float, gain: float = 1.0) -> Wave:
    """A mono wave between the left (-1) and right (1) speakers. Neither side is louder than `gain`."""
    stereo = np.empty((len(wave), 2), np.float32)
    for side, share in enumerate((1.0 - pan, 1.0 + pan)):
        np.multiply(wave, gain * min(1.0, share), out=stereo[:, side])
    return stereo


def pcm(wave: Wave) -> NDArray[np.int16]:
    return (wave * 32767.0).astype(np.int16)
