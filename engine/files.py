"""Reading files within a limit, and writing them so that a failure loses nothing."""

import hashlib
import os
import re
import stat
import sys
import time
import traceback
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path
from typing import BinaryIO, TypeVar

from . import paths
from .errors import InputError
from .words import fold

if sys.platform != "win32":
    import fcntl

TOML_LIMIT = 5_000_000  # bytes

_NAME_BYTES = 120
PARTIAL = ".writing-"  # the name of a file that is being written begins so, and ends in 12 hex digits
_MARKER = ".busy-"
_BUSY_PAUSES = 0.01, 0.04, 0.15  # seconds, for a virus scanner or another copy of the game to let go of a file
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)

Result = TypeVar("Result")


class Unreadable(InputError):
    """The system would not hand a file over. Its content may be sound."""


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, this is false for a name that the system refuses, such as a very long one."""
    return os.path.exists(path)  # noqa: PTH110


def same(one: Path, other: Path) -> bool:
    return exists(one) and exists(other) and one.samefile(other)


def reason(error: Exception) -> str:
    """The system's words for a failure, without its number."""
    return getattr(error, "strerror", None) or str(error)


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe or a device might never answer
            raise ValueError("it is not an ordinary file")
        with _when_free(lambda: path.open("rb")) as file:
            yield file
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise Unreadable(f"{path}: cannot be read: {reason(error)}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with reading(path) as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit / 1e6:g} MB")
    return content


def read_text(path: Path) -> str:
    return plain_text(read_verbatim(path))


def read_verbatim(path: Path) -> str:
    """With any byte order mark, and its own line endings."""
    try:
        return read_bytes(path, TOML_LIMIT).decode()
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None


def plain_text(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, content: bytes) -> Path:
    """Afterwards `path` holds either all of `content` or all that it held before. Raises OSError."""
    with replacing(path) as file:
        file.write(content)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, and is dropped if anything goes wrong."""
    target = Path(os.path.realpath(path))  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    with _writing_as(os.urandom(6).hex(), target) as file:
        yield file


def write_new(folder: Path, text: str, suffix: str, content: bytes) -> Path:
    """Saves under a name made from the user's text, and never over another file. Raises OSError."""
    folder.mkdir(parents=True, exist_ok=True)
    names = _free_paths(folder, safe_name(text), suffix)
    while True:
        path = next(names)
        # Of two copies of the game that want one name, only one can hold its partial file.
        with suppress(FileExistsError):
            with _writing_as(hashlib.sha256(fold(path.name).encode()).hexdigest()[:12], path) as file:
                if os.path.lexists(path):
                    raise FileExistsError(path)
                file.write(content)
            return path


def write_report(error: Exception) -> Path:
    """Saves the details of a fault in the game itself. Raises OSError."""
    details = "".join(traceback.format_exception(error)).encode(errors="backslashreplace")
    return write_new(paths.home() / "errors", "error", ".txt", details)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Puts a failure to write into words for the user."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {reason(error)}") from None


def save(path: Path, content: bytes) -> None:
    """To a path that the user gave. Raises InputError."""
    with writing(path):
        write_atomically(path, content)


def set_aside(path: Path) -> Path:
    """Renames a damaged file, so that nothing reads it again or writes over it. Raises OSError."""
    return path.rename(next(_free_paths(path.parent, path.name, ".damaged")))


def free_path(folder: Path, text: str, suffix: str) -> Path:
    """A path, named after the user's text, where there is no file yet."""
    return next(_free_paths(folder, safe_name(text), suffix))


def safe_name(text: str) -> str:
    """The user's text as a file name that Linux, macOS and Windows all accept. Accents and scripts are kept."""
    letters = (c if c.isprintable() and c not in '<>:"/\\|?*' else " " for c in unicodedata.normalize("NFC", text))
    name = " ".join("".join(letters).split()).lstrip(". -").encode()[:_NAME_BYTES].decode(errors="ignore").rstrip(". ")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "untitled"


def listing(folder: Path, pattern: str) -> list[Path]:
    """What matches in a folder and below it, in any letter case, leaving out what is hidden or cannot be read."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if name[0] != "." and fnmatchcase(name.lower(), pattern)]
    return found


def toml_files(folder: Path) -> list[Path]:
    """In order of name. They include `mine.toml.txt`, which is how Notepad and TextEdit save `mine.toml`."""
    return sorted([*listing(folder, "*.toml"), *listing(folder, "*.toml.txt")], key=lambda path: fold(str(path)))


def stem(path: Path) -> str:
    """A file's name without its suffix, taking `.toml.txt` as one."""
    return Path(path.stem).stem if path.name.lower().endswith(".toml.txt") else path.stem


def newest_first(found: Iterable[Path]) -> list[Path]:
    def age(path: Path) -> tuple[float, Path]:
        try:
            return -path.stat().st_mtime, path
        except OSError:
            return 0.0, path

    return sorted(found, key=age)


def tidy_tree(top: Path) -> None:
    """Removes the partial files that kills have left in one of the game's own folders, and below it."""
    for parent, _, names in os.walk(top):
        if any(name.startswith(PARTIAL) for name in names):
            _tidy(Path(parent), "*")


def _tidy(folder: Path, ending: str = "[0-9a-f]" * 12) -> None:
    with suppress(OSError):
        if partials := list(folder.glob(PARTIAL + ending)):  # first: Windows' lock shows only who is writing now
            with _locking(folder, alone=True):
                for partial in partials:
                    partial.unlink(missing_ok=True)


@contextmanager
def _locking(folder: Path, alone: bool) -> Iterator[None]:
    """Writers share a folder's lock, and tidying needs it alone.

    Windows cannot lock a folder. There each writer holds a marker file, which the system removes even after a kill.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
            fcntl.flock(handle, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB * alone)
        elif not alone:
            marker = folder / (_MARKER + os.urandom(6).hex())
            stack.callback(os.close, os.open(marker, os.O_CREAT | os.O_WRONLY | os.O_TEMPORARY))
        elif any(folder.glob(_MARKER + "*")):
            raise BlockingIOError
        yield


def _free_paths(folder: Path, name: str, suffix: str) -> Iterator[Path]:
    numbered = (folder / (f"{name} {number}{suffix}" if number > 1 else name + suffix) for number in count(1))
    return (path for path in numbered if not os.path.lexists(path))


@contextmanager
def _writing_as(digits: str, path: Path) -> Iterator[BinaryIO]:
    """Writes a hidden partial file, which must be new, and then renames it to `path`."""
    partial = path.parent / (PARTIAL + digits)
    _tidy(path.parent)
    with ExitStack() as stack:
        with suppress(OSError):  # where there are no locks, nothing is tidied either
            stack.enter_context(_locking(path.parent, alone=False))
        file = partial.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # a private file stays private
                partial.chmod(path.stat().st_mode)
            _when_free(lambda: partial.replace(path))
        except BaseException:
            with suppress(OSError):
                partial.unlink()
            raise


def _when_free(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file that is being read, or to read one that is being renamed. That soon passes."""
    for pause in _BUSY_PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()
