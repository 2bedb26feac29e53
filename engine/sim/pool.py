"""Blocks that come and go: spawning one into a free slot, removing one, and sending one back to its start."""

from ..jit import by_address, helper
from ..maths.pose import load_pose
from ..maths.vector import ZERO, Array, add_scaled, load, store
from ..physics.bodies import ABSENT, LOOSE, NOBODY, place
from ..physics.probe import probe
from ..physics.state import wake
from .data import Data, event_list
from .events import emit
from .gripping import free_block
from .model import Model
from .roles import STAND
from .snapshot import Happening

# In blocks:
_ASIDE = (0.0, 0.0, 0.0), (2.5, 0.0, 0.0), (0.0, 2.5, 0.0), (-2.5, 0.0, 0.0), (0.0, -2.5, 0.0)  # places to try
_OVERLAP = 0.02  # that still counts as clear
_RISE = 0.25  # between one try and the next
_MOST_RISES = 200

_SPAWN, _REMOVE, _RETURN = Happening.SPAWN.value, Happening.REMOVE.value, Happening.RETURN.value

_probe = by_address(probe)


@helper
def toggle_block(model: Model, data: Data, index: int) -> None:
    """Remove a block that is alive, even from a gripper; or spawn the one that its slot describes."""
    body = data.world.bodies[index]
    free_block(model, data, index)
    body["alive"], data.slots[index]["toggled"] = not body["alive"], False
    body["kind"] = LOOSE if body["alive"] else ABSENT
    wake(data.world, index)
    emit(event_list(data), _SPAWN if body["alive"] else _REMOVE, load(body["position"]), index, 0.0)


@helper
def send_back(data: Data, index: int, block_size: float) -> None:
    """Put a loose block where it started, or just above whatever is there now, or else beside it."""
    block, (axes, start) = data.world.bodies[index], load_pose(data.slots[index]["start"])
    store(block["velocity"], ZERO)
    store(block["spin"], ZERO)
    block["margin"], block["ignores"] = -_OVERLAP * block_size, index
    for aside in _ASIDE:
        place(block, (axes, add_scaled(start, aside, block_size)))
        if _raise_clear(data.world.bodies, index, block_size, data.contacts):
            break
    block["ignores"] = NOBODY
    wake(data.world, index)
    emit(event_list(data), _RETURN, load(block["position"]), index, 0.0)


@helper
def _raise_clear(bodies: Array, index: int, block_size: float, contacts: Array) -> bool:
    """False if that puts it on a stand: a hanging arm could never fetch it from its own gantry."""
    on_a_stand = False
    for _ in range(_MOST_RISES):
        count = _probe(bodies, bodies[index : index + 1], contacts)
        if not count:
            break
        for contact in contacts[:count]:
            on_a_stand |= contact["body"] >= 0 and bodies[contact["body"]]["role"] == STAND
        bodies[index]["position"][2] += _RISE * block_size
    return not on_a_stand
