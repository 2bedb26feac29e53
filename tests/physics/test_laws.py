"""Laws that hold for any shape, size, speed and mass: nothing passes through a solid, and nothing gains energy."""

import numpy as np
import pytest

from benchmarks.block_scenes import TICK, boxes, deepest_overlap, join, pile, random_turns, tower
from engine.physics.bodies import BALL, DRIVEN, FIXED, LOOSE, body_pose, set_hinge, set_surface
from engine.physics.pace import CROWD
from engine.physics.tuning import MOST_MASS_RATIO
from engine.physics.world import Material, World


def seeds(quick, slow):
    """The first few seeds are quick tests, and the rest one slow test."""
    return pytest.mark.parametrize("seeds", [range(quick), pytest.param(range(quick, slow), marks=pytest.mark.slow)])


@pytest.fixture(params=["alone", "in a crowd"])
def company(request):
    """Blocks that lie far away, and make the world take its coarser steps."""
    count = 0 if request.param == "alone" else CROWD + 1
    return boxes([(0.3 * k, 500.0, 0.1) for k in range(count)], 0.2)


def frames(bodies, seconds, material, company=()):
    everything = join(bodies, company) if len(company) else bodies
    world = World(everything, material._replace(sleep=material.sleep and not len(company)), TICK)
    history = np.zeros((round(seconds / TICK) + 1, len(bodies)), bodies.dtype)
    history[0] = bodies
    for frame in history[1:]:
        world.step()
        frame[:] = everything[: len(bodies)]
    bodies[:] = history[-1]
    return history


def spread(rng, low, high, shape=None):
    return np.exp(rng.uniform(np.log(low), np.log(high), shape))


def any_material(rng):
    return Material(rng.choice([4.0, 9.81]), rng.choice([0.0, 0.3, 0.8, 1.0]), rng.choice([0.0, 0.3, 0.6, 1.2]))


def own_spins(history):
    """Each body's spin in its own axes."""
    w, axis, spin = history["orientation"][..., :1], history["orientation"][..., 1:], history["spin"]
    return spin + 2 * np.cross(axis, np.cross(axis, spin) - w * spin)


def inertias(bodies):
    squares = bodies["half"] ** 2
    of_boxes = (squares.sum(axis=-1, keepdims=True) - squares) / 3
    return np.where(bodies["shape"][..., None] == BALL, 0.4 * squares, of_boxes)


def energies(history, gravity):
    kinetic = 0.5 * (history["velocity"] ** 2 + inertias(history) * own_spins(history) ** 2).sum(axis=-1)
    each = history["mass"] * (kinetic + gravity * history["position"][..., 2])
    return (each * (history["kind"] == LOOSE)).sum(axis=-1)


def rattle(rng, fastest):
    """Cubes, slabs and rods of any mass, flying about in a closed box with thin walls. Also the box's half width."""
    count = rng.integers(1, 9)
    size = spread(rng, 0.01, 0.15)
    edges = size * spread(rng, 0.15, 1.0, (count, 3))
    edges[::3] = edges[::3, :1]
    corners = rng.permutation([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])[:count]
    half, wall = 1.8 * size, spread(rng, 0.001, 0.01)
    blocks = boxes(0.9 * size * corners + (0, 0, 1), edges, orientation=random_turns(count, rng))
    blocks["mass"] = spread(rng, 1, MOST_MASS_RATIO, count)
    blocks["velocity"] = rng.uniform(-1, 1, (count, 3)) * spread(rng, 0.1, fastest)
    blocks["spin"] = rng.uniform(-1, 1, (count, 3)) * spread(rng, 1, 50)
    sides = np.vstack([np.eye(3), -np.eye(3)])
    walls = boxes(sides * (half + wall / 2) + (0, 0, 1), np.where(sides, wall, 2 * (half + wall)), FIXED)
    return join(blocks, walls), half


