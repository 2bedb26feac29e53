"""One environment."""

from typing import Any

import gymnasium
from numpy.typing import ArrayLike

from ..errors import InputError
from ..game.game import Game
from ..game.spectator import Spectator
from ..maths.vector import Array
from ..words import unknown
from .batch import STEP_SECONDS, Batch, checked_actions
from .stepping import RUNNING, WON

Observation = dict[str, Array]


class ArmEnv(gymnasium.Env[Observation, Array]):
    metadata = {"render_modes": ["rgb_array", "human"], "render_fps": round(1 / STEP_SECONDS)}
    dt = STEP_SECONDS

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        """`options` are those of `Batch`."""
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(unknown("render_mode", str(render_mode), self.metadata["render_modes"]))
        self.render_mode, self._batch = render_mode, Batch(1, **options)
        self.action_space, self.observation_space = self._batch.action_space, self._batch.observation_space
        self._action_shape = self._batch.action_space.shape
        self._spectator: Spectator | None = None

    @property
    def game(self) -> Game:
        """A copy of the episode so far, to look at or to save."""
        return self._batch.game(0).copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._batch.begin(0, self.np_random)
        self._batch.step()
        if self.render_mode == "human":
            self._spectator = Spectator() if self._spectator is None else self._spectator
            self._spectator.begin(self._batch.games[0].run)
        return self._batch.observed(0), {"is_success": False}

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        batch, tables = self._batch, self._batch.tables
        if tables.fresh[0]:
            raise gymnasium.error.ResetNeeded("call `reset` before `step`")
        batch.step(checked_actions(action, self._action_shape))
        batch.games[0].run.log.append(tables.commands)
        if self._spectator:
            for command in tables.commands[0]:
                self._spectator.show(command)
        outcome = tables.outcomes.item()
        return batch.observed(0), tables.rewards.item(), outcome != RUNNING, False, {"is_success": outcome == WON}

    def compute_reward(self, achieved_goal: ArrayLike, desired_goal: ArrayLike, info: Any = None) -> Any:
        """For one pair of goals, or for arrays of them. `info` is not needed."""
        return self._batch.compute_reward(achieved_goal, desired_goal)

    def render(self) -> Any:
        return self._batch.render()[0] if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        if self._spectator is not None:
            self._spectator.close()
            self._spectator = None
