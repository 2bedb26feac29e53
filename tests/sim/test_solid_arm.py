"""What no Command can make an arm do."""

import numpy as np
import pytest
from commander import Commander
from keyboard import ARMS, PLACES, Keyboard, blocks_for
from staging import level_of

from engine.control.actions import Action
from engine.sim.command import CLOSED, GRIP, OPEN, TARGETS, set_targets
from engine.sim.roles import BLOCK


def deepest_overlap(arm):
    """Of the arm with anything but a loose block, in blocks."""
    boxes = arm.boxes.copy()
    boxes["margin"] = 0.0
    contacts = arm.touches(boxes)
    fixed = (contacts["body"] < 0) | (arm.world.bodies["role"][contacts["body"]] != BLOCK)
    return -contacts["gap"][fixed].min(initial=0.0) / arm.rig.block_size


@pytest.mark.parametrize("model", ARMS)
def test_wild_commands_never_put_an_arm_through_the_floor_its_stand_or_a_wall(model):
    x, size = PLACES[model][2][0] * 0.75, level_of("", model).stage.rigs[0].block_size * 1000
    sender = Commander(f"solid = [{{ at = [{x}, 0, {size}], size = [10, {x}, {2 * size}] }}]", model)
    arm, random = sender.arm.rig.arm, np.random.default_rng(5)
    for _ in range(30):
        sender.command[0, TARGETS:] = random.integers(-200_000, 200_000, len(arm.home))
        for _ in range(40):
            before = sender.arm.q
            sender.wait(1)
            assert deepest_overlap(sender.arm) < 0.1
            assert (np.abs(sender.arm.q - before) <= 1.001 * arm.speeds / 120).all()
        assert (sender.arm.q >= arm.limits[:, 0]).all() and (sender.arm.q <= arm.limits[:, 1]).all()


@pytest.mark.parametrize("extreme", [-(2**31), 2**31 - 1])
def test_any_integers_are_a_safe_command(extreme):
    sender = Commander(blocks_for("six-axis"), "six-axis")
    sender.command[:] = extreme
    sender.wait(200)
    assert np.isfinite(sender.arm.q).all() and np.isfinite(sender.block()).all()


def test_a_swing_at_full_speed_stops_at_a_thin_wall():
    sender = Commander("solid = [{ at = [150, 90, 80], size = [200, 4, 160] }]")
    set_targets(sender.command[0], sender.arm.rig, np.radians([130, 31.5, 76.5, 45, 0]))
    sender.wait(6)
    assert sender.arm.grip[1][1] < 0.088


def test_two_arms_do_not_pass_through_each_other():
    keys = Keyboard('arm = [{ model = "learm" }, { model = "learm", at = [300, 0, 200], yaw = 180 }]')
    for _ in range(100):
        keys.hold(Action.RIGHT, 0)
        assert deepest_overlap(keys.arm) < 0.02
    assert "the other arm" in keys.command_source.guides().fault.reason


def test_an_arm_pushes_a_loose_block():
    sender = Commander('block = [{ colour = "red", at = [130, 0, 25] }]')
    sender.move(130, -80, 95)
    sender.move(130, -80, 20)
    sender.move(130, 0, 20, ticks=80)
    assert sender.block()[1] > 45


def test_a_held_block_bumps_into_others_and_stops_at_a_solid():
    keys = Keyboard(blocks_for("learm", 2) + "solid = [{ at = [120, 150, 50], size = [200, 10, 100] }]")
    keys.fetch()
    keys.go(120, -80, 35)
    keys.hold(Action.FORWARD, 2.5)
    assert keys.block(1)[1] == pytest.approx(120, abs=1.5)
    assert keys.block(1)[2] == pytest.approx(25, abs=1)
    assert keys.block(0)[1] == pytest.approx(64, abs=2)  # a finger's thickness behind it


@pytest.mark.parametrize("ticks", [1, 60])
def test_squeezing_a_block_against_the_table_neither_launches_nor_sinks_it(ticks):
    sender = Commander('block = [{ colour = "red", at = [125, 0, 25] }]')
    sender.grip(CLOSED)
    sender.move(120, 0, 10, ticks=ticks)
    sender.wait(120)
    assert sender.fastest < 0.1
    assert sender.block() == pytest.approx((125, 0, 25), abs=2)
    assert sender.arm.grip[1][2] > 0.05


@pytest.mark.parametrize("miss", [(0, 0), (15, 0), (-10, 12)])
def test_an_off_centre_grab_and_a_release_against_the_table_add_no_speed(miss):
    sender = Commander('block = [{ colour = "red", at = [125, 0, 25], yaw = 15 }]')
    sender.move(125 + miss[0], miss[1], 90)
    sender.move(125 + miss[0], miss[1], 30)
    sender.grip(CLOSED)
    assert sender.arm.holding == 0
    sender.move(125, 0, 5)
    sender.grip(OPEN)
    sender.move(125, 0, 90)
    assert sender.fastest < 0.06
    assert sender.block() == pytest.approx((125 - miss[0], 0, 25), abs=5)


def test_a_thrown_block_that_stops_inside_the_gripper_neither_shoves_the_arm_nor_is_flung():
    sender = Commander('world = { friction = 1, throw_share = 0.3 }\nblock = [{ colour = "red", at = [125, 0, 25] }]')
    sender.move(125, 0, 90)
    sender.move(125, 0, 30)
    sender.grip(CLOSED)
    for degrees, closure, ticks in ((3, CLOSED, 1), (14, OPEN, 30)):  # a flick, and a finger follows it into the block
        set_targets(sender.command[0], sender.arm.rig, np.array([np.radians(degrees), *sender.arm.q[1:]]))
        sender.command[0, GRIP] = closure
        sender.wait(ticks)
    arm, block = sender.arm.q, sender.block()
    sender.wait(120)
    assert sender.arm.q == pytest.approx(arm, abs=0.002) and sender.block() == pytest.approx(block, abs=1)


@pytest.mark.parametrize(("height", "held"), [(54, 0), (58, -1)])
def test_the_claw_takes_only_a_block_that_its_fingertips_reach(height, held):
    sender = Commander('block = [{ colour = "red", at = [125, 0, 25] }]')
    sender.move(125, 0, height)
    sender.grip(CLOSED)
    assert sender.arm.holding == held


def test_the_claw_stops_closing_at_the_block():
    sender = Commander('block = [{ colour = "red", at = [125, 0, 15], size = 30 }]')
    sender.move(125, 0, 20)
    sender.grip(CLOSED)
    assert sender.arm.rig.span(sender.arm.opening) == pytest.approx(0.030)


def test_a_cup_lifts_the_top_block_off_a_sleeping_tower():
    sender = Commander(
        'block = [{ colour = "red", at = [420, 0, 30] }, { colour = "red", at = [420, 0, 90] }]', "six-axis"
    )
    sender.wait(200)
    sender.move(420, 0, 121)
    sender.grip(CLOSED)
    sender.move(420, 100, 200)
    assert sender.arm.holding == 1
    assert sender.block(0) == pytest.approx((420, 0, 30), abs=1)
