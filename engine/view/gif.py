"""Writing a GIF a frame at a time, with one palette, and in each frame only what changed."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

_UNCHANGED = 255  # the transparent index
_SAMPLE_PIXELS = 120_000

# An ordered dither hides banding and, unlike error diffusion, leaves alone the pixels that did not change.
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
_DITHER = 4  # levels, from end to end


class GifWriter:
    def __init__(self, file: BinaryIO, samples: Sequence[Image.Image]) -> None:
        """`samples` are frames from across the animation, to choose the palette by."""
        self._file, self._palette = file, _palette(samples)
        width, height = samples[0].size
        pattern = np.tile(_BAYER * _DITHER // 16, (height // 4 + 1, width // 4 + 1))[:height, :width]
        self._dither = Image.fromarray(pattern.astype(np.uint8)).convert("RGB")
        self._shown: np.ndarray | None = None
        screen = Image.new("P", (width, height))
        screen.putpalette([*(self._palette.getpalette() or ()), *[0] * 768][:768])
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])

    def add(self, frame: Image.Image, milliseconds: int) -> None:
        dithered = ImageChops.add(frame, self._dither)
        indices = np.asarray(dithered.quantize(palette=self._palette, dither=Image.Dither.NONE))
        patch = indices if self._shown is None else np.where(indices == self._shown, np.uint8(_UNCHANGED), indices)
        left, top, right, bottom = Image.fromarray(patch != _UNCHANGED).getbbox() or (0, 0, 1, 1)
        image = Image.fromarray(patch[top:bottom, left:right])
        options = {"duration": milliseconds, "transparency": _UNCHANGED, "disposal": 1}  # 1: it stays under the next
        self._file.writelines(GifImagePlugin.getdata(image, (left, top), **options))
        self._shown = indices

    def finish(self) -> None:
        self._file.write(b";")


def _palette(samples: Sequence[Image.Image]) -> Image.Image:
    """Each colour weighs as the root of its area, so a plain backdrop does not crowd out a small bright block."""
    stride = sum(sample.width * sample.height for sample in samples) // _SAMPLE_PIXELS + 1
    pixels = [np.asarray(sample.convert("RGBX")).view("<u4").ravel()[::stride].copy() for sample in samples]
    colours, areas = np.unique(np.concatenate(pixels), return_counts=True)
    weighted = np.repeat(colours, np.sqrt(areas).astype(int))
    strip = Image.frombytes("RGB", (len(weighted), 1), weighted.tobytes(), "raw", "RGBX")
    return strip.quantize(_UNCHANGED, Image.Quantize.MEDIANCUT, kmeans=1)
