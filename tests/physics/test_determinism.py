"""The same scene has the same future: in a copy, and on any processor."""

import copy
import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.block_scenes import TICK, boxes, hinged, join, pile
from engine.physics.bodies import BALL, DRIVEN, FIXED
from engine.physics.world import Material, World

# Changes only when the physics does, and then every recorded replay must be made again.
GOLDEN = "d9f344d84dea9eb6"


def settling_scene():
    blocks = pile(120)  # a crowd, until enough of it sleeps
    blocks["half"][::3] = (0.015, 0.02, 0.035)
    blocks["mass"][::2] = 2.5
    blocks["shape"][1::9], blocks["friction"][::7], blocks["bounce"][::5] = BALL, 0.1, 0.8
    blocks["acceleration"][::11] = (0.5, 0, 1.0)
    flap = hinged(boxes((0.1, 0.1, 0.05), (0.2, 0.05, 0.01)), (0.1, 0.1, 0.05), (-0.3, 0.2), spring=2.0)
    belt = boxes((0, 0, 0.01), (0.1, 0.4, 0.02), FIXED, belt=(0, 0.2, 0))
    paddle = boxes((-0.4, 0.05, 0.04), kind=DRIVEN, velocity=(0.5, 0, 0), spin=(0, 0, 2.0))
    return World(join(blocks, flap, belt, paddle), Material(4.0, 0.3, 0.6, 0.1), TICK)


def future(world, ticks=360):
    for _ in range(ticks):
        world.step()
    fields = ("position", "orientation", "velocity", "spin", "asleep")
    return hashlib.sha256(b"".join(world.bodies[name].tobytes() for name in fields)).hexdigest()[:16]


def test_settling_scene_has_the_golden_hash():
    assert future(settling_scene()) == GOLDEN


def test_deep_copy_has_the_same_future_and_shares_nothing():
    world = settling_scene()
    future(world, 60)
    twin = copy.deepcopy(world)
    assert future(twin, 300) == future(world, 300) == GOLDEN


def test_future_does_not_depend_on_scratch_memory_or_unused_pairs():
    world = settling_scene()
    for _ in range(120):
        for array in (*world.scratch, world.state.pairs[world.state.header["pairs_used"][0] :]):
            array.view("u1")[:] = 0xFF
        world.step()
    assert future(world, 240) == GOLDEN


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["NUMBA_CPU_NAME=generic", "NUMBA_BOUNDSCHECK=1"])
def test_hash_is_the_same_however_the_kernels_are_compiled(setting, tmp_path):
    name, value = setting.split("=")
    root = str(Path(__file__).parents[2])
    environment = {**os.environ, name: value, "PYTHONPATH": root, "ELBOW_ROOM_CACHE": str(tmp_path)}
    result = subprocess.run([sys.executable, __file__], env=environment, capture_output=True, text=True, check=True)
    assert result.stdout.strip() == GOLDEN


if __name__ == "__main__":
    print(future(settling_scene()))
