"""What medals open: platinum's time, the proof, challenges, outfits, a set's medal and the ending."""

import shutil

import numpy as np
import pytest
from app.headless import LEVEL, write_level
from msgspec.structs import replace
from sample_runs import write

from engine import files
from engine.app.viewport.showcase import CAST, solo
from engine.arms.arm_file import shipped_arms
from engine.arms.outfits import NO_OUTFIT, Outfit, outfits
from engine.play.catalogue import EASY_RUN, find_level, sets, shipped_levels
from engine.saves.progress import Earnings, campaign
from engine.saves.records import Records
from engine.saves.replays.replay import read_replay
from engine.saves.set_runs import set_medals
from engine.view.export import export
from engine.view.extent import at_start, machine_for
from engine.view.overlay import Ghost, Overlay
from engine.view.picture import picture

DRESSED = Outfit("mint", "party")


def won_with(records, entry, medal="gold"):
    replay = read_replay(entry.proof)
    replay.summary = replace(replay.summary, medal=medal)
    records.submit(entry, replay)
    return replay


@pytest.mark.parametrize(("gold", "shown"), [("0.5", False), ("7", True)])
def test_platinum_is_shown_only_once_gold_is_won(newcomer, tmp_path, gold, shown):
    text = LEVEL.format(name="Trial").replace("gold = 0.5", f"platinum = 0.37, gold = {gold}")
    newcomer.drop(write(tmp_path / "trial.toml", text))
    assert "0.37" not in newcomer.reads
    newcomer.win()
    assert ("0.37" in newcomer.reads, "faster for platinum" in newcomer.reads) == (shown, shown)
    newcomer.press("BACKSPACE")
    assert ("0.37" in newcomer.reads) == shown


def test_show_me_plays_the_easy_run_until_gold_is_won(newcomer, tmp_path):
    shipped = find_level("first-lift")
    path = shutil.copy(shipped.path, tmp_path)
    for suffix, ticks in ((EASY_RUN, 121), (".replay", 101)):
        replay = read_replay(shipped.proof)
        replay.summary = replace(replay.summary, won_at=ticks)
        (tmp_path / f"first-lift{suffix}").write_bytes(replay.to_bytes())
    newcomer.drop(path)
    for ticks in (121, 101):
        newcomer.press("P")
        assert newcomer.screen.replay.summary.won_at == ticks
        won_with(newcomer.app.records, find_level(path))
        newcomer.press("ESCAPE")


def test_a_challenge_opens_with_its_level_and_is_ranked_apart(newcomer, home):
    path = write_level(home / "levels" / "trial.toml")
    write(
        path,
        path.read_text() + '[challenge]\nname = "One grab"\nlimits = { grabs = 1 }\nforbid = ["touching-others"]\n',
    )
    newcomer.choose("Levels")
    newcomer.choose("Your levels")
    newcomer.choose("One grab")
    assert newcomer.at == "Levels"
    newcomer.press("UP RETURN")
    newcomer.win()
    newcomer.until(lambda: newcomer.screen._age > 1.4)
    newcomer.choose("Try it")
    newcomer.win(dawdle=60)
    assert "Trial: One grab" in newcomer.reads and not newcomer.screen.outcome.previous
    records, entry = Records(), find_level(path)
    assert records.best(entry).ticks < records.best(entry.challenge).ticks


def test_a_page_of_levels_and_challenges_is_drawn_again_without_reading_a_file(newcomer, monkeypatch):
    newcomer.choose("Levels")
    newcomer.wait()
    assert any(level.source.file.challenge.name in newcomer.reads for level in sets()[0].levels if level.challenge)
    read, reading = [], files.reading
    monkeypatch.setattr(files, "reading", lambda path: read.append(path) or reading(path))
    newcomer.app.redraw()
    newcomer.wait()
    assert not read


def test_a_first_medal_earns_a_hat_that_is_announced_once_and_worn_in_replays(newcomer):
    newcomer.press("RETURN")
    play = newcomer.screen
    play.finish(read_replay(play.entry.proof))
    newcomer.until(lambda: newcomer.screen._age > 1.4)
    assert "New hat: Party hat" in newcomer.reads
    newcomer.choose("Wear it")
    newcomer.press("BACKSPACE A")
    assert play.live.replay().summary.outfit == Outfit(hat="party")
    play.finish(read_replay(play.entry.proof))
    newcomer.until(lambda: newcomer.screen._age > 1.4)
    assert "New hat" not in newcomer.reads


