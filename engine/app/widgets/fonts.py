"""Which font draws a character: Noto Sans, or Fira Code for code, and the computer's own fonts for what they lack."""

import re
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache

import fontpkg
import pygame
import uharfbuzz as hb

_REGULAR, _BOLD = 400, 700
# The names of fonts that are made for screens, and so sit well beside Noto Sans. They are tried first.
_PLAIN = re.compile("sans(?!.*(mono|italic))|ui$|gothic|yahei|pingfang|geeza|thonburi|sangam")


@lru_cache(maxsize=4096)
def font_for(letters: str, bold: bool, mono: bool) -> hb.Font:
    """The first font with all of a letter and its marks. If none has, the main one draws a box."""
    main = _packaged("Fira Code" if mono else "Noto Sans", bold)
    codes = [ord(letter) for letter in letters]
    return next((font for font in _candidates(main, bold) if all(map(font.get_nominal_glyph, codes))), main)


def _candidates(main: hb.Font, bold: bool) -> Iterator[hb.Font]:
    yield main
    yield from (_packaged(family, bold) for family in ("Noto Sans", "Fira Code"))
    for path in _system_files(bold):
        if font := _system_font(path, bold):
            yield font


@cache
def _packaged(family: str, bold: bool) -> hb.Font:
    return _weighted(hb.Face(fontpkg.path(family).read_bytes()), bold)


@cache
def _system_files(bold: bool) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # pygame warns of a computer that cannot list its fonts
        names = pygame.font.get_fonts()
        names.sort(key=lambda name: (not _PLAIN.search(name), not name.startswith("noto"), len(name), name))
        return list(dict.fromkeys(filter(None, (pygame.font.match_font(name, bold) for name in names))))


@cache
def _system_font(path: str, bold: bool) -> hb.Font | None:
    """None unless it has outlines of real letters: Apple's Last Resort claims every character, and draws boxes."""
    try:
        face = hb.Face(hb.Blob.from_file_path(path))
    except hb.HarfBuzzError:
        return None
    has_outlines = {"glyf", "CFF ", "CFF2"} & set(face.table_tags) and not face.has_color_png
    return _weighted(face, bold) if has_outlines and "LastResort" not in path else None


def _weighted(face: hb.Face, bold: bool) -> hb.Font:
    font = hb.Font(face)
    font.set_variations({"wght": _BOLD if bold else _REGULAR})  # a font of only one weight ignores this
    return font
