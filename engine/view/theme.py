"""The colours in assets/theme.toml, as red, green and blue from 0 to 1, and the symbol that goes with each block."""

import tomllib
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import paths

if TYPE_CHECKING:
    from ..play.level import Level

Colour = tuple[float, float, float]

WHITE: Colour = (1.0, 1.0, 1.0)
BLACK: Colour = (0.0, 0.0, 0.0)


class BlockLook(NamedTuple):
    colour: Colour
    ink: Colour  # of the symbol
    symbol: str


class Cues(NamedTuple):
    guide: Colour
    aim: Colour
    done: Colour
    danger: Colour
    any_block: Colour  # marks a zone that takes every colour
    pad: Colour
    iron: Colour
    steel: Colour
    dust: Colour
    china: Colour  # a fragile block
    ice: Colour
    rubber: Colour
    spring: Colour
    fan: Colour  # and a dispenser
    wind: Colour
    wires: tuple[Colour, ...]
    seats: tuple[Colour, Colour]


class Palette(NamedTuple):
    props: tuple[str, ...]  # what stands along the walls
    mat: Colour
    lines: Colour
    tiles: tuple[Colour, Colour]
    backdrop: tuple[Colour, Colour]  # the picture's top and bottom
    wall: Colour
    trim: Colour
    solid: Colour
    accents: tuple[Colour, ...]


def _parsed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _parsed(item) for key, item in value.items()}
    if isinstance(value, list):
        return tuple(map(_parsed, value))
    return tuple(byte / 255 for byte in bytes.fromhex(value[1:])) if value.startswith("#") else value


_THEME = _parsed(tomllib.loads((paths.ASSETS / "theme.toml").read_text(encoding="utf-8")))

BLOCK_LOOKS = {name: BlockLook(**look) for name, look in _THEME["blocks"].items()}
BLOCK_COLOURS = {name: look.colour for name, look in BLOCK_LOOKS.items()}
CUES = Cues(**_THEME["cues"])
PALETTES = {name: Palette(**table) for name, table in _THEME["palette"].items()}


def palette(level: "Level") -> Palette:
    """The level's own choice, or that of its first arm's look, or the first in the theme."""
    return PALETTES.get(level.file.palette or level.source.arms[0].look or "", next(iter(PALETTES.values())))


def mixed(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return red, green, blue


def symbol_outline(colour: str | None) -> np.ndarray:
    """A block colour's symbol, or a square for any block: (n, 2) points within ±1, anticlockwise with y up."""
    match BLOCK_LOOKS[colour].symbol if colour else "square":
        case "heart":
            right = [(0, -0.9), (0.78, -0.08), (0.95, 0.24), (0.93, 0.54), (0.75, 0.77), (0.48, 0.85), (0.2, 0.75)]
            return np.array([*right, (0, 0.52), *((-x, y) for x, y in right[:0:-1])])
        case "circle":
            return star(8, 0.84, 0.84)
        case "triangle":
            return np.array([(0, 0.9), (-0.95, -0.72), (0.95, -0.72)])
        case "star":
            return star(5, 1.05, 0.5) - (0, 0.08)
        case "diamond":
            return np.array([(0, 1), (-0.8, 0), (0, -1), (0.8, 0)], float)
        case "cross":
            arm = np.array([0.9 - 0.31j, 0.9 + 0.31j, 0.31 + 0.31j])
            return np.outer(1j ** np.arange(4), arm).reshape(-1, 1).view(float)
        case _:
            return np.array([(0.7, 0.7), (-0.7, 0.7), (-0.7, -0.7), (0.7, -0.7)])


def star(points: int, outer: float, inner: float) -> np.ndarray:
    angles = np.pi / 2 + np.arange(2 * points) * np.pi / points
    return np.column_stack((np.cos(angles), np.sin(angles))) * np.tile((outer, inner), points)[:, None]
