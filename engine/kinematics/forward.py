"""Poses and Jacobians for Python callers. Each kernel says whether its joint values were all usable."""

from ..jit import helper, kernel
from ..maths.pose import store_pose
from ..maths.twist import load_twist, store_twist, velocity_at
from ..maths.vector import ZERO, Array
from .chain import link_frame

LARGEST = 1e9  # beyond this an angle has no usable digits left


@helper
def usable(values: Array) -> bool:
    good = True
    for index in range(len(values)):
        good &= abs(values[index]) <= LARGEST  # false for a NaN
    return good


@kernel
def fill_poses(chain: Array, q: Array, link: int, along: float, out: Array) -> bool:
    """`q` is (m, n) and `out` (m, 4, 4)."""
    for row in range(len(q)):
        if not usable(q[row]):
            return False
        store_pose(out[row], link_frame(chain, q[row], link, along, None))
    return True


@kernel
def fill_jacobians(chain: Array, q: Array, link: int, along: float, out: Array) -> bool:
    """`q` is (m, n) and `out` (m, n, 6): each Jacobian transposed."""
    for row in range(len(q)):
        if not usable(q[row]):
            return False
        columns = out[row]
        for index in range(len(columns)):
            store_twist(columns[index], (ZERO, ZERO))
        point = link_frame(chain, q[row], link, along, columns)[1]
        for index in range(len(columns)):
            twist = load_twist(columns[index])
            store_twist(columns[index], (velocity_at(twist, point), twist[1]))
    return True
