"""The command line's grammar, and how each failure ends. A command's code is imported only when it is chosen."""

import argparse
import errno
import glob
import io
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from .commands.output import BAD_INPUT, BUG, CLOSED_PIPE, INTERRUPTED, NO, complain
from .errors import InputError, Refusal

VERSION = "0.1.0"

_NEGATIVE = re.compile(r"-(\.?\d[\d.,e+-]*|inf|nan)", re.IGNORECASE)
_SIDES = 16, 7680  # pixels
_LEVEL = "a shipped level's id, or the path of a level file"
_ARM = "a shipped arm's id, or the path of an arm file"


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
        arguments = _grammar().parse_args(words)
    except SystemExit:  # --help or --version has been printed
        return 0
    module, function = arguments.action.split(".")
    sys.unraisablehook = _stop_on_interrupt
    return int(getattr(import_module(f".commands.{module}", __package__), function)(arguments) or 0)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


class _Files(argparse.Action):
    """A list of files, with `*` and `?` expanded, since the shells of Windows leave that to the program."""

    def __call__(self, parser: Any, arguments: argparse.Namespace, values: Any, option: str | None = None) -> None:
        setattr(arguments, self.dest, [type(value)(name) for value in values for name in _matching(str(value))])


def _matching(word: str) -> list[str]:
    if not {"*", "?"} & set(word.removeprefix("\\\\?\\")) or os.path.lexists(word):
        return [word]
    if names := sorted(glob.glob(word.replace("[", "[[]"))):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        return names
    raise InputError(f"{word}: no file matches")


