"""Keeping a run: as a replay at once, or as a GIF or a CSV file behind a progress bar."""

from time import perf_counter
from typing import TYPE_CHECKING

from ... import files, paths
from ...errors import InputError
from ...play.library import replays_folder, save_replay
from ...play.medals import clock_text
from ...play.replay import Replay
from ...view.export import export
from ..input import Shortcut
from ..kit import Ui, style
from ..screen import FULL_RATE, Screen

if TYPE_CHECKING:
    from ..loop import App

_SLICE = 0.03  # seconds of work between pictures


def keep_replay(app: "App", replay: Replay) -> None:
    try:
        app.toast(f"Saved {save_replay(replay, _file_name(replay))}")
    except OSError as error:
        raise InputError(f"{replays_folder()}: cannot be written: {files.reason(error)}") from None


class ExportScreen(Screen):
    def __init__(self, app: "App", replay: Replay, suffix: str) -> None:
        super().__init__(app)
        self.pace = FULL_RATE
        self.path = files.free_path(paths.home() / "exports", _file_name(replay), suffix)
        self._work = export(replay, self.path)
        self._share = 0.0

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART:
            self.back()
            self.app.screen.shortcut(which)

    def close(self) -> None:
        self._work.close()

    def update(self, seconds: float) -> None:
        until = perf_counter() + _SLICE
        try:
            while perf_counter() < until:
                self._share = next(self._work)
        except StopIteration:
            self.back()
            self.app.toast(f"Saved {self.path}")
        except (OSError, InputError) as error:
            self.back()
            words = f"{self.path}: cannot be written: {files.reason(error)}" if isinstance(error, OSError) else error
            raise InputError(words) from None

    def draw(self, ui: Ui) -> None:
        ui.backdrop()
        card = ui.panel(ui.area.centred(520, 216), style.SHEET, 24)
        ui.text(card.cut_top(32, 2), f"Making the {self.path.suffix[1:].upper()}", 24, bold=True)
        line = card.cut_top(28, 16)
        ui.text(line.cut_right(50), f"{self._share:.0%}", align="right")
        ui.text(line, self.path.name, colour=style.MUTED)
        ui.progress(card.cut_top(10), self._share)
        if ui.button(card.cut_bottom(style.ROW), "Cancel"):
            self.back()


def _file_name(replay: Replay) -> str:
    summary = replay.summary
    return f"{summary.name} {clock_text(summary.won_at).replace(':', 'm')}" if summary.won_at else summary.name
