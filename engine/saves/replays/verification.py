"""Checking what a replay claims, by simulating its commands again."""

import zlib
from typing import NamedTuple

from ...errors import InputError
from ...macros.cases import Examination
from ...macros.macro_file import parse_macro
from ...play.fingerprint import RULES
from ...play.measures import Measures
from ...play.medals import clock_text
from ...play.run import Run
from ...sim.clock import seconds
from .recorder import recorded
from .replay import Replay
from .replay_file import Summary
from .track import groups_of

_RESULT = "won_at", "failed", "failed_at", "score", "medal"


class Verdict(NamedTuple):
    problem: str | None  # why the replay is not confirmed
    run: Run  # what its commands really do
    comparable: bool  # it has today's rules and all its commands, so any problem is a false claim

    @property
    def ok(self) -> bool:
        return self.problem is None


def verify(replay: Replay) -> Verdict:
    recorder = recorded(replay.level, replay.each_command(), replay, replay.changes)
    recorder.run.programmed = replay.summary.way == "program"
    comparable = replay.summary.rules == RULES and not replay.summary.cut
    examined = comparable and replay.source.file.puzzle and recorder.run.won_at is not None
    unsolved = _why_unsolved(replay, recorder.run) if examined else None
    return Verdict(unsolved or _problem(replay, recorder.replay()), recorder.run, comparable)


def _why_unsolved(replay: Replay, run: Run) -> str | None:
    """A win in a puzzle stands only if the replay's program makes that very run, and wins the other cases."""
    if len(replay.programs) != 1 or not run.programmed:
        return "only one program can play this puzzle, and it does not hold one"
    try:
        macro = parse_macro(replay.program, "its program")
        examination = Examination(replay.level, macro).advance()
    except InputError as error:
        return str(error)
    if examination.failure:
        return f"its program fails {examination.failure.words}"
    run.cases_won = examination.won
    claimed = Measures(run.clock, replay.summary.steps, run.travel)
    return None if examination.measures == claimed else "its program does not make the run that it holds"


def _problem(claimed: Replay, true: Replay) -> str | None:
    said, found = claimed.summary, true.summary
    if said.rules != RULES:
        return (
            f"it was made under {'older' if said.rules < RULES else 'newer'} rules (version {said.rules}; this game "
            f"has version {RULES}), so it cannot be confirmed here. It can still be watched, exported and raced"
        )
    if said.cut:
        return f"it holds only the first {clock_text(said.ticks)} of its run, so its result cannot be confirmed"
    if any(getattr(said, field) != getattr(found, field) for field in _RESULT):
        return f"it claims {_outcome(said)}, but its commands give {_outcome(found)}"
    if list(claimed.changes) != list(true.changes):
        return "it spawns or removes a block where that cannot be done"
    if (said.name, said.key) != (found.name, found.key):
        return "it does not hold the level that it claims"
    if not set(claimed.layout.groups) <= set(groups_of(claimed.source)):
        return "its poses have columns that this game does not record"
    for span, one, other in zip(claimed.spans, claimed.chunks, true.chunks, strict=False):
        if one != other and zlib.decompress(one) != zlib.decompress(other):  # builds of zlib deflate differently
            start, stop = seconds(span.start), seconds(span.stop)
            return f"its poses part from what its commands give, between {start:g} and {stop:g} s"
    if list(claimed.spans) != list(true.spans):
        return "its poses are not at the moments that a recording keeps"
    if (said.cases, said.travel) != (found.cases, found.travel):
        return "its cases or its joint travel are not those that its program gives"
    if said.splits != found.splits:
        return "its splits are not those that its commands give"
    if (said.ticks, said.hash) != (found.ticks, found.hash):
        return "its final state is not the one that its commands give"
    return None


def _outcome(summary: Summary) -> str:
    if summary.won_at is not None:
        words = f"a win in {seconds(summary.won_at):.3f} s with {summary.medal or 'no medal'}"
    else:
        when = f"at {seconds(summary.failed_at or 0):.3f} s"
        words = f"a failure {when} ({summary.failed})" if summary.failed else "no win"
    return words if summary.score is None else f"{words} and a score of {summary.score}"
