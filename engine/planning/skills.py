"""The skills: grab, place and throw. The keys, macros and bots all move blocks by these."""

from collections.abc import Sequence
from itertools import islice

from ..arms.tolerances import PARALLEL
from ..errors import Refusal
from ..maths.pose import unapply
from ..maths.vector import DOWN, Array, Vector, add, add_scaled, dot, flat, length, load, sub
from ..physics.boxes import extent
from ..sim.clock import TICK, ticks
from ..sim.gripper import STROKE_TICKS, find_hold
from .controller import ArmController, Throwing
from .following import follow, glide, head_for, stride_towards
from .grasps import block_box, grip_point, lined_up, nearest_part
from .placements import footprint
from .predictor import ANY_TIME
from .scripts import Script, Stall, wait
from .swings import Swing
from .trajectories import Trajectory

# The ticks that each takes after its route.
FETCH_TICKS, DELIVER_TICKS = STROKE_TICKS, STROKE_TICKS + 1

_WIND_UP_HASTE = 2.5  # of the keys' joint speed
_EASING_TICKS = 20  # at its end
_THERE, _HELD_BACK = 1e-4, ticks(0.05)  # radians, and how long a move may go without gaining as much

# Blocks:
_STAND_OFF = 0.15  # kept from a block until the gripper is lined up with it
_ASKEW = 0.15  # or radians of twist: further off than this, it is not
_ON_THE_BLOCK, _ON_THE_SUPPORT = 0.04, 0.02
_SNATCH = 0.45  # in haste, the gripper closes this far short
_SLIP = 0.12  # sideways, on the way down to a support
_NEAR_ENOUGH = 0.2  # to the end of a route: a block still stands there, and the gripper can still line up

_LONGEST_CHASE = ticks(4.0)
_CHASEABLE = 0.6  # of the keys' speed: a faster block is met, not chased


def grab(controller: ArmController, block: int, haste: float = 1.0) -> Script:
    """From nearby: line the gripper up with a block, come down on it at `haste` times the keys' speed, and close."""
    rig, blocks, size = controller.rig, controller.sim.blocks, controller.block_size
    part, was_down = nearest_part(controller, block), dot(controller.axes[2], DOWN) > PARALLEL
    controller.set_grip(False)
    controller.orient(lined_up(controller, block, controller.axes, part))
    pointing = controller.axes[2]
    stand_off = _STAND_OFF * size + (0.0 if rig.suction else extent(block_box(blocks, block), pointing))

    def next_stop() -> Vector:
        point = grip_point(rig, block_box(blocks, block, part), pointing)
        x, y, ahead = unapply((controller.axes, controller.at), point)
        askew = max(length((x, y, 0.0)) / size, abs(controller.twist_error())) > _ASKEW
        return add_scaled(point, pointing, -max(0.0, min(stand_off, ahead))) if askew else point

    yield from wait(controller.arm.opening < 1.0)  # a gripper takes hold only as it closes
    for _ in glide(controller, next_stop, haste, _ON_THE_BLOCK):
        yield
        if haste > 1.0:
            controller.reset_goal()  # a lunge's wobble is not chatter, to be slowed down for
            if length(sub(next_stop(), controller.at)) < _SNATCH * size and can_hold(controller, block):
                break
    controller.stop()
    controller.set_grip(True)
    yield
    if was_down:  # a cup that has tilted to meet a leaning block levels it as it lifts
        controller.point_gripper(DOWN)


def can_hold(controller: ArmController, block: int) -> bool:
    """Whether the gripper would take a block if it closed now."""
    hold = find_hold(controller.rig, controller.arm.grip, controller.sim.blocks)
    return hold is not None and hold.block == block


def set_down(controller: ArmController) -> Script:
    """From nearby: lower the held block onto its footprint, and let go."""
    sim, slot = controller.sim, controller.arm.slot
    aside = flat(sub(footprint(controller)[1], sim.position(slot)))
    mark = add(controller.at, aside)

    def next_stop() -> Vector:
        return mark[0], mark[1], controller.at[2] + footprint(controller)[1][2] - sim.position(slot)[2]

    for _ in glide(controller, next_stop, within=_ON_THE_SUPPORT):
        yield
        # At the edge of reach the way down would slide off the mark, so the block drops the rest of the way.
        slipped = length(flat(sub(controller.at, mark))) > length(aside) + _SLIP * controller.block_size
        if slipped or not controller.arm.hold:
            break
    yield from let_go(controller)


