"""The referee: which blocks count towards which goal, why the others do not, and which must go back to their start.

The hints, macros and bots all ask it, so that none of them has a rule of its own.
"""

from collections.abc import Sequence
from math import inf

import numpy as np

from ..maths.pose import Pose, store_pose
from ..maths.vector import DOWN, Array, Vector
from ..physics.bodies import pose_of_body
from ..physics.probe import cast_ray
from ..sim.clock import NEVER, seconds
from ..sim.colours import COLOURS
from ..sim.model import Model
from ..sim.simulation import Simulation
from ..sim.snapshot import NO_BLOCK
from .goal import ANY_COLOUR, COUNTS, GOAL, MOVING, STANDING, Candidate, Destination, Goal, stands_upright
from .judging import FRAME, HISTORY, Rules, Tally, copy_tally, give_verdicts, verdict
from .level import Level
from .level_file import GOAL_KINDS
from .rest import ANCHOR, STILL_TICKS, bottom
from .zone import MAT, Zone, outside


class Referee:
    """Reads the tally that the tick keeps."""

    def __init__(self, level: Level, sim: Simulation, rules: Rules, tally: Tally) -> None:
        self.level, self.sim, self.rules, self.tally = level, sim, rules, tally

    @property
    def progress(self) -> tuple[int, ...]:
        """For each goal, how many blocks count, up to the number wanted."""
        return tuple(self.tally.progress.tolist())

    @property
    def won(self) -> bool:
        return bool(self.progress) and self.progress == tuple(goal.count for goal in self.level.goals)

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
        """Whether a block that was let go at a point now would count if it came to rest at `pose`."""
        sim, index, zone = self.sim, self.level.goals.index(goal), self.level.zones[goal.zone]
        zone_pose, box = self.zone_pose(zone), (*pose, self.sim.block(block).box.half)
        _, under = cast_ray(sim.world.bodies[: sim.solids.stop], pose[1], DOWN, 0)
        on = under if 0 <= under < len(sim.blocks) else NO_BLOCK
        footing = min(bottom(box), inf if on == NO_BLOCK else self.tally.footings[on])
        candidate = Candidate(box, footing, True, outside(zone, zone_pose, let_go), False)
        solids, colour = sim.world.bodies[sim.solids.start : sim.solids.stop], sim.data.slots["colour"][block]
        if verdict(self.rules.goals[index], zone_pose, solids, colour, candidate) != COUNTS:
            return False
        return goal.judge_support(_counted(self.tally.standings[index]), on) == COUNTS

    def destination(self, goal: Goal) -> Destination:
        return goal.destination(_counted(self.tally.standings[self.level.goals.index(goal)]))

    def zone_pose(self, zone: Zone) -> Pose:
        return zone.pose_at(seconds(self.sim.tick), self.sim.lags)

    def suits(self, goal: Goal, block: int) -> bool:
        return goal.suits(self.sim.block(block))

    def is_upright(self, block: int) -> bool:
        return stands_upright(pose_of_body(self.sim.blocks[block])[0])


def _counted(standings: Array) -> list[int]:
    blocks = np.flatnonzero(standings["verdict"] == COUNTS)
    return list(blocks[np.argsort(standings["rank"][blocks], kind="stable")].tolist())


def new_rules(level: Level, model: Model) -> Rules:
    moving = [zone.shuttle for zone in level.zones if zone.shuttle]
    frames = np.array([(0, (0.0, 0.0, 0.0)), *((shuttle.index, shuttle.travel) for shuttle in moving)], FRAME)
    goals = np.zeros(len(level.goals), GOAL)
    for row, goal in zip(goals, level.goals, strict=True):
        zone, colour = level.zones[goal.zone], COLOURS.index(goal.colour) if goal.colour else ANY_COLOUR
        row["kind"], row["count"], row["colour"] = GOAL_KINDS.index(goal.kind), goal.count, colour
        row["upright"], row["knocked"], row["spares"] = goal.upright, goal.knocked, goal.spares
        row["half"], row["wall"], row["mat"] = zone.half, zone.wall, MAT * model.block_size
        row["frame"] = 1 + moving.index(zone.shuttle) if zone.shuttle else 0
        store_pose(row["pose"], zone.pose)
    return Rules(goals, frames, model.first_solid, model.first_stand, model.block_size)


def new_tally(rules: Rules, bodies: Array) -> Tally:
    """`bodies` are the blocks'."""
    blocks, goals, frames = len(bodies), len(rules.goals), len(rules.frames)
    anchors, histories = np.zeros((frames, blocks), ANCHOR), np.zeros(blocks, HISTORY)
    anchors["position"], anchors["orientation"] = bodies["position"], bodies["orientation"]
    histories["let_go"], splits = NEVER, np.full(rules.goals["count"].sum(), NEVER, np.int64)
    standings = np.zeros((goals, blocks), STANDING)
    standings["verdict"] = MOVING
    return Tally(anchors, histories, standings, np.full(blocks, inf), np.zeros(goals, np.int64), splits)
