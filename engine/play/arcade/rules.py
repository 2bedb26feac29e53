"""A game's share of a tick, as a list of phases. It takes the place of the referee."""

from ...jit import helper, inner_kernel
from ...maths.pose import apply
from ...maths.vector import ZERO, add_scaled, load, scale, store, sub
from ...physics.bodies import FIXED, LOOSE
from ...sim.clock import NEVER, TICK
from ...sim.data import Data, event_list
from ...sim.events import emit
from ...sim.roles import BLOCK
from ...sim.snapshot import NO_BLOCK, Happening
from ...sim.toys.rows import NONE
from .baskets import keep_orders, open_nets, take_block
from .feeders import feed
from .pieces import enter, follow, is_in_flight, note_belts, note_hands, sweep_up
from .pressure import gust, pressure, ramped, target_pose, target_scale
from .rows import BIN, HOOP, OUT_OF_LIVES, OUT_OF_TIME, TARGET_REACHED, TOWER, GameRules, GameState
from .scoring import Field, announce, fumble
from .towers import find_bearing, leave, sink, tend_piece

_BUZZER, _GAME_OVER = Happening.BUZZER.value, Happening.GAME_OVER.value


@inner_kernel
def play_game(rules: GameRules, state: GameState, sim: Data) -> None:
    """After the step."""
    pairs = sim.world.pairs[: sim.world.header[0]["pairs_used"]]
    field = Field(rules, state, sim.world.bodies, sim.slots, pairs, event_list(sim), sim.header[0]["tick"])
    if state.status[0]["ended"] != NEVER:
        _stand_still(field)
        return
    _note_arrivals_and_losses(field)
    note_hands(field, sim.arms)
    note_belts(field)
    find_bearing(field)
    for block in range(len(sim.slots)):
        if _is_loose(field, block):
            follow(field, block)
            open_nets(field, block)
    for index in range(len(rules.targets)):
        _work_target(field, index)
    _work_solids(field)
    for block in range(len(sim.slots)):
        if state.pieces[block]["in_play"] and field.bodies[block]["alive"]:
            tend_piece(field, sim.world, block)
        if _is_loose(field, block) and state.pieces[block]["borne"] == NONE:
            sweep_up(field, block)
        state.pieces[block]["height"] = field.bodies[block]["position"][2]
    _blow(field, len(sim.toys) > 0)
    fed = False
    for index in range(len(rules.feeders)):
        fed = fed or feed(field, index, sim.contacts)  # one a tick, so that two cannot fill the same place
    _keep_time(field)


@helper
def _is_loose(field: Field, block: int) -> bool:
    return bool(field.state.pieces[block]["in_play"] and field.bodies[block]["kind"] == LOOSE)


@helper
def _note_arrivals_and_losses(field: Field) -> None:
    """Take in the blocks that came from no feeder, and miss those that a chute has taken."""
    for block in range(len(field.slots)):
        piece, body, toggled = field.state.pieces[block], field.bodies[block], field.slots[block]["toggled"]
        if piece["in_play"] and body["alive"] == toggled:
            leave(field, block)
            fumble(field, block)
            piece["in_play"] = False
        elif not piece["in_play"] and body["alive"] and not toggled and body["role"] == BLOCK:
            enter(field, block, NONE, NONE, 1.0)


@helper
def _work_target(field: Field, index: int) -> None:
    target = field.rules.targets[index]
    if target["kind"] == TOWER:
        sink(field, index)
    elif target["kind"] == BIN or target["kind"] == HOOP:
        pose = target_pose(field.rules.settings[0], target, field.tick, 0)
        for block in range(len(field.slots)):
            if _is_loose(field, block):
                take_block(field, index, pose, block)
        keep_orders(field, index)


@helper
def _work_solids(field: Field) -> None:
    """Set the belts' speeds, and send each part of a basket or a platform to where the next tick must leave it."""
    settings, tick = field.rules.settings[0], field.tick + 1
    for solid in field.rules.worked:
        body = field.bodies[solid["body"]]
        if solid["target"] == NONE:
            store(body["belt"], scale(load(solid["belt"]), ramped(settings["belts"], pressure(settings, tick))))
            continue
        target, (x, y, z) = field.rules.targets[solid["target"]], load(solid["at"])
        pose = target_pose(settings, target, tick, field.state.targets[solid["target"]]["sunk"])
        share = target_scale(settings, target, tick)
        way = sub(apply(pose, (share * x, share * y, z)), load(body["position"]))
        still = max(abs(way[0]), abs(way[1]), abs(way[2])) < 1e-9  # rounding must not keep its blocks awake
        store(body["velocity"], ZERO if still else scale(way, 1.0 / TICK))
        store(body["half"], (share * solid["half"][0], share * solid["half"][1], solid["half"][2]))


@helper
def _blow(field: Field, has_toys: bool) -> None:
    """Toys have already set this tick's accelerations, and the wind adds to them."""
    settings = field.rules.settings[0]
    wind = scale(load(settings["wind"]), gust(settings, field.tick))
    for block in range(len(field.slots) if settings["wind_every"] else 0):
        acceleration = field.bodies[block]["acceleration"]
        others = load(acceleration) if has_toys else ZERO
        blown = field.state.pieces[block]["in_play"] and field.state.pieces[block]["taken"]
        store(acceleration, add_scaled(others, wind, 1.0 / field.slots[block]["weight"]) if blown else others)


@helper
def _keep_time(field: Field) -> None:
    settings, status, sides = field.rules.settings[0], field.state.status[0], field.state.sides
    status["clock"] = max(status["clock"] - 1, 0)
    if not status["clock"] and status["buzzer"] == NEVER:
        status["buzzer"] = field.tick
        for side in sides:
            side["shots"] = settings["last_shot"] > 0
        announce(field.events, _BUZZER, ZERO, NO_BLOCK, 0.0)
    ending, waiting = 0, status["buzzer"] == NEVER
    for side in sides:
        waiting |= side["shots"] > 0 and field.tick <= status["buzzer"] + settings["last_shot"]
        if settings["lives"] and not side["lives"]:
            ending = OUT_OF_LIVES
        elif settings["target"] and side["score"] >= settings["target"] and not ending:
            ending = TARGET_REACHED
    for block in range(0 if waiting else len(field.slots)):
        waiting |= is_in_flight(field, block)
    if ending or not waiting:
        _end(field, ending if ending else OUT_OF_TIME)


@helper
def _end(field: Field, ending: int) -> None:
    """Of two sides, one that is out of lives has lost, and otherwise the higher score wins."""
    status, sides = field.state.status[0], field.state.sides
    status["ended"], status["ending"] = field.tick, ending
    lead = sides[0]["score"] - sides[-1]["score"]
    if ending == OUT_OF_LIVES and sides[0]["lives"] != sides[-1]["lives"]:
        lead = sides[0]["lives"] - sides[-1]["lives"]
    status["winner"] = 0 if lead > 0 else 1 if lead < 0 else NONE
    emit(field.events, _GAME_OVER, ZERO, NO_BLOCK, 0.0)
    _stand_still(field)


@helper
def _stand_still(field: Field) -> None:
    """The machinery stops when the game is over."""
    for solid in field.rules.worked:
        store(field.bodies[solid["body"]]["velocity"], ZERO)
        store(field.bodies[solid["body"]]["belt"], ZERO)
    for body in field.bodies[: len(field.slots)]:
        store(body["acceleration"], ZERO)
        if body["kind"] == FIXED:
            store(body["velocity"], ZERO)
