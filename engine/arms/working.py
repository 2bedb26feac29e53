"""The working behind FK and IK, for showing: each joint's frame, the two-link triangle, and each damped step."""

from math import acos, atan2, cos, hypot, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..kinematics.forward import fill_poses
from ..maths.vector import Array
from . import inputs
from .model import Arm

_ARRIVED = 1e-5  # m


class Triangle(NamedTuple):
    distance: float  # from the shoulder to the target
    bearing: float  # of the target, above level
    cosine: float  # of the elbow's bend: beyond ±1 if no triangle closes
    bend: float | None  # either way from straight
    off: float | None  # the upper arm's angle from the bearing, the other way


class Steps(NamedTuple):
    q: Array  # (k, n), beginning with the start
    errors: Array  # (k,) m: from the tip to the target

    @property
    def arrived(self) -> bool:
        return bool(self.errors[-1] <= _ARRIVED)


def joint_frames(arm: Arm, q: ArrayLike) -> Array:
    """(links, 4, 4): the frame that each joint carries, with z along its axis; or that at the end of a soft segment."""
    values, frames = inputs.vector(q, "q", arm.names)[None], np.empty((len(arm.chain), 1, 4, 4))
    for link, out in enumerate(frames, 1):
        fill_poses(arm.chain, values, link, 1.0, out)
    return frames[:, 0]


def triangle(ahead: float, above: float, upper_arm: float, forearm: float) -> Triangle:
    """By the law of cosines, for a target so far ahead of the shoulder and above it."""
    distance, bearing = hypot(ahead, above), atan2(above, ahead)
    cosine = (distance**2 - upper_arm**2 - forearm**2) / (2 * upper_arm * forearm)
    if abs(cosine) > 1 + 1e-9:
        return Triangle(distance, bearing, cosine, None, None)
    bend = acos(min(max(cosine, -1.0), 1.0))
    return Triangle(distance, bearing, cosine, bend, atan2(forearm * sin(bend), upper_arm + forearm * cos(bend)))


def damped_steps(arm: Arm, start: ArrayLike, position: ArrayLike, damping: float = 0.05, most: int = 40) -> Steps:
    """`dls_step` over and over, each cut off at the joints' limits, until the tip is within 0.01 mm of `position`."""
    poses, target = [inputs.vector(start, "start", arm.names)], inputs.vector(position, "position")
    while len(poses) <= most and np.linalg.norm(error := target - arm.fk(poses[-1])[:3, 3]) > _ARRIVED:
        poses.append(np.clip(poses[-1] + arm.dls_step(poses[-1], error, damping, scaled=True), *arm.limits.T))
    return Steps(np.array(poses), np.linalg.norm(target - arm.fk(poses)[:, :3, 3], axis=1))
