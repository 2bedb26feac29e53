from itertools import product

import numpy as np
import pytest
from msgspec import structs

from engine import paths
from engine.arms.arm_file import ArmFile, read_arm, shipped_arms
from engine.arms.look_file import LookFile, link_names
from engine.arms.looks import look_problems, shipped_looks
from engine.arms.rig import place_arm
from engine.maths.pose import matrix_of
from engine.sim.snapshot import ArmState
from engine.tables import convert, read_toml
from engine.view import shapes
from engine.view.machines import Machine
from engine.view.machines.parts import Workshop

TENDONS = [0, 120, 240]
HINGES = [
    {"label": "base", "axis": [0, 0, 1], "at": [0, 0, 0]},
    {"label": "shoulder", "axis": [0, 1, 0], "at": [0, 0, 120]},
]
OWN_ARMS = {
    "one hinge": {"joint": HINGES[1:], "tip": {"at": [0, 0, 400]}},
    "no room for a link": {"joint": HINGES[:1], "tip": {"at": [0, 0, 50]}},
    "one segment": {"segment": [{"length": 200, "tendons": TENDONS}]},
    "hinges and segments": {"joint": HINGES, "segment": [{"length": 100, "radius": 18, "tendons": TENDONS}] * 4},
    "a tip beyond the trunk": {"segment": [{"length": 200, "tendons": TENDONS}], "tip": {"at": [0, 0, 330]}},
    "many segments": {"segment": [{"length": 30, "radius": 10, "bend": 5, "tendons": TENDONS}] * 64},
}


def own_arm(name, kind="suction", swivel=False):
    table = {"format": 1, "name": name, "speed": 200, "play": {"block": 40}, **OWN_ARMS[name]}
    return convert({**table, "gripper": {"kind": kind, "length": 50, "swivel": swivel}}, ArmFile, name)


def corners(drawn):
    """(triangles, 3, 3), in the world."""
    copies = [(group.mesh, place) for group in drawn for place in group.transforms.reshape(-1, 4, 4)]
    return np.concatenate([(mesh.vertices @ place[:3, :3].T + place[:3, 3])[mesh.triangles] for mesh, place in copies])


def surface(drawn):
    """Points spread over every triangle."""
    shares = np.array([(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]) / 6
    return (shares @ corners(drawn)).reshape(-1, 3)


def in_grip_frame(rig, q, points):
    grip = matrix_of(rig.grip_pose(q))
    return (points - grip[:3, 3]) @ grip[:3, :3]


def flashing(machine, state, link):
    return [group for group in machine.instances(state, link, 0.5) if np.any(group.wash)]


def random_pose(rig, seed):
    return np.random.default_rng(seed).uniform(*np.clip(rig.arm.limits, -np.pi, np.pi).T)


def faces_outwards(mesh):
    a, b, c = mesh.vertices[mesh.triangles].astype(float).transpose(1, 0, 2)
    return ((np.cross(b - a, c - a) * mesh.normals[mesh.triangles].sum(axis=1)).sum(axis=1) >= 0).all()


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (shapes.box((1, 2, 3)), 6),
        (shapes.box(2, bevel=0.1), 8 - 12 * 1.8 * 0.005),
        (shapes.cylinder(1, 2, bevel=0.02, sides=64), 2 * np.pi),
        (shapes.sphere(1, sides=64), 4 / 3 * np.pi),
        (shapes.plate([(0, 2), (1, 2), (1, 1), (2, 1), (2, 0), (0, 0)], 2, bevel=0.02), 6),
        (shapes.loft([(0, 0, 0, 2, 2), (1, 0, 3, 2, 2)], steps=16), 3 * np.pi),
    ],
)
def test_shapes_enclose_their_volume_and_face_outwards(mesh, volume):
    assert np.linalg.det(mesh.moved(3, 2, 1).vertices[mesh.triangles]).sum() / 6 == pytest.approx(volume, rel=0.01)
    assert faces_outwards(mesh)


def test_a_part_is_ringed_then_repeated_then_mirrored():
    part = {"shape": "box", "size": [2, 2, 2], "at": [0, 50, 0], "axis": "y", "ring": [2, 10], "mirror": "y"}
    table = {"format": 1, "paints": {"body": {"colour": "#ff0000"}}, "parts": {"J1": [part | {"row": [2, [7, 0, 0]]}]}}
    look = convert(table, LookFile, "look")
    mesh = Workshop(look).build(look.parts["J1"])
    centres = np.rint(1000 * mesh.vertices.reshape(8, -1, 3).mean(axis=1))
    assert set(map(tuple, centres)) == set(product((0, 7), (50, -50), (10, -10)))
    assert faces_outwards(mesh)
    assert (mesh.colours == (1, 0, 0, 1)).all()


