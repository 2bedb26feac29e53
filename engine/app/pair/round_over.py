"""The end of a round: who won it, how the match stands, and the way to the next round or a rematch."""

from ...play.arcade.medals import score_medal
from ...play.arcade.scoreboard import scoreboard
from ...play.match import ROUNDS
from ...saves.replays.replay import Replay
from ...saves.scores import Score
from ..input import Nav, Shortcut
from ..replays.saving import keep_replay
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, style
from .hud import SEAT_COLOURS, draw_badge
from .match import MatchScreen, draw_wins

_WIDTH, _ROW = 640, 44  # points
_GRACE, _STILL = 1.2, 4.0  # seconds: in which a key is taken as meant for an arm, and until the picture stands still


class RoundOverScreen(Screen):
    guide_page = "Two players"

    def __init__(self, app: Shell, play: MatchScreen, replay: Replay, score: Score | None) -> None:
        """`score` is a co-operative round's place in its table, if it has one."""
        super().__init__(app)
        self.play, self.match, self.replay = play, play.match, replay
        self._board = scoreboard(play.live.level, play.live.run.snapshot)
        table = app.records.scores.table(play.entry, "pair")
        self._place = table.index(score) + 1 if score in table else None
        self._age = 0.0
        play.live.command_source.stop()
        app.audio.play(Cue.GOLD if self.match.over else Cue.FINISH)
        if self.match.over:
            play.live.viewport.scene.effects.celebrate()

    def back(self) -> None:
        self.play.leave()

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART and self._age > _GRACE:
            self._go_on()

    def update(self, seconds: float) -> None:
        self._age += seconds
        self.frame_rate = FULL_RATE if self._age < _STILL else 0.0
        (self.play.live if self._age < _STILL else self.play.live.viewport).update(seconds)

    def draw(self, ui: Ui) -> None:
        live, area, match = self.play.live, ui.area.inset(16), self.match
        live.viewport.draw(ui, live.snapshot)
        ui.outlined(area.cut_top(90), *self._headline())
        if self._age < _GRACE:  # keys that were steering must not move the focus, either
            ui.focus.pending.nav = None
            return
        rows = len(match.rounds) if match.sides == 1 else match.sides
        height = rows * _ROW + 96
        column = ui.panel(area.cut_bottom(height).centred(min(_WIDTH, area.w), height), style.SHEET, 20)
        self._draw_buttons(ui, column.cut_bottom(48))
        for index in range(rows):
            self._draw_row(ui, column.cut_top(_ROW, 0), index)

    def _headline(self) -> tuple[str, float, style.Colour]:
        match, winner = self.match, self._board.winner
        if match.sides == 1:
            words = f"Best of three: {match.best_score:,}" if match.over else f"Round {match.decided} of {ROUNDS}"
            return words, 52, style.ACCENT
        if winner is None:
            return "A draw: play it again", 52, style.TEXT
        return f"{self.play.live.names[winner]} wins the {'match' if match.over else 'round'}", 52, SEAT_COLOURS[winner]

    def _draw_row(self, ui: Ui, row: Area, index: int) -> None:
        """For a side; or with only one, for a round."""
        match, live = self.match, self.play.live
        points = (match.rounds[index].score or 0) if match.sides == 1 else self._board.sides[index].score
        if match.sides == 1:
            place = f"  ·  number {self._place} of all time" if self._place and index + 1 == match.decided else ""
            ui.text(row, f"Round {index + 1}{place}", style.LARGE, bold=points == match.best_score)
        else:
            draw_badge(ui, row.cut_left(30), index)
            draw_wins(ui, row.cut_right(60), match, index)
            ui.text(row, live.names[index], style.LARGE, SEAT_COLOURS[index], bold=True)
        ui.medal(row.cut_right(30, 12), score_medal(live.level.file, points), 28)
        ui.text(row, f"{points:,}", 28, bold=True, align="right")

    def _draw_buttons(self, ui: Ui, row: Area) -> None:
        labels = self.app.controls.labels
        words, key = ("Rematch", Shortcut.RESTART) if self.match.over else ("Next round", Nav.ACCEPT)
        if ui.button(row.cut_left(250), words, keys=labels(key)):
            self._go_on()
        watch, save, leave = row.columns(3)
        if ui.button(watch, "Watch"):
            self.app.open("watch", self.replay)
        if ui.button(save, "Save"):
            keep_replay(self.app, self.replay)
        if ui.button(leave, "Leave"):
            self.back()

    def _go_on(self) -> None:
        self.play.play_round(None if self.match.over else self.match)
