"""Showing the player how a level is won: its easy run or its proof, or else a run by the autopilot."""

from collections.abc import Generator

from ...bots import solving
from ...errors import Refusal
from ...play.catalogue import Entry
from ...play.level import Level
from ...saves.replays.recorder import replay_of
from ...saves.replays.replay import Replay
from ..shell.progress import ProgressScreen
from ..shell.screen import Shell
from .rivals import example_for


def show_how(app: Shell, entry: Entry, level: Level) -> None:
    def watch(replay: Replay, name: str = "The autopilot") -> None:
        app.open("watch", replay, name)

    if proof := example_for(app, entry):
        watch(proof.replay, proof.name)
    elif level.goals or level.file.game:
        app.push(ProgressScreen(app, "The autopilot is working it out", entry.name, _solve(level), watch))
    else:
        raise Refusal("This level has no goal, so there is nothing to show.")


def _solve(level: Level) -> Generator[None, None, Replay]:
    run, refusal = yield from solving(level)
    if refusal:
        raise Refusal(f"No way was found: {refusal}.")
    return replay_of(run)
