"""Seeded random levels of each goal kind, for any shipped arm."""

from math import cos, dist, pi, sin
from random import Random
from typing import Any

from engine.arms.arm_file import read_arm
from engine.arms.geometry import metres
from engine.play.level import Level, build_level
from engine.play.level_file import LevelFile, LevelSource
from engine.sim.arm_body import ArmBody
from engine.sim.reach import comes_down_at, is_clear_of_stand
from engine.sim.simulation import Simulation
from engine.tables import convert

KINDS = "pick", "stack", "toss"

_COLOURS = "red", "blue", "green"
_FURTHEST_BIN = {  # mm from the base
    "learm": 350,
    "desk": 300,
    "six-axis": 1100,
    "long-reach": 3200,
    "scara": 900,
    "helyx-side": 700,
    "helyx-hanging": 750,
    "helyx-twin": 750,
}

Point = tuple[float, float, float]  # mm


def layout(model: str, kind: str, seed: int) -> Level:
    """Blocks at any yaw, anywhere in reach; pads from 1.4 blocks wide; towers of three; bins three blocks wide."""
    dice = Random(f"{model} {kind} {seed}")
    arm = Simulation(_level(model, {}).stage).arms[0]
    while not (tables := _attempt(arm, _FURTHEST_BIN[model], kind, dice)):
        pass
    return _level(model, tables)


def _level(model: str, tables: dict[str, Any]) -> Level:
    file = convert({"format": 1, "name": "Layout", "arm": [{"model": model}], **tables}, LevelFile, "layout")
    return build_level(LevelSource(file, (read_arm(model),)))


def _attempt(arm: ArmBody, furthest: float, kind: str, dice: Random) -> dict[str, Any] | None:
    size, shelved = 1000 * arm.rig.block_size, bool(arm.rig.plane)
    count = 3 if kind == "stack" else dice.randint(1, 2 if shelved and kind == "pick" else 3)
    zone: dict[str, Any] = {"name": "zone", "yaw": 0 if shelved else dice.uniform(0, 90)}
    if kind == "toss":
        width = 3 * size
        radius, azimuth = dice.uniform(0.45, 1) * furthest, 0 if shelved else dice.uniform(-2, 2)
        zone |= {"at": (radius * cos(azimuth), radius * sin(azimuth), 0), "wall": dice.uniform(1, 1.6) * size}
    else:
        width = dice.uniform(1.4, 1.8 if shelved else 3) * size
        zone["at"] = _place(arm, dice, count if kind == "stack" else 1 + shelved * (count - 1))
        if kind == "pick" and width > 2.6 * size:
            zone["wall"] = dice.uniform(1, 1.6) * size
    if not is_clear_of_stand(arm.rig, metres(zone["at"]), 0.75 * width / size if "wall" in zone else 0.9):
        return None
    places = [_place(arm, dice, 1) for _ in range(count)]
    # A shelf needs headroom for its load and the gripper, unless the next one is off to the side.
    claims = [
        (zone["at"], 0.5 * width if shelved else 0.75 * width, count + 2),
        *((at, 0.8 * size, 3) for at in places),
    ]
    for index, (one, radius, headroom) in enumerate(claims):
        for other, other_radius, other_headroom in claims[:index]:
            beside = dist(one[:2], other[:2]) > radius + other_radius + 0.2 * size
            if not (beside or one[2] - other[2] > other_headroom * size or other[2] - one[2] > headroom * size):
                return None
    shelves = [(at, 1.4 * size) for at in places] + [(zone["at"], width)] * (kind != "toss")
    yaws = [0 if shelved else dice.uniform(-180, 180) for _ in places]
    return {
        "block": [
            {"colour": colour, "at": [x, y, z + size / 2], "yaw": yaw}
            for colour, (x, y, z), yaw in zip(_COLOURS, places, yaws, strict=False)
        ],
        "solid": [{"at": [x, y, z - 2], "size": [side, 1.2 * size, 4]} for (x, y, z), side in shelves if shelved],
        "zone": [zone | {"at": list(zone["at"]), "size": [width, 1.2 * size if shelved and kind != "toss" else width]}],
        "goal": [{"kind": kind, "zone": "zone", "count": count}],
    }


def _place(arm: ArmBody, dice: Random, height: int) -> Point:
    """A point on the floor, or on a shelf, where the gripper can come down on each block of a tower."""
    rig, reach = arm.rig, 1000 * arm.rig.arm.reach
    while True:
        radius, azimuth = dice.uniform(0, reach), dice.uniform(-pi, pi)
        point = (
            (radius, 0.0, dice.uniform(10, 1.4 * reach))
            if rig.plane
            else (radius * cos(azimuth), radius * sin(azimuth), 0.0)
        )
        at = metres(point)
        if is_clear_of_stand(rig, at, 0.9) and all(comes_down_at(arm, at, layer) for layer in range(height)):
            return point
