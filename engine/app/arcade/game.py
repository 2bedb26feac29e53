"""A game for points in play."""

from random import randrange

from ...play.arcade.medals import score_medal
from ...play.arcade.scoreboard import scoreboard
from ...play.catalogue import Entry
from ...play.games import arm_label, scored_games, with_arms_called
from ...play.level import Level, build_level
from ...play.level_file import LevelSource
from ...play.variants import Variant
from ...saves.replays.replay import Replay
from ...sim.clock import ticks
from .. import settings
from ..input import Shortcut
from ..live import game_hud, hud
from ..live.live_run import LiveRun
from ..play.playtest import PlaytestEntry
from ..play.rivals import Rival
from ..play.screen import PlayScreen
from ..shell.loading import once_ready
from ..shell.screen import Screen, Shell
from ..shell.warming import Stage
from ..widgets import Area, Ui, style

SEED_DIGITS = 5  # of a seed that is drawn for the player: few enough to read out to a friend

_BRIEF_TICKS = ticks(6)


def game_screen(app: Shell, entry: Entry, rival: Rival | None = None) -> Screen:
    """On the rival's seed, or the entry's; with neither, each run has a new one."""
    if rival:
        entry = _like(entry, rival.replay.source)
    level = next_game(entry)
    return once_ready(app, Stage.TOYS, lambda: GameScreen(app, entry, LiveRun(app, level), rival))


def next_game(entry: Entry) -> Level:
    """On a new seed, unless the entry has one. The editor's is played as it is, so that the run can be its proof."""
    if isinstance(entry, PlaytestEntry):
        return entry.level
    seed = randrange(10 ** (SEED_DIGITS - 1), 10**SEED_DIGITS) if _draws_seeds(entry) else None
    return build_level(Variant(seed).of(entry.source), str(entry.path))


def _draws_seeds(entry: Entry) -> bool:
    return entry.variant.seed is None and not isinstance(entry, PlaytestEntry)


def _like(entry: Entry, source: LevelSource) -> Entry:
    """The game that a replay was made in, with its seed and its arm."""
    if isinstance(entry, PlaytestEntry):
        return entry
    held, arm = Entry(entry.path, held=source), arm_label(source.file.arm[0].model)
    namesakes = (game for game in (entry, *scored_games()) if game.name == held.name and not game.held)
    known = (varied for game in namesakes for varied in (game, *with_arms_called(game, arm)))
    found = next((game for game in known if game.key == held.key), held)
    return found.varied(found.variant._replace(seed=source.file.seed))


class GameScreen(PlayScreen):
    guide_page = "Arcade"

    def __init__(self, app: Shell, entry: Entry, live: LiveRun, rival: Rival | None = None) -> None:
        super().__init__(app, entry, live, None, rival)
        self._best = 0

    @property
    def seed(self) -> int:
        return self.live.level.file.seed

    def restart(self) -> None:
        if _draws_seeds(self.entry) and self.live.run.tick:
            self._start(game_screen(self.app, self.entry))
        else:
            super().restart()

    def shortcut(self, which: Shortcut) -> None:
        """The restart key is next to the throw key, so in a run that has earned a medal it only pauses."""
        live = self.live
        if which is Shortcut.RESTART and self.app.screen is self and not isinstance(self.entry, PlaytestEntry):
            points = scoreboard(live.level, live.run.snapshot).sides[0].score
            which = Shortcut.PAUSE if score_medal(live.level.file, points) else which
        super().shortcut(which)

    def play_seed(self, seed: int | None) -> None:
        """From now on. With None, each run has a new one."""
        self._start(game_screen(self.app, self.entry.varied(self.entry.variant._replace(seed=seed))))

    def race(self, rival: Rival) -> None:
        self._start(game_screen(self.app, self.entry, rival))

    def enter(self) -> None:
        super().enter()
        self._best = max((score.points for score in self.app.records.scores.table(self.entry)), default=0)
        self._won_before = bool(self._best)
        self.rival = self.brought  # any other ghost is on another seed

    def choose_ghost(self, ghost: settings.Ghost) -> None:
        super().choose_ghost(ghost)
        self.rival = None

    def finish(self, replay: Replay) -> None:
        self.app.open("game over", self, replay, self.app.records.scores.submit(self.entry, replay))

    def _start(self, screen: Screen) -> None:
        """From the same point of view."""
        if isinstance(screen, GameScreen):
            screen.live.viewport.orbit.steer_like(self.live.viewport.orbit)
        self.leave_for(screen)

    def _draw_standing(self, ui: Ui, top: Area, corner: Area) -> None:
        live = self.live
        game_hud.draw_game(ui, top, corner, live.level, live.run.snapshot, self._best)
        hud.draw_chip(ui, corner, f"Seed {self.seed}", style.MUTED, left=True)
        if self.app.settings.practice or live.practised:
            hud.draw_chip(ui, corner, "Practice  ·  not ranked", style.COOL, left=True)
        if self.rival:
            points = self.rival.replay.summary.score
            hud.draw_chip(ui, corner, f"{self.rival.name:.20}  {points or 0:,}", style.COOL, left=True)
        if not live.started:
            hud.draw_chip(ui, top, "The clock starts when you move", style.ACCENT)

    def _brief_ticks(self) -> int:
        return 1 if self._won_before else _BRIEF_TICKS
