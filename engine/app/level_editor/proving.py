"""A draft's proof and medals: from the modelled player, as by `prove`, or from its author's own win."""

from contextlib import suppress

import msgspec

from ... import files
from ...authoring.draft import LevelDraft
from ...authoring.examining import Attempt
from ...bots.medal_times import medals_from_time
from ...bots.proving import Proven, proving
from ...errors import InputError, Refusal
from ...macros.macro_file import read_macro
from ...maths.vector import Array
from ...play.level_file import Medals
from ...play.medals import clock_text, medal, medal_times
from ...saves.drafts import Autosave
from ...saves.replays.proofs import doubt_about
from ...saves.replays.recorder import recorded
from ...saves.replays.replay import Replay, read_replay
from ...sim.clock import seconds
from ...view.camera import direction
from ..editing.question import QuestionScreen
from ..shell.progress import ProgressScreen
from ..shell.screen import Shell

_TRIES = 3  # in each style: fewer than `prove` makes, since someone is waiting


class Prover:
    def __init__(self, app: Shell, autosave: Autosave[LevelDraft]) -> None:
        self.app, self._autosave, self.draft = app, autosave, autosave.draft
        self.proof: Replay | None = None
        self._kept_beside = self.draft.path  # the level file that has this proof beside it
        if self.draft.origin:
            with suppress(InputError):
                self.proof = read_replay(self.draft.origin.with_suffix(".replay"))

    @property
    def doubt(self) -> str:
        version = self.draft.content
        return doubt_about(self.proof.summary, version.source.file, version.key) if self.proof else ""

    @property
    def _fresh(self) -> Replay | None:
        """The proof, if it still wins the level, whatever the medals."""
        return self.proof if self.proof and self.proof.summary.key == self.draft.content.key else None

    def save(self) -> bool:
        """The level, and beside it the proof, unless that is there already or stale."""
        if self.draft.content.fault:
            raise InputError(f"Mend this first, or undo it: {self.draft.content.fault}")
        return self._autosave.save(then=self._write_proof)

    def set_medals(self) -> None:
        level, origin = self.draft.level, self.draft.origin
        if level.file.game:
            raise Refusal("A game's medals are scores. Set them under Level, in Game.")
        if not level.goals:
            raise Refusal("There is no goal to win yet. Drop a pad or a bin from the palette.")
        route = origin and origin.with_suffix(".macro")
        shipped_as_is = self._fresh or not self.proof  # a route is of no use once the layout has changed
        macro = read_macro(route) if route and files.exists(route) and shipped_as_is else None
        work = proving(level, direction(level)[0], macro, _TRIES)
        self.app.push(ProgressScreen(self.app, "Setting the medals", "A modelled player is trying it", work, self._set))

    def offer(self, run: Replay) -> None:
        """Asks whether the author's own run is to be the proof."""
        summary, fresh = run.summary, self._fresh
        title = (
            f"You scored {summary.score:,}" if summary.won_at is None else f"You won in {clock_text(summary.won_at)}"
        )
        if summary.practice:
            self.app.toast(f"{title}, but a run in Practice proves nothing.")
            return
        medals = self.draft.level.file.medals
        if summary.won_at is not None and medal(medals, summary.won_at) != next(iter(medal_times(medals)), ""):
            medals, note = medals_from_time(seconds(summary.won_at)), "The medals are then set from your time"
        else:
            note = "The medals stay as they are"
        note = f"Your run can be the proof that others race against. {note}, and the level is saved."
        if fresh and fresh.summary.won_at is not None:
            note += f" The proof now wins in {clock_text(fresh.summary.won_at)}."
        answers = {"Make it the proof": lambda: self._adopt(run, medals), "Not this one": lambda: None}
        self.app.show([*self.app.screens, QuestionScreen(self.app, title, note, answers)], fade=False)

    def watch(self, attempt: Attempt) -> None:
        recorder = recorded(self.draft.level, attempt.commands)
        recorder.run.programmed = True
        self.app.open("watch", recorder.replay())

    def _set(self, proven: Proven) -> None:
        own = self._fresh
        own_time = own.summary.won_at if own else None
        if proven.medals and proven.best:
            quicker = own is not None and own_time is not None and seconds(own_time) < proven.best.seconds
            self._adopt(own if own and quicker else proven.best.run.commands, proven.medals)
        elif own and own_time is not None:
            self._adopt(own, medals_from_time(seconds(own_time)))
        else:
            raise Refusal("The modelled player found no way to win. Play it and win, and your run can set the medals.")

    def _adopt(self, run: Replay | Array, medals: Medals | None) -> None:
        """A replay holds its level, so the run is played again with the new medals."""
        if medals:
            self.draft.edit(self.draft.table | {"medals": msgspec.to_builtins(medals)})
        commands, like = (run.commands, run) if isinstance(run, Replay) else (run, None)
        self.proof = recorded(self.draft.level, commands, like).replay()
        self._kept_beside = None
        if self.save():
            self.app.toast(f"Saved {self.draft.name}, with its medals and its proof")

    def _write_proof(self) -> None:
        path = self.draft.path
        if path and self._kept_beside != path and (proof := self._fresh):
            files.write_atomically(path.with_suffix(".replay"), proof.to_bytes())
            self._kept_beside = path
