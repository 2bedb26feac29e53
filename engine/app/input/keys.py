"""Keys as physical positions: their names in files, and their labels in the player's layout."""

from functools import cache
from typing import NamedTuple

import pygame

from ...errors import InputError
from ...words import fold, unknown

_SCANCODE_COUNT = 512
_CHARACTER_COUNT = 0x1100  # takes in every alphabet that has a keyboard layout of its own
_NO_CHARACTER = 1 << 30  # SDL adds this to the scancode of a key that types nothing

# A file names a position by what a US keyboard has there. Of several names for one position, the shortest wins.
_SCANCODES = {
    name.removeprefix("KSCAN_").lower(): getattr(pygame, name)
    for name in dir(pygame)
    if name.startswith("KSCAN_") and name != "KSCAN_UNKNOWN"
}
_NAMES = {code: name for name, code in sorted(_SCANCODES.items(), key=lambda pair: -len(pair[0]))}

# Keys that come in pairs count as one.
_TWINS = {
    pygame.KSCAN_RSHIFT: pygame.KSCAN_LSHIFT,
    pygame.KSCAN_RCTRL: pygame.KSCAN_LCTRL,
    pygame.KSCAN_RGUI: pygame.KSCAN_LGUI,
    pygame.KSCAN_KP_ENTER: pygame.KSCAN_RETURN,
}
_LABELS = {
    pygame.KSCAN_LSHIFT: "Shift",
    pygame.KSCAN_LCTRL: "Ctrl",
    pygame.KSCAN_LALT: "Alt",
    pygame.KSCAN_RETURN: "Enter",
    pygame.KSCAN_ESCAPE: "Esc",
    pygame.KSCAN_SPACE: "Space",
    pygame.KSCAN_TAB: "Tab",
    pygame.KSCAN_BACKSPACE: "Backspace",
    pygame.KSCAN_DELETE: "Delete",
}
_LAST_ASCII = 127


class Key(NamedTuple):
    scancode: int
    shift: bool = False

    @staticmethod
    def named(name: str) -> "Key":
        """From a name such as "w", "space" or "shift+l"."""
        spelling = fold(name).replace(" ", "")
        position = spelling.removeprefix("shift+")
        if position not in _SCANCODES:
            raise InputError(unknown("key", position, sorted(_SCANCODES, key=len)))
        return Key(_TWINS.get(_SCANCODES[position], _SCANCODES[position]), position != spelling)

    @staticmethod
    def of(event: pygame.Event) -> "Key":
        """The key of a KEYDOWN or KEYUP event."""
        code = scancode_of(event)
        code = _TWINS.get(code, code)
        return Key(code, bool(getattr(event, "mod", 0) & pygame.KMOD_SHIFT) and code != pygame.KSCAN_LSHIFT)

    @property
    def plain(self) -> "Key":
        return Key(self.scancode)

    @property
    def name(self) -> str | None:
        """None for a key that cannot be bound, such as a media key."""
        position = _NAMES.get(self.scancode)
        return f"shift+{position}" if position and self.shift else position

    @property
    def label(self) -> str:
        """What is printed on the player's own keyboard."""
        label = (
            _LABELS.get(self.scancode)
            or _characters().get(self.scancode)
            or pygame.key.name(self.scancode | _NO_CHARACTER, use_compat=False)
        )
        return f"Shift+{label}" if self.shift else label


def scancode_of(event: pygame.Event) -> int:
    """The position of the key. On-screen keyboards and remote desktops may send a character with no position."""
    return getattr(event, "scancode", 0) or _positions()[event.key]


def letter_of(event: pygame.Event) -> str:
    """For Ctrl+Z and the like: the Latin letter on the key; or if it has none, the one at its position in QWERTY."""
    if pygame.K_a <= event.key <= pygame.K_z:
        return chr(event.key)
    name = Key.of(event).plain.name or ""
    return name if event.key > _LAST_ASCII and len(name) == 1 else ""


def forget_layout() -> None:
    _characters.cache_clear()


@cache
def _positions() -> pygame.key.ScancodeWrapper:
    """Maps a key code to its scancode in the present layout.

    pygame has no call for this, but the wrapper that `get_pressed` returns does it to every index.
    """
    return pygame.key.ScancodeWrapper(range(_SCANCODE_COUNT))  # type: ignore[arg-type]


@cache
def _characters() -> dict[int, str]:
    """The character at each position that has one."""
    characters = filter(str.isprintable, map(chr, range(ord("!"), _CHARACTER_COUNT)))
    # The capital of ß is SS.
    return {_positions()[ord(c)]: c.upper() if len(c.upper()) == 1 else c for c in characters}
