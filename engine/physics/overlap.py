"""Position correction. It moves bodies without giving them speed, so overlap never launches a block."""

from ..jit import helper
from ..maths.rotation import rotate
from ..maths.vector import ZERO, Array, add_scaled, dot, scale
from .bodies import LOOSE, Record
from .islands import pairs_of
from .matrices import load_matrix, load_row
from .patch import apply_impulse, gap_at, normal_in_world, opening_of
from .prefetch import prefetch_pair

_MOST_PASSES = 9  # pushing a body out of one solid can push it into another


@helper
def correct_overlaps(
    proxies: Array, pairs: Array, slots: Array, solid_slots: Array, island: Record, tuning: Record, seconds: float
) -> None:
    """Undo a share of each overlap. Solids that do not advance have the last word, whatever presses on a body."""
    count = 0
    for n in pairs_of(island):
        prefetch_pair(pairs, slots, n, island)
        pair = pairs[slots[n]]
        if proxies[pair["b"]]["kind"] != LOOSE and not pair["limited"]:
            solid_slots[count] = slots[n]
            count += 1
        elif not pair["driven"] and pair["effort"] == 1.0:
            _part(pair, proxies[pair["a"]], proxies[pair["b"]], tuning, seconds, False)
    for number in range(_MOST_PASSES):
        moved = False
        for n in range(count):
            pair = pairs[solid_slots[n]]
            moved |= _part(pair, proxies[pair["a"]], proxies[pair["b"]], tuning, seconds if number == 0 else 0.0, True)
        if not moved:
            break


@helper
def _part(pair: Record, a: Record, b: Record, tuning: Record, seconds: float, firm: bool) -> bool:
    """Undo `seconds` worth of the overlap beyond the allowance, and if `firm` all that is new. True if any was."""
    opening, lever, squares = opening_of(pair, a, b), ZERO, 0.0
    for k in range(pair["count"]):
        gap = gap_at(pair, k, opening)
        excess = -tuning["allowance"] - gap
        if excess > 0.0:
            new = min(excess, max(pair["gap"][k] - gap, 0.0)) if firm else 0.0
            distance = new + min((excess - new) * tuning["parting_rate"], tuning["parting_speed"]) * seconds
            lever, squares = add_scaled(lever, load_row(pair["lever"], k), distance), squares + distance * distance
    if squares == 0.0:
        return False
    distance, lever = squares / lever[0], scale(lever, 1.0 / lever[0])
    impulse = scale(lever, distance / dot(lever, rotate(load_matrix(pair["compliance"]), lever)))
    apply_impulse(pair, a, b, a["shift"], b["shift"], normal_in_world(pair, impulse))
    return distance > tuning["touch"]
