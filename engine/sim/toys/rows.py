"""Every toy is one row of a constant array, and one of an array of state."""

import numpy as np

from ...jit import helper
from ...maths.pose import Pose, load_pose, store_pose, unapply
from ...maths.vector import Array, add_scaled, length, load
from ...physics.bodies import LOOSE, Record
from ...physics.boxes import body_extent
from ..clock import TICK, ticks
from ..stage import Shuttle, Stage

# Plates come first, so that a plate's index is its row's, and all that it works sees this tick's state.
PLATE, CHUTE, SPRING_PAD, FAN, DISPENSER, WORKED_SOLID = range(6)

NONE = -1

TOY = np.dtype(
    [
        ("kind", "i8"),
        ("plate", "i8"),  # that works it, or NONE
        ("index", "i8"),  # a chute's own; a dispenser's first slot; or a worked solid's body
        ("pose", "f8", (4, 4)),  # of the centre of its face, at the start
        ("half", "f8", 2),  # of that face; for a fan, its radius and its reach
        ("shuttle", "i8"),  # that carries it, or NONE
        ("travel", "f8", 3),  # of that shuttle
        ("belt", "f8", 3),  # m/s
        ("strength", "f8"),  # a spring pad's speed, or a fan's acceleration
        ("count", "i8"),  # of a dispenser's blocks
        ("delay", "i8"),  # ticks before its first
        ("every", "i8"),  # and between them
    ],
    align=True,
)

TOY_STATE = np.dtype(
    [
        ("on", "?"),  # a plate is pressed; any other toy is working
        ("ticks_on", "i8"),  # in all
        ("countdown", "i8"),  # ticks until a plate rises, or until a dispenser's next block
        ("given", "i8"),  # blocks, by a dispenser
    ],
    align=True,
)

_ON = 0.06  # blocks: a block this near a face is lying on it


def new_toys(stage: Stage, first_solid: int) -> Array:
    rows: list[Array] = []

    def add(kind: int, pose: Pose, shuttle: Shuttle | None = None, plate: int | None = None, **fields: object) -> None:
        rows.append(row := np.zeros((), TOY))
        row["kind"], row["plate"], row["shuttle"] = kind, NONE if plate is None else plate, NONE
        if shuttle:
            row["shuttle"], row["travel"] = shuttle.index, shuttle.travel
        store_pose(row["pose"], pose)
        for name, value in fields.items():
            row[name] = value

    for kind, patches in ((PLATE, stage.plates), (CHUTE, stage.chutes)):
        for index, patch in enumerate(patches):
            add(kind, patch.pose, patch.shuttle, index=index, half=patch.half)
    for body, solid in enumerate(stage.solids, first_solid):
        (axes, centre), half = solid.box
        if solid.launch:
            top = axes, add_scaled(centre, axes[2], half[2])
            add(SPRING_PAD, top, solid.shuttle, solid.plate, half=half[:2], strength=solid.launch)
        if solid.plate is not None:
            add(WORKED_SOLID, solid.box.pose, solid.shuttle, solid.plate, index=body, belt=solid.belt)
    for fan in stage.fans:
        add(FAN, fan.pose, plate=fan.plate, half=(fan.radius, fan.reach), strength=fan.push)
    for dispenser in stage.dispensers:
        first, timing = dispenser.blocks[0], {"delay": ticks(dispenser.delay), "every": ticks(dispenser.every)}
        add(DISPENSER, first.box.pose, None, dispenser.plate, index=first.number, count=len(dispenser.blocks), **timing)
    return np.array(rows, TOY)


def new_toy_states(toys: Array) -> Array:
    states = np.zeros(len(toys), TOY_STATE)
    states["countdown"], states["on"] = toys["delay"], (toys["kind"] != PLATE) & (toys["plate"] == NONE)
    return states


@helper
def face_of(toy: Record, shuttles: Array) -> Pose:
    """Where its face is now."""
    axes, centre = load_pose(toy["pose"])
    share = 0.0 if toy["shuttle"] == NONE else shuttles[toy["shuttle"]]["share"]
    return axes, add_scaled(centre, load(toy["travel"]), share)


@helper
def lies_on(block: Record, toy: Record, face: Pose, block_size: float) -> bool:
    """Whether a loose block has its centre over a toy's face and is touching it, or has in this tick."""
    if block["kind"] != LOOSE:
        return False
    x, y, z = unapply(face, load(block["position"]))
    if abs(x) > toy["half"][0] or abs(y) > toy["half"][1]:
        return False
    depth = body_extent(block, face[0][2])
    flown = length(load(block["velocity"])) * TICK  # it may have bounced off the face, or fallen through it
    return bool(-flown < z < depth + _ON * block_size + (flown if block["impact"] > 0.0 else 0.0))
