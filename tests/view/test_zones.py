"""Each kind of zone and goal has a picture of its own, words in the HUD, and a tip."""

from itertools import combinations

import numpy as np
from staging import level_from

from engine.app.play.tips import tips_for
from engine.maths.pose import matrix_of
from engine.view.camera import framing
from engine.view.extent import at_start
from engine.view.scene import Scene
from engine.view.wanted import Wanted

CASES = {
    "Put on the pad": ({"kind": "pick"}, {}, None),
    "Put on the mat": ({"kind": "pick"}, {"name": "mat"}, None),
    "Put on 箱": ({"kind": "pick"}, {"name": "箱"}, None),
    "Stack red, blue on the pad": ({"kind": "stack", "order": ["red", "blue"]}, {}, "In order"),
    "Stack blue, red on the pad": ({"kind": "stack", "order": ["blue", "red"]}, {}, "In order"),
    "Stack 90 mm high on the pad": ({"kind": "stack", "height": 90}, {}, "Height"),
    "Build the pyramid on the pad": ({"kind": "build", "shape": "pyramid"}, {}, "Build"),
    "Topple the blocks on the pad": ({"kind": "topple"}, {}, "Topple"),
    "Clear the pad": ({"kind": "clear"}, {}, "Clear"),
    "Toss through the pad": ({"kind": "toss"}, {"hoop": True, "at": [200, 0, 100]}, "Hoop"),
    "": (None, {"keep_clear": True}, "Keep clear"),
}


def test_each_goal_is_drawn_worded_and_explained_as_itself():
    pictures, camera = {}, None
    for words, (goal, fields, tip) in CASES.items():
        zone = {"name": "pad", "at": [200, 0, 0], "size": [200, 200]} | fields
        goals = [goal | {"zone": zone["name"]}] if goal else []
        level = level_from(block=[{"colour": "red", "at": [200, 50, 25]}], zone=[zone], goal=goals)
        assert "".join(goal.words(level.zones[0]) for goal in level.goals) == words
        assert [tip.title for tip in tips_for(level)[:1]] == ([tip] if tip else [])
        pictures[words], camera = np.zeros((180, 320), np.uint32), camera or framing(level)
        Scene(level).draw(pictures[words], at_start(level), camera)
    for one, other in combinations(pictures, 2):
        assert (pictures[one] != pictures[other]).sum() > 10, (one, other)


def test_a_towers_outlines_stand_on_the_tower_wherever_it_is_begun():
    blocks = [{"colour": "red", "at": [120, 70, 25]}, {"colour": "red", "at": [0, -150, 25]}]
    level = level_from(
        block=blocks,
        zone=[{"name": "plot", "at": [120, 0, 0], "size": [80, 220]}],
        goal=[{"kind": "stack", "zone": "plot", "count": 2}],
    )
    [outline] = Wanted(level, level.goals[0]).instances(at_start(level), matrix_of(level.zones[0].pose), 1, 0.0)
    assert np.allclose(outline.transforms[:3, 3], (0.12, 0.07, 0.075))
