"""Islands: loose bodies that are joined by pairs. Each is solved apart from the others, and sleeps as one."""

from ..jit import helper
from ..maths.vector import ZERO, Array, store
from .bodies import LOOSE, Record
from .matrices import store_twist
from .state import END, Scratch, WorldState


@helper
def pairs_of(island: Record) -> range:
    """Indices into `Scratch.slots`."""
    return range(island["first_pair"], island["end_pair"])


@helper
def bodies_of(island: Record) -> range:
    """Indices into `Scratch.moving`."""
    return range(island["first_body"], island["end_body"])


@helper
def find_islands(state: WorldState, scratch: Scratch) -> tuple[int, int]:
    """List the islands that are awake, with their bodies and pairs, and last the fixed and driven bodies that move.

    Returns the number of islands and of bodies. An island that has long been still goes to sleep.
    """
    bodies, proxies, pairs, _, headers = state
    moving, slots, _, islands, links, _ = scratch
    _link(proxies, pairs, links)
    found = body_count = pair_count = 0
    for root in range(len(bodies)):
        if proxies[root]["kind"] != LOOSE or links[root]["parent"] != root:
            continue
        asleep = links[root]["still_for"] >= headers[0]["sleep_after"]
        island, index = islands[found], links[root]["first"]
        island["first_body"], island["first_pair"] = body_count, pair_count
        while index != END:
            _set_asleep(bodies[index], proxies[index], asleep)
            if not asleep:
                moving[body_count], slot = index, proxies[index]["first_pair"]
                body_count += 1
                while slot != END:
                    slots[pair_count], slot = slot, pairs[slot]["next"]
                    pair_count += 1
            index = links[index]["next"]
        island["end_body"], island["end_pair"] = body_count, pair_count
        found += not asleep
    for index in range(len(bodies)):
        if proxies[index]["travelling"]:
            moving[body_count] = index
            body_count += 1
    return found, body_count


@helper
def _link(proxies: Array, pairs: Array, links: Array) -> None:
    """Union-find. Each root gets the list of its island's bodies, in order, and the least time that any is still."""
    for index in range(len(links)):
        link = links[index]
        link["parent"], link["first"], link["still_for"] = index, END, proxies[index]["still_for"]
        slot = proxies[index]["first_pair"]
        while slot != END:
            other = pairs[slot]["b"]  # if loose it is an earlier body, so it is linked already
            if proxies[other]["kind"] == LOOSE:
                joined = links[_root(links, other)]
                joined["parent"], link["still_for"] = index, min(link["still_for"], joined["still_for"])
            slot = pairs[slot]["next"]
    for index in range(len(links) - 1, -1, -1):
        root = links[_root(links, index)]
        links[index]["next"], root["first"] = root["first"], index


@helper
def _root(links: Array, index: int) -> int:
    while links[index]["parent"] != index:
        links[index]["parent"] = links[links[index]["parent"]]["parent"]
        index = links[index]["parent"]
    return index


@helper
def _set_asleep(body: Record, proxy: Record, asleep: bool) -> None:
    if asleep and not body["asleep"]:
        store(body["velocity"], ZERO)
        store(body["spin"], ZERO)
        store(proxy["course"], ZERO)
        store_twist(proxy["velocity"], (ZERO, ZERO))
    body["asleep"] = asleep
