"""One arm's controller: it turns "go there" into that arm's row of the next Command."""

from math import radians

from ..maths.pose import Pose
from ..maths.rotation import Rotation, about_z, pointed
from ..maths.trig import atan2, sincos
from ..maths.vector import DOWN, ZERO, Array, Vector, add, capped, clamp, dot, flat, length, scale, sub, unit
from ..physics.bodies import copied
from ..planning.faults import Fault
from ..sim.arm_body import ArmBody
from ..sim.clock import TICK
from ..sim.command import CLOSED, GRIP, OPEN, set_targets
from ..sim.motion import TWIST_WEIGHT, Pull, approach, place_boxes
from ..sim.simulation import Simulation
from .faults import describe

_LEASH_TICKS = 3.0  # how far ahead of the grip its goal may run
_TURN = 0.06  # radians a tick
_SKIN = 0.004  # blocks: stopping this short of things means that the simulation never has to step in
_GRAZE = -0.02  # blocks: a margin that lets an arm rest against something
_SERVO_SHARE = 0.85
_POSTURE_SHARE = 0.004  # a drift towards the usual pose, which unknots a soft arm and tips any arm off a singularity


class ArmController:
    def __init__(self, sim: Simulation, arm: ArmBody, row: Array) -> None:
        self.sim, self.arm, self.row = sim, arm, row
        self.rig, self.block_size = arm.rig, arm.rig.block_size
        self._axes, self._goal = arm.grip
        self._fault: Fault | None = None
        self.point_gripper(DOWN if dot(self._axes[2], DOWN) > 0.5 else self._axes[2])

    @property
    def goal(self) -> Vector:
        """The point that the grip centre is chasing. `push` moves it, and `stop` puts it at the grip."""
        return self._goal

    @property
    def axes(self) -> Rotation:
        """The orientation that `push` steers the gripper to."""
        return self._axes

    @property
    def fault(self) -> Fault | None:
        """What held the arm back on this tick."""
        return self._fault

    @property
    def closure(self) -> int:
        """How far the gripper has been told to close, from OPEN to CLOSED."""
        return int(self.row[GRIP])

    @property
    def at(self) -> Vector:
        return self.arm.grip[1]

    @property
    def velocity(self) -> Vector:
        return scale(sub(self.at, self.arm.grip_before[1]), 1.0 / TICK)

    @property
    def closed(self) -> bool:
        return bool(self.arm.hold or self.row[GRIP] > CLOSED // 2)

    @property
    def speed(self) -> float:
        """The tip's top speed under keys, in m/s."""
        return self.rig.tip_speed * (self.rig.carry_share * self.arm.speed_share if self.arm.hold else 1.0)

    @property
    def joint_speed(self) -> float:
        """A joint's speed under keys, in radians a second."""
        return min(3.0 * self.speed / self.rig.arm.reach, 0.6 * self.rig.servo_speed)

    def outward(self, point: Vector | None = None) -> Vector:
        """The level direction from the base to a point, or to the grip."""
        out = flat(sub(point or self.at, self.rig.base[1]))
        return unit(out) if length(out) > 0.1 * self.block_size else about_z(self.rig.heading)[0]

    def set_grip(self, closed: bool) -> None:
        self.row[GRIP] = CLOSED if closed else OPEN

    def set_closure(self, closure: float) -> None:
        self.row[GRIP] = clamp(round(closure), OPEN, CLOSED)

    def report(self, fault: Fault | None) -> None:
        """Say what is holding the arm back, or that nothing is."""
        self._fault = fault

    def set_joints(self, q: Array) -> None:
        """Command joint values as they are: the simulation still enforces speeds, limits and obstacles."""
        set_targets(self.row, self.rig, q)

    def stop(self) -> None:
        self._goal = self.at
        self.set_joints(self.arm.q)

    def reset_goal(self) -> None:
        self._goal = self.at

    def orient(self, axes: Rotation) -> None:
        """Want the gripper to have these axes."""
        self._axes = axes

    def point_gripper(self, pointing: Vector) -> None:
        """Want the gripper to point this way, rolled as it is now."""
        self._axes = pointed(self.arm.grip[0], pointing)

    def keep_pointing(self) -> None:
        """Let the keys carry on with the gripper as a script has left it, or straight down if it nearly is."""
        pointing = self.arm.grip[0][2]
        self.point_gripper(DOWN if dot(pointing, DOWN) > 0.995 else pointing)

    def twist_error(self) -> float:
        axes = self.arm.grip[0]
        return atan2(dot(self._axes[0], axes[1]), dot(self._axes[0], axes[0])) if self.rig.can_twist else 0.0

    def jog_joints(self, rates: Array) -> None:
        """Move the joints for a tick, in SI units a second."""
        wish = self.arm.q + rates * TICK
        blocked = self._approach(wish, Pull(skin=_SKIN * self.block_size), length(self.velocity) * TICK)
        if not (blocked and rates.any()):
            self._fault = None

    def push(self, velocity: Vector) -> None:
        """Move the grip for a tick, sliding along whatever is in the way."""
        leash = max(_LEASH_TICKS * TICK * length(velocity), 0.03 * self.block_size)
        lead = sub(add(self._goal, scale(velocity, TICK)), self.at)
        lead = add(capped(flat(lead), leash), (0.0, 0.0, clamp(lead[2], -leash, leash)))
        self._goal = add(self.at, lead)
        self._follow_base()
        arm, skin = self.arm, _SKIN * self.block_size
        weights = 1.0, self._tilt_weight(), TWIST_WEIGHT * self.rig.can_twist
        speed_share = _SERVO_SHARE * arm.speed_share
        pull = Pull((self._axes, self._goal), ZERO, *weights, _TURN, _POSTURE_SHARE, speed_share, skin=skin)
        blocked = self._approach(self.rig.posture, pull, leash)
        # It is at fault only while it falls well short: brushing past something needs no words.
        if length(lead) < 0.9 * leash or dot(self.velocity, velocity) > 0.6 * dot(velocity, velocity):
            self._fault = None
        elif not blocked:
            self._fault = describe(self.sim, arm, None, lead)

    def boxes_at(self, q: Array, margin: float) -> tuple[Array, Pose]:
        """A copy of the arm's boxes as they would be at `q`, and the grip's frame there."""
        boxes = copied(self.arm.boxes)
        return boxes, place_boxes(self.arm.hull, q, boxes, margin, False)

    def contacts_at(self, q: Array, margin: float = _GRAZE) -> Array:
        """Where the arm at `q` would be within `margin` blocks of anything. The next call overwrites them."""
        return self.arm.touches(self.boxes_at(q, margin * self.block_size)[0])

    def fixtures_at(self, q: Array) -> Array:
        """Its contacts there with all that it cannot push aside."""
        contacts = self.contacts_at(q)
        return contacts[(contacts["body"] < 0) | (contacts["body"] >= len(self.sim.blocks))]

    def is_clear(self, q: Array, margin: float = _GRAZE) -> bool:
        """Whether the arm at `q` would be `margin` blocks from everything, loose blocks included."""
        return not len(self.contacts_at(q, margin))

    def _tilt_weight(self) -> float:
        """Where a free wrist's two rolls line up, the gripper must be free to tilt a little or the tip sticks."""
        if not self.rig.free_wrist:
            return self.arm.tilt_weight
        bend = sincos(self.arm.q[-2] - radians(self.rig.arm.file.joint[-2].zero))[0]
        return clamp(8.0 * bend * bend, 0.1, 1.0)

    def _follow_base(self) -> None:
        """An arm without a free wrist tilts only in its own upright plane, so a tilt turns with the base."""
        pointing = self._axes[2]
        if not self.rig.can_lean and pointing[2] > -0.99999:
            out = self.outward()
            wanted = unit(add(scale(out, dot(pointing, out)), (0.0, 0.0, pointing[2])))
            self._axes = pointed(self._axes, wanted)

    def _approach(self, wish: Array, pull: Pull, travel: float) -> bool:
        """Command one step. True, with `fault` set, if a limit or an obstacle held it back."""
        arm, q = self.arm, self.arm.q.copy()
        boxes = arm.boxes
        boxes["margin"] = 1.5 * travel + 0.05 * self.block_size
        contacts = arm.touches(boxes)
        cause = approach(arm.hull, q, wish, pull, contacts, arm.world.bodies)
        self.set_joints(q)
        if cause >= 0:
            self._fault = describe(self.sim, arm, cause if cause < len(q) else contacts[cause - len(q)], ZERO)
        return cause >= 0
