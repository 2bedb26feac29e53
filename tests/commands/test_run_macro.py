"""`run LEVEL MACRO` and `check MACRO`."""

import json
import os
import subprocess
import sys

import pytest
from keyboard import ARMS, blocks_for
from sample_runs import write

from engine import paths
from engine.macros.library import shipped
from engine.saves.replays.replay import read_replay

ROOT = paths.ENGINE.parent
SAMPLE = ROOT / "tests" / "fixtures" / "macro-1.toml"


@pytest.fixture
def macro(tmp_path):
    return lambda steps: write(tmp_path / "macro.toml", f'format = 1\nname = "Mine"\nsteps = [{steps}]')


def sandbox(folder, model):
    text = f'format = 1\nname = "Sandbox"\narm = [{{ model = "{model}" }}]\n{blocks_for(model, 2)}'
    return write(folder / f"{model}.toml", text)


def test_a_macro_wins_a_level_as_a_program_whose_replay_verifies(game, tmp_path):
    ran = game("run", "first-lift", SAMPLE, "--json", "-o", saved := tmp_path / "run.replay")
    assert (ran.status, ran.json["won"], ran.err) == (0, True, "")
    summary = read_replay(saved).summary
    assert (summary.way, summary.steps) == ("program", 16)
    assert game("verify", saved, "--json").json[0]["hash"] == ran.json["hash"]


def test_a_run_lasts_as_long_as_its_macro_or_exactly_as_long_as_asked(game, tmp_path):
    level = sandbox(tmp_path, "learm")
    for extra, seconds in ([], 3.5), (["--seconds", 1.25], 1.25), (["--seconds", 5], 5):
        ran = game("run", level, "Wave", "--json", *extra)
        assert (ran.status, ran.json["won"], ran.json["seconds"]) == (0, False, seconds)


def test_a_step_that_cannot_be_done_is_a_negative_answer_even_in_a_sandbox(game, macro, tmp_path):
    ran = game(
        "run", sandbox(tmp_path, "learm"), macro('{ do = "open" }, { do = "move", to = [900, 0, 50] }'), "--json"
    )
    assert (ran.status, len(ran.json["blocks"])) == (1, 2)
    assert "macro.toml: step 2 (move): (900, 0, 50) is out of reach" in ran.err


def test_a_macro_that_does_not_fit_is_bad_input(game, macro, tmp_path):
    assert "did you mean 'wave'" in game("run", "first-lift", "wav").refusal()
    assert "gone.toml: cannot be read" in game("run", "first-lift", "gone.toml").refusal()
    assert "are for desk" in game("run", sandbox(tmp_path, "six-axis"), "desk-cheer").refusal()
    assert "macro.toml: step 1: unknown joint" in game("run", "first-lift", macro("{do='angles',by={J9=1}}")).refusal()


def test_check_knows_macros(game, macro):
    reports = game("check", "--json", SAMPLE, *(path for found in shipped().values() for path in found)).json
    assert {(report["kind"], report["ok"], *report["warnings"]) for report in reports} == {("macro", True)}
    assert "has the joint 'J9'" in game("check", macro("{ do = 'angles', joints = { J9 = 1 } }")).out
    assert "step 1: loop_end has no loop_start" in game("check", macro("{ do = 'loop_end' }")).refusal()


@pytest.mark.slow
def test_a_macro_gives_the_same_hash_on_another_processor(game, tmp_path):
    other = {
        "NUMBA_CPU_NAME": "generic",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
        "OPENBLAS_CORETYPE": "Prescott",
        "ELBOW_ROOM_CACHE": str(tmp_path / "cache"),
    }
    runs = [(sandbox(tmp_path, model), gesture) for model in ARMS for gesture in ("stack", "toss")]
    for level, name in [("first-lift", SAMPLE), (runs[8][0], "bow"), *runs]:
        command = [sys.executable, ROOT / "game.py", "run", level, name, "--json"]
        there = subprocess.run(command, env=os.environ | other, capture_output=True, check=True)
        assert json.loads(there.stdout) == game("run", level, name, "--json").json


def test_a_failure_is_reported_and_its_replay_verifies(game, tmp_path):
    text = 'format = 1\nname = "Vase"\narm = [{ model = "learm" }]\n'
    level = write(tmp_path / "vase.toml", text + 'block = [{ colour = "red", at = [120, -80, 200], fragile = true }]')
    ran, why = game("run", level, "--json", "-o", saved := tmp_path / "run.replay"), "the fragile red block was dropped"
    assert (ran.status, ran.json["won"], ran.json["failed"], ran.json["score"]) == (1, False, why, None)
    [verified] = game("verify", saved, "--json").json
    assert (verified["ok"], verified["failed"], verified["seconds"]) == (True, why, ran.json["seconds"])
    assert f"failed at 0.30 s: {why}" in game("run", level).out
    first = game("levels", "--json").json[0]
    assert (first["can_fail"], first["blocks"]) == (False, 1)
