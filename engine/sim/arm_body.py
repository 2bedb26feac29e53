"""One arm in the simulation: servos that chase a Command, a hull that passes through nothing, and a gripper."""

from math import sqrt

import numpy as np

from ..arms.rig import Rig
from ..arms.shape import grip_at_zero
from ..maths.pose import Pose, apply, compose, store_pose
from ..maths.rotation import rotate
from ..maths.vector import ZERO, Array, clamp, length, unit
from ..physics.bodies import ABSENT, DRIVEN, FIXED, LOOSE, NOBODY, place
from ..physics.probe import CONTACT, cast_ray, probe
from ..physics.world import World
from .clock import TICK, ticks
from .command import CLOSED, GRIP, targets
from .contacts import MOST_CONTACTS, find_contacts, without_built_in_overlaps
from .gripper import (
    HALF_CLOSED,
    STROKE_TICKS,
    Hold,
    between_fingers,
    find_hold,
    nearest_point,
    part_seated,
    release_motion,
)
from .hull import HELD_PART, Hull, gripper_boxes
from .motion import TWIST_WEIGHT, Pull, approach, place_boxes
from .snapshot import NO_BLOCK, Event, Happening
from .stage import Stage

_CRAMPED = 0.02  # blocks: a block is not seated if that would push it this far into something
_LOOK_AHEAD = 0.02  # blocks, beyond a box's own travel
_INSIDE = 0.15  # blocks: an overlap that is more than a touch
_DEEPEST_IN_ITSELF = 0.03  # blocks
_THROWN = 4.0  # blocks a second: a block let go faster than this passes clear of the arm, which may outrun it
_THROWN_TICKS = ticks(0.3)


