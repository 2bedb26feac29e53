"""The transmission of a soft arm: tendons, the motors that wind them, and their encoders.

A tendon at the angle δ round its segment changes length by Dl - Dx cos δ - Dy sin δ, and its motor turns by minus
that over the spool's radius. Values come three to a segment, in the order of `q`; a hinge is its own motor. Every
method also takes a batch of rows.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kinematics.forward import fill_products
from ..maths.trig import sincos
from ..maths.vector import Array, cross, dot, scale
from . import inputs
from .arm_file import ArmFile
from .geometry import DEGREE
from .linkage import Linkage


class Transmission(NamedTuple):
    to_motors: Array  # (n, n) ∂θ/∂q, whose transpose is B
    from_motors: Array  # its inverse
    to_torques: Array  # (η B)⁻¹
    rest: Array  # (n,) each tendon's length in the zero pose
    paid_out: Array  # (n,) its change of length for a radian of its motor
    angles: Array  # (n,) its place round the section
    names: list[str]


def _transmission(file: ArmFile) -> Transmission:
    if not file.segment:
        raise InputError(f"{file.name} has no tendons: only an arm with soft segments has")
    hinges = len(file.joint)
    n = hinges + 3 * len(file.segment)
    to_motors, from_motors, rest, paid_out = np.eye(n), np.eye(n), np.zeros(n), np.ones(n)
    angles = np.array([0.0] * hinges + [angle for segment in file.segment for angle in segment.tendons]) * DEGREE
    for index, segment in enumerate(file.segment):
        block, spool = slice(hinges + 3 * index, hinges + 3 * index + 3), segment.spool / 1000
        turns = map(sincos, angles[block].tolist())
        a, b, c = (scale((cosine, sine, -1.0), 1 / spool) for sine, cosine in turns)
        to_motors[block, block] = a, b, c
        from_motors[block, block] = np.array([cross(b, c), cross(c, a), cross(a, b)]).T / dot(a, cross(b, c))
        rest[block], paid_out[block] = segment.length / 1000, -spool
    to_torques = np.ascontiguousarray(from_motors.T) / file.efficiency
    return Transmission(to_motors, from_motors, to_torques, rest, paid_out, angles, [f"M{k + 1}" for k in range(n)])


class TendonLinkage(Linkage):
    @cached_property
    def transmission(self) -> Transmission:
        return _transmission(self.file)

    def motor_angles(self, q: ArrayLike) -> Array:
        """In radians; a positive angle pulls its tendon."""
        return _product(self.transmission.to_motors, q, "q", self.names)

    def motor_rates(self, rates: ArrayLike) -> Array:
        """The motors' speeds for these speeds of the coordinates. The map is linear, so the pose does not matter."""
        return _product(self.transmission.to_motors, rates, "rates", self.names)

    def from_motor_angles(self, angles: ArrayLike) -> Array:
        """The exact inverse of `motor_angles`, and so of `motor_rates` too."""
        return _product(self.transmission.from_motors, angles, "angles", self.transmission.names)

    def encoder_angles(self, q: ArrayLike) -> Array:
        """What the motors report, which on some arms has the opposite sign."""
        return self.file.encoder_sign * self.motor_angles(q)

    def from_encoder_angles(self, angles: ArrayLike) -> Array:
        return self.file.encoder_sign * self.from_motor_angles(angles)

    def tendon_lengths(self, q: ArrayLike) -> Array:
        """Each tendon's length within its own segment, in metres."""
        return self.transmission.rest + self.transmission.paid_out * self.motor_angles(q)

    def from_tendon_lengths(self, lengths: ArrayLike) -> Array:
        drive = self.transmission
        changes = inputs.vector(lengths, "lengths", drive.names, batch=True) - drive.rest
        return self.from_motor_angles(changes / drive.paid_out)

    def motor_torques(self, tau: ArrayLike) -> Array:
        """The torques u to command, in N m, so that the force delivered, B η u, is the generalised force `tau`."""
        return _product(self.transmission.to_torques, tau, "tau", self.names)

    def torques_for_force(self, q: ArrayLike, force: ArrayLike, s: float | None = None) -> Array:
        """The motor torques with which the tip, or the section at `s`, pushes with `force` newtons: τ = Jᵀ f."""
        x, y, z = inputs.vector(force, "force")
        jacobian = self.jacobian(q, s)
        return self.motor_torques(jacobian[..., 0, :] * x + jacobian[..., 1, :] * y + jacobian[..., 2, :] * z)


def _product(matrix: Array, values: ArrayLike, name: str, parts: list[str]) -> Array:
    rows = inputs.shaped(values, name, parts, batch=True)
    out = np.empty(rows.shape)
    if not fill_products(matrix, rows.reshape(-1, len(parts)), out.reshape(-1, len(parts))):
        raise inputs.not_finite(rows, name)
    return out
