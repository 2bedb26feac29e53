"""A dry run that goes on from an earlier one is the very run that a fresh one makes."""

from random import Random

import pytest
from programs import do, macro_of

from engine.macros.dry_run import DryRun
from engine.macros.macro_file import read_macro
from engine.macros.program import ProgramRun
from engine.macros.step_kinds import Timed, Wait
from engine.play.catalogue import find_level, shipped_levels
from engine.play.level import build_level


def finished(level, macro, earlier=None):
    dry_run = DryRun(level, macro, earlier)
    began = dry_run.run.tick
    while not dry_run.done:
        dry_run.advance(500)
    return dry_run, began


def assert_edits_match_fresh_runs(level, macro, edits):
    """Returns how many ticks were not simulated again."""
    chance, (earlier, _), saved = Random(1), finished(level, macro), 0
    timed = [index for index, step in enumerate(macro.steps) if isinstance(step, Timed)]
    for index in chance.sample(timed[len(timed) // 2 :], min(edits, len(timed) - len(timed) // 2)):
        steps = [*macro.steps[: index + 1], Wait(seconds=0.1), *macro.steps[index + 1 :]]
        edited = type(macro)(format=1, name="Edited", steps=steps)
        (resumed, began), (fresh, _) = finished(level, edited, earlier), finished(level, edited)
        assert (resumed.run.hash(), resumed.spans, resumed.visits) == (fresh.run.hash(), fresh.spans, fresh.visits)
        assert (resumed.problem, resumed.firsts, len(resumed.moments)) == (
            fresh.problem,
            fresh.firsts,
            len(fresh.moments),
        )
        assert resumed.run.hash() == ProgramRun(level, edited).finish().hash()
        earlier, saved = resumed, saved + began
    return saved


def test_an_edit_late_in_a_long_program_simulates_only_its_end():
    level = build_level(find_level("first-lift").source)
    steps = [do("move", by=[0, 20 - 40 * (index % 2), 0], seconds=0.1) for index in range(200)]
    earlier, _ = finished(level, macro_of(*steps))
    resumed, began = finished(level, macro_of(*steps, do("grab"), do("place", zone="pad")), earlier)
    assert resumed.won_at and earlier.length - began < 120


def test_steps_that_plan_count_and_branch_go_on_exactly():
    level = build_level(find_level("first-lift").source)
    there_and_back = [do("grab"), do("count"), do("place", to="back", by=[0, 10, 0])]
    branch = [do("if", counter="n", **{"is": 2}), do("home"), do("else"), do("open"), do("end")]
    macro = macro_of(do("loop_start", count=2), *there_and_back, do("loop_end"), *branch, *there_and_back, do("home"))
    assert assert_edits_match_fresh_runs(level, macro, 2)


@pytest.mark.slow
@pytest.mark.parametrize("entry", shipped_levels()[::3], ids=lambda entry: entry.id)
def test_shipped_programs_go_on_exactly(entry):
    path = route if (route := entry.beside(".macro")).exists() else entry.program()
    assert_edits_match_fresh_runs(build_level(entry.source), read_macro(path), 2)
