"""What an earlier release stored opens whole. The first release itself made `player-1`, by being played."""

import json
import shutil
import subprocess
import sys
from random import Random

import pytest
from app.headless import player_at_title
from msgspec import inspect
from sample_runs import DROP, FIXTURES, ROOT, won_replay, write

from engine.app.input.bindings import Bindings
from engine.app.input.keys import Key
from engine.app.input.meanings import Shortcut
from engine.cli import main
from engine.control.actions import Action
from engine.macros.macro_file import read_macro
from engine.play.catalogue import find_level, sets
from engine.play.defaults import FIRST_DEFAULTS
from engine.play.level_file import LevelSource
from engine.saves.first_release import SETS as FIRST_SETS
from engine.saves.records import Records
from engine.saves.replays.replay import read_replay

# As the first release showed them: level, way, practice, ticks, medal.
RECORDS = {
    ("first-lift", "driven", False, 273, "gold"),
    ("first-lift", "program", False, 210, "gold"),
    ("air-mail", "driven", False, 702, "gold"),
    ("keep-the-blues", "driven", False, 1056, "gold"),
    ("long-way-round", "driven", False, 1200, "silver"),
    ("plot-twist", "driven", False, 1025, "gold"),
    ("bank-holiday", "driven", False, 817, "gold"),
    ("shelf-life", "driven", True, 1052, None),
    ("one", "driven", False, 232, "silver"),
    ("Café", "driven", False, 232, "silver"),
}


