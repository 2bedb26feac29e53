"""Whether a run can still be won. It fails only when it plainly cannot: in doubt, play goes on."""

from ..jit import helper, inner_kernel
from ..maths.vector import length, load
from ..physics.bodies import BOX, LOOSE
from ..sim.clock import NEVER
from ..sim.colours import COLOURS
from ..sim.data import Data
from ..sim.snapshot import NO_BLOCK
from .failure import DISCARDED, GONE, NO_GRABS, NO_THROWS, NO_TIME, STRANDED, WASTED, fail
from .goal import COUNTS, SPOILT
from .rest import STILL_TICKS
from .rulebook import Rules, Tally

_ALL_COLOURS = len(COLOURS)
_ROCKING = 0.5  # radians a second: a fragile block that turns faster than this may be on its way over


@inner_kernel
def assess(rules: Rules, tally: Tally, sim: Data) -> bool:
    """After the verdicts. True if a win must wait, because a fragile block is falling or rocking."""
    in_peril = False
    for block in range(len(sim.slots)):
        body, history, slot = sim.world.bodies[block], tally.histories[block], sim.slots[block]
        if slot["fragile"] and _is_gone(sim, block):
            history["delivered"] |= history["counts"]
            if not history["delivered"]:
                fail(sim, tally, DISCARDED, block, 0)
        rocking = body["shape"] == BOX and length(load(body["spin"])) > _ROCKING
        free = slot["fragile"] and body["kind"] == LOOSE and not body["hinged"]
        in_peril |= free and not history["still"] and (rocking or not history["borne"])
    for index in range(len(rules.goals)):
        if tally.progress[index] < rules.goals[index]["count"]:
            _check_limits(rules, tally, sim, index)
            if rules.limits[0]["losable"]:
                _check_supply(rules, tally, sim, index)
    if sim.header[0]["tick"] > rules.limits[0]["ticks"] and not _may_have_won_in_time(rules, tally, sim):
        fail(sim, tally, NO_TIME, NO_BLOCK, 0)
    return in_peril


@helper
def _may_have_won_in_time(rules: Rules, tally: Tally, sim: Data) -> bool:
    """A win dates from the start of its half second of stillness, so one may yet be found to have been in time."""
    late = sim.header[0]["tick"] - rules.limits[0]["ticks"]
    for frame in range(len(rules.frames)):
        for anchor in tally.anchors[frame]:
            if late <= anchor["ticks"] <= STILL_TICKS:
                return True
    return False


@helper
def _check_limits(rules: Rules, tally: Tally, sim: Data, index: int) -> None:
    """Whether the grabs and the throws that are left can meet an unmet goal."""
    goal, limits, status = rules.goals[index], rules.limits[0], tally.status[0]
    grabs, throws = limits["grabs"] - status["grabs"], limits["throws"] - status["throws"]
    grabbed, let_go, last = 0, 0, NO_BLOCK
    for block in range(len(sim.slots)):
        history = tally.histories[block]
        grabbed, let_go = grabbed + history["grabbed"], let_go + (history["let_go"] != NEVER)
        if history["let_go"] != NEVER and (last == NO_BLOCK or history["let_go"] > tally.histories[last]["let_go"]):
            last = block
    spent = (grabs == 0 or throws == 0) and _is_over(rules, tally, sim)
    if (goal["thrown"] and let_go + throws < goal["count"]) or (
        spent and throws == 0 < limits["throws"] and goal["takes_throws"]
    ):
        fail(sim, tally, NO_THROWS, last, 0)
    elif (goal["grabbed"] and grabbed + grabs < goal["count"]) or (
        spent and grabs == 0 < limits["grabs"] and goal["takes_grabs"]
    ):
        fail(sim, tally, NO_GRABS, last, 0)


@helper
def _is_over(rules: Rules, tally: Tally, sim: Data) -> bool:
    """Whether nothing more will happen unless an arm acts: no block is held, on the move or yet to come."""
    for block in range(len(sim.slots)):
        longest = 0
        for frame in range(len(rules.frames)):
            longest = max(longest, tally.anchors[frame, block]["ticks"])
        moving = sim.world.bodies[block]["alive"] and longest < rules.limits[0]["patience"]
        if sim.slots[block]["queued"] or (moving and not sim.world.bodies[block]["hinged"]):
            return False
    return not tally.status[0]["again"]


@helper
def _check_supply(rules: Rules, tally: Tally, sim: Data, index: int) -> None:
    """Whether there are still blocks enough for an unmet goal, and for its stage."""
    goal, usable, at_hand = rules.goals[index], 0, False
    cause, culprit, latest = STRANDED, NO_BLOCK, NO_BLOCK
    limits, status = rules.limits[0], tally.status[0]
    can_throw = status["grabs"] < limits["grabs"] and status["throws"] < limits["throws"]
    can_knock = goal["knocked"] and (can_throw or not _is_over(rules, tally, sim))
    for block in range(len(sim.slots)):
        standing, history = tally.standings[index, block], tally.histories[block]
        lost = _is_lost(tally, sim, block)
        at_hand |= not lost and not (history["far"] and history["still"])
        latest = block if lost and not (goal["knocked"] and standing["verdict"] == COUNTS) else latest
        if not standing["suits"]:
            continue
        if standing["verdict"] == SPOILT:
            cause, culprit = WASTED, block
        elif lost and standing["verdict"] != COUNTS and not (can_knock and sim.world.bodies[block]["alive"]):
            cause, culprit = _way_lost(sim, block), block
        else:
            usable += 1
    if culprit != NO_BLOCK and usable < goal["fewest"]:
        fail(sim, tally, cause, culprit, index)
    elif latest != NO_BLOCK and not at_hand and _is_over(rules, tally, sim):  # there is nothing left to throw
        fail(sim, tally, _way_lost(sim, latest), latest, index)
    elif latest != NO_BLOCK and not goal["knocked"]:
        for colour in range(_ALL_COLOURS + 1):
            left, culprit = 0, NO_BLOCK
            for block in range(len(sim.slots)):
                if colour == _ALL_COLOURS or colour == sim.slots[block]["colour"]:
                    lost = _is_lost(tally, sim, block) and not tally.histories[block]["counts"]
                    left, culprit = left + (not lost), block if lost else culprit
            if culprit != NO_BLOCK and left < goal["demands"][colour]:
                fail(sim, tally, _way_lost(sim, culprit), culprit, index)


@helper
def _is_gone(sim: Data, block: int) -> bool:
    """Down a chute, which claims a block a tick before it takes it."""
    return bool(sim.slots[block]["chute"] >= 0 and not sim.world.bodies[block]["alive"])


@helper
def _is_lost(tally: Tally, sim: Data, block: int) -> bool:
    return _is_gone(sim, block) or (tally.histories[block]["lost"] and tally.histories[block]["still"])


@helper
def _way_lost(sim: Data, block: int) -> int:
    return GONE if _is_gone(sim, block) else STRANDED
