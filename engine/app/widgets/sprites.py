"""Smooth-edged boxes, icons and medals, drawn once at each size in pixels and then kept."""

from functools import lru_cache
from math import cos, pi, sin

import numpy as np
import pygame

from . import lettering, style
from .style import Colour

Outline = tuple[tuple[float, float], ...]  # a polygon in the square from -1 to 1, with y down

_OVERSAMPLING = 4


def _turned(shapes: tuple[Outline, ...], angle: float) -> tuple[Outline, ...]:
    c, s = cos(angle), sin(angle)
    return tuple(tuple((c * x - s * y, s * x + c * y) for x, y in outline) for outline in shapes)


def _bar(left: float, top: float, right: float, bottom: float) -> Outline:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _arch(outer: float, inner: float, y: float) -> Outline:
    half = [(cos(pi * step / 12), -sin(pi * step / 12)) for step in range(13)]
    return (*((outer * c, y + outer * s) for c, s in half), *((inner * c, y + inner * s) for c, s in half[::-1]))


_ARROW = (_bar(-0.85, -0.16, 0.2, 0.16), ((0.05, -0.65), (0.9, 0.0), (0.05, 0.65)))
_CHEVRON = (((-0.25, -0.8), (0.55, 0.0), (-0.25, 0.8), (-0.5, 0.55), (0.05, 0.0), (-0.5, -0.55)),)
_PLUS = (_bar(-0.85, -0.16, 0.85, 0.16), _bar(-0.16, -0.85, 0.16, 0.85))
_UNDO = (_arch(0.85, 0.55, 0.25), ((-1.0, 0.1), (-0.25, 0.1), (-0.68, 0.75)))
_TURN = (_arch(0.8, 0.5, 0.1), *(((side * 1.0, 0.05), (side * 0.25, 0.05), (side * 0.65, 0.7)) for side in (-1, 1)))
ICONS: dict[str, tuple[Outline, ...]] = {
    **{name: _turned(_ARROW, turn * pi / 2) for turn, name in enumerate(("right", "down", "left", "up"))},
    "next": _CHEVRON,
    "previous": _turned(_CHEVRON, pi),
    "plus": _PLUS,
    "cross": _turned(_PLUS, pi / 4),
    "play": (((-0.6, -0.85), (0.85, 0.0), (-0.6, 0.85)),),
    "pause": (_bar(-0.7, -0.8, -0.2, 0.8), _bar(0.2, -0.8, 0.7, 0.8)),
    "stop": (_bar(-0.7, -0.7, 0.7, 0.7),),
    "tick": (((-0.95, 0.1), (-0.65, -0.2), (-0.28, 0.18), (0.65, -0.75), (0.95, -0.45), (-0.28, 0.78)),),
    "lock": (
        _bar(-0.75, -0.15, 0.75, 0.95),
        _arch(0.55, 0.3, -0.4),
        *(_bar(x, -0.4, x + 0.25, 0) for x in (-0.55, 0.3)),
    ),
    "undo": _UNDO,
    "redo": tuple(tuple((-x, y) for x, y in outline) for outline in _UNDO),
    "turn": _TURN,
    "tilt": _turned(_TURN, pi / 2),
    "swap": tuple(tuple((way * x, 0.6 * y - 0.45 * way) for x, y in part) for part in _ARROW for way in (1, -1)),
    "dots": tuple(_bar(x - 0.2, -0.2, x + 0.2, 0.2) for x in (-0.7, 0.0, 0.7)),
    "flag": (_bar(-0.8, -0.95, -0.55, 0.95), ((-0.55, -0.9), (0.95, -0.35), (-0.55, 0.2))),
    "hat": (_bar(-0.55, -0.85, 0.55, 0.15), _bar(-0.55, 0.35, 0.55, 0.6), _bar(-1.0, 0.55, 1.0, 0.85)),
    "warning": (((-0.2, -0.9), (0.2, -0.9), (0.13, 0.3), (-0.13, 0.3)), _bar(-0.17, 0.55, 0.17, 0.9)),
    "star": (
        tuple((sin(k * pi / 5) * (1, 0.45)[k % 2], 0.08 - cos(k * pi / 5) * (1, 0.45)[k % 2]) for k in range(10)),
    ),
}


