"""The arm file, in millimetres and degrees. Positions are in the base frame, with the arm in its zero pose."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from .. import files, paths
from ..errors import InputError
from ..tables import Table, read_toml
from ..words import fold, unknown

Number = Annotated[float, Meta(ge=-1e6, le=1e6)]
Positive = Annotated[float, Meta(ge=0.1, le=1e6)]
Share = Annotated[float, Meta(ge=0, le=1)]
Drag = Annotated[float, Meta(ge=0, le=10)]
Friction = Annotated[float, Meta(ge=0, le=5)]
Gravity = Annotated[float, Meta(ge=100, le=100_000)]
Triple = tuple[Number, Number, Number]
Band = tuple[Number, Number]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]

MOST_JOINTS, MOST_SLIDES = 32, 6


class Joint(Table):
    """A hinge or a slide, and the link that it moves. The link runs to the next joint's `at`."""

    label: Name  # what messages call it: "elbow"
    axis: Triple
    at: Triple  # a point on the axis
    zero: Number = 0  # the joint's reading in the zero pose
    limits: Band | None = None  # None: it turns without end
    width: Positive | None = None  # of the link
    shift: Triple = (0, 0, 0)  # how far beside the line between the joints the link runs
    slides: bool = False  # it moves along its axis, and its values are millimetres
    speed: Positive | None = None  # its own servo limit, a second; None: the arm's
    colour: Colour | None = None  # of the link, on an arm whose parts are made to fit

    def __post_init__(self) -> None:
        if self.slides and not self.limits:
            raise ValueError("a joint that slides needs limits, in millimetres")


class Segment(Table):
    """A soft section of constant curvature, with the coordinates Dx, Dy and Dl. Segments follow each other along z."""

    length: Positive
    tendons: Triple  # angles round the section
    radius: Positive = 30
    spool: Positive = 3
    mass: Positive = 40  # grams
    bend: Positive = 70  # the limit of Dx and Dy
    stretch: Band | None = None  # the limits of Dl; None: 30% of the length either way


class Frame(Table):
    at: Triple = (0, 0, 0)
    x_axis: Triple = (1, 0, 0)
    z_axis: Triple = (0, 0, 1)


class Gripper(Table):
    kind: Literal["claw", "jaws", "suction"]
    length: Positive  # from the last link's end to the tip
    opening: Positive | None = None  # between the open fingertips; None: 1.3 blocks
    closed: Annotated[float, Meta(ge=0, le=1e6)] = 0  # and between the closed ones
    centre: Number = 0  # how far behind the tip the grip centre is
    points: Literal["x", "z"] = "z"  # the tip frame's axis that it points along; its fingers part along y
    swivel: bool = False  # it hangs straight down whatever the last link does
    servo: Band | None = None  # its readings closed and open, if it counts as one more joint
    frame: Frame | None = None  # where it ends, in the tip's frame, if the tip is a flange; None: it ends at the tip


class Post(Table):
    """A box of the stand. `at` and `size` are level, about the base's origin; heights are from that origin."""

    size: tuple[Positive, Positive]
    at: tuple[Number, Number] = (0, 0)
    top: Number = 0
    bottom: Number | None = None  # None: the floor
    drawn: bool = True  # false for the room taken by the arm's own base, which the rest of it must keep out of


class Play(Table):
    block: Annotated[float, Meta(ge=5, le=2000)]  # the side of the cube that it is made for
    speed: Positive | None = None  # of the empty tip under keys, a second; None: 0.9 times the reach
    carry: Annotated[float, Meta(ge=0.1, le=1)] = 0.6  # the share of that speed with a block
    gravity: Gravity = 9810
    bounce: Share = 0.2
    friction: Friction = 0.6
    drag: Drag = 0
    throw_share: Annotated[float, Meta(ge=0.1, le=2)] = 1
    floor: Name = "floor"  # what messages call it
    celebration: Name | None = None  # the gesture that a medal plays


class ArmFile(Table, kw_only=True):
    format: Literal[1]
    name: Name
    about: str = ""
    look: Name | None = None  # a shipped look; None: a plain machine built from the links
    paints: dict[str, Colour] = {}  # in place of the look's
    speed: Positive  # the servo limit in degrees a second: of a hinge, or of a segment's bend
    home: list[Number] | None = None  # None: the zero pose
    start: list[Number] | None = None  # where play begins; None: gripper down in front of the base
    clearance: Annotated[float, Meta(ge=0, le=1e6)] = 0  # the keep-out height above a floor that IK is given
    encoder_sign: Literal[1, -1] = 1
    efficiency: Annotated[float, Meta(gt=0, le=1)] = 1
    joint: Annotated[list[Joint], Meta(max_length=MOST_JOINTS)] = []
    segment: Annotated[list[Segment], Meta(max_length=64)] = []  # after the joints, if there are both
    tip: Frame | None = None  # None: the end of the last segment
    foot: Frame | None = None  # what `mount` and `stand` place, if that is not the base frame itself
    mount: Frame = Frame()  # the base frame in the world, unless a level moves it
    stand: Annotated[list[Post], Meta(max_length=16)] = []
    gripper: Gripper
    play: Play

    def __post_init__(self) -> None:
        count = len(self.joint) + 3 * len(self.segment)
        if not count:
            raise ValueError("an arm needs at least one [[joint]] or [[segment]]")
        if sum(joint.slides for joint in self.joint) > MOST_SLIDES:
            raise ValueError(f"at most {MOST_SLIDES} joints may slide")
        if self.foot and self.segment:
            raise ValueError("foot: an arm with segments stands on its base frame")
        if not self.tip and not self.segment:
            raise ValueError("missing the table [tip]")
        for name, pose in (("home", self.home), ("start", self.start)):
            if pose is not None and len(pose) != count:
                raise ValueError(f"{name}: expected {count} values, one for each joint coordinate, got {len(pose)}")


@cache
def shipped_arms() -> list[str]:
    return sorted(path.stem for path in (paths.ASSETS / "arms").glob("*.toml"))


def is_shipped(model: str) -> bool:
    return fold(model) in shipped_arms()


def arm_path(model: str, folder: Path) -> Path:
    """The file that a level in `folder` means by a `model`, which may be written with Windows' backslashes."""
    return folder / model.replace("\\", "/")


def read_arm(model: str | Path, folder: Path = Path()) -> ArmFile:
    """A shipped model by its id, or an arm file by its path from `folder`."""
    if is_shipped(str(model)):
        return _read_shipped(fold(str(model)))
    path = arm_path(model, folder) if isinstance(model, str) else folder / model
    if not path.suffix and not files.exists(path):
        raise InputError(unknown("arm", str(model), shipped_arms()) + ", or the path of an arm file")
    return read_toml(path, ArmFile)


@cache
def _read_shipped(model: str) -> ArmFile:
    return read_toml(paths.ASSETS / "arms" / f"{model}.toml", ArmFile)
