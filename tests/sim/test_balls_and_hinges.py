"""Balls, hinges and surfaces as a level has them, and what an arm can do with them."""

import numpy as np
import pytest
from commander import Commander

from engine.sim.command import CLOSED, GRIP, OPEN, set_targets
from engine.sim.snapshot import Happening


def ball(at, size, extra=""):
    return f'block = [{{ colour = "red", shape = "ball", at = {list(at)}, size = {size}{extra} }}]\n'


@pytest.mark.parametrize(("model", "x", "size", "grip"), [("learm", 125, 40, 22), ("six-axis", 420, 60, 61)])
def test_a_ball_is_gripped_carried_and_set_down(model, x, size, grip):
    sender = Commander(ball((x, 4, size / 2), size, ", pitch = 40, yaw = 30"), model)
    sender.move(x, 0, 100)
    sender.move(x, 0, grip)
    sender.grip(CLOSED)
    assert sender.arm.holding == 0 and sender.block() == pytest.approx((x, 2, size / 2), abs=2.5)
    sender.move(x, 80, grip + 30)
    sender.move(x, 80, grip - 10)  # its own roundness stops it, at the floor
    assert sender.block()[2] == pytest.approx(size / 2, abs=0.5)
    sender.grip(OPEN)
    sender.wait(60)
    assert sender.arm.hold is None and sender.block()[2] == pytest.approx(size / 2, abs=0.5)


def test_a_thrown_ball_leaves_with_the_gripper_s_speed():
    sender = Commander(ball((125, 0, 20), 40))
    sender.move(125, 0, 22)
    sender.grip(CLOSED)
    sender.move(125, 0, 90)
    set_targets(sender.command[0], sender.arm.rig, np.array([2.0, *sender.arm.q[1:]]))
    sender.wait(4)
    sender.command[0, GRIP] = OPEN
    [release] = sender.run.step(sender.command).events
    assert release.speed == pytest.approx(0.6 * 0.125 * np.radians(900), rel=0.03)
    sender.wait(20)
    assert np.linalg.norm(sender.run.sim.blocks["velocity"][0, :2]) == pytest.approx(release.speed, rel=0.03)


@pytest.mark.parametrize(("early", "caught"), [(1, True), (20, True), (45, False)])
def test_a_gripper_that_closes_a_little_early_catches_a_ball(early, caught):
    """The ball rises and falls for a second, and then passes between the fingers at 12 mm from their middle."""
    sender = Commander("world = { drag = 0, gravity = 200 }\n" + ball((925, 12, 90), 40, ", velocity = [-800, 0, 100]"))
    sender.move(125, 0, 90, ticks=20)
    sender.wait(117 - early - sender.run.tick)
    sender.command[0, GRIP] = CLOSED
    kinds = [event.kind for _ in range(60) for event in sender.run.step(sender.command).events]
    assert (Happening.GRAB in kinds, Happening.MISS in kinds) == (caught, not caught)


def test_a_lift_carries_a_ball_without_jamming():
    sender = Commander(
        ball((1000, 0, 50), 60, ", velocity = [60, 0, 0]")
        + "solid = [{ at = [1000, 0, 10], size = [600, 200, 20], travel = [0, 0, 200], period = 4 }]",
        "six-axis",
    )
    sender.wait(240)
    assert sender.block()[2] == pytest.approx(250, abs=1) and sender.run.snapshot.lags == (0.0,)


def test_ice_slides_further_and_rubber_bounces_higher():
    sender = Commander(
        """block = [{ colour = "red", at = [1000, 0, 30], velocity = [1000, 0, 0], friction = 0.05 },
                    { colour = "red", at = [1000, 500, 50], velocity = [1000, 0, 0] },
                    { colour = "red", at = [1000, 1000, 530], shape = "ball", bounce = 0.9 }]
        solid = [{ at = [1500, 500, 10], size = [1200, 200, 20], friction = 0.1 }]""",
        "six-axis",
    )
    heights = []
    for _ in range(260):
        sender.wait(1)
        heights.append(sender.block(2)[2] - 30)
    assert [sender.block(index)[0] - 1000 for index in (0, 1)] == pytest.approx([1019, 510], rel=0.03)
    assert max(heights[50:]) == pytest.approx(0.81 * 500, rel=0.06)


def seesaw(hinge=""):
    plank = 'colour = "blue", at = [500, 0, 100], size = [300, 80, 10]'
    return f"block = [{{ {plank}, hinge = {{ at = [500, 0, 100], axis = [0, 3, 0]{hinge} }} }}]"


def test_an_arm_turns_a_hinged_block_to_its_limit_cannot_take_it_and_its_spring_brings_it_back():
    sender = Commander(seesaw(", limits = [-20, 5], spring = 1"), "six-axis")
    plank = sender.run.sim.blocks[0]
    sender.move(400, 0, 150)
    sender.move(400, 0, 20, ticks=120)
    sender.grip(CLOSED)
    assert sender.arm.hold is None and np.degrees(plank["angle"]) == pytest.approx(-20, abs=1.5)
    assert sender.block() == pytest.approx((500, 0, 100), abs=0.5) and sender.arm.grip[1][2] > 0.06
    sender.move(400, 0, 200)
    sender.wait(480)
    assert abs(np.degrees(plank["angle"])) <= 5.5
