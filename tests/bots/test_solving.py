"""The autopilot wins levels that it has never seen, within a player's limits, and says what it cannot do."""

import numpy as np
import pytest
from keyboard import ARMS
from staging import level_of

from benchmarks.autopilot import sweep
from benchmarks.layouts import KINDS, layout
from engine.bots import solve
from engine.control.command_source import CommandSource
from engine.maths.vector import length
from engine.play.run import Run
from engine.saves.replays.recorder import replay_of
from engine.saves.replays.verification import verify
from engine.sim.snapshot import Happening

PAD = 'zone = [{ name = "pad", at = [120, 90, 0], size = [70, 70] }]\n'
RED = 'block = [{ colour = "red", at = [120, -80, 25] }]\n'


def goal(kind="pick", more=""):
    return f'goal = [{{ kind = "{kind}", zone = "pad"{more and ", "}{more} }}]\n'


def won(text, model="learm"):
    run, refusal = solve(level_of(text, model))
    assert refusal is None
    assert run.won_at is not None
    return run


def events_of(run, kind):
    again = Run(run.level)
    return [event for command in run.commands for event in again.step(command).events if event.kind is kind]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("model", ARMS)
def test_it_wins_a_random_layout(model, kind):
    assert sweep(model, kind, range(1)).refusals == {}


@pytest.mark.slow
@pytest.mark.parametrize("model", ARMS)
def test_it_wins_nineteen_in_twenty_random_layouts(model):
    refusals = [sweep(model, kind, range(20_000, 20_020)).refusals for kind in KINDS]
    assert sum(map(len, refusals)) <= 3, refusals


def test_its_run_is_repeatable_and_verifies_as_a_program():
    run, again = (solve(layout("six-axis", "toss", 1))[0] for _ in range(2))
    assert run.hash() == again.hash()
    assert verify(replay := replay_of(run)).ok
    assert replay.summary.way == "program"


def test_it_carries_no_faster_than_the_keys():
    run = won(RED + PAD + goal())
    again = Run(run.level)
    controller, shares = CommandSource(again.sim).controller, []
    for command in run.commands:
        again.step(command)
        shares += [length(controller.velocity) / controller.speed] if controller.arm.hold else []
    assert 0.9 < max(shares) < 1.05


def test_a_goal_of_any_colour_leaves_the_block_that_another_goal_needs():
    run = won("""
        block = [{ colour = "red", at = [120, 0, 25] }, { colour = "blue", at = [40, -150, 25] }]
        zone = [{ name = "any", at = [120, 90, 0], size = [70, 70] },
                { name = "reds", at = [0, 150, 0], size = [70, 70] }]
        goal = [{ kind = "pick", zone = "any" }, { kind = "pick", zone = "reds", colour = "red" }]
    """)
    assert len(events_of(run, Happening.GRAB)) == 2


def test_it_uncovers_a_buried_block():
    blocks = 'block = [{ colour = "red", at = [120, -80, 25] }, { colour = "blue", at = [120, -80, 75] }]\n'
    run = won(blocks + PAD + goal(more='colour = "red"'))
    assert [event.block for event in events_of(run, Happening.GRAB)] == [1, 0]


def test_it_builds_a_tower_of_five_with_the_big_block_at_the_bottom():
    blocks = [f'{{ colour = "red", at = [{300 + 90 * i}, -200, 30] }}' for i in range(4)]
    blocks.append('{ colour = "blue", at = [300, -350, 40], size = 80 }')
    zone = 'zone = [{ name = "pad", at = [420, 200, 0], size = [90, 90] }]\n'
    run = won(f"block = [{', '.join(blocks)}]\n" + zone + goal("stack", "count = 5"), "six-axis")
    assert run.referee.counted[0][0] == 4


def test_it_goes_round_the_front_when_the_base_cannot_turn_past_the_back():
    block = 'block = [{ colour = "red", at = [-80, -120, 25] }]\n'
    run = won(block + 'zone = [{ name = "pad", at = [-80, 120, 0], size = [70, 70] }]\n' + goal())
    assert len(events_of(run, Happening.GRAB)) == 1


def test_it_takes_a_block_out_of_a_cubby_from_the_side_and_stands_it_upright():
    won(
        """
        block = [{ colour = "red", at = [520, -150, 130], pitch = -90 }]
        solid = [{ at = [540, -150, 50], size = [140, 160, 100] }, { at = [540, -150, 205], size = [140, 160, 10] }]
        zone = [{ name = "pad", at = [420, 200, 0], size = [120, 120] }]
        """
        + goal(more="upright = true"),
        "six-axis",
    )


def test_it_turns_an_upside_down_block_over():
    block = 'block = [{ colour = "red", at = [450, -150, 30], pitch = 180 }]\n'
    zone = 'zone = [{ name = "pad", at = [450, 150, 0], size = [120, 120] }]\n'
    won(block + zone + goal(more="upright = true"), "six-axis")


