"""Cameras that choose their own direction, from the shape of the arm.

BASIC looks across the line from the base to the tip. The other four look along the direction in which the arm is
thinnest: the eigenvector with the least eigenvalue of a scatter matrix, of its joints or of its links.
"""

from itertools import pairwise
from math import atan2, dist, hypot, pi, radians, remainder, tau
from typing import NamedTuple

import numpy as np

from ..arms.rig import Rig
from ..maths.vector import Array, clamp

MANUAL = "MANUAL"
CAMERAS = {
    MANUAL: "Stays where you drag it",
    "BASIC": "Square to the line from base to tip",
    "PCA": "Spreads the joints out the most",
    "NORM": "Every link has an equal vote",
    "LINEAR": "Links vote by their length",
    "UNNORM": "Links vote by their length squared",
}

_LENGTH_POWERS = {"NORM": 0, "LINEAR": 1, "UNNORM": 2}
_GEOMETRY_SHARE = 0.7  # of the elevation; the eigenvector gives the rest
_LEAST_REACH = 0.001  # m
_BLENDS_A_SECOND = 30  # the smoothing is the share of the way that is gone in each

# Below the first of each pair a direction means nothing and the camera holds still; above the second it is trusted.
_EIGENVALUE_GAP = 0.001, 0.006  # between the two least, over the greatest
_LEVEL_PART = 0.1, 0.3  # of a unit eigenvector
_TIP_OFFSET = 0.02, 0.1  # from the base's vertical, over the arm's length


class Aim(NamedTuple):
    yaw: float  # of the eye. Half a turn from it is as good
    yaw_trust: float  # from 0 at a degenerate pose to 1
    pitch: float  # the part that the arm's proportions give
    lift: float = 0.0  # and the part that the eigenvector adds
    lift_trust: float = 1.0


def joint_points(rig: Rig, q: Array) -> Array:
    """(k, 3) in the world: the base, each joint that is not at the one before, the gripper's root and the tip."""
    bones, gripper = rig.arm.skeleton(q).tolist(), rig.arm.file.gripper
    points = [bones[0], *(point for before, point in pairwise(bones) if dist(before, point) > 1e-6)]
    if not gripper.swivel and dist(*points[-2:]) > gripper.length / 1000 + 1e-6:
        points.insert(-1, (points[-1] - rig.arm.pointing(q) * gripper.length / 1000).tolist())
    return np.array(points) @ np.array(rig.base[0]) + rig.base[1]


def scatter(camera: str, points: Array) -> Array:
    """(3, 3): the covariance of the points for PCA, or else Σ Lᵖ d̂ d̂ᵀ over the links."""
    if camera == "PCA":
        centred = points - points.mean(axis=0)
        return centred.T @ centred / len(points)
    links = np.diff(points, axis=0)
    return (links.T * np.linalg.norm(links, axis=1) ** (_LENGTH_POWERS[camera] - 2.0)) @ links


def aim(camera: str, points: Array) -> Aim:
    out = points - points[0]
    reach, height = float(np.hypot(out[:, 0], out[:, 1]).max()), float(np.ptp(out[:, 2]))
    size = reach + height or 1.0
    if camera == "BASIC":
        x, y, _ = out[-1].tolist()
        offset = hypot(x, y)
        steepness = height / (height + max(offset, _LEAST_REACH))
        return Aim(atan2(y, x) - pi / 2, _trust(offset / size, _TIP_OFFSET), radians(15 + 35 * steepness))
    values, vectors = np.linalg.eigh(scatter(camera, points))
    x, y, z = vectors[:, 0].tolist()
    distinct = _trust(float((values[1] - values[0]) / (values[2] or 1.0)), _EIGENVALUE_GAP)
    return Aim(
        atan2(y, x),
        distinct * _trust(hypot(x, y), _LEVEL_PART),
        _GEOMETRY_SHARE * radians(12 + 53 * reach / size),
        (1 - _GEOMETRY_SHARE) * atan2(abs(z), hypot(x, y)),
        distinct,
    )


class Follower:
    """One of the automatic cameras, easing from the direction that it is given towards its aim."""

    def __init__(self, camera: str, yaw: float, pitch: float) -> None:
        self.camera, self.yaw = camera, yaw
        self._pitch, self._lift = pitch, 0.0
        self._side: float | None = None  # the yaw that BASIC last aimed for

    @property
    def pitch(self) -> float:
        return self._pitch + self._lift

    def update(self, points: Array, seconds: float, smoothing: float) -> None:
        def share(trust: float) -> float:
            return 1.0 - (1.0 - smoothing) ** (_BLENDS_A_SECOND * seconds * trust)

        wanted = aim(self.camera, points)
        if wanted.yaw_trust:
            self.yaw += self._turn_to(wanted.yaw) * share(wanted.yaw_trust)
        self._pitch += (wanted.pitch - self._pitch) * share(1.0)
        self._lift += (wanted.lift - self._lift) * share(wanted.lift_trust)

    def _turn_to(self, yaw: float) -> float:
        """An eigenvector's sign is arbitrary, so take the nearer. BASIC keeps its side as the tip crosses the base."""
        if self.camera != "BASIC":
            return remainder(yaw - self.yaw, pi)
        if self._side is None:
            self._side = self.yaw + remainder(yaw - self.yaw, tau)
        self._side += remainder(yaw - self._side, pi)
        return self._side - self.yaw


def _trust(value: float, band: tuple[float, float]) -> float:
    return clamp((value - band[0]) / (band[1] - band[0]), 0.0, 1.0)
