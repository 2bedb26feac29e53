"""The half of a simulation that changes, as arrays. A copy of them has exactly the same future."""

from collections.abc import Sequence
from math import pi
from typing import NamedTuple

import numpy as np

from ..jit import helper, helper_with
from ..maths.pose import store_pose
from ..maths.vector import Array, scale
from ..physics.bodies import (
    ABSENT,
    BALL,
    BOX,
    DRIVEN,
    FIXED,
    LOOSE,
    Record,
    copied,
    new_bodies,
    place,
    set_hinge,
    set_surface,
)
from ..physics.probe import CONTACT
from ..physics.state import Scratch, WorldState, copy_state, new_scratch, new_state
from .clock import NEVER, TICK
from .colours import COLOURS
from .contacts import MOST_CONTACTS
from .events import EVENT, MOST_IMPACTS, EventList
from .hull import Hull
from .model import Model, joined
from .roles import ARM, BLOCK, PROP, SOLID, STAND
from .shuttles import PROGRESS
from .snapshot import NO_BLOCK
from .stage import Block, Stage
from .toys.rows import NONE, new_toy_states

HEADER = np.dtype([("tick", "i8"), ("events", "i8")], align=True)  # events: how many the last tick had

ARM_STATE = np.dtype(
    [
        ("grip", "f8", (4, 4)),  # the grip's frame in the world
        ("grip_before", "f8", (4, 4)),  # a tick earlier
        ("opening", "f8"),  # 0 closed to 1 open
        ("asked", "f8"),  # the opening last commanded
        ("speed_share", "f8"),  # of the servo limit: less under a heavy block
        ("holding", "i8"),  # a block, or NO_BLOCK. The next three are the rest of its Hold
        ("taken", "f8", (4, 4)),
        ("seated", "f8", (4, 4)),
        ("hold_opening", "f8"),
        ("seating_ticks", "i8"),  # so far
        ("between", "i8"),  # the block between the open fingers, which they do not push
        ("thrown", "i8"),  # the block that the whole arm passes through, for `thrown_ticks` more
        ("thrown_ticks", "i8"),
        ("moving", "?"),  # its boxes must be placed again
    ],
    align=True,
)

# The rows of an arm's joint values. Only the first carries over from one tick to the next.
NOW, BEFORE, WISH, TRIAL = range(4)

# What a block has besides its body.
SLOT = np.dtype(
    [
        ("number", "i8"),  # as in a Block
        ("colour", "i8"),
        ("weight", "f8"),
        ("start", "f8", (4, 4)),  # where it began, and is sent back to
        ("touched", "i8"),  # the last tick at which an arm held or pushed it, or NEVER
        ("launched", "i8"),  # the last tick at which it lay on a spring pad
        ("chute", "i8"),  # the one that took it, among the stage's, or NONE
        ("returns", "?"),
        ("fragile", "?"),
        ("queued", "?"),  # it is waiting in a dispenser
        ("toggled", "?"),  # the next tick spawns it if it is not alive, and otherwise removes it
    ],
    align=True,
)

_BALL_SHARE = pi / 6  # of the volume of its box
_EVENTS_A_SLOT = 5  # in one tick a block can spawn or be removed, be launched, score, fail a run and be sent back


class Data(NamedTuple):
    world: WorldState
    header: Array  # one HEADER
    arms: Array  # ARM_STATE
    q: Array  # (arms, rows, coordinates), with zeros after an arm's last
    parts: Array  # of the arms' hulls: fingers and held blocks move
    slots: Array  # SLOT
    shuttles: Array  # PROGRESS
    toys: Array  # TOY_STATE
    events: Array  # EVENT
    # These two carry nothing from one tick to the next, so copies share them.
    scratch: Scratch
    contacts: Array


class ArmArrays(NamedTuple):
    """One arm's share of a model and its data."""

    model: Record  # ARM_MODEL
    state: Record  # ARM_STATE
    hull: Hull
    q: Array  # (rows, coordinates)
    bodies: Array  # all of them
    contacts: Array


