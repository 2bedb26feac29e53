import os
import subprocess
import sys
from datetime import date, timedelta
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, strategies

from engine.bots import solve
from engine.cli import main
from engine.daily import making as making_module
from engine.daily.making import draft, making
from engine.daily.recipes import KINDS
from engine.daily.schedule import Plan, kind_of, plan_for
from engine.errors import Refusal
from engine.maths.dice import Dice
from engine.planning.scripts import finish
from engine.play.audit import audit
from engine.play.level import load_level
from engine.play.medals import medal
from engine.saves.dailies import daily_path

DAY = date(2026, 3, 3)
PLANS = [Plan(recipe, model) for kind in KINDS for recipe in kind.recipes for model in recipe.models]


def drafted(day, plan):
    for seed in range(200):
        try:
            return draft(day, plan, Dice(seed))
        except Refusal:
            continue
    raise AssertionError(f"{plan.recipe.lay_out.__name__} never fits {plan.model}")


@given(strategies.dates(max_value=date(9999, 11, 1)))
def test_any_seven_days_differ_in_kind_and_no_recipe_comes_again_within_four_weeks(first):
    days = [first + timedelta(n) for n in range(28)]
    assert len({kind_of(day).name for day in days[:7]}) == 7
    assert len({plan_for(day).recipe for day in days}) == 28


def test_a_year_uses_every_recipe_and_seven_arms():
    plans = [plan_for(DAY + timedelta(n)) for n in range(365)]
    assert {plan.recipe for plan in plans} == {plan.recipe for plan in PLANS}
    assert len({plan.model for plan in plans}) == 7


def test_every_recipe_fits_each_of_its_arms():
    assert all(drafted(DAY, plan)["goal"] for plan in PLANS)


def check_day(day, folder):
    made = finish(making(day))
    (path := folder / f"{day}.toml").write_text(made.text, encoding="utf-8")
    level = load_level(path)
    medals = level.file.medals
    assert level.source == made.level.source and audit(level) == ([], [])
    assert solve(level)[1] is None
    assert medals.platinum < medals.gold < medals.silver < medals.bronze
    assert medal(medals, made.best.won_at) == "platinum" and not made.best.programmed
    assert max(map(len, made.text.splitlines())) <= 130


def test_a_day_is_a_sound_level_that_is_won_and_has_four_medals(tmp_path):
    check_day(DAY, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(14))
def test_so_is_each_day_of_two_weeks(number, tmp_path):
    check_day(date(2030, 5, 6) + timedelta(number), tmp_path)


def test_a_layout_that_the_autopilot_loses_is_never_shown(monkeypatch):
    lost, calls, solving = [], count(), making_module.solving

    def failing_at_first(level, budget):
        if next(calls) < 3:
            lost.append(level.file.block)
            budget.effort = 50
        return solving(level, budget)

    monkeypatch.setattr(making_module, "solving", failing_at_first)
    monkeypatch.setattr(making_module, "_BOLDNESS", ())
    made = finish(making(DAY))
    assert made.layouts > len(lost) == 3 and made.level.file.block not in lost


@pytest.mark.slow
def test_another_process_with_other_maths_makes_the_same_file(tmp_path):
    others = {"PYTHONHASHSEED": "7", "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
    game = Path(__file__).parents[2] / "game.py"
    for day in (date(2026, 3, 11), date(2026, 3, 13)):
        command = [sys.executable, game, "daily", str(day), "-o", tmp_path / "there.toml", "--force"]
        subprocess.run(command, env=os.environ | others, check=True, capture_output=True)
        assert (tmp_path / "there.toml").read_bytes() == finish(making(day)).text.encode()


def test_the_command_gives_a_day_that_was_played_as_it_was(tmp_path, capsys):
    kept = (Path(__file__).parents[2] / "levels/learm/first-lift.toml").read_text(encoding="utf-8")
    daily_path(DAY).parent.mkdir(parents=True)
    daily_path(DAY).write_text(kept, encoding="utf-8")
    assert main(["daily", str(DAY), "-o", str(tmp_path / "day.toml")]) == 0
    assert (tmp_path / "day.toml").read_text(encoding="utf-8") == kept and "as you played it" in capsys.readouterr().out


@pytest.mark.parametrize("text", ["2026-02-30", "3/3/2026", "tomorrow", "0000-01-01"])
def test_a_bad_date_is_refused(text, tmp_path, capsys):
    assert main(["daily", text, "-o", str(tmp_path / "day.toml")]) == 2
    assert "YYYY-MM-DD" in capsys.readouterr().err and not (tmp_path / "day.toml").exists()
