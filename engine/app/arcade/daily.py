"""The daily level: a calendar of the days so far, and the way into any of them."""

from calendar import Calendar, monthrange
from collections.abc import Generator
from datetime import date, timedelta

from ...daily.making import making
from ...daily.recipes import KINDS
from ...daily.schedule import WEEKDAYS, day_name, kind_of, month_name
from ...play.catalogue import Entry
from ...play.medals import clock_text, medal_times
from ...play.run import Run
from ...saves.dailies import daily_path, keep_daily, kept_daily
from ...saves.replays.recorder import Recorder
from ...sim.clock import ticks
from ...words import counted
from ..input import Nav
from ..shell.progress import ProgressScreen
from ..shell.screen import Shell
from ..viewport.thumbnails import GalleryScreen, draw_thumbnail
from ..widgets import Area, Ui, style

_PANEL, _GAP = 300, 6  # points
_MOST_WEEKS = 6  # that a month can touch
_DAY = timedelta(1)


class DailyScreen(GalleryScreen):
    guide_page = "Arcade"

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.today = date.today()
        self._entries: dict[date, Entry | None] = {}
        self._select(self.today)

    def enter(self) -> None:
        self._entries = {day: entry for day, entry in self._entries.items() if entry}  # another copy may have played

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if date.today() != self.today:
            self.today = date.today()
            self.app.redraw()

    def navigate(self, nav: Nav) -> None:
        if nav in (Nav.NEXT, Nav.PREVIOUS):
            self._turn_page(1 if nav is Nav.NEXT else -1)
        super().navigate(nav)

    def play(self, day: date) -> None:
        def begin(entry: Entry) -> None:
            self._entries[day] = entry
            self.app.open("level", entry)

        if day > self.today:
            self.app.refuse(f"That level opens on {day_name(day)}.")
        elif entry := self._entry(day):
            begin(entry)
        else:
            note = "The autopilot has to win it first."
            self.app.push(ProgressScreen(self.app, f"Making {day_name(day)}", note, self._make(day), begin))

    def _make(self, day: date) -> Generator[None, None, Entry]:
        made = yield from making(day)
        proof = Recorder(Run(made.level))
        for command in made.best.commands:
            proof.step(command)
            yield
        keep_daily(self.app.storage, day, made.text, proof.replay().to_bytes())
        return kept_daily(self.app.storage, day) or Entry(daily_path(day), held=made.level.source)

    def _entry(self, day: date) -> Entry | None:
        if day not in self._entries:
            self._entries[day] = kept_daily(self.app.storage, day)
        return self._entries[day]

    def _is_won(self, day: date) -> bool:
        return bool((entry := self._entry(day)) and self.app.records.is_finished(entry))

    def _run_of_days(self) -> int:
        """How many in a row have been won, up to today, or to yesterday while today's is still to win."""
        day = last = self.today if self._is_won(self.today) else self.today - _DAY
        while self._is_won(day):
            day -= _DAY
        return (last - day).days

    def _select(self, day: date) -> None:
        self.day, self.ui.focus.key = day, ("day", day.toordinal())
        self.app.redraw()

    def _turn_page(self, months: int) -> None:
        year, month = divmod(12 * self.day.year + self.day.month - 1 + months, 12)
        if year > date.min.year:
            self._select(min(date(year, month + 1, min(self.day.day, monthrange(year, month + 1)[1])), self.today))

    def draw(self, ui: Ui) -> None:
        labels, run = self.app.controls.labels, self._run_of_days()
        hints = [(labels(Nav.PREVIOUS), "Earlier month"), (labels(Nav.NEXT), "Later month")]
        body = self.page("The daily level", hints, f"{counted(run, 'day')} in a row" if run else "")
        match ui.focus.key:
            case ("day", int(number)):
                self.day = date.fromordinal(number)
        self._draw_day(ui, ui.panel(body.cut_right(_PANEL, 16), style.RAISED, 14))
        shown = self.day
        self._draw_month(ui, body.cut_top(40))
        for cell, weekday, kind in zip(body.cut_top(42, _GAP).columns(7, _GAP), WEEKDAYS, KINDS, strict=True):
            ui.text(cell.cut_top(20, 0), weekday[:3], style.SMALL, style.MUTED, align="centre")
            ui.text(cell.inflate(2 * _GAP, 0), kind.name, 13, style.COOL, bold=True, align="centre")
        height = (body.h + _GAP) / _MOST_WEEKS - _GAP
        for week in Calendar().monthdatescalendar(shown.year, shown.month):
            for cell, day in zip(body.cut_top(height, _GAP).columns(7, _GAP), week, strict=True):
                if day.month == shown.month == self.day.month:
                    self._draw_cell(ui, cell, day)

    def _draw_month(self, ui: Ui, row: Area) -> None:
        name, is_latest = month_name(self.day), self.day.replace(day=1) >= self.today.replace(day=1)
        if ui.button(row.cut_left(56), icon="previous", key=("month", -1)):
            self._turn_page(-1)
            ui.focus.key = "month", -1
        if ui.button(row.cut_right(56), icon="next", enabled=not is_latest, key=("month", 1)):
            self._turn_page(1)
            ui.focus.key = "month", 1
        ui.text(row, name, style.LARGE, bold=True, align="centre")

    def _draw_cell(self, ui: Ui, cell: Area, day: date) -> None:
        touch, entry, to_come = ui.touch(cell, ("day", day.toordinal()))[1], self._entry(day), day > self.today
        lit = touch.focused and not to_come
        if lit or not to_come:
            ui.box(cell, style.ACCENT if lit else style.LIT if entry else style.RAISED)
        if day == self.today or to_come:
            ui.box(cell, style.RAISED if to_come and not touch.focused else style.ACCENT, line=2)
        ink = style.INK if lit else style.FAINT if to_come else style.TEXT
        ui.text(cell.inset(9, 5).cut_top(20), str(day.day), 16, ink, bold=True)
        side = min(cell.w, cell.h) * 0.52
        corner = Area(cell.right - side - 6, cell.bottom - side - 6, side, side)
        if entry and (earned := self.app.records.medal(entry)):
            ui.medal(corner, earned, side)
        elif self._is_won(day):
            ui.icon(corner, "tick", style.INK if lit else style.GOOD, 0.7 * side)
        elif day == self.today:
            ui.icon(corner, "play", ink, 0.6 * side)
        if touch.chosen:
            self.play(day)

    def _draw_day(self, ui: Ui, column: Area) -> None:
        day, entry, kind = self.day, self._entry(self.day), kind_of(self.day)
        picture = column.cut_top(170, 12)
        pointed = picture.collidepoint(ui.focus.pointer)
        if not draw_thumbnail(ui, picture, entry):
            ui.icon(picture, "lock" if day > self.today else "play", style.ACCENT if pointed else style.FAINT, 44)
        if pointed and ui.focus.pending.moved and day > self.today:  # the mouse crossed that day on its way here
            self._select(self.today)
        if pointed and ui.focus.pending.pressed:
            self.play(self.day)
        when = "Today" if day == self.today else WEEKDAYS[day.weekday()]
        ui.text(column.cut_top(22, 0), f"{when}, {day_name(day)}", 15, style.MUTED)
        if not entry:
            ui.text(column.cut_top(32, 4), kind.name, style.LARGE, bold=True)
            ui.paragraph(column, f"{kind.about} Everyone gets the same level.", 15)
            return
        ui.text(column.cut_top(32, 4), entry.name.removesuffix(f", {day_name(day)}"), style.LARGE, bold=True)
        best = self.app.records.best(entry) or self.app.records.best(entry, older=True)
        words = f"Your best  {clock_text(best.ticks)}" if best else "Not won yet"
        ui.text(column.cut_bottom(26, 4), words, colour=style.GOOD if best else style.MUTED, bold=True)
        for name, time in reversed(medal_times(entry.source.file.medals, self.app.records.medal(entry)).items()):
            row = column.cut_bottom(24, 0)
            ui.medal(row.cut_left(20), name, 20)
            ui.text(row, clock_text(ticks(time)), 15, style.MUTED)
        ui.paragraph(column, entry.source.file.brief, 15)
