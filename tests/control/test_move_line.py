"""The lines that the Lab's command box takes."""

from math import pi

import numpy as np
import pytest
from hypothesis import given, strategies

from engine.control.move_line import line_to, parse
from engine.errors import InputError


def test_a_joint_move_is_in_millimetres_radians_and_seconds():
    line = parse(f"J, 400, -100, 300, 0, {pi / 2}, 0, 2.5")
    assert (line.straight, line.pose[1], line.seconds) == (False, (0.4, -0.1, 0.3), 2.5)
    assert line.pose[0][0] == pytest.approx((0, 0, -1))


def test_a_straight_move_takes_a_velocity_and_an_acceleration():
    line = parse("L, 400, 0, 300, 0, 0, 0, 150, 600")
    assert (line.straight, line.speed, line.acceleration) == (True, 0.15, 0.6)


@pytest.mark.parametrize(
    "text",
    ["j,4,-1,3,0,1,0,2", "  J , 4 ,-1,  3,0,1,0,2 , ", "J 4 -1 3 0 1 0 2", "J,\t4., − 1, 3E0, .0, +1, 0, 2,"],
)
def test_spaces_case_and_a_trailing_comma_do_not_matter(text):
    assert parse(text) == parse("J, 4, -1, 3, 0, 1, 0, 2")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "begin with J"),
        ("K, 1, 2", "not 'K'"),
        ("J, 1, 2, 3, 0, 0, 0", "duration: is missing"),
        ("L, 1, 2, 3, 0, 0, 0, 50", "acceleration: is missing"),
        ("J, 1, 2, 3, 0, 0, 0, 2, 9", "'9' is one value too many"),
        ("J, 1, , 3, 0, 0, 0, 2", "y: is empty"),
        ("J, 1, 2, 3mm, 0, 0, 0, 2", "z: '3mm' is not a number"),
        ("J, nan, 2, 3, 0, 0, 0, 2", "x: 'nan' is not a number"),
        ("J, 1e999, 2, 3, 0, 0, 0, 2", "x: 1e999 is outside"),
        ("J, 1, 2, 3, 0, 90, 0, 2", "ry: 90 is outside -7 to 7 radians"),
        ("J, 1, 2, 3, 0, 0, 0, 0", "duration: 0 is outside 0.01 to 600 seconds"),
        ("L, 1, 2, 3, 0, 0, 0, -5, 100", "velocity: -5 is outside"),
    ],
)
def test_a_bad_line_names_its_value(text, words):
    with pytest.raises(InputError, match=words):
        parse(text)


@given(strategies.text("JLjl, .-+e0123456789\t٣x", max_size=40))
def test_any_text_is_a_move_or_an_input_error(text):
    try:
        assert np.isfinite(parse(text).pose[1]).all()
    except InputError as error:
        assert str(error)


def test_the_line_to_a_pose_reads_back():
    pose = parse("J, 12.3, -45.6, 78.9, 0.3, -1.2, 2, 2").pose
    assert parse(line_to(pose)).pose == pose
