import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from sample_runs import DROP, FIXTURES, claiming, full_disk, won_replay, write

from engine.control.command_source import CommandSource
from engine.macros.macro_file import read_macro
from engine.macros.program import start_macro
from engine.play.catalogue import Entry, LevelSet, entry_at, entry_for, find_level, next_level, user_levels
from engine.play.level import build_level
from engine.play.level_tables import Medals
from engine.play.medals import clock_text, medal, next_medal
from engine.play.run import Run
from engine.play.variants import Variant
from engine.saves import records as records_module
from engine.saves.progress import way_of_set
from engine.saves.records import Records
from engine.saves.replays.library import save_replay, saved_replays
from engine.saves.replays.recorder import Recorder
from engine.saves.replays.verification import verify
from engine.sim.command import new_command


@pytest.fixture
def entry(tmp_path):
    return entry_at(write(tmp_path / "drop.toml", DROP))


def run(won_at, **claims):
    true = won_replay()
    return claiming(true, won_at=won_at, **{"medal": won_at and medal(true.source.file.medals, won_at)} | claims)


def test_the_best_run_survives_a_restart_with_its_replay(entry):
    records = Records()
    outcomes = [records.submit(entry, run(ticks)) for ticks in (290, 300, 250, 250, None)]
    assert [outcome.improved for outcome in outcomes] == [True, False, True, False, False]
    assert outcomes[2].previous.ticks == 290
    best = Records().best(entry)
    assert (best.ticks, best.replay().to_bytes()) == (250, run(250).to_bytes())
    assert Records().medal(entry) == "silver"


def test_driven_program_and_practice_runs_are_ranked_apart(entry):
    for replay in (run(280), run(100, practice=True), *(run(200, way="program", steps=n) for n in (9, 7, 8))):
        Records().submit(entry, replay)
    records = Records()
    assert records.best(entry).ticks == 280
    assert records.best(entry, practice=True).ticks == 100
    assert records.best(entry, "program").rank == (200, 7)
    assert (records.medal(entry), records.medal(entry, "program")) == ("silver", "gold")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('name = "Drop"', 'name = "Renamed"  # a comment\nbrief = "Words"\ncamera = { yaw = 10 }'),
        ("gold = 2", "gold = 1"),
        ("[0, 400, 120]", "[-0.0, 4e2, 120.0]\nyaw = 0\nweight = 1.0"),
        ('"pad"', '"Target"'),
        ('"learm"', '"LeArm"'),
    ],
)
def test_an_edit_that_does_not_affect_play_keeps_the_record(old, new, entry):
    Records().submit(entry, run(200))
    edited = entry_at(write(entry.path.with_name("moved.toml"), DROP.replace(old, new)))
    assert Records().best(edited).ticks == 200


@pytest.mark.parametrize(
    ("old", "new"), [("400, 120", "400, 121"), ('"stack"', '"pick"'), ("medals", "world = { gravity = 900 }\nmedals")]
)
def test_an_edit_that_does_keeps_it_as_older(old, new, entry):
    Records().submit(entry, run(200))
    edited, records = entry_at(write(entry.path, DROP.replace(old, new))), Records()
    assert records.best(edited) is None
    assert records.submit(edited, run(290, key=edited.key)).improved
    assert Records().best(edited, older=True).ticks == 200
    assert Records().medal(edited) == "gold"
    assert Records().best(entry_at(write(entry.path, DROP))).ticks == 200


def test_new_rules_keep_it_as_older(entry, monkeypatch):
    Records().submit(entry, run(200))
    monkeypatch.setattr(records_module, "RULES", records_module.RULES + 1)
    records = Records()
    assert (records.best(entry), records.best(entry, older=True).ticks, records.medal(entry)) == (None, 200, "gold")
    assert records.is_finished(entry)


def test_a_damaged_record_is_set_aside_and_the_runner_up_stands_in(entry, home):
    for ticks in (290, 280, 270, 260):
        Records().submit(entry, run(ticks))
    assert len(list(home.rglob("*.replay"))) == 2
    path = Records().best(entry).path
    write(path, path.read_bytes()[:500])
    records = Records()
    [problem] = records.storage.take_problems()
    assert path.name in problem
    assert "set aside" in problem
    assert records.best(entry).ticks == 270
    records.submit(entry, run(260))
    assert [aside.stat().st_size for aside in home.rglob("*.damaged")] == [500]
    assert Records().storage.take_problems() == []


def test_a_newer_record_is_left_alone(entry):
    Records().submit(entry, run(200))
    path = Records().best(entry).path
    newer = write(path, path.read_bytes()[:12] + b"\x09" + path.read_bytes()[13:]).read_bytes()
    records = Records()
    assert "newer" in records.storage.take_problems()[0]
    for ticks in (200, 190, 180):
        records.submit(entry, run(ticks))
    assert path.read_bytes() == newer


