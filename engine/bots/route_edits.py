"""Changes that may make a route quicker. Only a try can tell whether one does."""

from collections.abc import Callable, Iterator
from functools import partial
from math import copysign
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..arms.geometry import MILLIMETRE, metres
from ..maths.vector import UP, Vector, add, flat, scale, sub, unit
from ..play.level import Level
from ..play.zone import beyond_edge
from .key_route import RELEASES, TAKES, KeyRoute, Leg, Point, to_mm

_DIRECT = 3.0  # blocks of `cut`: it makes straight for each point
_FLUNG_FROM = 2.5  # blocks above where it should land
_WIDE = 3.0  # blocks of `slack`: any aim will do
_WORTH_A_SWING, _BEYOND = 0.7, 0.4  # radians of the first joint


class Setting(NamedTuple):
    """Of one leg."""

    start: Point | None  # where its arm's last move ended
    size: float  # of a block, mm
    planar: bool
    middle: Vector | None = None  # of the zone that the block goes to


Edit = Callable[[Leg, Setting], Leg]


def edited(level: Level, route: KeyRoute, edit: Edit, indices: list[int]) -> KeyRoute:
    return [edit(leg, _setting(level, route, index)) if index in indices else leg for index, leg in enumerate(route)]


def _setting(level: Level, route: KeyRoute, index: int) -> Setting:
    rig = level.stage.rigs[route[index].arm - 1]
    ends = (leg.via[-1] for leg in reversed(route[:index]) if leg.arm == route[index].arm and leg.via)
    at, zones = route[index].at, [level.zones[goal.zone] for goal in level.goals]
    over = (zone for zone in zones if at and not beyond_edge(zone.half, zone.pose, metres(at)))
    middle = next((to_mm(zone.pose[1]) for zone in over), None)
    return Setting(next(ends, None), 1000.0 * rig.block_size, bool(rig.plane), middle)


def _set(kinds: tuple[str, ...], **fields: Any) -> Edit:
    return lambda leg, _: replace(leg, **fields) if leg.do in kinds else leg


def _shifted(point: Vector, way: Vector) -> Vector:
    return to_mm(scale(add(point, way), MILLIMETRE))


def _keep_last(count: int, leg: Leg, _: Setting) -> Leg:
    return replace(leg, via=leg.via[-count:])


def _skip_first(leg: Leg, _: Setting) -> Leg:
    return replace(leg, via=leg.via[1:]) if len(leg.via) > 1 else leg


def _skip_approach(leg: Leg, _: Setting) -> Leg:
    return replace(leg, via=leg.via[:-2] + leg.via[-1:])


def _cut(blocks: float, leg: Leg, _: Setting) -> Leg:
    return replace(leg, cut=blocks) if leg.via and (leg.cut or 0.0) < blocks else leg


def _lowered(blocks: float, leg: Leg, setting: Setting) -> Leg:
    drop = 0.0, 0.0, -blocks * setting.size
    return replace(leg, via=[replace(point, at=_shifted(point.at, drop)) for point in leg.via])


def _nearer(blocks: float, leg: Leg, setting: Setting) -> Leg:
    """A block is left at the near edge of its zone."""
    if leg.do not in RELEASES or leg.on or not (leg.at and setting.start):
        return leg
    back = flat(sub(setting.start.at, leg.at))
    return replace(leg, at=_shifted(leg.at, scale(unit(back), blocks * setting.size))) if any(back) else leg


def _thrown(leg: Leg, _: Setting) -> Leg:
    """From where the block was taken."""
    return replace(leg, do="throw", via=[], slack=None) if leg.do in RELEASES and leg.at else leg


def _flung(leg: Leg, setting: Setting) -> Leg:
    if leg.do in ("put", "drop") and leg.at:
        return replace(
            leg, do="fling", slack=None, via=leg.via + [replace(p, swing=False) for p in leg.via[-1:] if p.swing]
        )
    if leg.do != "throw" or not (leg.at and setting.start):
        return leg
    over = replace(setting.start, at=_shifted(leg.at, scale(UP, _FLUNG_FROM * setting.size)))
    return replace(leg, do="fling", via=[replace(over, swing=False)], slack=None, cut=_DIRECT, roll=False)


def _swung(leg: Leg, setting: Setting) -> Leg:
    """Lift as before, and then turn the base."""
    if not (leg.via and setting.start) or any(point.swing for point in leg.via):
        return leg
    if abs(leg.via[-1].joints[0] - setting.start.joints[0]) < _WORTH_A_SWING:
        return leg
    return replace(leg, via=[_lifted(leg, setting).via[0], replace(leg.via[-1], swing=True)])


def _centred(leg: Leg, setting: Setting) -> Leg:
    """A throw at the middle of its zone has the most room for error."""
    if leg.do != "throw" or leg.on or not (leg.at and setting.middle):
        return leg
    return replace(leg, at=(setting.middle[0], setting.middle[1], leg.at[2]))


def _direct(leg: Leg, setting: Setting) -> Leg:
    """No waits and no corners."""
    leg = replace(leg, due=None, after=None)
    return _centred(_thrown(leg, setting), setting) if leg.do == "throw" else _keep_last(1, leg, setting)


def _flat_out(leg: Leg, setting: Setting) -> Leg:
    """All at once, the changes that most legs can take."""
    leg = _direct(leg, setting)
    if leg.do in ("move", "close"):
        return leg
    return replace(leg, haste=True, roll=False, cut=_DIRECT, snatch=leg.do == "grab")


