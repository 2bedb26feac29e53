"""`pack` and `install`."""

import os
from argparse import Namespace
from pathlib import Path

from .. import files
from ..play.catalogue import find_level, pack_in
from ..saves import packs
from ..words import counted
from .output import answer, check_output


def pack(arguments: Namespace) -> None:
    check_output(arguments)
    is_folder = os.path.isdir(arguments.levels)  # noqa: PTH112 (it is false for a name that the system refuses)
    chosen = pack_in(Path(arguments.levels)) if is_folder else packs.alone(find_level(arguments.levels))
    content = packs.packed(chosen)
    files.save(arguments.output, content)
    data = {"file": str(arguments.output), "levels": [entry.id for entry in chosen.levels]}
    answer(arguments, data, [f"{arguments.output}: {counted(len(chosen.levels), 'level')}"])


def install(arguments: Namespace) -> None:
    installed = packs.install(arguments.pack)
    data = {"name": installed.name, "folder": str(installed.folder), "levels": [e.id for e in installed.levels]}
    answer(arguments, data, [f"{installed.name}: {counted(len(installed.levels), 'level')}, in {installed.folder}"])
