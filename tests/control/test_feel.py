"""How the keys feel, on every arm."""

import numpy as np
import pytest
from keyboard import ARMS, Keyboard

from engine.control.actions import Action, Input, Mode
from engine.control.boundary import reach_outline

every_arm = pytest.mark.parametrize("model", ARMS)
SPATIAL = [model for model in ARMS if model != "desk"]


@every_arm
def test_a_tap_nudges_and_a_hold_accelerates(model):
    keys = Keyboard(model=model)
    start = keys.tip
    keys.hold(Action.LEFT, 0.07)
    keys.wait(0.2)
    assert 0.05 * keys.size < start[0] - keys.tip[0] < 0.35 * keys.size
    speeds = np.diff(keys.hold(Action.RIGHT, 0.25)[:, 0])
    assert speeds[-1] > 2 * speeds[3] > 0


@every_arm
def test_a_press_shows_in_the_next_frame_and_a_release_stops_within_100_ms(model):
    keys = Keyboard(model=model)
    start = keys.tip
    assert keys.hold(Action.UP, 1 / 60)[-1][2] > start[2] + 0.005 * keys.size
    keys.hold(Action.LEFT, 0.3)
    stopped = keys.wait(0.1)[-1]
    assert np.abs(keys.wait(1) - stopped).max() < 1e-6


@pytest.mark.parametrize("model", SPATIAL)
@pytest.mark.parametrize("yaw", [0.0, 1.1, 2.9, -2.0])
def test_right_is_screen_right_at_any_camera_angle_and_wrist_roll(model, yaw):
    keys = Keyboard(model=model)
    keys.yaw = yaw
    keys.hold(Action.TWIST_LEFT, 0.5)
    keys.wait(0.2)
    for key, way in ((Action.RIGHT, (-np.sin(yaw), np.cos(yaw), 0)), (Action.UP, (0, 0, 1))):
        start = keys.tip
        keys.hold(key, 0.15)
        moved = keys.wait(0.15)[-1] - start
        assert moved @ way > 0.99 * np.linalg.norm(moved) > 0


def test_a_held_key_keeps_its_direction_while_the_camera_turns():
    keys = Keyboard()
    start = keys.tip
    for _ in range(30):
        keys.hold(Action.FORWARD, 0)
        keys.yaw += 0.05
    assert keys.tip[1] - start[1] > 30
    assert abs(keys.tip[0] - start[0]) < 1.5


@every_arm
def test_pushing_outward_for_ten_seconds_does_not_shake_and_reverses_at_once(model):
    keys = Keyboard(model=model)
    keys.hold(Action.RIGHT, 9)
    steps = np.diff(keys.hold(Action.RIGHT, 1), axis=0)
    assert np.abs(steps).max() < 0.002 * keys.size
    assert np.abs(np.diff(steps, axis=0)).max() < 0.001 * keys.size
    assert keys.command_source.guides().fault
    edge = keys.tip
    assert keys.hold(Action.LEFT, 0.25)[-1][0] < edge[0] - 0.2 * keys.size


@pytest.mark.parametrize(
    ("model", "singular", "key"),
    [
        ("learm", [0, 70, 150, 80, 0], Action.LEFT),
        ("desk", [90, 0], Action.LEFT),
        ("six-axis", [0, 0, 0, 0, 0, 0], Action.FORWARD),
        ("six-axis", [0, 80, -73.41, 0, 83.41, 0], Action.LEFT),
        ("long-reach", [0, 80, 0, 0, 100, 0], Action.LEFT),
        ("long-reach", [0, 0, 0, 0, 0, 0], Action.DOWN),
        ("helyx-side", [0] * 9, Action.LEFT),
        ("helyx-hanging", [0, 0, -10] * 3, Action.UP),
        ("helyx-twin", [0] * 9, Action.DOWN),
    ],
)
def test_the_tip_leaves_a_singular_pose(model, singular, key):
    keys = Keyboard(f'arm = [{{ model = "{model}", start = {singular} }}]')
    axis, sign = {Action.LEFT: (0, -1), Action.FORWARD: (1, 1), Action.DOWN: (2, -1), Action.UP: (2, 1)}[key]
    start = keys.tip
    assert sign * (keys.hold(key, 0.8)[-1] - start)[axis] > 0.5 * keys.size


