"""The ways to fail, and attempts to get round them."""

from dataclasses import replace

import pytest
from keyboard import PLACES, Keyboard, blocks_for
from msgspec import structs
from programs import Played, do, macro_of, move
from staging import level_of

from engine.bots import solve
from engine.control.actions import Action
from engine.errors import InputError
from engine.macros.program import ProgramRun
from engine.play.audit import audit
from engine.saves.replays.recorder import replay_of
from engine.saves.replays.verification import verify
from engine.sim.snapshot import Happening

PAD = '{ name = "pad", at = [120, 90, 0], size = [90, 90] }'
BIN = '{ name = "bin", at = [380, -60, 0], size = [170, 170], wall = 50 }'
RED, BLUE = 'colour = "red", at = [120, -80, 25]', 'colour = "blue", at = [150, 0, 25]'
PICK, TOSS = 'kind = "pick", zone = "pad"', 'kind = "toss", zone = "bin"'
CARRY = [do("grab", block=1), do("place", zone="pad")]


def text(blocks, goal=PICK, zones=(PAD, BIN), more=""):
    listed = ", ".join(f"{{ {block} }}" for block in blocks)
    return f"{more}\nblock = [{listed}]\nzone = [{', '.join(zones)}]\ngoal = [{{ {goal} }}]"


def outcome(steps, *level, **options):
    played = Played(steps or [do("wait", seconds=0.1)], text(*level, **options))
    assert not played.refusal
    result = played.run.result
    kinds = [event.kind for event in played.events if event.kind in (Happening.WIN, Happening.FAIL)]
    assert kinds == ([] if not result else [Happening.WIN if result.won else Happening.FAIL])
    return result and (result.failure or "won")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (CARRY, "won"),
        ([do("grab"), move(120, 90, 110), do("open")], "the fragile red block was dropped"),
        ([do("grab"), do("throw", zone="bin")], "the fragile red block was thrown"),
    ],
)
def test_a_fragile_block_can_only_be_carried(steps, expected):
    assert outcome(steps, [f"{RED}, fragile = true"]) == expected


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (["at = [120, -80, 62], size = [20, 20, 120], pitch = 12, fragile = true"], "toppled"),
        (["at = [120, -80, 25], fragile = true", "at = [120, -80, 200]"], "was struck too hard"),
        (['at = [120, -80, 200], shape = "ball", fragile = true'], "ball was dropped"),
    ],
)
def test_a_fragile_block_breaks_by_accident(blocks, expected):
    assert outcome([], [f'colour = "red", {block}' for block in blocks]).endswith(expected)


@pytest.mark.parametrize("model", PLACES)
def test_the_grip_key_sets_a_block_down_without_breaking_it_or_using_a_throw(model):
    level = blocks_for(model).replace('"red"', '"red", fragile = true') + "limits = { throws = 0 }"
    keys = Keyboard(level, model)
    keys.fetch()
    assert keys.arm.hold
    keys.hold(Action.UP if model != "desk" else Action.FORWARD, 0.2)
    keys.hold(Action.LEFT, 0.1 * (model != "desk"))
    keys.tap(Action.GRIP)
    keys.wait(0.6)
    assert (keys.arm.hold, keys.run.result) == (None, None)


def test_a_fragile_block_may_be_turned_over_gently():
    level = 'block = [{ colour = "red", at = [420, -200, 30], pitch = 90, fragile = true }]\n'
    level += 'zone = [{ name = "pad", at = [420, 200, 0], size = [160, 160] }]\n'
    level += 'goal = [{ kind = "pick", zone = "pad", upright = true }]'
    assert solve(level_of(level, "six-axis"))[0].won_at


def test_a_win_waits_for_a_fragile_block_that_is_falling():
    blocks = ['colour = "red", at = [120, 90, 25]', 'colour = "blue", at = [300, 200, 2000], fragile = true']
    assert outcome([], blocks, 'kind = "stack", zone = "pad"') == "the fragile blue block was dropped"


def test_a_failure_stands_though_the_goal_is_then_met():
    level = level_of(text([f"{RED}, fragile = true"]))
    run = ProgramRun(level, macro_of(do("grab"), move(120, 90, 110), do("open"))).finish(600)
    assert run.snapshot.progress == (1,)
    assert (run.won_at, run.result.failure) == (None, "the fragile red block was dropped")
    assert run.clock < run.tick


