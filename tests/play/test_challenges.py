"""Side challenges, and the rule that leaves other blocks alone."""

import pytest
from programs import Played, do, move

from engine.cli import main
from engine.errors import InputError
from engine.play.catalogue import Entry, find_level
from engine.play.level_tables import Medals
from engine.play.medals import medal, medal_times

SCENE = """
block = [{ colour = "red", at = [120, -80, 25] }, { colour = "blue", at = [150, 0, 25] }]
zone = [{ name = "pad", at = [120, 90, 0], size = [90, 90] }]
goal = [{ kind = "pick", zone = "pad", colour = "red" }]
"""
LEVEL = f'format = 1\nname = "Tidy"\narm = [{{ model = "learm" }}]\nlimits = {{ seconds = 30, grabs = 3 }}\n{SCENE}'


def level_with(tmp_path, challenge, name="tidy.toml"):
    (tmp_path / name).write_text(LEVEL + challenge)
    return Entry(tmp_path / name)


def test_a_challenge_is_a_level_of_its_own_and_leaves_its_level_as_it_was(tmp_path):
    entry = level_with(tmp_path, '[challenge]\nname = "One grab"\nlimits = { grabs = 1 }')
    side = find_level(f"{entry.path}.challenge")
    assert side == entry.challenge != entry
    assert (side.id, side.name) == ("tidy.challenge", "Tidy: One grab")
    assert side.beside(".macro").name == "tidy.challenge.macro"
    assert (side.source.file.limits.grabs, side.source.file.limits.seconds) == (1, 30)
    assert side.key != entry.key == level_with(tmp_path, "", "plain.toml").key
    assert "has no challenge" in find_level(f"{tmp_path / 'plain.toml'}.challenge").error


@pytest.mark.parametrize(
    ("fields", "words"),
    [("", "challenge: changes nothing"), ('goal = [{ kind = "pick", zone = "bin" }]', "challenge: goal 1: zone")],
)
def test_a_faulty_challenge_is_named(tmp_path, fields, words):
    with pytest.raises(InputError, match=words):
        level_with(tmp_path, f'[challenge]\nname = "Odd"\n{fields}').source  # noqa: B018


@pytest.mark.parametrize(
    ("steps", "touched"),
    [
        ([do("grab", block=1), do("place", zone="pad")], False),
        ([do("grab", block=2)], True),
        ([do("grab", block=1), move(135, -40, 60), move(150, -10, 120), do("open"), do("wait", seconds=1)], True),
        ([do("grab", block=1), move(150, -70, 30), do("line", to=[150, 20, 30])], True),
    ],
)
def test_other_blocks_must_be_left_alone(steps, touched):
    result = Played(steps, f'forbid = ["touching-others"]\n{SCENE}').run.result
    assert result.failure == ("the blue block was touched, and must be left alone" if touched else None)


def test_check_finds_a_challenge_that_cannot_be_won(tmp_path, capsys):
    entry = level_with(tmp_path, '[challenge]\nname = "Odd"\ngoal = [{ kind = "pick", zone = "pad", count = 5 }]')
    assert main(["check", str(entry.path)]) != 0
    assert "challenge: goal 1" in "".join(capsys.readouterr())


def test_platinum_is_earned_at_once_but_shown_only_after_gold():
    medals = Medals(gold=5, silver=8, bronze=20, platinum=4)
    assert medal(medals, 4 * 120) == "platinum"
    assert medal(Medals(5, 8, 20), 1) == "gold"
    assert [len(medal_times(medals, held)) for held in (None, "silver", "gold", "platinum")] == [3, 3, 4, 4]
