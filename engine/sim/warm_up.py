"""Compiles the simulation's own kernels. It runs no physics, so the two can be compiled side by side."""

import numpy as np

from ..arms.arm_file import read_arm
from ..arms.rig import place_arm
from ..jit import specialised
from ..physics.bodies import new_bodies
from ..physics.probe import CONTACT
from .contacts import find_contacts
from .gripper import find_hold
from .hull import new_hull
from .motion import Pull, approach, place_boxes


def warm_up() -> None:
    rig, bodies = place_arm(read_arm("learm")), new_bodies(1)
    hull, q = new_hull(rig), rig.start.copy()
    find_hold(rig, place_boxes(hull, q, bodies, 0.0, False), bodies)
    specialised(find_contacts, hull, bodies, bodies, np.zeros(0, CONTACT))
    approach(hull, q, q, Pull(), np.zeros(0, CONTACT), bodies)
