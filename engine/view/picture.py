"""Pictures with no window: thumbnails, exports and screenshots."""

import numpy as np
from PIL import Image

from ..arms.outfits import NO_OUTFIT, Outfit
from ..play.level import Level
from ..raster.lens import Size
from ..sim.snapshot import Snapshot
from .camera import Camera, framing
from .extent import at_start
from .overlay import Overlay
from .scene import Scene


def picture(
    level: Level,
    snapshot: Snapshot | None = None,
    size: Size = (1280, 720),
    camera: Camera | None = None,
    overlay: Overlay | None = None,
    outfit: Outfit = NO_OUTFIT,
) -> Image.Image:
    """By default, the level as it starts, from its own camera. For many frames, keep a Scene and use `to_image`."""
    pixels = np.empty((size[1], size[0]), np.uint32)
    Scene(level, outfit=outfit).draw(
        pixels, snapshot or at_start(level), camera or framing(level, size[0] / size[1]), overlay
    )
    return to_image(pixels)


def to_image(pixels: np.ndarray) -> Image.Image:
    """An RGB copy of what `Scene.draw` drew."""
    return Image.frombytes("RGB", (pixels.shape[1], pixels.shape[0]), pixels.astype("<u4").tobytes(), "raw", "BGRX")
