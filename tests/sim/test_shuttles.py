"""A moving solid pushes what is free, waits at what is trapped, and rejoins its schedule."""

from random import Random

import numpy as np
import pytest
from staging import level_from

from engine.play.run import Run
from engine.sim.command import new_command


def watch(seconds, model="learm", **tables):
    """The run, and each tick's snapshot."""
    run = Run(level_from(model, **tables))
    idle = new_command(run.level.stage.rigs)
    return run, [run.step(idle) for _ in range(round(120 * seconds))]


def press(travel=170, period=4, size=50, wall=10, count=1, **block):
    blocks = [{"colour": "red", "at": [1090 - (n + 0.5) * (size + 5), 0, size / 2], "size": size} for n in range(count)]
    still = {"at": [1095 + wall / 2, 0, 100], "size": [wall, 400, 200]}
    ram = {
        "at": [1060 - count * (size + 5), 0, 100],
        "size": [20, 300, 200],
        "travel": [travel, 0, 0],
        "period": period,
    }
    return {"block": [table | block for table in blocks], "solid": [still, ram]}


@pytest.mark.parametrize("seed", range(12))
def test_a_trapped_block_stays_between_the_ram_and_the_wall(seed):
    dice = Random(seed)
    size, period, count = dice.choice([15, 50, 120]), dice.choice([0.5, 1, 4]), dice.choice([1, 1, 3])
    yaw, weight = dice.choice([0, 4]), dice.choice([0.1, 20])
    tables = press(dice.uniform(100, 600), period, size, dice.choice([2, 10]), count, yaw=yaw, weight=weight)
    run, snapshots = watch(2 * period, **tables)
    ram, places = run.level.stage.solids[1], 1000 * np.array([snapshot.positions for snapshot in snapshots])
    faces = np.array(
        [1000 * (ram.box.pose[1][0] + ram.shuttle.offset(s.tick / 120, s.lags)[0]) + 10 for s in snapshots]
    )
    assert places[:, :, 0].max() < 1095 - 0.42 * size
    assert (places[:, :, 0].min(axis=1) > faces).all()
    assert places[:, :, 2].min() > 0.45 * size
    assert max(snapshot.lags[0] for snapshot in snapshots) > 0.1
    assert snapshots[-1].lags == (0.0,)
    assert run.sim.position(run.sim.solids[1]) == pytest.approx(ram.box.pose[1], abs=1e-6)


def test_a_ram_that_waits_is_still():
    _, snapshots = watch(2.4, **press())
    assert np.ptp([s.lags[0] - (0.5 - 0.5 * np.cos(np.pi * s.tick / 240)) for s in snapshots[200:]]) * 170 < 0.5
    assert np.ptp([s.positions[0] for s in snapshots[200:]], axis=0).max() < 0.0005


@pytest.mark.parametrize("period", [1, 4])
def test_free_blocks_never_hold_a_ram_up(period):
    tables = press(period=period, count=3, weight=20)
    _, snapshots = watch(period, block=tables["block"], solid=tables["solid"][1:])
    assert {snapshot.lags for snapshot in snapshots} == {(0.0,)}
    assert snapshots[-1].positions[0, 0] > 1.18


def test_a_lift_does_not_press_its_load_through_a_ceiling_and_its_bin_waits_with_it():
    lift = {"name": "lift", "at": [1000, 0, 20], "size": [100, 100], "wall": 20, "travel": [0, 0, 200], "period": 2}
    ceiling = {"at": [1000, 0, 155], "size": [60, 60, 10]}
    run, snapshots = watch(1, block=[{"colour": "red", "at": [1000, 0, 45]}], zone=[lift], solid=[ceiling])
    assert max(snapshot.positions[0, 2] for snapshot in snapshots) < 0.127
    assert run.referee.zone_pose(run.level.zones[0])[1][2] == pytest.approx(0.1, abs=0.003)


def test_a_moving_solid_does_not_press_an_arm_into_the_floor():
    stamp = {"at": [120, 0, 500], "size": [500, 500, 20], "travel": [0, 0, -489], "period": 3}
    run, snapshots = watch(1.5, solid=[stamp])
    arm = run.sim.arms[0]
    assert snapshots[-1].lags[0] > 0.1
    assert arm.touches(arm.boxes)["gap"].min(initial=0.0) > -0.005
