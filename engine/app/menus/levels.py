"""The level menu: a page of cards for each set, and one for the user's own levels."""

from pathlib import Path

from ...play.catalogue import USER_SET, Entry, LevelSet, entry_at, sets, shipped_levels, user_levels, user_sets
from ...play.medals import MEDALS, clock_text, medal_times
from ...sim.clock import ticks
from ...words import counted
from ..input import Nav
from ..play.rivals import Marathon
from ..shell.screen import Screen, Shell
from ..sound import Cue
from ..viewport.thumbnails import THUMBNAILS
from ..widgets import Area, Ui, style

_ACROSS = 3
_GAP = 12
_TABS = "", 0, 0  # the key of the first widget


def first_unbeaten(app: Shell) -> Entry | None:
    return next((entry for entry in shipped_levels() if not app.records.is_finished(entry)), None)


def _time(ticks: int, older: bool) -> str:
    return clock_text(ticks) + " (older)" * older


class LevelsScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.sets, self.tab = [*sets(), *user_sets()], 0
        self._show((first_unbeaten(app) or shipped_levels()[0]).path)
        app.last_played = None

    def enter(self) -> None:
        own, *packs = user_sets()
        known = {entry.path.resolve() for entry in user_levels()} if self.app.outside_levels else set()
        outside_levels = [entry_at(path) for path in self.app.outside_levels if path not in known]
        self.sets = [*sets(), own._replace(levels=(*outside_levels, *own.levels)), *packs]
        self.tab = min(self.tab, len(self.sets) - 1)
        if self.app.last_played:
            self._show(self.app.last_played)

    def _show(self, path: Path) -> None:
        for tab, level_set in enumerate(self.sets):
            for index, entry in enumerate(level_set.levels):
                if entry.path == path:
                    self.tab, self.ui.focus.key = tab, (level_set.id, *divmod(index, _ACROSS))
                    self.ui.focus.stepped = True

    def update(self, seconds: float) -> None:
        if THUMBNAILS.collect():
            self.app.redraw()

    def draw(self, ui: Ui) -> None:
        body = self.page("Levels", [(self.app.controls.labels(Nav.NEXT), "Next set")])
        self._draw_medal_counts(ui, Area(body.x, body.y - 68, body.w, 56))
        strip = body.cut_top(40, 10)
        tab = ui.tabs(strip, [level_set.name for level_set in self.sets], self.tab, size=16 if body.w > 900 else 14)
        if tab != self.tab and ui.focus.key != _TABS:
            ui.focus.key = self.sets[tab].id, 0, 0
        self.tab, level_set = tab, self.sets[tab]
        self._draw_summary(ui, body.cut_top(38, 10), level_set)
        details = body.cut_bottom(48, 8)
        levels, height = level_set.levels, (body.h - _GAP) / 2
        if not levels:
            words = "Put level files in that folder, or drop one on this window."
            ui.text(body, words, colour=style.MUTED, align="centre")
        for line, row in ui.rows(body, level_set.id, -(-len(levels) // _ACROSS), height, _GAP):
            for entry, card in zip(levels[line * _ACROSS :], row.columns(_ACROSS, _GAP), strict=False):
                touch = ui.touch(card)[1]
                if card.colliderect(body):
                    self._draw_card(ui, card, entry, touch.focused)
                if touch.chosen:
                    self._play(entry)
        match ui.focus.key:
            case (level_set.id, int(line), int(column)) if line * _ACROSS + column < len(levels):
                self._draw_details(ui, details, levels[line * _ACROSS + column])

    def _play(self, entry: Entry) -> None:
        if not self.app.records.is_open(entry):
            self._refuse("Win one of this set's open levels to open the next.")
        else:
            self.app.open("level", entry if entry.set_id else entry_at(entry.path))

    def _refuse(self, words: str) -> None:
        self.app.audio.play(Cue.DENY)
        self.app.toast(words, bad=True)

    def _draw_medal_counts(self, ui: Ui, header: Area) -> None:
        won = [self.app.records.medal(entry) for entry in shipped_levels()]
        for name in reversed(MEDALS[1:]):
            cell = header.cut_right(62)
            ui.medal(cell.cut_left(26), name, 26)
            ui.text(cell, str(won.count(name)), 19, bold=True)

    def _draw_summary(self, ui: Ui, row: Area, level_set: LevelSet) -> None:
        records = self.app.records
        if level_set.id != USER_SET:
            best, older = records.set_runs.best(level_set), records.set_runs.best(level_set, older=True)
            ready = all(map(records.is_open, level_set.levels))
            note = _time(sum(best), False) if best else _time(sum(older), True) if older else ""
            place = row.cut_right(142 + (ui.width(note, 15) + 24) * bool(note), 16)
            if ui.button(place, "Run the set", icon="play" if ready else "lock", note=note, size=15):
                if ready:
                    self.app.open("level", level_set.levels[0], Marathon(level_set, best))
                else:
                    self._refuse("Open every level of this set to run it in one go.")
            if total := records.set_total(level_set):
                words = f"Total {_time(*total)}"
                ui.text(row.cut_right(ui.width(words, 15, bold=True) + 8), words, 15, bold=True, align="right")
        ui.text(row, level_set.about, 15, style.MUTED)

    def _draw_card(self, ui: Ui, card: Area, entry: Entry, focused: bool) -> None:
        records = self.app.records
        ui.box(card, style.ACCENT if focused else style.RAISED, 12)
        picture = card.inset(4)
        caption, ink = picture.cut_bottom(34, 0).inset(8, 0).move(0, 2), style.INK if focused else style.TEXT
        thumbnail = None if entry.error else THUMBNAILS.get(entry, ui.pixels(picture).size, round(8 * ui.scale))
        if thumbnail:
            ui.sprite(picture, thumbnail)
        else:
            ui.box(picture, style.PANEL, 8)
        if entry.error:
            ui.box(picture.centred(48, 48), style.BAD, 24)
            ui.icon(picture, "warning", style.INK, 26)
        elif not records.is_open(entry):
            ui.box(picture, (*style.INK, 165), 8)
            ui.icon(picture, "lock", style.TEXT, 30)
        elif best := (current := records.best(entry)) or records.best(entry, older=True):
            words = _time(best.ticks, not current)
            cell = caption.cut_right(ui.width(words, 15, bold=bool(current)) + 2, 4)
            ui.text(cell, words, 15, ink if current or focused else style.MUTED, bold=bool(current), align="right")
        elif records.is_finished(entry):
            ui.icon(caption.cut_right(16), "tick", ink)
        if name := records.medal(entry):
            ui.medal(Area(picture.right - 50, picture.y + 6, 44, 44), name, 42)
        ui.text(caption, entry.name, 16, ink, bold=True)

    def _draw_details(self, ui: Ui, area: Area, entry: Entry) -> None:
        if entry.error:
            ui.paragraph(area, entry.error, 15, style.BAD)
            return
        records, file = self.app.records, entry.source.file
        ui.text(area.cut_top(24, 0), file.brief, 15)
        for name, time in medal_times(file.medals, records.medal(entry)).items():
            ui.medal(area.cut_left(18, 5), name, 18)
            area.cut_left(ui.text(area, clock_text(ticks(time)), 14, style.MUTED), 16)
        facts = []
        for label, way, practice in (("Program", "program", False), ("Practice", "driven", True)):
            current = records.best(entry, way, practice)
            if best := current or records.best(entry, way, practice, older=True):
                steps = f" in {counted(best.summary.steps, 'step')}" * (way == "program")
                facts.append(f"{label} {_time(best.ticks, not current)}{steps}")
        if records.best(entry) and (older := records.best(entry, older=True)):  # or else the card shows it
            facts.append(f"Older {'rules' if older.summary.key == entry.key else 'version'} {clock_text(older.ticks)}")
        ui.text(area, "  ·  ".join(facts), 14, style.COOL, align="right")
