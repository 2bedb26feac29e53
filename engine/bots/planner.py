"""Turning the goals' needs into the next job: an arm, a block, a grasp that suits the errand, and a route to it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from ..maths.rotation import IDENTITY, rotate
from ..maths.vector import UP, Array, Vector, add, add_scaled, length, lerp, scale, sub
from ..physics.bodies import pose_of_body
from ..planning.controller import ArmController
from ..play.goal import Goal
from ..play.run import Run
from ..play.zone import Zone
from ..sim.clock import seconds, ticks
from ..sim.gripper import Hold, fits
from ..sim.reach import can_grab
from .errands import Errand, Needs
from .grasps import Grasp, grasps, placings, within_reach
from .operator import Operator
from .outlook import Outlook, moments, shuttled
from .routes import Route, find_route
from .sketch import Sketch

_MOST_WISHES = 12  # that are within reach, looked into for one job
_MOST_GRASPS = 10
_MOST_ROUTES = 4
_MOST_MOVES = 8  # of one block
_MEETINGS = (0.9, 1.4, 2.0, 3.0, 4.0, 5.0, 6.5, 8.0, 10.0, 13.0)  # seconds from now at which to meet a moving block
_DROPS = (0.6, 1.2, 2.0, 3.5)  # blocks: how far one may be dropped into a zone that it cannot be lowered into
_AXES = (UP, (0.0, 0.0, -1.0), (1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, -1.0, 0.0))


class Job(NamedTuple):
    arm: int
    errand: Errand
    route: Route  # to the grasp
    due: int  # the tick at which a moving block gets there


class Planner:
    def __init__(self, run: Run, operator: Operator, dice: Random) -> None:
        self.sim, self.controllers, self.dice = run.sim, operator.command_source.controllers, dice
        self.room, self.delay = operator.room, operator.delay
        self.outlook = Outlook(run.sim)
        self.needs = Needs(run, self.outlook)
        self.moves = Counter[int]()  # how often each block has been gone for
        self.failures = Counter[tuple[int, int]]()  # of each arm with each block
        self.no_throws = defaultdict[tuple[int, Zone], set[int]](set)  # blocks that an arm could not throw into a zone
        self.trouble: dict[tuple[Goal, int], str] = {}  # why a block could not be taken to a goal
        self.setbacks: dict[int, str] = {}  # what went wrong when a block was last gone for
        self.awkward: set[int] = set()  # blocks to fetch first, while there is still room to
        self._why, self._blockers = "", list[int]()

    def direct_job(self, active: int) -> Job | None:
        """A job that takes a block straight to a goal."""
        for goal, block in self._wishes(active):
            if self.needs.cover(block) is not None:
                self.trouble[goal, block] = "it is buried under a block that cannot be moved"
                continue
            self._why = "it is out of reach"
            for arm in self._arms(block, active):
                if job := self._job(arm, self.needs.errand(goal, block, self.controllers[arm].arm)):
                    return job
            self.trouble[goal, block] = self._why
        return None

    def roundabout_job(self, active: int) -> Job | None:
        """A job that makes a direct one possible, or else a throw where there is no way to carry."""
        for goal, block in self._wishes(active):
            for arm, errand in self._detours(goal, block, active):
                if self.moves[errand.block] < _MOST_MOVES and (job := self._job(arm, errand)):
                    return job
        return None

    def delivery(self, controller: ArmController, errand: Errand) -> tuple[Route, int] | None:
        """The route that takes the held block to its spot, and the tick at which a moving zone is there."""
        assert controller.arm.hold
        for sketch, q, due in islice(
            self._placings(controller, controller.arm.q, controller.arm.hold, errand), _MOST_ROUTES
        ):
            if route := find_route(sketch, controller.arm.q, q, self.room, self.dice):
                return route, due
        return None

    def aside(self, arm: int, block: int) -> Errand:
        controller = self.controllers[arm]
        spots = self.needs.spots(block, controller.arm).aside(
            self.sim.position(block), controller.rig.base[1], controller.rig.arm.reach
        )
        return Errand(block, list(islice((s for s in spots if self._can_fetch(arm, s)), 12)), self.sim.tick)

    def may_throw(self, arm: int, zone: Zone, block: int) -> bool:
        """One block may be boxed in; if several have found no throw, the zone is out of range."""
        refused = self.no_throws[arm, zone]
        return block not in refused and len(refused) < 2

    def empty_handed(self, controller: ArmController, due: int = 0) -> Sketch:
        return Sketch(controller, self.outlook.bodies(due))

    def _wishes(self, active: int) -> Iterator[tuple[Goal, int]]:
        wishes = self.needs.wishes(self.controllers[active].at)
        wishes.sort(
            key=lambda wish: (self.needs.is_placed(wish[1]), self.moves[wish[1]] // 3, wish[1] not in self.awkward)
        )
        return islice((wish for wish in wishes if self._worth_trying(*wish)), _MOST_WISHES)

    def _worth_trying(self, goal: Goal, block: int) -> bool:
        at = self.sim.position(block)
        if self.moves[block] >= _MOST_MOVES:
            self.trouble[goal, block] = self.setbacks.get(block, f"it did not stay there, in {_MOST_MOVES} tries")
        elif (
            goal.knocked
            or self.outlook.carrier(block)
            or any(within_reach(self.empty_handed(controller), at) for controller in self.controllers)
        ):
            return True
        else:
            self.trouble[goal, block] = "it is out of reach"
        return False

    def _arms(self, block: int, active: int) -> list[int]:
        return sorted(range(len(self.controllers)), key=lambda arm: (self.failures[arm, block], arm != active))

    def _detours(self, goal: Goal, block: int, active: int) -> Iterator[tuple[int, Errand]]:
        arms, needs = self._arms(block, active), self.needs
        if (cover := needs.cover(block)) is not None:
            yield from ((arm, self.aside(arm, cover)) for arm in self._arms(cover, active))
            return
        self._blockers = []
        for arm in arms:
            errand = needs.errand(goal, block, self.controllers[arm].arm)
            yield arm, errand  # only to see what is in the way
            if goal.kind == "pick":
                lifts = [scale(UP, drop * self.controllers[arm].block_size) for drop in _DROPS]
                yield arm, errand._replace(spots=[add(spot, lift) for lift in lifts for spot in errand.spots[:9]])
        for blocker in dict.fromkeys(self._blockers[:]):
            if blocker != block and not needs.is_placed(blocker):
                top = blocker if (cover := needs.cover(blocker)) is None else cover
                yield from ((arm, self.aside(arm, top)) for arm in arms)
        if goal.upright and not needs.run.referee.is_upright(block):
            yield from ((arm, self.aside(arm, block)._replace(quarter_turn=True)) for arm in arms)
        if goal.knocked:
            yield from self._knocks(goal, block)
        yield from self._relays(goal, block, arms)
        for arm in arms:
            errand = needs.errand(goal, block, self.controllers[arm].arm)
            if goal.kind == "pick":
                yield arm, errand._replace(spots=[])
            elif goal.kind == "stack" and needs.placed[goal] and not self.moves[needs.placed[goal][0]]:
                # The level's own tower is where it cannot be finished.
                yield arm, self.aside(arm, needs.placed[goal][-1])

    def _relays(self, goal: Goal, block: int, arms: list[int]) -> Iterator[tuple[int, Errand]]:
        """Pass a block to an arm that is nearer to the zone: by setting it down between them, or else by a throw."""
        target, at = self.needs.level.zones[goal.zone].pose[1], self.sim.position(block)
        hubs = [controller.rig.base[1] for controller in self.controllers]
        away = [
            length(sub(hub, target)) / controller.rig.arm.reach
            for hub, controller in zip(hubs, self.controllers, strict=True)
        ]
        pairs = [(giver, taker) for giver in arms for taker in arms if away[taker] < away[giver]]
        pairs = [
            pair for pair in pairs if not can_grab(self.controllers[pair[1]].arm, at) or self.failures[pair[1], block]
        ]
        for thrown in (False, True):
            for giver, taker in sorted(pairs, key=lambda pair: away[pair[1]]):
                controller = self.controllers[taker]
                near = add_scaled(hubs[taker], controller.outward(hubs[giver]), 0.45 * controller.rig.arm.reach)
                near = near if thrown else lerp(at, target, 0.5)
                places = self.needs.spots(block, controller.arm).aside(near, hubs[taker], controller.rig.arm.reach)
                spots = (spot for spot in places if self._can_fetch(taker, spot))
                if not thrown:
                    shared = (spot for spot in spots if self._can_fetch(giver, spot))
                    if found := list(islice(shared, 8)):
                        yield giver, Errand(block, found, self.sim.tick)
                    continue
                for tray in self._trays(taker):
                    yield giver, Errand(block, [], self.sim.tick, tray)
                for spot in islice(spots, 3):
                    zone = Zone(
                        "the other arm", (IDENTITY, spot), (controller.block_size, controller.block_size), 0.0, None
                    )
                    yield giver, Errand(block, [], self.sim.tick, zone)

    def _trays(self, arm: int) -> Iterator[Zone]:
        """The bins within an arm's reach that belong to no goal."""
        level = self.needs.level
        spare = (zone for index, zone in enumerate(level.zones) if all(goal.zone != index for goal in level.goals))
        return (zone for zone in spare if zone.wall and not zone.shuttle and self._can_fetch(arm, zone.pose[1]))

    def _knocks(self, goal: Goal, block: int) -> Iterator[tuple[int, Errand]]:
        """Throw some other block at it, the heaviest first."""
        level, needs = self.needs.level, self.needs
        spare = [other for other in needs.resting if other != block and not needs.is_placed(other)]
        for other in sorted(spare, key=lambda other: -level.stage.blocks[other].weight)[:_MOST_WISHES]:
            for arm in range(len(self.controllers)):
                yield arm, Errand(other, [], self.sim.tick, level.zones[goal.zone], knocks=goal)

    def _can_fetch(self, arm: int, spot: Vector) -> bool:
        return can_grab(self.controllers[arm].arm, add_scaled(spot, UP, 0.5 * self.controllers[arm].block_size))

    def _job(self, arm: int, errand: Errand) -> Job | None:
        controller, block = self.controllers[arm], errand.block
        if not errand.spots and (not errand.zone or not self.may_throw(arm, errand.zone, block)):
            self._why = "no throw from anywhere in reach lands it there"
            return None
        if not errand.spots and errand.goal and errand.goal.kind == "stack":
            self._why = "there is nowhere to stand it"
            return None
        meetings = [self.sim.tick + ticks(wait) for wait in _MEETINGS] if self.outlook.carrier(block) else [0]
        for due in meetings:
            if not self.outlook.position(block, due):
                break
            sketch = self.empty_handed(controller, due)
            for grasp in islice(self._fitting(sketch, errand), _MOST_ROUTES):
                if due and sketch.grip(grasp.q)[0][2][2] > -0.95:  # it would run into a gripper that waits beside it
                    break
                route = find_route(sketch, controller.arm.q, grasp.q, self.room, self.dice)
                if route and (not due or self._in_time(sketch, route, due)):
                    return Job(arm, errand, route, due)
                self._why = "there is no way through to it"
                if route:
                    break
            self._blockers += sketch.blockers
        return None

    def _in_time(self, sketch: Sketch, route: Route, due: int) -> bool:
        way = length(sub(sketch.grip(route.path[-1])[1], sketch.controller.at)) + 2.0 * sketch.block
        return 1.3 * way / sketch.controller.speed + self.delay < seconds(due - self.sim.tick)

    def _fitting(self, sketch: Sketch, errand: Errand) -> Iterator[Grasp]:
        """The grasps from which the block could then be set down. After a failure, the first are passed over."""
        controller, skip = sketch.controller, self.failures[self.controllers.index(sketch.controller), errand.block]
        if errand.spots and not (errand.zone and errand.zone.shuttle):
            errand = errand._replace(spots=[spot for spot in errand.spots if within_reach(sketch, spot)])
            if not errand.spots:
                self._why = "the place for it is out of reach"
                return
        passed, seats = list[Grasp](), dict[tuple[float, ...], bool]()
        for grasp in islice(grasps(sketch, controller.arm.q, errand.block), _MOST_GRASPS):
            seat = tuple(round(axis[2], 1) for axis in grasp.hold.seated[0])
            if seat not in seats or not controller.rig.suction:
                seats[seat] = not errand.spots or any(self._placings(controller, grasp.q, grasp.hold, errand))
            if not seats[seat]:
                self._why = "the arm cannot set it down there"
            elif len(passed) < skip // 2:
                passed.append(grasp)
            else:
                yield grasp
        if not fits(controller.rig, float(sketch.bodies["half"][errand.block].min())):
            self._why = "it is too wide for the gripper"
        elif not seats and within_reach(sketch, self.sim.position(errand.block)):
            self._why = "other blocks leave no room to grab it" if sketch.blockers else "the gripper cannot get at it"
        yield from passed

    def _placings(
        self, controller: ArmController, start: Array, hold: Hold, errand: Errand
    ) -> Iterator[tuple[Sketch, Array, int]]:
        shuttle, goal = errand.zone.shuttle if errand.zone else None, errand.goal
        axes = pose_of_body(self.sim.blocks[hold.block])[0]
        ups = sorted(_AXES, key=lambda up: -rotate(axes, up)[2])
        if errand.quarter_turn:
            ups = [UP] + [up for up in ups if not up[2] and ups[0][2]]
        else:
            ups = [UP] if goal and goal.upright else ups[:1]
        for due in moments(shuttle, self.sim.tick + ticks(1.5)):
            sketch = Sketch(controller, self.outlook.bodies(due), hold)
            spots = [add(spot, shuttled(shuttle, errand.found, due)) for spot in errand.spots]
            yield from ((sketch, q, due) for q in placings(sketch, start, spots, ups))
            self._blockers += sketch.blockers
