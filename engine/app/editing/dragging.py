"""Dragging in the 3D picture: what the mouse takes hold of, and where in the world it then points."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import ArrayLike

from ...maths.vector import UP, Vector, add_scaled, dot, sub
from ...view.camera import Camera
from ..widgets import Ui

Ray = tuple[Vector, Vector]  # the eye, and a unit direction
Pixel = tuple[float, float]

_SLIP = 4  # points that the mouse may move in a click
_GRAZING = 0.02  # the sine of the angle below which a ray says too little about a place on a plane or a line


class Hold(NamedTuple):
    """What the mouse has taken hold of."""

    point: Vector | None  # `move` is given rays through this, wherever beside it the mouse went down
    move: Callable[[Ray], object]
    drop: Callable[[], object] = lambda: None  # after a drag
    click: Callable[[], object] = lambda: None  # if it never moved
    cancel: Callable[[], object] = lambda: None  # Esc, in mid-drag


class Dragger:
    """Turns the left button's events into calls of a `Hold`."""

    def __init__(self, take: Callable[[Pixel], Hold | None]) -> None:
        """`take` says what is at a pixel, as the button goes down."""
        self._take = take
        self.hold: Hold | None = None
        self.dragging = False  # there is a hold, and it has moved
        self._down = self._offset = np.zeros(2)

    def handle(self, event: pygame.Event, ui: Ui, camera: Camera) -> bool:
        """True if the event was the drag's, and so is not the camera's."""
        left = getattr(event, "button", None) == pygame.BUTTON_LEFT
        if event.type == pygame.MOUSEBUTTONDOWN and left and not self.hold:
            ui.point_at(event.pos)
            self.hold, self._down = None if ui.has_pointer else self._take(event.pos), np.array(event.pos, float)
            point = self.hold and self.hold.point
            self._offset = camera.project(point, ui.surface.size)[:2] - self._down if point else np.zeros(2)
            return self.hold is not None
        if not (hold := self.hold):
            return False
        if event.type == pygame.MOUSEMOTION:
            self.dragging |= bool(np.abs(self._down - event.pos).max() > _SLIP * ui.scale)
            if self.dragging:
                hold.move(camera.ray(self._offset + event.pos, ui.surface.size))
        elif (event.type == pygame.MOUSEBUTTONUP and left) or event.type == pygame.WINDOWFOCUSLOST:
            self._end(hold.drop if self.dragging else hold.click)
            return left
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self._end(hold.cancel)
        else:
            return False
        return True

    def _end(self, action: Callable[[], object]) -> None:
        self.hold, self.dragging = None, False
        action()


def nearest(points: ArrayLike, pixel: Pixel, radius: float, camera: Camera, ui: Ui) -> int | None:
    """Which of (n, 3) points is shown nearest to a pixel, if any is within `radius` points of it."""
    shown = camera.project(np.reshape(points, (-1, 3)), ui.surface.size)
    distances = np.where(shown[:, 2] > 0, np.linalg.norm(shown[:, :2] - pixel, axis=1), np.inf)
    return int(distances.argmin()) if len(distances) and distances.min() < radius * ui.scale else None


def on_plane(ray: Ray, point: Vector, normal: Vector = UP) -> Vector | None:
    """Where a ray meets the plane through a point."""
    (eye, way), slope = ray, dot(ray[1], normal)
    distance = dot(sub(point, eye), normal) / slope if abs(slope) > _GRAZING else 0.0
    return add_scaled(eye, way, distance) if distance > 0 else None


def along_line(ray: Ray, point: Vector, axis: Vector) -> float | None:
    """How far from a point, along a unit axis, a ray passes nearest to that line."""
    (eye, way), cosine = ray, dot(ray[1], axis)
    if (square := 1 - cosine * cosine) < _GRAZING**2:
        return None
    return (dot(sub(eye, point), axis) - cosine * dot(sub(eye, point), way)) / square


def snapped(value: float, step: float) -> float:
    """The nearest multiple of `step`, with no trailing error to spoil a file."""
    return round(round(value / step) * step, 6) + 0.0
