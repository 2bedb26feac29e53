"""The look file: how an arm is drawn. Millimetres, in the base frame with the arm in its zero pose."""

from functools import cache
from typing import Annotated, Literal

from msgspec import Meta, structs

from .. import paths
from ..maths.pose import apply, compose
from ..tables import Table, read_toml
from ..words import fold, unknown
from .arm_file import ArmFile, Colour, Name, Number, Positive, Share, Triple, read_arm
from .geometry import build_chain, gripper_end

PLAIN = "plain"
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


def shipped_looks() -> list[str]:
    return sorted(path.stem for path in (paths.ASSETS / "looks").glob("*.toml"))


def look_problems(arm: ArmFile) -> list[str]:
    """Why the arm will not be drawn as its file asks, if it will not."""
    name = fold(arm.look or PLAIN)
    if name not in shipped_looks():
        return [f"look: {unknown('look', arm.look, shipped_looks())}"]
    if not _fits(_read(name), arm):
        return [f"look: the parts of {name!r} do not fit these joints; remove the line to have parts made to fit"]
    known = _read(PLAIN).paints | _read(name).paints
    return [f"paints: {unknown('paint', paint, known)}" for paint in arm.paints if fold(paint) not in known]


def look_of(arm: ArmFile) -> LookFile:
    """An unknown look gives the plain one, and a look that does not fit gives only its paints."""
    name = fold(arm.look or PLAIN)
    look = _read(name if name in shipped_looks() else PLAIN)
    paints = _read(PLAIN).paints | look.paints
    for paint, colour in arm.paints.items():
        paints[fold(paint)] = structs.replace(paints.get(fold(paint), paints["body"]), colour=colour)
    paints |= {joint.colour: Paint(joint.colour) for joint in arm.joint if joint.colour}  # each is its own name
    return structs.replace(look, paints=paints) if _fits(look, arm) else LookFile(format=1, paints=paints)


def _fits(look: LookFile, arm: ArmFile) -> bool:
    return not look.made_for or _skeleton(read_arm(look.made_for)) == _skeleton(arm)


def _skeleton(arm: ArmFile) -> object:
    """What parts must fit: all but the gripper, which is made to its own sizes."""
    end = compose(build_chain(arm)[1], gripper_end(arm.gripper))
    wrist = apply(end, (0.0, 0.0, -arm.gripper.length / 1000))
    joints = [(joint.axis, joint.at, joint.shift, joint.slides) for joint in arm.joint]
    return joints, arm.segment, arm.foot, [round(1000 * value, 2) for value in wrist], arm.gripper.swivel


@cache
def _read(name: str) -> LookFile:
    return read_toml(paths.ASSETS / "looks" / f"{name}.toml", LookFile)
