"""The commands that simulate with no window: `run`, `solve` and `verify`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .. import bots
from ..errors import InputError
from ..macros.cases import Examination, Failure, measures_of
from ..macros.library import find_macro
from ..macros.macro_file import Macro, read_macro
from ..macros.program import ProgramRun
from ..play.arcade.scoreboard import scoreboard
from ..play.catalogue import find_level
from ..play.level import Level, build_level
from ..play.measures import MEASURES, measure_text, pars
from ..play.medals import medal, medals_for
from ..play.result import Result
from ..play.run import Run
from ..play.variants import Variant
from ..saves.replays import verification
from ..saves.replays.recorder import medal_of, write_replay
from ..saves.replays.replay import read_replay
from ..sim.clock import seconds, ticks
from ..words import counted
from .output import BAD_INPUT, DONE, NO, answer, check_output, complain


def run(arguments: Namespace) -> int:
    check_output(arguments)
    level = _level(arguments)
    path = None if arguments.macro is None else find_macro(arguments.macro, level.source.arms[0])
    macro = read_macro(path) if path else None
    try:
        examination = Examination(level, macro) if macro and level.file.puzzle else None
        program = examination.first if examination else ProgramRun(level, macro)
    except InputError as error:
        raise InputError(f"{arguments.macro}: {error}") from None
    if arguments.seconds is not None or not examination:
        program.finish(None if arguments.seconds is None else ticks(arguments.seconds))
    if examination and (arguments.seconds is None or program.run.result) and (failure := examination.advance().failure):
        return _report(arguments, failure.run, f"{arguments.macro}: {failure.words}", [examination.macro], failure)
    finished = examination and program.run.solved  # a puzzle's loop runs out of blocks as it wins, which is no fault
    refusal = f"{arguments.macro}: {program.refusal}" if program.refusal and not finished else None
    return _report(arguments, program.run, refusal, [macro] if macro else [])


def solve(arguments: Namespace) -> int:
    check_output(arguments)
    if (level := _level(arguments)).file.puzzle:
        raise InputError(f"{arguments.level}: only a program can play a puzzle; give one to `run`")
    return _report(arguments, *bots.solve(level))


def verify(arguments: Namespace) -> int:
    statuses, results, lines = zip(*map(_verified, arguments.replays), strict=True)
    answer(arguments, results, filter(None, lines))
    return int(max(statuses))


def _level(arguments: Namespace) -> Level:
    entry = find_level(arguments.level).varied(Variant(arguments.seed, arguments.arm))
    return build_level(entry.source, str(entry.path))


def _report(
    arguments: Namespace,
    run: Run,
    refusal: str | None = None,
    programs: Sequence[Macro] = (),
    failure: Failure | None = None,
) -> int:
    """Saves and prints a finished run. `refusal` says why whatever drove it stopped early."""
    if arguments.output:
        write_replay(arguments.output, run, programs)
    poses = zip(run.sim.pool, run.snapshot.positions * 1000, run.snapshot.orientations, strict=True)
    blocks = [
        {"colour": block.colour, "at": at.tolist(), "quaternion": turn.tolist()} for block, at, turn in poses if block
    ]
    earned = medal(medals_for(run.level.file, "program"), run.clock) if run.solved else None
    facts = _result(run) | {"blocks": blocks, "refusal": refusal, "program_medal": earned}
    facts |= {"steps": len(programs[0].steps), "travel": run.travel} if programs else {}
    facts |= {"failed": failure.words, "case": failure.case + 1} if failure else {}
    answer(arguments, facts, [_in_words(run), *_against_par(run, programs)])
    if refusal:
        return complain(refusal, NO if run.won_at is None else DONE)
    return DONE if (not run.result.failure if run.result else not run.level.goals) else NO


def _verified(path: Path) -> tuple[int, dict[str, Any], str | None]:
    try:
        verdict = verification.verify(read_replay(path))
    except InputError as error:
        result: dict[str, Any] = {"file": str(path), "ok": False, "won": False, "failed": None, "score": None}
        result |= {"seconds": None, "hash": None, "problem": str(error)}
        return complain(error, BAD_INPUT), result, None
    result = {"file": str(path), "ok": verdict.ok, **_result(verdict.run), "problem": verdict.problem}
    if verdict.ok:
        return DONE, result, f"{path}: ok. {_in_words(verdict.run)}"
    return NO, result, f"{path}: {'differs' if verdict.comparable else 'not confirmed'}: {verdict.problem}"


def _result(run: Run) -> dict[str, Any]:
    _, failed, score, _ = run.result or Result(0)
    outcome = {"won": run.solved, "failed": failed, "score": score}
    return outcome | {"seconds": seconds(run.clock), "hash": run.hash()}


def _against_par(run: Run, programs: Sequence[Macro]) -> Iterator[str]:
    if programs and run.solved and (puzzle := run.level.file.puzzle):
        par = pars(run.level.file.par)
        yield f"It wins {counted(puzzle.cases, 'case')} of {puzzle.cases}."
        for name, value in zip(MEASURES, measures_of(run, programs[0]), strict=True):
            against = f"   par {measure_text(name, par[name])}" if name in par else ""
            yield f"  {name:7}{measure_text(name, value):>8}{against}"


def _in_words(run: Run) -> str:
    file, progress, earned = run.level.file, run.snapshot.progress, medal_of(run)
    if run.won_at is not None:
        outcome = f"won in {seconds(run.won_at):.2f} s{f', {earned}' if earned else ''}"
    elif run.result and run.result.failure:
        outcome = f"failed at {seconds(run.clock):.2f} s: {run.result.failure}"
    elif file.game:
        board = scoreboard(run.level, run.snapshot)
        points = " to ".join(f"{side.score:,}" for side in board.sides)
        ending = f"{board.ending} at" if board.over else "still playing after"
        outcome = f"{points} points{f', {earned}' if earned else ''}; {ending} {seconds(run.clock):.2f} s"
    elif file.goal:
        goals = zip(file.goal, run.level.goals, progress, strict=True)
        counts = (f"{table.kind} on {table.zone}: {done} of {goal.count}" for table, goal, done in goals)
        outcome = f"not won after {seconds(run.tick):.2f} s ({'; '.join(counts)})"
    else:
        outcome = f"a sandbox, simulated for {seconds(run.tick):.2f} s"
    return f"{file.name}: {outcome}. Hash {run.hash()}"
