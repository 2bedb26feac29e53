"""The operating system's window: opening it, its size, full screen, and its pixels."""

import os
import sys

import pygame

from ...errors import InputError
from ..widgets import sprites
from . import desktop

Size = tuple[int, int]  # in the desktop's units, each of which is several pixels on a dense display

TITLE = "Elbow Room"
SMALLEST = 800, 600

_RATES = 60, 144  # frames a second: the least and the most that are worth drawing
_SETTLING = 0.5  # seconds that a size must last: maximising and leaving full screen pass through others
_MOVED = pygame.WINDOWDISPLAYCHANGED, pygame.WINDOWMOVED, pygame.WINDOWFOCUSGAINED  # perhaps to another refresh rate
_NO_DISPLAY = "there is no display to open a window on; `run`, `solve`, `verify` and `export` work without one"


class Window:
    def __init__(self, size: Size, exact: bool = False) -> None:
        """Unless `size` is `exact` pixels, the window has the display's full density and fits on the desktop."""
        _open_display(scaled=not exact)
        self._on_desktop = not exact and pygame.display.get_driver() != "dummy"
        first = _within(size, pygame.display.get_desktop_sizes()[0]) if self._on_desktop else size
        try:
            self.native = pygame.Window(TITLE, first, resizable=not exact, allow_high_dpi=not exact)
        except pygame.error as error:
            raise InputError(f"cannot open a window of {size[0]}x{size[1]}: {error}") from None
        if not exact:
            self.native.minimum_size = SMALLEST
        self.native.set_icon(sprites.emblem(64))
        self.full_screen = False
        self.hidden = False
        self.refresh_rate = self._display_rate()
        self._exact = exact
        self._asked = self._given = size  # a small desktop gives less than is asked
        self._since_resize: float | None = None  # seconds
        if self._on_desktop:
            self._fit(size)

    @property
    def surface(self) -> pygame.Surface:
        """Good until the next events are read: a resize replaces it."""
        return self.native.get_surface()

    @property
    def density(self) -> float:
        """Pixels in one of the desktop's units."""
        return self.surface.width / self.native.size[0]

    def show(self) -> None:
        self.native.flip()

    @property
    def largest_size(self) -> Size:
        return desktop.room_for(self.native).size

    def set_full_screen(self, wanted: bool) -> None:
        if wanted and not self.full_screen:
            self.native.set_fullscreen(desktop=True)
        elif self.full_screen and not wanted:
            self.native.set_windowed()
        self.full_screen = wanted

    def set_size(self, size: Size) -> None:
        if size != self._asked and not self.full_screen and not self._exact:
            self._asked = size
            self.native.restore()
            self._fit(size)

    def dragged_size(self, seconds: float) -> Size | None:
        """Lets time pass. Gives, once, each size that the player has dragged the window to."""
        if self._since_resize is None:
            return None
        self._since_resize += seconds
        if self._since_resize < _SETTLING:
            return None
        self._since_resize = None
        if self.full_screen or desktop.is_maximised(self.native) or self.native.size == self._given:
            return None
        self._asked = self._given = self.native.size
        return self._given

    def handle(self, event: pygame.Event) -> None:
        """Also turns the mouse's position into pixels, which on a dense display are not the window's own units."""
        if event.type in (pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED):
            self.hidden = True
        elif event.type in (pygame.WINDOWSHOWN, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED):
            self.hidden = False
        elif event.type == pygame.WINDOWSIZECHANGED:
            self._since_resize = 0.0
            sprites.box.cache_clear()  # dragging a large window's corner would fill it with large boxes
        elif event.type in _MOVED:
            self.refresh_rate = self._display_rate()
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            density = self.density
            event.pos = event.pos[0] * density, event.pos[1] * density

    def close(self) -> None:
        self.native.destroy()

    def _fit(self, size: Size) -> None:
        """As near `size` as the desktop allows, and moved no further than it must be to stay in sight."""
        room = desktop.room_for(self.native)
        self.native.size = self._given = _within(size, room.size) if self._on_desktop else size
        place = pygame.Rect(self.native.position, self._given).clamp(room)
        if (corner := (max(place.x, room.x), max(place.y, room.y))) != self.native.position:
            self.native.position = corner

    def _display_rate(self) -> int:
        rates, display = pygame.display.get_desktop_refresh_rates(), desktop.display_of(self.native)
        return min(max(*rates[display : display + 1], 0, _RATES[0]), _RATES[1])


def _within(size: Size, most: Size) -> Size:
    return max(min(size[0], most[0]), SMALLEST[0]), max(min(size[1], most[1]), SMALLEST[1])


def _open_display(scaled: bool) -> None:
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows stretches and blurs the window
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", str(int(scaled)))  # sizes follow its scaling, as on macOS
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # an input method shows its own list of candidates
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
