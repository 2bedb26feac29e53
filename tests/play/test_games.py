"""The rules of games that are played for points."""

import re

import numpy as np
import pytest
from sample_runs import ROOT
from staging import level_from

from engine.errors import InputError
from engine.physics.bodies import FIXED
from engine.play import game_file, level_tables
from engine.play.arcade.medals import score_medal
from engine.play.arcade.scoreboard import scoreboard
from engine.play.audit import audit
from engine.play.catalogue import find_level
from engine.play.fingerprint import level_key
from engine.play.level import build_level
from engine.play.run import Run
from engine.play.umpire import Umpire
from engine.sim.clock import seconds, ticks
from engine.sim.command import new_command
from engine.sim.snapshot import Happening

BIN = {"name": "bin", "at": [900, 0, 0], "size": [240, 240], "wall": 80}
HOOP = {"name": "bin", "at": [900, 0, 200], "size": [240, 240], "hoop": True}
PLATFORM = {"name": "platform", "at": [400, 300, 200], "size": [130, 130]}
FEEDER = {"at": [400, -300, 35], "every": 0.1, "blocks": [{"colour": "red"}]}
TWO_ARMS = [{"model": "six-axis"}, {"model": "six-axis", "at": [0, 2000, 0], "side": 2}]
NEAR, FAR = (0.5, 0.0, 0.3), (-0.3, 0.0, 0.3)  # places to let go, for a plain throw and a long one


def game_level(game=None, basket=None, zone=BIN, feeder=None, others=(), **tables):
    scoring = {"basket": [{"zone": "bin", **(basket or {})}]} if "tower" not in tables else {}
    feeders = [FEEDER | (feeder or {})]
    return level_from("six-axis", **{"game": game or {}, "zone": [zone, *others], "feeder": feeders} | scoring | tables)


class Table:
    """A run whose blocks are moved by hand, as if an arm had let them go."""

    def __init__(self, *arguments, **tables):
        self.run = Run(game_level(*arguments, **tables))
        self.events = []
        self.wait(0.2)

    @property
    def board(self):
        return scoreboard(self.run.level, self.run.snapshot)

    @property
    def side(self):
        return self.board.sides[0]

    def wait(self, time):
        idle = new_command(self.run.level.stage.rigs)
        for _ in range(ticks(time)):
            self.events += self.run.step(idle).events
        return self

    def count(self, kind):
        return sum(event.kind is kind for event in self.events)

    def put(self, at, thrown_from=None, velocity=(0, 0, 0), side=0, then=0.5):
        pieces, blocks = self.run.data.game.pieces, self.run.sim.blocks
        block = np.flatnonzero(pieces["in_play"] & ~pieces["taken"] & blocks["alive"])[0]
        blocks[block]["position"], blocks[block]["velocity"] = at, velocity
        piece = pieces[block]
        piece["taken"], piece["thrown"], piece["side"], piece["struck"] = True, bool(thrown_from), side, False
        piece["let_go"], piece["let_go_at"], piece["still"], piece["height"] = (
            self.run.tick,
            thrown_from or at,
            0,
            at[2],
        )
        return self.wait(then)

    def throw(self, start=NEAR, **options):
        return self.put((0.9, 0.0, 0.3), start, **options)

    def miss(self, **options):
        return self.put((0.9, 0.5, 0.1), NEAR, then=1.2, **options)

    def stack(self, aside=0.0, then=1.5):
        top = self.side.height + self.board.zones[0].pose[1][2]
        return self.put((0.4 + aside, 0.3, top + 0.031), then=then)


def tower(game=None, **fields):
    return Table(game, zone=PLATFORM, tower=[{"zone": "platform", **fields}], feeder={"slots": 12})


def test_a_block_that_no_arm_has_held_scores_nothing_and_the_clock_runs_out():
    table = Table({"clock": 2}, feeder={"at": [900, 0, 200]}).wait(2)
    assert table.count(Happening.REMOVE) > 2 and table.run.result == (ticks(2), None, 0, None)
    assert table.board.ending == "out of time" and not table.run.result.won


def test_a_score_buys_time_but_the_clock_holds_only_so_much():
    table = Table({"clock": 10, "full": 13}, {"seconds": 2.5}).throw()
    assert table.board.time_left == pytest.approx(12.5 - seconds(table.run.tick))
    assert 12.6 < table.throw().throw().board.time_left <= 13


