"""Places to set a block down: in a zone, on a tower, or out of the way. A spot is a point on a surface."""

from collections.abc import Iterator, Sequence
from itertools import product

from ..maths.pose import apply
from ..maths.rotation import about_z
from ..maths.vector import DOWN, UP, ZERO, Array, Vector, add, add_scaled, dot, flat, length, load, scale, sub, unit
from ..physics.bodies import FLOOR, LOOSE, pose_of_body
from ..physics.boxes import extent
from ..physics.probe import cast_ray
from ..play.level import Level
from ..play.zone import Zone, outside
from ..sim.arm_body import ArmBody
from ..sim.clock import seconds
from ..sim.simulation import Simulation

_PITCH = 1.45  # blocks between neighbours, which leaves room for fingers
_FEET = ((0.17, 0.0, 0.0), (-0.17, 0.0, 0.0), (0.0, 0.17, 0.0), (0.0, -0.17, 0.0))  # blocks from a spot
_MOST = 30


def top_of(body: Array) -> Vector:
    axes, centre = pose_of_body(body)
    return add_scaled(centre, UP, extent((axes, centre, load(body["half"])), UP))


class Spots:
    """Where one block might go, as things stand."""

    def __init__(self, level: Level, block: int, arm: ArmBody, sim: Simulation) -> None:
        self.level, self.sim, self.arm = level, sim, arm
        _, self.size, self.length = sorted(scale(level.stage.blocks[block].box.half, 2.0))
        self._ground = sim.world.bodies[sim.solids.start : sim.posts.stop]
        loose = [index for index in range(len(sim.blocks)) if index != block and sim.blocks["kind"][index] == LOOSE]
        self._others = {index: sim.position(index) for index in loose}

    def in_zone(self, zone: Zone, wanted: int, near: Vector) -> list[Vector]:
        """Free places on a zone's floor, laid out to leave room for `wanted` blocks in all."""
        pose = zone.pose_at(seconds(self.sim.tick))
        inset = (0.62 if zone.wall else 0.15) * self.size
        x, y = (max(0.0, half - inset) for half in zone.half)
        fine = [apply(pose, (i * x, j * y, 0.0)) for i, j in product((0.0, -0.5, 0.5, -1.0, 1.0), repeat=2)]
        fine.sort(key=lambda spot: length(sub(spot, pose[1])) + 0.1 * length(sub(spot, near)))
        cells = [apply(pose, (i, j, 0.0)) for i, j in product(self._row(x, wanted), self._row(y, wanted))]
        cells.sort(key=lambda spot: length(sub(spot, pose[1])) - 0.1 * length(sub(spot, near)))
        spots = self._usable((cells if wanted > 1 else []) + fine, 1.05)
        if not spots and self.length > 2.0 * min(zone.half) and self._vacant(pose[1], 1.05):
            return [pose[1]]  # over a gap, which a long block may bridge
        return [spot for spot in spots if not outside(zone, pose, spot)][:_MOST]

    def on_top(self, block: int, near: Vector) -> list[Vector]:
        """The middle of a block's top, and then a little to either side, for a tower at the edge of reach."""
        top = top_of(self.sim.blocks[block])
        return [add_scaled(top, unit(flat(sub(near, top))), share * self.size) for share in (0.0, 0.1, 0.2, -0.2)]

    def on_blocks(self, zone: Zone) -> list[Vector]:
        """The tops of the blocks in a zone, lowest first."""
        pose = zone.pose_at(seconds(self.sim.tick))
        inside = [index for index, at in self._others.items() if at[2] > pose[1][2] and not outside(zone, pose, at)]
        return sorted((top_of(self.sim.blocks[index]) for index in inside), key=lambda top: top[2])[:_MOST]

    def aside(self, near: Vector, hub: Vector, reach: float) -> list[Vector]:
        """Free places outside every zone, within `reach` of `hub`, nearest first."""
        spokes = [about_z(0.3 * step)[0] for step in range(21)]
        points = [add_scaled(flat(hub), spoke, ring * reach / 10) for spoke in spokes for ring in range(2, 11)]
        points += self._shelves()
        points = [point for point in points if length(sub(point, hub)) < 1.3 * reach and not self._in_a_zone(point)]
        return self._usable(sorted(points, key=lambda point: length(sub(point, near))), 1.7)

    def _row(self, half: float, wanted: int) -> list[float]:
        count = min(wanted, 12, int(2.0 * half / (_PITCH * self.size)) + 1)
        return [(index - (count - 1) / 2) * _PITCH * self.size for index in range(count)]

    def _shelves(self) -> Iterator[Vector]:
        for solid in self.level.stage.solids:
            (axes, centre), (x, y, z) = solid.box
            if axes[2][2] > 0.99 and solid.zone is None and solid.belt == ZERO and not solid.shuttle:
                for i, j in product((0.0, -0.4, 0.4, -0.8, 0.8), (0.0, -0.6, 0.6)):
                    yield apply((axes, centre), (i * x, j * y, z))

    def _in_a_zone(self, point: Vector) -> bool:
        zones = ((zone, zone.pose_at(seconds(self.sim.tick))) for zone in self.level.zones)
        level = ((zone, pose) for zone, pose in zones if abs(point[2] - pose[1][2]) < self.size)
        return any(outside(zone, pose, point) < 0.9 * self.size for zone, pose in level)

    def _usable(self, points: Sequence[Vector], spacing: float) -> list[Vector]:
        """Those of the points that are on level ground, `spacing` blocks from any other block."""
        spots: dict[tuple[int, ...], Vector] = {}
        for point in points:
            if normal := self.arm.rig.plane:
                point = add_scaled(point, flat(normal), -dot(sub(point, self.arm.grip[1]), flat(normal)))
            key = tuple(round(8.0 * part / self.size) for part in point)
            if key not in spots and (spot := self._ground_at(point)) and self._vacant(spot, spacing):
                spots[key] = spot
        return list(spots.values())

    def _ground_at(self, point: Vector) -> Vector | None:
        """A mat or a belt may lie a little above the point."""
        above = add_scaled(point, UP, 0.45 * self.size)
        casts = [cast_ray(self._ground, add(above, scale(foot, self.size)), DOWN, 0) for foot in _FEET]
        drops = [drop / self.size for drop, _ in casts]
        on_a_stand = any(body != FLOOR and body >= len(self.sim.solids) for _, body in casts)
        if on_a_stand or min(drops) <= 0.0 or max(drops) > min(0.8, min(drops) + 0.02):
            return None
        return add_scaled(above, DOWN, min(drops) * self.size)

    def _vacant(self, spot: Vector, spacing: float) -> bool:
        beside = (at for at in self._others.values() if 0.0 < at[2] - spot[2] < self.size)
        return all(length(flat(sub(at, spot))) > spacing * self.size for at in beside)
