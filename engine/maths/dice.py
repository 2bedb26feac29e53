"""Chance for the simulation: SplitMix64 (Steele, Lea and Flood, 2014), which gives the same on every machine."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")

_WORD = 2**64


class Dice:
    def __init__(self, seed: int) -> None:
        self._state = seed % _WORD

    def below(self, count: int) -> int:
        """A whole number from 0 to `count` - 1."""
        word = self._state = (self._state + 0x9E3779B97F4A7C15) % _WORD
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % _WORD
        word = (word ^ word >> 27) * 0x94D049BB133111EB % _WORD
        return (word ^ word >> 31) * count // _WORD

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]
