"""What must hold in a simulation after any tick, whatever it was told to do."""

import numpy as np

from engine.physics.bodies import FLOOR, LOOSE

DEEPEST_ARM = 0.25  # blocks, into the floor or a solid


def lowest_corners(blocks):
    w, x, y, z = blocks["orientation"].T
    up = np.stack([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)], axis=1)
    return blocks["position"][:, 2] - (np.abs(up) * blocks["half"]).sum(axis=1)


def arm_depth(sim, arm):
    """How far an arm is into the floor, its stand or a solid that stands still, in blocks.

    One that moves may crush an arm that has no joint with which to give way.
    """
    boxes = arm.boxes.copy()
    boxes["margin"] = 0.0
    contacts = arm.touches(boxes)
    still = {
        FLOOR,
        *sim.posts,
        *(i for i, solid in zip(sim.solids, sim.stage.solids, strict=True) if not solid.shuttle),
    }
    gaps = zip(contacts["gap"].tolist(), contacts["body"].tolist(), strict=True)
    return max((-gap for gap, body in gaps if body in still), default=0.0) / arm.rig.block_size


def check_numbers(sim):
    bodies = sim.world.bodies
    for field in ("position", "orientation", "velocity", "spin"):
        assert np.isfinite(bodies[field]).all(), f"a body's {field} is not finite"
    for arm in sim.arms:
        low, high = arm.rig.arm.limits.T
        assert ((low - 1e-9 <= arm.q) & (arm.q <= high + 1e-9)).all(), f"joints past their limits: {arm.q}"


def check_solidity(sim):
    loose = sim.blocks[sim.blocks["kind"] == LOOSE]
    assert (loose["position"][:, 2] > 0).all(), "a block is through the floor"
    for arm in sim.arms:
        assert (depth := arm_depth(sim, arm)) < DEEPEST_ARM, f"an arm is {depth:.2f} blocks into something solid"
