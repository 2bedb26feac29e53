"""Compiles the physics, or loads it from the cache, before play needs it."""

import numpy as np

from ..maths.vector import DOWN, UP
from .bodies import BALL, new_bodies, set_hinge
from .probe import CONTACT, cast_box, cast_ray, probe
from .world import Material, World


def warm_up() -> None:
    bodies = new_bodies(2)
    bodies["half"] = bodies["position"] = 0.025
    bodies["velocity"] = DOWN  # an impact, a ball and a hinge take every kernel of the step
    bodies["shape"][1] = BALL
    set_hinge(bodies[1], UP, UP)
    World(bodies, Material(), 0.01).step()
    probe(bodies, bodies, np.zeros(1, CONTACT))
    cast_ray(bodies, UP, DOWN, 0)
    cast_box(bodies, bodies, DOWN)