def test_a_zone_to_keep_clear_may_be_crossed_but_not_landed_in():
    zones = PAD, '{ name = "lawn", at = [120, 0, 0], size = [200, 70], keep_clear = true }'
    assert outcome(CARRY, [RED], zones=zones) == "won"
    dropped = outcome([do("grab"), move(130, 0, 60), do("open")], [RED], zones=zones)
    assert dropped == "the red block landed on the lawn, which must be kept clear"


PEGS = {"a": (110, -90), "b": (150, 0), "c": (110, 90)}
HANOI = {
    "blocks": [
        'colour = "red", at = [110, -90, 15], size = [50, 50, 30]',
        'colour = "blue", at = [110, -90, 45], size = [38, 38, 30]',
    ],
    "goal": 'kind = "stack", zone = "c", count = 2',
    "zones": [f'{{ name = "{name}", at = [{x}, {y}, 0], size = [30, 30] }}' for name, (x, y) in PEGS.items()]
    + ['{ name = "table", at = [0, 0, 0], size = [2000, 2000], keep_clear = true }'],
    "more": 'forbid = ["larger-on-smaller", "carrying-two"]',
}


def shift(block, **target):
    target = {"block": target["on"]} if "on" in target else target
    return [do("grab", block=block), do("place", **target)]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (shift(2, zone="b") + shift(1, zone="c") + shift(2, on=1), "won"),
        (shift(2, zone="c") + shift(1, on=2), "the red block was put on a smaller one"),
        (shift(2, to=[170, -60, 15]), "the blue block landed on the table"),
        ([move(110, -90, 100), move(110, -90, 15), do("close"), move(110, -90, 70, seconds=1)], "carried on another"),
    ],
)
def test_hanoi_is_won_only_by_its_rules(steps, expected):
    assert expected in outcome(steps, **HANOI)


def test_the_last_grab_and_the_last_throw_may_win():
    assert outcome(CARRY, [RED], more="limits = { grabs = 1, throws = 0 }") == "won"
    assert outcome([do("grab"), do("throw", zone="bin")], [RED], TOSS, more="limits = { throws = 1 }") == "won"


@pytest.mark.parametrize(
    ("steps", "goal", "limits", "expected"),
    [
        (shift(1, to=[170, -60, 25]), PICK, "grabs = 1", "out of grabs"),
        (CARRY, f"{PICK}, count = 2", "grabs = 1", "out of grabs"),
        ([do("grab", block=1), do("throw", to=[260, 200, 0])], TOSS, "throws = 1", "out of throws"),
        ([do("grab", block=1), do("throw", to=[260, 200, 0])], PICK, "throws = 0", "out of throws"),
        ([do("wait", seconds=3)], PICK, "seconds = 1", "out of time"),
    ],
)
def test_a_run_fails_when_its_limits_cannot_win_it(steps, goal, limits, expected):
    assert outcome(steps, [RED, BLUE], goal, more=f"limits = {{ {limits} }}").startswith(expected)


def test_a_spent_throw_does_not_end_a_run_that_carrying_can_win():
    steps = [do("grab", block=2), do("throw", to=[260, 200, 0]), do("wait", seconds=2), *CARRY]
    assert outcome(steps, [RED, BLUE], more="limits = { throws = 1 }") == "won"


def test_a_time_limit_is_on_the_clock_that_medals_use():
    won_at = Played(CARRY, text([RED])).run.won_at
    in_time, late = (Played(CARRY, text([RED], more=f"limits.seconds = {t / 120}")).run for t in (won_at, won_at - 1))
    assert in_time.won_at == won_at
    assert (late.clock, late.result.failure[:11]) == (won_at - 1, "out of time")


def test_a_run_ends_when_a_block_that_it_needs_is_lost():
    away, lost = [do("grab", block=1), do("throw", to=[380, 160, 0])], f"{RED}, returns = false"
    assert outcome(away, [lost]) == "the red block is out of reach for good, and too few are left"
    assert outcome(away, [lost, BLUE]) is None
    assert "out of reach" in outcome(away, [lost, BLUE], f'{PICK}, colour = "red"')
    assert outcome(away, [RED], more="limits = { seconds = 60 }") is None


