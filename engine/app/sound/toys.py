"""What toys sound like: what each is made of, what it does, and the noise that it makes while it moves."""

import math
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ...sim.clock import seconds
from ...view.surfaces import Surface, surface_of
from .synth import BELL, MARIMBA, RATE, WOOD, Wave, faded, glide, hertz, layered, noise, peaking, puff, samples, tone

# These bring in numba, which the title screen does not wait for.
if TYPE_CHECKING:
    from ...maths.vector import Vector
    from ...sim.snapshot import Event, Snapshot
    from ...sim.stage import Solid, Stage

_GRAIN = 0.15  # seconds. A lasting noise is made of grains twice this long, which overlap
_FULL_ROLL = 8.0  # blocks a second, at which a ball is loudest
_FULL_SWING = 3.0  # radians a second, at which a hinge is
_SLIP = 0.3  # a ball whose spin is within this share of its speed is rolling, not flying
_QUIETEST = 0.05
_GLASS = (1.0, 1.0, 1.0), (2.32, 0.7, 0.6), (4.25, 0.4, 0.35)

Grain = tuple[Wave, float, "Vector"]  # with its gain and its place


@cache
def toy_waves() -> dict[str, Wave]:
    """Those named for a Happening, and the lasting ones, are at their level in the mix. Impacts peak at 1."""
    click, time = tone(900.0, WOOD, 0.04, 0.001), np.arange(samples(2 * _GRAIN), dtype=np.float32) / RATE
    blades = (1 + 0.35 * np.sin(time * (math.tau * 3 / _GRAIN))).astype(np.float32)
    recipes = {
        "LAUNCH": (0.26, layered([(0.0, 0.6 * click), (0.0, _boing(150.0, 460.0, 0.42))])),
        "PRESS": (0.2, layered([(0.0, click), (0.02, tone(hertz("C4"), WOOD, 0.1)), (0.07, _note("G5"))])),
        "UNPRESS": (0.14, layered([(0.0, 0.7 * click), (0.05, _note("C5"))])),
        "SPAWN": (0.16, layered([(0.0, 0.5 * puff(1300.0, 0.07)), (0.01, glide(280.0, 780.0, 0.07))])),
        "REMOVE": (0.17, layered([(0.0, glide(880.0, 170.0, 0.38)), (0.36, 0.7 * tone(110.0, WOOD, 0.16))])),
        "china": (1.0, tone(hertz("E6"), BELL, 0.3, 0.001)),
        "ice": (1.0, layered([(0.0, tone(1900.0, _GLASS, 0.09, 0.001)), (0.0, 0.5 * puff(3400.0, 0.07))])),
        "rubber": (1.0, _boing(120.0, 210.0, 0.16)),
        "ball": (1.0, layered([(0.0, tone(560.0, MARIMBA, 0.07, 0.001)), (0.0, 0.6 * glide(300.0, 190.0, 0.06))])),
        "wind": (0.035, faded(noise(620.0, 1.3, 2 * _GRAIN) * blades, _GRAIN, _GRAIN)),
        "roll": (0.09, faded(noise(210.0, 0.8, 2 * _GRAIN), _GRAIN, _GRAIN)),
        "creak": (0.06, layered((0.025 * n, tone(700.0 + 25 * n, WOOD, 0.03, 0.001)) for n in range(6))),
    }
    return {name: peaking(wave, peak) for name, (peak, wave) in recipes.items()}


class ToySounds:
    def __init__(self, stage: "Stage") -> None:
        self._stage = stage
        self._coated = [solid for solid in stage.solids if surface_of(solid) is not Surface.PLAIN]
        self._balls = np.flatnonzero([block.ball and not block.hinge for block in stage.every_block])
        self._radii = np.array([stage.every_block[slot].box.half[0] for slot in self._balls])
        self._hinged = np.flatnonzero([block.hinge is not None for block in stage.blocks])
        self._due = -math.inf  # the second at which the next grains begin

    def impact(self, event: "Event", snapshot: "Snapshot") -> Wave | None:
        """None for plain wood on plain wood."""
        if not (block := snapshot.block(self._stage, event.block)):
            return None
        if block.fragile:
            return toy_waves()["china"]
        struck = (solid for solid in self._coated if _gap(event.at, solid, snapshot) < math.hypot(*block.box.half))
        for surface in (surface_of(block), *map(surface_of, struck)):
            if surface is not Surface.PLAIN:
                return toy_waves()[surface.name.lower()]
        return toy_waves()["ball"] if block.ball else None

    def grains(self, before: "Snapshot", after: "Snapshot") -> Iterator[Grain]:
        """Given each pair of snapshots in turn. One fan, one ball and one hinge speak for all."""
        now, elapsed = seconds(after.tick), seconds(after.tick - before.tick)
        if self._due - _GRAIN <= now < self._due:
            return
        self._due = now + _GRAIN
        for fan in [fan for fan in self._stage.fans if fan.plate is None or after.pressed[fan.plate]][:1]:
            yield toy_waves()["wind"], 1.0, fan.pose[1]
        if len(balls := self._balls):
            speeds = np.linalg.norm(after.positions[balls] - before.positions[balls], axis=1) / elapsed
            rolling = np.abs(_turns(before, after, balls) / elapsed * self._radii - speeds) < _SLIP * speeds
            yield from _loudest("roll", rolling * speeds / (_FULL_ROLL * self._stage.rigs[0].block_size), balls, after)
        if len(hinged := self._hinged):
            yield from _loudest("creak", _turns(before, after, hinged) / elapsed / _FULL_SWING, hinged, after)


def _loudest(name: str, gains: np.ndarray, slots: np.ndarray, snapshot: "Snapshot") -> Iterator[Grain]:
    if gains.max() > _QUIETEST:
        yield toy_waves()[name], min(float(gains.max()), 1.0), tuple(snapshot.positions[slots[gains.argmax()]])


def _turns(before: "Snapshot", after: "Snapshot", slots: np.ndarray) -> np.ndarray:
    """The small angles that those blocks have turned through."""
    first, second = before.orientations[slots], after.orientations[slots]
    return 2 * np.minimum(np.linalg.norm(first - second, axis=1), np.linalg.norm(first + second, axis=1))


def _gap(point: "Vector", solid: "Solid", snapshot: "Snapshot") -> float:
    axes, centre = solid.box.pose
    moved = solid.shuttle.offset(seconds(snapshot.tick), snapshot.lags) if solid.shuttle else 0.0
    inside = np.array(axes) @ (np.subtract(point, centre) - moved)
    return float(np.linalg.norm(np.maximum(np.abs(inside) - solid.box.half, 0)))


def _note(name: str) -> Wave:
    return 0.6 * tone(hertz(name), MARIMBA, 0.2)


def _boing(start: float, end: float, length: float) -> Wave:
    """A rising tone that wobbles as it dies away."""
    time = np.arange(samples(length)) / RATE
    pitch = np.geomspace(start, end, len(time)) * (1 + 0.16 * np.sin(math.tau * 22 * time) * np.exp(-5 * time))
    phase = np.cumsum(pitch) * (math.tau / RATE)
    return faded((np.sin(phase) + 0.4 * np.sin(2 * phase)).astype(np.float32), 0.004, 0.9 * length)
