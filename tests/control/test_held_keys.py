"""No key, held for ten seconds from any pose, flips an arm, shakes it, or moves a tip that it should only turn."""

import numpy as np
import pytest
from arm_models import HOME_MADE, SHIPPED
from control.holding import faults_of_holding, random_case
from keyboard import Keyboard

from engine.control.actions import Action

every_arm = pytest.mark.parametrize("name", SHIPPED + HOME_MADE)


def sweep(name, seeds):
    return {seed: faults for seed in seeds if (faults := faults_of_holding(*random_case(name, seed)))}


@every_arm
def test_a_sample_of_poses_modes_and_keys(name):
    assert sweep(name, range(3)) == {}


@pytest.mark.slow
@every_arm
def test_many_poses_modes_and_keys(name):
    assert sweep(name, range(3, 200)) == {}


@every_arm
@pytest.mark.slow
def test_the_keys_that_start_something(name):
    others = Action.GRIP, Action.THROW, Action.HOME, Action.MODE, Action.SWITCH | Action.FINE
    found = {(seed, key): faults_of_holding(random_case(name, seed)[0], key) for seed in range(8) for key in others}
    assert {case: faults for case, faults in found.items() if faults} == {}


@pytest.mark.parametrize("name", ["learm", "six-axis", "long-reach", "ur5"])
def test_a_held_tilt_goes_as_far_as_it_can_and_says_why_it_stops_and_comes_back(name):
    keys = Keyboard(model=name)
    start = keys.tip
    path = keys.hold(Action.TILT_OUT, 4)
    assert np.linalg.norm(path - start, axis=1).max() < 0.03 * keys.size
    assert np.ptp(path[-60:], axis=0).max() < 0.01
    assert keys.command_source.guides().fault
    furthest = np.array(keys.arm.grip[0][2])
    assert furthest[2] > -0.9
    keys.hold(Action.TILT_IN, 0.7)
    assert np.dot(keys.arm.grip[0][2], furthest) < np.cos(0.2)


def test_tapping_a_tilt_that_can_go_no_further_does_not_walk_the_tip_away():
    keys = Keyboard(model="six-axis")
    start = keys.tip
    keys.hold(Action.TILT_OUT, 3)
    for _ in range(20):
        keys.wait(0.15)
        keys.hold(Action.TILT_OUT, 0.15)
    assert np.linalg.norm(keys.tip - start) < 0.05 * keys.size


def test_a_joint_that_would_fold_the_arm_through_itself_stops_and_says_so():
    keys = Keyboard(model="ur5", start=np.radians([0, -170, 90, -90, -90, 0]))
    keys.tap(Action.MODE)
    keys.hold(Action.J3_UP, 3)
    assert np.degrees(keys.arm.q[2]) < 175
    assert "would hit the arm's own" in keys.command_source.guides().fault.reason