def test_the_wardrobe_lends_what_is_not_earned_only_to_try_on(newcomer):
    won_with(newcomer.app.records, shipped_levels()[0], "bronze")
    newcomer.choose("Levels")
    newcomer.choose("Wardrobe")
    newcomer.choose("Party hat")
    newcomer.choose("Crown")
    assert (newcomer.app.settings.hat, "1 of 60" in newcomer.reads) == ("party", True)


def test_every_outfit_can_be_earned_in_the_shipped_levels(monkeypatch):
    def kept_medal(_, entry, way):
        file = find_level(entry.id.removesuffix(".challenge")).source.file
        return (
            "platinum"
            if (file.challenge or not entry.is_challenge) and (way == "pair") == (file.players == 2)
            else None
        )

    monkeypatch.setattr(Records, "kept_medal", kept_medal)
    assert len(Earnings(Records()).items()) == len(outfits().hat) + len(outfits().paint)


@pytest.mark.parametrize("model", shipped_arms())
def test_every_arm_takes_paint_and_a_hat(model):
    level = solo(model)
    rig, state = level.stage.rigs[0], at_start(level).arms[0]
    bare, dressed = (machine_for(rig, outfit).instances(state) for outfit in (NO_OUTFIT, DRESSED))
    assert len(dressed) == len(bare) + 1
    before, after = (sum(np.sum(p.mesh.colours) + np.sum(p.tint) for p in parts) for parts in (bare, dressed[:-1]))
    assert before != after


def test_a_replays_outfit_shows_in_its_ghost_and_its_gif(tmp_path):
    replay, made = read_replay(find_level("first-lift").proof), set()
    for outfit in (NO_OUTFIT, Outfit("unknown", "unknown"), DRESSED, Outfit(hat="propeller")):
        replay.summary = replace(replay.summary, outfit=outfit)
        (tmp_path / "run.replay").write_bytes(replay.to_bytes())
        stored = read_replay(tmp_path / "run.replay")
        list(export(stored, tmp_path / "run.gif", at=1.0, size=(96, 54)))
        ghost = Overlay(ghosts=[Ghost(stored.snapshot(99), outfit=stored.summary.outfit)])
        made.add(((tmp_path / "run.gif").read_bytes(), picture(stored.level, size=(96, 54), overlay=ghost).tobytes()))
    assert [len(set(kind)) for kind in zip(*made, strict=True)] == [3, 4]


def test_a_sets_medal_is_by_the_sum_of_its_times_and_is_kept():
    records, level_set = Records(), sets()[0]
    times = [round(120 * entry.source.file.medals.silver) for entry in level_set.levels]
    assert set_medals(level_set).silver == sum(times) / 120
    records.set_runs.submit(level_set, times)
    assert Records().set_runs.kept_medal(level_set._replace(levels=level_set.levels[1:])) == "silver"


def test_the_finale_leads_to_the_players_own_moments_and_a_bow(newcomer):
    app, finale = newcomer.app, campaign()[-1]
    won_with(app.records, find_level("bank-holiday"))
    app.open("level", finale)
    newcomer.screen.finish(read_replay(finale.proof))
    newcomer.wait(5, 0.1)
    newcomer.choose("Take a bow")
    newcomer.until(lambda: newcomer.at == "Ending")
    assert "Bank Holiday" in newcomer.reads
    newcomer.until(lambda: finale.name in newcomer.screen.act.note, 0.1)
    for _ in CAST:
        newcomer.press("RETURN")
    newcomer.press("ESCAPE")
    act, start = newcomer.screen.act, at_start(newcomer.screen.act.viewport.scene.level)
    newcomer.until(lambda: act._age > 1.0, 0.1)
    assert all(not np.allclose(bow.posed(start).arms[n].q, start.arms[n].q) for n, bow in enumerate(act._bows))
    assert f"2 of {len(campaign())}" in newcomer.reads
    newcomer.choose("Done")
    assert newcomer.at == "Title"
