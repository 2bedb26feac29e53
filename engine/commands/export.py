"""`export`."""

from argparse import Namespace
from contextlib import closing

from ..files import writing
from ..saves.replays.replay import read_replay
from ..view import export as exporter
from .output import answer, check_output, show_progress


def export(arguments: Namespace) -> None:
    check_output(arguments)
    replay, path = read_replay(arguments.replay), arguments.output
    with (
        writing(path),
        closing(exporter.export(replay, path, arguments.at, arguments.size, arguments.rate)) as progress,
    ):
        show_progress(progress)
    size = path.stat().st_size
    answer(arguments, {"file": str(path), "bytes": size}, [f"Wrote {path} ({size / 1000:,.0f} kB)"])
