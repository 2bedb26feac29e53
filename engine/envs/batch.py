"""A batch of Games of one task, which one kernel steps. One environment is a batch of one."""

from copy import copy
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from .. import files
from ..arms import inputs
from ..arms.arm_file import read_arm
from ..errors import InputError
from ..game.game import Game, whole
from ..game.pictures import EpisodePictures, checked_size
from ..jit import specialised
from ..maths.vector import Array
from ..play.level import Level, build_level
from ..play.level_tables import MOST_SEED
from ..play.variants import with_seed
from ..sim.clock import TICK
from ..words import unknown
from .layouts import Layouts
from .observing import ARM_NUMBERS, BLOCK_NUMBERS, BOUND, ZONE_NUMBERS
from .rewards import Scoring, rewards
from .stepping import STEP_TICKS, Episode, Tables, list_of, put, step_all

STEP_SECONDS = STEP_TICKS * TICK

_RENDER_SIZE = 640, 480
_SPEEDS = {"pick": 2.0, "stack": 2.0, "toss": 5.0, "level": 5.0}  # of the tip at full action, in speeds under keys
_MOST_BLOCKS = 3
_SLACK = 0.6  # blocks round the zone, so that whatever the referee counts is in its place


class Batch:
    def __init__(
        self,
        count: int,
        task: str,
        arm: str | PathLike[str] | None = None,
        level: str | PathLike[str] | None = None,
        blocks: int | None = None,
        action: str = "tip",
        reward: str = "sparse",
        observation: str = "state",
        size: tuple[int, int] = (84, 84),
    ) -> None:
        self.count, size = count, checked_size(size)
        self._by_joints = _chosen("action", action, "tip", "joints") == "joints"
        by_pictures = _chosen("observation", observation, "state", "picture") == "picture"
        dense = _chosen("reward", reward, "sparse", "dense") == "dense"
        self._layouts, self._level = _task(task, arm, level, blocks)
        self._widest = self._layouts.widest() if self._layouts else self._level
        self.games = [Game(self._level)] * count
        self._plain = EpisodePictures(self._widest, size, count, walls=False) if by_pictures else None

        usual, rigs = self._level, self._level.stage.rigs
        placed, slack = self._layouts.blocks if self._layouts else 0, _SLACK * rigs[0].block_size
        x, y, z = (*usual.zones[0].half, usual.zones[0].wall) if placed else (0.0, 0.0, 0.0)
        tolerance, for_points = (x + slack, y + slack, z + slack), usual.file.game is not None
        self._scoring = Scoring(placed, tolerance, float(rigs[0].arm.reach), dense, for_points)
        self._speeds = np.array([_SPEEDS[task] * rig.tip_speed for rig in rigs])
        joints = sum(len(rig.start) for rig in rigs)
        numbers = joints + ARM_NUMBERS * len(rigs) + ZONE_NUMBERS * len(usual.zones) + BLOCK_NUMBERS * usual.file.slots
        goal, width = (3 * placed or len(usual.goals)) + 2, (joints if self._by_joints else 3 * len(rigs)) + len(rigs)
        actions, seen, achieved, desired = (np.zeros((count, n), np.float32) for n in (width, numbers, goal, goal))
        self.tables = Tables(
            actions,
            seen,
            achieved,
            desired,
            np.zeros(count),
            np.zeros(count, np.int64),
            np.ones(count, bool),
            np.zeros((count, STEP_TICKS, *self.games[0].command.shape), np.int32),
        )
        self._find_kernels()
        self._link()

        def box(columns: int) -> spaces.Box:
            return spaces.Box(-BOUND, BOUND, (columns,), np.float32)

        shown = spaces.Box(0, 255, (size[1], size[0], 3), np.uint8) if by_pictures else box(numbers)
        self.action_space = spaces.Box(-1.0, 1.0, (width,), np.float32)
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            observation=shown, achieved_goal=box(goal), desired_goal=box(goal)
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> "Batch":
        twin = copy(self)
        twin.games = [self.game(index).copy() for index in range(self.count)]
        twin.tables = Tables._make(table.copy() for table in self.tables)
        twin._link()
        return twin

    def begin(self, index: int, chance: np.random.Generator) -> None:
        """Start a new episode in one place. The next `step` only observes it."""
        desired = self.tables.desired[index]
        if self._layouts:
            level = self._layouts.draw(chance)
            (x, y, z), size = level.zones[0].pose[1], level.stage.rigs[0].block_size
            stacked = self._layouts.kind == "stack"
            desired[:-2] = [v for n in range(self._layouts.blocks) for v in (x, y, z + (n * stacked + 0.5) * size)]
            desired[-1] = 1.0
        else:
            source = with_seed(self._level.source, int(chance.integers(MOST_SEED, endpoint=True)))
            level = build_level(source, rigs=self._level.stage.rigs)
            desired[:-2] = [goal.count for goal in level.goals]
        self.games[index], self.tables.fresh[index] = Game(level), True
        self._put(index)

    def step(self, actions: ArrayLike | None = None) -> None:
        """With no actions, every episode must be fresh. The results are in `tables`."""
        if actions is not None:
            self.tables.actions[...] = actions
        if not self._step(self._episodes, self._steerings, self._speeds, self._scoring, self.tables, self._by_joints):
            error = inputs.not_finite(self.tables.actions[0] if self.count == 1 else self.tables.actions, "action")
            self.tables.actions[...] = 0.0
            raise error

    def observed(self, rows: int | slice) -> dict[str, Array]:
        tables = self.tables
        seen = np.array(self._taken(self._plain))[rows] if self._plain else tables.observations[rows].copy()
        return {
            "achieved_goal": tables.achieved[rows].copy(),
            "desired_goal": tables.desired[rows].copy(),
            "observation": seen,
        }

    def game(self, index: int) -> Game:
        """Brought up to date with its arrays."""
        self.games[index].run.refresh()
        return self.games[index]

    def render(self) -> list[Array]:
        return self._taken(self._rendering)

    def compute_reward(self, achieved: ArrayLike, desired: ArrayLike) -> Any:
        width = self.tables.desired.shape[1]
        goals = [inputs.floats(achieved, "achieved_goal"), inputs.floats(desired, "desired_goal")]
        for goal, name in zip(goals, ("achieved_goal", "desired_goal"), strict=True):
            if goal.shape[-1:] != (width,):
                raise InputError(f"{name}: expected rows of {width} values, got shape {goal.shape}")
        out = np.empty(np.broadcast_shapes(*(goal.shape[:-1] for goal in goals)))
        rows = (np.broadcast_to(goal, (*out.shape, width)).astype(np.float32, "C").reshape(-1, width) for goal in goals)
        rewards(self._scoring, next(rows), next(rows), out.reshape(-1))
        return out if out.ndim else float(out)

    @cached_property
    def _rendering(self) -> EpisodePictures:
        return EpisodePictures(self._widest, _RENDER_SIZE, self.count, walls=True)

    def _taken(self, pictures: EpisodePictures) -> list[Array]:
        games = enumerate(map(self.game, range(self.count)))
        return [pictures.take(index, game.level, game.run.snapshot) for index, game in games]

    def _find_kernels(self) -> None:
        """Once, for copies too: finding an Episode's type takes far longer than copying it."""
        episode, steering = _episode(self.games[0]), self.games[0].arms[0].controller.steering
        self._list_episodes = inputs.entry_point(list_of, episode, 1)
        self._list_steerings = inputs.entry_point(list_of, steering, 1)
        episodes, steerings = self._list_episodes(episode, 1), self._list_steerings(steering, 1)
        self._put_episode = inputs.entry_point(put, episodes, 0, episode)
        self._put_steering = inputs.entry_point(put, steerings, 0, steering)
        self._step = specialised(
            step_all, episodes, steerings, self._speeds, self._scoring, self.tables, self._by_joints
        )

    def _link(self) -> None:
        """Make the lists that the kernel reads."""
        episode, steering = _episode(self.games[0]), self.games[0].arms[0].controller.steering
        self._episodes = self._list_episodes(episode, self.count)
        self._steerings = self._list_steerings(steering, self.count * len(self._speeds))
        for index in range(self.count):
            self._put(index)

    def _put(self, index: int) -> None:
        game = self.games[index]
        self._put_episode(self._episodes, index, _episode(game))
        for place, arm in enumerate(game.arms, index * len(game.arms)):
            self._put_steering(self._steerings, place, arm.controller.steering)


