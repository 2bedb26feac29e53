"""Catching by keys, when nobody knows beforehand where the block will come down."""

from collections.abc import Callable
from functools import partial

from ..control.actions import NOTHING, Action
from ..control.grip_key import incoming_block
from ..maths.vector import ZERO, Vector, flat, length, load, sub
from ..planning.controller import ArmController
from ..planning.flight import position_after
from ..planning.scripts import Script
from ..sim.clock import seconds, ticks
from ..sim.gripper import is_flying
from ..sim.sensing import is_grabbable
from ..sim.snapshot import NO_BLOCK
from .key_presser import Gap
from .player import ModelledPlayer
from .pursuit import move_gaps

_LONGEST_FLIGHT, _LOOK_EVERY = ticks(3.0), 4
_NEAR_ENOUGH, _WORTH_A_TRY = 0.6, 5.0  # blocks from the gripper to where the block will pass


def catch(player: ModelledPlayer, wait: Callable[[Callable[[], bool]], Script]) -> Script:
    """Wait for a block to come flying, get under it, and press the grip key once it lights up."""
    controller, keys = player.controller, player.keys

    def gaps() -> list[Gap]:
        way = ZERO if incoming_block(controller) != NO_BLOCK else _way_to_meet(controller) or ZERO
        return move_gaps(controller, keys.yaw, way, controller.speed, _NEAR_ENOUGH * controller.block_size)

    yield from wait(lambda: _way_to_meet(controller) is not None)
    yield from keys.pause(player.style.reaction)
    while _way_to_meet(controller) and incoming_block(controller) == NO_BLOCK:
        yield from keys.close(gaps)
        yield from keys.hold(NOTHING, 1)
    if incoming_block(controller) != NO_BLOCK:  # it has seen this coming, so it is only as late as its timing
        yield from keys.pause(abs(keys.scatter(player.style.timing)))
        yield from keys.tap(Action.GRIP)
        yield from wait(partial(_is_over, controller))
        yield from keys.pause(player.style.reaction)


def _is_over(controller: ArmController) -> bool:
    return bool(controller.arm.hold) or _way_to_meet(controller) is None


def _way_to_meet(controller: ArmController) -> Vector | None:
    """Level, to where a block in flight will come down past the gripper's height, if that is near."""
    blocks, at, size = controller.sim.blocks, controller.at, controller.block_size
    for block in blocks:
        if is_grabbable(block) and is_flying(block, size):
            start, velocity = load(block["position"]), load(block["velocity"])
            times = map(seconds, range(0, _LONGEST_FLIGHT, _LOOK_EVERY))
            before = start
            for point in (position_after(controller.sim.stage.material, start, velocity, time) for time in times):
                if point[2] < min(before[2], at[2]):
                    if before[2] > at[2] - size and length(way := flat(sub(point, at))) < _WORTH_A_TRY * size:
                        return way
                    break
                before = point
    return None
