"""Lines of text in any script, shaped and drawn by HarfBuzz at the size at which they are shown. None is markup."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import groupby
from math import ceil
from typing import NamedTuple

import numpy as np
import pygame
import uharfbuzz as hb

from . import bidi
from .fonts import font_for
from .style import Colour

# In type sizes. A line has room for the stacked marks of Thai, and the deep tails of Arabic and Bengali.
ASCENT, HEIGHT, CAPITAL = 1.25, 1.8, 0.72

_LONGEST = 600  # characters on one line: more than the widest window shows
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Face(NamedTuple):
    pixels: int
    bold: bool = False
    mono: bool = False


class _Run(NamedTuple):
    """Shaped text of one script, font and direction."""

    font: hb.Font
    glyphs: hb.Buffer
    advance: float  # in type sizes


@lru_cache(maxsize=512)
def render(text: str, face: Face, colour: Colour) -> pygame.Surface:
    """One line, with its baseline ASCENT type sizes below its top."""
    columns, rows = width(text, face), round(face.pixels * HEIGHT) + 1
    line = pygame.Surface((columns, rows), pygame.SRCALPHA)
    if not columns:
        return line
    raster, x = hb.RasterDraw(), 0.0
    raster.extents = hb.RasterExtents(0, -round(face.pixels * ASCENT), columns, rows, columns)
    for font, glyphs, _ in _shaped(text, face.bold, face.mono):
        scale = face.pixels / font.face.upem
        for glyph, place in zip(glyphs.glyph_infos, glyphs.glyph_positions, strict=True):
            raster.transform = scale, 0, 0, -scale, x + place.x_offset * scale, -place.y_offset * scale
            raster.draw_glyph(font, glyph.codepoint)
            x += place.x_advance * scale
    line.fill(colour[:3])
    pygame.surfarray.pixels_alpha(line).T[:] = np.frombuffer(raster.render().buffer, np.uint8).reshape(rows, columns)
    return line


@lru_cache(maxsize=4096)
def width(text: str, face: Face) -> int:
    return max(ceil(face.pixels * sum(run.advance for run in _shaped(text, face.bold, face.mono))), 0)


@lru_cache(maxsize=1024)
def fit(text: str, face: Face, room: int) -> str:
    """`text`, cut short with an ellipsis if it is wider than `room` pixels."""
    if width(text, face) <= max(room, 0):
        return text
    return text[: _fitting(text, face, room, "…")].rstrip() + "…"


@lru_cache(maxsize=256)
def wrap(text: str, face: Face, room: int) -> tuple[str, ...]:
    """Lines no wider than `room` pixels. A word that is wider than that is broken: a path, after a slash."""
    lines = []
    for rest in text.splitlines():
        while (count := max(_fitting(rest, face, room), 1)) < len(rest):
            space, slash = rest.rfind(" ", 1, count + 1), max(rest.rfind(mark, 1, count) for mark in "/\\")
            lines.append(rest[: space if space > 0 else slash + 1 or count])
            rest = rest[len(lines[-1]) :].lstrip(" ")
        lines.append(rest)
    return tuple(lines)


def _fitting(text: str, face: Face, room: int, ending: str = "") -> int:
    """How many characters fit before `ending`. A letter is never parted from its marks."""
    text = text[:_LONGEST]
    cuts = [index for index in range(1, len(text) + 1) if index == len(text) or not _is_mark(text[index])]
    count = bisect_right(cuts, room, key=lambda cut: width(text[:cut] + ending, face))
    return cuts[count - 1] if count else 0


@lru_cache(maxsize=256)
def _shaped(text: str, bold: bool, mono: bool) -> list[_Run]:
    """From left to right."""
    text = _UNPRINTABLE.sub(" ", text[:_LONGEST])
    if text.isascii():  # nearly all text, and far quicker
        return [_shape(text, font_for("", bold, mono), 0)] if text else []
    levels, pieces = bidi.levels(text), []
    starts = [index for index, letter in enumerate(text) if not (index and _is_mark(letter))]
    clusters = [(levels[start], text[start:end]) for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    for (level, font, _), run in groupby(clusters, lambda each: (each[0], *_font_and_script(each[1], bold, mono))):
        pieces.append((level, _shape("".join(cluster for _, cluster in run), font, level)))
    return [run for _, run in bidi.from_the_left(pieces)]


def _shape(text: str, font: hb.Font, level: int) -> _Run:
    glyphs = hb.Buffer()
    glyphs.add_str(text)
    glyphs.direction = "rtl" if level % 2 else "ltr"
    glyphs.guess_segment_properties()
    hb.shape(font, glyphs, {"calt": font is not font_for("", False, True)})  # code keeps its own signs, such as ->
    return _Run(font, glyphs, sum(place.x_advance for place in glyphs.glyph_positions) / font.face.upem)


@lru_cache(maxsize=4096)
def _font_and_script(cluster: str, bold: bool, mono: bool) -> tuple[hb.Font, str]:
    """For a letter and its marks. Python has no table of scripts, but a letter's name begins with its own."""
    script = unicodedata.name(cluster[0], "").partition(" ")[0] if cluster[0].isalpha() else "LATIN"
    visible = "".join(letter for letter in cluster if not _is_invisible(letter))
    return font_for(visible, bold, mono), script


def _is_mark(letter: str) -> bool:
    """Whether it belongs to the letter before it."""
    return unicodedata.category(letter).startswith("M") or _is_invisible(letter)


def _is_invisible(letter: str) -> bool:
    """Such as a joiner or a variation selector, which a font need not have."""
    return unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f"
