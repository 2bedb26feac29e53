"""The operating system's window: opening it, full screen, and its pixels."""

import os
import sys

import pygame

from ...errors import InputError
from ..widgets import sprites

TITLE = "Elbow Room"
SMALLEST = 800, 600

_NO_DISPLAY = "there is no display to open a window on; `run`, `solve`, `verify` and `export` work without one"


class Window:
    def __init__(self, size: tuple[int, int], exact: bool = False) -> None:
        """Unless it must be `exact`, the window has the display's full density and is no larger than the desktop."""
        _open_display()
        if not exact and pygame.display.get_driver() != "dummy":
            desktop = pygame.display.get_desktop_sizes()[0]
            size = max(min(size[0], desktop[0]), SMALLEST[0]), max(min(size[1], desktop[1]), SMALLEST[1])
        try:
            self.native = pygame.Window(TITLE, size, resizable=not exact, allow_high_dpi=not exact)
        except pygame.error as error:
            raise InputError(f"cannot open a window of {size[0]}x{size[1]}: {error}") from None
        if not exact:
            self.native.minimum_size = SMALLEST
        self.native.set_icon(sprites.emblem(64))
        self.full_screen = False
        self.hidden = False
        rate = next(iter(pygame.display.get_desktop_refresh_rates()), 0)
        self.refresh_rate = min(max(rate, 60), 144)

    @property
    def surface(self) -> pygame.Surface:
        """Good until the next events are read: a resize replaces it."""
        return self.native.get_surface()

    def show(self) -> None:
        self.native.flip()

    def set_full_screen(self, wanted: bool) -> None:
        if wanted and not self.full_screen:
            self.native.set_fullscreen(desktop=True)
        elif self.full_screen and not wanted:
            self.native.set_windowed()
        self.full_screen = wanted

    def handle(self, event: pygame.Event) -> None:
        """Also turns the mouse's position into pixels, which on a dense display are not the window's own units."""
        if event.type in (pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED):
            self.hidden = True
        elif event.type in (pygame.WINDOWSHOWN, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED):
            self.hidden = False
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            density = self.surface.width / self.native.size[0]
            event.pos = event.pos[0] * density, event.pos[1] * density

    def close(self) -> None:
        self.native.destroy()


def _open_display() -> None:
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows stretches and blurs the window
    if sys.platform == "linux" and not {"XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"} & os.environ.keys():
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm")  # trying Wayland would only print a complaint
    try:
        pygame.display.init()
    except pygame.error:
        raise InputError(_NO_DISPLAY) from None
    driver = pygame.display.get_driver()
    # With no display, SDL quietly falls back on a driver that shows nothing.
    if driver in ("offscreen", "dummy", "evdev") and driver not in os.environ.get("SDL_VIDEODRIVER", "").lower():
        pygame.display.quit()
        raise InputError(_NO_DISPLAY)
    if driver == "x11":
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")  # shared memory, not a copy through OpenGL
