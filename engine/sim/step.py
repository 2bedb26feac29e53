"""The simulation's share of a tick, as a list of phases. `play/tick.py` adds the referee's."""

from ..jit import by_address, helper, inner_kernel
from ..maths.vector import Array, load
from ..physics.step import step as step_world
from .data import Data, arm_arrays, event_list
from .events import MOST_IMPACTS, emit
from .gripping import work_gripper
from .model import Model
from .pool import toggle_block
from .servos import arrive, set_off
from .shuttles import drive_shuttles
from .snapshot import NO_BLOCK, Happening
from .toys.work import Surroundings, work_toys

_SOFTEST_IMPACT = 1.0  # blocks a second: a slower one is not reported
_IMPACT = Happening.IMPACT.value

_step_world, _work_toys = by_address(step_world), by_address(work_toys)


@inner_kernel
def step(model: Model, data: Data, command: Array) -> None:
    """Advance by a tick, and leave its events in `data`."""
    header = data.header[0]
    header["tick"], header["events"] = header["tick"] + 1, 0
    for index in range(len(data.slots)):
        if data.slots[index]["toggled"]:
            toggle_block(model, data, index)
    for index in range(len(model.arms)):
        arm = arm_arrays(model, data, index)
        work_gripper(model, data, arm, command[index])
        set_off(arm, command[index], len(data.slots))
    drive_shuttles(model.shuttles, data.shuttles, data.world.bodies, header["tick"])
    _step_world(data.world, data.scratch)
    for index in range(len(model.arms)):
        if data.arms[index]["moving"] or len(model.shuttles):  # a moving solid can run into an arm at rest
            arrive(arm_arrays(model, data, index))
    _note_touches_and_impacts(data, model.block_size)
    if len(model.toys):
        _work_toys(model.toys, data.toys, surroundings(model, data))


@helper
def surroundings(model: Model, data: Data) -> Surroundings:
    bodies = data.world.bodies
    solids = bodies[model.first_solid : model.stop_stand]
    return Surroundings(bodies, solids, data.slots, data.shuttles, data.contacts, event_list(data), model.block_size)


@helper
def _note_touches_and_impacts(data: Data, block_size: float) -> None:
    tick, impacts = data.header[0]["tick"], 0
    for arm in data.arms:
        if arm["holding"] != NO_BLOCK:
            data.slots[arm["holding"]]["touched"] = tick
    for index in range(len(data.slots)):
        block = data.world.bodies[index]
        if block["pushed"]:
            data.slots[index]["touched"] = tick
        if block["impact"] > _SOFTEST_IMPACT * block_size and impacts < MOST_IMPACTS:
            emit(event_list(data), _IMPACT, load(block["position"]), index, block["impact"])
            impacts += 1
