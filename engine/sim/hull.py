"""An arm's solid shape: boxes fixed to its links and its gripper, as arrays for the kernels in `motion`."""

from math import ceil, fsum
from typing import NamedTuple

import numpy as np

from ..arms.geometry import metres
from ..arms.rig import Box, Rig
from ..maths.pose import Pose, compose, inverse, matrix_of, store_pose
from ..maths.rotation import IDENTITY, from_vector, swing_between
from ..maths.vector import UP, Array, Vector, add, add_scaled, length, lerp, sub, unit

PART = np.dtype(
    [
        ("link", np.int64),
        ("along", np.float64),  # how far along a soft segment it rides, 0..1
        ("pose", np.float64, (4, 4)),  # in the base frame, with the arm in its zero pose
        ("half", np.float64, 3),
        ("swivels", np.bool_),  # it follows the tip's position but never turns
    ],
    align=True,
)
JOINT = np.dtype([(name, np.float64) for name in ("low", "high", "scale", "speed")], align=True)

# The parts end with the gripper's own boxes, then these two.
HELD_PART = -2  # the block in the gripper, if there is one
GRIP_PART = -1  # only a frame: it has no box

FINGER_THICKNESS, FINGER_WIDTH, FINGER_OVERHANG, CUP_WIDTH = 0.12, 0.36, 0.12, 0.5  # in blocks


class Hull(NamedTuple):
    chain: Array
    base: Array  # (4, 4) in the world
    joints: Array  # JOINT
    parts: Array  # PART
    reach: float  # m: the length that makes distances comparable with angles
    block_size: float  # m: the length that tolerances derive from


def new_hull(rig: Rig) -> Hull:
    arm = rig.arm
    links = [*_hinged_links(rig), *_soft_links(rig)]
    parts = np.zeros(len(links) + len(gripper_boxes(rig, 1.0)) + 2, PART)
    parts["link"], parts["along"] = rig.link_count, 1.0
    parts["swivels"][len(links) :] = arm.file.gripper.swivel
    for part, (link, along, box) in zip(parts, links, strict=False):
        part["link"], part["along"], part["half"] = link, along, box.half
        store_pose(part["pose"], box.pose)
    for pose in parts["pose"][len(links) :]:
        store_pose(pose, grip_at_zero(rig))
    joints = np.zeros(len(arm.home), JOINT)
    joints["low"], joints["high"] = arm.limits.T
    joints["scale"], joints["speed"] = arm.scales, arm.speeds
    return Hull(arm.chain, matrix_of(rig.base), joints, parts, arm.reach, rig.block_size)


def grip_at_zero(rig: Rig) -> Pose:
    """The grip's frame in the base frame, with the arm in its zero pose."""
    if rig.arm.file.gripper.swivel:
        return compose(inverse(rig.base), (rig.hanging, rig.base[1]))[0], rig.arm.tip[1]
    return compose(rig.arm.tip, rig.grip_in_tip)


def palm_depth(rig: Rig) -> float:
    """How far behind the grip centre the gripper begins."""
    return (rig.arm.file.gripper.length - rig.arm.file.gripper.centre) / 1000


def gripper_boxes(rig: Rig, opening: float) -> list[Box]:
    """In the grip's frame: a cup, or a palm and then two fingers."""
    block, depth = rig.block_size, palm_depth(rig)
    if rig.suction:
        return [Box((IDENTITY, (0.0, 0.0, -depth / 2)), (CUP_WIDTH * block / 2, CUP_WIDTH * block / 2, depth / 2))]
    thick, wide, beyond = FINGER_THICKNESS * block / 2, FINGER_WIDTH * block / 2, FINGER_OVERHANG * block
    palm = Box((IDENTITY, (0.0, 0.0, -depth - thick)), (wide, rig.span(1.0) / 2, thick))
    out, middle, half = rig.span(opening) / 2 + thick, (beyond - depth) / 2, (wide, thick, (beyond + depth) / 2)
    return [palm, Box((IDENTITY, (0.0, -out, middle)), half), Box((IDENTITY, (0.0, out, middle)), half)]


def _hinged_links(rig: Rig) -> list[tuple[int, float, Box]]:
    joints, links = rig.arm.file.joint, []
    ends = [metres(joint.at) for joint in joints[1:]] + [_last_hinged_end(rig)]
    for link, (joint, end) in enumerate(zip(joints, ends, strict=False), 1):
        start, width = metres(joint.at), joint.width / 1000 if joint.width else 0.08 * rig.arm.reach
        if link == 1:  # the first link would otherwise touch what it stands on, tick after tick
            start = lerp(start, end, 0.2)
        if length(sub(end, start)) > 0.05 * width:
            rotation = from_vector(swing_between(UP, unit(sub(end, start))))
            centre = add(lerp(start, end, 0.5), metres(joint.shift))
            links.append((link, 1.0, Box((rotation, centre), (width / 2, width / 2, length(sub(end, start)) / 2))))
    return links


def _last_hinged_end(rig: Rig) -> Vector:
    file = rig.arm.file
    if file.segment:
        return add_scaled(rig.arm.tip[1], UP, -fsum(segment.length for segment in file.segment) / 1000)
    axes, centre = grip_at_zero(rig)
    return centre if file.gripper.swivel else add_scaled(centre, axes[2], -palm_depth(rig))


def _soft_links(rig: Rig) -> list[tuple[int, float, Box]]:
    """A row of short boxes down each segment, which bends with it."""
    file, links, start = rig.arm.file, [], _last_hinged_end(rig)
    for link, segment in enumerate(file.segment, len(file.joint) + 1):
        count = min(8, ceil(segment.length / (2 * segment.radius)))
        piece, radius = segment.length / 1000 / count, 0.85 * segment.radius / 1000
        for index in range(count):
            along, half, centre = (index + 0.5) / count, piece / 2, (index + 0.5) * piece
            if link == rig.link_count and index == count - 1:
                # The last rides on the tip, so that it stays behind the gripper however the segment shrinks.
                along, centre = 1.0, centre - palm_depth(rig)
            links.append((link, along, Box((IDENTITY, add_scaled(start, UP, centre)), (radius, radius, half))))
        start = add_scaled(start, UP, count * piece)
    return links
