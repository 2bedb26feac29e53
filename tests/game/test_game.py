"""Playing from Python, as a student would."""

import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
from sample_runs import ROOT

from engine.errors import InputError, Refusal
from engine.game import Game
from engine.play.catalogue import find_level, shipped_levels
from engine.play.level import build_level
from engine.saves.records import Records
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify

TOYS = """
format = 1
name = "Toys"
limits = { seconds = 2 }
arm = [{ model = "learm" }, { model = "learm", at = [600, 0, 200], yaw = 180 }]
zone = [{ name = "pad", at = [120, 90, 0], size = [90, 90], travel = [0, 50, 0] }]
goal = [{ kind = "pick", zone = "pad" }]
[[dispenser]]
at = [300, 0, 25]
delay = 0.5
seed = 1
blocks = [{ colour = "red" }, { colour = "blue" }, { colour = "green" }, { colour = "yellow" }]
"""


@pytest.fixture
def toys(tmp_path):
    (path := tmp_path / "toys.toml").write_text(TOYS)
    return path


def carry(game):
    block, pad, up = game.blocks[0], game.zones["pad"], game.sizes[0] * [0, 0, 1]
    game.step(tip=block + 1.5 * up, ticks=120)
    game.step(tip=block, ticks=240)
    game.step(grip=True, ticks=12)
    assert game.holding == 0
    hold = game.tip - game.blocks[0]
    for place in (block + 1.5 * up, pad + 2 * up, pad + up / 2 + hold):
        game.step(tip=place, ticks=240)
    game.step(grip=False, ticks=90)


@pytest.mark.parametrize("arm", [None, "six-axis", "long-reach", "helyx-hanging"])
def test_one_program_wins_with_any_arm_and_its_replay_is_ranked_as_a_program(arm, tmp_path):
    game = Game("first-lift", seed=0, arm=arm)
    carry(game)
    assert (game.won, game.failed, game.score, game.holding, game.goals[0].done) == (True, None, None, None, 1)
    seconds = game.seconds
    game.step(tip=game.tip + np.array([0, 0, 0.05]), ticks=30)
    assert (game.won, game.seconds) == (True, seconds)

    game.save(tmp_path / "mine.replay")
    replay = read_replay(tmp_path / "mine.replay")
    assert verify(replay).ok and replay.summary.way == "program"
    records, entry = Records(), find_level("first-lift")
    assert [best.record.summary.way for best in records.all_bests([])] == ["program"]
    assert bool(records.bests(entry)) == (arm is None)  # another arm is ranked apart


def test_joints_go_to_their_targets_no_faster_than_the_servos():
    game = Game("first-lift")
    start, model = game.q, game.arms[0].model
    game.step(joints=start + np.array([1, 0, 0, 0, 0]), ticks=1)
    assert 0 < game.q[0] - start[0] <= model.speeds[0] / 120 + 1e-9
    game.step(ticks=60)
    assert game.q == pytest.approx(start + np.array([1, 0, 0, 0, 0]), abs=1e-4)


def test_the_tip_goes_straight_at_the_speed_and_in_the_pose_asked():
    game = Game("flat-pack")
    game.step(tip=[0.4, -0.2, 0.3], ticks=120)
    game.step(tip=[0.4, 0.2, 0.3], speed=0.2, yaw=0.5, ticks=120)
    assert game.tip == pytest.approx([0.4, 0.0, 0.3], abs=0.004)
    axes = np.array(game.run.sim.arms[0].grip[0])
    assert axes[2] == pytest.approx([0, 0, -1], abs=0.01) and axes[1] == pytest.approx([-0.479, 0.878, 0], abs=0.01)
    game.step(tip=[0.45, 0, 0.4], pointing=[2, 0, 0], ticks=240)
    assert game.run.sim.arms[0].grip[0][2] == pytest.approx([1, 0, 0], abs=0.01)


def test_a_copy_in_mid_move_has_the_same_future_and_shares_nothing():
    game = Game("first-lift")
    game.step(tip=game.blocks[0], ticks=7)
    twin, spare, tip = game.copy(), deepcopy(game), game.tip
    for each in (game, twin):
        each.step(ticks=40)
        each.step(grip=True, ticks=20)
    assert game.run.hash() == twin.run.hash() and game.holding == twin.holding == 0
    assert (spare.tip == tip).all()


def test_arrays_that_are_read_are_the_callers_own():
    game = Game("first-lift")
    for array in (game.blocks, game.tip, game.q, game.orientations, game.sizes, game.zones["pad"]):
        array[...] = 9
    assert game.run.hash() == Game("first-lift").run.hash() and game.blocks[0, 2] == 0.025 and game.q[0] == 0


def test_a_pose_collides_with_the_floor_and_asking_changes_nothing():
    game = Game("flat-pack")
    before = game.run.hash()
    assert not game.collides(game.q) and game.collides([0, 2.0, 0.5, 0, 0, 0])
    assert game.run.hash() == before


def test_pictures_are_rgb_and_show_the_move():
    game = Game("first-lift")
    first = game.picture((84, 60))
    assert (first.shape, first.dtype) == ((60, 84, 3), np.uint8) and (first == game.picture((84, 60))).all()
    red, green, blue = game.picture((200, 200), "above").astype(int).transpose(2, 0, 1)
    assert ((red > 2 * green) & (red > 2 * blue)).sum() > 100  # the block
    game.step(tip=[0.1, 0.1, 0.1], ticks=60)
    assert (first != game.picture((84, 60))).any()


