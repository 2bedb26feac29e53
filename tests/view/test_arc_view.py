"""A throw's arc can be read in every shipped level: it is never end-on, off the screen or behind the clock."""

from math import cos, radians, sin

import numpy as np
import pytest

from engine.play.catalogue import shipped_levels
from engine.play.level import build_level
from engine.view.arc_view import END_ON, ArcView, seen_at
from engine.view.camera import framing

SIZES = (1280, 720), (800, 600)


def lob(start, end, loft):
    share, way = np.linspace(0, 1, 17)[:, None], np.subtract(end, start)
    return start + way * share + np.outer(4 * share * (1 - share), (0, 0, loft * np.linalg.norm(way)))


def throws(level):
    """From each arm as it starts: into each zone, flat and high, and all round at long range."""
    for rig in level.stage.rigs:
        hand, far = np.array(rig.grip_pose(rig.start)[1]), 1.4 * rig.arm.reach
        yield from (lob(hand, zone.pose[1], loft) for zone in level.zones for loft in (0.2, 0.7))
        for heading in map(radians, range(0, 360, 45)):
            yield lob(hand, (hand[0] + far * cos(heading), hand[1] + far * sin(heading), 0), 0.35)


def settled(view, size, arc, arc_view=None):
    arc_view = arc_view or ArcView()
    for _ in range(3):
        arc_view.update(view, size[0] / size[1], arc, 1 / 60)
    return arc_view.applied(view)


def is_readable(camera, size, arc):
    x, y, depth = camera.project(arc, size).T
    x, y = x / size[0], y / size[1]
    in_sight = (depth > 0) & (x > 0.03) & (x < 0.97) & (y > 0.11) & (y < 0.91)  # the clock and the keys are beyond
    under_a_card = (abs(x - 0.5) > 0.29) & (y < 0.18)
    short = np.linalg.norm((arc[-1] - arc[0])[:2]) < 0.04 * camera.distance
    return in_sight.all() and not under_a_card.any() and (short or abs(seen_at(camera, arc)) >= END_ON)


@pytest.mark.parametrize("size", SIZES[:2])
@pytest.mark.slow
def test_every_throw_in_every_shipped_level_can_be_read(size):
    for entry in shipped_levels():
        level = build_level(entry.source)
        view = framing(level, size[0] / size[1])
        for number, arc in enumerate(throws(level)):
            camera = settled(view, size, arc)
            assert is_readable(camera, size, arc), (entry.id, number)
            assert abs(camera.yaw - view.yaw) < radians(50), (entry.id, number)


def test_the_view_moves_only_when_it_must_holds_still_for_a_swaying_arc_and_comes_back():
    level, size = build_level(shipped_levels()[0].source), SIZES[0]
    view, arc_view = framing(level), ArcView()
    assert settled(view, size, lob((0.13, -0.08, 0.08), (0.13, 0.1, 0.0), 0.2)) == view
    sway = [lob((0.1, 0, 0.1), (0.5 + 0.03 * cos(phase), 0.03 * sin(phase), 0), 0.4) for phase in range(7)]
    first, second, third = ([settled(view, size, arc, arc_view) for arc in sway] for _ in range(3))
    assert first[0] != view and all(abs(camera.yaw - second[-1].yaw) < 0.01 for camera in third)
    arc_view.update(view, 16 / 9, None, 0.5)
    assert arc_view.applied(view) == third[-1]
    arc_view.update(view, 16 / 9, None, 2.0)
    assert arc_view.applied(view) == view
