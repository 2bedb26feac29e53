"""Throwing by keys: the swing, the sway, and the expert's moves."""

import numpy as np
import pytest
from keyboard import ARMS, PLACES, Keyboard, blocks_for

from engine.control.actions import NOTHING, Action
from engine.control.sway import PERIOD
from engine.planning.strokes import manner_of
from engine.play.catalogue import find_level
from engine.sim.clock import seconds, ticks
from engine.sim.snapshot import NO_BLOCK, Happening

every_arm = pytest.mark.parametrize("model", ARMS)


def happened(keys, kind):
    return [event for event in keys.events if event.kind is kind]


def holding(text="", model="learm", blocks=None):
    keys = Keyboard((blocks or blocks_for(model)) + text, model)
    keys.go(*keys.tip[:2], keys.block()[2] + 2 * keys.size)
    keys.fetch()
    keys.events.clear()
    return keys


def swing(keys, held=NOTHING):
    """Let the throw key go. Returns the seconds until the block leaves."""
    start = keys.run.tick
    while keys.arm.hold and keys.run.tick < start + ticks(2):
        keys.hold(held, 0)
    return seconds(keys.run.tick - start)


def stray(keys):
    """In blocks, from the aim to the mark."""
    guides = keys.command_source.guides()
    return np.subtract(guides.landing, guides.aim)[:2] / keys.arm.rig.block_size


@every_arm
def test_a_patient_throw_is_a_real_swing_from_where_the_hand_is_to_the_aim(model):
    keys = holding(model=model)
    before = keys.block()
    keys.aim_at(*PLACES[model][2])
    wound_up = keys.block()
    assert 0.2 <= swing(keys) <= 0.33
    assert np.linalg.norm(keys.block() - wound_up) > 0.5 * keys.size
    assert np.linalg.norm((keys.block() - before)[:2]) < 1.3 * keys.size
    keys.wait(1.2)
    assert 1000 * np.array(happened(keys, Happening.IMPACT)[0].at[:2]) == pytest.approx(
        PLACES[model][2], abs=0.4 * keys.size
    )
    assert keys.arm.grip[0][2][2] < -0.99


@every_arm
@pytest.mark.parametrize("held", [0.03, 0.58])
def test_a_hasty_throw_strays_and_lands_on_the_mark_that_was_shown(model, held):
    keys = holding(model=model)
    keys.hold(Action.THROW, held)
    shown = keys.command_source.guides().arc[-1]
    assert np.linalg.norm(stray(keys)) > 0.5
    assert swing(keys) < 0.5
    keys.wait(0.8)
    assert happened(keys, Happening.IMPACT)[0].at == pytest.approx(shown, abs=0.25 * keys.arm.rig.block_size)


@pytest.mark.parametrize("steering", [0.9, 1.1, 1.3])
def test_a_throw_back_over_the_base_first_lands_where_it_was_shown_to(steering):
    keys = holding(blocks='block = [{ colour = "red", at = [150, 0, 25] }]')
    keys.hold(Action.THROW | Action.LEFT, steering + 0.8)
    keys.hold(Action.THROW, 5)
    shown = keys.command_source.guides().arc[-1]
    swing(keys)
    keys.wait(1.5)
    assert happened(keys, Happening.IMPACT)[0].at == pytest.approx(shown, abs=0.3 * keys.arm.rig.block_size)


def test_each_family_has_a_manner_of_its_own():
    names = [
        manner_of(Keyboard(model=model).arm.rig).name for model in ("learm", "six-axis", "long-reach", "helyx-side")
    ]
    assert names == ["flick", "sling", "heave", "whip"]


def test_the_mark_crosses_the_aim_and_settles_on_it():
    keys = holding()
    keys.hold(Action.THROW, 0.05)
    first = stray(keys)
    keys.hold(Action.THROW, keys.command_source.arm_keys.aim.sway.next_crossing(0) - 0.05)
    assert np.linalg.norm(stray(keys)) < 0.35
    keys.hold(Action.THROW, PERIOD / 4)
    assert stray(keys) @ first < -1
    keys.hold(Action.THROW, 1.3)
    assert np.linalg.norm(stray(keys)) < 0.1
    assert keys.command_source.guides().unsteady == 0


def test_long_throws_and_heavy_blocks_sway_more():
    def spread(weight, steering):
        keys = holding(model="six-axis", blocks=f'block = [{{ colour = "red", at = [420, 0, 30], weight = {weight} }}]')
        keys.hold(Action.THROW | steering, 0.6)
        return keys.command_source.guides().spread

    assert min(spread(1, Action.RIGHT), spread(3, NOTHING)) > 1.3 * spread(1, NOTHING)


def test_a_steady_aim_has_no_sway():
    keys = holding()
    keys.command_source.set_steady(True)
    keys.hold(Action.THROW, 0.03)
    assert np.linalg.norm(stray(keys)) < 0.1


