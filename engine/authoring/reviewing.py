"""Trying a level out while it is edited: `check`, the throwing ranges, and the autopilot. A worker runs all this."""

import re
from collections.abc import Generator, Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from ..arms.arm_file import ArmFile
from ..bots import solving
from ..bots.budget import Budget
from ..errors import InputError
from ..maths.vector import Array, Vector
from ..play.audit import Findings, audit
from ..play.level import Level, build_level
from ..play.level_file import LevelFile, source_with
from ..play.run import Run
from ..sim.snapshot import NO_BLOCK
from ..tables import convert
from ..words import fold, sentence
from .checking import audit_in_full
from .draft import Selection, Thing
from .ranges import throwing_range
from .schema import fields_of_kinds
from .table_paths import Table

_BUDGET = 20.0  # seconds
_STRIDE = 5  # ticks between the points of a route
_MOST_POINTS, _MOST_RANGES = 1500, 32

# Each search for a range and what it has found, by all that it depends on. A later job goes on where one left off.
_ranges: dict[bytes, tuple[Iterator[Vector | None], list[Vector]]] = {}


class Remark(NamedTuple):
    """One of `check`'s findings, with the things that it names."""

    words: str
    sure: bool  # a problem, and not a warning
    things: Selection


class Checked(NamedTuple):
    remarks: list[Remark]


class Ranges(NamedTuple):
    outlines: list[Array]  # for each arm: see `throwing_range`


class Attempt(NamedTuple):
    """The autopilot's run."""

    refusal: str | None
    won_at: int | None
    score: int | None
    commands: Array
    tips: list[Array]  # the route of each arm
    carried: list[tuple[str, Array]]  # the colour and the route of each block that it took

    @property
    def moved(self) -> bool:
        return bool((self.commands != self.commands[:1]).any())


def review(table: Table, arms: tuple[ArmFile, ...], thorough: bool) -> Iterator[Checked | Ranges | Attempt | None]:
    """Yields each result as it is found, and None wherever it may be abandoned. Unless `thorough`, it only checks."""
    try:
        level = build_level(source_with(convert(table, LevelFile, "level"), arms, "level"))
        found = audit_in_full(level) if thorough else audit(level)
    except InputError as error:  # a drag may break a rule, or begin in a draft that breaks one
        found, thorough = Findings([str(error).removeprefix("level: ")], []), False
    lines = [*((words, True) for words in found.problems), *((words, False) for words in found.warnings)]
    yield Checked([Remark(sentence(words).replace("`", ""), sure, named_in(words, table)) for words, sure in lines])
    if not thorough:
        return
    outlines = []
    for arm, stated in enumerate(zip(level.file.arm, arms, strict=True)):
        key = msgspec.json.encode((stated, level.stage.material, level.stage.throw_share))
        search, ends = _ranges[key] = _ranges.pop(key, (throwing_range(level, arm), []))
        for end in search:
            ends += [end] if end else []
            yield None
        outlines.append(np.reshape(ends, (-1, 3)))
        if len(_ranges) > _MOST_RANGES:
            del _ranges[next(iter(_ranges))]
    yield Ranges(outlines)
    if (level.goals or level.file.game) and not (found.problems or level.file.puzzle):
        yield (yield from _attempt(level))


def named_in(words: str, table: Table) -> Selection:
    """The things that a message names, by number or by name. A goal stands for its zone."""
    things: list[Thing] = []
    for kind, number in re.findall(r"\b([a-z]+) (\d+)\b", words):
        if kind == "goal" and 0 < int(number) <= len(table.get(kind, ())):
            zone = fold(table[kind][int(number) - 1]["zone"])
            things += [("zone", i) for i, item in enumerate(table.get("zone", ())) if fold(item["name"]) == zone]
        elif kind in fields_of_kinds() and 0 < int(number) <= len(table.get(kind, ())):
            things.append((kind, int(number) - 1))
    for kind in (kind for kind, fields in fields_of_kinds().items() if "name" in fields):
        things += [(kind, index) for index, item in enumerate(table.get(kind, ())) if repr(item["name"]) in words]
    return tuple(dict.fromkeys(things))


def _attempt(level: Level) -> Generator[None, None, Attempt]:
    run, refusal = yield from solving(level, Budget(_BUDGET))
    again, rigs, stride = Run(level), level.stage.rigs, max(_STRIDE, run.tick // _MOST_POINTS)
    tips, places, taken = [], [], dict[int, str]()
    for tick, command in enumerate(run.commands if not level.file.game else ()):
        snapshot = again.step(command)
        if tick % stride == 0:
            tips.append([rig.grip_pose(arm.q)[1] for rig, arm in zip(rigs, snapshot.arms, strict=True)])
            held = (arm.holding for arm in snapshot.arms if arm.holding != NO_BLOCK)
            taken |= {slot: level.stage.every_block[slot].colour for slot in held}
            places.append({slot: snapshot.positions[slot].copy() for slot in taken})
            yield
    routes = [(colour, np.array([at[slot] for at in places if slot in at])) for slot, colour in taken.items()]
    score = run.result.score if run.result else None
    by_arm = list(np.reshape(tips, (-1, len(rigs), 3)).swapaxes(0, 1))
    return Attempt(refusal, run.won_at, score, run.commands, by_arm, routes)
