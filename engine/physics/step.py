"""One tick, as a list of phases."""

from ..jit import helper, kernel
from ..maths.vector import Array, add_scaled, length, load, store
from .bodies import FLOOR, LOOSE, Record
from .islands import sleep_and_wake
from .motion import advance, read_bodies, write_body
from .pairs import drop_parted, renew_pairs
from .patch import apply_impulse, carried
from .solver import ease_apart, seat, sweep_pairs, tire
from .state import END, load_twist, store_twist
from .tree import refit, regroup

REGROUP_AFTER = 64  # refits of the tree
# Extra sweeps let a blow feel the floor through the stack that it lands on. A crowd has fewer: no one blow shows.
_MOST_SWEEPS = 32
_LEAST_SWEEPS = 6
_PAIR_SOLVES = 320  # the budget for one blow


@kernel
def step(bodies: Array, movers: Array, pairs: Array, tree: Array, lists: Array, ledgers: Array, tunings: Array) -> bool:
    """Advance by a tick. Returns False if it has stopped for want of pairs: add some, and call it again to finish.

    A tick is usually one stretch of substeps on one set of contacts. A violent one is several.
    """
    ledger, tuning = ledgers[0], tunings[0]
    if ledger["substeps_left"] == 0:
        ledger["substeps_left"] = tuning["substeps"]
        for index in range(len(bodies)):
            bodies[index]["impact"] = 0.0

    while ledger["substeps_left"] > 0:
        seconds = ledger["substeps_left"] * tuning["substep"]
        moved, awake = read_bodies(bodies, movers, tree, tuning, seconds)
        if moved == 0 and awake == 0:
            ledger["substeps_left"] = 0
            break
        if moved > 0:
            ledger["tree_age"] += 1
            if ledger["tree_age"] > REGROUP_AFTER:
                ledger["tree_age"] = 0
                regroup(tree, movers)
            refit(tree)
            if not renew_pairs(movers, pairs, tree, ledger, tuning, seconds):
                return False
            awake += drop_parted(movers, pairs, ledger)
        if awake > 0 and tuning["sleep"]:
            sleep_and_wake(bodies, movers, pairs, tuning)

        moving, slots = lists[: len(bodies)], lists[len(bodies) :]
        moving = moving[: _start_movers(bodies, movers, moving, tuning)]
        slots = slots[: _start_pairs(movers, pairs, moving, slots, tuning)]
        sweeps = min(_PAIR_SOLVES // max(len(slots), 1), _MOST_SWEEPS)
        taken, strayed = 0, False
        while taken < ledger["substeps_left"] and not strayed:
            taken += 1
            if sweep_pairs(movers, pairs, slots, tuning, False, 0.0) and sweeps >= _LEAST_SWEEPS:
                _spread_blows(movers, pairs, moving, slots, tuning, sweeps, 0.0)
            for index in moving:
                strayed |= advance(movers[index], tuning, taken * tuning["substep"])
        ledger["substeps_left"] -= taken
        seconds = taken * tuning["substep"]

        for index in moving:  # there is no next substep to look ahead to
            store_twist(movers[index]["speed"], load_twist(movers[index]["last_speed"]))
        struck = _finish_pairs(bodies, movers, pairs, slots, tuning, seconds)
        if struck and tuning["bounce"] > 0.0:
            _spread_blows(movers, pairs, moving, slots, tuning, max(sweeps, _LEAST_SWEEPS), tuning["bounce"])
        for index in moving:
            write_body(bodies[index], movers[index], tuning, seconds)
    return True


@helper
def _start_movers(bodies: Array, movers: Array, moving: Array, tuning: Record) -> int:
    """List the bodies that will move, and give the loose ones their first substep of gravity."""
    count = 0
    for index in range(len(bodies)):
        mover = movers[index]
        falls = mover["kind"] == LOOSE and not bodies[index]["asleep"]
        if falls or mover["travelling"]:
            moving[count], mover["held"] = index, False
            count += 1
            store_twist(mover["last_speed"], load_twist(mover["speed"]))
        if falls:
            mover["speed"][0, 2] -= tuning["gravity"] * tuning["substep"]
    return count


@helper
def _start_pairs(movers: Array, pairs: Array, moving: Array, slots: Array, tuning: Record) -> int:
    """List the moving bodies' pairs, always in the same order, and warm start them with their last impulses."""
    count = 0
    for index in moving:
        a = movers[index]
        slot = a["first_pair"]
        while slot != END:
            pair = pairs[slot]
            b = movers[pair["b"]]
            apply_impulse(pair, a, b, a["speed"], b["speed"], carried(pair))
            seat(pair, a, b, tuning)
            slots[count], pair["impact"], slot = slot, 0.0, pair["next"]
            count += 1
    return count


@helper
def _finish_pairs(bodies: Array, movers: Array, pairs: Array, slots: Array, tuning: Record, seconds: float) -> bool:
    """Ease overlaps and report impacts. True if there was one."""
    struck = False
    for slot in slots:
        pair = pairs[slot]
        a, b = movers[pair["a"]], movers[pair["b"]]
        if length((0.0, pair["grip"][1], pair["grip"][2])) < 0.99 * tuning["friction"] * pair["push"][0]:
            a["held"] = b["held"] = True
        if pair["driven"]:
            tire(pair, a, tuning)
        else:
            ease_apart(pair, a, b, tuning, seconds)
        if pair["impact"] > 0.0:
            struck = True
            for index in (pair["a"], pair["b"]):
                if index != FLOOR:
                    bodies[index]["impact"] = max(bodies[index]["impact"], pair["impact"])
    return struck


@helper
def _spread_blows(
    movers: Array, pairs: Array, moving: Array, slots: Array, tuning: Record, sweeps: int, bounce: float
) -> None:
    """Make extra sweeps. A blow happens once, so what they do is kept out of the next substep's warm start."""
    for slot in slots:
        store_twist(pairs[slot]["kept"], (load(pairs[slot]["push"]), load(pairs[slot]["grip"])))
    _add_speeds_to_last(movers, moving, -1.0)
    for _ in range(sweeps):
        sweep_pairs(movers, pairs, slots, tuning, True, bounce)
    _add_speeds_to_last(movers, moving, 1.0)
    for slot in slots:
        push, grip = load_twist(pairs[slot]["kept"])
        store(pairs[slot]["push"], push)
        store(pairs[slot]["grip"], grip)


@helper
def _add_speeds_to_last(movers: Array, moving: Array, sign: float) -> None:
    for index in moving:
        mover = movers[index]
        if mover["kind"] == LOOSE:
            (velocity, spin), last = load_twist(mover["speed"]), load_twist(mover["last_speed"])
            store_twist(mover["last_speed"], (add_scaled(last[0], velocity, sign), add_scaled(last[1], spin, sign)))
