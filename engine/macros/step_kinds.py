"""Each kind of step, as a macro's file has it: in millimetres, degrees and seconds."""

from sys import intern
from typing import Annotated, Literal, get_args

from msgspec import Meta
from msgspec.structs import force_setattr

from ..arms.arm_file import Name, Number, Share, Triple
from ..play.field_types import Duration, Ordinal
from ..sim.colours import COLOURS
from ..tables import Table
from ..words import fold, unknown
from .condition import Amount, Condition, Spot

BlockChoice = Ordinal | str

_BLOCK_WORDS = "nearest", "next", "ball", *COLOURS


def _check_block(step: "Grab | Aimed") -> None:
    if isinstance(step.block, str):
        if fold(step.block) not in _BLOCK_WORDS:
            raise ValueError(f"block: {unknown('value', step.block, _BLOCK_WORDS)}, or a block's number")
        force_setattr(step, "block", intern(fold(step.block)))  # so that a default is known, and not written


class Tagged(Table, tag_field="do"):
    @property
    def do(self) -> str:
        return str(self.__struct_config__.tag)


class LoopStart(Tagged, tag="loop_start"):
    """With neither field, it repeats until the level is over."""

    count: Ordinal | None = None
    until: Condition | None = None  # asked before each pass


class LoopEnd(Tagged, tag="loop_end"):
    pass


class If(Condition, Tagged, tag="if"):
    pass


class Else(Condition, Tagged, tag="else"):
    """With a condition, it is an "else if"."""

    def __post_init__(self) -> None:
        if self.word is not None or self.at or self.per or self.counter or self.than is not None:
            super().__post_init__()


class Routine(Tagged, tag="routine"):
    name: Name


class Track(Tagged, tag="track"):
    """Tracks that stand side by side start together, and the step after them waits for them all."""

    arm: Ordinal


class End(Tagged, tag="end"):
    """Of an if, a routine, a track or a loop."""


class Call(Tagged, tag="call"):
    name: Name


class Meet(Tagged, tag="meet"):
    pass


class Count(Tagged, tag="count"):
    """With neither `to` nor `by`, it adds one."""

    counter: Name = "n"
    to: Amount | Name | None = None  # a zone means the number of blocks in it
    by: Amount | None = None

    def __post_init__(self) -> None:
        if self.to is not None and self.by is not None:
            raise ValueError("give only one of `to` and `by`")


class Timed(Tagged, kw_only=True):
    seconds: Duration | None = None  # None: a pace that suits the arm
    arm: Ordinal | None = None  # None: the arm of the step before


class Open(Timed, tag="open"):
    pass


class Close(Timed, tag="close"):
    pass


class Wait(Timed, tag="wait"):
    until: Condition | None = None  # with `seconds` too, it waits no longer than that


class Home(Timed, tag="home"):
    pass


class Lean(Table):
    """Degrees from the start pose, by the part that a joint plays, so that it suits any arm."""

    pan: Number = 0  # to the left
    lift: Number = 0
    tilt: Number = 0  # of the gripper, upwards
    roll: Number = 0


class Angles(Timed, tag="angles"):
    lean: Lean | None = None
    joints: dict[str, Number] = {}
    by: dict[str, Number] = {}  # from where they are
    release: Share | None = None  # open the gripper after this share of the time
    over_blocks: bool = False  # lift the pose clear of blocks, as well as of the floor

    def __post_init__(self) -> None:
        if not (self.joints or self.by or self.lean):
            raise ValueError("name at least one joint, such as joints = { J1 = 40 }")


class Grab(Timed, tag="grab"):
    block: BlockChoice = "nearest"
    at: Spot | None = None
    per: dict[str, Triple] = {}

    def __post_init__(self) -> None:
        _check_block(self)
        if self.at and self.block != "nearest":
            raise ValueError("give only one of `block` and `at`")
        if self.per and not self.at:
            raise ValueError("per: goes only with `at`")


class Aimed(Timed):
    to: Triple | Literal["goal", "back", "afar"] | None = None
    block: BlockChoice | None = None
    zone: Name | None = None
    at: Spot | None = None  # the block that lies there, or else the ground
    by: Triple | None = None  # from the target, or with no target from where the grip is
    per: dict[str, Triple] = {}  # as in a Condition; without `at`, it is added to `by`
    stack: bool | None = None  # in a zone: on top of what is there, or beside it. None: as its goal needs

    def __post_init__(self) -> None:
        _check_block(self)
        given = [name for name in ("to", "block", "zone", "at") if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"give only one of `{'` and `'.join(given)}`")
        if not given and self.by is None and not self.per:
            raise ValueError("missing the field `to`, such as to = [120, -80, 105]; or give `block`, `zone` or `by`")


class Place(Aimed, tag="place"):
    yaw: Number | None = None


class Throw(Aimed, tag="throw"):
    loft: Annotated[float, Meta(ge=0.04, le=0.9)] | None = None  # the arc's rise over its length. None: any that works


class Move(Aimed, tag="move"):
    pointing: Triple | Literal["any"] | None = None  # None: down
    yaw: Number | None = None  # 0 parts the fingers along y. None: square to a block below, or as it is
    release: Share | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.pointing, tuple) and max(map(abs, self.pointing)) < 1e-6:
            raise ValueError("pointing: is not a direction; straight down is [0, 0, -1]")


class Line(Move, tag="line"):
    pass


Action = Open | Close | Move | Angles | Wait | Home | Line | Grab | Place | Throw
Step = Action | LoopStart | LoopEnd | If | Else | End | Routine | Call | Count | Track | Meet
Opener = LoopStart | If | Routine | Track
Closer = LoopEnd | End

KINDS: dict[str, type[Step]] = {kind.__struct_config__.tag: kind for kind in get_args(Step)}  # by their `do`


def condition_of(step: Step) -> Condition | None:
    if isinstance(step, If | Else):
        return None if step.word is None else step
    return step.until if isinstance(step, LoopStart | Wait) else None
