"""A puzzle in the window: only a program plays it, and the results show its three measures."""

from msgspec.structs import replace
from programs import by_heart

from engine.macros.macro_file import read_macro
from engine.macros.program import ProgramRun
from engine.macros.step_kinds import LoopStart
from engine.play.catalogue import find_level
from engine.play.level import build_level
from engine.sim.clock import ticks


def race(player, macro):
    """As the editor's Race does."""
    puzzle = next(screen for screen in player.app.screens if type(screen).__name__ == "PuzzleScreen")
    puzzle.restart()
    puzzle.macros.run(macro)
    player.wait()
    return puzzle


def open_puzzle(player, id):
    player.drop((entry := find_level(id)).path)
    player.until(lambda: player.at == "Editor")
    return entry


def test_a_puzzle_opens_in_the_editor_and_leaving_that_leaves_it(newcomer):
    open_puzzle(newcomer, "clocking-in")
    newcomer.press("ESCAPE")
    assert newcomer.at == "Title"


def test_keys_move_nothing_and_each_measure_has_its_own_record(newcomer):
    entry = open_puzzle(newcomer, "red-or-blue")
    puzzle = race(newcomer, read_macro(entry.program("steps")))
    newcomer.hold("A", lambda: puzzle.live.run.tick > 60)
    newcomer.press("SPACE")
    newcomer.until(lambda: newcomer.at == "PuzzleResults", 0.1)
    assert f"On the par of {entry.source.file.par.steps} First record" in newcomer.reads
    race(newcomer, read_macro(entry.program("time")))
    newcomer.until(lambda: newcomer.at == "PuzzleResults", 0.1)
    assert f"Your record {entry.source.file.par.steps}" in newcomer.reads and "New record, from" in newcomer.reads
    leaders = newcomer.app.records.leaders(entry)
    assert leaders["time"] is not leaders["steps"]
    assert newcomer.app.records.medal(entry, "program") == "platinum"


def test_a_program_that_wins_only_the_first_case_sets_no_record(newcomer):
    entry = open_puzzle(newcomer, "red-or-blue")
    race(newcomer, by_heart(entry))
    newcomer.until(lambda: newcomer.at == "Editor", 0.1)
    assert not newcomer.app.records.is_finished(entry)


def test_a_race_can_be_hurried_and_a_loop_that_runs_out_as_it_wins_is_no_fault(newcomer):
    entry = open_puzzle(newcomer, "top-up")
    macro = read_macro(entry.program("steps"))
    macro = replace(macro, steps=[LoopStart(), *macro.steps[1:]])
    unhurried = ProgramRun(build_level(entry.source), macro)
    won_at = unhurried.finish().won_at
    assert "nothing lies at the stock" in unhurried.refusal
    puzzle = race(newcomer, macro)
    newcomer.until(lambda: puzzle.live.run.tick > 0)
    newcomer.press("F")
    before = puzzle.live.run.tick
    newcomer.app.frame(0.05)
    assert puzzle.live.run.tick - before == 4 * ticks(0.05)
    newcomer.until(lambda: newcomer.at == "PuzzleResults", 0.05)
    assert "stopped at" not in newcomer.reads and "Edit" in newcomer.reads
    assert newcomer.app.records.best(entry, "program").ticks == won_at