def test_scores_buy_nothing_at_twice_the_ramp_so_every_game_ends():
    table = Table({"clock": 3, "ramp": 1}, {"seconds": 60}).wait(1.8).throw()
    assert table.side.score == 100 and not table.count(Happening.TIME_GAINED)


def test_throws_in_a_row_build_a_multiplier_which_a_miss_ends():
    table = Table({"multiplier": 3}).throw().throw().throw().throw()
    assert (table.side.score, table.side.multiplier) == (100 + 200 + 300 + 300, 3)
    assert table.miss().side[1:4] == (1, 0, 4) and table.side.missed == 1


def test_a_carried_block_earns_its_plain_share_and_leaves_the_streak_alone():
    table = Table({"multiplier": 8}, {"plain": 0.5}).throw().put((0.9, 0.0, 0.3))
    assert (table.side.score, table.side.streak) == (150, 1)


def test_long_and_banked_shots_add_to_the_multiplier():
    assert Table({"multiplier": 8}).throw(FAR).side.multiplier == 3
    banked = Table({"multiplier": 8}, {"board": 300}).put((0.95, 0.0, 0.3), NEAR, (1.5, 0, 0))
    assert banked.side.multiplier == 3 and banked.count(Happening.BANK_SHOT) == 1


def test_a_ball_falls_through_a_hoop_and_scores_once_but_not_if_it_is_dropped_in():
    ball = {"blocks": [{"colour": "orange", "shape": "ball"}], "stock": 1}
    table = Table(None, {"plain": 0, "clean": 50}, HOOP, ball).throw(then=1.5)
    assert table.side.score == 150 and table.count(Happening.REMOVE) == 1 and not table.side.missed
    assert table.throw((0.8, 0.0, 0.3)).side[::6] == (150, 1)


def test_a_basket_is_shut_while_it_rests():
    table = Table(None, {"rest": 1}).throw().throw()
    assert (table.side.scored, table.side.missed) == (1, 1) and table.wait(0.5).throw().side.scored == 2


def test_baskets_move_shrink_and_draw_back_with_their_walls():
    table = Table({"ramp": 1}, {"retreat": [200, 0, 0], "sweep": [0, 100, 0], "period": 8, "shrink": 0.5}).wait(1.8)
    (_, centre), scale, _ = table.board.zones[0]
    walls = table.run.sim.world.bodies[table.run.sim.solids.start : table.run.sim.solids.stop]
    assert centre == pytest.approx((1.1, 0.1, 0)) and scale == 0.5
    assert walls["position"].mean(axis=0)[:2] == pytest.approx(centre[:2]) and walls["half"].max() < 0.07
    assert table.throw().side.scored == 0 and table.put((1.1, 0.09, 0.12), NEAR).side.scored == 1


def test_an_order_takes_only_its_colour_and_costs_time_when_it_expires():
    colours = {"blocks": [{"colour": "red"}, {"colour": "blue"}], "stock": 1}
    table = Table({"clock": 30}, {"orders": ["blue", "green"], "patience": 3, "penalty": 5}, feeder=colours)
    assert [order.colour for order in table.board.orders] == ["blue"]  # no green ever comes
    assert table.throw().throw().side[5:7] == (1, 1)
    assert table.wait(3).count(Happening.EXPIRE) == 1
    assert table.board.time_left == pytest.approx(25 - seconds(table.run.tick))


def test_a_fragile_block_breaks_if_it_is_thrown_and_earns_in_full_if_it_is_set_down():
    table = Table(None, {"plain": 0.1}, feeder={"blocks": [{"colour": "purple", "fragile": True, "worth": 3}]})
    assert table.throw().count(Happening.BREAK) == 1 and not table.side.score and not table.run.result
    assert table.put((0.9, 0.0, 0.031)).side.score == 300


def test_a_block_in_a_tray_is_no_miss():
    tray = {"name": "tray", "at": [900, 500, 0], "size": [200, 200], "wall": 30}
    assert Table(others=[tray]).miss().wait(3).side.missed == 0