def new_data(stage: Stage, model: Model, hulls: Sequence[Hull]) -> Data:
    """The start, but that the arms' boxes are yet to be placed."""
    bodies, slots = new_bodies(int(model.arms["slot"][-1]) + 1), np.zeros(model.first_solid, SLOT)
    bodies["kind"], bodies["alive"] = ABSENT, False
    bodies["half"][: len(slots)], slots["touched"], slots["chute"] = model.block_size / 2, NEVER, NONE
    for body, slot, block in zip(bodies, slots, stage.every_block, strict=False):
        fill_slot(body, slot, block, model.block_size)
    slots["queued"][len(stage.blocks) : len(stage.every_block)] = True
    fixtures = [*(solid.box for solid in stage.solids), *(post for rig in stage.rigs for post in rig.posts)]
    for body, box in zip(bodies[model.first_solid :], fixtures, strict=False):
        place(body, box.pose)
        body["half"] = box.half
    for body, solid in zip(bodies[model.first_solid :], stage.solids, strict=False):
        body["belt"] = solid.belt if solid.plate is None else 0.0
        set_surface(body, solid.friction, solid.bounce)
    bodies["kind"][: len(stage.blocks)], bodies["alive"][: len(stage.blocks)] = LOOSE, True
    _bring_in(bodies[model.first_solid : model.first_stand], SOLID, FIXED)
    _bring_in(bodies[model.first_stand : model.stop_stand], STAND, FIXED)

    arms, q = np.zeros(len(hulls), ARM_STATE), np.zeros((len(hulls), TRIAL + 1, max(len(h.joints) for h in hulls)))
    arms["opening"] = arms["asked"] = arms["speed_share"] = 1.0
    arms["holding"] = arms["between"] = arms["thrown"] = NO_BLOCK
    arms["moving"] = True
    for arm, rig, hull, rows in zip(model.arms, stage.rigs, hulls, q, strict=True):
        boxes = bodies[arm["first"] : arm["slot"] + 1]
        _bring_in(boxes, ARM, DRIVEN)
        boxes["group"], boxes["half"], boxes["kind"][-1] = arm["first"], hull.parts["half"][:-1], ABSENT
        rows[NOW, : len(rig.start)] = rig.start

    world = new_state(bodies, stage.material, TICK)
    return Data(
        world,
        np.zeros(1, HEADER),
        arms,
        q,
        joined([hull.parts for hull in hulls]),
        slots,
        np.zeros(len(model.shuttles), PROGRESS),
        new_toy_states(model.toys),
        np.zeros(
            len(arms) + len(stage.plates) + MOST_IMPACTS + _EVENTS_A_SLOT * len(slots) + 1, EVENT
        ),  # and one for a win
        new_scratch(world),
        np.zeros(MOST_CONTACTS, CONTACT),
    )


def copy_data(data: Data) -> Data:
    world, *arrays, scratch, contacts = data
    return Data._make((copy_state(world), *map(copied, arrays), scratch, contacts))


def fill_slot(body: Record, slot: Record, block: Block, block_size: float) -> None:
    """Describe a block, without bringing it into the world. A plain cube of `block_size` has unit mass."""
    x, y, z = scale(block.box.half, 2.0 / block_size)
    place(body, block.box.pose)
    body["half"], body["mass"], body["velocity"], body["spin"] = (
        block.box.half,
        block.weight * x * y * z,
        block.velocity,
        0.0,
    )
    store_pose(slot["start"], block.box.pose)
    body["shape"], body["hinged"], body["acceleration"] = BALL if block.ball else BOX, False, 0.0
    body["mass"] *= _BALL_SHARE if block.ball else 1.0
    set_surface(body, block.friction, block.bounce)
    if block.hinge:
        set_hinge(body, block.hinge.at, block.hinge.axis, block.hinge.limits, block.hinge.spring)
    body["role"], slot["number"], slot["chute"] = BLOCK if block.grabbable else PROP, block.number, NONE
    slot["returns"], slot["fragile"] = block.returns, block.fragile
    slot["colour"], slot["weight"], slot["touched"] = COLOURS.index(block.colour), block.weight, NEVER


def _bring_in(bodies: Array, role: int, kind: int) -> None:
    bodies["role"], bodies["kind"], bodies["alive"] = role, kind, True


@helper_with(inline="always")  # numba cannot return a record without copying it
def arm_arrays(model: Model, data: Data, index: int) -> ArmArrays:
    arm = model.arms[index]
    hull = Hull(
        model.chain[arm["chain"][0] : arm["chain"][1]],
        model.bases[index],
        model.joints[arm["joints"][0] : arm["joints"][1]],
        data.parts[arm["parts"][0] : arm["parts"][1]],
        model.self_pairs[arm["self_pairs"][0] : arm["self_pairs"][1]],
        int(arm["first"]),
        float(arm["reach"]),
        float(arm["block_size"]),
    )
    return ArmArrays(arm, data.arms[index], hull, data.q[index], data.world.bodies, data.contacts)


@helper
def event_list(data: Data) -> EventList:
    return EventList(data.events, data.header)
