"""Running a part of the engine in a process of its own."""

import os
import subprocess
import sys

from .jit import HANDED_DOWN, install_folder


def start_python(*arguments: str, quiet: bool = True) -> subprocess.Popen[bytes]:
    """With pipes to and from it. A `quiet` one shows no errors, and on Windows opens no console."""
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        # It must find this very package, and use this process's cache even where that is a temporary folder.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), HANDED_DOWN: str(install_folder())},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) if quiet else 0,
    )