def test_it_waits_for_a_belt_to_bring_a_block_into_reach():
    belt = "solid = [{ at = [130, -300, 5], size = [640, 70, 10], yaw = 90, belt = 60 }]\n"
    zone = 'zone = [{ name = "pad", at = [20, 140, 0], size = [70, 70] }]\n'
    run = won('block = [{ colour = "red", at = [130, -380, 35] }]\n' + belt + zone + goal())
    assert events_of(run, Happening.GRAB)[0].at[1] > -0.16


@pytest.mark.parametrize("taker", [False, True], ids=["to a bin", "to another arm"])
def test_it_sends_a_block_by_belt(taker):
    arms = 'arm = [{ model = "six-axis" }, { model = "six-axis", at = [2800, 450, 0], yaw = -90 }]\n' * taker
    at = "[3200, 400, 0]" if taker else "[3150, 0, 0]"
    run = won(
        f"""{arms}
        world = {{ throw_share = 0 }}
        block = [{{ colour = "red", at = [420, -200, 30] }}]
        solid = [{{ at = [1700, 0, 50], size = [2600, 150, 100], belt = {200 if taker else 600} }}]
        zone = [{{ name = "pad", at = {at}, size = [280, 280], wall = 50 }}]
        """
        + goal(),
        "six-axis",
    )
    assert len(events_of(run, Happening.GRAB)) == 1 + taker


def test_it_holds_a_block_deep_to_lift_it_off_a_shelf_at_the_top_of_its_reach():
    assert sweep("desk", "stack", range(257, 258)).refusals == {}


def test_it_leads_a_throw_into_a_moving_bin():
    zone = 'zone = [{ name = "pad", at = [330, -200, 10], size = [150, 150], wall = 50, travel = [0, 400, 0] }]\n'
    assert len(events_of(won(RED + zone + goal("toss")), Happening.RELEASE)) == 1


@pytest.mark.parametrize("apart", [280, 560], ids=["by setting it down", "by throwing it"])
def test_one_arm_passes_a_block_to_another(apart):
    run = won(
        f"""
        arm = [{{ model = "learm", yaw = 90 }}, {{ model = "learm", at = [0, {apart}, 200], yaw = -90 }}]
        block = [{{ colour = "red", at = [130, -20, 25] }}]
        zone = [{{ name = "pad", at = [130, {apart + 20}, 0], size = [70, 70] }}]
        """
        + goal("stack")
    )
    assert (np.ptp(run.commands[:, :, 0], axis=0) > 0).all()


def test_it_throws_what_it_cannot_carry():
    won(RED + 'zone = [{ name = "pad", at = [380, 0, 0], size = [150, 150], wall = 50 }]\n' + goal())


def test_it_knocks_a_block_off_a_ledge_beyond_its_reach():
    won(
        """
        block = [{ colour = "red", at = [460, 0, 30], weight = 2 },
                 { colour = "blue", at = [1000, 0, 150], weight = 0.2 }]
        solid = [{ at = [967, 0, 60], size = [134, 220, 120] }, { at = [1440, 0, 165], size = [20, 520, 330] }]
        zone = [{ name = "pad", at = [1230, 0, 0], size = [370, 500], wall = 70 }]
        """
        + goal("toss", 'colour = "blue", knocked = true'),
        "six-axis",
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('block = [{ colour = "red", at = [900, 0, 25] }]\n' + PAD + goal(), "block 1 (red): it is out of reach"),
        (RED.replace("25]", "40], size = 80") + PAD + goal(), "too wide for the gripper"),
        (RED + PAD + goal(more='colour = "blue"'), "there is no blue block left"),
        (RED + PAD + goal("stack", "count = 2"), "stack goal on 'pad' (1 of 2)"),
        (RED + PAD.replace("120, 90", "900000, 0") + goal("toss"), "no throw"),
        (RED + PAD.replace("120, 90", "900, 0") + goal("stack"), "the place for it is out of reach"),
    ],
)
def test_it_says_what_it_could_not_do(text, words):
    run, refusal = solve(level_of(text))
    assert run.won_at is None
    assert words in refusal


def test_a_sandbox_leaves_it_nothing_to_do():
    run, refusal = solve(level_of(RED))
    assert (run.tick, refusal) == (0, None)


def test_it_stays_low_when_the_roll_has_to_go_the_long_way_round():
    run = won("""
        arm = [{ model = "learm", start = [90, 31.5, 76.5, 45, 0] }]
        block = [{ colour = "red", at = [-70, 90, 25] }]
        zone = [{ name = "pad", at = [-74, -119, 0], size = [70, 70] }]
        goal = [{ kind = "pick", zone = "pad" }]
    """)
    again, heights = Run(run.level), []
    for command in run.commands:
        again.step(command)
        heights.append(again.sim.position(0)[2])
    assert max(heights) < 0.11


def test_it_serves_shelves_that_the_desk_arms_links_only_just_pass():
    won(
        """
        block = [{ colour = "red", at = [159, 0, 65] }]
        solid = [{ at = [159, 0, 53], size = [30, 40, 4] }, { at = [100, 0, 90], size = [30, 40, 4] }]
        zone = [{ name = "pad", at = [100, 0, 92], size = [30, 40] }]
        """
        + goal(),
        "desk",
    )
