"""Puzzles: their cases, what they allow, their three measures, and the twelve of the Factory."""

from typing import get_args

import pytest
from msgspec.structs import replace
from programs import by_heart, do, macro_of

from engine.errors import InputError
from engine.macros.cases import Examination, case_of
from engine.macros.macro_file import read_macro
from engine.macros.program import ProgramRun
from engine.macros.step_kinds import KINDS
from engine.play.audit import audit
from engine.play.catalogue import find_level, shipped_levels
from engine.play.level import build_level, load_level
from engine.play.measures import MEASURES, pars
from engine.play.puzzle_file import StepKind
from engine.play.variants import with_seed
from engine.saves.records import Records
from engine.saves.replays.recorder import replay_of
from engine.saves.replays.verification import verify

FACTORY = [entry for entry in shipped_levels() if entry.set_id == "factory"]
QUICK = "clocking-in", "red-or-blue", "pecking-order"
some_puzzles = pytest.mark.parametrize(
    "entry", [pytest.param(entry, marks=[pytest.mark.slow] * (entry.id not in QUICK), id=entry.id) for entry in FACTORY]
)
SORT = find_level("red-or-blue")


def examined(entry, measure="time"):
    return Examination(build_level(entry.source), read_macro(entry.program(measure))).advance()


def test_the_factory_has_twelve_puzzles_that_rise_from_three_steps():
    assert [entry.source.file.played for entry in FACTORY] == ["program"] * 12
    assert FACTORY[0].source.file.par.steps == 3 < FACTORY[-1].source.file.par.steps


@pytest.mark.parametrize("entry", FACTORY, ids=lambda entry: entry.id)
def test_a_puzzle_has_different_cases_and_no_target_that_solves_it(entry):
    level, puzzle = build_level(entry.source), entry.source.file.puzzle
    cases = [case_of(level, case).file for case in range(puzzle.cases)]
    assert len({repr((case.block, case.dispenser, case.solid)) for case in cases}) >= 3
    assert set(puzzle.targets) <= {"at", "by", "per"}
    assert audit(level) == ([], [])


@some_puzzles
@pytest.mark.slow
def test_the_shipped_programs_make_the_pars(entry):
    for name, par in pars(entry.source.file.par).items():
        examination = examined(entry, name)
        assert examination.passed, examination.failure.words
        assert getattr(examination.measures, name) == par


@some_puzzles
def test_a_program_that_has_one_case_by_heart_wins_that_one_and_fails_another(entry):
    examination = Examination(build_level(entry.source), by_heart(entry)).advance()
    assert examination.failure.case == examination.won >= 1


@pytest.mark.slow
@pytest.mark.parametrize("entry", FACTORY, ids=lambda entry: entry.id)
def test_the_shipped_programs_win_on_seeds_that_they_have_not_met(entry):
    level = build_level(with_seed(entry.source, 1000))
    for path in {entry.program(name) for name in MEASURES}:
        assert Examination(level, read_macro(path)).advance().failure is None, path.name


@pytest.mark.slow
def test_in_half_of_the_puzzles_no_known_program_is_best_on_all_three():
    def has_one_best(entry):
        level, par = build_level(entry.source), pars(entry.source.file.par)
        for macro in map(read_macro, {entry.program(name) for name in MEASURES}):
            if len(macro.steps) == par["steps"]:
                run = ProgramRun(level, macro).finish()
                if run.won_at <= par["time"] and run.travel <= par["travel"]:
                    return True
        return False

    assert sum(not has_one_best(entry) for entry in FACTORY) >= 6


def test_the_height_of_hanoi_comes_from_the_seed():
    source = find_level("any-height").source
    assert sorted(len(with_seed(source, seed).file.block) for seed in range(4)) == [2, 3, 4, 5]
    assert with_seed(with_seed(source, 9), source.file.seed).file.block == source.file.block


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (do("grab", block="next"), 'does not allow block = "next"; its targets are: `at`, `by`'),
        (do("grab", block="red"), "does not allow the nearest block"),
        (do("place", to="goal"), 'does not allow to = "goal"'),
        (do("place", zone="left"), "does not allow `zone`"),
        (do("throw", at="left"), "does not allow throw; its steps are: wait, grab"),
    ],
)
def test_a_puzzle_refuses_what_it_does_not_allow(step, words):
    with pytest.raises(InputError, match=f"step 2: this puzzle {words}"):
        ProgramRun(build_level(SORT.source), macro_of(do("wait"), step))


def test_a_puzzle_can_allow_every_kind_of_step():
    assert {*get_args(StepKind), "else", "end", "loop_end"} == set(KINDS)


def test_a_heavy_block_does_not_count_as_a_light_one():
    level = build_level(find_level("weighbridge").source)
    assert "went down a chute" in ProgramRun(level).finish().result.failure


def test_each_measure_keeps_its_own_record_and_program():
    records = Records()
    slowest = macro_of(do("wait", seconds=1), do("wait", seconds=1)).steps
    for name in ("steps", "time", "time", "time"):  # pruning must not take the record for steps
        macro = read_macro(SORT.program(name))
        macro = replace(macro, steps=[*slowest, *macro.steps]) if name == "time" else macro
        examination = Examination(build_level(SORT.source), macro).advance()
        records.submit(SORT, replay_of(examination.first.run, [macro]))
        slowest = slowest[: len(slowest) - (name == "time")]
    leaders, par = Records().leaders(SORT), pars(SORT.source.file.par)
    assert (leaders["time"].ticks, leaders["steps"].summary.steps) == (par["time"], par["steps"])
    assert leaders["steps"].replay().program.count("do =") == par["steps"]


def test_a_replay_stands_only_if_its_program_wins_every_case():
    level, cheat = build_level(SORT.source), by_heart(SORT)
    run = ProgramRun(level, cheat).finish()
    assert not Records().submit(SORT, replay_of(run, [cheat])).improved
    run.cases_won = 5
    assert "its program fails case 2" in verify(replay_of(run, [cheat])).problem
    assert "does not make the run" in verify(replay_of(run, [read_macro(SORT.program("steps"))])).problem
    assert "does not hold one" in verify(replay_of(run)).problem


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("count = [5, 8]", "count = [8, 5]", "supply 1: count: is .least, most."),
        ("every = [0.8, 0.8]", "delay = [1, 2]", "delay: goes only with `every`"),
        ('"loop_start"', '"repeat"', "unknown value 'repeat'"),
        ("zone = [", 'block = [{ colour = "red", at = [1, 2, 30] }]\nzone = [', "take out each block"),
        ("all = true }", "all = true, count = 2 }", "give only one of `all` and `count`"),
    ],
)
def test_a_fault_in_a_puzzle_is_named(old, new, words, tmp_path):
    (path := tmp_path / "mine.toml").write_text(SORT.path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=words):
        load_level(path)


def test_a_case_that_cannot_be_dealt_is_named():
    file = SORT.source.file
    (supply,) = file.puzzle.supply
    pile = replace(supply, every=None, blocks=[replace(supply.blocks[0], size=1e6)])
    source = SORT.source._replace(file=replace(file, puzzle=replace(file.puzzle, supply=[pile])))
    with pytest.raises(InputError, match="seed 5 deals a block too far away"):
        with_seed(source, 5)