def make_toys(blocks, rng):
    """Turn the cubes into balls, hang every fourth block on a hinge, and make some of ice or rubber."""
    blocks["shape"][::3] = BALL
    for block in blocks[1::4]:
        pivot = block["position"] + rng.uniform(-0.5, 0.5, 3) * block["half"].min()
        set_hinge(
            block, pivot, rng.uniform(-1, 1, 3), (-rng.uniform(0, 2), rng.uniform(0, 2)) if rng.integers(2) else None
        )
    for block in blocks:
        set_surface(block, rng.choice([None, 0.02, 1.2]), rng.choice([None, 0.0, 0.9]))


def dropped_on_light(rng):
    """A heavy block over one to three light ones, on a thin shelf at a height of 0.3 m."""
    count, small, large = rng.integers(1, 4), spread(rng, 0.01, 0.06), spread(rng, 0.05, 0.3)
    light = boxes([(0, 0, 0.3 + (k + 0.5) * small) for k in range(count)], small)
    aside = rng.uniform(-0.3, 0.3, 2) * min(small, large)
    heavy = boxes((*aside, 0.3 + count * small + large / 2), large, mass=spread(rng, 100, MOST_MASS_RATIO))
    return join(light, heavy, boxes((0, 0, 0.299), (8.0, 8.0, 0.002), FIXED))


@seeds(8, 150)
@pytest.mark.parametrize("toys", [False, True])
def test_nothing_leaves_a_closed_box_or_gains_energy(seeds, toys, company):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        (bodies, half), material = rattle(rng, 20.0), any_material(rng)
        if toys:
            make_toys(bodies[:-6], rng)
        history = frames(bodies, 1, material, company)
        assert np.abs(history["position"][:, :-6] - (0, 0, 1)).max() < half, seed
        energy = energies(history, material.gravity)
        half_a_millimetre = 0.0005 * material.gravity * bodies["mass"][:-6].sum()
        assert (energy - np.minimum.accumulate(energy)).max() < half_a_millimetre + 0.001 * (
            energy[0] - energy.min()
        ), seed


@seeds(6, 150)
def test_nothing_leaves_a_closed_box_that_moves(seeds, company):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        (bodies, half), material = rattle(rng, 20.0), any_material(rng)
        bodies["position"][:, 2] += 5.0
        bodies["velocity"][-6:] = rng.uniform(-1, 1, 3) * spread(rng, 0.01, 3.0)
        places = frames(bodies, 1, material, company)["position"]
        assert np.abs(places[:, :-6] - places[:, -6:].mean(axis=1, keepdims=True)).max() < half, seed


@seeds(8, 150)
def test_heavy_block_cannot_hammer_light_ones_into_a_shelf(seeds, company):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        bodies, material = dropped_on_light(rng), any_material(rng)
        bodies["position"][-2, 2] += spread(rng, 0.01, 1.5)
        history = frames(bodies, 1.5, material, company)
        blocks = history[:, :-1]
        over_the_shelf = np.logical_and.accumulate(np.abs(blocks["position"][..., :2]).max(axis=-1) < 3.5)
        assert (blocks["position"][..., 2] - blocks["half"][..., 2])[over_the_shelf].min() > 0.299, seed
        energy = energies(history, material.gravity)
        assert energy.max() < energy[0] + 0.0005 * material.gravity * bodies["mass"].sum(), seed


@seeds(8, 150)
def test_heavy_block_rests_on_light_ones_at_its_true_height(seeds):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        bodies = dropped_on_light(rng)
        start = bodies["position"].copy()
        frames(bodies, 3, Material(rng.choice([4.0, 9.81]), 0.3))
        assert bodies["position"] == pytest.approx(start, abs=0.0005), seed
        assert bodies["asleep"][:-1].all(), seed


