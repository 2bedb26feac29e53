"""One tick, as a list of phases.

The method is sequential impulses (Catto, "Iterative Dynamics with Temporal Coherence", 2005) in substeps of one sweep
each (Macklin and others, "Small Steps in Physics Simulation", 2019), with speculative contacts.
"""

from ..jit import helper, kernel
from ..maths.vector import Array, length
from .bodies import FLOOR, LOOSE, Record
from .bounce import bounce
from .contact import adjust_effort
from .islands import find_islands
from .matrices import load_twist, store_twist
from .motion import advance, read_bodies, write_body
from .overlap import correct_overlaps
from .pairs import drop_parted, renew_pairs
from .solver import pairs_of, solve_island, warm_start
from .state import Scratch, WorldState
from .tree import update_tree


@kernel
def step(state: WorldState, scratch: Scratch) -> None:
    """Advance by a tick. The phases run once, unless an impact sends a body where its contacts do not hold good."""
    bodies, proxies, pairs, tree, header = state.bodies, state.proxies, state.pairs, state.tree, state.header[0]
    for body in bodies:
        body["impact"], body["pushed"] = 0.0, False
    substeps = header["substeps"]
    while substeps > 0:
        seconds = substeps * header["substep"]
        moved, awake = read_bodies(bodies, proxies, tree, header, seconds)
        if moved > 0:
            update_tree(tree, proxies, header)
            renew_pairs(proxies, pairs, tree, header, seconds)
            drop_parted(proxies, pairs, header)
        elif awake == 0:
            return
        island_count, body_count = find_islands(state, scratch)
        islands, moving, slots = scratch.islands[:island_count], scratch.moving[:body_count], scratch.slots

        _apply_gravity(proxies, moving, header)
        for island in islands:
            warm_start(proxies, pairs, slots, island, header)
        taken = _take_substeps(state, scratch, islands, moving, substeps)
        substeps, seconds = substeps - taken, taken * header["substep"]

        for island in islands:
            _review_contacts(state, scratch, island)
            correct_overlaps(proxies, pairs, slots, island, header, seconds)
            if header["bounce"] > 0.0:
                bounce(state, scratch, island)
        for index in moving:
            write_body(bodies[index], proxies[index], header, seconds)


@helper
def _apply_gravity(proxies: Array, moving: Array, tuning: Record) -> None:
    """For the first substep. `advance` repeats it for the others."""
    for index in moving:
        proxy = proxies[index]
        proxy["sticking"] = False
        store_twist(proxy["last_velocity"], load_twist(proxy["velocity"]))
        if proxy["kind"] == LOOSE:
            proxy["velocity"][0, 2] -= tuning["gravity"] * tuning["substep"]


@helper
def _take_substeps(state: WorldState, scratch: Scratch, islands: Array, moving: Array, most: int) -> int:
    """Solve and move, `most` times or until a body strays. Returns how many times."""
    proxies, tuning = state.proxies, state.header[0]
    taken, strayed = 0, False
    while taken < most and not strayed:
        taken += 1
        for island in islands:
            solve_island(proxies, state.pairs, scratch.slots, scratch.iterates, island, tuning)
        for index in moving:
            strayed |= advance(proxies[index], tuning, taken * tuning["substep"])
    for index in moving:  # there is no next substep to look ahead to
        store_twist(proxies[index]["velocity"], load_twist(proxies[index]["last_velocity"]))
    return taken


@helper
def _review_contacts(state: WorldState, scratch: Scratch, island: Record) -> None:
    """Note which bodies stick and which were struck, and let moving bodies ease off trapped ones."""
    tuning = state.header[0]
    for n in pairs_of(island):
        pair = state.pairs[scratch.slots[n]]
        a, b = state.proxies[pair["a"]], state.proxies[pair["b"]]
        friction = length((0.0, pair["friction_impulse"][1], pair["friction_impulse"][2]))
        if friction < 0.99 * tuning["friction"] * pair["normal_impulse"][0]:
            a["sticking"] = b["sticking"] = True
        if pair["limited"]:
            state.bodies[pair["a"]]["pushed"] |= pair["driven"] and pair["bore"]
            adjust_effort(pair, a, island, tuning)
        for index in (pair["a"], pair["b"]):
            if pair["impact"] > 0.0 and index != FLOOR:
                state.bodies[index]["impact"] = max(state.bodies[index]["impact"], pair["impact"])