def _grammar() -> argparse.ArgumentParser:
    parser = _Parser(
        description="Elbow Room: pick, stack and toss with real robot arms. With no command, the game opens.",
        epilog="Units are millimetres, degrees and seconds. Exit status: 0 done, 1 a negative answer, 2 bad input.",
    )
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument(
        "--version", action="version", version=f"Elbow Room {VERSION}, on Python {sys.version.split()[0]}"
    )
    parser.set_defaults(action="window.title")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, action: str, about: str, json: bool = True) -> Callable[..., object]:
        sub = commands.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
        sub.set_defaults(action=action)
        if json:
            sub.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print only JSON")
        return sub.add_argument

    def level(add: Callable[..., object]) -> None:
        add("level", metavar="LEVEL", help=_LEVEL)
        add("--seed", type=_seed, metavar="N", help="what the level's chance comes from (default: its own)")
        add("--arm", metavar="ARM", help=f"play with this arm, and scale the level to suit it: {_ARM}")

    def output(add: Callable[..., object], metavar: str, about: str, required: bool = False) -> None:
        add("-o", "--output", type=Path, metavar=metavar, required=required, help=about)
        add("--force", action="store_true", help="replace the output file if it exists")

    add = command("play", "window.play", "play a level", json=False)
    level(add)

    add = command("edit", "window.edit", "open the level editor", json=False)
    add("level", metavar="LEVEL", nargs="?", help=f"{_LEVEL} (default: a new level)")

    add = command("lab", "window.lab", "open the Lab: a sandbox with instruments", json=False)
    add("arm", metavar="ARM", nargs="?", help=_ARM)

    add = command("watch", "window.watch", "watch a replay", json=False)
    add("replay", metavar="REPLAY", type=Path)

    command("levels", "levels.levels", "list the shipped levels")
    command("records", "records.records", "list your best runs, older ones too")

    command("arcade", "arcade.arcade", "list the games that are played for points")

    add = command("daily", "daily.daily", "write a day's level, which is the same on every computer")
    add("day", metavar="YYYY-MM-DD", type=_day, nargs="?", help="(default: today)")
    output(add, "FILE", "the level file", required=True)

    add = command("run", "runs.run", "play a level by macro with no window, until it is won or all has come to rest")
    level(add)
    add("macro", metavar="MACRO", nargs="?", help="a gesture's id, or the path of a macro file (default: no macro)")
    add("--seconds", type=_seconds, metavar="S", help="simulate exactly this long")
    output(add, "REPLAY", "save the run")

    add = command("solve", "runs.solve", "let the autopilot play a level with no window")
    level(add)
    output(add, "REPLAY", "save the run")

    add = command(
        "prove", "prove.prove", "set levels' medals from a modelled player's runs, and save the best as proof"
    )
    add("levels", metavar="LEVEL", nargs="*", action=_Files, help=f"{_LEVEL} (default: every shipped level)")
    add("--tries", type=_tries, metavar="N", default=6, help="runs by the clean player (default: 6)")
    add("--search", type=_seconds, metavar="S", help="search about this long for quicker routes than the stored ones")
    add("--dry-run", action="store_true", help="print the times, and change no file")
    add("--force", action="store_true", help="replace the medals and the proof of a level of your own")

    add = command("par", "par.par", "set levels' pars from the best known programs, which are kept beside them")
    add("levels", metavar="LEVEL", nargs="*", action=_Files, help=f"{_LEVEL} (default: every shipped level)")
    add("--adopt", type=Path, metavar="MACRO", nargs="+", default=[], help="keep these programs, if they are better")
    add("--search", type=_changes, metavar="N", help="try this many changes to each program")
    add("--dry-run", action="store_true", help="print the measures, and change no file")

    add = command("verify", "runs.verify", "simulate replays again from their commands, and compare")
    add("replays", metavar="REPLAY", type=Path, nargs="+", action=_Files)

    add = command("export", "export.export", "make a picture, an animation or a table from a replay")
    add("replay", metavar="REPLAY", type=Path)
    output(add, "FILE", "a .png, .gif or .csv, or a .toml for its program", required=True)
    add("--at", type=_seconds, metavar="S", help="the moment of a PNG (default: the end), or where a GIF or CSV starts")
    add("--size", type=_size, metavar="WxH", help="in pixels (default: 1280x720 for a PNG, 640x360 for a GIF)")
    add("--rate", type=_number, metavar="HZ", help="a CSV's rows a second (default: one for each stored pose)")

    add = command("timedemo", "window.timedemo", "play a replay in the window as fast as it will go, timing each frame")
    add("replay", metavar="REPLAY", type=Path)
    add("--size", type=_size, metavar="WxH", default=(1280, 720), help="in pixels (default: 1280x720)")

    add = command("check", "check.check", "find the faults in level, macro and arm files, or in a pack's folder")
    add("files", metavar="FILE", type=Path, nargs="+", action=_Files)

    add = command("pack", "packs.pack", "make one file of a level or a folder of levels, with their arms and proofs")
    add("levels", metavar="LEVEL", help=f"{_LEVEL} or of a folder")
    output(add, "FILE", "an .elbowpack", required=True)

    add = command("install", "packs.install", "add a pack's file to your levels")
    add("pack", metavar="FILE", type=Path)

    add = command("import-arm", "import_arm.import_arm", "make an arm file from a URDF, a xacro or a DH table")
    add("file", metavar="FILE", type=Path, help="a .urdf, a .csv, or a .xacro that you trust, since it can run code")
    add("--tip", metavar="LINK", help="the link that the arm ends at (default: the flange of its longest chain)")
    add("--dh", choices=("standard", "modified"), help="a table's convention (default: as the table says, or standard)")
    add("--arg", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="an argument of a xacro")
    output(add, "ARM", "the arm file to write", required=True)

    add = command("fk", "poses.fk", "the pose of an arm's tip at given joint values")
    add("arm", metavar="ARM", help=_ARM)
    add("values", metavar="Q", type=_number, nargs="+", help="degrees, or millimetres for a slide or a soft segment")

    add = command("ik", "poses.ik", "the joint values that put an arm's tip at a point")
    add("arm", metavar="ARM", help=_ARM)
    for axis in "xyz":
        add(axis, metavar=axis.upper(), type=_number, help="millimetres, in the arm's base frame")
    add("--pointing", type=_number, nargs=3, metavar="N", help="the gripper's direction: x, y and z (default: down)")
    add("--rpy", type=_number, nargs=3, metavar="N", help="the tip's roll, pitch and yaw in degrees, as in a URDF")
    add("--rotation", type=_number, nargs=9, metavar="N", help="the tip's rotation matrix by rows, as `fk` gives it")
    return parser


def _number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text.replace("\N{MINUS SIGN}", "-"))):
            return value
    hint = "; write decimals with a point, and part numbers with spaces" if "," in text else ""
    raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a finite number{hint}")


def _seconds(text: str) -> float:
    if not 0 <= (value := _number(text)) <= 3600:
        raise argparse.ArgumentTypeError(f"{value:g} is not from 0 to 3600 seconds, the limit of one hour")
    return value


def _seed(text: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,10}\s*", text) or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def _day(text: str) -> date:
    with suppress(ValueError):
        if parts := re.fullmatch(r"\s*(\d{4})-(\d\d?)-(\d\d?)\s*", text):
            return date(*map(int, parts.groups()))
    raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a date of the form YYYY-MM-DD, such as 2027-03-14")


def _tries(text: str) -> int:
    if not re.fullmatch(r"\s*[1-9]\d?\s*", text):
        raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a whole number from 1 to 99")
    return int(text)


def _setting(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"([^:=]+):?=(.*)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return match[1], match[2]


def _changes(text: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,6}\s*", text):
        raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a whole number from 0 to 999999")
    return int(text)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(_SIDES[0] <= int(side) <= _SIDES[1] for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"{text.strip()!r} is not a size such as 1280x720, with sides of {_SIDES[0]} to {_SIDES[1]} pixels"
        )
    return int(match[1]), int(match[2])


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
