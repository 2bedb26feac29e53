"""The camera as the player steers it: a choice of views, each of which can be turned and zoomed."""

from dataclasses import replace
from math import exp, tan

from ..maths.vector import add_scaled, clamp
from ..play.level import Level
from ..view.camera import HIGHEST, LOWEST, Camera, views

_GLIDE = 9.0  # how quickly it moves to another view, a second
_ZOOMS = 0.3, 6.0


class Orbit:
    def __init__(self, level: Level, view: str = "") -> None:
        self.level = level
        self.view = view
        self.locked = False
        self.covered = 0.0  # the share of the width that a panel hides: positive at the left, negative at the right
        self.override: Camera | None = None  # a view of the caller's own, instead of the level's
        self._views: dict[str, Camera] = {}
        self._shape = 16 / 9, -1.0  # the aspect and the cover that the views were fitted for
        self._yaw, self._pitch, self._zoom = 0.0, 0.0, 1.0
        self._fit(16 / 9)
        self.camera = self._wanted()

    def next_view(self) -> None:
        names = list(self._views)
        self.view = names[(names.index(self.view) + 1) % len(names)]
        self._yaw, self._pitch, self._zoom = 0.0, 0.0, 1.0

    def steer_like(self, other: "Orbit") -> None:
        self._yaw, self._pitch, self._zoom = other._yaw, other._pitch, other._zoom
        self.camera = self._wanted()

    def turn(self, yaw: float, pitch: float) -> None:
        if not self.locked:
            level = self._base().pitch
            self._yaw, self._pitch = self._yaw + yaw, clamp(level + self._pitch + pitch, LOWEST, HIGHEST) - level
            self.camera = self.camera.orbited(yaw, pitch)  # at once: a drag must not lag

    def zoom(self, factor: float) -> None:
        if not self.locked:
            self._zoom = clamp(self._zoom * factor, *_ZOOMS)

    def update(self, seconds: float, aspect: float, glide: bool) -> None:
        resized = aspect != self._shape[0]
        self._fit(aspect)
        wanted = self._wanted()
        self.camera = self.camera.towards(wanted, 1.0 - exp(-_GLIDE * seconds)) if glide and not resized else wanted

    def _fit(self, aspect: float) -> None:
        if (aspect, self.covered) != self._shape:
            self._shape, self._views = (aspect, self.covered), views(self.level, aspect * (1 - abs(self.covered)))
        if self.view not in self._views:
            self.view = next(iter(self._views))

    def _base(self) -> Camera:
        return self.override or self._views[self.view]

    def _wanted(self) -> Camera:
        camera = self._base().orbited(self._yaw, self._pitch).zoomed(self._zoom)
        aside = -self.covered * camera.distance * tan(camera.fov / 2) * self._shape[0]
        return replace(camera, target=add_scaled(camera.target, camera.lens.right, aside))
