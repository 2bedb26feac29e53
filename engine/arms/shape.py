"""The boxes that make an arm's links solid, in the base frame with the arm in its zero pose."""

from math import ceil, fsum
from typing import NamedTuple

from ..maths.pose import Pose, compose, inverse
from ..maths.rotation import IDENTITY, from_vector, swing_between
from ..maths.vector import UP, Vector, add, add_scaled, cross, length, lerp, sub, unit
from .geometry import direction, metres, parallel
from .rig import Box, Rig

_USUAL_WIDTH = 0.08  # reaches: of a link whose file gives none
_SHORTEST_LINK = 0.05  # widths: a shorter one has no box
_ROOT_GAP = 0.2  # of the first link is left out, or it would touch what it stands on tick after tick
_ON_THE_ROD = 0.1  # reaches: the most that the tip is beside the axis of a slide which carries its own rod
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


class Guide(NamedTuple):
    """What a slide runs on: a rod that moves with it through the link before, or else a rail fixed to that link."""

    rod: bool
    start: Vector
    end: Vector


def guide_of(rig: Rig, index: int) -> Guide:
    """A slide has a rod if it pushes the tip ahead of it, as a SCARA's does."""
    joint = rig.arm.file.joint[index]
    at, axis = metres(joint.at), direction(joint.axis)
    rod = index > 0 and length(cross(axis, sub(rig.arm.tip[1], at))) < _ON_THE_ROD * rig.arm.reach
    rod = rod and all(parallel(direction(j.axis), axis) for j in rig.arm.file.joint[index:] if j.slides)
    low, high = ((end - joint.zero / 1000) * (-1.0 if rod else 1.0) for end in rig.arm.limits[index].tolist())
    if rod:  # it reaches its own link, even if the zero pose is outside the limits
        low, high = max(low, 0.0), min(high, 0.0)
    return Guide(rod, add_scaled(at, axis, low), add_scaled(at, axis, high))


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
        if joint.slides and (guide := guide_of(rig, link - 1)).rod:
            links += _bar(link, station, guide.start, guide.end, width, metres(joint.shift))
        station += length(sub(end, start))
        if link == 1:
            start = lerp(start, end, _ROOT_GAP)
        links += _bar(link, station, start, end, width, metres(joint.shift))
    return links, station


def _bar(link: int, station: float, start: Vector, end: Vector, width: float, shift: Vector) -> list[LinkBox]:
    """`station` is that of its end. One that is too short to matter has no box."""
    span = sub(end, start)
    if length(span) <= _SHORTEST_LINK * width:
        return []
    pose = from_vector(swing_between(UP, unit(span))), add(lerp(start, end, 0.5), shift)
    half = width / 2, width / 2, length(span) / 2
    return [LinkBox(link, 1.0, station - half[2], Box(pose, half))]


def _last_hinged_end(rig: Rig) -> Vector:
    if rig.soft:
        return add_scaled(rig.arm.tip[1], UP, -fsum(segment.length for segment in rig.arm.file.segment) / 1000)
    axes, centre = grip_at_zero(rig)
    return centre if rig.swivels else add_scaled(centre, axes[2], -rig.palm_depth)


def _soft_links(rig: Rig, station: float) -> tuple[list[LinkBox], float]:
    """A row of short boxes down each segment, which bends with it."""
    links, start = [], _last_hinged_end(rig)
    shrinks = rig.arm.limits[rig.joint_count + 2 :: 3, 0].tolist()
    for link, (segment, shrink) in enumerate(zip(rig.arm.file.segment, shrinks, strict=True), rig.joint_count + 1):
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
