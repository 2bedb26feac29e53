"""Choosing a throw: where to stand and where to aim, so that the block comes to rest in a zone."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from ..control.aim import surface_under
from ..maths.pose import Pose, apply, compose
from ..maths.rotation import about_z, rotate
from ..maths.vector import UP, Array, Vector, add, add_scaled, capped, flat, length, load, scale, sub
from ..physics.bodies import ABSENT, DRIVEN, LOOSE, copied, place
from ..physics.world import World
from ..planning.controller import ArmController
from ..planning.throw import Swing, Thrower
from ..play.goals.toss import WIDTHS as TOSS_WIDTHS
from ..play.zone import Zone, outside
from ..sim.clock import TICK, seconds, ticks
from ..sim.gripper import release_motion
from ..sim.reach import grip_at
from .outlook import Outlook, moments
from .routes import Route, find_route
from .sketch import TIGHT, Sketch

_ROLL_SECONDS = 1.2  # that a block is watched for after it lands
_NOTICE_SECONDS = 3.0  # to aim by keys, and for the flight
_CORRECTIONS = 3
_MOST_TRIALS = 60  # throws imagined in all


class Toss(NamedTuple):
    route: Route  # to where the arm stands before it winds up
    swing: Swing
    due: int  # the tick at which the block should land, if the zone moves


class Range:
    """Throws of the held block into one zone. With `strict`, only those that the referee counts as a toss."""

    def __init__(self, controller: ArmController, outlook: Outlook, zone: Zone, strict: bool) -> None:
        assert controller.arm.hold
        self.controller, self.outlook, self.zone, self.strict, self.hold = (
            controller,
            outlook,
            zone,
            strict,
            controller.arm.hold,
        )
        self.width = controller.sim.stage.blocks[self.hold.block].box.width
        self._trials = 0

    def choose(self, lofts: list[tuple[float, ...]], room: float, dice: Random, afresh: bool) -> Toss | None:
        """`lofts` are the arcs on offer. Starting `afresh`, it does not begin with the handiest place."""
        controller = self.controller
        if self._hopeless():
            return None
        for due in moments(self.zone.shuttle, controller.sim.tick + ticks(_NOTICE_SECONDS)):
            sketch, pose = Sketch(controller, self.outlook.bodies(due), self.hold), self.zone.pose_at(seconds(due))
            self._trials = 0
            for stance, arcs in product(self._stances(sketch, pose[1], dice, afresh), lofts):
                swing = self._aimed(sketch, Thrower(controller, arcs, stance), pose, due, dice if afresh else None)
                if swing:
                    stance = stance if sketch.join(stance, swing.path[0], TIGHT) else swing.path[0]
                    if stance is controller.arm.q:
                        return Toss(Route([stance], 0), swing, due)
                    if route := find_route(sketch, controller.arm.q, stance, room, dice):
                        return Toss(route, swing, due)
                    self._trials += _MOST_TRIALS // 3  # a search that fails is slow, and the block may be boxed in
                if self._trials > _MOST_TRIALS:
                    break
        return None

    def counts(self, swing: Swing, due: int) -> bool:
        """Whether a swing gets to its aim or to the zone, and lets go far enough away."""
        zone, (points, flying) = self.zone, swing.flight
        far = outside(zone, zone.pose_at(seconds(due) - flying), points[0]) > 1.02 * TOSS_WIDTHS * self.width
        arrives = swing.clear or bool(zone.shuttle) or not outside(zone, zone.pose, points[-1])
        return arrives and (far or not self.strict)

    def _hopeless(self) -> bool:
        """Whether the zone is out of range even of every joint swinging the whole arm at full speed."""
        model, stage, (_, hub) = self.controller.rig.arm, self.controller.sim.stage, self.controller.rig.base
        speed = stage.throw_share * model.reach * len(model.speeds) * float((model.speeds / model.scales).max())
        furthest = speed * speed / stage.material.gravity + 2.0 * model.reach + hub[2]
        return not self.zone.shuttle and outside(self.zone, self.zone.pose, hub) > furthest

    def _stances(self, sketch: Sketch, target: Vector, dice: Random, afresh: bool) -> list[Array]:
        controller, (axes, at) = self.controller, self.controller.arm.grip
        hub, reach, size = flat(controller.rig.base[1]), sketch.hull.reach, controller.block_size
        points = [add_scaled(at, UP, lift * size) for lift in (1.0, 2.5)]
        for side, height, radius in product((0.0, 0.8, -0.8, 1.6, -1.6), (2.2, 4.0, 6.5), (0.45, 0.3, 0.65, 0.85)):
            if not (side and controller.rig.plane):
                spoke = rotate(about_z(side), controller.outward(target))
                points.append(add_scaled(add_scaled(hub, spoke, radius * reach), UP, height * size))
        stances = [controller.arm.q] if sketch.is_free(controller.arm.q, 0.1) else []
        for point in points:
            goal = axes if axes[2][2] < -0.9 else controller.rig.hanging, point
            q = next(sketch.poses(controller.arm.q, goal, twist=False))
            if sketch.is_at(q, goal, 0.3, twist=False) and sketch.is_free(q, 0.1):
                stances.append(q)
        if controller.rig.plane:  # among shelves, any gap may be the only one
            stances += [q for q in (sketch.anywhere(dice) for _ in range(30)) if sketch.is_free(q, 0.1)]
        return sorted(stances, key=lambda _: dice.random()) if afresh else stances

    def _aimed(self, sketch: Sketch, thrower: Thrower, pose: Pose, due: int, dice: Random | None) -> Swing | None:
        """Throw in the imagination, see where the block stops, and correct the aim."""
        aim, there = self._gap(sketch, pose, dice), list(self._inside(sketch.bodies, pose, 0.0))
        thrower.bodies = copied(sketch.bodies)
        thrower.bodies["kind"][there] = ABSENT  # landing on them is no miss
        for _ in range(_CORRECTIONS):
            self._trials += 1
            swing = thrower.plan(aim)
            if not swing or not self.counts(swing, due):
                return None
            after = self._outcome(sketch.bodies, swing)
            gained = len(list(self._inside(after, pose, 0.0))) > len(there)
            if gained and self.hold.block in self._inside(after, pose, 0.15):
                return swing
            miss = flat(sub(load(after["position"][self.hold.block]), pose[1]))
            aim = sub(aim, capped(miss, (0.3 if self.zone.wall else 4.0) * self.width))
        return None

    def _gap(self, sketch: Sketch, pose: Pose, dice: Random | None) -> Vector:
        """The middle of the zone if it is empty, and else the place with most room."""
        x, y = (max(0.0, half - 0.95 * self.width) for half in self.zone.half)
        rows = (0.0,) if self.controller.rig.plane else (0.0, 1.0, -1.0)
        aims = [apply(pose, (i * x, j * y, 0.0)) for i, j in product((0.0, 1.0, -1.0), rows)]
        others = [load(sketch.bodies["position"][block]) for block in self._inside(sketch.bodies, pose, 0.0)]
        aim = max(aims, key=lambda aim: min([1.5 * self.width, *(length(flat(sub(aim, at))) for at in others)]))
        return add(aim, scale(sub(aims[int(dice.random() * len(aims))], aim), 0.5)) if dice else aim

    def _inside(self, bodies: Array, pose: Pose, inset: float) -> Iterator[int]:
        zone, count = self.zone, len(self.controller.sim.blocks)
        half = tuple(max(0.5 * side, side - inset * self.width) for side in zone.half)
        inner = Zone(zone.name, zone.pose, (half[0], half[1]), zone.wall, None)
        for block, (x, y, z) in enumerate(bodies["position"][:count].tolist()):
            if bodies["kind"][block] == LOOSE and z > pose[1][2] and not outside(inner, pose, (x, y, z)):
                yield block

    def _outcome(self, bodies: Array, swing: Swing) -> Array:
        """The bodies once the throw is over."""
        arm, stage, bodies = self.controller.arm, self.controller.sim.stage, copied(bodies)
        bodies["kind"][bodies["kind"] == DRIVEN] = ABSENT
        bodies["velocity"][self.controller.sim.solids.start :] = 0.0
        before, grip = grip_at(arm, swing.path[-2]), grip_at(arm, swing.path[-1])
        block = bodies[self.hold.block]
        place(block, compose(grip, self.hold.seated))
        block["kind"], block["asleep"] = LOOSE, False
        block["velocity"], block["spin"] = release_motion(before, grip, self.hold.seated[1], stage.throw_share)
        world = World(bodies, stage.material, TICK)
        for _ in range(ticks(swing.flight.seconds + _ROLL_SECONDS)):
            world.step()
        return bodies


class Shy(Range):
    """Throws of the held block at others, to knock them into a zone."""

    def __init__(self, controller: ArmController, outlook: Outlook, zone: Zone, targets: list[int]) -> None:
        super().__init__(controller, outlook, zone, strict=False)
        self.targets = targets

    def counts(self, swing: Swing, due: int) -> bool:
        return True

    def _aimed(self, sketch: Sketch, thrower: Thrower, pose: Pose, due: int, dice: Random | None) -> Swing | None:
        """Of the throws at each target's foot and just beyond it, the one that knocks most in."""
        controller, best, most = self.controller, None, 0
        feet = sorted(map(controller.sim.position, self.targets), key=lambda at: at[2])[:_CORRECTIONS]
        for foot, beyond in product(feet, (0.0, 1.0, 2.5)):
            self._trials += 1
            if swing := thrower.plan(
                surface_under(controller, add_scaled(foot, controller.outward(foot), beyond * self.width))
            ):
                count = len(set(self.targets).intersection(self._inside(self._outcome(sketch.bodies, swing), pose, 0)))
                best, most = (swing, count) if count > most else (best, most)
        return best
