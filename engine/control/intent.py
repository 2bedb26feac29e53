"""What the held keys and the stick ask of an arm: a direction in the world, a turn, and a share of top speed."""

from functools import lru_cache
from typing import NamedTuple

from ..maths.rotation import about_z
from ..maths.vector import UP, ZERO, Vector, add_scaled, capped, cross, dot, scale
from .actions import MOVE_KEYS, NOTHING, TURN_KEYS, Action, axis

_FINE = 0.25  # the share of the speed with Shift


class Intent(NamedTuple):
    held: Action = NOTHING
    direction: Vector = ZERO  # in the world
    along_tool: Vector = ZERO  # the same keys in the grip's frame, for tool-frame mode
    turn: Vector = ZERO  # twist, tilt and lean
    share: float = 1.0


IDLE = Intent()


@lru_cache(maxsize=256)  # keys change far less often than ticks pass
def read_intent(held: Action, stick: Vector, yaw: float, upright_plane: Vector | None) -> Intent:
    right, forward, up = (axis(held, *pair) + push for pair, push in zip(MOVE_KEYS, stick, strict=True))
    rightward, away = key_directions(upright_plane, yaw)
    if away == UP:
        direction = capped(add_scaled(scale(rightward, right), UP, forward + up), 1.0)
    else:
        direction = add_scaled(capped(add_scaled(scale(rightward, right), away, forward), 1.0), UP, up)
    twist, tilt, lean = (axis(held, *pair) for pair in TURN_KEYS)
    share = _FINE if Action.FINE in held else 1.0
    return Intent(held, direction, capped((up, -right, forward), 1.0), (twist, tilt, lean), share)


def key_directions(upright_plane: Vector | None, yaw: float) -> tuple[Vector, Vector]:
    """Where the right and forward keys go. An arm that lives in one upright plane is a side view: forward is up."""
    towards_eye, screen_right, _ = about_z(yaw)
    if upright_plane:
        along = cross(UP, upright_plane)
        return along if dot(along, screen_right) >= 0.0 else scale(along, -1.0), UP
    return screen_right, scale(towards_eye, -1.0)