def test_a_throw_that_is_in_the_air_at_the_buzzer_counts_double_and_buys_nothing():
    table = Table({"clock": 0.3, "last_shot": 1}, {"seconds": 5}).throw()
    assert table.board.buzzer and table.side.score == 200 and not table.run.result
    assert table.wait(1).run.result.score == 200


def test_a_feeder_never_ends_and_deals_each_kind_once_a_round_from_the_seed():
    def dealt(seed):
        kinds = [{"colour": colour} for colour in ("red", "green", "blue")] + [{"colour": "purple", "after": 0.9}]
        table, colours = Table({"ramp": 10}, feeder={"at": [900, 0, 90], "slots": 2, "blocks": kinds}, seed=seed), []
        while table.run.tick < ticks(11):
            table.events = []
            spawns = [event for event in table.wait(1 / 120).events if event.kind is Happening.SPAWN]
            colours += [table.run.sim.block(event.block).colour for event in spawns]
        assert len(table.run.sim.pool) == 2
        return colours

    colours = dealt(1)
    assert len(colours) > 60 and "purple" not in colours[:60] and "purple" in colours
    assert np.ptp([colours[:60].count(colour) for colour in ("red", "green", "blue")]) <= 2
    assert colours == dealt(1) != dealt(2)


@pytest.mark.parametrize(
    ("game", "place", "held"),
    [
        ("sky-high", (0.56, -0.45, 0.2), False),  # pushed off the belt, to the floor under the feeder
        ("sky-high", (0.46, 0.13, 0.47), False),  # knocked on to the platform
        ("tower-race", (0.85, -0.27, 0.35), True),  # thrown on to the other side's belt
    ],
)
def test_a_piece_that_goes_astray_does_not_stop_its_feeder(game, place, held):
    run = Run(build_level(find_level(game).source))
    idle, state = new_command(run.level.stage.rigs), run.data.game
    for tick in range(ticks(4)):
        if tick == ticks(1):
            assert state.feeders["given"][0] == 1
            run.sim.blocks[0]["position"], run.sim.blocks[0]["velocity"] = place, 0.0
            state.pieces[0]["taken"] = held
        run.step(idle)
    assert state.feeders["given"][0] == 2


def test_belts_speed_up():
    belt = {"at": [0, 900, 20], "size": [400, 100, 40], "belt": 100}
    table = Table({"ramp": 1, "belts": [1, 3]}, solid=[belt]).wait(1)
    assert table.run.sim.world.bodies[table.run.sim.solids.start]["belt"][0] == pytest.approx(0.3)


def test_the_platform_sinks_to_keep_the_top_in_reach_and_buried_pieces_free_their_slots():
    table = tower({"multiplier": 2})
    for _ in range(16):
        table.stack()
    blocks = table.run.sim.blocks[table.run.sim.blocks["alive"]]
    assert table.side.score == 100 + 15 * 200 and table.side.height == pytest.approx(16 * 0.06, abs=0.01)
    assert blocks["position"][:, 2].max() == pytest.approx(0.17, abs=0.01) and (blocks["kind"] == FIXED).any()


@pytest.mark.parametrize(("shape", "sets"), [("box", True), ("ball", False)])
def test_a_piece_sets_only_if_another_could_stand_on_it(shape, sets):
    low, feeder = PLATFORM | {"at": [400, 300, 8]}, {"blocks": [{"colour": "red", "shape": shape}]}
    table = Table(zone=low, tower=[{"zone": "platform"}], feeder=feeder).stack()
    assert table.side.score and (table.run.sim.blocks["kind"] == FIXED).any() == sets


def test_only_a_neat_piece_earns_in_full_and_only_one_that_adds_height_earns_at_all():
    table = tower({"multiplier": 8, "full": 99}, plain=0.25, seconds=4).stack(-0.033)
    assert (table.side.score, table.side.streak) == (25, 0)
    assert table.board.time_left == pytest.approx(61 - seconds(table.run.tick))
    beside = table.board.zones[0].pose[1][2] + 0.031
    assert table.put((0.433, 0.3, beside), then=1).side.score == 25


def test_three_dropped_pieces_end_it():
    table = tower({"lives": 3}).stack().miss().miss()
    assert table.side.lives == 1 and not table.run.result
    assert table.miss().run.result.score == 100 and table.board.ending == "out of lives"


