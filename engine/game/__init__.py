"""Playing a level from Python. It imports no pygame."""

from .game import Game

__all__ = ["Game"]
