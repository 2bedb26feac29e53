"""The toys' share of a tick, after the physics. A level that has none never calls it."""

from typing import NamedTuple

from ...jit import helper, inner_kernel
from ...maths.pose import Pose
from ...maths.vector import ZERO, Array, store
from ...physics.bodies import Record
from ..events import EventList
from .dispenser import dispense
from .fan import blow
from .plate import let_rise, press, work_solid
from .rows import CHUTE, DISPENSER, FAN, NONE, PLATE, SPRING_PAD, WORKED_SOLID, face_of, lies_on
from .spring_pad import launch


class Surroundings(NamedTuple):
    """What toys read and change."""

    bodies: Array
    solids: Array  # those of the bodies
    slots: Array
    shuttles: Array
    contacts: Array
    events: EventList
    block_size: float


@inner_kernel
def work_toys(toys: Array, states: Array, around: Surroundings) -> None:
    dispensed = False
    for block in around.bodies[: len(around.slots)]:
        store(block["acceleration"], ZERO)  # each fan adds its own
    for index in range(len(toys)):
        toy, state = toys[index], states[index]
        kind, face = toy["kind"], face_of(toy, around.shuttles)
        if toy["plate"] != NONE:
            state["on"] = states[toy["plate"]]["on"]
        if kind == WORKED_SOLID:
            work_solid(toy, state["on"], around.bodies, around.shuttles)
        elif kind == DISPENSER:
            if state["on"] and not dispensed:  # one a tick, so that two cannot fill the same place
                dispensed = dispense(toy, state, around.bodies, around.slots, around.contacts)
        elif kind == PLATE or state["on"]:
            _act_on_blocks(toy, state, face, around)
        if kind == PLATE:
            let_rise(state, face, around.events)
        state["ticks_on"] += state["on"]


@helper
def _act_on_blocks(toy: Record, state: Record, face: Pose, around: Surroundings) -> None:
    for index in range(len(around.slots)):
        block, slot, kind = around.bodies[index], around.slots[index], toy["kind"]
        if not block["alive"]:
            continue
        if kind == FAN:
            blow(toy, face, block, slot["weight"], around.solids)
        elif lies_on(block, toy, face, around.block_size):
            if kind == PLATE:
                press(state, face, index, around.events)
            elif kind == SPRING_PAD and slot["launched"] != around.events.header[0]["tick"]:
                slot["launched"] = around.events.header[0]["tick"]  # once, even where two pads meet
                launch(toy, face[0][2], block, index, around.events)
            elif kind == CHUTE and not block["hinged"]:
                slot["toggled"], slot["chute"] = True, toy["index"]
