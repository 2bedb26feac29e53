"""Layout by cutting strips off a rectangle."""

import pygame

from .style import GAP


class Area(pygame.FRect):
    """A rectangle in points. Each `cut_` method returns a strip and leaves this area smaller by it and the gap."""

    def cut_top(self, height: float, gap: float = GAP) -> "Area":
        strip = Area(self.x, self.y, self.w, height)
        self.y, self.h = self.y + height + gap, max(self.h - height - gap, 0)
        return strip

    def cut_bottom(self, height: float, gap: float = GAP) -> "Area":
        strip = Area(self.x, self.bottom - height, self.w, height)
        self.h = max(self.h - height - gap, 0)
        return strip

    def cut_left(self, width: float, gap: float = GAP) -> "Area":
        strip = Area(self.x, self.y, width, self.h)
        self.x, self.w = self.x + width + gap, max(self.w - width - gap, 0)
        return strip

    def cut_right(self, width: float, gap: float = GAP) -> "Area":
        strip = Area(self.right - width, self.y, width, self.h)
        self.w = max(self.w - width - gap, 0)
        return strip

    def inset(self, x: float, y: float | None = None) -> "Area":
        y = x if y is None else y
        return Area(self.x + x, self.y + y, max(self.w - 2 * x, 0), max(self.h - 2 * y, 0))

    def centred(self, width: float, height: float) -> "Area":
        return Area(self.centerx - width / 2, self.centery - height / 2, width, height)

    def columns(self, count: int, gap: float = GAP) -> list["Area"]:
        width = (self.w - gap * (count - 1)) / count
        return [Area(self.x + index * (width + gap), self.y, width, self.h) for index in range(count)]
