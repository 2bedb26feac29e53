"""A step's fields, each with the steps that it could be changed to. Only those that the level allows are offered."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...errors import InputError
from ...macros.allowance import objection
from ...macros.condition import BLOCK_COMPARISONS, NUMBER_COMPARISONS, WORDS, Condition
from ...macros.step_kinds import (
    Action,
    Call,
    Count,
    Else,
    Grab,
    If,
    LoopStart,
    Move,
    Place,
    Routine,
    Step,
    Throw,
    Timed,
    Track,
    Wait,
    condition_of,
)
from ...macros.text import fields_of
from ...play.level import Level
from ...sim.colours import COLOURS
from ...tables import convert
from . import words

Aiming = Place | Throw | Move
Targeted = Aiming | Grab
Kind = TypeVar("Kind", bound=Step)
Fields = dict[str, Any]  # as a file has them; in a change, None takes one away

_MOST_NUMBERED = 12  # blocks that are offered by their numbers, and the largest amount that is
_TIMES = 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2, 3, 5
_LOFTS = 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8
_ASKED_OF = {
    "colour": ("matching",),
    "shape": ("ball", "box"),
    "weight": ("heavy", "light", "heavier", "lighter"),
    "size": ("large", "small", "larger", "smaller"),
}
_NO_TARGET = dict.fromkeys(("to", "block", "zone", "at"))
_NO_CONDITION = dict.fromkeys(("at", "per", "counter", "is", "not", "than"))
_NUMBER = re.compile(r"[-−+]?(?:\d+\.?\d*|\.\d+)")


class Field(NamedTuple):
    """One that is chosen has `options`, and one that is typed has `typed`, which may raise InputError."""

    label: str
    shown: str
    options: tuple[tuple[str, Step], ...] = ()
    typed: Callable[[str], Step] | None = None


class Scope:
    """What steps can name: the level's things, and the macro's own."""

    def __init__(self, level: Level, steps: Iterable[Step]) -> None:
        self.level, self.puzzle, steps = level, level.file.puzzle, list(steps)
        self.spots = [*(zone.name for zone in level.zones), *(plate.name for plate in level.file.plate)]
        self.counters = list(dict.fromkeys(step.counter for step in steps if isinstance(step, Count)))
        self.routines = [step.name for step in steps if isinstance(step, Routine)]
        dealt = [piece for supply in self.puzzle.supply for piece in supply.blocks] if self.puzzle else []
        present = {block.colour for block in (*level.stage.every_block, *level.stage.fed_blocks)}
        self.colours = [colour for colour in COLOURS if colour in present | {piece.colour for piece in dealt}]
        self.arms, self.block = len(level.stage.rigs), round(1000 * level.stage.rigs[0].block_size)

    @property
    def words(self) -> list[str]:
        """Those worth asking. A puzzle leaves out all that could not tell one of its blocks from another."""
        idle = set(COLOURS) - set(self.colours)
        if self.puzzle and (pieces := [piece for supply in self.puzzle.supply for piece in supply.blocks]):
            for quality, asked in _ASKED_OF.items():
                if all(getattr(piece, quality) == getattr(pieces[0], quality) for piece in pieces):
                    idle.update(asked)
            if self.arms == 1 and not any(solid.shuttle for solid in self.level.stage.solids):
                idle.add("blocked")
        return [word for word in WORDS if word not in idle]

    def allows(self, step: Step) -> bool:
        return not (self.puzzle and objection(self.puzzle, step))

    def varied(self, step: Kind, *changes: Fields) -> Kind | None:
        """The step with the first of these changes that leaves it sound and allowed."""
        for change in changes:
            with suppress(InputError):
                if self.allows(found := changed(step, change)):
                    return found
        return None


def changed(step: Kind, change: Fields) -> Kind:
    """Raises InputError."""
    return convert(
        {key: value for key, value in (fields_of(step) | change).items() if value is not None}, type(step), ""
    )


def targets(step: Targeted, scope: Scope) -> list[Targeted]:
    """The step aimed at each thing that it could be, the plainest first."""
    level, per = scope.level, {"per": None}
    numbered = range(1, min(len(level.stage.blocks), _MOST_NUMBERED) + 1)
    spots = [{"at": name} for name in scope.spots]
    blocks = [{"block": choice} for choice in ("nearest", *scope.colours, *numbered, *["next"] * bool(level.goals))]
    if isinstance(step, Grab):
        changes = [*(choice | per | {"at": None} for choice in blocks), *(spot | {"block": None} for spot in spots)]
    else:
        places = ["afar" if isinstance(step, Throw) else "back", *["goal"] * bool(level.goals)]
        zones = [{"zone": zone.name} for zone in level.zones]
        changes = [_NO_TARGET | choice for choice in (*zones, *spots, *({"to": to} for to in places), *blocks)]
        changes += [_NO_TARGET | {"by": step.by or (0, 0, scope.block)}] * (step.do in ("move", "line"))
    return [found for change in changes if (found := scope.varied(step, change))]


def first_condition(scope: Scope, waiting: bool) -> Fields:
    """One to begin from. What is held never changes while an arm waits."""
    if scope.spots and (waiting or not scope.colours):
        return {"at": scope.spots[0], "is": "something"}
    return {"is": scope.colours[0] if scope.colours and not waiting else "something"}


def fields(step: Step, scope: Scope) -> list[Field]:
    found = [*_own(step, scope), *_asked(step, scope), *_timed(step, scope)]
    return [field for field in found if field.typed or any(option != step for _, option in field.options)]


def _choice(label: str, shown: str, step: Step, scope: Scope, changes: Iterable[tuple[Any, ...]]) -> Field:
    """Each of `changes` is an option's name, and then the changes to try for it."""
    options = ((str(name), scope.varied(step, *tries)) for name, *tries in changes)
    return Field(label, shown, tuple((name, option) for name, option in options if option))


