"""The pages on which keys and a gamepad's buttons are rebound."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import pygame

from ...control.actions import Action
from ..input import Context, Controls, Nav, Shortcut
from ..input.bindings import CONTROLS, GROUPS, PAIR_SHORTCUTS, SHIFT, Bindings
from ..input.buttons import USUAL
from ..input.keys import Key
from ..input.meanings import Bindable
from ..input.pads import button_of
from ..shell.screen import Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, style

_WIDTH = 900  # points
_ROWS = 6
_ESCAPE = Key.named("escape")
_MOUSE = pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP
_PATIENCE = 5.0  # seconds that it waits for a button. Every one can be chosen, so none is left to back out with


class Slot(NamedTuple):
    """A control that can be rebound."""

    bindings: Bindings | None  # None: the pad's
    meaning: Bindable

    @property
    def title(self) -> str:
        title = (self.bindings.controls if self.bindings else CONTROLS)[self.meaning].title
        return title if self.bindings else title.partition(",")[0]

    @property
    def words(self) -> str:
        seat = self.bindings.seat if self.bindings else None
        return f"“{self.title}”" if seat is None else f"player {seat + 1}'s “{self.title}”"

    @property
    def widget(self) -> str:
        return f"control {self.words if self.bindings else self.meaning.name}"


def clashes(controls: Controls, slot: Slot) -> list[Slot]:
    """The others that share its key, among those that are in use together."""
    own, meaning = slot
    if own is None or own.seat is None:
        return [Slot(own, other) for other in own.clashes(meaning)] if own else []
    key = own.key(meaning)
    others = [Slot(keys, other) for keys in controls.shared_bindings for other in keys.meanings(key)]
    others += [Slot(controls.bindings, other) for other in PAIR_SHORTCUTS if controls.bindings.key(other) == key]
    return [other for other in others if other != slot]


class BindingsScreen(Screen):
    def __init__(self, app: Shell, page: str = "Move") -> None:
        super().__init__(app)
        controls = app.controls
        self._pages = {name: [Slot(controls.bindings, meaning) for meaning in group] for name, group in GROUPS.items()}
        self._pages["Gamepad"] = [Slot(None, meaning) for meaning in CONTROLS if meaning in USUAL]
        for seat, keys in enumerate(controls.shared_bindings, 1):
            self._pages[f"Player {seat}"] = [Slot(keys, meaning) for meaning in keys.controls]
        self._tab = list(self._pages).index(page)
        self._asking: Slot | None = None  # the control that the next key is for
        self._waited = 0.0
        self._before_reset: list[dict[str, str]] = []

    def handle(self, event: pygame.Event) -> bool:
        if self._asking is None:
            return False
        bindings, meaning = self._asking
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._stop_asking()
        elif not bindings:
            if button := button_of(event):
                self.app.controls.handle(event)  # which must know that a trigger is down, but not act on it
                self.app.controls.buttons.bind(meaning, button)
                self._note_change()
                return True
            if event.type == pygame.KEYDOWN:
                self._stop_asking()
        elif event.type == pygame.KEYDOWN:
            key = Key.of(event)
            if key.plain == _ESCAPE and meaning is not Shortcut.PAUSE:
                self._stop_asking()
            elif key != SHIFT or isinstance(meaning, Action):  # for a shortcut, Shift may begin a pair
                bindings.bind(meaning, key)
                self._note_change()
        elif event.type == pygame.KEYUP and Key.of(event) == SHIFT:
            bindings.bind(meaning, SHIFT)
            self._note_change()
        return event.type in (pygame.KEYDOWN, *_MOUSE)

    def update(self, seconds: float) -> None:
        self._waited += seconds
        if self._asking and not self._asking.bindings and self._waited > _PATIENCE:
            self._stop_asking()
            self.app.redraw()

    def draw(self, ui: Ui) -> None:
        if self._asking is not None:
            nav, ui.focus.pending.nav, ui.focus.key = ui.focus.pending.nav, None, self._asking.widget
            if nav is Nav.BACK:
                self._stop_asking()
        body = self.page("Keys and gamepad", [(self.app.controls.labels(Nav.NEXT), "Next page")], width=_WIDTH)
        clashing = {slot: self._clashes(slot) for slots in self._pages.values() for slot in slots}
        names = [f"{name} (!)" if any(map(clashing.get, slots)) else name for name, slots in self._pages.items()]
        self._tab = ui.tabs(body.cut_top(style.ROW, 16), names, self._tab)
        grid, slots = body.cut_top(_ROWS * (style.ROW + 6)), list(self._pages.values())[self._tab]
        for slot, cell in zip(slots, _cells(grid, len(slots)), strict=True):
            self._draw_control(ui, cell, slot, bool(clashing[slot]))
        self._draw_reset(ui, body.cut_right(180, 16).cut_top(style.ROW))
        words, colour = self._status(slots[0], [slot for slot, others in clashing.items() if others])
        ui.paragraph(body.inset(14, 8), words, colour=colour)

    def _draw_control(self, ui: Ui, cell: Area, slot: Slot, clashing: bool) -> None:
        controls, (bindings, meaning), asking = self.app.controls, slot, slot == self._asking
        label = (
            bindings.key(meaning).label if bindings else controls.any_pad.label(controls.buttons.button(meaning).value)
        )
        note = f"Press a {_noun(slot)}…" if asking else "Clash" if clashing else ""
        size = style.BODY if cell.w > _WIDTH / 3 else 15
        if ui.button(cell, slot.title, keys=[] if asking else [label], note=note, size=size, key=slot.widget):
            self._asking, self._waited, self.context = slot, 0.0, Context.REBINDING
        if clashing:
            ui.box(cell, style.BAD, line=2)

    def _draw_reset(self, ui: Ui, area: Area) -> None:
        settings, undo = self.app.settings, bool(self._before_reset)
        tables = [settings.keys, settings.buttons, *settings.shared_keys]
        if ui.button(area, "Undo the reset" if undo else "Reset them all", enabled=undo or any(tables), key="reset"):
            restored, self._before_reset = self._before_reset, [] if undo else deepcopy(tables)
            for index, table in enumerate(tables):
                table.clear()
                table.update(restored[index] if undo else {})
            self.app.apply_settings()

    def _status(self, shown: Slot, clashing: list[Slot]) -> tuple[str, style.Colour]:
        if asking := self._asking:
            way_out = "Wait" if not asking.bindings else "Click" if asking.meaning is Shortcut.PAUSE else "Press Esc"
            return f"Press the new {_noun(asking)} for {asking.words}. {way_out} to keep the old one.", style.ACCENT
        if not shown.bindings:
            words = "Left stick: move. Right stick: orbit. Choose a control, then press its new button: the two trade."
            return words, style.MUTED
        if not clashing and shown.bindings.seat is not None:
            return "For two at one keyboard. Choose a control, then press its new key.", style.MUTED
        if not clashing:
            return "Choose a control, then press its new key. The arrows, Enter and Esc always work menus.", style.MUTED
        slot = next((slot for slot in clashing if slot.widget == self.ui.focus.key), clashing[0])
        together = slot, *self._clashes(slot)
        press = max(keys.key(meaning) for keys, meaning in together if keys)  # with Shift, if any
        both = " and ".join(slot.words for slot in together)
        return f"{press.label} is the key of both {both}. Give one of them another key.", style.BAD

    def _clashes(self, slot: Slot) -> list[Slot]:
        return clashes(self.app.controls, slot)

    def _note_change(self) -> None:
        self.app.audio.play(Cue.DENY if self._asking and self._clashes(self._asking) else Cue.ACCEPT)
        self._before_reset = []
        self._stop_asking()
        self.app.apply_settings()

    def _stop_asking(self) -> None:
        if self._asking is not None:
            self.ui.focus.key = self._asking.widget
        self._asking, self.context = None, Context.MENU


def _noun(slot: Slot) -> str:
    return "key" if slot.bindings else "button"


def _cells(grid: Area, count: int) -> Sequence[Area]:
    """Down each column in turn. In two columns, pairs of opposites are kept together."""
    columns = max(2, -(-count // _ROWS))
    rows = min(_ROWS, 2 * -(-count // 4)) if columns == 2 else -(-count // columns)
    return [column.cut_top(style.ROW, 6) for column in grid.columns(columns) for _ in range(rows)][:count]
