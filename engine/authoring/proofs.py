"""A draft's proof, and the other files that go beside its level. A run that becomes the proof sets the medals too."""

from collections.abc import Generator
from contextlib import suppress
from typing import Any

import msgspec

from .. import files
from ..bots.medal_times import medals_from_time
from ..bots.proving import Proven, proving
from ..errors import InputError, Refusal
from ..macros.cases import Examination
from ..macros.macro_file import Macro, parse_macro
from ..maths.vector import Array
from ..play.catalogue import CHALLENGE
from ..play.level import Level
from ..play.level_tables import Medals
from ..play.measures import puzzle_fields
from ..play.medals import medal, medal_times
from ..saves.packs import companions
from ..saves.replays.proofs import doubt_about
from ..saves.replays.recorder import recorded, replay_of
from ..saves.replays.replay import Replay, read_replay
from ..sim.clock import seconds
from ..view.camera import direction
from .checking import challenge_of
from .draft import LevelDraft
from .table_paths import Place, with_value

_TRIES = 3  # in each style: fewer than `prove` makes, since someone is waiting
_PROGRAM = ".time.macro"  # a puzzle's quickest


class Proofs:
    def __init__(self, draft: LevelDraft) -> None:
        self.draft = draft
        self.proof: Replay | None = None
        self._files: dict[str, bytes] = {}  # by what follows the level's id in their names
        self._key, self._kept_beside = "", draft.path  # of the level that they are for; and the file they are beside
        if draft.origin:
            with suppress(InputError, OSError):
                self._files = companions(draft.origin)
                self.proof = read_replay(draft.origin.with_suffix(".replay"))
                self._key = self.proof.summary.key
        self._macros = {end: content for end, content in self._files.items() if end.endswith(".macro")}

    @property
    def doubt(self) -> str:
        version = self.draft.content
        return doubt_about(self.proof.summary, version.source.file, version.key) if self.proof else ""

    @property
    def fresh(self) -> Replay | None:
        """The proof, if it still wins the level, whatever the medals."""
        return self.proof if self.proof and self._key == self.draft.content.key else None

    def medals_for(self, run: Replay) -> Medals | None:
        """New ones for a win by hand, unless it earns the best that there is."""
        won_at, medals = run.summary.won_at, self.draft.level.file.medals
        if won_at is None or medal(medals, won_at) == next(iter(medal_times(medals)), ""):
            return None
        return medals_from_time(seconds(won_at))

    def adopt(self, run: Replay) -> None:
        """Makes the author's own run the proof."""
        if self.draft.level.file.puzzle:
            self._adopt_program(run.program.encode())
        else:
            self._set({("medals",): self.medals_for(run)})
            self._keep(self._again(self.draft.level, run.commands, run.summary.way == "pair"))

    def proving(self) -> Generator[None, None, None]:
        """Sets the medals and the proof as `prove` does, a little at a time. Raises a Refusal if nothing wins."""
        level, own = self.draft.level, self.fresh
        if level.file.puzzle:
            self._adopt_program(self._macros.get(_PROGRAM))
            return
        proven = yield from self._proven(level, "")
        side = (yield from self._proven(challenge_of(level), CHALLENGE)) if level.file.challenge else None
        own_time = seconds(own.summary.won_at) if own and own.summary.won_at is not None else None
        medals = proven.medals or (medals_from_time(own_time) if own_time is not None else None)
        if not medals:
            raise Refusal("The modelled player found no way to win. Play it and win, and your run can set the medals.")
        self._set({("medals",): medals, ("challenge", "medals"): side and side.medals})
        if proven.best and (own_time is None or proven.best.seconds < own_time):
            self._keep(self._again(self.draft.level, proven.best.run.commands, level.file.players > 1))
        elif own:
            self._keep(self._again(self.draft.level, own.commands, own.summary.way == "pair"))
        if side and side.best:
            proof = self._again(challenge_of(self.draft.level), side.best.run.commands, level.file.players > 1)
            self._files[f"{CHALLENGE}.replay"] = proof.to_bytes()

    def write(self) -> None:
        """Beside the level's file, unless they are there already or are stale. Raises OSError."""
        path = self.draft.path
        if path and self._files and self._kept_beside != path and self._key == self.draft.content.key:
            for ending, content in self._files.items():
                if ending.endswith((".replay", _PROGRAM)) or not files.exists(path.with_suffix(ending)):
                    files.write_atomically(path.with_suffix(ending), content)  # a route may be handwritten
            self._kept_beside = path

    def _proven(self, level: Level, which: str) -> Generator[None, None, Proven]:
        yaw = direction(level)[0]
        if route := self._macros.get(f"{which}.macro"):
            with suppress(InputError, Refusal):  # an edit has spoilt the route
                return (yield from proving(level, yaw, _macro_in(route), _TRIES))
        return (yield from proving(level, yaw, None, _TRIES))

    def _adopt_program(self, text: bytes | None) -> None:
        """A puzzle's par and medals come from its program, which is kept beside it."""
        trial = Examination(self.draft.level, _macro_in(text)).advance() if text else None
        if not (text and trial and trial.passed):
            raise Refusal("Play it, and write a program that solves it. That sets its par and its medals.")
        self._set({(name,): value for name, value in puzzle_fields(trial.measures).items()})
        trial = Examination(self.draft.level, trial.macro).advance()
        self._keep(replay_of(trial.first.run, [trial.macro]))
        self._files[_PROGRAM] = self._macros[_PROGRAM] = text

    def _set(self, fields: dict[Place, Any]) -> None:
        table = self.draft.table
        for place, value in fields.items():
            table = with_value(table, place, msgspec.to_builtins(value)) if value else table
        self.draft.edit(table)

    def _again(self, level: Level, commands: Array, paired: bool) -> Replay:
        """A replay holds its level, so a run is played again with the new medals."""
        recorder = recorded(level, commands)
        recorder.run.paired = paired
        return recorder.replay()

    def _keep(self, proof: Replay) -> None:
        if self._key != proof.summary.key:
            self._key, self._files = proof.summary.key, {}
        self.proof, self._kept_beside, self._files[".replay"] = proof, None, proof.to_bytes()


def _macro_in(content: bytes) -> Macro:
    return parse_macro(content.decode(errors="replace"))
