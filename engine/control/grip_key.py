"""What the grip key does with an empty gripper beyond the plain grab: a well-timed snatch, and a catch."""

import numpy as np

from ..maths.vector import dot, length, load, sub, unit
from ..planning.controller import ArmController
from ..planning.flight import position_after
from ..planning.grasps import block_box, grip_point, nearest_part
from ..sim.clock import seconds, ticks
from ..sim.gripper import CATCH_REACH, is_flying
from ..sim.sensing import is_grabbable
from ..sim.snapshot import NO_BLOCK

CATCH_TICKS = ticks(0.35)  # for which a press waits for a block in flight

_ASSISTED, _SNATCHED = 0.8, 2.5  # times the keys' speed
_SNATCH_REACH = 1.25  # blocks
_COMING_DOWN = 0.3  # of the keys' speed, towards the block
_LOOK_EVERY = 2  # ticks of a flight
_FEW_MOVING = 4  # blocks: up to this many are quicker to follow than to sift


def grab_haste(controller: ArmController, block: int) -> float:
    """The assist is a little slower than the keys. But pressed as they bring the gripper in, it snatches."""
    box = block_box(controller.sim.blocks, block, nearest_part(controller, block))
    pointing, velocity = controller.arm.grip[0][2], controller.velocity
    way = sub(grip_point(controller.rig, box, pointing), controller.at)
    coming = min(dot(velocity, pointing), dot(velocity, unit(way))) > _COMING_DOWN * controller.speed
    return _SNATCHED if coming and length(way) < _SNATCH_REACH * controller.block_size else _ASSISTED


def _moving_nearby(controller: ArmController) -> list[int]:
    """The blocks that are rising or falling, but for those too far away to come within a catch in time."""
    blocks, time = controller.sim.blocks, seconds(CATCH_TICKS)
    moving = np.flatnonzero(np.abs(blocks["velocity"][:, 2]) > 0.0)
    if len(moving) > _FEW_MOVING:
        reach = np.abs(blocks["velocity"][moving]) * time + blocks["half"][moving].max(axis=1, keepdims=True)
        reach[:, 2] += controller.sim.stage.material.gravity * time * time
        apart = np.abs(blocks["position"][moving] - controller.at)
        moving = moving[(apart < reach + CATCH_REACH * controller.block_size).all(axis=1)]
    return moving.tolist()


def incoming_block(controller: ArmController) -> int:
    """A block in flight that is about to come within a catch of the empty gripper."""
    blocks, size, material = controller.sim.blocks, controller.block_size, controller.sim.stage.material
    for index in () if controller.arm.hold else _moving_nearby(controller):
        block = blocks[index]
        start, velocity = load(block["position"]), load(block["velocity"])
        coming = index != controller.arm.thrown and dot(velocity, sub(controller.at, start)) > 0.0
        if coming and is_flying(block, size) and is_grabbable(block):
            ahead = (position_after(material, start, velocity, seconds(t)) for t in range(0, CATCH_TICKS, _LOOK_EVERY))
            if min(length(sub(at, controller.at)) for at in ahead) < CATCH_REACH * size + min(load(block["half"])):
                return int(index)
    return NO_BLOCK
