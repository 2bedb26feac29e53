"""Trains an agent on Pick with Stable-Baselines3, and tries it on layouts that it has not seen.

From the game's folder: `pip install gymnasium stable-baselines3`, and then `python -m docs.train_pick`.
"""

import sys
import time

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

TASK = "engine.envs:ElbowRoom/Pick-v0"
TRIALS = 200


def main(steps: int = 2_000_000) -> None:
    torch.set_num_threads(1)  # the network is too small to gain from more
    began = time.process_time()
    envs = VecNormalize(make_vec_env(TASK, 32, seed=0, env_kwargs={"reward": "dense"}), gamma=0.95)
    agent = PPO(
        "MultiInputPolicy",
        envs,
        n_steps=128,
        batch_size=512,
        n_epochs=6,
        policy_kwargs={"net_arch": [128, 128], "log_std_init": -0.5},
        gamma=0.95,
        learning_rate=lambda left: 1e-3 * left,
        seed=0,
        verbose=1,
    )
    agent.learn(steps, log_interval=10)
    minutes = (time.process_time() - began) / 60

    env, wins = gymnasium.make(TASK), 0
    for seed in range(10**6, 10**6 + TRIALS):
        (observation, info), ended = env.reset(seed=seed), False
        while not ended:
            action, _ = agent.predict(envs.normalize_obs(observation), deterministic=True)
            observation, _, terminated, truncated, info = env.step(action)
            ended = terminated or truncated
        wins += info["is_success"]
    print(f"Won {wins} of {TRIALS} new layouts, after {steps:,} steps and {minutes:.1f} minutes of CPU time.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
