"""What each step does, on every arm, and how one that cannot be done stops the macro."""

import re

import numpy as np
import pytest
from keyboard import ARMS, PLACES, Keyboard, blocks_for
from programs import Played, do, loop, macro_of, move
from staging import level_of

from engine.control.actions import Action
from engine.errors import InputError
from engine.macros.program import ProgramRun, start_macro
from engine.macros.recorder import MacroRecorder
from engine.macros.text import fields_of
from engine.planning.collision import CollisionModel
from engine.sim.snapshot import Happening

WALL = "solid = [{ at = [150, 50, 100], size = [200, 10, 200] }]\n"


def fetch(model, aim=0.0, too_low=0.0):
    """Stacks the first block on the second, as a stranger would write it. `aim` and `too_low` are in blocks."""
    (x, y, z), (u, v, w), _ = PLACES[model]
    size = 1000 * level_of("", model).stage.rigs[0].block_size
    high = max(z, w) + (1.9 if model in ("learm", "desk", "long-reach") else 2.4) * size
    return [
        *(do("open"), move(x, y, high), move(x, y, z + aim * size), do("close"), move(x, y, high)),
        *(move(u, v, high), move(u, v, w + (1 + aim - too_low) * size), do("open"), move(u, v, high)),
    ]


@pytest.mark.parametrize("model", ARMS)
def test_a_plain_macro_stacks_on_every_arm_however_it_aims(model):
    suction = level_of("", model).stage.rigs[0].suction
    for aim, too_low in [(0.0, 0.0), (0.0, 0.1), (0.5 * suction, 0.5), (0.5 * suction, -0.05)]:
        played = Played(fetch(model, aim, too_low), blocks_for(model, 2), model)
        assert played.refusal is None
        on_top = np.add(PLACES[model][1], (0, 0, played.size))
        assert played.blocks == pytest.approx(np.array([on_top, PLACES[model][1]]), abs=0.04 * played.size)


def test_a_target_far_too_low_is_refused():
    steps = [*fetch("learm")[:6], move(120, 80, 25)]
    assert Played(steps, blocks_for("learm", 2)).refusal == "step 7 (move): it is blocked: held block would hit a block"


@pytest.mark.parametrize("model", ARMS)
def test_a_move_ends_at_its_target_with_the_gripper_down(model):
    target = np.add(PLACES[model][0], (0, 0, 1000 * level_of("", model).stage.rigs[0].block_size))
    played = Played([move(*target)], "", model)
    assert played.tips[-1] == pytest.approx(target, abs=0.1)
    assert played.arm.grip[0][2] == pytest.approx((0, 0, -1), abs=1e-3)


def test_a_step_blends_by_smoothstep_in_the_time_asked():
    played = Played([do("angles", joints={"J1": 40}, seconds=0.5)])
    share = np.linspace(0, 1, 61)
    assert played.joints[:, 0] == pytest.approx(40 * share**2 * (3 - 2 * share), abs=0.01)


