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
from engine.errors import InputError
from engine.macros.draft import Draft
from engine.macros.macro_file import read_macro
from engine.macros.step_kinds import Grab, Move, Open, Throw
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
    assert player.sees("Wins in")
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


@pytest.mark.slow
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


PUZZLE = """
format = 1
name = "Red Only"
arm = [{ model = "learm" }]
camera = { yaw = 0 }
zone = [
  { name = "stock", at = [120, -80, 0], size = [70, 70] },
  { name = "reds", at = [120, 0, 0], size = [70, 70] },
]
goal = [{ kind = "pick", zone = "reds" }]
[puzzle]
lesson = "Mind the `colour`."
steps = ["grab", "place", "if"]
targets = ["at"]
supply = [{ at = [120, -80, 0], blocks = [{ colour = "red" }, { colour = "blue" }], count = [1, 1] }]
"""


def mouse(player, *moves):
    """Each move is an event's kind, and a place in pixels."""
    for kind, place in moves:
        pygame.event.post(pygame.Event(kind, pos=tuple(map(round, place)), button=1, rel=(0, 0), buttons=(1, 0, 0)))
        player.wait()


def drag(player, start, end):
    mouse(player, (pygame.MOUSEBUTTONDOWN, start), (pygame.MOUSEMOTION, end), (pygame.MOUSEBUTTONUP, end))


def pixel_of(player, widget):
    return player.screen.ui.pixels(player.screen.ui.focus.places[widget]).center


def choose(player, field, option):
    player.click(("field", field))
    player.click(("choices", [choice.label for choice in player.screen._choices[1]].index(option), 0))


def test_steps_are_selected_copied_pasted_duplicated_and_dragged_with_whole_sections(player):
    player.write_a_winner()
    player.keys("UP L")
    player.keys("C V", CTRL)  # a loop's first row stands for all of it, and it is pasted inside itself
    assert player.steps == ["loop_start", "loop_start", "grab", "place", "loop_end", "grab", "place", "loop_end"]
    player.keys("X", CTRL)
    player.keys("DOWN")
    player.keys("UP D", CTRL)
    assert player.steps == ["loop_start", "grab", "place", "grab", "place", "loop_end"]
    player.keys("A", CTRL)
    player.keys("DELETE")
    assert player.steps == []
    player.screen.draft.paste('\ufeff  { do = "open" },  # first\r\n  { do = "Close" },\r\n{ do = "home" }')
    player.keys("ESCAPE")
    drag(player, pixel_of(player, ("steps", 1, 0)), pixel_of(player, ("steps", 3, 0)))
    assert (player.steps, player.screen.draft.rows[2].beside) == (["close", "home", "open"], "# first")
    player.keys("Z", CTRL)
    assert player.steps == ["open", "close", "home"]
    for text, cause in (("hello", "holds no steps"), ('{ do = "end" }', "has no if")):
        with pytest.raises(InputError, match=cause):
            player.screen.draft.paste(text)


def test_chords_work_on_a_keyboard_with_no_latin_letters(player):
    player.write_a_winner()
    pygame.event.post(pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_Z, key=ord("я"), mod=CTRL))
    pygame.event.post(pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_L, key=ord("д"), mod=0))
    player.wait()
    assert player.steps == ["loop_start", "grab", "loop_end"]


def test_a_waypoint_is_dragged_along_and_up_as_one_edit_each(player):
    player.keys("M")
    player.screen.draft.add([Move(to=(120, 0, 80))])
    player.wait("screen.preview.trials.done and screen.frame_rate == 0")

    def shown(*point):
        return player.screen.preview.live.viewport.orbit.camera.project(np.array(point) / 1000, (800, 600))[:2]

    drag(player, shown(120, 0, 80), shown(140, 60, 80))
    assert player.screen.draft.step.to == (140, 60, 80)
    drag(player, shown(140, 60, 140), shown(140, 60, 120))
    assert player.screen.draft.step.to == (140, 60, 60)
    assert player.sees("Move") and player.screen.preview.moment.grips[0] == pytest.approx((0.14, 0.06, 0.06), abs=2e-3)
    player.keys("Z Z", CTRL)
    assert player.screen.draft.step.to == (120, 0, 80)


def test_a_run_stops_at_a_breakpoint_that_follows_its_step_and_can_be_scrubbed(player):
    player.write_a_winner()
    preview = player.screen.preview
    player.keys("B UP UP")
    player.screen.draft.add([Open()])
    assert player.sees("Wins in")
    player.keys("F P")
    player.wait("screen.preview.state is State.PAUSED")
    assert (preview.breakpoints, preview.lit, preview.speed) == ({2}, [2], 4)
    assert preview.tick == preview.dry_run.first_pass(2).start and preview.moment.snapshot.arms[0].holding == 0
    player.keys("P")
    player.wait("screen.preview.tick == screen.preview.end")
    player.click("scrub")
    assert preview.tick == pytest.approx(preview.end / 2, abs=2) and preview.state is State.PAUSED


