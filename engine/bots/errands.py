"""Which block should go where next, whatever the arm: the goals' needs, read off the world as it stands."""

from collections import Counter
from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from ..maths.vector import UP, Vector, add_scaled, flat, length, scale, sub
from ..physics.bodies import LOOSE, copied
from ..physics.probe import cast_box
from ..play.goal import Goal
from ..play.run import Run
from ..play.zone import Zone
from ..sim.arm_body import ArmBody
from ..sim.reach import can_grab
from .outlook import Outlook
from .spots import Spots

_FIRST = {"stack": 0, "toss": 0, "pick": 1}  # in a zone that goals share, a stacked or tossed block is picked too


class Errand(NamedTuple):
    """A block and where it should go: onto the first of `spots` that will do, or thrown into `zone`."""

    block: int
    spots: list[Vector]  # at the tick when they were found
    found: int
    zone: Zone | None = None
    goal: Goal | None = None  # None for a block that is only being moved on, or out of the way
    quarter_turn: bool = False  # an upside-down block is laid on its side first
    knocks: Goal | None = None  # it is thrown at this goal's blocks


class Needs:
    def __init__(self, run: Run, outlook: Outlook) -> None:
        self.run, self.sim, self.level, self.outlook = run, run.sim, run.level, outlook
        self.on_the_way: dict[int, Goal | None] = {}  # blocks that have been let go and are still moving
        self.placed: dict[Goal, list[int]] = {}
        self.resting: list[int] = []

    def look(self) -> None:
        self.resting = [block for block in range(len(self.sim.blocks)) if self.outlook.at_rest(block)]
        self.on_the_way = {block: goal for block, goal in self.on_the_way.items() if block not in self.resting}
        self.placed = dict(zip(self.level.goals, self.run.referee.counting(self.resting), strict=True))

    def short(self, goal: Goal) -> int:
        """How many more blocks a goal needs, if those on their way get there."""
        return goal.count - len(self.placed[goal]) - list(self.on_the_way.values()).count(goal)

    def is_placed(self, block: int) -> bool:
        return any(block in blocks[: goal.count] for goal, blocks in self.placed.items())

    def wishes(self, near: Vector) -> list[tuple[Goal, int]]:
        """The blocks that would help a goal, best first, for a gripper that is `near`."""
        blocks, colours = self.level.stage.blocks, Counter[str]()
        for block in self.resting:
            colours[blocks[block].colour] += not self.is_placed(block)
        for goal in self.placed:
            colours[goal.colour or ""] -= max(0, self.short(goal))

        def cost(wish: tuple[Goal, int]) -> tuple[float, ...]:
            goal, block = wish
            shared = [other for other in self.placed if other.zone == goal.zone and self.short(other) > 0]
            wanted_elsewhere = not goal.colour and colours[blocks[block].colour] <= 0
            wanted_here = any(other.colour == blocks[block].colour for other in shared)
            base = blocks[block].box.half[0] * blocks[block].box.half[1] if goal.kind == "stack" else 0.0
            larger = goal.kind == "stack" and base < largest - 1e-9
            at, drag = self.sim.position(block), sqrt(max(1.0, blocks[block].weight)) - 1.0
            haul = length(sub(at, self.level.zones[goal.zone].pose[1])) * (0.3 + 2.0 * drag)
            way = length(sub(at, near)) + haul - self._urgency(block)
            waits = _FIRST[goal.kind] > min(_FIRST[other.kind] for other in shared)
            return self.is_placed(block), wanted_elsewhere and not wanted_here, waits, larger, -base * larger, way

        largest = max((blocks[b].box.half[0] * blocks[b].box.half[1] for b in self.resting), default=0.0)
        return sorted(self._wishes(), key=cost)

    def cover(self, block: int) -> int | None:
        """The topmost of the blocks that are lying on a block."""
        top = block
        for _ in self.sim.blocks:
            box = copied(self.sim.blocks[top : top + 1])
            box["ignores"], box["half"] = top, 0.9 * box["half"]
            _, above = cast_box(self.sim.blocks, box, scale(UP, 0.3 * self.sim.size))
            if above < 0 or self.sim.position(above)[2] <= self.sim.position(top)[2]:
                break
            top = above
        return None if top == block else top

    def errand(self, goal: Goal, block: int, arm: ArmBody) -> Errand:
        zone, places, hub = self.level.zones[goal.zone], self.spots(block, arm), arm.rig.base[1]
        tower = [other for other in self.placed[goal] if other != block]
        if goal.kind == "stack" and tower:
            spots = places.on_top(tower[-1], hub)
        elif goal.kind == "stack":  # first the places where the top of the tower will be in reach too
            top = (2 * goal.count - 1) * self.level.stage.blocks[block].box.half[2]
            heights = [top + spare * arm.rig.block_size for spare in (0.0, 0.4, 0.9)]
            spots = places.in_zone(zone, 1, hub)
            spots.sort(key=lambda spot: [not can_grab(arm, add_scaled(spot, UP, height)) for height in heights])
        elif goal.kind == "pick":
            wanted = sum(other.count for other in self.placed if other.zone == goal.zone)
            spots = places.in_zone(zone, wanted, hub) + places.on_blocks(zone)
        else:
            spots = []
        return Errand(block, spots, self.sim.tick, zone, goal)

    def spots(self, block: int, arm: ArmBody) -> Spots:
        return Spots(self.level, block, arm, self.sim)

    def _wishes(self) -> Iterator[tuple[Goal, int]]:
        for goal, placed in self.placed.items():
            if self.short(goal) <= 0 or (goal.kind == "stack" and goal in self.on_the_way.values()):
                continue
            for block in self.resting:
                free = block not in placed and self.sim.blocks["kind"][block] == LOOSE
                if free and self.run.referee.suits(goal, block):
                    yield goal, block

    def _urgency(self, block: int) -> float:
        """A block on a belt goes before the others, and the one that is furthest along goes first."""
        carrier = self.outlook.carrier(block)
        if not carrier or carrier.shuttle:
            return 0.0
        start = sub(carrier.box.pose[1], scale(carrier.belt, carrier.box.half[0] / length(carrier.belt)))
        return 3.0 * length(flat(sub(self.sim.position(block), start)))
