"""Turning driving into steps: each grip becomes one by itself, and the player marks any poses between."""

from math import degrees

from ...arms.arm_file import Triple
from ...maths.rotation import Rotation
from ...maths.trig import atan2
from ...maths.vector import DOWN, UP, ZERO, Vector, add_scaled, dot, flat, length
from ...physics.bodies import copied, pose_of_body
from ...sim.snapshot import Event, Happening, Snapshot
from ..actions import Mode
from ..assists import grip_point
from ..driver import Driver
from ..flight import trace
from .macro_file import Angles, Close, Grab, Move, Open, Place, Step, Throw

_FLUNG = 2.0  # blocks a second, sideways: let go faster than this, a block is being thrown
_TWISTED = 3.0  # degrees


class MacroRecorder:
    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self._yaws = [_yaw(hand.arm.grip[0]) for hand in driver.hands]  # as the steps so far leave each gripper

    def mark(self) -> list[Step]:
        """The arm's pose: by its joints if the keys are turning joints, or else by where the grip is."""
        hand = self.driver.hand
        if self.driver.mode in (Mode.JOINT, Mode.TENDON):
            model = hand.rig.arm
            values = (hand.arm.q / model.units).tolist()
            return [Angles(joints={n: round(v, 2) for n, v in zip(model.names, values, strict=True)}, arm=self._arm)]
        pointing, yaw = hand.arm.grip[0][2], self._new_yaw()
        way = None if self._upright else (round(pointing[0], 3), round(pointing[1], 3), round(pointing[2], 3))
        return [Move(to=_mm(hand.at), pointing=way, yaw=yaw, arm=self._arm)]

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
        return self.driver.active + 1 if len(self.driver.hands) > 1 else None

    @property
    def _upright(self) -> bool:
        return dot(self.driver.hand.arm.grip[0][2], DOWN) > 0.995

    def _grabbed(self, event: Event) -> list[Step]:
        if not self._upright:
            return [*self.mark(), Close(arm=self._arm)]
        self._new_yaw()
        return [Grab(block=event.block + 1, arm=self._arm)]

    def _released(self, event: Event) -> list[Step]:
        hand, sim = self.driver.hand, self.driver.sim
        box = copied(sim.blocks[event.block : event.block + 1])
        x, y, z = box["velocity"][0].tolist()
        if length(flat((x, y, z))) > _FLUNG * hand.block and sim.stage.throw_share:
            box["ignores"], things = event.block, sim.world.bodies[: sim.solids.stop]
            end = trace(sim.stage.material, things, box, pose_of_body(box[0]), ((x, y, z), ZERO), 0.8).points[-1]
            return [Throw(to=_mm(add_scaled(end, UP, -min(box["half"][0].tolist()))), arm=self._arm)]
        if not self._upright:
            return [*self.mark(), Open(arm=self._arm)]
        return [Place(to=_mm(grip_point(hand, event.block, DOWN)), yaw=self._new_yaw(), arm=self._arm)]

    def _new_yaw(self) -> float | None:
        """The gripper's yaw, if the player has twisted it since the last step."""
        hand, arm = self.driver.hand, self.driver.active
        before, self._yaws[arm] = self._yaws[arm], _yaw(hand.arm.grip[0])
        return round(self._yaws[arm]) if hand.can_twist and abs(self._yaws[arm] - before) > _TWISTED else None


def _yaw(axes: Rotation) -> float:
    return degrees(atan2(-axes[1][0], axes[1][1]))


def _mm(point: Vector) -> Triple:
    return round(1000 * point[0]), round(1000 * point[1]), round(1000 * point[2])
