"""Ways from one pose to another. The plain ones come first: up, across or round the base, and down."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from math import ceil, copysign, pi
from random import Random
from typing import NamedTuple

from ..maths.pose import Pose
from ..maths.rotation import about_z, turn_between, turned
from ..maths.trig import atan2, wrap
from ..maths.vector import DOWN, UP, Array, Vector, add_scaled, cross, dot, flat, length, lerp, scale, sub, unit
from .search import search
from .sketch import STRIDE, TIGHT, Sketch

_LIFTS = (0.0, 0.4, 0.8, 1.3, 2.0, 3.0, 4.5)  # blocks above the higher end
_LEAST_ROOM = 0.03  # blocks
_BACK_OUT = 1.7  # blocks: how far a gripper that is not pointing down backs away before it goes anywhere
_HIGHEST_HOVER = 4.0  # blocks
_GIVING_WRIST = 0.01  # the weight of the pointing on a second try, when height matters more


class Route(NamedTuple):
    path: list[Array]  # joint values, from where the arm is, close enough together to go straight between
    hover: int  # from this index on it only closes in: down onto a support, or along the gripper onto a block


def find_route(sketch: Sketch, start: Array, end: Array, room: float, dice: Random | None) -> Route | None:
    """A route that keeps `room` blocks clear of things if it can. With `dice`, it searches if no plain one does."""
    ends = _way_out(sketch, sketch.grip(start)), _way_out(sketch, sketch.grip(end))[::-1]
    plans = list(_corners(sketch, *ends))
    tries = [(room, 1.0), (room / 3, 1.0), (room, _GIVING_WRIST), (_LEAST_ROOM, 1.0), (_LEAST_ROOM, _GIVING_WRIST)]
    tries = [(margin, tilt) for margin, tilt in tries if tilt == 1.0 or sketch.rig.can_tilt]
    axes = sketch.grip(end)[0]

    @cache
    def room_at(point: Vector, margin: float, tilt: float) -> bool:
        """Most polylines fail for being too low over their end, which is quick to see."""
        return sketch.is_free(_stride(sketch, end, (axes, point), tilt), margin)

    for (margin, tilt), (corners, across) in product(tries, plans):
        hopeful = room_at(corners[across.stop], margin, tilt)
        if hopeful and (route := _walk(sketch, start, end, corners, across, margin, tilt)):
            return route
    return _searched(sketch, start, end, room, dice) if dice else None


def _way_out(sketch: Sketch, grip: Pose) -> list[Vector]:
    """The grip's place, and the corners by which a gripper that is not pointing down leaves it."""
    pointing, corners = grip[0][2], [grip[1]]
    if pointing[2] > (-0.6 if sketch.hold else -0.97):
        corners += [add_scaled(grip[1], UP, 0.12 * sketch.block)] if sketch.hold else []
        corners += [add_scaled(corners[-1], pointing, -_BACK_OUT * sketch.block)]
    return corners


def _corners(sketch: Sketch, out: list[Vector], back: list[Vector]) -> Iterator[tuple[list[Vector], range]]:
    """Polylines, shortest first, each with the legs on which it is out in the open."""
    a, b = out[-1], back[0]
    plans = []
    for lift, vias in product(_LIFTS, _detours(sketch, a, b)):
        height = max(a[2], b[2]) + lift * sketch.block
        corners = [*out, *((x, y, height) for x, y, _ in (a, *vias, b)), *back]
        plans.append((corners, range(len(out), len(out) + len(vias) + 1)))
    yield from sorted(plans, key=lambda plan: _lengths(plan[0])[-1])


def _detours(sketch: Sketch, a: Vector, b: Vector) -> Iterator[list[Vector]]:
    """The corners between two points, seen from above: none, round the base either way, and out to either side."""
    yield []
    rig, hub = sketch.rig, sketch.rig.base[1]
    if rig.plane or length(flat(sub(a, b))) < sketch.block:
        return
    (first, near), (last, far) = (
        (wrap(atan2(out[1], out[0]) - rig.heading), length(flat(out))) for out in (sub(a, hub), sub(b, hub))
    )
    turns = [last - first] + [last - first - copysign(2.0 * pi, last - first)] * (abs(last - first) > pi)
    for turn in turns:
        if (count := int(abs(turn) / 0.5)) > 0:
            shares = [step / (count + 1) for step in range(1, count + 1)]
            spokes = [(about_z(rig.heading + first + turn * share)[0], near + (far - near) * share) for share in shares]
            yield [add_scaled(hub, spoke, max(radius, 0.3 * sketch.hull.reach)) for spoke, radius in spokes]
    aside = unit(cross(UP, sub(b, a)))
    for side in (-2.5, 2.5):
        yield [add_scaled(lerp(a, b, share), aside, side * sketch.block) for share in (0.2, 0.8)]


