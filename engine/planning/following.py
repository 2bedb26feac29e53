"""Moving an arm: along a trajectory, towards joint values, or straight to a point. Each notices when it stalls."""

from collections.abc import Callable, Sequence

from ..errors import Refusal
from ..maths.vector import Array, Vector, capped, length, scale, sub
from ..sim.clock import TICK, ticks
from ..sim.reach import grip_at
from .collision import CollisionModel
from .controller import ArmController
from .faults import describe
from .scripts import Attempt, Script, Stall
from .trajectories import Trajectory

LANDING = 0.7  # blocks: a move that is stopped this near its end, by coming down on something, has arrived

_PATIENCE = ticks(0.15)  # long enough for a block in the way to be pushed aside
_TRAFFIC_PATIENCE = ticks(3.0)  # and for a moving solid to pass
_FROM_ABOVE = 0.7  # the least z of a contact's normal, for the arm to have come down on it
# Radians:
_ARRIVED = 1e-3
_EXACT = 1e-4  # a few of a Command's steps
_LAG = 0.01  # further behind its command than this, the arm has met something
_GRAZE_LAG = 0.15  # near full stretch, a graze holds the joints back this far though the grip is as good as there
_NUDGE = 0.02  # onwards from a stall, to find what is in the way
_LEAST_STRIDE = 0.002  # so that easing in ends
# Blocks:
_NEAR = 0.06  # what the arm brushes against may hold the grip this far off
_LEAST_GAIN = 0.002

_EASE_IN = 0.3  # of the way that is left, in each of the last ticks


def follow(
    controller: ArmController,
    trajectory: Trajectory,
    closures: Sequence[float] | None = None,
    keep_time: bool = False,
    within: float = _NEAR,
) -> Script:
    """Go along a trajectory to `within` blocks of its end, or raise a Refusal that says what is in the way.

    An arm that is held up waits, so as to stay on the path. To `keep_time` it presses on instead, sliding along
    whatever it meets. `closures` are the gripper's, for each tick.
    """
    traffic = not keep_time and any(solid.shuttle for solid in controller.sim.stage.solids)
    patience = _TRAFFIC_PATIENCE if traffic else _PATIENCE
    for tick, q in enumerate(trajectory):
        controller.set_joints(q)
        if closures is not None:
            controller.set_closure(closures[tick])
        yield
        last = tick == len(trajectory) - 1
        if last or (not keep_time and _lags(controller, q)):
            stall = Stall(patience, _ARRIVED)
            while (off := controller.rig.arm.apart(q, controller.arm.q)) > _ARRIVED and (last or _lags(controller, q)):
                if stall.not_gaining(off):
                    controller.stop()
                    _judge(controller, q, trajectory[-1], within)
                    return
                yield


def stride_towards(controller: ArmController, q: Array, haste: float = 1.0) -> Array:
    """The joint values a tick nearer to `q`, at `haste` times the keys' speed."""
    now, furthest = controller.arm.q, controller.rig.arm.apart(q, controller.arm.q)
    stride = min(haste * controller.joint_speed * TICK, max(_EASE_IN * furthest, _LEAST_STRIDE))
    return q if furthest <= stride else now + (q - now) * (stride / furthest)


def head_for(controller: ArmController, q: Array, haste: float = 1.0) -> Attempt:
    """Go straight to joint values. False if the arm stalls on the way."""
    stall = Stall(_PATIENCE, _EXACT)
    while (off := controller.rig.arm.apart(q, controller.arm.q)) > _EXACT:
        if stall.not_gaining(off):
            controller.stop()
            return False
        controller.set_joints(stride_towards(controller, q, haste))
        yield
    return True


def glide(controller: ArmController, target: Callable[[], Vector], haste: float = 1.0, within: float = 0.03) -> Attempt:
    """Steer the grip straight to a target, which may move. False if it stalls more than `within` blocks away."""
    controller.reset_goal()
    stall, place = Stall(_PATIENCE, _LEAST_GAIN), target()
    while (off := length(sub(place, controller.at)) / controller.block_size + abs(controller.twist_error())) >= within:
        if stall.not_gaining(off):
            return False
        controller.push(capped(scale(sub(place, controller.goal), 1.0 / TICK), haste * controller.speed))
        yield
        before, place = place, target()
        if length(sub(place, before)) > controller.speed * TICK:
            stall.reset()
    return True


def _short_of(controller: ArmController, q: Array) -> float:
    """How many blocks the grip is from where it would be at `q`."""
    return length(sub(grip_at(controller.arm, q)[1], controller.at)) / controller.block_size


def _lags(controller: ArmController, q: Array) -> bool:
    lag = controller.rig.arm.apart(controller.arm.q, q)
    return lag > _LAG and (lag > _GRAZE_LAG or _short_of(controller, q) > _NEAR)


def _judge(controller: ArmController, wanted: Array, end: Array, within: float) -> None:
    """Refuse a move that has stalled short of `wanted`, unless it is as good as at its `end`, or has landed."""
    arm, apart, short = controller.arm, controller.rig.arm.apart, _short_of(controller, end)
    if short < within and apart(end, arm.q) < _GRAZE_LAG * within / _NEAR:
        return
    model = CollisionModel(controller)
    contacts = model.contacts(arm.q + (wanted - arm.q) * min(1.0, _NUDGE / apart(wanted, arm.q)), 0.0)
    if not len(contacts):
        contacts = model.contacts(arm.q, _NEAR)
    if not len(contacts):
        raise Refusal("the arm is stuck")
    contact = contacts[contacts["gap"].argmin()]
    fault = describe(controller.sim, arm, contact)
    held, on_block = contact["box"] == arm.slot - arm.first, model.is_block(int(contact["body"]))
    by_gripper = fault.link > controller.rig.link_count
    if short > LANDING or contact["normal"][2] < _FROM_ABOVE or not (held or (by_gripper and on_block)):
        controller.report(fault)
        raise Refusal(f"it is blocked: {fault.reason}")