@pytest.mark.parametrize("name", shipped_looks())
def test_a_shipped_look_has_parts_for_every_link_of_its_arm(name):
    look = read_toml(paths.ASSETS / "looks" / f"{name}.toml", LookFile)
    wanted = link_names(read_arm(look.made_for))[:-1] if look.made_for else []
    assert [link for link in look.parts if link != "gripper"] == wanted


@pytest.mark.parametrize("model", shipped_arms())
def test_a_shipped_arm_has_its_look_within_the_triangle_budget(model):
    rig = place_arm(read_arm(model))
    machine = Machine(rig)
    drawn = machine.stand + machine.instances(ArmState(rig.start, 1.0))
    assert rig.arm.file.look and not look_problems(rig.arm.file)
    assert 2500 < len(corners(drawn)) < 5200
    assert all(faces_outwards(group.mesh) for group in drawn)


@pytest.mark.parametrize("model", shipped_arms())
def test_a_machine_moves_with_its_base(model):
    here, there = place_arm(read_arm(model), (0, 0, 900)), place_arm(read_arm(model), (300, -200, 900), yaw=90)
    state = ArmState(random_pose(here, 1), 0.5)
    # Centres are compared because a ram is round, so its facets may lie any way.
    (x, y, z), moved = (corners(Machine(rig).instances(state)).mean(axis=(0, 1)) for rig in (here, there))
    np.testing.assert_allclose(moved, (0.3 - y, x - 0.2, z), atol=1e-6)


@pytest.mark.parametrize(("model", "plain"), list(product(shipped_arms(), (False, True))))
def test_a_gripper_touches_a_held_block_and_nothing_cuts_into_it(model, plain):
    file = read_arm(model)
    rig = place_arm(structs.replace(file, look=None) if plain else file)
    opening = 0 if rig.suction else (rig.block_size - rig.span(0)) / (rig.span(1) - rig.span(0))
    points = in_grip_frame(rig, rig.start, surface(Machine(rig).instances(ArmState(rig.start, opening))))
    outside = np.abs(points / rig.block_size - (0, 0, 0.5 * rig.suction)).max(axis=1) - 0.5
    assert outside.min() == pytest.approx(0, abs=0.004)


@pytest.mark.parametrize("opening", [0, 0.4, 1])
def test_the_learms_fingers_end_at_the_tips_of_its_formula(opening):
    rig = place_arm(read_arm("learm"))
    q = random_pose(rig, 2)
    points = in_grip_frame(rig, q, corners(flashing(Machine(rig), ArmState(q, opening), 6)).reshape(-1, 3))
    out = rig.span(opening) / 2
    down = np.sqrt(0.0572**2 - out**2) - 0.0572 + 0.0058
    for side in (-1, 1):
        assert np.hypot(points[:, 1] - side * out, points[:, 2] - down).min() < 0.001
    assert points[:, 2].max() == pytest.approx(down, abs=0.001)


@pytest.mark.parametrize(("model", "opening"), list(product(("desk", "long-reach"), (0.2, 1))))
def test_jaws_part_by_the_rigs_span(model, opening):
    rig = place_arm(read_arm(model))
    q = random_pose(rig, 3)
    points = in_grip_frame(rig, q, surface(flashing(Machine(rig), ArmState(q, opening), rig.link_count + 1)))
    across = points[points[:, 2] > 0, 1]
    assert across[across > 0].min() - across[across < 0].max() == pytest.approx(rig.span(opening), rel=1e-3)


def test_the_learms_upper_arm_clears_its_platform_at_full_dip():
    machine = Machine(place_arm(read_arm("learm")))
    upper_arm = surface(flashing(machine, ArmState(np.radians([45, 120, 150, 0, 0]), 1.0), 2))
    over_the_platform = upper_arm[np.abs(upper_arm[:, :2]).max(axis=1) < 0.04]
    assert over_the_platform[:, 2].min() > corners(machine.stand)[..., 2].max()


@pytest.mark.parametrize(("model", "height"), list(product(("learm", "helyx-hanging", "helyx-side"), (90, 800))))
def test_a_stand_fills_its_solid_boxes_at_any_height(model, height):
    rig = place_arm(read_arm(model), (40, 0, height))
    points = corners(Machine(rig).stand).reshape(-1, 3)
    solid = np.array([np.add(box.pose[1], np.multiply(box.half, side)) for box in rig.stand for side in (-1, 1)])
    np.testing.assert_allclose(points.min(axis=0), solid.min(axis=0), atol=0.006)
    np.testing.assert_allclose(points.max(axis=0)[:2], solid.max(axis=0)[:2], atol=0.006)
    assert points[:, 2].max() == pytest.approx(solid[:, 2].max(), abs=0.03)


