"""What is wrong with a level that reads well: clashes, things out of reach, and goals that cannot be met.

A problem is something that no play can get round. Where a belt, a knock or a throw might, it is only a warning.
Passing proves nothing: a level is proven by a replay that wins it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, islice, product
from math import dist, hypot, radians, sqrt
from typing import NamedTuple

import numpy as np

from ..arms.geometry import metres, shoulder_index
from ..arms.rig import Box, Rig
from ..maths.pose import apply, unapply
from ..maths.vector import UP, ZERO, Array, Vector, add, add_scaled, clamp, dot, length, scale, sub
from ..physics.boxes import world_extents
from ..sim.goals import Goal, Zone
from ..sim.gripper import fits
from ..sim.stage import Block, Shuttle, Solid
from .clashes import block_name, clashes
from .level import Level

MOST_SHOWN = 20
_MOST_SOLVED = 150  # blocks whose reach is put to inverse kinematics; any more are judged by their distance
_CORNERS = list(product((-1, 1), repeat=2))


class Findings(NamedTuple):
    problems: list[str]
    warnings: list[str]


def audit(level: Level) -> Findings:
    findings = Findings(list(islice(clashes(level), MOST_SHOWN + 1)), [])
    _audit_blocks(level, findings)
    for number, goal in enumerate(level.goals, 1):
        _audit_widths(level, goal, f"goal {number}", findings)
        _audit_zone(level, goal, f"goal {number}", findings)
    return Findings(_some(findings.problems), _some(findings.warnings))


def _some(lines: list[str]) -> list[str]:
    return lines if len(lines) <= MOST_SHOWN else [*lines[:MOST_SHOWN], "and there are more"]


def _audit_blocks(level: Level, findings: Findings) -> None:
    blocks, solved = level.stage.blocks, _MOST_SOLVED if level.goals else 0
    far = [index for index, block in enumerate(blocks) if not _in_reach(level, block, exactly=index < solved)]
    lost = set()
    for index in far if level.goals else ():
        if not _might_come(level, blocks[index], by_throw=len(far) < len(blocks)):
            lost.add(index)

    present = Counter(block.colour for block in blocks)
    usable = Counter(block.colour for index, block in enumerate(blocks) if index not in lost)
    short: set[str | None] = set()
    for who, colour, count in _demands(level):
        there, at_hand = (tally[colour] if colour else tally.total() for tally in (present, usable))
        if count > at_hand and colour not in short:
            short.add(colour)
            have = f"the level has {there}" if count > there else f"only {at_hand} can be reached"
            wanted = f"{count} {f'{colour} ' if colour else ''}block{'s' * (count > 1)}"
            findings.problems.append(f"{who} cannot be met: that takes {wanted}, and {have}")
    for index in far:
        needed = index in lost and short & {None, blocks[index].colour}
        hope = "; it will have to be brought or knocked within it" if level.goals and index not in lost else ""
        place = _millimetres(blocks[index].box.pose[1])
        line = f"{block_name(level, index)} at {place} is out of reach{hope}"
        (findings.problems if needed else findings.warnings).append(line)


def _demands(level: Level) -> Iterator[tuple[str, str | None, int]]:
    """Who needs how many blocks of which colour. Goals on one zone can share blocks; zones that lie apart cannot."""
    by_zone: dict[int, Counter[str | None]] = {}
    for number, goal in enumerate(level.goals, 1):
        yield f"goal {number}", goal.colour, goal.count
        by_zone[goal.zone] = by_zone.get(goal.zone, Counter()) | Counter({goal.colour: goal.count})
    for needs in by_zone.values():
        needs[None] = max(needs[None], needs.total() - needs[None])
    apart = all(_apart(level.zones[a], level.zones[b]) for a, b in combinations(by_zone, 2))
    together: Counter[str | None] = Counter()
    for needs in by_zone.values():
        together = together + needs if apart else together | needs
    yield from (("the goals together", colour, count) for colour, count in together.items())


def _apart(one: Zone, other: Zone) -> bool:
    def beside(a: Zone, b: Zone) -> bool:
        corners = [unapply(a.pose, apply(b.pose, (x * b.half[0], y * b.half[1], 0.0))) for x, y in _CORNERS]
        return any(all(side * c[k] >= a.half[k] for c in corners) for k, side in product((0, 1), (-1, 1)))

    return not (one.shuttle or other.shuttle) and (beside(one, other) or beside(other, one))


def _audit_widths(level: Level, goal: Goal, who: str, findings: Findings) -> None:
    """A tower may be pushed together, but the other goals count only blocks that were grabbed."""
    widths = sorted(min(block.box.half) for block in level.stage.blocks if goal.suits(block))
    if goal.kind != "stack" and not goal.knocked and goal.count <= len(widths):
        half = widths[goal.count - 1]
        if not any(fits(rig, half) for rig in level.stage.rigs):
            span = max(rig.span(1.0) for rig in level.stage.rigs) * 1000
            cause = f"it needs a block {half * 2000:.4g} mm wide, and the gripper opens to {span:.4g} mm"
            findings.problems.append(f"{who} cannot be met: {cause}")


def _audit_zone(level: Level, goal: Goal, who: str, findings: Findings) -> None:
    zone, stage = level.zones[goal.zone], level.stage
    name = f"zone {zone.name!r} at {_millimetres(zone.pose[1])}"
    edge = min((2 * min(block.box.half) for block in stage.blocks), default=stage.rigs[0].block_size)
    if zone.pose[1][2] < -edge / 2:
        findings.problems.append(f"{who} cannot be met: {name} is under the floor")
    elif zone.wall and 2 * min(zone.half) < edge:
        findings.problems.append(f"{who} cannot be met: {name} is narrower than the smallest block")
    elif not _over(level, zone, (edge / 2, zone.wall + edge / 2, zone.wall + 2 * edge)):
        conveyed = any(_moves(solid) for solid in stage.solids if solid.zone is None)
        if not conveyed and not any(_in_range(level, rig, zone) for rig in stage.rigs):
            findings.problems.append(f"{who} cannot be met: {name} is out of reach, and beyond any throw")
        elif goal.kind != "toss" and (conveyed or (goal.kind == "pick" and zone.wall)):
            findings.warnings.append(f"{name} is out of reach, so blocks will have to be thrown or carried to it")
        elif goal.kind != "toss":
            findings.problems.append(f"{who} cannot be met: {name} is out of reach; move it, or make the goal a toss")
    elif goal.kind == "stack" and goal.count <= len(stage.blocks):
        top = (goal.count - 0.5) * edge
        started = any(block.box.pose[1][2] > zone.pose[1][2] + top - edge for block in stage.blocks)
        if not started and not _over(level, zone, (top,)):
            findings.problems.append(
                f"{who} cannot be met: the top of a tower of {goal.count} on {name} is out of reach"
            )


def _over(level: Level, zone: Zone, heights: Iterable[float]) -> bool:
    """Whether an arm can hold a block over some part of the zone, at one of these heights."""
    for height, rig in product(heights, level.stage.rigs):
        for shift in _stops(zone.shuttle):
            base = unapply(zone.pose, sub(_shoulder(rig), shift))
            nearest = clamp(base[0] / zone.half[0], -1, 1), clamp(base[1] / zone.half[1], -1, 1)
            for x, y in ((0, 0), nearest, *product((-0.9, -0.3, 0.3, 0.9), repeat=2)):
                point = add(apply(zone.pose, (x * zone.half[0], y * zone.half[1], height)), shift)
                if _reaches(rig, point, slack=min(zone.half), exactly=True):
                    return True
    return False


def _stops(shuttle: Shuttle | None) -> list[Vector]:
    return [scale(shuttle.travel, step / 6) for step in range(7)] if shuttle else [ZERO]


def _in_range(level: Level, rig: Rig, zone: Zone) -> bool:
    """A generous bound: two joints at full speed at full stretch, and no air."""
    speed = 2 * level.stage.throw_share * radians(rig.arm.file.speed) * rig.arm.reach
    shoulder, gravity = _shoulder(rig), level.stage.material.gravity
    drop = shoulder[2] + rig.arm.reach - zone.pose[1][2]
    flight = speed / gravity * sqrt(max(speed * speed + 2 * gravity * drop, 0.0))
    nearer = hypot(*zone.half) + (length(zone.shuttle.travel) if zone.shuttle else 0.0)
    return dist(shoulder[:2], zone.pose[1][:2]) - nearer <= rig.arm.reach + flight


def _in_reach(level: Level, block: Block, exactly: bool) -> bool:
    """Where it starts or where it falls to, by its centre or the middle of its top."""
    (x, y, z), half = block.box.pose[1], _extents(block.box)[2]
    slack, rigs = min(block.box.half), level.stage.rigs
    if not any(dist(_shoulder(rig)[:2], (x, y)) <= rig.arm.reach + rig.block_size + slack for rig in rigs):
        return False
    heights = dict.fromkeys((z, z + half, *([half] if exactly and not _solids_under(level, block) else ())))
    return any(_reaches(rig, (x, y, height), slack, exactly) for height in heights for rig in rigs)


def _might_come(level: Level, block: Block, by_throw: bool) -> bool:
    """It is moving, or a moving solid may bring it, or it stands high enough to be knocked down."""
    raised = block.box.pose[1][2] > 1.5 * _extents(block.box)[2]
    near = any(dist(_shoulder(rig), block.box.pose[1]) < 4 * rig.arm.reach for rig in level.stage.rigs)
    return (
        any(block.velocity)
        or (raised and by_throw and near)
        or any(_moves(solid) or solid.box.pose[0][2] != UP for solid in _solids_under(level, block))
    )


def _solids_under(level: Level, block: Block) -> list[Solid]:
    """Those that lie, or pass, below the block or against it."""
    (low, high), centre, half = _sweeps(level), np.array(block.box.pose[1]), _extents(block.box)
    under = (low < centre + half).all(axis=1) & (high > centre - half)[:, :2].all(axis=1)
    return [level.stage.solids[index] for index in np.flatnonzero(under)]


@lru_cache(maxsize=1)
def _sweeps(level: Level) -> tuple[Array, Array]:
    """The lowest and highest corners, (solids, 3), of the space that each solid passes through."""
    rows = [(s.box.pose[1], _extents(s.box), s.shuttle.travel if s.shuttle else ZERO) for s in level.stage.solids]
    centres, halves, travels = np.reshape(rows, (-1, 3, 3)).swapaxes(0, 1)
    return centres - halves + np.minimum(travels, 0), centres + halves + np.maximum(travels, 0)


def _reaches(rig: Rig, point: Vector, slack: float, exactly: bool) -> bool:
    """With the gripper down, or at any angle. `slack` is how far beside a planar arm's plane will do."""
    shoulder = _shoulder(rig)
    if rig.plane:
        aside = dot(sub(point, rig.grip_pose(rig.arm.home)[1]), rig.plane)
        if abs(aside) > slack:
            return False
        point = add_scaled(point, rig.plane, -aside)
    if dist(point, shoulder) > rig.arm.reach + rig.block_size:
        return False
    if not exactly or rig.reach_for(point, rig.arm.home) is not None:
        return True
    return rig.arm.ik(unapply(rig.base, point)).reason is None


def _shoulder(rig: Rig) -> Vector:
    joints = rig.arm.file.joint
    return apply(rig.base, metres(joints[shoulder_index(rig.arm.file)].at) if joints else ZERO)


def _moves(solid: Solid) -> bool:
    return any(solid.belt) or solid.shuttle is not None


def _extents(box: Box) -> Vector:
    return world_extents((*box.pose, box.half))


def _millimetres(point: Vector) -> str:
    return f"[{', '.join(f'{value * 1000:.6g}' for value in point)}]"
