"""A block is held where it was gripped, and gripping moves it no more than closing fingers would."""

import numpy as np
import pytest
from arm_models import path_or_id
from commander import Commander

from engine.arms.arm_file import read_arm
from engine.arms.rig import place_arm
from engine.maths.pose import compose
from engine.maths.rotation import about_z, turned
from engine.physics.bodies import new_bodies, place, pose_of_body
from engine.sim.command import CLOSED, OPEN
from engine.sim.gripper import CUP_REACH, find_hold

PLANK = 'block = [{ colour = "red", at = [720, 0, 10], size = [380, 120, 20] }]'


def test_a_cup_holds_a_plank_by_its_end():
    sender = Commander(PLANK, "six-axis")
    sender.move(570, 30, 100, ticks=80)
    sender.move(570, 30, 20)
    sender.grip(CLOSED)
    assert sender.block() == pytest.approx((720, 0, 10), abs=0.5)
    sender.move(570, 30, 120)
    assert sender.block() == pytest.approx((720, 0, 110), abs=1)


@pytest.mark.parametrize(("place", "held"), [((570, 0, 25), 0), ((570, 0, 30), -1), ((570, 80, 20), -1)])
def test_a_cup_takes_only_what_it_is_nearly_touching(place, held):
    sender = Commander(PLANK, "six-axis")
    sender.move(*place[:2], 100, ticks=80)
    sender.move(*place)
    sender.grip(CLOSED)
    assert sender.arm.holding == held


@pytest.mark.parametrize(
    ("model", "side", "height", "turn"),
    [("six-axis", 60, 187, (0, 25, 0)), ("ur5", 50, 135, (0, 25, 0)), ("ur5", 50, 140, (15, 0, 0))],
)
def test_a_tilted_grip_leaves_a_tower_as_it_stood(model, side, height, turn):
    blocks = ", ".join(f'{{ colour = "red", at = [450, 0, {side * (i + 0.5)}] }}' for i in range(3))
    sender = Commander(f"block = [{blocks}]", path_or_id(model))
    sender.move(450, 0, 300, ticks=120, turn=turn)
    sender.move(450, 0, height, ticks=80, turn=turn)
    sender.grip(CLOSED)
    assert sender.arm.holding == 2
    for index in range(3):
        assert sender.block(index) == pytest.approx((450, 0, side * (index + 0.5)), abs=1 if index < 2 else 4)
        assert pose_of_body(sender.run.sim.blocks[index])[0][2][2] > 0.9999


def test_fingers_do_not_square_a_block_into_its_neighbour():
    sender = Commander(
        """block = [{ colour = "red", at = [190, 0, 10], size = [160, 20, 20], weight = 0.3 },
                    { colour = "red", at = [240, 36, 25] }]"""
    )
    sender.move(125, 12, 90)
    sender.move(125, 12, 12)
    sender.grip(CLOSED)
    assert sender.arm.holding == 0
    assert sender.block(1) == pytest.approx((240, 36, 25), abs=0.5)


@pytest.mark.parametrize("model", ["learm", "long-reach", "six-axis"])
def test_any_hold_of_any_block_only_slides_it_a_little_or_closes_the_cup_s_gap(model):
    rig, random, holds = place_arm(read_arm(model)), np.random.default_rng(3), 0
    size, blocks = rig.block_size, new_bodies(1)
    for _ in range(400):
        blocks["half"] = half = size * random.uniform(0.05, [3.0, 0.55, 1.0])
        stands = about_z(random.uniform(-1, 1)), (0.0, 0.0, half[2])
        place(blocks[0], stands)
        spot = compose(stands, (stands[0], tuple(half * random.uniform([-1, -1, 0], 1.2))))[1]
        grip = turned(rig.hanging, tuple(random.uniform(-0.4, 0.4, 3))), tuple(map(float, spot))
        if hold := find_hold(rig, grip, blocks):
            holds += 1
            axes, centre = compose(grip, hold.seated)
            moved = np.subtract(centre, stands[1])
            assert axes[2] == pytest.approx((0, 0, 1), abs=1e-9)
            if rig.suction:
                assert axes[0] == pytest.approx(stands[0][0]) and moved[:2] == pytest.approx((0, 0), abs=1e-9)
                assert -1e-9 <= moved[2] <= CUP_REACH * size
            else:
                assert abs(moved[2]) < 1e-9 and np.linalg.norm(moved) < rig.span(1.0) / 2 + 0.6 * size
    assert holds > 50


def test_the_simulation_knows_when_an_arm_last_held_or_pushed_each_block():
    sender = Commander('block = [{ colour = "red", at = [130, 0, 25] }, { colour = "red", at = [0, 150, 25] }]')
    sim = sender.run.sim
    sender.move(130, -80, 95)
    sender.move(130, -80, 20)
    began = sim.tick
    assert sim.touched.tolist() == [-1, -1]
    sender.move(130, -30, 20)
    assert sim.touched[0] > began and sim.touched[1] == -1
    sender.move(130, -80, 95)
    sender.move(0, 150, 95, ticks=60)
    sender.move(0, 150, 30)
    sender.grip(CLOSED)
    held = sim.tick
    sender.grip(OPEN)
    assert sim.touched[1] == held
