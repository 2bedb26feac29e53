"""Routes: ways round obstacles from one pose to another. The plain ones come first: up, across and down."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from math import ceil, copysign, pi
from random import Random
from typing import NamedTuple

from ..arms.tolerances import PARALLEL
from ..maths.pose import Pose
from ..maths.rotation import about_z, turn_between, turned
from ..maths.trig import atan2, wrap
from ..maths.vector import DOWN, UP, Array, Vector, add_scaled, cross, dot, flat, length, lerp, scale, sub, unit
from .collision import STRIDE, TOUCH, CollisionModel
from .paths import joint_path, line_poses
from .reaching import is_at, slide_to
from .rrt import rrt_connect
from .scripts import Search

LOOSE_WRIST = 0.01  # the weight of the gripper's pointing, where its place matters more

# Blocks:
_LIFTS = (0.0, 0.4, 0.8, 1.3, 2.0, 3.0, 4.5)  # above the higher end
_LEAST_ROOM = 0.03
_BACK_OUTS = (1.7, 2.5, 3.3, 4.1, 4.9)  # a gripper that is not pointing down backs away before it goes anywhere,
_HEADROOM = 0.8  # until it has this much room to rise,
_UNSEAT = 0.12  # and first lifts its block, so as not to drag it
_SIDESTEP = 2.5  # of a detour round something tall
_HIGHEST_HOVER = 4.0  # from further off, a player cannot judge what the gripper is over
_ARRIVED = 0.03
_RETREAT_STEP, _RETREAT_STEPS = 0.1, 11  # straight back from either end of a searched route
# Radians:
_TURN_STRIDE = 0.15  # of the gripper, between the poses of a route
_ARC_STRIDE = 0.5  # round the base, between corners
_LEAP = 0.7  # of a joint between two poses: more is a change of branch

_LIFTS_OUT_FULL, _LIFTS_OUT_EMPTY = 0.6, 0.97  # cosines from straight down, within which a gripper simply rises
_INNERMOST = 0.3  # reaches: the tightest arc round the base
_SIDESTEP_SHARES = (0.2, 0.8)  # of the way, between which a detour is at its widest
_ROLL_SAMPLES = 8
_FIRMING_TRIES = 5


class Route(NamedTuple):
    path: list[Array]  # joint values, from where the arm is, close enough together to go straight between
    clear: int = 0  # up to this index it only draws away from where it was
    hover: int = 0  # from this one on it only closes in: down onto a support, or along the gripper onto a block

    @property
    def legs(self) -> list[list[Array]]:
        """Away, across and in, where it has them. It always has one."""
        corners = sorted({0, min(self.clear, self.hover), self.hover, len(self.path) - 1})
        return [self.path[first : last + 1] for first, last in pairwise(corners)] or [self.path * 2]


def find_route(
    model: CollisionModel, start: Array, end: Array, room: float, rng: Random | None
) -> Search[Route | None]:
    """A route that keeps `room` blocks clear of things if it can. With `rng`, it searches if no plain one does."""
    if model.apart(start, end) < STRIDE and model.is_free(end):
        return Route([start, end])
    ends = _way_out(model, start), _way_out(model, end)[::-1]
    polylines, axes = _polylines(model, *ends), model.grip(end)[0]
    tries = [(room, 1.0), (room / 3, 1.0), (room, LOOSE_WRIST), (_LEAST_ROOM, 1.0), (_LEAST_ROOM, LOOSE_WRIST)]

    @cache
    def room_at(point: Vector, margin: float, tilt: float) -> bool:
        """Most polylines fail for being too low over their end, which is quick to see."""
        return model.is_free(_stride(model, end, (axes, point), tilt), margin)

    for (margin, tilt), (corners, across) in product(tries, polylines):
        hopeful = (tilt == 1.0 or model.rig.can_tilt) and room_at(corners[across.stop], margin, tilt)
        if hopeful and (route := (yield from _walk(model, start, end, corners, across, margin, tilt))):
            return route
        yield model.effort()
    return (yield from _searched(model, start, end, room, rng)) if rng else None


def force_route(model: CollisionModel, start: Array, end: Array, room: float, rng: Random) -> Search[Route]:
    """The best that can be done to get the grip to its pose at `end`, though something may be in the way."""
    backs = (retreated(model, end, lift) if lift else end for lift in _LIFTS)
    above = next((q for q in backs if model.is_free(q)), None)
    route = None if above is None else (yield from find_route(model, start, above, room, rng))
    if not route:
        return Route(joint_path(model, start, end))
    return route._replace(path=[*route.path, slide_to(model, route.path[-1], model.grip(end), bends=0)])


def _way_out(model: CollisionModel, q: Array) -> list[Vector]:
    """The grip's place, and the corners by which a gripper that is not pointing down leaves it."""
    (axes, at), size = model.grip(q), model.block_size
    if dot(axes[2], DOWN) >= (_LIFTS_OUT_FULL if model.hold else _LIFTS_OUT_EMPTY):
        return [at]
    corners = [at, add_scaled(at, UP, _UNSEAT * size)] if model.hold else [at]
    backs = [add_scaled(corners[-1], axes[2], -back * size) for back in _BACK_OUTS]

    def can_rise(point: Vector) -> bool:
        return model.is_free(slide_to(model, q, (axes, add_scaled(point, UP, _HEADROOM * size))))

    return [*corners, next(filter(can_rise, backs), backs[0])]


