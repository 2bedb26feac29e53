"""Compiles steering and tip mode. It runs neither, so it need not wait for the simulation or the physics."""

from ..arms.arm_file import read_arm
from ..arms.rig import place_arm
from ..jit import specialised
from ..maths.vector import ZERO
from ..physics.tuning import Material
from ..planning.steering import command_step, new_steering, steer
from ..sim.arm_body import ArmBody
from ..sim.command import new_command
from ..sim.data import arm_arrays, new_data
from ..sim.hull import new_hull
from ..sim.model import new_model
from ..sim.motion import Pull
from ..sim.stage import Stage
from .tip_keys import compiled_step


def warm_up() -> None:
    rig = place_arm(read_arm("learm"))
    stage, hulls = Stage((rig,), (), (), Material(), 1.0), [new_hull(rig)]
    data = new_data(stage, model := new_model(stage, hulls), hulls)
    steering = new_steering(ArmBody(rig, arm_arrays(model, data, 0), data.world), new_command(stage.rigs)[0])
    compiled_step(steering)
    specialised(steer, steering, rig.start, ZERO, 1.0, False)
    specialised(command_step, steering, rig.start, rig.start, Pull(), 0.0)
