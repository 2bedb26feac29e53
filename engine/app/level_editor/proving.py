"""A draft's proof and medals: from the modelled player, as by `prove`, or from its author's own win."""

from collections.abc import Generator
from contextlib import suppress

import msgspec

from ... import files
from ...authoring.draft import LevelDraft
from ...authoring.examining import Attempt
from ...authoring.table_paths import with_value
from ...bots.medal_times import medals_from_time
from ...bots.proving import Proven, proving
from ...errors import InputError, Refusal
from ...files import plain_text
from ...macros.macro_file import as_macro
from ...maths.vector import Array
from ...play.catalogue import CHALLENGE
from ...play.level import Level, build_level
from ...play.level_file import Medals
from ...play.medals import clock_text, medal, medal_times
from ...saves.drafts import Autosave
from ...saves.packs import companions
from ...saves.replays.proofs import doubt_about
from ...saves.replays.recorder import recorded
from ...saves.replays.replay import Replay, read_replay
from ...sim.clock import seconds
from ...tables import parse_table
from ...view.camera import direction
from ..editing.question import QuestionScreen
from ..shell.progress import ProgressScreen
from ..shell.screen import Shell

_TRIES = 3  # in each style: fewer than `prove` makes, since someone is waiting


class Prover:
    def __init__(self, app: Shell, autosave: Autosave[LevelDraft]) -> None:
        self.app, self._autosave, self.draft = app, autosave, autosave.draft
        self.proof: Replay | None = None
        self._companions: dict[str, bytes] = {}  # the proof and the other files that go beside the level, by suffix
        self._key, self._kept_beside = "", self.draft.path  # the level that they are of, and where
        if origin := self.draft.origin:
            with suppress(InputError, OSError):
                self._companions = companions(origin)
                self.proof = read_replay(origin.with_suffix(".replay"))
                self._key = self.proof.summary.key
        self._found = dict(self._companions)  # whose routes may still serve after an edit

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
        self.refuse_if_faulty()
        return self._autosave.save(then=self._write_companions)

    def set_medals(self) -> None:
        level = self.draft.level
        if level.file.game:
            raise Refusal("A game's medals are scores. Set them under Goals, in Game.")
        if not level.goals:
            raise Refusal("There is no goal to win yet. Drop a pad or a bin from the palette.")
        self.refuse_if_faulty()
        note = "A modelled player is trying it"
        self.app.push(ProgressScreen(self.app, "Setting the medals", note, self._proving(level), self._set))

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

    def refuse_if_faulty(self) -> None:
        if fault := self.draft.content.fault:
            raise InputError(f"Mend this first, or undo it: {fault}")

    def _proving(self, level: Level) -> Generator[None, None, dict[str, Proven]]:
        """The level and its challenge, by what follows the level's id in the names of their files."""
        levels, found = {"": level}, {}
        if level.file.challenge:
            levels[CHALLENGE] = build_level(level.source._replace(file=level.file.challenged()))
        for which, one in levels.items():
            macro, yaw = self._found.get(f"{which}.macro"), direction(one)[0]
            route = macro and as_macro(parse_table(plain_text(macro.decode(errors="replace")), "route"), "route")
            try:
                found[which] = yield from proving(one, yaw, route or None, _TRIES)
            except Refusal:  # an edit has spoilt the route
                found[which] = yield from proving(one, yaw, None, _TRIES)
        return found

    def _set(self, found: dict[str, Proven]) -> None:
        proven, side, own = found[""], found.get(CHALLENGE), self._fresh
        own_time = own.summary.won_at if own else None
        if proven.medals and proven.best:
            quicker = own is not None and own_time is not None and seconds(own_time) < proven.best.seconds
            self._adopt(own if own and quicker else proven.best.run.commands, proven.medals, side)
        elif own and own_time is not None:
            self._adopt(own, medals_from_time(seconds(own_time)), side)
        else:
            raise Refusal("The modelled player found no way to win. Play it and win, and your run can set the medals.")

    def _adopt(self, run: Replay | Array, medals: Medals | None, side: Proven | None = None) -> None:
        """A replay holds its level, so each run is played again with the new medals."""
        draft, table = self.draft, self.draft.table
        for place, times in ((("medals",), medals), (("challenge", "medals"), side and side.medals)):
            table = with_value(table, place, msgspec.to_builtins(times)) if times else table
        draft.edit(table)
        commands, like = (run.commands, run) if isinstance(run, Replay) else (run, None)
        self.proof, self._kept_beside = recorded(draft.level, commands, like).replay(), None
        if self._key != draft.content.key:
            self._key, self._companions = draft.content.key, {}
        self._companions[".replay"] = self.proof.to_bytes()
        if side and side.best:
            level = build_level(draft.level.source._replace(file=draft.level.file.challenged()))
            self._companions[f"{CHALLENGE}.replay"] = recorded(level, side.best.run.commands).replay().to_bytes()
        if self.save():
            self.app.toast(f"Saved {draft.name}, with its medals and its proof")

    def _write_companions(self) -> None:
        path = self.draft.path
        if path and self._companions and self._kept_beside != path and self._key == self.draft.content.key:
            for suffix, content in self._companions.items():
                if suffix.endswith(".replay") or not files.exists(
                    path.with_suffix(suffix)
                ):  # a route may be handwritten
                    files.write_atomically(path.with_suffix(suffix), content)
            self._kept_beside = path
