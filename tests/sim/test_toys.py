"""Plates and what they work, spring pads, fans, dispensers and chutes."""

import numpy as np
import pytest
from commander import Commander
from staging import level_of

from engine.errors import InputError
from engine.maths.dice import Dice
from engine.play.changes import Remove
from engine.play.run import Run
from engine.saves.replays.recorder import replay_of
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify
from engine.sim.clock import ticks
from engine.sim.command import CLOSED, OPEN, new_command
from engine.sim.snapshot import Happening

GRAVITY = 9.81
PLATE = 'plate = [{ name = "Switch", at = [0, 900, 0], size = [80, 80] }]\n'
ON_THE_PLATE = '{ colour = "blue", at = [0, 900, 30] }'


class Scene:
    """A level left to itself, beside the six-axis arm, whose blocks are 60 mm."""

    def __init__(self, text):
        self.run, self.events = Run(level_of(text, "six-axis")), []
        self.command = new_command(self.run.level.stage.rigs)

    def wait(self, seconds):
        """The blocks' centres at each tick, in millimetres."""
        path = []
        for _ in range(ticks(seconds)):
            snapshot = self.run.step(self.command)
            self.events += [(snapshot.tick, event) for event in snapshot.events]
            path.append(1000 * snapshot.positions)
        return np.array(path)

    def ticks_of(self, kind):
        return [tick for tick, event in self.events if event.kind is kind]

    def solid(self, index=0):
        return 1000 * np.array(self.run.sim.position(self.run.sim.solids[index]))


@pytest.mark.parametrize(("height", "weight"), [(60, 1), (900, 1), (300, 20)])
def test_a_spring_pad_throws_any_block_from_any_drop_to_the_same_height(height, weight):
    scene = Scene(f"""block = [{{ colour = "red", at = [1000, 0, {height}], weight = {weight} }}]
        solid = [{{ at = [1000, 0, 10], size = [300, 300, 20], launch = 3000 }}]""")
    heights = scene.wait(1.8)[:, 0, 2]
    first, second, *_ = scene.ticks_of(Happening.LAUNCH)
    assert heights[first:second].max() == pytest.approx(50 + 9000 / (2 * GRAVITY), abs=15)
    assert second - first == pytest.approx(ticks(6 / GRAVITY), abs=3)


def test_a_spring_pad_ignores_a_block_at_its_side_or_under_it():
    scene = Scene("""block = [{ colour = "red", at = [1180, 0, 30] }, { colour = "red", at = [2000, 0, 30] }]
        solid = [{ at = [1000, 0, 10], size = [300, 300, 20], launch = 3000 },
                 { at = [2000, 0, 72], size = [300, 300, 20], launch = 3000 }]""")
    assert scene.wait(0.5)[:, :, 2].max() < 31 and not scene.ticks_of(Happening.LAUNCH)


@pytest.mark.parametrize("weight", [1, 1.5])
def test_a_block_hovers_over_a_fan_where_the_push_equals_its_weight(weight):
    scene = Scene(f"""block = [{{ colour = "red", at = [1000, 0, 30], weight = {weight} }}]
        fan = [{{ at = [1000, 0, 0], size = 200, reach = 600, push = 30000, pitch = -90 }}]""")
    assert scene.wait(6)[-1, 0, 2] == pytest.approx(600 * (1 - weight * GRAVITY / 30), abs=8)


def test_a_fan_moves_only_light_blocks_that_are_in_its_stream_and_unsheltered():
    scene = Scene("""block = [{ colour = "red", at = [1100, 0, 30] }, { colour = "red", at = [1100, 400, 30] },
                 { colour = "red", at = [1100, 100, 30] }, { colour = "red", at = [1100, -100, 30], weight = 8 }]
        solid = [{ at = [1040, 100, 50], size = [10, 80, 100] }]
        fan = [{ at = [1000, 0, 30], size = 400, reach = 800, push = 12000 }]""")
    moved = scene.wait(2)[-1, :, 0] - 1100
    assert moved[0] > 200 and np.abs(moved[1:]).max() < 2


