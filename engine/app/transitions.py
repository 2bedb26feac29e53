"""What is left of one screen in the next: a quick fade, and the blur behind menus."""

import pygame

from .kit import style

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


class Backdrop:
    def __init__(self) -> None:
        self._small = pygame.Surface((1, 1), depth=32)
        self._small.fill(style.INK)
        self._large = self._small

    def take(self, surface: pygame.Surface) -> None:
        self._small = pygame.transform.gaussian_blur(pygame.transform.scale(surface, (160, 90)), 5)
        self._small.fill((46, 48, 58), special_flags=pygame.BLEND_RGB_MULT)
        self._small.fill(style.mix(style.INK, (0, 0, 0), 0.3), special_flags=pygame.BLEND_RGB_ADD)
        self._large = self._small

    def draw(self, surface: pygame.Surface) -> None:
        if self._large.size != surface.size:
            self._large = pygame.transform.smoothscale(self._small, surface.size).convert(surface)
        surface.blit(self._large)
