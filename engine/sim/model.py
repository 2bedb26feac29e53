"""The constant half of a simulation, as the arrays that the tick reads. `data.py` has the half that changes.

The bodies are in this order: a slot for each block, the solids, the stands, one that is never used, and each arm's
boxes. The unused one keeps every arm's first index, which is also its collision group, above zero.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arms.shape import grip_at_zero
from ..maths.pose import store_pose
from ..maths.vector import Array
from .gripper import box_count, gripper_of
from .hull import HELD_PART, Hull
from .shuttles import new_shuttles
from .stage import Stage
from .toys.rows import new_toys

_ROWS = "chain", "joints", "parts", "self_pairs"  # the arrays of a Hull that hold all the arms' rows, end to end

ARM_MODEL = np.dtype(
    [
        *((name, "i8", 2) for name in _ROWS),  # the start and the stop of this arm's rows
        ("first", "i8"),  # the body that is its first box
        ("first_of_gripper", "i8"),
        ("slot", "i8"),  # its last body, which stands in for a held block
        ("reach", "f8"),  # m
        ("block_size", "f8"),  # m
        ("heading", "f8"),  # radians
        ("servo_speed", "f8"),  # radians a second
        ("tilt_weight", "f8"),  # 1 if it can choose which way its gripper points, and otherwise 0
        ("zero_grip", "f8", (4, 4)),  # the grip's frame in the base frame, with the arm in its zero pose
        ("depth", "f8"),  # these three, and `suction`, are as in a Gripper
        ("closed", "f8"),
        ("widest", "f8"),
        ("suction", "?"),
        ("planar", "?"),
    ],
    align=True,
)


class Model(NamedTuple):
    arms: Array  # ARM_MODEL
    bases: Array  # (arms, 4, 4) in the world
    chain: Array
    joints: Array
    self_pairs: Array
    shuttles: Array  # SHUTTLE
    toys: Array  # TOY
    first_solid: int  # among the bodies. It is also the number of slots for blocks
    first_stand: int
    stop_stand: int
    block_size: float  # m: the first arm's
    throw_share: float


def new_model(stage: Stage, hulls: Sequence[Hull]) -> Model:
    first_solid = len(stage.pool)
    first_stand = first_solid + len(stage.solids)
    stop_stand = first_stand + sum(len(rig.posts) for rig in stage.rigs)
    arms, first = np.zeros(len(hulls), ARM_MODEL), stop_stand + 1
    for name in _ROWS:
        counts = [len(getattr(hull, name)) for hull in hulls]
        arms[name][:, 1] = np.cumsum(counts)
        arms[name][:, 0] = arms[name][:, 1] - counts
    for arm, rig, hull in zip(arms, stage.rigs, hulls, strict=True):
        gripper, slot = gripper_of(rig), first + len(hull.parts) + HELD_PART
        arm["first"], arm["first_of_gripper"], arm["slot"] = first, slot - box_count(gripper), slot
        arm["reach"], arm["heading"], arm["servo_speed"] = hull.reach, rig.heading, rig.servo_speed
        arm["tilt_weight"], arm["planar"] = rig.can_tilt, rig.plane is not None
        store_pose(arm["zero_grip"], grip_at_zero(rig))
        for name, value in gripper._asdict().items():
            arm[name] = value
        first = slot + 1
    return Model(
        arms,
        np.array([hull.base for hull in hulls]),
        joined([hull.chain for hull in hulls]),
        joined([hull.joints for hull in hulls]),
        joined([hull.self_pairs for hull in hulls]),
        new_shuttles(stage, first_solid),
        new_toys(stage, first_solid),
        first_solid,
        first_stand,
        stop_stand,
        stage.rigs[0].block_size,
        float(stage.throw_share),
    )


def joined(arrays: Sequence[Array]) -> Array:
    """Record arrays end to end, in exactly their own dtype, so that kernels need not compile again for it."""
    return np.concatenate(arrays, dtype=arrays[0].dtype)
