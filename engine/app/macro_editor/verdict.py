"""How the draft will end, before it is run; and in a puzzle, its lesson, its cases and its measures."""

from ...play.level import Level
from ...play.measures import MEASURES, measure_text, pars
from ...play.medals import clock_text, medal, medals_for
from ...words import counted, sentence
from ..widgets import Area, Ui, style
from ..widgets.markdown import Sheet
from .preview import MacroPreview, State

_LESSON = "lesson"


def draw_outcome(ui: Ui, panel: Area, preview: MacroPreview) -> None:
    """Cut off the top of `panel`, with any problem cut off its bottom."""
    dry_run, count, file = preview.dry_run, len(preview.draft.rows), preview.dry_run.level.file
    if dry_run.problem and count:
        text = f"Case {preview.trials.case + 1}: {dry_run.problem}" if file.puzzle else sentence(dry_run.problem)
        area = panel.cut_bottom(min(ui.height(text, panel.w - 20, 14), 100) + 14)
        if preview.state is not State.RECORDING and ui.click(area):
            preview.show_failure()
        ui.box(area, (*style.BAD, 50), 8)
        ui.paragraph(area.inset(10, 7), text, 14)
    if file.puzzle:
        _draw_cases(ui, panel.cut_top(28, 4), preview)
        _draw_measures(ui, panel.cut_top(38, 6), preview)
        return
    line = panel.cut_top(26, 6).inset(6, 0)
    ui.text(line, counted(count, "step"), 15, style.MUTED)
    if dry_run.won_at is not None:
        if earned := medal(medals_for(file, "program"), dry_run.won_at):
            ui.medal(line.cut_right(20, 6), earned, 20)
        ui.text(line, f"Wins in {clock_text(dry_run.won_at)}", 15, style.GOOD, bold=True, align="right")
    elif count and dry_run.done and not dry_run.problem:
        verdict = f"{clock_text(dry_run.length)} s" + ", no win yet" * bool(dry_run.level.goals)
        ui.text(line, verdict, 15, style.MUTED, align="right")


def _draw_cases(ui: Ui, row: Area, preview: MacroPreview) -> None:
    trials, some = preview.trials, bool(preview.draft.rows)
    ui.text(row.cut_left(48).move(6, 0), "Cases", 14, style.MUTED)
    for case, (cell, won) in enumerate(zip(row.columns(len(trials.levels), 3), trials.verdicts, strict=True)):
        if ui.button(cell, selected=case == trials.case, key=("case", case)):
            trials.show(case)
        colour = style.INK if ui.focus.key == ("case", case) else style.GOOD if won else style.BAD
        if won is None or not some:
            ui.text(cell, str(case + 1), 14, style.MUTED, align="centre")
        else:
            ui.icon(cell, "tick" if won else "cross", colour, 13)


def _draw_measures(ui: Ui, row: Area, preview: MacroPreview) -> None:
    measures, wanted = preview.trials.measures, pars(preview.trials.levels[0].file.par)
    for measure, cell in zip(MEASURES, row.columns(len(MEASURES), 3), strict=True):
        value = getattr(measures, measure) if measures else len(preview.draft.rows) if measure == "steps" else None
        good = measures and measure in wanted and getattr(measures, measure) <= wanted[measure]
        shown = "–" if value is None else measure_text(measure, value)
        ui.text(cell.cut_top(20, 0), shown, 16, style.GOOD if good else style.TEXT, bold=True, align="centre")
        par = f", par {measure_text(measure, wanted[measure])}" if measure in wanted else ""
        ui.text(cell, f"{measure}{par}", 12, style.MUTED, align="centre")


class Lesson:
    """A puzzle's brief and what it teaches, on a card that can be put away."""

    def __init__(self, level: Level, shown: bool) -> None:
        file, self.shown = level.file, shown
        self._text = f"**{file.brief}**\n\n" * bool(file.brief) + (file.puzzle.lesson if file.puzzle else "")
        self._set: tuple[tuple[float, float], Sheet] | None = None

    def toggle(self) -> None:
        self.shown = not self.shown

    def draw(self, ui: Ui, area: Area, backing: style.Colour) -> None:
        """At the top of `area`, and no taller."""
        if not self._set or self._set[0] != (area.w, ui.scale):
            self._set = (area.w, ui.scale), Sheet(ui, self._text, area.w - 38, size=14)
        sheet = self._set[1]
        inside = ui.panel(area.cut_top(min(sheet.height + 16, area.h)), backing, 12)
        with ui.scrolling(inside, _LESSON, sheet.height - 8) as place:
            sheet.draw(place, inside)
