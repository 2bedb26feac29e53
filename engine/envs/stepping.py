"""The kernel that takes every run of a batch through one step: actions to Commands, ticks, and what came of them."""

from typing import Any, NamedTuple

from numba.typed import List

from ..jit import by_address, helper, inner_kernel, kernel_with
from ..maths.pose import load_pose
from ..maths.vector import Array, add, capped, clamp, length, load, scale, store, sub
from ..planning.steering import Steering, command_joints, steer
from ..play.arcade.scoring import best_score
from ..play.tick import RunData, RunModel, tick
from ..sim.clock import TICK
from ..sim.command import CLOSED, GRIP, OPEN, STEPS_PER_RADIAN, TARGETS
from ..sim.data import NOW
from ..sim.snapshot import NO_BLOCK
from .observing import is_over, is_won, note_achieved, observe
from .rewards import Scoring, reward

STEP_TICKS = 5
RUNNING, LOST, WON = range(3)  # an outcome. A game that is played for points is always lost in the end

_LINEAR = 0.1  # reaches: as far as one step of least squares goes well
_MOST_LAG = 0.5  # steps: how much of what the tip failed to do it makes up

_steer, _tick = by_address(steer), by_address(tick)


class Episode(NamedTuple):
    model: RunModel
    data: RunData
    command: Array


class Tables(NamedTuple):
    """A row for each episode."""

    actions: Array
    observations: Array
    achieved: Array
    desired: Array
    rewards: Array
    outcomes: Array
    fresh: Array  # it has just begun, so it is only observed
    commands: Array  # (episodes, STEP_TICKS, arms, columns): those of the last step


@kernel_with(_nrt=True)
def list_of(item: Any, count: int) -> Any:
    """These two keep numba from compiling its list's methods at every start."""
    items = List()
    for _ in range(count):
        items.append(item)
    return items


@kernel_with(_nrt=True)
def put(items: Any, index: int, item: Any) -> None:
    items[index] = item


@kernel_with(_nrt=True, nogil=True)
def step_all(episodes: Any, steerings: Any, speeds: Array, scoring: Scoring, tables: Tables, by_joints: bool) -> bool:
    """`steerings` has each arm of each episode, and `speeds` each arm's top tip speed. False, for an action of NaN."""
    for action in tables.actions.ravel():
        if action != action:
            return False
    for index in range(len(episodes)):
        episode, start = episodes[index], 0
        for arm in range(0 if tables.fresh[index] else len(speeds)):
            steering = steerings[index * len(speeds) + arm]
            start = _order(steering, episode.data, arm, tables.actions[index], start, speeds[arm], by_joints)
        _advance(episode, scoring, tables, index)
    return True


@inner_kernel
def order(steering: Steering, data: RunData, arm: int, action: Array, start: int, speed: float, by_joints: bool) -> int:
    """Command where an arm should be after this step. Its part of the action begins at `start`; returns its end."""
    joints, state = steering.hull.joints, data.sim.arms[arm]
    q, stop = data.sim.q[arm, NOW, : len(joints)], start + (len(joints) if by_joints else 3)
    if by_joints:
        for index in range(len(q)):
            joint = joints[index]
            turn = _share(action[start + index]) * joint["speed"] * STEP_TICKS * TICK
            steering.target[index] = clamp(q[index] + turn, joint["low"], joint["high"])
        command_joints(steering, steering.target)
    else:
        shares = _share(action[start]), _share(action[start + 1]), _share(action[start + 2])
        _steer_for_a_step(steering, q, load_pose(state["grip"])[1], scale(shares, speed), state["speed_share"])
    steering.row[GRIP] = CLOSED if action[stop] > 0.0 else OPEN
    return stop + 1


@helper
def _share(value: float) -> float:
    return clamp(float(value), -1.0, 1.0)


@helper
def _steer_for_a_step(steering: Steering, q: Array, tip: Any, velocity: Any, speed_share: float) -> None:
    """One long stride in place of one a tick. A policy may turn back at every step, which is not chatter."""
    state, stride = steering.states[0], scale(velocity, STEP_TICKS)
    store(state["goal"], add(tip, capped(sub(load(state["goal"]), tip), _MOST_LAG * TICK * length(stride))))
    state["steps"] = 1 + int(TICK * length(stride) / (_LINEAR * steering.hull.reach))
    for index in range(len(q)):
        steering.past[0, index] = q[index]
    _steer(steering, q, stride, STEP_TICKS * speed_share, False)


@inner_kernel
def advance(episode: Episode, scoring: Scoring, tables: Tables, index: int) -> None:
    """The joints go evenly to the targets in the episode's Command."""
    (model, data, wanted), commands = episode, tables.commands[index]
    for arm in range(0 if tables.fresh[index] else len(wanted)):
        first, stop = model.sim.arms[arm]["joints"][0], model.sim.arms[arm]["joints"][1]
        for joint in range(stop - first):
            now = data.sim.q[arm, NOW, joint] / model.sim.joints[first + joint]["scale"] * STEPS_PER_RADIAN
            for count in range(STEP_TICKS):
                share = (count + 1) / STEP_TICKS
                commands[count, arm, TARGETS + joint] = round(now + share * (wanted[arm, TARGETS + joint] - now))
        for count in range(STEP_TICKS):
            commands[count, arm, GRIP] = wanted[arm, GRIP]
        if model.sim.arms[arm]["suction"] and data.sim.arms[arm]["holding"] == NO_BLOCK:
            commands[-2, arm, GRIP] = OPEN  # so that a cup which is left on takes what it comes to
    score = best_score(data.game)
    for count in range(0 if tables.fresh[index] else STEP_TICKS):
        _tick(model, data, commands[count])
    achieved, desired = tables.achieved[index], tables.desired[index]
    observe(model, data, tables.observations[index])
    note_achieved(scoring, data, best_score(data.game) - score, desired, achieved)
    tables.rewards[index] = 0.0 if tables.fresh[index] else reward(scoring, achieved, desired)
    tables.outcomes[index] = WON if is_won(data) else LOST if is_over(data) else RUNNING
    tables.fresh[index] = False


_order, _advance = by_address(order), by_address(advance)
