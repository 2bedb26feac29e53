"""A role: one arm's track of a pair level's route, played live by keys beside a partner who may be a person."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ..arms.geometry import metres
from ..control.actions import NOTHING, Action
from ..errors import Refusal
from ..macros.cursor import Cursor
from ..macros.macro_file import Macro
from ..macros.outline import Outline
from ..macros.senses import Senses
from ..macros.step_kinds import Close, Count, Grab, Home, Meet, Move, Open, Place, Throw, Timed, Track, Wait
from ..macros.targets import Targets
from ..maths.vector import ZERO, Vector, add, add_scaled, clamp, dot, flat, sub, unit
from ..planning.collision import CollisionModel
from ..planning.grasps import target_block
from ..planning.needs import Task
from ..planning.predictor import ANY_TIME, Predictor, meetings, slow_moments
from ..planning.reaching import reach
from ..planning.scripts import Activity, Script
from ..planning.task_planner import TaskPlanner
from ..planning.throws import BY_KEYS, PointThrow
from ..play.run import Run
from ..sim.clock import MOST_TICKS, ticks
from .catching import catch
from .key_presser import Gap
from .player import OVER_A_BLOCK, ModelledPlayer
from .pursuit import move_gaps

_LEAD = 0.8  # blocks that it gets ahead of its partner, in a move that they make together
_LONGEST_SWING = ticks(1.5)
_TRIES, _PATIENCE = 12, 0.4  # at a grab or a place, and the seconds between: its partner's arm may be in the way


def tracks_of(route: Macro, arm: int) -> list[range]:
    """The steps inside each of a macro's tracks for an arm."""
    outline = Outline(route.steps)
    openers = (index for index, step in enumerate(route.steps) if isinstance(step, Track) and step.arm == arm + 1)
    return [outline.span(index)[1:-1] for index in openers]


