"""Contact impulses. A substep makes one sweep of the pairs, starting from the impulses of the substep before."""

from math import inf, sqrt

from ..jit import helper
from ..maths.rotation import rotate, unrotate
from ..maths.vector import ZERO, Array, Vector, add, add_scaled, clamp, dot, load, scale, store, sub
from .bodies import Record
from .patch import apply_impulse, carried, exchange, gripping, pushing, relative
from .state import inlined, load_matrix, load_row, load_twist, store_twist

_POINT_SWEEPS = 3
_BLOW_SUBSTEPS = 2  # one to close the gap and one to stop; what goes on longer is a load


@inlined
def _opening(pair: Record, a: Record, b: Record) -> Vector:
    """How the patch has opened and tilted since its gaps were measured."""
    return relative(pair, load_twist(a["shift"]), load_twist(b["shift"]))[0]


@helper
def seat(pair: Record, a: Record, b: Record, tuning: Record) -> None:
    """Most pairs simply rest on each other. Their targets stay zero, so the sweeps need not look at their gaps."""
    opening, seated = _opening(pair, a, b), not pair["driven"]
    for k in range(pair["count"]):
        seated &= pair["gap"][k] + dot(load_row(pair["lever"], k), opening) <= tuning["touch"]
        pair["target"][k] = 0.0
    pair["seated"] = seated


@inlined
def _set_targets(pair: Record, opening: Vector, speed: Vector, tuning: Record, bounce: float) -> tuple[Vector, float]:
    """Set how fast each point may close.

    Returns the patch's speeds that best fit them, and the approach of the fastest point that is newly meeting, if any.
    """
    loaded, wanted, impact = pair["push"][0] > 0.0, ZERO, -inf
    for k in range(pair["count"]):
        lever = load_row(pair["lever"], k)
        gap, target = pair["gap"][k] + dot(lever, opening), 0.0
        if gap > tuning["touch"]:
            target = -gap / tuning["substep"]
        elif pair["driven"]:
            target = clamp((-gap - tuning["driven_allowance"]) * tuning["parting_rate"], 0.0, tuning["gentle"])
        if bounce > 0.0 and pair["impact"] > 0.0 and gap < tuning["margin"] and not pair["driven"]:
            arrival = -dot(lever, load(pair["arrival"]))
            if arrival > tuning["gentle"]:
                target = bounce * arrival
        pair["target"][k] = target
        wanted = add_scaled(wanted, load_row(pair["share"], k), target)
        if (gap > tuning["touch"] or not loaded) and dot(lever, speed) < target:
            impact = max(impact, -dot(lever, speed))
    pair["seated"] = False
    return wanted, impact


@inlined
def _push_needed(pair: Record, speed: Vector, wanted: Vector) -> Vector:
    """The push that brings every point to its target without pulling on any."""
    count, before = pair["count"], load(pair["push"])
    if count > 2:  # a face: its opening and both tilts at once, which is what keeps a tower stiff
        push = add(before, rotate(load_matrix(pair["mass"]), sub(wanted, speed)))
        p, q, r = unrotate(load_matrix(pair["share"]), push)
        s = dot(load_row(pair["share"], 3), push) if count == 4 else 0.0
        if p >= 0.0 and q >= 0.0 and r >= 0.0 and s >= 0.0:
            pair["load"][0], pair["load"][1], pair["load"][2], pair["load"][3] = p, q, r, s
            return push

    give, push = load_matrix(pair["give"]), ZERO
    for k in range(count):
        push = add_scaled(push, load_row(pair["lever"], k), pair["load"][k])
    speed = add(speed, rotate(give, sub(push, before)))
    for _ in range(min(count, _POINT_SWEEPS)):
        push = ZERO
        for k in range(count):
            lever, old = load_row(pair["lever"], k), pair["load"][k]
            new = pair["load"][k] = max(0.0, old + (pair["target"][k] - dot(lever, speed)) * pair["point_mass"][k])
            speed, push = add_scaled(speed, rotate(give, lever), new - old), add_scaled(push, lever, new)
    return push


@helper
def _strength(pair: Record, tuning: Record) -> float:
    fresh = max(tuning["strength"], pair["drive"] * tuning["swat_rate"])
    return max(pair["vigour"] * fresh, tuning["tired_strength"])


@helper
def _within_strength(pair: Record, a: Record, push: Vector, tuning: Record) -> Vector:
    """A driven body can always stop a block that flies at it, but can only press so hard."""
    incoming = max(0.0, -dot(load_row(a["last_speed"], 0), load_row(pair["frame"], 0)))
    most = (_strength(pair, tuning) * tuning["substep"] + incoming) / a["lightness"]
    if push[0] <= most:
        return push
    for k in range(pair["count"]):
        pair["load"][k] *= most / push[0]
    return scale(push, most / push[0])


