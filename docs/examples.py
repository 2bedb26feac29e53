"""Makes each example level's replay afresh from its macro: `python -m docs.examples`."""

import sys
from pathlib import Path

from engine import cli

FOLDER = Path(__file__).with_suffix("")


def main() -> int:
    """0 if every macro wins."""
    statuses = []
    for macro in sorted(FOLDER.glob("*.macro")):
        level, replay = macro.with_suffix(".toml"), macro.with_suffix(".replay")
        statuses.append(cli.main(["run", str(level), str(macro), "-o", str(replay), "--force"]))
    return max(statuses)


if __name__ == "__main__":
    sys.exit(main())
