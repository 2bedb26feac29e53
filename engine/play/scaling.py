"""Scaling a level to another arm.

Lengths grow with the arm's reach along the floor, and times with how long it takes to cross that. Gravity and every
speed follow from those two, so blocks fall, slide and fly along the same paths, and the puzzle stays the same.
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np
from msgspec import inspect
from msgspec.structs import replace

from ..arms.arm_file import ArmFile
from ..arms.rig import Rig, place_arm
from ..tables import Table, describe
from .level_file import ArmTable, LevelFile, LevelSource, WorldTable
from .units import UNITS, Unit

_SOUNDINGS = np.arange(50, 0, -1) / 50  # shares of the arm's reach at which the floor is tried, furthest first
_USUAL_FLOOR_REACH = 0.6  # of the reach, for an arm that cannot point down at the floor
_MOST_THROW_SHARE = 2.0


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
    old, new = place_arm(own), place_arm(arm)
    length = _rounded(floor_reach(new) / floor_reach(old))
    scale = Scale(length, _rounded(length * old.tip_speed / new.tip_speed))

    stated = {field: getattr(file.world, field) for field in ("gravity", "bounce", "friction", "drag", "throw_share")}
    world = {field: getattr(own.play, field) if value is None else value for field, value in stated.items()}
    if world["throw_share"]:
        needed = world["throw_share"] * _swing_speed(old) * scale.length / scale.time / _swing_speed(new)
        world["throw_share"] = min(max(_rounded(needed), arm.play.throw_share), _MOST_THROW_SHARE)
    file = replace(file, medals=None, par=None, world=WorldTable(**world, sleep=file.world.sleep))
    places = [_place(table, was, arm, name, scale) for table, was in zip(file.arm, source.arms, strict=True)]
    file = replace(_scaled(file, describe(LevelFile), scale), arm=places)
    return LevelSource(file, (_for_block(arm, own.play.block * length),) * len(places))


def floor_reach(rig: Rig) -> float:
    """How far ahead of its base an arm can come down on a block, in metres."""
    x, y, _ = rig.base[1]
    for ahead in (_SOUNDINGS * rig.arm.reach).tolist():
        if rig.reach_for((x + ahead, y, rig.block_size / 2), rig.start) is not None:
            return float(ahead)
    return _USUAL_FLOOR_REACH * rig.arm.reach


def _swing_speed(rig: Rig) -> float:
    return rig.servo_speed * rig.arm.reach


def _rounded(value: float) -> float:
    """To two figures, so that the scaled level's numbers are the same on every machine, and easy to read."""
    return float(f"{value:.2g}")


def _place(table: ArmTable, was: ArmFile, arm: ArmFile, name: str, scale: Scale) -> ArmTable:
    """The new arm stands where the old one did, at its own height, and without the old one's limits and start."""
    if table.at is None:
        return ArmTable(name, yaw=table.yaw, side=table.side)
    x, y, z = table.at
    raised = max(z - was.mount.at[2], 0.0) * scale.length
    return ArmTable(name, (x * scale.length, y * scale.length, arm.mount.at[2] + raised), table.yaw, side=table.side)


def _for_block(arm: ArmFile, block: float) -> ArmFile:
    """The arm with a gripper that opens as much wider, or less wide, as the blocks have become."""
    opening = arm.gripper.opening and round(arm.gripper.opening * block / arm.play.block, 3)
    return replace(arm, play=replace(arm.play, block=round(block, 3)), gripper=replace(arm.gripper, opening=opening))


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
