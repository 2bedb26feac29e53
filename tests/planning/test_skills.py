"""Macros grab and place with the same planner as the autopilot, and no tick is held up for long by it."""

import numpy as np
import pytest
from keyboard import Keyboard
from programs import Played, do, loop, macro_of, move
from sample_runs import PLAIN_LEVELS
from staging import level_of

from engine.arms.time_laws import MinimumJerk, Smoothstep, Trapezoid
from engine.control.actions import Action
from engine.macros.program import ProgramRun
from engine.planning.collision import CollisionModel
from engine.play.catalogue import Entry, find_level, shipped_levels
from engine.play.level import build_level

FETCH_ALL = loop(12, do("grab", block="next", seconds=0), do("place", to="goal", seconds=0))
PLANK = 'block = [{ colour = "red", at = [450, 0, 15], size = [60, 300, 30] }]\n'


def shipped(name):
    return build_level(find_level(name).source)


def wins(level, steps=FETCH_ALL):
    return ProgramRun(level, macro_of(*steps)).finish().won_at is not None


@pytest.mark.parametrize("law", [Trapezoid(0.1), Trapezoid(0.5), Smoothstep(), MinimumJerk()])
def test_a_time_law_agrees_with_its_own_derivatives(law):
    times = np.linspace(0, 1, 2001)
    assert law.share(times[[0, -1]]) == pytest.approx([0, 1])
    assert np.gradient(law.share(times), times) == pytest.approx(law.rate(times), abs=0.01)
    assert np.abs(np.gradient(law.rate(times), times)).max() == pytest.approx(law.peak_acceleration, rel=0.01)


@pytest.mark.parametrize("name", ["funny-bone", PLAIN_LEVELS / "swap.toml", "this-way-up", PLAIN_LEVELS / "post.toml"])
def test_a_loop_of_grab_and_place_wins_a_level_that_needs_planning(name):
    assert wins(shipped(name))


def test_that_loop_tilts_the_jaws_for_a_block_that_they_cannot_come_down_on():
    text = """block = [{ colour = "blue", at = [1980, 0, 100] }]
zone = [{ name = "skip", at = [-350, -1250, 0], size = [850, 750], wall = 200 }]
goal = [{ kind = "pick", zone = "skip" }]"""
    assert wins(level_of(text, "long-reach"))


@pytest.mark.slow
def test_that_loop_wins_nearly_every_level_for_one_arm_with_no_throws_and_no_trick():
    plain = (e for e in shipped_levels() if e.source.file.played == "keys" and not e.beside(".macro").exists())
    levels = {entry.name: build_level(entry.source) for entry in (*plain, *map(Entry, PLAIN_LEVELS.iterdir()))}
    carried = {
        name: level
        for name, level in levels.items()
        if len(level.stage.rigs) == 1 and all(goal.kind != "toss" for goal in level.file.goal)
    }
    lost = [name for name, level in carried.items() if not wins(level)]
    assert len(carried) >= 11 and len(lost) <= 1, lost


def test_next_takes_one_of_two_blocks_that_stand_side_by_side_on_a_pad_that_wants_a_stack():
    text = """block = [{ colour = "red", at = [420, -50, 30] }, { colour = "red", at = [420, 50, 30] }]
zone = [{ name = "pad", at = [420, 0, 0], size = [200, 200] }]
goal = [{ kind = "stack", zone = "pad", count = 2 }]"""
    played = Played([do("grab", block="next"), do("place", to="goal")], text, "six-axis")
    assert (played.refusal, played.run.won_at is not None) == (None, True)


def test_next_leaves_alone_a_tower_that_the_level_begins_with():
    text = """block = [{ colour = "red", at = [420, 0, 30] }, { colour = "red", at = [420, 0, 90] },
         { colour = "red", at = [300, 300, 30] }]
zone = [{ name = "pad", at = [420, 0, 0], size = [100, 100] }]
goal = [{ kind = "stack", zone = "pad", count = 3 }]"""
    assert Played([do("grab", block="next")], text, "six-axis").arm.holding == 2


def test_place_uses_the_part_of_a_bin_that_is_in_reach():
    text = """block = [{ colour = "red", at = [120, -80, 25] }, { colour = "red", at = [130, 0, 25] }]
zone = [{ name = "bin", at = [70, 235, 0], size = [190, 210], wall = 65 }]
goal = [{ kind = "pick", zone = "bin", count = 2 }]"""
    steps = [do("grab", block=1), do("place", zone="bin"), do("grab", block=2), do("place", zone="bin")]
    played = Played(steps, text)
    assert (played.refusal, played.run.won_at is not None) == (None, True)


def test_a_block_that_is_held_by_its_end_is_placed_by_its_middle():
    steps = [move(450, 120, 100), move(450, 120, 30), do("close"), do("place", zone="pad")]
    played = Played(steps, PLANK + 'zone = [{ name = "pad", at = [300, 300, 0], size = [80, 80] }]', "six-axis")
    assert played.blocks[0] == pytest.approx((300, 300, 15), abs=2)


def test_the_grip_key_takes_a_plank_where_it_is_aimed_and_does_not_move_it():
    keys = Keyboard(PLANK, "six-axis")
    keys.go(460, 110, 150)
    keys.tap(Action.GRIP)
    assert keys.arm.holding == 0
    assert [*keys.tip[:2], *keys.block()[:2]] == pytest.approx([450, 110, 450, 0], abs=3)


def test_the_grip_key_levels_a_leaning_block():
    ramp = "solid = [{ at = [450, 0, 40], size = [200, 200, 10], pitch = 15 }]\n"
    keys = Keyboard('block = [{ colour = "red", at = [459, 0, 74], pitch = 15 }]\n' + ramp, "six-axis")
    keys.go(460, 0, 220)
    keys.tap(Action.GRIP)
    keys.wait(0.5)
    assert keys.arm.holding == 0
    assert abs(keys.run.snapshot.orientations[0][2]) < 0.01


def test_a_macro_that_folds_the_arm_onto_itself_says_so():
    steps = [do("angles", joints={"J2": 0, "J3": 0}), do("angles", joints={"J3": 175}, seconds=1)]
    played = Played(steps, 'arm = [{ model = "six-axis", limits = { J3 = [-180, 180] } }]')
    assert "it is blocked" in played.refusal and "the arm's own" in played.refusal


def test_a_long_search_is_spread_over_ticks(monkeypatch):
    checks, query = [0], CollisionModel.contacts_of

    def counted(model, boxes):
        checks[-1] += 1
        return query(model, boxes)

    monkeypatch.setattr(CollisionModel, "contacts_of", counted)
    for _ in ProgramRun(shipped("ship-in-a-bottle"), macro_of(*FETCH_ALL)).ticks(400):
        checks.append(0)
    assert sum(checks) > 5 * max(checks) and max(checks) < 500
