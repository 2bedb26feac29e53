"""Keeping a run: as a replay at once, or as a GIF, a CSV file or its program behind a progress bar."""

from collections.abc import Generator

from ... import files, paths
from ...play.medals import clock_text
from ...saves.replays.library import save_replay
from ...saves.replays.replay import Replay
from ...view.export import export
from ..shell.progress import ProgressScreen
from ..shell.screen import Shell


def keep_replay(app: Shell, replay: Replay) -> None:
    name = _file_name(replay)
    app.storage.write(replay, f"your replay {name}", lambda: app.toast(f"Saved {save_replay(replay, name)}"))


def export_replay(app: Shell, replay: Replay, suffix: str) -> None:
    path = files.free_path(paths.home() / "exports", _file_name(replay), suffix)

    def work() -> Generator[float, None, None]:
        with files.writing(path):
            yield from export(replay, path)

    title = f"Making the {suffix[1:].upper()}"
    app.push(ProgressScreen(app, title, path.name, work(), lambda _: app.toast(f"Saved {path}")))


def _file_name(replay: Replay) -> str:
    summary = replay.summary
    if summary.score is not None:
        return f"{summary.name} {summary.score}"
    return f"{summary.name} {clock_text(summary.won_at).replace(':', 'm')}" if summary.won_at else summary.name
