"""What a puzzle lets a program use."""

from ..errors import InputError
from ..play.puzzle_file import PuzzleTable, TargetKind
from .macro_file import Macro
from .step_kinds import Aimed, Closer, Else, Grab, Step, condition_of

_TARGET_WORDS: dict[TargetKind, str] = {
    "at": "`at`",
    "per": "`per`",
    "by": "`by`",
    "point": "a point [x, y, z]",
    "zone": "`zone`",
    "block": "a block's number",
    "nearest": "the nearest block of a kind",
    "next": 'block = "next"',
    "goal": 'to = "goal"',
    "back": 'to = "back"',
    "afar": 'to = "afar"',
}


def check_allowed(puzzle: PuzzleTable, macro: Macro) -> None:
    """Raises InputError, naming the first step that the puzzle does not allow."""
    for number, step in enumerate(macro.steps, 1):
        if cause := objection(puzzle, step):
            raise InputError(f"step {number}: {cause}")


def objection(puzzle: PuzzleTable, step: Step) -> str | None:
    """Why a step is not allowed, if it is not."""
    if not isinstance(step, Else | Closer) and step.do not in puzzle.steps:
        return f"this puzzle does not allow {step.do}; its steps are: {', '.join(puzzle.steps)}"
    for kind in targets_of(step):
        if kind not in puzzle.targets:
            choices = ", ".join(_TARGET_WORDS[allowed] for allowed in puzzle.targets) or "none"
            return f"this puzzle does not allow {_TARGET_WORDS[kind]}; its targets are: {choices}"
    return None


def targets_of(step: Step) -> list[TargetKind]:
    """A condition may always ask about a zone."""
    kinds: list[TargetKind] = []
    if isinstance(step, Aimed | Grab):
        if step.at is not None:
            kinds.append("at")
        elif step.block is not None:
            kinds.append("block" if isinstance(step.block, int) else "next" if step.block == "next" else "nearest")
    if isinstance(step, Aimed):
        if step.to is not None:
            kinds.append("point" if isinstance(step.to, tuple) else step.to)
        if step.zone:
            kinds.append("zone")
        if step.by:
            kinds.append("by")
    if spotted := step if isinstance(step, Aimed | Grab) else condition_of(step):
        if isinstance(spotted.at, tuple):
            kinds.append("point")
        if spotted.per:
            kinds.append("per")
    return kinds
