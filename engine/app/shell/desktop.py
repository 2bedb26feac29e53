"""What SDL knows of a window's place on the desktop and pygame has no calls for. Sizes are in the window's units."""

import ctypes
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import pygame

_MAXIMISED = 0x80  # SDL_WINDOW_MAXIMIZED
_TITLE_BAR = 32  # for macOS and Wayland, where SDL cannot measure it


def display_of(window: pygame.Window) -> int:
    """The index of the display that holds the window's centre."""
    return max(sdl().SDL_GetWindowDisplayIndex(_handle(window)), 0)


def is_maximised(window: pygame.Window) -> bool:
    return bool(sdl().SDL_GetWindowFlags(_handle(window)) & _MAXIMISED)


def room_for(window: pygame.Window) -> pygame.Rect:
    """Where the window's inside can lie on its display, clear of any taskbar and with all of its frame in sight."""
    usable = (ctypes.c_int * 4)()
    sdl().SDL_GetDisplayUsableBounds(display_of(window), usable)
    borders = [ctypes.c_int() for _ in range(4)]
    measured = sdl().SDL_GetWindowBordersSize(_handle(window), *map(ctypes.byref, borders)) == 0
    top, left, bottom, right = (border.value for border in borders) if measured else (_TITLE_BAR, 0, 0, 0)
    x, y, width, height = usable
    return pygame.Rect(x + left, y + top, width - left - right, height - top - bottom)


def show_folder(folder: Path) -> bool:
    """In the system's file manager. False if there is none."""
    return bool(sdl().SDL_OpenURL(folder.resolve().as_uri().encode()) == 0)


def _handle(window: pygame.Window) -> ctypes.c_void_p:
    return ctypes.c_void_p(sdl().SDL_GetWindowFromID(window.id))


@cache
def sdl() -> ctypes.CDLL:
    """The copy that pygame has loaded: Windows finds it by name, and other systems through a module linked to it."""
    library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else import_module("pygame.base").__file__)
    library.SDL_GetWindowFromID.restype = ctypes.c_void_p
    return library
