"""Toss: blocks lie in the zone that were let go outside its dashes, and that no arm has touched since."""

from collections.abc import Sequence

from ...jit import helper
from ...maths.vector import Vector
from ...physics.bodies import Record
from ...sim.stage import Block
from ..goal import COUNTS, OWN_VERDICTS, Candidate, Destination, Goal

WIDTHS = 2.0  # of the block, from the zone to its dashes
_NEVER_HELD, _TOO_CLOSE, _TOUCHED = range(OWN_VERDICTS, OWN_VERDICTS + 3)


class Toss(Goal):
    verb = "Toss"
    objections = {
        _NEVER_HELD: "A pushed block does not count. Grab it, and throw it.",
        _TOO_CLOSE: "Too close to count. Throw it from outside the dashes round {zone}.",
        _TOUCHED: "The arm has touched it since it was let go. Throw it again.",
    }

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        if not block.was_held:
            return COUNTS if goal["knocked"] else _NEVER_HELD
        x, y, z = block.box[2]
        if block.let_go_outside < WIDTHS * 2.0 * max(min(x, y), min(max(x, y), z)):  # the middle edge
            return _TOO_CLOSE
        return _TOUCHED if block.touched and not goal["knocked"] else COUNTS

    def destination(self, counted: Sequence[int], places: Sequence[Vector] = ()) -> Destination:
        return Destination(thrown=True)

    def suits(self, block: Block) -> bool:
        return super().suits(block) and (self.knocked or not block.fragile)

    def throwing_line(self, width: float) -> float:
        return WIDTHS * width

    @property
    def needs_grabbing(self) -> bool:
        return not self.knocked
