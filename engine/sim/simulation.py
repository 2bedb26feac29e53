"""The simulation: a stage, its arms and blocks, and one tick."""

import hashlib

import numpy as np

from ..arms.rig import Box
from ..maths.vector import Array, Vector, add_scaled, scale
from ..physics.bodies import ABSENT, FIXED, NOBODY, new_bodies, place
from ..physics.probe import CONTACT, probe
from ..physics.world import World
from .arm_body import ArmBody
from .clock import TICK
from .command import Command
from .hull import new_hull
from .sensing import struck_blocks
from .shuttles import PROGRESS, drive_shuttles, new_shuttles
from .snapshot import ArmState, Event, Happening, Snapshot
from .stage import Stage

_LOUDEST = 8  # impacts reported in one tick
_ASIDE = (0.0, 0.0, 0.0), (2.5, 0.0, 0.0), (0.0, 2.5, 0.0), (-2.5, 0.0, 0.0), (0.0, -2.5, 0.0)  # blocks


class Simulation:
    """`world.bodies` holds the blocks, then the solids, the stands and the arms' boxes."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.tick = stage, 0
        self.size = stage.rigs[0].block_size
        hulls = [new_hull(rig) for rig in stage.rigs]
        posts = [post for rig in stage.rigs for post in rig.posts]
        boxes = [*(block.box for block in stage.blocks), *(solid.box for solid in stage.solids), *posts]
        self.solids = range(len(stage.blocks), len(boxes) - len(posts))
        self.posts = range(self.solids.stop, len(boxes))
        # The spare body keeps every arm's first index, which is also its group, above zero.
        bodies = new_bodies(len(boxes) + 1 + sum(len(hull.parts) - 1 for hull in hulls))
        self._lay_out(bodies, boxes)
        self.world = World(bodies, stage.material, TICK)
        self.arms: list[ArmBody] = []
        for rig, hull in zip(stage.rigs, hulls, strict=True):
            first = self.arms[-1].slot + 1 if self.arms else len(boxes) + 1
            self.arms.append(ArmBody(stage, rig, hull, self.world, first, self.posts))
        self.shuttles = new_shuttles(stage, self.solids.start)
        self.shuttle_progress = np.zeros(len(self.shuttles), PROGRESS)
        self._struck = np.zeros(_LOUDEST, np.int64)
        self.touched = np.full(len(stage.blocks), -1)  # the last tick at which an arm held or touched each block

    @property
    def blocks(self) -> Array:
        """A view of the blocks' bodies. A held block is ABSENT, but its pose is kept up to date."""
        return self.world.bodies[: len(self.stage.blocks)]

    @property
    def lags(self) -> tuple[float, ...]:
        """As in a Snapshot."""
        return tuple(self.shuttle_progress["lag"].tolist()) if self.stage.shuttles else ()

    def step(self, command: Command) -> list[Event]:
        events: list[Event] = []
        for index, arm in enumerate(self.arms):
            arm.work_gripper(command[index], self.arms, events)
            arm.set_off(command[index])
        self.tick += 1
        if self.stage.shuttles:
            drive_shuttles(self.shuttles, self.shuttle_progress, self.world.bodies, self.tick)
        self.world.step()
        for arm in self.arms:
            arm.arrive(crowded=bool(self.stage.shuttles))
            if arm.hold:
                self.touched[arm.hold.block] = self.tick
        blocks = self.blocks
        self.touched[blocks["pushed"]] = self.tick
        for index in self._struck[: struck_blocks(blocks, self.size, self._struck)].tolist():
            events.append(Event(Happening.IMPACT, self.position(index), index, float(blocks["impact"][index])))
        return events

    def position(self, body: int) -> Vector:
        x, y, z = self.world.bodies["position"][body].tolist()
        return x, y, z

    def send_back(self, index: int) -> Event:
        """Put a loose block where it started, or just above whatever is there now, or else beside it."""
        block, (axes, start) = self.blocks[index : index + 1], self.stage.blocks[index].box.pose
        block["velocity"], block["spin"], block["margin"], block["ignores"] = 0.0, 0.0, -0.02 * self.size, index
        for aside in _ASIDE:
            place(block[0], (axes, add_scaled(start, aside, self.size)))
            if self._raise_clear(block):
                break
        block["ignores"] = NOBODY
        self.world.wake(index)
        return Event(Happening.RETURN, self.position(index), index)

    def snapshot(self, events: tuple[Event, ...] = (), progress: tuple[int, ...] = ()) -> Snapshot:
        blocks = self.blocks
        arms = tuple([ArmState(arm.q, arm.opening, arm.holding) for arm in self.arms])
        positions, orientations = blocks["position"].copy(), blocks["orientation"].copy()
        return Snapshot(self.tick, arms, positions, orientations, events, progress, self.lags)

    def hash(self) -> str:
        state = [self.blocks[field] for field in ("position", "orientation", "velocity", "spin")]
        state += [np.array([*arm.q, arm.opening, arm.holding, self.tick]) for arm in self.arms]
        return hashlib.sha256(b"".join(values.astype("<f8").tobytes() for values in state)).hexdigest()[:16]

    def _raise_clear(self, block: Array) -> bool:
        """False if that puts it on a stand: a hanging arm could never fetch it from its own gantry."""
        contacts, on_a_stand = np.zeros(8, CONTACT), False
        for _ in range(200):
            if not (count := probe(self.world.bodies, block, contacts)):
                break
            on_a_stand |= any(body in self.posts for body in contacts["body"][:count].tolist())
            block["position"][0, 2] += 0.25 * self.size
        return not on_a_stand

    def _lay_out(self, bodies: Array, boxes: list[Box]) -> None:
        bodies["kind"][self.solids.start :], bodies["kind"][len(boxes) :] = FIXED, ABSENT
        for body, box in zip(bodies, boxes, strict=False):
            place(body, box.pose)
            body["half"] = box.half
        for body, block in zip(bodies, self.stage.blocks, strict=False):
            x, y, z = scale(block.box.half, 2.0 / self.size)
            body["velocity"], body["mass"] = block.velocity, block.weight * x * y * z
        for body, solid in zip(bodies[self.solids.start :], self.stage.solids, strict=False):
            body["belt"] = solid.belt
