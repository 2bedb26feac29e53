"""A run written down as a macro's steps: by the planner's grab, place and throw, or by the joints' own corners."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ..arms.rig import Rig
from ..control.command_source import CommandSource
from ..macros.recorder import MacroRecorder
from ..macros.step_kinds import Angles, Close, Open, Step
from ..maths.vector import Array
from ..play.level import Level
from ..play.run import Run
from ..sim.command import CLOSED, GRIP, Command, targets

_STRAIGHT = 0.05  # radians that a path may stray from a straight line in joint space, and be one step


def planned_steps(level: Level, commands: Iterable[Command]) -> list[Step]:
    """What the recorder would make of a run."""
    run, steps = Run(level), list[Step]()
    command_source = CommandSource(run.sim)
    recorder = MacroRecorder(command_source)
    for command in commands:
        held, snapshot = [arm.holding for arm in run.sim.arms], run.step(command)
        for index, arm in enumerate(run.sim.arms):
            if arm.holding != held[index]:
                command_source.active = index
                own = tuple(event for event in snapshot.events if event.block in (held[index], arm.holding))
                steps += recorder.observe(snapshot._replace(events=own))
    return steps


def joint_steps(rig: Rig, rows: Array, arm: int | None = None) -> Iterator[Step]:
    """For one arm's rows of some commands, which begin with where it is already. Each goes at full speed."""
    path, closed = np.array([targets(row, rig) for row in rows]), rows[:, GRIP] > CLOSED // 2
    changes = (np.flatnonzero(closed[1:] != closed[:-1]) + 1).tolist()
    for start, stop in pairwise([0, *changes, len(rows) - 1]):
        for q in path[start : stop + 1][_corners(path[start : stop + 1] / rig.arm.scales)]:
            values = np.round(q / rig.arm.units, 2).tolist()
            yield Angles(joints=dict(zip(rig.arm.names, values, strict=True)), seconds=0, arm=arm)
        if stop in changes and stop > start:
            yield (Close if closed[stop] else Open)(seconds=0, arm=arm)


def _corners(path: Array) -> list[int]:
    """Ramer, Douglas and Peucker's simplification, without the path's start."""
    way, offsets = path[-1] - path[0], path - path[0]
    along = np.clip((offsets * way).sum(axis=1) / max((way * way).sum(), 1e-12), 0.0, 1.0)
    strays = np.abs(offsets - along[:, None] * way).max(axis=1)
    if strays[worst := int(strays.argmax())] <= _STRAIGHT:
        return [len(path) - 1] * bool(np.abs(way).max() > 1e-4)
    return _corners(path[: worst + 1]) + [worst + corner for corner in _corners(path[worst:])]
