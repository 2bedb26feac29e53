"""Playing a level: look, plan one job, do it, look again. A miss or a toppled tower is only a new state to plan."""

from collections.abc import Iterable
from random import Random

from ..errors import Refusal
from ..maths.vector import add_scaled, length, sub
from ..planning.scripts import Attempt, Script
from ..play.run import Run
from ..sim.clock import ticks
from .errands import Errand
from .operator import Operator
from .planner import Job, Planner
from .routes import find_route
from .throws import Range, Shy

_WAITS = (0.25, 0.5, 1.0, 2.0, 3.0, 4.0)  # seconds, one after another while there is nothing to be done
_MOST_TRIES = 3  # to be rid of a held block


class Strategy:
    def __init__(self, run: Run, operator: Operator, dice: Random, boldness: float = 0.0) -> None:
        """`boldness` is the chance that it throws a block which it could have carried."""
        self.run, self.operator, self.dice, self.boldness = run, operator, dice, boldness
        self.planner = Planner(run, operator, dice)
        self.needs = self.planner.needs
        self.chosen_throws = 0  # of blocks that could have been carried

    def play(self) -> Script:
        """Raises a Refusal that says what could not be done."""
        command_source, waits = self.operator.command_source, iter(_WAITS)
        if not self.run.level.goals:
            return
        while self.run.won_at is None:
            self.needs.look()
            job = self.planner.direct_job(command_source.active)
            wanting = any(self.needs.short(goal) > 0 for goal in self.needs.placed)
            if not job and wanting and not self.needs.on_the_way:
                job = self.planner.roundabout_job(command_source.active)
                if not job and (yield from self._make_way(range(len(command_source.controllers)))):
                    continue
            if job:
                waits = iter(_WAITS)
                yield from self._do(job)
                if not job.errand.goal and job.errand.spots:
                    yield from self._make_way([job.arm])
                continue
            wait = next(waits, None)
            if wait is None or (wanting and self.run.settled and not self.planner.outlook.restless):
                raise Refusal(self._excuse())
            if not wanting and wait == _WAITS[2]:
                yield from self._stand_back()
            yield from self._watch(wait)

    def _watch(self, wait: float) -> Script:
        """Wait for the blocks on their way to come to rest, or if there are none, for something to change."""
        moving = list(self.needs.on_the_way)
        for _ in range(ticks(max(wait, 1.0) if moving else wait)):
            yield
            if self.run.won_at is not None or any(map(self.planner.outlook.at_rest, moving)):
                return

    def _do(self, job: Job) -> Script:
        operator, block = self.operator, job.errand.block
        self.planner.moves[block] += 1
        yield from operator.use(job.arm)
        yield from operator.take(job.route, block, job.due)
        if operator.controller.arm.holding == block:
            for _ in range(_MOST_TRIES):
                if operator.controller.arm.hold and not (yield from self._deliver(job.arm, job.errand)):
                    break
            if not operator.controller.arm.hold:
                self.needs.on_the_way[block] = job.errand.goal
                self.planner.setbacks.pop(block, None)
                return
        self.planner.failures[job.arm, block] += 1
        self.planner.setbacks[block] = (
            "there is no way to get it there" if operator.controller.arm.hold else "the grab failed"
        )
        if operator.controller.arm.hold:
            yield from self._put_aside(job.arm)

    def _deliver(self, arm: int, errand: Errand) -> Attempt:
        """False if there is no way to."""
        operator, planner, goal, zone = self.operator, self.planner, errand.goal, errand.zone
        could_throw = bool(zone) and (not goal or (goal.kind != "stack" and not goal.upright))
        bold = could_throw and bool(errand.spots) and self.dice.random() < self.boldness
        if bold and planner.moves[errand.block] == 1 and (yield from self._throw(arm, errand)):
            self.chosen_throws += not operator.controller.arm.hold
            return True
        if errand.spots and (delivery := planner.delivery(operator.controller, errand)):
            yield from operator.put(delivery[0], zone.shuttle if zone else None, delivery[1])
            return True
        return could_throw and (yield from self._throw(arm, errand))

    def _throw(self, arm: int, errand: Errand) -> Attempt:
        operator, planner, zone = self.operator, self.planner, errand.zone
        assert zone
        if not planner.may_throw(arm, zone, errand.block):
            return False
        target = Range(operator.controller, planner.outlook, zone, bool(errand.goal and errand.goal.kind == "toss"))
        if goal := errand.knocks:
            blocks = [block for wished, block in self.needs.wishes(operator.controller.at) if wished == goal]
            target = Shy(
                operator.controller, planner.outlook, zone, [block for block in blocks if block != errand.block]
            )
        afresh = planner.moves[errand.block] > 2 or planner.failures[arm, errand.block] > 0
        toss = target.choose(operator.lofts, operator.room, self.dice, afresh)
        if not toss and not afresh:
            toss = target.choose(operator.lofts, operator.room, self.dice, True)
        if not toss:
            planner.no_throws[arm, zone].add(errand.block)
            return False
        planner.no_throws[arm, zone].clear()
        yield from operator.throw(toss, target)
        planner.failures[arm, errand.block] += bool(operator.controller.arm.hold)
        return True

    def _put_aside(self, arm: int) -> Script:
        controller = self.operator.controller
        block = controller.arm.holding
        if delivery := self.planner.delivery(controller, self.planner.aside(arm, block)):
            yield from self.operator.put(delivery[0], None, 0)
        if controller.arm.hold:
            yield from self.operator.let_go()
        self.needs.on_the_way[block] = None

    def _make_way(self, arms: Iterable[int]) -> Attempt:
        """Send arms home, in case they are in another's way. False if none moved."""
        moved, controllers = False, self.operator.command_source.controllers
        for arm in arms if len(controllers) > 1 else ():
            controller = controllers[arm]
            sketch = self.planner.empty_handed(controller)
            away = length(sub(controller.at, sketch.grip(controller.rig.start)[1])) > controller.block_size
            if away and (
                route := find_route(sketch, controller.arm.q, controller.rig.start, self.operator.room, self.dice)
            ):
                yield from self.operator.use(arm)
                moved |= yield from self.operator.travel(route)
        return moved

    def _stand_back(self) -> Script:
        """The gripper may be what is keeping the last block from lying still."""
        controller = self.operator.controller
        sketch, (axes, at) = self.planner.empty_handed(controller), controller.arm.grip
        back = sketch.slide(controller.arm.q, (axes, add_scaled(at, axes[2], -controller.block_size)), 0.01)
        if route := find_route(sketch, controller.arm.q, back, 0.0, None):
            yield from self.operator.travel(route)

    def _excuse(self) -> str:
        level, planner = self.run.level, self.planner
        goal = next((goal for goal in level.goals if self.needs.short(goal) > 0), None)
        if not goal:
            return "put the blocks in place, but they would not lie still"
        zone, done = level.zones[goal.zone].name, len(self.needs.placed[goal])
        task = f"could not finish the {goal.kind} goal on {zone!r} ({done} of {goal.count})"
        for wished, block in self.needs.wishes(self.operator.controller.at):
            if wished == goal and (why := planner.trouble.get((goal, block))):
                return f"{task}: block {block + 1} ({level.stage.blocks[block].colour}): {why}"
        return f"{task}: there is no {f'{goal.colour} ' if goal.colour else ''}block left to use"
