"""Sleep. Loose bodies that touch form an island, which sleeps only while all of it has been still for a while."""

from ..jit import helper
from ..maths.vector import ZERO, Array, store
from .bodies import LOOSE, Record
from .state import END, store_twist


@helper
def _root(movers: Array, index: int) -> int:
    while movers[index]["island"] != index:
        movers[index]["island"] = movers[movers[index]["island"]]["island"]
        index = movers[index]["island"]
    return index


@helper
def sleep_and_wake(bodies: Array, movers: Array, pairs: Array, tuning: Record) -> None:
    for index in range(len(bodies)):
        mover = movers[index]
        mover["island"], mover["island_still_for"] = index, mover["still_for"]
        slot = mover["first_pair"]
        while slot != END:
            other = pairs[slot]["b"]  # if loose it is an earlier body, so it has an island already
            if movers[other]["kind"] == LOOSE:
                joined = movers[_root(movers, other)]
                joined["island"] = index
                mover["island_still_for"] = min(mover["island_still_for"], joined["island_still_for"])
            slot = pairs[slot]["next"]
    for index in range(len(bodies)):
        body = bodies[index]
        if body["kind"] == LOOSE:
            asleep = movers[_root(movers, index)]["island_still_for"] >= tuning["sleep_after"]
            if asleep and not body["asleep"]:
                store(body["velocity"], ZERO)
                store(body["spin"], ZERO)
                store(movers[index]["course"], ZERO)
                store_twist(movers[index]["speed"], (ZERO, ZERO))
            body["asleep"] = asleep
