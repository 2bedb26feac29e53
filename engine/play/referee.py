"""The rules: which blocks count towards which goal, and which must go back to their start."""

import numpy as np

from ..maths.pose import Pose, unapply
from ..maths.rotation import Rotation
from ..maths.vector import DOWN, UP, Vector, flat, length, sub
from ..physics.bodies import pose_of_body
from ..physics.boxes import extent
from ..physics.probe import cast_ray
from ..sim.clock import seconds
from ..sim.goals import Goal, Zone, outside
from ..sim.reach import can_grab
from ..sim.simulation import Simulation
from ..sim.snapshot import Event, Happening
from .level import TOSS_WIDTHS, Level
from .stillness import Stillness


def stands_upright(axes: Rotation) -> bool:
    return axes[2][2] > 0.95


class Referee:
    def __init__(self, level: Level, sim: Simulation) -> None:
        self.level, self.sim = level, sim
        self.stillness = Stillness(level, sim)
        self.counted: list[list[int]] = [[] for _ in level.goals]  # the blocks that count towards each goal
        self.progress = tuple(0 for _ in level.goals)
        self._let_go: dict[int, tuple[Vector, int]] = {}  # where and when each block was last released

    @property
    def won(self) -> bool:
        return bool(self.progress) and self.progress == tuple(goal.count for goal in self.level.goals)

    def watch(self, events: list[Event]) -> None:
        """Follow one tick, adding to its events."""
        for event in events:
            if event.kind is Happening.RELEASE:
                self._let_go[event.block] = event.at, self.sim.tick
        stopped = self.stillness.update()
        if stopped is None or not self.level.goals:
            return
        before = {block for blocks in self.counted for block in blocks}
        still = np.flatnonzero(self.stillness.still).tolist()
        self.counted = [self.counting(goal, still) for goal in self.level.goals]
        goals = zip(self.level.goals, self.counted, strict=True)
        self.progress = tuple(min(goal.count, len(blocks)) for goal, blocks in goals)
        after = {block for blocks in self.counted for block in blocks}
        events += [Event(Happening.SCORE, self.sim.position(block), block) for block in sorted(after - before)]
        for block in stopped:
            if not self._wanted_there(block) and self._stranded(block):
                events.append(self.sim.send_back(block))
                self._let_go.pop(block, None)
                self.counted = [[other for other in blocks if other != block] for blocks in self.counted]

    def suits(self, goal: Goal, block: int) -> bool:
        return goal.suits(self.level.stage.blocks[block])

    def far_enough(self, block: int, zone: Zone, at: Vector, tick: int) -> bool:
        """Whether a block that is let go there, and then, is tossed."""
        return outside(zone, zone.pose_at(seconds(tick)), at) >= TOSS_WIDTHS * self.level.stage.blocks[block].box.width

    def is_upright(self, block: int) -> bool:
        return stands_upright(pose_of_body(self.sim.blocks[block])[0])

    def counting(self, goal: Goal, still: list[int]) -> list[int]:
        """Those of the `still` blocks that count towards a goal; a tower's are in order from the floor."""
        zone = self.level.zones[goal.zone]
        pose = zone.pose_at(seconds(self.sim.tick))
        still = [block for block in still if self.suits(goal, block)]
        if goal.upright:
            still = [block for block in still if self.is_upright(block)]
        inside = [block for block in still if self._over_floor(self.sim.position(block), zone, pose)]
        if goal.kind == "stack":
            return self._tallest_tower(inside, pose[1][2])
        inside = [block for block in inside if block in self._let_go or goal.knocked]
        return [block for block in inside if self._tossed(block, zone)] if goal.kind == "toss" else inside

    def _over_floor(self, centre: Vector, zone: Zone, pose: Pose) -> bool:
        """Whether a point is over a zone's floor, with no shelf in between."""
        height, solids = centre[2] - pose[1][2], self.sim.solids
        if height <= 0.0 or outside(zone, pose, centre):
            return False
        drop, _ = cast_ray(self.sim.world.bodies[solids.start : solids.stop], centre, DOWN, 0)
        return drop > height - 0.4 * self.sim.size  # a mat or a belt may lie on the floor

    def _tossed(self, block: int, zone: Zone) -> bool:
        if block not in self._let_go:
            return True  # knocked in
        return self.far_enough(block, zone, *self._let_go[block])

    def _tallest_tower(self, blocks: list[int], floor: float) -> list[int]:
        """The longest run of blocks in which the first stands on the floor and each other on the one before."""
        snug, tallest = 0.1 * self.sim.size, list[int]()
        towers: list[tuple[list[int], float]] = []  # with the height of the top
        for block in sorted(blocks, key=lambda block: self.sim.position(block)[2]):
            (axes, centre), half = pose_of_body(self.sim.blocks[block]), self.level.stage.blocks[block].box.half
            if max(abs(axis[2]) for axis in axes) < 0.98:
                continue  # leaning
            rise = extent((axes, centre, half), UP)
            bottom = centre[2] - rise
            under = [tower for tower, top in towers if abs(top - bottom) < snug and self._overlap(tower[-1], block)]
            if under or bottom - floor < snug:
                towers.append(([*max(under, key=len, default=[]), block], centre[2] + rise))
                tallest = max(tallest, towers[-1][0], key=len)
        return tallest

    def _overlap(self, lower: int, upper: int) -> bool:
        """Whether one block is over the other, by enough to bear on it."""
        axes, centre = pose_of_body(self.sim.blocks[lower])
        offset = unapply((axes, centre), (*self.sim.position(upper)[:2], centre[2]))
        halves = [self.level.stage.blocks[block].box.half for block in (lower, upper)]
        return all(abs(offset[axis]) < halves[0][axis] + 0.5 * max(halves[1]) for axis in range(3))

    def _wanted_there(self, block: int) -> bool:
        """Whether a block counts towards a goal that has none to spare. A tower is never robbed."""
        goals = zip(self.level.goals, self.counted, strict=True)
        return any(block in blocks and (len(blocks) <= goal.count or goal.kind == "stack") for goal, blocks in goals)

    def _stranded(self, block: int) -> bool:
        """Whether a block that a goal still needs has come to rest where no arm can fetch it."""
        at, start = self.sim.position(block), self.level.stage.blocks[block].box.pose[1]
        goals = zip(self.level.goals, self.progress, strict=True)
        # Any block will do to knock another with.
        needed = any(done < goal.count and (goal.knocked or self.suits(goal, block)) for goal, done in goals)
        strayed = length(flat(sub(at, start))) > 0.5 * self.sim.size
        return needed and strayed and not any(can_grab(arm, at) for arm in self.sim.arms)
