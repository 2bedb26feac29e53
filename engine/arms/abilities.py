"""Which ways an arm can turn its gripper while the grip centre stays still, from the rank of its Jacobian."""

from typing import NamedTuple

import numpy as np

from ..kinematics.chain import link_frame
from ..maths.pose import Pose, compose
from ..maths.rotation import unrotate
from ..maths.twist import load_twist, velocity_at
from ..maths.vector import Array, scale
from .model import Arm

_LEAST_RANGE = 0.02  # rad: a joint whose limits are closer than this is locked
_LEAST_RATE = 0.01  # reaches or radians a radian: any less comes of axes typed to few decimals
_GOLDEN = 0.6180339887  # its multiples spread evenly over 0..1, which makes poses with nothing lined up
_POSES = 3  # so that one which happens to be singular does not decide


class Abilities(NamedTuple):
    swings: int  # about how many axes the gripper's direction can turn: 0, 1 or 2
    twists: bool  # whether hinges can turn it about its own axis. A soft trunk can too, but only by writhing


def find_abilities(arm: Arm, grip_in_tip: Pose) -> Abilities:
    if arm.file.gripper.swivel:
        return Abilities(0, False)
    free = np.diff(arm.limits)[:, 0] > _LEAST_RANGE * arm.scales
    hinges = free & (np.arange(len(free)) < len(arm.file.joint))
    jacobians = np.array([_grip_jacobian(arm, q, grip_in_tip) for q in _general_poses(arm)])

    def rank(coordinates: Array, rows: int) -> int:
        return int(np.linalg.matrix_rank(jacobians[:, :, :rows] * coordinates[:, None], _LEAST_RATE).max())

    return Abilities(rank(free, 5) - rank(free, 3), rank(hinges, 6) > rank(hinges, 5))


def _general_poses(arm: Arm) -> Array:
    low, high = np.clip(arm.limits.T, arm.home - 2.0 * arm.scales, arm.home + 2.0 * arm.scales)
    shares = np.arange(1, _POSES * len(low) + 1).reshape(_POSES, -1) * _GOLDEN % 1.0
    return low + (high - low) * shares


def _grip_jacobian(arm: Arm, q: Array, grip_in_tip: Pose) -> Array:
    """(n, 6) in the grip's axes: its centre's velocity in reaches, and then its spin, for a radian of each joint."""
    twists = np.zeros((len(q), 6))
    # Uncompiled, so that a warm-up can place an arm without compiling the arms' kernels a second time.
    axes, centre = compose(link_frame(arm.chain, q, len(arm.chain) + 1, 1.0, twists), grip_in_tip)
    rows = []
    for twist in map(load_twist, twists * arm.scales[:, None]):
        rows.append((*scale(unrotate(axes, velocity_at(twist, centre)), 1.0 / arm.reach), *unrotate(axes, twist[1])))
    return np.array(rows)
