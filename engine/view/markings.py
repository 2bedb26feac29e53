"""What is painted on and round a zone, in its own frame: its name, warning stripes, and signs for what to do."""

from functools import cache, lru_cache
from itertools import groupby

import fontpkg
import numpy as np
import uharfbuzz as hb

from ..raster.mesh import Mesh
from .flat import band, circle, filled
from .placing import turned
from .shapes import raised
from .theme import Colour

_TYPE = 32  # pixels: lettering is drawn this large, and each run of ink becomes a rectangle
_LONGEST = 24  # letters
_MOST_STRIPES = 60


@lru_cache(maxsize=256)
def lettering(text: str) -> Mesh:
    """A line of type of size 1, centred, with its top at y = 0. It is blank if the font lacks a letter."""
    font, glyphs = _font(), hb.Buffer()
    glyphs.add_str(text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…")
    glyphs.guess_segment_properties()
    hb.shape(font, glyphs)
    scale, x, raster = _TYPE / font.face.upem, 0.0, hb.RasterDraw()
    columns, rows = round(scale * sum(place.x_advance for place in glyphs.glyph_positions)), round(1.3 * _TYPE)
    if not columns or not all(glyph.codepoint for glyph in glyphs.glyph_infos):
        return Mesh.join(())
    raster.extents = hb.RasterExtents(0, -_TYPE, columns, rows, columns)
    for glyph, place in zip(glyphs.glyph_infos, glyphs.glyph_positions, strict=True):
        raster.transform = scale, 0, 0, -scale, x + place.x_offset * scale, -place.y_offset * scale
        raster.draw_glyph(font, glyph.codepoint)
        x += place.x_advance * scale
    ink = np.frombuffer(raster.render().buffer, np.uint8).reshape(rows, columns) > 127
    row, column = np.nonzero(np.diff(ink, prepend=False, append=False))
    runs = sorted(zip(column[::2].tolist(), column[1::2].tolist(), row[::2].tolist(), strict=True))
    corners = []
    for (left, right, _), alike in groupby(enumerate(runs), lambda run: (*run[1][:2], run[1][2] - run[0])):
        top, *lower = (run[2] for _, run in alike)  # equal runs, one under another
        corners += [(left, top), (left, top + len(lower) + 1), (right, top + len(lower) + 1), (right, top)]
    return _quads((np.reshape(corners, (-1, 2)) - (columns / 2, 0)) * (1, -1) / _TYPE)


def stripes(half: tuple[float, float], width: float, colour: tuple[float, ...]) -> Mesh:
    """Diagonal bands across a rectangle."""
    x, y = half
    width, bands = max(width, (x + y) / _MOST_STRIPES), []
    for start in np.arange(-x - y, x + y, 2 * width):  # each lies between two lines on which x - y is constant
        low, high = start, min(start + width, x + y)
        ends = [(max(-x, c - y), max(-y, -x - c)) for c in (low, np.clip(y - x, low, high), high)]
        ends += [(min(x, c + y), min(y, x - c)) for c in (high, np.clip(x - y, low, high), low)]
        bands.append(filled(np.array(ends), colour))
    return Mesh.join(bands)


def bullseye(radius: float, colour: Colour) -> Mesh:
    return Mesh.join(band(circle(share * radius), circle((share - 0.14) * radius), colour) for share in (1.0, 0.72))


def ways_out(half: tuple[float, float], size: float, colour: Colour) -> Mesh:
    """An arrowhead inside each edge of a rectangle, pointing out."""
    head = filled(size * np.array([(-0.5, 0.0), (-1.3, 0.7), (-1.3, -0.7)]), colour)
    return Mesh.join(head.moved(x=half[side % 2]).transformed(turned(90 * side)) for side in range(4))


def _quads(corners: np.ndarray) -> Mesh:
    return Mesh.of(raised(corners), (0, 0, 1), 4 * np.arange(len(corners) // 4)[:, None] + (0, 1, 2, 0, 2, 3))


@cache
def _font() -> hb.Font:
    font = hb.Font(hb.Face(fontpkg.path("Noto Sans").read_bytes()))
    font.set_variations({"wght": 800})
    return font
