import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from arm_models import MODELS, ROOT, model, random_poses, tip, working_pose

from engine.arms import arm_file, load_arm
from engine.arms.warm_up import warm_up
from engine.cli import main
from engine.errors import InputError
from engine.jit import KERNELS

CRANE = (ROOT / "docs/examples/crane.toml").read_text()
HELYX = (ROOT / "assets/arms/helyx-side.toml").read_text()
NAN = float("nan")


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True, capture_output=True, text=True).stdout


def test_the_package_is_light_and_a_model_needs_no_pygame():
    loaded = "print(sorted({'numpy', 'numba', 'pygame'} & set(sys.modules)))"
    code = f"import sys, engine.arms.arm_file; {loaded}; engine.arms.load_arm('desk'); {loaded}"
    assert python(code).splitlines() == ["[]", "['numba', 'numpy']"]


def test_any_kind_of_array_gives_the_same_answer_and_compiles_nothing():
    warm_up()
    before = [len(kernel.signatures) for kernel in KERNELS]
    arm, q = model("six-axis"), np.array([1.0, 0, -1, 2, 1, 0])
    pose, frozen = arm.fk(q), q.copy()
    frozen.flags.writeable = False
    for same in (q.tolist(), tuple(map(int, q)), q.astype("f4"), q.astype(">f8"), np.repeat(q, 2)[::2], frozen):
        assert np.array_equal(arm.fk(same), pose)
        assert np.array_equal(arm.jacobian(same), arm.jacobian(q))
        assert arm.ik(pose[:3, 3], np.asfortranarray(pose[:3, :3]), same).q == pytest.approx(q)
    assert np.array_equal(arm.fk(np.asfortranarray([q, q])), [pose, pose])
    for name in MODELS:
        other = model(name)
        start = working_pose(other)
        other.move_l(start, tip(other, other.follow(start, [0, 0, 0.1])), floor=-1)
        other.branches(tip(other, start), floor=0)
    assert [len(kernel.signatures) for kernel in KERNELS] == before


def test_a_batch_is_its_rows_one_by_one():
    arm = model("helyx-twin")
    rows = random_poses(arm, 4)
    for call in (arm.fk, arm.jacobian, arm.skeleton, arm.motor_angles, lambda q: arm.fk(q, s=0.3)):
        assert np.array_equal(call(rows), [call(q) for q in rows])
        assert len(call(rows[:0])) == 0


def test_results_share_no_memory_and_arguments_are_left_alone():
    arm = model("six-axis")
    q, point = working_pose(arm), np.array([0.3, 0.1, 0.2])
    for call in (
        lambda: arm.fk(q),
        lambda: arm.jacobian(q),
        lambda: arm.ik(point).q,
        lambda: arm.ik(point, start=q).q,
        lambda: arm.branches(point)[0].q,
        lambda: arm.move_j(q, q).end,
    ):
        first = call()
        assert not any(np.shares_memory(first, other) for other in (call(), q, arm.home))
    assert np.array_equal(q, working_pose(arm))


def test_an_arm_can_be_sent_to_another_process():
    arm = model("learm")
    found = arm.ik([0.1, 0, -0.1])
    assert np.array_equal(pickle.loads(pickle.dumps(arm)).ik([0.1, 0, -0.1]).q, found.q)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda arm: arm.fk([0] * 5), r"q: expected 6 values \(J1, .*J6\), got 5"),
        (lambda arm: arm.fk(3), "expected 6 values"),
        (lambda arm: arm.fk([0, 0, NAN, 0, 0, 0]), r"q\[2\] is NaN"),
        (lambda arm: arm.fk([[0] * 6, [np.inf] * 6]), r"q\[1, 0\] is inf"),
        (lambda arm: arm.fk("home"), "expected numbers"),
        (lambda arm: arm.fk([0] * 6, s=0.5), "no soft segments"),
        (lambda arm: arm.jacobian([NAN] * 6), "NaN"),
        (lambda arm: arm.ik([0, 0]), "position: expected 3 values"),
        (lambda arm: arm.ik([0, NAN, 0]), r"position\[1\] is NaN"),
        (lambda arm: arm.ik([0, 0, 0], np.eye(4)), "3x3"),
        (lambda arm: arm.ik([0, 0, 0], np.full((3, 3), NAN)), "rotation.* is NaN"),
        (lambda arm: arm.ik([0, 0, 0], np.diag([1, 1, -1])), "right-handed"),
        (lambda arm: arm.ik([0, 0, 0], 2 * np.eye(3)), "unit vectors"),
        (lambda arm: arm.ik([0, 0, 0], np.eye(3), [NAN] * 6), r"start\[0\] is NaN"),
        (lambda arm: arm.ik([0, 0, 0], pointing=[0, 0, 0]), "no direction"),
        (lambda arm: arm.ik([0, 0, 0], np.eye(3), pointing=[0, 0, 1]), "not both"),
        (lambda arm: arm.ik([0, 0, 0], floor=NAN), "floor is NaN"),
        (lambda arm: arm.dls_step([0] * 6, [0] * 4, 0.1), "3 values .* or 6"),
        (lambda arm: arm.dls_step([0] * 6, [0] * 3, -1), "damping: expected a number at least 0"),
        (lambda arm: arm.move_l([0] * 6, [0.3, 0, 0.3], speed=0), "speed"),
        (lambda arm: arm.move_j([0] * 6, [0] * 6, profile="jerk"), "trapezoid, minimum-jerk"),
        (lambda arm: arm.jog([0] * 6, frame="body"), "world, base, tool"),
        (lambda arm: arm.motor_angles([0] * 6), "no tendons"),
        (lambda arm: arm.index("knee"), "J1, .*elbow"),
        (lambda arm: model("helyx-side").fk([0] * 9, s=1.5), "from 0 to 1"),
        (lambda arm: model("helyx-side").from_motor_angles([NAN] * 9), r"angles\[0\] is NaN"),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises(InputError, match=words):
        call(model("six-axis"))


