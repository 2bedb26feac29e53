"""Loose blocks, alone and on solids."""

import numpy as np
import pytest

from benchmarks.block_scenes import TICK, boxes, deepest_overlap, join, pile, pyramid, tower, volley
from engine.maths.rotation import from_vector, to_quaternion
from engine.physics.bodies import ABSENT, FIXED, body_pose
from engine.physics.world import Material, World

GRAVITIES = pytest.mark.parametrize("gravity", [4.0, 9.81])
SIZES = pytest.mark.parametrize("size", [0.02, 0.05, 0.2])


def history(bodies, seconds, every=1, **material):
    """The bodies after every tick, or every few."""
    world = World(bodies, Material(**{"gravity": 4.0, "sleep": False, **material}), TICK)
    frames = np.zeros((round(seconds / TICK / every), len(bodies)), bodies.dtype)
    for frame in frames:
        for _ in range(every):
            world.step()
        frame[:] = bodies
    return frames


def drift(bodies, seconds, **material):
    start = bodies["position"].copy()
    return np.linalg.norm(history(bodies, seconds, 10, **material)["position"] - start, axis=2).max()


def turned(*turn):
    return to_quaternion(from_vector(turn))


@GRAVITIES
@pytest.mark.parametrize("seed", range(2))
def test_tower_of_twenty_stands_for_a_minute(gravity, seed):
    assert drift(tower(20, seed), 60, gravity=gravity, bounce=0.3) < 0.001


@pytest.mark.slow
@GRAVITIES
def test_forty_more_towers_stand(gravity):
    assert max(drift(tower(20, seed), 60, gravity=gravity) for seed in range(2, 42)) < 0.001


@GRAVITIES
@SIZES
def test_towers_of_any_size_stand_in_any_order(gravity, size):
    shuffled = tower(20, 4, size)[np.random.default_rng(0).permutation(20)]
    assert drift(shuffled, 5, gravity=gravity) < size / 50


def test_pyramid_stays_put():
    assert drift(pyramid(), 5, gravity=9.81) < 0.0002


def test_light_blocks_bear_one_a_hundred_times_heavier():
    bodies = tower(3)
    bodies["mass"][2] = 100.0
    assert drift(bodies, 3) < 0.001


def test_planks_and_slabs_stack():
    sizes = [(0.02, 0.04, 0.1), (0.02, 0.04, 0.1), (0.2, 0.04, 0.02), (0.04, 0.2, 0.02)]
    assert drift(boxes([(-0.07, 0, 0.05), (0.07, 0, 0.05), (0, 0, 0.11), (0, 0, 0.13)], sizes), 5) < 0.0001


def test_blocks_placed_touching_are_calm_at_once():
    frames = history(tower(5), 0.5, bounce=0.5)
    assert np.abs(frames["velocity"]).max() < 0.005
    assert not frames["impact"].any()


@pytest.mark.parametrize("offset", [(0.03, 0, 0), (0, 0, 0.03), (0, 0, 0)])
def test_overlapping_blocks_separate_gently(offset):
    bodies = boxes([(0, 0, 0.025), np.add((0, 0, 0.025), offset)])
    assert np.abs(history(bodies, 2, bounce=0.5)["velocity"]).max() < 0.1
    assert deepest_overlap(bodies) < 0.0005


@GRAVITIES
@pytest.mark.parametrize("yaw", [0.0, 0.3, 0.785])
@pytest.mark.parametrize(("overhang", "stays"), [(-0.001, True), (0.001, False)])
def test_block_falls_only_if_its_centre_is_past_the_ledge(gravity, yaw, overhang, stays):
    block = boxes((overhang, 0, 0.225), orientation=turned(0, 0, yaw))
    bodies = join(block, boxes((-0.1, 0, 0.1), 0.2, FIXED))
    history(bodies, 3, gravity=gravity, sleep=True)
    assert bodies["position"][0, 2] == pytest.approx(0.225 if stays else 0.025, abs=0.0005)


@GRAVITIES
@pytest.mark.parametrize(("friction", "velocity"), [(0.6, (1.0, 0, 0)), (0.2, (0.3, 0.4, 0)), (0.6, (-2.0, 1.0, 0))])
def test_slide_covers_the_textbook_distance_in_a_straight_line(gravity, friction, velocity):
    block = boxes((0, 0, 0.025), velocity=velocity)
    history(block, 2, gravity=gravity, friction=friction)
    expected = np.array(velocity) * np.linalg.norm(velocity) / (2 * friction * gravity)
    assert block["position"][0, :2] == pytest.approx(expected[:2], rel=0.01, abs=1e-4)


