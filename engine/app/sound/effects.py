"""The recipe for each sound that plays once."""

from enum import Enum, auto
from functools import cache

import numpy as np

from .synth import BELL, BRASS, MARIMBA, WOOD, Wave, faded, glide, hertz, layered, peaking, puff, tone


class Cue(Enum):
    MOVE = auto()
    ACCEPT = auto()
    BACK = auto()
    DENY = auto()
    FINISH = auto()  # with no medal
    BRONZE = auto()
    SILVER = auto()
    GOLD = auto()
    PLATINUM = auto()
    RECORD = auto()
    GRAB = auto()
    SUCK = auto()
    MISS = auto()
    RELEASE = auto()
    THROW = auto()
    FLICK = auto()  # these four end the swings of the families of arm
    SLING = auto()
    HEAVE = auto()
    WHIP = auto()
    STEADY = auto()  # the aim has stopped swaying
    RETURN = auto()
    LIMIT = auto()
    WIN = auto()
    FAIL = auto()
    SHATTER = auto()
    TIME_GAINED = auto()  # these seven have the names of a game's events
    TIME_LOST = auto()
    FUMBLE = auto()
    ORDER = auto()
    EXPIRE = auto()
    BUZZER = auto()
    GAME_OVER = auto()
    NEAT = auto()  # these five have the names of the feats that they praise
    CLEAN_DROP = auto()
    LONG_SHOT = auto()
    BANK_SHOT = auto()
    CATCH = auto()


LADDER = "C5", "E5", "G5", "A5", "C6", "D6", "E6", "G6", "A6", "C7"  # for each block that scores
HARDNESSES = 3


@cache
def effects() -> dict[Cue, Wave]:
    """Every cue's wave, scaled to its level in the mix."""
    click, latch = tone(1150.0, WOOD, 0.04, 0.001), tone(hertz("G4"), WOOD, 0.12, 0.002)
    bands = enumerate((400.0, 800.0, 1500.0, 900.0))
    recipes = {
        Cue.MOVE: (0.09, tone(hertz("A5"), MARIMBA, 0.06)),
        Cue.ACCEPT: (0.16, _run("G5 C6", 0.06, 0.25)),
        Cue.BACK: (0.14, _run("G5 D5", 0.06, 0.22)),
        Cue.DENY: (0.17, layered((time, tone(hertz("D3"), BRASS, 0.14)) for time in (0.0, 0.11))),
        Cue.FINISH: (0.24, _run("G4 C5 E5", 0.12, 0.9)),
        Cue.BRONZE: (0.25, _fanfare("G4 G4", "E4 G4 C5", 1.1)),
        Cue.SILVER: (0.29, _fanfare("G4 C5 D5", "C4 G4 C5 E5", 1.5, "G5 C6")),
        Cue.GOLD: (0.4, _fanfare("G4 C5 E5 G5 . E5", "C3 C4 G4 E5 G5 C6", 2.2, "G5 C6 E6 G6 C7")),
        Cue.PLATINUM: (0.4, _fanfare("G4 C5 E5 G5 A5 B5", "C3 G3 E4 G4 E5 G5 D6", 2.4, "G5 C6 E6 G6 C7 D7 E7")),
        Cue.RECORD: (0.16, _chimes("C6 D6 E6 G6 A6 C7 G6 C7 E7", 0.06, 1.0)),
        Cue.GRAB: (0.24, layered([(0.0, 0.6 * click), (0.035, latch), (0.035, 0.5 * glide(330.0, 520.0, 0.08))])),
        Cue.SUCK: (0.22, layered([(0.0, 0.5 * puff(2600.0, 0.09, 0.05)), (0.05, glide(240.0, 620.0, 0.09))])),
        Cue.MISS: (0.16, layered([(0.0, click), (0.05, 0.6 * click), (0.06, 0.5 * glide(330.0, 210.0, 0.16))])),
        Cue.RELEASE: (0.12, layered([(0.0, 0.7 * click), (0.01, 0.7 * glide(520.0, 350.0, 0.08))])),
        Cue.THROW: (0.26, layered((0.055 * step, puff(centre, 0.24, 0.07)) for step, centre in bands)),
        Cue.FLICK: (0.2, layered([(0.0, glide(480.0, 1500.0, 0.09)), (0.02, 0.7 * _whoosh(1200.0, 2600.0, 0.1))])),
        Cue.SLING: (0.24, layered([(0.0, 0.5 * glide(170.0, 640.0, 0.24)), (0.0, _whoosh(500.0, 2200.0, 0.24))])),
        Cue.HEAVE: (0.32, layered([(0.0, glide(62.0, 150.0, 0.42)), (0.0, 0.9 * _whoosh(160.0, 700.0, 0.38))])),
        Cue.WHIP: (0.3, layered([(0.0, 0.4 * _whoosh(1200.0, 2600.0, 0.05)), (0.03, puff(2400.0, 0.035, 0.002))])),
        Cue.STEADY: (0.07, tone(hertz("E6"), BELL, 0.12)),
        Cue.RETURN: (0.14, layered([(0.0, glide(260.0, 1050.0, 0.2)), (0.15, _run("G5", 0.0, 0.25))])),
        Cue.LIMIT: (0.2, layered([(0.0, glide(190.0, 95.0, 0.14)), (0.0, 0.4 * puff(450.0, 0.06))])),
        Cue.CLEAN_DROP: (0.18, layered([(0.0, 0.5 * puff(2800.0, 0.2, 0.05)), (0.14, _chimes("G6 C7", 0.07, 0.5))])),
        Cue.LONG_SHOT: (0.24, layered([(0.0, 0.4 * glide(520.0, 1570.0, 0.3)), (0.24, _fanfare("", "G4 C5 G5", 0.5))])),
        Cue.BANK_SHOT: (0.24, layered([(0.0, _run("G5 C5 E5", 0.085, 0.2)), (0.255, _chimes("C6 G6", 0.0, 0.6))])),
        Cue.CATCH: (0.26, layered([(0.0, puff(900.0, 0.07)), (0.06, 0.7 * _fanfare("G4", "C5 E5 C6", 0.45))])),
        Cue.NEAT: (0.16, layered([(0.0, latch), (0.05, _chimes("E6 A6", 0.06, 0.4))])),
        Cue.TIME_GAINED: (0.07, layered((0.2 + 0.05 * n, tone(800.0 + 130 * n, WOOD, 0.03, 0.001)) for n in range(3))),
        Cue.TIME_LOST: (0.14, layered((0.2 + 0.07 * n, tone(900.0 - 110 * n, WOOD, 0.04, 0.001)) for n in range(4))),
        Cue.FUMBLE: (0.2, layered([(0.0, glide(392.0, 311.0, 0.16)), (0.15, glide(311.0, 196.0, 0.3))])),
        Cue.ORDER: (0.11, _chimes("A5 A5", 0.09, 0.3)),
        Cue.EXPIRE: (0.2, _fanfare("E4", "A3 C4", 0.35)),
        Cue.BUZZER: (0.3, layered((0.0, _horn(note, 0.8)) for note in ("A2", "A3", "B3"))),
        Cue.GAME_OVER: (0.2, _run("C5 G4 E4 C4", 0.11, 0.7)),
        Cue.FAIL: (0.24, _fanfare("G4 F4 D4", "C3 G3", 0.8)),
        Cue.SHATTER: (0.26, layered([(0.0, puff(2600.0, 0.25)), (0.0, _chimes("E7 B6 F6 D7 A6 C7", 0.035, 0.3))])),
        Cue.WIN: (0.16, _chimes("C5 G5 C6 E6", 0.04, 0.7)),
    }
    return {cue: peaking(wave, peak) for cue, (peak, wave) in recipes.items()}


