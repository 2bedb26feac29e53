"""The colours of blocks. Arrays hold a colour as its place in COLOURS."""

from typing import Literal, get_args

Colour = Literal["red", "blue", "green", "yellow", "purple", "orange"]
COLOURS: tuple[str, ...] = get_args(Colour)
