"""The record that describes one rigid body. Callers keep an array of them, which a `World` moves."""

from math import inf
from typing import Any

import numpy as np

from ..jit import helper
from ..maths.pose import Pose
from ..maths.rotation import from_quaternion, load_quaternion, store_quaternion, to_quaternion
from ..maths.vector import Array, Vector, load, store, unit

Record = Any  # one element of a structured array

LOOSE = 0  # simulated
FIXED = 1  # immovable by others; it travels at the velocity that the caller gives it, into a trapped block if need be
DRIVEN = 2  # placed by the caller every tick; touches only loose bodies, and with limited strength
ABSENT = 3  # ignored

BOX = 0
BALL = 1  # all three of its `half` are its radius

USUAL = -1.0  # a friction or a bounce that is the world's

FLOOR = -1
NOBODY = -2

BODY = np.dtype(
    [
        ("position", "f8", 3),  # of the centre, m
        ("orientation", "f8", 4),  # w, x, y, z
        ("velocity", "f8", 3),  # m/s
        ("spin", "f8", 3),  # rad/s, in world axes
        ("half", "f8", 3),  # half of each edge, m
        ("mass", "f8"),
        ("kind", "i8"),
        ("group", "i8"),  # a query box passes through the bodies of its own group, unless that is 0
        ("ignores", "i8"),  # the index of one body that this one does not touch
        ("belt", "f8", 3),  # the velocity of its surface, m/s in world axes
        ("friction", "f8"),
        ("bounce", "f8"),
        ("acceleration", "f8", 3),  # of a loose body, as well as gravity, m/s². Changing it wakes the body
        ("pivot", "f8", 3),  # a point on its hinge
        ("axis", "f8", 3),  # the unit direction of its hinge
        ("limits", "f8", 2),  # the least and the greatest `angle`
        ("spring", "f8"),  # Hz: how fast it would swing about an `angle` of 0, with no gravity
        ("angle", "f8"),  # output: how far it has turned about its hinge, by the right hand, rad
        ("impact", "f8"),  # output: the approach speed of its hardest new impact in the last step, m/s
        ("margin", "f8"),  # how far a query box looks beyond its faces, m
        ("shape", "i8"),
        ("role", "i8"),  # what it is to the caller
        ("alive", "?"),  # false for a free place in the caller's pool, which must be ABSENT too
        ("hinged", "?"),  # while loose, it can only turn about a line that is fixed in the world
        ("asleep", "?"),  # output
        ("pushed", "?"),  # output: a driven body bore on it in the last step
    ],
    align=True,
)


def new_bodies(count: int) -> Array:
    """Loose, unturned bodies of unit mass at the origin, yet to be given a size."""
    bodies = np.zeros(count, BODY)
    bodies["orientation"][:, 0] = 1.0
    bodies["ignores"] = NOBODY
    bodies["mass"], bodies["shape"], bodies["alive"] = 1.0, BOX, True
    bodies["friction"] = bodies["bounce"] = USUAL
    return bodies


def set_surface(body: Record, friction: float | None = None, bounce: float | None = None) -> None:
    """None is the world's."""
    body["friction"], body["bounce"] = (USUAL if value is None else value for value in (friction, bounce))


def set_hinge(
    body: Record, pivot: Vector, axis: Vector, limits: tuple[float, float] | None = None, spring: float = 0.0
) -> None:
    """Hang a body, as it is now posed, on a fixed line. The limits and the spring count from that pose."""
    body["hinged"], body["pivot"], body["axis"], body["angle"] = True, pivot, unit(axis), 0.0
    body["limits"], body["spring"] = limits or (-inf, inf), spring


def copied(records: Array) -> Array:
    """`records.copy()` goes field by field, and takes ten times as long."""
    return np.ndarray(records.shape, records.dtype, bytearray(records.tobytes()))


@helper
def body_pose(body: Record) -> Pose:
    return from_quaternion(load_quaternion(body["orientation"])), load(body["position"])


@helper
def place(body: Record, pose: Pose) -> None:
    store_quaternion(body["orientation"], to_quaternion(pose[0]))
    store(body["position"], pose[1])


def pose_of_body(body: Record) -> Pose:
    """`body_pose` in plain floats, which Python handles several times faster than numpy's."""
    return body_pose({"orientation": body["orientation"].tolist(), "position": body["position"].tolist()})
