"""The two assists behind the grip key: come down on a block and take it, and set a held block down."""

from math import pi

from ..maths.pose import Pose, unapply
from ..maths.rotation import Rotation, rolled
from ..maths.trig import atan2, wrap
from ..maths.vector import Vector, add, add_scaled, cross, dot, flat, length, sub, unit
from ..physics.bodies import pose_of_body
from ..physics.boxes import extent
from ..physics.probe import cast_box, cast_ray
from ..sim.clock import ticks
from ..sim.gripper import GRAB_RADIUS, find_hold, fits
from ..sim.motion import TWIST_WEIGHT
from ..sim.reach import grip_at, slide
from ..sim.sensing import block_ahead
from ..sim.snapshot import NO_BLOCK
from .controller import ArmController
from .following import glide
from .scripts import Script

_SIGHT = 8.0  # blocks: how far along its axis the gripper looks
_CENTRING = 0.4  # blocks: a block set down this near the middle of another goes on its middle


def target_block(controller: ArmController) -> int:
    """The block that the grip key would pick up."""
    arm, blocks = controller.arm, controller.sim.blocks
    if arm.hold:
        return NO_BLOCK
    block = block_ahead(blocks, arm.grip, GRAB_RADIUS * controller.block_size, _SIGHT * controller.block_size)
    if block == NO_BLOCK:
        hold = find_hold(controller.rig, arm.grip, blocks)
        return hold.block if hold else NO_BLOCK
    way = sub(controller.sim.position(block), controller.at)
    distance, body = cast_ray(arm.world.bodies, controller.at, unit(way), arm.group)
    return NO_BLOCK if body in controller.sim.solids and distance < length(way) else block


def half_along(controller: ArmController, block: int, direction: Vector) -> float:
    """Half of a block's extent in a direction."""
    return extent((*pose_of_body(controller.sim.blocks[block]), controller.sim.stage.blocks[block].box.half), direction)


def grip_point(controller: ArmController, block: int, pointing: Vector) -> Vector:
    """Where the grip centre goes to take a block."""
    deep = half_along(controller, block, pointing)
    short = (
        deep + 0.01 * controller.block_size
        if controller.rig.suction
        else max(0.0, deep - controller.rig.palm_depth + 0.02 * controller.block_size)
    )
    return add_scaled(controller.sim.position(block), pointing, -short)


def lined_up(controller: ArmController, block: int, axes: Rotation) -> Rotation:
    """`axes`, rolled as little as puts the fingers square to a pair of the block's faces that they can get at."""
    if controller.rig.suction or not controller.rig.can_twist:
        return axes
    pointing, half = axes[2], controller.sim.stage.blocks[block].box.half
    rolls = []
    for normal, side in zip(pose_of_body(controller.sim.blocks[block])[0], half, strict=True):
        if abs(dot(normal, pointing)) < 0.8 and fits(controller.rig, side):
            roll = atan2(dot(cross(axes[1], normal), pointing), dot(axes[1], normal))
            rolls += [roll, wrap(roll + pi)]
    choices = [rolled(axes, roll) for roll in sorted(rolls, key=abs)]
    return min(choices, key=lambda choice: _awkwardness(controller, block, choice), default=axes)


def _awkwardness(controller: ArmController, block: int, axes: Rotation) -> int:
    """2 if the roll joint cannot turn that far, 1 if the fingers would land on something else, and 0 otherwise."""
    q = slide(controller.arm, controller.arm.q, (axes, grip_point(controller, block, axes[2])), 1.0, TWIST_WEIGHT)
    if dot(grip_at(controller.arm, q)[0][1], axes[1]) < 0.99:
        return 2
    return int((controller.contacts_at(q)["body"] != block).any())


def grab(controller: ArmController, block: int, haste: float = 1.0) -> Script:
    """Come down on a block, line the gripper up with it and close."""
    controller.set_grip(False)
    hold = find_hold(controller.rig, controller.arm.grip, controller.sim.blocks)
    there = hold and hold.block == block and length(sub(hold.taken[1], hold.seated[1])) < 0.45 * controller.block_size
    if not there or controller.arm.opening < 1.0:
        controller.orient(lined_up(controller, block, controller.axes))
        pointing = controller.axes[2]
        clear = 0.15 * controller.block_size + (
            0.0 if controller.rig.suction else half_along(controller, block, pointing)
        )

        def next_stop() -> Vector:
            """Just short of the block until the gripper is over it and square to it."""
            point = grip_point(controller, block, pointing)
            x, y, ahead = unapply((controller.axes, controller.at), point)
            askew = length((x, y, 0.0)) > 0.15 * controller.block_size or abs(controller.twist_error()) > 0.15
            return add_scaled(point, pointing, -max(0.0, min(clear, ahead))) if askew else point

        yield from glide(controller, next_stop, haste, within=0.08)
        controller.stop()
    controller.set_grip(True)
    yield


def footprint(controller: ArmController) -> Pose:
    """Where the held block would come to rest if it were set down."""
    arm, far = controller.arm, 4.0 * controller.rig.arm.reach + controller.at[2]
    bodies = arm.world.bodies
    box = bodies[arm.slot : arm.slot + 1]
    axes, centre = pose_of_body(box[0])
    share, support = cast_box(bodies, box, (0.0, 0.0, -far))
    if 0 <= support < len(controller.sim.blocks):
        aside = flat(sub(controller.sim.position(support), centre))
        if length(aside) < _CENTRING * controller.block_size:
            centred = box.copy()
            centred["position"] = add(centre, aside)
            centred_share, centred_support = cast_box(bodies, centred, (0.0, 0.0, -far))
            if centred_support == support:
                centre, share = add(centre, aside), centred_share
    return axes, (centre[0], centre[1], centre[2] - share * far)


def set_down(controller: ArmController, haste: float = 1.0) -> Script:
    """Lower the held block onto its footprint and let go."""
    start, rest = controller.at, footprint(controller)[1]
    aside = flat(sub(rest, controller.sim.position(controller.arm.slot)))

    def next_stop() -> Vector:
        drop = footprint(controller)[1][2] - controller.sim.position(controller.arm.slot)[2]
        return start[0] + aside[0], start[1] + aside[1], controller.at[2] + drop

    for _ in glide(controller, next_stop, haste, within=0.02):
        yield
        # At the edge of reach the way down would slide off the mark, so the block drops the rest of the way.
        if (
            not controller.arm.hold
            or length(flat(sub(controller.at, add(start, aside)))) > length(aside) + 0.12 * controller.block_size
        ):
            break
    controller.stop()
    yield  # a tick at rest, so that the block is let go with no speed
    controller.set_grip(False)
    yield


def wait(seconds: float) -> Script:
    for _ in range(ticks(seconds)):
        yield
