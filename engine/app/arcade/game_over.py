"""The end of a game: the score counts up past its medals, takes its place in the table, and is signed."""

import pygame

from ...play.arcade.medals import medal_scores, score_medal
from ...play.arcade.scoreboard import scoreboard
from ...saves.replays.replay import Replay
from ...saves.scores import LETTERS, UNSIGNED, Score
from ...sim.clock import TICKS_PER_SECOND
from ...words import sentence
from ..input import Nav, Shortcut
from ..replays.saving import keep_replay
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..widgets import Area, Ui, dials, style
from .game import GameScreen
from .table import PANEL_HEIGHT, PANEL_WIDTH, draw_medals, draw_table

# Seconds after the end:
_BANNER = 1.1  # the panels come in. Until then, a key is taken as meant for the arm
_SLID, _COUNTED, _STILL = _BANNER + 0.25, _BANNER + 1.3, _BANNER + 5.0


class GameOverScreen(Screen):
    guide_page = "Arcade"

    def __init__(self, app: Shell, game: GameScreen, replay: Replay, score: Score | None) -> None:
        """`score` is the run's place in the table, if it has one."""
        super().__init__(app)
        self.game, self.replay, self.score = game, replay, score
        self.board = scoreboard(game.live.level, game.live.run.snapshot)
        self.points, self._file = replay.summary.score or 0, game.live.level.file
        table = app.records.scores.table(game.entry, replay.summary.way)
        self.place = table.index(score) + 1 if score in table else None
        self._age = 0.0
        self._dials = self._new_dials()
        game.live.command_source.stop()

    def _new_dials(self) -> dials.Dials | None:
        if not self.score:
            return None
        return dials.Dials(LETTERS, "AAA" if self.score.initials == UNSIGNED else self.score.initials)

    def back(self) -> None:
        if self._dials:
            self._dials, self.ui.focus.key = None, "again"
        else:
            self.game.leave_for()

    def handle(self, event: pygame.Event) -> bool:
        if self._dials:
            return self._age >= _BANNER and self._dials.handle(event)
        self.game.live.viewport.handle(event, self.ui)
        return False

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART:
            self._play_again()

    def update(self, seconds: float) -> None:
        viewport, before, shown = self.game.live.viewport, self._age, self._shown
        self._age += seconds
        earned = score_medal(self._file, self._shown)
        if earned and earned != score_medal(self._file, shown):
            self.app.audio.play(Cue[earned.upper()])
        if before < _COUNTED <= self._age and self.place == 1:
            self.app.audio.play(Cue.RECORD)
            viewport.scene.effects.celebrate()
        self.frame_rate = FULL_RATE if self._age < _STILL or any(self.app.controls.look) else 0.0
        if self._age < _STILL:
            self.game.live.update(seconds)
        else:
            viewport.update(seconds)
        self.game.reload_if_saved(seconds)

    @property
    def _shown(self) -> int:
        """The score, as far as it has been counted."""
        share = (self._age - _BANNER) / (_COUNTED - _BANNER)
        return self.points * (share > 0) if self.app.settings.reduced_motion else round(self.points * style.ease(share))

    def draw(self, ui: Ui) -> None:
        live, area, still = self.game.live, ui.area.inset(16), self.app.settings.reduced_motion
        live.viewport.draw(ui, live.snapshot)
        if self._age < _BANNER:
            ui.focus.pending.nav = None
            band = ui.area.centred(ui.area.w, 150 * (1 if still else round(4 * style.ease(self._age / 0.15)) / 4))
            ui.box(band, style.GLASS, 0)
            ui.outlined(band.move(0, -14), "GAME OVER", 72, style.ACCENT)
            ui.text(band.move(0, 44), sentence(self.board.ending), style.LARGE, bold=True, align="centre")
            return
        ui.focus.key = ui.focus.key or "again"
        away = 0.0 if still else (PANEL_WIDTH + 16) * (1 - style.ease((self._age - _BANNER) / (_SLID - _BANNER)))
        column = ui.panel(area.cut_left(PANEL_WIDTH).centred(PANEL_WIDTH, PANEL_HEIGHT).move(-away, 0), style.SHEET, 20)
        self._draw_score(ui, column)
        if self._dials:
            self._draw_dials(ui, column, self._dials)
        else:
            self._draw_buttons(ui, column)
        table = area.cut_right(PANEL_WIDTH).centred(PANEL_WIDTH, PANEL_HEIGHT).move(away, 0)
        draw_table(self.app, ui, table, self.game.entry, self.replay.summary.way, self.score)

    def _draw_score(self, ui: Ui, column: Area) -> None:
        standing = max(self.board.sides, key=lambda side: side.score)
        ui.text(column.cut_top(28, 0), self._file.name, style.LARGE, bold=True, align="centre")
        ui.text(column.cut_top(22, 2), f"Game over  ·  Seed {self.game.seed}", 15, style.MUTED, align="centre")
        ui.text(column.cut_top(66, 0), f"{self._shown:,}", style.HUGE, style.ACCENT, bold=True, align="centre")
        words, colour = self._verdict()
        ui.text(column.cut_top(26, 10), words, colour=colour, bold=True, align="centre")
        draw_medals(ui, column.cut_top(76, 10), self._file, self._shown)
        facts = {
            "Lasted": "{}:{:02}".format(*divmod(self.game.live.run.clock // TICKS_PER_SECOND, 60)),
            "Scored": standing.scored,
            "Missed": standing.missed,
            "Best streak": standing.best_streak,
        }
        for cell, (name, value) in zip(column.cut_top(44, 10).columns(len(facts), 2), facts.items(), strict=True):
            ui.text(cell.cut_top(24, 0), str(value), 19, bold=True, align="centre")
            ui.text(cell, name, 13, style.MUTED, align="centre")

    def _verdict(self) -> tuple[str, style.Colour]:
        if self.replay.summary.practice:
            return "Practice  ·  not ranked", style.COOL
        if self.place:
            return "High score!" if self.place == 1 else f"Number {self.place} in the table", style.GOOD
        medals = medal_scores(self._file)
        if wanting := next((name for name in reversed(medals) if medals[name] > self.points), None):
            return f"{medals[wanting] - self.points:,} more for {wanting}", style.MEDALS[wanting]
        return "Not in the ten best", style.MUTED

    def _draw_buttons(self, ui: Ui, area: Area) -> None:
        game, labels = self.game, self.app.controls.labels
        watch, save, leave = area.cut_bottom(42, 6).columns(3, 6)
        fixed = game.entry.variant.seed is not None
        seeds, again, sign = area.cut_bottom(42, 6), area.cut_bottom(50, 6), area.cut_bottom(42, 6)
        if self.score and ui.button(sign, "Your initials", note=self.score.initials, key="sign"):
            self._dials = self._new_dials()
        if ui.button(again, "Play again", keys=labels(Shortcut.RESTART), size=20, key="again"):
            game.restart()
        elif ui.button(seeds, "Play a new seed" if fixed else "Play this seed again", align="left", key="seed"):
            game.play_seed(None if fixed else game.seed)
        elif ui.button(watch, "Watch", size=15):
            self.app.open("watch", self.replay)
        elif ui.button(save, "Save", size=15):
            keep_replay(self.app, self.replay)
        elif ui.button(leave, "Leave", size=15):
            self.back()

    def _draw_dials(self, ui: Ui, area: Area, entered: dials.Dials) -> None:
        again, labels = area.cut_bottom(42, 6), self.app.controls.labels
        done = again.cut_left(122, 6)
        ui.text(area.cut_top(22, 2), "Enter your initials", 15, bold=True, align="centre")
        accepted = entered.draw(ui, area)
        if ui.button(done, "OK", keys=labels(Nav.ACCEPT), size=15, key="again") or accepted:
            self._sign()
        elif ui.button(again, "Again", keys=[] if entered.typed else labels(Shortcut.RESTART), size=15):
            self._play_again()

    def _play_again(self) -> None:
        if self._dials and self._dials.changed:
            self._sign()
        self.game.restart()

    def _sign(self) -> None:
        if self._dials and self.score:
            self.app.records.scores.sign(self.score, self._dials.text)
            self._dials, self.ui.focus.key = None, "again"
