"""One tick, as a list of phases.

The method is sequential impulses (Catto, "Iterative Dynamics with Temporal Coherence", 2005) in substeps of one sweep
each (Macklin and others, "Small Steps in Physics Simulation", 2019), with speculative contacts.
"""

from ..jit import by_address, helper, kernel
from ..maths.vector import Array
from .energy import limit_energy
from .islands import find_islands
from .matrices import load_twist, store_twist
from .motion import advance, read_bodies, start_moving, write_body
from .overlap import correct_overlaps
from .pairs import drop_parted, renew_pairs
from .review import is_pinched, review_contacts
from .solver import BOUNCE, EVEN_MASSES, IMPACT, LOAD, STEP, iterate, refill_budget, sweep, warm_start
from .state import Scratch, WorldState
from .tree import update_tree

# The largest parts compile once, on their own.
_read_bodies, _update_tree, _renew_pairs = by_address(read_bodies), by_address(update_tree), by_address(renew_pairs)
_sweep, _iterate = by_address(sweep), by_address(iterate)


@kernel
def step(state: WorldState, scratch: Scratch) -> None:
    """Advance by a tick. The phases run once, unless an impact sends a body where its contacts do not hold good."""
    bodies, proxies, pairs, tree, header = state.bodies, state.proxies, state.pairs, state.tree, state.header[0]
    for body in bodies:
        body["impact"], body["pushed"] = 0.0, False
    substeps = header["substeps"]
    while substeps > 0:
        seconds = substeps * header["substep"]
        moved, awake = _read_bodies(bodies, proxies, tree, header, seconds)
        if moved > 0:
            _update_tree(tree, proxies, header)
            _renew_pairs(bodies, proxies, pairs, tree, header, seconds)
            drop_parted(proxies, pairs, header)
        elif awake == 0:
            return
        island_count, body_count = find_islands(state, scratch)
        islands, moving, slots = scratch.islands[:island_count], scratch.moving[:body_count], scratch.slots

        for index in moving:
            start_moving(bodies[index], proxies[index], header, seconds)
        for island in islands:
            warm_start(proxies, pairs, slots, island, header)
        taken = _take_substeps(state, scratch, islands, moving, substeps)
        substeps, seconds = substeps - taken, taken * header["substep"]

        for island in islands:
            struck = review_contacts(bodies, proxies, pairs, slots, island, header)
            if struck and island["bounce"] > 0.0 and not is_pinched(proxies, pairs, slots, island):
                _iterate(proxies, pairs, slots, scratch.iterates, island, header, BOUNCE)
            if struck or island["mass_ratio"] > EVEN_MASSES:
                limit_energy(bodies, proxies, moving, island, header, seconds)
            correct_overlaps(proxies, pairs, slots, island, header, seconds)
        for index in moving:
            write_body(bodies[index], proxies[index], header, seconds)


@helper
def _take_substeps(state: WorldState, scratch: Scratch, islands: Array, moving: Array, most: int) -> int:
    """Solve and move, `most` times or until a body strays. Returns how many times."""
    proxies, pairs, slots, tuning = state.proxies, state.pairs, scratch.slots, state.header[0]
    taken, strayed = 0, False
    while taken < most and not strayed:
        taken += 1
        refill_budget(tuning)
        for island in islands:
            struck, error = _sweep(proxies, pairs, slots, island, tuning, STEP)
            if struck or error > tuning["load_tolerance"]:
                _iterate(proxies, pairs, slots, scratch.iterates, island, tuning, IMPACT if struck else LOAD)
        for index in moving:
            strayed |= advance(proxies[index], tuning, taken * tuning["substep"])
    for index in moving:  # there is no next substep to look ahead to
        store_twist(proxies[index]["velocity"], load_twist(proxies[index]["last_velocity"]))
    return taken
