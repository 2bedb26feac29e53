"""A pack as one file, which is a zip. It may be a stranger's, so nothing that it says of itself is trusted."""

import io
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .. import files
from ..errors import InputError
from ..play.pack_file import ARMS_FOLDER, PACK_FILE, is_pack_name
from ..words import fold

MOST_BYTES, MOST_FILES = 50_000_000, 2000  # unpacked
COMPANIONS = ".replay", ".macro", ".route"  # the suffixes of the files that go with a level

_SUFFIXES = ".toml", ".toml.txt", *COMPANIONS  # any other file is left out
_START, _ENTRY = b"PK\x03\x04", b"PK\x01\x02"  # how a zip begins, and how each entry of its directory does
_BOUNDED = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED  # zipfile expands the other methods with no limit
_DAMAGE = zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, OverflowError, RuntimeError, ValueError


def is_archive(path: Path) -> bool:
    with files.reading(path) as file:
        return file.read(len(_START)) == _START


def zipped(members: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes. Raises InputError if `unzipped` would refuse them for their size."""
    _check_totals(len(members), sum(map(len, members.values())))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(path: Path) -> dict[str, bytes]:
    """Each file by its place in the pack, which is safe to write on any system. Raises InputError."""
    content = files.read_bytes(path, MOST_BYTES)
    try:
        _check_totals(content.count(_ENTRY), 0)  # before zipfile spends time on each
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = archive.infolist()
            _check_totals(len(entries), sum(entry.file_size for entry in entries))
            return {name: _read(archive, entry) for name, entry in _by_place(entries).items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise InputError(f"{path}: is not a pack, or is damaged: {error!s:.200}") from None


def _check_totals(count: int, size: int) -> None:
    if count > MOST_FILES:
        raise InputError(f"it holds {count:,} files, and a pack's limit is {MOST_FILES:,}")
    if size > MOST_BYTES:
        raise InputError(f"it unpacks to {size / 1e6:,.1f} MB, and a pack's limit is {MOST_BYTES / 1e6:g} MB")


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """No more is expanded than it claims to hold; if it holds more, its checksum then fails."""
    if entry.compress_type not in _BOUNDED:
        raise InputError(f"{entry.filename!r:.200} is compressed in a way that packs do not use")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS and `zip` write a name in UTF-8 without saying so, and zipfile then takes it for code page 437."""
    with suppress(UnicodeError):
        return entry.orig_filename.encode("cp437").decode()
    return entry.orig_filename


def _parts(entry: zipfile.ZipInfo) -> list[str]:
    name = unicodedata.normalize("NFC", _name(entry)).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or ".." in parts or ":" in name:
        raise InputError(f"{name!r:.200} leads outside the pack")
    if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        raise InputError(f"{name!r:.200} is a link, or some other special file")
    return parts


def _by_place(entries: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Without what file managers add when they zip a folder: hidden files, and the folder itself."""
    named = [(_parts(entry), entry) for entry in entries]
    named = [(parts, entry) for parts, entry in named if entry.filename.lower().endswith(_SUFFIXES)]
    named = [(parts, entry) for parts, entry in named if not any(part.startswith(".") for part in parts)]
    wrapped = all(len(parts) > 1 for parts, _ in named) and len({parts[0] for parts, _ in named}) == 1
    places: dict[str, zipfile.ZipInfo] = {}
    seen = set()
    for (*folders, name), entry in named:
        place = "/".join((*folders[wrapped:], name))
        place = PACK_FILE if is_pack_name(place) else place
        if [folder.lower() for folder in folders[wrapped:]] not in ([], [ARMS_FOLDER]):
            raise InputError(f"{place!r:.200} is in a folder, and a pack has only one, `{ARMS_FOLDER}`")
        if not _is_portable(name):
            raise InputError(f"{place!r:.200} is a name that some systems refuse")
        if fold(place) in seen:
            raise InputError(f"two files are called {place!r:.200}, but for their letter case")
        seen.add(fold(place))
        places[place] = entry
    return places


def _is_portable(name: str) -> bool:
    """Whether Linux, macOS and Windows all take it for an ordinary file's name."""
    stem, _, suffixes = name.partition(".")
    return files.safe_name(stem) == stem.rstrip() and files.safe_name(suffixes) == suffixes.lstrip(". -")
