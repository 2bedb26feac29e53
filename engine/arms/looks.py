"""Finding the look that an arm is drawn with, and whether its parts fit that arm."""

from functools import cache

from msgspec import structs

from .. import paths
from ..maths.pose import apply, compose
from ..tables import read_toml
from ..words import fold, unknown
from .arm_file import ArmFile, read_arm
from .geometry import build_chain, gripper_end
from .look_file import LookFile, Paint

PLAIN = "plain"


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
