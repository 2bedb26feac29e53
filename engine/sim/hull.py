"""An arm's collision model: boxes fixed to its links and its gripper, as arrays that kernels read."""

from itertools import combinations
from math import inf
from typing import NamedTuple

import numpy as np

from ..arms.rig import Box, Rig
from ..arms.shape import LinkBox, grip_at_zero, link_boxes
from ..maths.pose import compose, matrix_of, store_pose
from ..maths.rotation import IDENTITY
from ..maths.vector import Array
from .gripper import box_count, gripper_box, gripper_of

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
JOINT = np.dtype([(name, np.float64) for name in ("low", "high", "scale", "speed", "start")], align=True)

# Two parts that must not pass through each other. Neighbours overlap at their joint by design, so they meet by their
# cores: what is left of each when the end towards the other is trimmed and the sides are thinned.
SELF_PAIR = np.dtype(
    [
        ("inner", np.int64),  # the part nearer the base
        ("outer", np.int64),
        ("trim", np.float64),  # m
        ("thickest", np.float64),  # m: the most that is kept of each half width
    ],
    align=True,
)

# The parts end with the gripper's own boxes, then these two.
HELD_PART = -2  # the block in the gripper, if there is one
GRIP_PART = -1  # only a frame: it has no box

_NECK = 5.0  # widths along the arm between two cores. Links in one plane then fold until 23° apart
_MOST_TRIMMED = 0.6  # of the shorter part


class Hull(NamedTuple):
    chain: Array
    base: Array  # (4, 4) in the world
    joints: Array  # JOINT
    parts: Array  # PART
    self_pairs: Array  # SELF_PAIR
    first: int  # the body that is its first part
    reach: float  # m: the length that makes distances comparable with angles
    block_size: float  # m: the length that tolerances derive from


def new_hull(rig: Rig) -> Hull:
    """With the gripper open and empty."""
    arm, zero = rig.arm, grip_at_zero(rig)
    links, station = link_boxes(rig)
    pieces = links + [
        LinkBox(rig.link_count, 1.0, station + box.pose[1][2], Box(compose(zero, box.pose), box.half))
        for box in gripper_boxes(rig, 1.0)
    ]
    held = LinkBox(rig.link_count, 1.0, station, Box(zero, (rig.block_size / 2,) * 3))
    parts = np.zeros(len(pieces) + 2, PART)
    for part, (link, along, _, box) in zip(parts, [*pieces, held, held], strict=True):
        part["link"], part["along"], part["half"] = link, along, box.half
        store_pose(part["pose"], box.pose)
    parts["swivels"][len(links) :] = rig.swivels
    joints = np.zeros(len(arm.home), JOINT)
    joints["low"], joints["high"] = arm.limits.T
    joints["scale"], joints["speed"], joints["start"] = arm.scales, arm.speeds, rig.start
    pairs = _self_pairs(rig, [*pieces, held])
    return Hull(arm.chain, matrix_of(rig.base), joints, parts, pairs, 0, arm.reach, rig.block_size)


def gripper_boxes(rig: Rig, opening: float) -> list[Box]:
    """In the grip's frame: a cup, or a palm and then two fingers."""
    gripper = gripper_of(rig)
    boxes = [gripper_box(gripper, index, opening) for index in range(box_count(gripper))]
    return [Box((IDENTITY, centre), half) for centre, half in boxes]


def _self_pairs(rig: Rig, pieces: list[LinkBox]) -> Array:
    """The last of `pieces` is the held block, which has any shape and is never cut down to a core."""
    pairs = []
    for (inner, a), (outer, b) in combinations(enumerate(pieces), 2):
        between = b.station - b.box.half[2] - a.station - a.box.half[2]
        width = max(a.box.half[:2]) + max(b.box.half[:2])
        moves_as_one = (a.link, a.along) == (b.link, b.along)
        telescopes = rig.soft and b.link > rig.joint_count and between < width  # as a segment shrinks
        slides = [k for k in range(a.link, min(b.link, rig.joint_count)) if rig.arm.chain[k]["slides"]]
        slides_past = any(between < np.ptp(rig.arm.limits[k]) for k in slides)  # its limits keep them apart
        if moves_as_one or telescopes or slides_past:
            continue
        between, shorter = max(between, 0.0), 2.0 * min(a.box.half[2], b.box.half[2])
        trim = min(max(_NECK * width - between, 0.0) / 2, _MOST_TRIMMED * shorter)
        core = (0.0, inf) if outer == len(pieces) - 1 else (trim, (between / 2 + trim) / _NECK)
        pairs.append((inner, outer, *core))
    return np.array(pairs, SELF_PAIR)
