"""Which throws and catches are praised."""

import pytest

from engine.play.feats import Feat, FeatJudge
from engine.play.level import load_level
from engine.sim.clock import ticks
from engine.sim.snapshot import Event, Happening
from engine.view.extent import at_start

LEVEL = """\
format = 1
name = "Feats"
arm = [{ model = "learm" }]
block = [{ colour = "red", at = [130, 0, 25], size = 50 }]
zone = [{ name = "bin", at = [600, 0, 0], size = [200, 200], wall = 80 }]
goal = [{ kind = "toss", zone = "bin" }]
"""
RELEASE, IMPACT, SCORE, GRAB = Happening.RELEASE, Happening.IMPACT, Happening.SCORE, Happening.GRAB
NEAR, FAR, REST = (RELEASE, 300, 0, 200), (RELEASE, 100, 0, 200), (SCORE, 620, 0, 25)


@pytest.fixture
def feats(tmp_path):
    (tmp_path / "feats.toml").write_text(LEVEL)
    level = load_level(tmp_path / "feats.toml")

    def feats(*events, speed=2.0, apart=0.3):
        judge, found = FeatJudge(level), []
        for index, (kind, *at) in enumerate(events):
            event = Event(kind, tuple(mm / 1000 for mm in at), 0, speed)
            found += judge.observe(at_start(level)._replace(tick=ticks(index * apart), events=(event,)))
        return [each.feat for each in found]

    return feats


@pytest.mark.parametrize(
    ("events", "earned"),
    [
        ([NEAR, (IMPACT, 610, 10, 25), REST], [Feat.CLEAN_DROP]),
        ([FAR, (IMPACT, 610, 10, 25), REST], [Feat.LONG_SHOT, Feat.CLEAN_DROP]),
        ([NEAR, (IMPACT, 670, 0, 25), REST], []),
        ([NEAR, (IMPACT, 495, 0, 110), (IMPACT, 600, 0, 25), REST], []),
        ([NEAR, (IMPACT, 690, 0, 250), (IMPACT, 600, 0, 25), REST], [Feat.BANK_SHOT]),
        ([NEAR, (IMPACT, 550, 260, 120), REST], [Feat.BANK_SHOT]),
        ([FAR, (IMPACT, 610, 10, 25)], []),
        ([(RELEASE, 590, 0, 200), (IMPACT, 600, 0, 25), REST], []),
        ([NEAR, (IMPACT, 610, 10, 25), (GRAB, 610, 10, 25), (RELEASE, 600, 0, 25), REST], []),
        ([NEAR, (IMPACT, 610, 10, 25), REST, REST], [Feat.CLEAN_DROP]),
    ],
    ids=["middle", "far", "edge", "rim", "backboard", "side", "no score", "dropped", "set down", "scored twice"],
)
def test_a_throw_that_scores_is_praised_for_how_it_went_in(feats, events, earned):
    assert feats(*events) == earned


def test_a_catch_is_a_grab_of_a_block_that_is_still_in_the_air(feats):
    grab = GRAB, 300, 100, 220
    assert feats(NEAR, grab) == feats((Happening.SPAWN, 300, 100, 700), grab, speed=0.0) == [Feat.CATCH]
    assert feats(NEAR, (IMPACT, 300, 50, 25), grab, apart=0.15) == []
    assert feats(NEAR, grab, apart=0.05) == []
    assert feats((RELEASE, 300, 0, 25), (GRAB, 300, 100, 25), speed=0.0) == []  # set down on a belt, and fetched
