"""The modelled player has only a keyboard, and the medals follow from its runs."""

from math import pi
from random import Random

import pytest
from keyboard import ARMS
from programs import do, move
from staging import level_of

from benchmarks.layouts import layout
from engine.bots.demonstration import by_macro
from engine.bots.key_presser import CAREFUL, CLEAN
from engine.bots.key_route import read_routes, routes_text
from engine.bots.medal_times import SILVER_RANGE, medals_from_runs
from engine.bots.proving import proving
from engine.bots.trials import following, play_by_keys, typical
from engine.control.actions import Action, Input
from engine.control.command_source import CommandSource
from engine.errors import Refusal
from engine.macros.macro_file import as_macro
from engine.planning.scripts import finish
from engine.play.medals import medal, reaches
from engine.play.run import Run
from engine.sim.command import HELD

YAW = -pi / 2
BLOCK = 'block = [{ colour = "red", at = [120, -80, 25] }]\ngoal = [{ kind = "pick", zone = "zone" }]\n'
PAD = BLOCK + 'zone = [{ name = "zone", at = [120, 85, 0], size = [90, 90] }]'
BIN = BLOCK + 'zone = [{ name = "zone", at = [330, 60, 0], size = [150, 150], wall = 50 }]'


def assert_won_by_keys_alone(run, fingers=2):
    """The keys that a run shows as held, and nothing else, play it again to the same bits."""
    assert run.won_at is not None
    again = Run(run.level)
    command_source = CommandSource(again.sim, zones=run.level.zones)
    for command in run.commands:
        held = Action(int(command[:, HELD].max()))
        assert held.bit_count() <= fingers
        assert Action.FINE not in held
        again.step(command_source.command(Input(held, YAW)))
    assert (again.hash(), run.programmed) == (run.hash(), False)


@pytest.mark.parametrize("kind", ["stack", pytest.param("toss", marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", ARMS)
def test_it_wins_with_two_keys_at_most(model, kind):
    assert_won_by_keys_alone(play_by_keys(layout(model, kind, 1), YAW, CLEAN, 0).run)


def test_it_uses_joint_mode_to_reach_the_mirror_branch():
    level = level_of("""
        arm = [{ model = "desk", limits = { elbow = [-150, 150] } }]
        block = [{ colour = "red", at = [100, 0, 10] }]
        zone = [{ name = "zone", at = [140, 0, 0], size = [34, 30] }]
        goal = [{ kind = "pick", zone = "zone" }]
    """)
    run = play_by_keys(level, YAW, CLEAN, 0).run
    assert_won_by_keys_alone(run)
    assert (run.commands[:, 0, HELD] & Action.MODE).any()


def test_a_seed_gives_one_run_and_another_seed_another():
    one, same, other = (play_by_keys(level_of(PAD), YAW, CLEAN, seed).run.hash() for seed in (0, 0, 1))
    assert one == same != other


@pytest.fixture(scope="module")
def proven():
    return finish(proving(level_of(PAD), YAW, tries=3, search=0.6))


def test_each_style_earns_its_medal_by_keys_and_the_best_run_earns_platinum(proven):
    _, trials, medals = proven
    assert typical(trials.careful) > typical(trials.clean) > typical(trials.carrying + trials.throwing)
    assert medal(medals, trials.best.run.won_at) == "platinum" != medal(medals, trials.best.run.won_at + 2)
    assert medal(medals, trials.easy.run.won_at) == "gold"
    assert typical(trials.careful) > medals.gold
    assert typical(trials.clean) < medals.silver < 25 <= medals.bronze
    assert_won_by_keys_alone(trials.best.run, fingers=3)
    assert_won_by_keys_alone(trials.easy.run)


def test_only_the_experts_route_has_expert_moves(proven):
    easy, expert = (
        [leg.snatch or (leg.haste and leg.do != "throw") for leg in route]
        for route in (proven.routes.easy, proven.routes.expert)
    )
    assert any(expert)
    assert not any(easy)


def test_stored_routes_give_the_same_proof_with_no_search(proven, tmp_path, monkeypatch):
    (path := tmp_path / "a.route").write_text(routes_text(proven.routes))
    monkeypatch.delattr("engine.bots.proving.RouteSearch")
    again = finish(proving(level_of(PAD), YAW, tries=3, stored=read_routes(path)))
    assert (again.medals, again.best.run.hash()) == (proven.medals, proven.best.run.hash())


def test_the_medals_keep_their_order_and_their_ratios_whatever_the_times():
    rng = Random(0)
    for _ in range(500):
        best = 0.3 * 500 ** rng.random()
        easy, clean, careful = (rng.choice([None, best * rng.uniform(1, 6)]) for _ in range(3))
        medals = medals_from_runs(best, easy, clean, careful)
        assert best <= medals.platinum < medals.gold
        assert SILVER_RANGE[0] <= medals.silver / medals.gold <= SILVER_RANGE[1]
        assert not easy or reaches(medal(medals, 120 * easy), "gold")


def test_a_level_that_no_run_wins_gets_no_medals():
    assert finish(proving(level_of(PAD.replace("120, -80", "900, 0")), YAW, tries=1)).medals is None


def copied(text, steps, style=CLEAN):
    level = level_of(text)
    route = by_macro(level, as_macro({"format": 1, "name": "M", "steps": steps}))
    assert_won_by_keys_alone((trial := finish(following(level, YAW, style, None, route))).run)
    return [leg.do for leg in route], trial


@pytest.mark.parametrize(("text", "step", "leg"), [(PAD, "place", "put"), (BIN, "throw", "throw")])
def test_it_copies_a_macro_by_keys(text, step, leg):
    assert copied(text, [do("grab", block=1), do(step, to="goal")], CAREFUL)[0] == ["grab", leg]


def test_it_copies_a_wait_and_a_drop():
    legs, trial = copied(PAD, [do("grab"), move(120, 85, 90), do("wait", seconds=4), do("open")])
    assert legs == ["grab", "drop"]
    assert trial.seconds > 4


def test_it_copies_a_push():
    text = BLOCK.replace("pick", "clear") + 'zone = [{ name = "zone", at = [120, -80, 0], size = [50, 50] }]'
    line = [do("line", to=at) for at in ([120, -10, 90], [120, -10, 25], [120, -100, 25], [120, -10, 90])]
    assert set(copied(text, [do("close"), *line])[0]) == {"close", "move"}


def test_it_copies_a_catch():
    cannon = 'blocks = [{ colour = "red" }], at = [120, -300, 110], velocity = [0, 1100, 350], delay = 2'
    text = f"dispenser = [{{ {cannon} }}]\n" + PAD.replace("pick", "catch").partition("\n")[2]
    steps = [move(120, -60, 110, seconds=1), do("wait", seconds=1.16), do("close"), do("place", zone="zone")]
    assert copied(text, steps)[0][-2:] == ["catch", "put"]


def test_a_macro_that_does_not_win_is_no_demonstration():
    with pytest.raises(Refusal, match="does not win"):
        by_macro(level_of(PAD), as_macro({"format": 1, "name": "M", "steps": [{"do": "open"}]}))
