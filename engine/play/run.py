"""One attempt at a level: the simulation, its referee, and every Command and change so far."""

from math import degrees
from typing import Any, Literal

import numpy as np

from ..errors import Refusal
from ..jit import specialised
from ..maths.vector import Array
from ..physics.bodies import LOOSE
from ..sim.clock import NEVER
from ..sim.command import STEPS_PER_RADIAN, TARGETS, Command, new_command
from ..sim.simulation import Simulation
from ..sim.snapshot import Snapshot
from .arcade.rows import copy_game, rules_of
from .arcade.scoreboard import game_result, opening
from .changes import Change, Spawn
from .command_log import CommandLog
from .level import Level, build_block
from .referee import Referee
from .result import Result
from .rulebook import copy_tally, new_rules, new_tally
from .tick import RunData, RunModel, tick


class Run:
    def __init__(self, level: Level) -> None:
        self.level, self.sim = level, Simulation(level.stage)
        self.model = RunModel(self.sim.model, new_rules(level, self.sim.model), rules_of(level))
        tally = new_tally(level, self.model.rules, self.sim.blocks)
        self.data = RunData(self.sim.data, tally, opening(level, self.model.game))
        self.referee = Referee(level, self.sim, self.model.rules, self.data.tally)
        self.result: Result | None = None
        self.refresh()
        self.programmed = False  # whoever starts a macro sets it
        self.cases_won = 0  # of a puzzle, by this run's program; whoever examines that sets it
        self.paired = level.file.players == 2  # whoever seats two players at another level sets it
        self.changes: tuple[tuple[int, Change], ...] = ()  # each with the tick after which it was applied
        self._command = new_command(level.stage.rigs)  # the tick reads its Command from here, so the type is sure
        self.log = CommandLog(self._command)
        self._tick = specialised(tick, self.model, self.data, self._command)

    def copy(self) -> "Run":
        """A run with exactly the same past and future, which goes on by itself."""
        twin = object.__new__(Run)
        twin.__dict__.update(self.__dict__)
        twin.sim, twin.log, twin._command = self.sim.copy(), self.log.copy(), self._command.copy()
        twin.data = RunData(twin.sim.data, copy_tally(self.data.tally), copy_game(self.data.game))
        twin.referee = Referee(self.level, twin.sim, self.model.rules, twin.data.tally)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Run":
        return self.copy()

    @property
    def tick(self) -> int:
        return self.sim.tick

    @property
    def splits(self) -> list[int]:
        """For each block of progress, the tick at which its stillness began."""
        splits = self.data.tally.splits
        return list(splits[splits != NEVER].tolist())

    @property
    def won_at(self) -> int | None:
        return self.result.tick if self.result and self.result.won else None

    @property
    def solved(self) -> bool:
        """Whether it is won; and in a puzzle, every other case too."""
        puzzle = self.level.file.puzzle
        return self.won_at is not None and (not puzzle or self.cases_won == puzzle.cases)

    @property
    def way(self) -> Literal["driven", "program", "pair"]:
        return "program" if self.programmed else "pair" if self.paired else "driven"

    @property
    def clock(self) -> int:
        """The ticks to show: it stops at the result."""
        return self.result.tick if self.result else self.tick

    @property
    def commands(self) -> Array:
        """(ticks, arms, columns)"""
        return self.log.array()

    @property
    def travel(self) -> int:
        """The degrees by which all the joints together have been told to turn, while the clock ran."""
        poses = np.concatenate([[new_command(self.level.stage.rigs)], self.commands[: self.clock]])[:, :, TARGETS:]
        return round(degrees(int(np.abs(np.diff(poses, axis=0)).sum()) / STEPS_PER_RADIAN))

    @property
    def settled(self) -> bool:
        """Whether every block that is not held has been still for half a second, and no more are on their way."""
        if self.level.file.game:
            return self.result is not None
        return (
            bool(self.referee.still[self.sim.blocks["kind"] == LOOSE].all())
            and not self.data.tally.status[0]["again"]
            and not self.sim.dispensing
        )

    def step(self, command: Command) -> Snapshot:
        self._command[...] = command
        self.log.append(self._command)
        self._tick(self.model, self.data, self._command)
        return self.refresh()

    def refresh(self) -> Snapshot:
        """Catch up with `data`, after one tick or after a batch of them. The log misses a batch's commands."""
        before = self.sim.tick
        self.snapshot = self.sim.refresh(self.referee.progress)
        if game := self.level.file.game:
            self.snapshot = self.snapshot._replace(game=self.data.game.shown())
        if not self.result and (self.snapshot.events or self.tick != before + 1):  # every result is an event
            self.result = game_result(self.data.game) if game else self.referee.result
        return self.snapshot

    def apply(self, change: Change) -> None:
        """It takes effect in the next step. Raises Refusal."""
        if not self.level.file.spare:
            raise Refusal("blocks come and go only in a level that has `spare` slots")
        if isinstance(change, Spawn):
            self.sim.spawn(build_block(change.block, self.level.source, len(self.sim.catalogue)))
        else:
            self.sim.remove(change.block)
        self.changes += ((self.tick, change),)

    def hash(self) -> str:
        return self.sim.hash()
