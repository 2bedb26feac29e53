"""A failure in the window, and rewinding in Practice."""

import pytest
from app.headless import LEVEL

from engine.saves.replays.verification import verify


@pytest.fixture
def loser(newcomer, tmp_path):
    path = tmp_path / "hurry.toml"
    path.write_text(LEVEL.format(name="Hurry") + "limits = { seconds = 4, grabs = 2 }\n")
    newcomer.drop(path)
    return newcomer


def grab(player):
    live = player.screen.live
    player.hold("A", lambda: live.command_source.controller.at[1] < -0.04)
    player.until(lambda: live.run.tick > 40)
    player.press("SPACE")
    player.until(lambda: not live.command_source.busy)


def test_a_failure_gives_its_cause_and_one_key_restarts(loser):
    assert "4 s  ·  2 grabs left" in loser.reads
    grab(loser)
    assert "1 grab left" in loser.reads
    loser.until(lambda: loser.at == "Failure")
    assert "Failed at 4.00" in loser.reads
    assert "Out of time" in loser.reads
    replay = loser.screen.play.live.replay()
    assert (replay.summary.failed_at, replay.summary.won_at, verify(replay).ok) == (480, None, True)
    loser.press("U")
    assert loser.at == "Failure"
    loser.press("BACKSPACE")
    assert (loser.at, loser.run.tick, loser.run.result) == ("Play", 0, None)


def test_in_practice_a_failure_can_be_rewound_and_the_replay_stays_true(loser):
    loser.app.settings.practice = True
    grab(loser)
    loser.until(lambda: loser.at == "Failure")
    loser.press("U")
    live = loser.screen.live
    assert (loser.at, live.run.tick, live.run.result, live.started) == ("Play", 240, None, False)
    loser.hold("D", lambda: live.command_source.controller.at[1] > 0.06)
    assert live.run.snapshot.arms[0].holding == 0
    loser.press("SPACE")
    loser.until(lambda: loser.at == "Results")
    replay = loser.screen.replay
    assert (replay.summary.practice, replay.summary.failed, verify(replay).problem) == (True, None, None)