def test_a_plate_runs_a_belt_and_opens_a_gate_only_while_a_block_lies_on_it():
    scene = Scene(f"""{PLATE}spare = 1
        block = [{ON_THE_PLATE}, {{ colour = "red", at = [1000, 0, 50] }}]
        solid = [{{ at = [0, 2000, 50], size = 100, travel = [0, 0, 200], period = 2, plate = "switch" }},
                 {{ at = [1400, 0, 10], size = [1000, 200, 20], belt = 100, plate = "switch" }}]""")
    scene.wait(0.5)
    assert scene.solid()[2] == pytest.approx(150, abs=3) and scene.run.snapshot.pressed == (True,)
    assert scene.wait(1.5)[-1, 1, 0] == pytest.approx(1200, abs=5) and scene.solid()[2] == pytest.approx(250)
    gate = scene.run.level.stage.shuttles[0]
    assert gate.offset(2.0, scene.run.snapshot.lags) == pytest.approx((0, 0, 0.2))
    scene.run.apply(Remove(0))
    assert scene.wait(2)[-1, 1, 0] == pytest.approx(1220, abs=6) and scene.solid()[2] == pytest.approx(50)
    assert len(scene.ticks_of(Happening.PRESS)) == len(scene.ticks_of(Happening.UNPRESS)) == 1
    assert scene.run.snapshot.pressed_ticks[0] == pytest.approx(ticks(2.2), abs=2)


def test_a_plate_that_nothing_lies_on_works_nothing():
    scene = Scene(f"""{PLATE}
        block = [{{ colour = "red", at = [1000, 0, 50] }}, {{ colour = "red", at = [0, 900, 130] }}]
        solid = [{{ at = [1000, 0, 10], size = [400, 200, 20], belt = 100, launch = 2000, plate = "switch" }},
                 {{ at = [0, 900, 90], size = [100, 100, 20] }}]
        fan = [{{ at = [900, 0, 50], size = 200, reach = 800, push = 30000, plate = "switch" }}]
        dispenser = [{{ at = [0, 1500, 100], blocks = [{{ colour = "red" }}], plate = "switch" }}]""")
    assert scene.wait(1)[-1, 0] == pytest.approx((1000, 0, 50), abs=0.5)
    assert scene.run.settled and not scene.ticks_of(Happening.SPAWN)


def test_a_lift_raises_a_block_and_a_gate_waits_rather_than_crush_one():
    scene = Scene(f"""{PLATE}block = [{ON_THE_PLATE}, {{ colour = "red", at = [1000, 0, 50] }},
                 {{ colour = "red", at = [2000, 0, 30] }}]
        solid = [{{ at = [1000, 0, 10], size = [200, 200, 20], travel = [0, 0, 300], period = 3, plate = "switch" }},
                 {{ at = [2000, 0, 200], size = 100, travel = [0, 0, -150], period = 2, plate = "switch" }}]""")
    assert scene.wait(2.5)[-1, 1:, 2] == pytest.approx((350, 30), abs=1)
    assert scene.solid(1)[2] == pytest.approx(110, abs=3)


def test_a_held_block_does_not_press_a_plate_until_it_is_let_go():
    sender = Commander(
        'block = [{ colour = "red", at = [125, 0, 25] }]\nplate = [{ name = "p", at = [120, 90, 0], size = [60, 60] }]'
    )
    sender.move(125, 0, 30)
    sender.grip(CLOSED)
    sender.move(120, 90, 31)
    assert sender.run.snapshot.pressed == (False,)
    sender.grip(OPEN)
    assert sender.run.snapshot.pressed == (True,)


def dispenser(extra, at="[1000, 0, 200]"):
    return f"""dispenser = [{{ at = {at}, {extra}, blocks = [
        {{ colour = "red" }}, {{ colour = "blue", size = 40 }}, {{ colour = "green", weight = 3 }}] }}]\n"""


CHUTE = """zone = [{ name = "pad", at = [0, 900, 0], size = [90, 90] },
    { name = "hole", at = [1000, 0, 0], size = [200, 200], chute = true }]
"""


def test_a_dispenser_gives_its_list_in_order_and_on_time_and_a_chute_takes_each():
    scene = Scene(dispenser("count = 4, every = 0.5, delay = 1") + CHUTE)
    scene.wait(0.9)
    assert not scene.run.settled and scene.run.snapshot.pool == (None,) * 4
    scene.wait(2.5)
    assert scene.ticks_of(Happening.SPAWN) == [121, 181, 241, 301] and len(scene.ticks_of(Happening.REMOVE)) == 4
    assert [block.colour for block in scene.run.level.stage.every_block] == ["red", "blue", "green", "red"]
    assert scene.run.settled and scene.run.sim.data.slots["chute"].tolist() == [0] * 4


