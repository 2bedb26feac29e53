"""A demonstration: a macro or the autopilot wins a level, and what it does is written down as a route for keys."""

from collections.abc import Iterator
from random import Random
from typing import Any

from msgspec.structs import replace

from ..control.command_source import CommandSource
from ..errors import Refusal
from ..macros.macro_file import Macro
from ..macros.program import ProgramRun
from ..maths.vector import DOWN, Array, Vector, cross, flat, length, load, sub
from ..physics.bodies import LOOSE
from ..planning.controller import ArmController, Throwing
from ..planning.placements import footprint
from ..planning.predictor import ANY_TIME, Predictor
from ..planning.scripts import finish
from ..planning.spots import surface_under
from ..planning.swings import SwingPlanner
from ..planning.task_planner import TaskPlanner
from ..planning.throws import BY_KEYS, PointThrow
from ..play.level import Level
from ..play.run import Run
from ..play.zone import zones_under
from ..sim.clock import seconds, ticks
from ..sim.gripping import THROWN_SPEED
from ..sim.reach import grip_at
from ..sim.snapshot import Event, Happening
from . import carry_out
from .autopilot import Autopilot
from .budget import Budget
from .imitation import clockwork
from .key_route import KeyRoute, Leg, Point, to_mm
from .player import ModelledPlayer
from .pursuit import STRAY, corners
from .strategy import Strategy

_IDLE = ticks(0.3)  # an arm that is still for this long is waiting
_STILL = 1e-5  # radians a tick
_OTHER_LOFT = 0.08  # a smaller difference is not worth a key
# Blocks:
_STRAIGHT = 0.06  # from a line
_ASSIST = 1.2  # the last stretch onto a block or a support, which the grip key makes
_LAST_STRETCH = 2.5  # a wait before no more than this is a wait to let go, not to pass something
_RISE = 2.5  # above the floor: a throw by keys lifts its block this high by itself
_DROPPED = 0.6  # above its support
_ON_TOP = 0.45  # aside from the block below
_MOVING, _FLYING = 0.3, 3.5  # a second


class _Demonstrator(Autopilot):
    """It takes only the ways and the throws that keys could."""

    room, delay, thrower = ModelledPlayer.room, 0.6, BY_KEYS


def by_macro(level: Level, macro: Macro) -> KeyRoute:
    """Raises a Refusal if it does not win."""
    program = ProgramRun(level, macro)
    route = _Observer(program.run, program.command_source).watch(program.ticks())
    if program.run.won_at is None:
        raise Refusal(program.refusal or "it does not win the level")
    return route


def by_planner(level: Level, boldness: float, budget: Budget) -> KeyRoute:
    """Empty if it does not win. `boldness` is the chance of throwing a block that could be carried."""
    run = Run(level)
    autopilot = _Demonstrator(CommandSource(run.sim, zones=level.zones))
    script = Strategy(run, autopilot, Random(0), boldness).play()
    route = _Observer(run, autopilot.command_source).watch(carry_out(run, autopilot, script, budget))
    return [] if run.won_at is None else route


class _Trail:
    """What one arm has done since its last leg."""

    def __init__(self, controller: ArmController, number: int) -> None:
        self.controller, self.number = controller, number
        self.path, self.moved_at, self.holding = [controller.arm.q], 0, controller.arm.holding
        self.fall = 0.0  # of its block, if it were let go
        self.throwing: Throwing | None = None
        self.throw: Leg | None = None  # planned as that throw began


