"""The modelled player has only a keyboard, and the medals follow from its runs."""

from math import pi

import pytest
from keyboard import ARMS
from staging import level_of

from benchmarks.layouts import layout
from engine.bots.imitation import demonstration
from engine.bots.key_presser import CAREFUL, CLEAN, EXPERT
from engine.bots.trials import copy_by_keys, medals_from, play_by_keys, trials_for, typical
from engine.control.actions import Action, Input
from engine.control.command_source import CommandSource
from engine.errors import Refusal
from engine.macros.macro_file import as_macro
from engine.play.medals import medal
from engine.play.run import Run
from engine.sim.command import HELD

YAW = -pi / 2
BLOCK = 'block = [{ colour = "red", at = [120, -80, 25] }]\ngoal = [{ kind = "pick", zone = "zone" }]\n'
PAD = BLOCK + 'zone = [{ name = "zone", at = [120, 85, 0], size = [90, 90] }]'
BIN = BLOCK + 'zone = [{ name = "zone", at = [330, 60, 0], size = [150, 150], wall = 50 }]'


def assert_won_by_keys_alone(run):
    """The keys that a run shows as held, and nothing else, play it again to the same bits."""
    assert run.won_at is not None
    again = Run(run.level)
    command_source = CommandSource(again.sim, zones=run.level.zones)
    for command in run.commands:
        held = Action(int(command[:, HELD].max()))
        assert held.bit_count() <= 2
        assert Action.FINE not in held
        again.step(command_source.command(Input(held, YAW)))
    assert (again.hash(), run.programmed) == (run.hash(), False)


@pytest.mark.parametrize("kind", ["stack", "toss"])
@pytest.mark.parametrize("model", ARMS)
def test_it_wins_with_two_keys_at_most(model, kind):
    assert_won_by_keys_alone(play_by_keys(layout(model, kind, 1), YAW, EXPERT, 0).run)


def test_it_uses_joint_mode_to_reach_the_mirror_branch():
    level = level_of("""
        arm = [{ model = "desk", limits = { elbow = [-150, 150] } }]
        block = [{ colour = "red", at = [100, 0, 10] }]
        zone = [{ name = "zone", at = [140, 0, 0], size = [34, 30] }]
        goal = [{ kind = "pick", zone = "zone" }]
    """)
    run = play_by_keys(level, YAW, EXPERT, 0).run
    assert_won_by_keys_alone(run)
    assert (run.commands[:, 0, HELD] & Action.MODE).any()


def test_a_seed_gives_one_run_and_another_seed_another():
    one, same, other = (play_by_keys(level_of(PAD), YAW, CLEAN, seed).run.hash() for seed in (0, 0, 1))
    assert one == same != other


def test_each_style_earns_its_medal_and_the_best_run_earns_gold():
    trials = trials_for(level_of(PAD), YAW, 3)
    medals = medals_from(trials)
    assert typical(trials.careful) > typical(trials.clean) > typical(trials.carrying)
    assert medal(medals, trials.best.run.won_at) == "gold"
    assert typical(trials.careful) > medals.gold
    assert typical(trials.clean) < medals.silver < 25 <= medals.bronze


def test_a_level_that_no_run_wins_gets_no_medals():
    assert medals_from(trials_for(level_of(PAD.replace("120, -80", "900, 0")), YAW, 1)) is None


@pytest.mark.parametrize(("text", "step"), [(PAD, "place"), (BIN, "throw")])
def test_it_copies_a_macro_by_keys(text, step):
    macro = as_macro({"format": 1, "name": "M", "steps": [{"do": "grab", "block": 1}, {"do": step, "to": "goal"}]})
    trial = copy_by_keys(level := level_of(text), YAW, CAREFUL, 0, demonstration(level, macro))
    assert_won_by_keys_alone(trial.run)
    assert trial.chosen_throws == (step == "throw")


def test_a_macro_that_does_not_win_is_no_demonstration():
    with pytest.raises(Refusal, match="does not win"):
        demonstration(level_of(PAD), as_macro({"format": 1, "name": "M", "steps": [{"do": "open"}]}))
