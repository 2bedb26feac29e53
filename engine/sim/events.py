"""The events of one tick, as the rows that compiled code writes."""

from typing import NamedTuple

import numpy as np

from ..jit import helper
from ..maths.vector import Array, Vector, store
from .snapshot import Event, Happening

EVENT = np.dtype([("kind", "i8"), ("at", "f8", 3), ("block", "i8"), ("speed", "f8")], align=True)  # as in an Event

MOST_IMPACTS = 8  # that are reported in one tick


class EventList(NamedTuple):
    rows: Array  # EVENT
    header: Array  # one record, whose "events" counts those in use


@helper
def emit(events: EventList, kind: int, at: Vector, block: int, speed: float) -> None:
    """`kind` is the value of a Happening."""
    row = events.rows[events.header[0]["events"]]
    row["kind"], row["block"], row["speed"] = kind, block, speed
    store(row["at"], at)
    events.header[0]["events"] += 1


def read_events(rows: Array) -> tuple[Event, ...]:
    return tuple([Event(Happening(kind), tuple(at.tolist()), block, speed) for kind, at, block, speed in rows.tolist()])
