"""Position correction. It moves bodies without giving them speed, so overlap never launches a block."""

from ..jit import helper
from ..maths.rotation import rotate
from ..maths.vector import ZERO, Array, add_scaled, dot, scale
from .bodies import LOOSE, Record
from .matrices import load_matrix, load_row
from .patch import apply_impulse, gap_at, normal_in_world, opening_of
from .solver import pairs_of

_ROUNDS = 8  # pushing a body out of one solid can push it into another


@helper
def correct_overlaps(
    proxies: Array, pairs: Array, slots: Array, island: Record, tuning: Record, seconds: float
) -> None:
    """Undo some of every overlap. Then, whatever presses on a body, let it be no deeper in a solid than it was."""
    for n in pairs_of(island):
        pair = pairs[slots[n]]
        if not pair["driven"] and pair["effort"] == 1.0:
            _part(pair, proxies[pair["a"]], proxies[pair["b"]], tuning, seconds)
    for _ in range(_ROUNDS):
        moved = False
        for n in pairs_of(island):
            pair = pairs[slots[n]]
            b = proxies[pair["b"]]
            if b["kind"] != LOOSE and not pair["limited"]:
                moved |= _part(pair, proxies[pair["a"]], b, tuning, 0.0)
        if not moved:
            break


@helper
def _part(pair: Record, a: Record, b: Record, tuning: Record, seconds: float) -> bool:
    """Undo `seconds` worth of the overlap beyond the allowance or, with none, all that is new. True if any was."""
    opening, lever, squares = opening_of(pair, a, b), ZERO, 0.0
    for k in range(pair["count"]):
        least = -tuning["allowance"] if seconds > 0.0 else min(-tuning["allowance"], pair["gap"][k])
        excess = max(0.0, least - gap_at(pair, k, opening))
        lever, squares = add_scaled(lever, load_row(pair["lever"], k), excess), squares + excess * excess
    if squares == 0.0:
        return False
    distance = squares / lever[0]
    if seconds > 0.0:
        distance = min(distance * tuning["parting_rate"], tuning["parting_speed"]) * seconds
    lever = scale(lever, 1.0 / lever[0])
    impulse = scale(lever, distance / dot(lever, rotate(load_matrix(pair["compliance"]), lever)))
    apply_impulse(pair, a, b, a["shift"], b["shift"], normal_in_world(pair, impulse))
    return distance > tuning["touch"]
