"""A macro as a demonstration: the modelled player watches it, and then does the same by keys."""

from typing import NamedTuple

from ..control.aim import strikes_at
from ..errors import Refusal
from ..macros.macro_file import Macro
from ..macros.program import SETTLING_TICKS, ProgramRun
from ..maths.vector import DOWN, Array, Vector, add_scaled, cross, flat, length, sub, unit
from ..planning.predictor import ANY_TIME
from ..planning.scripts import Activity
from ..planning.spots import surface_under
from ..planning.task_planner import TaskPlanner
from ..planning.throws import BY_KEYS, PointThrow
from ..play.level import Level
from ..sim.clock import ticks
from ..sim.reach import grip_at
from ..sim.snapshot import NO_BLOCK, Happening
from .player import OVER_A_BLOCK, OVER_A_SPOT, ModelledPlayer

_THROWN = 3.0  # blocks a second: a block let go faster than this was thrown
_SET_DOWN = ticks(0.2)  # that the grip key takes to let go
_STRAIGHT = 0.06  # blocks from a line
_ASSIST = 1.2  # blocks: the last stretch onto a block or a support, which the grip key makes


class Move(NamedTuple):
    """An arm's path up to a grab or a release, or to the end of the macro."""

    arm: int
    path: list[Array]
    tick: int  # of its end
    grabs: int = NO_BLOCK
    lets_go: bool = False
    lands: Vector | None = None  # where a thrown block's centre first hit something


def demonstration(level: Level, macro: Macro) -> list[Move]:
    program, moves = ProgramRun(level, macro), list[Move]()
    run, command_source, sequencer = program.run, program.command_source, program.sequencer
    assert sequencer
    paths = [[arm.q] for arm in run.sim.arms]
    flying, step, step_start, active = dict[int, int](), -1, 1, command_source.active
    for _ in program.ticks():
        if command_source.active != active and len(paths[active]) > 1:
            moves.append(Move(active, paths[active], run.tick))
            paths[active] = paths[active][-1:]
        active = command_source.active
        path, arm = paths[active], command_source.controller.arm
        if sequencer.done != step:
            step, step_start = sequencer.done, len(path)
        if arm.q is not path[-1] and not (step_start == 0 and flying):  # a follow-through is the throw's own
            path.append(arm.q)
        for event in run.snapshot.events:
            thrown = event.kind is Happening.RELEASE and event.speed > _THROWN * arm.rig.block_size
            if event.kind is Happening.IMPACT and event.block in flying:
                index = flying.pop(event.block)
                moves[index] = moves[index]._replace(lands=event.at, tick=run.tick)
            elif event.kind in (Happening.GRAB, Happening.RELEASE):
                flying |= {event.block: len(moves)} if thrown else {}
                taken = event.block if event.kind is Happening.GRAB else NO_BLOCK
                moves.append(Move(active, path[: max(1, step_start)] if thrown else path, run.tick, taken, taken < 0))
                paths[active], step_start = [arm.q], 0
    if run.won_at is None:
        raise Refusal(program.refusal or "it does not win the level")
    return [*moves, Move(active, paths[active], 0)]


def imitate(player: ModelledPlayer, planner: TaskPlanner, moves: list[Move]) -> Activity[None]:
    shuttle = next((solid.shuttle for solid in player.sim.stage.solids if solid.shuttle), None)
    belts = any(any(solid.belt) for solid in player.sim.stage.solids)
    for move in moves:
        yield from player.use(move.arm)
        controller, path = player.controller, [player.controller.arm.q, *move.path[1:]]
        if move.lands:
            yield from player.follow(path, OVER_A_BLOCK)
            yield from _aim(player, planner, move.lands)
            yield from player.release(shuttle, move.tick)
        elif move.lets_go:
            yield from player.follow(_short_of(player, path, DOWN), OVER_A_SPOT)
            yield from player.on_time(shuttle, move.tick - _SET_DOWN)
            yield from player.let_go()
        elif move.grabs != NO_BLOCK:
            path = _short_of(player, path, grip_at(controller.arm, path[-1])[0][2])
            yield from player.follow(path, OVER_A_BLOCK, roll=False)
            yield from player.grab(move.grabs, move.tick * bool(belts or shuttle))
        else:
            yield from player.follow(path, OVER_A_SPOT)
    yield from player.wait_until(player.sim.tick + SETTLING_TICKS)


def _aim(player: ModelledPlayer, planner: TaskPlanner, lands: Vector) -> Activity[None]:
    """Go to where the throw can be made from, and aim: at a block, if that is what stopped the macro's throw."""
    controller = player.controller
    if not controller.arm.hold:
        return
    beyond = add_scaled(lands, unit(flat(sub(lands, controller.at))), controller.block_size)
    strikes = strikes_at(controller, beyond, player.command_source.arm_keys.zones)
    point = surface_under(controller, beyond if strikes else lands)
    if toss := (yield from PointThrow(planner, controller, lambda _: point, BY_KEYS).plan([ANY_TIME])):
        yield from player.follow(toss.route.path, OVER_A_BLOCK)
    yield from player.take_aim(point)


def _short_of(player: ModelledPlayer, path: list[Array], direction: Vector) -> list[Array]:
    """A path without its last stretch in one direction."""
    arm, size = player.controller.arm, player.controller.block_size
    end, count = grip_at(arm, path[-1])[1], len(path)
    while count > 1:
        way = sub(end, grip_at(arm, path[count - 2])[1])
        if length(way) > _ASSIST * size or length(cross(way, direction)) > _STRAIGHT * size:
            break
        count -= 1
    return path[:count]
