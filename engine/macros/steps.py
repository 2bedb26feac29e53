"""The steps that go to a target: `move` and `line`, and the errands `home`, `grab`, `place` and `throw`."""

from collections.abc import Callable
from math import ceil, pi, radians

import numpy as np

from ..arms.rig import GRIPPER_DOWN
from ..arms.time_laws import Smoothstep
from ..errors import Refusal
from ..maths.rotation import about_z, multiply, pointed, rolled
from ..maths.vector import DOWN, Array, Vector, dot, flat, length, sub, unit
from ..planning import assists
from ..planning.controller import ArmController
from ..planning.following import LANDING, follow
from ..planning.scripts import Script, wait
from ..planning.throw import LOFTS, Swing, Thrower, throw, wind_up
from ..planning.trajectories import Blend, share_out
from ..sim.clock import TICK, seconds, ticks
from ..sim.command import CLOSED, OPEN
from ..sim.command import targets as joint_targets
from ..sim.gripper import GRAB_RADIUS, STROKE_TICKS
from ..sim.sensing import block_ahead
from ..sim.snapshot import NO_BLOCK
from .angles import pose_for
from .clock import StepClock
from .hops import high_enough, hop
from .macro_file import Angles, Grab, Line, Move, Place, Throw
from .poses import GripGoal, in_mm, joint_path, reach, rise_needed, solve, straight_path
from .targets import Targets

_BRIEFEST = 0.01  # ticks that any move takes, which bounds the work in one tick
_SIGHT = 4.0  # blocks: the gripper lines up with a block this far below it
_LOFTS = LOFTS, (0.55,), (0.4,), (0.9,)  # the planner gives up early, so higher arcs get tries of their own


def commanded(controller: ArmController) -> Array:
    """Where the steps so far have sent the joints. One that took less than a tick has not got there yet."""
    return joint_targets(controller.row, controller.rig)


def work_gripper(controller: ArmController, clock: StepClock, closed: bool) -> Script:
    rest = not closed and bool(controller.arm.hold) and length(controller.velocity) > 0.1 * controller.block_size
    changes = controller.closure != CLOSED * closed
    count = clock.allot(rest + changes, rest + changes * STROKE_TICKS)
    yield from wait(rest)  # so that the block is let go with no speed
    controller.set_grip(closed)
    yield from wait(count - rest)


def angles(controller: ArmController, clock: StepClock, step: Angles) -> Script:
    q, opening = pose_for(controller, step, commanded(controller), controller.arm.opening)
    yield from _blend(controller, clock, Blend(controller, [commanded(controller), q]), step.release, opening)


def _blend(
    controller: ArmController, clock: StepClock, blend: Blend, release: float | None, opening: float | None = None
) -> Script:
    least = max(blend.least, _BRIEFEST, STROKE_TICKS * (opening is not None), release is not None)
    count = clock.allot(least, max(least, blend.usual))
    if not count:
        controller.set_joints(blend.path[-1])
        return
    times, closure = np.arange(1, count + 1) / count, controller.closure
    closures = closure + Smoothstep().share(times) * (0.0 if opening is None else CLOSED * (1.0 - opening) - closure)
    if release is not None:
        closures[times >= release] = OPEN
    yield from follow(controller, blend.trajectory(count), closures.tolist(), keep_time=True)


def move(controller: ArmController, clock: StepClock, targets: Targets, step: Move) -> Script:
    def plan(ahead: float) -> list[Array]:
        goal = _goal_of_move(controller, targets, step, ahead)
        if isinstance(step, Line):
            return [straight_path(controller, goal)]
        return [joint_path(controller, commanded(controller), reach(controller, goal))]

    (blend,) = _intercept(controller, clock, plan)
    yield from _blend(controller, clock, blend, step.release)


def home(controller: ArmController, clock: StepClock) -> Script:
    """To the start pose, rising first if the way there would knock something."""
    over = high_enough(controller, controller.rig.start)
    legs = [np.array([controller.arm.q, over])] * (over is not controller.arm.q)
    legs.append(joint_path(controller, over, controller.rig.start))
    yield from _legs(controller, clock, [Blend(controller, list(leg)) for leg in legs], 0)


def grab(controller: ArmController, clock: StepClock, targets: Targets, step: Grab) -> Script:
    if controller.arm.hold:
        raise Refusal("the gripper already holds a block")
    block = targets.block(controller, step.block)
    controller.set_grip(False)
    over = Move(block=block + 1)
    legs = _intercept(controller, clock, lambda ahead: hop(controller, targets.goal(controller, over, DOWN, ahead)))
    yield from _legs(controller, clock, legs, STROKE_TICKS + 1)
    controller.orient(controller.arm.grip[0])
    yield from assists.grab(controller, block)
    if controller.arm.holding != block:
        raise Refusal(f"the gripper cannot get hold of block {block + 1}")
    yield from wait(STROKE_TICKS)


def place(controller: ArmController, clock: StepClock, targets: Targets, step: Place) -> Script:
    if not controller.arm.hold:
        raise Refusal("the gripper holds no block")
    legs = _intercept(controller, clock, lambda ahead: hop(controller, _goal_of_move(controller, targets, step, ahead)))
    yield from _legs(controller, clock, legs, STROKE_TICKS + 1)
    yield
    controller.set_grip(False)
    yield from wait(STROKE_TICKS)


def throw_at(controller: ArmController, clock: StepClock, targets: Targets, step: Throw) -> Script:
    if not controller.arm.hold:
        raise Refusal("the gripper holds no block")
    aim, block = targets.surface(controller, step), controller.arm.holding
    if assists.footprint(controller)[1][2] > controller.sim.position(block)[2] - 0.3 * controller.block_size:
        here = GripGoal(controller.arm.grip[0], controller.at)
        lifts = (solve(controller, here.raised(blocks * controller.block_size)) for blocks in (1.3, 0.8, 0.3))
        lift = next((q for q in lifts if q is not None and controller.is_clear(q)), controller.arm.q)
        yield from _blend(controller, clock, Blend(controller, [controller.arm.q, lift]), None)
    thrower, swing = _plan_throw(controller, aim)
    # A moving zone is led by the time that the swing and its flight take, until the wind-up has caught up.
    for _ in range(ticks(5.0)):
        lead = targets.surface(controller, step, len(swing.path) * TICK + swing.flight.seconds)
        if lead == swing.aim:
            break
        swing = thrower.plan(lead) or swing
        wind_up(controller, swing)
        if controller.rig.arm.apart(swing.path[0], controller.arm.q) < 0.01:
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


def _intercept(controller: ArmController, clock: StepClock, plan: Callable[[float], list[Array]]) -> list[Blend]:
    """Plan paths to where a moving target will be once they have been followed."""
    sim, ahead = controller.sim, 0
    for _ in range(3 if sim.blocks["velocity"].any() or any(solid.shuttle for solid in sim.stage.solids) else 1):
        legs = [Blend(controller, list(path), evenly=True) for path in plan(seconds(ahead))]
        ahead = clock.preview(sum(ceil(leg.least) for leg in legs), sum(ceil(leg.usual) for leg in legs))
    return legs


def _legs(controller: ArmController, clock: StepClock, legs: list[Blend], after: int) -> Script:
    least, usual = sum(max(1, ceil(leg.least)) for leg in legs), sum(ceil(leg.usual) for leg in legs)
    for trajectory in share_out(legs, clock.allot(least + after, usual + after) - after):
        yield from follow(controller, trajectory, keep_time=True)
