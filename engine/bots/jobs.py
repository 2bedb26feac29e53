"""Choosing the next job: an arm, a block and a task for it, straight to a goal or by way of a detour."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from ..maths.rotation import IDENTITY
from ..maths.vector import Vector, add_scaled, length, lerp, sub
from ..planning.collision import CollisionModel
from ..planning.needs import Needs, Task, Wish
from ..planning.predictor import Predictor, meetings
from ..planning.reaching import within_reach
from ..planning.scripts import Candidates, Search, next_of
from ..planning.spots import Spots, can_fetch
from ..planning.task_planner import TaskPlanner, Trip
from ..play.goal import Goal
from ..play.run import Run
from ..play.zone import Zone
from ..sim.reach import can_grab
from ..sim.snapshot import NO_BLOCK
from .conveyors import REACH_EFFORT, rides
from .operator import Operator

# Limits on the work for one job. More seldom helps, and makes a hopeless level slow to give up.
_MOST_WISHES, _MOST_SPOTS, _MOST_LANDINGS = 12, 12, 3
_MOST_MOVES = 8  # of one block
_PATIENCE = 3  # moves of a block, after which the others go first
_OUT_OF_RANGE = 2  # blocks with no throw into a zone. One alone may only be boxed in
_HANDY = 0.45  # reaches from its base: where an arm is thrown a block


class Job(NamedTuple):
    arm: int
    task: Task
    trip: Trip  # to the grasp


class JobChooser:
    def __init__(self, run: Run, operator: Operator, rng: Random, awkward: set[int]) -> None:
        """The `awkward` blocks are fetched first, while there is still room to."""
        self.run, self.sim, self.operator = run, run.sim, operator
        self.controllers, self.awkward = operator.command_source.controllers, awkward
        self.predictor = Predictor(run.sim)
        self.needs, self.planner = Needs(run, self.predictor), TaskPlanner(self.predictor, operator.room, rng)
        self.moves = Counter[int]()  # how often each block has been gone for
        self.failures = Counter[tuple[int, int]]()  # of each arm with each block
        self.no_throws = defaultdict[tuple[int, Zone], set[int]](set)  # blocks that an arm could not throw into a zone
        self.trouble: dict[Wish, str] = {}  # why a block could not be taken to a goal
        self.setbacks: dict[int, str] = {}  # what went wrong when a block was last gone for
        self._why, self._blockers = "", list[int]()

    def direct_job(self) -> Search[Job | None]:
        """A job that takes a block straight to a goal."""
        for wish in self._wishes():
            free, covered = self.needs.may_grab(wish), self.needs.cover(wish.block) is not None
            self._why = "it is buried under a block that cannot be moved" if free else "it has to be knocked"
            for arm in self._arms(wish.block) if free and not covered else ():
                if job := (yield from self._job(arm, self.needs.task(self.controllers[arm], *wish))):
                    return job
            self.trouble[wish] = self._why
        return None

    def indirect_job(self) -> Search[Job | None]:
        """A job that makes a direct one possible, or else a throw where there is no way to carry."""
        for wish in self._wishes():
            detours = self._detours(*wish)
            while detour := (yield from next_of(detours)):
                if self.moves[detour[1].block] < _MOST_MOVES and (job := (yield from self._job(*detour))):
                    return job
        return None

    def aside(self, arm: int, block: int) -> Task:
        return self.needs.task_aside(self.controllers[arm], block)

    def may_throw(self, arm: int, task: Task) -> bool:
        if self.sim.block(task.block).fragile or self.run.referee.throws_left == 0:
            return False
        if not task.zone or (task.goal and self.needs.destination(task.goal).placed):
            return False
        refused = self.no_throws[arm, task.zone]
        return task.block not in refused and len(refused) < _OUT_OF_RANGE

    def _job(self, arm: int, task: Task) -> Search[Job | None]:
        if not task.spots and not self.may_throw(arm, task):
            placed = task.goal and self.needs.destination(task.goal).placed
            self._why = "there is nowhere to stand it" if placed else "no throw from anywhere in reach lands it there"
            return None
        dues, skip = meetings(self.sim.tick), self.failures[arm, task.block] // 2  # each grasp gets two tries
        trip = yield from self.planner.pick(self.controllers[arm], task, dues, self.operator.in_time, skip)
        self._why = self.planner.why
        self._blockers += self.planner.blockers
        return trip and Job(arm, task, trip)

    def _wishes(self) -> Iterator[Wish]:
        def rank(wish: Wish) -> tuple[int, ...]:
            return self.needs.is_placed(wish.block), self.moves[wish.block] // _PATIENCE, wish.block not in self.awkward

        wishes = sorted(self.needs.wishes(self.operator.controller.at), key=rank)
        return islice(filter(self._worth_trying, wishes), _MOST_WISHES)

    def _worth_trying(self, wish: Wish) -> bool:
        at = self.sim.position(wish.block)
        if self.moves[wish.block] >= _MOST_MOVES:
            self.trouble[wish] = self.setbacks.get(wish.block, f"it did not stay there, in {_MOST_MOVES} tries")
            return False
        if wish.goal.knocked or self.predictor.carrier(wish.block):
            return True
        if any(within_reach(CollisionModel(controller), at) for controller in self.controllers):
            return True
        self.trouble[wish] = "it is out of reach"
        return False

    def _arms(self, block: int) -> list[int]:
        source = self.operator.command_source
        return sorted(source.arms, key=lambda arm: (self.failures[arm, block], arm != source.active))

    def _detours(self, goal: Goal, block: int) -> Candidates[tuple[int, Task]]:
        arms, needs = self._arms(block), self.needs
        if not needs.may_grab(Wish(goal, block)):
            yield from self._knocks(goal, block) if goal.knocked else ()
            return
        if (cover := needs.cover(block)) is not None:
            yield from ((arm, self.aside(arm, cover)) for arm in self._arms(cover))
            return
        self._blockers, tasks = [], [(arm, needs.task(self.controllers[arm], goal, block)) for arm in arms]
        for arm, task in tasks:
            yield arm, task  # only to see what is in the way
            yield from ((arm, drop) for drop in needs.drops(self.controllers[arm], task))
        squatters = (
            needs.blocks_over(self.run.level.zones[goal.zone]) if not tasks[0][1].spots and needs.is_built(goal) else []
        )
        for blocker in dict.fromkeys(self._blockers + squatters):
            if (blocker != block or squatters) and not needs.is_placed(blocker):
                top = blocker if (cover := needs.cover(blocker)) is None else cover
                yield from ((arm, self.aside(arm, top)) for arm in arms)
        if goal.upright and not self.run.referee.is_upright(block):
            yield from ((arm, self.aside(arm, block)._replace(quarter_turn=True)) for arm in arms)
        if goal.knocked:
            yield from self._knocks(goal, block)
        takers = {giver: self._takers(goal, block, giver) for giver in arms}
        for arm in arms:
            others = [self.controllers[taker] for taker in takers[arm]]
            for ride in rides(needs, self.controllers[arm], goal, block, others):
                yield ride if isinstance(ride, int) else (arm, ride)
        yield from self._relays(goal, block, [(giver, taker) for giver in arms for taker in takers[giver]])
        tower = needs.placed[goal] if needs.destination(goal).on != NO_BLOCK else []
        for arm, task in tasks:
            if task.spots:
                yield arm, task._replace(spots=[])
            if tower and not self.moves[tower[0]]:  # the level's own tower is where it cannot be finished
                yield arm, self.aside(arm, tower[-1])

    def _takers(self, goal: Goal, block: int, giver: int) -> list[int]:
        """The arms that are nearer to a goal's zone than the `giver` is, and cannot get the block where it lies."""
        target, at = self.run.level.zones[goal.zone].pose[1], self.sim.position(block)
        away = [length(sub(each.rig.base[1], target)) / each.rig.arm.reach for each in self.controllers]
        nearer = sorted((arm for arm in range(len(away)) if away[arm] < away[giver]), key=away.__getitem__)
        return [arm for arm in nearer if not can_grab(self.controllers[arm].arm, at) or self.failures[arm, block]]

    def _relays(self, goal: Goal, block: int, pairs: list[tuple[int, int]]) -> Candidates[tuple[int, Task]]:
        """Pass a block from one arm to another: by setting it down between them, or else by a throw."""
        halfway, now = lerp(self.sim.position(block), self.run.level.zones[goal.zone].pose[1], 0.5), self.sim.tick
        for giver, taker in pairs:
            spots = Spots(self.run, self.controllers[taker], block).aside(halfway)
            yield giver, Task(block, (yield from self._fetchable(spots, (taker, giver), _MOST_SPOTS)), now)
        for giver, taker in pairs:
            yield from ((giver, Task(block, [], now, tray)) for tray in self._trays(taker))
            controller, size = self.controllers[taker], self.controllers[taker].block_size
            towards = controller.outward(self.controllers[giver].rig.base[1])
            handy = add_scaled(controller.rig.base[1], towards, _HANDY * controller.rig.arm.reach)
            spots = Spots(self.run, controller, block).aside(handy)
            for spot in (yield from self._fetchable(spots, (taker,), _MOST_LANDINGS)):
                yield giver, Task(block, [], now, Zone("the other arm", (IDENTITY, spot), (size, size), 0.0, None))

    def _fetchable(self, spots: Iterable[Vector], arms: tuple[int, ...], most: int) -> Search[list[Vector]]:
        """The first of the spots from which each of these arms could fetch a block."""
        found: list[Vector] = []
        for spot in spots:
            yield REACH_EFFORT * len(arms)
            found += [spot] * all(can_fetch(self.controllers[arm], spot) for arm in arms)
            if len(found) == most:
                break
        return found

    def _trays(self, arm: int) -> Iterator[Zone]:
        """The bins within an arm's reach that belong to no goal."""
        level = self.run.level
        spare = (zone for index, zone in enumerate(level.zones) if all(goal.zone != index for goal in level.goals))
        return (
            zone for zone in spare if zone.wall and not zone.shuttle and can_fetch(self.controllers[arm], zone.pose[1])
        )

    def _knocks(self, goal: Goal, block: int) -> Iterator[tuple[int, Task]]:
        """Throw some other block at it, the heaviest first."""
        level, needs = self.run.level, self.needs
        spare = [other for other in needs.resting if other != block and not needs.is_placed(other)]
        spare = [other for other in spare if self.sim.block(other).number not in goal.targets]
        for other in sorted(spare, key=lambda other: -self.sim.block(other).weight)[:_MOST_WISHES]:
            for arm in self.operator.command_source.arms:
                yield arm, Task(other, [], self.sim.tick, level.zones[goal.zone], knocks=goal)
