"""A fan blows on the blocks in a cylinder in front of it, unless a solid shelters them."""

from ...jit import by_address, helper
from ...maths.pose import Pose, unapply
from ...maths.vector import Array, add_scaled, load, scale, store
from ...physics.bodies import LOOSE, Record
from ...physics.probe import cast_ray

_DRAG = 3.0  # a second, on a plain block: without it, one would bob for ever over a fan that points up
_HOUSING = 0.01  # of its reach: a solid this near its face is what it is mounted on

_cast_ray = by_address(cast_ray)


@helper
def blow(toy: Record, face: Pose, block: Record, weight: float, solids: Array) -> None:
    radius, reach, way, centre = toy["half"][0], toy["half"][1], face[0][0], load(block["position"])
    x, y, z = unapply(face, centre)
    if block["kind"] != LOOSE or not 0.0 < x < reach or y * y + z * z > radius * radius:
        return
    distance, shelter = _cast_ray(solids, centre, scale(way, -1.0), 0)
    if shelter < 0 or distance > x - _HOUSING * reach:
        velocity = load(block["velocity"])
        push = add_scaled(scale(way, toy["strength"] * (1.0 - x / reach)), velocity, -_DRAG)
        store(block["acceleration"], add_scaled(load(block["acceleration"]), push, 1.0 / weight))
