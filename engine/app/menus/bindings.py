"""The page on which keys are rebound, and which shows what a gamepad's buttons do."""

from collections.abc import Sequence

import pygame

from ...control.actions import Action
from ..input import Context, Nav, Shortcut
from ..input.bindings import CONTROLS, GROUPS, SHIFT
from ..input.keys import Key
from ..input.meanings import Bindable
from ..shell.screen import Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, style

_WIDTH = 900  # points
_ROWS = 6
_ESCAPE = Key.named("escape")
_MOUSE = pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP


class BindingsScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._bindings = app.controls.bindings
        self._tab = 0
        self._asking: Bindable | None = None  # the control that the next key is for
        self._before_reset: dict[str, str] = {}

    def handle(self, event: pygame.Event) -> bool:
        if self._asking is None:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._stop_asking()
        elif event.type == pygame.KEYDOWN:
            key = Key.of(event)
            if key.plain == _ESCAPE and self._asking is not Shortcut.PAUSE:
                self._stop_asking()
            elif key != SHIFT or isinstance(self._asking, Action):  # for a shortcut, Shift may begin a pair
                self._bind(self._asking, key)
        elif event.type == pygame.KEYUP and Key.of(event) == SHIFT:
            self._bind(self._asking, SHIFT)
        return event.type in (pygame.KEYDOWN, *_MOUSE)

    def draw(self, ui: Ui) -> None:
        if self._asking is not None:
            nav, ui.focus.pending.nav, ui.focus.key = ui.focus.pending.nav, None, _widget(self._asking)
            if nav is Nav.BACK:
                self._stop_asking()
        body = self.page("Keys and gamepad", [(self.app.controls.labels(Nav.NEXT), "Next page")], width=_WIDTH)
        names = [f"{name} (!)" if any(map(self._bindings.clashes, group)) else name for name, group in GROUPS.items()]
        self._tab = ui.tabs(body.cut_top(style.ROW, 16), [*names, "Gamepad"], self._tab)
        grid = body.cut_top(_ROWS * (style.ROW + 6))
        if self._tab == len(GROUPS):
            self._draw_pad(ui, grid, body)
            return
        group = list(list(GROUPS.values())[self._tab])
        for meaning, cell in zip(group, _cells(grid, len(group)), strict=True):
            self._draw_control(ui, cell, meaning)
        self._draw_reset(ui, body.cut_right(180, 16).cut_top(style.ROW))
        words, colour = self._status()
        ui.paragraph(body.inset(14, 8), words, colour=colour)

    def _draw_control(self, ui: Ui, cell: Area, meaning: Bindable) -> None:
        asking, clashes = meaning is self._asking, self._bindings.clashes(meaning)
        keys = [] if asking else [self._bindings.key(meaning).label]
        note = "Press a key…" if asking else "Clash" if clashes else ""
        if ui.button(cell, CONTROLS[meaning].title, keys=keys, note=note, key=_widget(meaning)):
            self._asking, self.context = meaning, Context.REBINDING
        if clashes:
            ui.box(cell, style.BAD, line=2)

    def _draw_reset(self, ui: Ui, area: Area) -> None:
        keys, undo = self.app.settings.keys, bool(self._before_reset)
        if ui.button(area, "Undo the reset" if undo else "Reset all keys", enabled=undo or bool(keys), key="reset"):
            restored, self._before_reset = self._before_reset, dict(keys)
            self._bindings.reset()
            keys.update(restored)
            self.app.apply_settings()

    def _draw_pad(self, ui: Ui, grid: Area, below: Area) -> None:
        rows = self.app.controls.pad_guide()
        for (labels, words), cell in zip(rows, _cells(grid, len(rows)), strict=True):
            inside = cell.inset(14, 0)
            ui.box(cell, style.RAISED, line=1)
            ui.keycaps(inside.cut_right(ui.keycaps_width(labels) - 6), labels)
            ui.text(inside, words)
        words = "Plug one in at any time. In joint mode the triggers turn J3, and the shoulders J6."
        ui.paragraph(below.inset(14, 8), words, colour=style.MUTED)

    def _status(self) -> tuple[str, style.Colour]:
        if self._asking is not None:
            way_out = "Click" if self._asking is Shortcut.PAUSE else "Press Esc"
            return f"Press the new key for {_title(self._asking)}. {way_out} to keep the old one.", style.ACCENT
        clashing = [meaning for meaning in CONTROLS if self._bindings.clashes(meaning)]
        if not clashing:
            return "Choose a control, then press its new key. The arrows, Enter and Esc always work menus.", style.MUTED
        meaning = next((m for m in clashing if _widget(m) == self.ui.focus.key), clashing[0])
        together = meaning, *self._bindings.clashes(meaning)
        press, both = max(map(self._bindings.key, together)), " and ".join(map(_title, together))  # with Shift, if any
        return f"{press.label} is the key of both {both}. Give one of them another key.", style.BAD

    def _bind(self, meaning: Bindable, key: Key) -> None:
        self._bindings.bind(meaning, key)
        self._before_reset = {}
        self._stop_asking()
        self.app.audio.play(Cue.DENY if self._bindings.clashes(meaning) else Cue.ACCEPT)
        self.app.apply_settings()

    def _stop_asking(self) -> None:
        if self._asking is not None:
            self.ui.focus.key = _widget(self._asking)
        self._asking, self.context = None, Context.MENU


def _widget(meaning: Bindable) -> str:
    return f"control {meaning.name}"


def _title(meaning: Bindable) -> str:
    return f"“{CONTROLS[meaning].title}”"


def _cells(grid: Area, count: int) -> Sequence[Area]:
    """Down the left column and then the right, with pairs of opposites kept together."""
    rows = min(_ROWS, 2 * -(-count // 4))
    return [column.cut_top(style.ROW, 6) for column in grid.columns(2) for _ in range(rows)][:count]
