"""Stack: a tower stands on the zone's floor, each of its blocks lying flat and bearing on the one below."""

from collections.abc import Iterator, Sequence

from ...jit import helper
from ...maths.vector import Array
from ...physics.bodies import FIXED, FLOOR, Record
from ...physics.boxes import box_of
from ...sim.snapshot import NO_BLOCK
from ..goal import COUNTS, OWN_VERDICTS, Candidate, Destination, Goal
from ..rest import bearing, bottom
from ..survey import Finding, Survey
from ..zone import Zone

_FLAT = 0.98  # the cosine of 11°
_LEANING, _OFF_THE_TOWER = range(OWN_VERDICTS, OWN_VERDICTS + 2)


class Stack(Goal):
    kind, verb = "stack", "Stack"
    spares = False  # the rest would fall
    objections = {
        _LEANING: "A leaning block is no part of a tower. Set it down flat.",
        _OFF_THE_TOWER: "One tower counts. Set the block squarely on top of it.",
    }

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        x, y, z = block.box[0]
        return COUNTS if max(abs(x[2]), abs(y[2]), abs(z[2])) >= _FLAT else _LEANING

    @staticmethod
    @helper
    def select(goal: Record, floor: float, bodies: Array, pairs: Array, standings: Array) -> None:
        """The longest path up the graph of contacts. A block's rank is its storey."""
        rising = True
        while rising:
            rising = False
            for pair in pairs:
                upper, lower = bearing(pair, _FLAT)
                if 0 <= upper < len(standings) and standings[upper]["verdict"] == COUNTS:
                    storey = _storey(goal, floor, bodies, standings, upper, lower)
                    if standings[upper]["rank"] < storey <= len(standings):
                        standings[upper]["rank"], standings[upper]["below"], rising = storey, lower, True
        top, storeys = NO_BLOCK, 0
        for block in range(len(standings)):
            if standings[block]["verdict"] == COUNTS:
                standings[block]["verdict"] = _OFF_THE_TOWER
                if standings[block]["rank"] > storeys:
                    top, storeys = block, standings[block]["rank"]
        for _ in range(storeys):
            standings[top]["verdict"], top = COUNTS, standings[top]["below"]

    def judge_support(self, counted: Sequence[int], on: int) -> int:
        return COUNTS if on == self.destination(counted).on else _OFF_THE_TOWER

    def destination(self, counted: Sequence[int]) -> Destination:
        return Destination(placed=True, on=counted[-1] if counted else NO_BLOCK, layers=self.count)

    def obstacles(self, zone: Zone, survey: Survey) -> Iterator[Finding]:
        if found := list(super().obstacles(zone, survey)):
            yield from found
            return
        blocks = [block for block in survey.stage.every_block if self.suits(block)]
        edges = sorted(2.0 * min(block.box.half) for block in blocks)[: self.count]
        top = sum(edges) - edges[-1] / 2 if len(edges) == self.count else 0.0
        started = any(survey.starts_in(zone, b) and b.box.pose[1][2] > zone.pose[1][2] + top - edges[0] for b in blocks)
        if top and not started and not survey.can_hold_over(zone, [top]):
            # A tower can be built low down and then lifted, or topped by a throw.
            yield Finding(f"the top of a tower of {self.count} on {survey.name(zone)} is out of reach", sure=False)


@helper
def _storey(goal: Record, floor: float, bodies: Array, standings: Array, upper: int, lower: int) -> int:
    """The storey that a block is on by bearing on `lower`; 0 if that makes it no part of a tower."""
    if lower == FLOOR or bodies[lower]["kind"] == FIXED:
        return int(bottom(box_of(bodies[upper])) < floor + goal["mat"])
    in_a_tower = lower < len(standings) and standings[lower]["rank"] > 0
    return standings[lower]["rank"] + 1 if in_a_tower else 0
