"""Where an arm's elbow and wrist are straight. Those are its singular poses, which the keys must treat with care."""

from typing import NamedTuple

from msgspec import structs

from ..maths.trig import atan2
from ..maths.vector import Vector, add_scaled, cross, dot, length, sub
from .arm_file import ArmFile, Joint
from .geometry import DEGREE, corners, direction, metres, parallel

NO_JOINT = -1


class Fold(NamedTuple):
    joint: int = NO_JOINT
    straight: float = 0.0  # its reading, in radians, when the parts on either side of it are in line


def find_elbow(file: ArmFile, tip: Vector) -> Fold:
    """The first joint past the shoulder that changes how far the arm reaches."""
    if len(file.joint) > 1 and file.joint[0].slides:  # a rail or a lift only carries the arm about
        joint, straight = find_elbow(structs.replace(file, joint=file.joint[1:], home=None, start=None), tip)
        return Fold(joint + (joint != NO_JOINT), straight)
    places = corners(file, tip)
    if file.segment or len(places) < 3 or any(joint.slides for joint in file.joint[: places[1][0]]):
        return Fold()
    (_, shoulder), (index, elbow), (_, wrist) = places[:3]
    axis = direction(file.joint[index].axis)
    # The forearm ends at the next hinge like the elbow, however the hand is offset beyond it.
    alike = (metres(joint.at) for joint in file.joint[index + 1 :] if parallel(direction(joint.axis), axis))
    return _fold(file.joint[index], index, sub(elbow, shoulder), sub(next(alike, wrist), elbow))


def find_wrist(file: ArmFile) -> Fold:
    """The last joint but one, between two whose axes it can line up."""
    if file.segment or len(file.joint) < 3 or any(joint.slides for joint in file.joint[-3:]):
        return Fold()
    before, joint, after = file.joint[-3:]
    return _fold(joint, len(file.joint) - 2, direction(before.axis), direction(after.axis))


def find_tilt_joint(file: ArmFile, pointing: Vector) -> int:
    """The last hinge that turns a gripper which has this `pointing` in the zero pose, rather than rolling it."""
    tilts = [k for k, joint in enumerate(file.joint) if not (joint.slides or parallel(direction(joint.axis), pointing))]
    return tilts[-1] if tilts and not file.segment else NO_JOINT


def _fold(joint: Joint, index: int, inner: Vector, outer: Vector) -> Fold:
    axis = direction(joint.axis)
    inner, outer = (add_scaled(way, axis, -dot(way, axis)) for way in (inner, outer))
    if min(length(inner), length(outer)) < 1e-6:  # it turns about one of them, so it folds nothing
        return Fold()
    return Fold(index, joint.zero * DEGREE + atan2(dot(cross(outer, inner), axis), dot(outer, inner)))
