"""A plate is pressed while a block lies on it, and works belts, gates, lifts, fans, spring pads and dispensers."""

from ...jit import helper
from ...maths.pose import Pose
from ...maths.vector import Array, load, scale, store
from ...physics.bodies import Record
from ..clock import ticks
from ..events import EventList, emit
from ..snapshot import NO_BLOCK, Happening
from .rows import NONE

_STAYS_DOWN = ticks(0.2)  # after the last block has left, so that a bounce does not make it chatter
_PRESS, _UNPRESS = Happening.PRESS.value, Happening.UNPRESS.value


@helper
def press(state: Record, face: Pose, block: int, events: EventList) -> None:
    """A block is lying on it in this tick."""
    if not state["on"]:
        emit(events, _PRESS, face[1], block, 0.0)
    state["on"], state["countdown"] = True, _STAYS_DOWN


@helper
def let_rise(state: Record, face: Pose, events: EventList) -> None:
    if state["on"]:
        state["on"], state["countdown"] = state["countdown"] > 0, state["countdown"] - 1
        if not state["on"]:
            emit(events, _UNPRESS, face[1], NO_BLOCK, 0.0)


@helper
def work_solid(toy: Record, on: bool, bodies: Array, shuttles: Array) -> None:
    store(bodies[toy["index"]]["belt"], scale(load(toy["belt"]), 1.0 if on else 0.0))
    if toy["shuttle"] != NONE:
        shuttles[toy["shuttle"]]["sent"] = on
