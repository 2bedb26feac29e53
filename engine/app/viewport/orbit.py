"""The camera as the player steers it: by hand, or by one of the automatic cameras."""

from dataclasses import replace
from math import exp, tan

from ...maths.vector import ZERO, Array, add_scaled, clamp
from ...play.level import Level
from ...view.arc_view import ArcView
from ...view.auto_camera import CAMERAS, MANUAL, Follower
from ...view.camera import HIGHEST, LOWEST, Camera, framing
from ...view.camera import direction as level_direction
from ...view.extent import landmarks
from ...words import fold

_GLIDE = 9.0  # how quickly it moves to another view, a second
_ZOOMS = 0.3, 6.0
_EDGE, _CLOCK = 0.02, 0.09  # of the height: how near the top any joint may come, and the tip


class Orbit:
    def __init__(self, level: Level, view: str = "") -> None:
        self.level = level
        self.locked = False
        self.covered = 0.0  # the share of the width that a panel hides: positive at the left, negative at the right
        self.margins = 0.0, 0.0  # the shares that others hide, at the right and at the bottom
        self.override: Camera | None = None  # a view of the caller's own, instead of the level's
        self.headroom = 0.0  # metres that the view has grown upwards, to keep a raised arm in it
        self._arc_view = ArcView()
        self._follower: Follower | None = None
        self._points: Array | None = None
        self._direction: tuple[float, float] | None = None  # a yaw and a pitch in place of the level's own
        self._shape = 16 / 9, -1.0, self.margins  # the aspect and the cover that the view was fitted for
        self._yaw, self._pitch, self._zoom = 0.0, 0.0, 1.0
        self._fit(16 / 9)
        self.camera = self._wanted()
        self.choose(next((name for name in CAMERAS if fold(name) == fold(view)), MANUAL))

    @property
    def view(self) -> str:
        """One of CAMERAS."""
        return self._follower.camera if self._follower else MANUAL

    @property
    def following(self) -> bool:
        return bool(self._follower) and not self.locked

    @property
    def steering_yaw(self) -> float:
        """What the move keys are relative to. It leaves out a step aside for an arc, which must not turn them."""
        return self._base().yaw + self._yaw

    def begin(self) -> None:
        """For a new run: forgets the room that the last one needed."""
        self.headroom = 0.0
        self._arc_view.reset()

    def show_arc(self, arc: Array | None, seconds: float) -> None:
        """Call it as time passes, with the arc of any throw that is being aimed."""
        if self.locked or self._follower or self.override:
            self._arc_view.reset()
        else:
            self._arc_view.update(self._steered(), self._shape[0] * (1 - abs(self.covered)), arc, seconds)

    def choose(self, view: str, direction: tuple[float, float] | None = None) -> None:
        """An automatic camera sets out from the present view. MANUAL looks from `direction`, or as the level does."""
        self._yaw, self._pitch, self._follower, self.headroom = 0.0, 0.0, None, 0.0
        if view == MANUAL:
            self._zoom = 1.0
        else:
            direction = self.camera.yaw, self.camera.pitch
            self._follower = Follower(view, *direction)
        self._look(direction)

    def next_view(self) -> None:
        names = list(CAMERAS)
        self.choose(names[(names.index(self.view) + 1) % len(names)])

    def frame(self, points: Array) -> None:
        """Keeps (n, 3) points in view, in place of the level's own landmarks."""
        self._points = points
        self._look(self._direction)

    def follow(self, points: Array, seconds: float, smoothing: float) -> None:
        """Lets an automatic camera turn towards an arm's joints."""
        if self._follower:
            self._follower.update(points, seconds, smoothing)
            self._look((self._follower.yaw, self._follower.pitch))

    def make_room(self, points: Array) -> None:
        """Widens the view to hold an arm's joints (the tip last). It never narrows again, which would spoil the aim."""
        if self.locked or self._follower or self._points is not None:
            return
        base = self._base()
        if base.overhang(points, _EDGE) > 0 or base.overhang(points[-1:], _CLOCK) > 0:
            self.headroom = max(self.headroom, self._framed.overhang(points))

    def steer_like(self, other: "Orbit") -> None:
        self._yaw, self._pitch, self._zoom = other._yaw, other._pitch, other._zoom
        self.camera = self._wanted()

    def turn(self, yaw: float, pitch: float) -> None:
        """Orbits by these radians, which ends any automatic camera."""
        if not self.locked:
            self._follower = None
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
        if self._follower and not self.override:  # it has a smoothing of its own
            self.camera = replace(self.camera, yaw=wanted.yaw, pitch=wanted.pitch)

    def _fit(self, aspect: float) -> None:
        if (aspect, self.covered, self.margins) != self._shape:
            self._shape = aspect, self.covered, self.margins
            self._look(self._direction)

    def _look(self, direction: tuple[float, float] | None) -> None:
        whole, covered, (right, bottom) = self._shape
        self._direction, aspect = direction, whole * (1 - abs(covered) - right) / (1 - bottom)
        if direction is None and self._points is None:
            self._framed = framing(self.level, aspect)
        else:
            yaw, pitch = direction or level_direction(self.level)
            points = landmarks(self.level) if self._points is None else self._points
            self._framed = Camera(ZERO, yaw, pitch, 1.0).fitted(points, aspect)
        self._framed = self._framed.zoomed(1 - bottom)

    def _base(self) -> Camera:
        return self.override or (self._framed.with_headroom(self.headroom) if self.headroom else self._framed)

    def _steered(self) -> Camera:
        return self._base().orbited(self._yaw, self._pitch).zoomed(self._zoom)

    def _wanted(self) -> Camera:
        camera = self._arc_view.applied(self._steered())
        (right, bottom), half = self.margins, camera.distance * tan(camera.fov / 2)
        target = add_scaled(camera.target, camera.lens.right, (right - self.covered) * half * self._shape[0])
        return replace(camera, target=add_scaled(target, camera.lens.down, bottom * half))
