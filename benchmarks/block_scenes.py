"""Scenes of blocks, and measures of how well they were simulated. The physics tests use them too."""

from math import ceil, radians, sqrt

import numpy as np

from engine.maths.rotation import about_z, from_vector, normalised, to_quaternion
from engine.maths.vector import Array, Vector
from engine.physics.bodies import BALL, FIXED, LOOSE, new_bodies, set_hinge
from engine.physics.probe import CONTACT, probe

SIZE = 0.05  # m
TICK = 1 / 120  # s


def boxes(centres: object, size: object = SIZE, kind: int = LOOSE, **fields: object) -> Array:
    """Boxes at one centre or several, with edges of `size` and any other fields of a body."""
    positions = np.reshape(np.asarray(centres, float), (-1, 3))
    bodies = new_bodies(len(positions))
    bodies["position"], bodies["half"], bodies["kind"] = positions, 0.5 * np.asarray(size), kind
    for name, value in fields.items():
        bodies[name] = value
    return bodies


def balls(centres: object, size: float = SIZE, kind: int = LOOSE, **fields: object) -> Array:
    return boxes(centres, size, kind, shape=BALL, **fields)


def hinged(bodies: Array, pivot: Vector, limits: tuple[float, float] | None = None, spring: float = 0.0) -> Array:
    """Hang the first body on a hinge that lies along y."""
    set_hinge(bodies[0], pivot, (0.0, 1.0, 0.0), limits, spring)
    return bodies


def on_a_slope(body: Array, degrees: float) -> Array:
    """Lay a body of the usual size on a long ramp that falls towards +x."""
    axes = from_vector((0.0, radians(degrees), 0.0))
    body["position"], body["orientation"] = (
        np.add((0, 0, 2), np.multiply(axes[2], SIZE / 2 + 0.01)),
        to_quaternion(axes),
    )
    return join(body, boxes((0, 0, 2), (8.0, 1.0, 0.02), FIXED, orientation=to_quaternion(axes)))


def seesaw(*loads: Array, limits: tuple[float, float] | None = None) -> Array:
    """A level plank 400 mm long with its top at a height of 60 mm, on a fulcrum, and last whatever is to lie on it."""
    plank = hinged(boxes((0, 0, 0.055), (0.4, 0.08, 0.01)), (0.0, 0.0, 0.055), limits)
    return join(plank, boxes((0, 0, 0.025), (0.04, 0.08, 0.05), FIXED), *loads)


def join(*groups: Array) -> Array:
    return np.concatenate(groups, dtype=groups[0].dtype)


def random_turns(count: int, rng: np.random.Generator) -> list[tuple[float, ...]]:
    return [normalised(tuple(q)) for q in rng.uniform(-1.0, 1.0, (count, 4))]


def tower(count: int, seed: int = 0, size: float = SIZE) -> Array:
    """Each cube is off by up to a fiftieth of its size and 2°, since perfect alignment hides instability."""
    rng = np.random.default_rng(seed)
    centres = np.column_stack([rng.uniform(-size / 50, size / 50, (count, 2)), (np.arange(count) + 0.5) * size])
    turns = [to_quaternion(about_z(radians(angle))) for angle in rng.uniform(-2.0, 2.0, count)]
    return boxes(centres, size, orientation=turns)


def pyramid(base: int = 10) -> Array:
    pitch = SIZE + 0.001
    return boxes([((k + row / 2) * pitch, 0, (row + 0.5) * SIZE) for row in range(base) for k in range(base - row)])


def pile(count: int = 200, seed: int = 0) -> Array:
    """Randomly turned cubes on a 90 mm grid, eight layers high, about to fall."""
    side = ceil(sqrt(count / 8))
    centres = 0.09 * np.array([(k % side, k // side % side, k // (side * side) + 1) for k in range(count)])
    return boxes(centres, orientation=random_turns(count, np.random.default_rng(seed)))


def volley(count: int = 40, seed: int = 0, size: float = SIZE) -> Array:
    """Randomly turned cubes flying along x at 10 m/s, and last a 10 mm wall at x = 0."""
    rng = np.random.default_rng(seed)
    centres = [(-rng.uniform(2.0, 4.0) * size - 0.1, 8 * size * k, 0.3) for k in range(count)]
    cubes = boxes(centres, size, orientation=random_turns(count, rng), velocity=(10.0, 0.0, 0.0))
    return join(cubes, boxes((0.0, 0.0, 2.0), (0.01, 200.0, 4.0), FIXED))


def deepest_overlap(bodies: Array) -> float:
    """The furthest that any loose body is inside another body or the floor, m."""
    loose = np.flatnonzero(bodies["kind"] == LOOSE)
    queries = bodies[loose]
    queries["ignores"] = loose
    contacts = np.zeros(64 * len(loose), CONTACT)
    return float(-contacts["gap"][: probe(bodies, queries, contacts)].min(initial=0.0))
