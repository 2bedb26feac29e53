"""One line of text while it is being typed."""

from collections.abc import Hashable
from contextlib import suppress

import pygame


class Editing:
    """The text, the caret and the selection of the entry that has the keyboard."""

    def __init__(self, key: Hashable, text: str, longest: int) -> None:
        self.key, self.text, self.caret = key, text, len(text)
        self.selected = True  # all of it, so that typing replaces it
        self.composing = ""  # what an input method shows at the caret, and has not yet committed
        self._longest = longest

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self.composing = ""
            self._replace(self.caret, self.caret, event.text)
        elif event.key == pygame.K_BACKSPACE:
            self._replace(max(self.caret - 1, 0), self.caret, "")
        elif event.key == pygame.K_DELETE:
            self._replace(self.caret, self.caret + 1, "")
        elif event.key == pygame.K_v and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            with suppress(pygame.error):
                self._replace(self.caret, self.caret, " ".join(pygame.scrap.get_text().split()))
        else:
            moves = {
                pygame.K_LEFT: max(self.caret - 1, 0),
                pygame.K_RIGHT: min(self.caret + 1, len(self.text)),
                pygame.K_HOME: 0,
                pygame.K_END: len(self.text),
            }
            if event.key in moves:
                self.caret, self.selected = moves[event.key], False

    def _replace(self, start: int, end: int, text: str) -> None:
        before, after = ("", "") if self.selected else (self.text[:start], self.text[end:])
        before += text[: max(self._longest - len(before) - len(after), 0)]
        self.text, self.caret, self.selected = before + after, len(before), False
