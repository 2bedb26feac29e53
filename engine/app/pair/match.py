"""A round of a match in play."""

from math import ceil

from ...play.arcade.scoreboard import Scoreboard, Standing, scoreboard
from ...play.catalogue import Entry
from ...play.match import ROUNDS, WINS_NEEDED, Match
from ...saves.replays.replay import Replay
from ..arcade.game import next_game
from ..input import Shortcut
from ..live import game_hud, hud
from ..shell.loading import once_ready
from ..shell.screen import FULL_RATE, Screen, Shell
from ..shell.warming import Stage
from ..sound import Cue
from ..widgets import Area, Ui, style
from .hud import SEAT_COLOURS, draw_badge
from .level import PairScreen
from .run import PairRun

_COUNTDOWN, _GO_SHOWN = 3.0, 0.6  # seconds
_CARD = 244, 84  # points


def match_screen(app: Shell, entry: Entry, match: Match | None = None) -> Screen:
    """The next round of a match, or the first of a new one. Each has a new seed, unless the entry has one."""
    level = next_game(entry)
    match = match or Match(level.file.sides)
    return once_ready(app, Stage.TOYS, lambda: MatchScreen(app, entry, PairRun(app, level), match))


def draw_wins(ui: Ui, row: Area, match: Match, side: int) -> None:
    """A lamp for each round that a side must win, cut off the right of `row`."""
    for index in reversed(range(WINS_NEEDED)):
        lamp = row.cut_right(16, 5).centred(16, 16)
        ui.box(lamp, SEAT_COLOURS[side], 8, line=0 if index < match.wins(side) else 2)


class MatchScreen(PairScreen):
    """A countdown starts it, and not the first key, so that neither player gets a start on the other."""

    def __init__(self, app: Shell, entry: Entry, live: PairRun, match: Match) -> None:
        super().__init__(app, entry, live)
        self.match, self._round = match, match.decided + 1

    def _begin(self) -> None:
        super()._begin()
        self._countdown = _COUNTDOWN

    def restart(self) -> None:
        """The whole match."""
        self.play_round(None)

    def play_round(self, match: Match | None) -> None:
        self.leave_for(match_screen(self.app, self.entry, match))

    def _unfinished(self) -> str:
        return "" if self.match.over else "match"

    def enter(self) -> None:
        super().enter()
        self.rival = None

    def shortcut(self, which: Shortcut) -> None:
        if which is not Shortcut.RESTART or self.app.screen is not self:  # in play, a slip would wipe the match out
            super().shortcut(which)

    def update(self, seconds: float) -> None:
        before, self._countdown = self._countdown, self._countdown - seconds
        if before > 0 and (before == _COUNTDOWN or ceil(before) != ceil(self._countdown)) and seconds:
            self.app.audio.play(Cue.MOVE if self._countdown > 0 else Cue.ACCEPT)
        if self._countdown <= 0:
            self.live.started = True
            super().update(seconds)
            return
        self.frame_rate = FULL_RATE
        self.live.viewport.update(seconds)
        for seat in self.live.people:  # a key that is still down at the start acts then, but a tap is forgotten
            seat.driver.tick(0.0)

    def finish(self, replay: Replay) -> None:
        assert self.live.run.result
        self.match.rounds.append(self.live.run.result)
        ranked, scores = self.match.sides == 1, self.app.records.scores
        self.app.open("round over", self, replay, scores.submit(self.entry, replay) if ranked else None)

    def draw(self, ui: Ui) -> None:
        live, area = self.live, ui.area.inset(16)
        board, (left, _, right) = scoreboard(live.level, live.run.snapshot), area.columns(3)
        right = right.cut_right(_CARD[0])
        live.draw(ui)
        game_hud.draw_time_left(ui, area, live.level, board)
        hud.draw_chip(ui, area, f"Round {self._round} of {ROUNDS}", style.MUTED)
        if self.match.sides == 1:
            game_hud.draw_score(ui, left, live.level, board.sides[0], self.match.best_score, live.level.file.name)
            game_hud.draw_orders(ui, right, live.level, board)
        else:
            for side, corner in enumerate((left.cut_left(_CARD[0]), right)):
                self._draw_side(ui, corner.cut_top(_CARD[1], 6), side, board.sides[side])
        self._draw_shortcuts(ui, right, {Shortcut.PAUSE: "Pause"})
        self._seats.draw(ui, area)
        self._draw_start(ui, board)

    def _draw_side(self, ui: Ui, card: Area, side: int, standing: Standing) -> None:
        game, colour = self.live.level.file.game, SEAT_COLOURS[side]
        assert game
        ui.box(card, style.GLASS, 14)
        ui.box(card, colour, 14, line=3)
        inside = card.inset(14, 8)
        heading = inside.cut_top(24, 0)
        draw_badge(ui, heading.cut_left(22), side, 20)
        draw_wins(ui, heading, self.match, side)
        ui.text(heading, self.live.names[side], 15, colour, bold=True)
        if game.target:
            ui.progress(inside.cut_bottom(6, 0), standing.score / game.target, colour)
        aside = f"×{standing.multiplier}" if game.multiplier > 1 else f"of {game.target:,}" if game.target else ""
        ui.text(inside, aside, 20, style.ACCENT if standing.multiplier > 1 else style.MUTED, bold=True, align="right")
        ui.text(inside, f"{standing.score:,}", 34, bold=True)

    def _draw_start(self, ui: Ui, board: Scoreboard) -> None:
        middle, brief = ui.area.centred(ui.area.w, 120).move(0, -70), self.live.level.file.brief
        if self._countdown > -_GO_SHOWN:
            ui.outlined(middle, str(ceil(self._countdown)) if self._countdown > 0 else "Go!", 110, style.ACCENT)
        if self._countdown > 0 and brief:
            height = ui.height(brief, 520, 19) + 24
            card = Area(middle.centerx - 276, ui.area.h - height - 110, 552, height)
            ui.paragraph(ui.panel(card, style.GLASS, 12).inset(4, 0), brief, 19, align="centre")
        game_hud.draw_banner(ui, board)
