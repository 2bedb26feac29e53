"""Catch: blocks are in the zone that were first grabbed in the air, before they had touched the floor."""

from collections.abc import Iterator, Sequence

from ...jit import helper
from ...maths.vector import UP, Vector
from ...physics.bodies import Record
from ...physics.boxes import extent
from ..goal import COUNTS, OWN_VERDICTS, SPOILT, Candidate, Destination, Goal, Site, count_of
from ..survey import Finding, Survey
from ..zone import Zone

_NOT_CAUGHT = OWN_VERDICTS
_OFF_THE_FLOOR = 1.05  # of its height when it lies there


class Catch(Goal):
    verb = "Catch"
    explanation = "Close the gripper on the block while it is in the air, before it touches the floor."
    objections = {
        _NOT_CAUGHT: "It has to be caught in the air on its way there.",
        SPOILT: "It was not caught before it landed.",
    }

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        return COUNTS if block.caught else _NOT_CAUGHT

    @staticmethod
    @helper
    def select(goal: Record, site: Site) -> int:
        for block in range(len(site.standings)):
            if site.standings[block]["suits"] and site.histories[block]["missed"]:
                site.standings[block]["verdict"] = SPOILT
        return count_of(site.standings, COUNTS)

    def destination(self, counted: Sequence[int], places: Sequence[Vector] = ()) -> Destination:
        return Destination(placed=self.upright, caught=True)

    @property
    def needs_grabbing(self) -> bool:
        return True

    def words(self, zone: Zone) -> str:
        return (
            f"Catch {self.colour or 'a block'}, and put it {'upright ' * self.upright}{zone.preposition} {zone.words}"
        )

    def obstacles(self, zone: Zone, survey: Survey) -> Iterator[Finding]:
        yield from super().obstacles(zone, survey)
        boxes = [(*block.box.pose, block.box.half) for block in survey.stage.every_block if self.suits(block)]
        aloft = sum(box[1][2] > _OFF_THE_FLOOR * extent(box, UP) for box in boxes)
        if aloft < self.count <= len(boxes):
            yield Finding(f"it takes {self.count} to catch, and only {aloft} of its blocks begin off the floor", True)
