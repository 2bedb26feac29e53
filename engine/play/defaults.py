"""The default that each field of a level or an arm had when the field was first released.

Stored runs depend on these, and not on today's defaults: a replay that lacks a field is given this value, and a level's
key leaves out a field that has it. So a release may add a field or change a default, and no stored run changes.
Add each new field here. Never change a value.
"""

from typing import Any

import msgspec
from msgspec import inspect

from ..tables import describe

_ZERO = [0, 0, 0]
_MOVING = {"travel": None, "period": 6}
_SURFACE = {"friction": None, "bounce": None}
_ITEM = {"shape": "box", "size": None, "weight": 1, "grabbable": True, "returns": True, "fragile": False, **_SURFACE}
_TARGET = {"side": None, "points": 100, "seconds": 0, "plain": 1, "sweep": _ZERO, "period": 6}

FIRST_DEFAULTS: dict[str, dict[str, Any]] = {
    "LevelFile": {"players": 1, "par": None, "puzzle": None}
    | {"brief": "", "seed": 0, "medals": None, "arc": 1, "palette": None, "camera": {}, "world": {}}
    | {"block": [], "spare": 0, "plate": [], "fan": [], "dispenser": [], "solid": [], "zone": [], "goal": []}
    | {"limits": {}, "forbid": [], "challenge": None}
    | {"game": None, "feeder": [], "basket": [], "tower": []},
    "Par": {"steps": None, "degrees": None},
    "PuzzleTable": {"lesson": "", "cases": 5, "period": None, "supply": []},
    "SupplyTable": {"count": None, "shuffled": True, "apart": None, "every": None, "delay": [0, 0]},
    "PieceTable": {"shape": "box", "size": None, "weight": 1},
    "GameTable": {"clock": 60, "full": None, "lives": None, "ramp": 300, "belts": 1, "wind": None, "multiplier": 1}
    | {"streak": 1, "last_shot": 0, "target": None, "medals": None, "arms": []},
    "WindTable": {"after": 0, "every": 10},
    "FeederTable": {"slots": 16, "stock": None, "every": 2, "delay": 0, "yaw": 0, "velocity": _ZERO, "side": None},
    "FedTable": {"after": 0, "worth": 1, **_ITEM},
    "BasketTable": {"clean": 0, "rest": 0, "orders": [], "patience": 20, "penalty": 0, "board": 0, "retreat": _ZERO}
    | {"shrink": 1, **_TARGET},
    "TowerTable": {"top": None, "standing": False, **_TARGET},
    "Medals": {"platinum": None},
    "ChallengeTable": {"brief": "", "medals": None, "limits": {}, "goal": [], "forbid": []}
    | {"block": [], "solid": [], "zone": []},
    "LimitsTable": {"seconds": None, "grabs": None, "throws": None},
    "CameraTable": {"yaw": None, "pitch": None, "zoom": 1},
    "WorldTable": {"gravity": None, "bounce": None, "friction": None, "drag": None, "throw_share": None, "sleep": True},
    "ArmTable": {"at": None, "yaw": 0, "limits": {}, "start": None, "side": 1},
    "ItemTable": _ITEM,
    "BlockTable": {"yaw": 0, "pitch": 0, "velocity": _ZERO, "hinge": None, **_ITEM},
    "HingeTable": {"limits": None, "spring": 0},
    "PlateTable": {"yaw": 0},
    "FanTable": {"yaw": 0, "pitch": 0, "plate": None},
    "DispenserTable": {"count": None, "seed": None, "every": 2, "delay": 0, "yaw": 0, "velocity": _ZERO, "plate": None},
    "SolidTable": {"yaw": 0, "pitch": 0, "belt": 0, "launch": 0, "plate": None, **_SURFACE, **_MOVING},
    "ZoneTable": {"wall": 0, "chute": False, "hoop": False, "keep_clear": False, "yaw": 0, **_MOVING},
    "GoalTable": {"count": 1, "colour": None, "upright": False, "knocked": False, "stage": 1}
    | {"order": None, "height": None, "shape": None, "parts": None, "only": None, "all": False, "reverse": False},
    "PartTable": {"size": None, "colour": None},
    "ArmFile": {"about": "", "look": None, "home": None, "start": None, "clearance": 0, "encoder_sign": 1}
    | {"efficiency": 1, "joint": [], "segment": [], "tip": None, "mount": {}, "stand": [], "paints": {}}
    | {"foot": None},
    "Joint": {"zero": 0, "limits": None, "width": None, "shift": _ZERO}
    | {"slides": False, "speed": None, "colour": None},
    "Segment": {"radius": 30, "spool": 3, "mass": 40, "bend": 70, "stretch": None},
    "Frame": {"at": _ZERO, "x_axis": [1, 0, 0], "z_axis": [0, 0, 1]},
    "Gripper": {"opening": None, "closed": 0, "centre": 0, "points": "z", "swivel": False, "servo": None}
    | {"frame": None},
    "Post": {"at": [0, 0], "top": 0, "bottom": None, "drawn": True},
    "Play": {"speed": None, "carry": 0.6, "gravity": 9810, "bounce": 0.2, "friction": 0.6, "drag": 0}
    | {"throw_share": 1, "floor": "floor", "celebration": None},
}


def with_every_field(value: Any) -> Any:
    """Tables as plain data that states their defaults too."""
    if isinstance(value, msgspec.Struct):
        config, fields = value.__struct_config__, msgspec.structs.asdict(value)
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        return tag | {name: with_every_field(field) for name, field in fields.items()}
    return [with_every_field(item) for item in value] if isinstance(value, list | tuple) else value


def from_stored(data: Any, schema: Any) -> Any:
    """The tables that a replay holds as `data`. Raises msgspec.ValidationError."""
    return msgspec.convert(_completed(data, describe(schema)), schema)


def _completed(value: Any, wanted: inspect.Type) -> Any:
    for option in wanted.types if isinstance(wanted, inspect.UnionType) else (wanted,):
        match option, value:
            case inspect.StructType(), dict() if value.get(option.tag_field) == option.tag:
                table = FIRST_DEFAULTS.get(option.cls.__name__, {}) | value
                for field in (field for field in option.fields if field.name in table):
                    table[field.name] = item = _completed(table[field.name], field.type)
                    # A default of 0 must not come back as 0.0, whose negative is another number: -0.0.
                    if repr(tuple(item) if isinstance(item, list) else item) == repr(field.default):
                        del table[field.name]
                return table
            case inspect.NamedTupleType(), list() if len(value) == len(option.fields):
                return [_completed(item, field.type) for item, field in zip(value, option.fields, strict=True)]
            case inspect.CollectionType(item_type=inspect.StructType()), list():
                return [_completed(item, option.item_type) for item in value[: (option.max_length or len(value)) + 1]]
    return value
