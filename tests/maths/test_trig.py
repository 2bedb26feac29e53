import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.maths import trig

numbers = st.floats(-1e4, 1e4)


@given(numbers)
def test_sine_and_cosine_match_the_c_library(angle):
    assert trig.sincos(angle) == pytest.approx((math.sin(angle), math.cos(angle)), rel=0, abs=1e-15)


@given(numbers.filter(bool), numbers)
def test_arctangent_matches_the_c_library_in_every_quadrant(y, x):
    assert trig.atan2(y, x) == pytest.approx(math.atan2(y, x), rel=0, abs=2e-15)


def test_a_cosine_rounded_past_one_still_has_an_angle():
    assert (trig.acos(1 + 1e-15), trig.acos(-1 - 1e-15)) == (0, math.pi)


@given(numbers)
def test_wrapping_keeps_the_angle_and_ends_within_half_a_turn(angle):
    assert abs(trig.wrap(angle)) <= math.pi + 1e-11
    assert trig.sincos(trig.wrap(angle)) == pytest.approx(trig.sincos(angle), abs=1e-11)
