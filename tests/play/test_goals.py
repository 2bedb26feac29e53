"""When a block counts, when the clock stops, and when a block goes back."""

import pytest
from keyboard import Keyboard, blocks_for

from engine.control.actions import Action
from engine.sim.snapshot import Happening

PAD = 'zone = [{ name = "pad", at = [120, 80, 0], size = [90, 90] }]\n'
BIN = 'zone = [{ name = "pad", at = [340, -60, 0], size = [150, 150], wall = 50 }]\n'


def goal(kind, more=""):
    return f'goal = [{{ kind = "{kind}", zone = " PAD ", {more or "count = 1"} }}]\n'


def blocks(*places):
    return "block = [" + ", ".join(f'{{ colour = "red", {place} }}' for place in places) + "]\n"


def carry(keys, x, y):
    keys.fetch()
    keys.go(x, y)
    keys.tap(Action.GRIP)
    keys.wait(1)


def test_the_clock_stops_where_the_stillness_began():
    keys = Keyboard(blocks_for("learm") + PAD + goal("pick"))
    keys.fetch()
    keys.go(120, 80)
    keys.hold(Action.GRIP, 0)
    while keys.arm.hold:
        keys.wait(0)
    let_go = keys.run.tick
    while keys.run.won_at is None:
        keys.wait(0)
    assert keys.run.tick - keys.run.won_at == 60
    assert abs(keys.run.won_at - let_go) <= 1
    assert keys.run.splits == [keys.run.won_at]
    assert keys.events[-1].kind is Happening.WIN


def test_a_held_block_does_not_count():
    keys = Keyboard(blocks_for("learm") + PAD + goal("pick"))
    keys.fetch()
    keys.go(120, 80, 28)
    keys.wait(1)
    assert keys.run.won_at is None


@pytest.mark.parametrize(("y", "won"), [(40, True), (30, False)])
def test_a_block_is_in_a_zone_when_its_centre_is(y, won):
    keys = Keyboard(blocks_for("learm") + PAD + goal("pick"))
    carry(keys, 120, y)
    assert (keys.run.won_at is not None) == won


def test_a_block_that_was_never_grabbed_is_no_pick():
    keys = Keyboard(blocks("at = [120, 80, 25]") + PAD + goal("pick"))
    keys.wait(1)
    assert keys.run.won_at is None


@pytest.mark.parametrize(
    ("wanted", "won"), [('colour = "red"', True), ('colour = "blue"', False), ("count = 2", False)]
)
def test_colour_and_count_must_match(wanted, won):
    keys = Keyboard(blocks_for("learm") + PAD + goal("pick", wanted))
    carry(keys, 120, 80)
    assert (keys.run.won_at is not None) == won


@pytest.mark.parametrize(("pitch", "won"), [(0, True), (90, False)])
def test_an_upright_goal_wants_the_blocks_own_top_up(pitch, won):
    keys = Keyboard(blocks(f"at = [120, 80, 25], pitch = {pitch}") + PAD + goal("stack", "upright = true"))
    keys.wait(1)
    assert (keys.run.won_at is not None) == won


@pytest.mark.parametrize(
    ("places", "height"),
    [
        ([(120, 80, 25), (130, 70, 75), (125, 75, 125)], 3),
        ([(120, 54, 25), (120, 106, 25)], 1),
        ([(120, 54, 25), (120, 106, 25), (120, 80, 75)], 2),
        ([(120, 130, 25), (120, 120, 75)], 0),
    ],
)
def test_a_tower_stands_on_the_zones_floor_one_block_on_another(places, height):
    keys = Keyboard(blocks(*(f"at = {list(at)}" for at in places)) + PAD + goal("stack", "count = 3"))
    keys.wait(1)
    assert keys.run.snapshot.progress == (height,)


def test_a_block_on_a_shelf_above_a_zone_is_not_in_it():
    shelf = "solid = [{ at = [120, 80, 60], size = [90, 90, 6] }]\n"
    keys = Keyboard(blocks_for("learm") + shelf + PAD + goal("pick"))
    keys.fetch()
    keys.go(120, -80, 125)
    keys.go(120, 80)
    keys.tap(Action.GRIP)
    keys.wait(1)
    assert keys.block()[2] == pytest.approx(88, abs=1)
    assert keys.run.won_at is None


