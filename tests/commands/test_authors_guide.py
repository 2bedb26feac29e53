"""docs/levels.md, followed as an author would."""

import re

import pytest
from keyboard import ARMS
from sample_runs import ROOT
from staging import level_of

from engine.play import level_file, level_tables
from engine.play.medals import medal
from engine.sim.clock import ticks
from engine.sim.reach import can_grab
from engine.sim.simulation import Simulation

PAGE = (ROOT / "docs/levels.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_example_goes_from_nothing_to_a_proven_level(game, opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    level = tmp_path / "tidy.toml"
    level.write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    commands = [line.split() for line in re.findall(r"^python game.py (.*)", PAGE, re.MULTILINE)]
    assert [words[0] for words in commands] == ["check", "play", "solve", "prove", "verify"]
    ran = {words[0]: game(*words, "--json") for words in commands if words[0] != "play"}
    assert [result.status for result in ran.values()] == [0, 0, 0, 0]
    assert (game(*commands[1]).status, opened) == (0, ["PlayScreen"])
    [proof] = ran["verify"].json
    assert proof["won"]
    assert medal(level_file.read_level(level).file.medals, ticks(proof["seconds"])) == "platinum"


@pytest.mark.parametrize("heading", ["Top level", "camera", "world", "arm", "block", "solid", "zone", "goal"])
def test_each_table_lists_exactly_its_fields(heading):
    table = level_file.LevelFile if heading == "Top level" else getattr(level_tables, f"{heading.capitalize()}Table")
    section = PAGE.split(f"### {heading}\n")[1].split("\n#")[0]
    first_column = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert sorted(re.findall(r"`(\w+)`", first_column)) == sorted(table.__struct_fields__)


@pytest.mark.parametrize("model", ARMS)
def test_each_arms_figures_are_true(model):
    [row] = re.findall(rf"^\| `{model}` \| (.*) \|$", PAGE, re.MULTILINE)
    block, place, *figures = row.replace("`", "").split(" | ")
    level = level_of(f'block = [{{ colour = "red", at = {place} }}]', model)
    play, sim = level.source.arms[0].play, Simulation(level.stage)
    assert [play.block, play.gravity, play.bounce, play.throw_share] == [float(x) for x in (block, *figures)]
    assert can_grab(sim.arms[0], sim.position(0))
