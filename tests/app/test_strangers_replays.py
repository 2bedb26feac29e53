"""A replay holds all that it needs. Whatever is done with one, no path that it names is looked at."""

import os
from pathlib import Path

import pytest
from msgspec.structs import replace
from sample_runs import SHORT_GAME, write

from engine import paths
from engine.play.catalogue import Entry, find_level
from engine.play.level import build_level
from engine.play.variants import Variant
from engine.saves.replays.recorder import recorded


def replay_of(source):
    return recorded(build_level(source), ()).replay()


@pytest.mark.parametrize("id", ["hoops", "first-lift", "red-or-blue"])
def test_it_is_watched_raced_and_remixed_without_a_look_at_the_arm_file_that_it_names(
    id, newcomer, tmp_path, monkeypatch
):
    private = str(write(tmp_path / "private.toml", (paths.ASSETS / "arms" / "desk.toml").read_text("utf-8")))
    file, (arm,) = find_level(id).source
    game = file.game and replace(file.game, arms=[private])
    file = replace(file, arm=[replace(file.arm[0], model=private)], game=game)
    source = find_level(id).source._replace(file=file, arms=(replace(arm, speed=arm.speed + 1),))
    path = write(tmp_path / "theirs.replay", replay_of(source).to_bytes())
    seen = []
    for owner, name in ((Path, "open"), (Path, "stat"), (os, "stat"), (os, "lstat")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda at, *a, real=real, **k: seen.append(str(at)) or real(at, *a, **k))
    newcomer.drop(path)
    newcomer.choose("Race it")
    entry = newcomer.app.screens[1].entry
    assert entry.source.arms == source.arms
    newcomer.app.open("remix", entry)
    draft = newcomer.screen.draft
    assert draft.content.source.arms == source.arms and private not in draft.written()
    assert str(path) in seen and private not in seen


def test_a_game_that_was_played_with_the_players_own_arm_is_raced_as_that_game(newcomer, home):
    arm = write(home / "levels/arms/mine.toml", (paths.ASSETS / "arms" / "long-reach.toml").read_text("utf-8"))
    game = Entry(write(home / "levels/short.toml", SHORT_GAME)).varied(Variant(7, str(arm)))
    newcomer.app.open("race", replay_of(game.source))
    assert newcomer.screen.entry == game
