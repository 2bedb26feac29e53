"""Steps as the editor shows them, and the ones that it offers."""

import tomllib
from typing import Any, get_args

from msgspec.structs import replace

from ...errors import InputError
from ...macros.step_kinds import (
    Aimed,
    Angles,
    Close,
    Grab,
    Home,
    Line,
    LoopStart,
    Move,
    Open,
    Place,
    Step,
    Throw,
    Timed,
    Wait,
    condition_of,
)
from ...macros.text import fields_of
from ...planning.controller import ArmController
from ...play.level import Level
from ...sim.colours import Colour
from ...tables import convert
from ...toml_text import as_value

_PLACES = {"goal": "its goal", "back": "where it was", "afar": "far away"}
_BLOCKS = {"next": "the next block", "nearest": "the nearest block"}
_MOST_NUMBERED = 12  # blocks that are offered by their numbers


def title(step: Step) -> str:
    return {"loop_start": "Repeat", "loop_end": "End", "angles": "Joints"}.get(step.do, step.do.capitalize())


def detail(step: Step) -> str:
    """What follows the title."""
    if not isinstance(step, Timed | LoopStart) or condition_of(step) or getattr(step, "at", None):
        return as_line(step)
    if isinstance(step, LoopStart):
        if not step.count:
            return "for ever"
        return "once" if step.count == 1 else f"{step.count:,} times"
    parts = [target(step)] if isinstance(step, Aimed | Grab) else []
    if isinstance(step, Aimed) and parts[0] and step.to not in ("back", "afar"):
        parts.insert(0, "to" if isinstance(step, Move) else "on" if isinstance(step, Place) and step.block else "at")
    if isinstance(step, Aimed) and step.by:
        parts.append(f"{'+' if parts[0] else 'by'} {_numbers(step.by)}")
    if isinstance(step, Angles):
        turns = [f"{name} {value:.0f}" for name, value in (fields_of(step).get("lean", {}) | step.joints).items()]
        parts.append(", ".join(turns + [f"{name} {value:+.0f}" for name, value in step.by.items()]))
    if arm := getattr(step, "arm", None):
        parts.append(f"(arm {arm})")
    return " ".join(filter(None, parts))


def in_words(step: Step) -> str:
    return f"{title(step)} {detail(step)}".strip()


def target(step: Aimed | Grab) -> str:
    if step.block is not None:
        numbered = isinstance(step.block, int)
        return f"block {step.block}" if numbered else _BLOCKS.get(str(step.block), f"a {step.block} block")
    assert isinstance(step, Aimed)
    return _numbers(step.to) if isinstance(step.to, tuple) else _PLACES.get(step.to or "", step.zone or "")


def retargeted(step: Aimed | Grab, level: Level) -> list[Aimed | Grab]:
    """The step aimed at each thing in the level that it could be aimed at."""
    blocks = level.stage.blocks
    colours = [colour for colour in get_args(Colour) if any(block.colour == colour for block in blocks)]
    choices = ["next"] * bool(level.goals) + ["nearest", *colours, *range(1, min(len(blocks), _MOST_NUMBERED) + 1)]
    targets: list[dict[str, Any]] = [{"block": choice} for choice in choices]
    if isinstance(step, Grab):
        return [replace(step, **fields) for fields in targets]
    places = ["goal"] * bool(level.goals) + ["afar" if isinstance(step, Throw) else "back"]
    targets = [*({"to": to} for to in places), *({"zone": zone.name} for zone in level.zones), *targets]
    return [replace(step, **{"to": None, "block": None, "zone": None} | fields) for fields in targets]


def offered(level: Level, controller: ArmController) -> list[tuple[Step, str]]:
    """A new step of each kind, with what it does."""
    model, rise = controller.rig.arm, (0.0, 0.0, float(round(1000 * controller.block_size)))
    return [
        (Grab(block="next" if level.goals else "nearest"), "go and take a block"),
        (Place(to="goal" if level.goals else "back"), "carry it and set it down"),
        (Throw(to="goal" if level.goals else "afar"), "swing and let go"),
        (Move(by=rise), "by the joints' own way"),
        (Line(by=rise), "dead straight"),
        (
            Angles(joints={model.names[0]: round(float(controller.rig.start[0] / model.units[0]))}),
            "turn joints by name",
        ),
        (Open(), "let go"),
        (Close(), "grip"),
        (Wait(seconds=0.5), "keep still"),
        (Home(), "to the start pose"),
    ]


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


def _numbers(values: tuple[float, ...]) -> str:
    return ", ".join(f"{value:.0f}" for value in values)
