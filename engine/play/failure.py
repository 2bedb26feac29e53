"""The causes of a failure: how the tick notes one, and its words."""

from ..jit import helper
from ..maths.vector import load
from ..physics.bodies import Record
from ..sim.clock import NEVER
from ..sim.data import Data, event_list
from ..sim.events import emit
from ..sim.snapshot import NO_BLOCK, Happening
from ..words import counted
from .goal import SPOILT
from .level import Level
from .rulebook import Tally

NO_FAILURE, DROPPED, STRUCK, TOPPLED, THROWN, DISCARDED = range(6)
TRESPASS, LARGER_ON_SMALLER, CARRYING_TWO, NO_TIME, NO_GRABS, NO_THROWS, STRANDED, GONE, WASTED = range(6, 15)
TOUCHED = 15

_FAIL = Happening.FAIL.value

# Replays store these words, and `verify` compares them.
_WORDS = {
    DROPPED: "the fragile {block} was dropped",
    STRUCK: "the fragile {block} was struck too hard",
    TOPPLED: "the fragile {block} toppled",
    THROWN: "the fragile {block} was thrown",
    DISCARDED: "the fragile {block} went down a chute",
    TRESPASS: "the {block} landed {zone}, which must be kept clear",
    LARGER_ON_SMALLER: "the {block} was put on a smaller one",
    CARRYING_TWO: "the {block} was carried on another, and only one may move at a time",
    TOUCHED: "the {block} was touched, and must be left alone",
    NO_TIME: "out of time: the limit is {seconds} s",
    NO_GRABS: "out of grabs: it cannot be won with {grabs} now",
    NO_THROWS: "out of throws: it cannot be won with {throws} now",
    STRANDED: "the {block} is out of reach for good, and too few are left",
    GONE: "the {block} went down a chute, and too few are left",
    WASTED: "the {block} can no longer count, and too few are left. {objection}",
}


@helper
def has_result(tally: Tally) -> bool:
    return tally.status[0]["cause"] != NO_FAILURE or (len(tally.splits) > 0 and tally.splits[-1] != NEVER)


@helper
def fail(sim: Data, tally: Tally, cause: int, block: int, subject: int) -> None:
    """Unless the run already has a result. With NO_BLOCK, it is shown at the first gripper.

    `subject` is the zone of a TRESPASS, or the goal for which a block was WASTED.
    """
    if has_result(tally):
        return
    status, grip = tally.status[0], sim.arms[0]["grip"]
    status["cause"], status["failed_at"] = cause, sim.header[0]["tick"]
    status["block"], status["subject"] = block, subject
    at = (grip[0, 3], grip[1, 3], grip[2, 3]) if block == NO_BLOCK else load(sim.world.bodies[block]["position"])
    emit(event_list(sim), _FAIL, at, block, 0.0)


def in_words(level: Level, status: Record, block: str) -> str:
    """`block` names the one that the failure is about, such as "red ball"."""
    cause, subject, limits = int(status["cause"]), int(status["subject"]), level.file.limits
    facts = {"block": block, "seconds": f"{limits.seconds or 0:g}"}
    facts |= {"grabs": counted(limits.grabs or 0, "grab"), "throws": counted(limits.throws or 0, "throw")}
    if cause == TRESPASS:
        facts["zone"] = f"{level.zones[subject].preposition} {level.zones[subject].words}"
    elif cause == WASTED:
        goal = level.goals[subject]
        facts["objection"] = goal.objection(SPOILT, level.zones[goal.zone]).rstrip(".")
    return _WORDS[cause].format(**facts)
