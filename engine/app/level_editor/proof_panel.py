"""Whether the level works: `check`'s findings, the autopilot's try, the medals and the proof, and sharing it."""

from collections.abc import Callable
from typing import NamedTuple

from ...authoring.reviewer import Reviewer
from ...play.medals import clock_text, medal_times
from ...sim.clock import ticks
from ...words import counted, sentence
from ..lab.widgets import LabUi
from ..widgets import Area, style
from .proving import Prover

_BUTTON, _SIZE = 30, 14  # points


class Status(NamedTuple):
    brief: str
    words: str
    colour: style.Colour = style.MUTED

    @property
    def icon(self) -> str:
        return "tick" if self.colour == style.GOOD else "dots" if self.colour == style.MUTED else "warning"


class ProofPanel:
    def __init__(self, reviewer: Reviewer, prover: Prover, share: Callable[[], None]) -> None:
        self._reviewer, self._prover, self._draft, self._share = reviewer, prover, prover.draft, share
        self._doubt = ""
        self._height = 0.0  # of all that it last drew

    def statuses(self) -> list[Status]:
        return [self._check(), self._autopilot(), self._proof()]

    def draw(self, ui: LabUi, panel: Area) -> None:
        prover, attempt, (check, autopilot, proof) = self._prover, self._reviewer.attempt, self.statuses()
        if ui.button(panel.cut_bottom(_BUTTON + 6), "Share it…", size=15, key="share"):
            self._share()
        with ui.scrolling(panel, "prove", self._height) as sheet:
            top, sheet.h = sheet.y, 10_000
            self._draw_status(ui, sheet, proof)
            times = medal_times(self._draft.level.file.medals)
            for (name, time), cell in zip(
                times.items(), sheet.cut_top(22 * bool(times), 6).columns(4, 2), strict=False
            ):
                ui.medal(cell.cut_left(18, 4), name, 18)
                ui.text(cell, clock_text(ticks(time)), 13)
            setting, watching = sheet.cut_top(_BUTTON, 14).columns(2, 4)
            if ui.button(setting, "Set medals", size=_SIZE, key="medals"):
                prover.set_medals()
            if ui.button(watching, "Watch the proof", size=_SIZE, enabled=prover.proofs.proof is not None, key="proof"):
                prover.app.open("watch", prover.proofs.proof, "The proof")
            self._draw_status(ui, sheet, autopilot)
            if attempt and attempt.moved and ui.button(sheet.cut_top(_BUTTON, 14), "Watch the autopilot", size=_SIZE):
                prover.watch(attempt)
            self._draw_status(ui, sheet, check)
            for remark in self._reviewer.remarks or ():
                card = sheet.cut_top(ui.height(remark.words, sheet.w - 16, 13) + 10, 4)
                touch = ui.touch(card)[1]
                ui.box(card, (*(style.BAD if remark.sure else style.ACCENT), 90 if touch.focused else 45), 8)
                ui.paragraph(card.inset(8, 5), remark.words, 13)
                if touch.chosen:
                    self._draft.cursor = remark.things
            self._height = sheet.y - top

    def _draw_status(self, ui: LabUi, sheet: Area, status: Status) -> None:
        line = sheet.cut_top(24, 0)
        ui.icon(line.cut_left(16), status.icon, status.colour, 14)
        ui.text(line, status.brief, 15, bold=True)
        if status.words:
            ui.note(sheet, status.words)

    def _check(self) -> Status:
        if (remarks := self._reviewer.remarks) is None:
            return Status("Checking", self._reviewer.trouble)
        if problems := sum(remark.sure for remark in remarks):
            return Status(counted(problems, "problem"), "", style.BAD)
        if remarks:
            return Status(counted(len(remarks), "warning"), "A warning may be just what you meant.", style.ACCENT)
        return Status("No problems", "", style.GOOD)

    def _autopilot(self) -> Status:
        reviewer, level, attempt = self._reviewer, self._draft.level, self._reviewer.attempt
        if not (level.goals or level.file.game):
            return Status("No goal yet", "Drop a pad, a bin or another goal from the palette.")
        if level.file.puzzle:
            return Status("A puzzle", "Only a program plays it, so the autopilot does not try.")
        if any(remark.sure for remark in reviewer.remarks or ()):
            return Status("Autopilot waits", "It tries once there are no problems.")
        if reviewer.trouble:
            return Status("Autopilot stopped", sentence(reviewer.trouble), style.BAD)
        if not attempt:
            return Status("Autopilot is trying", "")
        if attempt.score is not None:
            return Status(f"Autopilot scores {attempt.score:,}", "", style.GOOD)
        if attempt.won_at is not None:
            return Status(f"Autopilot wins in {clock_text(attempt.won_at)}", "The lines are its route.", style.GOOD)
        why = f"{sentence(attempt.refusal or 'it did not win')}. You may still win it yourself."
        return Status("Autopilot fails", why, style.ACCENT)

    def _proof(self) -> Status:
        proof, again = self._prover.proofs.proof, "Play it and win, or let Set medals play it for you."
        if not proof:
            return Status("No proof yet", again)
        if not self._prover.app.screen.ui.focus.dragging:  # a large level's key takes longer than a frame
            self._doubt = self._prover.proofs.doubt
        if doubt := self._doubt:
            return Status("Proof is stale", f"{sentence(doubt)}. {again}", style.ACCENT)
        won_at = proof.summary.won_at
        return Status(f"Proven in {clock_text(won_at)}" if won_at is not None else "Proven", "", style.GOOD)
