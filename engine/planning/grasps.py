"""Grasps: which block the gripper is aimed at, where it goes to take a block, and in which poses it can."""

from itertools import product
from typing import NamedTuple

from ..arms.rig import Rig
from ..arms.tolerances import ALIGNED, PARALLEL
from ..maths.pose import apply, unapply
from ..maths.rotation import IDENTITY, Rotation, from_vector, pointed, rotate, unrotate
from ..maths.vector import (
    DOWN,
    UP,
    ZERO,
    Array,
    Vector,
    add_scaled,
    clamp,
    cross,
    dot,
    flat,
    length,
    scale,
    sub,
    unit,
)
from ..physics.bodies import BALL, FLOOR, pose_of_body
from ..physics.boxes import Box, extent
from ..physics.probe import cast_ray
from ..sim.gripper import CUP_WIDTH, FINGER_OVERHANG, Hold, find_hold, fits
from ..sim.reach import swing_round
from ..sim.sensing import block_ahead
from ..sim.snapshot import NO_BLOCK
from .collision import CollisionModel, PlanningModel
from .controller import ArmController
from .reaching import attempts, is_at, slide_to, within_reach
from .scripts import Candidates

# Blocks:
CAPTURE = 0.9  # a block whose centre is this near to the gripper's axis is taken by its middle
_SIGHT = 8.0  # how far along its axis the gripper looks
_CUP_GAP, _JAW_GAP = 0.01, 0.02  # left between the cup and the block, and under the palm or the fingertips
_END_MARGIN = 0.5  # a long block is taken no nearer than this to its end
_ARRIVED = 0.05
_OFF_CENTRE = 0.3  # the most that a grasp at full stretch may miss by

_TILTS = (0.35, 0.7, -0.35)  # radians outwards, for jaws that cannot come straight down
_SIDE_FACE = 0.6  # the fingers can close on a face whose normal has less than this along the gripper
_LIMP_WRIST = 0.003  # the weight of the pointing at full stretch
_CUP_CORNER = 0.71 * CUP_WIDTH  # blocks from the middle of the cup


class Grasp(NamedTuple):
    q: Array
    hold: Hold


def block_box(bodies: Array, block: int, part: Vector = ZERO) -> Box:
    """A block's box, moved so that it is centred on a point in its own frame. A ball's never turns."""
    pose, (x, y, z) = pose_of_body(bodies[block]), bodies["half"][block].tolist()
    return IDENTITY if bodies["shape"][block] == BALL else pose[0], apply(pose, part), (x, y, z)


def target_block(controller: ArmController) -> int:
    """The block that the grip key would pick up."""
    arm, sim, size, pointing = controller.arm, controller.sim, controller.block_size, controller.arm.grip[0][2]
    if arm.hold:
        return NO_BLOCK
    block = block_ahead(sim.blocks, arm.grip, CAPTURE * size, _SIGHT * size)
    way = scale(pointing, _SIGHT * size) if block == NO_BLOCK else sub(sim.position(block), controller.at)
    distance, body = cast_ray(arm.world.bodies, controller.at, pointing, arm.group)
    if 0 <= body < len(sim.blocks) and distance < dot(way, pointing) and sim.block(body).grabbable:
        return body  # such as a plank, whose centre is far to one side
    if block == NO_BLOCK:
        hold = find_hold(controller.rig, arm.grip, sim.blocks)
        return hold.block if hold else NO_BLOCK
    distance, body = cast_ray(arm.world.bodies, controller.at, unit(way), arm.group)
    return NO_BLOCK if body in sim.solids and distance < length(way) else block


def can_come_to(controller: ArmController, block: int) -> bool:
    """Whether the grip key's straight move could end at a block: it is in reach, with no link through the floor."""
    model = CollisionModel(controller)
    box = block_box(controller.sim.blocks, block, nearest_part(controller, block))
    goal = controller.axes, grip_point(controller.rig, box, controller.axes[2])
    q = slide_to(model, controller.arm.q, goal, _LIMP_WRIST, twist=False, bends=0)
    contacts = model.contacts(q)
    grounded = ((contacts["body"] == FLOOR) & (contacts["box"] < controller.arm.link_boxes)).any()
    return length(sub(model.grip(q)[1], goal[1])) < CAPTURE * controller.block_size and not grounded


def nearest_part(controller: ArmController, block: int) -> Vector:
    """In a block's frame, the point to take it by: its middle, unless the gripper is aimed at a part far from that."""
    (axes, centre, half), grip = block_box(controller.sim.blocks, block), controller.arm.grip
    x, y, ahead = unapply(grip, centre)
    if length((x, y, 0.0)) < CAPTURE * controller.block_size:
        return ZERO
    aim, pointing = unapply((axes, centre), apply(grip, (0.0, 0.0, ahead))), unrotate(axes, grip[0][2])
    spares = [max(0.0, side - _END_MARGIN * controller.block_size) for side in half]
    spares[_facing(pointing)] = 0.0
    x, y, z = (clamp(part, -spare, spare) for part, spare in zip(aim, spares, strict=True))
    return x, y, z


