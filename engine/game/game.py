"""`Game`: a Run, with the few verbs that a student's program needs."""

from copy import copy
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike

from .. import files
from ..errors import InputError
from ..maths.vector import Array
from ..planning.controller import ArmController
from ..play.arcade.scoring import best_score
from ..play.catalogue import Entry, entry_for, find_level
from ..play.level import Level, build_level
from ..play.level_tables import MOST_SEED
from ..play.run import Run
from ..play.variants import Variant
from ..sim.clock import seconds
from ..sim.command import Command, new_command
from .orders import GameArm
from .pictures import Pictures
from .spectator import Spectator

_MOST_TICKS = 432_000  # in one step: an hour


class GameGoal(NamedTuple):
    kind: str
    zone: str  # a key of `Game.zones`
    colour: str | None  # None: any
    count: int  # type: ignore[assignment]
    done: int


class Game:
    """A level in play. Units are metres, radians and seconds, and places are in the world.

    `level` is an id or a path. `arm` is the id or the path of another arm, to which the level is scaled.
    """

    def __init__(
        self, level: str | PathLike[str] | Level, seed: int | None = None, arm: str | PathLike[str] | None = None
    ) -> None:
        seed = None if seed is None else whole(seed, "seed", 0, MOST_SEED)
        variant = Variant(seed, None if arm is None else _name(arm, "arm"))
        self._entry: Entry | None = None
        if not isinstance(level, Level):
            self._entry = find_level(_name(level, "level")).varied(variant)
            level = build_level(self._entry.source, str(self._entry.path))
        elif variant != Variant():
            level = build_level(variant.of(level.source))
        self.level, self.run, self.command = level, Run(level), new_command(level.stage.rigs)
        self.run.programmed = True
        self.arms = [GameArm(controller) for controller in _controllers(self.run, self.command)]
        self.spectator: Spectator | None = None
        self._pictures = Pictures(level)  # which its copies share

    @property
    def blocks(self) -> Array:
        """(n, 3) centres. The row of a block that is yet to arrive, or has gone, is NaN."""
        return np.where(self.run.sim.blocks["alive"][:, None], self.run.snapshot.positions, np.nan)

    @property
    def orientations(self) -> Array:
        """(n, 4) quaternions: w, x, y, z."""
        return self.run.snapshot.orientations.copy()

    @property
    def sizes(self) -> Array:
        """(n, 3) edges."""
        return 2.0 * self.run.sim.blocks["half"]

    @property
    def colours(self) -> list[str | None]:
        return [block.colour if block else None for block in self.run.sim.pool]

    @property
    def zones(self) -> dict[str, Array]:
        """The centre of each zone's floor, now."""
        return {zone.name: np.array(self.run.referee.zone_pose(zone)[1]) for zone in self.level.zones}

    @property
    def goals(self) -> list[GameGoal]:
        level, progress = self.level, self.run.snapshot.progress
        return [
            GameGoal(goal.kind, level.zones[goal.zone].name, goal.colour, goal.count, done)
            for goal, done in zip(level.goals, progress, strict=True)
        ]

    @property
    def tip(self) -> Array:
        """The first arm's grip centre. `arms` has this and the next three for every arm."""
        return self.arms[0].tip

    @property
    def q(self) -> Array:
        return self.arms[0].q

    @property
    def holding(self) -> int | None:
        return self.arms[0].holding

    @property
    def blocked(self) -> str | None:
        return self.arms[0].blocked

    @property
    def won(self) -> bool:
        return self.run.won_at is not None

    @property
    def failed(self) -> str | None:
        """Why the level was lost."""
        return self.run.result.failure if self.run.result else None

    @property
    def over(self) -> bool:
        """Whether it has a result: a win, a failure or a final score."""
        return self.run.result is not None

    @property
    def seconds(self) -> float:
        """The clock, which stops at the result."""
        return seconds(self.run.clock)

    @property
    def score(self) -> int | None:
        """So far, of the side that leads. None unless the level is played for points."""
        return best_score(self.run.data.game) if self.level.file.game else None

    def step(
        self,
        tip: ArrayLike | None = None,
        grip: bool | None = None,
        ticks: int = 4,
        *,
        joints: ArrayLike | None = None,
        pointing: ArrayLike | None = None,
        yaw: float | None = None,
        speed: float | None = None,
        arm: int = 0,
    ) -> None:
        """Give an arm an order, and let `ticks` pass, at 120 a second. What is left out stays as it was.

        The grip centre heads straight for `tip`, at no more than `speed`, with the gripper along `pointing` (down by
        default) and turned to `yaw`. Or the servos head for `joints`. `grip` closes the gripper, or opens it.
        """
        chosen, ticks = self.arms[whole(arm, "arm", 0, len(self.arms) - 1)], whole(ticks, "ticks", 0, _MOST_TICKS)
        if grip is not None and not (isinstance(grip, Integral | np.bool_) and grip in (0, 1)):
            raise InputError(f"grip: expected True (closed) or False (open), got {grip!r:.80}")
        if tip is not None and joints is not None:
            raise InputError("give only one of `tip` and `joints`")
        if tip is not None:
            chosen.head_for(tip, pointing, yaw, speed)
        elif any(value is not None for value in (pointing, yaw, speed)):
            raise InputError("`pointing`, `yaw` and `speed` go with `tip`")
        elif joints is not None:
            chosen.head_for_joints(joints)
        if grip is not None:
            chosen.controller.set_grip(bool(grip))
        for _ in range(ticks):
            for each in self.arms:
                each.follow()
            self.run.step(self.command)
            if self.spectator:
                self.spectator.show(self.command)

    def collides(self, q: ArrayLike) -> bool:
        """Whether the first arm at `q`, with any block that it holds, would be inside the floor, a thing or itself."""
        return self.arms[0].collides(q)

    def copy(self) -> "Game":
        """A game with the same past and future, which goes on by itself, unwatched."""
        twin = copy(self)
        twin.run, twin.command, twin.spectator = self.run.copy(), self.command.copy(), None
        controllers = _controllers(twin.run, twin.command)
        twin.arms = [arm.copy_for(controller) for arm, controller in zip(self.arms, controllers, strict=True)]
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self.copy()

    def picture(self, size: tuple[int, int] = (640, 360), view: str = "level") -> Array:
        """(height, width, 3) RGB bytes, for a `size` of (width, height). It needs no display."""
        return self._pictures.take(self.run.snapshot, size, view)

    def watch(self) -> None:
        """Open a window that shows the game as it is played. While it is open, `step` keeps to real time."""
        self.spectator = self.spectator or Spectator()
        self.spectator.begin(self.run)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the run so far as a replay. A win or a final score also enters the player's records, as a program.

        A puzzle's does not, since a Game plays only one of its cases.
        """
        from ..saves.records import Records
        from ..saves.replays.recorder import write_replay
        from ..saves.replays.replay_file import is_replay

        path = Path(_name(path, "path"))
        if files.exists(path) and not is_replay(path):
            raise InputError(f"{path}: is not a replay, so it is not replaced")
        replay = write_replay(path, self.run)
        if not self.run.solved and replay.summary.score is None:
            return
        records, entry = Records(), self._entry or entry_for(self.level.source)
        if self.run.solved:
            records.submit(entry, replay)
        elif not records.scores.has(entry, replay):  # the same program may be run again and again
            records.scores.submit(entry, replay)
        for problem in records.storage.take_problems():
            warn(problem, stacklevel=2)


def whole(value: Any, name: str, low: int, high: int) -> int:
    """A whole number in a range, or an error that names it."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not low <= value <= high:
        raise InputError(f"{name}: expected a whole number from {low} to {high}, got {value!r:.80}")
    return int(value)


def _name(value: Any, name: str) -> str:
    if not isinstance(value, str | PathLike):
        raise InputError(f"{name}: expected a name or a path, got {value!r:.80}")
    return str(value)


def _controllers(run: Run, command: Command) -> list[ArmController]:
    return [ArmController(run.sim, arm, row) for arm, row in zip(run.sim.arms, command, strict=True)]