def checked_actions(actions: ArrayLike, shape: tuple[int, ...]) -> Any:
    array = actions if isinstance(actions, np.ndarray) else inputs.floats(actions, "action")
    if array.shape != shape:
        raise InputError(f"action: expected shape {shape}, got {array.shape}")
    return array


def _episode(game: Game) -> Episode:
    return Episode(game.run.model, game.run.data, game.command)


def _chosen(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise InputError(unknown(name, str(value), choices))
    return value


def _task(task: str, arm: Any, level: Any, blocks: int | None) -> tuple[Layouts | None, Level]:
    """The layouts, if it has random ones, and a level like those of every episode."""
    if _chosen("task", task, *_SPEEDS) == "level":
        if level is None or blocks is not None:
            raise InputError('Level-v0 takes `level`, as in level="first-lift", and not `blocks`')
        return None, Game(level, arm=arm).level
    if level is not None:
        raise InputError(f"level: {level!r} goes only with Level-v0")
    if blocks is not None and task != "stack":
        raise InputError(f"blocks: {blocks!r} goes only with Stack-v0")
    count = whole(2 if blocks is None else blocks, "blocks", 2, _MOST_BLOCKS) if task == "stack" else 1
    model = "six-axis" if arm is None else str(arm)
    layouts = Layouts(task, read_arm(model), files.stem(Path(model)), count)
    return layouts, layouts.draw(np.random.default_rng(0))
