"""Many environments, stepped in one kernel. Each has the episodes that a single one would have on its seed."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from ..errors import InputError
from ..game.game import whole
from ..maths.vector import Array
from ..words import unknown
from .batch import STEP_SECONDS, Batch, checked_actions
from .single import ArmEnv, Observation
from .stepping import RUNNING, WON

_MOST_ENVS = 100_000
_ALL = slice(None)


class ArmVectorEnv(VectorEnv[Observation, Array, Array]):
    metadata = ArmEnv.metadata | {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}
    dt = STEP_SECONDS

    def __init__(
        self, num_envs: int = 1, max_episode_steps: int | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        """`options` are those of `Batch`."""
        if render_mode not in (None, "rgb_array"):
            raise InputError(unknown("render_mode", str(render_mode), self.metadata["render_modes"]))
        self.num_envs, self.render_mode = whole(num_envs, "num_envs", 1, _MOST_ENVS), render_mode
        self._batch, self._most_steps = Batch(self.num_envs, **options), max_episode_steps or np.inf
        self.single_action_space = self._batch.action_space
        self.single_observation_space = self._batch.observation_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._chances: list[np.random.Generator] = []
        self._steps, self._ended = np.zeros(self.num_envs, int), np.zeros(self.num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """One `seed` gives them that seed and those that follow it."""
        count = self.num_envs
        seeds = list(seed) if isinstance(seed, Sequence) else [None if seed is None else seed + n for n in range(count)]
        if len(seeds) != count:
            raise InputError(f"seed: expected one seed or {count}, got {len(seeds)}")
        super().reset(seed=seeds[0])
        self._chances = [
            self._chances[index] if own is None and self._chances else seeding.np_random(own)[0]
            for index, own in enumerate(seeds)
        ]
        self._ended[:] = True
        observation, *_, info = self.step(np.zeros(self._batch.tables.actions.shape))
        return observation, info

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        """An episode that ended in the last step begins again in this one, which ignores its action."""
        batch, tables = self._batch, self._batch.tables
        if not self._chances:
            raise gymnasium.error.ResetNeeded("call `reset` before `step`")
        actions = checked_actions(actions, tables.actions.shape)
        for index in self._ended.nonzero()[0].tolist():
            batch.begin(index, self._chances[index])
            self._steps[index], self._ended[index] = -1, False
        batch.step(actions)
        self._steps += 1
        terminated, truncated = tables.outcomes != RUNNING, self._steps >= self._most_steps
        self._ended = terminated | truncated
        info = {"is_success": tables.outcomes == WON, "_is_success": np.ones(self.num_envs, bool)}
        return batch.observed(_ALL), tables.rewards.copy(), terminated, truncated, info

    def compute_reward(self, achieved_goal: ArrayLike, desired_goal: ArrayLike, info: Any = None) -> Any:
        return self._batch.compute_reward(achieved_goal, desired_goal)

    def render(self) -> Any:
        return tuple(self._batch.render()) if self.render_mode else None