def test_on_a_full_disk_the_new_time_stands_and_is_saved_once_there_is_room(entry):
    records = Records()
    records.submit(entry, run(280))
    with full_disk():
        assert all(records.submit(entry, run(ticks)).improved for ticks in (220, 210, 200))
    [problem] = records.storage.take_problems()
    assert "No space left" in problem
    assert (records.best(entry).replay().summary.won_at, records.storage.unsaved) == (200, ["Your record in Drop"])
    assert not records.submit(entry, run(250)).improved
    assert Records().best(entry).ticks == 250
    records.storage.retry()
    assert (Records().best(entry).ticks, Records().medal(entry), records.storage.unsaved) == (200, "gold", [])


def test_a_medal_outlasts_tighter_times_and_the_record_that_earned_it(entry, home):
    Records().submit(entry, run(230))
    tight = entry_at(write(entry.path, DROP.replace("gold = 2, silver = 3", "gold = 0.5, silver = 1")))
    for ticks in (220, 210, 200):
        Records().submit(tight, run(ticks, medal="bronze"))
    assert [(best.record.ticks, best.medal) for best in Records().bests(tight)] == [(200, "gold")]
    for path in home.rglob("*.replay"):
        write(path, "damaged")
    assert (Records().medal(tight), Records().is_finished(tight)) == ("gold", True)


def test_a_medal_that_looser_times_gave_is_kept_too(entry):
    records = Records()
    records.submit(entry, run(290))
    assert records.medal(entry) == "silver"
    assert records.medal(entry_at(write(entry.path, DROP.replace("gold = 2", "gold = 3")))) == "gold"
    assert Records().medal(entry_at(write(entry.path, DROP))) == "gold"


def test_a_medal_follows_a_level_that_is_moved_and_then_edited(entry):
    Records().submit(entry, run(200))
    moved = entry_at(entry.path.rename(entry.path.with_name("moved.toml")))
    assert Records().medal(moved) == "gold"
    assert Records().medal(entry_at(write(moved.path, DROP.replace("400, 120", "400, 121")))) == "gold"


def test_practice_and_a_copy_with_easier_times_earn_a_shipped_level_no_medal(entry):
    shipped = Entry(write(entry.path.with_name("hard.toml"), DROP.replace("gold = 2", "gold = 1")), "set")
    Records().submit(entry, run(200))
    Records().submit(shipped, run(100, practice=True))
    assert (Records().medal(entry), Records().medal(shipped)) == ("gold", "silver")


def test_levels_with_the_same_file_name_have_records_of_their_own(home, tmp_path):
    places = [home / "levels" / "a", home / "levels" / "b", home / "levels", tmp_path]
    won, *others = (entry_at(write(at / "one.toml", DROP.replace("120]", f"12{i}]"))) for i, at in enumerate(places))
    Records().submit(won, run(200))
    assert [Records().is_finished(level) for level in (won, *others)] == [True, False, False, False]
    assert (find_level("B/one"), find_level("one"), next_level(others[0])) == (others[0], others[1], None)


@pytest.mark.slow
def test_a_win_after_more_than_an_hour_is_a_record_that_verifies():
    entry = find_level("first-lift")
    recorder = Recorder(run := Run(build_level(entry.source)))
    still, source = new_command(run.level.stage.rigs), CommandSource(run.sim)
    for _ in range(3610 * 120):
        recorder.step(still)
    start_macro(run, source, macro := read_macro(FIXTURES / "player-1" / "macros" / "Zoë's fetch.toml"))
    for _ in range(1200):
        recorder.step(source.command())
    assert Records().submit(entry, recorder.replay([macro])).improved
    best = Records().best(entry, "program")
    assert best.ticks > 3610 * 120
    assert verify(best.replay()).ok


def test_a_win_that_outlasts_its_replay_is_a_record_too(entry):
    assert Records().submit(entry, run(5000, cut=True)).improved
    assert Records().best(entry).replay().summary.won_at == 5000


def test_a_home_that_cannot_be_made_is_reported(entry, home):
    write(home, "a file where the folder should be")
    records = Records()
    assert records.submit(entry, run(200)).improved
    assert "cannot be saved" in records.storage.take_problems()[0]


def test_two_copies_of_the_game_keep_the_best_of_both(entry):
    copies = [(Records(), [run(ticks) for ticks in range(start, 200, -4)]) for start in (300, 299, 298, 297)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda copy: [copy[0].submit(entry, replay) for replay in copy[1]], copies))
    assert [problem for records, _ in copies for problem in records.storage.take_problems()] == []
    assert Records().best(entry).replay().summary.won_at == 201


