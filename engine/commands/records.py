"""`records`."""

from argparse import Namespace
from typing import Any

from ..play.catalogue import every_level
from ..play.medals import clock_text
from ..saves.records import Best, Records
from ..sim.clock import seconds
from .output import DONE, answer, complain


def records(arguments: Namespace) -> None:
    stored = Records()
    bests = list(stored.all_bests(every_level()))
    for problem in stored.storage.take_problems():
        complain(problem, DONE)
    width = max((len(best.level) for best in bests), default=0)
    lines = [_line(best, width) for best in bests] or [f"There are no records in {stored.folder} yet."]
    answer(arguments, list(map(_facts, bests)), lines)


def _facts(best: Best) -> dict[str, Any]:
    summary = best.record.summary
    return {
        "level": best.level,
        "way": summary.way,
        "practice": summary.practice,
        "seconds": seconds(best.record.ticks),
        "steps": summary.steps,
        "medal": best.medal,
        "older": best.older,
        "file": str(best.record.path),
    }


def _line(best: Best, width: int) -> str:
    summary, time = best.record.summary, clock_text(best.record.ticks)
    notes = ", ".join(["practice"] * summary.practice + ["older"] * best.older)
    return f"{best.level:{width}}  {summary.way:7}  {time:>8}  {best.medal or '':6}  {notes}".rstrip()
