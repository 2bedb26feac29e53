"""Aiming a throw by keys: a point that moves over the surfaces, and the swing that would be made at this moment."""

from collections.abc import Iterator, Sequence
from functools import reduce

from ..maths.vector import ZERO, Vector, add, add_scaled, clamp, dot, flat, length, scale, sub, unit
from ..planning import skills
from ..planning.controller import ArmController
from ..planning.faults import Fault
from ..planning.scripts import EFFORT_A_MILLISECOND, Script, Search, Stall, finish
from ..planning.spots import ground_under, surface_under
from ..planning.swings import LOFTS, ON_TARGET, Swing, SwingPlanner
from ..play.zone import Zone, zones_under
from ..sim.clock import TICK, seconds, ticks
from .sway import STIRRING, Sway
from .throttle import Throttle

REPLAN_TICKS = 2  # once a frame
_EFFORT_A_TICK = EFFORT_A_MILLISECOND // 2
_SLOPE, _SLOPE_BASE = 0.1, 0.01  # a surface that rises by more than this share, over so many blocks, is not level
_FIRST_RANGE = 5.2  # blocks beyond the hand
_SHORTER = (1.0, 0.65, 0.3)  # shares of the first aim's distance, until one is in range
_STRIKING_LOFTS = (0.15, 0.04, 0.3)  # flat, to hit a block hard
STRUCK = 1.6  # blocks from the middle of a pile: a flight that ends this near has hit it
_FLATTEST, _HIGHEST, LOFT_RATE = 0.04, 0.9, 0.8  # that the up and down keys can ask for, and their change a second
_OVERREACH = 1.15  # of the servos' speed: the aim goes this far beyond the range, and the arc is seen to fall short
_LESS_SWAY = (1.0, 0.7, 0.4)  # where the whole of it would swing the arm into something
_STUCK, _BUDGE = ticks(0.1), 1e-4  # radians: a wind-up that moves no more in that time has met something


def slopes_at(controller: ArmController, point: Vector) -> bool:
    """Whether the surface at a point is far from level."""
    step = _SLOPE_BASE * controller.block_size
    beside = (surface_under(controller, add(point, way)) for way in ((step, 0.0, 0.0), (0.0, step, 0.0)))
    return any(abs(other[2] - point[2]) > _SLOPE * step for other in beside)


def strikes_at(controller: ArmController, point: Vector, zones: Sequence[Zone]) -> bool:
    """Whether an aim at a point is at a block to be hit. One that is delivered is landed on, as to build a tower."""
    top = surface_under(controller, point)
    under = zones_under(zones, top, seconds(controller.sim.tick))
    return top[2] > ground_under(controller, point)[2] and all(zone.holds_targets or zone.keep_clear for zone in under)


def _first_heading(controller: ArmController) -> Vector:
    """Towards the middle of the nearest bin, or else straight out from the hand."""
    parts: dict[int, list[Vector]] = {}
    for solid in controller.sim.stage.solids:
        if solid.zone is not None:
            parts.setdefault(solid.zone, []).append(flat(sub(solid.box.pose[1], controller.at)))
    way = min((scale(reduce(add, ways), 1.0 / len(ways)) for ways in parts.values()), key=length, default=ZERO)
    return unit(way) if length(way) > controller.block_size else controller.outward()


