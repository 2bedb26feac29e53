"""Every shipped level is sound, and its proof wins it with the same bits on any machine."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from sample_runs import ROOT

from engine import paths
from engine.arms.arm_file import shipped_arms
from engine.bots.key_route import read_routes
from engine.bots.proving import routes_key
from engine.macros.macro_file import read_macro
from engine.play.audit import audit
from engine.play.catalogue import EASY_RUN, arcade_games, shipped_levels, with_challenges
from engine.play.fingerprint import RULES
from engine.play.level import build_level
from engine.play.medals import medal, reaches
from engine.play.run import Run
from engine.saves.replays.replay import read_replay
from engine.saves.replays.replay_file import read_summary
from engine.saves.replays.verification import verify
from engine.sim.clock import ticks
from engine.sim.command import HELD, new_command

LEVELS = with_challenges(shipped_levels())
every_level = pytest.mark.parametrize("entry", LEVELS, ids=lambda entry: entry.id)
by_keys = pytest.mark.parametrize("entry", [e for e in LEVELS if e.source.file.played != "program"], ids=lambda e: e.id)

OTHER_CPUS = [
    {"NUMBA_CPU_NAME": "generic"},
    {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA"},
    {"OPENBLAS_CORETYPE": "Prescott"},
]


def test_the_catalogue_lists_every_level_file_once():
    entries = shipped_levels() + arcade_games()
    assert sorted(entry.path for entry in entries) == sorted(paths.LEVELS.glob("*/*.toml"))
    assert len({entry.id for entry in entries}) == len({entry.key for entry in entries}) == len(entries)


@every_level
def test_a_level_passes_its_check_with_shipped_arms(entry):
    assert audit(build_level(entry.source)).problems == []
    assert {arm.model for arm in entry.source.file.arm} <= set(shipped_arms())


@every_level
def test_a_proof_wins_the_level_as_it_is_now_with_its_best_medal(entry):
    assert entry.proof
    proof = read_replay(entry.proof)
    assert (proof.summary.key, proof.summary.rules) == (entry.key, RULES)
    verdict = verify(proof)
    assert verdict.problem is None
    assert verdict.run.won_at is not None
    best = "gold" if entry.source.file.played == "program" else "platinum"
    assert reaches(medal(entry.source.file.medals, verdict.run.won_at), best)


@by_keys
def test_the_medals_are_well_spaced(entry):
    medals = entry.source.file.medals
    assert medals.platinum < medals.gold
    assert 1.2 <= medals.silver / medals.gold <= 2.1


@by_keys
def test_an_easy_run_earns_gold_with_two_keys_a_player(entry):
    run = read_replay(entry.beside(EASY_RUN))
    assert (run.summary.key, run.summary.rules) == (entry.key, RULES)
    assert medal(entry.source.file.medals, run.summary.won_at) == "gold"
    assert max(int(held).bit_count() for held in np.unique(run.commands[:, :, HELD])) <= 2


@pytest.mark.slow
@by_keys
def test_an_easy_run_is_true(entry):
    assert verify(read_replay(entry.beside(EASY_RUN))).problem is None


def test_each_level_for_one_player_has_its_routes_stored():
    for entry in (entry for entry in LEVELS if entry.source.file.played == "keys"):
        macro = read_macro(path) if (path := entry.beside(".macro")).exists() else None
        assert read_routes(entry.beside(".route")).key == routes_key(entry.source, macro), entry.id


@every_level
def test_doing_nothing_does_not_win(entry):
    run = Run(build_level(entry.source))
    stage = run.level.stage
    still, restless = new_command(stage.rigs), any(solid.shuttle or any(solid.belt) for solid in stage.solids)
    while run.tick < ticks(60) and (restless or not run.settled):
        run.step(still)
    assert run.won_at is None


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{}, *OTHER_CPUS], ids=lambda s: "".join(s) or "same")
def test_proofs_give_the_same_hash_in_a_fresh_process(setting, tmp_path):
    proofs = [entry.proof for entry in shipped_levels()]
    environment = os.environ | setting | ({"ELBOW_ROOM_CACHE": str(tmp_path)} if setting else {})
    command = [sys.executable, ROOT / "game.py", "verify", "--json", *proofs]
    results = json.loads(subprocess.run(command, env=environment, capture_output=True).stdout)
    assert [(result["ok"], result["hash"]) for result in results] == [(True, read_summary(p).hash) for p in proofs]
