"""The commands that open the window. Each first refuses bad input, which needs no display and no kernels."""

from argparse import Namespace
from types import ModuleType

from ..arms.arm_file import read_arm
from ..errors import InputError
from ..play.catalogue import find_level
from ..play.variants import Variant
from ..saves.replays.replay_file import read_summary
from .output import answer


def title(arguments: Namespace) -> None:
    _launcher().title()


def play(arguments: Namespace) -> None:
    entry = find_level(arguments.level)
    if entry.error:
        raise InputError(entry.error)
    _launcher().play(entry.varied(Variant(arguments.seed, arguments.arm)))


def edit(arguments: Namespace) -> None:
    entry = None if arguments.level is None else find_level(arguments.level)
    if entry and entry.error:
        raise InputError(entry.error)
    _launcher().edit(entry and entry.path)


def lab(arguments: Namespace) -> None:
    if arguments.arm is not None:
        read_arm(arguments.arm)
    _launcher().lab(arguments.arm)


def watch(arguments: Namespace) -> None:
    read_summary(arguments.replay)
    _launcher().watch(arguments.replay)


def timedemo(arguments: Namespace) -> None:
    read_summary(arguments.replay)
    result = _launcher().timedemo(arguments.replay, arguments.size)
    times = [(part, result[f"{part}_ms"]) for part in ("frame", "scene")]
    lines = [f"{part}: median {ms['median']:.2f} ms, 99th percentile {ms['p99']:.2f} ms" for part, ms in times]
    answer(arguments, result, [f"{result['frames']} frames", *lines])


def _launcher() -> ModuleType:
    from ..app import launch

    return launch
