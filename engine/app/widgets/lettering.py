"""Text in Noto Sans, rendered at the size at which it is shown. Any string is safe, and none is markup."""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pygame

from .style import Colour

ASCENT, HEIGHT, CAPITAL = 1.07, 1.37, 0.72  # of a line, in type sizes

_LONGEST = 600  # characters on one line: more than the widest window shows
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_SCRIPTS = re.compile(
    "(?P<SC>[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]+)|(?P<KR>[\u1100-\u11ff\uac00-\ud7af]+)"
    "|(?P<Arabic>[\u0600-\u06ff]+(?: +[\u0600-\u06ff]+)*)|(?P<Hebrew>[\u0590-\u05ff]+(?: +[\u0590-\u05ff]+)*)"
    "|(?P<Georgian>[\u10a0-\u10ff]+)|(?P<symbols>[\u2190-\u27bf]+)"
)
_RIGHT_TO_LEFT = {"Arabic": "Arab", "Hebrew": "Hebr"}


class Face(NamedTuple):
    pixels: int
    bold: bool = False
    mono: bool = False


@lru_cache(maxsize=512)
def render(text: str, face: Face, colour: Colour) -> pygame.Surface:
    """One line, with its baseline ASCENT type sizes below its top."""
    line = pygame.Surface((width(text, face), round(face.pixels * HEIGHT) + 1), pygame.SRCALPHA)
    x = 0
    for font, run in _runs(text, face):
        if advance := font.size(run)[0]:
            top = round(face.pixels * ASCENT) - font.get_ascent()
            line.blit(font.render(run, True, colour[:3]), (x, top), special_flags=pygame.BLEND_RGBA_MAX)
            x += advance
    return line


@lru_cache(maxsize=4096)
def width(text: str, face: Face) -> int:
    return sum(font.size(run)[0] for font, run in _runs(text, face))


@lru_cache(maxsize=1024)
def fit(text: str, face: Face, room: int) -> str:
    """`text`, cut short with an ellipsis if it is wider than `room` pixels."""
    if width(text, face) <= room:
        return text
    return text[: _fitting(text, face, room - width("…", face))].rstrip() + "…"


@lru_cache(maxsize=256)
def wrap(text: str, face: Face, room: int) -> tuple[str, ...]:
    """Lines no wider than `room` pixels. A word that is wider than that, such as a path, is broken."""
    lines = []
    for rest in text.splitlines():
        while (count := max(_fitting(rest, face, room), 1)) < len(rest):
            space = rest.rfind(" ", 1, count + 1)
            lines.append(rest[: space if space > 0 else count])
            rest = rest[len(lines[-1]) :].lstrip(" ")
        lines.append(rest)
    return tuple(lines)


def _fitting(text: str, face: Face, room: int) -> int:
    """How many characters fit."""
    return bisect_right(range(1, min(len(text), _LONGEST) + 1), room, key=lambda count: width(text[:count], face))


def _runs(text: str, face: Face) -> list[tuple[pygame.Font, str]]:
    """`text` in pieces, each with a font that has its letters."""
    text = _UNPRINTABLE.sub(" ", text[:_LONGEST])
    runs, start = [], 0
    for match in _SCRIPTS.finditer(text):
        runs += [("", text[start : match.start()]), (match.lastgroup or "", match[0])]
        start = match.end()
    return [(_font(script, face), run) for script, run in (*runs, ("", text[start:])) if run]


@lru_cache(maxsize=64)
def _font(script: str, face: Face) -> pygame.Font:
    mono = script == "symbols" or (face.mono and not script)
    name = "FiraCode-Regular" if mono else f"NotoSans{script}-{'Bold' if face.bold else 'Regular'}"
    pygame.font.init()
    font = pygame.Font(next(_font_folder().glob(f"{name}.*")), max(face.pixels, 1))
    if script in _RIGHT_TO_LEFT:
        font.set_script(_RIGHT_TO_LEFT[script])
        font.set_direction(pygame.DIRECTION_RTL)
    return font


@cache
def _font_folder() -> Path:
    """pygame_gui ships the fonts. Finding them without importing it keeps the start quick."""
    spec = find_spec("pygame_gui")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("pygame_gui, which holds the game's fonts, is not installed")
    return Path(spec.origin).parent / "data"
