"""The page on which both players try their controls before the start."""

from collections.abc import Callable
from itertools import combinations

import pygame

from ...control.actions import MOVE_KEYS, NOTHING, Action
from ..input import PlayerControls, Shortcut
from ..input.bindings import SEAT_CONTROLS
from ..menus.bindings import BindingsScreen, Slot, clashes
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint
from .hud import SEAT_COLOURS, draw_badge
from .run import seat_names, seat_people

_SHOWN = Action.FORWARD, Action.BACK, Action.LEFT, Action.RIGHT, Action.GRIP, Action.THROW, Action.UP, Action.DOWN
# What each of two at one keyboard holds at once. A cheap keyboard drops a key when three others share its wires.
CHORDS = (
    (Action.FORWARD | Action.RIGHT, Action.FORWARD | Action.LEFT),
    (Action.BACK | Action.LEFT, Action.BACK | Action.RIGHT),
    (Action.THROW | Action.RIGHT, Action.THROW | Action.LEFT),
    (Action.GRIP | Action.FORWARD, Action.GRIP | Action.FORWARD),
)
_READY = 0.8  # seconds for which both hold the grip key
_DROPPED = 1.2  # seconds for which only a part of a chord has come through, before a dropped key is suspected
_PUSHED = 0.3  # of a stick's travel


