"""One arm of a simulation, as Python reads it. Only the tick changes it."""

from functools import cached_property

import numpy as np

from ..arms.rig import Rig
from ..maths.pose import Pose, pose_of
from ..maths.vector import Array
from ..physics.probe import CONTACT
from ..physics.state import WorldState
from .contacts import MOST_CONTACTS, find_contacts
from .data import NOW, ArmArrays
from .gripper import Hold
from .snapshot import NO_BLOCK, ArmState


class ArmBody:
    """`world.bodies[first:]` begins with this arm's boxes. The last, at `slot`, stands in for a held block."""

    def __init__(self, rig: Rig, arrays: ArmArrays, world: WorldState) -> None:
        self.rig, self.arrays, self.hull, self.world = rig, arrays, arrays.hull, world
        self.first = self.group = arrays.hull.first
        self.slot = int(arrays.model["slot"])
        self.link_boxes = int(arrays.model["first_of_gripper"]) - self.first  # how many come before the gripper's
        self.tilt_weight = float(arrays.model["tilt_weight"])
        self.live_q = arrays.q[NOW, : len(self.hull.joints)]  # the joint values that the tick changes in place
        self._boxes = world.bodies[self.first : self.slot], world.bodies[self.first : self.slot + 1]
        self._record = arrays.state
        self._grip: Pose | None = None
        self._grip_before: Pose | None = None
        self._hold: Hold | None = None
        self.refresh(eventful=True)

    def refresh(self, eventful: bool) -> ArmState:
        """Forget what was read from the arrays. Only a tick with events can change the hold."""
        record, self._grip_before, self._grip = self._record, None, None
        if eventful:
            self._holding = int(record["holding"])
            hold = self._holding, pose_of(record["taken"]), pose_of(record["seated"]), float(record["hold_opening"])
            self._hold = None if self._holding == NO_BLOCK else Hold(*hold)
            self._speed_share = float(record["speed_share"])
        self.state = ArmState(self.live_q.copy(), float(record["opening"]), self._holding)
        return self.state

    @property
    def q(self) -> Array:
        """The joint values at this tick. Later ticks leave the array as it is."""
        return self.state.q

    @property
    def opening(self) -> float:
        return self.state.opening

    @property
    def holding(self) -> int:
        return self._holding

    @property
    def hold(self) -> Hold | None:
        return self._hold

    @property
    def grip(self) -> Pose:
        """The grip's frame in the world."""
        if self._grip is None:
            self._grip = pose_of(self._record["grip"])
        return self._grip

    @property
    def grip_before(self) -> Pose:
        """The same, a tick earlier."""
        if self._grip_before is None:
            self._grip_before = pose_of(self._record["grip_before"])
        return self._grip_before

    @property
    def thrown(self) -> int:
        """The block that it has just thrown, while that is passing clear of it."""
        state = self._record
        return int(state["thrown"]) if state["thrown_ticks"] else NO_BLOCK

    @property
    def between(self) -> int:
        """The block between the open fingers, which they do not push."""
        return int(self._record["between"])

    @property
    def speed_share(self) -> float:
        """Of the servo limit: less under a heavy block."""
        return self._speed_share

    @property
    def boxes(self) -> Array:
        """A view of the bodies that are solid now."""
        return self._boxes[self._holding != NO_BLOCK]

    @cached_property
    def contacts(self) -> Array:
        """Room for the answer to a query."""
        return np.zeros(MOST_CONTACTS, CONTACT)

    def touches(self, boxes: Array) -> Array:
        """What `find_contacts` gives for `boxes`. The next call overwrites them."""
        return self.contacts[: find_contacts(self.hull, self.world.bodies, boxes, self.contacts)]
