"""Picking up and setting down by keys."""

import numpy as np
import pytest
from keyboard import ARMS, PLACES, Keyboard, blocks_for

from engine.control.actions import Action
from engine.sim.snapshot import NO_BLOCK, Happening

every_arm = pytest.mark.parametrize("model", ARMS)


def happened(keys, kind):
    return [event for event in keys.events if event.kind is kind]


def above_the_blocks(model, count):
    keys = Keyboard(blocks_for(model, count), model)
    keys.go(*keys.tip[:2], keys.block(count - 1)[2] + 2 * keys.size)
    return keys


@every_arm
def test_every_arm_picks_and_stacks(model):
    keys = above_the_blocks(model, 2)
    keys.fetch(0)
    assert keys.arm.holding == 0
    keys.go(*keys.block(1)[:2] + np.array([0.2 * keys.size, 0]))
    footprint = 1000 * np.array(keys.command_source.guides().footprint[1])
    keys.tap(Action.GRIP)
    keys.wait(0.5)
    assert keys.block(0) == pytest.approx(np.add(PLACES[model][1], (0, 0, keys.size)), abs=0.04 * keys.size)
    assert keys.block(0) == pytest.approx(footprint, abs=0.04 * keys.size)
    assert happened(keys, Happening.RELEASE)[0].speed < 0.2 * keys.arm.rig.block_size


@pytest.mark.parametrize("yaw", [0, 20, 44, 70])
@pytest.mark.parametrize("miss", [(0, 0), (25, 20), (-15, -30)])
def test_the_assist_lines_the_claw_up_without_disturbing_the_block(yaw, miss):
    keys = Keyboard(f'block = [{{ colour = "red", at = [120, -60, 25], yaw = {yaw} }}]')
    keys.go(120 + miss[0], -60 + miss[1])
    assert keys.command_source.guides().target == 0
    keys.tap(Action.GRIP)
    assert keys.block()[:2] == pytest.approx((120, -60), abs=4)
    assert keys.block()[2] > 80
    w, _, _, z = keys.run.snapshot.orientations[0]
    assert np.degrees(2 * np.arctan2(z, w)) == pytest.approx(yaw, abs=5)


def test_the_claw_takes_a_plank_by_its_narrow_side():
    keys = Keyboard('block = [{ colour = "red", at = [130, 0, 15], size = [40, 110, 30] }]')
    keys.fetch()
    assert keys.arm.holding == 0
    assert abs(keys.arm.grip[0][1][0]) > 0.99


def test_the_claw_turns_to_keep_its_fingers_off_a_neighbour():
    keys = Keyboard('block = [{ colour = "red", at = [130, 0, 25] }, { colour = "blue", at = [130, 52, 25] }]')
    keys.fetch()
    assert keys.arm.holding == 0
    assert keys.block(1) == pytest.approx((130, 52, 25), abs=1)


def test_the_assist_catches_a_block_on_a_belt():
    keys = Keyboard(
        'block = [{ colour = "red", at = [130, -50, 35] }]\n'
        "solid = [{ at = [130, 0, 5], size = [400, 70, 10], yaw = 90, belt = 70 }]"
    )
    keys.wait(0.6)
    keys.tap(Action.GRIP)
    assert keys.arm.holding == 0


def test_a_move_key_interrupts_the_assist():
    keys = Keyboard(blocks_for("learm"))
    keys.go(120, -80)
    keys.hold(Action.GRIP, 0.05)
    keys.hold(Action.FORWARD, 0.3)
    assert keys.arm.holding == NO_BLOCK
    assert keys.tip[1] > -50


def test_closing_on_nothing_opens_again():
    keys = Keyboard()
    keys.tap(Action.GRIP)
    assert happened(keys, Happening.MISS)
    assert keys.arm.opening == 1


def test_the_grip_key_lets_go_at_once_while_moving_fast():
    keys = Keyboard(blocks_for("learm"))
    keys.fetch()
    keys.hold(Action.FORWARD, 0.4)
    keys.hold(Action.FORWARD | Action.GRIP, 0)
    (release,) = happened(keys, Happening.RELEASE)
    assert release.at[2] > 0.08
    assert release.speed > 0.08


def test_keys_carry_more_slowly_and_a_heavy_block_more_slowly_still():
    def speed(weight):
        keys = Keyboard(f'block = [{{ colour = "red", at = [120, -80, 25], weight = {weight or 1} }}]')
        keys.go(120, -80)
        if weight:
            keys.tap(Action.GRIP)
        return np.diff(keys.hold(Action.FORWARD, 0.4)[:, 1])[-1] * 120

    assert [speed(weight) for weight in (0, 1, 4)] == pytest.approx([300, 180, 90], rel=0.05)


def test_a_cup_takes_the_tall_that_it_touches_rather_than_a_small_block_beside_it():
    tall = '{ colour = "red", at = [420, 0, 100], size = [60, 60, 200] }'
    post = "solid = [{ at = [420, 62, 72.5], size = [40, 40, 145] }]"
    keys = Keyboard(f'block = [{tall}, {{ colour = "blue", at = [420, 62, 170], size = 50 }}]\n' + post, "six-axis")
    keys.fetch(0)
    assert keys.arm.holding == 0


def test_one_arm_hands_a_block_to_another():
    second = '{ model = "six-axis", at = [960, 0, 0], yaw = 180, start = [0, -20, 40, 0, 70, 0] }'
    arms = f'arm = [{{ model = "six-axis" }}, {second}]\n'
    keys = Keyboard(arms + 'block = [{ colour = "red", at = [420, 0, 30] }]')
    keys.fetch()
    keys.tap(Action.SWITCH)
    keys.hold(Action.TILT_OUT, 0.62)
    keys.wait(0.5)
    keys.go(*keys.block() + np.array([120, 0, 0]))
    keys.tap(Action.GRIP)
    assert [arm.holding for arm in keys.run.sim.arms] == [NO_BLOCK, 0]


def test_a_block_lights_up_only_if_the_grip_key_can_get_to_it():
    """With its elbow down, the desk arm reaches the desk at full stretch and nowhere nearer."""
    for x, lit in ((155, True), (115, False)):
        player = Keyboard(f"block = [{{ colour = 'red', at = [{x}, 0, 10] }}]", "desk")
        player.go(x)
        assert (player.command_source.guides().target == 0) == lit
        player.tap(Action.GRIP)
        assert bool(player.arm.hold) == lit


def test_a_tilt_that_is_slow_but_gets_there_gives_no_warning():
    player = Keyboard(model="six-axis")
    player.go(330, 0, 200)
    for _ in range(360):
        before = player.arm.grip[0][2][2]
        player.hold(Action.TILT_OUT, 0)
        assert not (player.command_source.guides().fault and player.arm.grip[0][2][2] - before > 0.001)


def test_an_aim_strikes_a_block_that_is_to_be_toppled_and_lands_on_one_that_is_to_be_built_on():
    scene = """
    block = [{ colour = "red", at = [420, -200, 30] }, { colour = "blue", at = [900, 0, 30] }]
    zone = [{ name = "pad", at = [900, 0, 0], size = [200, 200] }]
    """
    for kind, strikes in (("'topple'", True), ("'stack', count = 2", False)):
        player = Keyboard(f"{scene}goal = [{{ kind = {kind}, zone = 'pad' }}]", "six-axis")
        player.fetch()
        player.aim_at(900, 0)
        assert player.command_source.arm_keys.aim.strikes == strikes
