"""The rules that can be broken at any moment. Only a level that has some, or a hoop, calls this."""

from math import pi

from ..jit import helper, inner_kernel
from ..maths.vector import Array, Vector, length, load, store, sub
from ..physics.bodies import BOX, DRIVEN, FLOOR, LOOSE, NOBODY, Record
from ..sim.data import Data
from ..sim.gripping import THROWN_SPEED
from ..sim.snapshot import NO_BLOCK, Happening
from .failure import (
    CARRYING_TWO,
    DROPPED,
    LARGER_ON_SMALLER,
    NO_GRABS,
    NO_THROWS,
    STRUCK,
    THROWN,
    TOPPLED,
    TOUCHED,
    TRESPASS,
    fail,
)
from .judging import is_shelved
from .passing import note_passing
from .rest import BEARS, bearing, has_toppled, note_upright
from .rulebook import Rules, Tally, zone_pose
from .zone import is_over

NO_ZONE = -1
_ON_TOP = 0.7  # the least upward part of a contact's normal, for one block to be lying on another
_LARGER = 1.01  # times the volume
_CARRIED = 0.5  # blocks from where it was grabbed
_STIRRED = 0.2  # blocks a second: a touch that moves a block less is not seen
_GRAB, _RELEASE = Happening.GRAB.value, Happening.RELEASE.value
_SPAWN, _REMOVE = Happening.SPAWN.value, Happening.REMOVE.value


@inner_kernel
def watch(rules: Rules, tally: Tally, sim: Data, arms: Array) -> bool:
    """After the step. `arms` are the model's. True if a verdict may have changed."""
    changed = _note_events(rules, tally, sim)
    for block in range(len(sim.slots)):
        body, history = sim.world.bodies[block], tally.histories[block]
        if sim.slots[block]["fragile"] and body["kind"] == LOOSE:
            if body["impact"] > rules.limits[0]["breaking_speed"]:
                fail(sim, tally, STRUCK if history["borne"] or body["pushed"] else DROPPED, block, 0)
            elif has_toppled(body, history) and not body["hinged"]:
                fail(sim, tally, TOPPLED, block, 0)
        history["borne"] = False
    for pair in sim.world.pairs[: sim.world.header[0]["pairs_used"]]:
        upper, lower = bearing(pair, BEARS)
        # A bounce leaves no impulse behind.
        if 0 <= upper < len(sim.slots) and (pair["normal_impulse"][0] > 0.0 or sim.world.bodies[upper]["impact"] > 0.0):
            changed |= _note_bearing(rules, tally, sim, arms, pair, upper, lower)
    solids = sim.world.bodies[rules.first_solid : rules.stop_solid]
    for block in range(len(sim.slots) if rules.limits[0]["keeps_clear"] else 0):
        body = sim.world.bodies[block]
        if tally.histories[block]["borne"] and not body["asleep"]:
            zone = trespass(rules, sim.shuttles, solids, load(body["position"]))
            if zone != NO_ZONE:
                fail(sim, tally, TRESPASS, block, zone)
    if rules.limits[0]["untouched"]:
        _note_touches(rules, tally, sim)
    return note_passing(rules, tally, sim) or changed


@helper
def _note_touches(rules: Rules, tally: Tally, sim: Data) -> None:
    """Fail if a block that no goal wants is grabbed, or stirred by an arm or by a block that one has held."""
    blocks, bodies = len(sim.slots), sim.world.bodies
    for block in range(blocks):
        if tally.histories[block]["grabbed"] and not _is_wanted(tally, block):
            fail(sim, tally, TOUCHED, block, 0)
    for pair in sim.world.pairs[: sim.world.header[0]["pairs_used"]]:
        for side in range(2 if pair["count"] else 0):
            block, by = (pair["a"], pair["b"]) if side else (pair["b"], pair["a"])
            if not 0 <= block < blocks or by < 0 or _is_wanted(tally, block):
                continue
            handled = tally.histories[by]["grabbed"] if by < blocks else bodies[by]["kind"] == DRIVEN
            pressed = pair["normal_impulse"][0] > 0.0 or pair["impact"] > 0.0
            if handled and pressed and length(load(bodies[block]["velocity"])) > _STIRRED * rules.block_size:
                fail(sim, tally, TOUCHED, block, 0)