def test_a_run_ends_when_nothing_is_left_to_throw():
    blocks = [f"{RED}, returns = false", 'colour = "blue", at = [500, -60, 50], size = [20, 20, 100]']
    lane = ['{ name = "lane", at = [500, -60, 0], size = [60, 60] }']
    wide = [do("grab", block=1), do("throw", to=[380, 160, 0])]
    assert "red block is out of reach" in outcome(wide, blocks, 'kind = "topple", zone = "lane"', lane)
    spent = outcome(wide, [RED, blocks[1]], 'kind = "topple", zone = "lane"', lane, more="limits.throws = 1")
    assert spent.startswith("out of throws")


@pytest.mark.parametrize(("limits", "lost"), [("seconds = 60", False), ("throws = 0", True)])
def test_a_block_out_of_reach_is_not_lost_while_another_can_be_thrown_at_it(limits, lost):
    blocks = [RED, 'colour = "blue", at = [400, 200, 25], velocity = [600, 0, 0], returns = false']
    result = outcome([], blocks, f'{TOSS}, colour = "blue", knocked = true', more=f"limits.{limits}")
    assert result == ("the blue block is out of reach for good, and too few are left" if lost else None)


@pytest.mark.parametrize(("colour", "expected"), [("red", "won"), ("blue", "the fragile red block went down a chute")])
def test_a_fragile_block_may_go_only_down_a_chute_that_wants_it_at_any_tick(colour, expected):
    zones = ['{ name = "pad", at = [400, 0, 4], size = [80, 80], chute = true }']
    belt = "solid = [{ at = [300, 0, 2], size = [300, 80, 4], belt = 120 }]"
    for start in range(30):  # the referee looks over a level that can fail every 30 ticks
        blocks = [f'colour = "red", at = [{320 + start}, 0, 29], fragile = true', BLUE]
        goal = f'kind = "toss", zone = "pad", knocked = true, colour = "{colour}"'
        result = ProgramRun(level_of(text(blocks, goal, zones, belt))).finish(90).result
        assert (result.failure or "won") == expected


def test_a_run_ends_when_a_block_that_it_needs_goes_down_a_chute():
    zones = PAD, '{ name = "drain", at = [150, 0, 0], size = [80, 80], chute = true }'
    steps = [do("grab"), move(150, 0, 60), do("open")]
    assert outcome(steps, [RED], zones=zones) == "the red block went down a chute, and too few are left"


@pytest.mark.parametrize(
    ("level", "problem"),
    [
        (text([RED, BLUE], f"{PICK}, count = 2", more="limits = { grabs = 1 }"), "out of grabs"),
        (text(['colour = "red", at = [120, -80, 200], fragile = true']), "was dropped"),
        (text([RED], zones=[PAD, '{ name = "x", at = [120, -80, 0], size = [90, 90], keep_clear = true }']), "clear"),
        (text([f"{RED}, fragile = true"], TOSS), "only 0 can be used"),
    ],
)
def test_check_finds_a_level_that_fails_by_itself(level, problem):
    findings = audit(level_of(level))
    assert problem in " ".join(findings.problems + findings.warnings)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("limits = { grabs = -1 }", "limits: grabs"),
        ("limits = { drops = 1 }", "the choices are: seconds, grabs, throws"),
        ('forbid = ["running"]', "forbid 1: unknown value 'running'; the choices are: "),
    ],
)
def test_a_wrong_rule_is_named(more, words):
    with pytest.raises(InputError, match=words):
        level_of(text([RED], more=more))


def test_a_replay_stores_its_failure_and_verify_checks_it():
    replay = replay_of(Played([do("wait", seconds=1)], text([RED], more="limits.seconds = 0.75")).run)
    assert (replay.summary.failed, verify(replay).ok) == ("out of time: the limit is 0.75 s", True)
    for lie in ({"failed": None, "failed_at": None}, {"failed_at": 3}):
        assert (
            "but its commands give a failure"
            in verify(replace(replay, summary=structs.replace(replay.summary, **lie))).problem
        )
