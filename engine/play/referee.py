"""The referee: which blocks count towards which goal, why the others do not, and which must go back to their start.

The hints, macros and bots all ask it, so that none of them has a rule of its own.
"""

from collections.abc import Sequence
from math import inf

import numpy as np

from ..maths.pose import Pose, compose, inverse, unapply
from ..maths.rotation import IDENTITY
from ..maths.vector import DOWN, Array, Vector
from ..physics.bodies import BOX, pose_of_body
from ..physics.probe import cast_ray
from ..sim.clock import NEVER, seconds
from ..sim.colours import COLOURS
from ..sim.simulation import Simulation
from ..sim.snapshot import NO_BLOCK
from .failure import NO_FAILURE, NO_TIME, in_words
from .goal import COUNTS, Destination, Goal, stands_upright
from .judging import candidate, give_verdicts, verdict, verdict_within
from .level import Level
from .rest import STILL_TICKS, bottom
from .result import Result
from .rulebook import STATUS, Rules, Tally, copy_tally
from .watching import NO_ZONE, is_larger, trespass
from .zone import Zone, outside

_CAUSE = (STATUS.names or ()).index("cause")


class Referee:
    """Reads the tally that the tick keeps."""

    def __init__(self, level: Level, sim: Simulation, rules: Rules, tally: Tally) -> None:
        self.level, self.sim, self.rules, self.tally = level, sim, rules, tally

    @property
    def progress(self) -> tuple[int, ...]:
        """For each goal, how many blocks count, up to the number wanted."""
        return tuple(self.tally.progress.tolist())

    @property
    def result(self) -> Result | None:
        splits, status = self.tally.splits, self.tally.status
        if status.item(0)[_CAUSE] == NO_FAILURE:
            return Result(splits.item(-1)) if len(splits) and splits.item(-1) != NEVER else None
        block, timed_out = int(status[0]["block"]), status[0]["cause"] == NO_TIME
        shape = "block" if block == NO_BLOCK or self.sim.blocks[block]["shape"] == BOX else "ball"
        name = "" if block == NO_BLOCK else f"{COLOURS[self.sim.data.slots[block]['colour']]} {shape}"
        tick = self.rules.limits[0]["ticks"] if timed_out else status[0]["failed_at"]
        return Result(int(tick), in_words(self.level, status[0], name))

    @property
    def open_goals(self) -> list[Goal]:
        """Those of the stage that is being played. The earlier ones are met, and the later count nothing yet."""
        return [goal for goal in self.level.goals if goal.stage == self.tally.status[0]["stage"]]

    @property
    def grabs_left(self) -> int | None:
        return self._left("grabs")

    @property
    def throws_left(self) -> int | None:
        return self._left("throws")

    @property
    def still(self) -> Array:
        """A flag for each block: it has been at rest on something for half a second."""
        return self.tally.histories["still"]

    @property
    def counted(self) -> list[list[int]]:
        """For each goal, the blocks that count towards it; a tower's are in order from the floor."""
        return [_counted(standings) for standings in self.tally.standings]

    def counting(self, resting: Sequence[int]) -> list[list[int]]:
        """What `counted` will be if these blocks, and no others, stay where they are."""
        tally, data = copy_tally(self.tally), self.sim.data
        tally.anchors["ticks"], tally.histories["still"] = 0, False
        tally.anchors["ticks"][:, resting], tally.histories["still"][resting] = STILL_TICKS, True
        pairs = data.world.pairs[: data.world.header[0]["pairs_used"]]
        give_verdicts(self.rules, tally, data.world.bodies, pairs, data.shuttles, data.slots)
        return [_counted(standings) for standings in tally.standings]

    def verdict(self, goal: Goal, block: int) -> int:
        """One of those in `goal.py`, or of the goal's own. `goal.objection` puts it into words."""
        return int(self.tally.standings["verdict"][self.level.goals.index(goal), block])

    def would_count(self, goal: Goal, block: int, pose: Pose, let_go: Vector) -> bool:
        """Whether a block that was let go at a point now would count if it came to rest at `pose`.

        For a hoop or a chute, it is enough that `pose` is over the opening.
        """
        sim, index, zone = self.sim, self.level.goals.index(goal), self.level.zones[goal.zone]
        zone_pose, row = self.zone_pose(zone), self.rules.goals[index]
        body, slot = sim.blocks[block], sim.data.slots[block]
        if goal not in self.open_goals or goal.targets or (goal.only and not self.suits(goal, block)):
            return False
        box = pose[0] if body["shape"] == BOX else IDENTITY, pose[1], sim.block(block).box.half
        _, under = cast_ray(sim.world.bodies[: sim.solids.stop], pose[1], DOWN, 0)
        on = under if 0 <= under < len(sim.blocks) else NO_BLOCK
        footing = min(bottom(box), inf if on == NO_BLOCK else self.tally.footings[on])
        seen = candidate(self.tally, index, block, body, slot)._replace(box=box, footing=footing, was_held=True)
        seen = seen._replace(let_go_outside=outside(zone, zone_pose, let_go), touched=False)
        if zone.passed_through:
            in_line = not outside(zone, zone_pose, pose[1]) and (zone.chute or pose[1][2] > zone_pose[1][2])
            return in_line and self.verdict(goal, block) != COUNTS == verdict_within(row, slot["colour"], seen)
        if verdict(row, zone_pose, self._solids, slot["colour"], seen) != COUNTS or not self.may_stack(block, on):
            return False
        counted = _counted(self.tally.standings[index])
        fits = goal.admits(sim.block(block), compose(inverse(zone_pose), pose), self._places(goal, counted), sim.size)
        return fits and goal.judge_support(counted, on) == COUNTS

    def destination(self, goal: Goal, counted: Sequence[int] | None = None) -> Destination:
        """What a goal wants next, if these blocks count towards it; by default, those that do."""
        counted = _counted(self.tally.standings[self.level.goals.index(goal)]) if counted is None else counted
        return goal.destination(counted, self._places(goal, counted))

    def may_stack(self, upper: int, lower: int) -> bool:
        """Whether the level's rules let one block lie on another, or on NO_BLOCK."""
        blocks = self.sim.blocks
        return lower == NO_BLOCK or not (self.rules.limits[0]["by_size"] and is_larger(blocks[upper], blocks[lower]))

    def may_land(self, centre: Vector) -> bool:
        """Whether a block there is clear of the zones that must be kept so."""
        keeps_clear = self.rules.limits[0]["keeps_clear"]
        return not keeps_clear or trespass(self.rules, self.sim.data.shuttles, self._solids, centre) == NO_ZONE

    def zone_pose(self, zone: Zone) -> Pose:
        return zone.pose_at(seconds(self.sim.tick), self.sim.lags)

    def suits(self, goal: Goal, block: int) -> bool:
        return goal.suits(self.sim.catalogue[self.sim.data.slots["number"][block]])  # even if it has gone

    def is_upright(self, block: int) -> bool:
        return stands_upright(pose_of_body(self.sim.blocks[block])[0]) or self.sim.block(block).ball

    @property
    def _solids(self) -> Array:
        return self.sim.world.bodies[self.sim.solids.start : self.sim.solids.stop]

    def _places(self, goal: Goal, blocks: Sequence[int]) -> list[Vector]:
        pose = self.zone_pose(self.level.zones[goal.zone])
        return [unapply(pose, self.sim.position(block)) for block in blocks]

    def _left(self, what: str) -> int | None:
        most = getattr(self.level.file.limits, what)
        return None if most is None else max(most - int(self.tally.status[0][what]), 0)


def _counted(standings: Array) -> list[int]:
    blocks = np.flatnonzero(standings["verdict"] == COUNTS)
    return list(blocks[np.argsort(standings["rank"][blocks], kind="stable")].tolist())
