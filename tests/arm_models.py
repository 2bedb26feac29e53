"""Arms for the kinematics tests: the shipped ones, and some that no closed form or shipped file covers."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from engine.arms import load_arm
from engine.arms.arm_file import Frame, Joint, Segment, read_arm, shipped_arms
from engine.arms.model import Arm

ROOT = Path(__file__).parents[1]
SHIPPED = shipped_arms()
MODELS = [*SHIPPED, "crane", "offset-wrist", "hybrid", "gantry"]
HOME_MADE = ["ur5", "seven-joints", "five-joints", "four-joints", "no-wrist", "level-arm"]  # as players write them


@cache
def reference(name):
    return json.loads((ROOT / f"tests/reference/{name}.json").read_text())


def path_or_id(name):
    return str(ROOT / f"tests/fixtures/arms/{name}.toml") if name in HOME_MADE else name


@cache
def model(name):
    if name == "crane":
        return load_arm(ROOT / "docs/examples/crane.toml")
    if name == "offset-wrist":
        file = read_arm("six-axis")
        last = replace(file.joint[5], at=(375, 0, 600))
        return Arm(replace(file, look=None, joint=[*file.joint[:5], last], tip=Frame(at=(409, 0, 600))))
    if name == "gantry":
        joints = [
            Joint("rail", (1, 0, 0), (0, -300, 400), 100, (-200, 500), slides=True, speed=800),
            Joint("bridge", (0, 1, 0.1), (0, -200, 400), limits=(0, 500), slides=True),
            Joint("quill", (0, 0, -1), (0, -150, 400), limits=(-50, 300), slides=True),
            Joint("wrist", (0, 1, 0), (0, -150, 380), limits=(-90, 90), speed=90),
        ]
        tip = Frame((0, -150, 280), z_axis=(0, 0, -1))
        return Arm(replace(read_arm("scara"), joint=joints, home=[150, 200, 100, 10], start=None, tip=tip, stand=[]))
    if name == "hybrid":
        joints = [Joint("base", (0, 0, 1), (0, 0, 0)), Joint("hip", (1, 2, 0.5), (10, 0, 80), 20, (-60, 90))]
        segments = [Segment(200, (10, 100, 250), 20, 4, bend=40), Segment(120, (0, 120, 240), 15, 2, bend=30)]
        start, tip = [0, 30, 10, 5, 0, 10, 0, 0], Frame(at=(10, 0, 430))
        return Arm(
            replace(read_arm("helyx-twin"), joint=joints, segment=segments, start=start, tip=tip, efficiency=0.5)
        )
    return load_arm(path_or_id(name))


def file_of(name):
    return model(name).file


def random_poses(arm, count, seed=1):
    low, high = np.where(np.isinf(arm.limits), [-np.pi, np.pi], arm.limits).T
    return np.random.default_rng(seed).uniform(low, high, (count, len(low)))


def working_pose(arm):
    """Bent, and clear of limits and singularities."""
    return arm.home if arm.file.start is None else np.array(arm.file.start) * arm.units


def tip(arm, q):
    return arm.fk(q)[..., :3, 3]


def within_limits(arm, q):
    return bool(np.all((arm.limits[:, 0] <= q) & (q <= arm.limits[:, 1])))
