"""`solve` and `prove`."""

import re

import pytest
from sample_runs import write

from engine.commands import prove
from engine.play.catalogue import EASY_RUN, entry_at
from engine.play.medals import medal
from engine.saves.replays.replay import read_replay

LEVEL = """format = 1
name = "Mine"  # kept as it is
arm = [{ model = "learm" }]
block = [{ colour = "red", at = [120, -80, 25] }]
zone = [{ name = "pad", at = [120, 85, 0], size = [90, 90] }]
goal = [{ kind = "stack", zone = "pad" }]
"""


@pytest.fixture
def level(tmp_path):
    return write(tmp_path / "mine.toml", LEVEL)


def test_solve_wins_and_saves_a_replay_that_verifies(game, level, tmp_path):
    solved = game("solve", level, "--json", "-o", saved := tmp_path / "run.replay")
    assert (solved.status, solved.json["won"], solved.err) == (0, True, "")
    assert game("verify", saved, "--json").json[0]["hash"] == solved.json["hash"]


@pytest.mark.parametrize("command", ["solve", "prove"])
def test_a_level_that_cannot_be_won_is_a_negative_answer_that_says_why(game, level, command):
    write(level, text := LEVEL.replace("120, -80", "900, 0"))
    ran = game(command, level)
    assert ran.status == 1
    assert "block 1 (red): it is out of reach" in ran.out + ran.err
    assert (level.read_text(), entry_at(level).proof) == (text, None)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_prove_adds_one_line_and_a_proof_that_earns_platinum(game, level, newline):
    level.write_bytes(before := LEVEL.replace("\n", newline).encode())
    assert game("prove", level, "--tries", 1).status == 0
    lines = level.read_bytes().splitlines(keepends=True)
    assert b"".join(line for line in lines if not line.startswith(b"medals = ")) == before
    entry = entry_at(level)
    proof = read_replay(entry.proof)
    assert (proof.summary.way, proof.source) == ("driven", entry.source)
    assert medal(entry.source.file.medals, proof.summary.won_at) == "platinum"
    assert read_replay(entry.beside(EASY_RUN)).summary.medal == "gold"
    assert game("verify", entry.proof).status == 0


@pytest.mark.slow
def test_prove_replaces_an_authors_medals_only_by_force_and_always_with_the_same_bytes(game, level):
    write(level, text := LEVEL + "medals = { gold = 70, silver = 80, bronze = 90 }  # mine\n")
    refused = game("prove", level)
    assert (refused.status, "--force" in refused.err) == (2, True)
    assert game("prove", level, "--dry-run", "--tries", 1, "--json").json[0]["medals"]["gold"] < 70
    assert (level.read_text(), entry_at(level).proof) == (text, None)
    made = []
    for _ in range(2):
        assert game("prove", level, "--force", "--tries", 1).status == 0
        made.append((level.read_text(), level.with_suffix(".replay").read_bytes()))
    assert made[0] == made[1]
    assert re.search(r"bronze = 25, platinum = [0-9.]+ }  # mine\n$", made[0][0])


def test_prove_gives_a_challenge_its_own_medals_and_proof(game, level):
    write(level, LEVEL + '[challenge]\nname = "One grab"\nlimits = { grabs = 1 }\n')
    rows = game("prove", level, "--tries", 1, "--search", 0.1, "--json").json
    assert [row["id"] for row in rows] == ["mine", "mine.challenge"]
    for entry in (entry_at(level), entry_at(level).challenge):
        proof = read_replay(entry.proof)
        assert (proof.source, proof.summary.medal) == (entry.source, "platinum")


def test_prove_refuses_a_level_with_no_goal_before_it_plays(game, level):
    assert "no goal" in game("prove", write(level, LEVEL.split("goal")[0])).refusal()


@pytest.mark.parametrize("edit", [("120, -80", "110, -80"), ("[90, 90]", "[90, ")])
@pytest.mark.slow
def test_prove_writes_nothing_if_the_level_is_edited_meanwhile(game, level, edit, monkeypatch):
    proving, text = prove.proving, LEVEL.replace(*edit)
    monkeypatch.setattr(prove, "proving", lambda *given: write(level, text) and proving(*given))
    ran = game("prove", level, "--tries", 1)
    assert (ran.status, "was edited" in ran.err, level.read_text(), entry_at(level).proof) == (1, True, text, None)


def test_a_faulty_macro_beside_a_level_is_named(game, level):
    write(level.with_suffix(".macro"), 'format = 1\nname = "Idle"\nsteps = [{ do = "open" }]')
    ran = game("prove", level, "--tries", 1)
    assert (ran.status, "mine.macro" in ran.err) == (1, True)


@pytest.mark.slow
def test_levels_proved_side_by_side_come_out_as_they_do_alone(game, level, tmp_path):
    other = write(tmp_path / "other.toml", LEVEL.replace("120, -80", "100, -100"))
    alone = [game("prove", path, "--dry-run", "--json", "--tries", 1).json[0] for path in (level, other)]
    assert game("prove", level, other, "--dry-run", "--json", "--tries", 1).json == alone
