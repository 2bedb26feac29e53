"""The things that a step can name: blocks, zones and goals, found as the level stands when the step begins."""

from collections.abc import Sequence
from itertools import product
from math import pi

from ..arms.geometry import metres
from ..control.aim import surface_under
from ..errors import InputError, Refusal
from ..maths.pose import Pose, apply, compose, unapply
from ..maths.rotation import Rotation, about_z, multiply, pointed
from ..maths.trig import atan2, wrap
from ..maths.vector import DOWN, UP, ZERO, Vector, add, add_scaled, flat, length, sub
from ..physics.bodies import LOOSE, pose_of_body
from ..physics.probe import cast_ray
from ..planning.assists import grip_point, half_along, lined_up
from ..planning.controller import ArmController
from ..play.goal import Goal
from ..play.zone import Zone, outside
from ..sim.clock import seconds
from ..sim.command import targets
from ..sim.reach import can_grab, grip_at
from ..sim.simulation import Simulation
from ..words import fold, unknown
from .macro_file import Aimed
from .poses import GripGoal, rise_needed, solve

_TALLEST = 40.0  # blocks
_PITCH = 1.4  # blocks between the middles of neighbours in a zone: room for a finger
_MOST_SPOTS = 9  # along each side of a zone
_AFAR = 1.25  # reaches


