"""Surfaces, pushes, balls and hinges, against the textbook."""

from math import cos, pi, radians, sin, sqrt

import numpy as np
import pytest

from benchmarks.block_scenes import TICK, balls, boxes, deepest_overlap, hinged, join, on_a_slope, seesaw, volley
from engine.physics.bodies import BALL, DRIVEN, FIXED, USUAL
from engine.physics.hinge import DAMPING
from engine.physics.world import Material, World

GAME = Material(gravity=4.0, bounce=0.3)
GRAVITIES = pytest.mark.parametrize("gravity", [4.0, 9.81])


def frames(world, seconds):
    """The bodies after every tick."""
    history = np.zeros((round(seconds / TICK), len(world.bodies)), world.bodies.dtype)
    for frame in history:
        world.step()
        frame[:] = world.bodies
    return history


def history(bodies, seconds, **material):
    return frames(World(bodies, GAME._replace(**material), TICK), seconds)


def period(angles):
    rising = np.flatnonzero((angles[:-1] < 0) & (angles[1:] >= 0))
    return np.diff(rising - angles[rising] / (angles[rising + 1] - angles[rising])) * TICK


def table(**fields):
    return boxes((0, 0, 0.05), (8.0, 1.0, 0.1), FIXED, **fields)


@pytest.mark.parametrize(
    ("block", "ground", "friction"), [(USUAL, USUAL, 0.6), (0.1, USUAL, 0.1), (USUAL, 1.0, 1.0), (1.0, 0.1, 0.1)]
)
def test_own_friction_overrides_the_worlds_and_the_lower_of_two_counts(block, ground, friction):
    bodies = join(boxes((0, 0, 0.11), (0.1, 0.1, 0.02), friction=block, velocity=(0.5, 0, 0)), table(friction=ground))
    assert history(bodies, 2)["position"][-1, 0, 0] == pytest.approx(0.5**2 / (2 * friction * 4.0), rel=0.02)


@pytest.mark.parametrize("make", [boxes, balls])
@pytest.mark.parametrize(("block", "ground", "bounce"), [(0.9, USUAL, 0.9), (USUAL, 0.0, 0.0), (0.1, 0.7, 0.7)])
def test_own_bounce_overrides_the_worlds_and_the_higher_of_two_counts(make, block, ground, bounce):
    heights = history(join(make((0, 0, 0.625), bounce=block), table(bounce=ground)), 1.2)["position"][62:, 0, 2]
    assert heights.max() - 0.125 == pytest.approx(0.5 * bounce**2, abs=0.01)


@pytest.mark.parametrize(("push", "acceleration"), [(2.0, 0.0), (3.4, 1.0)])
def test_push_wakes_a_block_which_slides_only_if_friction_is_overcome(push, acceleration):
    world = World(boxes((0, 0, 0.025)), GAME, TICK)
    assert frames(world, 1)["asleep"][-1, 0]
    world.bodies["acceleration"][0, 0] = push
    after = frames(world, 1)[:, 0]
    assert not after["asleep"][0]
    assert after["position"][-1, 0] == pytest.approx(acceleration / 2, abs=0.0001 + 0.01 * acceleration)
    assert after["asleep"][-1] == (acceleration == 0)


@GRAVITIES
def test_ball_rolls_down_a_slope_at_five_sevenths(gravity):
    ball = history(on_a_slope(balls((0, 0, 0)), 12), 1, gravity=gravity)[-1, 0]
    speed = np.linalg.norm(ball["velocity"])
    assert speed == pytest.approx(5 / 7 * gravity * sin(radians(12)), rel=0.07)
    assert ball["spin"][1] * 0.025 == pytest.approx(speed, rel=0.01)


def test_ball_of_ice_slides_down_a_slope_without_turning():
    ball = history(on_a_slope(balls((0, 0, 0), friction=0.0), 12), 1)[-1, 0]
    assert np.linalg.norm(ball["velocity"]) == pytest.approx(4.0 * sin(radians(12)), rel=0.01)
    assert abs(ball["spin"][1]) < 0.01


