"""The nine gestures, and the celebrations."""

from pathlib import Path

import numpy as np
import pytest
from keyboard import ARMS, blocks_for
from programs import Played, do, macro_of
from staging import level_of

from engine.arms.arm_file import read_arm
from engine.errors import InputError
from engine.macros.celebration import celebration
from engine.macros.library import gesture_for
from engine.macros.macro_file import read_macro
from engine.macros.program import ProgramRun
from engine.planning.collision import CollisionModel
from engine.sim.snapshot import Happening

POSES = "wave", "bow", "nod", "shake", "spin", "flex"


@pytest.mark.parametrize(
    ("gesture", "seconds", "joint", "low", "high"),
    [
        ("wave", 3.5, 0, -40, 40),
        ("bow", 2.8, 2, 76.5, 140),
        ("nod", 2.3, 3, -40, 45),
        ("shake", 2.3, 4, -60, 60),
        ("spin", 4.6, 0, -90, 90),
        ("flex", 2.9, 3, -20, 60),
        ("block-wave", 5.4, 0, -50, 50),
    ],
)
def test_a_gesture_keeps_its_time_and_its_poses(gesture, seconds, joint, low, high):
    played = Played(gesture, blocks_for("learm"))
    assert played.refusal is None
    assert played.seconds == pytest.approx(seconds, abs=0.1)
    assert (played.joints[:, joint].min(), played.joints[:, joint].max()) == pytest.approx((low, high), abs=1.5)


def test_a_gesture_says_which_arm_its_poses_are_for():
    with pytest.raises(InputError, match=r"for desk, and this level's arm is the LeArm.*; .* wave, bow"):
        Played("desk-cheer")


def check_poses(gesture, text, model):
    played = Played(gesture, text, model)
    assert played.refusal is None
    assert np.ptp(played.joints * played.arm.rig.arm.units / played.arm.rig.arm.scales, axis=0).max() > 0.2
    assert played.tips[-1] == pytest.approx(played.tips[0], abs=0.02 * played.size)
    assert not any(event.kind is Happening.IMPACT for event in played.events)
    return played


@pytest.mark.parametrize("gesture", POSES)
def test_every_model_has_its_own_way_of_making_a_gesture(gesture):
    assert len({gesture_for(gesture, read_arm(model)) for model in ARMS}) == len(ARMS)
    for model in ARMS:
        assert read_macro(gesture_for(gesture, read_arm(model))).arms == [model]
        check_poses(gesture, blocks_for(model, 2), model)


@pytest.mark.parametrize("name", ["ur5", "no-wrist", "seven-joints"])
def test_an_arm_of_your_own_makes_them_too(name):
    model = str(Path(__file__).parents[1] / "fixtures" / "arms" / f"{name}.toml")
    played = {gesture: check_poses(gesture, "", model) for gesture in POSES}
    start, bow = played["bow"].tips[0], played["bow"].tips[:, 2]
    assert bow.min() < start[2] < bow[: bow.argmin()].max()
    assert played["spin"].tips[:, 1].min() < start[1] - 100 < start[1] + 100 < played["spin"].tips[:, 1].max()


def layout(seed):
    """Two or three turned blocks, anywhere that the LeArm can stack them."""
    random, places = np.random.default_rng(seed), []
    while len(places) < 2 + seed % 2:
        radius, bearing = random.uniform(95, 180), random.uniform(-2.3, 2.3) * random.choice([0.4, 1.0])
        place = np.array([radius * np.cos(bearing), radius * np.sin(bearing), 25])
        if all(np.linalg.norm(place - other) > 72 for other in places):
            places.append(place)
    blocks = (f'{{ colour = "red", at = {at.tolist()}, yaw = {random.uniform(-180, 180)} }}' for at in places)
    return np.array(places), f"block = [{', '.join(blocks)}]"


def check_block_gestures(places, text, model="learm", far=300):
    wave, toss, stack = (Played(gesture, text, model) for gesture in ("block-wave", "toss", "stack"))
    assert (wave.refusal, toss.refusal, stack.refusal) == (None, None, None)
    grabbed = [next(e.block for e in run.events if e.kind is Happening.GRAB) for run in (wave, toss, stack)]
    assert np.linalg.norm(wave.blocks - places, axis=1).max() < 0.2 * wave.size
    assert np.hypot(*toss.blocks[grabbed[1], :2]) > far
    under = stack.blocks[grabbed[2]] - (0, 0, stack.size)
    assert np.linalg.norm(stack.blocks - under, axis=1).min() < 0.1 * stack.size


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.slow)])
def test_the_block_gestures_work_wherever_the_blocks_lie(seeds):
    for seed in seeds:
        check_block_gestures(*layout(seed))


@pytest.mark.parametrize("model", ARMS)
def test_the_block_gestures_work_on_every_arm(model):
    level = level_of(text := blocks_for(model, 2), model)
    places = 1000 * np.array([block.box.pose[1] for block in level.stage.blocks])
    check_block_gestures(places, text, model, far=1000 * level.stage.rigs[0].arm.reach)


def check_celebration(model, text, steps):
    program = ProgramRun(level_of(text, model), macro_of(*steps))
    run, controller = program.finish(), program.command_source.controller
    before, states = run.hash(), list(celebration(controller))
    assert run.hash() == before
    assert all(CollisionModel(controller).is_free(state.q, -0.001) for state in states)
    joints = np.array([controller.arm.q, *(state.q for state in states)])
    assert (np.abs(np.diff(joints, axis=0)) * 120 <= 1.001 * controller.rig.arm.speeds).all()
    assert np.ptp(joints / controller.rig.arm.scales, axis=0).max() > 0.7


@pytest.mark.parametrize("model", ARMS)
def test_every_arm_celebrates_without_touching_a_block_or_changing_the_run(model):
    check_celebration(model, blocks_for(model, 2), [do("grab"), do("place", block="nearest")])


def test_a_bow_stays_above_a_tower_in_its_way():
    tower = ", ".join(f'{{ colour = "red", at = [170, 0, {z}] }}' for z in (25, 75))
    check_celebration("learm", f"block = [{tower}]", [do("angles", joints={"J1": 60, "J2": 20})])