@pytest.mark.parametrize("seconds", [0.002, 0.011, 0.02, 0.037])
@pytest.mark.parametrize(
    "steps",
    [
        [do("angles", by={"J1": 0.2})],
        [do("wait")],
        [do("move", by=[0, 0, 0.2]), do("wait"), do("line", by=[0, 0.2, 0]), do("open")],
    ],
    ids=["angles", "wait", "mixed"],
)
def test_a_macro_takes_the_time_that_its_steps_add_up_to(steps, seconds):
    played = Played(loop(24 // len(steps), *({**step, "seconds": seconds} for step in steps)), model="six-axis")
    assert played.seconds == pytest.approx(24 * seconds, abs=(0.5 if seconds > 1 / 120 else 1.5) / 120)
    if steps[0]["do"] == "angles":
        assert np.degrees(played.arm.q[0]) - played.joints[0, 0] == pytest.approx(24 * 0.2, abs=0.01)


@pytest.mark.parametrize("model", ARMS)
def test_grab_place_and_home_take_the_time_asked(model):
    steps = [do("grab", seconds=1.913), do("place", block="nearest", seconds=2.204), do("home", seconds=1.404)]
    assert Played(steps, blocks_for(model, 2), model).seconds == pytest.approx(5.521, abs=0.5 / 120)


def test_a_step_that_is_too_quick_for_the_servos_takes_longer():
    played = Played([do("angles", joints={"J1": 90}, seconds=0.01)], model="long-reach")
    assert played.seconds == pytest.approx(1.5 * 90 / 120, abs=0.02)
    assert played.joints[-1, 0] == pytest.approx(90, abs=0.01)


def test_joints_go_by_name_or_label_in_any_case_and_the_claw_is_j6():
    played = Played([do("angles", joints={"j1": 10, "WRIST ROLL": -20, "J6": 41.5}), do("angles", by={"Base": 5})])
    assert [*played.joints[-1, [0, 4]], played.arm.opening] == pytest.approx([15, -20, 0.5], abs=0.01)
    assert Played([do("angles", joints={"dx3": 12})], model="helyx-side").joints[-1, 6] == pytest.approx(12, abs=0.01)


def test_closing_j6_grabs():
    played = Played([*fetch("learm")[:3], do("angles", joints={"J6": 10})], blocks_for("learm"))
    assert played.arm.holding == 0


@pytest.mark.parametrize(
    ("model", "joints"),
    [("learm", {"J2": 100, "J3": 130, "J4": 40}), ("six-axis", {"J2": 110}), ("long-reach", {"J2": 100, "J3": 30})],
)
def test_a_pose_under_the_floor_is_lifted_just_clear(model, joints):
    played = Played([do("angles", joints=joints)], model=model)
    assert played.refusal is None
    model = CollisionModel(ProgramRun(played.run.level).command_source.controller)
    assert model.is_free(played.arm.q, 0.0)
    assert not model.is_free(played.arm.q, 0.1)


@pytest.mark.parametrize(
    ("model", "step", "words"),
    [
        ("learm", move(900, 0, 100), r"\(900, 0, 100\) is out of reach by \d+ mm"),
        ("learm", move(200, 0, 250), "out of reach with the gripper down"),
        ("learm", move(-150, 0, 100), "out of reach.*base is at its limit"),
        ("learm", move(120, 0, -30), "under the floor"),
        ("learm", move(120, 100, 60), "it is blocked: .* would hit an obstacle"),
        ("learm", do("angles", joints={"J2": 130}), r"J2 \(shoulder\) cannot go to 130°: its limits are -20 to 120"),
        ("learm", do("angles", joints={"J6": 90}), "its limits are 10 to 73"),
        ("learm", do("line", to=[-52, -55, 125]), r"would hit the stand at \(\d+"),
        ("six-axis", do("line", to=[-400, 0, 300]), "leaves the arm's reach at|would have to jump at|would hit"),
        ("learm", do("grab"), "there is no free block"),
        ("learm", do("place", to="back"), "holds no block"),
        ("learm", do("throw", to="afar"), "holds no block"),
        ("desk", move(120, 40, 100), "one plane"),
        ("desk", move(120, 0, 100, pointing=[1, 0, 0]), "cannot choose"),
        ("helyx-side", move(1500, 0, 100), "out of reach"),
    ],
)
def test_a_step_that_cannot_be_done_stops_the_macro_and_says_why(model, step, words):
    played = Played([do("open"), step, do("close")], WALL * (model == "learm"), model)
    assert re.match(rf"step 2 \({step['do']}\): .*({words})", played.refusal), played.refusal
    assert played.arm.opening == 1.0
    assert "blocked" in played.refusal or np.ptp(played.tips, axis=0).max() < 0.01


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (do("angles", joints={"J7": 0}), "unknown joint 'J7'.*J5.*elbow.*J6"),
        (do("move", zone="bin"), "unknown zone 'bin'"),
        (do("grab", block=2), "there is no block 2; this level has 1"),
        (do("open", arm=2), "there is no arm 2"),
    ],
)
def test_naming_what_the_level_lacks_is_refused_before_anything_moves(step, words):
    with pytest.raises(InputError, match=f"step 2: .*{words}"):
        ProgramRun(level_of(blocks_for("learm")), macro_of(do("home"), step))


