"""A win: its last moment again in slow motion, the medal, the records, and where to go next."""

from dataclasses import replace
from math import cos, exp

import pygame

from ...macros.celebration import Celebration
from ...play.catalogue import next_level
from ...play.medals import best_medal, clock_text, medal, medals_for
from ...saves.progress import campaign
from ...saves.record import Outcome
from ...saves.replays.replay import Replay
from ...sim.clock import ticks
from ...sim.snapshot import NO_BLOCK, Event, Happening
from ..input import Shortcut
from ..live import hud
from ..replays.saving import export_replay, keep_replay
from ..replays.watch import way_in_words
from ..shell.screen import FULL_RATE, Screen, Shell
from ..sound import Cue
from ..viewport.playback import Playback
from ..widgets import Area, Ui, sprites, style
from . import medal_table
from .medal_table import draw_medal_times, draw_next_medal
from .rewards import news, news_in_words, wear
from .rivals import Rival, lag
from .screen import PlayScreen
from .set_results import SetResultsScreen

_WIDTH = 380  # points
_OFFER_WIDTH = 410
_SLIDE, _MEDAL_FALLS, _MEDAL_LANDS, _RECORD_SOUNDS = 0.25, 0.25, 0.5, 1.3  # seconds after the win
_MOMENT, _SLOWED = 0.6, 0.4  # seconds of the run that are shown again, and how fast
_CONFETTI = 3.5  # seconds of confetti, after which a still arm means a still picture


def _race_in_words(rival: Rival | None, time: int) -> str:
    """Nothing for a race with the player's own best, which the record speaks for."""
    if not rival or rival.own or rival.replay.summary.won_at is None:
        return ""
    return f"  ·  {rival.name:.16}  {hud.signed(lag(time, rival.replay.summary.won_at))}"


