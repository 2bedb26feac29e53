"""One arm's controller: it turns "go there" into that arm's row of the next Command."""

from typing import NamedTuple

from ..arms.tolerances import ALIGNED
from ..jit import specialised
from ..maths.rotation import Rotation, about_z, pointed, twist_between
from ..maths.vector import DOWN, ZERO, Array, Vector, clamp, dot, length, scale, sub
from ..sim.arm_body import ArmBody
from ..sim.clock import TICK
from ..sim.command import CLOSED, GRIP, OPEN, set_targets
from ..sim.motion import Pull
from ..sim.simulation import Simulation
from .faults import Fault, explain
from .steering import NOTHING, REPORTED, SKIN, command_step, new_steering, outward, steer

_MEANT_DOWN = 0.5  # the cosine of 60°: a gripper that starts nearer to down than this is brought there by the keys
_JOINT_HASTE = 3.0  # a joint under keys turns as if the tip were a third of the reach from it
_JOINT_SHARE = 0.6  # but at no more than this share of the servos' speed, so that a tap stays fine


class Throwing(NamedTuple):
    """A throw that is under way, from its wind-up to the end of its follow-through."""

    aim: Vector
    loft: float
    release: Array  # joint values


class ArmController:
    """Its goal, axes and fault are kept in `steering`. Only its methods and tip mode's kernel change them."""

    def __init__(self, sim: Simulation, arm: ArmBody, row: Array) -> None:
        self.sim, self.arm, self.row = sim, arm, row
        self.rig, self.block_size = arm.rig, arm.rig.block_size
        self.steering = new_steering(arm, row)
        self._state = self.steering.states[0]
        self.throwing: Throwing | None = None  # set by the skill, for whoever watches
        self._reported: Fault | None = None
        if dot(self.axes[2], DOWN) > _MEANT_DOWN:
            self.point_gripper(DOWN)

    @property
    def goal(self) -> Vector:
        """The point that the grip centre is chasing. `push` moves it, and `stop` puts it at the grip."""
        return tuple(self._state["goal"].tolist())

    @property
    def axes(self) -> Rotation:
        """The orientation that `push` steers the gripper to."""
        x, y, z = map(tuple, self._state["axes"].tolist())
        return x, y, z

    @property
    def fault(self) -> Fault | None:
        """What held the arm back on this tick."""
        cause = int(self._state["cause"])
        return self._reported if cause == REPORTED else explain(self.sim, self.arm, cause, self.steering.contacts)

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
        return min(_JOINT_HASTE * self.speed / self.rig.arm.reach, _JOINT_SHARE * self.rig.servo_speed)

    def outward(self, point: Vector | None = None) -> Vector:
        """The level direction from the base to a point, or to the grip."""
        return outward(self.rig.base[1], point or self.at, about_z(self.rig.heading)[0], self.block_size)

    def take_over(self, other: "ArmController") -> None:
        """Carry on exactly as `other` would, which controls the same arm in the run that this one's is a copy of."""
        for name in ("states", "target", "past"):
            getattr(self.steering, name)[...] = getattr(other.steering, name)

    def set_grip(self, closed: bool) -> None:
        self.row[GRIP] = CLOSED if closed else OPEN

    def set_closure(self, closure: float) -> None:
        self.row[GRIP] = clamp(round(closure), OPEN, CLOSED)

    def report(self, fault: Fault | None) -> None:
        """Say what is holding the arm back, or that nothing is."""
        self._reported, self._state["cause"] = fault, REPORTED

    def set_joints(self, q: Array) -> None:
        """Command joint values as they are: the simulation still enforces speeds, limits and obstacles."""
        set_targets(self.row, self.rig, q)

    def stop(self) -> None:
        self.throwing = None
        self.reset_goal()
        self.set_joints(self.arm.q)

    def reset_goal(self) -> None:
        self._state["goal"], self._state["calm"] = self.at, 1.0

    def orient(self, axes: Rotation) -> None:
        """Want the gripper to have these axes."""
        self._state["axes"] = axes

    def point_gripper(self, pointing: Vector) -> None:
        """Want the gripper to point this way, rolled as it is now."""
        self.orient(pointed(self.arm.grip[0], pointing))

    def keep_pointing(self) -> None:
        """Let the keys carry on with the gripper as a script has left it, or straight down if it nearly is."""
        pointing = self.arm.grip[0][2]
        self.point_gripper(DOWN if dot(pointing, DOWN) > ALIGNED else pointing)

    def twist_error(self) -> float:
        return twist_between(self.arm.grip[0], self.axes) if self.rig.can_twist else 0.0

    def jog_joints(self, rates: Array, slides: bool = True) -> None:
        """Move the joints for a tick, in SI units a second. If it `slides`, still joints give way to an obstacle."""
        q, pull = self.arm.q, Pull(skin=SKIN * self.block_size, slides=slides)
        cause = command_step(self.steering, q, q + rates * TICK, pull, length(self.velocity) * TICK)
        self._state["cause"] = cause if rates.any() else NOTHING

    def push(self, velocity: Vector) -> None:
        """Move the grip for a tick, sliding along whatever is in the way."""
        steering, q = self.steering, self.arm.q
        specialised(steer, steering, q, ZERO, 1.0, False)(steering, q, velocity, self.arm.speed_share, False)
