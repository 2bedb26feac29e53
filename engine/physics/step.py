"""One tick, as a list of phases.

The method is sequential impulses (Catto, "Iterative Dynamics with Temporal Coherence", 2005) in substeps of one sweep
each (Macklin and others, "Small Steps in Physics Simulation", 2019), with speculative contacts.
"""

from ..jit import by_address, inlined, kernel
from .anchors import read_bodies
from .bodies import Record
from .energy import limit_energy
from .islands import bodies_of, find_islands, pairs_of
from .matrices import load_twist, store_twist
from .motion import advance, start_moving, travel, write_body
from .overlap import correct_overlaps
from .pace import EVEN_MASSES, set_pace
from .pairs import drop_parted, renew_pairs
from .review import is_pinched, review_contacts
from .solver import BOUNCE, IMPACT, LOAD, STEP, iterate, refill_budget, sweep, warm_start
from .state import Scratch, WorldState
from .tree import update_tree

# The largest parts compile once, on their own.
_read_bodies, _update_tree, _renew_pairs = by_address(read_bodies), by_address(update_tree), by_address(renew_pairs)
_set_pace, _sweep, _iterate = by_address(set_pace), by_address(sweep), by_address(iterate)


@kernel
def step(state: WorldState, scratch: Scratch) -> None:
    """Advance by a tick. The phases run once, unless an impact sends a body where its contacts do not hold good."""
    bodies, proxies, pairs, tree, header = state.bodies, state.proxies, state.pairs, state.tree, state.header[0]
    for body in bodies:
        body["impact"], body["pushed"] = 0.0, False
    header["elapsed"], finished = 0.0, False
    while not finished:
        seconds = header["tick"] - header["elapsed"]
        moved, awake = _read_bodies(bodies, proxies, tree, header, seconds)
        if moved > 0:
            _update_tree(tree, proxies, header)
            _renew_pairs(bodies, proxies, pairs, tree, header, seconds)
            drop_parted(proxies, pairs, header)
        elif awake == 0:
            return
        island_count, body_count = find_islands(state, scratch)
        islands, moving, slots = scratch.islands[:island_count], scratch.moving[:body_count], scratch.slots

        beats = _set_pace(bodies, proxies, pairs, moving, slots, islands, header)
        beat, taken, strayed = seconds / beats, 0, False
        for island in islands:
            for n in bodies_of(island):
                start_moving(bodies[moving[n]], proxies[moving[n]], island, header, seconds)
            warm_start(proxies, pairs, slots, island, header)
        while taken < beats and not strayed:
            refill_budget(header, beat)
            for island in islands:
                strayed |= _take_substeps(state, scratch, island, taken * beat)
            taken += 1
        finished, seconds = taken == beats, taken * beat

        travellers = moving[islands[-1]["end_body"] if island_count else 0 :]
        for index in travellers:
            travel(proxies[index], seconds)
            write_body(bodies[index], proxies[index], header, seconds)
        for island in islands:
            _finish(state, scratch, island, seconds)
        header["elapsed"] += seconds


@inlined
def _take_substeps(state: WorldState, scratch: Scratch, island: Record, seconds: float) -> bool:
    """Solve and move an island through the beat that starts at `seconds`. True if a body has strayed."""
    proxies, pairs, slots, tuning, strayed = state.proxies, state.pairs, scratch.slots, state.header[0], False
    for _ in range(island["substeps"]):
        if island["carried"]:
            for n in pairs_of(island):
                if pairs[slots[n]]["carried"]:
                    travel(proxies[pairs[slots[n]]["b"]], seconds)
        if island["first_pair"] < island["end_pair"]:
            struck, error = _sweep(proxies, pairs, slots, island, tuning, STEP)
            if struck or error > tuning["load_tolerance"]:
                _iterate(proxies, pairs, slots, scratch.iterates, island, tuning, IMPACT if struck else LOAD)
        seconds += island["substep"]
        for n in bodies_of(island):
            strayed |= advance(proxies[scratch.moving[n]], island, tuning, seconds)
    return strayed


@inlined
def _finish(state: WorldState, scratch: Scratch, island: Record, seconds: float) -> None:
    """What follows an island's run of substeps."""
    bodies, proxies, pairs, tuning = state.bodies, state.proxies, state.pairs, state.header[0]
    moving, slots = scratch.moving, scratch.slots
    for n in bodies_of(island):  # there is no next substep to look ahead to
        store_twist(proxies[moving[n]]["velocity"], load_twist(proxies[moving[n]]["last_velocity"]))
    struck = review_contacts(bodies, proxies, pairs, slots, island, tuning)
    if struck and island["bounce"] > 0.0 and not is_pinched(proxies, pairs, slots, island):
        _iterate(proxies, pairs, slots, scratch.iterates, island, tuning, BOUNCE)
    if struck or island["coarsened"] or island["mass_ratio"] > EVEN_MASSES:
        limit_energy(bodies, proxies, moving, island, tuning, seconds)
    correct_overlaps(proxies, pairs, slots, scratch.solid_slots, island, tuning, seconds)
    for n in bodies_of(island):
        write_body(bodies[moving[n]], proxies[moving[n]], tuning, seconds)
