"""What an arm touches: the floor, other bodies, and itself."""

from math import pi

import numpy as np

from ..jit import by_address, helper, kernel
from ..maths.vector import Array, add_scaled, length, load, sub
from ..physics.bodies import FLOOR, Record, new_bodies
from ..physics.boxes import Box, box_of, gap_along
from ..physics.probe import CONTACT, box_contacts, probe
from .clock import TICK
from .hull import HELD_PART, Hull
from .motion import place_boxes

MOST_CONTACTS = 96  # that one query of an arm gives

# Parts of one arm often run side by side, so a wide margin would always find them.
_SELF_MARGIN = 0.03  # blocks: the most that applies between them, beyond their own travel
_SELF_SLACK = 0.02  # blocks off each face, so that links which slide flush past each other stay outside that margin
_SURELY = 1e-5  # m: more than `box_contacts` allows for rounding
_SAMPLES = 12  # poses in which an arm is tried for parts that overlap by design. One more than it is prime

_probe, _box_contacts = by_address(probe), by_address(box_contacts)


@helper
def _core(body: Record, pair: Record, outwards: float, slack: float) -> Box:
    """The core of one of a pair. `outwards` is 1 for the outer part and -1 for the inner."""
    axes, centre, (x, y, z) = box_of(body)
    x, y, z = min(x, pair["thickest"]), min(y, pair["thickest"]), z - pair["trim"] / 2
    half = max(x - slack, x / 2), max(y - slack, y / 2), max(z - slack, z / 2)
    return axes, add_scaled(centre, axes[2], outwards * pair["trim"] / 2), half


@kernel
def find_contacts(hull: Hull, bodies: Array, boxes: Array, contacts: Array) -> int:
    """`probe`, which also finds the arm against itself if `boxes` are all of its parts, with or without a held block.

    In such a contact `box` is the part nearer the tip, and `body` is `hull.first` plus the other.
    """
    found, slack = 0, _SELF_SLACK * hull.block_size
    for index in range(len(hull.self_pairs) if len(boxes) >= len(hull.parts) + HELD_PART else 0):
        pair = hull.self_pairs[index]
        if pair["outer"] >= len(boxes):
            continue
        inner, outer = boxes[pair["inner"]], boxes[pair["outer"]]
        radii = length(load(inner["half"])), length(load(outer["half"]))
        closing = length(sub(load(outer["velocity"]), load(inner["velocity"])))
        closing += length(load(inner["spin"])) * radii[0] + length(load(outer["spin"])) * radii[1]
        margin = min(outer["margin"], _SELF_MARGIN * hull.block_size) + closing * TICK
        if length(sub(load(outer["position"]), load(inner["position"]))) > radii[0] + radii[1] + margin:
            continue
        a, b = _core(outer, pair, 1.0, slack), _core(inner, pair, -1.0, slack)
        if max(gap_along(a, b, a[0][2]), gap_along(a, b, b[0][2])) > margin + _SURELY:  # most are, end to end
            continue
        for _ in range(_box_contacts(a, b, margin, contacts[found:])):
            contacts[found]["box"], contacts[found]["body"] = pair["outer"], hull.first + pair["inner"]
            found += 1
    return found + _probe(bodies, boxes, contacts[found:])


def without_built_in_overlaps(hull: Hull) -> Hull:
    """Drop the self pairs that overlap in most poses, such as a link that runs back inside the one before."""
    boxes, contacts = new_bodies(len(hull.parts) - 1), np.zeros(4 * len(hull.self_pairs), CONTACT)
    boxes["half"], boxes["ignores"] = hull.parts["half"][:-1], FLOOR
    turn = pi * hull.joints["scale"]
    low, high = np.maximum(hull.joints["low"], -turn), np.minimum(hull.joints["high"], turn)
    overlaps = np.zeros((len(boxes), len(boxes)), np.int64)
    strides = 1 + np.arange(len(low)) % _SAMPLES  # each joint goes through its whole range, in an order of its own
    for sample in range(1, _SAMPLES + 1):
        shares = sample * strides % (_SAMPLES + 1) / (_SAMPLES + 1)
        place_boxes(hull, low + shares * (high - low), boxes, 0.0, False)
        found = contacts[: find_contacts(hull, boxes[:0], boxes, contacts)]
        overlaps[found["body"] - hull.first, found["box"]] += 1
    pairs = hull.self_pairs
    return hull._replace(self_pairs=pairs[2 * overlaps[pairs["inner"], pairs["outer"]] <= _SAMPLES])