def _own(step: Step, scope: Scope) -> Iterator[Field]:
    amounts = range(-1, _MOST_NUMBERED + 1)
    match step:
        case Grab() | Place() | Throw() | Move():
            yield from _aimed(step, scope)
        case LoopStart():
            until = fields_of(step).get("until") or first_condition(scope, waiting=True) | {"is": "nothing"}
            ways = [("until", {"count": None, "until": until}), ("for ever", {"count": None, "until": None})]
            ways += [(f"{n} times", {"count": n, "until": None}) for n in range(2, _MOST_NUMBERED + 1)]
            yield _choice("Repeat", "until" if step.until else words.detail(step), step, scope, ways)
        case Wait():
            until = fields_of(step).get("until") or first_condition(scope, waiting=True)
            ways = [("until", {"until": until, "seconds": None}), ("a time", {"until": None, "seconds": 0.5})]
            yield _choice("Wait", "until" if step.until else "a time", step, scope, ways)
        case Else():
            ways = [("always", _NO_CONDITION), ("if", {} if step.word else first_condition(scope, waiting=False))]
            yield _choice("Else", "always" if step.word is None else "if", step, scope, ways)
        case Routine():
            yield Field("Name", step.name, typed=lambda text: changed(step, {"name": text}))
        case Call():
            yield _choice("Routine", step.name, step, scope, ((name, {"name": name}) for name in scope.routines))
        case Track():
            yield _choice("Arm", str(step.arm), step, scope, ((n, {"arm": n}) for n in range(1, scope.arms + 1)))
        case Count():
            yield Field("Counter", step.counter, typed=lambda text: changed(step, {"counter": text}))
            sums: list[Fields] = [{"to": None, "by": by} for by in (None, -1, 2, -2)]
            sums += [{"to": to, "by": None} for to in (*amounts, *scope.spots)]
            named = ((words.counting(changed(step, change)), change) for change in sums)
            yield _choice("Do", words.counting(step), step, scope, named)


def _aimed(step: Targeted, scope: Scope) -> Iterator[Field]:
    options = tuple((words.target(option) or "from here", option) for option in targets(step, scope))
    yield Field("Target", words.target(step) or "from here", options)
    if isinstance(step, Aiming) and isinstance(step.to, tuple):
        yield _point("Point", step.to, lambda point: changed(step, {"to": point}))
    elif isinstance(step, Aiming) and scope.varied(step, {"by": (0, 0, 1)}):
        yield _point("By", step.by, lambda point: changed(step, {"by": point if any(point) else None}))
    yield from _strides(step, step.per, scope, lambda per: {"per": per})
    if isinstance(step, Throw):
        lofts = ((loft or "any", {"loft": loft}) for loft in (None, *_LOFTS))
        yield _choice("Loft", f"{step.loft:g}" if step.loft else "any", step, scope, lofts)


