"""What `check` finds wrong with a game, such as blocks that never come and orders that cannot be met."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..arms.arm_file import is_shipped, shipped_arms
from ..physics.bodies import copied
from ..physics.probe import CONTACT, probe
from ..sim.reach import can_grab
from ..words import unknown
from .arcade.feeders import ROOM
from .arcade.rows import TOWER
from .run import Run
from .survey import Finding, millimetres


def game_findings(run: Run) -> Iterator[Finding]:
    file, stage, sim = run.level.file, run.level.stage, run.sim
    if not file.game:
        return
    blocks = [block for block in (*stage.every_block, *stage.fed_blocks) if block.grabbable]
    if not blocks:
        yield Finding("there is no block to score with; add a `[[feeder]]`", True)
    for name in file.game.arms:
        if not (is_shipped(name) or Path(name).suffix):
            yield Finding(f"game: arms: {unknown('arm', name, shipped_arms())}", True)
    yield from _feeder_findings(run)
    colours = {block.colour for block in blocks}
    for number, basket in enumerate(file.basket, 1):
        for colour in dict.fromkeys(colour for colour in basket.orders if colour not in colours):
            yield Finding(f"basket {number}: orders: no {colour} block ever comes", False)
    for zone, target in zip(run.level.zones, run.model.game.targets, strict=True):
        top = *zone.pose[1][:2], float(target["top"]) + sim.size / 2
        if target["kind"] == TOWER and not any(can_grab(arm, top) for arm in sim.arms):
            yield Finding(f"no arm can reach the top of the tower on {zone.name!r}, at {millimetres(top)}", False)


def _feeder_findings(run: Run) -> Iterator[Finding]:
    sim, rules = run.sim, run.model.game
    for number, (table, feeder) in enumerate(zip(run.level.file.feeder, rules.feeders, strict=True), 1):
        bodies = copied(np.ascontiguousarray(rules.kinds["body"][slice(*feeder["kinds"])]))
        bodies["margin"] = ROOM * sim.size
        if probe(sim.world.bodies[sim.solids.start : sim.posts.stop], bodies, np.zeros(1, CONTACT)):
            at = millimetres(tuple(bodies[0]["position"].tolist()))
            yield Finding(f"feeder {number} is jammed: a block at {at} would touch a solid, a stand or the floor", True)
        if all(item.after for item in table.blocks):
            yield Finding(f"feeder {number} gives nothing at first: each of its blocks has an `after`", False)
