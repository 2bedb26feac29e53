"""Keys and gamepads, turned into what the player means by them."""

from .controls import Context, Controls, Device
from .meanings import Nav, Shortcut
from .player import PlayerControls

__all__ = ["Context", "Controls", "Device", "Nav", "PlayerControls", "Shortcut"]
