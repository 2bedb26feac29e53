"""A few characters, each on a dial: how a pad, a mouse or a keyboard enters initials or a number."""

import pygame

from ..input import Nav
from . import style
from .area import Area
from .ui import Ui

HEIGHT = 124  # points
_WIDEST, _ARROW = 64, 26


class Dials:
    """While it is up it takes all the menu keys but Back. Its screen passes on `handle` and `draw`."""

    def __init__(self, alphabet: str, text: str) -> None:
        self._alphabet, self._characters, self._place = alphabet, list(text), 0
        self._first, self.typed = text, False
        self._by_keys = False  # Enter accepts all of it, while a pad's button steps from dial to dial

    @property
    def text(self) -> str:
        return "".join(self._characters)

    @property
    def changed(self) -> bool:
        return self.typed or self.text != self._first

    def handle(self, event: pygame.Event) -> bool:
        """True for a key that types."""
        if event.type != pygame.KEYDOWN or event.mod & (pygame.KMOD_CTRL | pygame.KMOD_LALT | pygame.KMOD_GUI):
            return False
        if event.key == pygame.K_BACKSPACE and self.typed:  # until then, it is still the key that plays again
            self._move(-1)
            return True
        self._by_keys = True
        character = (getattr(event, "unicode", "") or pygame.key.name(event.key)).upper()
        if len(character) != 1 or character not in self._alphabet:
            return False
        self._characters[self._place], self.typed = character, True
        self._move(1)
        return True

    def draw(self, ui: Ui, area: Area) -> bool:
        """True once the player has accepted it."""
        count, pending = len(self._characters), ui.focus.pending
        nav, pending.nav = pending.nav, pending.nav if pending.nav is Nav.BACK else None
        done = nav is Nav.ACCEPT and (self._by_keys or self._place == count - 1)
        self._by_keys = False
        self._turn((nav is Nav.UP) - (nav is Nav.DOWN) + round(pending.wheel))
        self._move((nav in (Nav.RIGHT, Nav.ACCEPT)) - (nav is Nav.LEFT))
        ui.accepted |= nav not in (None, Nav.BACK)
        for place, cell in enumerate(area.centred(min(area.w, (_WIDEST + 8) * count), HEIGHT).columns(count, 6)):
            for arrow, icon, step in ((cell.cut_top(_ARROW, 4), "up", 1), (cell.cut_bottom(_ARROW, 4), "down", -1)):
                if ui.click(arrow):
                    self._place = place
                    self._turn(step)
                ui.icon(arrow, icon, style.MUTED, 13)
            if ui.click(cell):
                self._place = place
            if lit := place == self._place:
                ui.box(cell, style.ACCENT)
            ui.text(cell, self._characters[place], 40, style.INK if lit else style.TEXT, bold=True, align="centre")
        return done

    def _move(self, step: int) -> None:
        self._place = min(max(self._place + step, 0), len(self._characters) - 1)

    def _turn(self, steps: int) -> None:
        index = self._alphabet.index(self._characters[self._place]) + steps
        self._characters[self._place] = self._alphabet[index % len(self._alphabet)]
