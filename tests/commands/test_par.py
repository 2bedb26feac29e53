"""Pars and program medals, and puzzles on the command line."""

import shutil

import pytest
from programs import by_heart, do, loop, macro_of

from engine.errors import InputError
from engine.macros.macro_file import read_macro
from engine.macros.program import ProgramRun
from engine.macros.text import as_text, listing_of
from engine.play.catalogue import find_level, shipped_levels
from engine.play.level import build_level
from engine.play.medals import medal, medals_for
from engine.sim.clock import ticks

CAMPAIGN = [entry for entry in shipped_levels() if not entry.source.file.puzzle]
UNIVERSAL = [
    macro_of(*loop(12, do("grab", block="next", seconds=0), do(deliver, to="goal", seconds=0)))
    for deliver in ("place", "throw")
]


def saved(macro, path):
    path.write_text(as_text(listing_of(macro)))
    return path


def wins_gold(entry, macro):
    gold = medals_for(entry.source.file, "program").gold
    try:
        program = ProgramRun(build_level(entry.source), macro)
    except InputError:
        return False
    for _ in program.ticks():
        if program.run.tick > ticks(gold + 1):
            break
    return (
        program.run.won_at is not None and medal(medals_for(entry.source.file, "program"), program.run.won_at) == "gold"
    )


def test_every_level_lists_its_best_known_program(game):
    for row in game("levels", "--json").json:
        assert row["program"], row["id"]
        assert row["program"]["seconds"] == row["par"]["seconds"] and row["program"]["steps"] >= 1


@pytest.mark.parametrize("entries", [CAMPAIGN[:3], pytest.param(CAMPAIGN[3:], marks=pytest.mark.slow)])
def test_the_best_known_program_earns_gold(entries):
    assert [entry.id for entry in entries if not wins_gold(entry, read_macro(entry.program()))] == []


@pytest.mark.parametrize(("entries", "most"), [(CAMPAIGN[:3], 0), pytest.param(CAMPAIGN, 6, marks=pytest.mark.slow)])
def test_the_two_universal_macros_earn_few_golds(entries, most):
    golds = [entry.id for entry in entries if any(wins_gold(entry, macro) for macro in UNIVERSAL)]
    assert len(golds) <= most, golds


def test_a_program_is_judged_by_the_par_and_not_by_the_driven_times(game, tmp_path):
    replay = tmp_path / "run.replay"
    ran = game("run", "first-lift", saved(UNIVERSAL[0], tmp_path / "loop.toml"), "--json", "-o", replay).json
    assert ran["seconds"] < find_level("first-lift").source.file.medals.gold
    assert ran["program_medal"] == "silver"
    assert ", silver" in game("verify", replay).out
    assert game("solve", "first-lift", "--json").json["program_medal"] in ("silver", "bronze")


def test_par_finds_a_program_adopts_only_a_better_one_and_keeps_comments(game, tmp_path):
    text = "".join(line for line in find_level("first-lift").path.open() if not line.startswith("par"))
    (level := tmp_path / "mine.toml").write_text(f"# Mine\n{text}")
    [found] = game("par", level, "--json").json
    ran = game("run", level, tmp_path / "mine.time.macro", "--json").json
    assert (ran["program_medal"], ran["seconds"]) == ("gold", pytest.approx(found["par"]["seconds"], abs=0.001))
    [again] = game("par", level, "--json", "--adopt", saved(UNIVERSAL[0], tmp_path / "slow.toml")).json
    assert again["par"] == found["par"] and level.read_text().startswith("# Mine")
    assert "does not win" in game("par", level, "--adopt", saved(macro_of(do("open")), tmp_path / "idle.toml")).err


def test_prove_makes_a_puzzles_medals_and_proof_again(game, tmp_path):
    entry = find_level("clocking-in")
    lines = (line for line in entry.path.open() if not line.startswith(("par", "medals")))
    (level := tmp_path / "mine.toml").write_text("".join(lines))
    assert game("prove", level).status == 1
    for measure in ("time", "travel"):
        shutil.copy(entry.program(measure), tmp_path / f"mine.{measure}.macro")
    assert game("prove", level).status == game("verify", tmp_path / "mine.replay").status == 0
    assert find_level(level).source == entry.source


def test_run_names_the_case_that_a_program_fails(game, tmp_path):
    cheat = saved(by_heart(find_level("red-or-blue")), tmp_path / "cheat.toml")
    ran = game("run", "red-or-blue", cheat, "--json")
    assert (ran.status, ran.json["won"], ran.json["case"], ran.json["program_medal"]) == (1, False, 2, None)
    assert ran.json["failed"].startswith("case 2 (seed 2): ")
    assert not game("run", "red-or-blue", cheat, "--json", "--seconds", 30).json["won"]
    assert "only a program" in game("solve", "red-or-blue").refusal()