def test_the_next_aim_goes_with_the_hand_and_sways_another_way():
    keys = holding(blocks=blocks_for("learm", 2))
    keys.hold(Action.THROW, 0.03)
    assert np.cross([*stray(keys), 0], keys.command_source.controller.outward())[2] < 0
    keys.throw_at(400, -80)
    keys.fetch(1)
    keys.hold(Action.THROW, 0.03)
    assert keys.command_source.guides().aim[:2] == pytest.approx((0.4, 0.08), abs=0.01)
    assert stray(keys)[1] < -0.5


def test_a_thrown_block_leaves_with_the_levels_share_of_the_grips_velocity():
    keys = holding("world = { throw_share = 0.8 }")
    keys.hold(Action.THROW, 0.5)
    path = [keys.block()]
    while keys.arm.hold:
        keys.wait(0)
        path.append(keys.block())
    carried = np.linalg.norm(path[-2] - path[-3]) * 120 / 1000
    assert happened(keys, Happening.RELEASE)[0].speed == pytest.approx(0.8 * carried, rel=1e-3)


def test_the_arc_clears_a_wall_if_it_can():
    keys = holding("solid = [{ at = [250, 0, 75], size = [10, 500, 150] }]")
    keys.throw_at(350, -80)
    keys.wait(1)
    assert happened(keys, Happening.IMPACT)[0].at[0] > 0.32


def test_the_arc_ends_on_a_wall_that_it_cannot_clear_and_the_arm_does_not_go_round():
    keys = holding("solid = [{ at = [260, -130, 300], size = [10, 200, 600] }]")
    keys.aim_at(380, -80)
    guides = keys.command_source.guides()
    assert guides.glancing
    assert guides.arc[-1][0] < 0.26
    assert guides.arc[0][:2] == pytest.approx((0.12, -0.08), abs=0.06)


def test_up_and_down_raise_and_flatten_the_arc():
    keys, tops = holding(), []
    keys.aim_at(330, -80)
    for key in NOTHING, Action.UP, Action.DOWN, Action.DOWN:
        keys.hold(Action.THROW | key, 0.25)
        tops.append(keys.command_source.guides().arc[:, 2].max())
        assert np.linalg.norm(stray(keys)) < 0.1
    assert tops[3] + 0.02 < tops[0] < tops[1] - 0.02


def test_the_first_aim_heads_for_a_bin():
    keys = holding('zone = [{ name = "bin", at = [120, 400, 0], size = [150, 150], wall = 50 }]')
    keys.hold(Action.THROW, 0.1)
    assert keys.command_source.guides().aim[:2] == pytest.approx((0.12, 0.18), abs=0.01)


@pytest.mark.parametrize("nudge", [0.0, 0.2, 0.4])
def test_air_mails_first_throw_goes_in_with_patience_alone(nudge):
    keys = Keyboard(find_level("air-mail").path.read_text().replace("format = 1", "").replace('name = "Air Mail"', ""))
    keys.tap(Action.GRIP)
    keys.hold(Action.THROW | Action.RIGHT, nudge)
    keys.hold(Action.THROW, 1.8)
    swing(keys)
    for _ in range(ticks(0.4)):
        assert keys.command_source.guides().target == NO_BLOCK
        keys.wait(0)
    keys.wait(2)
    assert happened(keys, Happening.SCORE)


def test_beyond_the_range_the_arc_falls_short_and_the_arm_stays_where_it_is():
    keys = holding(model="six-axis")
    keys.hold(Action.THROW | Action.RIGHT, 5)
    guides = keys.command_source.guides()
    assert (guides.short, guides.fault.reason) == (True, "cannot throw that far from here")
    assert 1.1 < guides.landing[0] < guides.aim[0] - 0.1
    assert guides.arc[0][:2] == pytest.approx((0.42, -0.2), abs=0.07)


@pytest.mark.parametrize("model", ["learm", "six-axis", "long-reach", "helyx-hanging"])
@pytest.mark.parametrize("steering", [Action.RIGHT, Action.FORWARD | Action.LEFT])
def test_winding_up_straight_after_a_grab_disturbs_nothing(model, steering):
    (x, y, z), places = PLACES[model][0], [(0, 0, 0), (0, 3.8, 0), (0, 3.8, 2), (0, 3.8, 4), (0, -3.8, 0), (3, 0, 0)]
    blocks = ", ".join(f'{{ colour = "red", at = {[x + i * z, y + j * z, z + k * z]} }}' for i, j, k in places)
    keys = Keyboard(f"block = [{blocks}]", model)
    keys.go(*keys.tip[:2], 9 * z)
    keys.go(x, y)
    keys.go(x, y, 4 * z)
    before = keys.run.snapshot.positions[1:].copy()
    keys.hold(Action.GRIP, 0.03)
    keys.hold(Action.THROW, 0.6)
    keys.hold(Action.THROW | steering, 0.7)
    assert keys.command_source.guides().arc is not None
    swing(keys)
    assert keys.run.snapshot.positions[1:] == pytest.approx(before, abs=0.02 * keys.arm.rig.block_size)


