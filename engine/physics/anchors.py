"""Reads bodies into their proxies. Each has an anchor: the pose at which its contacts were found."""

from ..jit import helper, inner_kernel
from ..maths.rotation import (
    load_quaternion,
    rotate,
    store_quaternion,
)
from ..maths.vector import (
    ZERO,
    Array,
    Vector,
    add,
    add_scaled,
    dot,
    length,
    load,
    scale,
    store,
    sub,
)
from .bodies import ABSENT, BALL, LOOSE, Record
from .boxes import box_of, world_extents
from .hinge import hang
from .matrices import divided, load_matrix, load_twist, store_matrix, store_twist, times
from .motion import furthest, lead_of, velocity_of
from .tree import EVERYWHERE, NOWHERE, highest, lowest

_RECENT = 5.5  # ticks: the age up to which an anchor in a crowd is allowed more drift
_NEW_PUSH = 0.001  # m/s²: a smaller change of `acceleration` wakes nothing


@helper
def _inertia(half: Vector, ball: bool) -> Vector:
    """The principal moments of a solid box or ball of unit mass."""
    x, y, z = times(half, half)
    if ball:
        return 0.4 * x, 0.4 * x, 0.4 * x
    return (y + z) / 3.0, (x + z) / 3.0, (x + y) / 3.0


@helper
def _was_edited(body: Record, proxy: Record) -> bool:
    return (
        (body["kind"] != proxy["kind"])
        | (body["ignores"] != proxy["ignores"])
        | _differ(load(body["position"]), load(proxy["position"]))
        | _differ(load(body["half"]), load(proxy["half"]))
        | _differ(load(body["orientation"]), load(proxy["orientation"]))
        | (body["orientation"][3] != proxy["orientation"][3])
    )


@helper
def _is_stirring(body: Record) -> bool:
    return _differ(load(body["velocity"]), ZERO) | _differ(load(body["spin"]), ZERO) | _differ(load(body["belt"]), ZERO)


@helper
def _differ(a: Vector, b: Vector) -> bool:
    return (a[0] != b[0]) | (a[1] != b[1]) | (a[2] != b[2])


@inner_kernel
def read_bodies(bodies: Array, proxies: Array, tree: Array, tuning: Record, seconds: float) -> tuple[int, int]:
    """Anchor anew each body that has moved or will within `seconds`. Counts those, and the loose ones awake."""
    moved = awake = 0
    for index in range(len(bodies)):
        body, proxy = bodies[index], proxies[index]
        stale, stirring = _was_edited(body, proxy), _is_stirring(body) and body["kind"] != ABSENT
        if body["kind"] == LOOSE:
            proxy["replaced"] |= stale
            proxy["travelling"] = False
            push = sub(load(body["acceleration"]), load(proxy["acceleration"]))
            stale |= dot(push, push) > _NEW_PUSH * _NEW_PUSH
            if body["asleep"]:
                stale |= stirring
            else:
                awake += 1
                speed = velocity_of(body, proxy)
                stale |= proxy["hinged"] and length(load(body["velocity"])) * seconds > tuning["drift"]  # it was kicked
                store_twist(proxy["velocity"], speed)
                stale |= _outruns_contacts(proxy, tuning, seconds)
        else:
            stale |= stirring | proxy["travelling"]
            proxy["travelling"] = stirring
        if stale:
            _anchor(body, proxy)
            _bound(proxy, tree[proxy["leaf"]], tuning, seconds)
        moved += proxy["moved"]
    return moved, awake


@helper
def _outruns_contacts(proxy: Record, tuning: Record, seconds: float) -> bool:
    """Whether it will move too far from its anchor in `seconds`. In a crowd, contacts are made to last longer."""
    (shift, turn), (velocity, spin) = load_twist(proxy["shift"]), load_twist(proxy["velocity"])
    if tuning["crowded"] and tuning["elapsed"] > 0.0:  # they were found for its course through this whole tick
        off_course = sub(add_scaled(shift, velocity, seconds), lead_of(proxy, tuning, seconds))
        return bool(furthest((off_course, add_scaled(turn, spin, seconds)), proxy["reach"]) > tuning["stray"])
    store(proxy["course"], velocity)
    distance = furthest((shift, turn), proxy["radius"]) + furthest((velocity, spin), proxy["radius"]) * seconds
    recent = tuning["crowded"] and proxy["age"] < _RECENT * tuning["tick"]
    return bool(distance > (tuning["crowd_drift"] if recent else tuning["drift"]))