class ResultsScreen(Screen):
    again = "Restart"  # what another try is called

    def __init__(self, app: Shell, play: PlayScreen, replay: Replay, outcome: Outcome) -> None:
        super().__init__(app)
        self.play, self.replay, self.outcome = play, replay, outcome
        self.time = play.live.run.won_at or 0
        self._times = medals_for(play.live.level.file, replay.summary.way)
        self.medal = medal(self._times, self.time)
        self.following = next(iter(play.marathon.remaining), None) if play.marathon else next_level(play.entry)
        self.is_finale, self._news = play.entry == campaign()[-1] and not play.marathon, news(app)
        if play.marathon:
            play.marathon.submit(app.records.set_runs)
        self._race = _race_in_words(play.rival, self.time)
        self._age = self._celebrated = 0.0
        self._moment: Playback | None = None
        self._gesture: Celebration | None = None
        # A very long run outlasts its replay. A win names no block if that had counted already, as in a hoop.
        last = replay.events(self.time - ticks(2.0), replay.ticks) if self.time <= replay.ticks else ()
        wins = [event for event in last if event.kind in (Happening.SCORE, Happening.WIN) and event.block != NO_BLOCK]
        if wins and not self.app.settings.reduced_motion:
            self._show_the_moment(wins[-1])
        else:
            self.celebrate()

    def celebrate(self) -> None:
        """Back to the live arm, which is free to move now that the run has been kept."""
        viewport = self.play.live.viewport
        self._moment, viewport.orbit.override, self._celebrated = None, None, self._age
        viewport.scene.dress(self.app.settings.outfit)
        viewport.scene.effects.clear()
        viewport.scene.effects.observe(self.play.live.run.snapshot._replace(events=()))
        viewport.scene.effects.celebrate()
        self.play.live.command_source.stop()
        self._gesture = Celebration(self.play.live.command_source) if self.medal else None

    def back(self) -> None:
        self.play.leave()

    def handle(self, event: pygame.Event) -> bool:
        self.play.live.viewport.handle(event, self.ui)
        return False

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART:
            self.play.restart()
        elif which in (Shortcut.EDITOR, Shortcut.SHOW_ME):
            self.play.shortcut(which)

    def update(self, seconds: float) -> None:
        live, before, self._age = self.play.live, self._age, self._age + seconds
        if before < _MEDAL_LANDS <= self._age:
            self.app.audio.play(Cue[self.medal.upper()] if self.medal else Cue.FINISH)
        if before < _RECORD_SOUNDS <= self._age and (self._news or (self.outcome.improved and self.outcome.previous)):
            self.app.audio.play(Cue.RECORD)
        gesturing = self._gesture and self._gesture.advance(seconds)
        moving = self._moment or self._age < self._celebrated + _CONFETTI or gesturing
        self.frame_rate = FULL_RATE if moving or any(self.app.controls.look) else 0.0
        if self._moment:
            live.viewport.update(seconds)
            self._moment.advance(seconds * _SLOWED)
            if self._moment.tick >= self._moment_ends:
                self.app.fade.start(self.app.window.surface)
                self.celebrate()
        elif moving:
            live.update(seconds)
        else:
            live.viewport.update(seconds)
        self.play.reload_if_saved(seconds)

    def draw(self, ui: Ui) -> None:
        live, area = self.play.live, ui.area.inset(16)
        live.viewport.orbit.covered = -(_WIDTH + 16) / ui.area.w
        panel = area.cut_right(_WIDTH).centred(_WIDTH, 568)
        if self._moment:
            self._moment.draw(ui)
            hud.draw_chip(ui, area, "Slow motion", style.ACCENT)
        else:
            live.viewport.draw(ui, self._gesture.posed(live.snapshot) if self._gesture else live.snapshot)
        panel.x += (_WIDTH + 16) * (1 - style.ease(self._seen / _SLIDE))
        ui.ignore_hasty_accept(self._age)
        column = ui.panel(panel, style.SHEET, 22)
        self._draw_time(ui, column)
        self._draw_buttons(ui, column.cut_bottom(148, 10))
        self._draw_table(ui, column)
        self._draw_beside(ui, area)

    def _draw_beside(self, ui: Ui, area: Area) -> None:
        if self._seen > _RECORD_SOUNDS:
            self._draw_offers(ui, area.cut_left(min(area.w, _OFFER_WIDTH)))

    @property
    def _seen(self) -> float:
        """How far the panel's entrance has got, in seconds."""
        return 10.0 if self.app.settings.reduced_motion else self._age

    def _show_the_moment(self, win: Event) -> None:
        """Up to the winning block's hardest recent knock, or else its release, from closer by."""
        viewport = self.play.live.viewport
        looks = range(self.time, max(self.time - ticks(2.0), 0), -6)
        knocks = [
            (event.speed * (event.kind is Happening.IMPACT), tick)
            for tick in looks
            for event in self.replay.events(tick - 6, tick)
            if event.block == win.block and event.kind in (Happening.IMPACT, Happening.RELEASE)
        ]
        self._moment_ends = max(knocks, default=(0.0, self.time))[1] + ticks(_MOMENT / 4)
        self._moment = Playback(viewport, self.replay)
        self._moment.seek(self._moment_ends - ticks(_MOMENT))
        camera = viewport.orbit.camera
        viewport.orbit.override = camera.towards(replace(camera, target=win.at).zoomed(1.8), 0.75)

    def _draw_time(self, ui: Ui, column: Area) -> None:
        summary, previous = self.replay.summary, self.outcome.previous
        ui.text(column.cut_top(30, 0), summary.name, style.LARGE, bold=True, align="centre")
        ui.text(column.cut_top(22, 12), way_in_words(summary) + self._race, 15, style.MUTED, align="centre")
        self._draw_medal(ui, column.cut_top(104, 6))
        ui.text(column.cut_top(58, 0), clock_text(self.time), style.HUGE, bold=True, align="centre")
        if previous is None:
            words, colour = f"{self.medal.capitalize()} medal" if self.medal else "Finished", style.TEXT
            if older := self.app.records.best(self.play.entry, summary.way, summary.practice, older=True):
                words += f"  ·  Older best {clock_text(older.ticks)}"
        elif self.time == previous.ticks and not self.outcome.improved:
            words, colour = "Level with the record", style.TEXT
        elif self.outcome.improved:
            words, colour = f"New record  {hud.signed(lag(self.time, previous.ticks))}", style.GOOD
        else:
            behind = hud.signed(lag(self.time, previous.ticks))
            words, colour = f"Record {clock_text(previous.ticks)}  ·  {behind}", style.MUTED
        ui.text(column.cut_top(26, 10), words, colour=colour, bold=True, align="centre")

    def _draw_medal(self, ui: Ui, area: Area) -> None:
        """It falls from in front of the screen, and shudders as it lands."""
        if not self.medal:
            ui.box(area.centred(88, 88), style.GOOD, 44)
            ui.icon(area, "tick", style.INK, 48)
            return
        fall, since = (self._seen - _MEDAL_FALLS) / (_MEDAL_LANDS - _MEDAL_FALLS), self._seen - _MEDAL_LANDS
        if since < 0:
            ui.medal(area, None, 100)
        elif since < 0.45:
            colour = style.mix(style.MEDALS[self.medal], style.SHEET, since / 0.45)
            radius = 50 + 12 * style.ease(since / 0.45)
            pygame.draw.aacircle(ui.surface, colour, ui.pixels(area).center, radius * ui.scale, round(3 * ui.scale))
        if since > 0.6:
            ui.medal(area, self.medal, 104)
        elif fall > 0:
            size = 1 + 1.6 * (1 - fall**2) if since < 0 else 1 - 0.12 * exp(-9 * since) * cos(28 * since)
            sprite = pygame.transform.smoothscale_by(sprites.medal(self.medal, round(104 * ui.scale)), size)
            sprite.set_alpha(round(255 * min(fall * 2, 1)))
            ui.sprite(area, sprite)

    def _draw_table(self, ui: Ui, area: Area) -> None:
        """The medals' times, or in a set run the total, and what there is to gain."""
        medals, marathon = self._times, self.play.marathon
        note = area.cut_bottom(28, 4)
        best = min(self.time, self.outcome.previous.ticks if self.outcome.previous else self.time)
        held = best_medal([medal(medals, best), self.app.records.medal(self.play.entry, self.replay.summary.way)])
        draw_medal_times(ui, area.cut_bottom(medal_table.HEIGHT), medals, self.time, held)
        if marathon:
            behind = marathon.behind(len(marathon.times))
            words = f"Set so far {clock_text(marathon.total)}" + (f"  ·  {hud.signed(behind)}" if behind else "")
            ui.text(note, words, 15, hud.pace_colour(behind) if behind else style.TEXT, bold=True, align="centre")
        elif not draw_next_medal(ui, note, medals, self.time, held):
            ui.text(note, f"{self.again} to race your ghost", 15, style.MUTED, align="centre")

    def _draw_offers(self, ui: Ui, corner: Area) -> None:
        """What the win has opened."""
        app, play, side = self.app, self.play, self.play.live.level.file.challenge
        entry = None if play.marathon else play.entry.challenge
        words = f"Side challenge: {side.name}" if side else ""
        if entry and not app.records.is_finished(entry) and self._offer(ui, corner, "flag", words, "Try it"):
            play.play_instead(entry)
        for kind, id, _ in self._news[:1]:
            worn = getattr(app.settings, kind) == id
            if self._offer(ui, corner, "hat", news_in_words(self._news), "Take off" if worn else "Wear it"):
                wear(app, kind, "" if worn else id)
                self.celebrate()

    @staticmethod
    def _offer(ui: Ui, corner: Area, icon: str, words: str, action: str) -> bool:
        inside = ui.panel(corner.cut_bottom(58), style.SHEET, 10)
        ui.icon(inside.cut_left(30), icon, style.ACCENT, 22)
        pressed = ui.button(inside.cut_right(92), action, size=15, key=icon)
        ui.text(inside, words, 16, bold=True)
        return pressed

    def _draw_buttons(self, ui: Ui, area: Area) -> None:
        app, play, labels = self.app, self.play, self.app.controls.labels
        if self.is_finale:
            if ui.button(area.cut_top(48), "Take a bow", icon="star"):
                play.leave_for(app.make("ending"))
        elif self.following and app.records.is_open(self.following):
            if ui.button(area.cut_top(48), "Next", note=self.following.name):
                play.play_instead(self.following)
        elif play.marathon:
            if ui.button(area.cut_top(48), "See the splits", align="left"):
                play.leave_for(SetResultsScreen(app, play.marathon))
        elif ui.button(area.cut_top(48), "Leave", align="left"):
            self.back()
        row = area.cut_top(48)
        if ui.button(row.cut_left(196), self.again, keys=labels(Shortcut.RESTART)):
            play.restart()
        if ui.button(row, "Show me", keys=labels(Shortcut.SHOW_ME), size=15):
            play.show_me()
        watch, save, gif, csv = area.columns(4)
        if ui.button(watch, "Watch", size=15):
            app.open("watch", self.replay)
        if ui.button(save, "Save", size=15):
            keep_replay(app, self.replay)
        for cell, suffix in ((gif, ".gif"), (csv, ".csv")):
            if ui.button(cell, suffix[1:].upper(), size=15):
                export_replay(app, self.replay, suffix)
