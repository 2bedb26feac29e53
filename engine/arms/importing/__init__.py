"""Arm files made from other descriptions of a robot: URDF, xacro, and tables of Denavit-Hartenberg parameters."""

from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...tables import convert, parse_table
from ..arm_file import ArmFile
from .chain import Ambiguous, find_chain
from .dh import read_dh
from .fitting import fitted
from .robot import Robot
from .stance import set_up
from .urdf import read_urdf
from .writing import as_text

__all__ = ["Ambiguous", "Imported", "import_robot", "read_robot"]

TABLES = ".csv", ".tsv", ".txt"
SUFFIXES = ".urdf", ".xml", ".xacro", *TABLES


class Imported(NamedTuple):
    file: ArmFile
    text: str  # of the arm file
    root: str  # `fk` gives the pose of the link `tip` in this link's frame
    tip: str
    notes: list[str]  # what was assumed, and what may disappoint


def read_robot(path: Path, modified: bool | None = None) -> Robot:
    """A URDF or a DH table. This never runs code, so it refuses a xacro. Raises InputError."""
    if path.suffix.lower() in TABLES:
        return read_dh(path, modified)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: expected a URDF (.urdf), a xacro (.xacro) or a DH table saved as CSV (.csv)")
    return read_urdf(path)


def import_robot(robot: Robot, tip: str | None = None) -> Imported:
    """The arm that ends at the link `tip`, ready to play. Raises InputError, which is Ambiguous if it needs a `tip`."""
    chain, notes = find_chain(robot, tip), list(robot.notes)
    try:
        file = set_up(fitted(robot, chain, notes), notes)
    except ValueError as error:
        raise InputError(f"{robot.source}: {error}") from None
    text, source = as_text(file, robot, chain.tip), f"{robot.source}: cannot be made an arm"
    convert(parse_table(text, source), ArmFile, source)  # a number may be past an arm file's limits
    return Imported(file, text, robot.root, chain.tip, notes)
