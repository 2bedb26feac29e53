"""An arm in the imagination: poses and moves can be tried on it without touching the simulation."""

from collections.abc import Iterator
from math import ceil, radians
from random import Random

import numpy as np

from ..arms.shape import grip_at_zero
from ..maths.pose import Pose, compose, store_pose
from ..maths.vector import ZERO, Array, dot, length, sub
from ..physics.bodies import ABSENT, DRIVEN, NOBODY, copied
from ..physics.probe import CONTACT, probe
from ..planning.controller import ArmController
from ..sim.clock import TICK
from ..sim.gripper import Hold, between_fingers
from ..sim.hull import HELD_PART, gripper_boxes
from ..sim.motion import TWIST_WEIGHT, Pull, approach, place_boxes
from ..sim.reach import grip_at, slide, swing_round
from ..sim.snapshot import NO_BLOCK

TIGHT = -0.015  # blocks: the margin at which things may touch, as a resting block touches the floor
STRIDE = 0.3  # blocks between the poses that are checked along a move

_LINK_MARGIN = 0.04  # blocks: links need less room than the gripper, since brushing something only turns them aside
_GUESSES = 6


class Sketch:
    def __init__(self, controller: ArmController, bodies: Array, hold: Hold | None = None) -> None:
        """`bodies` is a copy of the world's, which the sketch keeps. Its fingers are always wide open."""
        self.controller, self.arm, self.rig, self.block = (
            controller,
            controller.arm,
            controller.rig,
            controller.block_size,
        )
        self.bodies, self.hold = bodies, hold
        self.hull = self.arm.hull._replace(parts=self.arm.hull.parts.copy())
        self.boxes = copied(bodies[self.arm.first : self.arm.slot + bool(hold)])
        self.blockers: list[int] = []  # the blocks that were in the way of the poses that were refused
        self.supple = len(self.arm.q) > 6  # it can bend round things while its tip stays put
        self.twist_weight = TWIST_WEIGHT * controller.rig.can_twist
        # Links that move in a plane never get any nearer to a shelf that they pass beside, however narrowly.
        self._link_margin = TIGHT if self.rig.plane else _LINK_MARGIN
        self._contacts = np.zeros(48, CONTACT)
        zero, gripper = grip_at_zero(self.rig), gripper_boxes(self.rig, 1.0)
        self._links = self.arm.link_boxes
        self.boxes["ignores"][self._links :] = NOBODY
        for index, box in enumerate(gripper, self._links):
            store_pose(self.hull.parts["pose"][index], compose(zero, box.pose))
        if hold:
            store_pose(self.hull.parts["pose"][HELD_PART], compose(zero, hold.seated))
            self.boxes["kind"][-1], self.boxes["half"][-1] = DRIVEN, bodies["half"][hold.block]
            bodies["kind"][hold.block] = ABSENT
        self._margins, self._ignores = self.boxes["margin"], self.boxes["ignores"]
        self._blocks = bodies[: len(controller.sim.blocks)]

    def grip(self, q: Array) -> Pose:
        return grip_at(self.arm, q)

    def touches(self, q: Array, margin: float) -> Array:
        grip = place_boxes(self.hull, q, self.boxes, min(margin, self._link_margin) * self.block, False)
        if not (self.rig.suction or self.hold):
            spared = between_fingers(self._blocks, grip, self.block, self.arm.between, True)
            self._ignores[-2:] = NOBODY if spared == NO_BLOCK else spared
        self._margins[self._links :] = margin * self.block
        return self._contacts[: probe(self.bodies, self.boxes, self._contacts)]

    def is_free(self, q: Array, margin: float = TIGHT) -> bool:
        return not len(self.touches(q, margin))

    def join(self, start: Array, end: Array, margin: float, stride: float = STRIDE) -> list[Array] | None:
        """The poses after `start` on the straight way in joint space to `end`. None if any touches something."""
        count = max(1, ceil(self.apart(start, end) / stride))
        path = [start + (end - start) * (step / count) for step in range(1, count + 1)]
        return path if all(self.is_free(q, margin) for q in path[::-4] + path) else None

    def apart(self, one: Array, other: Array) -> float:
        """Roughly how many blocks the arm sweeps through between two poses."""
        return 0.7 * self.rig.arm.apart(one, other) * self.hull.reach / self.block

    def slide(self, start: Array, goal: Pose, tilt: float = 1.0, twist: bool = True, bends: int = 3) -> Array:
        """As near to `goal` as the arm gets from `start`. `tilt` weighs the gripper's pointing against its place."""
        weights = tilt * self.arm.tilt_weight, tilt * twist * self.twist_weight
        q = slide(self.arm, start, goal, *weights)
        for _ in range(bends if self.supple else 0):
            if not (self.touches(q, _LINK_MARGIN)["box"] < self._links).any():
                break
            q = self._bend_clear(q, goal, weights)
        return q

    def poses(
        self, start: Array, goal: Pose, tilt: float = 1.0, twist: bool = True, bends: int = 12
    ) -> Iterator[Array]:
        """Best efforts at `goal`: by sliding from `start`, from the usual pose, and then on any other branch."""
        for origin in (start, self.rig.start):
            yield self.slide(swing_round(self.arm, origin, goal[1]), goal, tilt, twist, bends)
        if self.supple or self.rig.plane or self.controller.rig.free_wrist:
            dice = Random(0)
            for _ in range(_GUESSES):
                yield self.slide(self.anywhere(dice, 0.6 if self.supple else 1.0), goal, tilt, twist, bends)

    def anywhere(self, dice: Random, spread: float = 1.0) -> Array:
        """Random joint values, within a share of the way from the usual pose to the limits."""
        usual, scales = self.rig.start, self.rig.arm.scales
        low, high = np.clip(self.rig.arm.limits.T, usual - 3.2 * scales, usual + 3.2 * scales)
        return usual + spread * (low + (high - low) * np.array([dice.random() for _ in usual]) - usual)

    def is_at(self, q: Array, goal: Pose, within: float = 0.02, twist: bool = True) -> bool:
        """Whether the grip is `within` blocks of `goal`, and facing its way as far as this arm can choose."""
        axes, centre = self.grip(q)
        facing = not self.controller.rig.can_tilt or dot(axes[2], goal[0][2]) > 0.9995
        rolled = not (twist and self.controller.rig.can_twist) or dot(axes[1], goal[0][1]) > 0.998
        return facing and rolled and length(sub(centre, goal[1])) < within * self.block

    def admits(self, q: Array) -> bool:
        """`is_free`, noting which blocks are in the way if only blocks are."""
        bodies = self.touches(q, TIGHT)["body"].tolist()
        if all(0 <= body < self.controller.sim.solids.start for body in bodies):
            self.blockers += bodies[:1]
        return not bodies

    def _bend_clear(self, start: Array, goal: Pose, weights: tuple[float, float]) -> Array:
        q, links = start.copy(), self.boxes[: self._links]
        links["margin"] = 0.6 * self.block
        contacts = self._contacts[: probe(self.bodies, links, self._contacts)]
        stride = 0.2 / (radians(self.rig.arm.file.speed) * TICK)
        pull = Pull(goal, ZERO, 1.0, *weights, 0.3, 0.0, stride, skin=0.15 * self.block, pushes=False)
        approach(self.hull, q, start, pull, contacts, self.bodies)
        return slide(self.arm, q, goal, *weights)
