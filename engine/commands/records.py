"""`records`."""

from argparse import Namespace
from typing import Any

from ..play.catalogue import every_level, with_challenges
from ..play.games import scored_games
from ..play.medals import clock_text
from ..saves.record import Best
from ..saves.records import Records
from ..saves.scores import HighScore
from ..sim.clock import seconds
from .output import DONE, answer, complain


def records(arguments: Namespace) -> None:
    stored = Records()
    bests = list(stored.all_bests(with_challenges(every_level())))
    scores = list(stored.scores.high_scores(scored_games()))
    for problem in stored.storage.take_problems():
        complain(problem, DONE)
    width = max(map(len, [best.level for best in bests] + [high.level for high in scores]), default=0)
    lines = [*(_line(best, width) for best in bests), *(_score_line(high, width) for high in scores)]
    facts = [*map(_facts, bests), *map(_score_facts, scores)]
    answer(arguments, facts, lines or [f"There are no records in {stored.folder} yet."])


def _facts(best: Best) -> dict[str, Any]:
    summary = best.record.summary
    return {
        "level": best.level,
        "way": summary.way,
        "practice": summary.practice,
        "seconds": seconds(best.record.ticks),
        "score": None,
        "steps": summary.steps,
        "medal": best.medal,
        "older": best.older,
        "file": str(best.record.path),
    }


def _line(best: Best, width: int) -> str:
    summary, time = best.record.summary, clock_text(best.record.ticks)
    notes = ", ".join(["practice"] * summary.practice + ["older"] * best.older)
    return f"{best.level:{width}}  {summary.way:7}  {time:>8}  {best.medal or '':8}  {notes}".rstrip()


def _score_facts(high: HighScore) -> dict[str, Any]:
    score, summary = high.score, high.score.summary
    return {
        "level": high.level,
        "way": summary.way,
        "practice": False,
        "seconds": seconds(summary.ticks),
        "score": score.points,
        "steps": summary.steps,
        "medal": summary.medal,
        "older": high.older,
        "file": str(score.path),
        "initials": score.initials,
        "seed": score.seed,
        "arm": score.arm,
    }


def _score_line(high: HighScore, width: int) -> str:
    score, summary = high.score, high.score.summary
    seed = [] if score.seed is None else [f"seed {score.seed}"]
    notes = ", ".join([score.initials, score.arm, *seed, *["older"] * high.older])
    return f"{high.level:{width}}  {summary.way:7}  {score.points:>8,}  {summary.medal or '':8}  {notes}"
