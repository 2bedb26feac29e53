"""Elbow Room. `python game.py` starts the game, and `python game.py --help` lists the other commands."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            f"Elbow Room needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}.\n"
            "Install a newer one from https://www.python.org/downloads/ and open a new terminal.\n"
            "Then delete the game's .venv folder, if there is one, and set the game up again."
        )
    from engine.cli import main

    sys.exit(main())
