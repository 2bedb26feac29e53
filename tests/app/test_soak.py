"""Seeded random keys, clicks, resizes, focus changes and pad events, through every screen."""

import random

import numpy as np
import pygame
import pytest

from engine import jit
from engine.app import opening, warming
from engine.play.catalogue import sets

KEYS = [
    *["W", "A", "S", "D", "UP", "DOWN", "LEFT", "RIGHT", "SPACE", "RETURN"] * 4,
    *["Q", "E", "R", "F", "T", "G", "Z", "X", "TAB", "C", "H", "V", "O", "P", "M", "K", "B", "1", "LSHIFT"],
    *["ESCAPE", "ESCAPE", "BACKSPACE", "F1", "F11"],
]


def meddle(player, chance, held):
    app, roll = player.app, chance.random()
    place = tuple(chance.randrange(side) for side in app.window.surface.size)
    if roll < 0.6:
        name = chance.choice(sorted(held) if len(held) > 1 else KEYS)
        player.key(pygame.KEYUP if name in held else pygame.KEYDOWN, name)
        held ^= {name}
    elif roll < 0.7:
        player.post(chance.choice((pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)), pos=place, button=1)
    elif roll < 0.75:
        player.post(pygame.MOUSEBUTTONDOWN, pos=place, button=1)
        player.post(pygame.MOUSEBUTTONUP, pos=place, button=1)
    elif roll < 0.82:
        player.post(
            pygame.MOUSEMOTION, pos=place, rel=(chance.randint(-80, 80), 9), buttons=(chance.randrange(2), 0, 0)
        )
    elif roll < 0.85:
        player.post(pygame.MOUSEWHEEL, x=0, y=chance.randint(-3, 3))
    elif roll < 0.93:
        kind = chance.choice((pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP))
        player.post(kind, instance_id=0, button=chance.randrange(15))
    elif roll < 0.97:
        player.post(
            pygame.CONTROLLERAXISMOTION, instance_id=0, axis=chance.randrange(6), value=chance.randint(-1, 1) * 32000
        )
    elif roll < 0.98:
        player.post(pygame.CONTROLLERDEVICEREMOVED, instance_id=0)
    elif roll < 0.99:
        player.post(pygame.WINDOWFOCUSLOST)
    else:
        app.window.native.size = chance.randint(320, 900), chance.randint(240, 640)


def soak(player, seed, frames):
    """Returns the screens that it met. Each stretch begins in another level."""
    app, chance, held, met = player.app, random.Random(seed), set(), set()
    for layer in warming.LAYERS:
        warming._warm_up(layer)
    compiled = sum(len(kernel.signatures) for kernel in jit.KERNELS)
    for frame in range(frames):
        if not app.screens:
            opening.open_title(app)
        if frame % 100 == 0:
            player.post(pygame.DROPFILE, file=str(chance.choice(chance.choice(sets()).levels).path))
        meddle(player, chance, held)
        app.frame(chance.choice((1 / 144, 1 / 30, 0.1)))
        for screen in app.screens[-1:]:
            met.add(player.at)
            if cockpit := getattr(screen, "cockpit", None):
                state = cockpit.snapshot
                assert np.isfinite(state.positions).all() and all(np.isfinite(arm.q).all() for arm in state.arms)
    assert sum(len(kernel.signatures) for kernel in jit.KERNELS) == compiled, "a kernel was compiled during play"
    return met


def test_a_short_spell_of_random_input_breaks_nothing_and_compiles_nothing(newcomer):
    assert {"Play", "Pause"} <= soak(newcomer, 1, 300)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 8))
def test_a_long_spell_of_random_input_breaks_nothing_and_compiles_nothing(newcomer, seed):
    assert {"Play", "Pause", "Guide", "Watch"} <= soak(newcomer, seed, 3000)
