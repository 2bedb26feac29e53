"""The scripts by which the Lab moves an arm, and the planning of a typed move."""

from collections.abc import Callable
from math import asin, degrees, radians

import numpy as np

from ...arms import reasons
from ...arms.ik import aim_of
from ...arms.model import Arm
from ...arms.plans import Plan
from ...control.move_line import POSITION_ROUNDING, TURN_ROUNDING, MoveLine, unrounded
from ...errors import Refusal
from ...maths.pose import Pose, compose, inverse, pose_of
from ...maths.rotation import swung
from ...maths.vector import UP, Array, Vector, add_scaled, cross, dot, length, unit
from ...planning.collision import CollisionModel
from ...planning.controller import ArmController
from ...planning.faults import describe
from ...planning.following import follow, glide, stride_towards
from ...planning.scripts import Script, Stall
from ...planning.trajectories import sampled
from ...sim.clock import TICK, ticks

_HASTE = 2.5  # a slider or a live follow moves the joints this many times as fast as keys do
_GLIDE_HASTE = 1.5  # and a dragged target the grip
_ON_TARGET = 0.01  # blocks
_STILL_TICKS, _STILL = ticks(0.25), 1e-3  # an arm that turns fewer radians than this in that time has stopped
_OUT_OF_PLANE = radians(1)  # as much as rounding a typed orientation may account for
_PROBES = 60  # poses of a plan that are checked for obstacles


def play(controller: ArmController, plan: Plan, report: Callable[[float], None] = lambda seconds: None) -> Script:
    """Raises Refusal if something stops the arm."""
    for tick, _ in enumerate(follow(controller, sampled(plan)), 1):
        report(tick * TICK)
        yield


def glide_to(controller: ArmController, target: Callable[[], Vector]) -> Script:
    yield from glide(controller, target, _GLIDE_HASTE, _ON_TARGET)


def set_grip(controller: ArmController, grip: int) -> Script:
    controller.set_closure(grip)
    yield


def chase(controller: ArmController, q: Array) -> Script:
    """Heads for joint values until it is there, or held up."""
    return track(controller, lambda now, seconds: stride_towards(controller, q, _HASTE))


def track(controller: ArmController, next_pose: Callable[[Array, float], Array]) -> Script:
    """One solver step a tick. `next_pose` takes the joint values, and the seconds of servo travel that it may use."""
    seconds = TICK * min(1.0, _HASTE * controller.joint_speed / controller.rig.servo_speed)
    stall = Stall(_STILL_TICKS, _STILL)
    while not stall.not_moving(controller.arm.q / controller.rig.arm.scales):
        controller.jog_joints((next_pose(controller.arm.q, seconds) - controller.arm.q) / TICK)
        yield
    controller.stop()


def unobstructed(controller: ArmController, plan: Plan) -> Plan:
    """Raises Refusal if the arm would run into anything that it cannot push aside."""
    model = CollisionModel(controller)
    for time, q in zip(*plan.sample(_PROBES), strict=True):
        if len(contacts := model.fixtures(q)):
            share = plan.law.share(time / plan.duration) if plan.duration else 0.0
            raise Refusal(f"{share:.0%} of the way, the {describe(controller.sim, controller.arm, contacts[0]).reason}")
    return plan


def plan_line(controller: ArmController, line: MoveLine) -> tuple[Plan, str]:
    """The plan, and a note if the arm lacks the joints for the orientation. A Refusal names the values at fault."""
    arm, base, start = controller.rig.arm, controller.rig.base, controller.arm.q
    present = compose(base, pose_of(arm.fk(start)))
    if (pose := unrounded(line.pose, present)) == present:
        return arm.move_j(start, start, line.seconds), "The tool is there already."
    if pose[1][2] < 0.0:
        raise Refusal(f"z: {pose[1][2] * 1000:g} mm is under the floor")
    goal, refusals = compose(inverse(base), pose), []
    _solve_typed(arm, start, goal[1], {}, "x, y, z")
    for aim, note in _aims(controller, goal):
        try:
            end = _solve_typed(arm, start, goal[1], aim, "rx, ry, rz")
            if line.straight:
                tip = arm.fk(end)
                rotation = tip[:3, :3] if "rotation" in aim else None
                pointing = arm.pointing(end) if "pointing" in aim else None
                plan = arm.move_l(start, tip[:3, 3], rotation, line.speed, line.acceleration, pointing=pointing)
            else:
                plan = arm.move_j(start, end, line.seconds)
            return unobstructed(controller, plan), note
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[-1]


def _solve_typed(arm: Arm, start: Array, position: Vector, aim: dict[str, Array], fields: str) -> Array:
    """IK for typed numbers. Rounding can put them just past a limit, or just off all that five joints can do."""
    rotation, pointing = aim.get("rotation"), aim.get("pointing")
    found = arm.ik(position, rotation, start, pointing, arm.floor)
    distance, angle = reasons.miss(arm, np.array(position), aim_of(rotation, pointing), found.closest)
    near = distance < 2.0 * POSITION_ROUNDING and angle < 2.0 * TURN_ROUNDING
    if found.reason and (not near or reasons.why_not_pose(arm, found.closest, arm.floor)):
        raise Refusal(f"{fields}: {found.reason}")
    return found.closest


def _aims(controller: ArmController, goal: Pose) -> list[tuple[dict[str, Array], str]]:
    """As much of an orientation as the arm has the joints for, best first."""
    arm, axes = controller.rig.arm, goal[0]
    along = controller.rig.grip_in_tip[0][2].index(1.0)  # the tip's axis that the gripper points along
    if not controller.rig.can_tilt:
        return [({}, "This arm cannot choose its orientation, so rx, ry and rz play no part.")]
    if (
        arm.closed_form
        and not controller.rig.can_lean
        and length(normal := controller.rig.plane or cross(UP, goal[1])) > 1e-9
    ):
        aside = dot(axes[along], unit(normal))
        if (angle := asin(min(abs(aside), 1.0))) > _OUT_OF_PLANE:
            raise Refusal(
                f"rx, ry, rz: this arm tilts only in its own plane, and that points {degrees(angle):.0f}° out"
            )
        axes = swung(axes, axes[along], unit(add_scaled(axes[along], unit(normal), -aside)))
    whole = {"rotation": np.array(axes).T}, ""
    pointing = {"pointing": np.array(axes[along])}, "The tool points that way, but this arm cannot roll it so."
    return [whole] if controller.rig.free_wrist else [whole, pointing]
