"""The ways into the level editor, and the page from which a level is chosen to edit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ... import files
from ...authoring.draft import LevelDraft
from ...play.catalogue import Entry, is_own, user_folder, user_levels
from ...saves.drafts import Autosave, left_behind, level_of, name_in, original_of
from ..shell.loading import once_ready
from ..shell.screen import Screen, Shell
from ..shell.warming import Stage
from ..widgets import Ui, style
from .screen import LevelEditorScreen


def editor_screen(app: Shell, path: Path | None = None) -> Screen:
    """On a level's own file, or on a new level. Changes to it that were never saved come back. Raises InputError."""
    copies = [copy for copy in left_behind(LevelDraft) if _is_of(copy, path)]
    if copies:
        return _recovered(app, copies[0])
    return _opened(app, LevelDraft.copy_of(path) if path and LevelDraft(path).is_shipped else LevelDraft(path))


def remix_screen(app: Shell, entry: Entry) -> Screen:
    """The player's own level is edited where it is, and anyone else's as a copy."""
    if entry.held:
        return _opened(app, LevelDraft.holding(entry.held))
    return editor_screen(app, entry.path) if is_own(entry) else _opened(app, LevelDraft.copy_of(entry.path))


def choosing_screen(app: Shell) -> Screen:
    """Straight to a new level, for a player who has none."""
    return ChooseLevelScreen(app) if left_behind(LevelDraft) or user_levels() else editor_screen(app)


def _is_of(copy: Path, path: Path | None) -> bool:
    original = original_of(copy)
    return files.same(original, path) if original and path else original == path


def _opened(app: Shell, draft: LevelDraft) -> Screen:
    return once_ready(app, Stage.TOYS, lambda: LevelEditorScreen(app, Autosave(app.storage, draft, draft.name)))


def _recovered(app: Shell, copy: Path) -> Screen:
    autosave = Autosave.recover(app.storage, copy, level_of(copy), LevelDraft)
    app.toast(f"Your unsaved changes to {autosave.draft.name} are back")
    return once_ready(app, Stage.TOYS, lambda: LevelEditorScreen(app, autosave))


class ChooseLevelScreen(Screen):
    guide_page = LevelEditorScreen.guide_page

    def enter(self) -> None:
        app, entries = self.app, {entry.path: entry for entry in user_levels()}
        self._choices: list[tuple[str, str, Callable[[], Screen]]] = [
            ("New level", "", lambda: _opened(app, LevelDraft()))
        ]
        for copy in left_behind(LevelDraft):
            self._choices.append((name_in(copy), "unsaved changes", partial(_recovered, app, copy)))
        for path in files.newest_first(entries):
            place = path.relative_to(user_folder()).as_posix()
            self._choices.append((entries[path].name, place, partial(remix_screen, app, entries[path])))

    def draw(self, ui: Ui) -> None:
        body = self.page("Level editor", note="Any level can be remixed from Levels", width=820)
        for index, cell in ui.rows(body, "levels", len(self._choices), style.ROW + 4):
            label, note, make = self._choices[index]
            if ui.button(cell, label, note=note, icon=None if index else "plus", align="left"):
                self.app.push(make())
