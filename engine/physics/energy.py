"""Keeps an island from gaining energy.

Newton's rule of restitution can add some, with friction or at several points, and so can sweeps that stop short.
"""

from math import sqrt

from ..jit import helper
from ..maths.vector import Array, dot, lerp, load, scale, sub
from .bodies import Record
from .hinge import angle_reached
from .islands import bodies_of
from .matrices import load_row, load_twist, store_twist
from .motion import kinetic_energy, velocity_of


@helper
def _work(body: Record, proxy: Record) -> float:
    """Of gravity and the other pulls, from the body's pose to its proxy's."""
    linear, angular = load_twist(proxy["pull"])
    if proxy["hinged"]:
        torque = body["mass"] * proxy["inertia"][0] * dot(angular, load(body["axis"]))
        return float(torque * (angle_reached(body, proxy) - body["angle"]))
    back = sub(sub(load(body["position"]), load(proxy["centre"])), load_row(proxy["shift"], 0))
    return -dot(scale(linear, body["mass"]), back)


@helper
def limit_energy(bodies: Array, proxies: Array, moving: Array, island: Record, tuning: Record, seconds: float) -> None:
    """Scale the bounce down to the energy that the island has lost. If it has gained some even so, slow all of it.

    A body still has the pose and velocity of `seconds` ago. Its proxy has those before the bounce, and after it.
    """
    kinetic = available = a = b = 0.0  # a share s of the bounce adds a s² + b s
    for n in bodies_of(island):
        body, proxy = bodies[moving[n]], proxies[moving[n]]
        before, after = load_twist(proxy["last_velocity"]), load_twist(proxy["velocity"])
        energy = kinetic_energy(proxy, before)
        of_change = kinetic_energy(proxy, (sub(after[0], before[0]), sub(after[1], before[1])))
        available += kinetic_energy(proxy, velocity_of(body, proxy))
        available += _work(body, proxy)
        kinetic, a, b = kinetic + energy, a + of_change, b + kinetic_energy(proxy, after) - energy - of_change

    kick = 2.0 * island["surface_speed"]  # the most speed that a moving surface can add
    available += kick * (sqrt(2.0 * island["mass"] * max(available, 0.0)) + 0.5 * island["mass"] * kick)
    spare, speed = max(available - kinetic, 0.0), tuning["impact_speed"]
    share = 1.0 if a + b <= spare or a == 0.0 else (sqrt(b * b + 4.0 * a * spare) - b) / (2.0 * a)
    available += island["mass"] * speed * (0.5 * speed + abs(tuning["gravity"]) * seconds)  # for parting overlaps
    kept = 1.0 if kinetic <= max(available, 0.0) else sqrt(max(available, 0.0) / kinetic)
    for n in bodies_of(island):
        proxy = proxies[moving[n]]
        before, after = load_twist(proxy["last_velocity"]), load_twist(proxy["velocity"])
        velocity, spin = lerp(before[0], after[0], share), lerp(before[1], after[1], share)
        store_twist(proxy["velocity"], (scale(velocity, kept), scale(spin, kept)))
