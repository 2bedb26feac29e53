"""What a level's arms can get at, judged from its layout alone. `check` and the kinds of goal ask it.

Every bound here is generous, so that what it rules out is surely impossible. Obstacles play no part.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import product
from math import dist, hypot, inf, sqrt
from typing import NamedTuple

import numpy as np

from ..arms.rig import Box, Rig
from ..maths.pose import apply, unapply
from ..maths.rotation import IDENTITY
from ..maths.vector import UP, ZERO, Array, Vector, add, add_scaled, clamp, dot, length, scale, sub
from ..physics.boxes import world_extents
from ..sim.gripper import fits
from ..sim.stage import Block, Solid, Stage
from .zone import MAT, Zone, is_over

_MOST_SOLVED = 150  # blocks whose reach is put to inverse kinematics; any more are judged by their distance
_ASIDE = 3.0  # blocks: how far a block may tumble out of the plane in which it was thrown
_STOPS = 7  # at which a moving zone is looked at
_GRID = (-0.9, -0.3, 0.3, 0.9)  # shares of a zone's half size


class Finding(NamedTuple):
    words: str
    sure: bool  # no play can get round it


class Access(Enum):
    IN_REACH = auto()
    MIGHT_COME = auto()  # it has to be brought, dragged or knocked within reach
    LOST = auto()


class Survey:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.size = stage, stage.rigs[0].block_size
        self._shortest = min((2 * min(block.box.half) for block in stage.every_block), default=self.size)
        self._longest = max((2 * length(block.box.half) for block in stage.every_block), default=self.size)
        # Toys that can carry a block further than the bounds here allow for.
        things = [(thing.friction, thing.bounce) for things in (stage.every_block, stage.solids) for thing in things]
        self._lively = bool(stage.fans) or any(surface != (None, None) for surface in things)
        self._lively |= any(b.ball or b.hinge for b in stage.every_block) or any(s.launch for s in stage.solids)

    @cached_property
    def access(self) -> list[Access]:
        """For each block."""
        blocks = self.stage.every_block
        near = [self._in_reach(block, index < _MOST_SOLVED, inset=self.size / 2) for index, block in enumerate(blocks)]
        rake = max((2 * max(b.box.half) for b, at_hand in zip(blocks, near, strict=True) if at_hand), default=0.0)
        return [
            Access.IN_REACH if near[index] else Access.MIGHT_COME if self._might_come(index, rake) else Access.LOST
            for index in range(len(blocks))
        ]

    def name(self, zone: Zone) -> str:
        return f"zone {zone.name!r} at {millimetres(zone.pose[1])}"

    def obstacles_to_grabbing(self, suits: Callable[[Block], bool], count: int) -> Iterator[Finding]:
        widths = sorted(min(block.box.half) for block in self.stage.every_block if suits(block))
        if count <= len(widths) and not any(fits(rig, widths[count - 1]) for rig in self.stage.rigs):
            wide, span = widths[count - 1] * 2000, max(rig.span(1.0) for rig in self.stage.rigs) * 1000
            yield Finding(f"it needs a block {wide:.4g} mm wide, and the gripper opens to {span:.4g} mm", True)

    def obstacles_to_zone(self, zone: Zone, grabbed: bool, thrown: bool = False) -> Iterator[Finding]:
        """To getting blocks there. `grabbed`: they must come from a gripper. `thrown`: they are meant to be thrown."""
        name, edge, stage = self.name(zone), self._shortest, self.stage
        if max(shift[2] for shift in _stops(zone)) + zone.pose[1][2] <= -MAT * self.size:
            yield Finding(f"{name} is under the floor", True)
        elif zone.hoop and zone.pose[1][2] <= edge / 2:
            yield Finding(f"{name} is a hoop, and too low for a block to fall through", True)
        elif (zone.hoop or zone.wall > MAT * self.size) and 2 * min(zone.half) < edge:
            yield Finding(f"{name} is narrower than the smallest block", True)
        elif (gap := self._gap_under(zone)) > edge / 2:
            piled = sum(2 * length(block.box.half) for block in stage.every_block)
            yield Finding(f"{name} is {gap * 1000:.4g} mm up in the air; put a solid under it", piled < gap)
        elif not grabbed and any(self.starts_in(zone, block) for block in stage.every_block):
            return
        elif not self.can_hold_over(zone, (edge / 2, zone.wall + edge / 2, zone.wall + 2 * edge)):
            helped = self._lively or any(_carries(solid) for solid in stage.solids if solid.zone is None)
            helped |= not grabbed and any(any(block.velocity) for block in stage.every_block)
            if not any(self._in_range(rig, zone) for rig in stage.rigs):
                yield Finding(f"{name} is out of reach, and beyond any throw", not helped)
            elif not thrown:
                yield Finding(f"{name} is out of reach, so blocks will have to be thrown or conveyed to it", False)
        elif thrown and not stage.throw_share:
            yield Finding(f"throw_share is 0, so blocks can only be dropped towards {name}", False)

    def obstacles_to_knocking(self, zone: Zone) -> Iterator[Finding]:
        """To disturbing the blocks in a zone."""
        if not self.only_by_throwing(zone):
            return
        far = f"{self.name(zone)} is out of reach"
        if not any(self._in_range(rig, zone) for rig in self.stage.rigs):
            yield Finding(f"{far}, and beyond any throw", False)  # a row of dominoes may get there
        elif Access.IN_REACH not in self.access:
            yield Finding(f"{far}, and so is every block that might be thrown at it", False)

    def only_by_throwing(self, zone: Zone) -> bool:
        """Whether a zone is out of reach, and nothing in the level could convey a block to it."""
        stage, edge = self.stage, self._shortest
        helped = any(_carries(solid) or solid.launch for solid in stage.solids if solid.zone is None)
        helped |= bool(stage.fans) or any(block.hinge for block in stage.blocks)
        return not helped and not self.can_hold_over(zone, (edge / 2, zone.wall + edge / 2, zone.wall + 2 * edge))

    def starts_in(self, zone: Zone, block: Block) -> bool:
        return is_over(zone.half, zone.pose, block.box.pose[1])

    def can_hold_over(self, zone: Zone, heights: Iterable[float]) -> bool:
        """Whether an arm can hold a block over some part of the zone, at one of these heights."""
        for height, rig, shift in product(heights, self.stage.rigs, _stops(zone)):
            base = unapply(zone.pose, sub(rig.shoulder, shift))
            nearest = clamp(base[0] / zone.half[0], -1, 1), clamp(base[1] / zone.half[1], -1, 1)
            for x, y in ((0, 0), nearest, *product(_GRID, repeat=2)):
                point = add(apply(zone.pose, (x * zone.half[0], y * zone.half[1], height)), shift)
                if _reaches(rig, point, slack=min(zone.half), exactly=True):
                    return True
        return False

    def _in_range(self, rig: Rig, zone: Zone) -> bool:
        """Two joints at full speed at full stretch and no air; then every bounce, and a slide to a stop."""
        speed, material = 2 * self.stage.throw_share * rig.top_speed * rig.arm.reach, self.stage.material
        drop = rig.shoulder[2] + rig.arm.reach - zone.pose[1][2]
        flight = speed / material.gravity * sqrt(max(speed * speed + 2 * material.gravity * drop, 0.0))
        grip = 2 * material.friction * material.gravity * (1 - material.bounce)
        nearer = hypot(*zone.half) + self._longest + (length(zone.shuttle.travel) if zone.shuttle else 0.0)
        if (
            rig.upright_plane
            and abs(dot(sub(zone.pose[1], rig.shoulder), rig.upright_plane)) > nearer + _ASIDE * self.size
        ):
            return False
        furthest = rig.arm.reach + flight + (speed * speed / grip if grip else inf)
        return dist(rig.shoulder[:2], zone.pose[1][:2]) - nearer <= furthest

    def _gap_under(self, zone: Zone) -> float:
        """From a zone's floor down to the highest thing that a block in the zone might rest on."""
        if zone.wall or zone.shuttle or any(chute.name == zone.name for chute in self.stage.chutes):  # it needs none
            return 0.0
        (low, high), (x, y, z), around = self._sweeps, zone.pose[1], hypot(*zone.half) + self._longest / 2
        near = (low[:, :2] < (x + around, y + around)).all(axis=1) & (high[:, :2] > (x - around, y - around)).all(
            axis=1
        )
        posts = [post for rig in self.stage.rigs for post in rig.stand if dist(post.pose[1][:2], (x, y)) < around]
        tops = [0.0, *high[near & (low[:, 2] < z), 2], *(post.pose[1][2] + _extents(post)[2] for post in posts)]
        return float(z - max(tops))

    def _in_reach(self, block: Block, exactly: bool, inset: float, rake: float = 0.0) -> bool:
        """Where it starts or falls to, by its middle or by its nearest part that is `inset` from its edges."""
        pose, half, rise = block.box.pose, block.box.half, _extents(block.box)[2]
        for rig in self.stage.rigs:
            if dist(rig.shoulder[:2], pose[1][:2]) > rig.arm.reach + rig.block_size + length(half) + rake:
                continue
            if rake:
                return True
            within = [max(0.0, side - inset) for side in half]
            i, j, k = (clamp(part, -most, most) for part, most in zip(unapply(pose, rig.shoulder), within, strict=True))
            ends = [apply(pose, scale(IDENTITY[axis], side * within[axis])) for axis in range(3) for side in (-1, 1)]
            for x, y, z in dict.fromkeys([pose[1], apply(pose, (i, j, k)), *ends]):
                falls = exactly and not self._solids_under(block)
                heights = dict.fromkeys((z, pose[1][2] + rise, *([rise] if falls else ())))
                if any(_reaches(rig, (x, y, height), min(half), exactly) for height in heights):
                    return True
        return False

    def _might_come(self, index: int, rake: float) -> bool:
        """`rake` is the length of the longest block at hand, which may be thrown or used to drag another."""
        block = self.stage.every_block[index]
        raised = block.box.pose[1][2] > 1.5 * _extents(block.box)[2]
        near = any(dist(rig.shoulder, block.box.pose[1]) < 4 * rig.arm.reach for rig in self.stage.rigs)
        return (
            any(block.velocity)
            or self._lively
            or (raised and near and rake > 0.0)
            or any(map(_carries, self._solids_under(block)))
            or self._in_reach(block, index < _MOST_SOLVED, 0.0, rake if rake > 1.5 * self.size else 0.0)
        )

    def _solids_under(self, block: Block) -> list[Solid]:
        """Those that lie, or pass, below the block or against it."""
        (low, high), centre, half = self._sweeps, np.array(block.box.pose[1]), _extents(block.box)
        under = (low < centre + half).all(axis=1) & (high > centre - half)[:, :2].all(axis=1)
        return [self.stage.solids[index] for index in np.flatnonzero(under)]

    @cached_property
    def _sweeps(self) -> tuple[Array, Array]:
        """The lowest and highest corners, (solids, 3), of the space that each solid passes through."""
        rows = [(s.box.pose[1], _extents(s.box), s.shuttle.travel if s.shuttle else ZERO) for s in self.stage.solids]
        centres, halves, travels = np.reshape(rows, (-1, 3, 3)).swapaxes(0, 1)
        return centres - halves + np.minimum(travels, 0), centres + halves + np.maximum(travels, 0)


def millimetres(point: Vector) -> str:
    return f"[{', '.join(f'{value * 1000:.6g}' for value in point)}]"


def _stops(zone: Zone) -> list[Vector]:
    return [scale(zone.shuttle.travel, step / (_STOPS - 1)) for step in range(_STOPS)] if zone.shuttle else [ZERO]


def _reaches(rig: Rig, point: Vector, slack: float, exactly: bool) -> bool:
    """With the gripper down, or at any angle. `slack` is how far beside a planar arm's plane will do."""
    if rig.plane:
        aside = dot(sub(point, rig.grip_pose(rig.arm.home)[1]), rig.plane)
        if abs(aside) > slack:
            return False
        point = add_scaled(point, rig.plane, -aside)
    if dist(point, rig.shoulder) > rig.arm.reach + rig.block_size:
        return False
    if not exactly or rig.reach_for(point, rig.arm.home) is not None:
        return True
    return rig.arm.ik(unapply(rig.base, point)).reason is None


def _carries(solid: Solid) -> bool:
    """A belt, a moving solid or a slope."""
    return any(solid.belt) or solid.shuttle is not None or solid.box.pose[0][2] != UP


def _extents(box: Box) -> Vector:
    return world_extents((*box.pose, box.half))