@seeds(12, 300)
def test_block_never_bounces_off_a_pedestal_higher_than_it_fell(seeds, company):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        block = boxes((0, 0, 0.43), spread(rng, 0.02, 0.12, 3) if seed % 2 else 0.06)
        pedestal = boxes((*rng.uniform(-0.03, 0.03, 2), 0.05), (0.03, 0.03, 0.1), FIXED)
        material = any_material(rng)._replace(bounce=1.0)
        history = frames(join(block, pedestal), 3, material, company)
        assert energies(history, material.gravity).max() / material.gravity < 0.4305, seed


@seeds(12, 200)
@pytest.mark.parametrize("kind", [FIXED, DRIVEN])
def test_trapped_blocks_yield_into_what_moves_and_never_into_the_wall(seeds, kind, company):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        count, size, speed = rng.integers(1, 4), spread(rng, 0.015, 0.1), spread(rng, 0.02, 1.0)
        row = boxes([((k + 0.6) * size, 0, size / 2) for k in range(count)], size)
        row["mass"] = spread(rng, 1, MOST_MASS_RATIO if seed % 2 else 2, count)
        wall = boxes((-0.001, 0, 0.5), (0.002, 8.0, 1.0), FIXED)
        press = boxes(((count + 0.2) * size + 0.1, 0, 0.2), (0.2, 0.4, 0.4), kind, velocity=(-speed, 0, 0))
        bodies, material = join(row, wall, press), any_material(rng)
        history = frames(bodies, 0.6 * size / speed, material, company)
        assert history["position"][:, :count, 0].min() > 0.45 * size, seed  # one that is knocked may dent it
        assert history["position"][:, :count, 2].min() > size / 2 - 0.0005, seed
        assert np.abs(history["velocity"]).max() < 0.1 + 25 * speed, seed
        if kind == FIXED and seed % 2 == 0:
            assert deepest_overlap(bodies[:-1]) < 0.002, seed  # nor into each other
        bodies["velocity"][-1] = 0.0
        assert np.abs(frames(bodies, 0.2, material)["velocity"]).max() < 0.5 + 25 * speed, seed
        assert bodies["position"][:count, 0].min() > 0.45 * size, seed


@pytest.mark.parametrize("gravity", [4.0, 9.81])
@pytest.mark.parametrize("count", [3, 6, 9, 12, 20])
def test_tower_of_any_height_stands(gravity, count, company):
    places = frames(tower(count), 4, Material(gravity, 0.3), company)["position"]
    assert np.abs(places - places[0])[..., :2].max() < 0.001
    assert np.abs(places - places[0])[-1, :, 2].max() < 0.0002 * count


@seeds(1, 8)
def test_falling_crowd_overlaps_by_under_ten_millimetres_and_at_rest_under_a_half(seeds):
    for seed in seeds:
        history = frames(pile(200, seed), 4, Material())
        assert max(map(deepest_overlap, history[15:60])) < 0.01, seed
        assert deepest_overlap(history[-1]) < 0.0005, seed


def test_rod_keeps_its_spin_about_its_length():
    rod = boxes((0, 0, 1), (0.3, 0.015, 0.015), spin=(30.0, 5.0, 0.0))
    assert own_spins(frames(rod, 5, Material(gravity=0.0)))[:, 0, 0] == pytest.approx(30.0, rel=1e-3)


@seeds(10, 100)
def test_any_free_box_keeps_its_angular_momentum_and_energy(seeds):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        box = boxes((0, 0, 1), spread(rng, 0.005, 0.4, 3), spin=rng.uniform(-1, 1, 3) * spread(rng, 1, 50))
        history = frames(box, 1, Material(gravity=0.0))
        axes = np.array([body_pose(body)[0] for body in history[:, 0]])
        momenta = np.einsum("tki,tk->ti", axes, (inertias(history) * own_spins(history))[:, 0])
        assert np.abs(momenta - momenta[0]).max() < 0.01 * np.linalg.norm(momenta[0]), seed
        assert energies(history, 0.0) == pytest.approx(energies(history[0], 0.0), rel=1e-6), seed
