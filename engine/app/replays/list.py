"""The list of replays: those that the player saved, and their records."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from ...arms.library import arm_name
from ...play.catalogue import every_level, shipped_levels, with_challenges
from ...play.fingerprint import RULES
from ...play.games import scored_games
from ...play.level_file import LevelFile
from ...play.medals import clock_text, medal, medals_for
from ...saves.record import Best
from ...saves.replays.library import Saved, replays_folder, saved_replays
from ...saves.replays.replay import Replay, read_replay
from ...saves.replays.replay_file import Summary
from ...saves.scores import HighScore
from ..input import Nav
from ..shell.screen import Screen, Shell
from ..widgets import Area, Ui, style
from .watch import way_in_words

_TABS = "Saved", "Your best"
_EMPTY = (
    "Save a run from its results or from the pause menu, and it goes in {}",
    "Win a level, and its best run is here.",
)


class Row(NamedTuple):
    summary: Summary | None  # None if it cannot be read
    medal: str | None
    note: str
    read: Callable[[], Replay]


def _saved_row(saved: Saved, shipped: dict[str, LevelFile]) -> Row:
    """A run of a shipped level under today's rules is judged by its times, whatever the file claims."""
    summary, earned = saved.summary, saved.summary.medal if saved.summary and saved.summary.score else None
    if summary and summary.won_at is not None:
        judged = summary.rules == RULES and summary.key in shipped
        judged = judged and not (shipped[summary.key].puzzle and not summary.measures)  # one case is not the puzzle
        earned = medal(medals_for(shipped[summary.key], summary.way), summary.won_at) if judged else summary.medal
    return Row(summary, earned, saved.path.name, partial(read_replay, saved.path))


def _best_row(best: Best) -> Row:
    edited = best.older and best.record.summary.rules == RULES
    return Row(best.record.summary, best.medal, "Older version of the level" * edited, best.record.replay)


def _score_row(high: HighScore) -> Row:
    score = high.score
    edited = high.older and score.summary.rules == RULES
    notes = [score.initials, arm_name(score.arm), *["Older version of the game"] * edited]
    return Row(score.summary, score.summary.medal, "  ·  ".join(notes), score.replay)


class ReplaysScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        shipped = {entry.key: entry.source.file for entry in with_challenges(shipped_levels()) if not entry.error}
        self._saved = [_saved_row(saved, shipped) for saved in saved_replays()]
        self._tab = int(not self._saved and bool(self._bests))
        self.ui.focus.key = _TABS[self._tab], 0, 0

    @cached_property
    def _bests(self) -> list[Row]:
        """Not until they are shown, since this reads every level that the player has."""
        bests = self.app.records.all_bests(with_challenges(every_level()))
        return [*map(_best_row, bests), *map(_score_row, self.app.records.scores.high_scores(scored_games()))]

    def draw(self, ui: Ui) -> None:
        body = self.page("Replays", [(self.app.controls.labels(Nav.NEXT), "Other list")], width=860)
        self._tab = ui.tabs(body.cut_top(40, 14), _TABS, self._tab)
        shown = self._bests if self._tab else self._saved
        if not shown:
            words = _EMPTY[self._tab].format(replays_folder())
            notice = body.centred(600, 160)
            ui.text(notice.cut_top(40), "No replays yet", 24, bold=True, align="centre")
            ui.paragraph(notice, words, colour=style.MUTED, align="centre")
        for index, row in ui.rows(body, _TABS[self._tab], len(shown), 60):
            self._draw_row(ui, row, shown[index])

    def _draw_row(self, ui: Ui, area: Area, row: Row) -> None:
        touch, summary = ui.touch(area)[1], row.summary
        ui.box(area, style.LIT if touch.focused else style.RAISED)
        if touch.focused:
            ui.box(area, style.ACCENT, line=2)
        inside, facts = area.inset(16, 7), ["Cannot be read"]
        ui.icon(inside.cut_left(20, 14), "play" if summary else "warning", style.ACCENT if summary else style.BAD)
        if summary:
            time = ("Failed" if summary.failed else "Not won") if summary.won_at is None else clock_text(summary.won_at)
            time = time if summary.score is None else f"{summary.score:,}"
            ui.text(inside.cut_right(110), time, style.LARGE, bold=True, align="right")
            if row.medal:
                ui.medal(inside.cut_right(30, 0).move(20, 0), row.medal, 30)
            facts = [way_in_words(summary), *["Older rules"] * (summary.rules < RULES), *filter(None, [row.note])]
        ui.text(inside.cut_top(24, 0), summary.name if summary else row.note, bold=True)
        ui.text(inside, "  ·  ".join(facts), style.SMALL, style.MUTED)
        if touch.chosen:
            self.app.open("watch", row.read())
