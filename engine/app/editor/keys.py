"""What a screen with a cockpit needs to have macros: their keys, their chip, and the draft that the editor works on."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ... import files
from ...control.macros.draft import Draft
from ...control.macros.library import GESTURES, find_macro, gesture_for, shipped
from ...control.macros.macro_file import Macro, read_macro
from ...control.macros.sequencer import Sequencer
from ...errors import InputError
from ...play.program import start_macro
from ...words import counted
from .. import hud
from ..cockpit import Cockpit
from ..input import Shortcut
from ..kit import Area, Ui, style
from ..sound import Cue
from .screen import EditorScreen
from .words import in_words

if TYPE_CHECKING:
    from ..loop import App


_SANDBOX_SLOTS = ("wave", *(id for id in shipped() if id not in GESTURES)), ("block-wave",), ("toss",), ("stack",)


class Host(Protocol):
    app: "App"
    cockpit: Cockpit

    def restart(self) -> None: ...


class MacroKeys:
    """The host passes on `shortcut`, `update`, `draw` and `close`."""

    def __init__(self, host: Host) -> None:
        self.host, self.app = host, host.app
        self.draft: Draft | None = None  # it outlives the editor, so that a trial run loses nothing
        self._last_run: Path | None = None
        self._running: Sequencer | None = None
        self._script: object = None

    def shortcut(self, which: Shortcut) -> bool:
        """True if the key was one of the macros'."""
        if which.slot is not None:
            self._run_slot(which)
        elif which in (Shortcut.EDITOR, Shortcut.MARK):
            self.edit(record=which is Shortcut.MARK)
        return which.slot is not None or which in (Shortcut.EDITOR, Shortcut.MARK)

    def edit(self, record: bool = False) -> None:
        if self.draft is None:
            path, self._last_run = None if record else self._last_run, None
            self.open(path)
        self.app.push(EditorScreen(self, record))

    def open(self, path: Path | None) -> None:
        """Makes a file the draft, or begins a new one."""
        draft = Draft(path, self.host.cockpit.level.file.name)
        if self.close():
            self.draft = draft

    def run(self, macro: Macro, arm: int = 0) -> None:
        cockpit = self.host.cockpit
        self._running = start_macro(cockpit.run, cockpit.driver, macro, arm)
        self._script = cockpit.driver.script
        cockpit.steps += len(macro.steps)

    def update(self) -> None:
        running = self._running
        if running and self.host.cockpit.driver.script is not self._script:
            self._running = None
            if running.failed:
                self.app.audio.play(Cue.DENY)
                self.app.toast(f"{running.macro.name} stopped at {running.driver.refusal}", bad=True)

    def draw(self, ui: Ui, top: Area) -> None:
        cockpit, running = self.host.cockpit, self._running
        if running and running.index is not None:
            macro = running.macro
            words = f"{macro.name:.30}  ·  {running.index + 1} of {len(macro.steps)}"
            hud.draw_chip(ui, top, f"{words}  ·  {in_words(macro.steps[running.index]):.40}", style.ACCENT)
        elif cockpit.run.programmed and cockpit.level.goals:
            hud.draw_chip(ui, top, f"Program run  ·  {counted(cockpit.steps, 'step')}", style.ACCENT)

    def close(self) -> bool:
        """Keeps unsaved work, in a file of its own. False if it could not."""
        if self.draft and self.draft.unsaved and self.draft.rows:
            try:
                self.app.toast(f"Your unsaved macro is kept as {self.draft.save(as_new=True).name}")
            except (OSError, InputError) as error:
                self.app.toast(f"The macro could not be saved: {files.reason(error)}", bad=True)
                return False
        return True

    def _run_slot(self, which: Shortcut) -> None:
        cockpit, label = self.host.cockpit, self.app.controls.label
        name, arm = self.app.settings.macro_slots[which.slot or 0], cockpit.driver.hand.rig.arm.file
        if not name and not cockpit.level.goals:  # against the clock, a stray key must not make a program run
            name = next((id for id in _SANDBOX_SLOTS[which.slot or 0] if gesture_for(id, arm)), "")
        if not name:
            raise InputError(f"No macro is on {label(which)} yet. {label(Shortcut.EDITOR)} opens the editor.")
        path = find_macro(name, arm)
        macro = read_macro(path)
        try:
            self.run(macro, cockpit.driver.active)
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
        self._last_run = path
