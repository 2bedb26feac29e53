"""The editor's edits that more than one control asks for: by a key, a button or a pad."""

from msgspec.structs import replace

from ...macros.allowance import objection
from ...macros.step_kinds import LoopStart, Timed
from ...sim.clock import seconds
from ...words import counted
from ..editing.clipboard import Clipboard
from ..shell.screen import Shell
from .preview import MacroPreview

_NOTCH = 0.05  # seconds


class Edits:
    def __init__(self, app: Shell, preview: MacroPreview) -> None:
        self._app, self._preview = app, preview
        self._clipboard = Clipboard()

    def copy(self) -> None:
        """As a file's lines, so that they can be pasted into a text editor too."""
        draft = self._preview.draft
        if draft.selection:
            self._clipboard.put(draft.copied())
            self._app.toast(f"Copied {counted(len(draft.selection), 'step')}")

    def cut(self) -> None:
        self.copy()
        self._preview.draft.cut()

    def paste(self) -> None:
        self._preview.draft.paste(self._clipboard.get())

    @property
    def can_loop(self) -> bool:
        puzzle = self._preview.dry_run.level.file.puzzle
        return bool(self._preview.draft.rows) and not (puzzle and objection(puzzle, LoopStart()))

    def loop(self) -> None:
        """In a puzzle, until the job is done."""
        if self.can_loop:
            self._preview.draft.loop(None if self._preview.dry_run.level.file.puzzle else 2)

    def select_all(self) -> None:
        draft = self._preview.draft
        draft.select(range(len(draft.rows)))

    def stretch(self, by: int) -> None:
        self._preview.stop()
        self._preview.draft.choose(self._preview.draft.cursor + by, stretch=True)

    def retime(self, by: int) -> None:
        """A notch longer or shorter than the chosen step now takes; or for a loop, once more or less."""
        draft, step = self._preview.draft, self._preview.draft.step
        draft.choose(draft.cursor)
        if isinstance(step, LoopStart):
            draft.change(replace(step, count=max(1, (step.count or 0) + by)), "count")
        elif isinstance(step, Timed):
            span = self._preview.dry_run.first_pass(draft.cursor)
            now = (seconds(span.stop - span.start) if span else 0.0) if step.seconds is None else step.seconds
            draft.retime(round(min(3600, max(0, round(now / _NOTCH) + by) * _NOTCH), 2))
