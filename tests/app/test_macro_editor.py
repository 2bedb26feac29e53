"""The macro keys and the editor, worked through the real loop, and once in a real window."""

import random
import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest
from app.real_window import real_game
from sample_runs import full_disk, write

from engine.app import routes
from engine.app.macro_editor.preview import State
from engine.app.settings import settings_file
from engine.app.shell.loop import App
from engine.macros.macro_file import read_macro
from engine.macros.step_kinds import Grab, Throw
from engine.play.catalogue import find_level
from engine.saves.storage import Storage

SAMPLE = Path(__file__).parents[1] / "fixtures" / "macro-1.toml"
CTRL, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT


class Player:
    def __init__(self):
        self.app = App((800, 600))
        routes.open_title(self.app)
        self.open_level()

    def open_level(self):
        routes.open_level(self.app, find_level("first-lift"))
        self.play = self.app.screen
        pygame.event.clear()
        self.wait()

    @property
    def screen(self):
        return self.app.screen

    @property
    def steps(self):
        return [step.do for step in self.play.macros.draft.listing.steps]

    def wait(self, until="True"):
        for frame in range(400):
            self.app.frame(0.1)
            if frame > 1 and eval(until, {"screen": self.screen, "name": type(self.screen).__name__, "State": State}):
                return
        pytest.fail(f"never true: {until}, on {self.screen.ui.written}")

    def keys(self, names, mod=0):
        for name in names.split():
            key = getattr(pygame, f"K_{name if len(name) > 1 else name.lower()}")
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(kind, scancode=getattr(pygame, f"KSCAN_{name}"), key=key, mod=mod))
            self.wait()

    def click(self, widget):
        ui = self.screen.ui
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=ui.pixels(ui.focus.places[widget]).center, button=1))
        self.wait()

    def type(self, widget, text):
        self.click(widget)
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=text))
        self.keys("RETURN")

    def sees(self, words):
        self.app.redraw()
        self.wait(
            "not hasattr(screen, 'preview') or screen.preview.trials.done"
        )  # the one on show may be the last draft's
        return any(words in line for line in self.screen.ui.written)

    def write_a_winner(self):
        self.keys("M I RETURN I DOWN RETURN")


@pytest.fixture
def player(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    player = Player()
    yield player
    player.app.close()


def test_steps_are_added_reordered_retimed_looped_deleted_and_undone(player):
    player.write_a_winner()
    assert player.steps == ["grab", "place"]
    assert player.sees("Wins in")
    player.keys("UP", SHIFT)
    assert player.steps == ["place", "grab"]
    assert player.sees("Step 1 (place): the gripper")
    player.keys("Z", CTRL)
    player.keys("UP L EQUALS")
    assert player.steps == ["loop_start", "grab", "place", "loop_end"]
    assert player.sees("3 times")
    player.keys("DELETE")
    player.type("line", "block = 'RED', seconds = 1")
    player.keys("MINUS")
    assert (player.steps, player.screen.draft.step.block, player.screen.draft.step.seconds) == (
        ["grab", "place"],
        "red",
        0.95,
    )
    player.type("line", "blok = 1")
    assert player.sees("did you mean 'block'")
    player.keys("LEFT LEFT LEFT LEFT LEFT")
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="c"))
    player.keys("RETURN")
    assert (player.screen.draft.step.block, player.screen.ui.editing) == (1, None)


def test_a_run_lights_each_step_and_a_single_step_stops_after_one(player):
    player.write_a_winner()
    preview = player.screen.preview
    player.keys("N")
    assert preview.lit == [0]
    player.wait("screen.preview.state is State.PAUSED")
    assert (preview.draft.cursor, preview.moment.snapshot.arms[0].holding) == (0, 0)
    player.keys("P")
    player.wait("screen.preview.lit == [1]")
    player.wait("screen.preview.state is not State.RUNNING")
    assert preview.moment.snapshot.progress == (1,) and preview.tick > preview.dry_run.won_at
    assert player.play.live.run.tick == 0


def test_a_race_is_ranked_as_a_program_and_its_celebration_changes_nothing(player):
    player.write_a_winner()
    player.keys("R")
    player.wait("name == 'ResultsScreen' and screen._gesture")
    records, entry, run = player.app.records, player.play.entry, player.play.live.run
    assert player.sees("Program of 2 steps")
    assert (records.best(entry), records.best(entry, "program").summary.steps) == (None, 2)
    before, poses = run.snapshot, []
    for _ in range(6):
        player.wait()
        poses.append(player.screen._gesture.posed(run.snapshot).arms[0].q)
    assert np.ptp(poses, axis=0).max() > 0.5
    assert run.snapshot.positions == pytest.approx(before.positions, abs=1e-6)
    player.keys("M DELETE")
    assert player.steps == ["grab"]
    player.click("open")
    player.keys("DOWN RETURN")  # the record's program
    assert player.steps == ["grab", "place"]


