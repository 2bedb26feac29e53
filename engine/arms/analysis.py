"""How well an arm can move its tip from a pose, and what damping does about it.

All of it is about the position Jacobian, with each coordinate counted in radians (see `Arm.scales`), so that singular
values and damping are in metres a radian on every arm. This uses LAPACK, so nothing here may feed the simulation.
"""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..kinematics.closed_form import ABSENT
from ..maths.vector import Array
from . import inputs
from .model import Arm

_RANK_LOST = 1e-12  # a singular value this far below the largest is zero
_DAMPINGS = np.geomspace(0.0005, 0.2, 25)  # as shares of the reach


class Ellipsoid(NamedTuple):
    """The tip's velocities when the joints' speeds together have a size of 1 rad/s."""

    centre: Array  # (3,) the tip
    axes: Array  # (3, 3) unit columns, right-handed, the longest first
    radii: Array  # (3,) m/s

    def outline(self, plane: ArrayLike, count: int = 49) -> Array:
        """Its shadow on the plane of two unit vectors (2, 3): a closed ellipse (count, 2) about the origin."""
        axes, radii, _ = np.linalg.svd(inputs.vector(plane, "plane", batch=True) @ (self.axes * self.radii))
        angles = np.linspace(0, 2 * np.pi, count)
        return np.stack([np.cos(angles), np.sin(angles)], axis=1) @ (axes * radii).T


class Experiment(NamedTuple):
    q: Array
    error: Array  # (3,) m, outward from the shoulder
    sigma: float  # the smallest singular value
    dampings: Array
    measured: Array  # the size of the solver's step at each damping, in radians
    predicted: Array  # |e| σ / (σ² + λ²)


def singular_values(arm: Arm, q: ArrayLike) -> Array:
    """Three, the largest first; an arm of two joints has two. Rows of `q` give rows, here and below."""
    return np.linalg.svd(_position_jacobian(arm, q), compute_uv=False)


def manipulability(arm: Arm, q: ArrayLike) -> Array:
    """Yoshikawa's measure: the product of the singular values."""
    return singular_values(arm, q).prod(axis=-1)


def condition_number(arm: Arm, q: ArrayLike) -> Array:
    """The largest singular value over the smallest: infinite at a singularity."""
    sigma = singular_values(arm, q)
    most, least = sigma[..., 0], sigma[..., -1]
    return np.divide(most, least, out=np.full(most.shape, inf), where=least > _RANK_LOST * most)[()]


def reach_share(arm: Arm, q: ArrayLike) -> Array:
    """The tip's distance from the shoulder, as a share of full stretch."""
    return np.linalg.norm(arm.fk(q)[..., :3, 3] - arm.shoulder(q), axis=-1) / arm.reach


def velocity_ellipsoid(arm: Arm, q: ArrayLike) -> Ellipsoid:
    values = inputs.vector(q, "q", arm.names)
    axes, sigma, _ = np.linalg.svd(_position_jacobian(arm, values))
    axes[:, 2] *= np.sign(np.linalg.det(axes))
    return Ellipsoid(arm.fk(values)[:3, 3], axes, np.pad(sigma, (0, 3 - len(sigma))))


def filter_factors(sigma: ArrayLike, damping: ArrayLike) -> Array:
    """The gain σ / (σ² + λ²) on an error along a singular direction. With no damping it is 1 / σ."""
    values = inputs.finite(inputs.floats(sigma, "sigma"), "sigma")
    squares = values**2 + inputs.finite(inputs.floats(damping, "damping"), "damping") ** 2
    return np.divide(values, squares, out=np.full(squares.shape, inf), where=squares > 0)[()]


def nearly_stretched(arm: Arm) -> Array:
    """The shoulder turned by 1 rad, with the elbow 0.05 and the wrist 0.02 from straight, whatever their limits."""
    hinges, layout = len(arm.file.joint), arm.layout
    if not arm.closed_form:
        q = arm.ik(arm.shoulder(arm.home) + 2 * arm.reach * np.array([0.8, 0.0, 0.6])).closest if hinges else arm.home
        return q + 0.05 * arm.travel["hinge"]
    turns = np.zeros(hinges)
    turns[layout["shoulder"] + 1] = 0.05 + layout["upper_arm_angle"] - layout["forearm_angle"]
    if layout["tilt"] != ABSENT:
        turns[layout["tilt"]] = 0.02 + layout["forearm_angle"] - layout["hand_angle"]
    q = arm.chain["zero"] + turns * arm.travel["sense"]
    q[layout["shoulder"]] = np.clip(q[layout["shoulder"]] + 1.0, *arm.limits[layout["shoulder"]])
    return q


def experiment(
    arm: Arm, dampings: ArrayLike | None = None, q: ArrayLike | None = None, error: float = 0.01
) -> Experiment:
    """Asks a nearly stretched arm to reach `error` metres farther, and sets its step against the prediction.

    They agree because that error lies almost along the weakest direction. In another pose they need not.
    """
    pose = nearly_stretched(arm) if q is None else inputs.vector(q, "q", arm.names)
    lambdas = inputs.floats(arm.reach * _DAMPINGS if dampings is None else dampings, "dampings").flatten()
    outward = arm.fk(pose)[:3, 3] - arm.shoulder(pose)
    for way in arm.jacobian(pose)[:3, np.flatnonzero(arm.chain["slides"])].T:  # a slide is never weak
        outward -= way * (way @ outward)
    size = inputs.number(error, "error")
    wanted = outward * size / (np.linalg.norm(outward) or 1.0)
    steps = [arm.dls_step(pose, wanted, damping, scaled=True) / arm.scales for damping in lambdas]
    sigma = float(singular_values(arm, pose)[-1])
    measured = np.array([np.linalg.norm(step) for step in steps])
    return Experiment(pose, wanted, sigma, lambdas, measured, abs(size) * filter_factors(sigma, lambdas))


def _position_jacobian(arm: Arm, q: ArrayLike) -> Array:
    return arm.jacobian(q)[..., :3, :] * arm.scales
