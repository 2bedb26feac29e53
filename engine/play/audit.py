"""What is wrong with a level that reads well: clashes, things out of reach, and goals that cannot be met.

A problem is something that no play can get round. Where a belt, a knock or a throw might, it is only a warning.
Passing proves nothing: a level is proven by a replay that wins it.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..physics.tuning import MOST_MASS_RATIO
from ..sim.clock import seconds, ticks
from ..sim.command import new_command
from ..words import counted
from .clashes import arm_clashes, block_name, clashes
from .demands import demands, in_all
from .game_checks import game_findings
from .level import Level
from .run import Run
from .survey import Access, Finding, Survey, millimetres
from .toy_checks import toy_findings

MOST_SHOWN = 20
_IDLE_TICKS = ticks(10)  # for which a level is left alone, to see whether it wins or fails by itself
_TOO_SOON = ticks(0.25)  # for any move to avert a failure
_IDLE_BLOCK_TICKS = 150_000  # or fewer in a crowd, to keep that to a second


class Findings(NamedTuple):
    problems: list[str]
    warnings: list[str]


def audit(level: Level) -> Findings:
    findings, survey = Findings(list(islice(clashes(level), MOST_SHOWN + 1)), []), Survey(level.stage)
    if not findings.problems:
        run = Run(level)
        for words, sure in [*toy_findings(level, run.sim), *game_findings(run), *_left_alone(run.copy())]:
            (findings.problems if sure else findings.warnings).append(words)
        findings.warnings.extend([*arm_clashes(run.sim), *_mass_ratio(run)])
    _audit_blocks(level, survey, findings)
    for number, goal in enumerate(level.goals, 1):
        for words, sure in goal.obstacles(level.zones[goal.zone], survey):
            if sure:
                findings.problems.append(f"goal {number} cannot be met: {words}")
            else:
                findings.warnings.append(f"goal {number}: {words}")
    return Findings(_some(findings.problems), _some(findings.warnings))


def _some(lines: list[str]) -> list[str]:
    lines = list(dict.fromkeys(lines))  # a dispenser's blocks all have the same to say
    return lines if len(lines) <= MOST_SHOWN else [*lines[:MOST_SHOWN], "and there are more"]


def _mass_ratio(run: Run) -> Iterator[str]:
    masses = run.sim.blocks["mass"][: len(run.level.stage.every_block)]
    if len(masses) and (ratio := masses.max() / masses.min()) > 1.000001 * MOST_MASS_RATIO:
        heavy, light = (block_name(run.level, int(index)) for index in (masses.argmax(), masses.argmin()))
        limit = f"beyond {MOST_MASS_RATIO:,.0f} times, the one may crush the other into a solid"
        yield f"{heavy} is {ratio:,.0f} times as heavy as {light}; {limit}"


def _left_alone(run: Run) -> Iterator[Finding]:
    """Whether it is won or lost with no move made."""
    level, stage = run.level, run.level.stage
    if not level.file.can_fail and (not level.goals or any(goal.needs_grabbing for goal in level.goals)):
        return
    idle, restless = new_command(stage.rigs), any(solid.shuttle or any(solid.belt) for solid in stage.solids)
    for _ in range(min(_IDLE_TICKS, _IDLE_BLOCK_TICKS // max(1, len(stage.every_block)))):
        run.step(idle)
        if run.result or (run.settled and not restless):
            break
    if run.won_at is not None:
        when = f"in {seconds(run.won_at):.2f} s" if run.won_at else "at the start"
        yield Finding(f"the level is already won {when}, with no move made", False)
    elif run.result:
        urgent = restless or stage.dispensers or any(goal.destination(()).caught for goal in level.goals)
        if (sure := run.clock <= _TOO_SOON) or not urgent:
            yield Finding(f"with no move made, it fails at {seconds(run.clock):.2f} s: {run.result.failure}", sure)


def _audit_blocks(level: Level, survey: Survey, findings: Findings) -> None:
    """Whether there are blocks enough, and which of them are out of reach."""
    blocks, access = level.stage.every_block, survey.access
    lost = {index for index, how in enumerate(access) if how is Access.LOST}
    for goal in level.goals:
        lost -= {index for index in lost if goal.might_take_from_afar(level.zones[goal.zone], blocks[index], survey)}

    present = Counter(block.colour for block in blocks)
    usable = Counter(block.colour for index, block in enumerate(blocks) if index not in lost)
    short: set[str | None] = set()
    afar = [goal for goal in level.goals if goal.targets or goal.destination(()).caught]  # theirs may start anywhere
    for who, colour, count in _demands(level):
        there, at_hand = (tally[colour] if colour else tally.total() for tally in (present, usable))
        if count > at_hand and colour not in short:
            short.add(colour)
            have = f"the level has {there}" if count > there else f"only {at_hand} can be reached"
            wanted = f"{count} {f'{colour} ' if colour else ''}block{'s' * (count > 1)}"
            findings.problems.append(f"{who} cannot be met: that takes {wanted}, and {have}")
    for number, goal in enumerate(level.goals, 1):
        wanted_blocks, suited = goal.demands().total(), sum(map(goal.suits, blocks))
        if suited < wanted_blocks and not short:
            takes = f"that takes {counted(wanted_blocks, 'block')}, and only {suited} can be used"
            why = "the rest are the wrong shape for it, too fragile, hinged or not `grabbable`"
            findings.problems.append(f"goal {number} cannot be met: {takes}; {why}")
    for index, block in enumerate(blocks):
        needed = index in lost and short & {None, block.colour}
        meant = not block.grabbable or any(goal.suits(block) for goal in afar)
        if access[index] is not Access.IN_REACH and not (block.hinge or level.file.game) and (needed or not meant):
            hope = "; it will have to be brought or knocked into place" if level.goals and index not in lost else ""
            line = f"{block_name(level, index)} at {millimetres(block.box.pose[1])} is out of reach{hope}"
            (findings.problems if needed else findings.warnings).append(line)


def _demands(level: Level) -> Iterator[tuple[str, str | None, int]]:
    """Who needs how many blocks of which colour."""
    for number, goal in enumerate(level.goals, 1):
        own = goal.demands()
        yield from ((f"goal {number}", *demand) for demand in (in_all(own) if len(own) > 1 else own).items())
    for stage in sorted({goal.stage for goal in level.goals}):
        yield from (("the goals together", *demand) for demand in demands(level, stage).items())
