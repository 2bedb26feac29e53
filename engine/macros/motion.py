"""Moving an arm through joint values by smoothstep, and judging whether it got there."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ..errors import Refusal
from ..maths.vector import ZERO, Array, length, sub
from ..planning.controller import ArmController, Script
from ..planning.faults import describe
from ..sim.clock import TICK, ticks
from ..sim.command import CLOSED
from ..sim.gripper import STROKE_TICKS
from ..sim.reach import grip_at

LANDING = 0.7  # blocks: a move that is stopped this near its target, by coming down on something, has arrived

_PEAK = 1.5  # smoothstep's top speed, over its mean
_PATIENCE = ticks(0.15)
_NEAR = 0.06  # blocks: the arm may be held this far off by what it brushes against


def smoothstep(share: float) -> float:
    return share * share * (3.0 - 2.0 * share)


def duration(controller: ArmController, path: Array, seconds: float | None) -> int:
    """The ticks for a path, (points, n): as asked, unless the servos need longer."""
    model = controller.rig.arm
    rates = np.abs(np.diff(path, axis=0)).max(axis=0) * (len(path) - 1)
    if seconds is None:
        furthest = float((rates / model.scales).max())
        seconds = 0.2 + 0.5 * furthest / controller.joint_speed if furthest > 1e-3 else 0.0
    needed = _PEAK * float((rates / model.speeds).max()) / controller.arm.speed_share
    return max(1, ticks(seconds), ceil(needed / TICK))


def blend(path: Array, count: int) -> Iterator[Array]:
    """The joint values after each of `count` ticks."""
    for tick in range(1, count + 1):
        along = smoothstep(tick / count) * (len(path) - 1)
        index = min(int(along), len(path) - 2)
        yield path[index] + (path[index + 1] - path[index]) * (along - index)


def direct(controller: ArmController, q: Array) -> Array:
    """The path from where the arm is to `q`."""
    return np.array([controller.arm.q, q])


def follow(
    controller: ArmController,
    path: Array,
    seconds: float | None,
    release: float | None = None,
    opening: float | None = None,
) -> Script:
    """Go along a path, or refuse. On the way, let go after a share of the time, or work the gripper to an opening."""
    count, grip = duration(controller, path, seconds), controller.closure
    if opening is not None:
        count = max(count, STROKE_TICKS)
    for tick, q in enumerate(blend(path, count), 1):
        controller.set_joints(q)
        if opening is not None:
            controller.set_closure(grip + (CLOSED * (1.0 - opening) - grip) * smoothstep(tick / count))
        if release is not None and tick >= release * count:
            controller.set_grip(False)
        yield
    yield from _arrive(controller, path[-1])


def work_gripper(controller: ArmController, closed: bool, seconds: float | None) -> Script:
    """Open or close, and wait for the fingers unless told how long to take."""
    if not closed and controller.arm.hold and length(controller.velocity) > 0.1 * controller.block_size:
        yield  # a tick at rest, so that the block is let go with no speed
    before = controller.closure
    controller.set_grip(closed)
    changed = controller.closure != before
    for _ in range(STROKE_TICKS * changed if seconds is None else max(changed, ticks(seconds))):
        yield


def _arrive(controller: ArmController, q: Array) -> Script:
    """Wait while an arm that something has held back is still gaining on `q`."""
    arm, nearest, stalled = controller.arm, float("inf"), 0
    while (off := controller.rig.arm.apart(q, arm.q)) > 1e-3:
        nearest, stalled = (off, 0) if off < nearest - 1e-3 else (nearest, stalled + 1)
        if stalled == _PATIENCE:
            controller.stop()
            _judge(controller, q, off)
            return
        yield


def _judge(controller: ArmController, q: Array, off: float) -> None:
    """Refuse a stalled move, unless it is as good as there, or has only come down on something."""
    arm = controller.arm
    short = length(sub(grip_at(arm, q)[1], controller.at)) / controller.block_size
    if short < _NEAR and off < 0.15:
        return
    nudged = arm.q + (q - arm.q) * min(1.0, 0.02 / off)
    contacts = controller.contacts_at(nudged, 0.0)
    if not len(contacts):
        contacts = controller.contacts_at(arm.q, 0.05)
    if not len(contacts):
        raise Refusal("the arm is stuck")
    contact = contacts[contacts["gap"].argmin()]
    controller.report(fault := describe(controller.sim, arm, contact, ZERO))
    held, on_block = contact["box"] == arm.slot - arm.first, 0 <= contact["body"] < len(controller.sim.blocks)
    by_gripper = fault.link > controller.rig.link_count
    if short > LANDING or contact["normal"][2] < 0.7 or not (held or (by_gripper and on_block)):
        raise Refusal(f"it is blocked: {fault.reason}")
    controller.report(None)
