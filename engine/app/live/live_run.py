"""Driving a level's arms in a 3D view: keys to Commands, fixed ticks, and the picture and the sound of them."""

from collections.abc import Callable
from math import isfinite
from typing import NamedTuple

import numpy as np
import pygame

from ...control.boundary import reach_outline
from ...control.command_source import CommandSource
from ...control.guides import Guides
from ...macros.macro_file import Macro
from ...maths.vector import UP, Vector, add_scaled
from ...physics.probe import cast_ray
from ...play.level import Level
from ...play.run import Run
from ...saves.replays.recorder import Recorder
from ...saves.replays.replay import Replay
from ...sim.clock import TICKS_PER_SECOND
from ...sim.command import Command
from ...sim.snapshot import Snapshot, blend
from ...view.overlay import Overlay
from ..input import Shortcut
from ..shell.screen import Shell
from ..sound import Cue
from ..viewport.viewport import Viewport
from ..widgets import Ui
from .seat import Seat

_ROUNDING = 1e-6  # ticks


class Checkpoint(NamedTuple):
    """A moment that a run can be taken back to."""

    recorder: Recorder
    command: Command  # the last one
    programs: int  # how many had been started


class LiveRun:
    """A run that the player drives. Its screen passes on `handle`, `shortcut`, `update` and `draw`."""

    def __init__(self, app: Shell, level: Level) -> None:
        self.app, self.level = app, level
        self.viewport = Viewport(app, level, app.settings.camera)
        self.click_to_move = False
        self.after_tick: list[Callable[[Snapshot], None]] = []
        self._begin()
        # Too slow to find in mid-run.
        self._reaches = [reach_outline(controller.arm) for controller in self.command_source.controllers]

    def _begin(self) -> None:
        self.run = Run(self.level)
        self.command_source = CommandSource(self.run.sim, self.level.file.arc, self.level.zones)
        self.seats = self._take_seats()
        self.started = False  # time stands still until the first input, or until a caller sets this
        self.practised = False  # some of the run was slowed, or steered by mouse
        self.programs: list[Macro] = []  # whoever starts a macro adds it
        self._recorder = Recorder(self.run)
        self._before = self.run.snapshot
        self._owed = 0.0  # ticks. It is never above zero after an update: the picture blends back from the newest tick
        self.viewport.begin()
        self.viewport.scene.dress(self.app.settings.outfit)

    def _take_seats(self) -> list[Seat]:
        return [Seat(self.command_source, self.app.controls)]

    @property
    def guides(self) -> Guides:
        return self.seats[0].guides

    def restart(self) -> None:
        """Keeps the meshes, the camera and the mode."""
        modes = [arm_keys.mode for arm_keys in self.command_source.all_arm_keys]
        self._begin()
        for arm_keys, mode in zip(self.command_source.all_arm_keys, modes, strict=True):
            arm_keys.mode = mode

    def checkpoint(self) -> Checkpoint:
        rows = [controller.row for controller in self.command_source.controllers]
        return Checkpoint(self._recorder.copy(), np.array(rows), len(self.programs))

    def go_back(self, checkpoint: Checkpoint) -> None:
        """What followed is forgotten, by the replay too. Time stands still until the next input."""
        self._recorder, before = checkpoint.recorder.copy(), self.command_source
        self.run, self.programs = self._recorder.run, self.programs[: checkpoint.programs]
        self.command_source = source = CommandSource(self.run.sim, self.level.file.arc, self.level.zones)
        for arm_keys, earlier, row in zip(source.all_arm_keys, before.all_arm_keys, checkpoint.command, strict=True):
            arm_keys.mode, arm_keys.controller.row[:] = earlier.mode, row
        source.active = before.active
        self.seats, self._before, self._owed = self._take_seats(), self.run.snapshot, 0.0
        self.started, self.practised = False, True
        self.viewport.cut()

    def resume(self) -> None:
        """After another screen. That let go of the throw key, which must not count as a throw."""
        for seat in self.people:
            if seat.command_source.aiming:
                seat.command_source.stop()
            seat.refresh()
        self.app.audio.begin(self.level)

    @property
    def people(self) -> list[Seat]:
        """The seats that no bot has."""
        return self.seats

    @property
    def moment(self) -> float:
        """The tick that this frame shows."""
        return self.run.tick + self._owed

    @property
    def snapshot(self) -> Snapshot:
        if self._owed > -_ROUNDING:
            return self.run.snapshot
        return blend(self._before, self.run.snapshot, 1.0 + self._owed)

    def replay(self) -> Replay:
        """The run so far."""
        return self._recorder.replay(self.programs, self.practised, self.app.settings.outfit)

    def handle(self, event: pygame.Event, ui: Ui) -> bool:
        """Returns whether it was a click in the scene that did nothing."""
        ray = self.viewport.handle(event, ui)
        if ray and self.click_to_move and (point := self._point_under(*ray)):
            self.command_source.go_to(point)
            self.practised = True
        return bool(ray) and not self.click_to_move

    def shortcut(self, which: Shortcut) -> None:
        """The camera's keys. The view that the player chooses is kept for other levels."""
        self.viewport.shortcut(which)
        if which is Shortcut.CAMERA:
            self.app.settings.camera = self.viewport.orbit.view
            self.app.apply_settings()

    def update(self, seconds: float, time_scale: float = 1.0) -> None:
        self.viewport.update(seconds)
        moves = (seat.driver.active or seat.command_source.aiming for seat in self.people)
        self.started = self.started or any(moves) or self.command_source.busy
        if not self.started:  # choosing a mode or an arm takes no time
            for seat in self.people:
                seat.command(self.viewport.orbit.steering_yaw)
                seat.refresh()
            return
        self.practised |= time_scale != 1.0
        for seat in self.people:
            seat.command_source.set_steady(time_scale != 1.0 and self.app.settings.steady_aim)
        self._owed += seconds * time_scale * TICKS_PER_SECOND
        while self._owed > _ROUNDING:
            self._owed -= 1.0
            self._before = self.run.snapshot
            snapshot = self.step(self.command())
            self.viewport.observe(snapshot)
            for listener in self.after_tick:
                listener(snapshot)
        for seat in self.seats:
            before = seat.guides
            seat.refresh()
            if seat.guides.swinging and not before.swinging:
                self.app.audio.play(Cue.THROW)
            if before.unsteady and seat.guides.aim and not seat.guides.unsteady and seat in self.people:
                self.app.audio.play(Cue.STEADY)
        self.app.audio.fault(next((seat.guides.fault for seat in self.people if seat.guides.fault), None))

    def command(self) -> Command:
        """Each seat sets the rows of its own arms, so the last one's Command is whole."""
        return [seat.command(self.viewport.orbit.steering_yaw) for seat in self.seats][-1]

    def step(self, command: Command) -> Snapshot:
        return self._recorder.step(command)

    def draw(self, ui: Ui, overlay: Overlay | None = None) -> None:
        """The picture, with the command source's guides added to `overlay`."""
        overlay = (overlay or Overlay())._replace(guides=self.guides, reach=self._reaches[self.command_source.active])
        self.viewport.draw(ui, self.snapshot, overlay)

    def _point_under(self, eye: Vector, way: Vector) -> Vector | None:
        """A block's height above whatever was clicked, so that the gripper hovers there."""
        controller = self.command_source.controller
        distance, _ = cast_ray(self.run.sim.world.bodies, eye, way, controller.arm.group)
        return (
            add_scaled(add_scaled(eye, way, distance), UP, 1.5 * controller.rig.block_size)
            if isfinite(distance)
            else None
        )