def _slung(leg: Leg, setting: Setting) -> Leg:
    """Let go in the middle of a swing, which is aimed past the place."""
    leg = _swung(leg, setting)
    if leg.do not in ("put", "drop", "fling") or leg.on or not (leg.via and leg.via[-1].swing and setting.start):
        return leg
    end = leg.via[-1]
    beyond = [round(end.joints[0] + copysign(_BEYOND, end.joints[0] - setting.start.joints[0]), 3), *end.joints[1:]]
    via = [*leg.via[:-1], replace(end, joints=beyond)]
    return leg if leg.slack == _WIDE else replace(leg, do="fling", slack=_WIDE, via=via)


def _lifted(leg: Leg, setting: Setting) -> Leg:
    """Straight up first, and with no corner cut."""
    if not (leg.via and setting.start):
        return leg
    height = max(setting.start.at[2], *(point.at[2] for point in leg.via))
    lift = replace(setting.start, at=(*setting.start.at[:2], height), swing=False)
    return replace(leg, cut=None, via=[lift, *leg.via])


def _chased(leg: Leg, _: Setting) -> Leg:
    return replace(leg, chase=True) if leg.do == "grab" else leg


_ALL = (*TAKES, *RELEASES, "move", "close")

# Each list has its likeliest gains first. These are for a route that does not win.
REPAIRS: list[Edit] = [_centred, _lifted, _set(RELEASES, slack=0.09), partial(_lowered, -0.4)]
# What anyone does after a few tries.
PLAIN: list[Edit] = [
    _direct,
    _set(_ALL, due=None, after=None),
    _set(_ALL, due=None),
    partial(_keep_last, 1),
    _set((*RELEASES, "move"), roll=False),
    lambda leg, setting: _thrown(leg, setting) if leg.do == "throw" else leg,
    partial(_cut, 0.7),
    _skip_approach,
    _set(("drop",), do="put"),
    _set(("throw",), loft=None),
    _set(("throw",), haste=True),
    _set(("move",), via=[], due=None, after=None),
]
EXPERT: list[Edit] = [
    _flat_out,
    _swung,
    _set((*TAKES, *RELEASES), haste=True),
    _direct,
    partial(_cut, _DIRECT),
    _flung,
    _thrown,
    _slung,
    _set((*RELEASES, "move"), roll=False),
    _set(("grab",), snatch=True),
    _set(_ALL, due=None, after=None),
    partial(_keep_last, 1),
    _set(("throw",), slack=0.7),
    _set(("put",), slack=0.38),
    partial(_lowered, 0.45),
    partial(_nearer, 0.9),
    partial(_nearer, 0.35),
    partial(_cut, 1.0),
    _skip_first,
    _skip_approach,
    _set(("throw",), hold=0.08),
    _set(("throw",), slack=1.5),
]
FOR_BELTS: list[Edit] = [_chased]


def reorderings(route: KeyRoute) -> Iterator[KeyRoute]:
    """With two blocks dealt with in the other order, or each sent where the other went."""
    takes = [i for i in range(len(route) - 1) if route[i].do == "grab" and route[i + 1].do in RELEASES]
    for first, second in ((a, b) for a in takes for b in takes if a < b and route[a].arm == route[b].arm):
        names = {route[first].block: route[second].block, route[second].block: route[first].block}
        for count in (1, 2):
            legs = [replace(leg, on=names.get(leg.on, leg.on)) if count == 1 else leg for leg in route]
            one, other = slice(first, first + count), slice(second, second + count)
            legs[one], legs[other] = legs[other], legs[one]
            fresh = {first, first + 1, first + 2, second, second + 1, second + 2}
            yield [_keep_last(1, leg, Setting(None, 0.0, False)) if i in fresh else leg for i, leg in enumerate(legs)]


def at_random(level: Level, route: KeyRoute, rng: Random) -> KeyRoute:
    """One number of one leg, changed a little."""

    def edit(leg: Leg, setting: Setting) -> Leg:
        def spread(size: float) -> float:
            return size * (2.0 * rng.random() - 1.0)

        def nudge(point: Vector, rise: float) -> Vector:
            step = setting.size * rng.choice((0.3, 0.6, 1.2))
            return _shifted(point, (spread(step), spread(step) * (not setting.planar), spread(step * rise)))

        choices = [leg] if not leg.via else [replace(leg, cut=rng.choice((0.25, 0.7, 1.5, _DIRECT)))]
        if leg.via:
            index = rng.randrange(len(leg.via))
            before, point, after = leg.via[:index], leg.via[index], leg.via[index + 1 :]
            choices += [replace(leg, via=[*before, replace(point, at=nudge(point.at, 1.0)), *after])] * 2
            choices += [replace(leg, via=before + after)] * bool(after or leg.do in ("throw", "move"))
        if leg.at and leg.do in RELEASES:
            choices += [replace(leg, at=nudge(leg.at, 0.0))] * 2
        for field in ("due", "after"):
            if (time := getattr(leg, field)) is not None:
                changed = round(max(0.0, time - 0.2 + spread(rng.choice((0.3, 1.0)))), 2)
                choices += [replace(leg, **{field: changed})] * 2
        if leg.do == "throw":
            choices += [replace(leg, loft=rng.choice((None, 0.1, 0.18, 0.45))), replace(leg, haste=not leg.haste)]
        return rng.choice(choices)

    return edited(level, route, edit, [rng.randrange(len(route))])
