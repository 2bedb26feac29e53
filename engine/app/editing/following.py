"""Keeping an open document in step with its file, which a text editor may have open too."""

from typing import Any

from ...saves.drafts import Autosave
from ..shell.screen import Shell
from .file_watcher import FileWatcher
from .question import ask


class FileFollower:
    """Takes outside edits as they are saved, and asks if there are unsaved changes here too."""

    def __init__(self, app: Shell) -> None:
        self.app = app
        self._watched: object = None
        self._watcher = FileWatcher(())

    def update(self, autosave: Autosave[Any], seconds: float) -> None:
        """Call it as time passes, but not in mid-drag. Raises InputError if the file has been broken."""
        draft = autosave.draft
        if self._watched != (draft, draft.path):
            self._watched, self._watcher = (draft, draft.path), FileWatcher(filter(None, [draft.path]))
            self._follow(autosave)
        elif self._watcher.saved(seconds):
            self._follow(autosave)
        autosave.update()

    def _follow(self, autosave: Autosave[Any]) -> None:
        draft = autosave.draft
        if not draft.changed_outside():
            return
        if not draft.unsaved:
            draft.reload()
            self.app.toast(f"Reloaded {draft.path.name}")
            return

        def keep_mine() -> None:
            draft.overrule()
            autosave.save()

        def keep_both() -> None:
            if autosave.save(as_new=True):
                self.app.toast(f"Yours is now {draft.path.name}")

        note = f"Another program has saved {draft.path.name}, and you have changes here that are not saved."
        answers = {"Take the file's": draft.reload, "Keep mine": keep_mine, "Keep both": keep_both}
        ask(self.app, "Both have changed", note, answers)
