"""Blocks with arms, belts and platforms, and what wakes them."""

import numpy as np
import pytest

from benchmarks.block_scenes import TICK, boxes, deepest_overlap, join, tower
from engine.physics.bodies import ABSENT, DRIVEN, FIXED, LOOSE
from engine.physics.world import Material, World

GAME = Material(gravity=4.0, bounce=0.3)


def run(world, seconds):
    for _ in range(round(seconds / TICK)):
        world.step()


def settled(*groups):
    world = World(join(*groups), GAME, TICK)
    run(world, 1.5)
    assert world.bodies["asleep"][world.bodies["kind"] == LOOSE].all()
    return world, world.bodies


def squeeze(world, axis, speed):
    """Press the last body against the blocks for a second, backing off as an arm does, then withdraw it.

    Returns the blocks' top speed and how far any moved.
    """
    bodies, blocks = world.bodies, world.bodies["kind"] == LOOSE
    start, fastest, furthest = bodies["position"].copy(), 0.0, 0.0
    for tick in range(180):
        bodies["velocity"][-1, axis] = -speed if tick < 120 else 1.0
        world.step()
        bodies["position"][-1, axis] = max(bodies["position"][-1, axis], start[-1, axis] - 0.0105)
        fastest = max(fastest, np.linalg.norm(bodies["velocity"][blocks], axis=1).max())
        furthest = max(furthest, np.abs(bodies["position"] - start)[blocks].max())
    return fastest, furthest


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("off_centre", [0.0, 0.025])
@pytest.mark.parametrize("speed", [0.05, 1.0])
def test_blocks_squeezed_against_the_floor_neither_launch_nor_sink(count, off_centre, speed):
    world, _ = settled(tower(count), boxes((off_centre, 0, 0.05 * count + 0.03), (0.02, 0.03, 0.04), DRIVEN))
    fastest, furthest = squeeze(world, 2, speed)
    assert fastest < 0.1
    assert furthest < 0.001


@pytest.mark.parametrize("count", [1, 3])
def test_blocks_squeezed_against_a_thin_wall_stay_put(count):
    row = boxes([(0.03 + 0.05 * k, 0, 0.025) for k in range(count)])
    wall = boxes((0, 0, 0.1), (0.01, 0.4, 0.2), FIXED)
    world, _ = settled(row, wall, boxes((0.025 + 0.05 * count, 0, 0.03), 0.02, DRIVEN))
    fastest, furthest = squeeze(world, 0, 1.0)
    assert fastest < 0.1
    assert furthest < 0.001


def test_swat_sends_a_block_off():
    world, bodies = settled(boxes((0, 0, 0.025)), boxes((-0.1, 0, 0.025), 0.04, DRIVEN))
    bodies["velocity"][1, 0] = 2.0
    run(world, 5 * TICK)
    assert bodies["velocity"][0, 0] == pytest.approx(2.0, rel=0.05)
    assert deepest_overlap(bodies) < 0.01


@pytest.mark.parametrize("speed", [0.02, 0.3])
def test_arm_pushes_a_row_of_ten(speed):
    world, bodies = settled(boxes([(0.05 * k, 0, 0.025) for k in range(10)]), boxes((-0.05, 0, 0.025), 0.04, DRIVEN))
    bodies["velocity"][-1, 0] = speed
    run(world, 1)
    assert np.flatnonzero(bodies["pushed"]).tolist() == [0]
    assert bodies["position"][9, 0] == pytest.approx(0.445 + speed, abs=0.004)


@pytest.mark.parametrize("kind", [DRIVEN, FIXED])
@pytest.mark.parametrize("velocity", [(0.05, 0, 0), (0, 0, 0.2), (0, 0.03, -0.05)])
def test_moving_platform_wakes_and_carries_a_stack(kind, velocity):
    blocks = tower(3)
    blocks["position"][:, 2] += 0.21
    world, bodies = settled(blocks, boxes((0, 0, 0.2), (0.2, 0.2, 0.02), kind))
    start = bodies["position"].copy()
    bodies["velocity"][-1] = velocity
    run(world, 1)
    assert bodies["position"] - start == pytest.approx(np.tile(velocity, (4, 1)), abs=0.002)


def test_turntable_carries_a_block_round():
    world, bodies = settled(boxes((0.1, 0, 0.045)), boxes((0, 0, 0.01), (0.4, 0.4, 0.02), FIXED))
    bodies["spin"][1, 2] = np.pi / 2
    run(world, 1)
    assert bodies["position"][0] == pytest.approx((0, 0.1, 0.045), abs=0.007)


