"""The steps that go to a target: `move` and `line`, and the errands `home`, `grab`, `place` and `throw`."""

from collections.abc import Callable
from math import pi, radians

import numpy as np

from ..arms.rig import GRIPPER_DOWN
from ..errors import Refusal
from ..maths.rotation import about_z, multiply, pointed, rolled
from ..maths.vector import DOWN, Array, Vector, dot, flat, length, sub, unit
from ..planning import assists
from ..planning.controller import ArmController, Script
from ..planning.throw import LOFTS, Swing, Thrower, throw, wind_up
from ..sim.clock import TICK, seconds, ticks
from ..sim.gripper import GRAB_RADIUS
from ..sim.sensing import block_ahead
from ..sim.snapshot import NO_BLOCK
from .hops import high_enough, hop
from .macro_file import Grab, Home, Line, Move, Place, Throw
from .motion import LANDING, direct, duration, follow, work_gripper
from .poses import GripGoal, in_mm, joint_path, reach, rise_needed, solve, straight_path
from .targets import Targets

_SIGHT = 4.0  # blocks: the gripper lines up with a block this far below it
_LOFTS = LOFTS, (0.55,), (0.4,), (0.9,)  # the planner gives up early, so higher arcs get tries of their own


def move(controller: ArmController, targets: Targets, step: Move) -> Script:
    def plan(ahead: float) -> list[Array]:
        goal = _goal_of_move(controller, targets, step, ahead)
        if isinstance(step, Line):
            return [straight_path(controller, goal)]
        return [joint_path(controller, controller.arm.q, reach(controller, goal))]

    (path,) = _intercept(controller, plan, step.seconds)
    yield from follow(controller, path, step.seconds, step.release)


def home(controller: ArmController, step: Home) -> Script:
    """To the start pose, rising first if the way there would knock something."""
    over, left = high_enough(controller, controller.rig.start), step.seconds
    if over is not controller.arm.q:
        yield from follow(controller, direct(controller, over), left and 0.35 * left)
        left = left and 0.65 * left
    yield from follow(controller, joint_path(controller, controller.arm.q, controller.rig.start), left)


def grab(controller: ArmController, targets: Targets, step: Grab) -> Script:
    if controller.arm.hold:
        raise Refusal("the gripper already holds a block")
    block = targets.block(controller, step.block)
    controller.set_grip(False)
    over = Move(block=block + 1)
    yield from _errand(controller, lambda ahead: targets.goal(controller, over, DOWN, ahead), step.seconds)
    controller.orient(controller.arm.grip[0])
    yield from assists.grab(controller, block)
    if controller.arm.holding != block:
        raise Refusal(f"the gripper cannot get hold of block {block + 1}")
    yield from assists.wait(0.08)


def place(controller: ArmController, targets: Targets, step: Place) -> Script:
    if not controller.arm.hold:
        raise Refusal("the gripper holds no block")
    yield from _errand(controller, lambda ahead: _goal_of_move(controller, targets, step, ahead), step.seconds)
    yield from work_gripper(controller, False, None)


def throw_at(controller: ArmController, targets: Targets, step: Throw) -> Script:
    if not controller.arm.hold:
        raise Refusal("the gripper holds no block")
    aim, block = targets.surface(controller, step), controller.arm.holding
    if assists.footprint(controller)[1][2] > controller.sim.position(block)[2] - 0.3 * controller.block_size:
        here = GripGoal(controller.arm.grip[0], controller.at)
        lifts = (solve(controller, here.raised(blocks * controller.block_size)) for blocks in (1.3, 0.8, 0.3))
        lift = next((q for q in lifts if q is not None and controller.is_clear(q)), controller.arm.q)
        yield from follow(controller, direct(controller, lift), step.seconds)
    thrower, swing = _plan_throw(controller, aim)
    # A moving zone is led by the time that the swing and its flight take, until the wind-up has caught up.
    for _ in range(ticks(5.0)):
        lead = targets.surface(controller, step, len(swing.path) * TICK + swing.flight.seconds)
        if lead == swing.aim:
            break
        swing = thrower.plan(lead) or swing
        if wind_up(controller, swing) or controller.rig.arm.apart(swing.path[0], controller.arm.q) < 0.01:
            break
        yield
    targets.thrown.add(block)
    yield from throw(controller, swing)


