"""Collision models: copies of an arm's shape, on which poses are tried without touching the simulation."""

from math import ceil

import numpy as np

from ..arms.shape import grip_at_zero
from ..maths.pose import Pose, compose, store_pose
from ..maths.vector import Array
from ..physics.bodies import ABSENT, DRIVEN, NOBODY, copied
from ..physics.probe import CONTACT
from ..sim.contacts import MOST_CONTACTS, find_contacts
from ..sim.gripper import Hold, between_fingers
from ..sim.hull import HELD_PART, gripper_boxes
from ..sim.motion import place_boxes
from ..sim.reach import grip_at
from ..sim.snapshot import NO_BLOCK
from .controller import ArmController

# Margins and distances are in blocks.
TOUCH = -0.015  # the margin at which things may touch, as a resting block touches the floor
STRIDE = 0.3  # between the poses that are checked along a move
LINK_MARGIN = 0.04  # links need less room than the gripper, since brushing something only turns them aside

_LEVER = 0.7  # of the reach: how far from a joint the rest of the arm usually is


class CollisionModel:
    """The arm with its gripper as it is now, among the world's own bodies."""

    def __init__(self, controller: ArmController) -> None:
        self.controller, self.arm, self.rig = controller, controller.arm, controller.rig
        self.block_size = controller.block_size
        self.hull, self.hold, self.bodies = self.arm.hull, self.arm.hold, self.arm.world.bodies
        self.boxes = copied(self.arm.boxes)
        self._found = np.zeros(MOST_CONTACTS, CONTACT)
        self._effort = 0

    def grip(self, q: Array) -> Pose:
        return grip_at(self.arm, q)

    def is_block(self, body: int) -> bool:
        return 0 <= body < self.controller.sim.solids.start

    def contacts(self, q: Array, margin: float = TOUCH) -> Array:
        """Where the arm at `q` is within `margin` of anything, itself included. The next query overwrites them."""
        self._place(q, margin)
        return self.contacts_of(self.boxes)

    def contacts_of(self, boxes: Array) -> Array:
        self._effort += 1
        return self._found[: find_contacts(self.hull, self.bodies, boxes, self._found)]

    def fixtures(self, q: Array) -> Array:
        """Its contacts with all that it cannot push aside."""
        contacts = self.contacts(q)
        return contacts[[not self.is_block(body) for body in contacts["body"].tolist()]]

    def roots(self, q: Array) -> Array:
        """The links that grow out of the stand, as obstacles: a thrown block passes through all but these."""
        self._place(q, 0.0)
        posts, ignored = self.controller.sim.posts, self.boxes["ignores"]
        roots = copied(self.boxes[(posts.start <= ignored) & (ignored < posts.stop)])
        roots["group"] = 0
        return roots

    def is_free(self, q: Array, margin: float = TOUCH) -> bool:
        return not len(self.contacts(q, margin))

    def join(self, start: Array, end: Array, margin: float, stride: float = STRIDE) -> list[Array] | None:
        """The poses after `start` on the straight way in joint space to `end`. None if any touches something."""
        count = max(1, ceil(self.apart(start, end) / stride))
        path = [start + (end - start) * (step / count) for step in range(1, count + 1)]
        coarse = path[::-4] if count > 4 else []  # finds most collisions sooner
        return path if all(self.is_free(q, margin) for q in coarse + path) else None

    def apart(self, one: Array, other: Array) -> float:
        """Roughly how many blocks the arm sweeps through between two poses."""
        return _LEVER * self.rig.arm.apart(one, other) * self.hull.reach / self.block_size

    def spend(self, effort: int) -> None:
        self._effort += effort

    def effort(self) -> int:
        """The work done on this model since it was last asked, for a search to yield."""
        effort, self._effort = self._effort, 0
        return effort

    def _place(self, q: Array, margin: float) -> None:
        place_boxes(self.hull, q, self.boxes, margin * self.block_size, False)


class PlanningModel(CollisionModel):
    """The arm with its fingers wide open, round any block or none, among bodies as they will be."""

    def __init__(self, controller: ArmController, bodies: Array, hold: Hold | None = None) -> None:
        """`bodies` is a copy of the world's, which the model keeps."""
        super().__init__(controller)
        self.bodies, self.hold = bodies, hold
        self.blocks = bodies[: controller.sim.solids.start]
        self.blockers: list[int] = []  # the blocks that were in the way of the poses that `admits` refused
        self.hull = self.hull._replace(parts=self.hull.parts.copy())
        self.boxes = copied(bodies[self.arm.first : self.arm.slot + bool(hold)])
        # Links that move in a plane never get any nearer to a shelf that they pass beside, however narrowly.
        self._link_margin = TOUCH if self.rig.plane else LINK_MARGIN
        links, zero = self.arm.link_boxes, grip_at_zero(self.rig)
        self._gripper_margins, self._ignores = self.boxes["margin"][links:], self.boxes["ignores"]
        self._ignores[links:] = NOBODY
        for index, box in enumerate(gripper_boxes(self.rig, 1.0), links):
            store_pose(self.hull.parts["pose"][index], compose(zero, box.pose))
        if hold:
            store_pose(self.hull.parts["pose"][HELD_PART], compose(zero, hold.seated))
            held, block = self.boxes[-1], bodies[hold.block]
            held["kind"], held["half"], held["shape"] = DRIVEN, block["half"], block["shape"]
            bodies["kind"][hold.block] = ABSENT

    def admits(self, q: Array) -> bool:
        """`is_free`, noting which blocks are in the way if only blocks are."""
        bodies = self.contacts(q)["body"].tolist()
        if all(map(self.is_block, bodies)):
            self.blockers += bodies[:1]
        return not bodies

    def _place(self, q: Array, margin: float) -> None:
        grip = place_boxes(self.hull, q, self.boxes, min(margin, self._link_margin) * self.block_size, False)
        self._gripper_margins[:] = margin * self.block_size
        if not (self.rig.suction or self.hold):
            spared = between_fingers(self.blocks, grip, self.block_size, self.arm.between, True)
            self._ignores[-2:] = NOBODY if spared == NO_BLOCK else spared
