"""Places to set a block down: in a zone, on a tower, or out of the way. A spot is a point on a surface."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

import numpy as np

from ..maths.pose import apply
from ..maths.rotation import about_z
from ..maths.vector import DOWN, UP, ZERO, Array, Vector, add, add_scaled, dot, flat, length, scale, sub, unit
from ..physics.bodies import FLOOR, LOOSE
from ..physics.boxes import extent
from ..physics.probe import cast_ray
from ..play.run import Run
from ..play.zone import MAT, Zone, outside
from ..sim.reach import can_grab
from ..sim.stage import Solid, Stage
from .controller import ArmController
from .grasps import block_box

# In widths of the block that is being placed:
_PITCH = 1.45  # between neighbours, which leaves room for fingers
_TIGHT, _ROOMY = 1.05, 1.7  # from any other block: in a zone, and where it has to be picked up again
_FROM_WALL, _FROM_EDGE = 0.62, 0.15  # inside a bin, and inside a pad
_FROM_ZONES = 0.9  # for a block that is out of the way
_FEET = ((0.17, 0.0, 0.0), (-0.17, 0.0, 0.0), (0.0, 0.17, 0.0), (0.0, -0.17, 0.0))  # where the ground is tried
_STEP_UP, _STEP_DOWN = MAT + 0.05, 0.35  # the ground may be this far from where it was expected
_LEVEL = 0.02  # the most that it may differ between the feet
_SAME = 0.125  # spots nearer than this are one
_OVERHANGS = (0.0, 0.1, 0.2, -0.2)  # towards the arm, for a tower at the edge of its reach

_ACROSS = (0.0, -0.5, 0.5, -1.0, 1.0)  # shares of the way from the middle of a surface to its edge
_NEARNESS = 0.1  # the weight of the distance from the arm, against that from a zone's middle
_MOST, _LONGEST_ROW = 30, 12  # spots: more only make a hopeless search slower
_SPOKES, _RINGS = 21, 10  # of the grid round an arm's base
_BEYOND = 1.3  # reaches from the base's origin: further is not worth trying


def surface_under(controller: ArmController, point: Vector) -> Vector:
    """The highest surface at a point's x and y that a block could land on: never an arm or its stand."""
    return _top_of(controller, controller.arm.world.bodies[: controller.sim.solids.stop], point)


def ground_under(controller: ArmController, point: Vector) -> Vector:
    """The same, as if there were no blocks."""
    solids = controller.sim.solids
    return _top_of(controller, controller.arm.world.bodies[solids.start : solids.stop], point)


def _top_of(controller: ArmController, bodies: Array, point: Vector) -> Vector:
    start = point[0], point[1], 3.0 * controller.rig.arm.reach
    return add_scaled(start, DOWN, cast_ray(bodies, start, DOWN, controller.arm.group)[0])


def can_fetch(controller: ArmController, spot: Vector) -> bool:
    return can_grab(controller.arm, add_scaled(spot, UP, controller.block_size / 2))


def plate_zones(stage: Stage) -> list[Zone]:
    """The plates, as places to put things."""
    return [Zone(plate.name, plate.pose, plate.half, 0.0, plate.shuttle) for plate in stage.plates]


