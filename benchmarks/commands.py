"""The CPU time of each command that needs no window, from its start to its exit, on small inputs and large ones."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from engine.play.catalogue import shipped_levels

from .game import GAME, shower
from .timing import duration, print_table

PACK_LEVELS = 200

# Run in order in one folder, which begins with `levels`, `robots`, `pack` and `shower.toml`.
COMMANDS = (
    "--help",
    "levels",
    "records",
    "arcade",
    "fk six-axis 0 0 0 0 0 0",
    "ik six-axis 400 0 300",
    "import-arm robots/ur5.csv -o ur5.toml --force",
    "import-arm robots/hobby.urdf -o hobby.toml --force",
    "solve first-lift",
    "solve first-lift --arm ur5.toml",
    "solve curtain-call",
    "run shower.toml --seconds 5",
    "run pallet levels/factory/pallet.steps.macro",
    "par pallet --dry-run",
    "daily 2031-03-07 -o day.toml --force",
    "check levels/finals/curtain-call.toml",
    "check shower.toml",
    "check pack",
    "pack pack -o levels.elbowpack --force",
    "install levels.elbowpack",
    "verify levels/finals/curtain-call.replay",
    "solve rush-hour -o long.replay --force",
    "verify long.replay",
    "export long.replay -o run.png --force",
    "export long.replay -o run.csv --force",
    "export levels/arcade/rush-hour.replay -o run.csv --rate 1000 --force",
)


def fill(folder: Path) -> None:
    """The pack has the shipped levels over and over, with their proofs."""
    shutil.copytree(GAME.parent / "levels", folder / "levels")
    shutil.copytree(GAME.parent / "tests/fixtures/robots", folder / "robots")
    shower(folder, 500)
    (folder / "pack").mkdir()
    for number, entry in zip(range(PACK_LEVELS), cycle(shipped_levels())):
        for path in filter(Path.exists, (entry.path, entry.proof)):
            shutil.copy(path, folder / "pack" / f"{number}{path.suffix}")


def seconds_of(line: str, folder: Path) -> float:
    """With a player's folder that is new."""
    with tempfile.TemporaryDirectory() as home:
        before, environment = os.times(), os.environ | {"ELBOW_ROOM_HOME": home}
        command = [sys.executable, GAME, *line.split()]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, env=environment)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def rows(folder: Path) -> Iterator[tuple[str, str]]:
    """The better of two runs, since the first may compile."""
    for line in COMMANDS:
        yield f"`{line}`", duration(min(seconds_of(line, folder) for _ in range(2)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        print_table("Commands", ("Command", "CPU time"), rows(Path(folder)))


if __name__ == "__main__":
    main()
