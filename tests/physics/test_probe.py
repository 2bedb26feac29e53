"""The narrow phase and the queries, against brute force."""

from itertools import combinations, product

import numpy as np
import pytest

from benchmarks.block_scenes import balls, boxes, join, random_turns
from engine.maths.rotation import about_z
from engine.maths.vector import DOWN, UP
from engine.physics.bodies import ABSENT, BALL, DRIVEN, FIXED, FLOOR, NOBODY, body_pose, new_bodies, place
from engine.physics.boxes import body_extent
from engine.physics.probe import CONTACT, cast_box, cast_ray, probe

SIGNS = np.array(list(product((-1, 1), repeat=3)))


def touches(bodies, queries, room=64):
    contacts = np.zeros(room, CONTACT)
    return contacts[: probe(bodies, queries, contacts)]


def corners(body):
    axes, centre = body_pose(body)
    return centre + (SIGNS * body["half"]) @ np.array(axes)


def outside_by(body, point):
    if body["shape"] == BALL:
        return np.linalg.norm(point - body["position"]) - body["half"][0]
    axes, centre = body_pose(body)
    return (np.abs(np.array(axes) @ (point - centre)) - body["half"]).max()


TRIPLES = np.array(list(combinations(range(64), 3)))


def depth_by_brute_force(a, b):
    """How far inside the hull of all differences of corners the origin is, trying every plane through three."""
    cloud = (corners(a)[:, None] - corners(b)).reshape(-1, 3)
    p, q, r = cloud[TRIPLES.T]
    normals = np.cross(q - p, r - p)
    lengths = np.linalg.norm(normals, axis=1)
    heights = cloud @ (normals[lengths > 1e-9] / lengths[lengths > 1e-9, None]).T
    return min(heights.max(axis=0).min(), -heights.min(axis=0).max())


def random_pair(rng, spread, round_ones=()):
    centres = (0, 0, 1), rng.uniform(-spread, spread, 3) + UP
    pair = boxes(centres, rng.uniform(0.02, 0.1, (2, 3)), orientation=random_turns(2, rng))
    for k in round_ones:
        pair["shape"][k], pair["half"][k] = BALL, pair["half"][k, 0]
    return pair


def test_overlap_agrees_with_brute_force():
    rng, overlapping = np.random.default_rng(0), 0
    for _ in range(80):
        pair = random_pair(rng, 0.07)
        depth, found = depth_by_brute_force(*pair), touches(pair[:1], pair[1:])
        assert (len(found) > 0) == (depth > 0)
        if 0 < depth < 0.015:
            overlapping += 1
            deepest = found[found["gap"].argmin()]
            assert -deepest["gap"] == pytest.approx(depth, abs=1e-4)
            assert max(outside_by(body, point) for body in pair for point in found["point"]) < depth
            pair["position"][1] += deepest["normal"] * (depth + 1e-4)
            assert len(touches(pair[:1], pair[1:])) == 0
    assert overlapping > 10


@pytest.mark.parametrize("round_ones", [(0,), (1,), (0, 1)])
def test_ball_is_parted_from_what_it_overlaps_by_its_contact(round_ones):
    rng, overlapping = np.random.default_rng(3), 0
    for _ in range(100):
        pair = random_pair(rng, 0.06, round_ones)
        for contact in touches(pair[:1], pair[1:]):
            overlapping += 1
            normal, (body, query) = contact["normal"], pair
            reach = body_extent(body, tuple(normal)) + body_extent(query, tuple(normal))
            assert normal @ (query["position"] - body["position"]) - reach == pytest.approx(contact["gap"])
            pair["position"][1] -= normal * (contact["gap"] + 1e-6)
            assert touches(pair[:1], pair[1:])["gap"] == pytest.approx([-1e-6])
    assert overlapping > 30


def test_ball_misses_what_only_its_box_would_meet():
    ball, cube = balls((0, 0, 1)), boxes((0.045, 0.045, 1))
    assert len(touches(ball, cube)) == len(touches(cube, ball)) == 0
    assert cast_ray(ball, (0.02, 0.02, 2.0), DOWN, 0) == (2.0, FLOOR)
    assert cast_box(ball, cube, UP) == (1.0, NOBODY)
    assert cast_box(cube, ball, (0.0, 0.0, -2.0)) == (pytest.approx(0.975 / 2), FLOOR)
    assert cast_box(cube, balls((0, 0, 0.024)), (1.0, 0.0, 0.0)) == (1.0, NOBODY)


