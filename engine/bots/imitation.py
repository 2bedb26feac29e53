"""The modelled player goes through a route that it knows by heart. It plans nothing, so a try is cheap."""

from collections.abc import Callable, Sequence
from math import inf, sqrt

import numpy as np

from ..arms.geometry import metres
from ..arms.tolerances import ALIGNED
from ..control.actions import NOTHING, Action, Mode
from ..control.arm_keys import FAST
from ..control.grip_key import CATCH_TICKS, grab_haste, incoming_block
from ..errors import Refusal
from ..maths.vector import DOWN, ZERO, Array, Vector, add, add_scaled, cross, dot, flat, length, load, sub
from ..physics.bodies import LOOSE
from ..planning.grasps import block_box, grip_point, target_block
from ..planning.predictor import next_time
from ..planning.scripts import Script
from ..sim.clock import seconds, ticks
from ..sim.reach import can_grab, grip_at
from ..sim.simulation import Simulation
from ..sim.stage import Shuttle
from .key_presser import CLEAN, FRAME, USUALLY_LATE
from .key_route import RELEASES, KeyRoute, Leg, Point
from .player import ON_TARGET, OVER_A_BLOCK, OVER_A_SPOT, ModelledPlayer
from .pursuit import Pursuit
from .throwing import release_time

_GRACE = ticks(0.15)  # a moment that it has missed by less than this is still taken
_LONGEST_ASSIST, _LONGEST_WAIT = ticks(4), ticks(20)  # the second is for a block to come
_MODE_CHANGE = ticks(0.15)
_SWUNG = 0.2  # radians from the end of a swing, where tip mode takes over
_LEAD = 0.15  # seconds: it makes for where a moving block will be this much later
# Blocks:
_LIT = 0.8  # aside from the end of its way, where it will take a block that lights up
_MOVING = 0.3  # a second
_IN_FLIGHT = 3.0  # from where a catch was shown, that it will go to make it


def clockwork(sim: Simulation) -> Shuttle | None:
    """The slowest of the things that keep going to and fro by themselves."""
    return max((each for each in sim.stage.shuttles if each.plate is None), key=lambda each: each.period, default=None)


