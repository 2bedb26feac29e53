"""An island's contact impulses in one substep, by projected Gauss-Seidel, warm started from the substep before.

One sweep is enough for most substeps. After an impact, and where heavy bodies rest on light ones, more follow, with
Nesterov's acceleration and adaptive restarts: a mass ratio of r then takes about √r sweeps, and not r.
"""

from math import inf, sqrt

from ..jit import by_address, helper, inner_kernel
from ..maths.vector import ZERO, Array, add_scaled, dot, load, scale, store, sub
from .bodies import LOOSE, Record
from .contact import set_targets, solve_friction, solve_normal, within_strength
from .islands import pairs_of
from .matrices import Twist, load_row, load_twist, store_twist
from .pace import EVEN_MASSES
from .patch import (
    apply_impulse,
    exchange,
    friction_in_world,
    gap_at,
    impulses_of,
    in_world,
    normal_in_world,
    opening_of,
    relative,
    set_impulses,
)
from .prefetch import prefetch_pair

STEP, LOAD, IMPACT, BOUNCE = range(4)  # what a sweep is for

_IMPACT_SUBSTEPS = 2  # one to close the gap and one to stop; what goes on longer is a load
_CROWD_ALLOWANCE = 1.5  # allowances: `overlap.py` undoes the rest, so that settled pairs are `resting`
_COARSER = 1.01  # a substep that grows by less has only been rounded differently
_GROWTH = 2.0  # a residual that grows by this much restarts the acceleration, before it can diverge
# The further sweeps of an island of equal masses. A crowd has none: no one impact shows in it.
_MOST_SWEEPS = 24
_LEAST_SWEEPS = 6
_PAIR_SOLVES = 200
# Uneven masses have √r times as many, from a budget for the whole world that keeps a tick well inside real time.
# Two ticks' worth can be saved up, and one solve may spend half of what there is.
_SOLVES_A_TICK = 40_000


@helper
def refill_budget(header: Record, seconds: float) -> None:
    header["solves_spent"] = max(header["solves_spent"] - int(_SOLVES_A_TICK * seconds / header["tick"]), 0)


@helper
def _allowance(pair: Record, b: Record, island: Record, tuning: Record) -> float:
    """The overlap beyond which the solver parts a pair. `overlap.py` is slow to lift a load."""
    if pair["driven"]:
        return tuning["driven_allowance"]
    if b["kind"] != LOOSE:
        return inf
    if island["mass_ratio"] <= EVEN_MASSES:
        return _CROWD_ALLOWANCE * tuning["allowance"] if tuning["crowded"] else inf
    wedged = pair["normal_impulse"][0] > island["mass"] * tuning["stalled_strength"] * island["substep"]
    return inf if wedged else tuning["allowance"]


@helper
def warm_start(proxies: Array, pairs: Array, slots: Array, island: Record, tuning: Record) -> None:
    """Apply each pair's last impulses, and note those that simply rest: the sweeps need not look at their gaps."""
    island["coarsened"] = False
    for n in pairs_of(island):
        prefetch_pair(pairs, slots, n, island)
        pair = pairs[slots[n]]
        a, b = proxies[pair["a"]], proxies[pair["b"]]
        ratio, pair["substep"] = island["substep"] / pair["substep"], island["substep"]
        island["coarsened"] |= ratio > _COARSER
        normal, friction = impulses_of(pair)
        set_impulses(pair, (scale(normal, ratio), scale(friction, ratio)))
        apply_impulse(pair, a, b, a["velocity"], b["velocity"], in_world(pair, impulses_of(pair)))
        opening, allowance, resting = opening_of(pair, a, b), _allowance(pair, b, island, tuning), not pair["driven"]
        for k in range(pair["count"]):
            resting &= -allowance <= gap_at(pair, k, opening) <= tuning["touch"]
            pair["target"][k] = 0.0
            pair["point_impulse"][k] *= ratio
        pair["resting"], pair["touched"], pair["impact"] = resting, False, 0.0


