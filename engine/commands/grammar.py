"""The commands and their arguments. Each names its code as `module.function`, so listing them imports none."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from ..errors import InputError
from .values import Files, day, number, seconds, setting, size, whole

_LEVEL = "a shipped level's id, or the path of a level file"
_ARM = "a shipped arm's id, or the path of an arm file"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def grammar(version: str) -> argparse.ArgumentParser:
    parser = _Parser(
        description="Elbow Room: pick, stack and toss with real robot arms. With no command, the game opens.",
        epilog="Units are millimetres, degrees and seconds. Exit status: 0 done, 1 a negative answer, 2 bad input.",
    )
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument(
        "--version", action="version", version=f"Elbow Room {version}, on Python {sys.version.split()[0]}"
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
        add(
            "--seed",
            type=whole(0, 2**32 - 1),
            metavar="N",
            help="what the level's chance comes from (default: its own)",
        )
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
    add("day", metavar="YYYY-MM-DD", type=day, nargs="?", help="(default: today)")
    output(add, "FILE", "the level file", required=True)

    add = command("run", "runs.run", "play a level by macro with no window, until it is won or all has come to rest")
    level(add)
    add("macro", metavar="MACRO", nargs="?", help="a gesture's id, or the path of a macro file (default: no macro)")
    add("--seconds", type=seconds, metavar="S", help="simulate exactly this long")
    output(add, "REPLAY", "save the run")

    add = command("solve", "runs.solve", "let the autopilot play a level with no window")
    level(add)
    output(add, "REPLAY", "save the run")

    add = command(
        "prove", "prove.prove", "set levels' medals from a modelled player's runs, and save the best as proof"
    )
    add("levels", metavar="LEVEL", nargs="*", action=Files, help=f"{_LEVEL} (default: every shipped level)")
    add("--tries", type=whole(1, 99), metavar="N", default=6, help="runs by the clean player (default: 6)")
    add("--search", type=seconds, metavar="S", help="search about this long for quicker routes than the stored ones")
    add("--dry-run", action="store_true", help="print the times, and change no file")
    add("--force", action="store_true", help="replace the medals and the proof of a level of your own")

    add = command("par", "par.par", "set levels' pars from the best known programs, which are kept beside them")
    add("levels", metavar="LEVEL", nargs="*", action=Files, help=f"{_LEVEL} (default: every shipped level)")
    add("--adopt", type=Path, metavar="MACRO", nargs="+", action="extend", default=[], help="keep these, if better")
    add("--search", type=whole(0, 999_999), metavar="N", help="try this many changes to each program")
    add("--dry-run", action="store_true", help="print the measures, and change no file")

    add = command("verify", "runs.verify", "simulate replays again from their commands, and compare")
    add("replays", metavar="REPLAY", type=Path, nargs="+", action=Files)

    add = command("export", "export.export", "make a picture, an animation or a table from a replay")
    add("replay", metavar="REPLAY", type=Path)
    output(add, "FILE", "a .png, .gif or .csv, or a .toml for its program", required=True)
    add("--at", type=seconds, metavar="S", help="the moment of a PNG (default: the end), or where a GIF or CSV starts")
    add("--size", type=size, metavar="WxH", help="in pixels (default: 1280x720 for a PNG, 640x360 for a GIF)")
    add("--rate", type=number, metavar="HZ", help="a CSV's rows a second (default: one for each stored pose)")

    add = command("timedemo", "window.timedemo", "play a replay in the window as fast as it will go, timing each frame")
    add("replay", metavar="REPLAY", type=Path)
    add("--size", type=size, metavar="WxH", default=(1280, 720), help="in pixels (default: 1280x720)")

    add = command("check", "check.check", "find the faults in level, macro and arm files, or in a pack's folder")
    add("files", metavar="FILE", type=Path, nargs="+", action=Files)

    add = command("pack", "packs.pack", "make one file of a level or a folder of levels, with their arms and proofs")
    add("levels", metavar="LEVEL", help=f"{_LEVEL} or of a folder")
    output(add, "FILE", "an .elbowpack", required=True)

    add = command("install", "packs.install", "add a pack's file to your levels")
    add("pack", metavar="FILE", type=Path)

    add = command("import-arm", "import_arm.import_arm", "make an arm file from a URDF, a xacro or a DH table")
    add("file", metavar="FILE", type=Path, help="a .urdf, a .csv, or a .xacro that you trust, since it can run code")
    add("--tip", metavar="LINK", help="the link that the arm ends at (default: the flange of its longest chain)")
    add("--dh", choices=("standard", "modified"), help="a table's convention (default: as the table says, or standard)")
    add("--arg", type=setting, action="append", default=[], metavar="NAME=VALUE", help="an argument of a xacro")
    output(add, "ARM", "the arm file to write", required=True)

    add = command("fk", "poses.fk", "the pose of an arm's tip at given joint values")
    add("arm", metavar="ARM", help=_ARM)
    add("values", metavar="Q", type=number, nargs="+", help="degrees, or millimetres for a slide or a soft segment")

    add = command("ik", "poses.ik", "the joint values that put an arm's tip at a point")
    add("arm", metavar="ARM", help=_ARM)
    for axis in "xyz":
        add(axis, metavar=axis.upper(), type=number, help="millimetres, in the arm's base frame")
    add("--pointing", type=number, nargs=3, metavar="N", help="the gripper's direction: x, y and z (default: down)")
    add("--rpy", type=number, nargs=3, metavar="N", help="the tip's roll, pitch and yaw in degrees, as in a URDF")
    add("--rotation", type=number, nargs=9, metavar="N", help="the tip's rotation matrix by rows, as `fk` gives it")
    return parser
