"""Planning a whole throw: where to stand, and the swing from there that lands the block on a point."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from ..maths.rotation import about_z, rotate
from ..maths.vector import DOWN, UP, Array, Vector, add_scaled, dot, flat, length, sub, unit
from .collision import TOUCH, PlanningModel
from .controller import ArmController
from .reaching import attempts, is_at, random_pose
from .routes import Route
from .scripts import Candidates, Search, next_of
from .swings import LOFTS, Swing, SwingPlanner
from .task_planner import TaskPlanner


class Thrower(NamedTuple):
    lofts: Sequence[tuple[float, ...]]  # choices of arc. A swing planner gives up early, so each gets a try of its own
    travels: bool  # a swing may be let go far from its stance
    strain: float  # the share of the servos' speed that a first try may count on
    from_wall: float  # widths of the block, of an aim in a zone


BY_PROGRAM = Thrower((LOFTS, (0.55,), (0.4,), (0.9,), (0.15, 0.04)), True, 1.0, 0.95)
BY_KEYS = Thrower((LOFTS,), False, 0.92, 0.8)  # a hand finds neither the stance nor the aim exactly

# Stances. Heights are in blocks:
_LIFTS = (1.3, 2.5, 0.8, 0.3)  # straight up from where the block is
_SIDES = (0.0, 0.8, -0.8, 1.6, -1.6)  # radians round the base from the target
_HEIGHTS = (2.2, 4.0, 6.5)
_RADII = (0.45, 0.3, 0.65, 0.85)  # reaches
_STEPS = (1.2, -1.2, 2.4, -2.4, 3.6)  # blocks towards the target, for a swing that does not travel
_STANCE_ROOM, _STANCE_SLACK = 0.1, 0.3  # blocks: clear of things, and from where it was meant to be
_RANDOM_STANCES = 30  # for a planar arm: among shelves, any gap may be the only one
_HANGING = 0.9  # the cosine from straight down, within which the gripper may stay as it is

_NEAR_MISS = 1.2  # widths: a throw that is stopped this near its point, as by a block lying there, will do
_MOST_TRIALS = 90  # swings planned in all


class Toss(NamedTuple):
    route: Route  # to where the arm stands before it winds up
    swing: Swing
    due: int  # the tick at which the block should land, if its target moves


class ThrowPlanner(ABC):
    """Throws of the block that an arm is holding."""

    def __init__(self, planner: TaskPlanner, controller: ArmController, thrower: Thrower) -> None:
        assert controller.arm.hold
        self.planner, self.controller, self.hold = planner, controller, controller.arm.hold
        self.thrower = thrower
        self.width = controller.sim.block(self.hold.block).box.width
        self._trials, self._afresh = 0, False

    def plan(
        self, dues: Sequence[int], afresh: bool = False, in_time: Callable[[Toss], bool] | None = None
    ) -> Search[Toss | None]:
        """Landing at the first of `dues` that it can. Starting `afresh`, it does not begin with the handiest way."""
        self._afresh = afresh
        for due in dues:
            toss = yield from self._plan_for(due)
            if toss and (not (due and in_time) or in_time(toss)):
                return toss
        return None

    @abstractmethod
    def _target(self, due: int) -> Vector: ...

    @abstractmethod
    def _aimed(
        self, model: PlanningModel, stance: Array, lofts: tuple[float, ...], due: int
    ) -> Search[Swing | None]: ...

    def _plan_for(self, due: int) -> Search[Toss | None]:
        if self._is_hopeless(self._target(due)):
            return None
        model, self._trials = self.planner.model(self.controller, due, self.hold), 0
        stances = self._stances(model, self._target(due))
        if self._afresh:
            stances = iter(sorted(stances, key=lambda _: self.planner.rng.random()))
        while self._trials <= _MOST_TRIALS and (stance := (yield from next_of(stances))) is not None:
            if not (swing := (yield from self._best_from(model, stance, due))):
                continue
            end = stance if not self.thrower.travels or model.join(stance, swing.path[0], TOUCH) else swing.path[0]
            if (end == self.controller.arm.q).all():
                return Toss(Route([end]), swing, due)
            if route := (yield from self.planner.route(model, end)):
                return Toss(route, swing, due)
            self._trials += _MOST_TRIALS // 3  # a search that fails is slow, and the block may be boxed in
        return None

    def _is_hopeless(self, target: Vector) -> bool:
        """Whether a point is out of range even of every joint swinging the whole arm at full speed."""
        rig, stage, hub = self.controller.rig, self.controller.sim.stage, self.controller.rig.base[1]
        speed = stage.throw_share * rig.arm.reach * len(rig.start) * rig.top_speed
        return length(flat(sub(target, hub))) > speed * speed / stage.material.gravity + 2.0 * rig.arm.reach + hub[2]

    def _best_from(self, model: PlanningModel, stance: Array, due: int) -> Search[Swing | None]:
        for lofts in self.thrower.lofts:
            if swing := (yield from self._aimed(model, stance, lofts, due)):
                return swing
        return None

    def _stances(self, model: PlanningModel, target: Vector) -> Candidates[Array]:
        controller, rig, size = self.controller, self.controller.rig, model.block_size
        now, (axes, at) = controller.arm.q, controller.arm.grip
        if model.is_free(now, _STANCE_ROOM):
            yield now
        points = [add_scaled(at, UP, lift * size) for lift in _LIFTS]
        for side, height, radius in product(_SIDES[: 1 if rig.plane else None], _HEIGHTS, _RADII):
            spoke = rotate(about_z(side), controller.outward(target))
            points.append(add_scaled(add_scaled(flat(rig.base[1]), spoke, radius * rig.arm.reach), UP, height * size))
        if not self.thrower.travels:
            points += [add_scaled(at, unit(flat(sub(target, at))), step * size) for step in _STEPS]
            points.sort(key=lambda point: length(sub(point, at)))
        for point in points:
            goal = axes if dot(axes[2], DOWN) > _HANGING else rig.hanging, point
            q = next(attempts(model, now, goal, twist=False))
            yield model.effort()
            if is_at(model, q, goal, _STANCE_SLACK, twist=False) and model.is_free(q, _STANCE_ROOM):
                yield q
        guesses = (random_pose(model, self.planner.rng) for _ in range(_RANDOM_STANCES if rig.plane else 0))
        yield from (q for q in guesses if model.is_free(q, _STANCE_ROOM))


class PointThrow(ThrowPlanner):
    """The block first lands on a point of a surface, which may move."""

    def __init__(
        self,
        planner: TaskPlanner,
        controller: ArmController,
        aim_at: Callable[[int], Vector],
        thrower: Thrower = BY_PROGRAM,
    ) -> None:
        super().__init__(planner, controller, thrower)
        self._aim_at = aim_at
        self.in_range = False  # whether any swing was fast enough, though it may have met something

    def _target(self, due: int) -> Vector:
        return self._aim_at(due)

    def _aimed(self, model: PlanningModel, stance: Array, lofts: tuple[float, ...], due: int) -> Search[Swing | None]:
        self._trials += 1
        return SwingPlanner(self.controller, lofts, stance, model.bodies, self.thrower.travels).plan(self._aim_at(due))

    def _best_from(self, model: PlanningModel, stance: Array, due: int) -> Search[Swing | None]:
        best, least = None, _NEAR_MISS * self.width
        for lofts in self.thrower.lofts:
            swing = yield from self._aimed(model, stance, lofts, due)
            if swing and swing.clear:
                return swing
            if not swing and lofts is self.thrower.lofts[0]:
                self._trials += (
                    self.thrower.travels * _MOST_TRIALS // 3
                )  # from any stance, it tries much the same places
                break
            if swing and (short := length(flat(sub(swing.flight.points[-1], swing.aim)))) < least:
                best, least = swing, short
            self.in_range = True
        return best