@pytest.fixture(autouse=True)
def old_folder(home):
    shutil.copytree(FIXTURES / "player-1", home)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_records_lists_every_run_with_its_time_and_medal_and_changes_no_file(home, capsys):
    assert main(["records", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert {(r["level"], r["way"], r["practice"], round(r["seconds"] * 120), r["medal"]) for r in rows} == RECORDS
    assert [row["older"] for row in rows] == [True] * len(RECORDS)
    assert main(["records"]) == 0
    printed = capsys.readouterr()
    assert (printed.out.splitlines()[0].split(), printed.err) == (["first-lift", "driven", "2.27", "gold", "older"], "")
    assert contents(home) == contents(FIXTURES / "player-1")


def test_an_older_record_can_be_exported_and_verify_names_its_rules(tmp_path, capsys):
    path = str(Records().best(find_level("first-lift"), older=True).path)
    assert main(["verify", path]) == 1
    assert "older rules (version 1" in capsys.readouterr().out
    assert main(["export", path, "-o", str(tmp_path / "run.csv")]) == 0
    assert len((tmp_path / "run.csv").read_text().splitlines()) > 273 / 2


def test_levels_of_one_name_keep_their_own_records_through_an_edit(home):
    path = home / "levels" / "a" / "one.toml"
    write(path, path.read_text().replace("-50, 25", "-60, 25"))
    records = Records()
    assert (records.medal(find_level("a/one")), records.is_finished(find_level("b/one"))) == ("silver", False)
    assert records.set_runs.best(sets()[0], older=True) == (273, 702, 1056, 1200, 1025, 817)


def test_the_window_shows_the_medals_and_watches_and_races_the_older_runs(home, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title() as player:
        settings = player.app.settings
        assert (settings.music_volume, settings.keys) == (0.2, {"home": "j"})
        assert settings.macro_slots == ["macros/Zoë's fetch.toml", "wave", "", ""]
        player.choose("Levels")
        player.choose("LeArm")
        assert all(words in player.reads for words in ("2.27 (older)", "10.00 (older)", "42.27 (older)"))
        player.press("ESCAPE")
        player.choose("Replays")
        assert "First Lift 3.94.replay" in player.reads
        player.choose("Your best")
        player.choose("2.27")
        assert (player.at, "Older rules" in player.reads) == ("Watch", True)
        player.choose("Race it")
        assert (player.at, player.screen.rival.replay.summary.won_at) == ("Play", 273)
        player.screen.choose_ghost("best")
        assert player.screen.rival.name == "Your older best"
        player.press("1")
        player.until(lambda: player.at == "Results")
        best = player.app.records.best(player.screen.play.entry, "program")
        assert main(["export", str(best.path), "-o", str(home / "kept.toml")]) == 0
        assert read_macro(home / "kept.toml") == read_macro(home / "macros" / "Zoë's fetch.toml")
    assert contents(FIXTURES / "player-1").items() <= contents(home).items()


def test_no_level_that_the_first_release_had_opened_is_locked_and_no_medal_is_lost(home):
    """Whichever levels were won. Each is given a run of some other level, as if it had been changed wholly."""
    old_run, rng = next((home / "records" / "learm-air-mail").iterdir()), Random(0)
    for set_id, ids in FIRST_SETS.items():
        for count in range(5) if set_id != "learm" else ():
            won = ids[:count] if count % 2 else rng.sample(ids, count)
            for folder in (home / "records").glob(f"{set_id}-*"):
                shutil.rmtree(folder)
            for id in won:
                (folder := home / "records" / f"{set_id}-{id}").mkdir()
                shutil.copy(old_run, folder)
            records = Records()
            assert all(records.is_open(find_level(id)) for id in [*won, *[id for id in ids if id not in won][:2]])
            for entry in map(find_level, won):
                assert (records.medal(entry), records.best(entry, older=True).ticks) == ("gold", 702)


def test_a_key_that_was_free_in_the_first_release_keeps_the_players_use_for_it():
    bindings = Bindings({"home": "u"})
    assert (bindings.meanings(Key.named("u")), bindings.clashes(Shortcut.REWIND)) == ([Action.HOME], [Action.HOME])


def test_every_field_that_has_a_default_has_a_first_default():
    def tables(kind):
        if isinstance(kind, inspect.StructType):
            yield kind
        parts = [field.type for field in getattr(kind, "fields", ())] + list(getattr(kind, "types", ()))
        for part in parts + ([kind.item_type] if isinstance(kind, inspect.CollectionType) else []):
            yield from tables(part)

    for table in tables(inspect.type_info(LevelSource)):
        name = table.cls.__name__
        assert {field.name for field in table.fields if not field.required} == set(FIRST_DEFAULTS.get(name, ())), name


def test_a_changed_default_changes_no_replay_and_only_the_keys_of_levels_that_rely_on_it(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", "app", "view")
    engine = shutil.copytree(ROOT / "engine", tmp_path / "later" / "engine", ignore=ignored)
    shutil.copytree(ROOT / "assets" / "arms", tmp_path / "later" / "assets" / "arms")
    for file, old, new in [
        ("play/field_types.py", "le=20)] = 1", "le=20)] = 2"),
        ("saves/replays/replay_file.py", "FORMAT = ", "FORMAT = 1 + "),
    ]:
        text = (engine / file).read_text("utf-8")
        assert old in text
        write(engine / file, text.replace(old, new))
    replays = FIXTURES / "replay-1.replay", write(tmp_path / "new.replay", won_replay().to_bytes())
    stated = DROP.replace("colour =", "weight = 1\ncolour =")
    levels = write(tmp_path / "relies.toml", DROP), write(tmp_path / "states.toml", stated)
    script = (
        "import sys, json, pathlib; from engine.saves.replays.replay import read_replay\n"
        "from engine.play.catalogue import Entry; files = list(map(pathlib.Path, sys.argv[1:]))\n"
        "print(json.dumps([read_replay(f).source.file.block[0].weight for f in files[:2]]"
        " + [Entry(f).key for f in files[2:]]))"
    )
    ran = subprocess.run([sys.executable, "-c", script, *replays, *levels], cwd=engine.parent, stdout=subprocess.PIPE)
    old_weight, new_weight, relying, stating = json.loads(ran.stdout)
    assert (old_weight, new_weight) == (1, 1)
    assert stating == won_replay().summary.key != relying


def test_a_replay_of_the_first_format_is_saved_again_whole(tmp_path):
    old = read_replay(FIXTURES / "replay-1.replay")
    new = read_replay(write(tmp_path / "again.replay", old.to_bytes()))
    assert (new.summary, new.source, new.events(0, 301)) == (old.summary, old.source, old.events(0, 301))
    assert (new.commands == old.commands).all()
    assert new.snapshot(77).positions.tolist() == old.snapshot(77).positions.tolist()
