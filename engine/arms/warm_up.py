"""Compiles the arms' kernels ahead of play."""

import numpy as np

from ..kinematics.chain import link_motions
from . import load_arm


def warm_up() -> None:
    """Calls each kernel once. Every arm shares them, so which arms are used here does not matter."""
    rigid, soft = load_arm("six-axis"), load_arm("helyx-side")
    tip = rigid.fk(rigid.home)[:3, 3]
    rigid.ik(tip, floor=rigid.floor)
    rigid.branches(tip)
    rigid.dls_step(rigid.home, tip, 1.0)
    soft.fk(soft.home, s=0.5)
    soft.motor_angles(soft.home)
    link_motions(soft.chain, soft.home, np.ones(1, np.int64), np.ones(1), np.empty((1, 4, 4)))
