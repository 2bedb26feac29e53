"""What the goals still need, read off the world as it stands: which block should go where next."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import sqrt
from typing import NamedTuple

from ..maths.pose import apply
from ..maths.rotation import IDENTITY, Rotation
from ..maths.vector import UP, Vector, add_scaled, dot, flat, length, scale, sub, unit
from ..physics.bodies import LOOSE, copied, pose_of_body
from ..physics.probe import cast_box
from ..play.goal import COUNTS, Destination, Goal
from ..play.run import Run
from ..play.zone import Zone, outside
from ..sim.reach import can_grab
from ..sim.snapshot import NO_BLOCK
from .controller import ArmController
from .predictor import Predictor
from .spots import Spots, can_fetch

# Blocks:
_HEADROOMS = (0.0, 0.4, 0.9)  # over the top of a finished tower: the more of them in reach, the better its site
_DROPS = (0.6, 1.2, 2.0, 3.5)  # how far a block may be dropped into a zone that it cannot be lowered into
_COVERING = 0.3  # a block this near above another is lying on it
_SHIMS = (0.0, 0.05, 0.15, 0.4)  # above a place in a shape, which may stand on a mat or on blocks that lie askew

_DROP_SPOTS, _SPOTS_ASIDE = 9, 12  # more seldom help
_NARROWED = 0.9  # of a block's size, when looking above it, so that its neighbours are missed
# What a metre counts for, against one that the empty gripper travels:
_HAUL, _HEAVY_HAUL = 0.3, 2.0  # to the zone, which most blocks must go in the end; and more as a block slows the arm
_URGENCY = 3.0  # along a belt, which will carry the block away


class Task(NamedTuple):
    """A block and where it should go: onto the first of `spots` that will do, or thrown into `zone`."""

    block: int
    spots: list[Vector]
    found: int  # the tick at which the spots were there
    zone: Zone | None = None
    goal: Goal | None = None  # None for a block that is only being moved on, or out of the way
    square_to: Rotation = IDENTITY  # the axes of what it will stand on
    half: Vector | None = None  # its half edges along those axes, if it has to lie one way
    quarter_turn: bool = False  # it cannot be stood upright at once, so it is laid on another side
    knocks: Goal | None = None  # it is thrown at this goal's blocks
    ride: int = 0  # ticks for which a belt will then carry it, and it must be left alone


class Wish(NamedTuple):
    """A block that would help a goal."""

    goal: Goal
    block: int


class Needs:
    """Call `look` before asking anything."""

    def __init__(self, run: Run, predictor: Predictor) -> None:
        self.run, self.sim, self.level, self.predictor = run, run.sim, run.level, predictor
        self.resting: list[int] = []
        self.placed: dict[Goal, list[int]] = {}  # for each goal of this stage, the resting blocks that count
        self.in_transit: dict[int, Goal | None] = {}  # blocks that have been let go and are still moving
        self._rides: dict[int, int] = {}  # the ticks until which belts are delivering blocks

    @property
    def can_look(self) -> bool:
        """Until the first tick has found their contacts, nothing is known of what the blocks stand on."""
        return self.sim.tick > 0

    @property
    def riding(self) -> bool:
        return any(until > self.sim.tick for until in self._rides.values())

    def note_release(self, block: int, goal: Goal | None, ride: int = 0) -> None:
        self.in_transit[block], self._rides[block] = goal, self.sim.tick + ride

    def has_arrived(self, block: int) -> bool:
        return self._rides.get(block, 0) <= self.sim.tick and self.predictor.at_rest(block)

    def look(self) -> None:
        self.resting = [block for block in range(len(self.sim.blocks)) if self.has_arrived(block)]
        moving = (block for block in self.in_transit if self.sim.blocks["kind"][block] == LOOSE)
        self.in_transit = {block: self.in_transit[block] for block in moving if block not in self.resting}
        referee = self.run.referee
        counting = zip(self.level.goals, referee.counting(self.resting), strict=True)
        self.placed = {goal: blocks for goal, blocks in counting if goal in referee.open_goals}

    def short(self, goal: Goal) -> int:
        """How many more blocks a goal needs, if those in transit get there."""
        return (
            goal.count - len(self.placed[goal]) + len(self._intruders(goal)) - [*self.in_transit.values()].count(goal)
        )

    def unmet(self) -> list[Goal]:
        return [goal for goal in self.placed if self.short(goal) > 0]

    def is_placed(self, block: int) -> bool:
        return any(block in blocks[: goal.count] for goal, blocks in self.placed.items())

    def destination(self, goal: Goal) -> Destination:
        return self.run.referee.destination(goal, self.placed.get(goal, ()))

    def may_grab(self, wish: Wish) -> bool:
        """A block that is to be knocked over is spoilt by being grabbed."""
        return self.sim.block(wish.block).grabbable and (not wish.goal.targets or self.destination(wish.goal).away)

    def must_wait(self, goal: Goal) -> bool:
        """In a zone that goals share, the exacting go first, since their blocks count for the others too."""
        shared = ((other, self.destination(other)) for other in self.unmet() if other.zone == goal.zone)
        exacting = [other for other, destination in shared if destination.thrown or destination.placed]
        return bool(exacting) and goal not in exacting

    def wishes(self, near: Vector, nearest: bool = False) -> list[Wish]:
        """Best first, for a gripper that is `near`. Among equals, the least work comes first, or else the `nearest`."""
        blocks, unmet = {block: self.sim.block(block) for block in self.resting}, self.unmet()
        spare = Counter[str | None](blocks[block].colour for block in self.resting if not self.is_placed(block))
        for goal in unmet:
            spare.subtract(goal.demands() - Counter(self._colours(goal)))
        destinations = {goal: self.destination(goal) for goal in unmet}
        waits, towers = ({goal for goal in unmet if test(goal)} for test in (self.must_wait, self.is_built))

        def cost(wish: Wish) -> tuple[float, ...]:
            goal, block = wish.goal, blocks[wish.block]
            wanted_here = any(other.zone == goal.zone and other.colour == block.colour for other in unmet)
            wanted_elsewhere = (
                not (goal.colour or destinations[goal].colour) and spare[block.colour] <= 0 and not wanted_here
            )
            narrowness = widest - _base_area(block.box.half) if goal in towers else 0.0  # the widest goes lowest
            way = length(flat(sub(self.sim.position(wish.block), near))) if nearest else self._work(wish, near)
            return self.is_placed(wish.block), wanted_elsewhere, goal in waits, narrowness, way

        widest = max((_base_area(blocks[block].box.half) for block in self.resting), default=0.0)
        busy = towers.intersection(self.in_transit.values())
        open_goals = (goal for goal in unmet if goal not in busy and not destinations[goal].caught)
        wishes = (Wish(goal, block) for goal in open_goals for block in self.resting if block not in self.placed[goal])
        wanted = [wish for wish in wishes if self.wants(wish, destinations[wish.goal])]
        return sorted(wanted + [Wish(goal, block) for goal in unmet for block in self._intruders(goal)], key=cost)

    def cover(self, block: int) -> int | None:
        """The topmost of the blocks that are lying on a block."""
        top = block
        for _ in self.sim.blocks:
            box = copied(self.sim.blocks[top : top + 1])
            half = _NARROWED * box["half"]
            rise = _COVERING * self.sim.size + float((box["half"] - half).max())
            box["ignores"], box["half"] = top, half
            _, above = cast_box(self.sim.blocks, box, scale(UP, rise))
            if above < 0 or self.sim.position(above)[2] <= self.sim.position(top)[2]:
                break
            top = above
        return None if top == block else top

    def blocks_over(self, zone: Zone) -> list[int]:
        """The resting blocks over a zone's floor, whether or not they count."""
        pose = self.run.referee.zone_pose(zone)
        places = ((block, self.sim.position(block)) for block in self.resting)
        return [block for block, at in places if at[2] > pose[1][2] and not outside(zone, pose, at)]

    def task(self, controller: ArmController, goal: Goal, block: int) -> Task:
        zone, counted = self.level.zones[goal.zone], [other for other in self.placed[goal] if other != block]
        if (destination := self.run.referee.destination(goal, counted)).thrown:
            return Task(block, [], self.sim.tick, zone, goal)
        if destination.away:
            return self.task_aside(controller, block)._replace(goal=goal)
        supports = [other for other in self.blocks_over(zone) if goal.judge_support(counted, other) == COUNTS]
        return self.task_in(controller, zone, block, destination, supports)._replace(goal=goal)

    def task_in(
        self, controller: ArmController, zone: Zone, block: int, destination: Destination, supports: list[int]
    ) -> Task:
        """Setting a block down in a zone. If its floor is full, the block may go on one of `supports`."""
        if destination.on != NO_BLOCK:
            return self.task_on(controller, destination.on, block)._replace(zone=zone)
        places = Spots(self.run, controller, block)
        pose, size = self.run.referee.zone_pose(zone), controller.block_size
        if destination.at and destination.half:
            spots = [add_scaled(apply(pose, destination.at), UP, step * size - destination.half[2]) for step in _SHIMS]
        elif zone.hoop:
            spots = [add_scaled(pose[1], UP, zone.wall + shim * size) for shim in _SHIMS[1:]]
        elif destination.layers > 1:
            top = (2 * destination.layers - 1) * self.sim.block(block).box.half[2]
            heights = [top + headroom * controller.block_size for headroom in _HEADROOMS]
            spots = _tall_sites_first(controller, places.in_zone(zone, 1), heights)
        else:
            counts = [goal.count for goal in self.placed if self.level.zones[goal.zone] is zone]
            spots = places.in_zone(zone, sum(counts) or len(self.sim.blocks))
            bearers = (other for other in supports if other != block and self.run.referee.may_stack(block, other))
            spots += places.on_blocks(other for other in bearers if not self.sim.block(other).ball)
        return Task(block, spots, self.sim.tick, zone, square_to=pose[0], half=destination.at and destination.half)

    def task_aside(self, controller: ArmController, block: int) -> Task:
        """Setting a block down out of the way, where it can be fetched again."""
        spots = Spots(self.run, controller, block).aside(self.sim.position(block))
        handy = (spot for spot in spots if can_fetch(controller, spot))
        return Task(block, list(islice(handy, _SPOTS_ASIDE)), self.sim.tick)

    def task_on(self, controller: ArmController, support: int, block: int) -> Task:
        spots = Spots(self.run, controller, block).on_top(support)
        return Task(block, spots, self.sim.tick, square_to=pose_of_body(self.sim.blocks[support])[0])

    def drops(self, controller: ArmController, task: Task) -> Iterator[Task]:
        """The task with its block let go from higher up, if a fall would not spoil it."""
        spoils = self.sim.block(task.block).fragile or (task.goal and self.is_built(task.goal))
        if task.zone and task.spots and not spoils:
            heights = [drop * controller.block_size for drop in _DROPS]
            yield task._replace(spots=[add_scaled(spot, UP, h) for h in heights for spot in task.spots[:_DROP_SPOTS]])

    def is_built(self, goal: Goal) -> bool:
        """Whether each of its blocks has one place, which depends on those before it."""
        destination = self.destination(goal)
        return destination.layers > 1 or destination.at is not None

    def _intruders(self, goal: Goal) -> list[int]:
        """The blocks that have strayed into a zone that is to be cleared."""
        there = self.blocks_over(self.level.zones[goal.zone]) if self.destination(goal).away else []
        others = (block for block in there if not self.run.referee.suits(goal, block))
        return [block for block in others if goal.colour in (None, self.sim.block(block).colour)]

    def _colours(self, goal: Goal) -> list[str | None]:
        """Of the blocks that a goal has, or is about to."""
        coming = [block for block, bound_for in self.in_transit.items() if bound_for == goal]
        return [self.sim.block(block).colour for block in self.placed[goal] + coming if self.sim.pool[block]]

    def wants(self, wish: Wish, destination: Destination | None = None) -> bool:
        """Whether a block can be a goal's next."""
        referee, destination = self.run.referee, destination or self.destination(wish.goal)
        fits = referee.suits(*wish) and destination.takes(self.sim.block(wish.block))
        return fits and referee.may_stack(wish.block, destination.on)

    def _work(self, wish: Wish, near: Vector) -> float:
        at, carrier = self.sim.position(wish.block), self.predictor.carrier(wish.block)
        slowing = sqrt(max(1.0, self.sim.block(wish.block).weight)) - 1.0
        haul = length(sub(at, self.level.zones[wish.goal.zone].pose[1])) * (_HAUL + _HEAVY_HAUL * slowing)
        along = 0.0
        if carrier and not carrier.shuttle:
            along = carrier.box.half[0] + dot(sub(at, carrier.box.pose[1]), unit(carrier.belt))
        return length(sub(at, near)) + haul - _URGENCY * along


def _tall_sites_first(controller: ArmController, spots: list[Vector], heights: list[float]) -> list[Vector]:
    def beyond_reach(spot: Vector) -> list[bool]:
        return [not can_grab(controller.arm, add_scaled(spot, UP, height)) for height in heights]

    return sorted(spots, key=beyond_reach) if spots and any(beyond_reach(spots[0])) else spots


def _base_area(half: Vector) -> float:
    return 4.0 * half[0] * half[1]
