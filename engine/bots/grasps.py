"""The poses in which an arm can take a block, and those in which it can set a held block down."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import pi
from typing import NamedTuple

from ..maths.pose import compose
from ..maths.rotation import Rotation, about_z, from_vector, multiply, pointed, rotate, swung
from ..maths.trig import atan2
from ..maths.vector import DOWN, UP, Array, Vector, add, add_scaled, cross, dot, flat, length, load, scale, sub, unit
from ..physics.bodies import pose_of_body
from ..planning.assists import grip_point
from ..sim.gripper import Hold, find_hold, fits
from ..sim.reach import swing_round
from .sketch import Sketch

_GAP = 0.012  # blocks above its support at which a block is let go
_TILTS = (0.35, 0.7, -0.35)  # radians outwards, for jaws that cannot come straight down
_GIVING_WRIST = 0.003


class Grasp(NamedTuple):
    q: Array
    hold: Hold


def within_reach(sketch: Sketch, point: Vector) -> bool:
    """A quick test that passes wherever the gripper might get to, in some attitude or other."""
    if length(sub(point, sketch.rig.base[1])) > 1.6 * sketch.hull.reach:
        return False
    poses = sketch.poses(sketch.rig.start, (sketch.rig.hanging, point), 0.0, bends=0)
    return any(length(sub(sketch.grip(q)[1], point)) < 0.9 * sketch.block for q in poses)


def grasps(sketch: Sketch, start: Array, block: int) -> Iterator[Grasp]:
    """The easiest first: from above, then tilted or from the side, and last at full stretch."""
    controller, body = sketch.controller, sketch.bodies[block]
    centre = pose_of_body(body)[1]
    if not within_reach(sketch, centre):
        return
    shift = sub(centre, controller.sim.position(block))
    facing = sketch.grip(swing_round(sketch.arm, start, centre))[0]
    attitudes = [axes for way in _pointings(sketch, block) for axes in _rolls(sketch, block, facing, way)]
    for exact, axes in product((True, False), attitudes):
        goal = axes, add(grip_point(controller, block, axes[2]), shift)
        for q in sketch.poses(start, goal, 1.0 if exact else _GIVING_WRIST):
            if sketch.is_at(q, goal, 0.05) != exact:
                continue
            hold = find_hold(sketch.rig, sketch.grip(q), sketch.bodies[: len(controller.sim.blocks)])
            if hold and hold.block == block and _snug(sketch, hold) and sketch.admits(q):
                yield Grasp(q, hold)
                break


def _snug(sketch: Sketch, hold: Hold) -> bool:
    """Whether closing would move the block only a little."""
    turned = min(dot(taken, seated) for taken, seated in zip(hold.taken[0], hold.seated[0], strict=True))
    return turned > 0.85 and length(sub(hold.taken[1], hold.seated[1])) < 0.7 * sketch.block


def _pointings(sketch: Sketch, block: int) -> list[Vector]:
    controller, (axes, centre) = sketch.controller, pose_of_body(sketch.bodies[block])
    if not controller.rig.can_tilt:
        return [controller.arm.grip[0][2]]
    out = controller.outward(centre)
    faces = sorted((scale(axis, sign) for axis in axes for sign in (1.0, -1.0)), key=lambda face: face[2])
    sides = sorted(faces[1:5], key=lambda face: -dot(face, out))[:3] if controller.rig.can_lean else [out]
    if sketch.rig.suction:
        return [faces[0], *sides]
    # Jaws tilt about the line between their fingers, which leaves the block square in them.
    along = unit(flat(max(faces[1:5], key=lambda face: dot(face, out)))) if controller.rig.can_lean else out
    return [DOWN, *(rotate(from_vector(scale(cross(along, UP), tilt)), DOWN) for tilt in _TILTS), *sides]


def _rolls(sketch: Sketch, block: int, facing: Rotation, pointing: Vector) -> list[Rotation]:
    """The attitudes that point one way with the fingers square to the block, least rolled first."""
    axes = pointed(facing, pointing)
    if sketch.rig.suction or not sketch.rig.can_twist:
        return [axes]
    body, choices = sketch.bodies[block], []
    for normal, half in zip(pose_of_body(body)[0], load(body["half"]), strict=True):
        if abs(dot(normal, pointing)) < 0.5 and fits(sketch.rig, half):
            for sign in (1.0, -1.0):
                between = unit(cross(pointing, cross(scale(normal, sign), pointing)))
                choices.append((cross(between, pointing), between, pointing))
    return sorted(choices, key=lambda choice: -dot(choice[1], axes[1]))


def placings(sketch: Sketch, start: Array, spots: Sequence[Vector], ups: Sequence[Vector]) -> Iterator[Array]:
    """Poses that stand the held block on a spot, with one of `ups`, which are in its own frame, pointing up."""
    hold = sketch.hold
    assert hold
    half = load(sketch.bodies["half"][hold.block])
    for up, spot in product(ups, spots):
        rise = abs(dot(up, half)) + _GAP * sketch.block
        upward, centre = rotate(hold.seated[0], up), add_scaled(spot, UP, rise)
        for axes, twist in _attitudes(sketch, start, upward, centre):
            goal = axes, sub(centre, rotate(axes, hold.seated[1]))
            for attempt, q in enumerate(sketch.poses(start, goal, twist=twist)):
                block = compose(sketch.grip(q), hold.seated)
                if length(sub(block[1], centre)) < 0.03 * sketch.block and rotate(block[0], up)[2] > 0.9985:
                    if sketch.admits(q):
                        yield q
                        break
                elif attempt and not sketch.rig.plane:
                    break


def _attitudes(sketch: Sketch, start: Array, upward: Vector, centre: Vector) -> Iterator[tuple[Rotation, bool]]:
    """The grip's axes when its own direction `upward` points up, and whether their roll matters."""
    controller, now = sketch.controller, sketch.grip(start)[0]
    axes = swung(now, rotate(now, upward), UP)
    if not controller.rig.can_tilt:
        yield now, False
    elif axes[2][2] < -0.999:
        yield axes, controller.rig.can_twist
        if controller.rig.can_twist:
            square = _yawed(axes, axes[0], about_z(sketch.rig.heading)[0])
            yield from ((multiply(about_z(eighth * pi / 4), square), True) for eighth in (0, 2, -2, 4, 1, -1, 3, -3))
    else:
        outwards = _yawed(axes, axes[2], controller.outward(centre))
        yield outwards, True
        if controller.rig.can_lean:
            square = _yawed(axes, axes[2], about_z(sketch.rig.heading)[0])
            quarters = [multiply(about_z(quarter * pi / 2), square) for quarter in range(4)]
            yield from ((turned, True) for turned in sorted(quarters, key=lambda q: -dot(q[2], outwards[2]))[:3])


def _yawed(axes: Rotation, start: Vector, end: Vector) -> Rotation:
    """`axes`, turned about the vertical as far as it is from `start` to `end`, seen from above."""
    return multiply(about_z(atan2(cross(start, end)[2], dot(flat(start), flat(end)))), axes)
