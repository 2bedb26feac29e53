"""The orbit camera, and the views that frame a level."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import atan2, cos, pi, radians, remainder, sin, tan, tau
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..maths.vector import Vector, add_scaled, clamp, dot, length, lerp, sub, unit
from ..raster.lens import Lens, Size
from .extent import landmarks

if TYPE_CHECKING:
    from ..play.level import Level

LOWEST, HIGHEST = radians(2), radians(89.5)  # the pitch's limits: the eye stays above the floor, and upright
_DISTANCES = 0.02, 5000.0
_ARRIVED = 1e-3  # of the distance. A glide must end, since a picture from a still camera is mostly reused

# The shares of the picture that a framed level leaves clear, for the clock above and the keys below.
_SIDE_MARGIN, _TOP_MARGIN, _BOTTOM_MARGIN = 0.07, 0.12, 0.13


def bearing(yaw: float, pitch: float) -> Vector:
    """The unit vector that is `yaw` round from +x and `pitch` above the level."""
    return cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), sin(pitch)


@dataclass(frozen=True)
class Camera:
    target: Vector
    yaw: float  # the direction from the target to the eye, anticlockwise from +x
    pitch: float  # how far the eye is above the level
    distance: float
    fov: float = radians(32)  # from the top of the picture to its bottom

    @cached_property
    def eye(self) -> Vector:
        return add_scaled(self.target, bearing(self.yaw, min(self.pitch, HIGHEST)), self.distance)

    @cached_property
    def lens(self) -> Lens:
        return Lens.looking(self.eye, self.target, self.fov)

    def orbited(self, yaw: float, pitch: float = 0.0) -> "Camera":
        return replace(self, yaw=self.yaw + yaw, pitch=clamp(self.pitch + pitch, LOWEST, HIGHEST))

    def zoomed(self, factor: float) -> "Camera":
        """`factor` times as close."""
        return replace(self, distance=clamp(self.distance / factor, *_DISTANCES))

    def towards(self, other: "Camera", share: float) -> "Camera":
        """Part of the way to another camera, turning the short way round. Within a pixel of it, all the way."""
        apart = length(sub(self.eye, other.eye)) + length(sub(self.target, other.target))
        if share and apart < _ARRIVED * other.distance and self.fov == other.fov:
            return other
        return Camera(
            lerp(self.target, other.target, share),
            self.yaw + remainder(other.yaw - self.yaw, tau) * share,
            self.pitch + (other.pitch - self.pitch) * share,
            self.distance * (other.distance / self.distance) ** share,
            self.fov + (other.fov - self.fov) * share,
        )

    def project(self, points: ArrayLike, size: Size) -> np.ndarray:
        """(..., 3) points as column, row and depth. Where the depth is not positive, the point is behind the eye."""
        return self.lens.project(points, size)

    def ray(self, pixel: tuple[float, float], size: Size) -> tuple[Vector, Vector]:
        """The eye, and the unit direction from it of every point that `project` puts at `pixel`."""
        x, y, z = (np.array((*pixel, 1.0)) @ self.lens.rays(size)).tolist()
        return self.eye, unit((x, y, z))

    def overhang(self, points: np.ndarray, margin: float = _TOP_MARGIN) -> float:
        """How far the highest of (n, 3) points is into that share of the picture at its top, in metres."""
        _, down, depth = np.array((self.lens.right, self.lens.down, self.lens.forward)) @ (points - self.eye).T
        return float((-down - tan(self.fov / 2) * (1 - 2 * margin) * depth).max())

    def with_headroom(self, metres: float) -> "Camera":
        """Drawn back to take in that much more at the top, and no more at the bottom."""
        slope = tan(self.fov / 2)
        back = metres / (2 * slope * (1 - _TOP_MARGIN - _BOTTOM_MARGIN))
        target = add_scaled(self.target, self.lens.down, -back * slope * (1 - 2 * _BOTTOM_MARGIN))
        return replace(self, target=target, distance=self.distance + back)

    def fitted(self, points: np.ndarray, aspect: float) -> "Camera":
        """From the same direction, as close as shows all of (n, 3) points within the margins."""
        lens = self.lens
        axes = np.array((lens.right, lens.down, lens.forward))
        right, down, depth = axes @ points.T
        slope = tan(self.fov / 2)
        wide = slope * aspect * (1 - 2 * _SIDE_MARGIN)
        above, below = slope * (1 - 2 * _TOP_MARGIN), slope * (1 - 2 * _BOTTOM_MARGIN)
        # Each side of the view is a plane through the eye. Slide each up to the points; opposite sides meet at the eye.
        left_plane, right_plane = (-right - wide * depth).max(), (right - wide * depth).max()
        top_plane, bottom_plane = (-down - above * depth).max(), (down - below * depth).max()
        eye_depth = min(-(left_plane + right_plane) / (2 * wide), -(top_plane + bottom_plane) / (above + below))
        eye_down = (bottom_plane - top_plane + (below - above) * eye_depth) / 2
        middle = (depth.min() + depth.max()) / 2
        x, y, z = (np.array(((right_plane - left_plane) / 2, eye_down, middle)) @ axes).tolist()
        return replace(self, target=(x, y, z), distance=float(middle - eye_depth))


@lru_cache(maxsize=16)
def direction(level: "Level") -> tuple[float, float]:
    """The yaw and pitch of a level's own view. They do not depend on the picture's shape, so nor do the move keys."""
    rig, chosen = level.stage.rigs[0], level.file.camera
    upright_plane = rig.upright_plane
    degrees = (17 if upright_plane else 29) if chosen.pitch is None else chosen.pitch
    pitch = clamp(radians(degrees), LOWEST, HIGHEST)
    if chosen.yaw is not None:
        return radians(chosen.yaw), pitch
    if upright_plane:  # from the side, with the stand behind the arm
        posts = sum(dot(sub(post.pose[1], rig.base[1]), upright_plane) for post in rig.stand)
        return atan2(upright_plane[1], upright_plane[0]) + (pi if posts > 0 else 0) + radians(16), pitch
    front, side = (_fitted(level, rig.heading - radians(turn), pitch, 16 / 9) for turn in (32, 62))
    points_at_the_eye = abs(rig.base[0][2][2]) < 0.5
    return (side if points_at_the_eye or side.distance < 0.95 * front.distance else front).yaw, pitch


def framing(level: "Level", aspect: float = 16 / 9) -> Camera:
    """The level's own view, for a picture `aspect` times as wide as it is high."""
    return _fitted(level, *direction(level), aspect).zoomed(level.file.camera.zoom)


def views(level: "Level", aspect: float = 16 / 9) -> dict[str, Camera]:
    """Some fixed views, the level's own first."""
    heading, yaw = level.stage.rigs[0].heading, direction(level)[0]
    square = heading + round((yaw - heading) / (pi / 2)) * pi / 2
    return {
        "level": framing(level, aspect),
        "above": _fitted(level, square, radians(72), aspect),
        "side": _fitted(level, heading - pi / 2, radians(14), aspect),
        "front": _fitted(level, heading, radians(24), aspect),
        "behind": _fitted(level, heading + pi + radians(25), radians(42), aspect),
    }


def _fitted(level: "Level", yaw: float, pitch: float, aspect: float) -> Camera:
    return Camera((0.0, 0.0, 0.0), yaw, pitch, 1.0).fitted(landmarks(level), aspect)
