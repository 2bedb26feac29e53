"""The benchmarks named, or all but those APART, each in its own process: `python -m benchmarks [NAME ...]`."""

import os
import platform
import subprocess
import sys
from importlib.metadata import distributions

NAMES = (
    "blocks",
    "scene",
    "kinematics",
    "imports",
    "game",
    "frames",
    "menus",
    "macro_editor",
    "memory",
    "long_game",
    "replays",
    "lab",
    "editor",
    "planning",
    "autopilot",
    "throws",
    "dailies",
    "matches",
    "scripting",
    "commands",
)
# These run only when named. The first is slow, and the second needs an older MuJoCo than the others do.
APART = "arcade", "environments"
PEERS = "mujoco", "pin", "rapier3d", "robox3d", "roboticstoolbox-python", "virtualmodelcontrol"
PACKAGES = "numba", "numpy", "pygame-ce", *PEERS


def main() -> None:
    names = sys.argv[1:] or NAMES
    if unknown := set(names) - {*NAMES, *APART}:
        sys.exit(f"unknown benchmark {min(unknown)!r}; the choices are: {', '.join(NAMES + APART)}")
    versions = {package.name: package.version for package in distributions()}
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(", ".join(f"{name} {versions.get(name, 'missing')}" for name in PACKAGES), flush=True)
    sys.exit(max([subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode for name in names]))


if __name__ == "__main__":
    main()
