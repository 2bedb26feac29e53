"""The levels of docs/examples.md are sound, are won by their macros and replays, and are not won the lazy way."""

import pytest
from programs import do, macro_of, move
from sample_runs import ROOT

from engine.macros.macro_file import read_macro
from engine.macros.program import ProgramRun
from engine.play.level import load_level
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify

FOLDER = ROOT / "docs/examples"
NAMES = "hanoi", "jenga", "bowling", "catapult", "pyramid", "traffic-light", "vase", "catch"
every_example = pytest.mark.parametrize("name", NAMES)


def played(name, macro):
    return ProgramRun(load_level(FOLDER / f"{name}.toml"), macro)


@every_example
def test_it_passes_its_check_and_its_replay_wins(name, game):
    [report] = game("check", FOLDER / f"{name}.toml", "--json").json
    assert report["problems"] == report["warnings"] == []
    verdict = verify(read_replay(FOLDER / f"{name}.replay"))
    assert verdict.ok
    assert verdict.run.won_at is not None


@pytest.mark.slow
@every_example
def test_its_macro_wins(name):
    assert played(name, read_macro(FOLDER / f"{name}.macro")).finish().won_at is not None


def put(block, *to):
    return [do("grab", block=block), do("place", to=list(to))]


def stack(zone, *blocks):
    return [step for block in blocks for step in (do("grab", block=block), do("place", zone=zone, stack=True))]


def throw(block, *to):
    return [do("grab", block=block), do("throw", to=list(to))]


def line(*to, **fields):
    return do("line", to=list(to), **fields)


def from_the_side(*points):
    return [line(*point, pointing=[1, 0, -0.3]) for point in points]


WHOLE_TOWER = [
    move(330, -190, 200, pointing=[1, 0, -0.3]),
    *from_the_side((360, -190, 27), (379, -190, 22)),
    do("close"),
    *from_the_side((379, -190, 42), (379, 190, 42)),
]
COLUMNS = [step for n in range(6) for step in put(n + 1, 420, 105 + 70 * (n % 2), 61 + 60 * (n // 2))]
SWIPE = [move(560, -200, 400, pointing="any"), *(line(560, y, 130, pointing="any") for y in (-200, 150))]
LATE = [move(60, -120, 100), do("wait", seconds=5), do("grab", block="orange"), do("place", zone="bin")]

# An example, what is tried in it, and words from why that fails or is refused; or None if it just comes to nothing.
CHEATS = {
    "upside down": ("hanoi", stack("right", 3, 2, 1), "on a smaller"),
    "parking": ("hanoi", put(3, 300, 300, 31), "kept clear"),
    "parking far away": ("hanoi", throw(3, 1500, 0, 0), "kept clear"),
    "two on a pad": ("hanoi", put(3, 450, -28, 31) + put(2, 450, 70, 31), "kept clear"),
    "the whole tower": ("hanoi", WHOLE_TOWER, "only one may move"),
    "shoving": ("hanoi", [move(450, -320, 120), line(450, -320, 8), line(450, 90, 8, seconds=3)], "kept clear"),
    "taking it down": ("jenga", put(15, 400, 250, 51), "block 15"),
    "knocking it down": ("jenga", SWIPE, "fragile"),
    "sweeping the pins": ("bowling", [do("grab", block=1), move(1100, 0, 60, pointing="any")], "out of reach"),
    "a third go": ("bowling", put(1, 500, -200, 71) + put(2, 500, 200, 71) + throw(1, 1220, 0, 0), "out of grabs"),
    "a short drop": (
        "catapult",
        [do("grab", block=1), move(400, -200, 350), move(528, 0, 350), do("open")],
        "for good",
    ),
    "throwing the weight": ("catapult", throw(1, 500, -250, 0), "out of throws"),
    "two columns": ("pyramid", COLUMNS, None),
    "red first": ("traffic-light", stack("kerb", "red", "yellow", "green"), None),
    "throwing the vase away": ("vase", throw(3, 900, 0, 0), "block 3"),
    "nudging it aside": ("vase", [move(450, -110, 300), line(450, -110, 75), line(450, 40, 75, seconds=4)], "fragile"),
    "picking up": ("catch", [*LATE, do("wait", seconds=8)], "not caught"),
}


@pytest.mark.slow
@pytest.mark.parametrize("cheat", CHEATS)
def test_the_lazy_way_does_not_win(cheat):
    name, steps, why = CHEATS[cheat]
    program = played(name, macro_of(*steps))
    run = program.finish()
    stopped = run.result.failure if run.result else program.refusal
    assert run.won_at is None
    assert why in stopped if why else stopped is None