@pytest.mark.parametrize(("slope", "slides"), [(0.52, False), (0.56, True)])
def test_block_slides_only_on_a_slope_steeper_than_its_friction(slope, slides):
    centres = (0, 0, 1.0), (0.05 * np.sin(slope), 0, 1.0 + 0.05 * np.cos(slope))
    bodies = boxes(centres, [(2.0, 2.0, 0.05), (0.05, 0.05, 0.05)], orientation=turned(0, slope, 0))
    bodies["kind"][0] = FIXED
    distance = drift(bodies, 1, friction=0.6)  # the tangent of 0.54
    assert distance > 0.03 if slides else distance < 0.0001


def test_friction_stops_a_twirl():
    block = boxes((0, 0, 0.025), spin=(0, 0, 10.0))
    spins = history(block, 0.3)["spin"][:, 0, 2]
    assert spins[0] > 8.0
    assert abs(spins[-1]) < 1e-6


@pytest.mark.parametrize("speed", [0.3, 1.5])
def test_block_does_not_trip_on_the_seams_of_flush_solids(speed):
    tiles = boxes([(0.1 * k, 0, 0.05) for k in range(20)], 0.1, FIXED)
    bodies = join(boxes((0, 0, 0.1249), velocity=(speed, 0, 0)), tiles)
    assert history(bodies, 1, friction=0.0)["velocity"][:, 0, 0] == pytest.approx(speed, rel=0.01)


@GRAVITIES
@SIZES
@pytest.mark.parametrize("bounce", [0.0, 0.3, 0.8])
def test_drop_rebounds_to_the_square_of_its_bounce(gravity, size, bounce):
    frames = history(boxes((0, 0, 0.3 + size / 2), size), 1.0, gravity=gravity, bounce=bounce)[:, 0]
    landing = np.flatnonzero(frames["impact"])[0]
    assert frames["impact"][landing] == pytest.approx(np.sqrt(2 * gravity * 0.3), rel=0.01)
    assert frames["position"][landing + 1 :, 2].max() - size / 2 == pytest.approx(bounce**2 * 0.3, rel=0.02, abs=1e-4)


@pytest.mark.parametrize(("count", "bounce", "offset"), [(1, 0.3, 0.01), (1, 0.0, 0.02), (5, 0.0, 0.02)])
def test_block_dropped_off_centre_on_a_stack_stays_where_it_lands(count, bounce, offset):
    bodies = join(tower(count), boxes((offset, 0, 0.05 * count + 0.1)))
    history(bodies, 2, bounce=bounce)
    assert bodies["position"][-1] == pytest.approx((offset, 0, 0.05 * count + 0.025), abs=0.001)


@pytest.mark.parametrize(("speed", "rebound"), [(0.025, 0.0), (0.04, 0.02)])
def test_nothing_bounces_under_thirty_millimetres_a_second(speed, rebound):
    bodies = join(boxes((-0.001, 0, 0.025), velocity=(speed, 0, 0)), boxes((0.05, 0, 0.025), kind=FIXED))
    history(bodies, 0.2, bounce=0.5, friction=0.0)
    assert bodies["velocity"][0, 0] == pytest.approx(-rebound, abs=0.001)


@pytest.mark.parametrize("bounce", [0.0, 0.5, 1.0])
def test_collision_of_unequal_masses_keeps_momentum(bounce):
    bodies = boxes([(0, 0, 1), (0.1, 0, 1)], velocity=[(2.0, 0, 0), (0, 0, 0)], mass=[1.0, 3.0])
    history(bodies, 0.2, gravity=0.0, bounce=bounce)
    assert bodies["velocity"][:, 0] == pytest.approx([0.5 - 1.5 * bounce, 0.5 + 0.5 * bounce], abs=0.005)


@SIZES
def test_nothing_at_ten_metres_a_second_passes_a_thin_wall(size):
    frames = history(volley(size=size), 0.5, bounce=0.3)
    assert frames["position"][:, :-1, 0].max() < -0.005 - 0.4 * size
    assert frames["impact"].max(axis=0).min() > 9.0


