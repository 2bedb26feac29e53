"""Restitution, by Newton's rule: a point leaves at a share of the speed at which it arrived.

With friction, or several points at once, that rule can add energy. So a bounce is scaled down to what the island lost.
"""

from math import sqrt

from ..jit import helper
from ..maths.vector import Array, lerp, load, sub
from .bodies import Record
from .matrices import load_twist, store_twist
from .motion import kinetic_energy
from .solver import BOUNCE, iterate, pairs_of
from .state import Scratch, WorldState


@helper
def bounce(state: WorldState, scratch: Scratch, island: Record) -> None:
    """Each body's `last_velocity` must be its velocity, which this changes."""
    struck = powered = False
    for n in pairs_of(island):
        pair = state.pairs[scratch.slots[n]]
        struck |= pair["impact"] > 0.0
        powered |= pair["bore"] and state.proxies[pair["b"]]["travelling"]
    if not struck:
        return
    iterate(state.proxies, state.pairs, scratch.slots, scratch.iterates, island, state.header[0], BOUNCE)
    if not powered:  # a belt, a platform or an arm does add energy
        members = scratch.moving[island["first_body"] : island["end_body"]]
        share = _affordable_share(state, members)
        for index in members:
            proxy = state.proxies[index]
            before, after = load_twist(proxy["last_velocity"]), load_twist(proxy["velocity"])
            store_twist(proxy["velocity"], (lerp(before[0], after[0], share), lerp(before[1], after[1], share)))


@helper
def _affordable_share(state: WorldState, members: Array) -> float:
    """The largest share s of the bounce that leaves no more energy than the bodies had: it adds a s² + b s."""
    a = b = lost = 0.0
    for index in members:
        body, proxy = state.bodies[index], state.proxies[index]
        before, after = load_twist(proxy["last_velocity"]), load_twist(proxy["velocity"])
        energy = kinetic_energy(proxy, before)
        of_change = kinetic_energy(proxy, (sub(after[0], before[0]), sub(after[1], before[1])))
        fall = body["position"][2] - proxy["centre"][2] - proxy["shift"][0, 2]
        lost += kinetic_energy(proxy, (load(body["velocity"]), load(body["spin"]))) - energy
        lost += body["mass"] * state.header[0]["gravity"] * fall
        a, b = a + of_change, b + kinetic_energy(proxy, after) - energy - of_change
    lost = max(lost, 0.0)
    return 1.0 if a + b <= lost or a == 0.0 else (sqrt(b * b + 4.0 * a * lost) - b) / (2.0 * a)
