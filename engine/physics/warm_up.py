"""Compiles the physics, or loads it from the cache, before play needs it."""

import numpy as np

from ..maths.vector import DOWN, UP, Array
from .bodies import BALL, new_bodies, set_hinge
from .probe import CONTACT, cast_box, cast_ray, probe
from .world import Material, World


def warm_up() -> None:
    bodies = _falling()
    World(bodies, Material(), 0.01).step()
    probe(bodies, bodies, np.zeros(1, CONTACT))
    cast_ray(bodies, UP, DOWN, 0)
    cast_box(bodies, bodies, DOWN)


def warm_up_toys() -> None:
    """The kernels that only balls and hinges need."""
    bodies = _falling()
    bodies["shape"][1] = BALL
    set_hinge(bodies[1], UP, UP)
    World(bodies, Material(), 0.01).step()


def _falling() -> Array:
    """An impact takes every kernel of the step."""
    bodies = new_bodies(2)
    bodies["half"] = bodies["position"] = 0.025
    bodies["velocity"] = DOWN
    return bodies