def test_a_dispenser_waits_until_its_place_is_clear():
    scene = Scene(dispenser("every = 0.1", at="[1000, 0, 30]") + "spare = 1")
    scene.wait(1)
    assert len(scene.ticks_of(Happening.SPAWN)) == 1 and scene.run.settled
    scene.run.apply(Remove(0))
    scene.wait(0.1)
    assert [block and block.colour for block in scene.run.snapshot.pool] == [None, "blue", None, None]


def test_a_seed_shuffles_each_round_of_the_list_the_same_way_every_time():
    def colours(seed):
        return [block.colour for block in level_of(dispenser(f"count = 30, seed = {seed}")).stage.every_block]

    assert colours(1) == colours(1) != colours(2)
    assert all(set(colours(1)[start : start + 3]) == {"red", "blue", "green"} for start in range(0, 30, 3))
    assert Dice(0).below(2**64) == 0xE220A8397B1DCDAF  # SplitMix64's first output


@pytest.mark.parametrize("speed", [0, -20_000])
def test_a_chute_in_the_air_takes_what_falls_through_it_and_nothing_under_it(speed):
    scene = Scene(f"""block = [{{ colour = "red", at = [1000, 0, 900], velocity = [0, 0, {speed}] }},
                 {{ colour = "red", at = [1070, 70, 30] }}]
        zone = [{{ name = "hole", at = [1000, 0, 400], size = [200, 200], chute = true }}]""")
    scene.wait(1)
    assert [bool(block) for block in scene.run.snapshot.pool] == [False, True]


def test_a_replay_shows_and_confirms_toys(tmp_path):
    scene = Scene(f"{PLATE}block = [{ON_THE_PLATE}]\n" + dispenser('every = 0.5, seed = 4, plate = "switch"') + CHUTE)
    scene.wait(0.6)
    (path := tmp_path / "toys.replay").write_bytes(replay_of(scene.run).to_bytes())
    replay, live = read_replay(path), scene.run.snapshot
    seen = replay.snapshot(live.tick)
    assert (seen.pool, seen.pressed, seen.pressed_ticks) == (live.pool, live.pressed, live.pressed_ticks)
    assert verify(replay).ok and sum(map(bool, seen.pool)) == 2 and seen.dispensed == live.dispensed == (2,)


@pytest.mark.parametrize("model", ["learm", "six-axis"])
def test_no_gripper_takes_a_block_that_is_not_grabbable(model):
    x, z, grip = {"learm": (125, 15, 20), "six-axis": (420, 15, 30)}[model]
    sender = Commander(f'block = [{{ colour = "red", at = [{x}, 0, {z}], size = 30, grabbable = false }}]', model)
    sender.move(x, 0, 90)
    sender.move(x, 0, grip)
    sender.grip(CLOSED)
    assert sender.arm.hold is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            PLATE + 'fan = [{ at = [0, 0, 0], size = 9, reach = 9, push = 9, plate = "swich" }]',
            "fan 1: plate: .*Switch",
        ),
        (PLATE + 'solid = [{ at = [0, 0, 0], size = 9, plate = "switch" }]', "solid 1: plate: has nothing to work"),
        ('block = [{ colour = "red", at = [0, 0, 9], shape = "cone" }]', "block 1: shape: .*ball"),
        ('block = [{ colour = "red", at = [0, 0, 9], shape = "ball", size = [1, 2, 3] }]', "block 1: size: .*diameter"),
        ('block = [{ colour = "red", at = [0, 0, 9], hinge = { at = [0, 0, 0], axis = [0, 0, 0] } }]', "hinge: axis"),
        (dispenser("count = 2000") + "spare = 1", "2,001 blocks.*limit is 2,000"),
        ("dispenser = [{ at = [0, 0, 0], blocks = [] }]", "dispenser 1: blocks"),
        (PLATE.replace("}]", '}, { name = "switch", at = [0, 0, 0], size = [9, 9] }]'), "plate 2: name"),
    ],
)
def test_a_wrong_toy_gets_one_line_that_names_the_field(text, words):
    with pytest.raises(InputError, match=words) as error:
        level_of(text)
    assert "\n" not in str(error.value)