@helper
def _anchor(body: Record, proxy: Record) -> None:
    axes, centre, half = box_of(body)
    proxy["replaced"] |= body["kind"] != proxy["kind"]
    proxy["kind"], proxy["ignores"], proxy["mass"] = body["kind"], body["ignores"], body["mass"]
    proxy["friction"], proxy["bounce"] = body["friction"], body["bounce"]
    proxy["ball"], proxy["hinged"] = body["shape"] == BALL, body["hinged"] and body["kind"] == LOOSE
    proxy["radius"], proxy["reach"] = (half[0], 0.0) if proxy["ball"] else (length(half), length(half))
    proxy["moved"], proxy["still_for"], proxy["age"], body["asleep"] = True, 0.0, 0.0, False
    store(proxy["centre"], centre)
    store(proxy["origin"], centre)
    store(proxy["position"], centre)
    store(proxy["inertia"], _inertia(half, proxy["ball"]))
    store(proxy["acceleration"], load(body["acceleration"]))
    store(proxy["half"], half)
    store(proxy["belt"], load(body["belt"]))
    store(proxy["course"], load(body["velocity"]))
    store_matrix(proxy["axes"], axes)
    store_quaternion(proxy["orientation"], load_quaternion(body["orientation"]))
    store_quaternion(proxy["anchor_orientation"], load_quaternion(body["orientation"]))
    store_twist(proxy["velocity"], (load(body["velocity"]), load(body["spin"])))
    store_twist(proxy["shift"], (ZERO, ZERO))
    proxy["inverse_mass"], rows = 0.0, (ZERO, ZERO, ZERO)
    if body["kind"] == LOOSE:
        proxy["inverse_mass"] = 1.0 / body["mass"]
        x, y, z = divided((1.0, 1.0, 1.0), scale(load(proxy["inertia"]), body["mass"]))
        p, q, r = axes
        weighted = scale(p, x), scale(q, y), scale(r, z)
        rows = (
            rotate(weighted, (p[0], q[0], r[0])),
            rotate(weighted, (p[1], q[1], r[1])),
            rotate(weighted, (p[2], q[2], r[2])),
        )
    store_matrix(proxy["inverse_inertia"], rows)
    if proxy["hinged"]:
        hang(body, proxy)


@helper
def swing(proxy: Record, tuning: Record, seconds: float) -> float:
    """How far spin may carry a corner before contacts are next found."""
    distance = length(load_twist(proxy["velocity"])[1]) * proxy["reach"] * seconds
    return min(distance, 2.0 * tuning["stray"]) if proxy["kind"] == LOOSE else distance


@helper
def caution(proxy: Record, tuning: Record) -> float:
    """How much further a body looks for solids if it could be hammered into one."""
    return float(tuning["stray"]) if proxy["outweighed"] else 0.0


@helper
def _bound(proxy: Record, leaf: Record, tuning: Record, seconds: float) -> None:
    """Wrap the leaf round everywhere that the body is expected to go."""
    low, high = EVERYWHERE, NOWHERE
    if proxy["kind"] != ABSENT:
        start = load(proxy["centre"])
        end = add_scaled(start, load(proxy["course"]), seconds)
        skin = 0.5 * tuning["margin"] + swing(proxy, tuning, seconds) + caution(proxy, tuning)
        reach = add(world_extents((load_matrix(proxy["axes"]), start, load(proxy["half"]))), (skin, skin, skin))
        low, high = sub(lowest(start, end), reach), add(highest(start, end), reach)
    store(leaf["low"], low)
    store(leaf["high"], high)
