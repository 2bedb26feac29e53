"""Showing the player how a level is won: its proof, or else a run that the autopilot makes on the spot."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from ..control.driver import Driver
from ..errors import Refusal
from ..play.autopilot import fly
from ..play.catalogue import Entry
from ..play.level import Level
from ..play.recorder import Recorder
from ..play.replay import Replay
from ..play.run import Run
from .rivals import proof_of
from .screens.watch import WatchScreen
from .screens.work import WorkScreen

if TYPE_CHECKING:
    from .loop import App


def show_how(app: "App", entry: Entry, level: Level) -> None:
    def watch(replay: Replay) -> None:
        app.push(WatchScreen(app, replay))

    if proof := proof_of(entry):
        watch(proof)
    elif level.goals:
        app.push(WorkScreen(app, "The autopilot is working it out", entry.name, _solve(level), watch))
    else:
        raise Refusal("This level has no goal, so there is nothing to show.")


def _solve(level: Level) -> Generator[float, None, Replay]:
    run = Run(level)
    driver, recorder, run.programmed = Driver(run.sim), Recorder(run), True
    driver.perform(fly(run, driver))
    wanted = sum(goal.count for goal in level.goals)
    while run.won_at is None:
        if not driver.busy or recorder.full:
            raise Refusal(f"The autopilot {driver.refusal or 'could not win this level'}.")
        recorder.step(driver.command())
        yield len(run.splits) / wanted
    return recorder.replay()
