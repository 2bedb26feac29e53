"""The lists that the editor shows in place of the steps: those to add, and the macros to open."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ... import files
from ...macros import step_kinds as kinds
from ...macros.draft import Draft
from ...macros.library import gestures_for, user_macros
from ...macros.macro_file import read_macro
from ...macros.step_kinds import Step, condition_of
from ...play.fingerprint import level_key
from ...play.level import Level
from ...play.medals import clock_text
from ...saves.drafts import draft_of, left_behind, level_of
from ...saves.record import Record
from ...tables import convert
from ...words import counted
from . import words
from .fields import Scope, Targeted, changed, first_condition, targets
from .keys import MacroKeys


class Choice(NamedTuple):
    label: str
    note: str
    take: Callable[[], object]


def steps_to_add(draft: Draft, level: Level) -> list[Choice]:
    """One of each kind that the level allows, and that can go after the chosen step."""
    scope = Scope(level, draft.listing.steps)

    def take(step: Step) -> None:
        if isinstance(step, kinds.Opener):
            draft.add_section(step)
        else:
            draft.add([step])

    offers = [*_actions(scope), *_steering(draft, scope)]
    return [Choice(words.title(step), note, partial(take, step)) for step, note in offers if scope.allows(step)]


def _actions(scope: Scope) -> Iterator[tuple[Step, str]]:
    rig, rise = scope.level.stage.rigs[0], (0.0, 0.0, float(scope.block))
    aimed: tuple[tuple[Targeted, str], ...] = (
        (kinds.Grab(), "go and take a block"),
        (kinds.Place(to="back"), "carry it and set it down"),
        (kinds.Throw(to="afar"), "swing and let go"),
    )
    wanted = [scope.level.zones[goal.zone].name for goal in scope.level.goals]
    for step, note in aimed:
        found = targets(step, scope) or [step]
        in_goals = (aim for aim in found if not isinstance(aim, kinds.Grab) and (aim.zone or aim.at) in wanted)
        yield next(in_goals, found[0]), note
    yield kinds.Move(by=rise), "by the joints' own way"
    yield kinds.Line(by=rise), "dead straight"
    yield kinds.Angles(joints={rig.arm.names[0]: round(float(rig.start[0] / rig.arm.units[0]))}), "turn joints by name"
    yield from ((kinds.Open(), "let go"), (kinds.Close(), "grip"))
    until = {"until": first_condition(scope, waiting=True), "seconds": None} if scope.puzzle else {}
    yield changed(kinds.Wait(seconds=0.5), until), "a time, or until something is so"
    yield kinds.Home(), "to the start pose"


def _steering(draft: Draft, scope: Scope) -> Iterator[tuple[Step, str]]:
    steps, outline, cursor = draft.listing.steps, draft.outline, draft.cursor
    yield kinds.LoopStart(None if scope.puzzle else 2), "some times, until, or for ever"
    yield convert({"do": "if", **first_condition(scope, waiting=False)}, kinds.If, ""), "only when something is so"
    opened = cursor >= 0 and isinstance(steps[cursor], kinds.If | kinds.Else)
    within = cursor if opened else outline.parents[cursor] if cursor >= 0 else None
    if within is not None and isinstance(steps[outline.span(within).start], kinds.If):
        if condition_of(steps[outline.frames[within][-2]]) and cursor >= outline.frames[within][-2]:
            yield kinds.Else(), "and otherwise"
        elif cursor < outline.frames[within][-2]:
            yield changed(kinds.Else(), first_condition(scope, waiting=False)), "or when something else is so"
    yield kinds.Count(scope.counters[-1] if scope.counters else "n"), "remember a number"
    name = next(name for number in count(1) if (name := f"job {number}") not in scope.routines)
    yield kinds.Routine(name), "steps with a name"
    if scope.routines:
        yield kinds.Call(scope.routines[-1]), "do a routine"
    if scope.arms > 1:
        tracks = [step.arm for step in steps[: cursor + 1] if isinstance(step, kinds.Track)]
        yield kinds.Track(tracks[-1] % scope.arms + 1 if tracks else 1), "an arm's own steps"
        yield kinds.Meet(), "wait for the other tracks"


def macros_to_open(keys: MacroKeys) -> list[Choice]:
    level = keys.host.live.level
    unsaved = [copy for copy in left_behind(Draft) if copy != keys.autosave.copy]
    gestures = [] if level.file.puzzle else gestures_for(level.source.arms[0]).values()

    def file(label: str, note: str, path: Path | None) -> Choice:
        return Choice(label, note, lambda: keys.open(Draft(path, level.file.name)))

    def program(record: Record) -> Choice:
        label, note = f"Record of {clock_text(record.ticks)}", counted(record.summary.steps, "step")
        return Choice(label, note, lambda: keys.open(draft_of(record)))

    return [
        file("New macro", "", None),
        *(file(files.stem(path), "yours", path) for path in user_macros()),
        *map(program, keys.app.records.programs(level_key(level.source))),
        *(Choice(level_of(copy), "unsaved", partial(keys.recover, copy)) for copy in unsaved),
        *(file(read_macro(path).name, "gesture", path) for path in gestures),
    ]
