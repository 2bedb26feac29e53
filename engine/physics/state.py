"""What a world remembers between steps: a mover for each body, and a pair for each two bodies that are near."""

import numpy as np

from ..jit import helper, helper_with
from ..maths.rotation import Rotation
from ..maths.vector import Array, Vector, cross, dot, scale

Twist = tuple[Vector, Vector]  # a linear and an angular part: of a velocity, a small displacement or an impulse

inlined = helper_with(forceinline=True)  # for the innermost loop, where a call costs more than the arithmetic

END = -1  # of a list of pairs
UNSEEN = -1  # the kind of a mover whose body must be read afresh

MOVER = np.dtype(
    [
        ("speed", "f8", (2, 3)),  # velocity and spin
        ("last_speed", "f8", (2, 3)),  # at the end of the previous substep
        ("shift", "f8", (2, 3)),  # displacement and turn since it was anchored
        ("lightness", "f8"),  # 1 / mass; 0 unless it is loose
        ("turnability", "f8", (3, 3)),  # the inverse of its inertia, in world axes
        ("course", "f8", 3),  # the velocity that its contacts were found for
        ("radius", "f8"),
        # The anchor: the pose that its contacts were found at.
        ("centre", "f8", 3),
        ("axes", "f8", (3, 3)),
        ("anchor_orientation", "f8", 4),
        # The body as it was last seen, to notice what the caller changes.
        ("position", "f8", 3),
        ("orientation", "f8", 4),
        ("half", "f8", 3),
        ("belt", "f8", 3),
        ("kind", "i8"),
        ("ignores", "i8"),
        ("leaf", "i8"),  # its node in the tree
        ("first_pair", "i8"),  # the list of the pairs in which it is `a`
        ("island", "i8"),
        ("still_for", "f8"),  # s
        ("island_still_for", "f8"),
        ("moved", "?"),  # anchored anew, so its contacts are out of date
        ("replaced", "?"),  # teleported or changed in kind, so its impulses are out of date too
        ("travelling", "?"),  # fixed or driven, and under way
        ("held", "?"),  # some contact bears on it without slipping
    ],
    align=True,
)

# A pair's contact patch opens and tilts in three ways: along the normal, and about each tangent. A point's `lever`
# turns those three into its own opening, and its own impulse into the patch's three.
PAIR = np.dtype(
    [
        ("a", "i8"),  # loose, and the later of the two if both are
        ("b", "i8"),  # FLOOR, being -1, finds the spare mover at the end of the array
        ("next", "i8"),
        ("count", "i8"),  # of points
        ("frame", "f8", (3, 3)),  # the normal, from b to a, and two tangents
        ("arms", "f8", (2, 3)),  # from the centres of a and b to the middle of the patch
        ("push", "f8", 3),  # a substep's impulse along the normal, and its moments about the tangents
        ("grip", "f8", 3),  # a substep's friction: its moment about the normal, and impulses along the tangents
        ("give", "f8", (3, 3)),  # the patch's speeds for a unit of each push
        ("mass", "f8", (3, 3)),  # the inverse of that
        ("slide_mass", "f8"),
        ("twist_mass", "f8"),
        ("twist_radius", "f8"),
        ("belt", "f8", 3),  # the velocity of b's surface, in the frame
        ("lever", "f8", (4, 3)),
        ("share", "f8", (4, 3)),  # the levers' pseudo-inverse: each point's part of a push
        ("gap", "f8", 4),  # with both bodies at their anchors
        ("target", "f8", 4),  # the least opening speed allowed in this substep
        ("load", "f8", 4),
        ("point_mass", "f8", 4),
        ("impact", "f8"),  # the hardest approach since contacts were last found
        ("arrival", "f8", 3),  # the patch's speeds just before it
        ("blows", "i8"),  # how many substeps running have had an impact
        ("drive", "f8"),  # the speed at which b advances along the normal
        ("vigour", "f8"),  # the share of its strength that a driven b is using
        ("kept", "f8", (2, 3)),  # push and grip, set aside during extra sweeps
        ("driven", "?"),
        ("seated", "?"),  # every point was closed when this stretch of substeps began
        ("renewed", "?"),
    ],
    align=True,
)

LEDGER = np.dtype(
    [
        ("substeps_left", "i8"),  # of a tick that stopped to ask for more pairs
        ("free_pair", "i8"),  # the list of unused pairs
        ("tree_age", "i8"),
        ("can_grow", "?"),  # whether asking for more pairs is of any use
    ],
    align=True,
)


@helper
def load_row(m: Array, k: int) -> Vector:
    return m[k, 0], m[k, 1], m[k, 2]


@helper
def store_row(m: Array, k: int, v: Vector) -> None:
    m[k, 0], m[k, 1], m[k, 2] = v


@helper
def load_twist(m: Array) -> Twist:
    return (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2])


@helper
def store_twist(m: Array, twist: Twist) -> None:
    (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]) = twist


@helper
def load_matrix(m: Array) -> Rotation:
    return (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]), (m[2, 0], m[2, 1], m[2, 2])


@helper
def store_matrix(m: Array, rows: Rotation) -> None:
    (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]), (m[2, 0], m[2, 1], m[2, 2]) = rows


@helper
def invert_symmetric(m: Rotation) -> Rotation:
    x, y, z = cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])
    factor = 1.0 / dot(m[0], x)
    return scale(x, factor), scale(y, factor), scale(z, factor)