@pytest.fixture
def level_set(tmp_path, monkeypatch):
    texts = {name: DROP.replace("120]", f"{121 + index}]") for index, name in enumerate("abcd")}
    levels = tuple(Entry(write(tmp_path / f"{name}.toml", text), "set") for name, text in texts.items())
    monkeypatch.setattr(records_module, "sets", lambda: [LevelSet("set", "Set", "", levels)])
    return records_module.sets()[0]


def test_no_one_level_blocks_the_way_and_a_finished_set_has_a_total(level_set):
    records, levels = Records(), level_set.levels
    assert [records.is_open(level) for level in levels] == [True, True, False, False]
    for level in levels[1:]:
        assert records.is_open(level)
        records.submit(level, run(100, key=level.key))
    assert records.set_total(level_set) is None
    records.submit(levels[0], run(150, key=levels[0].key))
    assert Records().set_total(level_set) == (450, False)


def test_the_best_run_of_a_set_is_kept_until_its_levels_change(level_set):
    times = (5, 5, 5, 5), (9, 9, 9, 9), (1, 2, 3, 9)
    assert [Records().set_runs.submit(level_set, each) for each in times] == [True, False, True]
    assert Records().set_runs.best(level_set) == (1, 2, 3, 9)
    assert Records().set_runs.best(level_set, "program") is None
    changed, runs = level_set._replace(levels=level_set.levels[::-1]), Records().set_runs
    assert (runs.best(changed), runs.best(changed, older=True)) == (None, (1, 2, 3, 9))


def test_the_first_formats_open_whole(home):
    """The level's key is pinned too: if it changed, every player's records would turn into older ones."""
    shutil.copytree(FIXTURES / "records-1", home / "records")
    entry, records = entry_at(FIXTURES / "level-1.toml"), Records()
    assert records.storage.take_problems() == []
    assert records.best(entry, older=True).replay().ticks == 130
    assert entry.key == "c3e8e3176caa5d40"
    assert records.set_runs.best(LevelSet("sample", "Sample", "", (entry,)), older=True) == (123,)


@pytest.mark.parametrize(
    "name", ["../../escape", "CON", "a/b\\c:d", "", "..", "é" * 300, "-rf", "日本語", "x\0\n", "\ud800"]
)
def test_any_text_names_a_new_file_in_the_replays_folder(name, home):
    first, second = save_replay(run(200), name), save_replay(run(100), name)
    assert first.parent == second.parent == home / "replays"
    assert sorted(saved.summary.won_at for saved in saved_replays()) == [100, 200]


def test_a_broken_replay_is_listed_with_its_error_and_left_alone(home):
    path = write(home / "replays" / "OLD.REPLAY", won_replay().to_bytes()[:99])
    [saved] = saved_replays()
    assert (saved.path, saved.summary, path.exists()) == (path, None, True)
    assert "cut short" in saved.error


def test_the_users_levels_are_listed_and_a_broken_one_says_why(home):
    write(home / "levels" / "Café.TOML.txt", DROP)
    write(home / "levels" / "more" / "broken.toml", DROP.replace("[[zone]]", "[[zoen]]"))
    write(home / "levels" / "arms" / "mine.toml", "")
    good, broken = user_levels()
    assert (good.name, good.error, good.set_id) == ("Drop", None, None)
    assert (broken.name, Records().best(broken), Records().medal(broken)) == ("broken", None, None)
    assert "did you mean 'zone'" in broken.error
    assert find_level(" café ") == good
    assert (next_level(good), next_level(broken)) == (None, None)  # each folder is a set of its own


def test_a_shipped_level_is_known_by_its_id_its_path_or_its_content():
    entry = find_level("First-Lift")
    assert entry.set_id
    assert find_level(entry.path) == entry_for(entry.source) == entry
    assert entry_for(won_replay().source).key == won_replay().summary.key


def test_medals_agree_with_the_clock():
    medals = Medals(2.01, 3, 61)
    assert [clock_text(ticks) for ticks in (0, 241, 242, 7199.9, 7320)] == [
        "0.00",
        "2.01",
        "2.02",
        "1:00.00",
        "1:01.00",
    ]
    assert [medal(medals, ticks) for ticks in (241, 242, 360, 7320, 7321)] == ["gold", *["silver"] * 2, "bronze", None]
    assert (next_medal(medals, 300), medal(None, 1)) == (("silver", 3), None)


def test_a_replays_level_is_raced_on_the_replays_seed():
    entry = find_level("first-lift")
    found = entry_for(Variant(seed=9).of(entry.source))
    assert (found.path, found.source.file.seed) == (entry.path, 9)


def test_only_a_set_of_timed_levels_for_the_same_players_can_be_run_in_one_go():
    def way(*ids):
        return way_of_set(LevelSet("mixed", "Mixed", "", tuple(map(find_level, ids))))

    assert way("first-lift") == "driven"
    assert way("first-lift", "hoops") is way("first-lift", "about-turn") is way("about-turn") is way() is None
