"""Which blocks are at rest: still for half a second, and borne by the floor or a solid, directly or through others.

Stillness is judged in each frame apart. Frame 0 is the world, and each moving zone has one of its own.
"""

from math import inf

import numpy as np

from ..jit import helper
from ..maths.rotation import rotate, unrotate
from ..maths.vector import UP, Array, Vector, length, load, store, sub
from ..physics.bodies import BOX, FIXED, FLOOR, LOOSE, NOBODY, Record
from ..physics.boxes import Box, box_of, extent
from ..sim.clock import ticks

STILL_TICKS = ticks(0.5)

# The pose, in one frame, that a block has kept to for `ticks`.
ANCHOR = np.dtype([("position", "f8", 3), ("orientation", "f8", 4), ("ticks", "i8")], align=True)

_DRIFT = 0.03  # blocks: a tall tower may sway this far and still be standing
_TURN = 0.9999  # the cosine of half the angle that a still block may turn through: 1.6°
_TOPPLED = 0.707  # the cosine of 45°
BEARS = 0.02  # the least upward part of a contact's normal that holds a block up: a wedge's, but not a wall's


@helper
def follow_anchor(block: Record, anchor: Record, origin: Vector, block_size: float) -> bool:
    """Follow a block for a tick, in a frame that has moved to `origin`. True if it becomes still, or ceases to be."""
    position, agreement = sub(load(block["position"]), origin), 0.0
    for i in range(4):
        agreement += block["orientation"][i] * anchor["orientation"][i]
    near = length(sub(position, load(anchor["position"]))) < _DRIFT * block_size
    if block["kind"] == LOOSE and near and (abs(agreement) > _TURN or block["shape"] != BOX):  # a ball may spin
        anchor["ticks"] += 1
        return bool(anchor["ticks"] == STILL_TICKS)
    was_still, anchor["ticks"] = anchor["ticks"] >= STILL_TICKS, 0
    store(anchor["position"], position)
    for i in range(4):
        anchor["orientation"][i] = block["orientation"][i]
    return bool(was_still)


@helper
def bearing(pair: Record, least: float) -> tuple[int, int]:
    """The upper and the lower body of a contact whose normal rises by `least` or more; otherwise NOBODY twice."""
    rise = pair["frame"][0, 2]
    if pair["count"] == 0 or pair["stop"] or abs(rise) < least:
        return NOBODY, NOBODY
    return (pair["a"], pair["b"]) if rise > 0.0 else (pair["b"], pair["a"])


@helper
def find_footings(bodies: Array, pairs: Array, footings: Array) -> None:
    """For each block, the height of the lowest point of it and of all that it bears on; infinite if nothing bears it.

    An arm bears nothing: a block that lies on one has not arrived. A hinge bears its block.
    """
    for block in range(len(footings)):
        footings[block] = bottom(box_of(bodies[block])) if bodies[block]["hinged"] else inf
    spreading = True
    while spreading:
        spreading = False
        for pair in pairs:
            upper, lower = bearing(pair, BEARS)
            if (
                upper == NOBODY and pair["count"] and pair["normal_impulse"][0] > 0.0
            ):  # friction may hold it against a wall
                upper, lower = pair["a"], pair["b"]
            if not 0 <= upper < len(footings):
                continue
            if 0 <= lower < len(footings):
                footing = footings[lower]
            elif lower == FLOOR or bodies[lower]["kind"] == FIXED:
                footing = bottom(box_of(bodies[upper]))
            else:
                continue
            if footing < footings[upper]:
                footings[upper], spreading = footing, True


@helper
def note_upright(body: Record, history: Record) -> None:
    store(history["up"], unrotate(box_of(body)[0], UP))


@helper
def has_toppled(body: Record, history: Record) -> bool:
    """Whether a block has tipped over since it was put where it is. A ball never has."""
    return bool(body["shape"] == BOX and rotate(box_of(body)[0], load(history["up"]))[2] < _TOPPLED)


@helper
def bottom(box: Box) -> float:
    return box[1][2] - extent(box, UP)