@inner_kernel
def sweep(
    proxies: Array, pairs: Array, slots: Array, island: Record, tuning: Record, purpose: int
) -> tuple[bool, float]:
    """Solve each pair once. Returns whether any had an impact, and the largest change to a contact's velocity."""
    struck, error = False, 0.0
    measured = purpose != STEP or island["mass_ratio"] > EVEN_MASSES
    for n in pairs_of(island):
        prefetch_pair(pairs, slots, n, island)
        pair = pairs[slots[n]]
        if purpose >= IMPACT and pair["skipped"]:
            continue
        a, b = proxies[pair["a"]], proxies[pair["b"]]
        of_a, of_b = load_twist(a["velocity"]), load_twist(b["velocity"])
        velocity, wanted, impact = relative(pair, of_a, of_b)[0], ZERO, -inf
        loaded = pair["normal_impulse"][0] != 0.0
        if purpose == BOUNCE or not (loaded and pair["resting"]):
            allowance, bounce = _allowance(pair, b, island, tuning), pair["bounce"] if purpose == BOUNCE else 0.0
            wanted, impact = set_targets(pair, opening_of(pair, a, b), velocity, tuning, bounce, allowance)
        if purpose == STEP:
            pair["impact_substeps"] = pair["impact_substeps"] + 1 if impact > tuning["impact_speed"] else 0
        if not loaded and impact == -inf:
            continue

        is_impact = purpose == STEP and 0 < pair["impact_substeps"] <= _IMPACT_SUBSTEPS
        normal = solve_normal(pair, velocity, wanted)
        if pair["limited"] and (pair["driven"] or not (is_impact or purpose >= IMPACT)):
            normal = within_strength(pair, a, normal, island, tuning)
        normal_change = sub(normal, load(pair["normal_impulse"]))
        of_a, of_b = exchange(pair, a, b, of_a, of_b, normal_in_world(pair, normal_change))
        friction = solve_friction(pair, relative(pair, of_a, of_b)[1], pair["friction"] * normal[0])
        friction_change = sub(friction, load(pair["friction_impulse"]))
        of_a, of_b = exchange(pair, a, b, of_a, of_b, friction_in_world(pair, friction_change))
        pair["touched"] |= normal[0] > 0.0
        store(pair["normal_impulse"], normal)
        store(pair["friction_impulse"], friction)
        store_twist(a["velocity"], of_a)
        if b["kind"] == LOOSE:  # or each pair on the floor would wait for the one before
            store_twist(b["velocity"], of_b)
        if measured:
            change = normal_change, friction_change
            error = max(error, _product(pair, change, change) * pair["compliance"][0, 0])

        if is_impact:
            if impact > pair["impact"]:
                pair["impact"] = impact
                store(pair["arrival"], velocity)
            if not pair["driven"]:
                _forget(pair, a, b, (ZERO, ZERO))
                for k in range(4):
                    pair["point_impulse"][k] = 0.0
                struck = True
    return struck, sqrt(error) if measured else 0.0


_sweep = by_address(sweep)


@helper
def _forget(pair: Record, a: Record, b: Record, kept: Twist) -> None:
    """An impact is no guide to the next substep: let all but `kept` of the pair's impulses leave the warm start."""
    apply_impulse(pair, a, b, a["last_velocity"], b["last_velocity"], in_world(pair, _less(impulses_of(pair), kept)))
    set_impulses(pair, kept)


@helper
def _less(first: Twist, second: Twist) -> Twist:
    return sub(first[0], second[0]), sub(first[1], second[1])


@helper
def _product(pair: Record, first: Twist, second: Twist) -> float:
    """The inner product of two changes to a pair's impulses, each part weighted by its own compliance."""
    (n, f), compliance = first, pair["compliance"]
    normal = n[0] * compliance[0, 0], n[1] * compliance[1, 1], n[2] * compliance[2, 2]
    friction = f[0] / pair["twist_mass"], f[1] / pair["slide_mass"], f[2] / pair["slide_mass"]
    return dot(normal, second[0]) + dot(friction, second[1])


