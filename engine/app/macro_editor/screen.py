"""The macro editor: the steps on the left, the level beside them, and tools over it."""

from collections.abc import Callable
from functools import partial

import pygame

from ...errors import InputError
from ...macros.draft import Draft
from ...macros.library import portable_name, slot_name
from ..editing.following import FileFollower
from ..input import Context, Nav, Shortcut
from ..input.keys import Key, letter_of
from ..input.meanings import MACROS
from ..live import hud, prompts
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, style
from . import timeline, verdict
from .choices import Choice, macros_to_open, steps_to_add
from .edits import Edits
from .form import FIELD, StepForm
from .keys import MacroKeys
from .preview import MacroPreview, State
from .steps import LIST, TOOL, StepList
from .waypoints import Waypoints

_WIDTH, _LESSON_WIDTH = 372, 330  # points
_PANEL = (*style.INK, 235)
_STILL_AFTER = 1.0  # seconds, by which the camera has stopped gliding
_CHOICES, _CHOICE_PITCH = "choices", 34


class EditorScreen(Screen):
    guide_page = "Macros"

    def __init__(self, app: Shell, keys: MacroKeys, record: bool = False) -> None:
        super().__init__(app)
        self.keys, self.level = keys, keys.host.live.level
        self.preview = preview = MacroPreview(self.app, self.level, keys.draft)
        preview.live.viewport.orbit.camera = keys.host.live.viewport.orbit.camera
        self.waypoints, self._edits = Waypoints(preview, self.ui, self._choose), Edits(app, preview)
        self._list, self._form = StepList(preview), StepForm(self.level, self._open_choices)
        self._lesson = verdict.Lesson(self.level, shown=self.is_puzzle)
        self._choices: tuple[str, list[Choice]] | None = None  # a heading and a list, in place of the steps
        self._came_from: object = None  # the field whose choices are open
        self._shown: tuple[int, int, float] | None = None  # the cursor, the rows and the height, as last scrolled to
        self._follower = FileFollower(app)
        self._idle = 0.0  # seconds
        self._in_list = False  # the focus was, in the last frame
        self._refocus, self.ui.focus.key = bool(self.draft.rows), "add" if self.is_puzzle else "record"
        if record:
            self.record()

    @property
    def draft(self) -> Draft:
        return self.preview.draft

    @property
    def is_puzzle(self) -> bool:
        return self.level.file.puzzle is not None

    @property
    def recording(self) -> bool:
        return self.preview.state is State.RECORDING

    @property
    def _slot_name(self) -> str:
        """What a key's slot holds if it runs the draft's file."""
        return slot_name(portable_name(self.draft.path)) if self.draft.path else ""

    def record(self) -> None:
        if self.is_puzzle:
            raise InputError("In a puzzle the keys do not move the arm: add steps instead")
        self._choices = None
        self.preview.record()
        self.context = Context.PLAY

    def race(self) -> None:
        """Plays the level from its start with the draft, for the records."""
        verdicts = self.preview.trials.verdicts
        if self.is_puzzle and self.draft.rows and False in verdicts:
            self.preview.trials.show(case := verdicts.index(False))
            raise InputError(f"It has to win every case, and it does not win case {case + 1} yet")
        if self.draft.rows:
            self.app.pop()
            self.keys.host.restart()
            self.keys.run(self.draft.listing.macro)

    def save(self) -> None:
        if self.keys.save():
            self.app.toast(f"Saved {self.draft.path}")

    def bind(self, slot: int) -> None:
        draft = self.draft
        if not draft.rows:
            raise InputError("Record or add some steps first")
        if not self.keys.save():
            raise InputError("A key needs a macro that is saved")
        self.app.settings.macro_slots[slot] = self._slot_name
        self.app.apply_settings()
        self.app.toast(f"Key {self.app.controls.label(MACROS[slot])} now runs {draft.listing.name}")

    def back(self) -> None:
        if self._choices:
            self._close_choices()
        elif self.preview.state in (State.RUNNING, State.RECORDING) or self.draft.several:
            self._choose(self.draft.cursor, even_recording=True)
            self._focus_on_cursor()
        elif _is_field(self.ui.focus.key) and not self.ui.focus.places[self.ui.focus.key].collidepoint(
            self.ui.focus.pointer
        ):
            self._focus_on_cursor()
        else:
            self.app.pop()

    def close(self) -> None:
        self.keys.autosave.update()

    def handle(self, event: pygame.Event) -> bool:
        live, self._idle = self.preview.live, 0.0
        live.click_to_move = self.recording
        if not self._choices and self.waypoints.dragger.handle(event, self.ui, live.viewport.orbit.camera):
            return True
        live.handle(event, self.ui)
        if event.type != pygame.KEYDOWN or self.ui.editing or self.recording or self._choices:
            return False
        action = self._action_of(event)
        if action:
            action()
        return action is not None

    def shortcut(self, which: Shortcut) -> None:
        if self.recording and which is Shortcut.MARK:
            self.preview.mark()
            self.app.audio.play(Cue.ACCEPT)
        elif self.recording and which is Shortcut.RESTART:
            self.draft.undo()
            self.record()
        elif which in (Shortcut.PAUSE, Shortcut.EDITOR):
            self.back()
        elif which is Shortcut.MARK:
            self.record()
        elif which is Shortcut.SHOW_ME and not self.recording:
            self.preview.run_or_pause()
        elif which.slot is not None and not self.is_puzzle:
            self.bind(which.slot)
        else:
            self.preview.live.viewport.shortcut(which)

    def update(self, seconds: float) -> None:
        self.context = Context.PLAY if self.recording else Context.MENU
        if not (self.ui.focus.dragging or self.waypoints.dragger.hold):  # a drag changes the draft in every frame
            self._follower.update(self.keys.autosave, seconds)
        self.preview.update(seconds)
        self._idle = 0.0 if self.preview.busy or any(self.app.controls.look) else self._idle + seconds
        self.frame_rate = FULL_RATE if self._idle < _STILL_AFTER else 0.0

    def draw(self, ui: Ui) -> None:
        area, lesson = ui.area.inset(12), self._lesson.shown and not self.recording
        orbit = self.preview.live.viewport.orbit
        orbit.covered, orbit.margins = (_WIDTH + 12) / ui.area.w, (0.7 * _LESSON_WIDTH * lesson / ui.area.w, 0.16)
        self.preview.draw(ui, self.waypoints.overlay())
        panel = ui.panel(area.cut_left(_WIDTH, 10), _PANEL, 10)
        if self._choices:
            self._draw_choices(ui, panel, *self._choices)
        else:
            self._draw_macro(ui, panel)
        if self.recording:
            self._draw_recording(ui, area)
            return
        if not self._choices:
            self._draw_tools(ui, area)
        if lesson:
            self._lesson.draw(ui, area.cut_right(min(_LESSON_WIDTH, area.w)), _PANEL)
        for name, value in self.preview.moment.counters.items():
            hud.draw_chip(ui, area, f"{name} = {value}", style.COOL, left=True)

    def _action_of(self, event: pygame.Event) -> Callable[[], object] | None:
        """Keys go by their positions, as those that drive do; but with Ctrl by their letters, as everywhere."""
        draft, edits, preview, key = self.draft, self._edits, self.preview, Key.of(event)
        if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            chords: dict[str | None, Callable[[], object]] = {
                "z": draft.redo if key.shift else draft.undo,
                "y": draft.redo,
                "s": self.save,
                "a": edits.select_all,
                "c": edits.copy,
                "x": edits.cut,
                "v": edits.paste,
                "d": draft.duplicate,
                "up": partial(edits.stretch, -1),
                "down": partial(edits.stretch, 1),
            }
            return chords.get(letter_of(event) or key.plain.name)
        if sign := {"-": -1, "+": 1, "=": 1}.get(getattr(event, "unicode", "")):
            return partial(edits.retime, sign)
        actions: dict[str | None, Callable[[], object]] = {
            "shift+up": partial(draft.shift, -1),
            "shift+down": partial(draft.shift, 1),
            "delete": draft.delete,
            "backspace": draft.delete,
            "minus": partial(edits.retime, -1),
            "equals": partial(edits.retime, 1),
            "i": self._offer_steps,
            "l": draft.loop,
            "n": preview.step,
            "f": preview.next_speed,
            "b": lambda: preview.toggle_breakpoint(draft.cursor),
            "c": lambda: preview.trials.show(preview.trials.case + 1),
            "h": self._lesson.toggle,
            "r": self.race,
        }
        return actions.get(key.name)

    def _choose(self, index: int, even_recording: bool = False) -> None:
        if even_recording or not self.recording:
            self.preview.stop()
            self.draft.choose(index)

    def _focus_on_cursor(self) -> None:
        self._refocus, self._shown = True, None

    def _draw_macro(self, ui: Ui, panel: Area) -> None:
        draft, heading = self.draft, panel.cut_top(36, 6)
        if ui.click(arrow := heading.cut_left(34, 6)):
            self.back()
        ui.icon(arrow, "previous", style.MUTED)
        if self.recording:
            ui.text(heading, draft.listing.name, bold=True)
        else:
            draft.rename(ui.entry(heading, draft.listing.name, key="name"))
            self._draw_clipboard(ui, panel.cut_bottom(TOOL - 4, 4))
            self._draw_edits(ui, panel.cut_bottom(TOOL))
        verdict.draw_outcome(ui, panel, self.preview)
        self._follow_focus(ui, panel.h)
        place = draft.cursor, len(draft.rows), panel.h
        show, self._shown = draft.cursor if place != self._shown else None, place
        if not draft.rows:
            key = self.app.controls.label(Shortcut.MARK)
            advice = f"Drive as usual. Each grab, set-down and throw becomes a step, and {key} adds the pose."
            advice = advice if self.recording else f"Press {key} and drive to record steps, or add them one by one."
            advice = "Add a step, and then set its fields under the picture." if self.is_puzzle else advice
            ui.paragraph(panel.inset(8, 0).move(0, 48), advice, 15, style.MUTED)
        if self._list.draw(ui, panel, show, not self.recording) and not self.recording:
            ui.focus.key = (FIELD, 0) if self._form.fields(draft) and not draft.several else "add"

    def _follow_focus(self, ui: Ui, height: float) -> None:
        """In the list the keys' focus and the chosen step are one, and the focus comes back to where it left."""
        key = ui.focus.key
        row = key[1] if isinstance(key, tuple) and key[0] == LIST else None
        if row is not None and ui.focus.stepped and self._in_list:
            self._choose(row - 1)
        elif row is not None and (ui.focus.stepped or self._shown != (self.draft.cursor, len(self.draft.rows), height)):
            self._focus_on_cursor()
        if self._refocus:
            ui.focus.key, self._refocus = (LIST, self.draft.cursor + 1, 0), False
        self._in_list = row is not None

    def _draw_edits(self, ui: Ui, row: Area) -> None:
        draft = self.draft
        if ui.button(row.cut_left(92, 3), "Add", keys=_labels("i"), size=14, key="add"):
            self._offer_steps()
        if ui.button(row.cut_left(92, 3), "Loop", keys=_labels("l"), size=14, enabled=bool(draft.rows), key="loop"):
            draft.loop()
        tools: tuple[tuple[str, str, bool, Callable[[], object]], ...] = (
            ("up", "up", draft.can_shift(-1), partial(draft.shift, -1)),
            ("down", "down", draft.can_shift(1), partial(draft.shift, 1)),
            ("delete", "cross", draft.step is not None, draft.delete),
            ("undo", "undo", draft.can_undo, draft.undo),
            ("redo", "redo", draft.can_redo, draft.redo),
        )
        for cell, (key, icon, enabled, act) in zip(row.columns(len(tools), 3), tools, strict=True):
            if ui.button(cell, icon=icon, enabled=enabled, size=16, key=key):
                act()

    def _draw_clipboard(self, ui: Ui, row: Area) -> None:
        draft, edits = self.draft, self._edits
        breakpoint_ = partial(self.preview.toggle_breakpoint, draft.cursor)
        tools: dict[str, Callable[[], object]] = {
            "Cut": edits.cut,
            "Copy": edits.copy,
            "Paste": edits.paste,
            "Duplicate": draft.duplicate,
        }
        for label, act in (tools | {"Breakpoint": breakpoint_}).items():
            cell = row.cut_left(row.w if act is breakpoint_ else 22 + 7.2 * len(label), 3)
            if ui.button(cell, label, size=12, enabled=bool(draft.selection) or label == "Paste", key=label.lower()):
                act()

    def _draw_tools(self, ui: Ui, area: Area) -> None:
        """Cuts its bars off the top and the bottom of `area`."""
        keys = {"run": self.app.controls.labels(Shortcut.SHOW_ME), "step": _labels("n"), "speed": _labels("f")}
        self._draw_files(ui, area.cut_top(TOOL + 14, 6))
        timeline.draw_transport(ui, ui.panel(area.cut_bottom(timeline.HEIGHT, 6), _PANEL, 7), self.preview, keys)
        self._form.draw(ui, area, self.draft, _PANEL)

    def _draw_files(self, ui: Ui, strip: Area) -> None:
        draft, slots = self.draft, 0 if self.is_puzzle else len(MACROS)
        bar = ui.panel(strip.cut_left(min(strip.w, 380 + 33 * slots)), _PANEL, 7)
        cells = [bar.cut_right(29, 4) for _ in range(slots)][::-1]
        keyed = bar.w > 340  # there is room for the keys' caps
        first, race = (bar.cut_left(share * bar.w, 4) for share in (0.32, 0.4))
        if self.is_puzzle:
            if ui.button(
                first, "Lesson", keys=_labels("h") * keyed, size=14, selected=self._lesson.shown, key="lesson"
            ):
                self._lesson.toggle()
        elif ui.button(first, "Record", keys=self.app.controls.labels(Shortcut.MARK) * keyed, size=14, key="record"):
            self.record()
        ready = self.is_puzzle and all(self.preview.trials.verdicts)
        if ui.button(
            race, "Race", keys=_labels("r") * keyed, size=14, enabled=bool(draft.rows), selected=ready, key="race"
        ):
            self.race()
        opening, saving = bar.columns(2, 4)
        if ui.button(opening, "Open", size=14, key="open"):
            self._open_choices("Open", macros_to_open(self.keys))
        saved = draft.path and not draft.unsaved
        if ui.button(saving, "Saved" if saved else "Save", size=14, enabled=draft.unsaved, key="save"):
            self.save()
        name = self._slot_name
        for slot, cell in enumerate(cells):
            bound = bool(name) and self.app.settings.macro_slots[slot] == name
            if ui.button(cell, str(slot + 1), size=14, selected=bound, key=f"slot {slot}"):
                self.bind(slot)

    def _draw_recording(self, ui: Ui, area: Area) -> None:
        live, labels = self.preview.live, self.app.controls.labels
        own = [(labels(Shortcut.MARK), "Mark the pose"), (labels(Shortcut.PAUSE), "Finish")]
        hints = [*own, (labels(Shortcut.RESTART), "Undo"), *prompts.status_hints(live)]
        ui.hints(area.cut_top(42), hints, "centre", style.GLASS)
        won = live.run.won_at is not None
        state = "That wins" if won else f"That fails: {live.run.result.failure}" if live.run.result else "● Recording"
        hud.draw_chip(ui, area, state, style.GOOD if won else style.BAD)
        ui.hints(area.cut_bottom(42), prompts.driving_hints(live), "centre", style.GLASS)
        if fault := live.guides.fault:
            prompts.draw_fault(ui, area, fault.reason)

    def _offer_steps(self) -> None:
        self._open_choices("Add a step", steps_to_add(self.draft, self.level))

    def _open_choices(self, heading: str, choices: list[Choice], first: int = 0) -> None:
        self.preview.stop()
        self._choices, self._came_from = (heading, choices), self.ui.focus.key if _is_field(self.ui.focus.key) else None
        self._came_from = None if heading == "Add a step" else self._came_from
        self.ui.focus.key, self.ui.scrolls[_CHOICES] = (_CHOICES, first, 0), max(first - 5, 0) * _CHOICE_PITCH

    def _close_choices(self) -> None:
        self._choices = None
        if self._came_from:
            self.ui.focus.key = self._came_from
        else:
            self._focus_on_cursor()

    def _draw_choices(self, ui: Ui, panel: Area, heading: str, choices: list[Choice]) -> None:
        top = panel.cut_top(36, 6)
        if ui.click(arrow := top.cut_left(34, 10)):
            self._close_choices()
        ui.icon(arrow, "previous", style.MUTED)
        ui.text(top, heading, style.LARGE, bold=True)
        ui.hints(panel.cut_bottom(28), [(self.app.controls.labels(Nav.BACK), "Back")])
        for index, cell in ui.rows(panel, _CHOICES, len(choices), _CHOICE_PITCH - 3, 3):
            if ui.button(cell, choices[index].label, note=choices[index].note, size=15, align="left"):
                self._close_choices()
                choices[index].take()
                self.preview.draft = self.keys.draft


def _labels(position: str) -> list[str]:
    return [Key.named(position).label]


def _is_field(key: object) -> bool:
    return key == "line" or (isinstance(key, tuple) and key[0] == FIELD)