def test_only_the_link_at_fault_flashes():
    machine, state = Machine(place_arm(read_arm("six-axis"))), ArmState(np.zeros(6), 1.0)
    assert not flashing(machine, state, None)
    (upper_arm,) = flashing(machine, state, 2)
    assert upper_arm.wash[3] == 0.5
    assert corners([upper_arm])[..., 2].mean() == pytest.approx((0.191 + 0.471) / 2, abs=0.03)


def test_ribs_follow_the_trunks_backbone():
    rig = place_arm(read_arm("helyx-twin"))
    q = random_pose(rig, 4)
    ribs = Machine(rig).instances(ArmState(q, 1.0))[-5].transforms[:, :3, 3]
    backbone = np.array([rig.arm.fk(q, s)[:3, 3] for s in np.linspace(0, 1, 600)]) + rig.base[1]
    assert len(ribs) > 20
    assert np.linalg.norm(ribs[:, None] - backbone, axis=2).min(axis=1).max() < 0.001


def test_the_tendon_inside_a_bend_thickens_and_reddens_as_its_spool_winds():
    machine = Machine(place_arm(own_arm("one segment")))
    *_, tendons, _, spools = machine.instances(ArmState(np.array((0.03, 0, 0)), 1.0))
    *_, at_rest, _, spools_at_rest = machine.instances(ArmState(np.zeros(3), 1.0))
    inside = tendons.transforms[:3, 0, 3].argmax()
    outside = (inside + 1) % 3
    pulled, resting = (np.linalg.norm(group.transforms[:3, :3, 0], axis=1) for group in (tendons, at_rest))
    assert pulled[inside] > 1.5 * resting[inside] and pulled[outside] < resting[outside]
    assert tendons.tint[inside][2] < 0.2 < 0.8 < tendons.tint[outside][2]
    turn = np.linalg.inv(spools_at_rest.transforms[0]) @ spools.transforms[0]
    np.testing.assert_allclose(turn[:2, 0], (np.cos(10), np.sin(10)), atol=1e-6)  # 30 mm on a spool of 3 mm


@pytest.mark.parametrize(("name", "kind"), list(product(OWN_ARMS, ("claw", "jaws", "suction"))))
def test_any_arm_is_drawn_from_its_base_to_its_tip(name, kind):
    rig = place_arm(own_arm(name, kind, swivel=kind == "jaws"))
    q = 0.2 * random_pose(rig, 5)
    drawn = Machine(rig).instances(ArmState(q, 0.0))
    assert all(np.linalg.det(group.transforms).min() > 0 for group in drawn)
    line = [np.linspace((0, 0, 0), (0, 0, joint.at[2] / 1000), 9) for joint in rig.arm.file.joint]
    if rig.arm.file.segment:
        line.append([rig.arm.fk(q, s)[:3, 3] for s in np.linspace(0, 1, 65)])
    line.append(np.linspace(line[-1][-1], rig.arm.fk(q)[:3, 3], 9))
    distances = np.linalg.norm(np.concatenate(line)[:, None] - corners(drawn)[:, 0], axis=2)
    assert distances.min(axis=0).max() < 0.07  # nothing strays
    assert distances[[0, -1]].min(axis=1).max() < 0.02


def test_an_unknown_look_is_reported_with_the_choices_and_drawn_plain():
    plain = structs.replace(read_arm("learm"), look=None)
    misspelt = structs.replace(plain, look="../looks/learm")
    (problem,) = look_problems(misspelt)
    assert all(name in problem for name in ("../looks/learm", *shipped_looks()))
    assert not look_problems(plain)
    state = ArmState(np.zeros(5), 1.0)
    expected, drawn = (corners(Machine(place_arm(file)).instances(state)) for file in (plain, misspelt))
    np.testing.assert_array_equal(drawn, expected)


def test_a_look_on_other_joints_is_reported_and_gives_way_to_parts_that_fit():
    file = structs.replace(own_arm("one hinge"), look="Long-Reach")
    assert "do not fit" in look_problems(file)[0]
    assert np.abs(corners(Machine(place_arm(file)).instances(ArmState(np.zeros(1), 1.0)))).max() < 0.41
