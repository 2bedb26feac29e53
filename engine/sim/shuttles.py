"""Moving solids. Each follows its schedule, waits rather than crush a block or an arm, and then catches up."""

from math import inf, pi

import numpy as np

from ..jit import helper
from ..maths.vector import Array, Vector, add_scaled, clamp, dot, length, load, scale, store, sub, unit
from ..physics.bodies import BOX, DRIVEN, LOOSE
from ..physics.boxes import box_of, extent, sweep
from .clock import TICK
from .stage import Stage, share_of_travel

SHUTTLE = np.dtype(
    [
        ("travel", "f8", 3),  # m
        ("period", "f8"),  # s
        ("first", "i8"),  # the range of its bodies
        ("stop", "i8"),
        ("worked", "?"),  # by a plate, and not by a schedule
    ],
    align=True,
)

PROGRESS = np.dtype(
    [
        ("share", "f8"),  # of its travel that it has gone
        ("lag", "f8"),  # and by which it is behind its schedule
        ("jammed", "?"),
        ("sent", "?"),  # its plate is pressed, so it heads for the end of its travel
    ],
    align=True,
)

_SQUEEZE = 0.03  # of a body's shortest edge: deeper than a solid sinks into anything that is free to move
_LEAST_SQUEEZE = 0.001  # m: more than the overlap that the physics leaves alone
_PLUNGE = 0.7  # of the way to a body's centre: in one tick a solid goes no further in, so nothing pops out behind it
_CATCH_UP = 1.25  # times the schedule's top speed


def new_shuttles(stage: Stage, first_solid: int) -> Array:
    """SHUTTLE, for each of `stage.shuttles`."""
    shuttles = np.zeros(len(stage.shuttles), SHUTTLE)
    for row, shuttle in zip(shuttles, stage.shuttles, strict=True):
        row["travel"], row["period"], row["worked"] = shuttle.travel, shuttle.period, shuttle.plate is not None
    for body, solid in enumerate(stage.solids, first_solid):
        if solid.shuttle:
            row = shuttles[solid.shuttle.index]
            row["first"], row["stop"] = row["first"] if row["stop"] else body, body + 1
    return shuttles


@helper
def drive_shuttles(shuttles: Array, progress: Array, bodies: Array, tick: int) -> None:
    """Give the moving solids the velocities for the tick that ends at `tick`."""
    for index in range(len(shuttles)):
        shuttle, state = shuttles[index], progress[index]
        travel, due = load(shuttle["travel"]), share_of_travel(tick * TICK, shuttle["period"])
        most = _CATCH_UP * pi * TICK / shuttle["period"]
        if shuttle["worked"]:
            due, most = 1.0 if state["sent"] else 0.0, 2.0 * TICK / shuttle["period"]
        wanted = due - state["share"]
        step, sign = min(abs(wanted), most), 1.0 if wanted > 0.0 else -1.0
        for solid in range(shuttle["first"], shuttle["stop"]):
            room, squeezing = _room(bodies, solid, scale(unit(travel), sign), step * length(travel), state["jammed"])
            step = clamp(room / length(travel), -most, step)
            state["jammed"] |= squeezing
        state["share"] += sign * step
        state["lag"] = -state["share"] if shuttle["worked"] else wanted - sign * step
        state["jammed"] &= wanted != sign * step
        for solid in range(shuttle["first"], shuttle["stop"]):
            store(bodies[solid]["velocity"], scale(travel, sign * step / TICK))


@helper
def _room(bodies: Array, solid: int, way: Vector, step: float, jammed: bool) -> tuple[float, bool]:
    """How far a solid may go along the unit vector `way`, and whether it is squeezing something and must back off."""
    box, room, squeezing = box_of(bodies[solid]), inf, False
    for body in bodies:
        if body["kind"] != LOOSE and body["kind"] != DRIVEN:
            continue
        half, apart = load(body["half"]), sub(load(body["position"]), add_scaled(box[1], way, step))
        near = length(half) + length(box[2]) + step
        if dot(apart, apart) > near * near:
            continue
        other, depth = box_of(body), max(2.0 * _SQUEEZE * min(half), _LEAST_SQUEEZE)
        if body["shape"] != BOX:  # a ball's corners are not there, so its box must lie square to the solid
            other = box[0], other[1], other[2]
        enters, leaves = sweep(box, other, way, -depth)
        if enters > leaves:
            continue
        if enters > 0.0:
            room = min(room, enters if jammed else enters + _PLUNGE * extent(other, way))
            continue
        _, back = sweep(box, other, scale(way, -1.0), -depth)
        if back < min(leaves, 2.0 * extent(other, way)):  # it is ahead, and not behind or riding on top
            room, squeezing = min(room, -back), True
    return room, squeezing
