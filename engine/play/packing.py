"""Tables of whole numbers as bytes that deflate well, when each column changes smoothly from row to row.

A table is stored as its shape, a bit for each column that varies, its first row, and the second differences of
the varying columns. Those are mostly near zero, so their bytes are grouped by significance and the high ones
come out as runs of zeros. Arithmetic wraps round, so every int32 survives.
"""

import struct
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..maths.vector import Array

_SHAPE = struct.Struct("<II")


class Packed(NamedTuple):
    rows: int
    varying: Array  # (columns,) bool
    first: Array  # (columns,)
    planes: Array  # (4, varying columns * (rows - 1)) bytes

    def unpacked(self) -> Array:
        table = np.tile(self.first.astype(np.int32), (self.rows, 1))
        if self.planes.size:
            folded = np.ascontiguousarray(self.planes.T).view("<u4").reshape(-1, self.rows - 1)
            bends = (folded >> 1).astype(np.int32) ^ -(folded & 1).astype(np.int32)
            table[1:, self.varying] += bends.cumsum(axis=1, dtype=np.int32).cumsum(axis=1, dtype=np.int32).T
        return table


def pack(table: Array) -> bytes:
    """`table` is int32, of shape (rows, columns)."""
    first = table[0] if len(table) else np.zeros(table.shape[1], np.int32)
    varying = (table != first).any(axis=0)
    steps = np.diff(table.T[varying], axis=1)
    bends = steps.copy()
    bends[:, 1:] -= steps[:, :-1]
    folded = ((bends << 1) ^ (bends >> 31)).astype("<u4").ravel()  # 0, -1, 1, -2 become 0, 1, 2, 3
    planes = folded.view(np.uint8).reshape(-1, 4).T
    parts = np.packbits(varying), first.astype("<i4"), planes
    return _SHAPE.pack(*table.shape) + b"".join(part.tobytes() for part in parts)


def split(content: bytes, shapes: Iterable[tuple[range, int]]) -> list[Packed]:
    """The tables that follow each other in `content`. Raises ValueError unless each has the rows and columns given."""
    tables, place = [], 0

    def take(count: int, kind: str = "u1") -> Array:
        nonlocal place
        values = np.frombuffer(content, kind, count, place)
        place += values.nbytes
        return values

    for allowed_rows, wanted_columns in shapes:
        rows, columns = take(2, "<u4").tolist()
        if rows not in allowed_rows or columns != wanted_columns:
            raise ValueError("a table's shape does not fit the level")
        varying = np.unpackbits(take((columns + 7) // 8), count=columns).view(bool)
        first = take(columns, "<i4")
        tables.append(Packed(rows, varying, first, take(4 * int(varying.sum()) * max(rows - 1, 0)).reshape(4, -1)))
    if place != len(content):
        raise ValueError("there are bytes left over after the tables")
    return tables


def first_table_size(content: bytes) -> int:
    """In bytes. Raises ValueError if `content` is too short to say."""
    rows, columns = np.frombuffer(content, "<u4", 2).tolist()
    bits = np.frombuffer(content, "u1", (columns + 7) // 8, _SHAPE.size)
    return int(_SHAPE.size + len(bits) + 4 * columns + 4 * int(np.bitwise_count(bits).sum()) * max(rows - 1, 0))


def deflate(content: bytes) -> bytes:
    """Runs and Huffman codes alone: differences have no repeats worth a search, and this is many times quicker."""
    stream = zlib.compressobj(strategy=zlib.Z_RLE, memLevel=5)
    return stream.compress(content) + stream.flush()
