"""The menus and the kit that they are made of."""

import pygame
import pytest
from app.headless import player_at_title, write_level

from engine.app.shell.resolution import Resolution
from engine.app.shell.screen import Screen
from engine.app.widgets import Area
from engine.app.widgets.markdown import Sheet
from engine.play import catalogue

ODD_NAME = "<b>Grüße</b> {0} %s 日本語 שלום"


def test_keys_mouse_and_pad_each_reach_the_level_menu_and_come_back(newcomer):
    ways = [
        (lambda: newcomer.press("DOWN RETURN"), lambda: newcomer.press("ESCAPE UP")),
        (lambda: newcomer.buttons("DPAD_DOWN A"), lambda: newcomer.buttons("B")),
        (lambda: newcomer.choose("Levels"), lambda: newcomer.click((36, 36))),
    ]
    for there, back in ways:
        there()
        assert newcomer.at == "Levels"
        back()
        assert newcomer.at == "Title"


def test_keys_that_arrive_in_one_frame_all_count(newcomer):
    for name in ("DOWN", "DOWN", "UP", "RETURN"):
        newcomer.key(pygame.KEYDOWN, name)
        newcomer.key(pygame.KEYUP, name)
    newcomer.wait(5)
    assert newcomer.at == "Levels"


def test_a_menu_left_open_a_pause_and_a_hidden_window_draw_nothing(driver):
    def draws():
        driver.wait(6, 0.1)
        frames = driver.app.frames
        driver.wait(20, 0.1)
        return driver.app.frames - frames

    driver.press("A")
    driver.send(pygame.WINDOWMINIMIZED)
    assert draws() == 0
    driver.send(pygame.WINDOWRESTORED)
    for key in ("ESCAPE", "F1"):
        driver.press(key)
        assert draws() == 0


def test_five_hundred_levels_are_read_only_as_they_scroll_into_sight(newcomer, home, monkeypatch):
    for number in range(500):
        write_level(home / "levels" / f"{number:03}.toml", f"Mine {number}")
    read, read_level = [], catalogue.read_level
    monkeypatch.setattr(catalogue, "read_level", lambda path: read.append(path) or read_level(path))
    newcomer.choose("Levels")
    newcomer.choose("Your levels")
    newcomer.press("DOWN DOWN DOWN RIGHT RETURN")
    assert newcomer.screen.entry.name == "Mine 10"
    assert len([path for path in read if home in path.parents]) < 20


def test_a_dropped_level_joins_the_menu_and_its_name_stays_text(newcomer, tmp_path):
    newcomer.drop(write_level(tmp_path / "odd.toml", ODD_NAME))
    assert ODD_NAME in newcomer.reads
    newcomer.press("ESCAPE UP RETURN DOWN RETURN")
    newcomer.choose("Your levels")
    assert ODD_NAME in newcomer.reads


@pytest.mark.parametrize(("size", "larger"), [((800, 600), True), ((2100, 600), False), ((3840, 2160), True)])
def test_every_widget_of_every_screen_is_inside_the_window(monkeypatch, trial, size, larger):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title(size) as player:
        app, title = player.app, player.screen
        app.settings.larger_text, app.settings.reduced_motion = larger, True

        def check():
            app.redraw()
            player.wait(1)
            ui = player.screen.ui
            fixed = [area for key, area in ui.focus.places.items() if key[0] not in ui.scrolls]
            assert all(ui.area.contains(area) and area.w > 20 for area in fixed), player.at
            assert all(area.collidelistall(fixed) == [index] for index, area in enumerate(fixed)), player.at

        check()
        for name in ("Levels", "Arcade", "Workshop", "Replays", "Guide", "Wardrobe"):
            app.show([title, app.make(name.lower())])
            check()
        player.drop(trial)
        player.press("ESCAPE")
        check()
        if size[1] < 1000:
            player.press("ESCAPE")
            player.win()
            check()
            player.choose("Watch")
            check()


def test_the_guide_shows_the_manual_and_scrolls(newcomer):
    newcomer.press("F1")
    top = newcomer.reads
    assert "The first minute" in top and "#" not in top and "**" not in top
    newcomer.send(pygame.MOUSEWHEEL, x=0, y=-12)
    assert "The first minute" not in newcomer.reads
    newcomer.press("F1")
    assert newcomer.at == "Title"


def test_html_in_markdown_stays_text(newcomer):
    ui, sheet = newcomer.screen.ui, Area(0, 0, 600, 600)
    Sheet(ui, "a <script>b</script> `<i>`", 600).draw(sheet, sheet)
    assert ui.written[-2:] == ["a <script>b</script>", "<i>"]


def test_an_entry_keeps_what_was_typed_on_enter_and_drops_it_on_escape(newcomer):
    class Form(Screen):
        name = "old"

        def draw(self, ui):
            self.name = ui.entry(Area(10, 10, 300, 40), self.name)

    newcomer.app.push(form := Form(newcomer.app))
    newcomer.wait()
    for end, kept in (("ESCAPE", "old"), ("RETURN", "wasé")):
        newcomer.press("RETURN")
        newcomer.send(pygame.TEXTINPUT, text="wasd")
        newcomer.press("BACKSPACE")
        newcomer.send(pygame.TEXTINPUT, text="é")
        newcomer.press(end)
        assert (form.name, newcomer.screen) == (kept, form)


def test_the_picture_loses_resolution_when_slow_and_regains_it_without_hunting():
    resolution = Resolution()

    def sizes(seconds_a_pixel):
        seen = []
        for _ in range(300):
            seen.append(size := resolution.size((3840, 2160)))
            resolution.record(size[0] * size[1] * seconds_a_pixel, 0.002 * (size[0] < 3840))
        return set(seen[150:])

    assert sizes(4e-9) == {(1920, 1080)}
    assert sizes(1e-9) == {(3840, 2160)}
    resolution.fixed = True
    assert sizes(4e-9) == {(3840, 2160)}


def test_a_scaled_picture_is_smooth_unless_that_is_too_slow():
    for scaling, smooth in ((0.005, True), (0.012, False)):
        resolution = Resolution()
        for _ in range(100):
            width, height = resolution.size((3840, 2160))
            resolution.record(width * height * 4e-9, scaling * (width < 3840))
        assert resolution.smooth is smooth
