"""The settings page. A change takes effect, and is saved, as it is made."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from ...macros.library import GESTURES, portable_name, user_macros
from ..input import Nav, Shortcut
from ..input.meanings import MACROS
from ..settings import GHOSTS, PRACTICE_SPEEDS, SMOOTHING
from ..shell.screen import Screen, Shell
from ..widgets import Area, Ui, style
from .bindings import BindingsScreen

_WIDTH = 900  # points
_SIZES = (800, 600), (1024, 768), (1280, 720), (1600, 900), (1920, 1080), (2560, 1440), (3840, 2160)


class SettingsScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._tabs = {"General": self._general, "Play": self._play, "Access": self._access}
        self._tab = 0
        self._changed = False
        self._macros = list(
            dict.fromkeys(("", *GESTURES, *map(portable_name, user_macros()), *app.settings.macro_slots))
        )

    def update(self, seconds: float) -> None:
        # Not while drawing, since a new size replaces the surface; nor in mid-drag, which would write every frame.
        if self._changed and not self.ui.focus.dragging:
            self._apply()

    def close(self) -> None:
        if self._changed:
            self._apply()

    def draw(self, ui: Ui) -> None:
        labels, before = self.app.controls.labels, deepcopy(self.app.settings)
        hints = [(labels(Nav.LEFT, Nav.RIGHT), "Change"), (labels(Nav.NEXT), "Next page")]
        body = self.page("Settings", hints, width=_WIDTH)
        self._tab = ui.tabs(body.cut_top(style.ROW, 16), list(self._tabs), self._tab)
        tab = list(self._tabs.values())[self._tab]
        explanation = ""
        for words in tab(ui, body):
            if ui.focus.key == next(reversed(ui.focus.places)):
                explanation = words
        ui.paragraph(body.inset(14, 8), explanation, colour=style.MUTED)
        self._changed |= self.app.settings != before

    # Each tab draws its widgets down `body`, and after each one yields the words that explain it.

    def _general(self, ui: Ui, body: Area) -> Iterator[str]:
        settings = self.app.settings
        if ui.button(_row(body), "Keys and gamepad", note="Change…"):
            self.app.push(BindingsScreen(self.app))
        yield "Give any control another key or button, for one player or for two."
        settings.effects_volume = _share(ui, body, "Effects", settings.effects_volume)
        yield "Motors, blocks, goals and menus."
        settings.music_volume = _share(ui, body, "Music", settings.music_volume)
        yield "The tune that plays in the background."
        settings.full_screen = ui.toggle(_row(body), "Full screen", settings.full_screen)
        yield f"{self.app.controls.label(Shortcut.FULL_SCREEN)} does the same, anywhere in the game."
        widest, tallest = self.app.window.largest_size
        sizes = sorted({settings.window_size, *(size for size in _SIZES if size[0] <= widest and size[1] <= tallest)})
        names = [f"{width} × {height}" for width, height in sizes]
        settings.window_size = sizes[ui.choice(_row(body), "Window size", names, sizes.index(settings.window_size))]
        yield "When it is not full screen. You can also drag the window's edges."

    def _play(self, ui: Ui, body: Area) -> Iterator[str]:
        settings, ghosts = self.app.settings, list(GHOSTS)
        settings.ghost = ghosts[ui.choice(_row(body), "Ghost", list(GHOSTS.values()), ghosts.index(settings.ghost))]
        yield "The see-through arm that you race. The proof is the winning run that comes with each level."
        settings.camera_smoothing = _share(ui, body, "Camera smoothing", settings.camera_smoothing, SMOOTHING, 0.01)
        yield "How far a following camera closes on its aim at each step. Low is calm; high keeps up."
        names, slots = [_macro_name(macro) for macro in self._macros], settings.macro_slots
        for slot, shortcut in enumerate(MACROS):
            chosen = ui.choice(_row(body), f"Macro {slot + 1}", names, self._macros.index(slots[slot]))
            slots[slot] = self._macros[chosen]
            yield f"Key {self.app.controls.label(shortcut)} runs it. A run that uses a macro is ranked as a program."

    def _access(self, ui: Ui, body: Area) -> Iterator[str]:
        settings = self.app.settings
        settings.larger_text = ui.toggle(_row(body), "Larger text", settings.larger_text)
        yield "Enlarges every menu and all the text in a level."
        settings.reduced_motion = ui.toggle(_row(body), "Reduced motion", settings.reduced_motion)
        yield "Leaves out the animation that is only for show."
        settings.practice = ui.toggle(_row(body), "Practice", settings.practice)
        yield "Slows the game, and lets you rewind or click where to go. Its times are kept apart from your records."
        settings.practice_speed = _share(ui, body, "Practice speed", settings.practice_speed, PRACTICE_SPEEDS)
        yield "How fast the game runs in Practice."
        settings.steady_aim = ui.toggle(_row(body), "Steady aim in Practice", settings.steady_aim)
        yield "In Practice, a throw's mark does not sway."

    def _apply(self) -> None:
        self._changed = False
        self.app.apply_settings()


def _macro_name(macro: str) -> str:
    return macro.replace("-", " ").capitalize() if macro in GESTURES else Path(macro).stem or "None"


def _row(body: Area) -> Area:
    return body.cut_top(style.ROW, 6)


def _share(
    ui: Ui, body: Area, label: str, value: float, limits: tuple[float, float] = (0.0, 1.0), step: float = 0.05
) -> float:
    return ui.slider(_row(body), label, value, *limits, step=step, shown=f"{value:.0%}")