class Role:
    """It cannot know where a person is in their track, so at a `meet` it gets ready, and goes when its partner does."""

    def __init__(self, run: Run, player: ModelledPlayer, route: Macro) -> None:
        self.player, self._sim, self._route, self._outline = player, run.sim, route, Outline(route.steps)
        self._targets = Targets(run, Predictor(run.sim))
        self._senses = Senses(self._targets)
        self._planner = TaskPlanner(self._targets.predictor, player.room, player.keys.rng)
        self._arm, source = player.command_source.active, player.command_source
        self._partner = source.all_arm_keys[1 - self._arm]
        self.follower: Role | None = None  # the other seat's, if this one is to go first when both are ready
        self.ready = False  # at a `meet`

    def play(self) -> Activity[None]:
        """A step that fails is passed over, so a route should ask how things stand, and repeat."""
        for track in tracks_of(self._route, self._arm):
            cursor, together, began = Cursor(track.start, self._arm), False, -1
            while cursor.address != track.stop:
                step = self._route.steps[cursor.address]
                if isinstance(step, Timed):
                    with suppress(Refusal):
                        yield from self._perform(step, self._leads_to_a_catch(cursor.address + 1), together)
                    cursor, together = cursor.next(), False
                elif isinstance(step, Meet | Count):
                    together = isinstance(step, Meet)
                    if isinstance(step, Count):
                        self._senses.count(step)
                    cursor = cursor.next()
                else:
                    if cursor.repeating:  # a pass that took no time waits for the level to change
                        yield from self._wait(lambda: False, int(began == self._sim.tick))
                        began = self._sim.tick
                    cursor = cursor.steered(self._outline, partial(self._senses.holds, self.player.controller))

    def _leads_to_a_catch(self, address: int) -> bool:
        later = (step for step in self._route.steps[address:] if not isinstance(step, Move | Wait))
        return isinstance(next(later, None), Close)

    def _perform(self, step: Timed, then_catches: bool, together: bool) -> Activity[None]:
        player, step = self.player, self._senses.resolved(step)
        self._targets.needs.look()
        match step:
            case Wait() | Move() if then_catches:  # a catch is placed and timed by eye
                pass
            case Wait():
                until, most = step.until, MOST_TICKS if step.seconds is None else ticks(step.seconds)
                yield from self._wait(lambda: bool(until and self._senses.holds(player.controller, until)), most)
            case Close() if not player.controller.arm.hold:
                yield from catch(player, self._wait)
            case Open() | Place() if player.controller.arm.hold and (together or isinstance(step, Open)):
                yield from self._cue(self._partner_lets_go, together)
                yield from player.let_go()
            case Home():
                yield from player.keys.tap(Action.HOME)
                yield from player.watch()
            case Move():
                yield from self._move(step, together)
            case Grab() if not player.controller.arm.hold:
                yield from self._grab(step, together)
            case Place():
                yield from self._place(step)
            case Throw() if player.controller.arm.hold:
                yield from self._throw(step, together, then_catches)

    def _wait(self, until: Callable[[], bool], most: int = MOST_TICKS, held: Action = NOTHING) -> Script:
        for _ in range(most):
            if until():
                break
            yield from self.player.keys.hold(held, 1)

    def _cue(self, sign: Callable[[], bool], together: bool, held: Action = NOTHING) -> Script:
        """After a `meet`, wait for a sign that the partner has begun."""
        if together and not sign():
            self.ready = True
            yield from self._wait(lambda: sign() or bool(self.follower and self.follower.ready), held=held)
            self.ready = False
            yield from self.player.keys.pause(self.player.style.reaction * sign(), held)

    def _partner_acts(self) -> bool:
        """Whether the partner's grip key or throw is moving their arm."""
        return self._partner.script is not None

    def _partner_lets_go(self) -> bool:
        return self._partner_acts() or not self._partner.controller.arm.hold

    def _move(self, step: Move, together: bool) -> Activity[None]:
        controller = self.player.controller
        goal = self._targets.goal(CollisionModel(controller), step, None, controller.arm.grip, ANY_TIME)
        goal = goal._replace(at=add(goal.at, metres(step.by or ZERO)))
        if together and controller.arm.hold:
            yield from self._keep_in_step(goal.at)
            return
        model = self._planner.model(controller, ANY_TIME, controller.arm.hold)
        if route := (yield from self._planner.route(model, reach(model, goal))):
            yield from self.player.follow(route.path, OVER_A_BLOCK, roll=False)

    def _keep_in_step(self, end: Vector) -> Script:
        """With a load that both carry: it is never far ahead of its partner, nor far above or below."""
        keys, controller, partner = self.player.keys, self.player.controller, self._partner.controller
        size, way = controller.block_size, unit(flat(sub(end, controller.at)))
        lead = _LEAD * size

        def to_go() -> float:
            """For the partner, less the lead."""
            return 0.0 if self._partner_lets_go() else max(dot(sub(end, partner.at), way) - lead, 0.0)

        def gaps() -> list[Gap]:
            x, y, z = add_scaled(end, way, -to_go())
            mark = x, y, clamp(z, partner.at[2] - lead, partner.at[2] + lead)
            gap = ZERO if self._partner_lets_go() else sub(mark, controller.at)
            moves = move_gaps(controller, keys.yaw, gap, controller.speed, OVER_A_BLOCK * size)
            return [move._replace(last=not to_go()) for move in moves]

        yield from self._wait(lambda: bool(partner.arm.hold))
        yield from self._wait(lambda: not self._partner_acts())
        while to_go():
            yield from keys.close(gaps)
            yield from keys.hold(NOTHING, 1)
        yield from keys.close(gaps)

    def _grab(self, step: Grab, together: bool) -> Activity[None]:
        player, controller = self.player, self.player.controller
        block = self._targets.blocks(controller, step.block)[0]
        for attempt in range(_TRIES):
            if target_block(controller) == block:
                yield from self._cue(lambda: self._partner_acts() or bool(self._partner.controller.arm.hold), together)
                yield from player.grab(block)
            else:
                task, dues = Task(block, [], self._sim.tick), meetings(self._sim.tick)
                if trip := (yield from self._planner.pick(controller, task, dues, player.in_time, attempt // 2 % 2)):
                    yield from player.take(trip, block)
            if controller.arm.hold:
                return
            yield from player.keys.pause(_PATIENCE)

    def _place(self, step: Place) -> Activity[None]:
        controller, targets = self.player.controller, self._targets
        for _ in range(_TRIES):
            if not controller.arm.hold:
                return
            block = controller.arm.holding
            task = Task(block, [metres(step.to)], self._sim.tick) if isinstance(step.to, tuple) else None
            task = task or targets.task(controller, step, block) or targets.needs.task_aside(controller, block)
            task = task._replace(spots=[add(spot, metres(step.by or ZERO)) for spot in task.spots])
            shuttle = task.zone.shuttle if task.zone else None
            for option in (task, *targets.needs.drops(controller, task)):
                dues = slow_moments(shuttle, self._sim.tick)
                if trip := (yield from self._planner.delivery(controller, option, dues)):
                    yield from self.player.put(trip, shuttle)
                    break
            else:
                yield from self.player.keys.pause(_PATIENCE)

    def _throw(self, step: Throw, together: bool, then_catches: bool) -> Activity[None]:
        player, controller = self.player, self.player.controller
        point = self._targets.surface(controller, step, ANY_TIME)
        if toss := (yield from PointThrow(self._planner, controller, lambda _: point, BY_KEYS).plan([ANY_TIME])):
            yield from player.follow(toss.route.path, OVER_A_BLOCK)
        yield from player.take_aim(point)
        if together and (aim := player.command_source.arm_keys.aim):
            yield from player.keys.hold(Action.THROW, ticks(aim.sway.settling - aim.held))
            yield from self._cue(lambda: self._partner.swinging, together, Action.THROW)
        if then_catches:  # there is no time to watch it go
            yield from self._wait(lambda: not controller.arm.hold, _LONGEST_SWING)
        else:
            yield from player.release(None, ANY_TIME)