@pytest.mark.parametrize("yaw", range(-80, 91, 17))
def test_the_claw_lines_up_with_a_block_and_carries_it_without_turning_it(yaw):
    steps = [*fetch("learm")[:6], move(120, 80, 25), do("open")]
    played = Played(steps, f'block = [{{ colour = "red", at = [120, -80, 25], yaw = {yaw} }}]')
    w, _, _, z = played.run.snapshot.orientations[0]
    assert played.blocks[0] == pytest.approx((120, 80, 25), abs=0.5)
    assert (np.degrees(2 * np.arctan2(z, w)) - yaw + 45) % 90 == pytest.approx(45, abs=1)


@pytest.mark.parametrize("model", [arm for arm in ARMS if arm != "desk"])
def test_a_line_is_straight(model):
    (x, y, z), (u, v, w), _ = PLACES[model]
    played = Played([move(x, y, 3 * z, seconds=2), do("line", to=[u, v, 3 * w])], "", model)
    assert played.tips[240:, [0, 2]] == pytest.approx(np.tile((x, 3 * z), (len(played.tips) - 240, 1)), abs=0.5)
    assert played.tips[-1, 1] == pytest.approx(v, abs=0.1)


def test_a_move_can_point_and_roll_the_gripper():
    assert Played([move(450, 0, 300, pointing=[1, 0, 0])], model="six-axis").arm.grip[0][2][0] > 0.9999
    assert abs(Played([move(150, 0, 100, yaw=30)]).arm.grip[0][1][0]) == pytest.approx(0.5, abs=0.01)
    assert Played([move(200, 0, 250, pointing="any")]).tips[-1] == pytest.approx((200, 0, 250), abs=0.1)


def test_a_trunk_does_not_sag_on_its_way_under_its_mount():
    played = Played([move(200, 0, 70, seconds=1), move(-200, 0, 70)], model="helyx-hanging")
    assert played.tips[120:, 2].min() > 65


@pytest.mark.parametrize("model", ARMS)
def test_a_throw_first_lands_where_it_is_aimed(model):
    aim = PLACES[model][2]
    played = Played([do("grab"), do("throw", to=[*aim, 0])], blocks_for(model), model)
    landing = next(event for event in played.events if event.kind is Happening.IMPACT)
    assert np.hypot(*(1000 * np.array(landing.at[:2]) - aim)) < 0.4 * played.size


def test_a_flatter_throw_lands_sooner():
    def flight(loft):
        steps = [do("grab"), do("throw", to=[900, 0, 0], loft=loft)]
        ticks = {}
        program = ProgramRun(level_of(blocks_for("six-axis"), "six-axis"), macro_of(*steps))
        for _ in program.ticks():
            ticks = {event.kind: program.run.tick for event in program.run.snapshot.events} | ticks
        return ticks[Happening.IMPACT] - ticks[Happening.RELEASE]

    assert 0 < flight(0.1) < 0.8 * flight(0.8)


def test_a_step_may_name_its_arm_and_later_steps_keep_to_it():
    arms = 'arm = [{ model = "learm" }, { model = "learm", at = [0, 600, 200] }]'
    played = Played([move(150, 0, 60), move(140, 620, 70, arm=2), do("close")], arms)
    assert [(*(1000 * np.array(arm.grip[1])).round(), round(arm.opening, 6)) for arm in played.run.sim.arms] == [
        (150, 0, 60, 1.0),
        (140, 620, 70, 0.0),
    ]


