"""Planning a swing: a real motion, inside the servos' speeds, whose release sends the held block to a point."""

from collections.abc import Iterator
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np

from ..maths.pose import Pose, apply, compose
from ..maths.rotation import about_z, rotate, turned
from ..maths.vector import UP, Array, Vector, add_scaled, clamp, cross, flat, length, scale, sub, unit
from ..physics.bodies import copied
from ..sim.clock import TICK, ticks
from ..sim.gripper import release_motion
from ..sim.reach import arrives, slide, swing_round
from .collision import CollisionModel
from .controller import ArmController
from .flight import Flight, launch, trace
from .scripts import Search

LOFTS = (0.3, 0.15, 0.55, 0.04)  # the rise of the arc over its length, in order of preference

# Blocks:
_FAR_ENOUGH = 4.8  # from the release to the aim: a toss into a bin three blocks wide, from any side
_RUN_UPS = (1.5, 0.5)  # a long one looks like a throw, and a short one fits in more places
_LIFT, _LOWEST_RELEASE = 0.4, 2.3  # above where the block is, and above the floor, to leave room for the run-up
_ON_TARGET = 0.6  # a flight that ends this near to its aim has met nothing else
_WIND_UP_ROOM, _WIND_UP_GRAZE = 0.05, -0.1  # at the wind-up, and on the way there

# Other places from which to let go, as reaches from the base:
_HIGH = 0.5  # the height of a high one
_IN_LINE = ((0.38, False), (0.6, False), (0.45, True), (0.7, True), (0.25, False))  # how far out, and whether high
_SIDE_ARM = ((0.42, 1.0), (0.6, 1.0), (0.8, 1.0), (0.6, -1.0))  # how far out, and radians round from the aim

_TILTS = (0.0, 0.7)  # radians outwards from straight down, of the gripper at the release
_LONGEST_RUN_UP, _SHORTEST_RUN_UP = ticks(0.3), 3
_VELOCITY_ERROR = 0.002  # the share by which a release may be off
# Of the servos' speed: all that a release may use, and less while it is being refined, to leave room for the rest.
_FASTEST, _FASTEST_UNTILTED, _FASTEST_LEVELLED = 0.995, 0.99, 0.96
_LOOK_EVERY, _FEWEST_LOOKS = 0.15, 4  # radians, on the way to a wind-up
_MOST_TRACES = 10  # of flights that meet something, before the first is accepted
_POSE_EFFORT, _SWING_EFFORT, _TRACE_EFFORT = 4, 2, 8


class Swing(NamedTuple):
    aim: Vector
    path: Array  # (ticks, n): from the wind-up to the release
    follow_through: Array  # (ticks, n)
    flight: Flight
    clear: bool  # nothing is in the way of the aim
    on_the_spot: bool  # it is let go just above where the block was

    @property
    def ticks(self) -> int:
        """From the wind-up to the landing."""
        return len(self.path) + ticks(self.flight.seconds)


class _Recipe(NamedTuple):
    place: int
    tilt: float
    loft: float


