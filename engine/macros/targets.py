"""The things that a step can name: blocks, zones and goals, found as the level stands when the step begins."""

from ..arms.geometry import metres
from ..errors import InputError, Refusal
from ..maths.pose import Pose, compose, inverse
from ..maths.rotation import IDENTITY, Rotation
from ..maths.vector import DOWN, ZERO, Vector, add, add_scaled, flat, length, sub
from ..physics.bodies import LOOSE, pose_of_body
from ..physics.probe import cast_ray
from ..planning.collision import CollisionModel
from ..planning.controller import ArmController
from ..planning.grasps import block_box, grip_point, lined_up
from ..planning.needs import Needs, Task, Wish
from ..planning.placements import rise_needed, squared, standing_on
from ..planning.predictor import Predictor, shuttled
from ..planning.reaching import GripGoal
from ..planning.scripts import Script, wait
from ..planning.spots import plate_zones, surface_under
from ..play.goal import Destination, Goal
from ..play.run import Run
from ..play.zone import Zone
from ..sim.clock import ticks
from ..sim.reach import can_grab
from ..sim.snapshot import NO_BLOCK
from ..sim.stage import Block
from ..words import fold, unknown
from .step_kinds import Aimed, BlockChoice

_TALLEST = 40.0  # blocks: the highest pile that anything is put on
_HEAP = 2.0  # blocks above a zone's walls: a throw aims at the top of what lies in it, up to here
_AFAR = 1.25  # reaches
_MOST_CHOICES = 12  # of the nearest blocks, that are looked into
_LOOK_EVERY, _LONGEST_WAIT = 4, ticks(10.0)  # for blocks to come to rest


