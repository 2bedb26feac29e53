"""Turning driving into steps: each grip becomes one by itself, and the player marks any poses between."""

from math import degrees

from ..arms.arm_file import Triple
from ..control.actions import Mode
from ..control.command_source import CommandSource
from ..maths.rotation import Rotation
from ..maths.trig import atan2
from ..maths.vector import DOWN, UP, ZERO, Vector, add_scaled, dot, flat, length
from ..physics.bodies import copied, pose_of_body
from ..planning.flight import trace
from ..planning.grasps import block_box, grip_point
from ..sim.snapshot import Event, Happening, Snapshot
from .step_kinds import Angles, Close, Grab, Move, Open, Place, Step, Throw

_FLUNG = 2.0  # blocks a second, sideways: let go faster than this, a block is being thrown
_TWISTED = 3.0  # degrees


class MacroRecorder:
    def __init__(self, command_source: CommandSource) -> None:
        self.command_source = command_source
        self._yaws = [
            _yaw(controller.arm.grip[0]) for controller in command_source.controllers
        ]  # as the steps so far leave each gripper

    def mark(self) -> list[Step]:
        """The arm's pose: by its joints if the keys are turning joints, or else by where the grip is."""
        controller = self.command_source.controller
        if self.command_source.mode in (Mode.JOINT, Mode.TENDON):
            model = controller.rig.arm
            values = (controller.arm.q / model.units).tolist()
            return [Angles(joints={n: round(v, 2) for n, v in zip(model.names, values, strict=True)}, arm=self._arm)]
        pointing, yaw = controller.arm.grip[0][2], self._new_yaw()
        way = None if self._upright else (round(pointing[0], 3), round(pointing[1], 3), round(pointing[2], 3))
        return [Move(to=_mm(controller.at), pointing=way, yaw=yaw, arm=self._arm)]

    def observe(self, snapshot: Snapshot) -> list[Step]:
        """The steps for what happened in a tick."""
        for event in snapshot.events:
            if event.kind is Happening.GRAB:
                return self._grabbed(event)
            if event.kind is Happening.RELEASE:
                return self._released(event)
        return []

    @property
    def _arm(self) -> int | None:
        return self.command_source.active + 1 if len(self.command_source.controllers) > 1 else None

    @property
    def _upright(self) -> bool:
        return dot(self.command_source.controller.arm.grip[0][2], DOWN) > 0.995

    def _grabbed(self, event: Event) -> list[Step]:
        if not self._upright:
            return [*self.mark(), Close(arm=self._arm)]
        self._new_yaw()
        return [Grab(block=event.block + 1, arm=self._arm)]

    def _released(self, event: Event) -> list[Step]:
        controller, sim = self.command_source.controller, self.command_source.sim
        box = copied(sim.blocks[event.block : event.block + 1])
        x, y, z = box["velocity"][0].tolist()
        if length(flat((x, y, z))) > _FLUNG * controller.block_size and sim.stage.throw_share:
            box["ignores"], things = event.block, sim.world.bodies[: sim.solids.stop]
            end = trace(sim.stage.material, [things], box, pose_of_body(box[0]), ((x, y, z), ZERO), 0.8).points[-1]
            return [Throw(to=_mm(add_scaled(end, UP, -min(box["half"][0].tolist()))), arm=self._arm)]
        if not self._upright:
            return [*self.mark(), Open(arm=self._arm)]
        point = grip_point(controller.rig, block_box(sim.blocks, event.block), DOWN)
        return [Place(to=_mm(point), yaw=self._new_yaw(), arm=self._arm)]

    def _new_yaw(self) -> float | None:
        """The gripper's yaw, if the player has twisted it since the last step."""
        controller, arm = self.command_source.controller, self.command_source.active
        before, self._yaws[arm] = self._yaws[arm], _yaw(controller.arm.grip[0])
        return round(self._yaws[arm]) if controller.rig.can_twist and abs(self._yaws[arm] - before) > _TWISTED else None


def _yaw(axes: Rotation) -> float:
    return degrees(atan2(-axes[1][0], axes[1][1]))


def _mm(point: Vector) -> Triple:
    return round(1000 * point[0]), round(1000 * point[1]), round(1000 * point[2])
