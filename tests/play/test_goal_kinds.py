"""Stacks in order and to a height, builds, toppling, clearing, hoops, chutes, catching and stages."""

import pytest
from programs import Played, do, move
from staging import level_from

from engine.errors import InputError
from engine.macros.program import ProgramRun
from engine.play.audit import audit
from engine.sim.command import CLOSED, GRIP, new_command

PAD = {"name": "pad", "at": [200, 0, 0], "size": [300, 200]}
PYRAMID = {"kind": "build", "shape": "pyramid", "count": 3}
PLANK = {"size": [150, 50, 20]}


def level(blocks, goal, zone=PAD):
    """Each block is its x from the pad's middle, its height, and perhaps other fields."""
    tables = [{"colour": "red", "at": [200 + x, 0, z], **(rest[0] if rest else {})} for x, z, *rest in blocks]
    return level_from(
        block=tables, zone=[zone], goal=[{"zone": "pad", **goal}], arm=[{"model": "learm", "at": [0, -250, 0]}]
    )


def left_alone(*parts):
    return ProgramRun(level(*parts)).finish(300)


def objection(run, block):
    goal = run.referee.open_goals[0]
    return goal.objection(run.referee.verdict(goal, block), run.level.zones[goal.zone])


def tower(*colours):
    return [(0, 25 + 50 * storey, {"colour": colour}) for storey, colour in enumerate(colours)]


@pytest.mark.parametrize(
    ("colours", "progress"),
    [("green yellow red", 3), ("red yellow green", 0), ("green red yellow", 1), ("blue green yellow red", 0)],
)
def test_a_stack_counts_as_far_as_it_is_in_order(colours, progress):
    run = left_alone(tower(*colours.split()), {"kind": "stack", "order": ["green", "yellow", "red"]})
    assert (run.snapshot.progress, run.won_at is not None) == ((progress,), progress == 3)
    if progress < 3:
        assert run.referee.destination(run.level.goals[0]).colour == ["green", "yellow"][progress]
        assert "green, yellow, red" in objection(run, 2)


@pytest.mark.parametrize(
    ("blocks", "won"),
    [
        (tower("red", "red", "red"), True),
        ([*tower("red", "red"), (100, 25)], False),
        ([*tower("red", "red"), (100, 75, {"size": [50, 50, 150]})], True),
        ([*tower("red", "red"), (0, 125, {"shape": "ball"})], False),
    ],
)
def test_a_stack_of_a_height_is_measured_to_its_top(blocks, won):
    assert (left_alone(blocks, {"kind": "stack", "height": 150}).won_at is not None) == won


@pytest.mark.parametrize(
    ("blocks", "goal", "progress"),
    [
        ([(-29, 25), (29, 25), (0, 75)], PYRAMID, 3),
        ([(-20, 25), (36, 25), (10, 75)], PYRAMID, 3),
        ([(-29, 25), (29, 25), (29, 75)], PYRAMID, 2),
        ([(-44, 25), (13, 25), (13, 75)], PYRAMID, 2),  # each is near its place, but they are two columns
        ([(-38, 25), (13, 25), (10, 75)], PYRAMID, 2),  # nor does it help to touch the other
        ([(-29, 25), (29, 25), (0, 75, {"shape": "ball"})], PYRAMID, 2),
        ([(x, z) for x in (-29, 29) for z in (25, 75, 125)], {**PYRAMID, "count": 6}, 0),
        ([(-50, 25), (50, 25), (0, 60, PLANK)], {"kind": "build", "shape": "arch", "count": 3}, 3),
        ([(-50, 25), (50, 25), (0, 10, {"size": [20, 150, 20]})], {"kind": "build", "shape": "arch", "count": 3}, 2),
        ([(0, 25)], {"kind": "build", "parts": [{"at": [0, 0, 25], "colour": "blue"}]}, 0),
        ([(0, 10, PLANK | {"yaw": 90})], {"kind": "build", "parts": [{"at": [0, 0, 10], **PLANK}]}, 0),
        ([(0, 10, PLANK | {"yaw": 170})], {"kind": "build", "parts": [{"at": [0, 0, 10], **PLANK}]}, 1),
    ],
)
def test_a_build_must_match_its_shape(blocks, goal, progress):
    run = left_alone(blocks, goal)
    assert run.snapshot.progress == (progress,)
    assert bool(objection(run, len(blocks) - 1)) == (run.won_at is None)


