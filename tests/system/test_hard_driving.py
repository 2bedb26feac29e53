"""Levels and arms at the edges of what a file may say, driven by wild commands and by wild keys."""

import random

import numpy as np
import pytest
import tomlkit
from system import laws

from engine import files, paths
from engine.control.actions import Action, Input
from engine.control.command_source import CommandSource
from engine.play.level import build_level
from engine.play.level_file import read_level
from engine.play.run import Run
from engine.saves.replays.recorder import Recorder
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify
from engine.sim.clock import MOST_TICKS
from engine.sim.command import CLOSED, GRIP, OPEN, new_command, set_targets

LEARM = {"model": "learm"}


def blocks(count, spacing=60, **fields):
    side = int(count**0.5 + 0.999)
    places = ((90 + spacing * (i // side), spacing * (i % side - side / 2)) for i in range(count))
    return [{"colour": "red", "at": [x, y, fields.get("size", 50) / 2 + 1], **fields} for x, y in places]


def block(*at, **fields):
    return {"colour": "blue", "at": list(at), **fields}


# In these, nothing starts inside anything else or is crushed, so nothing may ever pass through anything.
CROWDED = {
    "two arms": {"arm": [LEARM, {**LEARM, "at": [340, 0, 200], "yaw": 180}], "block": [block(115, 90, 25)]},
    "a trunk and a six-axis arm": {
        "arm": [{"model": "helyx-side"}, {"model": "six-axis", "at": [750, 0, 0], "yaw": 180}],
        "block": [block(300, 100, 20), block(350, -100, 20)],
    },
    "moving solids": {
        "block": blocks(4),
        "solid": [
            {"at": [140, -250, 40], "size": [200, 20, 80], "travel": [0, 500, 0], "period": 0.5},
            {"at": [0, 200, 10], "size": [400, 60, 20], "belt": 2000},
        ],
    },
    "heavy and light": {"block": [*blocks(4, weight=20), block(90, 0, 80, weight=0.1), block(150, 0, 80, weight=0.1)]},
    "huge": {"block": [block(5200, 0, 5000, size=10_000), block(120, 0, 25)]},
    "tiny": {"block": blocks(9, 15, size=1)},
    "needles and sheets": {"block": [block(150, 0, 5, size=[1, 900, 1]), block(330, 0, 9, size=[300, 300, 0.5])]},
    "bullets": {"block": [block(900, 20 * i, 60 * i + 30, velocity=[-100_000, 0, -20_000 * i]) for i in range(4)]},
    "crushing gravity": {"world": {"gravity": 100_000, "bounce": 1, "friction": 5}, "block": blocks(4)},
    "ice on the moon": {"world": {"gravity": 100, "bounce": 1, "friction": 0, "throw_share": 2}, "block": blocks(4)},
}
TANGLED = {
    "a press": {"block": blocks(4), "solid": [{"at": [150, 0, 400], "size": [160, 200, 40], "travel": [0, 0, -378]}]},
    "tiny under huge": {"block": [block(600, 0, 2.5, size=5), block(600, 0, 405, size=800, weight=20)]},
    "blocks in a solid": {"block": blocks(9, 20), "solid": [{"at": [130, 0, 40], "size": [100, 200, 80]}]},
    "blocks in one place": {"block": blocks(40, 0)},
    "blocks under the floor": {"block": [block(120, 0, -25), block(120, 90, -1e6), block(0, 0, 30)]},
    "specks": {"block": blocks(4, 1, size=0.1)},
    "the largest block": {"block": [block(0, 0, 0, size=1e6), block(120, 0, 25, size=0.1)]},
    "an arm in the floor": {"arm": [{**LEARM, "at": [0, 0, -120]}], "block": blocks(2)},
    "an arm in a solid": {"solid": [{"at": [0, 0, 0], "size": 2000}], "block": blocks(2)},
    "eight arms in one place": {"arm": [LEARM] * 4 + [{"model": "helyx-side"}] * 4, "block": blocks(2)},
    "far away": {"arm": [{**LEARM, "at": [1e6, -1e6, 1e6]}], "block": [block(1e6, -1e6 + 120, 1e6)]},
    "joints that cannot move": {"arm": [{**LEARM, "limits": [[10, 10.001]] * 5}], "block": blocks(2)},
    "a solid that flies": {
        "block": blocks(4),
        "solid": [{"at": [-1e5, 0, 0], "size": 5000, "travel": [1e6, 0, 0], "period": 0.5, "belt": 1e5}],
    },
}


def hinges(count, step=40):
    axes = [0, 0, 1], [0, 1, 0], [1, 0, 0]
    joints = [{"label": f"j{i}", "axis": axes[i % 3], "at": [0, 0, 20 + step * i]} for i in range(count)]
    return {"joint": joints, "tip": {"at": [30, 0, 50 + step * count]}}


ODD_ARMS = {
    "one hinge": hinges(1),
    "32 hinges": hinges(32),
    "hinges in one place": hinges(6, 0),
    "a kilometre long": hinges(3, 300_000),
    "the fastest servos": {**hinges(5), "speed": 1e6},
    "the slowest servos": {**hinges(5), "speed": 0.1},
    "fingers that cannot open": {**hinges(5), "gripper": {"kind": "jaws", "length": 0.1, "opening": 0.1}},
    "the largest blocks": {**hinges(5), "play": {"block": 2000, "speed": 1e6}},
    "12 segments": {"segment": [{"length": 40, "tendons": [0, 120, 240]}] * 12},
    "a segment that ties itself up": {"segment": [{"length": 300, "tendons": [0, 120, 240], "bend": 1e4}]},
    "hinges and segments": {**hinges(2), "tip": None, "segment": [{"length": 90, "tendons": [0, 90, 200]}] * 2},
}


def level_with(folder, **tables):
    path = folder / "level.toml"
    path.write_text(tomlkit.dumps({"format": 1, "name": "Hard", "arm": [LEARM], **tables}), encoding="utf-8")
    return build_level(read_level(path))


def wild_commands(run, chance):
    command = new_command(run.level.stage.rigs)
    while True:
        for row, rig in zip(command, run.level.stage.rigs, strict=True):
            low, high = np.clip(rig.arm.limits.T, -3.2 * rig.arm.scales, 3.2 * rig.arm.scales)
            set_targets(row, rig, np.array(list(map(chance.uniform, low, high))))
            row[GRIP] = chance.choice((OPEN, CLOSED))
        yield from [command] * chance.randint(1, 60)


def wild_keys(run, chance):
    command_source, actions = CommandSource(run.sim), [*Action, Action.DOWN, Action.DOWN, Action.GRIP, Action.GRIP]
    while True:
        now = Input(chance.choice(actions) | chance.choice(actions), chance.uniform(-4, 4))
        command_source.guides()
        for _ in range(chance.randint(1, 60)):
            yield command_source.command(now)


def drive(level, ticks, *checks, seed=0):
    for source in (wild_commands, wild_keys):
        run = Run(level)
        for tick, command in zip(range(ticks), source(run, random.Random(seed)), strict=False):
            run.step(command)
            for check in checks if tick % 8 == 7 else ():
                check(run.sim)


LENGTHS = pytest.mark.parametrize("ticks", [120, pytest.param(2400, marks=pytest.mark.slow)])
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@LENGTHS
@pytest.mark.parametrize("name", CROWDED)
def test_in_a_crowded_level_nothing_passes_through_the_floor_or_a_solid(name, ticks, tmp_path):
    drive(level_with(tmp_path, **CROWDED[name]), ticks, laws.check_numbers, laws.check_solidity)


@LENGTHS
@pytest.mark.parametrize("name", TANGLED)
def test_a_level_that_is_tangled_or_crushed_stays_finite(name, ticks, tmp_path):
    drive(level_with(tmp_path, **TANGLED[name]), ticks // 4, laws.check_numbers)


@LENGTHS
@pytest.mark.parametrize("name", ODD_ARMS)
def test_an_extreme_arm_stays_finite_and_within_its_limits(name, ticks, tmp_path):
    plain = {"format": 1, "name": name, "speed": 200, "gripper": {"kind": "claw", "length": 30}, "play": {"block": 30}}
    table = {key: value for key, value in (plain | ODD_ARMS[name]).items() if value}
    (tmp_path / "arm.toml").write_text(tomlkit.dumps(table), encoding="utf-8")
    drive(level_with(tmp_path, arm=[{"model": "arm.toml"}], block=blocks(2)), ticks // 4, laws.check_numbers)


@pytest.mark.slow
def test_an_arm_wades_through_two_thousand_blocks(tmp_path):
    drive(level_with(tmp_path, block=blocks(2000, 22, size=20)), 600, laws.check_numbers, laws.check_solidity)


@pytest.mark.slow
def test_a_run_goes_on_past_an_hour_and_its_replay_keeps_it_all(tmp_path):
    recorder = Recorder(run := Run(level_with(tmp_path, block=blocks(2))))
    commands = wild_commands(run, random.Random(0))
    while run.tick < MOST_TICKS + 2400:
        command = (
            next(commands)
            if run.tick % 12_000 < 120 or run.tick > MOST_TICKS - 600
            else new_command(run.level.stage.rigs)
        )
        recorder.step(command)
    laws.check_numbers(run.sim)
    replay = read_replay(files.write_atomically(paths.home() / "long.replay", recorder.replay().to_bytes()))
    assert not recorder.full and replay.ticks == run.tick and verify(replay).ok
