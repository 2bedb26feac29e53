"""Two bots in two seats: the pair levels, the matches, and levels for one that have several arms."""

import pytest
from bots.one_person import play_alone
from sample_runs import PLAIN_LEVELS

from engine.bots import solve
from engine.bots.key_presser import CAREFUL, CLEAN, EXPERT
from engine.bots.pairs import playing_as_pair, seat_bots
from engine.bots.seated import route_of
from engine.control.actions import Action, Input
from engine.macros.program import ProgramRun
from engine.planning.scripts import finish
from engine.play.arcade.scoreboard import scoreboard
from engine.play.catalogue import find_level, shipped_levels
from engine.play.level import build_level
from engine.play.match import Match
from engine.play.result import Result
from engine.sim.clock import ticks
from engine.sim.command import HELD
from engine.sim.snapshot import Happening
from engine.view.camera import direction

PAIRS = [entry.id for entry in shipped_levels() if entry.source.file.players == 2]


def quick(*ids):
    return pytest.mark.parametrize("id", [i if i in ids else pytest.param(i, marks=pytest.mark.slow) for i in PAIRS])


def opened(id):
    entry = find_level(id)
    level = build_level(entry.source)
    return level, direction(level)[0], route_of(entry)


def step(bots):
    return bots[0].run.step([bot.player.command_source.command(bot.tick()) for bot in bots][-1])


def test_there_are_six_pair_levels():
    assert len(PAIRS) == 6


@quick("to-me-to-you")
def test_two_bots_win_a_pair_level_with_two_keys_each(id):
    level, yaw, route = opened(id)
    trials = (finish(playing_as_pair(level, yaw, (EXPERT, CLEAN), seed, route)) for seed in range(6))
    held = next(trial.run for trial in trials if trial.run.won_at).commands[:, :, HELD]
    assert max(int(keys).bit_count() for keys in set(held.flat)) == 2
    assert (held != 0).all(axis=1).sum() > ticks(1)


@quick("to-me-to-you")
def test_one_expert_who_changes_arm_cannot_win_a_pair_level(id):
    level, yaw, route = opened(id)
    assert [play_alone(level, yaw, seed, route).won_at for seed in range(2)] == [None, None]


@quick("on-three")
def test_a_pair_levels_route_also_wins_as_a_program(id):
    level, _, route = opened(id)
    assert ProgramRun(level, route).finish().won_at


def test_a_bot_waits_for_its_partner_to_lift():
    level, yaw, route = opened("even-keel")
    bot = seat_bots(level, yaw, (EXPERT, EXPERT), 0, route)[1]
    for _ in range(ticks(5)):
        bot.run.step(bot.player.command_source.command(bot.tick()))
    assert bot.role.ready and not bot.player.controller.arm.hold and not bot.run.result


@pytest.mark.slow
def test_two_bots_share_out_a_level_for_one():
    level, yaw, route = opened(PLAIN_LEVELS / "relay.toml")
    assert route is None
    assert any(finish(playing_as_pair(level, yaw, (EXPERT, EXPERT), seed)).run.won_at for seed in range(2))


@pytest.mark.parametrize("id", ["tower-race", pytest.param("belt-duel", marks=pytest.mark.slow)])
@pytest.mark.parametrize("strong", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_the_hard_bot_beats_the_easy_one_from_either_seat(id, strong):
    level, yaw, _ = opened(id)
    styles = (CAREFUL, EXPERT) if strong else (EXPERT, CAREFUL)
    assert finish(playing_as_pair(level, yaw, styles, 0)).run.result.winner == strong


def test_pelting_takes_points_off_the_other_tower():
    level, yaw, _ = opened("tower-race")
    bots, best = seat_bots(level, yaw, (EXPERT, EXPERT), 0, None), [0, 0]
    while not bots[0].run.result:
        scores = [side.score for side in scoreboard(level, step(bots)).sides]
        if any(score < most for score, most in zip(scores, best, strict=True)):
            return
        best = scores
    pytest.fail("no tower lost a piece")


@pytest.mark.parametrize("id", ["tower-race", "belt-duel"])
def test_a_duel_is_the_same_in_a_mirror(id):
    file = find_level(id).source.file
    for tables in (file.arm, file.solid, file.block, file.feeder, file.zone):
        assert sorted(table.at for table in tables) == sorted((-t.at[0], *t.at[1:]) for t in tables)
    assert all(feeder.blocks == file.feeder[0].blocks for feeder in file.feeder)


def test_in_the_relay_every_block_that_scores_was_held_by_both_arms():
    level, yaw, _ = opened("rush-relay")
    bots, held, scored = seat_bots(level, yaw, (EXPERT, EXPERT), 0, None), (set(), set()), []
    while len(scored) < 2 and not bots[0].run.result:
        snapshot = step(bots)
        for blocks, arm in zip(held, snapshot.arms, strict=True):
            blocks.add(arm.holding)
        scored += [event.block for event in snapshot.events if event.kind is Happening.SCORE]
    assert len(scored) == 2 and set(scored) <= held[0] & held[1]


@pytest.mark.slow
@pytest.mark.parametrize("stretch", [0, 20, 40, 60])
def test_in_the_relay_the_first_arm_cannot_throw_as_far_as_a_bin(stretch):
    level, yaw, _ = opened("rush-relay")
    bot = seat_bots(level, yaw, (EXPERT, EXPERT), 0, None)[0]
    seat = bot.player.command_source
    while not seat.controller.arm.hold or seat.busy:
        bot.run.step(seat.command(bot.tick()))
    for keys, count in ((Action.BACK, 80), (Action.RIGHT, stretch), (Action.THROW | Action.RIGHT, 480)):
        for _ in range(count):
            bot.run.step(seat.command(Input(keys, yaw)))
    nearest = min(zone.pose[1][0] - zone.half[0] for zone in level.zones if zone.wall)
    assert 0.0 < seat.arm_keys.aim.true.flight.points[-1][0] < nearest


@pytest.mark.slow
@pytest.mark.parametrize("id", ["tower-race", "belt-duel"])
def test_the_autopilot_plays_both_seats_of_a_match(id):
    run, _ = solve(opened(id)[0])
    assert min(side.scored for side in scoreboard(run.level, run.snapshot).sides) > 0


def test_a_match_goes_to_the_first_with_two_rounds_and_a_draw_is_played_again():
    match = Match(2)
    for winner in (1, None, 0):
        match.rounds.append(Result(1, score=5, winner=winner))
        assert not match.over
    match.rounds.append(Result(1, score=5, winner=1))
    assert (match.over, match.winner, match.decided) == (True, 1, 3)
    assert Match(2, [Result(1, score=5, winner=0)] * 2).winner == 0


def test_partners_play_three_rounds_and_keep_the_best():
    rounds = [Result(1, score=score) for score in (300, 900, 100)]
    assert not Match(1, rounds[:2]).over
    assert (Match(1, rounds).over, Match(1, rounds).best_score, Match(1, rounds).winner) == (True, 900, None)
