"""The list of replays: those that the player saved, and the best run of each level."""

from pathlib import Path

from ...play.catalogue import shipped_levels
from ...play.medals import clock_text, medal
from ...saves.replays.library import Saved, replays_folder, saved_replays
from ...saves.replays.replay import read_replay
from ...words import counted
from ..input import Nav
from ..shell.screen import Screen, Shell
from ..widgets import Area, Ui, style
from .watch import WatchScreen

_TABS = "Saved", "Your best"
_EMPTY = (
    "Save a run from its results or from the pause menu, and it goes in {}",
    "Win a level, and its best run is here.",
)


class ReplaysScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        records = (app.records.best(entry, way) for entry in shipped_levels() for way in ("driven", "program"))
        self._lists = saved_replays(), [Saved(r.path, r.summary, None) for r in records if r and not r.unsaved]
        self._medals = {entry.key: entry.source.file.medals for entry in shipped_levels() if not entry.error}
        self._tab = int(not self._lists[0] and bool(self._lists[1]))
        self.ui.focus.key = _TABS[self._tab], 0, 0

    def draw(self, ui: Ui) -> None:
        body = self.page("Replays", [(self.app.controls.labels(Nav.NEXT), "Other list")], width=860)
        self._tab = ui.tabs(body.cut_top(40, 14), _TABS, self._tab)
        shown = self._lists[self._tab]
        if not shown:
            words = _EMPTY[self._tab].format(replays_folder())
            notice = body.centred(600, 160)
            ui.text(notice.cut_top(40), "No replays yet", 24, bold=True, align="centre")
            ui.paragraph(notice, words, colour=style.MUTED, align="centre")
        for index, row in ui.rows(body, _TABS[self._tab], len(shown), 60):
            self._draw_row(ui, row, shown[index])

    def _draw_row(self, ui: Ui, row: Area, saved: Saved) -> None:
        touch, summary = ui.touch(row)[1], saved.summary
        ui.box(row, style.LIT if touch.focused else style.RAISED)
        if touch.focused:
            ui.box(row, style.ACCENT, line=2)
        inside = row.inset(16, 7)
        ui.icon(inside.cut_left(20, 14), "play" if summary else "warning", style.ACCENT if summary else style.BAD)
        if summary:
            time = clock_text(summary.won_at) if summary.won_at else "Not won"
            ui.text(inside.cut_right(110), time, style.LARGE, bold=True, align="right")
            if summary.won_at and (earned := medal(self._medals.get(summary.key), summary.won_at)):
                ui.medal(inside.cut_right(30, 0).move(20, 0), earned, 30)
            facts = [f"Program of {counted(summary.steps, 'step')}" if summary.way == "program" else "Driven by hand"]
            facts += ["Practice"] * summary.practice + [saved.path.name] * (self._tab == 0)
        ui.text(inside.cut_top(24, 0), summary.name if summary else saved.path.name, bold=True)
        ui.text(inside, "  ·  ".join(facts) if summary else "Cannot be read", style.SMALL, style.MUTED)
        if touch.chosen:
            self._watch(saved.path)

    def _watch(self, path: Path) -> None:
        self.app.push(WatchScreen(self.app, read_replay(path)))
