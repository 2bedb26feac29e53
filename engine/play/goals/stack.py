"""Stack: a tower stands on the zone's floor, each of its blocks lying flat and bearing on the one below.

It may have to be in an order of colours, or to reach a height.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

from ...jit import helper
from ...maths.pose import Pose
from ...maths.vector import UP, Vector
from ...physics.bodies import FIXED, FLOOR, Record
from ...physics.boxes import box_of, extent
from ...sim.snapshot import NO_BLOCK
from ...sim.stage import Block, Stage
from ..goal import COUNTS, FLAT, OWN_VERDICTS, Candidate, Destination, Goal, Part, Site, lies_flat
from ..level_tables import MOST_PARTS, GoalTable
from ..rest import bearing, bottom
from ..survey import Finding, Survey
from ..zone import Zone, is_over

_SAG = 0.02  # blocks by which a tower may fall short of its height
_LEANING, _ROUND, _OFF_THE_TOWER = range(OWN_VERDICTS, OWN_VERDICTS + 3)


@dataclass(frozen=True)
class Stack(Goal):
    verb = "Stack"
    spares = False  # the rest would fall
    objections = {
        _LEANING: "A leaning block is no part of a tower. Set it down flat.",
        _ROUND: "A ball is no part of a tower.",
        _OFF_THE_TOWER: "One tower counts. Set the block squarely on top of it.",
    }

    fewest: int = 0  # blocks that reach its height, stood on end. `count` is how many do as they lie

    @classmethod
    def of(cls, table: GoalTable, index: int, zone: Zone, stage: Stage) -> Self:
        goal = super().of(table, index, zone, stage)
        if order := _from_the_top(zone, stage) if table.reverse else table.order:
            return replace(goal, count=len(order), parts=tuple(map(Part, order)))
        if not table.height:
            return goal
        boxes = [block.box for block in stage.every_block if goal.suits(block)]
        enough = table.height / 1000 - _SAG * stage.rigs[0].block_size
        count = _blocks_to(enough, sorted(2.0 * extent((*box.pose, box.half), UP) for box in boxes))
        fewest = _blocks_to(enough, sorted((2.0 * max(box.half) for box in boxes), reverse=True))
        return replace(goal, height=table.height / 1000, count=count, fewest=fewest)

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        return COUNTS if lies_flat(block) else _ROUND if block.ball else _LEANING

    @staticmethod
    @helper
    def select(goal: Record, site: Site) -> int:
        """The longest path up the graph of contacts. A block's rank is its storey."""
        standings, rising = site.standings, True
        while rising:
            rising = False
            for pair in site.pairs:
                upper, lower = bearing(pair, FLAT)
                if 0 <= upper < len(standings) and standings[upper]["verdict"] == COUNTS:
                    storey = _storey(goal, site, upper, lower)
                    if standings[upper]["rank"] < storey <= len(standings):
                        standings[upper]["rank"], standings[upper]["below"], rising = storey, lower, True
        top, storeys, best = NO_BLOCK, 0, 0.0
        for block in range(len(standings)):
            if standings[block]["verdict"] == COUNTS:
                standings[block]["verdict"], box = _OFF_THE_TOWER, box_of(site.bodies[block])
                rank = standings[block]["rank"]
                merit = box[1][2] + extent(box, UP) - site.pose[1][2] if goal["height"] else float(rank)
                if rank and merit > best:
                    top, storeys, best = block, rank, merit
        for _ in range(storeys):
            standings[top]["verdict"], top = COUNTS, standings[top]["below"]
        if not goal["height"]:
            return storeys
        return int(
            goal["count"] if best >= goal["height"] - _SAG * site.block_size else min(storeys, goal["count"] - 1)
        )

    def judge_support(self, counted: Sequence[int], on: int) -> int:
        return COUNTS if on == self.destination(counted).on else _OFF_THE_TOWER

    def admits(self, block: Block, pose: Pose, places: Sequence[Vector], block_size: float) -> bool:
        return self._colour_of(len(places)) in (None, block.colour)

    def destination(self, counted: Sequence[int], places: Sequence[Vector] = ()) -> Destination:
        on = counted[-1] if counted else NO_BLOCK
        return Destination(placed=True, on=on, layers=self.count, colour=self._colour_of(len(counted)))

    def demands(self) -> Counter[str | None]:
        return Counter({self.colour: self.fewest}) if self.height else super().demands()

    def suits(self, block: Block) -> bool:
        in_order = not self.parts or any(part.colour == block.colour for part in self.parts)
        return super().suits(block) and not block.ball and in_order

    def words(self, zone: Zone) -> str:
        what = self._order if self.parts else f"{self.height * 1000:g} mm high" if self.height else ""
        return super().words(zone).replace(self.verb, f"{self.verb} {what}".strip(), 1)

    def objection(self, verdict: int, zone: Zone) -> str:
        if self.parts and verdict == _OFF_THE_TOWER:
            return f"One tower counts, and from the floor up it goes {self._order}."
        return super().objection(verdict, zone)

    def obstacles(self, zone: Zone, survey: Survey) -> Iterator[Finding]:
        if found := list(super().obstacles(zone, survey)):
            yield from found
            return
        blocks = [block for block in survey.stage.every_block if self.suits(block)]
        if (tallest := sum(2.0 * max(block.box.half) for block in blocks)) < self.height - _SAG * survey.size:
            yield Finding(f"all its blocks on end are {tallest * 1000:.4g} mm high, not {self.height * 1000:g}", True)
            return
        edges = sorted(2.0 * min(block.box.half) for block in blocks)[: self.count]
        top = sum(edges) - edges[-1] / 2 if len(edges) == self.count else 0.0
        started = any(survey.starts_in(zone, b) and b.box.pose[1][2] > zone.pose[1][2] + top - edges[0] for b in blocks)
        if top and not started and not survey.can_hold_over(zone, [top]):
            # A tower can be built low down and then lifted, or topped by a throw.
            yield Finding(f"the top of a tower of {self.count} on {survey.name(zone)} is out of reach", sure=False)

    @property
    def _order(self) -> str:
        return ", ".join(str(part.colour) for part in self.parts)

    def _colour_of(self, below: int) -> str | None:
        """Of the block that has so many below it."""
        return self.parts[below].colour if below < len(self.parts) else self.colour


def _from_the_top(zone: Zone, stage: Stage) -> Sequence[str]:
    """The colours of the blocks that begin in a zone."""
    there = (block for block in stage.blocks if is_over(zone.half, zone.pose, block.box.pose[1]))
    return [block.colour for block in sorted(there, key=lambda block: -block.box.pose[1][2])][:MOST_PARTS]


def _blocks_to(height: float, edges: Iterable[float]) -> int:
    """How many of these edges, end to end, reach a height; or else all of them."""
    tops = list(accumulate(edges))
    return next((count for count, top in enumerate(tops, 1) if top >= height), len(tops) or 1)


@helper
def _storey(goal: Record, site: Site, upper: int, lower: int) -> int:
    """The storey that a block is on by bearing on `lower`; 0 if that makes it no part of a tower."""
    if lower == FLOOR or site.bodies[lower]["kind"] == FIXED:
        storey = int(bottom(box_of(site.bodies[upper])) < site.pose[1][2] + goal["mat"])
    elif lower < len(site.standings) and site.standings[lower]["rank"] > 0:
        storey = site.standings[lower]["rank"] + 1
    else:
        return 0
    out_of_order = 0 < storey <= len(site.parts) and site.parts[storey - 1]["colour"] != site.slots[upper]["colour"]
    return 0 if out_of_order else storey
