"""A friend's pack is installed without dragging it."""

from pathlib import Path

import pygame
import pytest

from engine.play.catalogue import Entry, user_folder, user_levels
from engine.saves import packs


@pytest.fixture
def save_pack(trial, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)

    def save(folder):
        folder.mkdir(parents=True, exist_ok=True)
        (path := folder / "From a friend.ELBOWPACK").write_bytes(packs.packed(packs.alone(Entry(trial))))
        return path

    return save


@pytest.mark.parametrize("folder", [lambda: Path.home() / "Downloads", user_folder])
def test_one_that_was_saved_in_a_likely_folder_is_offered(newcomer, save_pack, folder):
    save_pack(folder())
    newcomer.choose("Levels"), newcomer.choose("Your levels"), newcomer.choose("Add a pack")
    newcomer.buttons("A")
    assert newcomer.at == "Levels" and [entry.name for entry in user_levels()] == ["Trial"]


def test_any_other_is_added_by_its_path(newcomer, save_pack, tmp_path):
    path = save_pack(tmp_path / "elsewhere")
    newcomer.choose("Workshop"), newcomer.choose("Add a pack")
    assert "none now" in newcomer.reads
    for typed, at in (("missing.elbowpack", "AddPack"), (f' "{path}"', "Levels")):
        newcomer.press("RETURN"), newcomer.send(pygame.TEXTINPUT, text=typed), newcomer.press("RETURN")
        assert newcomer.at == at
    assert [entry.name for entry in user_levels()] == ["Trial"]


def test_its_proof_is_the_first_ghost_and_the_results_say_how_the_race_went(driver, trial, save_pack, tmp_path):
    driver.press("P")
    driver.until(lambda: driver.at == "Watch")
    trial.with_suffix(".replay").write_bytes(driver.screen.replay.to_bytes())
    driver.drop(save_pack(tmp_path))
    driver.press("RETURN")
    assert "The proof" in driver.reads
    driver.win(dawdle=600)
    assert "The proof  +" in driver.reads
    driver.press("P")
    assert driver.at == "Watch" and "The proof" in driver.reads
