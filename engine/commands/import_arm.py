"""`import-arm`."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from .. import files
from ..arms.importing import import_robot, read_robot
from ..arms.importing.urdf import expand_xacro
from ..errors import InputError
from ..words import counted
from .output import answer, check_output


def import_arm(arguments: Namespace) -> None:
    check_output(arguments)
    source, path = arguments.file, arguments.output
    if files.same(source, path):
        raise InputError(f"{path}: is the file to import; give -o another name")
    if source.suffix.lower() == ".xacro":
        with redirect_stdout(sys.stderr):  # a xacro may print
            robot = expand_xacro(source, dict(arguments.arg))
    else:
        robot = read_robot(source, arguments.dh and arguments.dh == "modified")
    file, text, root, tip, notes = import_robot(robot, arguments.tip)
    files.save(path, text.encode())
    labels = [joint.label for joint in file.joint]
    data = {"file": str(path), "name": file.name, "root": root, "tip": tip, "joints": labels, "notes": notes}
    wrote = f"Wrote {path}: {file.name}, with {counted(len(labels), 'joint')} from {root} to {tip}."
    answer(arguments, data, [wrote, *notes, f"Try it with `lab {path}`, or `play first-lift --arm {path}`."])