class Spots:
    """Where one arm might put one block, as things stand."""

    def __init__(self, run: Run, controller: ArmController, block: int) -> None:
        self.run, self.sim, self.controller = run, run.sim, controller
        self.hub = controller.rig.base[1]
        _, self.width, self.length = sorted(scale(block_box(run.sim.blocks, block)[2], 2.0))
        self._ground = run.sim.world.bodies[run.sim.solids.start : run.sim.posts.stop]
        self._others = [other for other in np.flatnonzero(run.sim.blocks["kind"] == LOOSE).tolist() if other != block]
        self._in_use = [*run.level.zones, *plate_zones(run.sim.stage)]
        self._centres = run.sim.blocks["position"][self._others]

    def in_zone(self, zone: Zone, wanted: int) -> list[Vector]:
        """Free places on a zone's floor, laid out to leave room for `wanted` blocks in all."""
        pose = self.run.referee.zone_pose(zone)
        x, y = (max(0.0, half - (_FROM_WALL if zone.wall else _FROM_EDGE) * self.width) for half in zone.half)
        fine = [apply(pose, (i * x, j * y, 0.0)) for i, j in product(_ACROSS, repeat=2)]
        fine.sort(key=lambda spot: length(sub(spot, pose[1])) + _NEARNESS * length(sub(spot, self.hub)))
        # The far ones of a row go first, so that the arm need not reach over blocks.
        cells = [apply(pose, (i, j, 0.0)) for i, j in product(self._row(x, wanted), self._row(y, wanted))]
        cells.sort(key=lambda spot: length(sub(spot, pose[1])) - _NEARNESS * length(sub(spot, self.hub)))
        cells, fine = (list(islice(self._usable(points, _TIGHT), _MOST)) for points in (cells * (wanted > 1), fine))
        if not fine and self.length > 2.0 * min(zone.half) and self._vacant(pose[1], _TIGHT):
            return [pose[1]]  # over a gap, which a long block may bridge
        return [spot for spot in dict.fromkeys(cells + fine) if not outside(zone, pose, spot)]

    def on_top(self, block: int) -> list[Vector]:
        """The middle of a block's top, and then a little to either side."""
        box = block_box(self.sim.blocks, block)
        top = add_scaled(box[1], UP, extent(box, UP))
        return [add_scaled(top, unit(flat(sub(self.hub, top))), share * self.width) for share in _OVERHANGS]

    def on_blocks(self, blocks: Iterable[int]) -> list[Vector]:
        """The middles of their tops, lowest first."""
        return sorted((self.on_top(block)[0] for block in blocks), key=lambda top: top[2])[:_MOST]

    def on_solid(self, solid: Solid) -> Iterator[Vector]:
        """Free places on a solid's top near the arm, from its middle line outwards."""
        pose, (x, y, z) = solid.box
        reach, abreast = self.controller.rig.arm.reach, dot(sub(self.hub, pose[1]), pose[0][0])
        along = (abreast + reach * step / _RINGS for step in sorted(range(-_RINGS, _RINGS + 1), key=abs))
        inset = max(0.0, y - _FROM_WALL * self.width)
        points = (apply(pose, (i, j * inset, z)) for j, i in product(_ACROSS, along) if abs(i) < x - self.width)
        return self._usable(points, _ROOMY)

    def aside(self, near: Vector) -> Iterator[Vector]:
        """Free places where a block does no harm, about in reach, nearest first."""
        reach, spokes = self.controller.rig.arm.reach, [about_z(2.0 * np.pi * i / _SPOKES)[0] for i in range(_SPOKES)]
        rings = [reach * ring / _RINGS for ring in range(2, _RINGS + 1)]
        points = [add_scaled(flat(self.hub), spoke, ring) for spoke, ring in product(spokes, rings)]
        for solid in self.sim.stage.solids:
            if solid.zone is None and solid.belt == ZERO and not (solid.shuttle or solid.launch):
                points += self.on_solid(solid)
        points = [p for p in points if length(sub(p, self.hub)) < _BEYOND * reach and not self._by_a_zone(p)]
        spots = self._usable(sorted(points, key=lambda point: length(sub(point, near))), _ROOMY)
        return (spot for spot in spots if self.run.referee.may_land(add_scaled(spot, UP, self.width / 2)))

    def _row(self, half: float, wanted: int) -> list[float]:
        count = min(wanted, _LONGEST_ROW, int(2.0 * half / (_PITCH * self.width)) + 1)
        return [(index - (count - 1) / 2) * _PITCH * self.width for index in range(count)]

    def _by_a_zone(self, point: Vector) -> bool:
        zones = ((zone, self.run.referee.zone_pose(zone)) for zone in self._in_use)
        level = ((zone, pose) for zone, pose in zones if abs(point[2] - pose[1][2]) < self.width)
        return any(outside(zone, pose, point) < _FROM_ZONES * self.width for zone, pose in level)

    def _usable(self, points: Iterable[Vector], spacing: float) -> Iterator[Vector]:
        """Those of the points that are on level ground, `spacing` widths from any other block."""
        seen, normal = set[tuple[int, ...]](), flat(self.controller.rig.plane or ZERO)
        for wanted in points:
            point = add_scaled(wanted, normal, -dot(sub(wanted, self.controller.at), normal))
            key = tuple(round(part / (_SAME * self.width)) for part in point)
            if key not in seen and (spot := self._ground_at(point)) and self._vacant(spot, spacing):
                seen.add(key)
                yield spot

    def _ground_at(self, point: Vector) -> Vector | None:
        above = add_scaled(point, UP, _STEP_UP * self.width)
        casts = [cast_ray(self._ground, add(above, scale(foot, self.width)), DOWN, 0) for foot in _FEET]
        drops = [drop / self.width for drop, _ in casts]
        on_a_stand = any(body != FLOOR and body >= len(self.sim.solids) for _, body in casts)
        if on_a_stand or min(drops) <= 0.0 or max(drops) > min(_STEP_UP + _STEP_DOWN, min(drops) + _LEVEL):
            return None
        return add_scaled(above, DOWN, min(drops) * self.width)

    def _vacant(self, spot: Vector, spacing: float) -> bool:
        (x, y, z), least = (self._centres - spot).T, spacing * self.width
        return not ((z > 0.0) & (z < self.width) & (x * x + y * y <= least * least)).any()
