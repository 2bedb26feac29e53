"""The referee: which blocks count towards which goal, why the others do not, and which must go back to their start.

The hints, macros and bots all ask it, so that none of them has a rule of its own.
"""

from collections.abc import Sequence
from math import inf
from typing import get_args

import numpy as np

from ..maths.pose import Pose, store_pose
from ..maths.vector import DOWN, Array, Vector, flat, length, sub
from ..physics.bodies import pose_of_body
from ..physics.probe import cast_ray
from ..sim.clock import seconds
from ..sim.reach import can_grab
from ..sim.simulation import Simulation
from ..sim.snapshot import NO_BLOCK, Event, Happening
from .goal import ANY_COLOUR, COUNTS, GOAL, MOVING, STANDING, Candidate, Destination, Goal, stands_upright
from .judging import FRAME, HISTORY, NEVER, Rules, Tally, follow_blocks, give_verdicts, note_release, verdict
from .level import Level
from .level_file import GOAL_KINDS, Colour
from .rest import ANCHOR, STILL_TICKS, bottom
from .zone import MAT, Zone, outside

_STRAYED = 0.5  # blocks from its start: nearer than this, sending a block back would not help


class Referee:
    def __init__(self, level: Level, sim: Simulation) -> None:
        self.level, self.sim = level, sim
        self.rules = _new_rules(level, sim)
        self.tally = _new_tally(level, sim, len(self.rules.frames))
        self.progress = (0,) * len(level.goals)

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

    def watch(self, events: list[Event]) -> None:
        """Follow one tick, adding to its events."""
        sim, rules, tally = self.sim, self.rules, self.tally
        for event in events:
            if event.kind is Happening.RELEASE:
                note_release(rules, tally, sim.shuttle_progress, event.block, event.at, sim.tick)
        if not follow_blocks(rules, tally, sim.world.bodies, sim.shuttle_progress, sim.touched, sim.tick):
            return
        self._give_verdicts(tally)
        self.progress = tuple(tally.progress.tolist())
        scored, stopped = (np.flatnonzero(tally.histories[flag]).tolist() for flag in ("scored", "stopped"))
        events += [Event(Happening.SCORE, sim.position(block), block) for block in scored]
        for block in stopped:
            if self._is_stranded(block):
                events.append(sim.send_back(block))
                tally.histories["let_go"][block], tally.standings["verdict"][:, block] = NEVER, MOVING

    def counting(self, resting: Sequence[int]) -> list[list[int]]:
        """What `counted` will be if these blocks, and no others, stay where they are."""
        tally = Tally(*(array.copy() for array in self.tally))
        tally.anchors["ticks"], tally.histories["still"] = 0, False
        tally.anchors["ticks"][:, resting], tally.histories["still"][resting] = STILL_TICKS, True
        self._give_verdicts(tally)
        return [_counted(standings) for standings in tally.standings]

    def verdict(self, goal: Goal, block: int) -> int:
        """One of those in `goal.py`, or of the goal's own. `goal.objection` puts it into words."""
        return int(self.tally.standings["verdict"][self.level.goals.index(goal), block])

    def would_count(self, goal: Goal, block: int, pose: Pose, let_go: Vector) -> bool:
        """Whether a block that was let go at a point now would count if it came to rest at `pose`."""
        sim, index, zone = self.sim, self.level.goals.index(goal), self.level.zones[goal.zone]
        zone_pose, box = self.zone_pose(zone), (*pose, self.level.stage.blocks[block].box.half)
        _, under = cast_ray(sim.world.bodies[: sim.solids.stop], pose[1], DOWN, 0)
        on = under if 0 <= under < len(sim.blocks) else NO_BLOCK
        footing = min(bottom(box), inf if on == NO_BLOCK else self.tally.footings[on])
        candidate = Candidate(box, footing, True, outside(zone, zone_pose, let_go), False)
        solids, colour = sim.world.bodies[sim.solids.start : sim.solids.stop], self.tally.histories["colour"][block]
        if verdict(self.rules.goals[index], zone_pose, solids, colour, candidate) != COUNTS:
            return False
        return goal.judge_support(_counted(self.tally.standings[index]), on) == COUNTS

    def destination(self, goal: Goal) -> Destination:
        return goal.destination(_counted(self.tally.standings[self.level.goals.index(goal)]))

    def zone_pose(self, zone: Zone) -> Pose:
        return zone.pose_at(seconds(self.sim.tick), self.sim.lags)

    def suits(self, goal: Goal, block: int) -> bool:
        return goal.suits(self.level.stage.blocks[block])

    def is_upright(self, block: int) -> bool:
        return stands_upright(pose_of_body(self.sim.blocks[block])[0])

    def _give_verdicts(self, tally: Tally) -> None:
        sim, state = self.sim, self.sim.world.state
        pairs = state.pairs[: state.header[0]["pairs_used"]]
        give_verdicts(self.rules, tally, sim.world.bodies, pairs, sim.shuttle_progress, sim.touched)

    def _is_stranded(self, block: int) -> bool:
        """Whether a block that a goal still needs has come to rest where no arm can fetch it."""
        at, start = self.sim.position(block), self.level.stage.blocks[block].box.pose[1]
        needed = False
        for goal, done, standings in zip(self.level.goals, self.progress, self.tally.standings, strict=True):
            if standings["verdict"][block] == COUNTS and not goal.has_spare(_counted(standings)):
                return False
            needed |= done < goal.count and (goal.knocked or self.suits(goal, block))  # any block can knock another
        strayed = length(flat(sub(at, start))) > _STRAYED * self.sim.size
        return needed and strayed and not any(can_grab(arm, at) for arm in self.sim.arms)


def _counted(standings: Array) -> list[int]:
    blocks = np.flatnonzero(standings["verdict"] == COUNTS)
    return list(blocks[np.argsort(standings["rank"][blocks], kind="stable")].tolist())


def _colour_number(colour: str | None) -> int:
    return get_args(Colour).index(colour) if colour else ANY_COLOUR


def _new_rules(level: Level, sim: Simulation) -> Rules:
    moving = [zone.shuttle for zone in level.zones if zone.shuttle]
    frames = np.array([(0, (0.0, 0.0, 0.0)), *((shuttle.index, shuttle.travel) for shuttle in moving)], FRAME)
    goals = np.zeros(len(level.goals), GOAL)
    for row, goal in zip(goals, level.goals, strict=True):
        zone = level.zones[goal.zone]
        row["kind"], row["count"], row["colour"] = GOAL_KINDS.index(goal.kind), goal.count, _colour_number(goal.colour)
        row["upright"], row["knocked"] = goal.upright, goal.knocked
        row["half"], row["wall"], row["mat"] = zone.half, zone.wall, MAT * sim.size
        row["frame"] = 1 + moving.index(zone.shuttle) if zone.shuttle else 0
        store_pose(row["pose"], zone.pose)
    return Rules(goals, frames, sim.solids.start, sim.solids.stop, sim.size)


def _new_tally(level: Level, sim: Simulation, frames: int) -> Tally:
    blocks, goals = len(sim.blocks), len(level.goals)
    anchors, histories = np.zeros((frames, blocks), ANCHOR), np.zeros(blocks, HISTORY)
    anchors["position"], anchors["orientation"] = sim.blocks["position"], sim.blocks["orientation"]
    histories["colour"], histories["let_go"] = [_colour_number(block.colour) for block in level.stage.blocks], NEVER
    standings = np.zeros((goals, blocks), STANDING)
    standings["verdict"] = MOVING
    return Tally(anchors, histories, standings, np.full(blocks, inf), np.zeros(goals, np.int64))
