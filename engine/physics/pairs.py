"""Keeps the list of touching pairs up to date. Two bodies that have stayed at their anchors cost nothing."""

from ..jit import by_address, helper, inlined, inner_kernel
from ..maths.vector import ZERO, Array, Vector, add, add_scaled, length, load, scale, sub
from .anchors import caution, swing
from .ball import approach
from .bodies import ABSENT, FIXED, FLOOR, LOOSE, Record
from .boxes import Box, floor_under, sweep
from .hinge import outside_hub, stops
from .manifold import APART, Manifold, collide, one_point
from .matrices import load_matrix, store_row
from .motion import lead_of
from .patch import set_effective_masses, set_patch
from .state import END
from .tree import FINISHED, next_overlap, start_search

Key = tuple[int, int, bool]  # a pair's `a`, `b` and `stop`

_SOLID_PAIRS_A_BODY = 6  # kept back from loose pairs, so that no crowd can make a body lose the floor


@inner_kernel
def renew_pairs(bodies: Array, proxies: Array, pairs: Array, tree: Array, header: Record, seconds: float) -> None:
    """Find the contacts of every moved body for the next `seconds`."""
    for index in range(len(proxies) - 1):
        proxy = proxies[index]
        if not proxy["moved"] or proxy["kind"] == ABSENT:
            continue
        if proxy["hinged"]:
            manifold = stops(bodies[index], proxy, header["margin"] + swing(proxy, header, seconds))
            _keep(proxies, pairs, header, (index, FLOOR, True), manifold, 0.0)
        leaf, search, other = tree[proxy["leaf"]], start_search(tree), FLOOR
        while True:
            if _is_due(proxies, index, other) and (other != FLOOR or leaf["low"][2] < 0.5 * header["margin"]):
                first = proxy["kind"] == LOOSE and (proxies[other]["kind"] != LOOSE or index > other)
                i, j = (index, other) if first else (other, index)
                manifold, lead = _examine(proxies[i], proxies[j], j == FLOOR, header, seconds)
                if proxies[i]["hinged"] and proxies[j]["kind"] == FIXED:
                    manifold = outside_hub(bodies[i], proxies[i], manifold)
                if manifold[0] > 0:
                    _keep(proxies, pairs, header, (i, j, False), manifold, lead)
            search = next_overlap(tree, leaf, search)
            if search[0] == FINISHED:
                break
            other = tree[search[0]]["body"]


@helper
def _box_ahead(proxy: Record, tuning: Record) -> Box:
    return load_matrix(proxy["axes"]), add(load(proxy["centre"]), lead_of(proxy, tuning, 0.0)), load(proxy["half"])


@inlined
def _examine(a: Record, b: Record, floor: bool, tuning: Record, seconds: float) -> tuple[Manifold, float]:
    """Where two bodies may touch within `seconds`, and how far along their courses that was found, in seconds."""
    box_a = _box_ahead(a, tuning)
    box_b = floor_under(box_a[1]) if floor else _box_ahead(b, tuning)
    skin = tuning["margin"] + swing(a, tuning, seconds) + swing(b, tuning, seconds)
    skin += 0.0 if b["kind"] == LOOSE else caution(a, tuning)
    move = scale(sub(load(a["course"]), load(b["course"])), seconds)
    if a["ball"] or b["ball"]:
        share, gap, normal, point = approach((box_a, a["ball"]), (box_b, b["ball"]), move, tuning["graze"])
        point = add_scaled(point, load(b["course"]), share * seconds)
        return one_point(normal, point, gap) if gap < skin else APART, share * seconds
    share = _meeting(box_a, box_b, move, skin, tuning["graze"]) if length(move) > tuning["margin"] else 0.0
    if share > 1.0:
        return APART, 0.0
    box_a = box_a[0], add_scaled(box_a[1], load(a["course"]), share * seconds), box_a[2]
    box_b = box_b[0], add_scaled(box_b[1], load(b["course"]), share * seconds), box_b[2]
    return collide(box_a, box_b, skin + length(move), tuning["graze"]), share * seconds


@inner_kernel
def keep(proxies: Array, pairs: Array, header: Record, key: Key, manifold: Manifold, lead: float) -> None:
    """Give a manifold, if it has any points, to its pair."""
    slot = _find_or_add(proxies, pairs, header, key) if manifold[0] > 0 else END
    if slot != END:
        set_patch(pairs[slot], proxies[key[0]], proxies[key[1]], manifold, lead, header)
        set_effective_masses(pairs[slot], proxies[key[0]], proxies[key[1]])


_keep = by_address(keep)


@helper
def _is_due(proxies: Array, index: int, other: int) -> bool:
    """Whether two bodies can touch, and the pair has not had its turn from the other's side."""
    proxy, neighbour = proxies[index], proxies[other]
    if other == index or proxy["ignores"] == other or neighbour["ignores"] == index:
        return False
    return (proxy["kind"] == LOOSE or neighbour["kind"] == LOOSE) and not (neighbour["moved"] and other < index)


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
def _find_or_add(proxies: Array, pairs: Array, header: Record, key: Key) -> int:
    """The slot of the pair of two bodies, or END if there is no room for it."""
    i, j, stop = key
    a = proxies[i]
    slot = a["first_pair"]
    while slot != END and (pairs[slot]["b"] != j or pairs[slot]["stop"] != stop):
        slot = pairs[slot]["next"]
    if slot == END:
        reserved = _SOLID_PAIRS_A_BODY * len(proxies) if proxies[j]["kind"] == LOOSE else 0
        if header["pairs_live"] + reserved >= len(pairs):
            return slot
        header["pairs_live"] += 1
        slot = header["free_pair"]
        if slot == END:
            slot = header["pairs_used"]
            header["pairs_used"] += 1
        else:
            header["free_pair"] = pairs[slot]["next"]
        pair = pairs[slot]
        pair["a"], pair["b"], pair["stop"], pair["next"] = i, j, stop, a["first_pair"]
        a["first_pair"], pair["substep"] = slot, header["substep"]
        store_row(pair["frame"], 0, ZERO)  # no normal, so nothing that the slot held carries over
    pairs[slot]["renewed"] = True
    return slot


@helper
def drop_parted(proxies: Array, pairs: Array, header: Record) -> None:
    """Free the pairs that have come apart, and disturb the bodies of every pair that changed."""
    for index in range(len(proxies) - 1):
        a = proxies[index]
        previous, slot = END, a["first_pair"]
        while slot != END:
            pair = pairs[slot]
            b, following = proxies[pair["b"]], pair["next"]
            changed = a["moved"] or b["moved"]
            if changed:
                a["still_for"] = b["still_for"] = 0.0
            if changed and not pair["renewed"]:
                if previous == END:
                    a["first_pair"] = following
                else:
                    pairs[previous]["next"] = following
                pair["next"], header["free_pair"] = header["free_pair"], slot
                header["pairs_live"] -= 1
                pair["count"] = 0
            else:
                previous = slot
            pair["renewed"], slot = False, following
    for index in range(len(proxies) - 1):
        proxies[index]["moved"] = proxies[index]["replaced"] = False
