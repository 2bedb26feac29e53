"""Planning and making a throw: a real swing, inside the servos' speeds, whose release sends the block to a point."""

from collections.abc import Generator, Iterator
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np

from ..errors import Refusal
from ..maths.pose import Pose, apply, compose
from ..maths.rotation import about_z, rotate, turn_between, turned
from ..maths.vector import UP, Array, Vector, add_scaled, clamp, cross, flat, length, scale, sub, unit
from ..physics.bodies import copied
from ..sim.clock import TICK, ticks
from ..sim.gripper import SPIN_SHARE
from ..sim.reach import arrives, grip_at, slide, swing_round
from .controller import ArmController
from .flight import Flight, launch, trace
from .following import head_for, stride_towards
from .scripts import Script, finish

LOFTS = (0.3, 0.15, 0.55, 0.04)  # the rise of the arc over its length, in order of preference

_FAR_ENOUGH = 4.7  # blocks from the release to the aim: a toss into a bin three blocks wide, from any side
_RUN_UPS = (1.5, 0.5)  # blocks
_MOST_TRACES = 10
_WIND_UP_HASTE = 2.5
_LOOK_EVERY = 0.15  # radians, on the way to a wind-up


class Swing(NamedTuple):
    aim: Vector
    path: Array  # (ticks, n): from the wind-up to the release
    follow_through: Array  # (ticks, n)
    flight: Flight
    clear: bool  # nothing is in the way of the aim
    on_the_spot: bool  # it is let go just above where the block was


class _Recipe(NamedTuple):
    place: int
    tilt: float  # of the gripper at the release, outwards from straight down
    loft: float