@pytest.mark.parametrize("shape", ["pyramid", "arch", "bridge"])
def test_a_named_shape_stands_and_is_asked_for_from_the_floor_up(shape):
    zone, stock = PAD | {"size": [400, 200]}, [(0, 25), (0, 100, PLANK)]
    parts = level(stock, {"kind": "build", "shape": shape}, zone).goals[0].parts
    blocks = [(1000 * part.at[0], 1000 * part.at[2], {"size": [2000 * h for h in part.half]}) for part in parts]
    run = left_alone(blocks, {"kind": "build", "shape": shape}, zone)
    assert run.won_at is not None
    wanted = [run.referee.destination(run.level.goals[0], range(done)).at for done in range(len(parts))]
    assert wanted == [pytest.approx(part.at) for part in parts]


PIN = {"size": [20, 20, 100]}


@pytest.mark.parametrize(("speed", "progress"), [(0, 0), (1500, 1)])
def test_toppling_takes_a_knock(speed, progress):
    run = left_alone([(0, 50, PIN), (-170, 100, {"velocity": [speed, 0, 0], "size": 30})], {"kind": "topple"})
    assert (run.level.goals[0].count, run.snapshot.progress) == (1, (progress,))


def test_a_block_that_is_grabbed_cannot_be_toppled():
    text = 'block = [{ colour = "red", at = [120, -80, 25] }]\ngoal = [{ kind = "topple", zone = "lane" }]\n'
    text += 'zone = [{ name = "lane", at = [120, -80, 0], size = [90, 90] }]'
    assert "does not count as toppled" in Played([do("grab", block=1)], text).run.result.failure


@pytest.mark.parametrize(
    ("other", "won"), [((-400, 25), True), ((-200, 200, {"velocity": [400, 0, 0], "returns": False}), False)]
)
def test_a_zone_is_clear_only_when_nothing_is_left_on_it(other, won):
    run = left_alone([(100, 25, {"velocity": [900, 0, 0]}), other], {"kind": "clear"})
    assert (run.won_at is not None) == won
    assert won or "has to come off" in objection(run, 1)


HOOP = PAD | {"at": [200, 0, 150], "size": [100, 100], "hoop": True}
KNOCKED = {"kind": "toss", "knocked": True}


@pytest.mark.parametrize(
    ("block", "goal", "won"),
    [
        ((0, 300), KNOCKED, True),
        ((0, 300, {"shape": "ball"}), KNOCKED, True),
        ((120, 300), KNOCKED, False),
        ((0, 25), KNOCKED, False),
        ((0, 30, {"velocity": [0, 0, 1500]}), KNOCKED, False),  # up through it, and down again
        ((0, 300), {"kind": "pick"}, False),
        ((0, 300), KNOCKED | {"colour": "blue"}, False),
    ],
)
def test_a_hoop_counts_what_comes_down_through_it(block, goal, won):
    run = left_alone([block], goal, HOOP)
    assert (run.won_at is not None) == won
    assert not won or run.won_at == pytest.approx(120 * (2 * 0.15 / 4) ** 0.5, abs=2)


@pytest.mark.parametrize("zone", ["at = [330, -60, 60], hoop = true", "at = [330, -60, 0], chute = true"])
def test_a_throw_delivers_through_a_hoop_or_down_a_chute(zone):
    text = 'block = [{ colour = "red", at = [120, -80, 25] }]\ngoal = [{ kind = "toss", zone = "it" }]\n'
    text += f'zone = [{{ name = "it", size = [150, 150], {zone} }}]'
    assert Played([do("grab"), do("throw", zone="it")], text).run.won_at


def test_a_ball_counts_once_it_has_stopped_rolling_in_a_bin():
    ball = 0, 25, {"shape": "ball", "velocity": [300, 100, 0]}
    run = ProgramRun(level([ball], KNOCKED, PAD | {"wall": 30})).finish()
    assert run.won_at > 60
    assert abs(run.sim.blocks["velocity"][0]).max() < 0.003


def test_a_chute_counts_what_a_dispenser_sends_and_the_run_fails_when_too_few_can_come():
    def played(count):
        dispenser = {"at": [300, 0, 100], "every": 0.5, "blocks": [{"colour": "red"}, {"colour": "blue"}], "count": 4}
        zones = [
            {"name": "pad", "at": [300, 0, 0], "size": [90, 90], "chute": True},
            PAD | {"name": "far", "at": [0, 300, 0]},
        ]
        goals = [KNOCKED | {"zone": "pad", "colour": "red", "count": 2}, *[{"kind": "pick", "zone": "far"}] * count]
        return ProgramRun(level_from(dispenser=[dispenser], zone=zones, goal=goals)).finish().result

    assert played(0).won
    assert played(1).failure == "the blue block went down a chute, and too few are left"


