"""The desktop's clipboard, with a copy of the last text for a desktop that has none."""

from contextlib import suppress

import pygame


class Clipboard:
    def __init__(self) -> None:
        self._copied = ""

    def put(self, text: str) -> None:
        self._copied = text
        with suppress(pygame.error):
            pygame.scrap.put_text(text)

    def get(self) -> str:
        with suppress(pygame.error):
            return pygame.scrap.get_text() or self._copied
        return self._copied