def _polylines(model: CollisionModel, out: list[Vector], back: list[Vector]) -> list[tuple[list[Vector], range]]:
    """Shortest first, each with the legs on which it is out in the open."""
    a, b = out[-1], back[0]
    polylines = []
    for lift, vias in product(_LIFTS, _detours(model, a, b)):
        height = max(a[2], b[2]) + lift * model.block_size
        corners = [*out, *((x, y, height) for x, y, _ in (a, *vias, b)), *back]
        polylines.append((corners, range(len(out), len(out) + len(vias) + 1)))
    model.spend(len(polylines))
    return sorted(polylines, key=lambda polyline: _lengths(polyline[0])[-1])


def _detours(model: CollisionModel, a: Vector, b: Vector) -> Iterator[list[Vector]]:
    """The corners between two points, seen from above: none, round the base either way, and out to either side."""
    yield []
    rig, hub = model.rig, model.rig.base[1]
    if rig.plane or length(flat(sub(a, b))) < model.block_size:
        return
    (first, near), (last, far) = (
        (wrap(atan2(out[1], out[0]) - rig.heading), length(flat(out))) for out in (sub(a, hub), sub(b, hub))
    )
    turns = [last - first] + [last - first - copysign(2.0 * pi, last - first)] * (abs(last - first) > pi)
    for turn in turns:
        if (count := int(abs(turn) / _ARC_STRIDE)) > 0:
            shares = [step / (count + 1) for step in range(1, count + 1)]
            spokes = [(about_z(rig.heading + first + turn * share)[0], near + (far - near) * share) for share in shares]
            yield [add_scaled(hub, spoke, max(radius, _INNERMOST * model.hull.reach)) for spoke, radius in spokes]
    aside = scale(unit(cross(UP, sub(b, a))), _SIDESTEP * model.block_size)
    for side in (-1.0, 1.0):
        yield [add_scaled(lerp(a, b, share), aside, side) for share in _SIDESTEP_SHARES]


def _lengths(corners: list[Vector]) -> list[float]:
    """The distance along a polyline to each corner."""
    lengths = [0.0]
    for a, b in pairwise(corners):
        lengths.append(lengths[-1] + length(sub(b, a)))
    return lengths


