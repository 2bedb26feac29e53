"""A simulation as Python holds it: a model, its data, and ways to read them."""

import hashlib
from functools import lru_cache

import numpy as np

from ..arms.rig import Rig
from ..errors import Refusal
from ..maths.pose import store_pose
from ..maths.vector import Array, Vector
from .arm_body import ArmBody
from .contacts import without_built_in_overlaps
from .data import Data, arm_arrays, copy_data, fill_slot, new_data
from .events import read_events
from .hull import Hull, new_hull
from .model import Model, new_model
from .motion import place_boxes
from .snapshot import Happening, Snapshot
from .stage import Block, Stage
from .toys.rows import DISPENSER

_POOL_EVENTS = Happening.SPAWN, Happening.REMOVE
_ROOT_LINKS = 2  # so many may grow out of the stand
_ROOTED = 0.03  # reaches: such a link passes through a box of the stand that it starts this near to


class Simulation:
    """The tick changes `data`, and `refresh` must follow it. All else here is for reading."""

    def __init__(self, stage: Stage) -> None:
        hulls = [_hull_of(rig) for rig in stage.rigs]
        model = new_model(stage, hulls)
        data = new_data(stage, model, hulls)
        self._read(stage, model, data, stage.pool)
        self.catalogue = stage.every_block + stage.fed_blocks  # all that has been or will be in the pool, by number
        for arm in self.arms:
            grip = place_boxes(arm.hull, arm.q, self.world.bodies[arm.first : arm.slot + 1], 0.0, False)
            store_pose(arm.arrays.state["grip"], grip)
            store_pose(arm.arrays.state["grip_before"], grip)
        for arm in self.arms:
            self._root_in_stand(arm)

    def copy(self) -> "Simulation":
        twin = object.__new__(Simulation)
        twin._read(self.stage, self.model, copy_data(self.data), self.pool)
        twin.catalogue = self.catalogue
        return twin

    def _read(self, stage: Stage, model: Model, data: Data, pool: tuple[Block | None, ...]) -> None:
        self.stage, self.model, self.data, self.world, self.size = stage, model, data, data.world, model.block_size
        self.pool = pool  # what is in each slot
        self.solids = range(model.first_solid, model.first_stand)
        self.posts = range(model.first_stand, model.stop_stand)
        self.blocks = data.world.bodies[: len(pool)]  # a held block is ABSENT, but its pose is kept up to date
        self.touched = data.slots["touched"]
        self.arms = [ArmBody(rig, arm_arrays(model, data, index), data.world) for index, rig in enumerate(stage.rigs)]
        self._positions, self._orientations = self.blocks["position"], self.blocks["orientation"]
        self.tick: int = data.header.item(0)[0]

    @property
    def lags(self) -> tuple[float, ...]:
        """As in a Snapshot."""
        return tuple(self.data.shuttles["lag"].tolist()) if self.stage.shuttles else ()

    @property
    def dispensing(self) -> bool:
        """Whether a dispenser is about to give a block, if nothing else happens."""
        toys, states = self.model.toys, self.data.toys
        counting = (states["on"] & (states["countdown"] > 0) | (self.tick == 0)) & (states["given"] < toys["count"])
        return bool(counting.any() or self.data.slots["toggled"].any())

    @property
    def taken(self) -> Array:
        """For each slot, whether it will have a block after the next tick."""
        return np.not_equal(self.blocks["alive"], self.data.slots["toggled"])

    def position(self, body: int) -> Vector:
        x, y, z = self.world.bodies["position"][body].tolist()
        return x, y, z

    def block(self, index: int) -> Block:
        """What the block in a slot is. Its pose is the one that it started in."""
        if (block := self.pool[index]) is None:
            raise Refusal(f"there is no block {index + 1}")
        return block

    def spawn(self, block: Block) -> int:
        """Have the next tick put a block into the first free slot, which is returned. It has the next number."""
        free = np.flatnonzero(~self.blocks["alive"] & ~self.data.slots["toggled"] & ~self.data.slots["queued"])
        if not len(free):
            raise Refusal(f"there is room for only {len(self.pool)} blocks")
        fill_slot(self.blocks[free[0]], self.data.slots[free[0]], block, self.size)
        self.data.slots["toggled"][free[0]] = True
        self.catalogue += (block,)
        return int(free[0])

    def remove(self, index: int) -> None:
        """Have the next tick remove a block; or if it is yet to spawn, forget it."""
        if not 0 <= index < len(self.pool) or not self.taken[index]:
            raise Refusal(f"there is no block {index + 1}")
        self.data.slots["toggled"][index] = self.blocks["alive"][index]

    def refresh(self, progress: tuple[int, ...]) -> Snapshot:
        """Catch up with the data after a tick or more, and return all that it shows."""
        before, (self.tick, count) = self.tick, self.data.header.item(0)
        events, skipped = read_events(self.data.events[:count]) if count else (), self.tick > before + 1
        if skipped or (count and any(event.kind in _POOL_EVENTS for event in events)):
            slots = zip(self.data.slots["number"].tolist(), self.blocks["alive"].tolist(), strict=True)
            self.pool = tuple(self.catalogue[number] if alive else None for number, alive in slots)
        arms = tuple([arm.refresh(skipped or count > 0) for arm in self.arms])
        positions, orientations = self._positions.copy(), self._orientations.copy()
        snapshot = Snapshot(self.tick, arms, positions, orientations, events, progress, self.lags, self.pool)
        if not len(self.model.toys):
            return snapshot
        states, kinds = self.data.toys, self.model.toys["kind"]
        pressed, ticks = (tuple(states[name][: len(self.stage.plates)].tolist()) for name in ("on", "ticks_on"))
        dispensed = tuple(states["given"][kinds == DISPENSER].tolist())
        return snapshot._replace(pressed=pressed, pressed_ticks=ticks, dispensed=dispensed)

    def hash(self) -> str:
        blocks = self.blocks[self.blocks["alive"]]
        state = [blocks[field] for field in ("position", "orientation", "velocity", "spin")]
        state += [np.array([*arm.q, arm.opening, arm.holding, self.tick]) for arm in self.arms]
        return hashlib.sha256(b"".join(values.astype("<f8").tobytes() for values in state)).hexdigest()[:16]

    def _root_in_stand(self, arm: ArmBody) -> None:
        """Let the links that grow out of the stand pass through it."""
        boxes = arm.boxes
        boxes["margin"] = _ROOTED * arm.hull.reach
        for contact in arm.touches(boxes[: arm.link_boxes]):
            if contact["body"] in self.posts and arm.hull.parts["link"][contact["box"]] <= _ROOT_LINKS:
                boxes["ignores"][contact["box"]] = contact["body"]


@lru_cache(maxsize=16)
def _hull_of(rig: Rig) -> Hull:
    """Kept, since every restart of a level needs it. A model copies its arrays."""
    return without_built_in_overlaps(new_hull(rig))
