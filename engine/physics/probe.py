"""Questions about the bodies that change nothing: what a box touches, and what a ray or a moving box meets first."""

from math import inf

import numpy as np

from ..jit import by_address, helper, kernel
from ..maths.rotation import unrotate
from ..maths.vector import ZERO, Array, Vector, add_scaled, dot, length, load, store, sub
from .ball import approach, time_inside
from .bodies import ABSENT, BALL, FLOOR, NOBODY, Record
from .boxes import Box, box_of, floor_under, sweep, time_within, world_extents
from .manifold import Manifold, collide, one_point, separation

CONTACT = np.dtype(
    [
        ("box", "i8"),  # index into the query boxes
        ("body", "i8"),  # index into the bodies, or FLOOR
        ("point", "f8", 3),
        ("normal", "f8", 3),  # unit, from the body towards the box
        ("gap", "f8"),  # m, negative when they overlap
    ],
    align=True,
)

_HAIR = 1e-5  # m: nearer than this is touching
_GRAZE = 2.5e-4  # m: a cast box slides past what it would overlap by less, as a resting block does


@helper
def _may_meet(query: Record, bodies: Array, index: int, centre: Vector, reach: Vector) -> bool:
    """Whether a body, or the floor, is solid to the query box and may be within `reach` of `centre` on each axis."""
    if index == query["ignores"]:
        return False
    if index == FLOOR:
        return centre[2] <= reach[2]
    body = bodies[index]
    if body["kind"] == ABSENT or (query["group"] != 0 and body["group"] == query["group"]):
        return False
    x, y, z = sub(load(body["position"]), centre)
    beyond = max(abs(x) - reach[0], 0.0), max(abs(y) - reach[1], 0.0), max(abs(z) - reach[2], 0.0)
    return dot(beyond, beyond) <= dot(load(body["half"]), load(body["half"]))


@helper
def _is_ball(bodies: Array, index: int) -> bool:
    return index != FLOOR and bodies[index]["shape"] == BALL


@helper
def _fill(contacts: Array, manifold: Manifold) -> int:
    count, normal, points, gaps = manifold
    count = min(count, len(contacts))
    for k in range(count):
        contacts[k]["gap"] = gaps[k]
        store(contacts[k]["point"], points[k])
        store(contacts[k]["normal"], normal)
    return count


@kernel
def box_contacts(box: Box, other: Box, margin: float, contacts: Array) -> int:
    """Fill in the point, normal and gap of each place where two boxes are nearer than `margin`, and count them."""
    return _fill(contacts, collide(box, other, margin, _HAIR))


_box_contacts = by_address(box_contacts)


@kernel
def probe(bodies: Array, boxes: Array, contacts: Array) -> int:
    """Fill `contacts` with the points where a box is nearer than its margin to a body or the floor; count them."""
    found = 0
    for number in range(len(boxes)):
        query = boxes[number]
        box, margin = box_of(query), query["margin"]
        reach = add_scaled(world_extents(box), (1.0, 1.0, 1.0), margin)
        for index in range(FLOOR, len(bodies)):
            if not _may_meet(query, bodies, index, box[1], reach):
                continue
            other = floor_under(box[1]) if index == FLOOR else box_of(bodies[index])
            if query["shape"] == BALL or _is_ball(bodies, index):
                _, gap, normal, point = approach(
                    (box, query["shape"] == BALL), (other, _is_ball(bodies, index)), ZERO, 0.0
                )
                count = _fill(contacts[found:], one_point(normal, point, gap)) if gap < margin else 0
            else:
                count = _box_contacts(box, other, margin, contacts[found:])
            for _ in range(count):
                contacts[found]["box"], contacts[found]["body"] = number, index
                found += 1
    return found


@kernel
def cast_ray(bodies: Array, origin: Vector, direction: Vector, skip_group: int) -> tuple[float, int]:
    """The distance, in lengths of `direction`, to the first thing on a ray, and its index. From inside it is 0."""
    nearest, met = inf, NOBODY
    if direction[2] < 0.0:
        nearest, met = max(0.0, -origin[2] / direction[2]), FLOOR
    for index in range(len(bodies)):
        body = bodies[index]
        if body["kind"] == ABSENT or (skip_group != 0 and body["group"] == skip_group):
            continue
        axes, centre, half = box_of(body)
        offset, rate = unrotate(axes, sub(origin, centre)), unrotate(axes, direction)
        first, last = 0.0, inf
        for k in range(3):
            enters, leaves = time_within(offset[k], rate[k], half[k])
            first, last = max(first, enters), min(last, leaves)
        if body["shape"] == BALL:
            enters, last = time_inside(offset, rate, half[0])
            first = max(enters, 0.0)
        if first <= last and first < nearest:
            nearest, met = first, index
    return nearest, met


@kernel
def cast_box(bodies: Array, boxes: Array, displacement: Vector) -> tuple[float, int]:
    """The share of a straight move that `boxes[0]` makes before it touches something, and what: 1 and NOBODY if clear.

    What it touches already stops it only if it moves further in.
    """
    query = boxes[0]
    box = box_of(query)
    x, y, z = displacement
    midway = add_scaled(box[1], displacement, 0.5)
    reach = add_scaled(world_extents(box), (abs(x), abs(y), abs(z)), 0.5)
    nearest, met = 1.0, NOBODY
    for index in range(FLOOR, len(bodies)):
        if not _may_meet(query, bodies, index, midway, reach):
            continue
        other = floor_under(box[1]) if index == FLOOR else box_of(bodies[index])
        shapes = (box, query["shape"] == BALL), (other, _is_ball(bodies, index))
        if shapes[0][1] or shapes[1][1]:
            if approach(shapes[0], shapes[1], displacement, _GRAZE)[1] > -_GRAZE:
                continue
            _, gap, normal, _ = approach(shapes[0], shapes[1], ZERO, 0.0)
            share = approach(shapes[0], shapes[1], displacement, 0.0)[0]
        else:
            first, last = sweep(box, other, displacement, -_GRAZE)
            if first > last:
                continue
            gap, _, normal = separation(box, other, _HAIR, 0.0)
            share = sweep(box, other, displacement, 0.0)[0]
        if gap <= _HAIR and -dot(normal, displacement) <= min(_GRAZE, 0.01 * length(displacement)):
            continue
        if share < nearest:
            nearest, met = share, index
    return nearest, met