def test_wind_comes_later_and_blows_a_tower_down_which_takes_standing_points_away():
    table = tower({"ramp": 10, "wind": {"push": [0, 40_000, 0], "after": 0.4, "every": 3}}, standing=True)
    assert table.stack().stack().side.score == 200 and not table.board.wind
    assert table.wait(3.5).side.score == 0 and table.side.missed == 2


@pytest.mark.parametrize(
    ("game", "winner", "ending"),
    [
        ({"clock": 2}, 1, "out of time"),
        ({"target": 100}, 1, "the target was reached"),
        ({"lives": 1}, 0, "out of lives"),
    ],
)
def test_two_sides_have_a_score_each_and_a_winner(game, winner, ending):
    table = Table(game, arm=TWO_ARMS).throw(side=1)
    table = table if table.run.result else table.miss(side=1).wait(0.5)
    assert [side.score for side in table.board.sides] == [0, 100]
    assert table.run.result[2:] == (100, winner) and table.board.ending == ending


def test_the_umpire_says_what_would_score_and_why_a_block_did_not():
    table, inside = Table(None, {"plain": 0, "rest": 9}), (0.9, 0.0, 0.03)
    umpire = Umpire(table.run, 0)
    assert umpire.would_score(0, inside, NEAR) and not umpire.would_score(0, (0.9, 0.2, 0.03), NEAR)
    assert not umpire.would_score(0, inside) and "Too close" in umpire.why_missed(0, inside)
    table.throw()
    assert not umpire.would_score(0, inside, NEAR) and "shut" in umpire.why_missed(0, inside)


def test_the_first_orders_show_before_the_clock_starts():
    run = Run(game_level(None, {"orders": ["red"], "patience": 7}))
    assert scoreboard(run.level, run.snapshot).orders == ((0, "red", 7, 1),)


def test_a_copy_goes_on_by_itself():
    table = Table()
    before = table.run.copy()
    assert table.throw().side.score == 100 and before.data.game.sides[0]["score"] == 0


def test_medals_go_by_score_and_are_no_part_of_the_key():
    level = game_level({"medals": {"platinum": 40, "gold": 30, "silver": 20, "bronze": 10}})
    assert [score_medal(level.file, score) for score in (9, 10, 39, 40)] == [None, "bronze", "gold", "platinum"]
    assert level_key(level.source) == level_key(game_level().source) != level_key(game_level({"clock": 9}).source)


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"basket": {"zone": "box"}}, "basket 1: zone: .*box"),
        ({"basket": {"side": 2}}, "no arm is on side 2"),
        ({"zone": BIN | {"chute": True}}, "can have no `chute`"),
        ({"goal": [{"kind": "pick", "zone": "bin"}]}, "goal: does not go with"),
        ({"tower": [{"zone": "bin"}]}, "must be a pad above the floor"),
        ({"tower": []}, "nothing scores"),
        ({"game": {"clock": 60, "full": 30}}, "cannot be less than `clock`"),
        ({"game": {"belts": [1, 2, 3]}}, "belts"),
    ],
)
def test_a_faulty_game_is_refused_in_plain_words(tables, words):
    with pytest.raises(InputError, match=words):
        game_level(**tables)


def test_check_finds_a_jammed_feeder_an_unknown_arm_and_an_order_that_never_comes():
    problems, warnings = audit(game_level({"arms": ["sixaxes"]}, {"orders": ["blue"]}, feeder={"at": [400, 0, 10]}))
    assert "sixaxes" in problems[0] and "feeder 1 is jammed" in problems[1]
    assert warnings == ["basket 1: orders: no blue block ever comes"]
    assert audit(game_level()) == ([], [])


@pytest.mark.parametrize("heading", ["game", "wind", "feeder", "basket", "tower"])
def test_the_manual_lists_exactly_each_tables_fields(heading):
    table = getattr(level_tables if heading == "feeder" else game_file, f"{heading.capitalize()}Table")
    section = (ROOT / "docs/arcade.md").read_text(encoding="utf-8").split(f"### {heading}\n")[1].split("\n#")[0]
    first_column = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert sorted(re.findall(r"`(\w+)`", first_column)) == sorted(table.__struct_fields__)
