"""Points, streaks, lives and the clock: what a score earns and what a miss costs."""

from typing import NamedTuple

from ...jit import helper
from ...maths.vector import Array, Vector, load
from ...physics.bodies import Record
from ...sim.clock import NEVER, TICK
from ...sim.events import EventList, emit
from ...sim.snapshot import Happening
from ...sim.toys.rows import NONE
from .pressure import exchange_rate, pressure, ramped
from .rows import GameRules, GameState

LAST_SHOT_WORTH = 2
_SCORE, _TIME_GAINED, _FUMBLE = Happening.SCORE.value, Happening.TIME_GAINED.value, Happening.FUMBLE.value


class Field(NamedTuple):
    """All that a game's rules read and change in one tick."""

    rules: GameRules
    state: GameState
    bodies: Array
    slots: Array
    pairs: Array  # those in use
    events: EventList
    tick: int


@helper
def announce(events: EventList, kind: int, at: Vector, block: int, amount: float) -> None:
    """Unless the tick has no room for another event. The last place is kept for the end of the game."""
    if events.header[0]["events"] < len(events.rows) - 1:
        emit(events, kind, at, block, amount)


@helper
def best_score(state: GameState) -> int:
    """Of the side that leads; 0 in a level that is no game."""
    best = 0
    for side in state.sides:
        best = max(best, int(side["score"]))
    return best


@helper
def multiplier(settings: Record, streak: int) -> int:
    return int(min(1 + streak // settings["streak"], settings["multiplier"]))


@helper
def earner(target: Record, piece: Record) -> int:
    """The side that a block scores for."""
    return int(piece["side"] if target["side"] == NONE else target["side"])


@helper
def award(field: Field, target: Record, block: int, points: int, steps: int, full: bool) -> int:
    """Score a block, and add `steps` to the streak. Unless it is `full`, it is a plain one. Returns its points."""
    settings, status, piece = field.rules.settings[0], field.state.status[0], field.state.pieces[block]
    side, at = field.state.sides[earner(target, piece)], load(field.bodies[block]["position"])
    share, after_buzzer = 1.0 if full else target["plain"], status["buzzer"] != NEVER
    points = int(points * share * piece["worth"] + 0.5) * (multiplier(settings, side["streak"]) if full else 1)
    points *= LAST_SHOT_WORTH if after_buzzer and settings["last_shot"] else 1
    side["score"], side["scored"], side["streak"] = side["score"] + points, side["scored"] + 1, side["streak"] + steps
    side["best_streak"] = max(side["best_streak"], side["streak"])
    announce(field.events, _SCORE, at, block, float(points))
    bought = ramped(target["bought"], pressure(settings, field.tick)) * share * exchange_rate(settings, field.tick)
    gained = min(int(bought / TICK + 0.5), settings["full"] - status["clock"])
    if gained > 0 and not (after_buzzer or piece["paid"]):
        status["clock"] += gained
        announce(field.events, _TIME_GAINED, at, block, gained * TICK)
    piece["paid"] = True
    return points


@helper
def fumble(field: Field, block: int) -> None:
    """A miss: it ends the streak, and costs a life, of the side that answers for a block."""
    piece = field.state.pieces[block]
    if piece["side"] != NONE:
        side = field.state.sides[piece["side"]]
        side["streak"], side["missed"], side["lives"] = 0, side["missed"] + 1, max(side["lives"] - 1, 0)
        announce(field.events, _FUMBLE, load(field.bodies[block]["position"]), block, 0.0)
    piece["side"] = NONE


@helper
def remove(field: Field, block: int) -> None:
    """In the next tick."""
    field.slots[block]["toggled"], field.state.pieces[block]["in_play"] = True, False
