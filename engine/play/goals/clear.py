"""Clear: the blocks that begin in the zone have left it, by any means. Each that takes their place undoes one."""

from collections.abc import Sequence

from ...jit import helper
from ...maths.vector import Vector, load
from ...physics.bodies import LOOSE, Record
from ..goal import ANY_COLOUR, COUNTS, OUTSIDE, OWN_VERDICTS, Destination, Site, count_of
from ..targets import TargetGoal
from ..zone import Zone, is_over

_STILL_THERE, _INTRUDING = range(OWN_VERDICTS, OWN_VERDICTS + 2)


class Clear(TargetGoal):
    verb = "Clear"
    explanation = "Get the blocks off the pad with the arrows, in any way you like."
    objections = {
        _STILL_THERE: "Its middle is still over {zone}.",
        _INTRUDING: "Now that one has to come off {zone} too.",
    }

    @staticmethod
    @helper
    def select(goal: Record, site: Site) -> int:
        half = goal["half"][0], goal["half"][1]
        for block in range(len(site.standings)):
            standing, body = site.standings[block], site.bodies[block]
            there = body["kind"] == LOOSE and is_over(half, site.pose, load(body["position"]))
            settled = site.histories[block]["still"] or not body["alive"]
            standing["verdict"] = OUTSIDE
            if standing["suits"] and (there or settled):
                standing["verdict"] = _STILL_THERE if there else COUNTS
            elif there and (goal["colour"] == ANY_COLOUR or goal["colour"] == site.slots[block]["colour"]):
                standing["verdict"] = _INTRUDING
        return max(count_of(site.standings, COUNTS) - count_of(site.standings, _INTRUDING), 0)

    def destination(self, counted: Sequence[int], places: Sequence[Vector] = ()) -> Destination:
        return Destination(away=True)

    def words(self, zone: Zone) -> str:
        return f"{self.verb} {f'{self.colour} from ' if self.colour else ''}{zone.words}"
