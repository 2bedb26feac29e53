"""Following each block of a game: who let it go and how, and when it is lost and must be swept away."""

from ...jit import helper
from ...maths.pose import load_pose
from ...maths.vector import UP, Array, Vector, flat, length, load, store, sub
from ...physics.bodies import LOOSE, Record
from ...physics.boxes import body_extent
from ...sim.clock import NEVER, ticks
from ...sim.gripping import THROWN_SPEED
from ...sim.snapshot import NO_BLOCK, Happening
from ...sim.toys.rows import NONE
from ..rest import BEARS, bearing
from ..zone import is_over
from .rows import TRAY
from .scoring import Field, announce, fumble, remove

SLOW = 0.25  # blocks a second: a slower block is still
ON_THE_FLOOR = 0.05  # blocks
_STRIKE = 1.0  # blocks a second: a softer impact is only a touch
_SWEPT_AFTER = ticks(0.7)  # on the floor: time to bounce into a bin
_STRANDED_AFTER = ticks(3.0)  # at rest on a rim or a shelf
_AT_ITS_START = 2.0  # blocks
_LONGEST_FLIGHT = ticks(3.0)
_RELEASE, _BREAK = Happening.RELEASE.value, Happening.BREAK.value


@helper
def enter(field: Field, block: int, feeder: int, side: int, worth: float) -> None:
    piece = field.state.pieces[block]
    piece["in_play"], piece["feeder"], piece["side"], piece["worth"] = True, feeder, side, worth
    piece["taken"] = piece["thrown"] = piece["struck"] = piece["late"] = piece["spent"] = piece["paid"] = False
    piece["returned"] = piece["ridden"] = False
    piece["tower"] = piece["borne"] = NONE
    piece["grounded"] = piece["still"] = piece["points"] = 0
    piece["height"] = field.bodies[block]["position"][2]


@helper
def note_hands(field: Field, arms: Array) -> None:
    """`arms` are their states. After the buzzer, only a side's last shot can count."""
    settings, status, pieces = field.rules.settings[0], field.state.status[0], field.state.pieces
    for index in range(len(arms)):
        if arms[index]["holding"] != NO_BLOCK:
            piece = pieces[arms[index]["holding"]]
            piece["taken"], piece["thrown"], piece["arm"], piece["grounded"] = True, False, index, 0
            piece["side"] = NONE if piece["spent"] else settings["sides"][index]
    for event in field.events.rows[: field.events.header[0]["events"]]:
        if event["kind"] == _RELEASE:
            piece = pieces[event["block"]]
            piece["thrown"], piece["struck"] = event["speed"] > THROWN_SPEED * settings["block_size"], False
            piece["let_go"], piece["still"] = field.tick, 0
            store(piece["let_go_at"], load(event["at"]))
            if status["buzzer"] != NEVER:
                side = field.state.sides[settings["sides"][piece["arm"]]]
                piece["late"] = not side["shots"] or field.tick > status["buzzer"] + settings["last_shot"]
                side["shots"] = 0


@helper
def note_belts(field: Field) -> None:
    """A block that is put back on a belt is as good as new."""
    for pair in field.pairs:
        upper, lower = bearing(pair, BEARS)
        if 0 <= upper < len(field.slots) <= lower and pair["normal_impulse"][0] > 0.0:
            piece = field.state.pieces[upper]
            if length(load(field.bodies[lower]["belt"])) > 0.0 and not piece["spent"]:
                piece["side"] = NONE if piece["feeder"] == NONE else field.rules.feeders[piece["feeder"]]["side"]
                piece["returned"], piece["ridden"] = piece["returned"] or piece["taken"], True
                piece["taken"], piece["thrown"], piece["still"] = False, False, 0


@helper
def is_in_flight(field: Field, block: int) -> bool:
    """Whether a block has been let go, and may yet score."""
    piece = field.state.pieces[block]
    free = piece["in_play"] and piece["taken"] and field.bodies[block]["kind"] == LOOSE and piece["tower"] == NONE
    return bool(free and not (piece["spent"] or piece["late"]) and field.tick - piece["let_go"] < _LONGEST_FLIGHT)


@helper
def follow(field: Field, block: int) -> None:
    """For a loose block in play. It may break."""
    settings, piece, body = field.rules.settings[0], field.state.pieces[block], field.bodies[block]
    size, at = settings["block_size"], load(body["position"])
    if body["impact"] > _STRIKE * size and not piece["struck"]:
        piece["struck"] = True
        store(piece["struck_at"], at)
    ride = (0.0, 0.0, 0.0) if piece["borne"] == NONE else platform_velocity(field, piece["borne"])
    slow = length(sub(load(body["velocity"]), ride)) + length(load(body["spin"])) * size / 2.0 < SLOW * size
    piece["still"] = piece["still"] + 1 if slow else 0
    if field.slots[block]["fragile"] and piece["taken"] and body["impact"] > settings["breaking_speed"]:
        announce(field.events, _BREAK, at, block, body["impact"])
        fumble(field, block)
        remove(field, block)


@helper
def sweep_up(field: Field, block: int) -> None:
    """A loose block that is no part of a tower is lost if it has reached the floor, or is stuck. A tray is safe."""
    piece, body, size = field.state.pieces[block], field.bodies[block], field.rules.settings[0]["block_size"]
    at = load(body["position"])
    started = length(flat(sub(at, load_pose(field.slots[block]["start"])[1]))) < _AT_ITS_START * size
    if not piece["spent"] and (
        _in_a_tray(field.rules.targets, at) or (started and not (piece["taken"] or piece["ridden"]))
    ):
        piece["grounded"] = 0
        return
    piece["grounded"] += piece["grounded"] > 0 or underside(body) < ON_THE_FLOOR * size
    if piece["grounded"] > _SWEPT_AFTER or piece["still"] > _STRANDED_AFTER:
        fumble(field, block)
        remove(field, block)


@helper
def underside(body: Record) -> float:
    return float(body["position"][2] - body_extent(body, UP))


@helper
def platform_velocity(field: Field, tower: int) -> Vector:
    for solid in field.rules.worked:
        if solid["target"] == tower:
            return load(field.bodies[solid["body"]]["velocity"])
    return 0.0, 0.0, 0.0


@helper
def _in_a_tray(targets: Array, at: Vector) -> bool:
    found = False
    for target in targets:
        half = target["half"][0], target["half"][1]
        found |= target["kind"] == TRAY and is_over(half, load_pose(target["pose"]), at)
    return found
