"""Towers on platforms that sink. A piece that sinks to the floor sets, goes on down through it, and is removed."""

from math import sqrt
from typing import Any

from ...jit import helper
from ...maths.vector import UP, ZERO, clamp, flat, length, load, store, sub
from ...physics.bodies import BOX, FIXED, LOOSE, NOBODY
from ...physics.boxes import body_extent, box_of
from ...physics.state import WorldState, wake
from ...sim.clock import TICK, ticks
from ...sim.roles import PROP
from ...sim.snapshot import Happening
from ...sim.toys.rows import NONE
from ..goal import FLAT
from ..rest import bearing
from .pieces import ON_THE_FLOOR, platform_velocity, underside
from .rows import MICROMETRE, TOWER
from .scoring import Field, announce, award, earner, remove

# In blocks:
NEAT = 0.15  # from the middle of the piece below
_GROWTH = 0.2  # a piece scores if it makes the tower this much taller
_SETS_AT = 0.15  # above the floor
_BURIED = 2.0  # pieces are kept this far under the floor, so that the platform can rise again after a fall
_SLACK = 0.1  # the top may be this far from its mark without the platform setting off
_SINKING, _GATHERING = 1.2, 3.0  # a second, and a second squared: far gentler than gravity

_SETTLED = ticks(0.2)
_LIES_ON = 0.5  # the least upward part of a contact's normal
_NEAT = Happening.NEAT.value


@helper
def find_bearing(field: Field) -> None:
    """Which tower bears each block: by its platform, or by blocks that it bears."""
    pieces, size = field.state.pieces, field.rules.settings[0]["block_size"]
    for block in range(len(pieces)):
        pieces[block]["borne"] = pieces[block]["tower"] if field.bodies[block]["kind"] == FIXED else NONE
    spreading = True
    while spreading:
        spreading = False
        for pair in field.pairs:
            upper, lower = bearing(pair, _LIES_ON)
            if upper == NOBODY or not 0 <= upper < len(pieces) or pieces[upper]["borne"] != NONE:
                continue
            tower = pieces[lower]["borne"] if 0 <= lower < len(pieces) else _platform_of(field, lower)
            if tower != NONE and underside(field.bodies[upper]) > ON_THE_FLOOR * size:
                pieces[upper]["borne"], pieces[upper]["on"], spreading = tower, lower, True


@helper
def _platform_of(field: Field, body: int) -> int:
    for solid in field.rules.worked:
        if solid["body"] == body and solid["target"] != NONE and field.rules.targets[solid["target"]]["kind"] == TOWER:
            return int(solid["target"])
    return NONE


@helper
def tend_piece(field: Field, world: WorldState, block: int) -> None:
    """For a block in play, which may join a tower, leave it, set in it or be buried with it."""
    piece, body, size = field.state.pieces[block], field.bodies[block], field.rules.settings[0]["block_size"]
    if piece["tower"] == NONE:
        if piece["borne"] != NONE and piece["still"] >= _SETTLED and body["kind"] == LOOSE:
            _join(field, block)
    elif body["kind"] == FIXED:
        store(body["velocity"], platform_velocity(field, piece["tower"]))
        if _top_of(field, block) < -_BURIED * size:
            store(body["velocity"], ZERO)
            remove(field, block)
    elif piece["borne"] != piece["tower"] or body["kind"] != LOOSE:
        leave(field, block)
    elif underside(body) < _SETS_AT * size and _is_level(body):  # nothing could be built on one that set as it fell
        body["kind"], body["role"] = FIXED, PROP
        store(body["spin"], ZERO)
        store(body["velocity"], platform_velocity(field, piece["tower"]))
        wake(world, block)


@helper
def leave(field: Field, block: int) -> None:
    piece = field.state.pieces[block]
    if piece["tower"] != NONE and field.rules.targets[piece["tower"]]["standing"] and piece["points"]:
        field.state.sides[piece["earner"]]["score"] -= piece["points"]
    piece["tower"] = NONE


@helper
def _join(field: Field, block: int) -> None:
    """A piece is judged once. If it is jolted and settles again, it has only what it had."""
    piece, size = field.state.pieces[block], field.rules.settings[0]["block_size"]
    index, target = piece["borne"], field.rules.targets[piece["borne"]]
    taller = _top_of(field, block) > tower_top(field, index) + _GROWTH * size
    piece["tower"], piece["grounded"] = index, 0
    if piece["paid"]:
        piece["points"] *= taller or piece["let_go"] < piece["joined"]
        if target["standing"] and piece["points"]:
            field.state.sides[piece["earner"]]["score"] += piece["points"]
    elif piece["taken"] and not piece["late"]:
        piece["earner"], piece["joined"], neat = earner(target, piece), field.tick, taller and _is_neat(field, block)
        if neat:
            announce(field.events, _NEAT, load(field.bodies[block]["position"]), block, 0.0)
        else:
            field.state.sides[piece["earner"]]["streak"] = 0
        piece["points"] = award(field, target, block, target["points"], int(neat), neat) if taller else 0
        piece["paid"], piece["side"] = True, piece["earner"]


@helper
def _is_neat(field: Field, block: int) -> bool:
    body, below = field.bodies[block], field.bodies[field.state.pieces[block]["on"]]
    off = length(flat(sub(load(body["position"]), load(below["position"]))))
    return bool(_is_level(body) and off <= NEAT * field.rules.settings[0]["block_size"])


@helper
def _is_level(body: Any) -> bool:
    x, y, z = box_of(body)[0]
    return bool(body["shape"] == BOX and max(abs(x[2]), abs(y[2]), abs(z[2])) >= FLAT)


@helper
def _top_of(field: Field, block: int) -> float:
    return float(field.bodies[block]["position"][2] + body_extent(field.bodies[block], UP))


@helper
def tower_top(field: Field, index: int) -> float:
    """Its height above the floor."""
    top = field.rules.targets[index]["pose"][2, 3] - field.state.targets[index]["sunk"] * MICROMETRE
    for block in range(len(field.slots)):
        if field.state.pieces[block]["in_play"] and field.state.pieces[block]["tower"] == index:
            top = max(top, _top_of(field, block))
    return float(top)


@helper
def sink(field: Field, index: int) -> None:
    """Bring the tower's top to its mark, by a tick's worth. It never rises above its start."""
    target, state, size = field.rules.targets[index], field.state.targets[index], field.rules.settings[0]["block_size"]
    top, block = tower_top(field, index), size / MICROMETRE
    state["height"] = max(int((top - target["pose"][2, 3]) / MICROMETRE) + state["sunk"], 0)
    way = max((top - target["top"]) / MICROMETRE, max(state["deepest"] - _BURIED * block, 0.0) - state["sunk"])
    if not state["rate"] and abs(way) < _SLACK * block:
        return
    gain = max(int(_GATHERING * block * TICK * TICK), 1)
    speed = min(sqrt(gain * abs(way)), _SINKING * block * TICK) if abs(way) > _SLACK * block / 4.0 else 0.0
    state["rate"] += int(clamp(int(speed if way > 0.0 else -speed) - state["rate"], -gain, gain))
    state["sunk"] = max(state["sunk"] + state["rate"], 0)
    state["deepest"] = max(state["deepest"], state["sunk"])
