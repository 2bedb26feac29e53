"""A level against the clock, played by a pair."""

from ...play.catalogue import Entry
from ...sim.snapshot import Snapshot
from ..input import Shortcut
from ..play.playtest import PlaytestEntry
from ..play.rivals import Marathon, Rival
from ..play.screen import PlayScreen
from ..shell.screen import Screen, Shell
from ..widgets import Area, Ui
from .hud import SeatsHud
from .run import PairRun


class PairScreen(PlayScreen):
    live: PairRun
    guide_page, way = "Two players", "pair"

    def __init__(
        self, app: Shell, entry: Entry, live: PairRun, marathon: Marathon | None = None, rival: Rival | None = None
    ) -> None:
        super().__init__(app, entry, live, marathon, rival)
        self.context = live.context

    def _begin(self) -> None:
        super()._begin()
        self._seats = SeatsHud(self.live)

    def screen_for(self, entry: Entry, marathon: Marathon | None = None) -> Screen:
        if entry.error or len(entry.source.arms) < 2 or entry.source.file.puzzle:
            return super().screen_for(entry, marathon)
        return self.app.make("pair", entry, marathon)

    def rewind(self) -> None:
        self.app.refuse("Rewinding is for one player.")

    def shortcut(self, which: Shortcut) -> None:
        """A macro takes both arms, so it can only be started from a menu."""
        in_menu = self.app.screen is not self and not self.live.level.file.game
        if (which is not Shortcut.EDITOR or in_menu) and which is not Shortcut.MARK and which.slot is None:
            super().shortcut(which)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._seats.update(seconds)

    def _after_tick(self, snapshot: Snapshot) -> None:
        super()._after_tick(snapshot)
        for coach in self._seats.coaches.values():
            coach.observe(snapshot)

    def _draw_prompts(self, ui: Ui, area: Area, corner: Area, would_count: bool) -> None:
        menu = "Back to the editor" if isinstance(self.entry, PlaytestEntry) else "Pause"
        self._draw_shortcuts(ui, corner, {Shortcut.RESTART: "Restart", Shortcut.PAUSE: menu})
        self._seats.draw(ui, area)
        self._tips.draw(ui, area)
