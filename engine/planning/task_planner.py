"""Planning one task for one arm: a grasp from which its block can also be set down, and the routes to both."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ..arms.tolerances import ALIGNED
from ..maths.rotation import rotate, unrotate
from ..maths.vector import DOWN, UP, Array, Vector, add, dot
from ..physics.bodies import pose_of_body
from ..sim.gripper import Hold, fits
from .collision import PlanningModel
from .controller import ArmController
from .grasps import Grasp, grasps
from .needs import Task
from .placements import Placing, placings
from .predictor import ANY_TIME, Predictor, shuttled, slow_moments
from .reaching import within_reach
from .routes import Route, find_route
from .scripts import Candidates, Search, next_of

# More of either seldom helps, and makes a hopeless task slow to give up.
_MOST_GRASPS, _MOST_ROUTES = 10, 4
_FACES = (UP, DOWN, (1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, -1.0, 0.0))


class Trip(NamedTuple):
    route: Route
    due: int = ANY_TIME  # the tick at which what it goes to will be at its end


InTime = Callable[[ArmController, Trip], bool]  # whether whoever follows a trip would be there when it is due


class TaskPlanner:
    def __init__(self, predictor: Predictor, room: float, rng: Random) -> None:
        """Routes keep `room` blocks clear of things where they can."""
        self.sim, self.predictor, self.room, self.rng = predictor.sim, predictor, room, rng
        self.why = ""  # the last `pick` failed
        self.blockers: list[int] = []  # the blocks that were in its way
        self._reachable: dict[tuple[ArmController, Vector], bool] = {}

    def model(self, controller: ArmController, due: int = ANY_TIME, hold: Hold | None = None) -> PlanningModel:
        return PlanningModel(controller, self.predictor.bodies(due), hold)

    def route(self, model: PlanningModel, end: Array) -> Search[Route | None]:
        return find_route(model, model.arm.q, end, self.room, self.rng)

    def pick(
        self, controller: ArmController, task: Task, dues: Sequence[int], in_time: InTime, skip: int = 0
    ) -> Search[Trip | None]:
        """To a grasp. A moving block is met at the first of `dues` that can be. The best `skip` grasps come last."""
        self.why, self.blockers = "it is out of reach", []
        if not self.sim.block(task.block).grabbable:
            self.why = "no gripper can take it"
            return None
        for due in dues if self.predictor.carrier(task.block) else [ANY_TIME]:
            if not self.predictor.position(task.block, due):
                break
            model = self.model(controller, due)
            fitting = self._fitting(model, task, skip)
            for _ in range(_MOST_ROUTES):
                grasp = yield from next_of(fitting)
                # A moving block would run into a gripper that waited beside it.
                if not grasp or (due and dot(model.grip(grasp.q)[0][2], DOWN) < ALIGNED):
                    break
                route = yield from self.route(model, grasp.q)
                if route and (not due or in_time(controller, Trip(route, due))):
                    return Trip(route, due)
                self.why = "there is no way through to it"
                if route:
                    break
            self.blockers += model.blockers
        return None

    def delivery(
        self, controller: ArmController, task: Task, dues: Sequence[int], in_time: InTime | None = None
    ) -> Search[Trip | None]:
        """With the held block to one of its spots. A moving zone is met at the first of `dues` that can be."""
        failures = 0
        for due in dues if task.zone and task.zone.shuttle else [ANY_TIME]:
            model = self.model(controller, due, controller.arm.hold)
            found = self.placings(model, controller.arm.q, task, due)
            while placing := (yield from next_of(found)):
                if route := (yield from self.route(model, placing.q)):
                    if not (due and in_time) or in_time(controller, Trip(route, due)):
                        return Trip(route, due)
                    break
                if (failures := failures + 1) == _MOST_ROUTES:
                    return None
        return None

    def placings(self, model: PlanningModel, start: Array, task: Task, due: int) -> Candidates[Placing]:
        axes = pose_of_body(self.sim.blocks[task.block])[0]
        ups = sorted(_FACES, key=lambda up: -rotate(axes, up)[2])
        if self.sim.block(task.block).ball:
            ups = [unrotate(axes, UP)]
        elif task.quarter_turn:
            ups = [UP] + [up for up in ups if not up[2] and ups[0][2]]
        elif not task.half:
            ups = [UP] if task.goal and task.goal.upright else ups[:1]
        for up in ups:
            yield from placings(model, start, self._spots(model, task, due), up, task.square_to, task.half)

    def _spots(self, model: PlanningModel, task: Task, due: int) -> Iterator[Vector]:
        """Where the task's spots will be, for those that are then in reach."""
        drift = shuttled(task.zone.shuttle if task.zone else None, task.found, due or task.found)
        for spot in (add(spot, drift) for spot in task.spots):
            key = model.controller, spot
            if key not in self._reachable:
                self._reachable[key] = within_reach(model, spot)
            if self._reachable[key]:
                yield spot

    def _fitting(self, model: PlanningModel, task: Task, skip: int) -> Candidates[Grasp]:
        """The grasps from which the block could then be set down."""
        dues = slow_moments(task.zone.shuttle if task.zone else None, self.sim.tick)
        if task.spots and not any(any(self._spots(model, task, due)) for due in dues):
            self.why = "the place for it is out of reach"
            yield model.effort()
            return
        found, passed, seats = grasps(model, model.arm.q, task.block), list[Grasp](), dict[tuple[float, ...], bool]()
        for _ in range(_MOST_GRASPS):
            if not (grasp := (yield from next_of(found))):
                break
            seat = tuple(round(axis[2], 1) for axis in grasp.hold.seated[0])  # a cup's roll makes no difference
            if seat not in seats or not model.rig.suction:
                seats[seat] = not task.spots or (yield from self._can_place(model.controller, grasp, task, dues))
            if not seats[seat]:
                self.why = "the arm cannot set it down there"
            elif len(passed) < skip:
                passed.append(grasp)
            else:
                yield grasp
        if not fits(model.rig, float(model.bodies["half"][task.block].min())):
            self.why = "it is too wide for the gripper"
        elif not seats and within_reach(model, self.sim.position(task.block)):
            self.why = "other blocks leave no room to grab it" if model.blockers else "the gripper cannot get at it"
        yield from passed

    def _can_place(self, controller: ArmController, grasp: Grasp, task: Task, dues: list[int]) -> Search[bool]:
        for due in dues:
            model = self.model(controller, due, grasp.hold)
            if (yield from next_of(self.placings(model, grasp.q, task, due))):
                return True
            self.blockers += model.blockers
        return False
