"""The workshop's tune: a minute in C major for thumb piano, electric piano, bass and shaker."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from .synth import BELL, Partial, Wave, hertz, layered, peaking, placed, puff, samples, tone

PEAK = 0.22
BEAT = 60 / 96  # seconds
SWING = 0.56  # of a beat, before its second half

# A bass note, the bass's passing note, and the voicing above them.
_CHORDS = {
    "C": "C3 G2 E4 G4 B4",
    "Am": "A2 E3 C4 E4 G4",
    "F": "F2 C3 A3 C4 E4",
    "G": "G2 D3 B3 D4 E4",
    "Em": "E2 B2 B3 D4 G4",
    "Dm": "D3 A2 A3 C4 F4",
    "Gsus": "G2 D3 A3 C4 D4",
}
# Each bar's chord and its eight quavers; a dot is a rest.
_BARS = (
    ("C", "E5 . G5 . . E5 D5 ."),
    ("Am", "C5 . . . . . A4 C5"),
    ("F", "A5 . G5 . . E5 C5 ."),
    ("G", "D5 . . . . . . ."),
    ("C", "E5 . G5 . . E5 D5 ."),
    ("Em", "B5 . . G5 . . E5 G5"),
    ("F", "A5 . . E5 . . C5 ."),
    ("Gsus", "D5 . . . . . C5 D5"),
    ("C", "E5 . G5 . . E5 D5 ."),
    ("Am", "C5 . . E5 . . A5 B5"),
    ("F", "C6 . A5 . . G5 E5 ."),
    ("G", "G5 . . . . . . ."),
    ("Am", "A5 . G5 . . E5 C5 ."),
    ("Dm", "D5 . . F5 . . E5 D5"),
    ("Gsus", "G4 . A4 . . D5 . ."),
    ("C", "C5 . . . . . . ."),
    ("F", ". . A4 C5 E5 . . ."),
    ("G", ". . B4 D5 G5 . . ."),
    ("Em", ". . B5 . G5 . E5 ."),
    ("Am", "A5 . . . . . . ."),
    ("Dm", ". . A4 D5 F5 . . ."),
    ("Em", ". . B4 E5 G5 . . ."),
    ("F", "A5 . . G5 . . E5 ."),
    ("Gsus", "D5 . . . . . . ."),
)
_BRIDGE = 16  # the bar from which the accompaniment thins out
SECONDS = 4 * BEAT * len(_BARS)

_INSTRUMENTS: dict[str, tuple[tuple[Partial, ...], float, float]] = {  # partials, seconds and attack
    "thumb piano": (((1.0, 1.0, 1.0), (2.0, 0.16, 0.5), (3.0, 0.06, 0.25), (5.9, 0.06, 0.07)), 2.2, 0.004),
    "electric piano": (tuple(BELL[:3]), 4.2, 0.014),
    "bass": (((1.0, 1.0, 1.0), (2.0, 0.5, 0.7), (3.0, 0.2, 0.45), (4.0, 0.07, 0.3)), 2.4, 0.012),
}


def music() -> Wave:
    """The stereo loop. Whatever rings on past its end is wrapped round to its start, so it has no seam."""
    loop = np.zeros((samples(SECONDS), 2), np.float32)
    for bar in range(len(_BARS)):
        for quaver, loudness, wave in _bar(bar):
            start = samples(BEAT * (4 * bar + quaver // 2 + SWING * (quaver % 2)))
            fits = len(loop) - start
            loop[start : start + len(wave)] += loudness * wave[:fits]
            loop[: len(wave[fits:])] += loudness * wave[fits:]
    _note.cache_clear()
    _chord.cache_clear()
    return peaking(loop, PEAK)


def _bar(bar: int) -> Iterator[tuple[int, float, Wave]]:
    """The quaver, loudness and sound of each stroke."""
    chord, melody = _BARS[bar]
    root, passing, *_ = _CHORDS[chord].split()
    for quaver, note in enumerate(melody.split()):
        if note != ".":
            yield quaver, 0.62 if quaver % 2 else 0.75, _note("thumb piano", note, 0.15)
    yield 0, 0.7, _note("bass", root, 0.0)
    yield 0, 0.26, _chord(chord)
    if bar < _BRIDGE:
        yield 3, 0.17, _chord(chord)
        yield 5, 0.4, _note("bass", passing, 0.0)
    for quaver in range(8) if _BRIDGE // 2 <= bar < _BRIDGE else (2, 6):
        yield quaver, 0.08 if quaver in (2, 6) else 0.035, _shaker()


@cache
def _note(instrument: str, note: str, pan: float) -> Wave:
    partials, seconds, attack = _INSTRUMENTS[instrument]
    parts = [(0.0, placed(tone(hertz(note), partials, seconds, attack), pan))]
    if instrument != "bass":
        # A room, cheaply: the pitch swells after the stroke and lingers, a little differently in each ear.
        for side in (-1.0, 1.0):
            halo = tone(hertz(note) * (1.0 + 0.0018 * side), partials[:1], 3.2, 0.25)
            parts.append((0.03, placed(halo, side, 0.22)))
    return layered(parts)


@cache
def _chord(name: str) -> Wave:
    """Rolled upwards, and from left to right."""
    notes = _CHORDS[name].split()[2:]
    return layered((0.018 * i, _note("electric piano", note, 0.3 * i - 0.4)) for i, note in enumerate(notes))


@cache
def _shaker() -> Wave:
    return placed(puff(5200.0, 0.075, 0.012), -0.35)
