"""The Command: all that keys, macros, the autopilot or a replay can tell the simulation in one tick.

It is an int32 array with a row for each arm, so a whole run is one array of shape (ticks, arms, columns).
"""

from collections.abc import Sequence

import numpy as np

from ..arms.rig import Rig
from ..maths.vector import Array

Command = Array

GRIP = 0  # how far to close the gripper, from OPEN to CLOSED
HELD = 1  # the player's actions, as bits. They are only for display
TARGETS = 2  # and on: each joint's target, in steps; zeros after the arm's last joint

OPEN, CLOSED = 0, 100

STEPS_PER_RADIAN = 65536


def new_command(rigs: Sequence[Rig]) -> Command:
    """The command that keeps every arm at its start, open."""
    command = np.zeros((len(rigs), TARGETS + max(len(rig.start) for rig in rigs)), np.int32)
    for row, rig in zip(command, rigs, strict=True):
        set_targets(row, rig, rig.start)
    return command


def set_targets(row: Array, rig: Rig, q: Array) -> None:
    row[TARGETS : TARGETS + len(q)] = np.rint(q / rig.arm.scales * STEPS_PER_RADIAN)


def targets(row: Array, rig: Rig) -> Array:
    return row[TARGETS : TARGETS + len(rig.start)] * rig.arm.scales / STEPS_PER_RADIAN
