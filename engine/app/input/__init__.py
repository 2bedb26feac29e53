"""Keys and gamepads, turned into what the player means by them."""

from .controls import Context, Controls, Device
from .meanings import Nav, Shortcut

__all__ = ["Context", "Controls", "Device", "Nav", "Shortcut"]
