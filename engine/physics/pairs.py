"""Keeps the list of touching pairs up to date. Two bodies that have stayed at their anchors cost nothing."""

from ..jit import helper
from ..maths.vector import ZERO, Array, Vector, add_scaled, length, load, scale, sub
from .bodies import ABSENT, FLOOR, LOOSE, Record
from .boxes import Box, floor_under, sweep
from .manifold import collide
from .motion import swing
from .patch import shape_patch, weigh_patch
from .state import END, load_matrix, store_row
from .tree import FINISHED, ROOT, next_overlap


@helper
def renew_pairs(movers: Array, pairs: Array, tree: Array, ledger: Record, tuning: Record, seconds: float) -> bool:
    """Find the contacts of every moved body for the next `seconds`. False if that needs more pairs than there are."""
    for index in range(len(movers) - 1):
        mover = movers[index]
        if not mover["moved"] or mover["kind"] == ABSENT:
            continue
        leaf, node, other = tree[mover["leaf"]], ROOT, FLOOR
        while node != FINISHED:
            if _is_due(movers, index, other) and (other != FLOOR or leaf["low"][2] < 0.5 * tuning["margin"]):
                first = mover["kind"] == LOOSE and (movers[other]["kind"] != LOOSE or index > other)
                i, j = (index, other) if first else (other, index)
                a, b = movers[i], movers[j]
                box_a = load_matrix(a["axes"]), load(a["centre"]), load(a["half"])
                box_b = load_matrix(b["axes"]), load(b["centre"]), load(b["half"])
                if j == FLOOR:
                    box_b = floor_under(box_a[1])
                skin = tuning["margin"] + swing(a, tuning, seconds) + swing(b, tuning, seconds)
                move = scale(sub(load(a["course"]), load(b["course"])), seconds)
                share = 0.0
                if length(move) > tuning["margin"]:
                    share = _meeting(box_a, box_b, move, skin, tuning["graze"])
                if share <= 1.0:
                    box_a = box_a[0], add_scaled(box_a[1], load(a["course"]), share * seconds), box_a[2]
                    box_b = box_b[0], add_scaled(box_b[1], load(b["course"]), share * seconds), box_b[2]
                    manifold = collide(box_a, box_b, skin + length(move), tuning["graze"])
                    if manifold[0] > 0:
                        slot = _find_or_add(pairs, ledger, a, i, j)
                        if slot != END:
                            shape_patch(pairs[slot], a, b, manifold, share * seconds, tuning)
                            weigh_patch(pairs[slot], a, b)
                        elif ledger["can_grow"]:
                            return False
            node = next_overlap(tree, leaf, node)
            other = tree[node]["body"]
    return True


@helper
def _is_due(movers: Array, index: int, other: int) -> bool:
    """Whether two bodies can touch, and the pair has not had its turn from the other's side."""
    mover, neighbour = movers[index], movers[other]
    if other == index or mover["ignores"] == other or neighbour["ignores"] == index:
        return False
    return (mover["kind"] == LOOSE or neighbour["kind"] == LOOSE) and not (neighbour["moved"] and other < index)


@helper
def _meeting(a: Box, b: Box, move: Vector, skin: float, graze: float) -> float:
    """The share of a move at which to look for contact: where the boxes hit, or else pass closest. Over 1 if never.

    Looking from where they start would stop a fast block at the plane of a face that it is going to miss.
    """
    first, last = sweep(a, b, move, skin)
    if first > min(last, 1.0):
        return 2.0
    hits, leaves = sweep(a, b, move, -graze)
    return min(hits, 1.0) if hits <= leaves else 0.5 * (first + min(last, 1.0))


@helper
def _find_or_add(pairs: Array, ledger: Record, a: Record, i: int, j: int) -> int:
    slot = a["first_pair"]
    while slot != END and pairs[slot]["b"] != j:
        slot = pairs[slot]["next"]
    if slot == END:
        slot = ledger["free_pair"]
        if slot == END:
            return slot
        pair = pairs[slot]
        ledger["free_pair"] = pair["next"]
        pair["a"], pair["b"], pair["next"] = i, j, a["first_pair"]
        a["first_pair"] = slot
        store_row(pair["frame"], 0, ZERO)  # no normal, so nothing of its last use carries over
    pairs[slot]["renewed"] = True
    return slot


@helper
def drop_parted(movers: Array, pairs: Array, ledger: Record) -> bool:
    """Free the pairs that have come apart, and disturb the bodies of every pair that changed. True if any did."""
    disturbed = False
    for index in range(len(movers) - 1):
        a = movers[index]
        previous, slot = END, a["first_pair"]
        while slot != END:
            pair = pairs[slot]
            b, following = movers[pair["b"]], pair["next"]
            changed = a["moved"] or b["moved"]
            if changed:
                disturbed, a["still_for"], b["still_for"] = True, 0.0, 0.0
            if changed and not pair["renewed"]:
                if previous == END:
                    a["first_pair"] = following
                else:
                    pairs[previous]["next"] = following
                pair["next"], ledger["free_pair"] = ledger["free_pair"], slot
            else:
                previous = slot
            pair["renewed"], slot = False, following
    for index in range(len(movers) - 1):
        movers[index]["moved"] = movers[index]["replaced"] = False
    return disturbed
