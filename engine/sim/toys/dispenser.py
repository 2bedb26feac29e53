"""A dispenser brings in its blocks one at a time. Each has a slot of its own, and waits until its place is clear."""

from ...jit import by_address, helper
from ...maths.vector import Array
from ...physics.bodies import Record
from ...physics.probe import probe

_OVERLAP = 0.02  # of a block's shortest half edge: this much still counts as clear

_probe = by_address(probe)


@helper
def dispense(toy: Record, state: Record, bodies: Array, slots: Array, contacts: Array) -> bool:
    """For a tick in which it is working. True if it has a block for the next tick to spawn."""
    state["countdown"] = max(state["countdown"] - 1, 0)
    if state["countdown"] or state["given"] == toy["count"]:
        return False
    index = toy["index"] + state["given"]
    block = bodies[index]
    block["margin"] = -_OVERLAP * min(block["half"][0], min(block["half"][1], block["half"][2]))
    if _probe(bodies, bodies[index : index + 1], contacts):
        return False
    slots[index]["toggled"], slots[index]["queued"] = True, False
    state["given"], state["countdown"] = state["given"] + 1, toy["every"]
    return True
