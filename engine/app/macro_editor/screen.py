"""The macro editor: the steps on the left, the level beside them, and tools over it."""

from collections.abc import Callable
from functools import partial

import pygame

from ...errors import InputError
from ...macros.draft import Draft
from ...macros.library import portable_name, slot_name
from ...play.medals import clock_text, medal
from ...words import counted, sentence
from ..editing.following import FileFollower
from ..input import Context, Nav, Shortcut
from ..input.meanings import MACROS
from ..live import hud, prompts
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, style
from . import steps
from .choices import Choice, macros_to_open, steps_to_add
from .keys import MacroKeys
from .preview import MacroPreview, State
from .steps import LIST, TOOL

_WIDTH, _TOOLS_WIDTH = 356, 520  # points
_PANEL = (*style.INK, 235)
_STILL_AFTER = 1.0  # seconds, by which the camera has stopped gliding
_CHOICES = "choices"


class EditorScreen(Screen):
    def __init__(self, app: Shell, keys: MacroKeys, record: bool = False) -> None:
        super().__init__(app)
        self.keys, self.level = keys, keys.host.live.level
        self.preview = MacroPreview(self.app, self.level, keys.draft)
        self.preview.live.viewport.orbit.camera = keys.host.live.viewport.orbit.camera
        self._choices: tuple[str, list[Choice]] | None = None  # a heading and a list, in place of the steps
        self._shown: tuple[int, int, float] | None = None  # the cursor, the rows and the height, as last scrolled to
        self._follower = FileFollower(app)
        self._idle = 0.0  # seconds
        self._in_list = False  # the focus was, in the last frame
        self._refocus, self.ui.focus.key = bool(self.draft.rows), "record"
        if record:
            self.record()

    @property
    def draft(self) -> Draft:
        return self.preview.draft

    @property
    def _slot_name(self) -> str:
        """What a key's slot holds if it runs the draft's file."""
        return slot_name(portable_name(self.draft.path)) if self.draft.path else ""

    @property
    def recording(self) -> bool:
        return self.preview.state is State.RECORDING

    def record(self) -> None:
        self._choices = None
        self.preview.record()
        self.context = Context.PLAY

    def race(self) -> None:
        """Plays the level from its start with the draft, for the records."""
        if self.draft.rows:
            self.app.pop()
            self.keys.host.restart()
            self.keys.run(self.draft.listing.macro)

    def save(self) -> None:
        if self.keys.autosave.save():
            self.app.toast(f"Saved {self.draft.path}")

    def bind(self, slot: int) -> None:
        draft = self.draft
        if not draft.rows:
            raise InputError("Record or add some steps first")
        if (draft.unsaved or not draft.path) and not self.keys.autosave.save():
            raise InputError("A key needs a macro that is saved")
        self.app.settings.macro_slots[slot] = self._slot_name
        self.app.apply_settings()
        self.app.toast(f"Key {self.app.controls.label(MACROS[slot])} now runs {draft.listing.name}")

    def back(self) -> None:
        if self._choices:
            self._close_choices()
        elif self.preview.state in (State.RUNNING, State.RECORDING):
            self.preview.stop()
            self._focus_on_cursor()
        else:
            self.app.pop()

    def close(self) -> None:
        self.keys.autosave.update()

    def handle(self, event: pygame.Event) -> bool:
        self._idle, self.preview.live.click_to_move = 0.0, self.recording
        self.preview.live.handle(event, self.ui)
        if event.type != pygame.KEYDOWN or self.ui.editing or self.recording or self._choices:
            return False
        action = self._key_actions(event.mod).get(event.key)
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
        elif which is Shortcut.SHOW_ME:
            self._run_or_stop()
        elif which.slot is not None:
            self.bind(which.slot)
        else:
            self.preview.live.viewport.shortcut(which)

    def update(self, seconds: float) -> None:
        self.context = Context.PLAY if self.recording else Context.MENU
        if not self.ui.focus.dragging:  # a slider changes the draft in every frame
            self._follower.update(self.keys.autosave, seconds)
        self.preview.update(seconds)
        self._idle = 0.0 if self.preview.busy or any(self.app.controls.look) else self._idle + seconds
        self.frame_rate = FULL_RATE if self._idle < _STILL_AFTER else 0.0

    def draw(self, ui: Ui) -> None:
        area = ui.area.inset(12)
        self.preview.live.viewport.orbit.covered = (_WIDTH + 12) / ui.area.w
        self.preview.draw(ui)
        panel = ui.panel(area.cut_left(_WIDTH, 12), _PANEL, 12)
        if self._choices:
            self._draw_choices(ui, panel, *self._choices)
            return
        self._draw_macro(ui, panel)
        if self.recording:
            self._draw_recording(ui, area)
        else:
            self._draw_tools(ui, area)

    def _key_actions(self, modifiers: int) -> dict[int, Callable[[], object]]:
        draft, shift = self.draft, modifiers & pygame.KMOD_SHIFT
        if modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            return {pygame.K_z: draft.redo if shift else draft.undo, pygame.K_y: draft.redo, pygame.K_s: self.save}
        if shift:
            return {pygame.K_UP: partial(draft.shift, -1), pygame.K_DOWN: partial(draft.shift, 1)}
        return {
            pygame.K_DELETE: draft.delete,
            pygame.K_BACKSPACE: draft.delete,
            pygame.K_i: self._offer_steps,
            pygame.K_l: draft.loop,
            pygame.K_n: self.preview.step,
            pygame.K_r: self.race,
            pygame.K_MINUS: partial(steps.retime, self.preview, -1),
            pygame.K_EQUALS: partial(steps.retime, self.preview, 1),
            pygame.K_PLUS: partial(steps.retime, self.preview, 1),
        }

    def _run_or_stop(self) -> None:
        (self.preview.stop if self.preview.state is State.RUNNING else self.preview.run)()

    def _choose(self, index: int) -> None:
        if not self.recording:
            self.preview.stop()
            self.draft.cursor = index

    def _focus_on_cursor(self) -> None:
        self._refocus, self._shown = True, None

    def _draw_macro(self, ui: Ui, panel: Area) -> None:
        draft, heading = self.draft, panel.cut_top(38, 6)
        if ui.click(arrow := heading.cut_left(34, 6)):
            self.back()
        ui.icon(arrow, "previous", style.MUTED)
        if self.recording:
            ui.text(heading, draft.listing.name, bold=True)
        else:
            draft.rename(ui.entry(heading, draft.listing.name, key="name"))
            self._draw_files(ui, panel.cut_bottom(TOOL, 14))
            steps.draw_fields(ui, panel.cut_bottom(steps.FIELDS, 4), self.preview)
            if steps.draw_tools(ui, panel.cut_bottom(TOOL), draft):
                self._offer_steps()
        self._draw_outcome(ui, panel)
        self._follow_focus(ui, panel.h)
        place = draft.cursor, len(draft.rows), panel.h
        show, self._shown = draft.cursor if place != self._shown else None, place
        if not draft.rows:
            key = self.app.controls.label(Shortcut.MARK)
            advice = f"Drive as usual. Each grab, set-down and throw becomes a step, and {key} adds the pose."
            advice = advice if self.recording else f"Press {key} and drive to record steps, or add them one by one."
            ui.paragraph(panel.inset(8, 0).move(0, 48), advice, 15, style.MUTED)
        if (clicked := steps.draw_list(ui, panel, self.preview, show)) is not None:
            if clicked == draft.cursor and not ui.focus.pending.released:  # by a key or a pad: on to its tools
                ui.focus.key = "add"
            self._choose(clicked)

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

    def _draw_outcome(self, ui: Ui, panel: Area) -> None:
        """How the draft will end, before it is run."""
        dry_run, count = self.preview.dry_run, len(self.draft.rows)
        if dry_run.problem:
            text = sentence(dry_run.problem)
            area = panel.cut_bottom(min(ui.height(text, panel.w - 20, 14), 100) + 14)
            ui.box(area, (*style.BAD, 50), 8)
            ui.paragraph(area.inset(10, 7), text, 14)
        line = panel.cut_top(26, 6).inset(6, 0)
        ui.text(line, counted(count, "step"), 15, style.MUTED)
        if dry_run.won_at is not None:
            if earned := medal(self.level.file.medals, dry_run.won_at):
                ui.medal(line.cut_right(20, 6), earned, 20)
            ui.text(line, f"Wins in {clock_text(dry_run.won_at)}", 15, style.GOOD, bold=True, align="right")
        elif count and dry_run.done and not dry_run.problem:
            verdict = f"{clock_text(dry_run.length)} s" + ", no win yet" * bool(self.level.goals)
            ui.text(line, verdict, 15, style.MUTED, align="right")

    def _draw_files(self, ui: Ui, row: Area) -> None:
        draft, slots = self.draft, row.cut_right(4 * 33).columns(4, 3)
        opening, saving = row.columns(2, 4)
        if ui.button(opening, "Open", size=14, key="open"):
            self._open_choices("Open", macros_to_open(self.keys))
        saved = draft.path and not draft.unsaved
        if ui.button(saving, "Saved" if saved else "Save", size=14, enabled=draft.unsaved, key="save"):
            self.save()
        name = self._slot_name
        for slot, cell in enumerate(slots):
            bound = bool(name) and self.app.settings.macro_slots[slot] == name
            if ui.button(cell, str(slot + 1), size=14, selected=bound, key=f"slot {slot}"):
                self.bind(slot)

    def _draw_tools(self, ui: Ui, whole: Area) -> None:
        preview, labels, some = self.preview, self.app.controls.labels, bool(self.draft.rows)
        area = whole.centred(min(whole.w, _TOOLS_WIDTH), whole.h)
        bar = ui.panel(area.cut_top(TOOL + 18), _PANEL, 8)
        record, (run, step, race) = bar.cut_left(0.28 * bar.w, 4), bar.columns(3, 4)
        if ui.button(record, "Record", keys=labels(Shortcut.MARK), size=14, key="record"):
            self.record()
        running = "Stop" if preview.state is State.RUNNING else "Run"
        if ui.button(run, running, keys=labels(Shortcut.SHOW_ME), size=14, enabled=some, key="run"):
            self._run_or_stop()
        if ui.button(step, "Step", keys=["N"], size=14, enabled=some, key="step"):
            preview.step()
        if ui.button(race, "Race", keys=["R"], size=14, enabled=some, key="race"):
            self.race()
        if preview.state is not State.STILL:
            run_so_far = preview.live.run
            won = run_so_far.won_at is not None
            hud.draw_chip(ui, area, clock_text(run_so_far.clock), style.GOOD if won else style.TEXT)
        hints = [(["1–4"], "Put on a key"), (["−", "+"], "Time"), (["Shift", "Up", "Down"], "Reorder")]
        ui.hints(
            whole.cut_bottom(42), [*hints, (["I"], "Add"), (["L"], "Loop"), (["Del"], "Delete")], "centre", style.GLASS
        )

    def _draw_recording(self, ui: Ui, area: Area) -> None:
        live, labels = self.preview.live, self.app.controls.labels
        own = [(labels(Shortcut.MARK), "Mark the pose"), (labels(Shortcut.PAUSE), "Finish")]
        ui.hints(
            area.cut_top(42),
            [*own, (labels(Shortcut.RESTART), "Undo"), *prompts.status_hints(live)],
            "centre",
            style.GLASS,
        )
        won = live.run.won_at is not None
        state = "That wins" if won else f"That fails: {live.run.result.failure}" if live.run.result else "● Recording"
        hud.draw_chip(ui, area, state, style.GOOD if won else style.BAD)
        ui.hints(area.cut_bottom(42), prompts.driving_hints(live), "centre", style.GLASS)
        if fault := live.guides.fault:
            prompts.draw_fault(ui, area, fault.reason)

    def _offer_steps(self) -> None:
        self._open_choices("Add a step", steps_to_add(self.preview))

    def _open_choices(self, heading: str, choices: list[Choice]) -> None:
        self.preview.stop()
        self._choices, self.ui.focus.key, self.ui.scrolls[_CHOICES] = (heading, choices), (_CHOICES, 0, 0), 0.0

    def _close_choices(self) -> None:
        self._choices = None
        self._focus_on_cursor()

    def _draw_choices(self, ui: Ui, panel: Area, heading: str, choices: list[Choice]) -> None:
        top = panel.cut_top(38, 6)
        if ui.click(arrow := top.cut_left(34, 10)):
            self._close_choices()
        ui.icon(arrow, "previous", style.MUTED)
        ui.text(top, heading, style.LARGE, bold=True)
        ui.hints(panel.cut_bottom(28), [(self.app.controls.labels(Nav.BACK), "Back")])
        for index, cell in ui.rows(panel, _CHOICES, len(choices), 38, 4):
            if ui.button(cell, choices[index].label, note=choices[index].note, size=16, align="left"):
                choices[index].take()
                self.preview.draft = self.keys.draft
                self._close_choices()
