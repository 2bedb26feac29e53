"""Every Command of a run, kept small: an hour of three arms would otherwise take a hundred megabytes."""

import zlib

import numpy as np

from ..maths.vector import Array
from ..sim.command import Command
from .packing import deflate, pack, split

_PAGE = 256  # ticks


class CommandLog:
    def __init__(self, blank: Command) -> None:
        self._packed: list[bytes] = []
        self._page, self._used = np.zeros((_PAGE, *blank.shape), np.int32), 0

    def append(self, command: Command) -> None:
        if self._used == _PAGE:
            self._packed.append(deflate(pack(self._page.reshape(_PAGE, -1))))
            self._used = 0
        self._page[self._used] = command
        self._used += 1

    def array(self) -> Array:
        """(ticks, arms, columns)"""
        shapes = [(range(_PAGE, _PAGE + 1), self._page[0].size)]
        pages = [split(zlib.decompress(page), shapes)[0].unpacked().reshape(self._page.shape) for page in self._packed]
        return np.concatenate([*pages, self._page[: self._used]])
