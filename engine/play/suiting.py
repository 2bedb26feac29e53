"""Suiting a level and another arm to each other: how large the level should be, and where the arm should stand."""

from collections.abc import Sequence
from math import radians, sqrt
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..arms.arm_file import ArmFile, Frame, Post
from ..arms.geometry import gripper_end, metres
from ..arms.rig import BRISKEST, Rig, place_arm
from ..arms.workspace import Workspace, workspace_of
from ..maths.rotation import about_z, unrotate
from ..maths.vector import Array, Vector, add_scaled, flat, length, scale, sub
from ..words import fold
from .level_file import LevelSource
from .level_tables import ArmTable, BlockTable, SolidTable, ZoneTable

_SIZES = np.cumprod([0.25] + [1.05] * 57)  # times the usual size: from a quarter of it to four times
_CARRIED = "pick", "stack", "build"  # the goals whose zones the gripper goes to

# In blocks:
_STEPS_BACK = np.arange(13) / 2
_MARGIN = 0.5  # to spare, inside the edge of the workspace
_LIFT = 1.5  # how far above a block's place the gripper must get, to carry it there
_WIND_UP = 2.5  # and how much higher still, to throw it
_FINGER = 0.95  # the least that fingers stand out from their palm
# A place that is this far out of the workspace is as bad as:
_UNUSUAL = 0.5  # twice the usual size, or half of it
_MOVED = 0.08  # standing a block further back


class Fit(NamedTuple):
    size: float  # times the level's own
    back: float  # how far each arm stands behind the level's own, in the level's own millimetres


def best_fit(source: LevelSource, old: Rig, space: Workspace) -> Fit:
    """The usual size is near that of the blocks that the arm is made for, with some regard to its reach."""
    blocks, reaches = space.rig.block_size / old.block_size, space.rig.arm.reach / old.arm.reach
    places = _places_to_reach(source, old)
    if source.file.game or not places:  # its blocks may be anywhere in reach
        return Fit(space.floor_reach / workspace_of(source.arms[0]).floor_reach, 0.0)
    # The arrays' axes are the size, the step back and the place.
    sizes, (x, y, z) = sqrt(blocks * sqrt(blocks * reaches)) * _SIZES[:, None, None], np.array(places).T
    steps = _STEPS_BACK[: 1 if _is_blocked_behind(source, old) else None]
    ahead, block = x + old.block_size * steps[:, None], sizes * old.block_size
    outside = space.outside(sizes * np.sqrt(ahead * ahead + y * y), sizes * z, _MARGIN * block) / block
    costs: Array = outside.max(axis=2) + _UNUSUAL * np.maximum(_SIZES, 1.0 / _SIZES)[:, None] + _MOVED * steps
    size, step = np.unravel_index(costs.argmin(), costs.shape)
    return Fit(float(sizes[size, 0, 0]), 1000 * old.block_size * float(steps[step]))


def equipped(arm: ArmFile, rig: Rig, block: float, suction: bool) -> ArmFile:
    """The arm with a gripper for blocks of this size; or with a cup, if the level's blocks were made for one."""
    gripper, growth = arm.gripper, block / arm.play.block
    opening = gripper.opening and round(gripper.opening * growth, 3)
    gripper = replace(gripper, opening=opening, closed=round(gripper.closed * growth, 3))
    extra = round(min(_FINGER * block, 1000 * rig.palm_depth * growth) - 1000 * rig.palm_depth)
    if suction:
        gripper = replace(gripper, kind="suction", opening=None, closed=0, centre=0, servo=None)
    elif extra > 0 and not (rig.suction or rig.swivels or rig.soft):
        frame = gripper.frame or Frame()
        end = add_scaled(frame.at, gripper_end(gripper)[0][2], extra)
        gripper = replace(gripper, length=gripper.length + extra, frame=replace(frame, at=end))
        if not rig.can_tilt:  # its gripper would go through the floor, and not rise so high
            (x, y, z), side = arm.mount.at, 2 * (arm.joint[0].width or block)
            stand = arm.stand if rig.stand else [*arm.stand[:15], Post((side, side))]
            arm = replace(arm, mount=replace(arm.mount, at=(x, y, z + extra)), stand=stand)
    play = replace(arm.play, block=round(block, 3), speed=round(min(1000 * rig.tip_speed, BRISKEST * block), 3))
    return replace(arm, play=play, gripper=gripper)


def with_clear_start(table: ArmTable, arm: ArmFile, solids: Sequence[SolidTable], haven: Vector) -> ArmTable:
    """If the arm's usual start has its gripper among the solids, it starts at `haven`, or else above them."""
    rig = place_arm(arm, table.at, table.yaw)
    grip, block = scale(rig.grip_pose(rig.start)[1], 1000.0), arm.play.block
    top = 0.0
    for solid in solids:
        x, y, _ = unrotate(about_z(radians(solid.yaw)), sub(grip, solid.at))
        long, wide, high = np.broadcast_to(solid.size, 3).tolist()
        if abs(x) < long / 2 + block and abs(y) < wide / 2 + block:
            top = max(top, solid.at[2] + high / 2)
    if grip[2] > top + _LIFT * block:
        return table
    for place in (haven, metres((grip[0], grip[1], top + (1.0 + _LIFT) * block))):
        if (q := rig.reach_for(place, rig.start)) is not None:
            return replace(table, start=(q / rig.arm.units).round(2).tolist())
    return table


def _from_base(source: LevelSource, at: Vector) -> Vector:
    """A point of the level, in metres, as the nearest arm sees it: ahead, to the left, and above the floor."""
    pairs = zip(source.file.arm, source.arms, strict=True)
    ways = [unrotate(about_z(radians(t.yaw)), sub(metres(at), flat(metres(t.at or a.mount.at)))) for t, a in pairs]
    return min(ways, key=length)


def _places_to_reach(source: LevelSource, old: Rig) -> list[Vector]:
    """Where the level's own arms take their grippers."""
    file, block = source.file, old.block_size
    rise = _WIND_UP * block * any(goal.kind == "toss" for goal in file.goal)
    spots = [(table.at, 0.0, rise) for table in file.block if table.grabbable and not table.hinge]
    spots += [(table.at, block, rise) for table in file.solid if table.belt]
    for zone in file.zone:
        for goal in (goal for goal in file.goal if fold(goal.zone) == fold(zone.name) and goal.kind in _CARRIED):
            tower = (goal.count or len(goal.order or "") or 1) * block if goal.kind == "stack" else block
            spots.append((zone.at, max(tower, (goal.height or zone.wall) / 1000) - block / 2, 0.0))
    places = []
    for at, low, high in spots:
        x, y, z = _from_base(source, at)
        if length((x, y, 0.0)) < old.arm.reach:
            places += [(x, y, z + low), (x, y, z + low + high + _LIFT * block)]
    return places


def _is_blocked_behind(source: LevelSource, old: Rig) -> bool:
    """Whether anything stands where an arm might step back to."""
    tables: list[SolidTable | ZoneTable | BlockTable] = [*source.file.solid, *source.file.zone, *source.file.block]
    for table in tables:
        (x, y, _), size = _from_base(source, table.at), table.size or 0.0
        clear = old.block_size + float(np.max(size)) / 2000
        if -_STEPS_BACK[-1] * old.block_size - clear < x < 0.0 and abs(y) < clear:
            return True
    return False