def test_belt_carries_a_block_onto_the_next_without_moving():
    world, bodies = settled(boxes((0, 0, 0.045)), boxes([(0, 0, 0.01), (0.2, 0, 0.01)], (0.2, 0.2, 0.02), FIXED))
    bodies["belt"][1:, 0] = 0.1
    run(world, 2)
    assert bodies["position"][:, 0] == pytest.approx((0.2 - 0.1**2 / (2 * 0.6 * 4.0), 0.0, 0.2), abs=0.0005)


def test_driven_body_passes_through_floor_solids_and_the_block_it_ignores():
    finger = boxes((0, 0, 0.2), 0.03, DRIVEN, ignores=0)
    world, bodies = settled(boxes((0, 0, 0.075)), boxes((0, 0, 0.025), kind=FIXED), finger)
    bodies["velocity"][2, 2] = -0.3
    run(world, 1)
    assert bodies["position"][2, 2] == pytest.approx(-0.1)
    assert bodies["asleep"][0]


def test_block_thrown_at_a_still_arm_is_stopped():
    bodies = join(boxes((-0.2, 0, 1), velocity=(5.0, 0, 0)), boxes((0, 0, 1), (0.02, 0.2, 0.2), DRIVEN))
    run(World(bodies, GAME, TICK), 0.1)
    assert bodies["position"][0, 0] == pytest.approx(-0.035, abs=0.002)


def test_sleeping_blocks_do_not_move_at_all():
    world, bodies = settled(tower(20))
    start = bodies["position"].copy()
    run(world, 1)
    assert (bodies["position"] == start).all()
    assert not bodies["velocity"].any()


@pytest.mark.parametrize("change", [{"position": (0.3, 0, 0.025)}, {"kind": ABSENT}])
def test_sleeping_tower_drops_when_its_bottom_block_goes(change):
    world, bodies = settled(tower(4), boxes((-0.3, 0, 0.025)))
    for name, value in change.items():
        bodies[name][0] = value
    world.wake(0)
    world.step()
    assert bodies["asleep"].tolist() == [False, False, False, False, True]
    run(world, 1.5)
    assert bodies["position"][1:4, 2] == pytest.approx([0.025, 0.075, 0.125], abs=0.001)


def test_grabbing_and_releasing_the_top_block_leaves_a_tower_calm():
    world, bodies = settled(tower(10))
    start = bodies["position"].copy()
    for kind in [DRIVEN, LOOSE] * 10:
        bodies["kind"][9] = kind
        world.wake(9)
        run(world, 0.5)
    assert bodies["position"] == pytest.approx(start, abs=0.0005)


def test_falling_block_wakes_only_the_island_it_hits():
    world, bodies = settled(tower(3), boxes((0.3, 0, 0.025)), boxes((0, 0, 0.3), kind=ABSENT))
    bodies["kind"][4] = LOOSE
    world.wake(4)
    run(world, 0.15)
    assert bodies["asleep"].tolist() == [True, True, True, True, False]
    run(world, 0.15)
    assert bodies["asleep"].tolist() == [False, False, False, True, False]


def test_body_that_returns_with_a_new_size_and_mass_bears_a_load():
    world, bodies = settled(boxes([(0, 0, 0.025), (0.3, 0, 0.025)]))
    bodies["kind"][1] = ABSENT
    world.wake(1)
    run(world, 0.1)
    bodies[1:] = boxes((0, 0, 0.005), 0.01, mass=0.001)
    bodies["position"][0, 2] = 0.1
    world.wake(0)
    world.wake(1)
    run(world, 2)
    assert bodies["position"][:, 2] == pytest.approx([0.035, 0.005], abs=0.0001)


def test_nudged_tower_of_twenty_goes_back_to_sleep():
    world, bodies = settled(tower(20))
    bodies["velocity"][19, 0] = 0.05
    world.step()
    assert not bodies["asleep"].any()
    run(world, 4)
    assert bodies["asleep"].all()
    assert bodies["position"][19, 2] > 0.97


def test_new_material_acts_on_sleeping_blocks():
    world, bodies = settled(tower(2))
    world.material = GAME._replace(gravity=-1.0)
    assert world.material == GAME._replace(gravity=-1.0)
    run(world, 1)
    assert bodies["position"][:, 2] == pytest.approx([0.525, 0.575], abs=0.002)