@helper
def _is_wanted(tally: Tally, block: int) -> bool:
    wanted = False
    for goal in range(len(tally.standings)):
        wanted |= tally.standings[goal, block]["suits"]
    return wanted


@helper
def trespass(rules: Rules, shuttles: Array, solids: Array, centre: Vector) -> int:
    """The zone to keep clear that a block at rest there would be in, or NO_ZONE. Any other zone is a safe island."""
    found = NO_ZONE
    for index in range(len(rules.zones)):
        zone = rules.zones[index]
        pose = zone_pose(rules, zone, shuttles)
        over = is_over((zone["half"][0], zone["half"][1]), pose, centre)
        if over and not is_shelved(solids, centre, pose[1][2] + max(zone["mat"], zone["wall"])):
            if not zone["keep_clear"]:
                return NO_ZONE
            found = index
    return found


@helper
def is_larger(one: Record, other: Record) -> bool:
    return _volume(one) > _LARGER * _volume(other)


@helper
def _volume(body: Record) -> float:
    """An eighth of it."""
    return float(body["half"][0] * body["half"][1] * body["half"][2] * (1.0 if body["shape"] == BOX else pi / 6))


@helper
def _note_events(rules: Rules, tally: Tally, sim: Data) -> bool:
    """Count the grabs and the throws. True if there was either, or a block went."""
    status, limits, noted = tally.status[0], rules.limits[0], False
    for event in sim.events[: sim.header[0]["events"]]:
        block = event["block"]
        if event["kind"] == _GRAB:
            history = tally.histories[block]
            history["missed"] |= history["borne"] and not history["grabbed"]
            history["grabbed"], status["grabs"], noted = True, status["grabs"] + 1, True
            store(history["grabbed_at"], load(sim.world.bodies[block]["position"]))
            if status["grabs"] > limits["grabs"]:
                fail(sim, tally, NO_GRABS, block, 0)
        elif event["kind"] == _RELEASE and event["speed"] > THROWN_SPEED * rules.block_size:
            status["throws"], noted = status["throws"] + 1, True
            if status["throws"] > limits["throws"]:
                fail(sim, tally, NO_THROWS, block, 0)
            elif sim.slots[block]["fragile"]:
                fail(sim, tally, THROWN, block, 0)
        if event["kind"] == _RELEASE or event["kind"] == _SPAWN:
            note_upright(sim.world.bodies[block], tally.histories[block])
        noted |= event["kind"] == _REMOVE
    return noted


@helper
def _note_bearing(rules: Rules, tally: Tally, sim: Data, arms: Array, pair: Record, upper: int, lower: int) -> bool:
    """True if the upper block has just missed its chance of being caught."""
    bodies, history, limits = sim.world.bodies, tally.histories[upper], rules.limits[0]
    on_top = bearing(pair, _ON_TOP)[0] != NOBODY and not bodies[upper]["hinged"]
    if lower != FLOOR and bodies[lower]["kind"] == DRIVEN:
        for index in range(len(arms) if limits["singly"] and on_top else 0):
            held = sim.arms[index]["holding"]
            if lower == arms[index]["slot"] and held != NO_BLOCK:
                way = sub(load(bodies[held]["position"]), load(tally.histories[held]["grabbed_at"]))
                if length(way) > _CARRIED * rules.block_size:
                    fail(sim, tally, CARRYING_TWO, upper, 0)
        return False
    history["borne"] = True
    on_a_block = on_top and 0 <= lower < len(sim.slots) and not bodies[lower]["hinged"]
    if limits["by_size"] and on_a_block and is_larger(bodies[upper], bodies[lower]):
        fail(sim, tally, LARGER_ON_SMALLER, upper, 0)
    lands = lower == FLOOR and not history["grabbed"] and not history["missed"]
    history["missed"] |= lands
    return bool(lands)
