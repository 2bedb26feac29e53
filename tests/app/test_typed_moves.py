"""The line that Here writes for a pose can always be entered."""

import numpy as np
import pytest
from arm_models import model, random_poses, working_pose
from keyboard import Keyboard

from engine.app.lab.moves import plan_line
from engine.control.move_line import line_to, parse
from engine.maths.pose import compose, pose_of

ARMS = ["learm", "desk", "six-axis", "helyx-side", "ur5", "four-joints", "five-joints", "level-arm"]


def line_at(rig, q):
    return line_to(compose(rig.base, pose_of(rig.arm.fk(q))))


def controller_at(name, q):
    return Keyboard(model=name, start=q).command_source.controller


@pytest.mark.parametrize("name", ARMS)
def test_here_then_enter_stays_still_at_limits_and_singularities_too(name):
    arm, rng = model(name), np.random.default_rng(1)
    for q in random_poses(arm, 4):
        q = np.clip(rng.choice([0, 1, 1, 9], len(q)) * q, *np.clip(arm.limits.T, -4, 4))
        controller = controller_at(name, q)
        joint_move = line_at(controller.rig, q)
        for line in (joint_move, f"L{joint_move[1:]}00, 500"):
            assert plan_line(controller, parse(line))[0].end == pytest.approx(q, abs=1e-9)


@pytest.mark.parametrize("name", ["learm", "desk", "four-joints", "five-joints"])
def test_the_line_for_a_pose_at_a_limit_leads_back_there_from_elsewhere(name):
    arm = model(name)
    controller, q = controller_at(name, working_pose(arm)), working_pose(arm).copy()
    for nudge in np.linspace(0.01, 0.1, 6):
        q[0], q[1] = arm.limits[0, 1], working_pose(arm)[1] - nudge
        assert plan_line(controller, parse(line_at(controller.rig, q)))[0].end == pytest.approx(q, abs=0.01)