@every_arm
def test_no_keys_make_the_joints_jump_or_leave_their_limits(model):
    keys, random = Keyboard(model=model), np.random.default_rng(3)
    arm = keys.arm.rig.arm
    for _ in range(25):
        held = Action(sum(1 << bit for bit in set(random.integers(0, 14, 2).tolist())))
        for _ in range(40):
            before = keys.arm.q
            keys.hold(held, 0)
            assert (np.abs(keys.arm.q - before) <= arm.speeds / 120).all()
        assert (keys.arm.q >= arm.limits[:, 0]).all() and (keys.arm.q <= arm.limits[:, 1]).all()


def test_the_tip_slides_along_a_wall_and_says_why():
    keys = Keyboard("solid = [{ at = [160, 0, 60], size = [10, 400, 120] }]")
    keys.hold(Action.RIGHT, 0.6)
    assert "would hit an obstacle" in keys.command_source.guides().fault.reason
    against = keys.tip
    keys.hold(Action.RIGHT | Action.FORWARD, 0.3)
    assert keys.tip[1] > against[1] + 25
    assert keys.tip[0] < 155 - 9


def test_the_tip_slides_round_the_edge_of_reach_at_the_same_height():
    keys = Keyboard()
    height = keys.tip[2]
    keys.hold(Action.RIGHT, 1)
    keys.hold(Action.RIGHT | Action.FORWARD, 3)
    assert keys.tip[1] > 100
    assert keys.tip[2] == pytest.approx(height, abs=4)


def test_the_desk_arm_says_that_its_elbow_would_hit_the_desk():
    keys = Keyboard(model="desk")
    keys.hold(Action.RIGHT, 0.25)
    keys.hold(Action.DOWN, 2)
    assert keys.command_source.guides().fault.reason == "elbow would hit the desk"


def test_the_lit_joint_is_the_one_at_its_limit():
    keys = Keyboard()
    keys.tap(Action.MODE)
    keys.hold(Action.LEFT, 2)
    assert keys.command_source.guides().fault == (1, "base is at its limit of 135°")


@pytest.mark.parametrize(
    ("key", "joint"),
    [(Action.LEFT, 0), (Action.BACK, 1), (Action.J3_UP, 2), (Action.TILT_IN, 3), (Action.LEAN_RIGHT, 4)],
)
def test_in_joint_mode_each_key_raises_one_joint(key, joint):
    keys = Keyboard()
    keys.tap(Action.MODE)
    before = keys.arm.q
    keys.hold(key, 0.2)
    change = keys.arm.q - before
    assert change[joint] > 0.2
    assert np.abs(np.delete(change, joint)).max() < 1e-4


def test_in_joint_mode_the_last_keys_work_the_claw():
    keys = Keyboard()
    keys.tap(Action.MODE)
    keys.hold(Action.J6_DOWN, 0.2)
    assert 0.2 < keys.arm.opening < 0.8
    keys.hold(Action.J6_UP, 0.5)
    assert keys.arm.opening == 1


def test_in_tool_mode_forward_is_along_the_tool():
    keys = Keyboard(model="six-axis")
    keys.hold(Action.TILT_OUT, 0.35)
    keys.tap(Action.MODE)
    keys.tap(Action.MODE)
    assert keys.command_source.mode is Mode.TOOL
    start, pointing = keys.tip, np.array(keys.arm.grip[0][2])
    moved = keys.hold(Action.FORWARD, 0.2)[-1] - start
    assert pointing[0] > 0.4
    assert moved @ pointing > 0.99 * np.linalg.norm(moved)


