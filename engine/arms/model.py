"""The arm of the Python API: a linkage, with inverse kinematics, jogs, planned moves and tendons."""

from . import ik as inverse
from . import jogs, plans
from .tendons import TendonLinkage


class Arm(TendonLinkage):
    """Each of these methods is written in its topic's module, as a function whose first argument is the linkage."""

    ik = inverse.ik
    branches = inverse.branches
    jog = jogs.jog
    dls_step = jogs.dls_step
    follow = jogs.follow
    move_j = plans.move_j
    move_l = plans.move_l
