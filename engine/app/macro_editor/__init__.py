"""Macros in the window: the keys that run them, and the editor that records and changes them."""

from .keys import MacroKeys

__all__ = ["MacroKeys"]