def test_skidding_ball_rolls_on_at_five_sevenths_then_comes_to_rest():
    ball = history(balls((0, 0, 0.025), velocity=(0.3, 0.4, 0), spin=(0, 0, 10.0)), 15)[:, 0]
    assert ball["velocity"][10] == pytest.approx(5 / 7 * np.array([0.3, 0.4, 0]), abs=0.006)
    assert ball["position"][:, 2] == pytest.approx(0.025, abs=0.0001)
    assert ball["position"][-1, 0] / ball["position"][-1, 1] == pytest.approx(0.75, rel=0.01)
    assert ball["asleep"][-1]


@pytest.mark.parametrize("speed", [0.1, 0.7, 3.0])
def test_ball_does_not_trip_on_the_seams_of_flush_solids(speed):
    tiles = boxes([(0.07 * k, 0, 0.05) for k in range(50)], (0.07, 0.2, 0.1), FIXED)
    ball = history(join(balls((0, 0, 0.125), velocity=(speed, 0, 0), spin=(0, speed / 0.025, 0)), tiles), 1)[:, 0]
    assert ball["position"][:, 2] == pytest.approx(0.125, abs=0.0002)
    assert ball["velocity"][-1, 0] > 0.99 * speed - 0.04


def test_smooth_elastic_balls_part_at_a_right_angle():
    bodies = balls([(0, 0, 1), (0.2, 0.025, 1)], velocity=[(2.0, 0, 0), (0, 0, 0)])
    first, second = history(bodies, 0.2, gravity=0.0, bounce=1.0, friction=0.0)["velocity"][-1]
    assert second == pytest.approx(2.0 * cos(pi / 6) * np.array([cos(pi / 6), 0.5, 0]), abs=0.02)
    assert first + second == pytest.approx((2.0, 0, 0))


@pytest.mark.parametrize("size", [0.01, 0.05])
@pytest.mark.parametrize("speed", [10.0, 100.0])
def test_fast_ball_does_not_pass_a_thin_wall(size, speed):
    bodies = volley(size=size)
    bodies["shape"][:-1], bodies["velocity"][:-1, 0] = BALL, speed
    assert history(bodies, 0.2)["position"][:, :-1, 0].max() < -0.005 - 0.45 * size


def test_fast_ball_passes_a_corner_that_its_box_would_hit():
    bodies = join(balls((-0.5, 0.044, 1.044), velocity=(5.0, 0, 0)), boxes((0, 0, 1), kind=FIXED))
    assert history(bodies, 0.2, gravity=0.0)["velocity"][-1, 0] == pytest.approx((5.0, 0, 0))


def test_balls_poured_into_a_bin_come_to_rest():
    rng = np.random.default_rng(0)
    sides = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
    walls = boxes(0.085 * sides + (0, 0, 1), np.where(sides, 0.01, (0.18, 0.18, 2.0)), FIXED)
    bodies = join(balls([(*rng.uniform(-0.05, 0.05, 2), 0.06 * k + 0.03) for k in range(20)]), walls)
    assert history(bodies, 8)["asleep"][-1, :20].all()
    assert deepest_overlap(bodies) < 0.0005


def rod(degrees, **hinge):
    """300 mm long, hung by its end and drawn aside."""
    angle = radians(degrees)
    turn = cos(angle / 2), 0, sin(angle / 2), 0
    centre = -0.15 * sin(angle), 0, 1 - 0.15 * cos(angle)
    return hinged(boxes(centre, (0.01, 0.01, 0.3), orientation=turn), (0.0, 0.0, 1.0), **hinge)


@GRAVITIES
def test_hinged_rod_keeps_its_period_and_its_hinge(gravity):
    swings = history(rod(10), 10, gravity=gravity)[:, 0]
    assert period(swings["angle"] + radians(10)) == pytest.approx(2 * pi * sqrt(2 * 0.3 / (3 * gravity)), rel=0.005)
    assert np.linalg.norm(swings["position"] - (0, 0, 1), axis=1) == pytest.approx(0.15, abs=1e-9)


def test_pendulum_loses_energy_only_to_its_bearing_and_ends_asleep():
    swings = history(rod(120), 60)[:, 0]
    energy = 0.5 * 0.03 * swings["spin"][:, 1] ** 2 + 4.0 * (swings["position"][:, 2] - 0.85)
    assert (energy - np.minimum.accumulate(energy)).max() < 0.001 * energy[0]
    assert energy[240] / energy[0] == pytest.approx(np.exp(-2 * DAMPING), rel=0.2)
    assert swings["asleep"][-1]
    assert swings["position"][-1] == pytest.approx((0, 0, 0.85), abs=0.001)