class Targets:
    """`due`, in the methods, is the tick at which the arm expects to get to something that is moving."""

    def __init__(self, run: Run, predictor: Predictor) -> None:
        self.run, self.sim, self.predictor, self.needs = run, run.sim, predictor, Needs(run, predictor)
        self._taken_from: dict[int, Pose] = {}  # where each block was when it was last picked up
        self._bound_for: dict[int, Goal | None] = {}  # the goal that a held block was last aimed at
        self.claims: dict[ArmController, int] = {}  # the block that each arm is on its way to grab

    def note_grip(self, before: int, after: int) -> None:
        """An arm has gone from holding one block, or NO_BLOCK, to another."""
        if before != NO_BLOCK:
            self.needs.note_release(before, self._bound_for.pop(before, None))
        if after != NO_BLOCK:
            self._taken_from[after] = pose_of_body(self.sim.blocks[after])

    def is_claimed(self, controller: ArmController, block: int) -> bool:
        """Whether another arm is on its way to a block."""
        return any(claimed == block and other is not controller for other, claimed in self.claims.items())

    def look(self, controller: ArmController, choice: BlockChoice | None) -> Script:
        """Take stock. It waits for a block that is still in a dispenser, or if "next" depends on one that is moving."""
        yield from wait(not self.needs.can_look and (choice == "next" or bool(choice and self.sim.stage.dispensers)))
        patience = self.sim.tick + _LONGEST_WAIT
        while True:
            self.needs.look()
            if self.sim.dispensing:
                patience = self.sim.tick + _LONGEST_WAIT
            settled = self.run.settled and len(self.needs.resting) == len(self.loose())
            moving = choice == "next" and not settled and self.sim.tick < patience
            if choice is None or not (moving or self.sim.dispensing) or self._named(controller, choice):
                return
            yield from wait(_LOOK_EVERY)

    def zone(self, name: str) -> Zone:
        zones = [*self.run.level.zones, *plate_zones(self.sim.stage)]
        for zone in zones:
            if fold(zone.name) == fold(name):
                return zone
        raise InputError(unknown("zone", name, [zone.name for zone in zones]))

    def blocks(self, controller: ArmController, choice: BlockChoice) -> list[int]:
        """Those that a step may mean, nearest first; but any that are covered or out of reach come last."""
        if not (blocks := self._named(controller, choice)):
            kinds = {"next": "block left that a goal needs", "nearest": "free block", "ball": "free ball"}
            kind = f"block {choice}" if isinstance(choice, int) else kinds.get(choice, f"free {choice} block")
            raise Refusal(f"there is no {kind}")

        def awkwardness(block: int) -> tuple[bool, bool]:
            return self.needs.cover(block) is not None, not can_grab(controller.arm, self.sim.position(block))

        return sorted(blocks[:_MOST_CHOICES], key=awkwardness)

    def task(self, controller: ArmController, step: Aimed, block: int) -> Task | None:
        """Setting a block down on the zone or the block that a step names, before `by`. None if it names neither."""
        needs = self.needs
        if step.block is not None:
            support = self.blocks(controller, step.block)[0]
            return needs.task_on(controller, support if (top := needs.cover(support)) is None else top, block)
        if isinstance(step.at, tuple):
            return Task(block, [metres(step.at)], self.sim.tick)
        if not (step.zone or step.to == "goal"):
            return None
        zone, goal = self._zone_and_goal(step, block)
        if goal and step.stack is None and not (needs.destination(goal).thrown or (step.zone and goal.targets)):
            return needs.task(controller, goal, block)
        there = [other for other in needs.blocks_over(zone) if other != block]
        top = max(there, key=lambda other: self.sim.position(other)[2], default=NO_BLOCK)
        destination = Destination(on=top, layers=2) if step.stack else Destination()
        return needs.task_in(controller, zone, block, destination, there)._replace(goal=goal)

    def moves(self, controller: ArmController, step: Aimed) -> bool:
        """Whether a step's target is on a belt or a shuttle."""
        if step.block is not None:
            return bool(self.predictor.carrier(self.blocks(controller, step.block)[0]))
        return bool((step.zone or step.to == "goal") and self._zone_and_goal(step, controller.arm.holding)[0].shuttle)

    def goal(self, model: CollisionModel, step: Aimed, task: Task | None, start: Pose, due: int) -> GripGoal:
        """Where the grip goes from `start`, before `by`: to take a block, or to stand its own on the task's first spot.

        It points as the axes of `start` do.
        """
        controller, axes = model.controller, start[0]
        if isinstance(step.to, tuple):
            return GripGoal(axes, metres(step.to))
        if step.to == "afar":
            return GripGoal(axes, self._afar(controller))
        if step.to == "back":
            assert model.hold
            grip = compose(self._origin(controller), inverse(model.hold.seated))
            return _lowest_free(model, standing_on(model, grip[0], ZERO)._replace(at=self._origin(controller)[1]))
        if step.block is not None and not model.hold:
            block = self.blocks(controller, step.block)[0]
            at = grip_point(model.rig, block_box(self.sim.blocks, block), axes[2])
            goal = GripGoal(lined_up(controller, block, axes), at, roll=not model.rig.suction)
        elif task and task.spots:
            goal = _over(model, axes, task.spots[0], task.square_to)
        elif isinstance(step.at, tuple):
            goal = _over(model, axes, metres(step.at), IDENTITY)
        elif step.zone or step.to:
            pose = self.run.referee.zone_pose(self._zone_and_goal(step, controller.arm.holding)[0])
            goal = _over(model, axes, pose[1], pose[0])
        else:
            return GripGoal(*start)
        return goal._replace(at=add(goal.at, self._drift(controller, step, due)))

    def surface(self, controller: ArmController, step: Aimed, due: int) -> Vector:
        """Where a thrown block should land."""
        if isinstance(given := step.at or step.to, tuple):
            point = metres(given)
        elif step.to == "afar":
            point = self._afar(controller)
        elif step.to == "back":
            point = surface_under(controller, self._origin(controller)[1])
        elif step.block is not None:
            point = surface_under(controller, self.sim.position(self.blocks(controller, step.block)[0]))
        elif step.to or step.zone:
            zone, _ = self._zone_and_goal(step, controller.arm.holding)
            x, y, floor = self.run.referee.zone_pose(zone)[1]
            above = floor + zone.wall + _HEAP * controller.block_size
            point = x, y, max(floor, above - cast_ray(self.sim.blocks, (x, y, above), DOWN, 0)[0])
        else:
            point = surface_under(controller, controller.at)
        return add(add(point, self._drift(controller, step, due)), metres(step.by or ZERO))

    def _named(self, controller: ArmController, choice: BlockChoice) -> list[int]:
        if isinstance(choice, int):
            return [choice - 1] if self.sim.pool[choice - 1] else []
        if choice == "next":
            return [block for block in self._wanted(controller) if not self.is_claimed(controller, block)]

        def is_meant(block: Block) -> bool:
            named = choice in ("nearest", block.colour) or (choice == "ball" and block.ball)
            return named and (block.grabbable or bool(controller.arm.hold))

        def rank(block: int) -> tuple[float, ...]:
            way = length(flat(sub(self.sim.position(block), controller.at)))
            return self._is_flying(block), choice != "nearest" and self.needs.is_placed(block), way

        free = (block for block in self.loose() if not self.is_claimed(controller, block))
        return sorted((block for block in free if is_meant(self.sim.block(block))), key=rank)

    def loose(self) -> list[int]:
        return [block for block, kind in enumerate(self.sim.blocks["kind"].tolist()) if kind == LOOSE]

    def _is_flying(self, block: int) -> bool:
        return block in self.needs.in_transit and any(abs(self.sim.blocks["velocity"][block][:2]) > self.sim.size)

    def _wanted(self, controller: ArmController) -> list[int]:
        """The blocks that a goal needs, and that no goal in another zone has."""
        needs = self.needs

        def is_free(goal: Goal, block: int) -> bool:
            return all(
                other.zone == goal.zone or block not in needs.placed[other][: other.count] for other in needs.placed
            )

        return list(
            dict.fromkeys(
                wish.block
                for wish in needs.wishes(controller.at, nearest=True)
                if is_free(*wish) and needs.may_grab(wish)
            )
        )

    def _zone_and_goal(self, step: Aimed, block: int) -> tuple[Zone, Goal | None]:
        """The zone that a step names or that needs a block, and the goal there that it would best serve."""
        needs, zones = self.needs, self.run.level.zones
        if not step.zone and block == NO_BLOCK:
            raise Refusal("the gripper holds no block")
        wanting = [goal for goal in needs.unmet() if block != NO_BLOCK and needs.wants(Wish(goal, block))]
        wanting.sort(key=lambda goal: (needs.must_wait(goal), goal.colour is None))
        if step.zone:
            zone = self.zone(step.zone)
            goal = next((goal for goal in (*wanting, *needs.placed) if zones[goal.zone] is zone), None)
        elif wanting:
            zone, goal = zones[wanting[0].zone], wanting[0]
        else:
            raise Refusal(f"no goal needs this {self.sim.block(block).colour} block")
        self._bound_for[block] = goal if goal in wanting else None
        return zone, goal

    def _drift(self, controller: ArmController, step: Aimed, due: int) -> Vector:
        """How far a step's target will have moved."""
        if not due or step.at:
            return ZERO
        if step.block is None:
            return shuttled(self._zone_and_goal(step, controller.arm.holding)[0].shuttle, self.sim.tick, due)
        block = self.blocks(controller, step.block)[0]
        return sub(self.predictor.position(block, due) or self.sim.position(block), self.sim.position(block))

    def _origin(self, controller: ArmController) -> Pose:
        block = controller.arm.holding
        return self._taken_from.get(block, pose_of_body(self.sim.blocks[block]))

    def _afar(self, controller: ArmController) -> Vector:
        rig = controller.rig
        return surface_under(controller, add_scaled(rig.base[1], controller.outward(), _AFAR * rig.arm.reach))


def _over(model: CollisionModel, axes: Rotation, spot: Vector, square_to: Rotation) -> GripGoal:
    return _lowest_free(model, standing_on(model, squared(model, axes, square_to), spot))


def _lowest_free(model: CollisionModel, goal: GripGoal) -> GripGoal:
    rise = rise_needed(model, goal, _TALLEST, whole_gripper=True)
    return goal.raised(rise[0]) if rise else goal
