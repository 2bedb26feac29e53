"""The gesture that a medal plays. It is only for the picture: the run, its arm and its blocks stay as they are."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ..control.command_source import CommandSource
from ..errors import Refusal
from ..maths.vector import Array
from ..planning.collision import CollisionModel
from ..planning.controller import ArmController
from ..planning.reaching import GripGoal, solve
from ..planning.trajectories import Blend
from ..sim.clock import TICKS_PER_SECOND
from ..sim.gripper import STROKE_TICKS
from ..sim.snapshot import ArmState, Snapshot
from .angles import lifted_clear, pose_for
from .library import gesture_for
from .macro_file import read_macro
from .outline import running_order
from .step_kinds import Angles, Close, Home, Open, Step, Timed

_ROOM = 0.1  # blocks that it keeps from things
_RISES, _RISE_SECONDS = (1.5, 1.0, 0.5), 0.25  # blocks, out of where it has just set one down
_SAMPLES = 24  # along each motion, to find where it must stop


class Celebration:
    """An arm's gesture, against a clock of its own: by default the active arm's own."""

    def __init__(self, command_source: CommandSource, arm: int | None = None, gesture: str = "") -> None:
        self._arm = command_source.active if arm is None else arm
        self._states = celebration(command_source.controllers[self._arm], gesture)
        self._state: ArmState | None = None
        self._owed = 0.0  # ticks

    def advance(self, seconds: float) -> bool:
        """False once it is over."""
        self._owed += seconds * TICKS_PER_SECOND
        while self._owed >= 1.0:
            if (state := next(self._states, None)) is None:
                return False
            self._state, self._owed = state, self._owed - 1.0
        return True

    def posed(self, snapshot: Snapshot) -> Snapshot:
        arms = [self._state if self._state and index == self._arm else arm for index, arm in enumerate(snapshot.arms)]
        return snapshot._replace(arms=tuple(arms))


def celebration(controller: ArmController, gesture: str = "") -> Iterator[ArmState]:
    """The arm's state for each tick. Each motion stops short of whatever is in its way."""
    file = controller.rig.arm.file
    path = gesture_for(gesture, file) or gesture_for(file.play.celebration or "", file)
    if not path or controller.arm.hold:
        return
    steps, q, opening = read_macro(path).steps, controller.arm.q, controller.arm.opening
    model, here = CollisionModel(controller), GripGoal(*controller.arm.grip)
    for height in _RISES if not model.is_free(q, _ROOM) else ():
        if (above := solve(model, here.raised(height * controller.block_size))) is not None:
            for q in _glide(model, controller.arm.q, above, _RISE_SECONDS):
                yield ArmState(q, opening)
            break
    for index in running_order(steps):
        step = steps[index]
        assert isinstance(step, Timed)
        if isinstance(step, Open | Close):
            for opening in np.linspace(opening, float(isinstance(step, Open)), STROKE_TICKS).tolist():  # noqa: B020
                yield ArmState(q, opening)
        else:
            for q in _glide(model, q, _pose(controller, step, q), step.seconds):  # noqa: B020
                yield ArmState(q, opening)


def _pose(controller: ArmController, step: Step, q: Array) -> Array:
    if isinstance(step, Home):
        return lifted_clear(controller, controller.rig.start, over_blocks=True)
    try:
        return (
            lifted_clear(controller, pose_for(controller, step, q, 1.0)[0], over_blocks=True)
            if isinstance(step, Angles)
            else q
        )
    except Refusal:  # the level has narrowed the arm's limits
        return q


def _glide(model: CollisionModel, start: Array, end: Array, seconds: float | None) -> Iterator[Array]:
    room = _ROOM if model.is_free(start, _ROOM) else 0.0
    path = np.linspace(start, end, _SAMPLES + 1)
    blocked = next((index for index in range(1, len(path)) if not model.is_free(path[index], room)), len(path))
    blend = Blend(model.controller, [start, path[blocked - 1]])
    count = ceil(max(1.0, blend.least, blend.usual if seconds is None else seconds * TICKS_PER_SECOND))
    for ahead in blend.trajectory(count):
        if not model.is_free(ahead, 0.0):  # something has moved into the way
            return
        yield ahead
