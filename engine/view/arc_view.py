"""Keeping a throw's arc readable: while it is aimed, the camera steps aside and draws back as far as it must."""

from dataclasses import replace
from math import asin, atan2, cos, hypot, pi, radians, remainder, sin, tan

import numpy as np

from ..maths.vector import add_scaled
from .camera import Camera

END_ON = radians(18)  # an arc whose plane is seen at less than this looks like a straight line
_ASIDE = radians(22)  # what the camera keeps, with some to spare
_FURTHEST_TURN = radians(45)  # past this the keys would no longer match the picture, so it takes the other side
_LINGER = 1.6  # seconds after the aim ends: for the flight, and a next throw soon after
_SHORTEST = 0.04  # of the camera's distance: a shorter arc has no direction worth turning for

# The arc stays where x * right + y * up <= 1 for each (x, y), in a picture that runs from -1 to 1 both ways:
# clear of the clock at the top, the keys at the bottom, the sides, and the cards in the top corners.
_BOUNDS = np.array([(0, 1.45), (0, -1.5), (1.12, 0), (-1.12, 0), (0.7, 0.95), (-0.7, 0.95)])


class ArcView:
    """What is added to a view for an arc. During a throw it only grows, so a swaying arc does not rock the picture."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._turn = self._above = self._below = self._back = self._unaimed = 0.0

    def update(self, view: Camera, aspect: float, arc: np.ndarray | None, seconds: float) -> None:
        """`view` is the camera as it would be with no throw, and `arc` is (n, 3) while one is being aimed."""
        if arc is None:
            self._unaimed += seconds
            if self._unaimed > _LINGER:
                self.reset()
            return
        self._unaimed = 0.0
        self._step_aside(view, arc)
        self._draw_back(view, aspect, arc)

    def applied(self, view: Camera) -> Camera:
        if not (self._turn or self._above or self._below or self._back):
            return view
        view = view.orbited(self._turn).with_headroom(self._above + self._below)
        target = add_scaled(view.target, view.lens.down, self._below)
        return replace(view, target=target, distance=view.distance + self._back)

    def _step_aside(self, view: Camera, arc: np.ndarray) -> None:
        way = arc[-1] - arc[0]
        if hypot(way[0], way[1]) < _SHORTEST * view.distance or abs(seen_at(self.applied(view), arc)) >= _ASIDE:
            return
        # The eye circles the target. Solve for the two yaws that put it far enough to each side of the arc's plane.
        now, heading = self.applied(view), atan2(way[1], way[0])
        across = np.array((-sin(heading), cos(heading), 0.0))
        wanted = sin(_ASIDE) * float(np.linalg.norm(now.eye - arc.mean(axis=0)))
        offset, radius = float((now.target - arc[0]) @ across), now.distance * cos(now.pitch)
        off_line = remainder(view.yaw - heading, pi)
        facing = 1.0 if cos(view.yaw - heading) > 0 else -1.0  # whether the throw comes towards the eye
        sines = (wanted - offset) / radius, (-wanted - offset) / radius
        turns = [facing * asin(sine) - off_line for sine in sines if abs(sine) < 1]
        allowed = [turn for turn in turns if abs(turn) <= _FURTHEST_TURN] or sorted(turns, key=abs)[:1]
        self._turn = min(allowed, key=lambda turn: abs(turn - self._turn), default=self._turn)

    def _draw_back(self, view: Camera, aspect: float, arc: np.ndarray) -> None:
        """First the top and the bottom each make their own room, which leaves the rest of the level larger."""
        above, below = _shortfalls(self.applied(view), aspect, arc)[:2] * tan(view.fov / 2) / abs(_BOUNDS[:2, 1])
        self._above, self._below = self._above + float(above), self._below + float(below)
        self._back += float(_shortfalls(self.applied(view), aspect, arc).max())


def _shortfalls(camera: Camera, aspect: float, arc: np.ndarray) -> np.ndarray:
    """For each of the bounds, how far back the camera would have to go for the arc to be within it."""
    lens = camera.lens
    right, down, depth = np.array((lens.right, lens.down, lens.forward)) @ (arc - camera.eye).T
    return (_BOUNDS @ np.array((right / aspect, -down)) / tan(camera.fov / 2) - depth).max(axis=1).clip(0)


def seen_at(camera: Camera, arc: np.ndarray) -> float:
    """The angle between an arc's upright plane and the line of sight to its middle: 0 is end-on."""
    (x, y, _), sight = arc[-1] - arc[0], camera.eye - arc.mean(axis=0)
    return asin(float(sight @ (-y, x, 0.0)) / (hypot(x, y) * float(np.linalg.norm(sight)) or 1.0))