def _walk(
    model: CollisionModel, start: Array, end: Array, corners: list[Vector], across: range, margin: float, tilt: float
) -> Search[Route | None]:
    """Slide along a polyline as the keys would, turning the gripper on the open stretch."""
    axes, goal, size = model.grip(start)[0], model.grip(end), model.block_size
    turn, along = _turn(model, start, end), _lengths(corners[across.start : across.stop + 1])
    shares = [0.0] * across.start + [way / along[-1] if along[-1] else 0.0 for way in along[:-1]]
    shares += [1.0] * (len(corners) - len(shares))
    path, clear, hover = [start], 0, 0
    for leg, ((a, b), (first, last)) in enumerate(zip(pairwise(corners), pairwise(shares), strict=True)):
        part = scale(turn, last - first)
        count = ceil(max(length(sub(b, a)) / (STRIDE * size), length(part) / _TURN_STRIDE) - 1e-6)
        for step, pose in enumerate(line_poses((turned(axes, scale(turn, first)), a), b, part, count), 1):
            q = _stride(model, path[-1], pose, 1.0 if leg == len(corners) - 2 and step == count else tilt)
            # It may brush what it leaves or lands on. Further off, a hair of overlap would catch under a shelf's lip.
            at_an_end = min(length(sub(pose[1], corners[0])), length(sub(pose[1], corners[-1]))) < size
            room = margin if leg in across else TOUCH if at_an_end else 0.0
            if model.rig.arm.apart(path[-1], q) > _LEAP or not (onward := model.join(path[-1], q, room)):
                return None
            path += onward
            yield model.effort()
        clear = len(path) - 1 if leg < across.start else clear
        hover = len(path) - 1 if leg < len(corners) - 2 else hover
    if not is_at(model, path[-1], goal, _ARRIVED):
        return None
    while length(sub(model.grip(path[hover])[1], goal[1])) > _HIGHEST_HOVER * size:
        hover += 1
    return Route(path, clear, hover)


def _turn(model: CollisionModel, start: Array, end: Array) -> Vector:
    """The gripper's turn between two poses: the shortest, unless joints with stops make it roll the long way."""
    first, last = model.grip(start)[0], model.grip(end)[0]
    shortest, (low, high) = turn_between(first, last), model.rig.arm.limits.T
    down = min(dot(first[2], DOWN), dot(last[2], DOWN)) > PARALLEL
    if not (model.rig.can_twist and down) or (high - low).max() >= 2.0 * pi:
        return shortest
    roll, poses = 0.0, (start + (end - start) * (step / _ROLL_SAMPLES) for step in range(_ROLL_SAMPLES + 1))
    for before, after in pairwise(model.grip(q)[0] for q in poses):
        roll += turn_between(before, after)[2]
    return shortest if abs(roll - shortest[2]) < pi else (0.0, 0.0, shortest[2] + copysign(2.0 * pi, roll))


def _stride(model: CollisionModel, start: Array, goal: Pose, tilt: float) -> Array:
    """With a firm wrist, a goal beyond reach leaves the gripper at the edge and still facing its way, as keys do."""
    q = slide_to(model, start, goal, tilt)
    for _ in range(_FIRMING_TRIES if tilt == 1.0 and model.rig.can_tilt else 0):
        axes, at = model.grip(q)
        if dot(axes[2], goal[0][2]) > PARALLEL:
            break
        q = slide_to(model, q, (goal[0], at))
    return q


def _searched(model: CollisionModel, start: Array, end: Array, room: float, rng: Random) -> Search[Route | None]:
    out, back = _backed_off(model, start), _backed_off(model, end)
    for margin in (room, _LEAST_ROOM, 0.0, TOUCH):
        if model.is_free(out[-1], margin) and model.is_free(back[-1], margin):
            if between := (yield from rrt_connect(model, out[-1], back[-1], margin, rng)):
                return Route(out + between + back[-2::-1], len(out) - 1, len(out) + len(between) - 1)
            if margin <= _LEAST_ROOM:
                break
    return None


def _backed_off(model: CollisionModel, q: Array) -> list[Array]:
    """From `q` straight away from what it has come down on, to where there is most room."""
    path = [q]
    for step in range(1, _RETREAT_STEPS + 1):
        if not (onward := model.join(path[-1], retreated(model, q, step * _RETREAT_STEP), TOUCH)):
            return path[: len(path) // 2 + 1]
        path += onward
    return path


def retreated(model: CollisionModel, q: Array, blocks: float) -> Array:
    """A held block is lifted, and an empty gripper draws back along its axis."""
    axes, at = model.grip(q)
    point = add_scaled(at, DOWN if model.hold else axes[2], -blocks * model.block_size)
    return slide_to(model, q, (axes, point), LOOSE_WRIST)
