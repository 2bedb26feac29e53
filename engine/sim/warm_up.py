"""Compiles the simulation's own kernels. It runs no physics, so the two can be compiled side by side."""

from ..arms.arm_file import read_arm
from ..arms.rig import place_arm
from ..jit import specialised
from ..physics.tuning import Material
from .command import new_command
from .contacts import find_contacts
from .data import NOW, arm_arrays, new_data
from .gripper import find_hold
from .hull import new_hull
from .model import new_model
from .motion import Pull, approach, place_boxes
from .sensing import block_ahead
from .stage import Stage
from .step import step


def warm_up() -> None:
    rig = place_arm(read_arm("learm"))
    stage, hulls = Stage((rig,), (), (), Material(), 1.0), [new_hull(rig)]
    model = new_model(stage, hulls)
    data = new_data(stage, model, hulls)
    _, _, hull, rows, bodies, contacts = arm_arrays(model, data, 0)
    grip = place_boxes(hull, rows[NOW], bodies[:0], 0.0, False)
    approach(hull, rows[NOW], rows[NOW], Pull(), contacts[:0], bodies)
    find_hold(rig, grip, bodies[:0])
    block_ahead(bodies[:0], grip, 0.0, 0.0)
    specialised(find_contacts, hull, bodies, bodies, contacts)
    specialised(step, model, data, new_command(stage.rigs))
