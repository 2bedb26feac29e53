"""Topple: the blocks that begin in the zone have been knocked over, or knocked down, without being grabbed."""

from collections.abc import Sequence

from ...jit import helper
from ...maths.vector import Vector
from ...physics.bodies import Record
from ..goal import COUNTS, OUTSIDE, OWN_VERDICTS, SPOILT, Destination, Site, count_of
from ..rest import has_toppled
from ..targets import TargetGoal
from ..zone import Zone

_FALLEN = 0.5  # blocks: one that has come down this far counts, whichever way up it is
_STANDING = OWN_VERDICTS


class Topple(TargetGoal):
    verb = "Topple"
    explanation = "Knock over the blocks on the rings. One that you grab no longer counts."
    objections = {
        _STANDING: "It is still standing. Knock it right over.",
        SPOILT: "A block that has been grabbed does not count as toppled.",
    }

    @staticmethod
    @helper
    def select(goal: Record, site: Site) -> int:
        for block in range(len(site.standings)):
            standing, history, body = site.standings[block], site.histories[block], site.bodies[block]
            slot = site.slots[block]
            down = has_toppled(body, history) or body["position"][2] < slot["start"][2, 3] - _FALLEN * site.block_size
            if not standing["suits"]:
                standing["verdict"] = OUTSIDE
            elif history["grabbed"]:
                standing["verdict"] = SPOILT
            else:
                standing["verdict"] = COUNTS if not body["alive"] or (down and history["still"]) else _STANDING
        return count_of(site.standings, COUNTS)

    def destination(self, counted: Sequence[int], places: Sequence[Vector] = ()) -> Destination:
        return Destination(thrown=True)

    def words(self, zone: Zone) -> str:
        return f"{self.verb} {self.colour or 'the blocks'} {zone.preposition} {zone.words}"