@pytest.mark.parametrize("round_ones", [(), (0,), (1,), (0, 1)])
def test_cast_box_stops_where_probe_first_finds_contact(round_ones):
    rng, hits = np.random.default_rng(1), 0
    for _ in range(500):
        pair = random_pair(rng, 0.3, round_ones)
        move = 1.2 * (pair["position"][0] - pair["position"][1]) + rng.uniform(-0.1, 0.1, 3)
        if len(touches(pair[:1], pair[1:])):
            continue
        share, met = cast_box(pair[:1], pair[1:], tuple(move))
        path = np.repeat(pair[1:], 50)
        path["position"] += np.linspace(0, share - 1e-9, 50)[:, None] * move
        assert touches(pair[:1], path)["gap"].min(initial=0) > (-1e-7 if met == 0 else -0.0005)
        if met == 0:
            hits += 1
            path["margin"] = 1e-4
            assert touches(pair[:1], path[-1:])["gap"].min() == pytest.approx(0, abs=3e-5)
    assert hits > 150


@pytest.mark.parametrize("round_ones", [(), (1,)])
def test_ray_ends_on_the_surface_that_it_meets(round_ones):
    rng = np.random.default_rng(2)
    for _ in range(100):
        body = random_pair(rng, 0.1, round_ones)[1:]
        origin = np.array([0.5, 0.3, 1.2])
        direction = body["position"][0] + rng.uniform(-0.005, 0.005, 3) - origin
        distance, met = cast_ray(body, tuple(origin), tuple(direction), 0)
        assert (met, distance < 1) == (0, True)
        assert outside_by(body[0], origin + distance * direction) == pytest.approx(0, abs=1e-12)


def test_ray_skips_its_group_and_meets_the_floor_or_nobody():
    bodies = join(boxes((0, 0, 0.5), group=3), boxes((0, 0, 0.2), kind=ABSENT))
    assert cast_ray(bodies, UP, DOWN, 0) == (pytest.approx(0.475), 0)
    assert cast_ray(bodies, UP, DOWN, 3) == (1.0, FLOOR)
    assert cast_ray(bodies, UP, UP, 0) == (np.inf, NOBODY)


def test_face_over_a_face_has_four_points_within_the_margin():
    body = boxes((0, 0, 0.025), kind=FIXED)
    found = touches(body, boxes((0.01, 0, 0.077), margin=0.003))
    assert found["gap"] == pytest.approx([0.002] * 4)
    assert (found["normal"] == UP).all()
    assert {(round(x, 6), round(y, 6)) for x, y, _ in found["point"]} == set(product((-0.015, 0.025), (-0.025, 0.025)))
    assert len(touches(body, boxes((0.01, 0, 0.077), margin=0.001))) == 0


def test_probe_skips_only_the_ignored_the_absent_and_its_own_group():
    bodies = boxes([(0.04, 0, 0.025)] * 5, kind=[FIXED, DRIVEN, ABSENT, FIXED, DRIVEN], group=[0, 1, 0, 0, 2])
    query = boxes((0, 0, 0.024), group=1, ignores=3)
    assert set(touches(bodies, query)["body"]) == {FLOOR, 0, 4}
    assert len(touches(bodies, query, room=5)) == 5
    assert len(touches(bodies, query, room=0)) == 0


@pytest.mark.parametrize("sunk", [0.0, 0.0002, 0.0005])
def test_touching_box_is_stopped_only_from_moving_further_in(sunk):
    block = boxes((0, 0, 0.025 - sunk))
    wall = boxes((0.1, 0, 0.025), kind=FIXED)
    assert cast_box(wall, block, (0.0, 0.3, 0.0)) == (1.0, NOBODY)
    assert cast_box(wall, block, UP) == (1.0, NOBODY)
    assert cast_box(wall, block, (0.0, 0.0, 0.0)) == (1.0, NOBODY)
    assert cast_box(wall, block, DOWN) == (pytest.approx(0.0), FLOOR)
    assert cast_box(wall, block, (0.2, 0.0, 0.0)) == (pytest.approx(0.25), 0)


def test_placed_body_has_that_pose():
    source, copy = random_pair(np.random.default_rng(3), 0.1)[1], new_bodies(1)[0]
    place(copy, body_pose(source))
    copy["half"] = source["half"]
    assert corners(copy) == pytest.approx(corners(source))


def test_equal_cubes_stacked_all_but_square_always_touch():
    random, contacts = np.random.default_rng(0), np.zeros(8, CONTACT)
    for _ in range(400):
        cubes, yaw = new_bodies(2), random.uniform(-3, 3)
        cubes["half"], cubes["margin"] = 0.025, 0.001
        askew = np.pi / 2 * random.integers(4) + random.normal() * 10.0 ** random.integers(-18, -8)
        place(cubes[0], (about_z(yaw), (0.14, 0.07, 0.125)))
        place(cubes[1], (about_z(yaw + askew), (0.14, 0.07, 0.1745)))
        assert probe(cubes[:1], cubes[1:], contacts) == 4