class _Observer:
    def __init__(self, run: Run, source: CommandSource) -> None:
        self.run, self.sim, self.legs = run, run.sim, list[Leg]()
        self.trails = [_Trail(controller, number) for number, controller in enumerate(source.controllers, 1)]
        self._gripped_at = 0
        self._flying: dict[int, tuple[int, int]] = {}  # by block: its leg's index, and when the gripper last worked
        self._velocities = self.sim.blocks["velocity"].copy()  # a tick ago

    def watch(self, steps: Iterator[None]) -> KeyRoute:
        seen = 0
        for _ in steps:
            if self.run.tick > seen:
                seen = self.run.tick
                for trail in self.trails:
                    self._follow(trail)
                for event in self.run.snapshot.events:
                    self._note(event)
                self._velocities[:] = self.sim.blocks["velocity"]
        for trail in self.trails:
            self._end_move(trail)
        while self.legs and self.legs[-1].do == "move" and not self.legs[-1].via:
            self.legs.pop()
        return self.legs

    def _follow(self, trail: _Trail) -> None:
        controller, now = trail.controller, self.run.tick
        if controller.throwing is not trail.throwing:
            trail.throwing = controller.throwing
            trail.throw = self._throw(trail, trail.throwing) if trail.throwing and controller.arm.hold else None
        if trail.throwing:
            trail.path, trail.moved_at = [controller.arm.q], now
        elif controller.rig.arm.apart(controller.arm.q, trail.path[-1]) > _STILL:
            if now - max(each.moved_at for each in self.trails) >= _IDLE:
                self._note_wait(trail)
            trail.path.append(controller.arm.q)
            trail.moved_at = now
        elif now - trail.moved_at == _IDLE:
            self._end_move(trail)
        elif controller.arm.hold:
            trail.fall = self.sim.position(controller.arm.slot)[2] - footprint(controller)[1][2]

    def _end_move(self, trail: _Trail) -> None:
        if len(via := self._via(trail, trail.path)) > 0:
            self.legs.append(Leg(do="move", arm=trail.number, via=via))
        trail.path = trail.path[-1:]

    def _note_wait(self, trail: _Trail) -> None:
        last = self.legs[-1] if self.legs else None
        leg = self.legs.pop() if last and (last.do, last.arm) == ("move", trail.number) else None
        self.legs.append(replace(leg or Leg(do="move", arm=trail.number), **self._gate(self._gripped_at)))

    def _gate(self, since: int) -> dict[str, Any]:
        now = self.run.tick
        return {"due": round(seconds(now), 2), "after": None if clockwork(self.sim) else round(seconds(now - since), 2)}

    def _note(self, event: Event) -> None:
        if event.kind in (Happening.IMPACT, Happening.GRAB) and event.block in self._flying:
            self._note_landing(event, *self._flying.pop(event.block))
        if event.kind not in (Happening.GRAB, Happening.RELEASE, Happening.MISS):
            return
        nearest = min(self.trails, key=lambda trail: length(sub(trail.controller.at, event.at)))
        holders = (t for t in self.trails if event.block in (t.holding, t.controller.arm.holding))
        trail = nearest if event.kind is Happening.MISS else next(holders, nearest)
        if event.kind is Happening.MISS:
            self.legs.append(Leg(do="close", arm=trail.number, via=self._via(trail, trail.path)))
        elif event.kind is Happening.GRAB:
            self._note_grab(trail, event)
        else:
            self._note_release(trail, event)
        trail.path, trail.moved_at, trail.holding = trail.path[-1:], self.run.tick, trail.controller.arm.holding
        self._gripped_at = self.run.tick

    def _note_grab(self, trail: _Trail, event: Event) -> None:
        controller, velocity = trail.controller, load(self._velocities[event.block])
        speed = length(velocity) / controller.block_size
        caught = speed > _FLYING and velocity[2] != 0.0
        path = trail.path if caught else _short_of(controller, trail.path, controller.arm.grip[0][2])
        via, at = self._via(trail, path), to_mm(self.sim.position(event.block))
        if speed > _MOVING and (before := self._take_last_move(trail)):  # the block's coming is its own signal
            via = before.via + via
        via = via or [self._point(controller, path[-1])]
        do: Any = "catch" if caught else "grab"
        self.legs.append(Leg(do=do, arm=trail.number, block=event.block + 1, at=at, via=via))

    def _note_release(self, trail: _Trail, event: Event) -> None:
        controller, at = trail.controller, self.sim.position(event.block)
        waited = self.run.tick - max(each.moved_at for each in self.trails) >= _IDLE
        thrown = trail.throw or event.speed > THROWN_SPEED * controller.block_size
        if thrown:
            leg = trail.throw or Leg(do="throw", arm=trail.number, via=self._via(trail, trail.path))
        elif trail.fall > _DROPPED * controller.block_size:
            leg = Leg(do="drop", arm=trail.number, via=self._via(trail, trail.path), **self._anchored(at, event.block))
        else:
            via = self._via(trail, _short_of(controller, trail.path, DOWN))
            leg = Leg(do="put", arm=trail.number, via=via, **self._anchored(at, event.block))
        if before := self._take_last_move(trail):
            leg, waited = replace(leg, via=before.via + leg.via), waited or before.due is not None
        if not (thrown or leg.via):
            leg = replace(leg, via=[self._point(controller, trail.path[0])])
        if waited or leg.zone:
            leg = replace(leg, **self._gate(self._gripped_at))
        if thrown:
            self._flying[event.block] = len(self.legs), self._gripped_at
        self.legs.append(leg)

    def _note_landing(self, event: Event, index: int, since: int) -> None:
        """A throw is timed by its landing, and aimed there unless it had an aim."""
        leg = self.legs[index]
        aim = event.at if leg.at is None else (leg.at[0] / 1000, leg.at[1] / 1000, event.at[2])
        leg = replace(leg, **self._anchored(aim, None))
        self.legs[index] = replace(leg, **self._gate(since)) if leg.zone or leg.due is not None else leg

    def _take_last_move(self, trail: _Trail) -> Leg | None:
        """Removes the move that brought the arm to about here, if that is the last leg."""
        controller, last = trail.controller, self.legs[-1] if self.legs else None
        way = length(sub(grip_at(controller.arm, trail.path[0])[1], controller.at))
        if last and (last.do, last.arm) == ("move", trail.number) and way < _LAST_STRETCH * controller.block_size:
            return self.legs.pop()
        return None

    def _anchored(self, at: Vector, block: int | None) -> dict[str, Any]:
        """Where a block goes: with a moving zone, or from the block that it is put on."""
        sim, zones, now = self.sim, self.run.level.zones, seconds(self.run.tick)
        for zone in zones_under((zone for zone in zones if zone.shuttle), at, now):
            assert zone.shuttle
            return {"at": to_mm(sub(at, zone.shuttle.offset(now))), "zone": zones.index(zone) + 1}
        loose = (other for other in range(len(sim.blocks)) if other != block and sim.blocks["kind"][other] == LOOSE)
        ways = {other: sub(at, sim.position(other)) for other in loose} if block is not None else {}
        below = [other for other, way in ways.items() if way[2] > _ON_TOP * sim.size > length(flat(way))]
        if (support := min(below, key=lambda other: ways[other][2], default=None)) is not None:
            return {"at": to_mm(ways[support]), "on": support + 1}
        return {"at": to_mm(at)}

    def _throw(self, trail: _Trail, throwing: Throwing) -> Leg:
        """By keys a throw leaves from where the hand is, so it may have to be made from somewhere else."""
        controller, aim = trail.controller, surface_under(trail.controller, throwing.aim)
        path, swing = trail.path, None
        for stance in (trail.path[-1], throwing.release):
            swing = finish(SwingPlanner(controller, start=stance, travels=False).plan(aim))
            near = length(flat(sub(grip_at(controller.arm, stance)[1], grip_at(controller.arm, throwing.release)[1])))
            if swing and near < _ASSIST * controller.block_size:
                path = [*path, stance]
                break
        else:
            planner = TaskPlanner(Predictor(self.sim), ModelledPlayer.room, Random(0))
            if toss := finish(PointThrow(planner, controller, lambda _: aim, BY_KEYS).plan([ANY_TIME])):
                path, swing = path + toss.route.path, toss.swing
        points, size = [grip_at(controller.arm, q)[1] for q in path], controller.block_size
        if all(length(flat(sub(at, points[0]))) < _ON_TOP * size and at[2] < _RISE * size for at in points):
            path = path[:1]
        loft = round(throwing.loft, 2) if swing and abs(swing.form.loft - throwing.loft) > _OTHER_LOFT else None
        return Leg(do="throw", arm=trail.number, at=to_mm(aim), loft=loft, via=self._via(trail, path))

    def _via(self, trail: _Trail, path: list[Array]) -> list[Point]:
        """The corners of a path after its start. None if it goes nowhere."""
        controller = trail.controller
        poses = [grip_at(controller.arm, q) for q in path]
        kept = corners(poses, STRAY * controller.block_size, True) if len(path) > 1 else []
        if len(kept) == 2 and controller.rig.arm.apart(path[0], path[-1]) < _STRAIGHT / 10:
            return []
        return [self._point(controller, path[index]) for index in kept[1:]]

    @staticmethod
    def _point(controller: ArmController, q: Array) -> Point:
        return Point(to_mm(grip_at(controller.arm, q)[1]), [round(value, 3) for value in q.tolist()])


def _short_of(controller: ArmController, path: list[Array], direction: Vector) -> list[Array]:
    """A path without its last stretch in one direction."""
    arm, size = controller.arm, controller.block_size
    end, count = grip_at(arm, path[-1])[1], len(path)
    while count > 1:
        way = sub(end, grip_at(arm, path[count - 2])[1])
        if length(way) > _ASSIST * size or length(cross(way, direction)) > _STRAIGHT * size:
            break
        count -= 1
    return path[:count]
