"""The way in from the command line, and how each failure ends. A command's code is imported only when it is chosen."""

import atexit
import errno
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from .commands.grammar import grammar
from .commands.output import BAD_INPUT, BUG, CLOSED_PIPE, INTERRUPTED, NO, complain
from .errors import InputError, Refusal

VERSION = "0.2.0"

_NEGATIVE = re.compile(r"-(\.?\d[\d.,e+-]*|inf|nan)", re.IGNORECASE)


def main(words: Sequence[str] | None = None) -> int:
    """Runs one command and gives its exit status. Nothing ends in a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if words is None else words)
        print(end="", flush=True)  # a closed pipe or a full disk shows itself here, not as Python exits
        return status
    except InputError as error:
        return complain(error, BAD_INPUT)
    except Refusal as refusal:
        return complain(refusal, NO)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        _drop_output()
        if _is_closed_pipe(error):
            return CLOSED_PIPE
        return complain(f"{error.filename or 'the output'}: {error.strerror or error}", BAD_INPUT)
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # Ctrl-C inside a kernel
            return INTERRUPTED
        return complain(_missing_package(error) or _bug_report(error), BUG)


def _run(words: Sequence[str]) -> int:
    # argparse takes -1e3 for an option, but never a word with a space in it.
    words = [f" {word}" if _NEGATIVE.fullmatch(word) else word for word in words]
    try:
        arguments = grammar(VERSION).parse_args(words)
    except SystemExit:  # --help or --version has been printed
        return 0
    module, function = arguments.action.split(".")
    sys.unraisablehook = _stop_on_interrupt
    atexit.register(gc.freeze)  # a last search of numba's objects for garbage would be a fifth of a short command
    return int(getattr(import_module(f".commands.{module}", __package__), function)(arguments) or 0)


def _stop_on_interrupt(unraisable: Any) -> None:
    """Ctrl-C can land in one of the compiler's callbacks, where Python would print it and carry on."""
    if unraisable.exc_type is KeyboardInterrupt:
        os._exit(INTERRUPTED)
    sys.__unraisablehook__(unraisable)


def _drop_output() -> None:
    """What could not be written must not be tried again as Python exits."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to one as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def _missing_package(error: Exception) -> str | None:
    """What to install, if the error comes of a package that is missing or has been overwritten."""
    name = (error.name or "") if isinstance(error, ImportError) else ""
    pip = f"{_as_typed(Path(sys.executable))} -m pip"
    if name.partition(".")[0] == "pygame" or ("pygame" in sys.modules and not hasattr(sys.modules["pygame"], "IS_CE")):
        return (
            "the package pygame-ce is missing or damaged; plain pygame shares its folder, and cannot stand in for it. "
            f"Run `{pip} uninstall -y pygame` and then `{pip} install --force-reinstall pygame-ce`"
        )
    if not isinstance(error, ModuleNotFoundError) or name.startswith(__package__):
        return None
    requirements = Path(__file__).resolve().parent.parent / "requirements.txt"
    wanted = f"-r {_as_typed(requirements)}" if requirements.exists() else "elbow-room"
    return f"the package {name} is missing; install it with: {pip} install {wanted}"


def _as_typed(path: Path) -> str:
    """Short, and quoted only if it must be: PowerShell takes a quoted program for a string."""
    text = str(path)
    with suppress(ValueError, OSError):
        text = f".{os.sep}{path.relative_to(Path.cwd())}"
    return f'"{text}"' if " " in text else text


def _bug_report(error: Exception) -> str:
    message = f"a fault in the game stopped it ({type(error).__name__}: {error!s:.200})"
    with suppress(OSError, ImportError):
        from .files import write_report  # which needs packages that may be what is missing

        message += f"; the details are in {write_report(error)}"
    return message
