"""Playing a level: look, plan one job, do it, look again. A miss or a toppled tower is only a new state to plan."""

from collections.abc import Iterable
from random import Random

from ..errors import Refusal
from ..maths.vector import length, sub
from ..planning.needs import Task
from ..planning.predictor import ANY_TIME, slow_moments
from ..planning.routes import find_route, retreated
from ..planning.scripts import Activity, Script
from ..planning.zone_throws import KnockThrow, ZoneThrow
from ..play.run import Run
from ..sim.clock import ticks
from .excuses import excuse
from .jobs import Job, JobChooser
from .operator import Operator

_WAITS = (0.25, 0.5, 1.0, 2.0, 3.0, 4.0)  # seconds, one after another while there is nothing to be done
_STAND_BACK_AT = _WAITS[2]
_FLIGHT = 1.0  # seconds: the least wait for a block in transit
_MOST_TRIES = 3  # to be rid of a held block
_FRESH_THROWS = 2  # moves of a block, after which it is thrown some other way
# Before a moving zone can be met:
_CARRY_NOTICE = ticks(1.5)
_THROW_NOTICE = ticks(3.0)  # to aim by keys, and for the flight


class Strategy:
    def __init__(
        self, run: Run, operator: Operator, rng: Random, boldness: float = 0.0, awkward: Iterable[int] = ()
    ) -> None:
        """`boldness` is the chance that it throws a block which it could have carried."""
        self.run, self.operator, self.rng, self.boldness = run, operator, rng, boldness
        self.jobs = JobChooser(run, operator, rng, set(awkward))
        self.needs, self.planner = self.jobs.needs, self.jobs.planner
        self.chosen_throws = 0  # of blocks that could have been carried

    def play(self) -> Activity[None]:
        """Raises a Refusal that says what could not be done."""
        needs, waits = self.needs, iter(_WAITS)
        while self.run.level.goals and not self.run.result:
            if not needs.can_look:
                yield None
            needs.look()
            job, wanting = (yield from self.jobs.direct_job()), bool(needs.unmet())
            if not job and wanting and not needs.in_transit:
                job = yield from self.jobs.indirect_job()
                if not job and (yield from self._make_way(self.operator.command_source.arms)):
                    continue
            if job or needs.riding or self.run.sim.dispensing:
                waits = iter(_WAITS)
            if job:
                yield from self._do(job)
                if not job.task.goal and job.task.spots:
                    yield from self._make_way([job.arm])
                continue
            wait = next(waits, None)
            changing = not self.run.settled or self.jobs.predictor.has_machinery or self.run.sim.dispensing
            if wait is None or (wanting and not changing):
                raise Refusal(excuse(self.jobs))
            if not wanting and wait == _STAND_BACK_AT:
                yield from self._stand_back()
            yield from self._watch(wait)

    def _watch(self, wait: float) -> Script:
        """Wait for the blocks in transit to come to rest, or if there are none, for something to change."""
        moving = list(self.needs.in_transit)
        for _ in range(ticks(max(wait, _FLIGHT) if moving else wait)):
            yield
            if any(map(self.needs.has_arrived, moving)):
                return

    def _do(self, job: Job) -> Activity[None]:
        operator, jobs, block, arm = self.operator, self.jobs, job.task.block, self.jobs.controllers[job.arm].arm
        jobs.moves[block] += 1
        yield from operator.use(job.arm)
        yield from operator.take(job.trip, block)
        if arm.holding == block:
            for _ in range(_MOST_TRIES):
                if arm.hold and not (yield from self._deliver(job.arm, job.task)):
                    break
            if not arm.hold:
                self.needs.note_release(block, job.task.goal, job.task.ride)
                jobs.setbacks.pop(block, None)
                return
        jobs.failures[job.arm, block] += 2 if arm.hold else 1  # a grab is worth another try, but not a dead end
        jobs.setbacks[block] = "there is no way to get it there" if arm.hold else "the grab failed"
        if arm.hold:
            yield from self._put_aside(job.arm)

    def _deliver(self, arm: int, task: Task) -> Activity[bool]:
        """False if there is no way to."""
        operator, shuttle = self.operator, task.zone.shuttle if task.zone else None
        bold = self.jobs.may_throw(arm, task) and bool(task.spots) and self.rng.random() < self.boldness
        if bold and self.jobs.moves[task.block] == 1 and (yield from self._throw(arm, task)):
            self.chosen_throws += not operator.controller.arm.hold
            return True
        dues = slow_moments(shuttle, self.run.tick + _CARRY_NOTICE)
        if trip := (yield from self.planner.delivery(operator.controller, task, dues)):
            yield from operator.put(trip, shuttle)
            return True
        return self.jobs.may_throw(arm, task) and (yield from self._throw(arm, task))

    def _throw(self, arm: int, task: Task) -> Activity[bool]:
        operator, jobs, controller = self.operator, self.jobs, self.operator.controller
        assert task.zone
        common = self.planner, controller, operator.thrower, task.zone, self.run.referee
        wishes = self.needs.wishes(controller.at) if task.knocks else []
        targets = [block for goal, block in wishes if goal == task.knocks and block != task.block]
        throws = KnockThrow(*common, task.knocks, targets) if task.knocks else ZoneThrow(*common, task.goal)
        dues = slow_moments(task.zone.shuttle, self.run.tick + _THROW_NOTICE)
        afresh = jobs.moves[task.block] > _FRESH_THROWS or jobs.failures[arm, task.block] > 0
        toss = yield from throws.plan(dues, afresh)
        if not toss and not afresh:
            toss = yield from throws.plan(dues, afresh=True)
        if not toss:
            jobs.no_throws[arm, task.zone].add(task.block)
            return False
        jobs.no_throws[arm, task.zone].clear()
        yield from operator.throw(toss, throws)
        jobs.failures[arm, task.block] += bool(controller.arm.hold)
        return True

    def _put_aside(self, arm: int) -> Activity[None]:
        controller = self.operator.controller
        block = controller.arm.holding
        if trip := (yield from self.planner.delivery(controller, self.jobs.aside(arm, block), [ANY_TIME])):
            yield from self.operator.put(trip, None)
        if controller.arm.hold:
            yield from self.operator.let_go()
        self.needs.note_release(block, None)

    def _make_way(self, arms: Iterable[int]) -> Activity[bool]:
        """Send arms home, in case they are in another's way. False if none moved."""
        moved, controllers = False, self.jobs.controllers
        for arm in arms if len(controllers) > 1 else ():
            model, home = self.planner.model(controllers[arm]), controllers[arm].rig.start
            away = length(sub(controllers[arm].at, model.grip(home)[1])) > model.block_size
            if away and (route := (yield from self.planner.route(model, home))):
                yield from self.operator.use(arm)
                moved |= yield from self.operator.travel(route)
        return moved

    def _stand_back(self) -> Activity[None]:
        """The gripper may be what is keeping the last block from lying still."""
        model = self.planner.model(self.operator.controller)
        if route := (yield from find_route(model, model.arm.q, retreated(model, model.arm.q, 1.0), 0.0, None)):
            yield from self.operator.travel(route)