def _plan_throw(controller: ArmController, aim: Vector) -> tuple[Thrower, Swing]:
    """The first clear throw, or else one that is stopped only just short, as by a block that is there already."""
    plans = []
    for lofts in _LOFTS:
        thrower = Thrower(controller, lofts)
        if not (swing := thrower.plan(aim)):
            break
        if swing.clear:
            return thrower, swing
        plans.append((length(flat(sub(swing.flight.points[-1], aim))), thrower, swing))
    if not plans:
        raise Refusal(f"{in_mm(aim)} is out of the arm's throwing range")
    short, thrower, swing = min(plans, key=lambda plan: plan[0])
    if short > 1.2 * controller.block_size:
        raise Refusal(f"every throw at {in_mm(aim)} would hit something on the way")
    return thrower, swing


def _goal_of_move(controller: ArmController, targets: Targets, step: Move | Place, ahead: float) -> GripGoal:
    asked = step.pointing if isinstance(step, Move) else None
    pointing = unit(asked) if isinstance(asked, tuple) else DOWN
    goal = targets.goal(controller, step, pointing, ahead)
    if asked == "any":
        return goal._replace(tilt=False)
    if asked and not controller.rig.can_tilt and dot(pointing, controller.arm.grip[0][2]) < 0.995:
        raise Refusal("this arm cannot choose which way its gripper points")
    if step.yaw is not None:
        axes = pointed(multiply(about_z(radians(step.yaw)), GRIPPER_DOWN), pointing)
        nearer = (
            rolled(axes, pi) if dot(axes[1], controller.arm.grip[0][1]) < 0.0 else axes
        )  # either way parts them alike
        goal = goal._replace(axes=nearer, roll=True)
    elif not controller.arm.hold and not controller.rig.suction and step.block is None:
        block = block_ahead(
            controller.sim.blocks,
            (goal.axes, goal.at),
            GRAB_RADIUS * controller.block_size,
            _SIGHT * controller.block_size,
        )
        if block != NO_BLOCK:
            goal = goal._replace(axes=assists.lined_up(controller, block, goal.axes))
    return _landed(controller, goal) if pointing == DOWN else goal


def _landed(controller: ArmController, goal: GripGoal) -> GripGoal:
    """A goal a little too low, raised to where the gripper meets the block below it, or the held block its support."""
    rise = rise_needed(controller, goal, LANDING)
    if not rise:
        return goal
    height, body = rise
    comes_down = (
        0 <= body < len(controller.sim.blocks) and controller.at[2] > goal.at[2] + height - 0.1 * controller.block_size
    )
    return goal.raised(height) if controller.arm.hold or comes_down else goal


def _intercept(controller: ArmController, plan: Callable[[float], list[Array]], asked: float | None) -> list[Array]:
    """Plan paths to where a moving target will be once they have been followed."""
    paths = plan(0.0)
    sim = controller.sim
    if sim.blocks["velocity"].any() or any(solid.shuttle for solid in sim.stage.solids):
        for _ in range(2):
            share = asked and asked / len(paths)
            paths = plan(seconds(sum(duration(controller, path, share) for path in paths)))
    return paths


def _errand(controller: ArmController, goal_at: Callable[[float], GripGoal], asked: float | None) -> Script:
    """Up, across and down onto a goal."""
    legs = _intercept(controller, lambda ahead: hop(controller, goal_at(ahead)), asked)
    for leg in legs:
        yield from follow(controller, np.array([controller.arm.q, *leg[1:]]), asked and asked / len(legs))