@pytest.mark.parametrize(
    ("text", "old", "new", "words"),
    [
        (CRANE, "axis = [0, 0, 1]", "axis = [0, 0, 0]", "joint 1: axis: is zero"),
        (CRANE, "[0, 155]", "[155, 0]", "joint 3: limits: the lower limit 155"),
        (CRANE, "30, 80, 70]", "30, 170, 70]", "home: J3 is 170, outside"),
        (CRANE, "680] }", "680], x_axis = [1, 0, 1] }", "tip: x_axis .* is not perpendicular"),
        (CRANE, "length = 30", "length = 30\nservo = [0, 90]", "gripper: servo"),
        (HELYX, "[60, 180, -60]", "[60, 180, -180]", "segment 2: tendons: are not independent"),
        (HELYX, "tendons = [0,", "stretch = [-145, 0], tendons = [0,", "segment 1: stretch"),
    ],
    ids=lambda value: value[:20],
)
def test_an_impossible_arm_file_is_refused_by_field(tmp_path, text, old, new, words):
    assert old in text
    (tmp_path / "arm.toml").write_text(text.replace(old, new))
    with pytest.raises(InputError, match=rf"arm\.toml: {words}"):
        load_arm(tmp_path / "arm.toml")


@pytest.fixture
def command(capsys):
    def run(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in line else out + err

    return run


@pytest.mark.parametrize(
    ("line", "at"),
    [
        ("learm 0 45 90 0 0", (244.8, 0, -80.7)),
        ("learm 0 45 90 0 0 73", (244.8, 0, -80.7)),
        ("desk 90 30", (160.6, 0, 35)),
        ("six-axis 0 0 0 0 0 0", (409, 0, 563.5)),
        ("long-reach 0 90 0 0 0 0", (2320, 0, 400)),
        ("helyx-side 0 0 10 0 0 0 0 0 -3", (0, 0, 442)),
    ],
)
def test_fk_and_ik_commands_agree_in_millimetres_and_degrees(command, line, at):
    status, pose = command(f"fk {line} --json")
    assert status == 0 and pose["at"] == pytest.approx(at, abs=0.05)
    name = line.split()[0]
    status, found = command(f"ik {name} {' '.join(map(str, pose['at']))} --json")
    assert status == 0 and found["reason"] is None
    assert tip(model(name), found["q"] * model(name).units) * 1000 == pytest.approx(pose["at"], abs=1e-3)


def test_the_ik_command_gives_each_refusal_and_a_negative_status(command):
    status, found = command("ik desk 110 0 -20 --json")
    assert status == 1 and found["q"] is None
    assert [np.round(branch["q"], 2).tolist() for branch in found["refused"]] == [[41.61, 99.87], [117.78, -99.87]]
    assert "-74.8 mm" in found["refused"][0]["reason"] and "-99.9°" in command("ik desk 110 0 -20")[1]


def test_the_fk_command_counts_its_values_and_warns_of_limits(command):
    status, words = command("fk desk 90")
    assert status == 2 and "expected 2 values (J1, J2), got 1" in words
    assert "outside its band" in command("fk desk 90 170")[1]


def test_the_manual_has_the_whole_example_and_every_field():
    page = (ROOT / "docs/arms.md").read_text(encoding="utf-8")
    assert CRANE in page
    for table in ("ArmFile", "Joint", "Segment", "Frame", "Gripper", "Post", "Play"):
        assert [field for field in getattr(arm_file, table).__struct_fields__ if f"`{field}`" not in page] == []


def test_the_example_arm_and_its_level_pass_check_and_run(command, monkeypatch):
    monkeypatch.chdir(ROOT / "docs/examples")
    assert command("check crane.toml crane-yard.toml")[0] == 0
    status, run = command("run crane-yard.toml --seconds 0.5 --json")
    assert status == 1 and run["blocks"][0]["at"] == pytest.approx([280, -150, 22.5], abs=0.5)


@pytest.mark.slow
def test_ik_and_plans_give_the_same_bits_on_a_plainer_processor(monkeypatch):
    code = """
import hashlib, sys
sys.path.append("tests")
from arm_models import *
digest = hashlib.sha256()
for arm in map(model, MODELS):
    start = working_pose(arm)
    for point in tip(arm, random_poses(arm, 50)):
        digest.update(arm.ik(point, floor=arm.floor).closest.tobytes() + arm.follow(start, point).tobytes())
    digest.update(arm.move_l(start, tip(arm, start + 0.1 * arm.scales), None, 0.1, 0.5).sample()[1].tobytes())
print(digest.hexdigest())
"""
    here = python(code)
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2,-FMA")
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Nehalem")
    assert python(code) == here
