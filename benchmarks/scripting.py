"""What a Python program waits for: each call of `Game`, and Gymnasium with each option. It needs the `gym` extra."""

import os
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from engine.game import Game

from .game import shower
from .timing import Timing, print_table, side_by_side

SETTLING = 600  # ticks before a Game is timed
STEPS = 101  # of an environment in a round, so that Pick's takes in a reset

ENVIRONMENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "Pick": ("Pick", {}),
    "Pick, by joints": ("Pick", {"action": "joints"}),
    "Pick, with a soft arm": ("Pick", {"arm": "helyx-hanging"}),
    "Stack of three": ("Stack", {"blocks": 3}),
    "Toss": ("Toss", {}),
    "Pick, in pictures": ("Pick", {"observation": "picture"}),
    "Curtain Call": ("Level", {"level": "curtain-call"}),
    "Rush Hour": ("Level", {"level": "rush-hour"}),
    "Big Bang": ("Level", {"level": "big-bang"}),
}
BATCHES = {"Pick": 1024, "Pick, in pictures": 16, "Rush Hour": 16}


def timed(call: Callable[[], object], jobs: int = 1) -> Timing:
    return side_by_side({"": call}, 3, jobs)[""]


def game_times(level: str | Path, folder: Path) -> dict[str, Timing]:
    game = Game(level)
    game.step(ticks=SETTLING)
    q, ends = game.q, cycle(np.add(game.tip, (0.0, side * game.arms[0].model.reach / 10, 0.0)) for side in (-1, 1))
    return {
        "`Game(level)`": timed(lambda: Game(level)),
        "`save`, of 5 s": timed(lambda: game.save(folder / "saved.replay")),
        "`copy`": timed(game.copy),
        "`collides`": timed(lambda: game.collides(q)),
        "`blocks`": timed(lambda: game.blocks),
        "`picture`, 640x360": timed(game.picture),
        "`step(tip)`, of 4 ticks": timed(lambda: game.step(next(ends))),
        "`step(joints=q)`": timed(lambda: game.step(joints=q)),
    }


def environment_times(name: str, count: int | None) -> list[object]:
    """Of a batch of `count`, or of a single environment."""
    task, options = ENVIRONMENTS[name]
    id = f"engine.envs:ElbowRoom/{task}-v0"

    def make() -> Any:
        return gymnasium.make_vec(id, count, **options) if count else gymnasium.make(id, **options)

    def play() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if not count and (terminated or truncated):
                env.reset()

    env = make()
    env.reset(seed=0)
    actions = np.random.default_rng(0).uniform(-1, 1, (STEPS, *env.action_space.shape)).astype(np.float32)
    each = count or 1
    return [name, f"{each:,}", timed(make), timed(env.reset, each), timed(play, STEPS * each)]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["ELBOW_ROOM_HOME"], folder = name, Path(name)
        shower(folder, 500)
        small, large = (game_times(level, folder) for level in ("first-lift", folder / "shower.toml"))
        print_table("Game", ("Call", "First Lift", "500 blocks"), ((job, small[job], large[job]) for job in small))
    cases = [*((name, None) for name in ENVIRONMENTS), *BATCHES.items()]
    heads = "Task", "Environments", "Making them", "A reset of each", "A step of each"
    print_table("Gymnasium", heads, (environment_times(*case) for case in cases))


if __name__ == "__main__":
    main()
