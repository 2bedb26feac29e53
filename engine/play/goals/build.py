"""Build: blocks stand where a shown shape has them, each bearing on all that it bears on in the shape."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import Self

from ...arms.geometry import metres
from ...jit import helper
from ...maths.pose import Pose, unapply
from ...maths.rotation import unrotate
from ...maths.vector import UP, Vector, length, load, scale, sub
from ...physics.bodies import Record
from ...physics.boxes import Box, box_of
from ...sim.stage import Block, Stage
from ..goal import (
    ANY_COLOUR,
    COUNTS,
    FLAT,
    OWN_VERDICTS,
    SAME_SIZE,
    Candidate,
    Destination,
    Goal,
    Part,
    Site,
    lies_flat,
)
from ..level_tables import SHAPE_COUNTS, GoalTable
from ..rest import bearing
from ..survey import Finding, Survey, millimetres
from ..zone import Zone

LEEWAY = 0.35  # blocks by which one may be off its place, along each axis
_SHIFT = 0.3  # and off its place on a block that bears it: more would let a column pass for a step
_JOINT = 0.15  # of a block's width: the gap between neighbours in a named shape
_MEETING = 0.02  # of a part's height: faces that are this near meet
_IN_LINE = 0.9  # the cosine of 26°, by which an oblong block may be turned
_LEANING, _OFF_THE_SHAPE, _UNSUPPORTED = range(OWN_VERDICTS, OWN_VERDICTS + 3)


@dataclass(frozen=True)
class Build(Goal):
    verb = "Build"
    explanation = "Fill each outline with a block of its size and colour, from the floor up."
    spares = False
    objections = {
        _LEANING: "Only a block that lies flat can be part of the shape.",
        _OFF_THE_SHAPE: "It fits no outline. Match the place, the size and the colour of one.",
        _UNSUPPORTED: "It must rest squarely on every block that its outline rests on.",
    }

    shape: str = "shape"

    @classmethod
    def of(cls, table: GoalTable, index: int, zone: Zone, stage: Stage) -> Self:
        goal, cube = super().of(table, index, zone, stage), 1000 * stage.rigs[0].block_size
        if table.shape:
            usable = (b.box.half for b in stage.every_block if table.colour in (None, b.colour) and not b.ball)
            halves = sorted((_laid_flat(half) for half in usable), key=max) or [metres((cube / 2,) * 3)]
            count = table.count or SHAPE_COUNTS[table.shape][0]
            parts = [Part(table.colour, *box) for box in _named(table.shape, count, halves[0], halves[-1])]
        else:
            parts = []
            for part in table.parts or ():
                size = part.size if isinstance(part.size, tuple) else (part.size or cube,) * 3
                parts.append(Part(part.colour or table.colour, metres(part.at), scale(metres(size), 0.5)))
        parts.sort(key=lambda part: round(part.at[2] - part.half[2], 6))
        parts = [part._replace(on=sum(_bears(b, part) << i for i, b in enumerate(parts))) for part in parts]
        return replace(goal, count=len(parts), colour=None, parts=tuple(parts), shape=table.shape or goal.shape)

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        return COUNTS if lies_flat(block) else _LEANING

    @staticmethod
    @helper
    def select(goal: Record, site: Site) -> int:
        """From the floor up. A block's rank is the number of its part, from 1."""
        standings, done = site.standings, 0
        for standing in standings:
            if standing["verdict"] == COUNTS:
                standing["verdict"] = _OFF_THE_SHAPE
        for index in range(len(site.parts)):
            part = site.parts[index]
            for block in range(len(standings)):
                right_colour = part["colour"] == ANY_COLOUR or part["colour"] == site.slots[block]["colour"]
                if standings[block]["verdict"] != _OFF_THE_SHAPE or not right_colour:
                    continue
                (x, y, z), centre, half = box_of(site.bodies[block])
                axes = unrotate(site.pose[0], x), unrotate(site.pose[0], y), unrotate(site.pose[0], z)
                if _fits(
                    (axes, unapply(site.pose, centre), half), load(part["at"]), load(part["half"]), site.block_size
                ):
                    standings[block]["verdict"] = _UNSUPPORTED
                    if part["on"] & ~_parts_under(site, block, index) == 0:
                        standings[block]["verdict"], standings[block]["rank"], done = COUNTS, index + 1, done + 1
                        break
        return done

    def admits(self, block: Block, pose: Pose, places: Sequence[Vector], block_size: float) -> bool:
        errors = {index: sub(at, self.parts[index].at) for index, at in self._filled(places).items()}
        return any(
            part.colour in (None, block.colour)
            and _fits((*pose, block.box.half), part.at, part.half, block_size)
            and all(_in_step(sub(pose[1], part.at), errors[i], block_size) for i in errors if part.on >> i & 1)
            for part in self._open_parts(places)
        )

    def destination(self, counted: Sequence[int], places: Sequence[Vector] = ()) -> Destination:
        part, layers = next(self._open_parts(places), self.parts[-1]), len({part.at[2] for part in self.parts})
        return Destination(placed=True, layers=layers, colour=part.colour, half=part.half, at=part.at)

    def suits(self, block: Block) -> bool:
        return not block.ball and any(_can_be(part, block) for part in self.parts)

    def words(self, zone: Zone) -> str:
        return super().words(zone).replace(self.verb, f"{self.verb} the {self.shape}", 1)

    def obstacles(self, zone: Zone, survey: Survey) -> Iterator[Finding]:
        yield from super().obstacles(zone, survey)
        blocks = [block for block in survey.stage.every_block if not block.ball]
        for part in dict.fromkeys(Part(part.colour, half=_laid_flat(part.half)) for part in self.parts):
            wanted = sum(other.colour == part.colour and _laid_flat(other.half) == part.half for other in self.parts)
            if (there := sum(_can_be(part, block) for block in blocks)) < wanted:
                kind = " ".join(filter(None, (part.colour, f"of size {millimetres(scale(part.half, 2.0))}")))
                yield Finding(f"the {self.shape} takes {wanted} {kind}, and the level has {there}", True)
        for index, part in enumerate(self.parts):
            name = f"the {self.shape}'s block at {millimetres(part.at)}"
            if any(abs(part.at[k]) > zone.half[k] for k in range(2)):
                yield Finding(f"{name} is outside {survey.name(zone)}", True)
            elif not part.on and abs(part.at[2] - part.half[2]) > min(LEEWAY * survey.size, part.half[2]):
                yield Finding(f"{name} stands neither on the zone's floor nor on another", True)
            elif any(_overlap(part, other, range(3)) for other in self.parts[:index]):
                yield Finding(f"{name} overlaps another", True)

    def _filled(self, places: Sequence[Vector]) -> dict[int, Vector]:
        """The places, by the part that each is nearest to."""
        return {min(range(self.count), key=lambda index: length(sub(self.parts[index].at, at))): at for at in places}

    def _open_parts(self, places: Sequence[Vector]) -> Iterator[Part]:
        """Those that are empty, and have all their supports."""
        done = sum(1 << index for index in self._filled(places))
        return (part for index, part in enumerate(self.parts) if not done >> index & 1 and not part.on & ~done)