class SwingPlanner:
    """Plans swings for the held block, from about where the arm is now, or would be at `start`."""

    def __init__(
        self,
        controller: ArmController,
        lofts: tuple[float, ...] = LOFTS,
        start: Array | None = None,
        obstacles: Array | None = None,
    ) -> None:
        """`obstacles` are the bodies that the block may hit, if not the world's own."""
        assert controller.arm.hold
        self.controller, self.model, self.lofts = controller, CollisionModel(controller), lofts
        self.seat = controller.arm.hold.seated
        self.start = controller.arm.q if start is None else start
        self.here = apply(self.model.grip(self.start), self.seat[1])
        self.obstacles = self.model.bodies if obstacles is None else obstacles
        self._last: _Recipe | None = None

    def plan(self, aim: Vector) -> Search[Swing | None]:
        """A throw at a point on a surface: a clear one if there is any. None if it is out of range."""
        end = add_scaled(aim, UP, float(self.model.boxes["half"][-1].min()))
        places, poses = self._places(aim), dict[tuple[int, float], Array | None]()
        fallback, traces = None, 0
        for recipe in self._recipes(places, aim):
            key = recipe.place, recipe.tilt
            if key not in poses:
                poses[key] = self._release_pose(places[recipe.place], recipe.tilt)
                yield _POSE_EFFORT
            if (release := poses[key]) is None:
                continue
            swing = self._swing(release, recipe, aim, end)
            if swing and swing.clear:
                self._last = recipe
                return swing
            fallback, traces = fallback or swing, traces + bool(swing)
            if traces == _MOST_TRACES:
                break
            yield _SWING_EFFORT + _TRACE_EFFORT * bool(swing)
        return fallback

    def _places(self, aim: Vector) -> list[Vector]:
        """Where the block might be let go: above where it is, drawn back, in line with the aim, or side-arm."""
        controller, (x, y, z), size = self.controller, self.here, self.controller.block_size
        origin, reach = controller.rig.base[1], controller.rig.arm.reach
        low, back = max(z + _LIFT * size, _LOWEST_RELEASE * size), unit(flat(sub(self.here, aim)))
        high = max(low + size, _HIGH * reach)

        def out(radius: float, height: float, side: float = 0.0) -> Vector:
            spoke = rotate(about_z(side), controller.outward(aim))
            return add_scaled((origin[0], origin[1], height), spoke, radius * reach)

        drawn_back = add_scaled((aim[0], aim[1], low), back, (_FAR_ENOUGH + 1e-6) * size)
        places = [(x, y, low), drawn_back, (x, y, high)]
        places += [out(radius, high if is_high else low) for radius, is_high in _IN_LINE]
        if not controller.rig.plane:  # turning the base is a slow arm's fastest swing
            side = 1.0 if cross(controller.outward(aim), controller.outward(self.here))[2] > 0.0 else -1.0
            places += [out(radius, low, side * angle) for radius, angle in _SIDE_ARM]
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
            for loft, tilt in product(self.lofts, _TILTS if self.controller.rig.can_tilt else _TILTS[:1]):
                yield _Recipe(place, tilt, loft)

    def _release_pose(self, place: Vector, tilt: float) -> Array | None:
        controller, arm, firm = self.controller, self.controller.arm, float(self.controller.rig.can_tilt)
        goal = turned(controller.rig.hanging, scale(cross(controller.outward(place), UP), tilt)), place
        q = slide(arm, swing_round(arm, self.start, place), goal, firm, offset=self.seat[1])
        return q if arrives(arm, q, goal, firm, self.seat[1]) and self.model.is_free(q) else None

    def _swing(self, release: Array, recipe: _Recipe, aim: Vector, end: Vector) -> Swing | None:
        model, stage = self.model, self.controller.sim.stage
        if not stage.throw_share:
            return None
        grip = model.grip(release)
        start = compose(grip, self.seat)
        velocity, due = launch(stage.material, start[1], end, recipe.loft)
        # The simulation takes the block's velocity from the grip's last tick, so solve for the pose a tick before.
        stride = scale(velocity, TICK / stage.throw_share)
        before = self._tick_before(release, (grip[0], sub(start[1], stride)), _VELOCITY_ERROR * length(stride))
        if before is None:
            return None
        rate = release - before
        for run_up in _RUN_UPS:
            needed = ceil(2.0 * run_up * model.block_size / length(stride))
            count = int(clamp(needed, _SHORTEST_RUN_UP, _LONGEST_RUN_UP))
            path = release - np.outer(np.append(_distances(count)[::-1], 0.0), rate)
            follow_through = release + np.outer(_distances(count // 2 + 1), rate)
            if self._can_wind_up(path[0]) and model.is_free(path[count // 2]):
                spin = release_motion(model.grip(before), grip, self.seat[1], stage.throw_share)[1]
                flight = trace(stage.material, self.obstacles, copied(model.boxes[-1:]), start, (velocity, spin), due)
                clear = length(sub(flight.points[-1], end)) < _ON_TARGET * model.block_size
                return Swing(aim, path, follow_through, flight, clear, recipe.place == 0)
        return None

    def _tick_before(self, release: Array, goal: Pose, within: float) -> Array | None:
        """Joint values a tick from `release` with the block at `goal`, as little tilted as the servos' speeds allow."""
        arm, rig, offset = self.controller.arm, self.controller.rig, self.seat[1]
        most = TICK * arm.speed_share * rig.arm.speeds
        before = slide(arm, release, goal, 0.0, offset=offset)
        if (np.abs(release - before) > _FASTEST_UNTILTED * most).any():
            return None
        if rig.can_tilt:  # a block that leaves without spin lands flat, and stays where it lands
            extra = slide(arm, release, goal, 1.0, offset=offset) - before
            room = (_FASTEST_LEVELLED * most - np.sign(extra) * (before - release)) / np.maximum(np.abs(extra), 1e-12)
            before = slide(arm, before + extra * clamp(float(room.min()), 0.0, 1.0), goal, 0.0, offset=offset)
        within_speeds = (np.abs(release - before) <= _FASTEST * most).all()
        return before if within_speeds and arrives(arm, before, goal, 0.0, offset, within / rig.block_size) else None

    def _can_wind_up(self, q: Array) -> bool:
        model, (low, high) = self.model, self.controller.rig.arm.limits.T
        if (q < low).any() or (q > high).any() or not model.is_free(q, _WIND_UP_ROOM):
            return False
        looks = max(_FEWEST_LOOKS, ceil(model.rig.arm.apart(q, self.start) / _LOOK_EVERY))
        on_the_way = (self.start + (q - self.start) * (look / looks) for look in range(1, looks))
        return all(model.is_free(pose, _WIND_UP_GRAZE) for pose in on_the_way)


def _distances(count: int) -> Array:
    """How far something has gone after each of `count` ticks, slowing evenly from one unit a tick."""
    return np.cumsum(1.0 - np.arange(count) / count)
