"""What the Lab's panels show and do, through the real loop with no display."""

from math import radians

import numpy as np
import pytest


@pytest.mark.parametrize("model", ["long-reach", "desk", "helyx-side"])
def test_live_follow_reaches_a_target_dragged_in_the_side_map(student, model):
    panel = student.opens(model, "Follow")
    side, ui = panel.maps.maps[0], student.screen.ui
    goal = student.tip / 1000 + np.multiply((-0.1, 0, 0.2), student.lab.arm.reach)
    student.drag(student.place(("map", True)), tuple(side.places(goal) * ui.scale))
    student.rest()
    assert student.tip == pytest.approx(goal * 1000, abs=0.3)
    assert max(student.lab.errors) > 0.01 > student.lab.errors[-1]


def test_live_follow_stretches_towards_a_target_out_of_reach_and_comes_to_rest(student):
    student.opens("long-reach", "Follow")
    student.types("3500", ("target", 0))
    student.rest()
    assert "100%" in student.screen.ui.written
    student.choose("Live follow")
    before = student.tip
    student.types("1000", ("target", 0))
    student.rest()
    assert (student.tip == before).all()
    student.choose("Plan")
    assert student.screen.panel.preview.path[-1, 0] == pytest.approx(1.0)


@pytest.mark.parametrize(
    ("path", "profile", "peak"),
    [("Joints", "Minimum jerk", None), ("Line", "Minimum jerk", 1.875), ("Line", "Trapezoid", 1 / 0.9)],
)
def test_a_planned_move_goes_as_it_was_shown(student, path, profile, peak):
    panel = student.opens("long-reach", "Plan")
    student.choose(path)
    student.choose(profile)
    student.rest()
    shown, trail = panel.preview, []
    assert shown.ghosts == pytest.approx(shown.plan.at(np.multiply([0, 0.33, 0.66], shown.plan.duration)))
    assert shown.plan.duration == 2 or shown.plan.slowed
    if peak:
        assert shown.speeds.max() == pytest.approx(
            peak * np.linalg.norm(shown.path[-1] - shown.path[0]) / shown.plan.duration, rel=0.01
        )
    student.screen.live.after_tick.append(lambda now: trail.append(student.lab.tool(now.arms[0].q)[1]))
    student.choose("Plan and go")
    student.rest()
    assert np.linalg.norm(shown.path[:, None] - np.array(trail), axis=2).min(axis=1).max() < 1e-3
    student.choose("Go back")
    student.rest()
    assert student.tip == pytest.approx(shown.path[0] * 1000, abs=0.2)


def test_the_experiment_shows_the_published_step_and_every_check_passes(student):
    panel = student.opens("long-reach", "Checks")
    assert student.screen.ui.written.count("0.09047 rad") == 2
    assert len(panel.checks) >= 7 and all(check.passed for check in panel.checks)


def test_the_desk_arms_branches_and_refusals_are_those_of_its_tables(student):
    panel = student.opens("desk", "Branches")
    student.types("120", ("target", 0))
    student.types("50", ("target", 2))
    student.rest()
    assert np.degrees(student.lab.q) == pytest.approx([80.42, 81.79], abs=0.01)
    assert "144.82°" in student.reads and "outside its band" in student.reads
    student.types("110", ("target", 0))
    student.rest()
    student.types("-20", ("target", 2))
    assert "-74.8 mm is below the keep-out line" in student.reads and "-99.9°" in student.reads
    assert not student.screen.live.command_source.busy
    assert [ghost.colour[0] > 0.9 > ghost.colour[1] for ghost in panel.overlay().ghosts] == [True, True]
    student.types("200", ("target", 0))
    assert "past full stretch" in student.reads


@pytest.mark.parametrize("model", ["desk", "learm"])
def test_the_region_agrees_with_the_solver(student, model):
    panel, arm = student.opens(model, "Branches"), student.lab.arm
    places = np.random.default_rng(2).uniform(-1, 1, (300, 3)) * (arm.reach, 0, arm.reach)
    closes, held = panel.reachable(student.lab.in_world(places))
    found = [arm.branches(place, floor=arm.floor) for place in places]
    assert closes.tolist() == [bool(branches) for branches in found]
    assert held.tolist() == [any(not branch.reason for branch in branches) for branches in found]
    assert 5 < held.sum() < closes.sum()


def test_a_tendon_a_motor_or_a_bend_can_be_typed_and_the_others_follow(student):
    student.opens("helyx-side", "Tendons")
    arm = student.lab.arm
    others = arm.motor_angles(student.lab.q)[1:]
    student.types("139", ("tendon", 3, 0))
    student.rest()
    assert arm.motor_angles(student.lab.q) == pytest.approx([2.0, *others], abs=2e-3)
    assert {"114.6", "−114.6", "4.0", "−2.0"} <= set(student.screen.ui.written)  # motor, encoder, Dx and Dl
    student.types("0", ("tendon", 4, 0))
    student.rest()
    assert student.lab.q == pytest.approx(student.lab.rig.start, abs=1e-5)
    student.types("20", ("tendon", 1, 1))
    student.rest()
    assert arm.tendon_lengths(student.lab.q)[1] == pytest.approx(0.145 - 0.02 * np.sin(radians(120)), abs=1e-5)


def test_the_torques_do_the_same_work_as_the_force_in_the_world(student):
    panel, lab = student.opens("helyx-side", "Tendons"), student.lab
    panel.force, nudge = np.array([0.3, -1.0, 2.0]), np.linspace(-1e-7, 2e-7, 9)
    moved = np.subtract(lab.tool(lab.q + nudge)[1], lab.tool(lab.q - nudge)[1]) / 2
    assert panel.torques @ lab.arm.motor_rates(nudge) == pytest.approx(panel.force @ moved, rel=1e-4)
