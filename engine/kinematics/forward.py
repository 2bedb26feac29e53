"""Poses, Jacobians and linear maps for Python callers. A kernel returns False if it was given an unusable number."""

from ..jit import helper
from ..maths.pose import store_pose
from ..maths.twist import load_twist, store_twist, velocity_at
from ..maths.vector import ZERO, Array, store
from .chain import flat_kernel, link_frame

LARGEST = 1e9  # beyond this an angle has too few digits left


@helper
def usable(values: Array) -> bool:
    good = True
    for index in range(len(values)):
        good &= abs(values[index]) <= LARGEST  # false for a NaN
    return good


@flat_kernel
def fill_tip(chain: Array, q: Array, out: Array) -> bool:
    """The commonest call, with the fewest arguments to unpack: `q` is (n,) and `out` (4, 4). It checks n too."""
    last = chain[len(chain) - 1]
    if len(q) != last["first"] + (3 if last["length"] else 1):
        return False
    store_pose(out, link_frame(chain, q, len(chain) + 1, 1.0, None))
    return usable(q)


@flat_kernel
def fill_poses(chain: Array, q: Array, link: int, along: float, out: Array) -> bool:
    """`q` is (m, n) and `out` (m, 4, 4)."""
    good = True
    for row in range(len(q)):
        good &= usable(q[row])
        store_pose(out[row], link_frame(chain, q[row], link, along, None))
    return good


@flat_kernel
def fill_jacobians(chain: Array, q: Array, link: int, along: float, out: Array) -> bool:
    """`q` is (m, n) and `out` (m, n, 6): each Jacobian transposed."""
    good = True
    for row in range(len(q)):
        good &= usable(q[row])
        columns = out[row]
        for index in range(len(columns)):
            store_twist(columns[index], (ZERO, ZERO))
        point = link_frame(chain, q[row], link, along, columns)[1]
        for index in range(len(columns)):
            twist = load_twist(columns[index])
            store_twist(columns[index], (velocity_at(twist, point), twist[1]))
    return good


@flat_kernel
def fill_points(chain: Array, q: Array, links: Array, alongs: Array, out: Array) -> bool:
    """`q` is (m, n), and `out` (m, k, 3) takes the origin of each of k sections."""
    good = True
    for row in range(len(q)):
        good &= usable(q[row])
        for k in range(len(links)):
            store(out[row, k], link_frame(chain, q[row], links[k], alongs[k], None)[1])
    return good


@flat_kernel
def fill_products(matrix: Array, values: Array, out: Array) -> bool:
    """`out` = `values` (m, n) times the transpose of `matrix`, which has nothing beyond two places off its diagonal."""
    good, n = True, len(matrix)
    for row in range(len(values)):
        good &= usable(values[row])
        for i in range(n):
            total = 0.0
            for j in range(max(0, i - 2), min(n, i + 3)):
                total += matrix[i, j] * values[row, j]
            out[row, i] = total
    return good
