"""Steps as the editor words them, and as a line of fields to type."""

import tomllib

from ...errors import InputError
from ...macros.condition import BLOCK_COMPARISONS, Condition, Spot
from ...macros.step_kinds import (
    Aimed,
    Angles,
    Call,
    Count,
    Else,
    Grab,
    LoopStart,
    Move,
    Place,
    Routine,
    Step,
    Timed,
    Track,
    Wait,
    condition_of,
)
from ...macros.text import fields_of
from ...tables import convert
from ...toml_text import as_value
from ...words import counted

_TITLES = {"loop_start": "Repeat", "loop_end": "End", "angles": "Joints", "track": "Track"}
_PLACES = {"goal": "its goal", "back": "where it was", "afar": "far away"}
_BLOCKS = {"next": "the next block", "nearest": "the nearest block", "ball": "a ball"}


def title(step: Step) -> str:
    return "Else if" if isinstance(step, Else) and condition_of(step) else _TITLES.get(step.do, step.do.capitalize())


def detail(step: Step) -> str:
    """What follows the title."""
    arm = f" (arm {step.arm})" if isinstance(step, Timed) and step.arm else ""
    return f"{_detail(step)}{arm}".strip()


def _detail(step: Step) -> str:
    condition = condition_of(step)
    asked = question(condition) if condition else ""
    match step:
        case LoopStart():
            times = "" if not step.count else "once" if step.count == 1 else counted(step.count, "time")
            return " or ".join(filter(None, [times, asked and f"until {asked}"])) or "for ever"
        case Wait():
            return asked and f"until {asked}"
        case Routine() | Call():
            return step.name
        case Track():
            return f"of arm {step.arm}"
        case Count():
            return f"{step.counter}: {counting(step)}"
        case Grab():
            return f"{'at ' * bool(step.at)}{target(step)}{_strides(step.per)}"
        case Aimed():
            return _aim(step)
        case Angles():
            turns = [f"{name} {value:.0f}" for name, value in (fields_of(step).get("lean", {}) | step.joints).items()]
            return ", ".join(turns + [f"{name} {value:+.0f}" for name, value in step.by.items()])
    return asked


def in_words(step: Step) -> str:
    return f"{title(step)} {detail(step)}".strip()


def question(condition: Condition) -> str:
    subject = condition.counter or (spot(condition.at) + _strides(condition.per) if condition.at else "held")
    asked, than = f"{subject} is {'not ' * (condition.not_ is not None)}{condition.word}", condition.than
    than = "held" if than is None and condition.word in BLOCK_COMPARISONS else than
    if than is None:
        return asked
    link = "to" if condition.word in ("equal", "matching") else "than"
    return f"{asked} {link} {than if isinstance(than, str) else f'{than:g}'}"


def counting(step: Count) -> str:
    if step.to is not None:
        return f"set to {step.to}" if isinstance(step.to, int) else f"set to the blocks at {step.to}"
    by = 1 if step.by is None else step.by
    return f"add {by}" if by >= 0 else f"take away {-by}"


def target(step: Aimed | Grab) -> str:
    if step.at is not None:
        return spot(step.at)
    if step.block is not None:
        numbered = isinstance(step.block, int)
        return f"block {step.block}" if numbered else _BLOCKS.get(str(step.block), f"a {step.block} block")
    assert isinstance(step, Aimed)
    if step.zone:
        return f"a free place in {step.zone}" if isinstance(step, Place) else f"the zone {step.zone}"
    return numbers(step.to) if isinstance(step.to, tuple) else _PLACES.get(step.to or "", "")


def spot(at: Spot) -> str:
    return at if isinstance(at, str) else numbers(at)


def numbers(values: tuple[float, ...]) -> str:
    return ", ".join(f"{value:.0f}" for value in values)


def as_line(step: Step) -> str:
    """The step's fields as its file has them, less what it does."""
    return as_value({key: value for key, value in fields_of(step).items() if key != "do"})[1:-1].strip()


def from_line(step: Step, line: str) -> Step:
    """A step of the same kind with the fields that were typed. Raises InputError."""
    try:
        fields = tomllib.loads(f"step = {{ {line.strip().rstrip(',')} }}")["step"]
    except (ValueError, RecursionError):
        raise InputError("Write fields as in a macro file, such as: to = [120, -80, 105], seconds = 0.5") from None
    return convert(fields | {"do": step.do}, type(step), "")


def _aim(step: Aimed) -> str:
    where = target(step)
    if where and step.to not in ("back", "afar"):
        link = "to" if isinstance(step, Move) else "on" if isinstance(step, Place) and step.block else "at"
        where = f"{link} {where}"
    by = f" {'+' if where else 'by'} {numbers(step.by)}" if step.by else ""
    return f"{where}{_strides(step.per)}{by}"


def _strides(per: dict[str, tuple[float, float, float]]) -> str:
    return "".join(f" per {name}" for name in per)
