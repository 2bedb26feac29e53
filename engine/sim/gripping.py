"""A gripper's work in one tick: its fingers move, and it takes hold of a block or lets one go."""

from math import sqrt

from ..jit import by_address, helper
from ..maths.pose import Pose, apply, compose, load_pose, store_pose
from ..maths.rotation import rotate
from ..maths.vector import ZERO, Array, Vector, clamp, length, load, store, unit
from ..physics.bodies import ABSENT, DRIVEN, FIXED, LOOSE, Record, place
from ..physics.probe import cast_ray, probe
from ..physics.state import WorldState, wake
from .clock import ticks
from .command import CLOSED, GRIP
from .data import ArmArrays, Data, event_list
from .events import emit
from .gripper import (
    HALF_CLOSED,
    STROKE_TICKS,
    Gripper,
    Hold,
    box_count,
    gripper_box,
    nearest_hold,
    nearest_point,
    part_seated,
    release_motion,
)
from .hull import HELD_PART
from .model import Model
from .sensing import incoming_ball
from .snapshot import NO_BLOCK, Happening

_CRAMPED = 0.02  # blocks: a block is not seated if that would push it this far into something
THROWN_SPEED = 4.0  # blocks a second: a block let go faster than this is thrown, and passes clear of the arm
_THROWN_TICKS = ticks(0.3)
_GRAB, _MISS, _RELEASE = Happening.GRAB.value, Happening.MISS.value, Happening.RELEASE.value

_cast_ray, _nearest_hold, _probe = by_address(cast_ray), by_address(nearest_hold), by_address(probe)


@helper
def work_gripper(model: Model, data: Data, arm: ArmArrays, command: Array) -> None:
    state, grip, gripper = arm.state, load_pose(arm.state["grip"]), _gripper(arm.model)
    asked, events = 1.0 - clamp(int(command[GRIP]), 0, CLOSED) / CLOSED, event_list(data)
    block = state["holding"]
    if block != NO_BLOCK and asked > state["hold_opening"]:
        at, speed = let_go(arm.model, state, data.world, model.throw_share)
        emit(events, _RELEASE, at, block, speed)
    elif block == NO_BLOCK and asked < state["asked"]:
        block, taken, seated, opening = _nearest_hold(gripper, grip, arm.bodies[: model.first_solid])
        hold = Hold(block, taken, seated, opening)
        if block != NO_BLOCK and asked <= opening < state["asked"] and not _is_walled_off(arm, grip, hold):
            free_block(model, data, block)
            _take(arm, grip, hold, model.stop_stand)
            wake(data.world, block)
            state["speed_share"] = 1.0 / sqrt(max(1.0, data.slots[block]["weight"]))
            emit(events, _GRAB, grip[1], block, 0.0)
        elif asked <= HALF_CLOSED < state["asked"]:
            ball = incoming_ball(arm.bodies[: model.first_solid], grip[1])
            if ball == NO_BLOCK:
                emit(events, _MISS, grip[1], NO_BLOCK, 0.0)
            else:  # stay open for it, and try again in the next tick
                asked, state["between"], state["moving"] = state["asked"], ball, True
    state["asked"] = asked
    _stroke(arm, gripper)


@helper
def free_block(model: Model, data: Data, block: int) -> None:
    """Take a block out of whichever gripper holds it."""
    for index in range(len(model.arms)):
        if data.arms[index]["holding"] == block:
            let_go(model.arms[index], data.arms[index], data.world, model.throw_share)


@helper
def let_go(arm: Record, state: Record, world: WorldState, throw_share: float) -> tuple[Vector, float]:
    """Returns where the block is, and its speed. Only the grip's own motion counts: seating it gives it none."""
    index, grip, centre = state["holding"], load_pose(state["grip"]), _held_pose(state)[1]
    velocity, spin = release_motion(load_pose(state["grip_before"]), grip, centre, throw_share)
    block = world.bodies[index]
    block["kind"], world.bodies[arm["slot"]]["kind"] = LOOSE, ABSENT
    store(block["velocity"], velocity)
    store(block["spin"], spin)
    wake(world, arm["slot"])
    wake(world, index)
    state["holding"], state["between"], state["speed_share"], state["moving"] = NO_BLOCK, index, 1.0, True
    if length(velocity) > THROWN_SPEED * arm["block_size"]:
        state["thrown"], state["thrown_ticks"] = index, _THROWN_TICKS
    return apply(grip, centre), length(velocity)


@helper
def _gripper(arm: Record) -> Gripper:
    return Gripper(arm["suction"], arm["block_size"], arm["depth"], arm["closed"], arm["widest"])


@helper
def _held_pose(state: Record) -> Pose:
    return part_seated(load_pose(state["taken"]), load_pose(state["seated"]), state["seating_ticks"] / STROKE_TICKS)


@helper
def _is_walled_off(arm: ArmArrays, grip: Pose, hold: Hold) -> bool:
    """Whether a solid is between the grip centre and the block."""
    way = rotate(grip[0], apply(hold.taken, nearest_point(hold.taken, load(arm.bodies[hold.block]["half"]))))
    distance, body = _cast_ray(arm.bodies, grip[1], unit(way), arm.hull.first)
    return distance < length(way) and body >= 0 and arm.bodies[body]["kind"] == FIXED


@helper
def _take(arm: ArmArrays, grip: Pose, hold: Hold, stop_stand: int) -> None:
    """The block leaves the physics, and the arm's last box stands in for it."""
    state, slot = arm.state, arm.model["slot"]
    block, stand_in = arm.bodies[hold.block], arm.bodies[slot]
    block["kind"], block["impact"] = ABSENT, 0.0
    store(block["velocity"], ZERO)
    store(block["spin"], ZERO)
    stand_in["kind"], stand_in["mass"], stand_in["margin"] = DRIVEN, block["mass"], -_CRAMPED * arm.hull.block_size
    stand_in["shape"], stand_in["friction"], stand_in["bounce"] = block["shape"], block["friction"], block["bounce"]
    store(stand_in["half"], load(block["half"]))
    place(stand_in, compose(grip, hold.seated))
    cramped = _probe(arm.bodies[:stop_stand], arm.bodies[slot : slot + 1], arm.contacts)
    place(stand_in, compose(grip, hold.taken))
    state["holding"], state["hold_opening"], state["seating_ticks"] = hold.block, hold.opening, 0
    store_pose(state["taken"], hold.taken)
    store_pose(state["seated"], hold.taken if cramped else hold.seated)


@helper
def _stroke(arm: ArmArrays, gripper: Gripper) -> None:
    """Move the fingers, and a block that is being seated, by one tick's share of their stroke."""
    state, parts, zero_grip = arm.state, arm.hull.parts, load_pose(arm.model["zero_grip"])
    holds = state["holding"] != NO_BLOCK
    wanted = state["hold_opening"] if holds and not gripper.suction else state["asked"]
    if wanted != state["opening"]:
        opening = clamp(wanted, state["opening"] - 1.0 / STROKE_TICKS, state["opening"] + 1.0 / STROKE_TICKS)
        state["opening"], state["moving"] = opening, True
        for index in range(box_count(gripper)):
            part = parts[arm.model["first_of_gripper"] - arm.hull.first + index]
            store_pose(part["pose"], (zero_grip[0], apply(zero_grip, gripper_box(gripper, index, opening)[0])))
    if holds and state["seating_ticks"] < STROKE_TICKS:
        state["seating_ticks"], state["moving"] = state["seating_ticks"] + 1, True
        store_pose(parts[HELD_PART]["pose"], compose(zero_grip, _held_pose(state)))
