"""The lists that the editor shows in place of the steps: those to add, and the macros to open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ... import files
from ...macros.draft import Draft
from ...macros.library import gestures_for, user_macros
from ...macros.macro_file import read_macro
from ...play.fingerprint import level_key
from ...play.medals import clock_text
from ...saves.drafts import draft_of, left_behind, level_of
from ...saves.records import Record
from . import words
from .keys import MacroKeys
from .preview import MacroPreview


class Choice(NamedTuple):
    label: str
    note: str
    take: Callable[[], object]


def steps_to_add(preview: MacroPreview) -> list[Choice]:
    offers = words.offered(preview.live.level, preview.live.command_source.controller)
    return [Choice(words.title(step), note, partial(preview.draft.add, [step])) for step, note in offers]


def macros_to_open(keys: MacroKeys) -> list[Choice]:
    level = keys.host.live.level
    unsaved = [copy for copy in left_behind(Draft) if copy != keys.autosave.copy]

    def file(label: str, note: str, path: Path | None) -> Choice:
        return Choice(label, note, lambda: keys.open(Draft(path, level.file.name)))

    def program(record: Record) -> Choice:
        return Choice(f"Record of {clock_text(record.ticks)}", "program", lambda: keys.open(draft_of(record)))

    return [
        file("New macro", "", None),
        *(file(files.stem(path), "yours", path) for path in user_macros()),
        *map(program, keys.app.records.programs(level_key(level.source))),
        *(Choice(level_of(copy), "unsaved", partial(keys.recover, copy)) for copy in unsaved),
        *(file(read_macro(path).name, "gesture", path) for path in gestures_for(level.source.arms[0]).values()),
    ]