class Aim:
    def __init__(
        self, controller: ArmController, zones: Sequence[Zone], earlier: Sequence[Vector], steady: bool
    ) -> None:
        """It begins as far from the hand as the last of the `earlier` throws was aimed. A `steady` one has no sway."""
        self.controller, self.zones, self._throws, self._steady = controller, zones, len(earlier), steady
        self._swings, self._throttle = SwingPlanner(controller, travels=False), Throttle()
        self._lift = skills.hurry(controller, self._swings.rise)
        self._began, self._stirred = controller.sim.tick, 0.0
        self._search: Iterator[int] | None = None
        self._loft = 0.0  # that the keys have asked for; 0 leaves the choice to the planner
        first = earlier[-1] if earlier else scale(_first_heading(controller), _FIRST_RANGE * controller.block_size)
        outward = scale(controller.outward(), _FIRST_RANGE * controller.block_size)
        ways = [scale(way, share) for way in (first, outward) for share in _SHORTER]
        points = (add(self._swings.here, way) for way in (*ways, ZERO))
        self.true: Swing | None = next(filter(None, (finish(self._plan(point, 1.0)) for point in points)), None)
        self.point = self.true.aim if self.true else controller.at
        self.replan_ticks = REPLAN_TICKS
        self._shown = self.true, self.sway.offset(self.held)  # the swing and its sway, as of the last frame
        self._swing: Swing | None = None
        self.steered = False
        self._at_limit = False  # the keys are pushing the aim further than it goes

    @property
    def swing(self) -> Swing | None:
        """What the guides show, and what letting go would throw. It is worked out only if someone asks."""
        self._swing = self._swing or self._swayed(*self._shown)
        return self._swing

    @property
    def short(self) -> bool:
        return self._at_limit or bool(self.true and self.true.strain > 1.0)

    @property
    def held(self) -> float:
        """The seconds for which the throw key has been."""
        return self.sway.settling if self._steady else seconds(self.controller.sim.tick - self._began)

    @property
    def sway(self) -> Sway:
        controller, way = self.controller, flat(sub(self.point, self._swings.here))
        planar = bool(controller.rig.plane)
        return Sway(way, controller.block_size, controller.arm.speed_share, self._throws, planar, self._stirred)

    @property
    def strikes(self) -> bool:
        return strikes_at(self.controller, self.point, self.zones)

    def step(self, direction: Vector, share: float) -> None:
        """Move the aim and raise or flatten the arc for a tick, at a share of top speed, while the arm winds up."""
        controller = self.controller
        velocity = self._throttle.step(flat(direction))
        self.steered |= any(direction)
        self.point = add_scaled(self.point, velocity, share * controller.rig.tip_speed * TICK)
        if self.held < self.sway.settling:
            self._stirred = min(self.held, self._stirred + STIRRING * share * length(velocity) * TICK)
        if direction[2] and self.true:
            loft = (self._loft or self.true.form.loft) + direction[2] * share * LOFT_RATE * TICK
            self._loft = clamp(loft, _FLATTEST, _HIGHEST)
        self._think()
        self._wind_up(self.true)
        self._at_limit &= bool(direction[2]) or dot(direction, self.sway.way) > 0.0
        reason = "cannot throw that far from here" if self.true else "no room for a swing"
        controller.report(Fault(controller.rig.link_count + 1, reason) if self.short or not self.true else None)

    def throw(self) -> Script:
        """Make the swing that is shown, as soon as the arm has wound up enough for it, and come back."""
        self._swing = None  # so that it is the same whenever it was last drawn
        assert self.swing
        controller, stall = self.controller, Stall(_STUCK, _BUDGE)
        yield from self._lift
        while not (swing := self._swings.begun_at(self.swing, controller.arm.q)):
            if stall.not_moving(controller.arm.q) or (swing := self._wind_up(self.swing)):
                break
            yield
        yield from skills.throw(controller, swing or self.swing)
        yield from skills.hurry(controller, [self.swing.form.release, self._swings.start])

    def _wind_up(self, swing: Swing | None) -> Swing | None:
        """For a tick. The swing, once the arm is at its start."""
        if not swing or next(self._lift, True) is None:
            return None
        q, start = self.controller.arm.q, swing.path[0]
        there = skills.wind_up(self.controller, start if self._swings.can_get_to(start, q) else self._swings.start)
        return swing if there else None

    def _swayed(self, true: Swing | None, offset: Vector) -> Swing | None:
        if not true or offset == ZERO:
            return true
        swings = (self._swings.strayed(true, scale(offset, share)) for share in _LESS_SWAY)
        return next(filter(None, swings), true)

    def _think(self) -> None:
        """A hard search takes several ticks, so that no frame is late for it."""
        due = self.controller.sim.tick % self.replan_ticks == 0
        self._search, effort = self._search or (self._replan() if due else None), 0
        for piece in self._search or ():
            if (effort := effort + piece) >= _EFFORT_A_TICK:
                break
        else:
            self._search = None
        if self.controller.sim.tick % REPLAN_TICKS:
            self._shown, self._swing = (self.true, self.sway.offset(self.held)), None

    def _replan(self) -> Search[None]:
        """Find the swing for the aim, or bring the aim back into range."""
        point, loft = self.point, self._loft
        if not self.true or (flat(point) == flat(self.true.aim) and loft in (0.0, self.true.form.loft)):
            return
        swing = yield from self._plan(point)
        if not swing:  # slide along the edge of the range
            self._loft = self.true.form.loft * bool(loft)
            inside = add_scaled(point, unit(self.sway.way), -length(flat(sub(point, self.true.aim))))
            swing = (yield from self._plan(inside)) or self.true
            self.point, self._at_limit = swing.aim, True
        self.true = swing

    def _plan(self, point: Vector, most_strain: float = _OVERREACH) -> Search[Swing | None]:
        top, strikes = surface_under(self.controller, point), strikes_at(self.controller, point, self.zones)
        self._swings.lofts = (self._loft,) if self._loft else _STRIKING_LOFTS if strikes else LOFTS
        if not strikes:
            return self._swings.plan(top, ON_TARGET, most_strain)
        middle = (top[2] + ground_under(self.controller, point)[2] - self.controller.block_size) / 2.0
        return self._swings.plan((top[0], top[1], middle), STRUCK, most_strain)
