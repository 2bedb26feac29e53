"""The autopilot and macros with toys, goals of order and shape, and ways to fail."""

import pytest
from programs import Played, do, loop, macro_of
from staging import level_of

from engine.bots import solve
from engine.macros.dry_run import DryRun


def blocks(*fields):
    """In a row in front of the six-axis arm."""
    return f"block = [{', '.join(f'{{ at = [{330 + 95 * i}, -220, 30], {each} }}' for i, each in enumerate(fields))}]\n"


def zone(fields="", at="[430, 150, 0]", size=240):
    return f'zone = [{{ name = "pad", at = {at}, size = [{size}, {size}]{fields and ", "}{fields} }}]\n'


def goal(kind, fields=""):
    return f'goal = [{{ kind = "{kind}", zone = "pad"{fields and ", "}{fields} }}]\n'


RED, GREEN, BLUE = (f'colour = "{colour}"' for colour in ("red", "green", "blue"))
BALL, VASE, FAR = f'{RED}, shape = "ball"', f"{RED}, fragile = true", "[1050, 0, 0]"
DISPENSER = f"dispenser = [{{ at = [400, -220, 160], blocks = [{{ {RED} }}, {{ {BLUE} }}], count = 4, every = 4 }}]\n"
STAGES = """zone = [{ name = "a", at = [430, 150, 0], size = [100, 100] },
        { name = "b", at = [250, 300, 0], size = [100, 100] }]
goal = [{ kind = "pick", zone = "a" }, { kind = "pick", zone = "b", stage = 2 }]"""
LINTEL = f"{BLUE}, size = [180, 60, 60], yaw = 90"

CARRIED = {
    "balls": blocks(BALL, BALL) + zone("wall = 50") + goal("pick", "count = 2"),
    "order": blocks(RED, GREEN, BLUE) + zone() + goal("stack", 'order = ["blue", "red", "green"]'),
    "height": blocks(RED, RED, RED) + zone() + goal("stack", "height = 170"),
    "pyramid": blocks(RED, RED, RED) + zone("yaw = 30") + goal("build", 'shape = "pyramid", count = 3'),
    "arch": blocks(RED, RED, LINTEL) + zone() + goal("build", 'shape = "arch", count = 3'),
    "fragile": blocks(VASE, VASE) + zone() + goal("stack", "count = 2"),
    "limits": "limits = { seconds = 20, grabs = 2, throws = 0 }\n"
    + blocks(RED, RED)
    + zone()
    + goal("pick", "count = 2"),
    "dispenser": DISPENSER + zone() + goal("pick", f"count = 2, {BLUE}"),
    "stages": blocks(RED) + STAGES,
    "chute": blocks(RED, BALL) + zone("chute = true", size=120) + goal("pick", "count = 2"),
    "hoop": blocks(RED) + zone("hoop = true, wall = 10", "[430, 150, 150]", 130) + goal("pick"),
    "clear": blocks(RED, GREEN) + zone(at="[380, -220, 0]") + goal("clear"),
    "ungrabbable": blocks(RED, f"{RED}, grabbable = false", RED) + zone() + goal("pick", "count = 2"),
}
SKITTLE = (
    f"block = [{{ {RED}, at = [420, 0, 30], weight = 2 }}, {{ {BLUE}, at = [1000, 0, 80], size = [40, 40, 160] }}]\n"
)
WRONG_BASE = f"block = [{{ {RED}, at = [430, 150, 30] }}, {{ {GREEN}, at = [430, -150, 30] }}]\n"
OTHERS = {
    "a tossed ball": blocks(BALL) + zone("wall = 120", FAR) + goal("toss"),
    "a toss through a hoop": blocks(BALL) + zone("hoop = true, wall = 10", "[950, 0, 150]", 170) + goal("toss"),
    "a toss down a chute": blocks(RED) + zone("chute = true", FAR) + goal("toss"),
    "topple": SKITTLE + zone(at="[1000, 0, 0]") + goal("topple"),
    "a wrong block on the site": WRONG_BASE + zone(size=70) + goal("stack", 'order = ["green", "red"]'),
}


@pytest.mark.parametrize("name", CARRIED | OTHERS)
def test_the_autopilot_wins(name):
    run, refusal = solve(level_of((CARRIED | OTHERS)[name], "six-axis"))
    assert (refusal, run.won_at is not None) == (None, True)


@pytest.mark.parametrize("name", CARRIED)
def test_a_loop_of_grab_and_place_wins(name):
    played = Played(loop(4, do("grab", block="next"), do("place", to="goal")), CARRIED[name], "six-axis")
    assert played.run.won_at is not None, played.refusal


def test_a_claw_carries_a_ball_that_has_rolled():
    text = f"block = [{{ {BALL}, at = [120, -80, 25], pitch = 40, yaw = 20 }}]\n" + zone(at="[120, 85, 0]", size=90)
    assert solve(level_of(text + goal("pick")))[1] is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (blocks(VASE) + zone("wall = 50", FAR) + goal("pick"), "out of reach"),
        ("limits = { throws = 0 }\n" + blocks(RED) + zone("wall = 50", FAR) + goal("pick"), "out of reach"),
        (DISPENSER + zone() + goal("catch"), "it cannot catch"),
        ("limits = { seconds = 1 }\n" + blocks(RED) + zone() + goal("stack"), "it cannot hurry"),
        (
            'plate = [{ name = "switch", at = [300, 300, 0], size = [90, 90] }]\n'
            + blocks(RED)
            + zone(at=FAR)
            + goal("stack"),
            "a trick that it lacks: it cannot work a plate",
        ),
    ],
)
def test_the_autopilot_keeps_to_the_rules_and_names_what_it_lacks(text, words):
    run, refusal = solve(level_of(text, "six-axis"))
    assert words in refusal
    assert not run.result or "hurry" in words


def test_a_macro_names_a_ball_a_plate_and_a_block_that_is_still_to_come():
    plate = 'plate = [{ name = "switch", at = [300, 300, 0], size = [90, 90] }]\n'
    played = Played([do("grab", block="ball"), do("place", zone="switch")], blocks(RED, BALL) + plate, "six-axis")
    assert (played.refusal, list(played.run.snapshot.pressed)) == (None, [True])
    assert played.blocks[1] == pytest.approx((300, 300, 30), abs=3)
    assert Played([do("grab", block=1)], DISPENSER, "six-axis").arm.holding == 0


def test_a_dry_run_shows_how_a_macro_fails_the_level():
    level = level_of(blocks(VASE) + zone() + goal("pick"), "six-axis")
    dry_run = DryRun(level, macro_of(do("grab"), do("move", by=[0, 0, 200]), do("open"), do("wait", seconds=2)))
    dry_run.advance(2000)
    assert ("red block" in dry_run.problem, dry_run.failed_step, dry_run.won_at) == (True, 3, None)


def test_a_macro_says_that_a_block_cannot_be_grabbed():
    played = Played([do("grab", block=1)], blocks(f"{RED}, grabbable = false"), "six-axis")
    assert played.refusal == "step 1 (grab): no gripper can take block 1"
