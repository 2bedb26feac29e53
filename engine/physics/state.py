"""A world's arrays: the state that it carries from step to step, and the scratch memory of one step."""

from typing import NamedTuple

import numpy as np

from ..jit import helper
from ..maths.vector import Array
from .bodies import FIXED, FLOOR, LOOSE, NOBODY, USUAL, copied
from .tree import REGROUP_AFTER, new_tree
from .tuning import TUNING, USUAL_SIZE, Material, tune

END = -1  # of a linked list
_UNREAD = -1  # the kind of a proxy whose body must be read afresh
_PAIRS_A_BODY = 24  # far more than fit round a block: only hundreds placed inside each other come to it
_SPARE_PAIRS = 256  # a few long planks can all cross each other

# The solver's copy of a body.
PROXY = np.dtype(
    [
        ("kind", "i8"),
        ("ignores", "i8"),
        ("leaf", "i8"),  # its node in the tree
        ("first_pair", "i8"),  # the list of the pairs in which it is `a`
        ("still_for", "f8"),  # s
        ("age", "f8"),  # of its anchor, s
        ("ball", "?"),
        ("hinged", "?"),
        ("moved", "?"),  # anchored anew, so its contacts are out of date
        ("replaced", "?"),  # teleported or changed in kind, so its impulses are out of date too
        ("travelling", "?"),  # fixed or driven, and it or its surface is moving
        ("outweighed", "?"),  # its island has a far heavier body, which could knock it further than it can foresee
        ("sticking", "?"),  # some contact bears on it without slipping
        # Its motion.
        ("velocity", "f8", (2, 3)),  # linear and angular
        ("last_velocity", "f8", (2, 3)),  # at the end of the previous substep
        ("shift", "f8", (2, 3)),  # displacement and turn since it was anchored
        ("inverse_mass", "f8"),  # 0 unless it is loose and has no hinge
        ("inverse_inertia", "f8", (3, 3)),  # in world axes
        ("course", "f8", 3),  # the velocity that its contacts were found for
        ("radius", "f8"),  # from its origin to its furthest point
        ("reach", "f8"),  # how far its outline moves as it turns by a radian: nothing, for a ball
        ("mass", "f8"),
        ("inertia", "f8", 3),  # its principal moments, for a unit of mass
        ("pull", "f8", (2, 3)),  # its acceleration by all but contacts, in this run of substeps
        # The anchor: the pose that its contacts were found at.
        ("centre", "f8", 3),
        ("origin", "f8", 3),  # the point that it turns about, and whose motion is given: its centre, or on its hinge
        ("angle", "f8"),
        ("axes", "f8", (3, 3)),
        ("anchor_orientation", "f8", 4),
        # The body as it was last seen, to notice what the caller changes.
        ("position", "f8", 3),
        ("orientation", "f8", 4),
        ("half", "f8", 3),
        ("belt", "f8", 3),
        ("acceleration", "f8", 3),
        ("friction", "f8"),
        ("bounce", "f8"),
    ],
    align=True,
)

# Two bodies that touch, or soon may. Their contact patch opens along the normal and tilts about each tangent. A point's
# `lever` turns those three motions into its own opening, and its own impulse into the patch's three.
PAIR = np.dtype(
    [
        ("a", "i8"),  # loose, and the later of the two if both are
        ("b", "i8"),  # FLOOR, being -1, finds the spare proxy at the end of the array
        ("next", "i8"),
        ("count", "i8"),  # of points; 0 in a free slot
        # These are read in passing, so they lie together, where one fetch from memory brings them all.
        ("stop", "?"),  # it is the limit of a's hinge, and b is FLOOR only because that is fixed
        ("carried", "?"),  # b is travelling
        ("driven", "?"),  # b is driven
        ("limited", "?"),  # b's strength is limited: it is driven, or a fixed body that advances
        ("resting", "?"),  # every point was closed when this run of substeps began
        ("touched", "?"),  # it has had an impulse in this run of substeps
        ("skipped", "?"),  # left out of the sweeps that pass on an impact
        ("renewed", "?"),
        ("height", "f8"),  # of the patch, if it is one face lying flat on another; otherwise -inf
        ("depth", "f8"),  # of its overlap, when it was found
        # The patch.
        ("frame", "f8", (3, 3)),  # the normal, from b to a, and two tangents
        ("offsets", "f8", (2, 3)),  # from the origins of a and b to the middle of the patch
        ("normal_impulse", "f8", 3),  # in a substep: along the normal, and its moments about the tangents
        ("friction_impulse", "f8", 3),  # in a substep: its moment about the normal, and along the tangents
        ("compliance", "f8", (3, 3)),  # the patch's velocity for a unit of each normal impulse
        ("effective_mass", "f8", (3, 3)),  # the inverse of that
        ("slide_mass", "f8"),
        ("twist_mass", "f8"),
        ("twist_radius", "f8"),
        ("rolling_radius", "f8"),  # 0 unless one is a ball
        ("friction", "f8"),
        ("bounce", "f8"),
        ("belt", "f8", 3),  # the velocity of b's surface, in the frame
        ("lever", "f8", (4, 3)),
        ("share", "f8", (4, 3)),  # the levers' pseudo-inverse: each point's part of a normal impulse
        ("gap", "f8", 4),  # with both bodies at their anchors
        ("target", "f8", 4),  # the least opening speed allowed in this substep
        ("point_impulse", "f8", 4),
        ("point_mass", "f8", 4),
        ("impact", "f8"),  # the fastest approach in this run of substeps
        ("arrival", "f8", 3),  # the patch's velocity just before it
        ("impact_substeps", "i8"),  # how many substeps running have had an impact
        ("substep", "f8"),  # s: the one that its impulses are for
        ("drive", "f8"),  # the speed at which b advances along the normal
        ("effort", "f8"),  # the share of its strength that a moving b is using
    ],
    align=True,
)

