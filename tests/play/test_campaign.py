"""The campaign has what the manual says it has, and its puzzles are not won by the obvious move."""

import numpy as np
import pytest
from keyboard import Keyboard
from programs import do, macro_of

from engine.macros.program import ProgramRun
from engine.play.catalogue import find_level, sets, shipped_levels
from engine.play.level import build_level
from engine.play.run import Run
from engine.sim.clock import ticks
from engine.sim.command import new_command

CAMPAIGN = [entry for entry in shipped_levels() if entry.source.file.played == "keys"]
DEMOLITION = next(level_set.levels for level_set in sets() if level_set.id == "demolition")


def moved(block, *to):
    return [do("grab", block=block), do("place", to=list(to))]


def thrown(block, *to, loft=0.15):
    return [do("grab", block=block), do("throw", to=list(to), loft=loft)]


def lines(*points):
    return [do("line", to=list(point)) for point in points]


# For each level: the obvious move, and a word of the failure that it ends in. With none, it only fails to win.
MISTAKES = {
    "dead-weight": ([do("grab", block=1), *lines((1240, -1050, 130), (1240, 450, 130))], None),
    "eye-of-the-storm": (moved(1, 0, -1150, 601), None),
    "elbow-room": ([do("grab", block=1), *lines((120, 0, 112), (120, 0, 84), (166, 0, 84))], None),
    "pigeon-post": ([step for block in (3, 2, 1) for step in thrown(block, 305, 0, 64, loft=0.5)], None),
    "fine-balance": (moved(1, 250, -300, 106), "fragile"),
    "out-on-a-limb": ([*moved(1, 1150, 350, 326), *moved(3, 1150, 780, 451)], None),
    "china-shop": ([do("grab", block=1), *lines((1170, -850, 760), (1170, 850, 760))], "fragile"),
    "timber": (thrown(1, 900, -366, 80), "fragile"),
    "wrecking-ball": ([step for block in (1, 2, 3) for step in thrown(block, 2330, 350, 500)], None),
}


def test_there_are_sixty_levels_with_risk_and_side_challenges_and_the_finale_is_last():
    assert len(CAMPAIGN) == 60 and CAMPAIGN[-1].id == "encore"
    assert sum(entry.source.file.can_fail for entry in CAMPAIGN) >= 10
    assert sum(entry.challenge is not None for entry in CAMPAIGN) >= 20


@pytest.mark.parametrize("entry", DEMOLITION, ids=lambda entry: entry.id)
def test_a_structure_is_large_and_stands_still_until_it_is_hit(entry):
    run = Run(build_level(entry.source))
    start, still = run.snapshot.positions.copy(), new_command(run.level.stage.rigs)
    assert 40 <= len(start) <= 300 and entry.source.file.limits.throws <= 3
    for _ in range(ticks(2)):
        run.step(still)
    assert np.abs(run.snapshot.positions - start).max() < 0.05 * run.sim.size


@pytest.mark.parametrize("name", MISTAKES)
def test_the_obvious_move_does_not_win(name):
    steps, cause = MISTAKES[name]
    program = ProgramRun(build_level(find_level(name).source), macro_of(*steps, do("wait", seconds=3)))
    run = program.finish()
    assert run.won_at is None and run.tick > ticks(1)
    assert cause is None or cause in str(run.result.failure)


@pytest.mark.parametrize(("side", "breaks"), [(200, True), (-95, False)])
def test_the_maypole_holds_the_trunk_off_the_china_only_from_its_far_side(side, breaks):
    keys = Keyboard(find_level("maypole").path.read_text(encoding="utf-8"))
    for point in (157, side), (300, side), (300, 115):
        keys.go(*point)
    keys.wait(1)
    assert bool(keys.run.result) == breaks and (breaks or abs(keys.tip[1] - 115) < 10)
