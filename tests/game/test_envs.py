"""The Gymnasium environments, through `gymnasium.make`."""

from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from engine import bots
from engine.arms.arm_file import shipped_arms
from engine.errors import InputError
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
TASKS = "Pick", "Stack", "Toss"


def make(task, **options):
    return gymnasium.make(f"engine.envs:ElbowRoom/{task}-v0", **options)


def actions(shape, count):
    return np.random.default_rng(0).uniform(-1, 1, (count, *shape)).astype(np.float32)


def same(one, other):
    return all((one[key] == other[key]).all() for key in ("observation", "achieved_goal", "desired_goal"))


def carrying(observation, step):
    """A policy for the six-axis arm that moves the first block to its place, and lets go."""
    state, block, place = (
        observation["observation"],
        *(observation[key][:3] for key in ("achieved_goal", "desired_goal")),
    )
    tip, holding, far = state[:3], state[7], np.hypot(*(place - block)[:2]) > 0.005
    if not holding and far:
        way, grip = block + np.array([0, 0, 0.03 + 0.06 * (np.hypot(*(block - tip)[:2]) > 0.01)]) - tip, step % 2 - 0.5
    else:
        way, grip = place + np.array([0, 0, 0.05 * far]) - block, holding * (far or block[2] > place[2] + 0.003) - 0.5
    return np.r_[np.clip(way / 0.09, -1, 1), grip]


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("Pick", {}),
        ("Stack", {"action": "joints", "reward": "dense", "blocks": 3}),
        ("Toss", {"arm": "learm", "observation": "picture", "render_mode": "rgb_array"}),
        ("Level", {"level": "pass-the-parcel"}),
    ],
)
def test_they_pass_gymnasiums_own_check(task, options):
    check_env(make(task, **options).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("reward", ["sparse", "dense"])
def test_a_pick_is_won_by_the_referee_and_the_reward_follows_from_the_goals(reward, tmp_path):
    env = make("Pick", reward=reward)
    (observation, _), seen = env.reset(seed=4), []
    for step in range(100):
        observation, gained, terminated, _, info = env.step(carrying(observation, step))
        seen.append((observation["achieved_goal"], observation["desired_goal"], gained))
        assert (gained == 0) == info["is_success"] == terminated
        if terminated:
            break
    assert terminated and env.unwrapped.game.won
    achieved, desired, gains = map(np.array, zip(*seen, strict=True))
    assert (env.unwrapped.compute_reward(achieved, desired, None) == gains).all()
    assert env.unwrapped.compute_reward(achieved[0], desired[0], {}) == gains[0]
    assert not env.unwrapped.compute_reward(achieved, achieved, None).any()
    assert (gains[-2] > gains[0]) == (reward == "dense")
    env.unwrapped.game.save(tmp_path / "episode.replay")
    assert verify(replay := read_replay(tmp_path / "episode.replay")).ok and replay.summary.won_at


def test_the_tip_moves_at_the_velocity_asked():
    env = make("Pick")
    env.reset(seed=0)
    for _ in range(8):
        observation, *_ = env.step([0, 0.2, 0.1, -1])
    assert observation["observation"][3:6] == pytest.approx([0, 0.26, 0.13], abs=0.02)
    assert env.unwrapped.game.seconds == pytest.approx(8 * env.unwrapped.dt)


def test_a_toss_can_be_won_by_a_swing_of_the_base():
    env = make("Toss")

    def thrown(power):
        observation, _ = env.reset(seed=0)
        x, y, _ = observation["desired_goal"][:3]
        bearing = np.arctan2(y, x) + np.arccos(0.45 / np.hypot(x, y))  # where the way to the bin is a tangent
        cosine, sine = np.cos(bearing + 0.17), np.sin(bearing + 0.17)  # a swing curves, so it starts further round
        release, way = np.array([0.45 * cosine, 0.45 * sine, 0]), np.array([sine, -cosine, 0])
        for step in range(50):
            observation["desired_goal"] = release - 0.15 * way + np.array([0, 0, 0.35])
            action = carrying(observation, step) * [0.4, 0.4, 0.4, 1]
            observation, *_ = env.step(np.r_[action[:3], 1] if observation["observation"][7] else action)
        for step in range(45):
            *_, terminated, _, info = env.step(np.r_[power * way[:2], 0.3, 1] if step < 3 else [0, 0, 0, -1])
            if terminated:
                break
        return info["is_success"]

    assert not thrown(0.1) and thrown(0.7)


@pytest.mark.parametrize("task", TASKS)
def test_a_batch_has_the_episodes_of_single_environments_on_its_seeds(task):
    envs = gymnasium.make_vec(f"engine.envs:ElbowRoom/{task}-v0", num_envs=3, max_episode_steps=20, reward="dense")
    env = make(task, max_episode_steps=20, reward="dense")
    assert type(envs).__name__ == "ArmVectorEnv"
    (many, _), (one, _), ended = envs.reset(seed=5), env.reset(seed=7), False
    assert not (many["desired_goal"][0] == many["desired_goal"][1]).all()
    for batch in actions((3, 4), 50):
        many, gains, terminated, truncated, infos = envs.step(batch)
        one, gained, *ends, info = (
            (env.reset()[0], 0, False, False, {"is_success": False}) if ended else env.step(batch[2])
        )
        assert same({key: rows[2] for key, rows in many.items()}, one) and many in envs.observation_space
        assert (gains[2], terminated[2], truncated[2], infos["is_success"][2]) == (gained, *ends, info["is_success"])
        ended = any(ends)


def test_a_seed_repeats_an_episode_and_a_copy_restores_one():
    env, moves = make("Stack", observation="picture"), actions((4,), 12)

    def played(env, moves):
        return [env.step(action)[0] for action in moves][-1]

    env.reset(seed=1)
    first = played(env, moves)
    env.reset(seed=2)
    assert not same(first, played(env, moves))
    env.reset(seed=1)
    played(env, moves[:6])
    kept = deepcopy(env)
    assert same(first, played(env, moves[6:])) and same(first, played(kept, moves[6:]))


def test_failing_a_level_ends_the_episode_and_costs_more_than_waiting(tmp_path):
    (path := tmp_path / "short.toml").write_text(
        'format = 1\nname = "Short"\nlimits = { seconds = 0.2 }\narm = [{ model = "learm" }]\n'
        'block = [{ colour = "red", at = [120, -80, 25] }]\ngoal = [{ kind = "pick", zone = "pad" }]\n'
        'zone = [{ name = "pad", at = [120, 80, 0], size = [90, 90] }]'
    )
    env = make("Level", level=path)
    env.reset(seed=0)
    steps = [env.step([0, 0, 0, 0]) for _ in range(30)]
    _, gained, _, _, info = next(step for step in steps if step[2])
    assert steps[0][1] == -1 and gained == -101 and not info["is_success"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: make("Pick", reward="shaped"), "'shaped'.*sparse"),
        (lambda: make("Pick", arm="ur55"), "ur55"),
        (lambda: make("Pick", level="first-lift"), "Level-v0"),
        (lambda: make("Stack", blocks=9), "blocks.*9"),
        (lambda: make("Level"), "level="),
    ],
)
def test_bad_options_are_named(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_bad_actions_are_named_and_large_ones_are_clipped():
    env = make("Pick").unwrapped
    env.reset(seed=0)
    for action, words in (([0, 0, 0], r"\(4,\)"), ([0, np.nan, 0, 0], "NaN"), ("left", "'left'")):
        with pytest.raises(InputError, match=words):
            env.step(action)
    huge = env.step([1e9, 0, 0, 0])[0]
    env.reset(seed=0)
    assert same(huge, env.step([1, 0, 0, 0])[0])


def starts_are_sound(task, arm, seeds):
    env = make(task, arm=arm)
    for seed in seeds:
        env.reset(seed=seed)
        start = env.unwrapped.game
        assert not any(env.step([0, 0, 0, -1])[2] for _ in range(24)) and not start.collides(start.q)
        assert env.unwrapped.game.blocks == pytest.approx(start.blocks, abs=1e-3)
        run, why = bots.solve(start.level)
        assert run.won_at, (seed, why)


@pytest.mark.parametrize("task", TASKS)
def test_a_start_lies_still_is_not_won_and_can_be(task):
    starts_are_sound(task, "six-axis", range(2))


@pytest.mark.slow
@pytest.mark.parametrize("arm", shipped_arms())
@pytest.mark.parametrize("task", TASKS)
def test_starts_are_sound_with_every_arm(task, arm):
    starts_are_sound(task, arm, range(100, 108))


@pytest.mark.slow
def test_an_arcade_game_pays_its_points_and_ends_with_its_clock():
    env = make("Level", level="hoops", max_episode_steps=100_000)
    env.reset(seed=0)
    gains, ended = [], False
    while not ended:
        _, gained, ended, _, info = env.step([0, 0, 0, -1])
        gains.append(gained)
    game = env.unwrapped.game
    assert game.over and not info["is_success"] and sum(gains) == game.score == 0


def test_episodes_are_rendered_in_one_room_alone_or_in_a_batch():
    envs = gymnasium.make_vec("engine.envs:ElbowRoom/Pick-v0", 2, render_mode="rgb_array")
    envs.reset(seed=3)
    first, second = envs.render()
    assert (first != second).any() and (first[:40] == second[:40]).all()
    env = make("Pick", render_mode="rgb_array")
    env.reset(seed=4)
    assert (env.render() == second).all()