@lru_cache(maxsize=192)
def box(size: tuple[int, int], colour: Colour, radius: int, line: int = 0) -> pygame.Surface:
    """A rounded box, or with `line` only its border."""
    radius = min(max(radius, line), size[0] // 2, size[1] // 2)
    sprite = pygame.Surface(size, pygame.SRCALPHA)
    sprite.fill(colour)
    if line:
        sprite.fill((*colour[:3], 0), sprite.get_rect().inflate(-2 * line, -2 * line))
    if radius:
        across = np.arange(radius)[::-1] + 0.5
        depth = radius - np.hypot(across[:, None], across) + 0.5
        corner = (depth.clip(0, 1) - ((depth - line).clip(0, 1) if line else 0)) * pygame.Color(colour).a
        alpha = pygame.surfarray.pixels_alpha(sprite)
        for mirrored in (alpha, alpha[::-1], alpha[:, ::-1], alpha[::-1, ::-1]):
            mirrored[:radius, :radius] = corner
    return sprite


@lru_cache(maxsize=256)
def icon(shapes: tuple[Outline, ...], side: int, colour: Colour) -> pygame.Surface:
    large = _blank(side, colour)
    half = large.width / 2
    for outline in shapes:
        pygame.draw.polygon(large, colour, [(half + x * half, half + y * half) for x, y in outline])
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=32)
def medal(name: str, side: int) -> pygame.Surface:
    """Each bears its place, and platinum a star, so that its colour is not the only cue."""
    metal = style.MEDALS[name]
    dark, light = style.mix(metal, (70, 36, 20), 0.4), style.mix(metal, (255, 255, 255), 0.5)
    large = _blank(side, dark)
    half = large.width / 2
    for colour, share, drop in ((dark, 0.96, 0.04), (light, 0.95, -0.03), (dark, 0.76, -0.04), (metal, 0.73, 0.0)):
        pygame.draw.circle(large, colour, (half, half * (1 + drop)), half * share)
    ink = style.mix(dark, style.INK, 0.55)
    if rank := list(style.MEDALS).index(name):
        face = lettering.Face(round(half * 1.15), bold=True)
        place = lettering.render(str(rank), face, ink)
        large.blit(place, (half - place.width / 2, half - face.pixels * (lettering.ASCENT - lettering.CAPITAL / 2)))
    else:
        points = (pygame.Vector2(0, -half * (0.25 if n % 2 else 0.6)).rotate(36 * n) for n in range(10))
        pygame.draw.polygon(large, ink, [point + large.get_rect().center for point in points])
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=4)
def emblem(side: int) -> pygame.Surface:
    """The game's icon: an arm, its elbow out, over a block."""
    large = box((side * _OVERSAMPLING,) * 2, style.PANEL, side).copy()
    unit = large.width / 100

    def limb(start: tuple[int, int], end: tuple[int, int], radius: float, colour: Colour) -> None:
        a, b = pygame.Vector2(start) * unit, pygame.Vector2(end) * unit
        out = (b - a).normalize().rotate(90) * radius * unit
        pygame.draw.polygon(large, colour, [a + out, b + out, b - out, a - out])
        for centre in (a, b):
            pygame.draw.circle(large, colour, centre, radius * unit)

    limb((33, 78), (24, 34), 8, style.ACCENT)
    limb((24, 34), (68, 24), 7, style.ACCENT)
    limb((20, 82), (46, 82), 5, style.TEXT)
    for start, end in (((68, 24), (68, 42)), ((56, 44), (80, 44)), ((56, 44), (56, 58)), ((80, 44), (80, 58))):
        limb(start, end, 3, style.TEXT)
    for joint, radius in (((24, 34), 11), ((68, 24), 8)):
        pygame.draw.circle(large, style.TEXT, pygame.Vector2(joint) * unit, radius * unit)
        pygame.draw.circle(large, style.PANEL, pygame.Vector2(joint) * unit, radius * unit * 0.42)
    pygame.draw.rect(large, style.BAD, [60 * unit, 51 * unit, 16 * unit, 16 * unit], border_radius=round(2 * unit))
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=1)
def wall(size: tuple[int, int], pitch: int) -> pygame.Surface:
    """A pegboard, with holes `pitch` apart."""
    ends = pygame.Surface((1, 2), depth=32)
    for row, colour in enumerate(style.WALL):
        ends.set_at((0, row), colour)
    sprite = pygame.transform.scale(pygame.transform.smoothscale(ends, (1, size[1])), size)
    hole = box((pitch // 9 + 1,) * 2, (0, 0, 12, 48), pitch)
    across, down = (range(length // 2 % pitch, length, pitch) for length in size)
    sprite.fblits([(hole, (x, y)) for x in across for y in down])
    return sprite


def rounded(picture: pygame.Surface, size: tuple[int, int], radius: int) -> pygame.Surface:
    """`picture`, scaled to `size` and with its corners cut."""
    sprite = pygame.Surface(size, pygame.SRCALPHA)
    sprite.blit(pygame.transform.smoothscale(picture, size))
    sprite.blit(box(size, (255, 255, 255), radius), special_flags=pygame.BLEND_RGBA_MIN)
    return sprite


def _blank(side: int, colour: Colour) -> pygame.Surface:
    """Clear, but in the colour of what will be drawn on it, so that scaling it down leaves no dark fringe."""
    large = pygame.Surface((side * _OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*colour[:3], 0))
    return large