def sorting(kind, wall=0):
    places = [[330 + 90 * (n % 3), 90 * (n // 3) - 45, 30] for n in range(6)]
    blocks = [f'{{ colour = "{("red", "blue")[n % 2]}", at = {at}, yaw = {17 * n} }}' for n, at in enumerate(places)]
    far = 850 if kind == "toss" else 300
    return f"""block = [{", ".join(blocks)}]
zone = [{{ name = "a", at = [{far}, -330, 0], size = [200, 200], wall = {wall} }},
        {{ name = "b", at = [{far}, 330, 0], size = [200, 200], wall = {wall} }}]
goal = [{{ kind = "{kind}", zone = "a", count = 3, colour = "red" }},
        {{ kind = "{kind}", zone = "b", count = 3, colour = "blue" }}]"""


@pytest.mark.parametrize(("kind", "wall"), [("pick", 0), ("pick", 70), ("stack", 0), ("toss", 130)])
def test_a_sort_is_a_loop_of_two_steps(kind, wall):
    deliver = do("throw" if kind == "toss" else "place", to="goal")
    played = Played(loop(6, do("grab", block="next"), deliver), sorting(kind, wall), "six-axis")
    assert (played.refusal, played.run.won_at is not None, played.run.programmed) == (None, True, True)
    assert kind != "pick" or played.blocks[:, 2].max() < 31


def test_a_block_is_named_by_colour_or_number():
    assert Played([do("grab", block="blue")], sorting("pick"), "six-axis").arm.holding % 2 == 1
    assert Played([do("move", block=5), do("close")], sorting("pick"), "six-axis").arm.holding == 4


def test_errands_hop_over_a_wall_and_meet_what_moves():
    text = """block = [{ colour = "red", at = [330, -250, 50] }]
solid = [{ at = [420, 0, 70], size = [400, 20, 140] }, { at = [420, -250, 10], size = [400, 120, 20], belt = 60 }]
zone = [{ name = "cart", at = [330, 250, 20], size = [100, 100], travel = [150, 0, 0], period = 4 }]
goal = [{ kind = "pick", zone = "cart" }]"""
    played = Played([do("wait"), do("grab"), do("place", zone="cart")], text, "six-axis")
    assert (played.refusal, played.run.won_at is not None) == (None, True)


@pytest.mark.parametrize(
    "gesture", [[move(120, 100, 60, seconds=1.5)], [do("angles", joints={"J4": -30}, seconds=1.5)]]
)
def test_a_move_key_takes_over_at_once_without_a_jerk(gesture):
    player = Keyboard()
    start_macro(player.run, player.command_source, macro_of(*gesture))
    before = player.wait(0.75)
    pointing, after = player.arm.grip[0][2], player.hold(Action.LEFT, 0.2)
    assert not player.command_source.script
    assert np.abs(np.diff(np.vstack([before[-2:], after]), 2, axis=0)).max() < 1.5  # mm a tick, a tick
    assert np.dot(pointing, player.arm.grip[0][2]) > 0.97


def test_opening_after_a_quick_move_adds_no_speed():
    played = Played([*fetch("learm")[:5], move(120, 80, 60, seconds=0), do("open", seconds=0)], blocks_for("learm"))
    assert played.blocks[0] == pytest.approx((120, 80, 25), abs=0.5)


@pytest.mark.parametrize("model", ARMS)
def test_recorded_driving_does_the_same_again(model):
    player = Keyboard(blocks_for(model), model)
    recorder, steps, plain_step = MacroRecorder(player.command_source), [], player.run.step

    def step(command):
        steps.extend(recorder.observe(snapshot := plain_step(command)))
        return snapshot

    player.run.step = step
    player.fetch()
    steps += recorder.mark()
    player.throw_at(*PLACES[model][2])
    player.wait(2)
    assert [step.do for step in steps] == ["grab", "move", "throw"]
    played = Played([*map(fields_of, steps)], blocks_for(model), model)
    landings = [next(e.at for e in run.events if e.kind is Happening.IMPACT) for run in (player, played)]
    assert landings[1] == pytest.approx(landings[0], abs=0.0005 * played.size)
