"""The tick: one kernel that takes a run's state, in arrays, through one Command. A batch can loop over it."""

from typing import NamedTuple

from ..jit import by_address, helper, kernel
from ..maths.vector import Array, load
from ..sim.clock import NEVER
from ..sim.data import Data, event_list
from ..sim.events import emit
from ..sim.model import Model
from ..sim.snapshot import NO_BLOCK, Happening
from ..sim.step import step
from .arcade.rows import GameRules, GameState
from .arcade.rules import play_game
from .failure import has_result
from .judging import follow_blocks, give_verdicts, note_release, open_next_stage
from .prospects import assess
from .rest import STILL_TICKS
from .rulebook import Rules, Tally
from .stranded import review_stopped
from .watching import watch

_RELEASE, _SPAWN = Happening.RELEASE.value, Happening.SPAWN.value
_SCORE, _WIN = Happening.SCORE.value, Happening.WIN.value
_ASSESSED_EVERY = 30  # ticks, while no verdict changes

_step, _give_verdicts = by_address(step), by_address(give_verdicts)
_watch, _assess, _play_game = by_address(watch), by_address(assess), by_address(play_game)


class RunModel(NamedTuple):
    """All that is constant in a run. Runs of one level can share it."""

    sim: Model
    rules: Rules
    game: GameRules


class RunData(NamedTuple):
    """All that changes."""

    sim: Data
    tally: Tally
    game: GameState


@kernel
def tick(model: RunModel, data: RunData, command: Array) -> None:
    """`command` is a C-ordered Command. The tick's events are left in `data.sim`."""
    (sim, tally, game), rules = data, model.rules
    _step(model.sim, sim, command)
    if len(game.status):
        _play_game(model.game, game, sim)
        return
    header, bodies = sim.header[0], sim.world.bodies
    for event in sim.events[: header["events"]]:
        if event["kind"] == _RELEASE:
            note_release(rules, tally, sim.shuttles, event["block"], load(event["at"]), header["tick"])
        elif event["kind"] == _SPAWN:
            tally.histories[event["block"]]["let_go"] = NEVER
    status, limits, now = tally.status[0], rules.limits[0], header["tick"]
    changed = follow_blocks(rules, tally, bodies, sim.shuttles, sim.slots, now) | status["again"]
    if limits["watched"]:
        changed |= _watch(rules, tally, sim, model.sim.arms) or now > limits["ticks"] or now % _ASSESSED_EVERY == 0
    if not changed:
        return
    status["again"] = False
    _give_verdicts(rules, tally, bodies, sim.world.pairs[: sim.world.header[0]["pairs_used"]], sim.shuttles, sim.slots)
    scorer, at = NO_BLOCK, load(bodies[0]["position"])
    for block in range(len(sim.slots)):
        if tally.histories[block]["scored"]:
            scorer, at = block, load(bodies[block]["position"])
            emit(event_list(sim), _SCORE, at, block, 0.0)
    open_next_stage(rules, tally, now)
    for block in range(len(sim.slots)):
        if tally.histories[block]["stopped"]:
            review_stopped(model.sim, sim, rules, tally, block)
    began = max(now - STILL_TICKS, status["arrived"])
    if limits["watched"] and _assess(rules, tally, sim):
        status["again"] = True
    elif not has_result(tally) and began <= limits["ticks"] and _note_splits(tally.progress, tally.splits, began):
        emit(event_list(sim), _WIN, at, scorer, 0.0)


@helper
def _note_splits(progress: Array, splits: Array, began: int) -> bool:
    """Give each new block of progress the tick at which its stillness `began`. True if that wins the level."""
    total, won = 0, False
    for count in progress:
        total += count
    for index in range(total):
        if splits[index] == NEVER:
            splits[index], won = began, index + 1 == len(splits)
    return won
