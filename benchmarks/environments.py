"""The Gymnasium environments against EnvPool's Panda and Gymnasium-Robotics' Fetch: picking, with random actions.

Their arms have dynamics, and ours do not. Fetch's picture needs OSMesa (Debian's libosmesa6). Fetch needs an older
MuJoCo than the `peers` extra brings, so give this a virtual environment of its own:

    pip install -r requirements.txt envpool gymnasium-robotics "mujoco<3.4"
"""

import os
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from .timing import Timing, figure, print_table, side_by_side, speed_up

OURS = "engine.envs:ElbowRoom/Pick-v0"
FETCH = "gymnasium_robotics:FetchPickAndPlace-v4"
PANDA_STEP = 0.02  # s
BATCH = 16
STEPS = 303  # a round: whole episodes of each, with their resets


def stepping(env: Any, shape: tuple[int, ...], resets: bool, renders: bool = False) -> Callable[[], None]:
    actions = np.random.default_rng(0).uniform(-1, 1, (STEPS, *shape)).astype(np.float32)

    def play() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if renders:
                env.render()
            if resets and (terminated or truncated):
                env.reset()

    return play


def single(name: str, **options: Any) -> tuple[Callable[[], None], float]:
    """A round, and the seconds that a step simulates."""
    env = gymnasium.make(name, **options)
    env.reset(seed=0)
    return stepping(env, env.action_space.shape, True, "render_mode" in options), env.unwrapped.dt


def row(job: str, pair: dict[str, tuple[Callable[[], None], float]]) -> list[object]:
    """Each of the pair is a round, and the units of work in one of its steps."""
    timings = side_by_side({name: play for name, (play, _) in pair.items()}, jobs=STEPS)
    ours, peer = (Timing(tuple(t / pair[name][1] for t in timing.rounds)) for name, timing in timings.items())
    return [job, figure(1 / ours.median), f"{list(pair)[1]}: {figure(1 / peer.median)}", speed_up(ours, peer)]


def main() -> None:
    os.environ.setdefault("MUJOCO_GL", "osmesa")
    import envpool

    ours = gymnasium.make_vec(OURS, num_envs=BATCH)
    panda = envpool.make_gymnasium("PandaPickCube-v1", num_envs=BATCH, num_threads=1, seed=0)
    ours.reset(seed=0)
    panda.reset()
    batches = {
        "ours": (stepping(ours, (BATCH, 4), False), BATCH * ours.dt),
        "EnvPool": (stepping(panda, (BATCH, *panda.action_space.shape), False), BATCH * PANDA_STEP),
    }
    pictures = {
        "ours": (single(OURS, observation="picture")[0], 1.0),
        "Fetch": (single(FETCH, render_mode="rgb_array", width=84, height=84)[0], 1.0),
    }
    rows = (
        row(f"{BATCH} environments, simulated seconds", batches),
        row("One environment, simulated seconds", {"ours": single(OURS), "Fetch": single(FETCH)}),
        row("Steps with an 84x84 picture", pictures),
    )
    print_table("Environments", ("In a CPU second", "Ours", "Peer", "Ratio"), rows)


if __name__ == "__main__":
    main()
