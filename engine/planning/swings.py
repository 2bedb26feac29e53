"""Planning a swing: a real motion, inside the servos' speeds, whose release sends the held block to a point."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from math import ceil, inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..maths.pose import Pose, apply, compose
from ..maths.rotation import about_z, rotate, turned
from ..maths.vector import UP, Array, Vector, add, add_scaled, clamp, cross, flat, length, scale, sub, unit
from ..physics.bodies import copied
from ..sim.clock import TICK, ticks
from ..sim.gripper import release_motion
from ..sim.reach import arrives, slide, swing_round
from .collision import CollisionModel
from .controller import ArmController
from .flight import Flight, launch, trace
from .scripts import Search
from .strokes import Form, Strokes

LOFTS = (0.3, 0.15, 0.55, 0.04)  # the rise of the arc over its length, in order of preference

# Blocks:
ON_TARGET = 0.6  # a flight that ends this near to its aim has met nothing else
_FAR_ENOUGH = 4.8  # from the release to the aim: a toss into a bin three blocks wide, from any side
_LIFT, _LOWEST_RELEASE = 0.4, 2.3  # above where the block is, and above the floor, to leave room for the run-up
_RISE_STEP = 0.35  # between the poses of a lift, which keeps it upright
_ON_THE_SPOT = (0.0, 0.0), (0.6, 0.0), (0.0, 1.0), (1.0, 0.0), (-1.0, 0.0)  # releases: towards the aim, and up
_GRAZE = -0.1  # the margin of a move that only slides past things
_FULL_POWER = 18.0  # a second: a slower throw has a smaller stroke

# Other places from which a throw that travels may be let go, as reaches from the base:
_HIGH = 0.5  # the height of a high one
_IN_LINE = ((0.38, False), (0.6, False), (0.45, True), (0.7, True), (0.25, False))  # how far out, and whether high
_SIDE_ARM = ((0.42, 1.0), (0.6, 1.0), (0.8, 1.0), (0.6, -1.0))  # how far out, and radians round from the aim

_TILTS = (0.0, 0.7)  # radians outwards from straight down, of the gripper at the release
_SIZES = (1.0, 0.7, 0.45, 0.2, 0.0)  # of a stroke, as there is less room for it. The last is a bare push
_SHORTER_RUN_UPS = (1.0, 0.5, 0.1)  # shares, for a swing that has strayed towards something
_ROOMY_SIZES = _SIZES[:3]
_SHORTEST_RUN_UP = 0.5  # blocks
_VELOCITY_ERROR = 0.002  # the share by which a release may be off
# Of the servos' speed: all that a release may use, and less while it is being refined, to leave room for the rest.
_FASTEST, _FASTEST_UNTILTED, _FASTEST_LEVELLED = 0.995, 0.99, 0.96
_MOST_TRACES = 10  # of flights that meet something, before the first is accepted. Twice as many if it travels
_POSE_EFFORT, _RATE_EFFORT, _TRACE_EFFORT = 4, 2, 8


class Swing(NamedTuple):
    aim: Vector
    path: Array  # (ticks, n): from the wind-up to the release
    follow_through: Array  # (ticks, n)
    flight: Flight
    clear: bool  # nothing is in the way of the aim
    form: Form
    strain: float  # the share of the servos' speed that the aim asks for. Above 1, the block falls short

    @property
    def ticks(self) -> int:
        """From the wind-up to the landing."""
        return len(self.path) + ticks(self.flight.seconds)


class _LastTick(NamedTuple):
    """The simulation takes a block's velocity from the grip's last tick, so that tick decides the throw."""

    before: Array
    release: Array
    end: Vector
    loft: float
    due: float  # seconds of flight
    strain: float


class _Recipe(NamedTuple):
    place: int
    tilt: float | None  # None leaves the gripper as it comes
    loft: float


class SwingPlanner:
    """Plans swings for the held block, from where the arm is now, or would be at `start`."""

    def __init__(
        self,
        controller: ArmController,
        lofts: tuple[float, ...] = LOFTS,
        start: Array | None = None,
        obstacles: Array | None = None,
        travels: bool = True,
    ) -> None:
        """`obstacles` are the bodies that the block may hit, if not the world's own.

        A throw that `travels` may be let go anywhere in reach, and its caller finds a route there. Any other lifts the
        block straight up by the poses of `rise`, and is let go about there.
        """
        assert controller.arm.hold
        self.controller, self.model, self.lofts, self.travels = controller, CollisionModel(controller), lofts, travels
        self.seat = controller.arm.hold.seated
        self.obstacles = self.model.bodies if obstacles is None else obstacles
        self._most = TICK * controller.arm.speed_share * controller.rig.arm.speeds
        self._last: _Recipe | None = None
        start = controller.arm.q if start is None else start
        self.here, size = apply(self.model.grip(start), self.seat[1]), controller.block_size
        self._low = max(self.here[2] + _LIFT * size, _LOWEST_RELEASE * size)
        self.strokes = Strokes(self.model, _FASTEST * self._most, None if travels else start)
        self.rise = [] if travels else list(self._rise(start))
        self.start = self.rise[-1] if self.rise else start

    def plan(self, aim: Vector, within: float = ON_TARGET, most_strain: float = 1.0) -> Search[Swing | None]:
        """A throw at a point on a surface, ending `within` blocks of it if any can. None if it is out of range.

        With a `most_strain` above 1, a point that is a little out of range gets the throw that falls least short.
        """
        if not self.controller.sim.stage.throw_share:
            return None
        end = add_scaled(aim, UP, float(self.model.boxes["half"][-1].min()))
        poses, cramped = dict[tuple[int, float | None], Array | None](), dict[int, tuple[_LastTick, Flight]]()
        places, blocked, too_far = self._places(aim), list[tuple[_LastTick, Flight]](), list[_LastTick]()
        for recipe in self._recipes(places, aim):
            key = recipe.place, recipe.tilt
            if key not in poses:
                poses[key] = self._release_pose(places[recipe.place], recipe.tilt)
                yield _POSE_EFFORT
            if (release := poses[key]) is None or recipe.place in cramped:
                continue
            last_tick = self._last_tick(release, end, recipe.loft)
            yield _RATE_EFFORT
            if last_tick.strain > min(1.0, most_strain):
                too_far += [last_tick] * (last_tick.strain <= most_strain)
                continue
            flight = self._flight(last_tick)
            if length(sub(flight.points[-1], end)) >= within * self.model.block_size:
                blocked.append((last_tick, flight))
            elif swing := self._swing(aim, last_tick, flight, True, _SIZES if self.travels else _ROOMY_SIZES):
                self._last = recipe
                return swing
            elif not self.travels:  # a step aside may make room for a proper swing
                cramped[recipe.place] = last_tick, flight
            if len(blocked) == _MOST_TRACES * (1 + self.travels):
                break
            yield _TRACE_EFFORT + self.model.effort()
        short = ((each, self._flight(each)) for each in sorted(too_far, key=attrgetter("strain"))[:_MOST_TRACES])
        for index, (last_tick, flight) in enumerate(chain(cramped.values(), blocked, short)):
            if swing := self._swing(aim, last_tick, flight, index < len(cramped), _SIZES):
                return swing
            yield self.model.effort()
        return None

    def strayed(self, swing: Swing, offset: Vector) -> Swing | None:
        """The same swing, sent to one side of its aim or as near as it has the speed to. None if it would not fit."""
        last_tick = self._last_tick(swing.form.release, add(swing.form.end, offset), swing.form.loft)
        for form in (swing.form._replace(run_up=share * swing.form.run_up) for share in _SHORTER_RUN_UPS):
            path = self.strokes.stroke(form, last_tick.before, form.wind_up).poses
            if self.strokes.fits(path):
                after = self.strokes.follow_through(form, last_tick.before)
                return swing._replace(path=path, follow_through=after, flight=self._flight(last_tick), form=form)
        return None

    def begun_at(self, swing: Swing, q: Array) -> Swing | None:
        """The same release, from a wind-up that has only got as far as `q`. None if that is not far enough."""
        path, arrived = self.strokes.stroke(swing.form, swing.path[-2], q)
        return swing._replace(path=path) if arrived and self.strokes.fits(path[1:]) else None

    def can_get_to(self, q: Array, start: Array) -> bool:
        return self.model.join(start, q, _GRAZE if self.travels else 0.0) is not None

    def _rise(self, q: Array) -> Iterator[Array]:
        arm, axes, (x, y, z) = self.controller.arm, self.model.grip(q)[0], self.here
        count = ceil((self._low - z) / (_RISE_STEP * self.model.block_size))
        for step in range(1, count + 1):
            goal = axes, (x, y, z + (self._low - z) * step / count)
            q = slide(arm, q, goal, float(self.controller.rig.can_tilt), offset=self.seat[1])
            upright = self.strokes.allows(q) and arrives(arm, q, goal, 0.0, self.seat[1], -_GRAZE)
            if not (upright and self.model.is_free(q, _GRAZE)):
                return
            yield q

    def _places(self, aim: Vector) -> list[Vector]:
        """Where the block might be let go: above where it is, and then further off."""
        controller, (x, y, _), size, low = self.controller, self.here, self.controller.block_size, self._low
        origin, reach, back = controller.rig.base[1], controller.rig.arm.reach, unit(flat(sub(self.here, aim)))
        if not self.travels:
            near = [add_scaled((x, y, low + up * size), back, -ahead * size) for ahead, up in _ON_THE_SPOT]
            return [*near, apply(self.model.grip(self.start), self.seat[1])]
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
        least = _FAR_ENOUGH * self.controller.block_size * self.travels
        near = [length(flat(sub(place, aim))) < least for place in places]
        plain = _Recipe(0, 0.0, self.lofts[0])
        if self._last and not near[self._last.place] and self._last.loft in self.lofts:
            if self._last != plain and not near[0]:
                yield plain
            yield self._last
        tilts = (*_TILTS, *[None] * (not self.travels)) if self.controller.rig.can_tilt else _TILTS[:1]
        for place in sorted(range(len(places)), key=near.__getitem__):
            for loft, tilt in product(self.lofts, tilts):
                yield _Recipe(place, tilt, loft)

    def _release_pose(self, place: Vector, tilt: float | None) -> Array | None:
        controller, arm = self.controller, self.controller.arm
        firm = float(controller.rig.can_tilt and tilt is not None)
        goal = turned(controller.rig.hanging, scale(cross(controller.outward(place), UP), tilt or 0.0)), place
        q = slide(arm, swing_round(arm, self.start, place), goal, firm, offset=self.seat[1])
        return (
            q
            if self.strokes.allows(q) and arrives(arm, q, goal, firm, self.seat[1]) and self.model.is_free(q)
            else None
        )

    def _last_tick(self, release: Array, end: Vector, loft: float) -> _LastTick:
        """As little tilted as the servos' speeds allow, and slowed to those speeds if it has to be."""
        arm, rig, stage, offset = self.controller.arm, self.controller.rig, self.controller.sim.stage, self.seat[1]
        grip, most = self.model.grip(release), self._most
        velocity, due = launch(stage.material, apply(grip, offset), end, loft)
        stride = scale(velocity, TICK / stage.throw_share)
        goal: Pose = grip[0], sub(apply(grip, offset), stride)
        before = slide(arm, release, goal, 0.0, offset=offset)
        strain = float((np.abs(release - before) / most).max()) / _FASTEST_UNTILTED
        if not arrives(arm, before, goal, 0.0, offset, _VELOCITY_ERROR * length(stride) / rig.block_size):
            return _LastTick(release + (before - release) / max(1.0, strain), release, end, loft, due, inf)
        if strain > 1.0:
            return _LastTick(release + (before - release) / strain, release, end, loft, due, strain)
        if rig.can_tilt:  # a block that leaves without spin lands flat, and stays where it lands
            extra = slide(arm, release, goal, 1.0, offset=offset) - before
            room = (_FASTEST_LEVELLED * most - np.sign(extra) * (before - release)) / np.maximum(np.abs(extra), 1e-12)
            levelled = slide(arm, before + extra * clamp(float(room.min()), 0.0, 1.0), goal, 0.0, offset=offset)
            before = levelled if (np.abs(release - levelled) <= _FASTEST * most).all() else before
        return _LastTick(before, release, end, loft, due, strain)

    def _motion(self, last_tick: _LastTick) -> tuple[Vector, Vector]:
        before, after = self.model.grip(last_tick.before), self.model.grip(last_tick.release)
        return release_motion(before, after, self.seat[1], self.controller.sim.stage.throw_share)

    def _flight(self, last_tick: _LastTick) -> Flight:
        start, box = compose(self.model.grip(last_tick.release), self.seat), copied(self.model.boxes[-1:])
        material, obstacles = self.controller.sim.stage.material, (self.obstacles, self.model.roots(last_tick.release))
        return trace(material, obstacles, box, start, self._motion(last_tick), last_tick.due)

    def _swing(
        self, aim: Vector, last_tick: _LastTick, flight: Flight, clear: bool, sizes: Sequence[float]
    ) -> Swing | None:
        """With the largest stroke that there is room for."""
        before, release, end, loft, _, strain = last_tick
        velocity, block, manner = self._motion(last_tick)[0], self.model.block_size, self.strokes.manner
        power = min(1.0, length(velocity) / (_FULL_POWER * block))
        for size in (power * size for size in sizes):
            wind_up = self.strokes.extreme(release, velocity, manner.wind_up, size)
            form = Form(release, loft, end, max(_SHORTEST_RUN_UP, size * manner.run_up) * block, wind_up, None)
            path = self.strokes.stroke(form, before, wind_up).poses
            if self.strokes.fits(path) and self.can_get_to(path[0], self.start):
                form = form._replace(finish=self.strokes.extreme(release, velocity, manner.finish, size))
                return Swing(aim, path, self.strokes.follow_through(form, before), flight, clear, form, strain)
        return None
