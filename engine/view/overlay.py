"""All that can be drawn into the scene on top of a snapshot. Lengths are metres, in the world's frame."""

from collections.abc import Sequence
from typing import NamedTuple

from ..arms.outfits import NO_OUTFIT, Outfit
from ..control.guides import Guides
from ..maths.pose import Pose
from ..maths.vector import Array, Vector
from ..sim.snapshot import ArmState, Snapshot
from .theme import WHITE, Colour


class Ghost(NamedTuple):
    """A whole snapshot of the same level, or one of its arms at a pose."""

    state: Snapshot | ArmState
    colour: Colour = (0.62, 0.95, 1.0)
    opacity: float = 0.5
    arm: int = 0  # which arm an ArmState is of
    outfit: Outfit = NO_OUTFIT  # of a snapshot's arms


class Polyline(NamedTuple):
    points: Array  # (n, 3)
    colour: Colour = WHITE
    width: float = 3.0  # pixels, in a picture 720 high
    opacity: float = 1.0
    dashed: bool = False
    on_top: bool = False  # nothing hides it


class Marker(NamedTuple):
    at: Vector
    colour: Colour = WHITE
    radius: float = 6.0  # pixels, in a picture 720 high
    on_top: bool = False


class Ellipsoid(NamedTuple):
    centre: Vector
    axes: Array  # (3, 3): each column is a semi-axis
    colour: Colour = (0.4, 0.8, 1.0)
    opacity: float = 0.45


class Triad(NamedTuple):
    """A frame's x, y and z axes, in red, green and blue."""

    pose: Pose | Array  # or a 4x4 matrix
    length: float


class PlayerCues(NamedTuple):
    """What one player is shown."""

    guides: Guides
    reach: Sequence[Array] = ()
    on_target: bool = False
    colour: Colour | None = None  # their own, where there are two


class Overlay(NamedTuple):
    guides: Guides | None = None
    reach: Sequence[Array] = ()  # (n, 3) polylines that bound where blocks can be picked up
    ghosts: Sequence[Ghost] = ()
    lines: Sequence[Polyline] = ()
    markers: Sequence[Marker] = ()
    ellipsoids: Sequence[Ellipsoid] = ()
    triads: Sequence[Triad] = ()
    on_target: bool = False  # the held block would count where the guides put it
    pair: Sequence[PlayerCues] = ()  # for two players, in place of `guides`, `reach` and `on_target`
