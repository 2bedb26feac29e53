"""Bodies on a fixed hinge.

The solver sees one as a body of endless mass at the hinge that can turn only about it, so a hinge never stretches.
Its limits are contacts with the fixed world, like a stop under each end of a seesaw.
"""

from math import pi, sqrt

from ..jit import by_address, helper, inner_kernel
from ..maths.rotation import rotate, unrotate
from ..maths.vector import ZERO, Vector, add, add_scaled, cross, dot, length, load, scale, store, sub
from .bodies import Record
from .manifold import Manifold
from .matrices import frame_about, load_matrix, load_row, store_matrix, store_twist, times

DAMPING = 0.3  # per second: the bearing's friction, which takes 7 s to cut a swing to a third
MOST_SPRING = 20.0  # Hz: a spring acts once a tick, so one twice as stiff would be unstable at 120 ticks a second

HUB = 1.0 / 3.0  # of its reach: this near its hinge it passes through solids, so that it can be mounted on one


@inner_kernel
def _hang(body: Record, proxy: Record) -> None:
    """Turn the proxy of a free body into that of a hinged one, which keeps its angular momentum about the hinge."""
    axis, centre, axes = load(body["axis"]), load(proxy["centre"]), load_matrix(proxy["axes"])
    origin = add_scaled(load(body["pivot"]), axis, dot(sub(centre, load(body["pivot"])), axis))
    arm, own = sub(centre, origin), rotate(axes, times(unrotate(axes, axis), load(proxy["inertia"])))
    inertia = dot(own, axis) + dot(arm, arm)
    spin = scale(axis, (dot(own, load(body["spin"])) + dot(cross(arm, load(body["velocity"])), axis)) / inertia)
    store(body["spin"], spin)
    store(body["velocity"], cross(spin, arm))
    store(proxy["origin"], origin)
    store(proxy["course"], ZERO)
    store(proxy["inertia"], (inertia, inertia, inertia))
    store_twist(proxy["velocity"], (ZERO, spin))
    row = scale(axis, 1.0 / (inertia * body["mass"]))
    store_matrix(proxy["inverse_inertia"], (scale(row, axis[0]), scale(row, axis[1]), scale(row, axis[2])))
    proxy["inverse_mass"], proxy["angle"] = 0.0, body["angle"]
    proxy["radius"] = proxy["reach"] = proxy["radius"] + length(arm)


@inner_kernel
def _angular_pull(body: Record, proxy: Record, gravity: Vector, seconds: float) -> Vector:
    """Its angular acceleration by gravity and its spring, half way through the next `seconds`, which keeps energy."""
    axis, arm = load(body["axis"]), sub(load(body["position"]), load(proxy["origin"]))
    ahead = 0.5 * seconds * dot(load_row(proxy["velocity"], 1), axis)
    arm = scale(add_scaled(arm, cross(axis, arm), ahead), 1.0 / sqrt(1.0 + ahead * ahead))
    rate = 2.0 * pi * min(body["spring"], MOST_SPRING)
    return scale(axis, dot(cross(arm, gravity), axis) / proxy["inertia"][0] - rate * rate * (body["angle"] + ahead))


@helper
def angle_reached(body: Record, proxy: Record) -> float:
    return float(proxy["angle"] + dot(load_row(proxy["shift"], 1), load(body["axis"])))


@inner_kernel
def _stops(body: Record, proxy: Record, margin: float) -> Manifold:
    """A point on one side of the hinge for each limit that is nearer than `margin`."""
    _, across, normal = frame_about(load(body["axis"]))
    origin, reach = load(proxy["origin"]), proxy["reach"]
    low, high = (proxy["angle"] - body["limits"][0]) * reach, (body["limits"][1] - proxy["angle"]) * reach
    arm = scale(across, reach if low < high else -reach)
    points, gaps = (add(origin, arm), sub(origin, arm), ZERO, ZERO), (min(low, high), max(low, high), 0.0, 0.0)
    return int(low < margin) + int(high < margin), normal, points, gaps


@inner_kernel
def _outside_hub(body: Record, proxy: Record, manifold: Manifold) -> Manifold:
    """A manifold with a solid, without its points near the hinge."""
    count, normal, points, gaps = manifold
    axis, (axes, half) = load(body["axis"]), (load_matrix(proxy["axes"]), load(proxy["half"]))
    along = times(unrotate(axes, axis), half)
    arm = sub(load(proxy["centre"]), load(proxy["origin"]))
    reach = sqrt(max(dot(half, half) - dot(along, along), 0.0)) + length(arm)
    kept, kept_points, kept_gaps = 0, points, gaps
    for k in range(count - 1, -1, -1):
        if length(cross(sub(points[k], load(proxy["origin"])), axis)) > HUB * reach:
            kept += 1
            kept_points = points[k], kept_points[0], kept_points[1], kept_points[2]
            kept_gaps = gaps[k], kept_gaps[0], kept_gaps[1], kept_gaps[2]
    return kept, normal, kept_points, kept_gaps


# A world that has no hinge never compiles these.
hang, angular_pull = by_address(_hang), by_address(_angular_pull)
stops, outside_hub = by_address(_stops), by_address(_outside_hub)
