"""Hold keys for ten seconds, and say what went wrong."""

import numpy as np
from arm_models import model, random_poses
from keyboard import Keyboard

from engine.control.actions import JOINT_KEYS, MOVE_KEYS, TURN_KEYS, Action, Input, Mode
from engine.physics.bodies import copied
from engine.sim.motion import place_boxes

MOVES, TURNS, JOINTS = ([key for pair in pairs for key in pair] for pairs in (MOVE_KEYS, TURN_KEYS, JOINT_KEYS))
TICKS = 1200
TREMOR = np.radians(0.02)  # a joint that turns back by less than this in a tick is not seen to
MOST_REVERSALS = 6  # in a quarter of a second: sliding round a corner takes a few, and a shake has thirty
MOST_DRIFT = 0.005  # reaches, that the grip centre may move while it only turns
MOST_SLIP = np.radians(2)  # of the other joints, as the one that turns runs into something


def clear_start(name, random):
    """Any pose that touches nothing. In one of three, half of the joints are straight or at a limit."""
    arm, body = model(name), Keyboard(model=name).arm
    boxes = copied(body.boxes)
    for q in random_poses(arm, 3000, random.integers(1 << 30)):
        if random.random() < 1 / 3:
            q = np.clip(q * random.choice([0, 9, 1, 1], len(q)), *np.clip(arm.limits.T, -np.pi, np.pi))
        place_boxes(body.hull, q, boxes, 0.0, False)
        if not len(body.touches(boxes)):
            return q
    raise AssertionError(f"{name} has no clear pose")


def random_case(name, seed):
    """A keyboard in some pose and mode, and one or two keys that mean something there."""
    random = np.random.default_rng(seed)
    keys = Keyboard(model=name, start=None if seed % 5 == 0 else clear_start(name, random))
    keys.yaw = random.choice([-np.pi / 2, random.uniform(-np.pi, np.pi)])
    modes = keys.command_source.modes
    for _ in range(random.choice([0, 0, *range(len(modes)), len(modes) - 1])):
        keys.hold(Action.MODE, 0)
        keys.wait(0)
    choices = MOVES + TURNS + TURNS if keys.command_source.mode in (Mode.TIP, Mode.TOOL) else JOINTS
    return keys, Action(sum({int(key) for key in random.choice(choices, random.integers(1, 3))}))


def faults_of_holding(keys, held):
    """Each of a flip, a shake and a drift that happens, in words."""
    rig, mode, now = keys.arm.rig, keys.command_source.mode, Input(held, keys.yaw)
    poses, places = [keys.arm.q.copy()], [keys.arm.grip[1]]
    for tick in range(TICKS + 60):
        keys.run.step(keys.command_source.command(now if tick < TICKS else Input()))
        poses.append(keys.arm.q.copy())
        places.append(keys.arm.grip[1])
    keys.poses = poses = np.array(poses)
    steps, faults = np.diff(poses, axis=0) / rig.arm.scales, []
    reversals = (steps[1:] * steps[:-1] < 0) & (np.minimum(abs(steps[1:]), abs(steps[:-1])) > TREMOR)
    counts = np.cumsum(reversals, axis=0)
    if (most := counts[30:] - counts[:-30]).max() > MOST_REVERSALS:
        tick, joint = np.unravel_index(most.argmax(), most.shape)
        size = np.degrees(abs(steps[tick : tick + 30, joint]).max())
        faults.append(f"{rig.arm.names[joint]} shakes by {size:.2f}° at tick {tick}")
    if mode in (Mode.TIP, Mode.TOOL) and Action.HOME not in held:  # the start pose may be on another branch
        drift = np.linalg.norm(np.subtract(places, places[0]), axis=1).max() / rig.arm.reach
        if not any(key in held for key in MOVES) and drift > MOST_DRIFT:
            faults.append(f"the tip moves by {drift:.4f} reaches")
        bends = np.sin(poses[:, rig.elbow.joint] - rig.elbow.straight)
        if not rig.soft and bends.min() < -0.02 and bends.max() > 0.02:
            faults.append("the elbow flips")
    elif mode is Mode.JOINT and held in JOINTS:
        unpressed = [k for k in range(len(poses[0])) if k > 5 or not any(key in held for key in JOINT_KEYS[k])]
        if np.abs(steps[:, unpressed].sum(axis=0)).max(initial=0) > MOST_SLIP:
            faults.append("another joint moves")
    return faults
