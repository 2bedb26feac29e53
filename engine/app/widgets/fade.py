"""The quick fade from one screen to the next."""

import pygame

from . import style

_FADE = 0.14  # seconds


class Fade:
    def __init__(self) -> None:
        self._old: pygame.Surface | None = None
        self._age = 0.0

    @property
    def running(self) -> bool:
        return self._old is not None

    def start(self, surface: pygame.Surface) -> None:
        self._old, self._age = surface.copy(), 0.0

    def stop(self) -> None:
        self._old = None

    def draw(self, surface: pygame.Surface, seconds: float) -> None:
        self._age += min(seconds, _FADE / 4)  # a slow first frame must not swallow it
        if self._old is None or self._age >= _FADE or self._old.size != surface.size:
            self.stop()
        else:
            self._old.set_alpha(round(255 * (1.0 - style.ease(self._age / _FADE))))
            surface.blit(self._old)
