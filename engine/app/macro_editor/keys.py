"""What a screen with a live run needs to have macros: their keys, their chip, and the editor's draft."""

from pathlib import Path
from typing import Protocol

from ...errors import InputError
from ...macros.draft import Draft
from ...macros.library import find_macro
from ...macros.macro_file import Macro, read_macro
from ...macros.program import start_macro
from ...macros.sequencer import Sequencer
from ...saves.drafts import Autosave, left_behind
from ...saves.left_programs import LeftProgram, leave_program, left_program
from ...words import counted
from ..input import Shortcut
from ..live import hud
from ..live.live_run import LiveRun
from ..shell.screen import Shell
from ..widgets import Area, Ui, style
from .words import in_words

_SANDBOX_SLOTS = "wave", "block-wave", "toss", "stack"


class Host(Protocol):
    app: Shell
    live: LiveRun

    def restart(self) -> None: ...


class MacroKeys:
    """The host passes on `shortcut`, `update`, `draw` and `close`."""

    def __init__(self, host: Host) -> None:
        self.host, self.app = host, host.app
        # The draft outlives the editor, so that a race loses nothing. It is blank until the editor is first opened.
        self.autosave = Autosave(self.app.storage, Draft(name=self._level_name), self._level_name)
        self._edited = False
        self._kept = False  # the draft's file is one that was made to keep unsaved work
        self._last_run: Path | None = None
        self._running: Sequencer | None = None
        self._script: object = None
        if left_behind(Draft, self._level_name):
            self.app.toast(f"Your unsaved macro is back: {self.app.controls.label(Shortcut.EDITOR)} opens it")

    @property
    def draft(self) -> Draft:
        return self.autosave.draft

    @property
    def _level_name(self) -> str:
        return self.host.live.level.file.name

    def shortcut(self, which: Shortcut) -> bool:
        """True if the key was one of the macros'."""
        if which.slot is not None:
            self._run_slot(which)
        elif which in (Shortcut.EDITOR, Shortcut.MARK):
            self.edit(record=which is Shortcut.MARK)
        return which.slot is not None or which in (Shortcut.EDITOR, Shortcut.MARK)

    def edit(self, record: bool = False) -> None:
        if not self._edited:
            recovered = any(self.app.storage.read(copy, self.recover) for copy in left_behind(Draft, self._level_name))
            last_run, left = self._last_run, left_program(self._level_name)
            if not (record or recovered) and (last_run or left):
                self._open_first(last_run, left)
            self._edited = True
        self.app.open("macro editor", self, record)

    def _open_first(self, last_run: Path | None, left: LeftProgram | None) -> None:
        """The macro that a key has just run, or else the one that was left here. A broken one is left alone."""
        try:
            self.open(Draft(last_run or (left and left.path)))
            self._kept = bool(left and left.kept and not last_run)
        except InputError as error:
            self.app.toast(str(error), bad=True)

    def open(self, draft: Draft) -> None:
        self.close()
        self.autosave, self._kept = Autosave(self.app.storage, draft, self._level_name), False

    def save(self) -> bool:
        """At the player's wish, after which the file changes only at their wish. True if it is saved."""
        self._kept = False
        return bool(self.draft.path and not self.draft.unsaved) or self.autosave.save()

    def recover(self, copy: Path) -> Draft:
        """Opens the unsaved work that an earlier game left behind. Raises InputError."""
        recovered = Autosave.recover(self.app.storage, copy, self._level_name, Draft)
        self.close()
        self.autosave, self._kept = recovered, False
        return recovered.draft

    def run(self, macro: Macro, arm: int = 0) -> None:
        live = self.host.live
        self._running = start_macro(live.run, live.command_source, macro, arm)
        self._script = live.command_source.script
        live.programs.append(macro)

    def update(self) -> None:
        running = self._running
        if running and self.host.live.command_source.script is not self._script:
            self._running = None
            if running.failed and not self.host.live.run.cases_won:  # it is known to win all the same
                self.app.refuse(f"{running.macro.name} stopped at {running.command_source.refusal}")

    def draw(self, ui: Ui, top: Area) -> None:
        live, running = self.host.live, self._running
        if running and running.index is not None:
            macro = running.macro
            name = f"{macro.name:.30}  ·  " * (macro.name != self._level_name)
            words = f"{name}{running.index + 1} of {len(macro.steps)}"
            hud.draw_chip(ui, top, f"{words}  ·  {in_words(macro.steps[running.index]):.40}", style.ACCENT)
        elif live.run.programmed and live.level.goals:
            steps = sum(len(macro.steps) for macro in live.programs)
            hud.draw_chip(ui, top, f"Program run  ·  {counted(steps, 'step')}", style.ACCENT)

    def close(self) -> None:
        """Keeps unsaved work, in a file of its own; and notes the macro, for the next time in this level."""
        draft = self.draft
        expected = self.host.live.level.file.puzzle and not draft.path  # a puzzle's first program is always kept
        if self._kept and draft.unsaved and not draft.is_blank:
            self.autosave.save()
        elif self.autosave.close() and draft.path:
            self._kept = True
            if not expected:
                self.app.toast(f"Your unsaved macro is kept as {draft.path.name}")
        if draft.path and not draft.unsaved:
            leave_program(self.app.storage, self._level_name, draft.path, self._kept)

    def _run_slot(self, which: Shortcut) -> None:
        live, label = self.host.live, self.app.controls.label
        name, arm = self.app.settings.macro_slots[which.slot or 0], live.command_source.controller.rig.arm.file
        if not name and not live.level.goals:  # against the clock, a stray key must not make a program run
            name = _SANDBOX_SLOTS[which.slot or 0]
        if not name:
            raise InputError(f"No macro is on {label(which)} yet. {label(Shortcut.EDITOR)} opens the editor.")
        path = find_macro(name, arm)
        macro = read_macro(path)
        try:
            self.run(macro, live.command_source.active)
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
        self._last_run = path
