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
from ...arms.outfits import NO_OUTFIT, Outfit
from ...errors import InputError
from ...play.level_tables import Medals
from ...play.measures import Measures
from ...play.medals import Medal, medal
from ...sim.clock import ticks
from ...tables import TooNew

MAGIC = b"ELBOW REPLAY"
FORMAT = 2
MOST_TICKS = ticks(10 * 3600)
FILE_LIMIT = 100_000_000  # bytes
UNPACKED_LIMIT = 250_000_000  # bytes, of all sections together; they are only ever unpacked one at a time
SECTION_LIMIT = 8_000_000  # bytes, unpacked

_PREFIX = struct.Struct("<12sIII")  # magic, format, and the length and CRC-32 of all that follows
_LENGTH = struct.Struct("<I")
_MOST_SECTIONS = 40_000  # a page of commands and a chunk for each two seconds, and some to spare

Way = Literal["driven", "program", "pair"]
Ticks = Annotated[int, Meta(ge=0, le=2**40)]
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
    programs: Annotated[int, Meta(ge=0)] = 0  # how many of those macros it holds
    ticks: Annotated[int, Meta(ge=0, le=MOST_TICKS)]
    won_at: Ticks | None
    failed: Annotated[str, Meta(max_length=1000)] | None = None  # why
    failed_at: Ticks | None = None
    score: int | None = None
    cases: Annotated[int, Meta(ge=0, le=1000)] = 0  # of a puzzle, that its program won in a row
    travel: Annotated[int, Meta(ge=0, le=2**40)] | None = None  # degrees, if it won them all
    medal: Medal | None = None  # by the times that the level had then
    cut: bool = False  # the run outlasted the replay, so its result lies beyond `ticks`
    outfit: Outfit = NO_OUTFIT
    splits: tuple[Ticks, ...]
    hash: Hex

    @property
    def measures(self) -> Measures | None:
        """Of a program that solved a puzzle."""
        return None if self.travel is None or self.won_at is None else Measures(self.won_at, self.steps, self.travel)

    def __post_init__(self) -> None:
        if (self.won_at or 0) > self.ticks and not self.cut:
            raise ValueError("it is won after its end")


class _MedalTimes(msgspec.Struct):
    medals: Medals | None = None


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
        return _summary(file, path)[1]


def read_sections(path: Path) -> tuple[int, Summary, list[bytes]]:
    """The format, the summary, and the sections after it."""
    with files.reading(path) as file:
        version, summary = _summary(file, path)
        sections: list[bytes] = []
        while section := _section(file, path):
            sections.append(section)
            if len(sections) > _MOST_SECTIONS:
                raise Damaged(path, "it has more sections than the longest run needs")
        return version, summary, sections


def inflate(section: bytes, origin: object) -> bytes:
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(section, SECTION_LIMIT)
    except zlib.error as error:
        raise Damaged(origin, error) from None
    if not stream.eof:
        raise Damaged(origin, f"a section is cut, or unpacks past the limit of {SECTION_LIMIT / 1e6:g} MB")
    return content


def _decode_json(content: bytes, schema: type[Content], origin: object) -> Content:
    try:
        return msgspec.json.decode(content, type=schema)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Damaged(origin, error) from None


def _summary(file: BinaryIO, path: Path) -> tuple[int, Summary]:
    """The format and the summary. It checks the whole file, a piece at a time, before believing anything in it."""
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
    if (found, size) != (checksum, whole) or not version:
        raise Damaged(path, "its checksum does not match its content")
    file.seek(_PREFIX.size)
    summary, place = _decode_json(_section(file, path), Summary, path), file.tell()
    if version == 1 and summary.won_at is not None:  # it names no medal, but its level has the times
        level, _ = _decode_json(inflate(_section(file, path), path), tuple[_MedalTimes, msgspec.Raw], path)
        summary = msgspec.structs.replace(summary, medal=medal(level.medals, summary.won_at))
        file.seek(place)
    return version, summary


def _section(file: BinaryIO, path: Path) -> bytes:
    """Empty at the file's end."""
    head = file.read(_LENGTH.size)
    length = int.from_bytes(head, "little")
    content = file.read(min(length, SECTION_LIMIT))
    if head and not 0 < length == len(content):
        raise Damaged(path, "a section is not as long as it claims")
    return content