@helper
def tire(pair: Record, a: Record, tuning: Record) -> None:
    """A driven body eases off a block that will not give way: stacks are a little springy, and would hop after."""
    yielding = abs(dot(load_row(a["speed"], 0), load_row(pair["frame"], 0)))
    straining = pair["push"][0] * a["lightness"] > 0.99 * _strength(pair, tuning) * tuning["substep"]
    if yielding > max(tuning["gentle"], 0.25 * pair["drive"]):
        pair["vigour"] = min(2.0 * pair["vigour"], 1.0)
    elif straining and pair["drive"] > 0.0:
        pair["vigour"] = max(0.5 * pair["vigour"], 0.0625)


@inlined
def _grip_needed(pair: Record, slip: Vector, most: float) -> Vector:
    """The friction that stops the slip, or as much of it as `most` allows."""
    twist, across, along = load(pair["grip"])
    across -= (slip[1] - pair["belt"][1]) * pair["slide_mass"]
    along -= (slip[2] - pair["belt"][2]) * pair["slide_mass"]
    square = across * across + along * along
    if square > most * most:
        share = most / sqrt(square)
        across, along = across * share, along * share
    most_twist = most * pair["twist_radius"]
    return clamp(twist - slip[0] * pair["twist_mass"], -most_twist, most_twist), across, along


@helper
def sweep_pairs(movers: Array, pairs: Array, slots: Array, tuning: Record, extra: bool, bounce: float) -> bool:
    """Solve each pair once, and say whether any took a blow. An `extra` sweep only passes on blows already taken."""
    struck = False
    for slot in slots:
        pair = pairs[slot]
        if extra and pair["impact"] == 0.0 and pair["kept"][0, 0] == 0.0:
            continue  # if these two are about to meet, they will have a blow of their own
        a, b = movers[pair["a"]], movers[pair["b"]]
        of_a, of_b = load_twist(a["speed"]), load_twist(b["speed"])
        speed, wanted, impact = relative(pair, of_a, of_b)[0], ZERO, -inf
        loaded = pair["push"][0] > 0.0
        if bounce > 0.0 or not (loaded and pair["seated"]):
            wanted, impact = _set_targets(pair, _opening(pair, a, b), speed, tuning, bounce)
        if not extra:
            pair["blows"] = pair["blows"] + 1 if impact > tuning["gentle"] else 0
        if not loaded and impact == -inf:
            continue

        push = _push_needed(pair, speed, wanted)
        if pair["driven"]:
            push = _within_strength(pair, a, push, tuning)
        of_a, of_b = exchange(pair, a, b, of_a, of_b, pushing(pair, sub(push, load(pair["push"]))))
        grip = _grip_needed(pair, relative(pair, of_a, of_b)[1], tuning["friction"] * push[0])
        of_a, of_b = exchange(pair, a, b, of_a, of_b, gripping(pair, sub(grip, load(pair["grip"]))))
        store(pair["push"], push)
        store(pair["grip"], grip)
        store_twist(a["speed"], of_a)
        store_twist(b["speed"], of_b)

        if 0 < pair["blows"] <= _BLOW_SUBSTEPS and not extra:
            if impact > pair["impact"]:
                pair["impact"] = impact
                store(pair["arrival"], speed)
            if not pair["driven"]:  # a blow is no guide to the next substep: leave it out of the warm start
                apply_impulse(pair, a, b, a["last_speed"], b["last_speed"], carried(pair))
                _unload(pair)
                struck = True
    return struck


@helper
def _unload(pair: Record) -> None:
    store(pair["push"], ZERO)
    store(pair["grip"], ZERO)
    for k in range(4):
        pair["load"][k] = 0.0


@helper
def ease_apart(pair: Record, a: Record, b: Record, tuning: Record, seconds: float) -> None:
    """Undo some of any overlap beyond the allowance. It moves the bodies without giving them speed."""
    opening = _opening(pair, a, b)
    lever, squares = ZERO, 0.0
    for k in range(pair["count"]):
        excess = max(0.0, -pair["gap"][k] - dot(load_row(pair["lever"], k), opening) - tuning["allowance"])
        lever, squares = add_scaled(lever, load_row(pair["lever"], k), excess), squares + excess * excess
    if squares > 0.0:
        distance = min(squares / lever[0] * tuning["parting_rate"], tuning["parting_speed"]) * seconds
        lever = scale(lever, 1.0 / lever[0])
        push = scale(lever, distance / dot(lever, rotate(load_matrix(pair["give"]), lever)))
        apply_impulse(pair, a, b, a["shift"], b["shift"], pushing(pair, push))
