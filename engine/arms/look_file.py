"""The look file: how an arm is drawn. Millimetres, in the base frame with the arm in its zero pose."""

from typing import Annotated, Literal

from msgspec import Meta

from ..tables import Table
from .arm_file import ArmFile, Colour, Name, Number, Positive, Share, Triple

FIXED, GRIPPER = "fixed", "gripper"  # the links before the first joint's and after the last

Direction = Literal["x", "y", "z", "-x", "-y", "-z"] | Triple
Size = Annotated[float, Meta(ge=0, le=1e6)]
Count = Annotated[int, Meta(ge=1, le=64)]
Sides = Annotated[int, Meta(ge=3, le=64)]


class Paint(Table):
    colour: Colour
    gloss: Share = 0.5


class Placed(Table, kw_only=True, tag_field="shape", tag=str.lower):
    """What all parts have. A shape is made about the origin, copied round its ring, placed, repeated and mirrored."""

    paint: Name = "body"
    at: Triple = (0, 0, 0)
    axis: Direction = "z"  # where the shape's own z points
    across: Direction = "x"  # and its own x, as nearly as may be
    ring: tuple[Count, Size] | None = None  # copies round its own z, and how far from it
    row: tuple[Count, Triple] | None = None  # copies, and the step from each to the next
    mirror: Literal["x", "y", "z"] | None = None  # a second copy, with this coordinate negated


class Box(Placed):
    size: tuple[Size, Size, Size]
    bevel: Size = 0


class Cylinder(Placed):
    radius: Size
    length: Size
    bevel: Size = 0
    sides: Sides = 16


class Stud(Placed):
    """A screw head, cap or lamp that stands on a surface."""

    radius: Size
    height: Size
    sides: Sides = 6


class Lathe(Placed):
    profile: Annotated[list[tuple[Size, Number]], Meta(min_length=2)]  # radius and z, from the bottom up
    sides: Sides = 20


class Plate(Placed):
    """Its outline is a belt run anticlockwise round circles of x, y and radius. A negative radius is a hollow."""

    outline: Annotated[list[Triple], Meta(min_length=2)]
    thickness: Size
    bevel: Size = 0


class Beam(Placed):
    sections: Annotated[list[tuple[Number, Number, Number, Size, Size]], Meta(min_length=2)]  # x, y, z, two sizes
    roundness: Share = 0.5


class Hose(Placed):
    path: Annotated[list[Triple], Meta(min_length=2)]  # its corners are rounded off
    radius: Size


class Stripes(Placed):
    """Slanting bars, painted on a surface."""

    size: tuple[Size, Size]
    count: Count


class Kit(Placed):
    name: Name


Part = Box | Cylinder | Stud | Lathe | Plate | Beam | Hose | Stripes | Kit


class Ram(Table):
    """A barrel pinned to one link, and a rod that slides out of it to a pin on another."""

    links: tuple[Name, Name]
    pins: tuple[Triple, Triple]
    radius: Positive
    barrel: Positive  # its length


class Head(Table):
    """Where a hat sits."""

    above: Size  # the wrist
    radius: Positive
    ahead: Size = 0  # of the wrist, to clear a steep forearm


class LookFile(Table, kw_only=True):
    format: Literal[1]
    made_for: Name | None = None  # the shipped arm whose joints the parts fit
    stand_drop: Size = 0  # how much of the top of the stand is left for the fixed parts to fill
    head: Head | None = None
    paints: dict[str, Paint] = {}
    kits: dict[str, list[Part]] = {}  # groups of parts that are used more than once
    parts: dict[str, list[Part]] = {}  # by link. The gripper's are in the grip's frame
    rams: list[Ram] = []


def link_names(arm: ArmFile) -> list[str]:
    return [FIXED, *(f"J{number + 1}" for number in range(len(arm.joint) + len(arm.segment))), GRIPPER]
