"""An arm does not pass through itself."""

from itertools import combinations

import numpy as np
import pytest
from arm_models import HOME_MADE, SHIPPED, file_of, path_or_id
from commander import Commander
from msgspec.structs import replace

from engine.arms.arm_file import Frame, Joint
from engine.arms.rig import place_arm
from engine.physics.bodies import pose_of_body
from engine.sim.command import CLOSED, set_targets
from engine.sim.contacts import without_built_in_overlaps
from engine.sim.hull import new_hull


def self_contacts(arm, margin=0.0):
    boxes = arm.boxes.copy()
    boxes["margin"] = margin * arm.rig.block_size
    contacts = arm.touches(boxes)
    return contacts[(contacts["body"] >= arm.first) & (contacts["body"] <= arm.slot)]


def aim(sender, degrees):
    set_targets(sender.command[0], sender.arm.rig, np.radians(degrees))


def nearest_centre_lines(arm, apart):
    """The least distance between the centre lines of links that are `apart` boxes or more from each other."""
    lines = []
    for box in arm.boxes[: arm.link_boxes]:
        axes, centre = pose_of_body(box)
        lines.append(centre + np.outer(np.linspace(-1, 1, 9), axes[2]) * box["half"][2])
    pairs = [(a, b) for (i, a), (j, b) in combinations(enumerate(lines), 2) if j - i >= apart]
    return min(np.linalg.norm(a[:, None] - b, axis=2).min() for a, b in pairs)


@pytest.mark.parametrize("model", SHIPPED + HOME_MADE)
def test_an_arm_at_its_start_is_clear_of_itself_by_any_margin(model):
    assert not len(self_contacts(Commander("", path_or_id(model)).arm, margin=1.0))


@pytest.mark.parametrize("elbow", [270, -270])
def test_a_forearm_stops_at_the_upper_arm_and_comes_away_again(elbow):
    sender = Commander("", path_or_id("ur5"))
    aim(sender, [180, -90, 0, -90, -90, 0])
    sender.wait(120)
    aim(sender, [180, -90, elbow, -90, -90, 0])
    for _ in range(250):
        sender.wait(1)
        assert abs(np.degrees(sender.arm.q[2])) < 165
    assert abs(np.degrees(sender.arm.q[2])) > 140 and len(self_contacts(sender.arm, margin=0.03))
    aim(sender, [180, -90, 0, -90, -90, 0])
    sender.wait(200)
    assert np.degrees(sender.arm.q) == pytest.approx([180, -90, 0, -90, -90, 0], abs=0.1)


def test_a_held_plank_stops_at_the_forearm():
    sender = Commander(
        'block = [{ colour = "red", at = [420, 0, 10], size = [500, 60, 20], weight = 0.1 }]', "six-axis"
    )
    sender.move(420, 0, 100)
    sender.move(420, 0, 20)
    sender.grip(CLOSED)
    sender.move(420, 0, 450, ticks=100)
    aim(sender, [*np.degrees(sender.arm.q[:4]), 135, 0])
    sender.wait(100)
    contacts = self_contacts(sender.arm, margin=0.03)
    assert set(contacts["box"]) == {sender.arm.slot - sender.arm.first} and contacts["gap"].min() > -0.002


def test_a_soft_arm_cannot_curl_through_itself():
    sender = Commander('arm = [{ model = "helyx-hanging", at = [0, 0, 1500] }]')
    curled = np.array([0.07, 0.07, -0.04, 0.07, 0.07, -0.085, 0.07, 0.07, -0.085])  # more than a whole turn
    set_targets(sender.command[0], sender.arm.rig, curled)
    for _ in range(40):
        sender.wait(5)
        assert nearest_centre_lines(sender.arm, apart=5) > 0.045


@pytest.mark.parametrize("model", ["learm", "ur5", "seven-joints", "helyx-twin"])
def test_wild_commands_never_put_an_arm_deep_inside_itself(model):
    sender = Commander(f"arm = [{{ model = '{path_or_id(model)}', at = [0, 0, 2000] }}]")
    rig, random = sender.arm.rig, np.random.default_rng(7)
    low, high = np.clip(rig.arm.limits, -4, 4).T
    for _ in range(8):
        set_targets(sender.command[0], rig, random.choice([low, high, random.uniform(low, high)]))
        for _ in range(60):
            sender.wait(2)
            assert self_contacts(sender.arm)["gap"].min(initial=0.0) > -0.031 * rig.block_size


def test_a_link_that_runs_back_inside_the_one_before_is_no_contact():
    joints = [
        Joint("base", (0, 0, 1), (0, 0, 0)),
        Joint("roll", (0, 0, 1), (0, 0, 400)),
        Joint("hip", (0, 1, 0), (0, 0, 200)),
    ]
    file = replace(file_of("ur5"), joint=joints, home=None, tip=Frame((500, 0, 200), (0, 0, -1), (1, 0, 0)))
    hull = new_hull(place_arm(file))
    pairs = [set(each.self_pairs[["inner", "outer"]].tolist()) for each in (hull, without_built_in_overlaps(hull))]
    assert (0, 1) in pairs[0] - pairs[1] and (0, 4) in pairs[1]