def test_a_throw_is_a_toss_and_a_carry_is_not():
    thrown = Keyboard(blocks_for("learm") + BIN + goal("toss"))
    thrown.fetch()
    thrown.throw_at(340, -60)
    thrown.wait(2)
    assert thrown.run.won_at
    carried = Keyboard(blocks_for("learm") + PAD + goal("toss"))
    carry(carried, 120, 80)
    assert carried.run.won_at is None


def test_a_block_riding_in_a_moving_bin_is_still():
    moving = 'zone = [{ name = "pad", at = [300, 0, 10], size = [150, 150], wall = 40, travel = [0, 200, 0] }]\n'
    keys = Keyboard(blocks("at = [300, 0, 35]") + moving + goal("stack", "count = 2"))
    keys.wait(1.5)
    assert keys.block()[1] > 90
    assert keys.run.snapshot.progress == (1,)


@pytest.mark.parametrize(
    ("goals", "returns"), [(goal("pick"), True), (goal("pick", 'colour = "blue"'), False), ("", False)]
)
def test_a_block_lost_out_of_reach_returns_only_if_it_is_needed(goals, returns):
    keys = Keyboard(blocks_for("learm") + PAD + goals)
    keys.fetch()
    keys.throw_at(380, -80)
    keys.wait(3)
    assert (keys.block() == pytest.approx((120, -80, 25), abs=1)) == returns


def test_a_spare_block_in_a_far_bin_returns_for_another_goal():
    zones = 'zone = [{ name = "bin", at = [340, 0, 0], size = [160, 160], wall = 50 }, ' + PAD.removeprefix("zone = [")
    goals = 'goal = [{ kind = "toss", zone = "bin" }, { kind = "pick", zone = "pad" }]'
    keys = Keyboard(blocks_for("learm", 2) + zones + goals)
    for block, y in enumerate((-40, 40)):
        keys.fetch(block)
        keys.throw_at(340, y)
        keys.wait(2)
    assert len([event for event in keys.events if event.kind is Happening.SCORE]) >= 2
    assert keys.block(0)[0] > 260
    assert keys.block(1) == pytest.approx((120, 80, 25), abs=1)


def test_a_block_left_within_reach_stays_where_it_is():
    keys = Keyboard(blocks_for("learm") + PAD + goal("pick"))
    keys.fetch()
    keys.go(100, -130)
    keys.go(-70, -130)
    keys.tap(Action.GRIP)
    keys.wait(2)
    assert keys.block() == pytest.approx((-70, -130, 25), abs=4)


def test_a_returning_block_goes_on_top_of_one_in_its_place():
    keys = Keyboard(blocks_for("learm", 2) + PAD + goal("pick", "count = 2"))
    keys.fetch(0)
    keys.go(120, -10)
    keys.tap(Action.GRIP)
    keys.fetch(1)
    keys.go(120, 80, 125)
    keys.go(120, -80)
    keys.tap(Action.GRIP)
    keys.fetch(0)
    keys.throw_at(380, 0)
    keys.wait(3)
    assert keys.block(0) == pytest.approx((120, -80, 75), abs=4)


@pytest.mark.parametrize(("knocked", "won"), [("true", True), ("false", False)])
def test_a_block_that_no_arm_held_counts_only_where_it_may_be_knocked_in(knocked, won):
    keys = Keyboard(blocks("at = [340, -60, 120]") + BIN + goal("toss", f"knocked = {knocked}"))
    keys.wait(2)
    assert (keys.run.won_at is not None) == won


def test_a_block_of_any_colour_comes_back_while_there_is_something_to_knock():
    keys = Keyboard(blocks_for("learm") + BIN + goal("toss", 'knocked = true, colour = "blue"'))
    keys.fetch()
    keys.throw_at(340, -60)
    keys.wait(3)
    assert keys.block() == pytest.approx((120, -80, 25), abs=1)


def test_a_block_never_comes_back_on_top_of_a_gantry():
    keys = Keyboard(blocks("at = [0, 0, 20]") + PAD + goal("pick"), "helyx-hanging")
    keys.fetch()
    keys.throw_at(900, 0)
    keys.go(0, 0, 30)
    keys.wait(3)
    assert any(event.kind is Happening.RETURN for event in keys.events)
    assert keys.block()[2] == pytest.approx(20, abs=1)