def _strides(step: Step, per: Fields, scope: Scope, change: Callable[[Fields | None], Fields]) -> Iterator[Field]:
    stride = next(iter(per.values()), (0, 2 * scope.block, 0))
    counters = [("nothing", change(None)), *((name, change({name: stride})) for name in scope.counters)]
    yield _choice("Per", ", ".join(per) or "nothing", step, scope, counters)

    def with_stride(name: str, point: tuple[float, ...]) -> Step:
        return changed(step, change(per | {name: point}))

    yield from (_point(f"Each {name}", stride, partial(with_stride, name)) for name, stride in per.items())


def _point(label: str, point: tuple[float, ...] | None, take: Callable[[tuple[float, ...]], Step]) -> Field:
    def typed(text: str) -> Step:
        values = tuple(float(number.replace("−", "-")) for number in _NUMBER.findall(text)) or (0.0, 0.0, 0.0)
        if len(values) != 3 or _NUMBER.sub("", text).strip(" ,;[]()"):
            raise InputError("Type three numbers in millimetres, such as 0, 120, 0: x, y, and z, which is up")
        return take(tuple(int(value) if value.is_integer() else value for value in values))

    return Field(label, ", ".join(f"{value:g}" for value in point or (0, 0, 0)), typed=typed)


def _asked(step: Step, scope: Scope) -> Iterator[Field]:
    """The fields of its condition."""
    condition = condition_of(step)
    if not condition:
        return
    own = fields_of(step) if isinstance(step, If | Else) else fields_of(step)["until"]
    key, word = "is" if condition.not_ is None else "not", condition.word

    def change(*parts: Fields) -> list[Fields]:
        if isinstance(step, If | Else):
            return list(parts)
        return [{"until": {name: value for name, value in (own | part).items() if value is not None}} for part in parts]

    held, fresh = dict.fromkeys(("at", "per", "counter")), {"than": None, key: "something"}
    subjects = [("held", *change(held, held | fresh))]
    subjects += [(name, *change(at := {"at": name, "counter": None}, at | fresh)) for name in scope.spots]
    subjects += [(name, *change(held | {"counter": name, "than": None, key: 0})) for name in scope.counters]
    shown = condition.counter or (words.spot(condition.at) if condition.at else "held")
    yield _choice("Ask about", shown, step, scope, subjects)
    tests = [("is", *change({"is": word, "not": None})), ("is not", *change({"is": None, "not": word}))]
    yield _choice("Test", "is" if key == "is" else "is not", step, scope, tests)

    said = [*scope.words, *range(_MOST_NUMBERED + 1)]
    thans = None, condition.than, *([1] if condition.counter else scope.spots[:1]), 1
    yield _choice("What", str(word), step, scope, ((w, *change(*({key: w, "than": t} for t in thans))) for w in said))
    if word in (*BLOCK_COMPARISONS, *NUMBER_COMPARISONS):
        others = [(_than_words(than), *change({"than": than})) for than in _thans(condition, scope)]
        yield _choice("Than", _than_words(condition.than), step, scope, others)
    if condition.at:
        yield from _strides(step, condition.per, scope, lambda per: change({"per": per})[0])


def _thans(condition: Condition, scope: Scope) -> list[float | str | None]:
    names = scope.counters if condition.counter else scope.spots
    return [None, *names, *(range(_MOST_NUMBERED + 1) if condition.word in NUMBER_COMPARISONS else ())]


def _than_words(than: float | str | None) -> str:
    return "held" if than is None else than if isinstance(than, str) else f"{than:g}"


def time_field(step: Action, scope: Scope) -> Field:
    asks = isinstance(step, Wait) and step.until

    def said(seconds: float | None) -> str:
        return ("no limit" if asks else "auto") if seconds is None else f"{seconds:g} s" if seconds else "fastest"

    times = ((said(seconds), {"seconds": seconds}) for seconds in (None, *[0] * (not asks), *_TIMES))
    return _choice("At most" if asks else "Time", said(step.seconds), step, scope, times)


def _timed(step: Step, scope: Scope) -> Iterator[Field]:
    if not isinstance(step, Timed):
        return
    yield time_field(step, scope)
    if scope.arms > 1:
        arms = ((number or "the same", {"arm": number or None}) for number in range(scope.arms + 1))
        yield _choice("Arm", str(step.arm or "the same"), step, scope, arms)
