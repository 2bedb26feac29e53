"""Aiming a throw by keys: a point that moves over the surfaces, and the swing that would hit it."""

from collections.abc import Iterator
from functools import reduce

from ..maths.vector import ZERO, Vector, add, add_scaled, dot, flat, length, scale, sub, unit
from ..planning.controller import ArmController
from ..planning.faults import Fault
from ..planning.scripts import EFFORT_A_MILLISECOND, Search, finish
from ..planning.skills import wind_up
from ..planning.spots import surface_under
from ..planning.swings import Swing, SwingPlanner
from ..sim.clock import TICK
from .throttle import Throttle

_REPLAN_TICKS = 2  # once a frame
_EFFORT_A_TICK = EFFORT_A_MILLISECOND // 2
_SLOPE, _SLOPE_BASE = 0.1, 0.01  # a surface that rises by more than this share, over so many blocks, is not level
_FIRST_RANGES = (4.6, 3.0, 1.5, 0.0)  # blocks beyond the hand


def slopes_at(controller: ArmController, point: Vector) -> bool:
    """Whether the surface at a point is far from level."""
    step = _SLOPE_BASE * controller.block_size
    beside = (surface_under(controller, add(point, way)) for way in ((step, 0.0, 0.0), (0.0, step, 0.0)))
    return any(abs(other[2] - point[2]) > _SLOPE * step for other in beside)


def _first_heading(controller: ArmController) -> Vector:
    """Towards the middle of the nearest bin, or else straight out from the hand."""
    parts: dict[int, list[Vector]] = {}
    for solid in controller.sim.stage.solids:
        if solid.zone is not None:
            parts.setdefault(solid.zone, []).append(flat(sub(solid.box.pose[1], controller.at)))
    way = min((scale(reduce(add, ways), 1.0 / len(ways)) for ways in parts.values()), key=length, default=ZERO)
    return unit(way) if length(way) > controller.block_size else controller.outward()


class Aim:
    def __init__(self, controller: ArmController, last: Vector | None, height: float) -> None:
        """It starts at the `last` throw's aim if that is in range, or else towards a bin, or straight out."""
        self.controller, self._swings, self._throttle = controller, SwingPlanner(controller), Throttle()
        self.height = height  # to come back to after the throw
        firsts = [add_scaled(controller.at, _first_heading(controller), _FIRST_RANGES[0] * controller.block_size)]
        firsts += [
            add_scaled(controller.at, controller.outward(), blocks * controller.block_size) for blocks in _FIRST_RANGES
        ]
        plans = (
            finish(self._swings.plan(surface_under(controller, point))) for point in ([last] if last else []) + firsts
        )
        self.swing: Swing | None = next(filter(None, plans), None)
        self.point = self.swing.aim if self.swing else controller.at
        self._fault = None if self.swing else self._refusal("no room for a swing")
        self._search: Iterator[int] | None = None

    def step(self, direction: Vector, share: float) -> None:
        """Move the aim for a tick, at a share of its top speed, while the arm winds up."""
        controller = self.controller
        velocity = self._throttle.step(flat(direction))
        self.point = add_scaled(self.point, velocity, share * controller.rig.tip_speed * TICK)
        self._think()
        if self.swing and (self.swing.on_the_spot or velocity == ZERO):
            wind_up(controller, self.swing)
        else:  # an aim that only passes behind a wall must not send the arm lunging for another place to throw from
            controller.stop()
        if self.swing and dot(direction, controller.outward(self.point)) <= 0.0:
            self._fault = None
        controller.report(self._fault)

    def settle(self) -> None:
        """Bring the swing up to date with the aim at once."""
        finish(self._replan())
        self._search = None

    def _think(self) -> None:
        """A hard search takes several ticks, so that no frame is late for it."""
        if not self._search and self.controller.sim.tick % _REPLAN_TICKS:
            return
        self._search, effort = self._search or self._replan(), 0
        for piece in self._search:
            effort += piece
            if effort >= _EFFORT_A_TICK:
                return
        self._search = None

    def _replan(self) -> Search[None]:
        """Find the swing for the aim, or bring the aim back into range."""
        controller, point = self.controller, self.point
        if not self.swing or flat(point) == flat(self.swing.aim):
            return
        swing = yield from self._swings.plan(surface_under(controller, point))
        if not swing:  # slide along the edge of the range
            inside = add_scaled(point, controller.outward(point), -length(flat(sub(point, self.swing.aim))))
            swing = (yield from self._swings.plan(surface_under(controller, inside))) or self.swing
            self.point, self._fault = swing.aim, self._refusal("cannot throw any further")
        self.swing = swing

    def _refusal(self, reason: str) -> Fault:
        return Fault(self.controller.rig.link_count + 1, reason)
