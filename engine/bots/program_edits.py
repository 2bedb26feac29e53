"""Small changes to a program, any of which might make it better."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from ..macros.step_kinds import Aimed, Angles, Close, Grab, Move, Open, Place, Step, Throw, Timed, Wait
from ..maths.vector import ZERO

Steps = list[Step]

_SHIFTS = 0.15, 0.4, 1.0  # blocks, by which a target is moved
_HOVERS = 0.2, 0.5, 1.0, 1.5  # blocks above it, from which it is approached
_TURNS = 1.0, 3.0, 8.0  # degrees or mm, by which a joint is
_PULLS = 0.15, 0.3, 0.5  # of the way to the pose before or after
_RELEASES = 0.6, 0.75, 0.85, 0.92, 1.0
_LOFTS = 0.04, 0.08, 0.15, 0.25, 0.4
_KEPT = 0.7  # the chance that a corner is
_SHORTENINGS = 0.0, 0.5, 0.8, 0.92


def hastened(step: Step) -> Step:
    return replace(step, seconds=0) if isinstance(step, Timed) and not isinstance(step, Wait) else step


def nudged(steps: Steps, block: float, chance: Random) -> Steps:
    """With one step changed at random. `block` is the size of one, in mm."""
    index = chance.randrange(len(steps))
    changes = list(_changes(steps, index, block, chance))
    return [*steps[:index], *chance.choice(changes), *steps[index + 1 :]] if changes else steps


def let_go_sooner(steps: Steps, index: int) -> Steps:
    """If a step opens the gripper after a move, the move does that as it ends."""
    if index and isinstance(steps[index], Open) and isinstance(move := steps[index - 1], Angles | Move):
        return [*steps[: index - 1], replace(move, release=1.0), *steps[index + 1 :]]
    return steps


def _changes(steps: Steps, index: int, block: float, chance: Random) -> Iterator[Steps]:
    step = steps[index]
    if isinstance(step, Timed) and step.seconds:
        yield [replace(step, seconds=round(step.seconds * chance.choice(_SHORTENINGS), 2))]
    if isinstance(step, Angles | Move) and step.release is not None:
        yield [replace(step, release=chance.choice(_RELEASES))]
    if isinstance(step, Angles) and step.joints:
        name = chance.choice(list(step.joints))
        turned = round(step.joints[name] + chance.choice(_TURNS) * chance.choice((-1, 1)), 2)
        yield [replace(step, joints=step.joints | {name: turned})]
        for side in (steps[:index][::-1], steps[index + 1 :]):
            poses = (other.joints for other in side if isinstance(other, Angles) and other.arm == step.arm)
            pose, pull = next(poses, {}), chance.choice(_PULLS)
            pulled = {name: round(q + pull * (pose.get(name, q) - q), 2) for name, q in step.joints.items()}
            yield [replace(step, joints=pulled)]
    if isinstance(step, Aimed):
        reach = block * chance.choice(_SHIFTS)
        x, y, z = (round(part + reach * chance.choice((-1, 0, 0, 1))) for part in step.by or ZERO)
        yield [replace(step, by=(x, y, z))]
    if isinstance(step, Grab | Place) and step.at:
        yield _steered(step, round(block * chance.choice(_HOVERS)), chance)
    if isinstance(step, Throw):
        yield [replace(step, loft=chance.choice(_LOFTS))]
    if isinstance(step, Place) and step.zone:
        yield [Throw(zone=step.zone, seconds=0, arm=step.arm)]


def _steered(step: Grab | Place, hover: float, chance: Random) -> Steps:
    """The same by `move`, with some of the corners of the usual way."""
    x, y, z = by = step.by or ZERO if isinstance(step, Place) else ZERO
    there = Move(at=step.at, per=step.per, by=by if any(by) else None, seconds=0, arm=step.arm)
    corners = Move(by=(0, 0, hover), seconds=0, arm=step.arm), replace(there, by=(x, y, z + hover))
    kept = [corner for corner in corners if chance.random() < _KEPT]
    return [*kept, there, (Open if isinstance(step, Place) else Close)(seconds=0)]
