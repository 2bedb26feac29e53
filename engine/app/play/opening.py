"""The ways into a level: its file says which screen plays it."""

from ...errors import InputError
from ...play.catalogue import Entry, entry_for
from ...play.level import build_level
from ...play.warm_up import needs_toys
from ...saves.replays.replay import Replay
from ..editing.file_watcher import FileWatcher
from ..live.live_run import LiveRun
from ..shell.loading import once_ready
from ..shell.screen import Screen, Shell
from ..shell.warming import Stage
from ..widgets import Ui, style
from .playtest import PlaytestEntry
from .rivals import Marathon, Rival
from .screen import PlayScreen


def level_screen(app: Shell, entry: Entry, marathon: Marathon | None = None, rival: Rival | None = None) -> Screen:
    """The level, or else what is wrong with it."""
    try:
        if entry.source.file.game and entry.source.file.players == 1:
            return app.make("game", entry, rival)
        level = entry.level if isinstance(entry, PlaytestEntry) else build_level(entry.source, str(entry.path))
        if level.file.players == 2:
            return app.make("two players", entry, marathon, rival)
        stage = Stage.TOYS if needs_toys(level) else Stage.PLAY
        if level.file.puzzle:
            return once_ready(app, stage, lambda: app.make("puzzle", entry, level, rival))
        return once_ready(app, stage, lambda: PlayScreen(app, entry, LiveRun(app, level), marathon, rival))
    except InputError as error:
        return BrokenLevelScreen(app, entry, str(error))


def race_screen(app: Shell, replay: Replay, name: str = "Replay") -> Screen:
    """The replay's level, with the replay as its ghost. If a level is open, that one starts again."""
    rival = Rival(name, replay)
    if playing := next((screen for screen in app.screens if isinstance(screen, PlayScreen)), None):
        playing.race(rival)
        return app.screen  # a game starts again in a new one, on the replay's seed
    return level_screen(app, entry_for(replay.source), rival=rival)


class BrokenLevelScreen(Screen):
    """What is wrong with a level file. It gives way to the level as soon as that is mended and saved."""

    def __init__(self, app: Shell, entry: Entry, error: str) -> None:
        super().__init__(app)
        self.entry, self.error, self._watcher = entry, error, FileWatcher.of_level(entry)

    def update(self, seconds: float) -> None:
        if self._watcher.saved(seconds):
            self._try_again()

    def draw(self, ui: Ui) -> None:
        body = self.page("This level has a fault", width=860)
        card = body.cut_top(min(ui.height(self.error, body.w - 48) + 50, body.h - 100))
        ui.box(card, style.RAISED)
        ui.box(card, style.BAD, line=2)
        ui.paragraph(card.inset(24), self.error)
        ui.text(body.cut_top(36), "Mend the file and save it, and the level opens by itself.", colour=style.MUTED)
        again, back = body.cut_top(style.ROW).cut_left(400).columns(2)
        if ui.button(again, "Try again"):
            self._try_again()
        if ui.button(back, "Back"):
            self.back()

    def _try_again(self) -> None:
        self.app.replace(level_screen(self.app, self.entry.afresh()))
