"""The macro file, in millimetres, degrees and seconds. Reading one needs no kernels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from ..arms.arm_file import Name, Number, Share, Triple, shipped_arms
from ..tables import Table, convert, read_toml
from ..words import fold, unknown

MOST_STEPS = 100_000  # with the loops unrolled

Seconds = Annotated[float, Meta(ge=0, le=3600)]
Ordinal = Annotated[int, Meta(ge=1)]
BlockChoice = Ordinal | str

_BLOCK_WORDS = "nearest", "next", "ball", "red", "blue", "green", "yellow", "purple", "orange"


def _check_block(step: "Grab | Aimed") -> None:
    if isinstance(step.block, str):
        if fold(step.block) not in _BLOCK_WORDS:
            raise ValueError(f"block: {unknown('value', step.block, _BLOCK_WORDS)}, or a block's number")
        force_setattr(step, "block", fold(step.block))


class Tagged(Table, tag_field="do"):
    @property
    def do(self) -> str:
        return str(self.__struct_config__.tag)


class LoopStart(Tagged, tag="loop_start"):
    count: Ordinal


class LoopEnd(Tagged, tag="loop_end"):
    pass


class Timed(Tagged, kw_only=True):
    seconds: Seconds | None = None  # None: a pace that suits the arm
    arm: Ordinal | None = None  # None: the arm of the step before


class Open(Timed, tag="open"):
    pass


class Close(Timed, tag="close"):
    pass


class Wait(Timed, tag="wait"):
    pass


class Home(Timed, tag="home"):
    pass


class Angles(Timed, tag="angles"):
    joints: dict[str, Number] = {}
    by: dict[str, Number] = {}  # from where they are
    release: Share | None = None  # open the gripper after this share of the time
    over_blocks: bool = False  # lift the pose clear of blocks, as well as of the floor

    def __post_init__(self) -> None:
        if not self.joints and not self.by:
            raise ValueError("name at least one joint, such as joints = { J1 = 40 }")


class Grab(Timed, tag="grab"):
    block: BlockChoice = "nearest"

    def __post_init__(self) -> None:
        _check_block(self)


class Aimed(Timed):
    to: Triple | Literal["goal", "back", "afar"] | None = None
    block: BlockChoice | None = None
    zone: Name | None = None
    by: Triple | None = None  # from the target, or with no target from where the grip is
    stack: bool | None = None  # in a zone: on top of what is there, or beside it. None: as its goal needs

    def __post_init__(self) -> None:
        _check_block(self)
        given = [name for name in ("to", "block", "zone") if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"give only one of `{'` and `'.join(given)}`")
        if not given and self.by is None:
            raise ValueError("missing the field `to`, such as to = [120, -80, 105]; or give `block`, `zone` or `by`")


class Place(Aimed, tag="place"):
    yaw: Number | None = None


class Throw(Aimed, tag="throw"):
    pass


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


Step = Open | Close | Move | Angles | LoopStart | LoopEnd | Wait | Home | Line | Grab | Place | Throw


class Macro(Table, kw_only=True):
    format: Literal[1]
    name: Name
    about: Annotated[str, Meta(max_length=1000)] = ""
    arms: list[str] = []  # the shipped models that its poses are for; none: any arm
    steps: Annotated[list[Step], Meta(max_length=MOST_STEPS)]

    def __post_init__(self) -> None:
        for model in self.arms:
            if fold(model) not in shipped_arms():
                raise ValueError(f"arms: {unknown('arm', model, shipped_arms())}")
        check_loops(self.steps)


def read_macro(path: Path) -> Macro:
    return read_toml(path, Macro)


def as_macro(table: dict[str, Any], source: str = "macro") -> Macro:
    """A macro from the table that its file would hold."""
    return convert(table, Macro, source)


def check_loops(steps: Sequence[Step]) -> None:
    """Raises ValueError unless the loops pair up and unroll within the limit."""
    open_loops: list[tuple[int, int, int]] = []  # the step's number, its count, and the total before it
    total = 0
    for number, step in enumerate(steps, 1):
        if isinstance(step, LoopStart):
            open_loops.append((number, step.count, total))
        elif not isinstance(step, LoopEnd):
            total += 1
        elif open_loops:
            number, count, before = open_loops.pop()
            total = before + (total - before) * count
        else:
            raise ValueError(f"step {number}: loop_end has no loop_start before it")
        if total > MOST_STEPS:
            raise ValueError(f"step {number}: with its loops unrolled, the macro passes the limit of 100,000 steps")
    if open_loops:
        raise ValueError(f"step {open_loops[-1][0]}: loop_start has no loop_end after it")


def running_order(steps: Sequence[Step]) -> list[int]:
    """The indices of the steps as they run, with the loops unrolled."""
    order: list[int] = []
    open_loops: list[tuple[int, int]] = []
    for index, step in enumerate(steps):
        if isinstance(step, LoopStart):
            open_loops.append((len(order), step.count))
        elif isinstance(step, LoopEnd):
            start, count = open_loops.pop()
            if count > 1 and start < len(order):
                order += order[start:] * (count - 1)
        else:
            order.append(index)
    return order
