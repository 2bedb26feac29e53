"""Pick: blocks that have been grabbed lie in the zone, whether they were carried or thrown there."""

from ...jit import helper
from ...physics.bodies import Record
from ..goal import COUNTS, OWN_VERDICTS, Candidate, Goal

_NEVER_HELD = OWN_VERDICTS


class Pick(Goal):
    verb = "Put"
    objections = {_NEVER_HELD: "A pushed block does not count. Grab it, and set it down again."}

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        return COUNTS if block.was_held else _NEVER_HELD

    @property
    def needs_grabbing(self) -> bool:
        return True
