"""What the world is about to do: which blocks are at rest, and where belts and shuttles will have taken things."""

from ..maths.vector import DOWN, ZERO, Array, Vector, add, length, load, scale, sub
from ..physics.bodies import LOOSE, copied
from ..physics.probe import cast_ray
from ..sim.clock import seconds, ticks
from ..sim.simulation import Simulation
from ..sim.stage import Shuttle, Solid

_CREEP = 0.3  # blocks a second, and radians a second: slower than this is at rest


def shuttled(shuttle: Shuttle | None, start: int, end: int) -> Vector:
    """How far a shuttle goes between two ticks."""
    return sub(shuttle.offset(seconds(end)), shuttle.offset(seconds(start))) if shuttle else ZERO


def moments(shuttle: Shuttle | None, earliest: int) -> list[int]:
    """Ticks at which to meet a shuttle: first the ends of its trip, where it is slowest. 0 stands for any time."""
    if not shuttle:
        return [0]
    eighth = shuttle.period / 8
    first = int(seconds(earliest) / eighth) + 1
    return [ticks(count * eighth) for count in sorted(range(first, first + 8), key=lambda count: count % 4 > 0)]


def next_time(shuttle: Shuttle | None, due: int, now: int) -> int:
    """`due`, or if that has passed, the next tick at which the shuttle is in the same place."""
    while shuttle and due < now:
        due += ticks(shuttle.period)
    return due


class Outlook:
    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self.restless = any(solid.shuttle or solid.belt != ZERO for solid in sim.stage.solids)

    def solid_under(self, point: Vector) -> Solid | None:
        sim = self.sim
        _, index = cast_ray(sim.world.bodies[sim.solids.start : sim.solids.stop], point, DOWN, 0)
        return sim.stage.solids[index] if index >= 0 else None

    def carrier(self, block: int) -> Solid | None:
        """The belt or the shuttle that a block is riding on."""
        under = self.solid_under(self.sim.position(block)) if self.restless else None
        return under if under and (under.shuttle or (under.belt != ZERO and self._speed(block) > _CREEP)) else None

    def at_rest(self, block: int) -> bool:
        """Whether a block is lying still, or riding steadily."""
        body, carrier, tick = self.sim.blocks[block], self.carrier(block), self.sim.tick
        if body["kind"] != LOOSE or length(load(body["spin"])) > _CREEP:
            return False
        ride = add(carrier.belt, scale(shuttled(carrier.shuttle, tick - 1, tick), ticks(1))) if carrier else ZERO
        return self._speed(block, ride) < _CREEP

    def position(self, block: int, due: int) -> Vector | None:
        """Where a block will be at a later tick. None if it will have run off its belt."""
        at, carrier = self.sim.position(block), self.carrier(block)
        if not carrier or due <= self.sim.tick:
            return at
        if carrier.shuttle:
            return add(at, shuttled(carrier.shuttle, self.sim.tick, due))
        at = add(at, scale(carrier.belt, seconds(due - self.sim.tick)))
        under = self.solid_under(at)
        return at if under and under.belt != ZERO else None

    def bodies(self, due: int = 0) -> Array:
        """A copy of the world's bodies, as they will be at a later tick."""
        sim, bodies = self.sim, copied(self.sim.world.bodies)
        if self.restless and due > sim.tick:
            for block in range(len(sim.blocks)):
                bodies["position"][block] = self.position(block, due) or sim.position(block)
            for index, solid in zip(sim.solids, sim.stage.solids, strict=True):
                bodies["position"][index] += shuttled(solid.shuttle, sim.tick, due)
        return bodies

    def _speed(self, block: int, relative_to: Vector = ZERO) -> float:
        return length(sub(load(self.sim.blocks["velocity"][block]), relative_to)) / self.sim.size
