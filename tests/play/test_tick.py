"""The tick as one kernel: batches, copies, and blocks that come and go."""

import copy

import numpy as np
import pytest
from commander import Commander
from keyboard import Keyboard
from msgspec.structs import replace
from staging import level_of

from engine.errors import Refusal
from engine.jit import KERNELS, by_address, kernel
from engine.play.changes import Remove, Spawn
from engine.play.level_tables import BlockTable
from engine.play.run import Run
from engine.play.tick import tick
from engine.saves.replays.recorder import replay_of
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify
from engine.sim.command import CLOSED, OPEN, new_command
from engine.sim.snapshot import Happening

PAD = """zone = [{ name = "pad", at = [120, 90, 0], size = [70, 70] }]
goal = [{ kind = "pick", zone = "pad", colour = "red" }]
"""
RED = 'block = [{ colour = "red", at = [125, 0, 25] }]\n'

_tick = by_address(tick)


@kernel
def _play_all(model, batch, commands):
    for moment in range(len(commands)):
        for index in range(len(batch)):
            _tick(model, batch[index], commands[moment, index])


KERNELS.pop()  # it is not the game's


def carry_to_the_pad(sender):
    sender.move(125, 0, 90)
    sender.move(125, 0, 30)
    sender.grip(CLOSED)
    sender.move(120, 90, 60)
    sender.grip(OPEN)
    sender.wait(120)
    return sender.run


def kinds(snapshot):
    return [(event.kind, event.block) for event in snapshot.events]


def test_a_batch_in_compiled_code_plays_and_judges_as_single_runs_do():
    won = carry_to_the_pad(Commander(RED + PAD))
    idle = np.broadcast_to(new_command(won.level.stage.rigs), won.commands.shape)
    first = Run(won.level)
    runs = first, first.copy()
    _play_all(first.model, tuple(run.data for run in runs), np.stack([won.commands, idle], axis=1))
    for run in runs:
        run.refresh()
    assert won.result and (runs[0].result, runs[0].hash()) == (won.result, won.hash())
    assert runs[1].result is None and runs[1].tick == won.tick


@pytest.mark.parametrize("duplicate", [Run.copy, copy.deepcopy])
def test_a_copy_has_the_same_future_and_leaves_the_original_alone(duplicate):
    whole = carry_to_the_pad(Commander(RED + PAD))
    run, split = Run(whole.level), 170  # in mid-carry
    for command in whole.commands[:split]:
        run.step(command)
    twin, before = duplicate(run), run.hash()
    assert twin.sim.arms[0].hold == run.sim.arms[0].hold is not None
    for each in (twin, run):
        assert run.hash() == before and not run.result
        for command in whole.commands[split:]:
            each.step(command)
        assert (each.hash(), each.result, each.splits) == (whole.hash(), whole.result, whole.splits)
        assert np.array_equal(each.commands, whole.commands)


def test_a_spawned_block_is_an_event_and_can_be_carried_to_a_goal():
    sender = Commander("spare = 2\n" + PAD)
    sender.run.apply(Spawn(BlockTable("red", (125, 0, 20), size=(40, 30, 40), weight=2)))
    snapshot = sender.run.step(sender.command)
    block, empty = snapshot.pool
    assert kinds(snapshot) == [(Happening.SPAWN, 0)] and empty is None
    assert (block.colour, block.weight, block.box.half) == ("red", 2, (0.02, 0.015, 0.02))
    assert carry_to_the_pad(sender).result.won


def test_a_removed_block_leaves_the_gripper_and_the_world_and_frees_its_slot():
    sender = Commander("spare = 1\n" + RED)
    sender.move(125, 0, 30)
    sender.grip(CLOSED)
    sender.run.apply(Remove(0))
    snapshot = sender.run.step(sender.command)
    assert kinds(snapshot) == [(Happening.REMOVE, 0)] and snapshot.pool == (None, None) and not sender.arm.hold
    sender.grip(OPEN)
    sender.grip(CLOSED)
    assert not sender.arm.hold
    sender.run.apply(Spawn(BlockTable("blue", (0, 150, 25))))
    assert sender.run.step(sender.command).pool[0].colour == "blue"


def test_what_stood_on_a_removed_block_falls_even_from_sleep():
    keys = Keyboard('spare = 1\nblock = [{ colour = "red", at = [0, 150, 25] }, { colour = "red", at = [0, 150, 75] }]')
    command = new_command(keys.run.level.stage.rigs)
    for moment in range(240):
        if moment == 120:
            keys.run.apply(Remove(0))
        keys.run.step(command)
    assert keys.block(1)[2] == pytest.approx(25, abs=1)


def test_changes_that_cannot_be_made_are_refused_and_not_recorded():
    spawn, run = Spawn(BlockTable("blue", (0, 150, 25))), Run(level_of("spare = 1\n" + RED))
    run.apply(spawn)
    for wrong, words in ((spawn, "room for only 2"), (Remove(2), "no block 3")):
        with pytest.raises(Refusal, match=words):
            run.apply(wrong)
    run.apply(Remove(1))  # before it has appeared
    with pytest.raises(Refusal, match="no block 2"):
        run.apply(Remove(1))
    assert len(run.changes) == 2 and not run.step(new_command(run.level.stage.rigs)).events
    with pytest.raises(Refusal, match="spare"):
        Run(level_of(RED)).apply(Remove(0))


def test_a_replay_shows_and_confirms_blocks_that_came_and_went(tmp_path):
    sender = Commander("spare = 1\n" + RED)
    for change in (Spawn(BlockTable("green", (0, 150, 90), size=30, yaw=20)), Remove(0)):
        sender.wait(50)
        sender.run.apply(change)
    sender.wait(50)
    (path := tmp_path / "changes.replay").write_bytes(replay_of(sender.run).to_bytes())
    replay = read_replay(path)
    colours = [[block and block.colour for block in replay.snapshot(moment).pool] for moment in (20, 80, 140)]
    assert colours == [["red", None], ["red", "green"], [None, "green"]]
    assert replay.snapshot(80).pool[1].box.half == pytest.approx((0.015,) * 3)
    assert {Happening.SPAWN, Happening.REMOVE} <= {event.kind for event in replay.events(0, 150)}
    assert verify(replay).ok and verify(replay).run.hash() == sender.run.hash()

    (moment, spawn), removal = replay.changes
    replay.changes = [(moment, Spawn(replace(spawn.block, size=40))), removal]
    assert "poses part" in verify(replay).problem
    replay.changes = [(moment, spawn), removal, removal]
    assert "cannot be done" in verify(replay).problem


@pytest.mark.parametrize(("size", "sent_back"), [([400, 30, 20], False), ([30, 400, 20], True), (50, True)])
def test_a_block_goes_back_to_its_start_only_if_no_end_of_it_is_in_reach(size, sent_back):
    block = f'block = [{{ colour = "red", at = [340, -150, 30], size = {size}, velocity = [0, 700, 0] }}]\n'
    run = Run(level_of(block + PAD.replace("120, 90", "-100, 150")))
    command = new_command(run.level.stage.rigs)
    assert any((Happening.RETURN, 0) in kinds(run.step(command)) for _ in range(200)) == sent_back
