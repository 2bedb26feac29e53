"""Numerical checks, computed on the spot: each reaches one quantity by two routes and gives the difference."""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..maths import twist
from ..maths.pose import compose, matrix_of, pose_of
from ..maths.vector import Array, load
from . import inputs
from .analysis import manipulability
from .model import Arm

_NUDGE = 1e-6
_DAMPING = 0.05


class Check(NamedTuple):
    name: str
    error: float  # the largest difference, in metres or radians
    tolerance: float

    @property
    def passed(self) -> bool:
        return self.error <= self.tolerance


def run_checks(arm: Arm, q: ArrayLike | None = None) -> list[Check]:
    """The checks that have a meaning for this arm, at `q` or else at home."""
    q = arm.home if q is None else inputs.vector(q, "q", arm.names)
    pose, jacobian = arm.fk(q), arm.jacobian(q)
    linear = jacobian[:3] * arm.scales
    gram = linear @ linear.T if len(q) >= 3 else linear.T @ linear
    error = np.array([0.01, -0.005, 0.003])
    left, sigma, right = np.linalg.svd(linear, full_matrices=False)
    by_svd = right.T @ (sigma / (sigma**2 + _DAMPING**2) * (left.T @ error)) * arm.scales
    differences = [
        ("Jacobian against finite differences", (jacobian - finite_differences(arm, q)) * arm.scales, 1e-7),
        ("FK against the product of exponentials", pose - _product_of_exponentials(arm, q), 1e-10),
        ("IK back through FK", _ik_miss(arm, pose[:3, 3]), 1e-6),
        ("Rotation stays orthonormal", pose[:3, :3].T @ pose[:3, :3] - np.eye(3), 1e-12),
        ("Twist logarithm back through exp", pose - matrix_of(twist.exp(twist.log(pose_of(pose)))), 1e-10),
        ("DLS step against the SVD", arm.dls_step(q, error, _DAMPING, scaled=True) - by_svd, 1e-9),
        ("Manipulability² against det(J Jᵀ)", manipulability(arm, q) ** 2 - np.linalg.det(gram), 1e-9),
    ]
    if arm.file.segment:
        differences.append(("Motor angles back to the pose", arm.from_motor_angles(arm.motor_angles(q)) - q, 1e-12))
    return [Check(name, float(np.abs(difference).max()), tolerance) for name, difference, tolerance in differences]


def finite_differences(arm: Arm, q: ArrayLike, s: float | None = None) -> Array:
    """The Jacobian (6, n) from central differences of `fk`."""
    values, nudges = inputs.vector(q, "q", arm.names), _NUDGE * arm.scales
    rates = (arm.fk(values + np.diag(nudges), s) - arm.fk(values - np.diag(nudges), s)) / (2 * nudges[:, None, None])
    spins = rates[:, :3, :3] @ arm.fk(values, s)[:3, :3].T
    return np.array([*rates[:, :3, 3].T, spins[:, 2, 1], spins[:, 0, 2], spins[:, 1, 0]])


def _product_of_exponentials(arm: Arm, q: Array) -> Array:
    """The textbook form, from screw axes in the base frame and the general exponential, which `fk` does not use."""
    pose = arm.tip
    for link in arm.chain[::-1]:
        first, (*_, axis, origin) = link["first"], link["rest"][:3].T
        if link["length"]:
            # A segment is already `length` long in the zero pose: take that away, and sweep the whole arc.
            pose = pose[0], load(pose[1] - link["length"] * axis)
            spin = np.array([-q[first + 1], q[first], 0.0]) / link["radius"]
            slide = (link["length"] + q[first + 2]) * axis
        elif link["slides"]:
            spin, slide = np.zeros(3), (q[first] - link["zero"]) * axis
        else:
            spin, slide = (q[first] - link["zero"]) * axis, np.zeros(3)
        pose = compose(twist.exp((load(slide - np.cross(spin, origin)), load(spin))), pose)
    return matrix_of(pose)


def _ik_miss(arm: Arm, position: Array) -> float:
    found = arm.ik(position)
    return inf if found.q is None else float(np.linalg.norm(arm.fk(found.q)[:3, 3] - position))