@cache
def score(rung: int) -> Wave:
    pitch = hertz(LADDER[rung])
    return peaking(layered([(0.0, 0.5 * tone(pitch / 2, MARIMBA, 0.25)), (0.04, tone(pitch, BELL, 0.7))]), 0.22)


@cache
def impact(semitone: int, hardness: int) -> Wave:
    """A wooden knock, `semitone` above A4, with a peak of 1. A harder one is brighter."""
    pitch = 440.0 * 2.0 ** (semitone / 12)
    brightness = (hardness + 1) / HARDNESSES
    partials = [(multiple, strength * brightness**order, life) for order, (multiple, strength, life) in enumerate(WOOD)]
    seconds = 0.1 * (440.0 / pitch) ** 0.5
    knock = tone(pitch, partials, seconds, 0.001)
    body = tone(pitch / 2.3, WOOD[:1], 1.5 * seconds)
    return peaking(layered([(0.0, knock), (0.0, 0.6 * body), (0.0, 0.5 * brightness * puff(3 * pitch, 0.02))]), 1.0)


def _whoosh(low: float, high: float, seconds: float) -> Wave:
    """Noise that swells as it rises from one pitch to another."""
    centres = enumerate(np.geomspace(low, high, 4).tolist())
    return layered((seconds * step / 6, (step + 1) / 4 * puff(hz, seconds / 2, seconds / 5)) for step, hz in centres)


def _run(notes: str, step: float, ring: float) -> Wave:
    return layered((step * beat, tone(hertz(note), MARIMBA, ring)) for beat, note in enumerate(notes.split()))


def _chimes(notes: str, step: float, ring: float) -> Wave:
    return layered((step * beat, tone(hertz(note), BELL, ring)) for beat, note in enumerate(notes.split()))


def _horn(note: str, seconds: float) -> Wave:
    """Two slightly detuned brass tones, faded out before they decay."""
    first, second = (tone(hertz(note) * tuning, BRASS, 2.5 * seconds, 0.018) for tuning in (0.999, 1.002))
    return faded((first + 0.5 * second)[: int(len(first) / 2.5)], 0.0, 0.5 * seconds)


def _fanfare(call: str, chord: str, ring: float, sparkle: str = "") -> Wave:
    """Quick notes, in which a dot is a rest, that lead to a held chord."""
    step, notes = 0.115, call.split()
    arrival = step * len(notes)
    parts = [(step * beat, _horn(note, 0.17)) for beat, note in enumerate(notes) if note != "."]
    parts += [(arrival + 0.006 * place, 0.5 * _horn(note, ring)) for place, note in enumerate(chord.split())]
    if sparkle:
        parts.append((arrival + step, 0.45 * _chimes(sparkle, 0.08, 1.2)))
    return layered(parts)