class Targets:
    """`ahead`, in the methods, is how many seconds from now the arm expects to get to something that is moving."""

    def __init__(self, sim: Simulation, zones: Sequence[Zone], needs: Sequence[Goal]) -> None:
        self.sim, self.zones, self.needs = sim, zones, needs
        self.taken_from: dict[int, Pose] = {}  # where each block was before it was last picked up
        self.thrown: set[int] = set()

    def zone_index(self, name: str) -> int:
        names = [zone.name for zone in self.zones]
        for index, known in enumerate(names):
            if fold(known) == fold(name):
                return index
        raise InputError(unknown("zone", name, names))

    def block(self, controller: ArmController, choice: int | str) -> int:
        """By its number; or the nearest of its kind, preferring one in reach, uncovered and not yet delivered."""
        sim = self.sim
        if isinstance(choice, int):
            return choice - 1
        self.thrown = {block for block in self.thrown if length(self._velocity(block)) > 0.2 * controller.block_size}
        loose = [b for b in range(len(sim.blocks)) if sim.blocks["kind"][b] == LOOSE and b not in self.thrown]
        if choice == "next":
            unmet = self._unmet()
            loose = [b for b in loose if any(self._suits(need, b) for need in unmet) and not self._delivered(b)]
        elif choice != "nearest":
            loose = [block for block in loose if sim.stage.blocks[block].colour == choice]
        if not loose:
            kind = {"next": "block left that a goal needs", "nearest": "free block"}.get(choice, f"free {choice} block")
            raise Refusal(f"there is no {kind}")
        last = choice not in ("next", "nearest")
        loose.sort(
            key=lambda block: (last and self._delivered(block), length(flat(sub(sim.position(block), controller.at))))
        )
        return next((b for b in loose if not self._covered(b) and can_grab(controller.arm, sim.position(b))), loose[0])

    def goal(self, controller: ArmController, step: Aimed, pointing: Vector = DOWN, ahead: float = 0.0) -> GripGoal:
        """Where the grip goes for a step: to take a block, or so that the held block rests on what is named."""
        goal = GripGoal(
            pointed(controller.arm.grip[0], pointing),
            grip_at(controller.arm, targets(controller.row, controller.rig))[1],
        )
        if isinstance(step.to, tuple):
            goal = goal._replace(at=metres(step.to))
        elif step.to == "back":
            axes, centre = self.taken_from.get(
                self._held(controller), pose_of_body(self.sim.blocks[self._held(controller)])
            )
            goal = self._resting(controller, self._squared(controller, goal, axes, 2.0 * pi), centre)
        elif step.to == "afar":
            goal = goal._replace(at=self.surface(controller, step))
        elif step.block is not None:
            block = self.block(controller, step.block)
            if controller.arm.hold:
                axes, centre = pose_of_body(self.sim.blocks[block])
                goal = self._resting(controller, self._squared(controller, goal, axes), centre)
            else:
                goal = GripGoal(
                    lined_up(controller, block, goal.axes),
                    grip_point(controller, block, pointing),
                    roll=not controller.rig.suction,
                )
            goal = goal._replace(at=add_scaled(goal.at, flat(self._velocity(block)), ahead))
        elif step.to or step.zone:
            goal = self._in_zone(controller, goal, self._zone_of(controller, step), step.stack, ahead)
        return goal._replace(at=add(goal.at, metres(step.by or ZERO)))

    def surface(self, controller: ArmController, step: Aimed, ahead: float = 0.0) -> Vector:
        """Where a thrown block should land."""
        if isinstance(step.to, tuple):
            point = metres(step.to)
        elif step.to == "afar":
            point = surface_under(
                controller, add_scaled(controller.rig.base[1], controller.outward(), _AFAR * controller.rig.arm.reach)
            )
        elif step.to == "back":
            point = surface_under(controller, self.goal(controller, step).at)
        elif step.block is not None:
            point = surface_under(controller, self.sim.position(self.block(controller, step.block)))
        elif step.to or step.zone:
            zone = self.zones[self._zone_of(controller, step)]
            x, y, floor = zone.pose_at(seconds(self.sim.tick) + ahead)[1]
            above = floor + zone.wall + 2.0 * controller.block_size
            point = x, y, max(floor, above - cast_ray(self.sim.blocks, (x, y, above), DOWN, 0)[0])
        else:
            point = surface_under(controller, controller.at)
        return add(point, metres(step.by or ZERO))

    def _held(self, controller: ArmController) -> int:
        if not controller.arm.hold:
            raise Refusal("the gripper holds no block")
        return controller.arm.holding

    def _zone_of(self, controller: ArmController, step: Aimed) -> int:
        if step.zone:
            return self.zone_index(step.zone)
        needs = [need for need in self._unmet() if self._suits(need, self._held(controller))]
        if not needs:
            raise Refusal(f"no goal needs this {self.sim.stage.blocks[self._held(controller)].colour} block")
        return min(needs, key=lambda need: need.colour is None).zone

    def _in_zone(
        self, controller: ArmController, goal: GripGoal, index: int, stack: bool | None, ahead: float
    ) -> GripGoal:
        zone, now = self.zones[index], seconds(self.sim.tick)
        pose, drift = zone.pose_at(now), sub(zone.pose_at(now + ahead)[1], zone.pose_at(now)[1])
        if stack is None:
            stack = any(need.kind == "stack" and need.zone == index for need in self.needs)
        if stack or not controller.arm.hold:
            inside = [block for block in range(len(self.sim.blocks)) if self._inside(block, index)]
            top = max(inside, key=lambda block: self.sim.position(block)[2], default=None)
            axes, point = pose if top is None else pose_of_body(self.sim.blocks[top])
            goal = self._resting(controller, self._squared(controller, goal, axes), point)
        else:
            goal = self._squared(controller, goal, pose[0])
            spots = [self._resting(controller, goal, apply(pose, spot)) for spot in _spots(controller, zone)]
            spots.sort(key=lambda spot: round(4.0 * (spot.at[2] - pose[1][2]) / controller.block_size + 0.25))
            goal = next((spot for spot in spots if solve(controller, spot) is not None), spots[0])
        return goal._replace(at=add(goal.at, drift))

    def _resting(self, controller: ArmController, goal: GripGoal, point: Vector) -> GripGoal:
        """The lowest free place for the gripper, and its block, that is over `point`."""
        if controller.arm.hold:
            point = sub(point, apply((goal.axes, ZERO), controller.arm.hold.seated[1]))
        goal = goal._replace(at=point)
        rise = rise_needed(controller, goal, _TALLEST, whole_gripper=True)
        return goal.raised(rise[0]) if rise else goal

    def _squared(self, controller: ArmController, goal: GripGoal, axes: Rotation, period: float = pi / 2) -> GripGoal:
        """The goal, turned about the vertical until the held block is square to `axes`."""
        if not controller.arm.hold or not controller.rig.can_twist:
            return goal
        held = compose((goal.axes, ZERO), controller.arm.hold.seated)[0]
        return goal._replace(axes=multiply(about_z(wrap(_yaw(axes) - _yaw(held), period)), goal.axes))

    def _velocity(self, block: int) -> Vector:
        x, y, z = self.sim.blocks["velocity"][block].tolist()
        return x, y, z

    def _covered(self, block: int) -> bool:
        sim = self.sim
        above = add_scaled(sim.position(block), UP, 1.01 * max(sim.stage.blocks[block].box.half))
        distance, body = cast_ray(sim.blocks, above, UP, 0)
        return body >= 0 and distance < 0.3 * sim.size

    def _suits(self, need: Goal, block: int) -> bool:
        return need.suits(self.sim.stage.blocks[block])

    def _inside(self, block: int, index: int) -> bool:
        zone, at = self.zones[index], self.sim.position(block)
        pose = zone.pose_at(seconds(self.sim.tick))
        return self.sim.blocks["kind"][block] == LOOSE and at[2] > pose[1][2] and not outside(zone, pose, at)

    def _delivered(self, block: int) -> bool:
        return any(self._suits(need, block) and self._inside(block, need.zone) for need in self.needs)

    def _unmet(self) -> list[Goal]:
        blocks = range(len(self.sim.blocks))
        return [n for n in self.needs if sum(self._suits(n, b) and self._inside(b, n.zone) for b in blocks) < n.count]


def _yaw(axes: Rotation) -> float:
    """The heading of the first axis that lies about level."""
    x, y, _ = next(axis for axis in axes if abs(axis[2]) < 0.7)
    return atan2(y, x)


def _spots(controller: ArmController, zone: Zone) -> list[Vector]:
    """A grid of places on a zone's floor, those furthest from the arm first, so that it need not reach over blocks."""
    size = 2.0 * half_along(controller, controller.arm.holding, UP)
    rim, pitch = (_PITCH if zone.wall else 0.6) * size, (1.1 if controller.rig.suction else _PITCH) * size
    counts = [min(_MOST_SPOTS, 1 + max(0, int((2.0 * half - rim) / pitch))) for half in zone.half]
    rows = [[(index - (count - 1) / 2) * pitch for index in range(count)] for count in counts]
    base = unapply(zone.pose_at(seconds(controller.sim.tick)), controller.rig.base[1])
    spots = [(x, y, 0.0) for x, y in product(*rows)]
    return sorted(spots, key=lambda spot: length(sub(spot, base)), reverse=True)
