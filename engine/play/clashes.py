"""Blocks and arms that a level starts inside each other, a solid or the floor."""

from collections.abc import Iterator
from math import dist, hypot

import numpy as np

from ..maths.pose import unapply
from ..maths.rotation import IDENTITY
from ..maths.vector import ZERO, Vector
from ..physics.bodies import FLOOR, copied
from ..physics.boxes import Box, sweep, world_extents
from ..physics.hinge import HUB
from ..sim.simulation import Simulation
from .level import Level

_SLACK = 0.02  # of a block's shortest edge: an overlap this shallow is rounding, and settles unseen
_ARM_SLACK = 0.1  # blocks: an arm's boxes stand out from its picture by about this much


def clashes(level: Level) -> Iterator[str]:
    """Lazily, since two thousand blocks in one place make two million of them."""
    stage = level.stage
    named = [(block_name(level, index), block.box) for index, block in enumerate(stage.blocks)]
    for number, solid in enumerate(stage.solids, 1):
        name = f"solid {number}" if solid.zone is None else f"the bin {level.zones[solid.zone].name!r}"
        named.append((name, solid.box))
    named += [(f"the stand of arm {number}", box) for number, rig in enumerate(stage.rigs, 1) for box in rig.stand]
    balls = {index for index, block in enumerate(stage.blocks) if block.ball}
    boxes: list[Box] = [(IDENTITY if i in balls else b.pose[0], b.pose[1], b.half) for i, (_, b) in enumerate(named)]
    centres, extents = np.array([box[1] for box in boxes]), np.array([world_extents(box) for box in boxes])

    for index in range(len(stage.blocks)):
        name, box, later = named[index][0], boxes[index], slice(index + 1, None)
        slack = _SLACK * 2 * min(box[2])
        hinge = stage.blocks[index].hinge
        hub = HUB * (max(box[2]) + dist(box[1], hinge.at)) if hinge else 0.0  # within this it passes through its mount
        if (depth := extents[index, 2] - centres[index, 2]) > slack and not (hinge and hinge.at[2] <= hub):
            fix = f"`at` is its centre, so its z must be {extents[index, 2] * 1000:.4g} or more"
            yield f"{name} is {depth * 1000:.4g} mm under the floor; {fix}"
        near = (np.abs(centres[later] - box[1]) < extents[later] + extents[index] - slack).all(axis=1)
        for other in (index + 1 + np.flatnonzero(near)).tolist():
            mounted = hinge and other >= len(stage.blocks) and _distance(boxes[other], hinge.at) <= hub
            if not mounted and _overlap(box, index in balls, boxes[other], other in balls, slack):
                yield f"{name} overlaps {named[other][0]}"


def _overlap(a: Box, a_is_ball: bool, b: Box, b_is_ball: bool, slack: float) -> bool:
    if a_is_ball:
        return (dist(a[1], b[1]) - b[2][0] if b_is_ball else _distance(b, a[1])) < a[2][0] - slack
    if b_is_ball:
        return _distance(a, b[1]) < b[2][0] - slack
    first, last = sweep(a, b, ZERO, -slack)
    return first <= last


def _distance(box: Box, point: Vector) -> float:
    return hypot(*(max(abs(part) - half, 0.0) for part, half in zip(unapply(box[:2], point), box[2], strict=True)))


def arm_clashes(sim: Simulation) -> Iterator[str]:
    for number, arm in enumerate(sim.arms, 1):
        boxes, met = copied(arm.boxes), {}
        boxes["margin"] = -_ARM_SLACK * arm.rig.block_size
        for body in arm.touches(boxes)["body"].tolist():
            owner = next((n for n, other in enumerate(sim.arms, 1) if other.first <= body <= other.slot), 0)
            if owner > number:
                met[f"arm {owner}"] = True
            elif not owner and body not in sim.posts:
                in_blocks = f"block {body + 1}" if body < sim.solids.start else "a solid"
                met["the floor" if body == FLOOR else in_blocks] = True
        yield from (f"arm {number} overlaps {name} at the start; move it, or give it another `start`" for name in met)


def block_name(level: Level, index: int) -> str:
    for number, dispenser in enumerate(level.stage.dispensers, 1):
        if dispenser.blocks[0].number <= index <= dispenser.blocks[-1].number:
            return f"a block from dispenser {number}"
    return f"block {index + 1} ({level.stage.blocks[index].colour})"