def test_in_tendon_mode_a_key_turns_one_motor_of_the_chosen_segment():
    keys = Keyboard(model="helyx-side")
    for key in (Action.MODE, Action.MODE, Action.UP):
        keys.tap(key)
    motors = keys.arm.rig.arm.motor_angles
    before = motors(keys.arm.q)
    keys.hold(Action.BACK, 0.2)
    change = motors(keys.arm.q) - before
    assert change[4] > 1
    assert np.abs(np.delete(change, 4)).max() < 0.01


@pytest.mark.parametrize("model", ["six-axis", "long-reach"])
def test_a_held_tilt_waits_at_level_for_a_late_release_and_then_goes_on(model):
    keys = Keyboard(model=model)
    start = keys.tip
    while keys.arm.grip[0][2][2] < -0.02:
        keys.hold(Action.TILT_OUT, 0)
    keys.hold(Action.TILT_OUT, 0.22)
    assert keys.arm.grip[0][2] == pytest.approx((1, 0, 0), abs=0.01)
    assert np.linalg.norm(keys.tip - start) < 0.3 * keys.size
    keys.hold(Action.TILT_OUT, 0.35)
    assert keys.arm.grip[0][2][2] > 0.15


def test_a_tilt_left_near_level_settles_there():
    keys = Keyboard(model="six-axis")
    while keys.arm.grip[0][2][2] < -0.15:
        keys.hold(Action.TILT_OUT, 0)
    keys.wait(0.5)
    assert keys.arm.grip[0][2] == pytest.approx((1, 0, 0), abs=0.02)


@every_arm
def test_home_goes_back_to_the_start(model):
    keys = Keyboard(model=model)
    start = keys.tip
    keys.hold(Action.LEFT | Action.UP, 0.4)
    keys.tap(Action.HOME)
    assert keys.tip == pytest.approx(start, abs=0.01 * keys.size)


def test_a_half_pushed_stick_moves_at_half_speed():
    def travel(push):
        keys = Keyboard(model="six-axis")
        for _ in range(40):
            keys.run.step(keys.command_source.command(Input(yaw=0.0, stick=(push, 0.0, 0.0))))
        return keys.tip[1]

    assert travel(0.5) == pytest.approx(travel(1.0) / 2, rel=0.1)


def test_a_key_changes_between_two_arms():
    keys = Keyboard('arm = [{ model = "learm" }, { model = "six-axis", at = [0, 900, 0] }]')
    first, second = (arm.q for arm in keys.run.sim.arms)
    keys.tap(Action.SWITCH)
    keys.hold(Action.UP, 0.2)
    assert keys.run.sim.arms[0].q == pytest.approx(first, abs=1e-4)
    assert keys.run.sim.arms[1].q != pytest.approx(second, abs=1e-2)


def test_the_reach_outline_is_where_the_learm_can_come_down():
    (outline,) = reach_outline(Keyboard().command_source.controller.arm)
    assert 1000 * np.linalg.norm(outline, axis=1).max() == pytest.approx(183, abs=2)
    assert np.degrees(np.abs(np.arctan2(outline[:, 1], outline[:, 0])).max()) == pytest.approx(135, abs=4)


def test_an_arm_of_the_most_segments_has_an_outline_and_follows_the_keys(tmp_path):
    trunk = "{ length = 12, tendons = [0, 120, 240] }, " * 64
    (path := tmp_path / "snake.toml").write_text(
        f'format = 1\nname = "Snake"\nspeed = 300\nsegment = [{trunk}]\nmount = {{ at = [0, 0, 70] }}\n'
        'gripper = { kind = "suction", length = 24 }\nplay = { block = 40 }'
    )
    keys = Keyboard(model=str(path))
    assert np.linalg.norm(reach_outline(keys.arm)[0], axis=1).max() > 0.5
    start = keys.tip
    assert keys.hold(Action.UP, 0.25)[-1][2] > start[2] + keys.size