def test_block_is_not_knocked_through_a_thin_wall_by_another():
    blocks = boxes([(-0.3, 0, 0.025), (-0.04, 0, 0.025)], velocity=[(10.0, 0, 0), (0, 0, 0)], mass=[5.0, 1.0])
    frames = history(join(blocks, boxes((0, 0, 0.5), (0.01, 1.0, 1.0), FIXED)), 0.5, bounce=0.3)
    assert frames["position"][:, :2, 0].max() < -0.02


@pytest.mark.parametrize("start", np.linspace(0.1, 0.14, 5))
def test_fast_block_clears_a_rim_by_two_millimetres(start):
    block = boxes((-0.03 - start, 0, 0.528 - start), velocity=(4.0, 0, 4.0))
    frames = history(join(block, boxes((0, 0, 0.25), (0.01, 1.0, 0.5), FIXED)), 0.1, gravity=0.0)
    assert (frames["velocity"][:, 0] == (4.0, 0, 4.0)).all()


def test_flight_is_a_parabola_and_drag_slows_it():
    free, dragged = (history(boxes((0, 0, 1), velocity=(1.0, 0, 2.0)), 1, drag=drag)[-1, 0] for drag in (0.0, 0.5))
    assert free["position"] == pytest.approx((1.0, 0.0, 1.0), abs=0.002)
    assert dragged["velocity"][0] == pytest.approx(np.exp(-0.5), rel=0.005)


def test_tumbling_brick_keeps_its_angular_momentum_and_energy():
    frames = history(boxes((0, 0, 1), (0.02, 0.05, 0.1), spin=(0.3, 5.0, 0.3)), 2, gravity=0.0)[:, 0]
    squares = frames["half"][0] ** 2
    axes = np.array([body_pose(body)[0] for body in frames])
    momenta = np.einsum("tki,k,tkj,tj->ti", axes, squares.sum() - squares, axes, frames["spin"])
    energies = (momenta * frames["spin"]).sum(axis=1)
    assert np.abs(momenta - momenta[0]).max() < 0.05 * np.linalg.norm(momenta[0])
    assert energies == pytest.approx(energies[0], rel=1e-6)
    assert axes[:, 1, 1].min() < -0.9  # a spin about the middle axis flips over


@pytest.mark.parametrize("bounce", [0.0, 0.3, 0.9])
def test_pile_gains_no_energy_and_settles_without_overlap(bounce):
    bodies = pile()
    frames = history(bodies, 8, every=4, gravity=9.81, bounce=bounce, sleep=True)
    kinetic = 0.5 * (frames["velocity"] ** 2).sum(axis=2) + (frames["spin"] ** 2).sum(axis=2) * 0.05**2 / 12
    energies = (kinetic + 9.81 * frames["position"][..., 2]).sum(axis=1)
    assert np.diff(energies).max() < 0.001 * energies[0]
    assert max(deepest_overlap(frame) for frame in frames[:40]) < 0.01
    assert deepest_overlap(bodies) < 0.0005
    assert bodies["asleep"].all()


def test_absent_body_neither_falls_nor_blocks():
    bodies = join(boxes((0, 0, 0.3)), boxes((0, 0, 0.1), kind=ABSENT, velocity=(1.0, 0, 0)))
    history(bodies, 1)
    assert bodies["position"] == pytest.approx(np.array([(0, 0, 0.025), (0, 0, 0.1)]), abs=1e-4)


def test_two_thousand_blocks_each_land_on_their_own_solid():
    places = np.random.default_rng(0).permutation([(0.1 * (k % 50), 0.1 * (k // 50), 0.025) for k in range(2000)])
    bodies = join(boxes(places + np.array([0, 0, 0.06])), boxes(places[::-1], kind=FIXED))
    history(bodies, 1, every=120, sleep=True)
    assert bodies["position"][:2000, 2] == pytest.approx(0.075, abs=1e-4)
    assert bodies["asleep"][:2000].all()


def test_more_contacts_than_can_be_kept_do_no_harm():
    frames = history(boxes([(0, 0, 0.025)] * 200), 0.1)
    assert frames["position"][..., 2].min() > 0.024
    assert np.abs(frames["position"]).max() < 1.0


def test_empty_world_steps():
    assert history(boxes([]), 0.1).shape == (12, 0)
