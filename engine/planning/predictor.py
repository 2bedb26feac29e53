"""Prediction: which blocks are at rest, where belts and shuttles will have taken things, and where a block ends up."""

from collections.abc import Iterator

from ..maths.pose import Pose
from ..maths.vector import DOWN, ZERO, Array, Vector, add, length, load, scale, sub
from ..physics.bodies import ABSENT, DRIVEN, LOOSE, copied, place
from ..physics.probe import cast_ray
from ..physics.world import World
from ..sim.clock import TICK, seconds, ticks
from ..sim.simulation import Simulation
from ..sim.stage import Shuttle, Solid

ANY_TIME = 0  # for the tick at which something is due, if it does not move

_CREEP = 0.3  # blocks a second, and radians a second: slower than this is at rest
_PICK_UP = ticks(0.25)  # from the start, until a belt has its blocks moving
_MEETINGS = (0.9, 1.4, 2.0, 3.0, 4.0, 5.0, 6.5, 8.0, 10.0, 13.0)  # seconds: the later, the less a delay matters
_PHASES = 8  # of a shuttle's period


def meetings(now: int) -> list[int]:
    """Ticks at which to try to meet something that moves, soonest first."""
    return [now + ticks(wait) for wait in _MEETINGS]


def slow_moments(shuttle: Shuttle | None, earliest: int) -> list[int]:
    """Ticks at which to meet a shuttle: first the ends of its trip, where it is slowest."""
    if not shuttle:
        return [ANY_TIME]
    phase = shuttle.period / _PHASES
    first = int(seconds(earliest) / phase) + 1
    counts = sorted(range(first, first + _PHASES), key=lambda count: count % (_PHASES // 2) > 0)
    return [ticks(count * phase) for count in counts]


def next_time(shuttle: Shuttle | None, due: int, earliest: int) -> int:
    """`due`, or if that is too soon, the next tick at which the shuttle is in the same place."""
    while shuttle and due < earliest:
        due += max(1, ticks(shuttle.period))
    return due


def shuttled(shuttle: Shuttle | None, start: int, end: int) -> Vector:
    """How far a shuttle goes between two ticks. One that is held up rejoins this schedule."""
    return sub(shuttle.offset(seconds(end)), shuttle.offset(seconds(start))) if shuttle else ZERO


class Predictor:
    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self.has_machinery = any(solid.shuttle or solid.belt != ZERO for solid in sim.stage.solids)

    def solid_under(self, point: Vector) -> Solid | None:
        sim = self.sim
        _, index = cast_ray(sim.world.bodies[sim.solids.start : sim.solids.stop], point, DOWN, 0)
        return sim.stage.solids[index] if index >= 0 else None

    def carrier(self, block: int) -> Solid | None:
        """The belt or the shuttle that a block is riding on."""
        under = self.solid_under(self.sim.position(block)) if self.has_machinery else None
        if under and under.belt != ZERO and (self.sim.tick < _PICK_UP or self._speed(block) > _CREEP):
            return under
        return under if under and under.shuttle else None

    def at_rest(self, block: int) -> bool:
        """Whether a block is lying still, or riding steadily."""
        body, carrier, tick = self.sim.blocks[block], self.carrier(block), self.sim.tick
        if body["kind"] != LOOSE or length(load(body["spin"])) > _CREEP:
            return False
        ride = add(carrier.belt, scale(shuttled(carrier.shuttle, tick - 1, tick), 1.0 / TICK)) if carrier else ZERO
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

    def bodies(self, due: int = ANY_TIME) -> Array:
        """A copy of the world's bodies, as they will be at a later tick."""
        sim, bodies = self.sim, copied(self.sim.world.bodies)
        if self.has_machinery and due > sim.tick:
            for block in range(len(sim.blocks)):
                bodies["position"][block] = self.position(block, due) or sim.position(block)
            for index, solid in zip(sim.solids, sim.stage.solids, strict=True):
                if solid.shuttle and solid.shuttle.plate is None:  # a gate stays as its plate has it
                    bodies["position"][index] = add(solid.box.pose[1], solid.shuttle.offset(seconds(due)))
        return bodies

    def rollout(self, bodies: Array, block: int, pose: Pose, motion: tuple[Vector, Vector]) -> Iterator[Array]:
        """A copy of `bodies` after each tick, once a block has been let go with a velocity and a spin.

        The arms, fans and spring pads are left out, and shuttles stand still.
        """
        bodies = copied(bodies)
        bodies["kind"][bodies["kind"] == DRIVEN] = ABSENT
        bodies["velocity"][self.sim.solids.start :] = 0.0
        body = bodies[block]
        place(body, pose)
        body["kind"], body["asleep"], (body["velocity"], body["spin"]) = LOOSE, False, motion
        world = World(bodies, self.sim.stage.material, TICK)
        while True:
            world.step()
            yield bodies

    def _speed(self, block: int, relative_to: Vector = ZERO) -> float:
        return length(sub(load(self.sim.blocks["velocity"][block]), relative_to)) / self.sim.size