class ArmBody:
    """`world.bodies[first:]` begins with this arm's boxes, the last of which stands in for a held block."""

    def __init__(self, stage: Stage, rig: Rig, hull: Hull, world: World, first: int, posts: range) -> None:
        hull = without_built_in_overlaps(hull._replace(first=first))
        self.stage, self.rig, self.hull, self.world = stage, rig, hull, world
        self.first, self.group = first, first
        self.slot = first + len(hull.parts) + HELD_PART
        self.link_boxes = self.slot - first - len(gripper_boxes(rig, 1.0))  # how many come before the gripper's
        self.q = self._q_before = rig.start.copy()
        self.opening = 1.0
        self.hold: Hold | None = None
        self.between = NO_BLOCK  # the block between the open fingers, which they do not push
        self.speed_share = 1.0  # of the servo limit: less under a heavy block
        self.tilt_weight = float(rig.can_tilt)
        self._asked = 1.0  # the opening last commanded
        self._drawn_in = 0  # ticks
        self._thrown, self._thrown_ticks = NO_BLOCK, 0
        self._moving = False
        self._free = Pull()
        self._scenery = posts.stop
        self._zero_grip = grip_at_zero(rig)
        self._contacts = np.zeros(MOST_CONTACTS, CONTACT)

        boxes = world.bodies[first : self.slot + 1]
        boxes["kind"], boxes["group"], boxes["half"] = DRIVEN, self.group, hull.parts["half"][:-1]
        boxes["kind"][-1], boxes["half"][-1] = ABSENT, rig.block_size / 2
        self._shape_gripper()
        self.grip = self.grip_before = place_boxes(hull, self.q, boxes, 0.0, False)
        self._free_links = self._root_links(posts)

    @property
    def holding(self) -> int:
        return self.hold.block if self.hold else NO_BLOCK

    @property
    def boxes(self) -> Array:
        """A view of the bodies that are solid now."""
        return self.world.bodies[self.first : self.slot + bool(self.hold)]

    def touches(self, boxes: Array) -> Array:
        """What `find_contacts` gives for `boxes`. The next call overwrites them."""
        return self._contacts[: find_contacts(self.hull, self.world.bodies, boxes, self._contacts)]

    def work_gripper(self, row: Array, others: list["ArmBody"], events: list[Event]) -> None:
        asked = 1.0 - clamp(int(row[GRIP]), 0, CLOSED) / CLOSED
        if self.hold and asked > self.hold.opening:
            events.append(self._let_go())
        elif not self.hold and asked < self._asked:
            self._close(asked, others, events)
        self._asked = asked
        wanted = self.hold.opening if self.hold and not self.rig.suction else asked
        if wanted != self.opening:
            self.opening = clamp(wanted, self.opening - 1.0 / STROKE_TICKS, self.opening + 1.0 / STROKE_TICKS)
            self._shape_gripper()
        if self.hold and self._drawn_in < STROKE_TICKS:
            self._drawn_in += 1
            self._seat(part_seated(self.hold.taken, self.hold.seated, self._drawn_in / STROKE_TICKS))

    def set_off(self, row: Array) -> None:
        """Step the servos, and give the boxes the velocities with which they will push blocks during this tick."""
        self.grip_before, self._q_before = self.grip, self.q
        wish = targets(row, self.rig)
        self._moving = self._moving or np.abs(wish - self.q).max() > 1e-9
        if self._moving or self._thrown_ticks:
            self._spare_blocks()
        if not self._moving:
            return
        before, boxes, bodies = self.q, self.boxes, self.world.bodies
        self.q = before.copy()  # a new array, since snapshots keep the old one
        approach(self.hull, self.q, wish, self._free, self._contacts[:0], bodies)
        heading_for = place_boxes(self.hull, self.q, boxes, _LOOK_AHEAD * self.hull.block_size, True)
        contacts = self.touches(boxes)
        if len(contacts) and approach(self.hull, before.copy(), wish, self._free, contacts, bodies) >= len(wish):
            self.q[:] = before
            approach(self.hull, self.q, wish, self._as_near_as(heading_for, pushes=True), contacts, bodies)
            place_boxes(self.hull, self.q, boxes, 0.0, True)

    def arrive(self, crowded: bool) -> None:
        """Back out of whatever did not give way. In a `crowded` world, things also run into an arm at rest."""
        if not self._moving and not crowded:
            return
        self._moving, boxes = False, self.boxes
        self.grip = place_boxes(self.hull, self.q, boxes, -0.002 * self.hull.block_size, False)
        contacts = self.touches(boxes)
        if len(contacts):
            wish, self.q = self.q, self.q.copy()
            approach(self.hull, self.q, wish, self._as_near_as(self.grip, pushes=False), contacts, self.world.bodies)
            most = self.rig.arm.speeds * TICK  # for the step and the backing out together
            self.q = np.clip(self.q, self._q_before - most, self._q_before + most)
            # Backing out can fail, as when a soft arm is curled to its limits. Then it stays where it was.
            if self._inside_itself(self.q) and not self._inside_itself(self._q_before):
                self.q = self._q_before
            self.grip = place_boxes(self.hull, self.q, boxes, 0.0, False)
        if self.hold:
            block, stand_in = self.world.bodies[self.hold.block], boxes[-1]
            block["position"], block["orientation"] = stand_in["position"], stand_in["orientation"]

    def _inside_itself(self, q: Array) -> bool:
        place_boxes(self.hull, q, self.boxes, -_DEEPEST_IN_ITSELF * self.hull.block_size, False)
        bodies = self.touches(self.boxes)["body"]
        return bool(((bodies >= self.first) & (bodies <= self.slot)).any())

    def _as_near_as(self, grip: Pose, pushes: bool) -> Pull:
        """Judging nearness by the grip, not the joints, is what makes a blocked tip stop rather than skid."""
        tilt = self.tilt_weight
        return Pull(grip, ZERO, 1.0, tilt, tilt * TWIST_WEIGHT, speed_share=self.speed_share, pushes=pushes)

    def _close(self, asked: float, others: list["ArmBody"], events: list[Event]) -> None:
        hold = find_hold(self.rig, self.grip, self.world.bodies[: len(self.stage.blocks)])
        if hold and asked <= hold.opening < self._asked and not self._walled_off(hold):
            for other in others:
                if other.holding == hold.block:
                    other._let_go()
            self._take(hold)
            events.append(Event(Happening.GRAB, self.grip[1], hold.block))
        elif asked <= HALF_CLOSED < self._asked:
            events.append(Event(Happening.MISS, self.grip[1]))

    def _walled_off(self, hold: Hold) -> bool:
        nearest = nearest_point(hold.taken, tuple(self.world.bodies["half"][hold.block].tolist()))
        way = rotate(self.grip[0], apply(hold.taken, nearest))
        distance, body = cast_ray(self.world.bodies, self.grip[1], unit(way), self.group)
        return length(way) > 0.0 and distance < length(way) and body >= 0 and self.world.bodies["kind"][body] == FIXED

    def _take(self, hold: Hold) -> None:
        block, stand_in = self.world.bodies[hold.block], self.world.bodies[self.slot]
        block["kind"], block["velocity"], block["spin"], block["impact"] = ABSENT, 0.0, 0.0, 0.0
        stand_in["kind"], stand_in["half"], stand_in["mass"] = DRIVEN, block["half"], block["mass"]
        place(stand_in, compose(self.grip, hold.seated))
        stand_in["margin"], bodies = -_CRAMPED * self.hull.block_size, self.world.bodies
        if probe(bodies[: self._scenery], bodies[self.slot : self.slot + 1], self._contacts):
            hold = hold._replace(seated=hold.taken)
        place(stand_in, compose(self.grip, hold.taken))
        self.world.wake(hold.block)
        self.hold, self._drawn_in = hold, 0
        self._load(self.stage.blocks[hold.block].weight)

    def _let_go(self) -> Event:
        assert self.hold
        index, block = self.hold.block, self.world.bodies[self.hold.block]
        # Only the grip's own motion counts: drawing the block in gives it no speed.
        centre = part_seated(self.hold.taken, self.hold.seated, self._drawn_in / STROKE_TICKS)[1]
        velocity, spin = release_motion(self.grip_before, self.grip, centre, self.stage.throw_share)
        block["kind"], block["velocity"], block["spin"] = LOOSE, velocity, spin
        self.world.bodies["kind"][self.slot] = ABSENT
        self.world.wake(self.slot)
        self.world.wake(index)
        self.hold, self.between, self._moving = None, index, True
        if length(velocity) > _THROWN * self.hull.block_size:
            self._thrown, self._thrown_ticks = index, _THROWN_TICKS
        self._load(1.0)
        return Event(Happening.RELEASE, apply(self.grip, centre), index, length(velocity))

    def _load(self, weight: float) -> None:
        self.speed_share = 1.0 / sqrt(max(1.0, weight))
        self._free = Pull(speed_share=self.speed_share)

    def _spare_blocks(self) -> None:
        """Say which blocks the boxes pass through: one just thrown, or the one that open fingers have come down on."""
        ignores = self.world.bodies["ignores"]
        if self._thrown_ticks:
            self._thrown_ticks -= 1
            ignores[self._free_links] = self._thrown if self._thrown_ticks else NOBODY
            if not self._thrown_ticks and self._is_inside(self._thrown):  # to turn solid now would fling it
                self._thrown_ticks, ignores[self._free_links] = 1, self._thrown
        elif not self.rig.suction:
            blocks, size = self.world.bodies[: len(self.stage.blocks)], self.hull.block_size
            last = NO_BLOCK if self.hold else self.between
            self.between = between_fingers(blocks, self.grip, size, last, self._asked > HALF_CLOSED)
            ignores[self.slot - 2 : self.slot] = NOBODY if self.between == NO_BLOCK else self.between

    def _is_inside(self, block: int) -> bool:
        contacts = self.touches(self.boxes)
        return bool((contacts["gap"][contacts["body"] == block] < -_INSIDE * self.hull.block_size).any())

    def _shape_gripper(self) -> None:
        for index, box in enumerate(gripper_boxes(self.rig, self.opening), self.link_boxes):
            store_pose(self.hull.parts["pose"][index], compose(self._zero_grip, box.pose))
            self.world.bodies["half"][self.first + index] = box.half
        self._moving = True

    def _seat(self, pose: Pose) -> None:
        store_pose(self.hull.parts["pose"][HELD_PART], compose(self._zero_grip, pose))
        self._moving = True

    def _root_links(self, posts: range) -> Array:
        """Let the links that grow out of the stand pass through it. Returns the indices of all the other boxes."""
        boxes = self.boxes
        boxes["margin"] = 0.03 * self.hull.reach
        for contact in self.touches(boxes[: self.link_boxes]):
            if contact["body"] in posts and self.hull.parts["link"][contact["box"]] <= 2:
                boxes["ignores"][contact["box"]] = contact["body"]
        return self.first + np.flatnonzero(boxes["ignores"] == NOBODY)
