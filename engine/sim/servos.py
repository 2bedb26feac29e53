"""An arm's motion in one tick: its servos chase the Command, and its boxes pass through nothing."""

from ..jit import by_address, helper
from ..maths.pose import AT_REST, Pose, load_pose, store_pose
from ..maths.vector import ZERO, Array, clamp, load, store
from ..physics.bodies import NOBODY
from .clock import TICK
from .command import STEPS_PER_RADIAN, TARGETS
from .contacts import find_contacts
from .data import BEFORE, NOW, TRIAL, WISH, ArmArrays
from .gripper import HALF_CLOSED, between_fingers
from .motion import LONGEST_TURN, TWIST_WEIGHT, Pull, approach, is_own, place_boxes
from .roles import STAND
from .snapshot import NO_BLOCK

_ARRIVED = 1e-9  # radians or metres from a joint's target
_LOOK_AHEAD = 0.02  # blocks, beyond a box's own travel
_RESTING = 0.002  # blocks: an overlap that the arm does not back out of
_DEEPEST_IN_ITSELF = 0.03  # blocks
_INSIDE = 0.15  # blocks: an overlap that is more than a touch

_approach, _find_contacts, _place_boxes = by_address(approach), by_address(find_contacts), by_address(place_boxes)


@helper
def set_off(arm: ArmArrays, command: Array, slots: int) -> None:
    """Step the servos, and give the boxes the velocities with which they will push blocks during this tick."""
    state, joints = arm.state, arm.hull.joints
    store_pose(state["grip_before"], load_pose(state["grip"]))
    _copy_row(arm.q, NOW, BEFORE)
    for i in range(len(joints)):
        arm.q[WISH, i] = command[TARGETS + i] * joints[i]["scale"] / STEPS_PER_RADIAN
        state["moving"] |= abs(arm.q[WISH, i] - arm.q[NOW, i]) > _ARRIVED
    if state["thrown_ticks"]:
        _spare_thrown_block(arm)
    elif state["moving"] and not arm.model["suction"]:
        _spare_block_between_fingers(arm, slots)
    if not state["moving"]:
        return
    _step(arm, NOW, AT_REST, 0.0, True, 0)
    heading_for = _place(arm, NOW, _LOOK_AHEAD, True)
    contacts = _touches(arm)
    _copy_row(arm.q, BEFORE, TRIAL)
    if contacts and _step(arm, TRIAL, AT_REST, 0.0, True, contacts) >= len(joints):  # a contact is in the way
        _copy_row(arm.q, BEFORE, NOW)
        _step(arm, NOW, heading_for, 1.0, True, contacts)
        _place(arm, NOW, 0.0, True)


@helper
def arrive(arm: ArmArrays) -> None:
    """Back out of whatever did not give way, and bring a held block along."""
    state, joints = arm.state, arm.hull.joints
    state["moving"] = False
    grip = _place(arm, NOW, -_RESTING, False)
    contacts = _touches(arm)
    if contacts:
        _copy_row(arm.q, NOW, WISH)
        _step(arm, NOW, grip, 1.0, False, contacts)
        for i in range(len(joints)):
            most = joints[i]["speed"] * TICK  # for the step and the backing out together
            arm.q[NOW, i] = clamp(arm.q[NOW, i], arm.q[BEFORE, i] - most, arm.q[BEFORE, i] + most)
        # Backing out can fail, as when a soft arm is curled to its limits. Then it stays where it was.
        if _is_inside_itself(arm, NOW) and not _is_inside_itself(arm, BEFORE):
            _copy_row(arm.q, BEFORE, NOW)
        grip = _place(arm, NOW, 0.0, False)
    store_pose(state["grip"], grip)
    if state["holding"] != NO_BLOCK:
        block, stand_in = arm.bodies[state["holding"]], arm.bodies[arm.model["slot"]]
        store(block["position"], load(stand_in["position"]))
        for i in range(4):
            block["orientation"][i] = stand_in["orientation"][i]


@helper
def _stop(arm: ArmArrays) -> int:
    """The end of its solid boxes: the stand-in is one only while a block is held."""
    return int(arm.model["slot"] + (arm.state["holding"] != NO_BLOCK))


@helper
def _step(arm: ArmArrays, row: int, grip: Pose, weight: float, pushes: bool, contacts: int) -> int:
    """One `approach` towards the wished joint values; or with a `weight`, towards a pose of the grip.

    Judging nearness by the grip, and not by the joints, is what makes a blocked tip stop rather than skid.
    """
    count, tilt = len(arm.hull.joints), weight * arm.model["tilt_weight"]
    pull = Pull(
        grip, ZERO, weight, tilt, tilt * TWIST_WEIGHT, LONGEST_TURN, 1.0, arm.state["speed_share"], 1, 0.0, pushes, True
    )
    return _approach(arm.hull, arm.q[row, :count], arm.q[WISH, :count], pull, arm.contacts[:contacts], arm.bodies)


@helper
def _place(arm: ArmArrays, row: int, margin: float, sweep: bool) -> Pose:
    """`margin` is in blocks."""
    q = arm.q[row, : len(arm.hull.joints)]
    return _place_boxes(arm.hull, q, arm.bodies[arm.hull.first : _stop(arm)], margin * arm.hull.block_size, sweep)


@helper
def _touches(arm: ArmArrays) -> int:
    return _find_contacts(arm.hull, arm.bodies, arm.bodies[arm.hull.first : _stop(arm)], arm.contacts)


@helper
def _copy_row(q: Array, source: int, target: int) -> None:
    for i in range(q.shape[1]):
        q[target, i] = q[source, i]


@helper
def _is_inside_itself(arm: ArmArrays, row: int) -> bool:
    _place(arm, row, -_DEEPEST_IN_ITSELF, False)
    return _touches(arm) > 0 and is_own(arm.hull, arm.contacts[0]["body"])  # its own contacts come first


@helper
def _spare_thrown_block(arm: ArmArrays) -> None:
    """The arm may outrun a block that it has just thrown, so it passes through that for a moment."""
    state = arm.state
    state["thrown_ticks"] -= 1
    if not state["thrown_ticks"]:
        _ignore(arm, arm.model["first"], NOBODY)
        for contact in arm.contacts[: _touches(arm)]:
            if contact["body"] == state["thrown"] and contact["gap"] < -_INSIDE * arm.hull.block_size:
                state["thrown_ticks"] = 1  # to turn solid now would fling it
    if state["thrown_ticks"]:
        _ignore(arm, arm.model["first"], state["thrown"])


@helper
def _spare_block_between_fingers(arm: ArmArrays, slots: int) -> None:
    state, grip = arm.state, load_pose(arm.state["grip"])
    last = state["between"] if state["holding"] == NO_BLOCK else NO_BLOCK
    state["between"] = between_fingers(
        arm.bodies[:slots], grip, arm.hull.block_size, last, state["asked"] > HALF_CLOSED
    )
    _ignore(arm, arm.model["first_of_gripper"] + 1, NOBODY if state["between"] == NO_BLOCK else state["between"])


@helper
def _ignore(arm: ArmArrays, first: int, block: int) -> None:
    """Let the boxes from `first` on pass through a block. A link that grows out of the stand keeps ignoring that."""
    for box in arm.bodies[first : arm.model["slot"]]:
        if box["ignores"] == NOBODY or arm.bodies[box["ignores"]]["role"] != STAND:
            box["ignores"] = block
