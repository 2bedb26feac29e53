"""Pictures as arrays, with their meshes and cameras kept from one to the next."""

from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from ..maths.vector import Array
from ..play.level import Level
from ..raster.renderer import Renderer
from ..sim.snapshot import Snapshot
from ..view.camera import Camera, framing, views
from ..view.room import Room
from ..view.scene import Scene
from ..words import unknown

_MOST_PIXELS = 7680  # along a side


class Pictures:
    """It builds nothing until its first picture."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._views: dict[tuple[int, int], dict[str, Camera]] = {}

    def take(self, snapshot: Snapshot, size: Any, view: str) -> Array:
        """(height, width, 3) RGB bytes."""
        width, height = checked_size(size)
        if (width, height) not in self._views:
            self._views[width, height] = views(self._level, width / height)
        cameras = self._views[width, height]
        if not isinstance(view, str) or view not in cameras:
            raise InputError(unknown("view", str(view), cameras))
        return _picture(self._scene, snapshot, (width, height), cameras[view])

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self._level, effects=False)


class EpisodePictures:
    """Every level that fits in `widest` is shown in one room, from one camera."""

    def __init__(self, widest: Level, size: tuple[int, int], count: int, walls: bool) -> None:
        """It keeps the meshes of `count` levels at a time."""
        self._size, self._camera = size, framing(widest, size[0] / size[1])
        self._room, self._renderer = Room(widest, walls=walls), Renderer()
        self._scenes: list[Scene | None] = [None] * count

    def take(self, index: int, level: Level, snapshot: Snapshot) -> Array:
        scene = self._scenes[index]
        if not scene or scene.level is not level:
            scene = self._scenes[index] = Scene(level, False, room=self._room, renderer=self._renderer)
        return _picture(scene, snapshot, self._size, self._camera)


def _picture(scene: Scene, snapshot: Snapshot, size: tuple[int, int], camera: Camera) -> Array:
    pixels = np.empty((size[1], size[0]), np.uint32)
    scene.draw(pixels, snapshot, camera)
    picture = np.empty((*pixels.shape, 3), np.uint8)
    for channel in range(3):
        picture[..., channel] = pixels.view(np.uint8)[:, 2 - channel :: 4]  # 0x00RRGGBB, little-endian
    return picture


def checked_size(size: Any) -> tuple[int, int]:
    sides = tuple(size) if isinstance(size, tuple | list | np.ndarray) else ()
    if len(sides) != 2 or not all(isinstance(side, int | np.integer) and 1 <= side <= _MOST_PIXELS for side in sides):
        raise InputError(f"size: expected (width, height), each from 1 to {_MOST_PIXELS} pixels, got {size!r:.80}")
    return int(sides[0]), int(sides[1])
