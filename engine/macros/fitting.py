"""Whether a macro fits a level: that it names no arm, joint, zone or block that the level lacks."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..planning.controller import ArmController
from ..words import fold
from .angles import joint_index
from .library import gestures_for, is_for
from .macro_file import Macro
from .outline import Outline
from .step_kinds import (
    Aimed,
    Angles,
    Call,
    Closer,
    Count,
    Else,
    Grab,
    If,
    LoopStart,
    Routine,
    Step,
    Timed,
    Track,
    condition_of,
)
from .targets import Targets


def check_fit(macro: Macro, outline: Outline, targets: Targets, controllers: Sequence[ArmController], arm: int) -> None:
    """Steps move `arm` until one names another. Raises InputError."""
    if not is_for(macro, file := controllers[arm].rig.arm.file):
        raise InputError(
            f"the poses of {macro.name} are for {', '.join(macro.arms)}, and this level's arm is the {file.name}; "
            f"its gestures are: {', '.join(gestures_for(file))}"
        )
    for index, mover in sorted(_reachable(outline, arm)):
        try:
            if mover >= len(controllers):
                raise InputError(f"arm: there is no arm {mover + 1}; this level has {len(controllers)}")
            _check_names(targets, controllers[mover], macro.steps[index])
        except InputError as error:
            raise InputError(f"step {index + 1}: {error}") from None


def zones_named(step: Step) -> list[str]:
    names: list[object] = [step.zone] if isinstance(step, Aimed) else [step.to] if isinstance(step, Count) else []
    names += [step.at] if isinstance(step, Aimed | Grab) else []
    if (condition := condition_of(step)) and not condition.counter:
        names += [condition.at, condition.than]
    return [name for name in names if isinstance(name, str)]


def _reachable(outline: Outline, first_arm: int) -> set[tuple[int, int]]:
    """Each step that may run, with each arm that it may move."""
    found, ahead = set[tuple[int, int]](), [(0, first_arm)]
    while ahead:
        index, before = ahead.pop()
        if index < len(outline.steps):
            step = outline.steps[index]
            arm = step.arm - 1 if isinstance(step, Timed | Track) and step.arm else before
            ahead += [(outline.span(index).stop, before)] * isinstance(step, Track)
            if (index, arm) not in found:
                found.add((index, arm))
                ahead += [(onward, arm) for onward in _onwards(outline, index)]
    return found


def _onwards(outline: Outline, index: int) -> Iterator[int]:
    step, whole = outline.steps[index], outline.span(index)
    opener = outline.steps[whole.start]
    if isinstance(step, If):
        yield from (onward for branch in outline.frames[index] for onward in (branch, branch + 1))
    elif isinstance(step, Else | Routine):
        yield whole.stop
    elif isinstance(step, Call):
        yield from (index + 1, outline.routines[fold(step.name)] + 1)
    elif isinstance(opener, LoopStart):
        yield index + 1
        if isinstance(step, Closer) and opener.count != 1:
            yield whole.start
        elif opener.until:
            yield whole.stop
    elif not (isinstance(step, Closer) and isinstance(opener, Routine | Track)):
        yield index + 1


def _check_names(targets: Targets, controller: ArmController, step: Step) -> None:
    if isinstance(step, Angles):
        for name in (*step.joints, *step.by):
            joint_index(controller, name)
    for name in zones_named(step):
        targets.zone(name)
    sim, number = controller.sim, step.block if isinstance(step, Aimed | Grab) else None
    if isinstance(number, int):
        count = max(len(sim.stage.every_block), len(sim.pool) - sim.pool.count(None))
        if number > count and not any(sim.pool[number - 1 : number]):
            raise InputError(f"block: there is no block {number}; this level has {count}")