def test_seeds_dispensers_second_arms_and_failure(toys):
    game = Game(toys, seed=3)
    assert np.isnan(game.blocks).all() and game.colours == [None] * 4
    game.step(tip=[0.48, 0.05, 0.1], arm=1, ticks=0)
    game.step(tip=[0.12, -0.05, 0.1], ticks=360)
    assert game.arms[1].tip == pytest.approx([0.48, 0.05, 0.1], abs=1e-3)
    assert game.tip == pytest.approx([0.12, -0.05, 0.1], abs=1e-3)
    assert game.blocks[0] == pytest.approx([0.3, 0, 0.025], abs=1e-3) and game.zones["pad"][1] > 0.13
    assert game.over and not game.won and "time" in game.failed and game.seconds == 2

    def order(seed):
        return tuple(block.colour for block in Game(toys, seed).level.stage.every_block)

    assert order(3) == order(3) and len(set(map(order, range(6)))) > 3


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda game: Game("frist-lift"), "frist-lift"),
        (lambda game: Game(7), "level.*7"),
        (lambda game: Game("first-lift", seed=-1), "seed.*-1"),
        (lambda game: Game("first-lift", seed=0.5), "seed.*0.5"),
        (lambda game: Game("first-lift", arm="ur55"), "ur55"),
        (lambda game: game.step(tip=[0, 1]), "tip.*3 values"),
        (lambda game: game.step(tip=[0, float("nan"), 0]), "tip.*NaN"),
        (lambda game: game.step(tip="up"), "tip.*'up'"),
        (lambda game: game.step(tip=[0, 0, 0], joints=game.q), "only one"),
        (lambda game: game.step(joints=[0, 0]), "joints.*5 values"),
        (lambda game: game.step(joints=[0, 90, 0, 0, 0]), "90.*limits"),
        (lambda game: game.step(grip="open"), "grip.*'open'"),
        (lambda game: game.step(ticks=-1), "ticks.*-1"),
        (lambda game: game.step(ticks=2.5), "ticks.*2.5"),
        (lambda game: game.step(arm=1), "arm.*1"),
        (lambda game: game.step(yaw=1), "yaw"),
        (lambda game: game.step(tip=game.tip, speed=0), "speed.*0"),
        (lambda game: game.step(tip=game.tip, pointing=[0, 0, 0]), "pointing"),
        (lambda game: game.collides([0]), "q.*5 values"),
        (lambda game: game.picture((0, 84)), r"size.*\(0, 84\)"),
        (lambda game: game.picture(84), "size.*84"),
        (lambda game: game.picture(view="top"), "'top'.*above"),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(call, words):
    game = Game("first-lift")
    with pytest.raises(InputError, match=words):
        call(game)
    game.step(ticks=5)
    assert game.q == pytest.approx(game.level.stage.rigs[0].start, abs=1e-4) and game.run.tick == 5


def test_saving_replaces_a_replay_and_nothing_else(toys, tmp_path):
    game = Game(toys)
    game.save(tmp_path / "mine.replay")
    game.step()
    game.save(tmp_path / "mine.replay")
    assert read_replay(tmp_path / "mine.replay").ticks == 4
    with pytest.raises(InputError, match="not a replay"):
        game.save(toys)
    assert toys.read_text() == TOYS


def test_every_shipped_level_opens():
    for entry in shipped_levels():
        game = Game(entry.id)
        game.step(tip=game.tip, ticks=1)
        assert game.blocks.shape == (entry.source.file.slots, 3) and not game.over


def test_a_level_that_is_already_built_can_be_played():
    game = Game(build_level(find_level("first-lift").source), arm="six-axis")
    assert len(game.q) == 6


@pytest.mark.slow
def test_it_imports_no_pygame():
    code = "import sys; from engine.game import Game; Game('first-lift').picture(); sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.slow
def test_watching_keeps_to_real_time_and_the_game_outlives_its_window(monkeypatch):
    from app.real_window import x_server

    game = Game("first-lift")
    with x_server() as display:
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        game.watch()
        game.step(tip=game.blocks[0], ticks=60)
        assert game.spectator
    for _ in range(100):  # the display has gone, and the window with it
        game.step(ticks=12 * bool(game.spectator))
    assert not game.spectator
    carry(game)
    assert game.won
    with pytest.raises(Refusal, match=r"display|window"):
        game.watch()


def replayed(id):
    """A Game that has made the moves of a level's proof."""
    proof = read_replay(find_level(id).proof)
    game = Game(id, seed=proof.source.file.seed)
    for command in proof.commands:
        game.run.step(command)
    return game


def test_a_final_score_enters_the_table_of_programs_once(tmp_path):
    game = replayed("hoops")
    while not game.over:
        game.run.step(game.command)
    for _ in range(2):
        game.save(tmp_path / "mine.replay")
    scores = Records().scores
    assert [score.points for score in scores.table(find_level("hoops"), "program")] == [game.score]
    assert not scores.table(find_level("hoops"))


def test_one_case_of_a_puzzle_earns_no_record_and_no_medal(tmp_path):
    game = replayed("about-turn")
    game.save(tmp_path / "mine.replay")
    assert game.won and not read_replay(tmp_path / "mine.replay").summary.medal
    assert not list(Records().all_bests([])) and not Records().is_finished(find_level("about-turn"))