@inner_kernel
def iterate(
    proxies: Array, pairs: Array, slots: Array, iterates: Array, island: Record, tuning: Record, purpose: int
) -> None:
    """Sweep until the island's contacts are met, or its budget is spent.

    A BOUNCE leaves each proxy's `last_velocity` alone, for `limit_energy` to compare with.
    """
    count = island["end_pair"] - island["first_pair"]
    usual, difficulty = min(_PAIR_SOLVES, _MOST_SWEEPS * count), sqrt(island["mass_ratio"])
    sweeps = max(usual, min(int(usual * difficulty), _SOLVES_A_TICK - tuning["solves_spent"] // 2)) // count
    if sweeps < _LEAST_SWEEPS and purpose != BOUNCE:
        return
    for n in pairs_of(island):
        pair, memory = pairs[slots[n]], iterates[n]
        # Two bodies that are about to meet will have an impact of their own.
        pair["skipped"] = pair["impact"] == 0.0 and pair["normal_impulse"][0] == 0.0
        store_twist(memory["start"], impulses_of(pair))
        store_twist(memory["last"], impulses_of(pair))
        store_twist(memory["guess"], impulses_of(pair))
        for k in range(4):
            memory["last_points"][k] = pair["point_impulse"][k]
    tolerance = tuning["load_tolerance"] if purpose == LOAD else tuning["impact_tolerance"] / difficulty
    run, least = 0, inf  # since the last restart: the sweeps, and the least residual
    for left in range(max(sweeps, _LEAST_SWEEPS) - 1, -1, -1):
        tuning["solves_spent"] = min(tuning["solves_spent"] + count, 2 * _SOLVES_A_TICK)
        if _sweep(proxies, pairs, slots, island, tuning, purpose)[1] < tolerance or left == 0:
            break
        progress = residual = 0.0
        for n in pairs_of(island):
            pair, memory = pairs[slots[n]], iterates[n]
            change = _less(impulses_of(pair), load_twist(memory["guess"]))
            progress += _product(pair, change, _less(impulses_of(pair), load_twist(memory["last"])))
            residual += _product(pair, change, change)
        # Restart on overshooting (O'Donoghue and Candès, 2015).
        run, least = (run + 1, min(least, residual)) if progress > 0.0 and residual < _GROWTH * least else (1, residual)
        for n in pairs_of(island):
            _extrapolate(pairs[slots[n]], proxies, iterates[n], (run - 1.0) / (run + 2.0))
    if purpose >= IMPACT:  # it happens once, so the next substep starts from the impulses that were there before
        for n in pairs_of(island):
            pair, start = pairs[slots[n]], load_twist(iterates[n]["start"])
            if purpose == IMPACT:
                _forget(pair, proxies[pair["a"]], proxies[pair["b"]], start)
            set_impulses(pair, start)
            for k in range(pair["count"]):
                pair["point_impulse"][k] = max(0.0, dot(load_row(pair["share"], k), start[0]))


@helper
def _extrapolate(pair: Record, proxies: Array, memory: Record, momentum: float) -> None:
    """Carry the pair's impulses on, the way that they have been going."""
    now = impulses_of(pair)
    normal, friction = _less(now, load_twist(memory["last"]))
    if now[0][0] == 0.0:  # the pair has let go
        momentum = 0.0
    guess = add_scaled(now[0], normal, momentum), add_scaled(now[1], friction, momentum)
    a, b = proxies[pair["a"]], proxies[pair["b"]]
    apply_impulse(pair, a, b, a["velocity"], b["velocity"], in_world(pair, _less(guess, now)))
    set_impulses(pair, guess)
    store_twist(memory["last"], now)
    store_twist(memory["guess"], guess)
    for k in range(pair["count"]):
        point = pair["point_impulse"][k]
        pair["point_impulse"][k] += (point - memory["last_points"][k]) * momentum
        memory["last_points"][k] = point