def let_go(controller: ArmController) -> Script:
    controller.stop()
    yield  # a tick at rest, so that the block has no speed
    controller.set_grip(False)
    yield


def travel(controller: ArmController, legs: Sequence[Trajectory], due: int = ANY_TIME) -> Script:
    """Along a route, waiting before its last leg so as not to arrive before `due`. Raises Refusal if it is blocked."""
    for leg in legs:
        yield from wait(due - len(leg) - controller.sim.tick if leg is legs[-1] else 0)
        yield from follow(controller, leg, within=_NEAR_ENOUGH)
    controller.orient(controller.arm.grip[0])


def fetch(controller: ArmController, legs: Sequence[Trajectory], block: int, due: int = ANY_TIME) -> Script:
    """Along a route to a block, and take it. Raises Refusal if it cannot."""
    controller.set_grip(False)
    sim = controller.sim
    chase = bool(due) and length(load(sim.blocks["velocity"][block])) < _CHASEABLE * controller.speed
    yield from travel(controller, legs[:-1]) if chase else travel(controller, legs, due)
    yield from wait(due - len(legs[-1]) - sim.tick)
    if chase or not can_hold(controller, block):
        yield from islice(grab(controller, block), _LONGEST_CHASE)
    controller.stop()
    controller.set_grip(True)
    yield from wait(FETCH_TICKS)
    if controller.arm.holding != block:
        controller.set_grip(bool(controller.arm.hold))
        raise Refusal(f"the gripper cannot get hold of block {block + 1}")


def deliver(controller: ArmController, legs: Sequence[Trajectory], due: int = ANY_TIME) -> Script:
    """Along a route with a block, and let go. Raises Refusal if it is blocked."""
    yield from travel(controller, legs, due)
    yield from let_go(controller)
    yield from wait(DELIVER_TICKS - 2)


def hurry(controller: ArmController, poses: Sequence[Array]) -> Script:
    """Through poses at the speed of a wind-up, without slowing at each. It gives up if it is held back."""
    most = _WIND_UP_HASTE * controller.joint_speed * TICK
    for q in poses:
        stall = Stall(_HELD_BACK, _THERE)
        while (off := controller.rig.arm.apart(q, controller.arm.q)) > most / 2.0:
            if stall.not_gaining(off):
                return
            controller.set_joints(controller.arm.q + (q - controller.arm.q) * min(1.0, most / off))
            yield


def wind_up(controller: ArmController, q: Array) -> bool:
    """Head for a pose for a tick, at the speed of a wind-up. True if the arm is there already."""
    controller.set_joints(stride_towards(controller, q, _WIND_UP_HASTE))
    return controller.rig.arm.apart(q, controller.arm.q) < _THERE


def wind_up_ticks(controller: ArmController, start: Array, swing: Swing) -> int:
    """At most, from a pose to the start of a swing."""
    way = controller.rig.arm.apart(start, swing.path[0])
    return ticks(way / (_WIND_UP_HASTE * controller.joint_speed)) + _EASING_TICKS


def throw(controller: ArmController, swing: Swing, due: int = ANY_TIME) -> Script:
    """Wind up, swing so that the block lands no sooner than `due`, and follow through. Raises Refusal if it cannot."""
    controller.throwing = Throwing(swing.aim, swing.form.loft, swing.form.release)
    if not (yield from head_for(controller, swing.path[0], _WIND_UP_HASTE)) or not controller.arm.hold:
        raise Refusal("something is in the way of the wind-up")
    yield from wait(due - swing.ticks - controller.sim.tick)
    for tick, q in enumerate([*swing.path[1:], *swing.follow_through], 1):
        controller.set_joints(q)
        if tick == len(swing.path):
            controller.set_grip(False)
        yield
    controller.stop()
