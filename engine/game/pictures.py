"""Pictures of one level as arrays, with its meshes and cameras kept from one to the next."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..maths.vector import Array
from ..play.level import Level
from ..sim.snapshot import Snapshot
from ..view.camera import Camera, views
from ..view.scene import Scene
from ..words import unknown

_MOST_PIXELS = 7680  # along a side


class Pictures:
    def __init__(self, level: Level) -> None:
        self._level, self._scene = level, Scene(level, effects=False)
        self._views: dict[tuple[int, int], dict[str, Camera]] = {}

    def take(self, snapshot: Snapshot, size: Any, view: str | Camera = "level") -> Array:
        """(height, width, 3) RGB bytes."""
        width, height = checked_size(size)
        if not isinstance(view, Camera):
            if (width, height) not in self._views:
                self._views[width, height] = views(self._level, width / height)
            cameras = self._views[width, height]
            if not isinstance(view, str) or view not in cameras:
                raise InputError(unknown("view", str(view), cameras))
            view = cameras[view]
        pixels = np.empty((height, width), np.uint32)
        self._scene.draw(pixels, snapshot, view)
        picture = np.empty((height, width, 3), np.uint8)
        for channel, shift in enumerate((16, 8, 0)):
            np.right_shift(pixels, shift, out=picture[..., channel], casting="unsafe")
        return picture


def checked_size(size: Any) -> tuple[int, int]:
    sides = tuple(size) if isinstance(size, tuple | list | np.ndarray) else ()
    if len(sides) != 2 or not all(isinstance(side, int | np.integer) and 1 <= side <= _MOST_PIXELS for side in sides):
        raise InputError(f"size: expected (width, height), each from 1 to {_MOST_PIXELS} pixels, got {size!r:.80}")
    return int(sides[0]), int(sides[1])
