"""Elbow Room. `python game.py` starts the game, and `python game.py --help` lists the other commands."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Elbow Room needs Python 3.11 or newer.")
    from engine.cli import main

    sys.exit(main())