def grip_point(rig: Rig, box: Box, pointing: Vector, deep: bool = False) -> Vector:
    """Where the grip centre goes to take a box: a cup to the middle of a face, and fingers to its centre, or `deep`."""
    size = rig.block_size
    if rig.suction:
        inwards = _inwards(box, pointing)
        rim = _CUP_CORNER * size * length(cross(inwards, pointing))  # a tilted cup meets the face with its edge
        return add_scaled(box[1], inwards, -(extent(box, inwards) + rim + _CUP_GAP * size))
    half = extent(box, pointing)
    deepest = min(rig.palm_depth - half, half - FINGER_OVERHANG * size) - _JAW_GAP * size
    return add_scaled(box[1], pointing, deepest if deep else min(0.0, deepest))


def lined_up(controller: ArmController, block: int, axes: Rotation, part: Vector = ZERO) -> Rotation:
    """`axes`, turned as little as squares the gripper to faces of a block that it can get at."""
    rig, box = controller.rig, block_box(controller.sim.blocks, block, part)
    if controller.sim.block(block).ball:
        return axes
    choices = _rolls(rig, box, axes)
    if rig.suction and rig.can_lean and dot(inwards := _inwards(box, axes[2]), axes[2]) < PARALLEL:
        choices = [pointed(axes, inwards), axes]
    if len(choices) < 2:
        return choices[0] if choices else axes
    model = CollisionModel(controller)

    def awkwardness(choice: Rotation) -> int:
        """2 if the wrist cannot turn that far, 1 if the gripper would land on something else, and 0 otherwise."""
        q = slide_to(model, controller.arm.q, (choice, grip_point(rig, box, choice[2])), bends=0)
        if dot(model.grip(q)[0][1 + rig.suction], choice[1 + rig.suction]) < ALIGNED:
            return 2
        return int((model.contacts(q)["body"] != block).any())

    return min(choices, key=awkwardness)


def grasps(model: PlanningModel, start: Array, block: int) -> Candidates[Grasp]:
    """The easiest first: from above, then tilted or from the side, then deep, and last at full stretch."""
    box = block_box(model.bodies, block)
    if not within_reach(model, box[1]):
        return
    facing = model.grip(swing_round(model.arm, start, box[1]))[0]
    attitudes = [axes for way in _pointings(model, box) for axes in _rolls(model.rig, box, pointed(facing, way))]
    # A deep grasp holds a block higher, which counts at the top of the arm's reach.
    ways = [(True, False), *[(True, True)] * (not model.rig.suction), (False, False)]
    for (exact, deep), axes in product(ways, attitudes):
        goal = axes, grip_point(model.rig, box, axes[2], deep)
        for q in attempts(model, start, goal, 1.0 if exact else _LIMP_WRIST):
            yield model.effort()
            if is_at(model, q, goal, _ARRIVED) != exact:
                continue
            if not exact:  # it has tilted, so the cup's edge or the palm needs room
                tilted = model.grip(q)[0]
                q = slide_to(model, q, (axes, grip_point(model.rig, box, tilted[2])), _LIMP_WRIST)
            grip = model.grip(q)
            hold = find_hold(model.rig, grip, model.blocks)
            near = length(sub(grip[1], grip_point(model.rig, box, grip[0][2], deep))) < _OFF_CENTRE * model.block_size
            if hold and hold.block == block and near and model.admits(q):
                yield Grasp(q, hold)
                break


def _facing(pointing: Vector) -> int:
    """Which axis a direction is nearest to."""
    return max(range(3), key=lambda axis: abs(pointing[axis]))


def _inwards(box: Box, pointing: Vector) -> Vector:
    """The inward normal of the face that a gripper pointing this way meets."""
    normal = box[0][_facing(unrotate(box[0], pointing))]
    return normal if dot(normal, pointing) > 0.0 else scale(normal, -1.0)


def _pointings(model: CollisionModel, box: Box) -> list[Vector]:
    rig = model.rig
    if not rig.can_tilt:
        return [model.arm.grip[0][2]]
    out = model.controller.outward(box[1])
    faces = sorted((scale(axis, sign) for axis in box[0] for sign in (1.0, -1.0)), key=lambda face: face[2])
    sides = sorted(faces[1:5], key=lambda face: -dot(face, out))[:3] if rig.can_lean else [out]
    if rig.suction:
        return [faces[0], *sides]
    # Jaws tilt about the line between their fingers, which leaves the block square in them.
    along = unit(flat(sides[0]))
    return [DOWN, *(rotate(from_vector(scale(cross(along, UP), tilt)), DOWN) for tilt in _TILTS), *sides]


def _rolls(rig: Rig, box: Box, axes: Rotation) -> list[Rotation]:
    """The attitudes that point as `axes` do with the fingers square to the box, least rolled first."""
    if rig.suction or not rig.can_twist:
        return [axes]
    pointing, choices = axes[2], []
    for normal, half in zip(box[0], box[2], strict=True):
        if abs(dot(normal, pointing)) < _SIDE_FACE and fits(rig, half):
            for sign in (1.0, -1.0):
                between = unit(cross(pointing, cross(scale(normal, sign), pointing)))
                choices.append((cross(between, pointing), between, pointing))
    return sorted(choices, key=lambda choice: -dot(choice[1], axes[1]))
