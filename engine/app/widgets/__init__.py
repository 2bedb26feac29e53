"""The widgets, in immediate mode: a screen lays itself out and reads its answers anew in every frame that it draws."""

from . import style
from .area import Area
from .ui import Ui

__all__ = ["Area", "Ui", "style"]
