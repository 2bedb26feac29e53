"""Scaling a level to another arm.

Lengths grow or shrink until the level's blocks and zones lie where the arm works well, and times with how long it takes
to cross them. Gravity and every speed follow from those two, so blocks fall, slide and fly along the same paths, and
the puzzle stays the same.
"""

from math import inf, radians
from typing import Any, NamedTuple

import numpy as np
from msgspec import inspect
from msgspec.structs import replace

from ..arms.arm_file import ArmFile
from ..arms.rig import Rig, place_arm
from ..arms.workspace import workspace_of
from ..maths.rotation import about_z
from ..maths.vector import Vector, add_scaled
from ..tables import Table, describe
from .level_file import LevelFile, LevelSource
from .level_tables import ArmTable, WorldTable
from .suiting import Fit, best_fit, equipped, with_clear_start
from .units import UNITS, Unit

_MOST_THROW_SHARE = 2.0
_HARDEST = 6.0  # times the keys' speed: no level needs a faster throw, whatever its arm could do
_RISING = 0.4  # the share of a swing's speed that a slide must give, to loft a throw


class Scale(NamedTuple):
    length: float
    time: float

    def factor(self, unit: Unit) -> float:
        factor = self.length if unit.length else 1.0
        for _ in range(abs(unit.time)):
            factor = factor * self.time if unit.time > 0 else factor / self.time
        return factor


def scaled_to(source: LevelSource, arm: ArmFile, name: str) -> LevelSource:
    """Its times for medals go, since nobody has proven them with this arm."""
    file, own = source.file, source.arms[0]
    old, space = place_arm(own), workspace_of(arm)
    new, fit = space.rig, best_fit(source, old, space)
    size = _rounded(fit.size)
    arm = equipped(arm, new, own.play.block * size, old.suction and not file.game)

    stated = {field: getattr(file.world, field) for field in ("gravity", "bounce", "friction", "drag", "throw_share")}
    world = {field: getattr(own.play, field) if value is None else value for field, value in stated.items()}
    # How many times faster than its swing the new arm would have to throw, if times stayed as they are.
    shortfall = size * min(world["throw_share"] * _swing_speed(old), _HARDEST * old.tip_speed) / _swing_speed(new)
    # Times never shrink, since a player's reactions do not.
    scale = Scale(size, _rounded(max(1.0, size * old.tip_speed / new.tip_speed, shortfall / _MOST_THROW_SHARE)))
    if world["throw_share"]:
        world["throw_share"] = min(max(_rounded(shortfall / scale.time), arm.play.throw_share), _MOST_THROW_SHARE)
    file = replace(file, medals=None, par=None, world=WorldTable(**world, sleep=file.world.sleep))
    places = [
        _place(table, was, arm, name, Fit(size, fit.back)) for table, was in zip(file.arm, source.arms, strict=True)
    ]
    file = _scaled(file, describe(LevelFile), scale)
    if file.solid and not file.game:
        havens = (_grip_at_start(table, was, size) for table, was in zip(source.file.arm, source.arms, strict=True))
        places = [with_clear_start(table, arm, file.solid, haven) for table, haven in zip(places, havens, strict=True)]
    file = replace(file, arm=places)
    return LevelSource(file, (arm,) * len(places))


def _grip_at_start(table: ArmTable, arm: ArmFile, size: float) -> Vector:
    """Of one of the level's own arms, in the scaled level."""
    rig = place_arm(arm, table.at, table.yaw, table.limits, table.start)
    x, y, z = rig.grip_pose(rig.start)[1]
    return size * x, size * y, size * z


def _swing_speed(rig: Rig) -> float:
    slides = rig.arm.speeds[np.flatnonzero(rig.arm.chain["slides"])] / _RISING
    return min([rig.servo_speed * rig.arm.reach, *slides.tolist()])


def _rounded(value: float) -> float:
    """To two figures, so that the scaled level's numbers are the same on every machine, and easy to read."""
    return float(f"{value:.2g}")


def _place(table: ArmTable, was: ArmFile, arm: ArmFile, name: str, fit: Fit) -> ArmTable:
    """The new arm stands at its own height, and without the old one's limits and start."""
    at = None
    if table.at or fit.back:
        x, y, z = add_scaled(table.at or was.mount.at, about_z(radians(table.yaw))[0], -fit.back)
        raised = max(z - was.mount.at[2], 0.0) * fit.size
        at = round(x * fit.size, 3), round(y * fit.size, 3), arm.mount.at[2] + raised
    return ArmTable(name, at, table.yaw, side=table.side)


def _scaled(value: Any, wanted: inspect.Type, scale: Scale, unit: Unit | None = None) -> Any:
    """`value`, of the schema's type `wanted`, with each measure scaled and kept within the schema's range."""
    for option in wanted.types if isinstance(wanted, inspect.UnionType) else (wanted,):
        match option, value:
            case inspect.StructType(), Table() if isinstance(value, option.cls):
                fields = ((field.name, getattr(value, field.name), field.type) for field in option.fields)
                return replace(value, **{name: _scaled(v, kind, scale, UNITS.get(name)) for name, v, kind in fields})
            case inspect.FloatType(), int() | float() if unit:
                low, high = -inf if option.ge is None else option.ge, inf if option.le is None else option.le
                return min(max(round(value * scale.factor(unit), 3), low), high)
            case inspect.TupleType(), tuple():
                return tuple(_scaled(v, kind, scale, unit) for v, kind in zip(value, option.item_types, strict=True))
            case inspect.CollectionType(), list() | tuple():
                return type(value)(_scaled(item, option.item_type, scale, unit) for item in value)
    return value