@pytest.mark.parametrize("catches", [True, False])
def test_a_catch_is_a_grab_in_the_air(catches):
    x, y, z = (1000 * value for value in ProgramRun(level_from()).run.sim.arms[0].grip[1])
    falling = {"colour": "red", "at": [x, y, z + 3], "size": 40}
    pad = {"name": "pad", "at": [x, y, 0], "size": [120, 120]}
    run = ProgramRun(level_from(block=[falling], zone=[pad], goal=[{"kind": "catch", "zone": "pad"}])).run
    command = new_command(run.level.stage.rigs)
    for tick in range(300):
        command[0, GRIP] = CLOSED * (catches and tick < 30)
        run.step(command)
    assert run.result.won == catches
    assert catches or "not caught before it landed" in run.result.failure


def test_a_block_that_comes_to_rest_on_a_table_was_not_caught():
    tables = {"block": [{"colour": "red", "at": [150, 0, 150]}], "solid": [{"at": [150, 0, 20], "size": [90, 90, 40]}]}
    run = ProgramRun(level_from(zone=[PAD], goal=[{"kind": "catch", "zone": "pad"}], **tables)).finish()
    assert "not caught before it landed" in run.result.failure


STAGES = """
block = [{ colour = "red", at = [120, -80, 25] }, { colour = "blue", at = [60, -140, 25] }]
zone = [{ name = "a", at = [150, 0, 0], size = [70, 70] }, { name = "b", at = [110, 90, 0], size = [70, 70] }]
goal = [{ kind = "pick", zone = "a" }, { kind = "pick", zone = "b", stage = 2 }]
"""


def carry(block, x, y):
    return [do("grab", block=block), do("place", to=[x, y, 25]), move(x, y, 90), do("wait", seconds=0.7)]


def test_a_stage_that_is_met_stays_met():
    run = Played(carry(1, 150, 0) + carry(1, 110, 90), STAGES).run
    assert run.won_at
    assert not audit(run.level).problems


def test_a_stage_cannot_be_met_ahead_of_its_turn():
    run = Played(carry(2, 110, 90) + carry(1, 150, 0), STAGES).run
    assert (run.result, run.snapshot.progress) == (None, (1, 0))
    assert run.referee.open_goals == [run.level.goals[1]]
    assert "before its stage" in run.level.goals[1].objection(
        run.referee.verdict(run.level.goals[1], 1), run.level.zones[1]
    )
    assert Played(carry(2, 110, 90) + carry(1, 150, 0) + carry(2, 110, 90), STAGES).run.won_at


@pytest.mark.parametrize(
    ("goal", "zone", "problem"),
    [
        ({"kind": "stack", "order": ["red", "blue"]}, PAD, "1 blue block, and the level has 0"),
        ({"kind": "stack", "height": 400}, PAD, "150 mm high, not 400"),
        ({"kind": "build", "shape": "arch", "count": 3}, PAD, "takes 1 of size [150, 50, 50], and the level has 0"),
        (PYRAMID, PAD | {"size": [40, 40]}, "is outside zone 'pad'"),
        ({"kind": "build", "parts": [{"at": [0, 0, 90]}]}, PAD, "neither on the zone's floor nor on another"),
        ({"kind": "topple", "colour": "blue"}, PAD, "at the start, which has 0"),
        ({"kind": "catch"}, PAD, "only 0 of its blocks begin off the floor"),
        ({"kind": "pick"}, HOOP | {"at": [200, 150, 10]}, "too low"),
    ],
)
def test_check_knows_why_a_goal_cannot_be_met(goal, zone, problem):
    assert problem in " ".join(audit(level([(-190, 25), (-130, 25), (-70, 25)], goal, zone)).problems)


@pytest.mark.parametrize(
    ("goal", "zone", "words"),
    [
        ({"kind": "pick", "order": ["red"]}, PAD, 'order: goes only with kind = "stack"'),
        ({"kind": "stack", "order": ["red", "pink"]}, PAD, "order 2: unknown value 'pink'; the choices are"),
        ({"kind": "stack", "order": ["red"] * 61}, PAD, "the limit is 60"),
        ({"kind": "stack", "order": ["red"], "count": 2}, PAD, "count: 2 does not fit"),
        ({"kind": "build"}, PAD, "the choices are: pyramid, arch, bridge"),
        (PYRAMID | {"count": 4}, PAD, "the choices are: 3, 6, 10"),
        ({"kind": "stack"}, HOOP, "for a hoop or a chute, the choices are"),
        ({"kind": "pick"}, PAD | {"keep_clear": True}, "is to be kept clear"),
    ],
)
def test_a_wrong_goal_is_named(goal, zone, words):
    with pytest.raises(InputError, match=words):
        level([], goal, zone)
