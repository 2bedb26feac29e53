"""When a block counts, when the clock stops, and when a block goes back."""

import pytest
from keyboard import Keyboard, blocks_for
from programs import Played, do, move
from staging import level_from

from engine.control.actions import Action
from engine.play.run import Run
from engine.sim.command import new_command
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


def settled(model, seconds=1.0, **tables):
    run = Run(level_from(model, **tables))
    idle = new_command(run.level.stage.rigs)
    for _ in range(round(120 * seconds)):
        run.step(idle)
    return run


def red(x, y, z, **more):
    return {"colour": "red", "at": [x, y, z], **more}


def asking(kind, count=1, at=(1200, 0, 0), size=(700, 500), wall=0, **more):
    zone = {"name": "pad", "at": at, "size": size, "wall": wall}
    return {"zone": [zone], "goal": [{"kind": kind, "zone": "pad", "count": count, **more}]}


PLANK = [500, 80, 18]


@pytest.mark.parametrize(
    ("places", "tower"),
    [
        ([red(1200, y, 9, size=PLANK) for y in (-100, 0, 100)], 1),
        ([red(1200, y, 9, size=PLANK) for y in (-80, 0, 80)], 1),  # touching
        ([red(1200, 0, z, size=PLANK) for z in (9, 27, 45)], 3),
        ([red(1200, 0, 9, size=PLANK), red(1200, 0, 27, size=PLANK, yaw=90), red(1200, 0, 45, size=PLANK)], 3),
        ([red(1200, 0, 9, size=PLANK), red(1430, 0, 23, size=10), red(1430, 0, 33, size=10)], 3),
        ([red(1000, 0, 10, size=20), red(1400, 0, 10, size=20), red(1200, 0, 29, size=PLANK)], 2),  # a bridge
        ([red(1200, 0, 250, size=[80, 80, 500]), red(1200, 0, 509, size=PLANK), red(1290, 0, 50, size=100)], 2),
    ],
)
def test_a_tower_is_blocks_that_bear_on_each_other_whatever_their_shape(places, tower):
    assert settled("long-reach", block=places, **asking("stack", 3)).snapshot.progress == (tower,)


@pytest.mark.parametrize(("thickness", "tower"), [(2, 2), (6, 2), (18, 2), (30, 0)])
def test_a_tower_may_stand_on_a_mat_but_not_on_a_plinth(thickness, tower):
    mat = {"at": [1200, 0, thickness / 2], "size": [90, 90, thickness]}
    places = [red(1200, 0, thickness + z) for z in (25, 75)]
    assert settled("learm", block=places, solid=[mat], **asking("stack", 2)).snapshot.progress == (tower,)


@pytest.mark.parametrize("drag", [0, 10])
def test_a_block_that_hangs_in_the_air_does_not_count_until_it_lands(drag):
    thrown = red(1200, 0, 130, velocity=[0, 0, 150])
    run = settled("long-reach", 7, block=[thrown], world={"gravity": 100, "drag": drag}, **asking("toss", knocked=True))
    assert run.won_at / 120 > 3
    assert run.snapshot.positions[0, 2] == pytest.approx(0.1, abs=0.001)


@pytest.mark.parametrize(("length", "counts"), [(200, 0), (90, 1)])
def test_a_plank_across_a_bins_rim_is_not_in_it(length, counts):
    plank = red(1200, 0, 66, size=[length, 40, 10])
    run = settled("learm", 1.5, block=[plank], **asking("toss", size=(100, 100), wall=60, knocked=True))
    assert run.snapshot.progress == (counts,)


def test_a_heap_that_rises_above_a_bins_rim_is_in_it():
    heap = [red(1200, 0, z) for z in (25, 75, 125)]
    assert settled("learm", block=heap, **asking("toss", 3, size=(60, 60), wall=30, knocked=True)).won_at == 0


@pytest.mark.parametrize("passing", [{"at": [1200, -50, 20], "wall": 20}, {"at": [1200, -50, 120]}])
def test_a_zone_that_moves_by_does_not_unsettle_a_block_in_another(passing):
    tables = asking("stack", at=(1200, 0, 122))
    tables["zone"].append({"name": "low", "size": [150, 200], "travel": [0, 100, 0], "period": 2, **passing})
    shelf = {"at": [1200, 0, 117], "size": [150, 150, 10]}
    assert settled("learm", block=[red(1200, 0, 147)], solid=[shelf], **tables).won_at == 0


def test_a_block_that_a_moving_pad_only_passes_under_is_not_in_it():
    tables = asking("stack", at=(1200, -50, 0))
    tables["zone"][0] |= {"travel": [0, 100, 0], "period": 1}
    assert settled("learm", 3, block=[red(1200, 0, 25)], **tables).won_at is None


@pytest.mark.parametrize(("kind", "won"), [("toss", False), ("pick", True)])
def test_a_block_that_is_set_down_and_pushed_in_is_no_toss(kind, won):
    push = [move(420, -140, 120), move(420, -140, 25), do("line", to=[420, 150, 25], seconds=3), do("wait", seconds=1)]
    steps = [do("grab", block=1), do("place", to=[420, -50, 30]), do("move", by=[0, 0, 80]), *push]
    pad = 'zone = [{ name = "pad", at = [420, 200, 0], size = [120, 120] }]\n'
    played = Played(steps, blocks("at = [420, -200, 30]") + pad + goal(kind), "six-axis")
    assert 140 < played.blocks[0, 1] < 260
    assert (played.run.won_at is not None) == won
    wanted = played.run.level.goals[0]
    assert ("touched" in wanted.objection(played.run.referee.verdict(wanted, 0), played.run.level.zones[0])) != won
