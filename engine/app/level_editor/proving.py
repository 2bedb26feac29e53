"""Proving a draft in the window: the button that sets its medals, and the question after its author's own win."""

from ...authoring.draft import LevelDraft
from ...authoring.proofs import Proofs
from ...authoring.reviewing import Attempt
from ...errors import InputError, Refusal
from ...play.medals import clock_text
from ...saves.drafts import Autosave
from ...saves.replays.recorder import recorded
from ...saves.replays.replay import Replay
from ..editing.question import ask
from ..shell.progress import ProgressScreen
from ..shell.screen import Shell


class Prover:
    def __init__(self, app: Shell, autosave: Autosave[LevelDraft]) -> None:
        self.app, self._autosave, self.draft = app, autosave, autosave.draft
        self.proofs = Proofs(self.draft)

    def refuse_if_faulty(self) -> None:
        if fault := self.draft.content.fault:
            raise InputError(f"Mend this first, or undo it: {fault}")

    def save(self) -> bool:
        """The level, and its proof beside it."""
        self.refuse_if_faulty()
        return self._autosave.save(then=self.proofs.write)

    def set_medals(self) -> None:
        level = self.draft.level
        if level.file.game:
            raise Refusal("A game's medals are scores. Set them under Goals, in Game.")
        if not level.goals:
            raise Refusal("There is no goal to win yet. Drop a pad or a bin from the palette.")
        self.refuse_if_faulty()
        note = "A modelled player is trying it. This can take a while."
        self.app.push(ProgressScreen(self.app, "Setting the medals", note, self.proofs.proving(), self._save_proven))

    def offer(self, run: Replay) -> None:
        """Asks whether the author's own run is to be the proof."""

        def adopt() -> None:
            self.proofs.adopt(run)
            self._save_proven()

        summary, file, fresh = run.summary, self.draft.level.file, self.proofs.fresh
        won_at = summary.won_at
        title = f"You scored {summary.score or 0:,}" if won_at is None else f"You won in {clock_text(won_at)}"
        if summary.practice or (summary.way == "program" and not file.puzzle):
            self.app.toast(f"{title}, but only a run by hand at full speed can be the proof.")
            return
        medals = "set from it" if file.puzzle or self.proofs.medals_for(run) else "left as they are"
        note = f"Your run can be the proof that others race against. The medals are then {medals}, and all is saved."
        if fresh and fresh.summary.won_at is not None:
            note += f" The proof now wins in {clock_text(fresh.summary.won_at)}."
        ask(self.app, title, note, {"Make it the proof": adopt, "Not this one": lambda: None})

    def watch(self, attempt: Attempt) -> None:
        recorder = recorded(self.draft.level, attempt.commands)
        recorder.run.programmed = True
        self.app.open("watch", recorder.replay(), "The autopilot")

    def _save_proven(self, _: None = None) -> None:
        if self.save():
            self.app.toast(f"Saved {self.draft.name}, with its medals and its proof")
