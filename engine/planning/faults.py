"""Why an arm stopped, in words."""

from typing import NamedTuple

from ..maths.vector import Vector, dot, sub
from ..physics.bodies import FLOOR, Record
from ..sim.arm_body import ArmBody
from ..sim.simulation import Simulation


class Fault(NamedTuple):
    link: int  # 1 is the link that the first joint turns; one past the last link is the gripper
    reason: str  # "elbow would hit the desk"


def describe(sim: Simulation, arm: ArmBody, cause: int | Record | None, push: Vector) -> Fault:
    """`cause` is a coordinate at its limit, a contact, or None if the tip merely cannot follow `push`."""
    model = arm.rig.arm
    if cause is None:
        outward = dot(push, sub(arm.grip[1], arm.rig.base[1])) > 0.0
        return Fault(
            max(1, arm.rig.link_count // 2), "at the edge of its reach" if outward else "cannot fold any tighter"
        )
    if isinstance(cause, int):
        link, value = int(model.links[cause]), arm.q[cause] / model.units[cause]
        return Fault(link, f"{model.labels[cause]} is at its limit of {round(value)}{model.symbols[cause]}")
    link, part = _part(arm, int(cause["box"]))
    return Fault(link, f"{part} would hit {_obstacle(sim, arm, int(cause['body']))}")


def _part(arm: ArmBody, box: int) -> tuple[int, str]:
    joints, held = arm.rig.arm.file.joint, arm.slot - arm.first
    if box >= arm.link_boxes:
        return arm.rig.link_count + 1, "block" if box == held else "gripper"
    link = int(arm.hull.parts["link"][box])
    if link > len(joints):
        return link, "trunk"
    return link, joints[min(link, len(joints) - 1)].label  # a link is known by the joint at its far end


def _obstacle(sim: Simulation, arm: ArmBody, body: int) -> str:
    if body == FLOOR:
        return f"the {arm.rig.arm.file.play.floor}"
    if arm.first <= body <= arm.slot:
        return f"the arm's own {_part(arm, body - arm.first)[1]}"
    if body < sim.solids.start:
        return "a block"
    if body in sim.solids:
        return "an obstacle" if sim.stage.solids[body - sim.solids.start].zone is None else "the bin"
    return "the stand" if body in sim.posts else "the other arm"
