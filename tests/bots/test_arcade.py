"""The shipped games, as the autopilot and the modelled players find them."""

import json
from itertools import islice

import pytest

from benchmarks import dull_players as dull
from engine.bots.arcade import AUTOPILOT, ArcadePlayer, playing
from engine.bots.key_presser import CAREFUL, EXPERT
from engine.cli import main
from engine.macros.program import ProgramRun
from engine.planning.scripts import finish
from engine.play.arcade.scoreboard import scoreboard
from engine.play.catalogue import find_level
from engine.play.level import build_level
from engine.play.variants import Variant
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify
from engine.sim.clock import seconds, ticks
from engine.view.camera import direction
from engine.view.picture import picture

GAMES = "rush-hour", "sky-high", "hoops"


def level_of(game, seed=1, arm=None):
    return build_level(find_level(game).varied(Variant(seed, arm)).source)


def played(level, style=EXPERT, kind=ArcadePlayer, time=None):
    runs = []

    class Watched(kind):
        def __init__(self, run, *rest):
            super().__init__(run, *rest)
            runs.append(run)

    finish(islice(playing(level, style, direction(level)[0], Watched), time and ticks(time)))
    return runs[0]


def score(run):
    return scoreboard(run.level, run.snapshot).sides[0].score


@pytest.mark.parametrize("game", GAMES)
def test_doing_nothing_scores_nothing_and_soon_ends(game):
    run = ProgramRun(level_of(game)).finish()
    assert run.result.score == 0 and seconds(run.clock) < 45


@pytest.mark.parametrize("game", GAMES)
def test_each_example_run_is_of_todays_game_and_its_replay_shows_what_the_run_did(game):
    entry = find_level(game)
    replay = read_replay(entry.proof)
    problem, run, _ = verify(replay)
    assert not problem and replay.summary.key == entry.key, "make them again: python -m docs.arcade"
    live, shown = scoreboard(run.level, run.snapshot), scoreboard(replay.level, replay.snapshot(replay.ticks))
    assert live.sides[0].score > 0 and shown == live
    assert picture(replay.level, replay.snapshot(900.5), (160, 90)) != picture(replay.level, size=(160, 90))


def test_the_command_line_plays_a_game_by_its_id_on_a_seed_with_another_arm(capsys):
    assert main(["run", "hoops", "--seed", "7", "--arm", "helyx-side", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["score"], answer["won"], answer["failed"]) == (0, False, None)


def test_carrying_alone_cannot_keep_up_in_rush_hour():
    run = played(level_of("rush-hour"), kind=dull.NeverThrows)
    assert 0 < score(run) < run.level.file.game.medals.bronze and seconds(run.clock) < 75


def test_a_ball_cannot_be_carried_to_a_hoop_and_dropping_pieces_on_the_move_soon_ends_a_tower():
    assert score(played(level_of("hoops"), kind=dull.NeverThrows)) == 0
    run = played(level_of("sky-high"), kind=dull.Hasty)
    assert score(run) < run.level.file.game.medals.bronze


@pytest.mark.slow
@pytest.mark.parametrize("game", ["rush-hour", "hoops"])
@pytest.mark.parametrize("kind", [dull.OneBasket, dull.OneAim])
def test_farming_one_basket_earns_an_expert_no_silver(game, kind):
    run = played(level_of(game), kind=kind)
    assert score(run) < run.level.file.game.medals.silver


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_skill_tells_and_the_autopilot_loses_within_fifteen_minutes(game):
    level = level_of(game)
    careful, autopilot = played(level, CAREFUL), played(level, AUTOPILOT)
    assert 40 < seconds(careful.clock) < 110 and 180 < seconds(autopilot.clock) < 900
    assert autopilot.result.score > 3 * careful.result.score


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_each_arm_that_suits_a_game_can_score_in_it(game):
    arms = level_of(game).file.game.arms
    assert len(arms) >= 3
    for arm in arms:
        run = played(level_of(game, arm=arm), time=30)
        assert scoreboard(run.level, run.snapshot).sides[0].scored >= 5, arm
