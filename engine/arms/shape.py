"""The boxes that make an arm's links solid, in the base frame with the arm in its zero pose."""

from math import ceil, fsum
from typing import NamedTuple

from ..maths.pose import Pose, compose, inverse
from ..maths.rotation import IDENTITY, from_vector, swing_between
from ..maths.vector import UP, Vector, add, add_scaled, length, lerp, sub, unit
from .geometry import metres
from .rig import Box, Rig

_USUAL_WIDTH = 0.08  # reaches: of a link whose file gives none
_SHORTEST_LINK = 0.05  # widths: a shorter one has no box
_ROOT_GAP = 0.2  # of the first link is left out, or it would touch what it stands on tick after tick
_MOST_PIECES = 8  # of one soft segment
_SQUARE_FOR_ROUND = 0.85  # radii: half the side of a square with about the area of a segment's round section


class LinkBox(NamedTuple):
    """Its z runs along the arm, towards the tip."""

    link: int
    along: float  # how far along a soft segment it rides, 0..1
    station: float  # m from the base to its centre along the links, with every segment at its shortest
    box: Box


def grip_at_zero(rig: Rig) -> Pose:
    """The grip's frame."""
    if rig.swivels:
        return compose(inverse(rig.base), (rig.hanging, rig.base[1]))[0], rig.arm.tip[1]
    return compose(rig.arm.tip, rig.grip_in_tip)


def link_boxes(rig: Rig) -> tuple[list[LinkBox], float]:
    """From the base outwards; and the station of the grip centre."""
    hinged, station = _hinged_links(rig)
    if not rig.soft:
        return hinged, station + (0.0 if rig.swivels else rig.palm_depth)
    soft, station = _soft_links(rig, station)
    return hinged + soft, station


def _hinged_links(rig: Rig) -> tuple[list[LinkBox], float]:
    joints, links, station = rig.arm.file.joint, [], 0.0
    ends = [metres(joint.at) for joint in joints[1:]] + [_last_hinged_end(rig)]
    for link, (joint, end) in enumerate(zip(joints, ends, strict=False), 1):
        start, width = metres(joint.at), joint.width / 1000 if joint.width else _USUAL_WIDTH * rig.arm.reach
        station += length(sub(end, start))
        if link == 1:
            start = lerp(start, end, _ROOT_GAP)
        span = sub(end, start)
        if length(span) > _SHORTEST_LINK * width:
            pose = from_vector(swing_between(UP, unit(span))), add(lerp(start, end, 0.5), metres(joint.shift))
            half = width / 2, width / 2, length(span) / 2
            links.append(LinkBox(link, 1.0, station - half[2], Box(pose, half)))
    return links, station


def _last_hinged_end(rig: Rig) -> Vector:
    if rig.soft:
        return add_scaled(rig.arm.tip[1], UP, -fsum(segment.length for segment in rig.arm.file.segment) / 1000)
    axes, centre = grip_at_zero(rig)
    return centre if rig.swivels else add_scaled(centre, axes[2], -rig.palm_depth)


def _soft_links(rig: Rig, station: float) -> tuple[list[LinkBox], float]:
    """A row of short boxes down each segment, which bends with it."""
    links, start = [], _last_hinged_end(rig)
    shrinks = rig.arm.limits[rig.hinge_count + 2 :: 3, 0].tolist()
    for link, (segment, shrink) in enumerate(zip(rig.arm.file.segment, shrinks, strict=True), rig.hinge_count + 1):
        count, shortest = min(_MOST_PIECES, ceil(segment.length / (2 * segment.radius))), segment.length / 1000 + shrink
        piece, radius = segment.length / 1000 / count, _SQUARE_FOR_ROUND * segment.radius / 1000
        for index in range(count):
            along, centre = (index + 0.5) / count, (index + 0.5) * piece
            place = station + along * shortest
            if link == rig.link_count and index == count - 1:
                # The last rides on the tip, so that it stays behind the gripper however the segment shrinks.
                along, centre, place = 1.0, centre - rig.palm_depth, station + shortest - rig.palm_depth - piece / 2
            box = Box((IDENTITY, add_scaled(start, UP, centre)), (radius, radius, piece / 2))
            links.append(LinkBox(link, along, place, box))
        start, station = add_scaled(start, UP, count * piece), station + shortest
    return links, station
