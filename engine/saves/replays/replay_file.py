"""The replay file's envelope: a checked prefix, a summary in JSON, then deflated sections. See docs/files.md.

Nothing here needs numpy or a kernel, so listing replays is quick.
"""

import os
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, BinaryIO, Literal, TypeVar

import msgspec
from msgspec import Meta

from ... import files
from ...errors import InputError
from ...sim.clock import MOST_TICKS
from ...tables import TooNew

MAGIC = b"ELBOW REPLAY"
FORMAT = 1
FILE_LIMIT = 100_000_000  # bytes
UNPACKED_LIMIT = 250_000_000  # bytes, of all sections together; they are only ever unpacked one at a time
SECTION_LIMIT = 8_000_000  # bytes, unpacked

_PREFIX = struct.Struct("<12sIII")  # magic, format, and the length and CRC-32 of all that follows
_LENGTH = struct.Struct("<I")
_MOST_SECTIONS = 4000

Way = Literal["driven", "program"]
Ticks = Annotated[int, Meta(ge=0, le=MOST_TICKS)]
Hex = Annotated[str, Meta(max_length=128, pattern=r"^[0-9a-f]+\Z")]
Content = TypeVar("Content")


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """What a replay says of itself. Only `verify` can tell whether it is true."""

    name: Annotated[str, Meta(max_length=200)]  # of the level
    key: Hex
    rules: Annotated[int, Meta(ge=0, le=1_000_000)]
    way: Way
    practice: bool
    steps: Annotated[int, Meta(ge=0, le=10_000_000)]  # of the macros that a program run used
    ticks: Ticks
    won_at: Ticks | None
    splits: tuple[Ticks, ...]
    hash: Hex

    def __post_init__(self) -> None:
        if (self.won_at or 0) > self.ticks:
            raise ValueError("it is won after its end")


class Damaged(InputError):
    def __init__(self, origin: object, cause: object) -> None:
        super().__init__(f"{origin}: the replay is damaged: {cause!s:.300}")


def encode(summary: Summary, sections: Sequence[bytes]) -> bytes:
    body = b"".join(_LENGTH.pack(len(part)) + part for part in (msgspec.json.encode(summary), *sections))
    return _PREFIX.pack(MAGIC, FORMAT, len(body), zlib.crc32(body)) + body


def is_replay(path: Path) -> bool:
    with files.reading(path) as file:
        return file.read(len(MAGIC)) == MAGIC


def read_summary(path: Path) -> Summary:
    with files.reading(path) as file:
        return _summary(file, path)


def read_sections(path: Path) -> tuple[Summary, list[bytes]]:
    with files.reading(path) as file:
        summary = _summary(file, path)
        sections: list[bytes] = []
        while section := _section(file, path):
            sections.append(section)
            if len(sections) > _MOST_SECTIONS:
                raise Damaged(path, "it has more sections than an hour needs")
        return summary, sections


def inflate(section: bytes, origin: object) -> bytes:
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(section, SECTION_LIMIT)
    except zlib.error as error:
        raise Damaged(origin, error) from None
    if not stream.eof:
        raise Damaged(origin, f"a section is cut, or unpacks past the limit of {SECTION_LIMIT / 1e6:g} MB")
    return content


def decode_json(content: bytes, schema: type[Content], origin: object) -> Content:
    try:
        return msgspec.json.decode(content, type=schema)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Damaged(origin, error) from None


def _summary(file: BinaryIO, path: Path) -> Summary:
    """Checks the whole file, a piece at a time, before believing anything in it."""
    prefix = file.read(_PREFIX.size)
    if not prefix or not MAGIC.startswith(prefix[: len(MAGIC)]):
        raise InputError(f"{path}: {'is not an Elbow Room replay' if prefix else 'is empty, so it is not a replay'}")
    if len(prefix) < _PREFIX.size:
        raise InputError(f"{path}: the replay is cut short: it has only {len(prefix)} bytes")
    _, version, length, checksum = _PREFIX.unpack(prefix)
    if version > FORMAT:
        raise TooNew(path, version, FORMAT)
    size, whole = os.fstat(file.fileno()).st_size, _PREFIX.size + length
    if size > FILE_LIMIT:
        raise InputError(f"{path}: is larger than the limit of {FILE_LIMIT / 1e6:g} MB")
    if size < whole:
        raise InputError(f"{path}: the replay is cut short: it has {size:,} of its {whole:,} bytes")
    found = 0
    while piece := file.read(1 << 16):
        found = zlib.crc32(piece, found)
    if (found, size, version) != (checksum, whole, FORMAT):
        raise Damaged(path, "its checksum does not match its content")
    file.seek(_PREFIX.size)
    return decode_json(_section(file, path), Summary, path)


def _section(file: BinaryIO, path: Path) -> bytes:
    """Empty at the file's end."""
    head = file.read(_LENGTH.size)
    length = int.from_bytes(head, "little")
    content = file.read(min(length, SECTION_LIMIT))
    if head and not 0 < length == len(content):
        raise Damaged(path, "a section is not as long as it claims")
    return content
