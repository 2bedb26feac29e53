"""What a rig says that it can do with its gripper."""

import pytest
from arm_models import file_of

from engine.arms.rig import place_arm


@pytest.mark.parametrize(
    ("name", "limits", "expected"),
    [
        ("desk", {}, ""),
        ("learm", {}, "tilt twist"),
        ("learm", {"wrist roll": (0, 0)}, "tilt"),
        ("six-axis", {}, "tilt lean twist"),
        ("six-axis", {"forearm roll": (0, 0)}, "tilt twist"),
        ("long-reach", {}, "tilt lean twist"),
        ("helyx-side", {}, "tilt lean"),
        ("helyx-hanging", {}, "tilt lean"),
        ("ur5", {}, "tilt lean twist"),
        ("seven-joints", {}, "tilt lean twist"),
        ("four-joints", {}, "tilt"),
        ("no-wrist", {}, "twist"),
        ("level-arm", {}, "twist"),
    ],
)
def test_abilities_come_from_the_geometry_and_not_the_number_of_joints(name, limits, expected):
    rig = place_arm(file_of(name), limits=limits)
    assert [way for way in ("tilt", "lean", "twist") if getattr(rig, f"can_{way}")] == expected.split()
    assert rig.free_wrist == (expected == "tilt lean twist")
