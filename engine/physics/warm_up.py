"""Compiles the physics, or loads it from the cache, before play needs it."""

import numpy as np

from ..maths.vector import DOWN, UP
from .bodies import new_bodies
from .probe import CONTACT, cast_box, cast_ray, probe
from .world import Material, World


def warm_up() -> None:
    bodies = new_bodies(1)
    bodies["half"] = bodies["position"] = 0.025
    bodies["velocity"] = DOWN  # an impact, which takes every kernel of the step
    World(bodies, Material(), 0.01).step()
    probe(bodies, bodies, np.zeros(1, CONTACT))
    cast_ray(bodies, UP, DOWN, 0)
    cast_box(bodies, bodies, DOWN)
