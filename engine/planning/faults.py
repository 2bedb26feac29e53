"""Why an arm stopped, in words."""

from typing import NamedTuple

from ..maths.vector import Array
from ..physics.bodies import FLOOR, Record
from ..sim.arm_body import ArmBody
from ..sim.simulation import Simulation
from .steering import CANNOT_TURN, NOTHING, TOO_FAR


class Fault(NamedTuple):
    link: int  # 1 is the link that the first joint turns; one past the last link is the gripper
    reason: str  # "elbow would hit the desk"


def explain(sim: Simulation, arm: ArmBody, cause: int, contacts: Array) -> Fault | None:
    """The fault for a cause as steering numbers them, with the `contacts` of that step."""
    rig = arm.rig
    if cause == NOTHING:
        return None
    if cause == CANNOT_TURN:
        return Fault(rig.link_count + 1, "cannot turn any further from here")
    if cause < 0:
        reason = "at the edge of its reach" if cause == TOO_FAR else "cannot fold any tighter"
        return Fault(max(1, rig.link_count // 2), reason)
    return describe(sim, arm, cause if cause < len(rig.start) else contacts[cause - len(rig.start)])


def describe(sim: Simulation, arm: ArmBody, cause: int | Record) -> Fault:
    """`cause` is a coordinate at its limit, or a contact."""
    model = arm.rig.arm
    if isinstance(cause, int):
        link, value = int(model.links[cause]), arm.q[cause] / model.units[cause]
        return Fault(link, f"{model.labels[cause]} is at its limit of {round(value)}{model.symbols[cause]}")
    link, part = _part(arm, int(cause["box"]))
    return Fault(link, f"{part} would hit {_obstacle(sim, arm, int(cause['body']))}")


def _part(arm: ArmBody, box: int) -> tuple[int, str]:
    """The link that one of the arm's boxes is on, and what to call it."""
    rig = arm.rig
    if box >= arm.link_boxes:
        return rig.link_count + 1, "held block" if box == arm.slot - arm.first else "gripper"
    link = int(arm.hull.parts["link"][box])
    if link > rig.joint_count:
        return link, "trunk"
    return link, rig.arm.labels[min(link, rig.joint_count - 1)]  # a link is known by the joint at its far end


def _obstacle(sim: Simulation, arm: ArmBody, body: int) -> str:
    if body == FLOOR:
        return f"the {arm.rig.floor_name}"
    if arm.first <= body <= arm.slot:
        return f"the arm's own {_part(arm, body - arm.first)[1]}"
    if body < sim.solids.start:
        return "a block"
    if body in sim.solids:
        return "an obstacle" if sim.stage.solids[body - sim.solids.start].zone is None else "the bin"
    return "the stand" if body in sim.posts else "the other arm"
