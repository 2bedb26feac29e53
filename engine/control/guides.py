"""What the controls want the player to see: the depth cues, the throw's arc and why the arm stopped."""

from typing import NamedTuple

from ..maths.pose import Pose
from ..maths.vector import Array, Vector
from ..planning.faults import Fault
from ..sim.snapshot import NO_BLOCK


class Guides(NamedTuple):
    arm: int  # the one being driven
    drop: tuple[Vector, Vector] | None = None  # from the tool straight down to the surface below it
    target: int = NO_BLOCK  # the block that the grip key would pick up
    footprint: Pose | None = None  # where the held block would come to rest if it were set down
    arc: Array | None = None  # (points, 3): the thrown block's centre, as far along its flight as the level shows
    landing: Vector | None = None  # on the surface where the throw first lands, if the level shows the whole arc
    fault: Fault | None = None
    glancing: bool = False  # the throw first meets a wall, a slope or a block's side, at the end of the arc
    aim: Vector | None = None  # what the keys steer, on a surface: the arc's end sways through it, and settles on it
    spread: float = 0.0  # m: how far from the aim the arc's end can still sway
    unsteady: float = 0.0  # from 1 as the throw key goes down, to 0 once the sway has settled
    short: bool = False  # the arm cannot throw as far as it is asked to
    swinging: bool = False  # the throw key has been let go, and the block has not yet