# One record for the whole world. Code that mostly reads its settings calls it `tuning`.
HEADER = np.dtype(
    [
        *TUNING,
        ("pairs_used", "i8"),  # those from here on have never been used, and may hold anything
        ("pairs_live", "i8"),
        ("free_pair", "i8"),  # the list of those that were used and are free again
        ("solves_spent", "i8"),  # of the budget for uneven masses, and not yet made good
        ("tree_age", "i8"),  # refits since it was regrouped
        ("elapsed", "f8"),  # s: of this tick, before this run of substeps
        ("crowded", "?"),  # so many pairs are awake that `pace.py` saves on them
    ],
    align=True,
)

# Loose bodies that are joined by pairs.
ISLAND = np.dtype(
    [
        ("first_body", "i8"),  # its range of `Scratch.moving`
        ("end_body", "i8"),
        ("first_pair", "i8"),  # its range of `Scratch.slots`
        ("end_pair", "i8"),
        ("mass", "f8"),
        ("mass_ratio", "f8"),  # of its heaviest body to its lightest
        ("need", "f8"),  # the share of the finest substeps that it takes in a crowd
        ("substeps", "i8"),  # in a beat
        ("substep", "f8"),  # s
        ("bounce", "f8"),  # the most of any pair that has just been struck
        ("surface_speed", "f8"),  # of the fastest belt, platform or arm that has just borne on it
        ("coarsened", "?"),  # its substeps have grown, and with them the impulses that it starts from
        ("carried", "?"),  # it touches a body that is travelling
    ],
    align=True,
)

# A body's place in the forest that finds the islands.
LINK = np.dtype([("parent", "i8"), ("first", "i8"), ("next", "i8"), ("still_for", "f8")], align=True)

# A pair's normal and friction impulses in the course of an iterative solve.
ITERATE = np.dtype(
    [
        ("start", "f8", (2, 3)),
        ("last", "f8", (2, 3)),  # after the previous sweep
        ("guess", "f8", (2, 3)),  # extrapolated from that, before this sweep
        ("last_points", "f8", 4),
    ],
    align=True,
)


class WorldState(NamedTuple):
    """All that a world's future depends on. The arrays are never replaced or resized."""

    bodies: Array
    proxies: Array  # one for each body, and last the floor's
    pairs: Array
    tree: Array
    header: Array  # one record


class Scratch(NamedTuple):
    """Carries nothing from one step to the next, so worlds of one size can take turns with it."""

    moving: Array  # indices of bodies, island by island
    slots: Array  # indices of pairs, island by island
    solid_slots: Array  # those of one island that have a still solid or the floor
    islands: Array
    links: Array
    iterates: Array


def new_state(bodies: Array, material: Material, seconds_per_tick: float) -> WorldState:
    """The state of a world that moves `bodies` in place."""
    tree = new_tree(len(bodies))
    proxies = np.zeros(len(bodies) + 1, PROXY)
    proxies["kind"], proxies["first_pair"], proxies["ignores"] = FIXED, END, NOBODY
    proxies["friction"] = proxies["bounce"] = USUAL
    proxies["leaf"] = len(tree) // 2 + np.arange(len(proxies))
    halves = bodies["half"][bodies["kind"] == LOOSE]
    header = np.zeros(1, HEADER)
    header["tick"], header["size"] = seconds_per_tick, 2.0 * halves.min() if len(halves) else USUAL_SIZE
    header["free_pair"], header["tree_age"] = END, REGROUP_AFTER
    state = WorldState(bodies, proxies, np.empty(_PAIRS_A_BODY * len(bodies) + _SPARE_PAIRS, PAIR), tree, header)
    set_material(state, material)
    return state


def new_scratch(state: WorldState) -> Scratch:
    bodies, pairs = len(state.bodies), len(state.pairs)
    moving, slots, solid_slots = (np.empty(count, np.int64) for count in (bodies, pairs, pairs))
    return Scratch(
        moving, slots, solid_slots, np.empty(bodies, ISLAND), np.empty(bodies, LINK), np.empty(pairs, ITERATE)
    )


def copy_state(state: WorldState) -> WorldState:
    """A state with exactly the same future, which shares nothing."""
    bodies, proxies, pairs, tree, header = state
    new_pairs, used = np.empty(len(pairs), PAIR), header["pairs_used"][0]
    new_pairs[:used].view(np.uint8)[:] = pairs[:used].view(np.uint8)
    return WorldState(copied(bodies), copied(proxies), new_pairs, copied(tree), copied(header))


def set_material(state: WorldState, material: Material) -> None:
    """Every body wakes at the next step."""
    header = state.header[0]
    for name, value in material._asdict().items():
        header[name] = value
    tune(header, header["size"])
    state.proxies["kind"][:FLOOR] = _UNREAD


@helper
def wake(state: WorldState, index: int) -> None:
    """Call after teleporting a body or changing anything but its speeds. What touched it wakes next step."""
    body, header = state.bodies[index], state.header[0]
    body["asleep"], state.proxies[index]["kind"] = False, _UNREAD
    header["tree_age"] += 1
    size = 2.0 * min(body["half"][0], min(body["half"][1], body["half"][2]))
    if body["kind"] == LOOSE and size < header["size"]:
        tune(header, size)
