"""What `check` finds wrong with a level's toys: those that can never work, or that work nothing."""

from collections.abc import Iterator

import numpy as np

from ..maths.vector import DOWN, UP, add_scaled, cross, length, sub
from ..physics.bodies import ABSENT, copied
from ..physics.probe import CONTACT, cast_ray, probe
from ..sim.simulation import Simulation
from .clashes import block_name
from .level import Level
from .survey import Finding, millimetres

_FLUSH = 0.05  # blocks: a plate this near a surface is on it
_SLACK = 0.1  # of a block's shortest half edge: an overlap that does not stop a dispenser for good
_FAR_HINGE = 20.0  # times a block's size: a hinge further away is more likely a slip than a long pendulum


def toy_findings(level: Level, sim: Simulation) -> Iterator[Finding]:
    stage, fixtures = level.stage, sim.world.bodies[sim.solids.start : sim.posts.stop]
    worked = {toy.plate for toys in (stage.solids, stage.fans, stage.dispensers) for toy in toys}
    for index, plate in enumerate(stage.plates):
        flush = _FLUSH * sim.size
        drop, _ = cast_ray(fixtures, add_scaled(plate.pose[1], UP, flush), DOWN, 0)
        if not 0.0 < drop <= 2 * flush:
            where = "up in the air" if drop else "inside a solid or under the floor"
            yield Finding(
                f"plate {plate.name!r} at {millimetres(plate.pose[1])} is {where}; put it on a surface", False
            )
        if index not in worked:
            yield Finding(
                f"plate {plate.name!r} works nothing; name it as the `plate` of a solid, fan or dispenser", False
            )

    still = copied(fixtures)
    still["kind"][[index for index, solid in enumerate(stage.solids) if solid.shuttle]] = ABSENT
    for number, dispenser in enumerate(stage.dispensers, 1):
        blocks = copied(sim.blocks[dispenser.blocks[0].number :][: len(dispenser.blocks)])
        blocks["margin"] = -_SLACK * blocks["half"].min(axis=1)
        if probe(still, blocks, np.zeros(1, CONTACT)):
            at = millimetres(dispenser.blocks[0].box.pose[1])
            yield Finding(
                f"dispenser {number} is jammed: a block at {at} would be in a solid, a stand or the floor", True
            )

    for index, block in enumerate(stage.blocks):
        if block.hinge:
            offset = sub(block.box.pose[1], block.hinge.at)
            away = length(cross(offset, block.hinge.axis))
            if away > _FAR_HINGE * 2 * max(block.box.half):
                hint = "`hinge.at` is a point in the world, and not in the block"
                yield Finding(f"{block_name(level, index)} is {away * 1000:.4g} mm from its hinge; {hint}", False)
