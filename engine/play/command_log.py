"""Every Command of a run, in the packed pages that a replay stores. Unpacked, an hour of three arms takes 100 MB."""

import zlib
from copy import copy

import numpy as np

from ..maths.vector import Array
from ..sim.command import Command
from .packing import deflate, pack, split

PAGE_TICKS = 240  # part of the replay format


class CommandLog:
    def __init__(self, blank: Command) -> None:
        self.full_pages: tuple[bytes, ...] = ()
        self._shape, self._page_bytes = blank.shape, PAGE_TICKS * blank.size * 4
        self._open_page = bytearray()

    def append(self, command: Command) -> None:
        self._open_page += np.asarray(command, np.int32).tobytes()
        if len(self._open_page) == self._page_bytes:
            self.full_pages, self._open_page = self.pages(), bytearray()

    def copy(self) -> "CommandLog":
        """The copy shares the full pages, which never change."""
        twin = copy(self)
        twin._open_page = self._open_page.copy()
        return twin

    def pages(self) -> tuple[bytes, ...]:
        """All but the last hold PAGE_TICKS commands."""
        table = np.frombuffer(bytes(self._open_page), np.int32).reshape(-1, self._shape[0] * self._shape[1])
        return (*self.full_pages, deflate(pack(table))) if len(table) else self.full_pages

    def array(self) -> Array:
        """(ticks, arms, columns)"""
        pages = (unpack_page(page, self._shape) for page in self.pages())
        return np.concatenate([np.zeros((0, *self._shape), np.int32), *pages])


def unpack_page(page: bytes, shape: tuple[int, ...]) -> Array:
    """(ticks, arms, columns), where `shape` is one command's."""
    [table] = split(zlib.decompress(page), [(range(PAGE_TICKS + 1), shape[0] * shape[1])])
    return table.unpacked().reshape(-1, *shape)
