"""A run's state as a row of numbers, compiled."""

from math import inf

from ..jit import helper
from ..maths.pose import load_pose
from ..maths.vector import Array, Vector, length, load, scale, sub
from ..physics.bodies import ABSENT
from ..play.failure import NO_FAILURE, has_result
from ..play.rulebook import zone_pose
from ..play.tick import RunData, RunModel
from ..sim.clock import NEVER, TICK
from ..sim.colours import COLOURS
from ..sim.data import NOW
from ..sim.snapshot import NO_BLOCK
from .rewards import Scoring, is_placed

ARM_NUMBERS, BLOCK_NUMBERS, ZONE_NUMBERS = 8, 15, 3  # and each arm's joints
BOUND = 1e6  # of every number

_COLOURS = len(COLOURS)


@helper
def _put(row: Array, at: int, vector: Vector) -> int:
    row[at], row[at + 1], row[at + 2] = vector
    return at + 3


@helper
def observe(model: RunModel, data: RunData, row: Array) -> None:
    """Each arm, each zone, and then as many blocks as the row has room for."""
    sim, at = data.sim, 0
    for index in range(len(sim.arms)):
        arm, joints = sim.arms[index], model.sim.arms[index]["joints"]
        tip = load_pose(arm["grip"])[1]
        at = _put(row, _put(row, at, tip), scale(sub(tip, load_pose(arm["grip_before"])[1]), 1.0 / TICK))
        row[at], row[at + 1], at = arm["opening"], arm["holding"] != NO_BLOCK, at + 2
        for joint in range(joints[1] - joints[0]):
            row[at], at = sim.q[index, NOW, joint], at + 1
    for zone in model.rules.zones:
        at = _put(row, at, zone_pose(model.rules, zone, sim.shuttles)[1])
    tip = load_pose(sim.arms[0]["grip"])[1]
    for index in range(at, len(row)):
        row[index] = 0.0
    for index in range(min(len(sim.slots), (len(row) - at) // BLOCK_NUMBERS)):
        block, own = sim.world.bodies[index], row[at + index * BLOCK_NUMBERS :]
        if block["alive"]:
            centre = load(block["position"])
            _put(own, _put(own, _put(own, 0, centre), sub(centre, tip)), load(block["velocity"]))
            for part in range(4):
                own[9 + part] = block["orientation"][part]
            own[13], own[14] = 2.0 * block["half"][2], (1 + sim.slots[index]["colour"]) / _COLOURS


@helper
def is_won(data: RunData) -> bool:
    splits = data.tally.splits
    return len(splits) > 0 and splits[-1] != NEVER and data.tally.status[0]["cause"] == NO_FAILURE


@helper
def is_over(data: RunData) -> bool:
    return bool(data.game.status[0]["ended"] != NEVER) if len(data.game.status) else has_result(data.tally)


@helper
def note_achieved(scoring: Scoring, data: RunData, points: int, desired: Array, achieved: Array) -> None:
    """See `rewards.py`."""
    sim, tally = data.sim, data.tally
    if not scoring.placed:
        for index in range(len(tally.progress)):
            achieved[index] = tally.progress[index]
        achieved[-2], achieved[-1] = points, tally.status[0]["cause"] != NO_FAILURE
        return
    bodies, tip, gap, delivered = sim.world.bodies, load_pose(sim.arms[0]["grip"])[1], inf, True
    for block in range(scoring.placed):
        centre, history, rank = load(bodies[block]["position"]), tally.histories[block], 0
        for other in range(scoring.placed):
            height = bodies[other]["position"][2]
            rank += height < centre[2] or (height == centre[2] and other < block)
        _put(achieved, 3 * rank, centre)
        delivered &= history["still"] and history["let_go"] != NEVER
        if not history["counts"]:
            gap = min(gap, 0.0 if bodies[block]["kind"] == ABSENT else length(sub(centre, tip)))
    achieved[-2] = 0.0 if gap == inf else gap
    # At the real goal the referee decides. Elsewhere, it is what hindsight would call delivered.
    achieved[-1] = is_won(data) if is_placed(scoring, achieved, desired) else delivered
