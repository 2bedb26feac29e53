import json
from dataclasses import replace

import msgspec
import pytest
from sample_runs import SHORT_GAME, full_disk

from engine.cli import main
from engine.play.arcade.medals import score_medal
from engine.play.catalogue import entry_at
from engine.play.level import build_level
from engine.play.variants import Variant
from engine.saves.records import Records
from engine.saves.replays.recorder import recorded


@pytest.fixture
def game(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels/short.toml").write_text(SHORT_GAME, encoding="utf-8")
    return entry_at(home / "levels/short.toml")


def run(game, score, seed=5, **summary):
    """A replay that claims this score."""
    replay = recorded(build_level(Variant(seed).of(game.source)), ()).replay()
    claims = {"score": score, "medal": score_medal(game.source.file, score), **summary}
    return replace(replay, summary=msgspec.structs.replace(replay.summary, **claims))


def table(game, way="driven"):
    return [(score.points, score.initials, score.seed) for score in Records().scores.table(game, way)]


def test_the_ten_best_of_any_seed_are_kept_with_their_replays_and_a_tie_goes_to_the_first(game, home):
    scores = Records().scores
    for seed, points in enumerate([500, 900, 500, *range(1000, 1800, 100)]):
        scores.submit(game, run(game, points, seed))
    assert table(game)[-2:] == [(900, "---", 1), (500, "---", 0)] and len(table(game)) == 10
    assert scores.submit(game, run(game, 500)) is None
    for points in (2000, 2100, 2200):
        scores.submit(game, run(game, points, 77))
    assert len(list(home.rglob("*.replay"))) == 11
    assert Records().scores.table(game)[0].replay().source.file.seed == 77


def test_a_run_is_saved_before_it_is_signed_and_the_next_has_the_same_initials(game):
    scores = Records().scores
    score = scores.submit(game, run(game, 300))
    assert table(game) == [(300, "---", 5)]
    scores.sign(score, "CON")
    Records().scores.submit(game, run(game, 200, 6))
    assert table(game) == [(300, "CON", 5), (200, "CON", 6)] and score.replay().summary.score == 300


def test_programs_and_other_arms_are_ranked_apart_and_practice_and_nothing_are_not_ranked(game):
    scores, other = Records().scores, game.varied(Variant(arm="long-reach"))
    assert not scores.submit(game, run(game, 900, practice=True)) and not scores.submit(game, run(game, 0))
    scores.submit(game, run(game, 3500, way="program"))
    scores.submit(other, run(other, 2500))
    assert (table(game), table(game, "program"), table(other)) == ([], [(3500, "---", 5)], [(2500, "---", 5)])
    assert Records().scores.medal(game) == "silver"


def test_two_copies_of_the_game_lose_neither_one_s_runs(game):
    one, other = Records().scores, Records().scores
    assert one.table(game) == other.table(game) == []
    first = one.submit(game, run(game, 300))
    other.sign(other.submit(game, run(game, 300)), "TWO")
    one.sign(first, "ONE")
    other.submit(game, run(game, 100))
    assert [row[:2] for row in table(game)] == [(300, "ONE"), (300, "TWO"), (100, "TWO")]
    assert len(other.table(game)) == 3


def test_on_a_full_disk_a_score_stands_and_is_saved_with_its_initials_once_there_is_room(game):
    records = Records()
    with full_disk():
        score = records.scores.submit(game, run(game, 300))
        records.scores.sign(score, "ABC")
    assert records.scores.table(game) == [score] and records.storage.unsaved == ["Your score in Short"]
    assert table(game) == []
    records.storage.retry()
    assert table(game) == [(300, "ABC", 5)] and not records.storage.unsaved


def test_a_damaged_run_is_set_aside_and_the_rest_stand(game):
    scores = Records().scores
    best, _ = (scores.submit(game, run(game, points)) for points in (300, 200))
    best.path.write_bytes(best.path.read_bytes()[:30])
    assert table(game) == [(200, "---", 5)] and list(best.path.parent.glob("*.damaged"))


def test_after_an_edit_the_table_starts_afresh_but_the_medal_and_the_run_are_kept(game, capsys):
    Records().scores.submit(game, run(game, 3000))
    game.path.write_text(SHORT_GAME.replace("clock = 2", "clock = 3"), encoding="utf-8")
    edited = game.afresh()
    assert table(edited) == [] and Records().scores.medal(edited) == "gold"
    Records().scores.submit(edited, run(edited, 150, 8))
    assert main(["records", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [(row["level"], row["score"], row["medal"], row["older"], row["seed"]) for row in rows] == [
        ("short", 3000, "gold", True, 5),
        ("short", 150, "bronze", False, 8),
    ]


def test_the_arcade_command_lists_the_games_with_medals_by_score(capsys):
    assert main(["arcade", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [row["id"] for row in rows[:3]] == ["rush-hour", "sky-high", "hoops"]
    for row in rows[:3]:
        assert row["players"] == 1 and len(row["arms"]) >= 3
        assert list(row["medals"]) == ["platinum", "gold", "silver", "bronze"]