def _named(shape: str, count: int, brick: Vector, longest: Vector) -> Iterator[tuple[Vector, Vector]]:
    """The centre and half size of each block, along the zone's x axis. What spans a gap is the `longest` block."""
    x, y, z = brick
    if shape == "pyramid":
        base = isqrt(2 * count)
        for row in range(base):
            for place in range(base - row):
                yield ((2 * place + row + 1 - base) * x * (1 + _JOINT), 0.0, (2 * row + 1) * z), brick
        return
    span = longest if longest[0] >= 2 * x else (3 * x, y, z)  # with none that is long enough, `check` asks for this
    if shape == "arch":
        storeys, pitch = count // 2, 2 * max(span[0] - x, x * (1 + _JOINT))
        piers = 2
    else:  # neighbouring spans share a pier
        storeys, pitch = 1, 2 * (span[0] + x * _JOINT)
        piers = count // 2 + 1
    for pier in range(piers):
        along = (pier - (piers - 1) / 2) * pitch
        yield from (((along, 0.0, (2 * storey + 1) * z), brick) for storey in range(storeys))
        if pier:
            yield (along - pitch / 2, 0.0, 2 * storeys * z + span[2]), span


def _laid_flat(half: Vector) -> Vector:
    z, y, x = sorted(half)
    return x, y, z


def _can_be(part: Part, block: Block) -> bool:
    return Destination(colour=part.colour, half=part.half).takes(block)


def _overlap(one: Part, other: Part, axes: range) -> bool:
    return all(abs(one.at[k] - other.at[k]) < one.half[k] + other.half[k] - 2 * _MEETING * one.half[2] for k in axes)


def _bears(lower: Part, upper: Part) -> bool:
    gap = upper.at[2] - upper.half[2] - lower.at[2] - lower.half[2]
    return abs(gap) < 2 * _MEETING * upper.half[2] and _overlap(upper, lower, range(2))


@helper
def _fits(box: Box, at: Vector, half: Vector, block_size: float) -> bool:
    """Whether a box, in the zone's frame, fills a part."""
    axes, centre, edges = box
    for k in range(3):
        along = 0  # the box's own axis that is nearest to the zone's
        for own in range(3):
            along = own if abs(axes[own][k]) > abs(axes[along][k]) else along
        askew = half[0] != half[1] and abs(axes[along][k]) < _IN_LINE
        astray = abs(centre[k] - at[k]) > (min(LEEWAY * block_size, half[2]) if UP[k] else LEEWAY * block_size)
        if askew or astray or abs(edges[along] - half[k]) > SAME_SIZE * half[k]:
            return False
    return True


@helper
def _in_step(error: Vector, error_below: Vector, block_size: float) -> bool:
    """Whether a block and one that bears it are off their places by much the same."""
    x, y, _ = sub(error, error_below)
    return max(abs(x), abs(y)) <= _SHIFT * block_size


@helper
def _error(site: Site, block: int, part: int) -> Vector:
    return sub(unapply(site.pose, load(site.bodies[block]["position"])), load(site.parts[part]["at"]))


@helper
def _parts_under(site: Site, block: int, part: int) -> int:
    """A bit for each filled part that a block, in the place of `part`, bears squarely on."""
    bits = 0
    for pair in site.pairs:
        upper, lower = bearing(pair, FLAT)
        if upper == block and 0 <= lower < len(site.standings) and site.standings[lower]["rank"]:
            below = site.standings[lower]["rank"] - 1
            bits |= int(_in_step(_error(site, block, part), _error(site, lower, below), site.block_size)) << below
    return bits