def test_a_level_opens_with_the_program_left_there_and_follows_its_file(player, home):
    player.write_a_winner()
    for steps in (["grab", "place"], ["grab"]):
        player.open_level()
        player.keys("M")
        assert player.steps == steps
        player.keys("DELETE" * (len(steps) > 1))
    [path] = (home / "macros").iterdir()
    path.write_text(path.read_text().replace('"grab"', '"home"'))
    player.wait("screen.draft.listing.steps[0].do == 'home'")
    player.keys("S", CTRL)
    player.keys("I RETURN")
    player.open_level()
    assert [len(read_macro(path).steps) for path in sorted((home / "macros").iterdir())] == [2, 1]  # saved: untouched


def test_a_puzzle_offers_what_it_allows_and_shows_the_case_that_fails(player, tmp_path):
    routes.open_level(player.app, find_level(write(tmp_path / "red.toml", PUZZLE)))
    player.play = player.screen
    player.wait("name == 'EditorScreen'")
    assert player.sees("colour")
    player.keys("I")
    assert [choice.label for choice in player.screen._choices[1]] == ["Grab", "Place", "If"]
    player.keys("RETURN I DOWN DOWN RETURN I DOWN RETURN")
    player.wait("screen.preview.trials.done")
    trials = player.screen.preview.trials
    assert player.steps == ["grab", "if", "place", "end"] and set(trials.verdicts) == {True, False}
    assert player.sees(f"Case {trials.case + 1}: the program ended") and not trials.verdicts[trials.case]
    assert player.screen.preview.live.level.stage.blocks[0].colour == "blue"
    player.keys("R")
    assert player.sees("It has to win every case")
    player.keys("UP")
    player.click(("field", 2))
    assert [choice.label for choice in player.screen._choices[1]] == ["nothing", "something", "red", "blue", "matching"]
    player.keys("ESCAPE")
    choose(player, 2, "something")
    assert player.sees("held is something") and trials.verdicts == [True] * 5 and trials.measures.steps == 4


def test_a_selection_is_timed_at_once_and_a_click_in_it_chooses_one_step(player):
    player.write_a_winner()
    player.screen.draft.paste('{ do = "wait", seconds = 2 }')
    player.click("all")
    choose(player, 0, "fastest")
    assert [step.seconds for step in player.screen.draft.listing.steps] == [0, 0, 2]
    player.click(("field", 0))
    assert player.screen.ui.focus.key == ("choices", 1, 0)  # the list opens at what the field has
    player.keys("ESCAPE")
    player.click(("steps", 2, 0))
    assert player.screen.draft.selection == range(1, 2)


def test_escape_goes_from_a_field_under_the_pointer_to_the_steps(player):
    player.write_a_winner()
    editor = player.screen
    player.type("line", "to = 'goal', seconds = 1")
    player.keys("ESCAPE")
    assert player.screen is editor and editor.ui.focus.key == ("steps", 2, 0)


def test_right_goes_to_the_fields_and_a_key_straight_after_escape_is_not_lost(player):
    player.write_a_winner()
    player.keys("RIGHT")
    assert player.screen.ui.focus.key == ("field", 0)
    for name in ("ESCAPE", "UP"):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            code, key = getattr(pygame, f"KSCAN_{name}"), getattr(pygame, f"K_{name}")
            pygame.event.post(pygame.Event(kind, scancode=code, key=key, mod=0))
    player.wait()
    assert player.screen.draft.cursor == 0


def test_a_step_that_fails_in_a_later_pass_is_shown_as_it_fails(player):
    player.keys("M")
    preview = player.screen.preview
    preview.draft.paste('{ do = "loop_start", count = 50 },\n{ do = "move", by = [0, 0, 15] },\n{ do = "loop_end" }')
    assert player.sees("Step 2 (move)")
    player.screen.draft.choose(1)
    player.wait()
    assert preview.tick == preview.dry_run.length > preview.dry_run.first_pass(1).stop


def test_a_copied_track_goes_to_the_next_arm_and_a_cut_leaves_the_cursor_in_its_section():
    draft = Draft()
    draft.paste('{ do = "track", arm = 1 },\n{ do = "open" },\n{ do = "close" },\n{ do = "end" }')
    draft.duplicate()
    assert [step.arm for step in draft.listing.steps if step.do == "track"] == [1, 2]
    before = draft.listing.steps
    draft.choose(2)
    line = draft.copied()
    draft.cut()
    draft.paste(line)
    assert draft.listing.steps == before
