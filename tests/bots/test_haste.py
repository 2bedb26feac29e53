"""Throwing takes skill: haste misses, patience does not, and laziness earns no gold."""

from random import Random

import pytest
from keyboard import ARMS

from benchmarks.throws import trials
from engine.bots import carry_out
from engine.bots.budget import Budget
from engine.bots.key_presser import CAREFUL, EXPERT
from engine.bots.player import ModelledPlayer
from engine.bots.strategy import Strategy
from engine.control.actions import Action
from engine.control.command_source import CommandSource
from engine.play.level import build_level
from engine.play.run import Run
from engine.saves.progress import campaign
from engine.sim.clock import ticks
from engine.view.camera import direction

pytestmark = pytest.mark.slow


def share_missed(throws):
    assert len(throws) > 25
    return sum(throw.missed for throw in throws) / len(throws)


def test_the_expert_misses_some_hurried_throws():
    throws = [throw for trial in trials(EXPERT, ARMS, range(12)) for throw in trial.throws if throw.hurried]
    assert 0.1 <= share_missed(throws) <= 0.4


def test_the_careful_player_seldom_misses():
    assert share_missed([throw for trial in trials(CAREFUL, ARMS, range(12)) for throw in trial.throws]) < 0.1


class Lazy(ModelledPlayer):
    """It fetches each block as an expert does, and then holds the throw key for a fixed time, without aiming."""

    seconds = 0.0

    def put(self, *_):
        yield from self.keys.hold(Action.THROW, ticks(self.seconds))
        yield from self.watch()

    throw = put


@pytest.mark.parametrize("seconds", [0.05, 0.15, 2.0], ids=["tap", "slow tap", "long hold"])
def test_grabbing_and_throwing_without_aim_or_timing_earns_no_gold(seconds):
    golds = []
    for entry in campaign():
        level = build_level(entry.source)
        run = Run(level)
        player = Lazy(CommandSource(run.sim, zones=level.zones), EXPERT, direction(level)[0], Random(0))
        player.seconds, gold = seconds, ticks(level.file.medals.gold)
        for _ in carry_out(run, player, Strategy(run, player, Random(0)).play(), Budget(1.0)):
            if run.tick > gold + ticks(1):
                break
        golds += [entry.id] if run.won_at is not None and run.won_at <= gold else []
    assert golds == []