class ControlsTestScreen(Screen):
    guide_page = "Two players"

    def __init__(self, app: Shell, start: Callable[[], Screen]) -> None:
        super().__init__(app)
        self._start, self.frame_rate = start, FULL_RATE
        self.enter()

    def enter(self) -> None:
        self.context = seat_people(self.app)
        self._players = self.app.controls.pair
        self._held, self._tried = [NOTHING, NOTHING], [NOTHING, NOTHING]
        self._chords = [] if any(player.needs_pad for player in self._players) else list(CHORDS)
        self._passed = 0  # chords
        self._ready = self._short = 0.0  # seconds

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.WINDOWFOCUSLOST:  # which would pause a level, but is no reason to leave this page
            self.app.controls.handle(event)
        return event.type == pygame.WINDOWFOCUSLOST

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.PAUSE:
            self.back()
        elif which is Shortcut.RESTART:
            self._change_controls()

    def update(self, seconds: float) -> None:
        before, self._held = self._held, [_held(player) for player in self._players]
        self._tried = [tried | held for tried, held in zip(self._tried, self._held, strict=True)]
        missing = self._missing()
        self._short = self._short + seconds if self._held == before and self._is_suspect(missing) else 0.0
        if self._passed < len(self._chords) and not missing:
            self._passed += 1
            self.app.audio.play(Cue.ACCEPT)
        self._ready = self._ready + seconds if self._held == [Action.GRIP] * 2 else 0.0
        if self._ready > _READY:
            self.app.replace(self._start())

    def _missing(self) -> list[tuple[int, Action]]:
        """The keys of the chord being tried that are not seen to be down, each with its seat."""
        chord = self._chords[self._passed] if self._passed < len(self._chords) else ()
        return [(seat, action) for seat, keys in enumerate(chord) for action in keys & ~self._held[seat]]

    def _is_suspect(self, missing: list[tuple[int, Action]]) -> bool:
        """Two keys always get through. With no more than that, it may be just one player who has begun."""
        return len(missing) == 1 or (len(missing) == 2 and all(self._held) and self._held != [Action.GRIP] * 2)

    def draw(self, ui: Ui) -> None:
        body = self.page("Test your controls", width=980)
        change = body.cut_bottom(style.ROW)
        start = change.cut_left(0.62 * change.w)
        if ui.click(change):
            self._change_controls()
        ui.hints(change, [(self.app.controls.labels(Shortcut.RESTART), "Change keys or buttons")], "centre")
        if ui.click(start):
            self.app.replace(self._start())
        self._draw_start(ui, start)
        advice = body.cut_bottom(150)
        for seat, card in enumerate(body.columns(2, 16)):
            self._draw_player(ui, card, seat)
        self._draw_advice(ui, advice)

    def page_hints(self) -> list[Hint]:
        return [(self.app.controls.labels(Shortcut.PAUSE), "Back")]

    def _draw_start(self, ui: Ui, button: Area) -> None:
        """Lit like any screen's first choice, so that nobody takes the tests for the only way on."""
        ui.box(button, style.ACCENT)
        if self._ready:
            ui.box(button.copy().cut_left(button.w * min(self._ready / _READY, 1.0)), style.GOOD)
        words, keys = "To start, each hold", [player.labels(Action.GRIP) for player in self._players]
        row = button.centred(ui.width(words, bold=True) + sum(map(ui.keycaps_width, keys)) + 24, button.h)
        row.cut_left(ui.text(row, words, colour=style.INK, bold=True), 12)
        for labels in keys:
            row.cut_left(ui.keycaps(row, labels), 6)

    def _draw_player(self, ui: Ui, card: Area, seat: int) -> None:
        player, colour = self._players[seat], SEAT_COLOURS[seat]
        ui.box(card, style.RAISED, 14)
        ui.box(card, colour, 14, line=2)
        inside = card.inset(16, 12)
        heading = inside.cut_top(34)
        draw_badge(ui, heading.cut_left(30), seat)
        ui.text(heading, seat_names(self.app.settings)[seat], style.LARGE, colour, bold=True)
        ui.text(heading, "Gamepad" if player.needs_pad else "Keyboard", 15, style.MUTED, align="right")
        if player.needs_pad and not player.pad:
            ui.text(inside, "Press a button on your gamepad", style.LARGE, bold=True, align="centre")
            return
        height = inside.h / len(_SHOWN)
        for action in _SHOWN:
            row, labels, held = inside.cut_top(height, 0), player.labels(action), action in self._held[seat]
            tick = row.cut_left(20)
            if action in self._tried[seat]:
                ui.icon(tick, "tick", style.GOOD)
            ui.keycaps(row.cut_right(ui.keycaps_width(labels)), labels, colour if held else style.MUTED)
            ui.text(row, SEAT_CONTROLS[seat][action].title, colour=colour if held else style.TEXT)

    def _draw_advice(self, ui: Ui, area: Area) -> None:
        inside = ui.panel(area, style.RAISED)
        if not self._chords:
            words = "Try each control, and it lights up. Nobody ever needs to hold more than two at once."
            ui.paragraph(inside, words, colour=style.MUTED)
        elif clash := self._clash():
            ui.paragraph(inside, f"{clash} Change one of them before you start.", colour=style.BAD)
        elif self._passed == len(self._chords):
            ui.text(inside, "This keyboard passed all four tests", style.LARGE, style.GOOD, bold=True, align="centre")
        else:
            self._draw_chord(ui, inside)

    def _draw_chord(self, ui: Ui, area: Area) -> None:
        count = f"{self._passed + 1} of {len(self._chords)}"
        words = f"Keyboard test {count}, if you like: hold these four keys together"
        ui.text(area.cut_top(26, 6), words, bold=True, align="centre")
        keys = [(seat, action) for seat, chord in enumerate(self._chords[self._passed]) for action in chord]
        labels, missing = {key: self._players[key[0]].label(key[1]) for key in keys}, self._missing()
        row = area.cut_top(32, 8).centred(ui.keycaps_width(list(labels.values())) + 40, 32)
        for key, label in labels.items():
            row.cut_left(ui.keycaps(row, [label], style.MUTED if key in missing else SEAT_COLOURS[key[0]]), 10)
        if self._short > _DROPPED:
            dropped = " and ".join(labels[key] for key in missing)
            words = f"If you are holding {dropped} too, your keyboard drops it. Choose other keys, or use a gamepad."
            ui.paragraph(area, words, colour=style.BAD, bold=True, align="centre")
        else:
            words = "Some keyboards drop a key when several are held. In play, each of you holds two at most."
            ui.paragraph(area, words, 15, style.MUTED, align="centre")

    def _clash(self) -> str:
        controls = self.app.controls
        for slot in (Slot(keys, meaning) for keys in controls.shared_bindings for meaning in keys.controls):
            for one, other in combinations((slot, *clashes(controls, slot)), 2):
                return f"One key is both {one.words} and {other.words}."
        return ""

    def _change_controls(self) -> None:
        shared, pads = bool(self._chords), all(player.needs_pad for player in self._players)
        self.app.push(BindingsScreen(self.app, "Player 1" if shared else "Gamepad" if pads else "Move"))


def _held(player: PlayerControls) -> Action:
    """With the stick's pushes as keys."""
    held, _, stick = player.tick(0.0)
    for push, (positive, negative) in zip(stick, MOVE_KEYS, strict=True):
        if abs(push) > _PUSHED:
            held |= positive if push > 0.0 else negative
    return held
