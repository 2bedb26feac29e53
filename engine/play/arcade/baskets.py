"""Baskets: bins, pads and hoops that take blocks for points, and may post orders for them."""

from math import inf

from ...jit import helper
from ...maths.pose import Pose
from ...maths.vector import UP, Array, flat, length, load, sub
from ...physics.bodies import Record
from ...physics.boxes import body_extent
from ...sim.clock import NEVER, TICK
from ...sim.snapshot import NO_BLOCK, Happening
from ...sim.toys.rows import NONE
from ..feats import long_shot
from ..goals.toss import WIDTHS
from ..zone import beyond_edge
from .feeders import colours_fed, pick_bit
from .pieces import is_in_flight
from .pressure import ORDERS, pressure, ramped, target_half, target_pose
from .rows import HOOP, GameRules
from .scoring import Field, announce, award, fumble, remove

_LANDED = 0.1  # blocks above a pad
_CLEAR_OF_RIM = 0.9  # blocks: one that strikes this far above or beside a basket cannot have struck its rim
_ORDER, _EXPIRE, _TIME_LOST = Happening.ORDER.value, Happening.EXPIRE.value, Happening.TIME_LOST.value
_LONG_SHOT, _BANK_SHOT, _CLEAN_DROP = Happening.LONG_SHOT.value, Happening.BANK_SHOT.value, Happening.CLEAN_DROP.value


@helper
def take_block(field: Field, index: int, pose: Pose, block: int) -> None:
    """If a loose block has just gone into the basket `index`, which is at `pose`."""
    settings, target = field.rules.settings[0], field.rules.targets[index]
    piece, body, half = field.state.pieces[block], field.bodies[block], target_half(settings, target, field.tick)
    at, floor = load(body["position"]), pose[1][2]
    if target["kind"] == HOOP:
        arrived = at[2] <= floor < piece["height"]
    else:
        depth = max(target["wall"], body_extent(body, UP) + _LANDED * settings["block_size"])
        arrived = floor < at[2] < floor + depth and (piece["still"] > 0 or not field.slots[block]["fragile"])
    if not arrived or piece["spent"] or beyond_edge(half, pose, at) > 0.0:
        return
    if piece["taken"] and not piece["late"] and piece["side"] != NONE:
        _judge(field, index, pose, half, block)
    piece["spent"], piece["side"] = True, NONE
    if target["kind"] != HOOP:
        remove(field, block)


@helper
def throwing_line(block_size: float) -> float:
    """How far outside a basket a throw must be let go."""
    return WIDTHS * block_size


@helper
def wants(target: Record, state: Record, colour: int) -> bool:
    return bool(state["order"] == colour if target["orders"] else not state["resting"])


@helper
def _judge(field: Field, index: int, pose: Pose, half: tuple[float, float], block: int) -> None:
    """A fragile block cannot be thrown, so carrying it earns in full."""
    settings, target, state = field.rules.settings[0], field.rules.targets[index], field.state.targets[index]
    piece, slot, size = field.state.pieces[block], field.slots[block], settings["block_size"]
    at, start, struck = load(field.bodies[block]["position"]), load(piece["let_go_at"]), load(piece["struck_at"])
    thrown = piece["thrown"] and beyond_edge(half, pose, start) >= throwing_line(size)
    if not wants(target, state, slot["colour"]) or not (thrown or target["plain"]):
        fumble(field, block)
        return
    off_rim = max(beyond_edge(half, pose, struck), struck[2] - pose[1][2] - target["wall"]) > _CLEAR_OF_RIM * size
    long = thrown and length(flat(sub(at, start))) > long_shot(settings["reaches"][piece["arm"]], size)
    banked, clean = thrown and piece["struck"] and off_rim, thrown and not piece["struck"] and target["clean"] > 0
    for feat, done in ((_LONG_SHOT, long), (_BANK_SHOT, banked), (_CLEAN_DROP, clean)):
        if done:
            announce(field.events, feat, at, block, 0.0)
    points, steps = target["points"] + target["clean"] * clean, int(thrown) + int(long) + int(banked)
    award(field, target, block, points, steps, thrown or slot["fragile"])
    state["order"], state["resting"] = NONE, target["rest"]


@helper
def open_nets(field: Field, block: int) -> None:
    """A hoop has a floor for aims and arcs to end on. A loose block passes through that of the nearest hoop."""
    body, nearest = field.bodies[block], inf
    for solid in field.rules.worked:
        if solid["net"]:
            away = length(sub(load(field.bodies[solid["body"]]["position"]), load(body["position"])))
            if away < nearest:
                body["ignores"], nearest = solid["body"], away


@helper
def keep_orders(field: Field, index: int) -> None:
    """Count a basket's rest and its order down. An order waits for a block that is in the air for it."""
    settings, target, state = field.rules.settings[0], field.rules.targets[index], field.state.targets[index]
    status = field.state.status[0]
    state["resting"], state["left"] = max(state["resting"] - 1, 0), max(state["left"] - 1, 0)
    if not target["orders"] or state["resting"] or status["buzzer"] != NEVER:
        return
    at = target_pose(settings, target, field.tick, 0)[1]
    if state["order"] == NONE:
        if post_order(field.rules, field.state.targets, index, field.tick):
            announce(field.events, _ORDER, at, NO_BLOCK, 0.0)
    elif not state["left"] and not _is_coming(field, state["order"]):
        state["order"], state["resting"] = NONE, target["rest"]
        announce(field.events, _EXPIRE, at, NO_BLOCK, 0.0)
        lost = min(target["penalty"], status["clock"])
        if lost:
            status["clock"] -= lost
            announce(field.events, _TIME_LOST, at, NO_BLOCK, lost * TICK)


@helper
def post_order(rules: GameRules, states: Array, index: int, tick: int) -> bool:
    """If it can, not of the colour of its last, nor of one that another of its side's baskets wants."""
    settings, target, state = rules.settings[0], rules.targets[index], states[index]
    colours, taken = target["orders"] & colours_fed(rules, tick), 0
    if not colours:
        return False
    for other in range(len(states)):
        if rules.targets[other]["side"] == target["side"] and states[other]["order"] != NONE:
            taken |= 1 << states[other]["order"]
    for shunned in (taken, 0 if state["last_order"] == NONE else 1 << state["last_order"]):
        colours = colours & ~shunned if colours & ~shunned else colours
    state["order"] = state["last_order"] = pick_bit(settings, ORDERS + target["rank"], state["posted"], colours)
    state["left"] = state["patience"] = int(ramped(target["patience"], pressure(settings, tick)) / TICK + 0.5)
    state["posted"] += 1
    return True


@helper
def _is_coming(field: Field, colour: int) -> bool:
    coming = False
    for block in range(len(field.slots)):
        thrown = field.state.pieces[block]["thrown"] and field.slots[block]["colour"] == colour
        coming |= thrown and is_in_flight(field, block)
    return coming
