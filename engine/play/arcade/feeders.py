"""A feeder is a dispenser with no end. It deals its kinds like a pack of cards, into slots that it uses again."""

from ...jit import by_address, helper
from ...maths.vector import Array
from ...physics.bodies import Record
from ...physics.probe import probe
from ...sim.clock import TICK
from ...sim.toys.rows import NONE
from .pieces import enter
from .pressure import FEEDING, chance, pressure, ramped
from .rows import GameRules
from .scoring import Field

ROOM = 0.02  # blocks that must be clear round a new one

_probe = by_address(probe)


@helper
def choose_next(rules: GameRules, feeder: Record, state: Record, tick: int) -> None:
    """One that has not been dealt in this round, among those that the pressure has brought in."""
    settings, first, allowed = rules.settings[0], feeder["kinds"][0], 0
    for kind in range(first, feeder["kinds"][1]):
        allowed |= int(rules.kinds[kind]["after"] <= pressure(settings, tick)) << (kind - first)
    if not allowed & ~state["dealt"]:
        state["dealt"] = 0
    state["next"] = pick_bit(settings, FEEDING, state["given"], allowed & ~state["dealt"])
    if state["next"] != NONE:
        state["dealt"] |= 1 << state["next"]
        state["next"] += first


@helper
def pick_bit(settings: Record, stream: int, draw: int, bits: int) -> int:
    """The place of one of the set bits, by chance; or NONE."""
    count, place = 0, 0
    while bits >> place:
        count, place = count + (bits >> place & 1), place + 1
    skip = chance(settings, stream, draw, max(count, 1))
    for bit in range(place):
        skip -= bits >> bit & 1
        if skip < 0:
            return bit
    return NONE


@helper
def feed(field: Field, index: int, contacts: Array) -> bool:
    """True if it has a block for the next tick to spawn."""
    rules, feeder, state = field.rules, field.rules.feeders[index], field.state.feeders[index]
    state["countdown"] = max(state["countdown"] - 1, 0)
    if state["next"] == NONE:
        choose_next(rules, feeder, state, field.tick)
    slot = NONE if state["countdown"] or state["next"] == NONE else _free_slot(field, feeder, state["given"])
    if slot == NONE:
        return False
    kind, settings = rules.kinds[state["next"]], rules.settings[0]
    field.bodies[slot], field.slots[slot] = kind["body"], kind["slot"]
    field.bodies[slot]["margin"] = ROOM * settings["block_size"]
    if _probe(field.bodies, field.bodies[slot : slot + 1], contacts):
        return False
    field.slots[slot]["toggled"] = True
    enter(field, slot, index, feeder["side"], kind["worth"])
    state["given"] += 1
    state["countdown"] = int(ramped(feeder["every"], pressure(settings, field.tick)) / TICK + 0.5)
    choose_next(rules, feeder, state, field.tick)
    return True


@helper
def colours_fed(rules: GameRules, tick: int) -> int:
    """A bit for each colour that a feeder gives by now; or with no feeder, for every colour."""
    colours, share = 0 if len(rules.kinds) else -1, pressure(rules.settings[0], tick)
    for kind in rules.kinds:
        colours |= int(kind["after"] <= share) << kind["slot"]["colour"]
    return colours


@helper
def _free_slot(field: Field, feeder: Record, given: int) -> int:
    """NONE if its stock is full. They are taken in turn, so that a picture never blends one block into another."""
    first, count, waiting, free = feeder["slots"][0], feeder["slots"][1] - feeder["slots"][0], 0, NONE
    for turn in range(count):
        slot = first + (given + turn) % count
        piece = field.state.pieces[slot]
        waiting += piece["in_play"] and not (piece["taken"] or piece["returned"]) and piece["tower"] == NONE
        if free == NONE and not (piece["in_play"] or field.bodies[slot]["alive"] or field.slots[slot]["toggled"]):
            free = slot
    return free if waiting < feeder["stock"] else NONE
