"""The level editor: the palette on the left, the scene in the middle, and the forms on the right."""

from collections.abc import Callable
from functools import partial
from math import dist
from pathlib import Path

import pygame

from ... import paths
from ...authoring.draft import LevelDraft
from ...authoring.palette import Offer
from ...authoring.reviewer import Reviewer
from ...play.catalogue import pack_in
from ...saves.drafts import Autosave
from ...saves.replays.replay import Replay
from ...words import counted
from ..editing.following import FileFollower
from ..editing.question import ask
from ..input import Device, Nav, Shortcut
from ..input.keys import Key, letter_of
from ..lab.widgets import LabUi
from ..play.playtest import PlaytestEntry
from ..shell.screen import FULL_RATE, Screen, Shell
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint
from .actions import Actions
from .form import Form
from .inspector import TABS, Inspector
from .marks import REACH, THROW, Marks
from .palette_panel import TILE, PalettePanel
from .pointer import Pointer
from .proof_panel import ProofPanel
from .proving import Prover
from .view import VIEWS, EditorView

_PANEL = style.SHEET
_MARGIN, _BAR, _INSPECTOR, _HELP, _WIDE = 8, 48, 324, 62, 1100  # points; from `_WIDE` on, the palette has three columns
_PANS = {"a": (-1, 0), "d": (1, 0), "w": (0, 1), "s": (0, -1)}
_NUDGES = {"left": (-1, 0, 0), "right": (1, 0, 0), "up": (0, 1, 0), "down": (0, -1, 0)}
_VIEW_KEYS = {str(number): name for number, name in enumerate(VIEWS, 1)}
_BY_POSITION = {*_PANS, "q", "e", *_VIEW_KEYS}  # as in play. Any other letter is the one on the key
_FEW, _REST = 60, 0.12  # more things than this take long to move, so are checked once they rest for these seconds
_MOST_GOALS = 3  # that are listed over the scene
_SCENE = "scene"
_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI


class LevelEditorScreen(Screen):
    guide_page = "Making a level"

    def __init__(self, app: Shell, autosave: Autosave[LevelDraft]) -> None:
        super().__init__(app)
        self.ui: LabUi = LabUi()
        self.autosave, self.draft = autosave, autosave.draft
        self.view, self.reviewer = EditorView(app, self.draft), Reviewer(self.draft)
        self.pointer, self.prover = Pointer(self.draft, self.view, self.ui), Prover(app, autosave)
        self.actions = Actions(self.draft, self.view, self.pointer)
        self._marks = Marks(self.view, self.pointer, self.reviewer)
        self._proof_panel = ProofPanel(self.reviewer, self.prover, self.share)
        self.inspector = Inspector(self.draft, self.actions, Form(app, self.draft, self.ui), self._proof_panel)
        self.palette, self._follower = PalettePanel(self._take), FileFollower(app)
        self._held: set[str] = set()  # the keys that pan
        self._in_scene = True  # the arrow keys move the selection, and not the focus
        self._by_keys = False  # the selection came from the palette with no mouse
        self._checked: object = None  # the last step of a drag that `check` was asked about

    def play(self) -> None:
        self.pointer.cancel()
        self.autosave.update()
        self.prover.refuse_if_faulty()
        level, nowhere = self.draft.level, paths.home() / "from-the-editor" / "level.toml"
        entry = PlaytestEntry(nowhere, held=level.source, level=level, ended=self._won)
        self.app.show([*self.app.screens, self.app.make("level", entry)], fade=False)

    def save(self) -> bool:
        if saved := self.prover.save():
            self.app.toast(f"Saved {self.draft.path}")
        return saved

    def share(self) -> None:
        if self.prover.save() and self.draft.path:
            self.app.open("export", pack_in(self.draft.path.parent), self.draft.path)

    def back(self) -> None:
        if self.pointer.carry:
            self.pointer.cancel()
        elif self.draft.cursor:
            self.draft.cursor = ()
        else:
            self.leave()

    def leave(self) -> None:
        def save_and_leave() -> None:
            if self.save():
                self.app.pop()

        def discard() -> None:
            self.draft.revert()
            self.app.pop()

        if not self.draft.unsaved:
            self.app.pop()
            return
        answers = {"Save": save_and_leave, "Discard": discard, "Keep editing": lambda: None}
        ask(self.app, "Save your changes?", f"{self.draft.name} has changed.", answers)

    def enter(self) -> None:
        self._held.clear()

    def close(self) -> None:
        self.autosave.update()
        self.reviewer.close()

    def rescue(self) -> Path | None:
        self.autosave.update()
        return self.autosave.copy if self.draft.unsaved else None

    def handle(self, event: pygame.Event) -> bool:
        self.pointer.catch_up()
        if event.type == pygame.KEYUP:
            self._held.discard(Key.of(event).plain.name or "")
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        if self.ui.editing:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN or (event.type == pygame.MOUSEBUTTONUP and self.pointer.carry):
            self._by_keys = False
            self._in_scene = self.view.area.collidepoint(event.pos[0] / self.ui.scale, event.pos[1] / self.ui.scale)
        if self.pointer.handle(event):
            return True
        self.view.handle(event, self.ui)
        return event.type == pygame.KEYDOWN and self._press(event)

    def shortcut(self, which: Shortcut) -> None:
        if which in (Shortcut.SHOW_ME, Shortcut.PAUSE) and not self._dragging:
            self.play()
        elif which is Shortcut.CAMERA:
            self.view.look(VIEWS[(VIEWS.index(self.view.name) + 1) % len(VIEWS)])

    def update(self, seconds: float) -> None:
        pointer, reviewer = self.pointer, self.reviewer
        pointer.catch_up()
        right, up = (sum(_PANS[key][axis] for key in self._held) for axis in range(2))
        moving = self.view.update(seconds, right, up)
        if carry := pointer.carry:
            carry.rested += seconds
            due = len(carry.things) <= _FEW or carry.rested > _REST
            if due and carry.readout != self._checked and reviewer.caught_up:
                self._checked = carry.readout
                reviewer.ask_about(carry.table, carry.level.source.arms)
        if reviewer.update(dragging=pointer.carry is not None) or self.palette.waiting:
            self.app.redraw()
        self.frame_rate = FULL_RATE if moving or pointer.busy else 0.0
        if not (pointer.busy or self.ui.focus.dragging):
            self._checked = None
            self._follower.update(self.autosave, seconds)

    def draw(self, ui: Ui) -> None:
        ui, area = self.ui, ui.area.inset(_MARGIN)
        bar, columns = area.cut_top(_BAR, _MARGIN), 3 if area.w > _WIDE else 2
        left, right = area.cut_left(columns * (TILE + 3) + 28, _MARGIN), area.cut_right(_INSPECTOR, _MARGIN)
        self.pointer.catch_up()
        self.view.fit_into(area, ui.area)
        if ui.painted:
            self.view.viewport.draw(ui, self.view.scene.start, self._marks.overlay())
            self._marks.draw(ui)
        ui.touch(area.centred(0, 0), _SCENE)  # so that no widget stays lit once the mouse has left it
        if ui.focus.pending.moved and self.pointer.over_scene and not (ui.editing or ui.focus.dragging):
            ui.focus.key = _SCENE
        panel = ui.panel(right, _PANEL, 10)
        advice = panel.cut_bottom(_HELP, 4)
        self.inspector.draw(ui, panel)
        self.palette.draw(ui, ui.panel(left, _PANEL, 8))
        if words := self.palette.help or self.inspector.help:
            ui.box(advice, style.RAISED, 8)
            ui.paragraph(advice.inset(8, 3), words, 13)
        self._draw_bar(ui, ui.panel(bar, _PANEL, 7))
        self._draw_statuses(ui, area)
        ui.hints(area.cut_bottom(38).inset(12, 0), self._hints(), "centre", style.GLASS)
        self._draw_legend(ui, area)

    @property
    def _dragging(self) -> bool:
        """A thing is under the button, so nothing else may change the level."""
        return self.pointer.busy and not (self.pointer.carry and self.pointer.carry.part)

    def _won(self, run: Replay) -> None:
        self.draft.cursor, self.inspector.tab = (), TABS[-1]
        self.prover.offer(run)

    def _take(self, offer: Offer, by_mouse: bool) -> None:
        self.actions.take(offer, self.palette.colour, by_mouse)
        self.inspector.tab, self._in_scene, self._by_keys = TABS[0], True, not by_mouse

    def _press(self, event: pygame.Event) -> bool:
        command, shift = event.mod & _COMMAND, bool(event.mod & pygame.KMOD_SHIFT)
        position = Key.of(event).plain.name or ""
        if position in _PANS and not command:
            self._held.add(position)
            return True
        key = position if position in _BY_POSITION and not command else letter_of(event) or position
        self._in_scene &= key != "tab"
        action = (self._commands(shift) if command else self._keys(shift)).get(key)
        if action and not self._dragging:
            if self.pointer.carry and key not in (*_VIEW_KEYS, "g"):
                self.pointer.cancel()
            action()
        return action is not None

    def _commands(self, shift: bool) -> dict[str, Callable[[], object]]:
        draft, actions = self.draft, self.actions
        return {
            "z": draft.redo if shift else draft.undo,
            "y": draft.redo,
            "s": self.save,
            "a": actions.select_all,
            "c": actions.copy,
            "x": actions.cut,
            "v": actions.paste,
            "d": partial(actions.duplicate, self.pointer.over_scene),
        }

    def _keys(self, shift: bool) -> dict[str, Callable[[], object]]:
        actions = self.actions
        nudges = _NUDGES if self._in_scene and self.draft.cursor else {}
        return {
            **{key: partial(self.view.look, name) for key, name in _VIEW_KEYS.items()},
            **{key: partial(actions.nudge, *steps) for key, steps in nudges.items()},
            "pageup": partial(actions.nudge, 0, 0, 1),
            "pagedown": partial(actions.nudge, 0, 0, -1),
            "q": partial(actions.turn, 1),
            "e": partial(actions.turn, -1),
            "m": actions.flip if shift else actions.mirror,
            "f": actions.frame,
            "g": lambda: setattr(self.pointer, "snapping", not self.pointer.snapping),
            "delete": actions.delete,
            "backspace": actions.delete,
        }

    def _draw_bar(self, ui: LabUi, bar: Area) -> None:
        draft, pointer, view = self.draft, self.pointer, self.view
        if ui.button(bar.cut_left(34, 6), icon="previous", key="leave"):
            self.leave()
        if ui.button(
            bar.cut_right(104, 12), "Play", keys=self.app.controls.labels(Shortcut.SHOW_ME), size=16, key="play"
        ):
            self.play()
        if ui.button(bar.cut_right(56, 12), "Snap", size=14, selected=pointer.snapping, key="snap"):
            pointer.snapping = not pointer.snapping
        for name, cell in zip(VIEWS, bar.cut_right(216, 12).columns(len(VIEWS), 2), strict=True):
            if ui.button(cell, name, size=14, selected=name == view.name, key=name):
                view.look(name)
        name = ui.entry(bar.cut_left(min(bar.w - 156, 300), 6), draft.table["name"], key="name").strip()
        if name and name != draft.table["name"]:
            draft.edit(draft.table | {"name": name})
        saved = draft.path is not None and not draft.unsaved
        if ui.button(bar.cut_left(70, 6), "Saved" if saved else "Save", size=14, enabled=not saved, key="save"):
            self.save()
        for icon, can, action in (("undo", draft.can_undo, draft.undo), ("redo", draft.can_redo, draft.redo)):
            if ui.button(bar.cut_left(34, 3), icon=icon, size=19, enabled=can, key=icon):
                action()

    def _draw_statuses(self, ui: LabUi, area: Area) -> None:
        """Each leads to the page that says more."""
        row = area.cut_top(28, 6)
        for status in self._proof_panel.statuses():
            width = ui.width(status.brief, 13, bold=True) + 40
            row = row if width <= row.w else area.cut_top(28, 6)
            self._draw_chip(ui, row.cut_left(width, 6), status.brief, status.icon, status.colour, TABS[-1])
        self._draw_goals(ui, area)
        if fault := self.draft.content.fault:
            ui.notice(area.inset(0, 90), f"Not applied until this is mended: {fault.replace('`', '')}", bad=True)

    def _draw_goals(self, ui: LabUi, area: Area) -> None:
        """As a player will read them, with how many blocks each takes. They lead to their form."""
        level = self.draft.level
        for goal in level.goals[:_MOST_GOALS]:
            words = f"{goal.words(level.zones[goal.zone])}: {counted(goal.count, 'block')}"
            chip = area.cut_top(26, 4).cut_left(min(ui.width(words, 13, bold=True) + 40, area.w))
            self._draw_chip(ui, chip, words, "flag", style.ACCENT, TABS[1])

    def _draw_chip(self, ui: LabUi, chip: Area, words: str, icon: str, colour: style.Colour, tab: str) -> None:
        ui.box(chip, style.GLASS)
        if ui.click(chip):
            self.inspector.tab = tab
        ui.icon(chip.cut_left(30, 0), icon, colour, 13)
        ui.text(chip, words, 13, bold=True)

    def _draw_legend(self, ui: LabUi, area: Area) -> None:
        base, ends = self.draft.level.stage.rigs[0].base[1], next(iter(self.reviewer.ranges), ())
        furthest = max((dist(base[:2], end[:2]) for end in ends), default=0.0)
        entries = {"Reach": REACH} | ({f"Throwing range, up to {furthest:.1f} m": THROW} if furthest else {})
        row = area.cut_bottom(24).cut_right(sum(ui.width(words, 13) + 21 for words in entries) + 10)
        ui.box(row, style.GLASS, 8)
        ui.legend(row.inset(8, 0), entries)

    def _hints(self) -> list[Hint]:
        labels, carry = self.app.controls.labels, self.pointer.carry
        if self.app.controls.device is Device.PAD:
            return [(labels(Nav.ACCEPT), "Choose"), (labels(Nav.NEXT), "Next page"), (labels(Shortcut.PAUSE), "Play")]
        if carry:
            placing = [(["Click"], "Drop"), (["Shift"], "Drop more")] if carry.part else []
            return [*placing, (["Esc"], "Cancel"), (["Alt"], "No snap" if self.pointer.snapping else "Snap")]
        turn = [Key.named(key).label for key in "qe"], "Turn"
        if self.draft.cursor and self._by_keys and self._in_scene:
            arrows = labels(Nav.UP, Nav.LEFT, Nav.DOWN, Nav.RIGHT)
            return [(arrows, "Move"), (labels(Nav.BACK), "Done"), turn, (["PgUp", "PgDn"], "Height")]
        if self.draft.cursor:
            return [
                (["Drag"], "Move"),
                turn,
                (["Shift"], "Select more"),
                (["Del"], "Delete"),
                (["F"], "Zoom to"),
            ]
        return [
            (["Right drag"], "Orbit"),
            (["".join(Key.named(key).label for key in "wasd")], "Pan"),
            (["Wheel"], "Zoom"),
            (["Drag"], "Select"),
            (labels(Shortcut.HELP), "Guide"),
        ]