class Thrower:
    """Plans throws for the block in a hand, from about where the hand is now, or would be at `start`."""

    def __init__(self, controller: ArmController, lofts: tuple[float, ...] = LOFTS, start: Array | None = None) -> None:
        assert controller.arm.hold
        self.controller, self.lofts = controller, lofts
        self.seat = controller.arm.hold.seated
        self.start = controller.arm.q if start is None else start
        self.here = apply(grip_at(controller.arm, self.start), self.seat[1])
        self.bodies = controller.arm.world.bodies  # what the block may hit
        self.half = min(controller.sim.stage.blocks[controller.arm.holding].box.half)
        self._last: _Recipe | None = None

    def plan(self, aim: Vector) -> Swing | None:
        """A throw at a point on a surface: a clear one if there is any. None if it is out of range."""
        return finish(self.search(aim))

    def search(self, aim: Vector) -> Generator[int, None, Swing | None]:
        """`plan`, a piece at a time. It yields the effort of each piece, in units of one rejected swing."""
        end = add_scaled(aim, UP, self.half)
        places, poses = self._places(aim), dict[tuple[int, float], Array | None]()
        fallback, traces = None, 0
        for recipe in self._recipes(places, aim):
            key = recipe.place, recipe.tilt
            if key not in poses:
                poses[key] = self._release_pose(places[recipe.place], recipe.tilt)
                yield 2
            release = poses[key]
            swing = None if release is None else self._swing(release, recipe, aim, end)
            if swing and swing.clear:
                self._last = recipe
                return swing
            fallback, traces = fallback or swing, traces + bool(swing)
            if traces == _MOST_TRACES:
                break
            yield 5 if swing else int(release is not None)
        return fallback

    def _places(self, aim: Vector) -> list[Vector]:
        """Where the block might be let go: above where it is, drawn back, in line with the aim, or side-arm."""
        controller, (x, y, z) = self.controller, self.here
        origin, reach = controller.rig.base[1], controller.rig.arm.reach
        low, back = max(z + 0.4 * controller.block_size, 2.3 * controller.block_size), unit(flat(sub(self.here, aim)))
        high = max(low + controller.block_size, 0.5 * reach)

        def out(radius: float, height: float, side: float = 0.0) -> Vector:
            return add_scaled(
                (origin[0], origin[1], height), rotate(about_z(side), controller.outward(aim)), radius * reach
            )

        places = [
            (x, y, low),
            add_scaled((aim[0], aim[1], low), back, 1.02 * _FAR_ENOUGH * controller.block_size),
            (x, y, high),
        ]
        places += [out(0.38, low), out(0.6, low), out(0.45, high), out(0.7, high), out(0.25, low)]
        if not controller.rig.plane:  # turning the base is a slow arm's fastest swing
            side = 1.0 if cross(controller.outward(aim), controller.outward(self.here))[2] > 0.0 else -1.0
            places += [out(0.42, low, side), out(0.6, low, side), out(0.8, low, side), out(0.6, low, -side)]
        return places

    def _recipes(self, places: list[Vector], aim: Vector) -> Iterator[_Recipe]:
        """The plainest way, and then the last plan's, so that the arc does not jump about as the aim moves."""
        near = [length(flat(sub(place, aim))) < _FAR_ENOUGH * self.controller.block_size for place in places]
        plain = _Recipe(0, 0.0, self.lofts[0])
        if self._last and not near[self._last.place]:
            if self._last != plain and not near[0]:
                yield plain
            yield self._last
        for place in sorted(range(len(places)), key=near.__getitem__):
            for loft, tilt in product(self.lofts, (0.0, 0.7) if self.controller.rig.can_tilt else (0.0,)):
                yield _Recipe(place, tilt, loft)

    def _release_pose(self, place: Vector, tilt: float) -> Array | None:
        controller, arm = self.controller, self.controller.arm
        goal = turned(controller.rig.hanging, scale(cross(controller.outward(place), UP), tilt)), place
        q = slide(arm, swing_round(arm, self.start, place), goal, arm.tilt_weight, offset=self.seat[1])
        return q if arrives(arm, q, goal, arm.tilt_weight, self.seat[1]) and controller.is_clear(q) else None

    def _swing(self, release: Array, recipe: _Recipe, aim: Vector, end: Vector) -> Swing | None:
        controller, arm, stage = self.controller, self.controller.arm, self.controller.sim.stage
        if not stage.throw_share:
            return None
        grip = grip_at(arm, release)
        start = compose(grip, self.seat)
        velocity, due = launch(stage.material, start[1], end, recipe.loft)
        # The simulation takes the block's velocity from the grip's last tick, so solve for the pose a tick before.
        stride = scale(velocity, TICK / stage.throw_share)
        before = self._tick_before(release, (grip[0], sub(start[1], stride)), 0.002 * length(stride))
        if before is None:
            return None
        rate = release - before
        for run_up in _RUN_UPS:
            count = int(clamp(ceil(2.0 * run_up * controller.block_size / length(stride)), 3, ticks(0.3)))
            path = release - np.outer(np.append(_distances(count)[::-1], 0.0), rate)
            follow_through = release + np.outer(_distances(count // 2 + 1), rate)
            if self._is_free(path[0]) and controller.is_clear(path[count // 2]):
                spin = scale(turn_between(grip_at(arm, before)[0], grip[0]), SPIN_SHARE * stage.throw_share / TICK)
                box = copied(arm.world.bodies[arm.slot : arm.slot + 1])
                flight = trace(stage.material, self.bodies, box, start, (velocity, spin), due)
                clear = length(sub(flight.points[-1], end)) < 0.6 * controller.block_size
                return Swing(aim, path, follow_through, flight, clear, recipe.place == 0)
        return None

    def _tick_before(self, release: Array, goal: Pose, within: float) -> Array | None:
        """Joint values a tick from `release` with the block at `goal`, as little tilted as the servos' speeds allow."""
        arm, offset = self.controller.arm, self.seat[1]
        most = TICK * arm.speed_share * arm.rig.arm.speeds
        before = slide(arm, release, goal, 0.0, offset=offset)
        if (np.abs(release - before) > 0.99 * most).any():
            return None
        if self.controller.rig.can_tilt:  # a block that leaves without spin lands flat, and stays where it lands
            extra = slide(arm, release, goal, 1.0, offset=offset) - before
            room = (0.96 * most - np.sign(extra) * (before - release)) / np.maximum(np.abs(extra), 1e-12)
            before = slide(arm, before + extra * clamp(float(room.min()), 0.0, 1.0), goal, 0.0, offset=offset)
        within_speeds = (np.abs(release - before) <= 0.995 * most).all()
        return (
            before if within_speeds and arrives(arm, before, goal, 0.0, offset, within / arm.rig.block_size) else None
        )

    def _is_free(self, wind_up: Array) -> bool:
        """Whether the arm can get to a wind-up."""
        low, high = self.controller.rig.arm.limits.T
        if (wind_up < low).any() or (wind_up > high).any() or not self.controller.is_clear(wind_up, 0.05):
            return False
        way = wind_up - self.start
        looks = max(4, ceil(self.controller.rig.arm.apart(wind_up, self.start) / _LOOK_EVERY))
        return all(self.controller.is_clear(self.start + way * (look / looks), -0.1) for look in range(1, looks))


def _distances(count: int) -> Array:
    """How far something has gone after each of `count` ticks, slowing evenly from one unit a tick."""
    return np.cumsum(1.0 - np.arange(count) / count)


def wind_up(controller: ArmController, swing: Swing) -> None:
    """Head for the start of a swing for a tick."""
    controller.set_joints(stride_towards(controller, swing.path[0], _WIND_UP_HASTE))


def throw(controller: ArmController, swing: Swing) -> Script:
    """Wind up, swing, let go and follow through."""
    if not (yield from head_for(controller, swing.path[0], _WIND_UP_HASTE)) or not controller.arm.hold:
        raise Refusal("something is in the way of the wind-up")
    for q in swing.path[1:]:
        controller.set_joints(q)
        yield
    controller.set_grip(False)
    for q in swing.follow_through:
        controller.set_joints(q)
        yield
    controller.stop()
