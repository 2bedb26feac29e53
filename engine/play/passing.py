"""Blocks that go down through a hoop or a chute. Each is judged as it passes, and one that counts does so for good."""

from ..jit import helper
from ..maths.vector import load
from ..physics.bodies import LOOSE
from ..sim.data import Data
from .goal import COUNTS, MOVING, NOT_OPEN
from .judging import candidate, unless_unsuited, verdict_within
from .rulebook import Rules, Tally, zone_pose
from .zone import beyond_edge


@helper
def note_passing(rules: Rules, tally: Tally, sim: Data) -> bool:
    """True if a block has just passed."""
    passed, status = False, tally.status[0]
    for index in range(len(rules.goals)):
        goal = rules.goals[index]
        if not goal["through"] or goal["stage"] < status["stage"]:
            continue
        pose = zone_pose(rules, goal, sim.shuttles)
        for block in range(len(sim.slots)):
            standing, body, slot = tally.standings[index, block], sim.world.bodies[block], sim.slots[block]
            at, loose = load(body["position"]), body["kind"] == LOOSE
            within = beyond_edge((goal["half"][0], goal["half"][1]), pose, at) == 0.0
            if goal["hoop"]:
                above = at[2] > pose[1][2]
                passes = standing["over_hoop"] and not above and within and loose and sim.header[0]["tick"] > 1
                standing["over_hoop"] = above and (standing["over_hoop"] or not (within and loose))
            else:
                passes = slot["chute"] == goal["chute"] and not body["alive"] and standing["verdict"] == MOVING
            if passes and standing["verdict"] != COUNTS:
                seen, passed = candidate(tally, index, block, body, slot), True
                is_open = goal["stage"] == status["stage"]
                standing["verdict"] = verdict_within(goal, slot["colour"], seen) if is_open else NOT_OPEN
                standing["verdict"] = unless_unsuited(goal, standing)
                if standing["verdict"] == COUNTS:
                    status["arrived"] = sim.header[0]["tick"]
    return passed
