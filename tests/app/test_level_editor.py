import numpy as np
import pygame
import pytest
from app.builder import Builder, InlineWorker
from app.headless import player_at_title, write_level
from sample_runs import full_disk

from engine.app.shell.quitting import request_quit
from engine.authoring import reviewer
from engine.authoring.schema import row_at, rows_under
from engine.play.catalogue import arcade_games, find_level, shipped_levels, user_levels
from engine.saves.replays.replay import read_replay


@pytest.fixture
def author(monkeypatch):
    """At the title."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(reviewer, "Worker", InlineWorker)
    with player_at_title((700, 450)) as player:
        player.app.settings.reduced_motion = True
        yield Builder(player.app)


@pytest.fixture
def path(author, home):
    """Of a level that is open in the editor."""
    path = write_level(home / "levels" / "trial.toml")
    author.app.open("level editor", path)
    author.wait()
    return path


def test_a_newcomer_drags_things_in_moves_and_resizes_them_and_undoes_it_all(author):
    author.choose("Workshop"), author.choose("Level editor")
    blank = author.table
    author.place("Table", 300, -100, 0)
    author.place("Block", 300, -100, 40)
    assert author.table["block"] == [{"colour": "red", "at": [300, -100, 65]}]
    grip = np.subtract(author.pixel(300, -100, 70), author.pixel(300, -100, 40))
    author.drag(author.pixel(300, -100, 70), tuple(author.pixel(120, -80, 0) + grip))
    top = author.handle("Resize")
    author.drag(author.pixel(*top), author.pixel(*np.add(top, (0, 0, 31))))
    assert author.table["block"] == [{"colour": "red", "at": [120, -80, 40], "size": [50, 50, 80]}]
    author.choose("120"), author.type(110, "-70,5"), author.tap("Q"), author.tap("RIGHT")
    author.choose("Pyramid")
    assert len(author.screen.draft.cursor) == 10 and author.table["block"][0]["yaw"] == 15
    while author.screen.draft.can_undo:
        author.command("Z")
    assert author.table == blank


def test_a_copy_of_a_block_on_a_table_lands_on_the_floor_and_a_hoop_stays_up(author, path):
    author.place("Table", 300, -100, 0), author.place("Block", 300, -100, 40)
    author.command("D"), author.click(author.pixel(200, -200, 0))
    author.place("Hoop", 330, 100, 0)
    assert (author.table["block"][-1]["at"], author.table["zone"][-1]["at"][2]) == ([200, -200, 25], 100)


def test_a_finding_shows_on_a_thing_in_mid_drag_and_esc_puts_it_back(author, path):
    before = author.table
    author.drag(author.pixel(130, -50, 50), author.pixel(330, 100, 50), let_go=False)
    author.wait()
    assert "is out of reach" in author.reads
    author.tap("ESCAPE"), author.wait()
    assert author.table is before and "out of reach" not in author.reads


def test_a_box_selects_several_and_a_form_changes_them_all(author, path):
    author.click(author.pixel(130, -50, 50)), author.choose("Mirror"), author.tap("ESCAPE")
    assert [block["at"] for block in author.table["block"]] == [[130, -50, 25], [130, 50, 25]]
    author.drag(author.pixel(190, -140, 0), author.pixel(100, 70, 25))
    author.choose("box")
    assert [block["shape"] for block in author.table["block"]] == ["ball", "ball"]


def test_an_own_win_becomes_the_proof_goes_stale_on_an_edit_and_is_raced_by_a_friend(author, path, home, monkeypatch):
    editor, live = author.screen, (author.tap("P"), author.screen.live)[1]
    author.tap("ESCAPE")
    assert (author.screen, live.level) == (editor, editor.draft.level)
    author.tap("P")
    author.win(ends_at="Question")
    author.choose("Make it the proof")
    assert "Proven in" in author.reads and read_replay(path.with_suffix(".replay")).summary.medal == "platinum"
    assert not (home / "records").exists()
    author.click(author.pixel(130, -50, 50)), author.tap("LEFT")
    assert "Proof is stale" in author.reads
    author.command("Z"), author.choose("Prove"), author.choose("Share it…"), author.choose("Export 1 level")

    pack = author.screen.exported
    author.press("RETURN")
    assert list(pack.parent.iterdir()) == [pack]
    monkeypatch.setenv("ELBOW_ROOM_HOME", str(home.with_name("friend")))
    author.app.settings.ghost = "proof"
    author.drop(pack), author.press("RETURN")
    assert (author.at, author.screen.entry.path.parent.name, author.screen.rival.name) == ("Play", "Trial", "The proof")


def test_it_follows_a_text_editor_and_asks_when_both_have_changed(author, path):
    path.write_text(path.read_text().replace("-50", "-60") + "# theirs\n")
    author.until(lambda: author.table["block"][0]["at"][1] == -60, 0.25)
    author.click(author.pixel(130, -60, 50)), author.tap("DELETE")
    path.write_text(theirs := path.read_text().replace("Trial", "Other"))
    author.until(lambda: author.at == "Question", 0.25)
    author.choose("Keep both")
    mine = author.screen.draft.path.read_text()
    assert path.read_text() == theirs and "block" not in mine and mine.endswith("# theirs\n")


def test_work_comes_back_after_a_kill_and_waits_out_a_full_disk(author, path):
    before = path.read_bytes()
    author.place("Ball", 200, -150, 0)
    table = author.table
    del author.app.screens[1:]  # as in a kill, no screen is closed
    author.app.open("level editor", path), author.wait()
    assert (author.table, path.read_bytes()) == (table, before)
    with full_disk():
        author.command("S"), request_quit(author.app), author.wait()
        assert "Your level Trial" in author.reads and path.read_bytes() == before
    request_quit(author.app)
    assert b"ball" in path.read_bytes() and not list(path.parent.with_name("drafts").iterdir())


def test_a_pad_alone_adds_a_block_and_moves_it(author, path):
    author.screen.ui.focus.key = "palette", 0, 0
    author.buttons("A")
    x = author.table["block"][1]["at"][0]
    author.screen.ui.focus.key = "selection", 1, 0
    author.buttons("A DPAD_UP DPAD_UP A")
    assert author.table["block"][1]["at"][0] == x + 10
    author.buttons("START")
    assert author.at == "Play"


def test_a_remix_is_a_copy_that_takes_its_proof_and_route(author, home):
    bank = find_level("bank-holiday")
    author.app.open("remix", bank), author.wait(), author.command("S")
    [copy] = user_levels()
    assert [copy.beside(s).read_bytes() == bank.beside(s).read_bytes() for s in (".toml", ".replay", ".macro")] == [
        True
    ] * 3


def draws_every_form(author, entry):
    author.app.open("remix", entry)
    editor, ui = author.screen, author.screen.ui
    editor.draft.cursor = tuple(editor.view.layout.things[-1:])
    editor.pointer.offer({"solid": [{"size": 10, "at": [0, 0, 5]}]}, on_pointer=True), author.wait(1)
    editor.pointer.cancel()
    rows, table = list(rows_under(row_at(editor.draft.table, ()))), editor.draft.table
    rows = list({tuple(step for step in row.place if isinstance(step, str)): row for row in rows}.values())
    for first in range(0, len(rows), 20):
        ui.begin(ui.surface, ui.scale, painted=False)
        editor.inspector.form.draw(ui.area, "test", rows[first : first + 20], None)
    assert editor.draft.table is table
    author.tap("P")
    assert author.screen is not editor
    author.tap("ESCAPE"), author.wait()
    assert author.screen is editor, entry.id
    author.app.show(author.app.screens[:1])


@pytest.mark.parametrize("id", ["rush-hour", "clocking-in"])
def test_a_game_and_a_puzzle_open_draw_and_play(author, id):
    draws_every_form(author, find_level(id))


def test_a_match_is_played_on_the_seed_that_its_proof_will_have(author):
    author.app.settings.seat_1 = author.app.settings.seat_2 = "easy"
    author.app.open("level editor", find_level("tower-race").path)
    author.wait()
    editor = author.screen
    editor.play(), author.wait(), author.tap("RETURN")
    assert author.at == "Match" and author.run.level.source == editor.draft.level.source


@pytest.mark.slow
def test_levels_of_every_set_open_draw_and_play(author):
    for entry in (*shipped_levels()[::5], *arcade_games()):
        draws_every_form(author, entry)


@pytest.mark.slow
def test_the_real_worker_shows_the_autopilots_route_and_one_button_sets_the_medals(monkeypatch, home):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    path = write_level(home / "levels" / "trial.toml")
    with player_at_title() as player:
        player.app.open("level editor", path)
        editor, author = player.screen, Builder(player.app)
        author.until(lambda: pygame.time.wait(20) and editor.reviewer.attempt, most=9000)
        assert "Autopilot wins" in author.reads and "Throwing range" in author.reads
        author.choose("Prove"), author.choose("Set medals"), author.wait()
        author.until(lambda: author.screen is editor, most=9000)
    [entry] = user_levels()
    assert entry.source.file.medals.gold > 0.5 and read_replay(entry.proof).summary.key == entry.key


def test_its_keys_work_on_a_russian_and_a_french_keyboard(author, path):
    def press(position, letter, mod=0):
        author.send(pygame.KEYDOWN, pygame.KEYUP, scancode=position, key=ord(letter), mod=mod, unicode="")

    draft = author.screen.draft
    draft.cursor = (("block", 0),)
    press(pygame.KSCAN_Q, "a")
    assert draft.table["block"][0]["yaw"] == 15
    press(pygame.KSCAN_Z, "\N{CYRILLIC SMALL LETTER YA}", pygame.KMOD_LCTRL)
    assert "yaw" not in draft.table["block"][0]


def test_a_ball_is_called_one_and_a_goal_offers_only_the_fields_of_its_kind(author, path):
    author.place("Ball", 120, 20, 0)
    assert "Block 2 (red ball)" in author.reads
    author.choose("Put on the pad: 1 block")
    assert "Upright" in author.reads and "Reverse" not in author.reads
    while author.table["goal"][0]["kind"] != "stack":
        author.choose(author.table["goal"][0]["kind"])
    assert "Reverse" in author.reads


def test_the_editors_chords_go_by_the_letter_on_the_key(author, path):
    before = author.table
    author.place("Ball", 120, 20, 0)
    assert author.table != before
    author.send(pygame.KEYDOWN, pygame.KEYUP, scancode=pygame.KSCAN_W, key=pygame.K_z, mod=pygame.KMOD_LCTRL)  # AZERTY
    assert author.table == before


def test_a_thing_taken_by_keys_comes_with_the_keys_that_move_it(author, path):
    author.press("DOWN")
    while author.screen.ui.focus.key[0] != "palette":
        author.press("LEFT")
    author.press("RETURN")
    assert author.screen.draft.cursor and "Done" in author.reads and "Drag" not in author.reads
