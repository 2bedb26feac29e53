"""A spring pad throws off whatever lands on it, always at the same speed, so that where it goes can be learnt."""

from ...jit import helper
from ...maths.vector import Vector, add_scaled, dot, load, store
from ...physics.bodies import Record
from ..events import EventList, emit
from ..snapshot import Happening

_LEAVING = 0.5  # of its speed: a block that is going away faster has just been launched
_LAUNCH = Happening.LAUNCH.value


@helper
def launch(toy: Record, normal: Vector, block: Record, index: int, events: EventList) -> None:
    """For a block that is lying on it. Its speed along the pad stays as it is."""
    velocity, speed = load(block["velocity"]), toy["strength"]
    away = dot(velocity, normal)
    if away < _LEAVING * speed or block["impact"] > 0.0:
        store(block["velocity"], add_scaled(velocity, normal, speed - away))
        emit(events, _LAUNCH, load(block["position"]), index, speed)
