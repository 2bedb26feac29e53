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
from ..live import hud
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, style
from . import bars, verdict
from .choices import Choice, macros_to_open, steps_to_add
from .edits import Edits
from .form import FIELD, StepForm
from .keys import MacroKeys
from .preview import MacroPreview, State
from .steps import LIST, TOOL, StepList
from .waypoints import Waypoints

_WIDTH, _LESSON_WIDTH = 372, 330  # points
_MOST_ASIDE = 0.28  # of the width, that the picture gives up to the lesson: more would leave it too small
_STILL_AFTER = 1.0  # seconds, by which the camera has stopped gliding
_CHOICES, _CHOICE_PITCH = "choices", 34


class EditorScreen(Screen):
    guide_page = "Macros"

    def __init__(self, app: Shell, keys: MacroKeys, record: bool = False) -> None:
        super().__init__(app)
        self.keys, self.level = keys, keys.host.live.level
        self.preview = preview = MacroPreview(self.app, self.level, keys.draft)
        preview.live.viewport.orbit.camera = keys.host.live.viewport.orbit.camera
        self.waypoints, self.edits = Waypoints(preview, self.ui, self._choose), Edits(app, preview)
        self._list, self._form = StepList(preview), StepForm(self.level, self._open_choices)
        self.lesson = verdict.Lesson(self.level, shown=self.is_puzzle)
        self._choices: tuple[str, list[Choice]] | None = None  # a heading and a list, in place of the steps
        self._first: int | None = None  # the choice that takes the focus, once they are drawn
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
    def slot_name(self) -> str:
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
        self.app.settings.macro_slots[slot] = self.slot_name
        self.app.apply_settings()
        self.app.toast(f"Key {self.app.controls.label(MACROS[slot])} now runs {draft.listing.name}")

    def back(self) -> None:
        if self._choices:
            self._close_choices()
        elif self.preview.state in (State.RUNNING, State.RECORDING) or self.draft.several:
            self._choose(self.draft.cursor, even_recording=True)
            self._focus_on_cursor()
        elif _is_field(self.ui.focus.key):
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
        area, lesson = ui.area.inset(12), self.lesson.shown and not self.recording
        orbit = self.preview.live.viewport.orbit
        aside = min((_LESSON_WIDTH + 12) / ui.area.w, _MOST_ASIDE) * lesson
        orbit.covered, orbit.margins = (_WIDTH + 12) / ui.area.w, (aside, 0.16)
        self.preview.draw(ui, self.waypoints.overlay())
        panel = ui.panel(area.cut_left(_WIDTH, 10), bars.PANEL, 10)
        if self._choices:
            self._draw_choices(ui, panel, *self._choices)
        else:
            self._draw_macro(ui, panel)
        if self.recording:
            bars.draw_recording(ui, area, self)
            return
        if not self._choices:
            bars.draw_tools(ui, area, self)
            self._form.draw(ui, area, self.draft, bars.PANEL)
            if _is_field(ui.focus.key) and ui.focus.key not in ui.focus.places:  # an undo or a reload has taken it
                self._focus_on_cursor()
        if lesson:
            self.lesson.draw(ui, area.cut_right(min(_LESSON_WIDTH, area.w)), bars.PANEL)
        for name, value in self.preview.moment.counters.items():
            hud.draw_chip(ui, area, f"{name} = {value}", style.COOL, left=True)

    def _action_of(self, event: pygame.Event) -> Callable[[], object] | None:
        """Keys go by their positions, as those that drive do; but with Ctrl by their letters, as everywhere."""
        draft, edits, preview, key = self.draft, self.edits, self.preview, Key.of(event)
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
            "i": self.offer_steps,
            "l": edits.loop,
            "n": preview.step,
            "f": preview.next_speed,
            "b": lambda: preview.toggle_breakpoint(draft.cursor),
            "c": lambda: preview.trials.show(preview.trials.case + 1),
            "h": self.lesson.toggle,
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
            bars.draw_clipboard(ui, panel.cut_bottom(TOOL - 4, 4), self)
            bars.draw_edits(ui, panel.cut_bottom(TOOL), self)
        verdict.draw_outcome(ui, panel, self.preview)
        self._follow_focus(ui, panel.h)
        place = draft.cursor, len(draft.rows), panel.h
        show, self._shown = draft.cursor if place != self._shown else None, place
        if not draft.rows:
            key = self.app.controls.label(Shortcut.MARK)
            advice = f"Drive as usual. Each grab, set-down and throw becomes a step, and {key} adds the pose."
            advice = advice if self.recording else f"Press {key} and drive to record steps, or add them one by one."
            if self.is_puzzle:
                key = self.app.controls.label(Nav.ACCEPT)
                advice = f"Add a step. Its fields will be under the picture: click one, or press {key}."
            ui.paragraph(panel.inset(8, 0).move(0, 48), advice, 15, style.MUTED)
        if self._list.draw(ui, panel, show, not self.recording) and not self.recording:
            ui.focus.key = (FIELD, 0) if self._form.fields(draft) else "add"

    def _follow_focus(self, ui: Ui, height: float) -> None:
        """In the list the keys' focus and the chosen step are one, and the focus comes back to where it left."""
        key = ui.focus.key
        row = key[1] if isinstance(key, tuple) and key[0] == LIST else None
        if row is not None and ui.focus.stepped and self._in_list:
            self._choose(row - 1)
        elif row is not None and (ui.focus.stepped or self._shown != (self.draft.cursor, len(self.draft.rows), height)):
            self._focus_on_cursor()
        self._in_list = self._refocus or row is not None
        if self._refocus:
            ui.focus.key, self._refocus = (LIST, self.draft.cursor + 1, 0), False

    def offer_steps(self) -> None:
        self._open_choices("Add a step", steps_to_add(self.draft, self.level))

    def offer_macros(self) -> None:
        self._open_choices("Open", macros_to_open(self.keys))

    def _open_choices(self, heading: str, choices: list[Choice], first: int = 0) -> None:
        self.preview.stop()
        self._choices, self._came_from = (heading, choices), self.ui.focus.key if _is_field(self.ui.focus.key) else None
        self._came_from = None if heading == "Add a step" else self._came_from
        self._first, self.ui.scrolls[_CHOICES] = first, max(first - 5, 0) * _CHOICE_PITCH

    def _close_choices(self) -> None:
        self._choices = None
        if self._came_from:
            self.ui.focus.key = self._came_from
        else:
            self._focus_on_cursor()

    def _draw_choices(self, ui: Ui, panel: Area, heading: str, choices: list[Choice]) -> None:
        if self._first is not None:
            ui.focus.key, self._first = (_CHOICES, self._first, 0), None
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


def _is_field(key: object) -> bool:
    return key == "line" or (isinstance(key, tuple) and key[0] == FIELD)