def test_a_macro_is_named_saved_and_put_on_a_key(player, home):
    player.write_a_winner()
    player.type("name", "Zoë/1")
    player.keys("3")
    assert settings_file(Storage()).value.macro_slots[2] == "macros/Zoë 1.toml"
    assert read_macro(home / "macros" / "Zoë 1.toml").name == "Zoë/1"


def test_unsaved_work_is_kept_beside_the_file_that_it_came_from(player, home):
    (home / "macros").mkdir(parents=True)
    shutil.copy(SAMPLE, home / "macros" / "Fetch.toml")
    player.keys("M")
    player.click("open")
    player.keys("DOWN RETURN DELETE")
    player.app.quit()
    assert (home / "macros" / "Fetch.toml").read_bytes() == SAMPLE.read_bytes()
    assert len(read_macro(home / "macros" / "Fetch 2.toml").steps) == 15


def test_unsaved_changes_come_back_after_a_kill_and_save_over_their_file(player, home):
    path = write(home / "macros" / "Fetch.toml", SAMPLE.read_bytes())
    player.keys("M")
    player.click("open")
    player.keys("DOWN RETURN DELETE")
    before = player.screen.draft.listing
    del player.app.screens[1:]  # as in a kill, no screen is closed
    player.open_level()
    assert player.sees("Your unsaved macro is back")
    player.keys("M")
    assert player.screen.draft.listing == before
    player.keys("S", CTRL)
    assert (len(read_macro(path).steps), list(home.rglob("*.toml"))) == (15, [path])


def test_on_a_full_disk_quitting_names_the_macro_and_it_is_saved_once_there_is_room(player, home):
    with full_disk():
        player.write_a_winner()
        player.keys("ESCAPE")
        player.play.leave_for()
        pygame.event.post(pygame.Event(pygame.QUIT))
        assert player.sees("Your macro First Lift")
    pygame.event.post(pygame.Event(pygame.QUIT))
    player.app.frame(0.1)
    assert player.app.screens == []
    assert [(path.name, len(read_macro(path).steps)) for path in home.rglob("*.toml")] == [("First Lift.toml", 2)]


def test_recording_after_a_throw_begins_once_the_block_has_landed(player):
    player.keys("M")
    player.screen.draft.add([Grab(), Throw(to=(200, 120, 0))])
    player.keys("K")
    player.wait("screen.preview._recorder")
    snapshot = player.screen.preview.live.run.snapshot
    assert (snapshot.arms[0].holding, snapshot.positions[0, 2]) == (-1, pytest.approx(0.025, abs=0.002))


def test_a_key_says_what_is_wrong_with_its_macro(player, tmp_path):
    (far := tmp_path / "far.toml").write_text('format = 1\nname = "Far"\nsteps = [{ do = "move", to = [900, 0, 9] }]')
    player.app.settings.macro_slots[1:] = [str(tmp_path / "gone.toml"), "desk-cheer", str(far)]
    for key, words in zip("123", ("No macro is on 1", "gone.toml", "are for desk"), strict=True):
        player.keys(key)
        assert player.sees(words)
        assert not player.play.live.run.programmed
    player.keys("4")
    assert player.sees("Far stopped at step 1 (move)")


@pytest.mark.slow
def test_no_run_of_keys_and_clicks_breaks_the_editor(player):
    keys = "UP UP DOWN DOWN LEFT RIGHT RETURN RETURN I I L N N P K DELETE BACKSPACE MINUS EQUALS SPACE ESCAPE W A 1 Z V"
    chance = random.Random(4)
    for _ in range(900):
        if player.screen is player.play:
            player.keys("M")
        elif chance.random() < 0.25 and (widgets := [key for key in player.screen.ui.focus.places if key != "race"]):
            player.click(chance.choice(widgets))
        else:
            player.keys(chance.choice(keys.split()), chance.choice([0] * 8 + [CTRL, SHIFT]))
        assert player.play in player.app.screens
    assert read_macro(player.play.macros.draft.save()).steps == player.play.macros.draft.listing.steps


def test_in_a_real_window_a_recorded_macro_wins_after_a_restart(home):
    controller = "screen.preview.live.command_source.controller"
    with real_game("play", "first-lift") as game:
        game.wait_for("name == 'PlayScreen'")
        game.hold("w", until="screen.live.run.tick > 10")
        game.press("m", "k")
        game.wait_for("screen.recording")
        game.hold("w", until=f"{controller}.at[0] < 0.13")
        game.hold("a", until=f"{controller}.at[1] < -0.07")
        game.press("space")
        game.wait_for(f"{controller}.arm.hold and {controller}.at[2] > 0.085")
        game.press("k")
        game.hold("d", until=f"{controller}.at[1] > 0.075")
        game.press("space")
        game.wait_for("screen.preview.live.run.won_at")
        game.press("Escape", "2", "Escape", "BackSpace")
        assert game.ask("name, screen.live.run.tick") == ["PlayScreen", 0]
        game.press("2")
        game.wait_for("name == 'ResultsScreen'")
        assert game.ask("screen.replay.summary.way, screen.replay.summary.steps") == ["program", 3]
    assert [step.do for step in read_macro(home / "macros" / "First Lift.toml").steps] == ["grab", "move", "place"]