@pytest.mark.parametrize("hertz", [0.5, 3.0, 10.0])
def test_spring_swings_at_its_own_frequency_and_dies_away(hertz):
    flap = rod(0, spring=hertz)
    flap["velocity"] = (-0.1 * hertz, 0, 0)
    angles = history(flap, 6, gravity=0.0)["angle"][:, 0]
    assert period(angles)[0] == pytest.approx(1 / hertz, rel=0.02)
    assert np.abs(angles[-240:]).max() < 0.7 * np.abs(angles[:240]).max()


@pytest.mark.parametrize("limits", [(-0.5, 0.2), (-0.002, 0.002), (0.0, 0.0)])
@pytest.mark.parametrize("spin", [-40.0, 0.0, 40.0])
def test_hinge_stays_within_its_limits_and_sleeps_on_one(limits, spin):
    flap = rod(90, limits=limits)
    flap["spin"], flap["velocity"] = (0, spin, 0), (0, 0, 0.15 * spin)
    swings = history(flap, 4)[:, 0]
    assert limits[0] - 0.005 < swings["angle"].min() <= swings["angle"].max() < limits[1] + 0.005
    assert swings["angle"][-1] == pytest.approx(limits[0], abs=0.001)
    assert swings["asleep"][-1]


@pytest.mark.parametrize(("lever", "tips"), [(0.07, -1), (0.08, 0), (0.09, 1)])
def test_seesaw_balances_by_moments(lever, tips):
    bodies = seesaw(boxes([(-0.16, 0, 0.085), (lever, 0, 0.085)], mass=(1.0, 2.0)))
    end = history(bodies, 1 if tips == 0 else 5)[-1]
    assert end["angle"][0] == pytest.approx(tips * 0.253, abs=0.005)  # where an end meets the floor
    assert end["asleep"][[0, 2, 3]].all()


def test_falling_weight_wakes_a_seesaw_and_shares_its_angular_momentum():
    world = World(seesaw(boxes([(-0.17, 0, 0.085), (0.17, 0, 50.0)], mass=(1.0, 5.0)), limits=(0.0, 1.0)), GAME, TICK)
    world.material = GAME._replace(bounce=0.0)
    assert frames(world, 1)["asleep"][-1, [0, 2]].all()
    world.bodies["position"][3, 2], world.bodies["velocity"][3, 2] = 0.1, -2.0
    shot = frames(world, 1)[:, 2]
    speed = 2.0 * 5 * 0.17**2 / (6 * 0.17**2 + 0.4**2 / 12)
    assert shot["velocity"][:, 2].max() == pytest.approx(speed, rel=0.1)
    assert shot["position"][:, 2].max() - 0.13 == pytest.approx(speed**2 / 8.0, rel=0.2)


def test_arm_opens_a_sprung_flap_which_closes_behind_it():
    bodies = join(rod(0, spring=1.0, limits=(-2.0, 0.0)), boxes((-0.05, 0, 0.75), 0.03, DRIVEN, velocity=(0.3, 0, 0)))
    world = World(bodies, GAME, TICK)
    for _ in range(150):
        world.step()
        assert deepest_overlap(bodies) < 0.002
    assert frames(world, 4)["asleep"][-1, 0]
    assert bodies["angle"][0] == pytest.approx(0.0, abs=0.002)


def test_target_hinged_at_the_floor_is_bowled_over_and_lies_on_it():
    target = hinged(boxes((0, 0, 0.06), (0.01, 0.08, 0.12)), (0.0, 0.0, 0.0))
    end = history(join(target, balls((-0.1, 0, 0.1), velocity=(1.0, 0, 0))), 4)[-1, 0]
    assert end["angle"] == pytest.approx(pi / 2 - 0.005 / 0.12, abs=0.005)
    assert end["asleep"]


def test_hinged_block_that_is_sunk_in_a_wall_along_its_axis_still_swings():
    wall = boxes((0, 0.054, 1), (2.0, 0.1, 2.0), FIXED)
    swings = history(join(rod(30), wall), 1)[:, 0]
    assert swings["angle"].min() < -radians(50)
    assert np.abs(swings["position"][:, 1]).max() < 1e-9
