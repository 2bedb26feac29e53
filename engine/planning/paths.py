"""Direct paths, which go round nothing: straight in joint space, or along a straight line."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ..errors import Refusal
from ..maths.pose import Pose
from ..maths.rotation import turn_between, turned
from ..maths.vector import Array, Vector, length, lerp, scale, sub
from ..sim.reach import arrives
from .collision import CollisionModel
from .faults import describe
from .reaching import GripGoal, in_mm, reach, slide_to

_SOFT_POINTS = 16  # at which a trunk's sag is taken up
_LINE_SPACING = 0.1  # blocks or radians between the points of a line: blending across this strays by microns
_FEWEST_POINTS, _MOST_POINTS = 8, 200
_JUMP = 0.35  # radians between neighbouring points: more is a change of branch


def joint_path(model: CollisionModel, start: Array, end: Array) -> list[Array]:
    """A trunk that straightens on the way is drawn up, lest it sag."""
    if not model.rig.soft:
        return [start, end]
    low, high = model.grip(start)[1][2], model.grip(end)[1][2]
    path = [start]
    for share in (index / _SOFT_POINTS for index in range(1, _SOFT_POINTS)):
        q = start + (end - start) * share
        axes, (x, y, z) = model.grip(q)
        height = low + (high - low) * share
        path.append(slide_to(model, q, (axes, (x, y, height)), twist=False, bends=0) if z < height else q)
    return [*path, end]


def line_poses(start: Pose, end: Vector, turn: Vector, count: int) -> Iterator[Pose]:
    """`count` even steps along a straight line, during which the axes make a turn."""
    for step in range(1, count + 1):
        yield turned(start[0], scale(turn, step / count)), lerp(start[1], end, step / count)


def line_path(model: CollisionModel, start: Array, goal: GripGoal) -> list[Array]:
    """Joint values that carry the grip centre along a straight line. Raises a Refusal that says where they cannot."""
    rig, first, (axes, end) = model.rig, model.grip(start), model.grip(reach(model, goal))
    turn, path = turn_between(first[0], axes), [start]
    span = length(sub(end, first[1])) / model.block_size + length(turn)
    for pose in line_poses(first, end, turn, min(_MOST_POINTS, _FEWEST_POINTS + ceil(span / _LINE_SPACING))):
        q = slide_to(model, path[-1], pose, goal.tilt, bends=0)
        if not arrives(model.arm, q, pose, goal.tilt and rig.can_tilt):
            raise Refusal(f"the line leaves the arm's reach at {in_mm(pose[1])}")
        jumps = np.abs(q - path[-1]) / rig.arm.scales
        if jumps.max() > _JUMP:
            raise Refusal(f"{rig.arm.labels[jumps.argmax()]} would have to jump at {in_mm(pose[1])}")
        if len(contacts := model.fixtures(q)):
            raise Refusal(f"{describe(model.controller.sim, model.arm, contacts[0]).reason} at {in_mm(pose[1])}")
        path.append(q)
    return path