def test_the_grip_key_calls_a_throw_off_even_in_mid_swing():
    for swung in 0, 0.1:
        keys = holding()
        keys.hold(Action.THROW, 0.3)
        keys.hold(NOTHING if swung else Action.THROW, swung)
        assert keys.command_source.guides().swinging == bool(swung)
        keys.hold(Action.GRIP | (NOTHING if swung else Action.THROW), 0.1)
        keys.wait(1)
        assert keys.arm.holding == 0


def test_keys_pressed_during_the_swing_act_as_soon_as_the_block_has_gone():
    keys = holding()
    keys.hold(Action.THROW, 0.5)
    keys.wait(0.02)
    keys.hold(Action.MODE, 0.02)
    keys.wait(0.3)
    assert keys.command_source.mode.value == "joint"

    keys = holding()
    keys.hold(Action.THROW, 0.5)
    swing(keys, Action.FORWARD)
    path = keys.hold(Action.FORWARD, 0.25)
    assert path[-1][1] - path[0][1] > 0.5 * keys.size


@pytest.mark.parametrize("in_a_zone", [False, True])
def test_an_aim_at_a_block_hits_it_unless_it_lies_in_a_zone(in_a_zone):
    tower = ", ".join(f'{{ colour = "blue", at = [900, -200, {z}], size = [90, 90, 60] }}' for z in (30, 90, 150))
    zone = 'zone = [{ name = "pad", at = [900, -200, 0], size = [120, 120] }]' * in_a_zone
    keys = holding(zone, "six-axis", f'block = [{{ colour = "red", at = [420, -200, 30] }}, {tower}]\n')
    x, _, z = keys.throw_at(900, -200)
    assert (z > 205 and x > 870) if in_a_zone else (z < 170 and x < 830)


@every_arm
def test_a_well_timed_grab_by_hand_beats_the_assist(model):
    def grab_time(lowering):
        keys = Keyboard(blocks_for(model), model)
        keys.go(*keys.tip[:2], keys.block()[2] + (1.6 + keys.arm.rig.suction / 2) * keys.size)
        keys.go(*keys.block()[:2])
        start = keys.run.tick
        while keys.tip[2] > keys.block()[2] + (lowering + keys.arm.rig.suction / 2) * keys.size:
            keys.hold(Action.DOWN, 0)
        while not keys.arm.hold and keys.run.tick < start + ticks(2):
            keys.hold(Action.GRIP, 0)
        return seconds(keys.run.tick - start)

    assert grab_time(1.2) < 0.9 * grab_time(9)


def test_a_block_let_go_on_the_move_flies_on():
    keys = holding(model="six-axis")
    keys.hold(Action.FORWARD, 0.4)
    y = keys.block()[1]
    keys.hold(Action.FORWARD | Action.GRIP, 0.03)
    assert not keys.arm.hold
    keys.wait(0.6)
    assert keys.block()[1] > y + 0.6 * keys.size


@pytest.mark.parametrize("model", ["learm", "six-axis", "long-reach", "helyx-side"])
@pytest.mark.parametrize(("early", "caught"), [(0.9, False), (0.3, True), (0.12, True)])
def test_a_block_in_flight_is_caught_by_a_press_just_before_it_arrives(model, early, caught):
    keys = holding(model=model)
    x, y, _ = PLACES[model][1]
    keys.tap(Action.GRIP)
    keys.go(x, y, 3 * keys.size)
    gravity, block = keys.run.level.stage.material.gravity, keys.run.sim.blocks[0]
    start = np.add(keys.arm.grip[1], (6 * keys.size / 1000, 0, 0))
    flight = 2.2 * np.sqrt(2 * 1.5 * keys.size / 1000 / gravity)
    keys.hold(Action.GRIP if not caught else NOTHING, 0.05)
    keys.wait(0.3)
    block["position"], block["velocity"] = start, (-6 * keys.size / 1000 / flight, 0, gravity * flight / 2)
    keys.wait(max(0.0, flight - early))
    assert keys.command_source.guides().target == 0 or flight > 0.4
    keys.hold(Action.GRIP if caught else NOTHING, 0.05)
    keys.wait(0.6)
    assert bool(keys.arm.hold) == caught
    if caught:
        assert np.linalg.norm(keys.block() - keys.tip) < 0.6 * keys.size


@pytest.mark.parametrize("model", ["learm", "six-axis"])
@pytest.mark.parametrize("steering", [NOTHING, Action.FORWARD])
def test_a_grab_pressed_in_the_follow_through_does_not_leave_the_hand_up_there(model, steering):
    keys = holding(model=model)
    before = keys.tip
    keys.aim_at(*PLACES[model][2])
    swing(keys)
    keys.hold(steering, 0.03)
    keys.tap(Action.GRIP)
    assert not keys.arm.hold and (steering or happened(keys, Happening.MISS))
    assert keys.tip[2] == pytest.approx(before[2], abs=0.2 * keys.size)
    assert steering or keys.tip == pytest.approx(before, abs=0.2 * keys.size)