class Imitation:
    def __init__(self, player: ModelledPlayer) -> None:
        self.player, self.keys, self.sim, self.source = player, player.keys, player.sim, player.command_source
        self._gripped_at = 0
        self.starts: list[int] = []  # the tick at which each leg began

    def play(self, route: KeyRoute, latest: Sequence[float] = ()) -> Script:
        """Raises a Refusal when it cannot go on, or begins a leg after its `latest` tick."""
        for index, leg in enumerate(route):
            self.starts.append(self.sim.tick)
            if index < len(latest) and self.sim.tick > latest[index]:
                raise Refusal("was too slow")
            if leg.do == "move" and not leg.via and leg.due is None and leg.after is None:
                continue
            yield from self._get_ready(leg)
            if (leg.do in RELEASES) != bool(self.player.controller.arm.hold) and leg.do != "move":
                raise Refusal("missed a grab" if leg.do in RELEASES else "could not let a block go")
            if leg.do in ("grab", "catch"):
                yield from self._take(leg)
            elif leg.do == "throw":
                yield from self._throw(leg)
            elif leg.do in RELEASES:
                yield from self._release(leg)
            else:
                yield from self._go(leg, OVER_A_SPOT)
                yield from self._wait(leg, 0)
                yield from self._in_joint_mode() if leg.do == "close" else ()
        yield from self.keys.hold(NOTHING, 1)

    def _get_ready(self, leg: Leg) -> Script:
        """Hands off until the arm has done what it was asked. A move key then cuts a follow-through short."""
        keys, style = self.keys, self.player.style
        yield from self.player.use(leg.arm - 1, style.lag)
        arm_keys, patience, waited = self.source.arm_keys, self.sim.tick + _LONGEST_ASSIST, False
        while arm_keys.script and not arm_keys.following_through:
            yield from keys.hold(NOTHING, 1)
            self._gripped_at, waited = self.sim.tick, True
            if self.sim.tick > patience:
                raise Refusal("lost a block that it was after")
        if keys.begun:
            yield from keys.hold(NOTHING, ticks(max(0.0, style.lag * waited + keys.scatter(style.timing))))
            yield from keys.pause(style.thought)

    def _go(
        self,
        leg: Leg,
        slack: float,
        end: Callable[[Vector], Vector] | None = None,
        until: Callable[[Pursuit], bool] | None = None,
    ) -> Script:
        """Along the leg's points. `end` moves the last of them, and `until` says when to act without stopping."""
        player, points = self.player, leg.via
        for index in [index for index, point in enumerate(points) if point.swing][:1]:
            yield from self._steer(leg, points[:index], OVER_A_BLOCK, None, lambda pursuit: pursuit.within(_LIT))
            yield from player.by_joints([self._swung(points[index])], _SWUNG)
            points = points[min(index + 1, len(points) - 1) :]
        if points and player.changes_branch(path := [np.array(point.joints) for point in points]):
            yield from player.by_joints(path)
            points = points[-1:]
        yield from self._steer(leg, points, leg.slack or slack, end, until)

    def _swung(self, point: Point) -> Array:
        """The joints that a swing turns: the base, unless the arm lives in one plane."""
        return np.array(point.joints if self.player.controller.rig.plane else point.joints[:1])

    def _steer(
        self,
        leg: Leg,
        points: list[Point],
        slack: float,
        end: Callable[[Vector], Vector] | None,
        until: Callable[[Pursuit], bool] | None,
    ) -> Script:
        if points:
            arm, error = self.player.controller.arm, self.player.misjudgement()
            poses = [arm.grip, *((grip_at(arm, np.array(point.joints))[0], metres(point.at)) for point in points)]
            roll = leg.roll and leg.do not in ("grab", "catch")
            pursuit = Pursuit(self.source, self.keys.yaw, poses, slack, roll, leg.cut)
            pursuit.end = lambda: add(end(poses[-1][1]) if end else poses[-1][1], error)
            yield from self.keys.close(pursuit.gaps, until=(lambda: until(pursuit)) if until else None)

    def _take(self, leg: Leg) -> Script:
        assert leg.block
        controller, block, patience = self.player.controller, leg.block - 1, self.sim.tick + _LONGEST_WAIT
        if block >= len(self.sim.blocks) or leg.at is None:
            raise Refusal(f"has no block {leg.block} to take")
        shown = metres(leg.at)

        def end(point: Vector) -> Vector:
            return add(point, sub(self._meeting(leg, block, shown), shown))

        def lit() -> bool:
            if leg.do == "catch" and incoming_block(controller) == block:
                return True
            return target_block(controller) == block and in_reach()

        def in_reach() -> bool:
            at = self.sim.position(block)
            return length(sub(at, shown)) < _LIT * controller.block_size or can_grab(controller.arm, at)

        def arriving(pursuit: Pursuit) -> bool:
            hurried = leg.haste or self._speed(block) > _MOVING
            return hurried and pursuit.within(_LIT, controller.arm.grip[0][2]) and lit()

        yield from self._go(leg, OVER_A_BLOCK, end, arriving)
        tries = 0
        while not lit():
            in_place = self.sim.blocks["kind"][block] == LOOSE and self._speed(block) < _MOVING
            tries += in_place and in_reach() and leg.do == "grab"
            if self.sim.tick > patience or tries > 2:
                raise Refusal(f"could not get at block {leg.block}")
            yield from self._steer(leg, leg.via[-1:], OVER_A_SPOT, end, arriving)
            yield from () if lit() else self.keys.hold(NOTHING, FRAME)
        if leg.snatch and dot(controller.axes[2], DOWN) > ALIGNED:
            yield from self._dive(block)
        self.player.judge_throws_of(block)
        yield from self._press(leg)
        for _ in range(CATCH_TICKS * (leg.do == "catch")):
            if controller.arm.hold:
                break
            yield from self.keys.hold(NOTHING, 1)

    def _meeting(self, leg: Leg, block: int, shown: Vector) -> Vector:
        """Where to meet a block: where it was shown to be, if it has yet to get there."""
        body, controller = self.sim.blocks[block], self.player.controller
        at, velocity = self.sim.position(block), load(body["velocity"])
        if body["kind"] != LOOSE:
            return shown
        if leg.do == "catch":
            there = add_scaled(at, velocity, self._fall_time(at[2] - shown[2], velocity[2]))
            near = velocity[2] and length(flat(sub(there, shown))) < _IN_FLIGHT * controller.block_size
            return (there[0], there[1], shown[2]) if near else shown
        coming = self._speed(block) > _MOVING and dot(sub(shown, at), velocity) > 0.0 and not leg.chase
        ahead = add_scaled(at, flat(velocity), _LEAD)
        strayed = length(sub(at, shown)) > _LIT * controller.block_size
        return shown if coming or (strayed and not leg.chase and not can_grab(controller.arm, at)) else ahead

    def _dive(self, block: int) -> Script:
        """Bring the gripper in by keys until the grip key would snatch."""
        controller = self.player.controller
        poses = [controller.arm.grip, controller.arm.grip]
        pursuit = Pursuit(self.source, self.keys.yaw, poses, OVER_A_SPOT, False, inf)
        pursuit.end = lambda: grip_point(controller.rig, block_box(self.sim.blocks, block), DOWN)
        yield from self.keys.close(pursuit.gaps, until=lambda: grab_haste(controller, block) > 1.0)

    def _release(self, leg: Leg) -> Script:
        controller, style = self.player.controller, self.player.style
        flings, gated = leg.do == "fling", leg.due is not None or leg.after is not None
        held = controller.arm.holding

        def way(when: float) -> Vector:
            return sub(self._target(leg, when), self.sim.position(held))

        def descent() -> float:
            height = -way(0.0)[2]
            return max(0.0, height) / controller.speed if leg.do == "put" else self._fall_time(height, 0.0)

        def end(point: Vector) -> Vector:
            when = leg.due if leg.due is not None else seconds(self.sim.tick) + descent() + _LEAD
            x, y, _ = add(controller.at, way(when))
            return x, y, point[2]

        def would_land() -> bool:
            velocity, share = controller.velocity, self.sim.stage.throw_share
            flight = self._fall_time(-way(0.0)[2], share * velocity[2])
            ahead = share * flight + USUALLY_LATE * style.timing + seconds(FRAME)
            short = flat(add_scaled(way(seconds(self.sim.tick) + flight), velocity, -ahead))
            aside = length(cross(short, flat(velocity))) / (length(flat(velocity)) + 1e-9)
            fast = length(velocity) > FAST * controller.speed
            return fast and dot(short, velocity) <= 0.0 and aside < (leg.slack or _LIT) * controller.block_size

        def arriving(pursuit: Pursuit) -> bool:
            if flings:
                return pursuit.on_last_leg and would_land()
            return leg.haste and not gated and pursuit.within(leg.slack or OVER_A_SPOT, DOWN)

        if flings and leg.via and leg.via[-1].swing:  # in joint mode, the grip key lets go in mid-swing
            yield from self._steer(leg, leg.via[:-1], OVER_A_BLOCK, None, lambda pursuit: pursuit.within(_LIT))
            yield from self.player.turn_joints([self._swung(leg.via[-1])], _SWUNG, would_land)
            yield from self._press(leg)
            yield from self.player.enter(Mode.TIP)
            return
        yield from self._go(leg, OVER_A_SPOT, end if leg.at else None, arriving)
        if not controller.arm.hold:
            raise Refusal("dropped a block")
        yield from self._wait(leg, ticks(descent()) if leg.do == "put" else _MODE_CHANGE // 2)
        yield from self._in_joint_mode() if leg.do == "drop" else self._press(leg)

    def _throw(self, leg: Leg) -> Script:
        player, keys, style = self.player, self.keys, self.player.style
        yield from self._go(leg, OVER_A_BLOCK, None, lambda pursuit: leg.haste and pursuit.within(OVER_A_BLOCK))
        yield from keys.hold(Action.THROW, 1)
        aim, nerve = self.source.arm_keys.aim, inf if leg.haste and style.nerve else min(style.nerve, CLEAN.nerve)
        if not (aim and aim.true):
            raise Refusal("had no room to throw")
        if leg.hold is not None:
            yield from keys.hold(Action.THROW, ticks(leg.hold + keys.scatter(style.timing)))
            player.note_throw()
        else:
            yield from keys.pause(style.lag + style.thought, Action.THROW)
            due = self._gate(leg, aim.true.ticks) + aim.true.ticks
            for _ in range(1 + bool(leg.zone)):  # the first aim takes time, in which a zone moves on
                steering = length(flat(sub(self._target(leg, seconds(due)), aim.point))) / aim.controller.rig.tip_speed
                wait = release_time(aim, 2 * style.timing, nerve, delay=steering) - aim.held
                due = max(due, self.sim.tick + ticks(wait) + aim.true.ticks)
                point = self._target(leg, seconds(due) if leg.due is None else leg.due)
                yield from player.steer_aim(point, leg.slack or ON_TARGET, leg.loft)
            yield from player.release_after(self._gate(leg, aim.true.ticks), nerve)
        yield from keys.hold(NOTHING, 1)

    def _target(self, leg: Leg, when: float) -> Vector:
        """Where the leg's block should land, at a time in seconds."""
        zones, at = self.source.arm_keys.zones, metres(leg.at or ZERO)
        if leg.on and leg.on <= len(self.sim.blocks):
            return add(at, self.sim.position(leg.on - 1))
        shuttle = zones[leg.zone - 1].shuttle if leg.zone and leg.zone <= len(zones) else None
        return add(at, shuttle.offset(when)) if shuttle else at

    def _gate(self, leg: Leg, lead: int) -> int:
        """The first tick at which to begin what takes `lead` ticks, and must end when the leg is due."""
        tick = max(self.sim.tick, self._gripped_at + ticks(leg.after or 0.0) - lead)
        if leg.due is None:
            return tick
        zones, due = self.source.arm_keys.zones, ticks(leg.due) - lead
        if leg.zone and leg.zone <= len(zones) and (shuttle := zones[leg.zone - 1].shuttle):
            due %= max(1, ticks(shuttle.period))
        else:
            shuttle = clockwork(self.sim)
        return max(tick, next_time(shuttle, due + _GRACE, tick) - _GRACE)

    def _wait(self, leg: Leg, lead: int) -> Script:
        if (left := self._gate(leg, lead) - self.sim.tick) > 0:
            yield from self.keys.hold(NOTHING, left + ticks(self.keys.scatter(2 * self.player.style.timing)))

    def _press(self, leg: Leg) -> Script:
        """The grip key. A block flies on only if a move key is still down."""
        yield from self.keys.press(Action.GRIP, keeping=leg.do == "fling")
        self._gripped_at = self.sim.tick

    def _in_joint_mode(self) -> Script:
        """There the grip key works the gripper where it is, with no assist."""
        yield from self.player.enter(Mode.JOINT)
        yield from self.keys.tap(Action.GRIP)
        self._gripped_at = self.sim.tick
        yield from self.player.enter(Mode.TIP)

    def _speed(self, block: int) -> float:
        """In blocks a second."""
        return length(load(self.sim.blocks["velocity"][block])) / self.player.controller.block_size

    def _fall_time(self, height: float, rising: float) -> float:
        gravity = self.sim.stage.material.gravity
        return max(0.0, rising + sqrt(max(0.0, rising * rising + 2.0 * gravity * height))) / gravity
