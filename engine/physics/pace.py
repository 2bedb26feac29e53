"""How finely a tick is divided. It is a number of beats, after any of which contacts can be found again.

In most worlds a beat is one of the finest substeps. A crowded one has as few as two beats a tick, in which each island
takes only as many substeps as it needs.
"""

from math import ceil, inf, sqrt

from ..jit import helper, inner_kernel
from ..maths.vector import Array, clamp, dot, load
from .bodies import Record
from .islands import bodies_of, pairs_of
from .motion import outline_speed

CROWD = 128  # awake pairs: fewer cost too little to be worth saving on
EVEN_MASSES = 4.0  # up to this mass ratio, one sweep a substep bears any load

# Lengths in shortest edges.
_BEAT_TRAVEL = 0.3  # of the fastest body: well under a half, so that nothing can pass a wall between two beats
_SUBSTEP_TRAVEL = 0.018  # at an island's mean speed, so that a falling heap does not squash its lowest blocks
_SQUASHED = 0.11, 0.15  # as its deepest overlap goes from one to the other, it comes to need the finest substeps
_TALLEST = 20.0  # the tower that the finest substeps hold up

_HAMMER = 100.0  # the mass ratio from which a body is `outweighed`
_LEAST_NEED = 0.2  # that of a heap at rest
_ROUNDING = 1e-6


@inner_kernel
def set_pace(
    bodies: Array, proxies: Array, pairs: Array, moving: Array, slots: Array, islands: Array, header: Record
) -> int:
    """Divide the rest of the tick into beats, which it counts, and each island's beat into substeps."""
    fastest, crowded = 0.0, len(islands) > 0 and islands[-1]["end_pair"] > CROWD
    for island in islands:
        mass, lightest, heaviest, squares, bottom, speed, hinged = 0.0, inf, 0.0, 0.0, inf, 0.0, False
        for n in bodies_of(island):
            body = bodies[moving[n]]
            mass, lightest, heaviest = mass + body["mass"], min(lightest, body["mass"]), max(heaviest, body["mass"])
            if crowded:
                squares += dot(load(body["velocity"]), load(body["velocity"]))
                bottom, hinged = min(bottom, body["position"][2]), hinged | body["hinged"]
                speed = max(speed, outline_speed(proxies[moving[n]]))
        top, depth, carried = -inf, 0.0, False
        for n in pairs_of(island):
            pair = pairs[slots[n]]
            top, depth, carried = max(top, pair["height"]), max(depth, pair["depth"]), carried | pair["carried"]
            if pair["carried"]:
                speed = max(speed, outline_speed(proxies[pair["b"]]))
        island["mass"], island["mass_ratio"], island["carried"] = mass, heaviest / lightest, carried
        for n in bodies_of(island):
            proxies[moving[n]]["outweighed"] = heaviest > _HAMMER * bodies[moving[n]]["mass"]

        delicate = hinged or carried or island["mass_ratio"] > EVEN_MASSES
        if delicate or len(pairs_of(island)) == 0:  # flight is cheap, and must be the same in any world
            island["need"] = 1.0
        else:
            island["need"] = _need(header, top - bottom, sqrt(squares / len(bodies_of(island))), depth)
        fastest = max(fastest, speed)
        crowded &= not (delicate and speed * header["tick"] > header["stray"])  # it may hammer a block into a wall

    seconds, beat = header["tick"] - header["elapsed"], header["substep"]
    if crowded:
        beat = max(beat, min(0.5 * header["tick"], _BEAT_TRAVEL * header["size"] / fastest))
    beats, header["crowded"] = _steps(seconds, beat), crowded
    for island in islands:
        island["substeps"] = _steps(island["need"] * seconds / beats, header["substep"]) if crowded else 1
        island["substep"] = seconds / beats / island["substeps"]
    return beats


@helper
def _need(tuning: Record, height: float, speed: float, depth: float) -> float:
    """The share of the finest substeps that an island needs, for its highest stack, mean speed and deepest overlap."""
    height = max(height, 0.0) / (_TALLEST * tuning["size"])
    if speed > tuning["impact_speed"]:  # this keeps a stack from buckling, though in a minute it would creep
        height *= sqrt(height)
    falling = speed * tuning["substep"] / (_SUBSTEP_TRAVEL * tuning["size"])
    squashed = (depth / tuning["size"] - _SQUASHED[0]) / (_SQUASHED[1] - _SQUASHED[0])
    return clamp(max(height, max(falling, squashed)), _LEAST_NEED, 1.0)


@helper
def _steps(seconds: float, longest: float) -> int:
    return max(ceil(seconds / longest - _ROUNDING), 1)