def _lengths(corners: list[Vector]) -> list[float]:
    """The distance along a polyline to each corner."""
    lengths = [0.0]
    for a, b in pairwise(corners):
        lengths.append(lengths[-1] + length(sub(b, a)))
    return lengths


def _walk(
    sketch: Sketch, start: Array, end: Array, corners: list[Vector], across: range, margin: float, tilt: float
) -> Route | None:
    """Slide along a polyline as the keys would, turning the gripper on the open stretch."""
    axes, goal = sketch.grip(start)[0], sketch.grip(end)
    turn, along = _turn(sketch, start, end), _lengths(corners[across.start : across.stop + 1])
    shares = [0.0] * across.start + [way / along[-1] if along[-1] else 0.0 for way in along[:-1]]
    shares += [1.0] * (len(corners) - len(shares))
    path, hover = [start], 0
    for leg, ((a, b), (first, last)) in enumerate(zip(pairwise(corners), pairwise(shares), strict=True)):
        count = ceil(max(length(sub(b, a)) / (STRIDE * sketch.block), (last - first) * length(turn) / 0.15) - 1e-6)
        for step in range(1, count + 1):
            facing = turned(axes, scale(turn, first + (last - first) * step / count))
            weight = 1.0 if leg == len(corners) - 2 and step == count else tilt
            point = lerp(a, b, step / count)
            q = _stride(sketch, path[-1], (facing, point), weight)
            leap = sketch.apart(path[-1], q) > 0.5 * sketch.hull.reach / sketch.block
            # It may brush what it leaves or lands on. Further off, a hair of overlap would catch under a shelf's lip.
            at_an_end = min(length(sub(point, corners[0])), length(sub(point, corners[-1]))) < sketch.block
            room = margin if leg in across else TIGHT if at_an_end else 0.0
            onward = None if leap else sketch.join(path[-1], q, room)
            if not onward:
                return None
            path += onward
        hover = len(path) - 1 if leg < len(corners) - 2 else hover
    if not sketch.is_at(path[-1], goal, 0.03):
        return None
    while length(sub(sketch.grip(path[hover])[1], goal[1])) > _HIGHEST_HOVER * sketch.block:
        hover += 1
    return Route(path, hover)


def _turn(sketch: Sketch, start: Array, end: Array) -> Vector:
    """The gripper's turn between two poses: the shortest, unless joints with stops make it roll the long way."""
    first, last = sketch.grip(start)[0], sketch.grip(end)[0]
    shortest, (low, high) = turn_between(first, last), sketch.rig.arm.limits.T
    if not sketch.rig.can_twist or max(first[2][2], last[2][2]) > -0.999 or (high - low).max() >= 2.0 * pi:
        return shortest
    roll = 0.0
    for before, after in pairwise(sketch.grip(start + (end - start) * (step / 8))[0] for step in range(9)):
        roll += turn_between(before, after)[2]
    return shortest if abs(roll - shortest[2]) < pi else (0.0, 0.0, shortest[2] + copysign(2.0 * pi, roll))


def _stride(sketch: Sketch, start: Array, goal: Pose, tilt: float) -> Array:
    """With a firm wrist, a goal beyond reach leaves the gripper at the edge and still facing its way, as keys do."""
    q = sketch.slide(start, goal, tilt)
    for _ in range(5 if tilt == 1.0 and sketch.rig.can_tilt else 0):
        axes, at = sketch.grip(q)
        if dot(axes[2], goal[0][2]) > 0.9998:
            break
        q = sketch.slide(q, (goal[0], at))
    return q


def _searched(sketch: Sketch, start: Array, end: Array, room: float, dice: Random) -> Route | None:
    out, back = _backed_off(sketch, start), _backed_off(sketch, end)
    for margin in (room, _LEAST_ROOM, 0.0, TIGHT):
        if sketch.is_free(out[-1], margin) and sketch.is_free(back[-1], margin):
            if between := search(sketch, out[-1], back[-1], margin, dice):
                return Route(out + between + back[-2::-1], len(out) + len(between) - 1)
            if margin <= _LEAST_ROOM:
                break
    return None


def _backed_off(sketch: Sketch, q: Array) -> list[Array]:
    """From `q` straight away from what it has come down on, to where there is most room."""
    (axes, at), path = sketch.grip(q), [q]
    towards = DOWN if sketch.hold else axes[2]
    for step in range(1, 12):
        farther = sketch.slide(path[-1], (axes, add_scaled(at, towards, -0.1 * step * sketch.block)), _GIVING_WRIST)
        if not (onward := sketch.join(path[-1], farther, TIGHT)):
            return path[: len(path) // 2 + 1]
        path += onward
    return path
