"""The ending: the player's own best moments, each arm's bow, and then the whole company's."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from ...control.command_source import CommandSource
from ...macros.celebration import Celebration, celebration
from ...play.level import Level
from ...play.medals import MEDALS, clock_text
from ...play.run import Run
from ...saves.highlights import Highlight, highlights
from ...saves.progress import campaign, medals_won
from ...sim.clock import TICKS_PER_SECOND
from ..input import Nav
from ..shell.loading import once_ready
from ..shell.progress import ProgressScreen
from ..shell.screen import FULL_RATE, Screen, Shell
from ..shell.warming import Stage
from ..sound import Cue
from ..viewport.playback import Playback
from ..viewport.showcase import CAST, close_up, company, room_for, solo
from ..viewport.viewport import Viewport
from ..widgets import Area, Ui, style

# Millimetres and degrees. The smallest stand nearest.
_PLACES: dict[str, tuple[float, float, float]] = {
    "long-reach": (-900, -750, 30),
    "six-axis": (650, 780, -40),
    "helyx-side": (1000, -800, 40),
    "learm": (1650, -330, 30),
    "desk": (1900, 90, 90),
}
_LINGER = 0.5  # seconds after a bow
_CONFETTI = 3.0  # seconds
_POSE_EVERY = 40  # ticks of a bow, that the camera makes room for
_CLOSER = 1.1


def ending_screen(app: Shell) -> Screen:
    def begin(moments: list[Highlight]) -> None:
        app.push(once_ready(app, Stage.PLAY, lambda: EndingScreen(app, moments)))

    return ProgressScreen(app, "Gathering your best moments", "", highlights(app.records, campaign()), begin)


class _Moment:
    def __init__(self, app: Shell, moment: Highlight) -> None:
        summary, self._stop = moment.replay.summary, moment.stop
        self.title, self.medal = moment.caption, moment.medal
        self.note = f"{summary.name}  ·  {clock_text(summary.won_at or 0)}"
        self._playback = Playback(viewport := Viewport(app, moment.replay.level), moment.replay)
        self._playback.seek(moment.start)
        viewport.update(0.0)
        camera = viewport.orbit.camera
        viewport.orbit.override = camera.towards(replace(camera, target=moment.at), 0.3).zoomed(_CLOSER)

    def advance(self, seconds: float) -> bool:
        """False once it is over."""
        self._playback.advance(seconds)
        self._playback.viewport.update(seconds)
        return self._playback.tick < self._stop

    def draw(self, ui: Ui) -> None:
        self._playback.draw(ui)


class _Bow:
    """By all of a level's arms at once."""

    def __init__(self, app: Shell, make: Callable[[], Level]) -> None:
        level = make()
        self.title, self.note, self.medal = level.file.name, "", None
        self.viewport, run = close_up(app, level), Run(level)
        source, self._start = CommandSource(run.sim), run.snapshot
        self._bows = [Celebration(source, arm, "bow") for arm in range(len(level.stage.rigs))]
        self._age = self._ended = 0.0
        if len(self._bows) > 1:
            self.viewport.scene.effects.celebrate()
        else:
            states = list(celebration(source.controller, "bow"))[::_POSE_EVERY]
            self.viewport.orbit.frame(room_for(level, states))
        app.audio.play(Cue.GOLD if len(self._bows) > 1 else Cue.RECORD)

    def advance(self, seconds: float) -> bool:
        self._age += seconds
        self.viewport.update(seconds)
        if [bow for bow in self._bows if bow.advance(seconds)]:
            self._ended = self._age
        return self._age < max(self._ended + _LINGER, _CONFETTI * (len(self._bows) > 1))

    def draw(self, ui: Ui) -> None:
        snapshot = self._start._replace(tick=self._age * TICKS_PER_SECOND)
        for bow in self._bows:
            snapshot = bow.posed(snapshot)
        self.viewport.draw(ui, snapshot)


class EndingScreen(Screen):
    def __init__(self, app: Shell, moments: list[Highlight]) -> None:
        super().__init__(app)
        self._makers: list[Callable[[], _Moment | _Bow]] = [partial(_Moment, app, moment) for moment in moments]
        stages = [*(partial(solo, model) for model in CAST), partial(company, _PLACES, "finals")]
        self._makers += [partial(_Bow, app, stage) for stage in stages]
        bests = (app.records.best(entry) or app.records.best(entry, older=True) for entry in campaign())
        self._times, self._won = [best.ticks for best in bests if best], medals_won(app.records)
        self._begin(0)

    @property
    def is_last(self) -> bool:
        return self._index == len(self._makers) - 1

    def _begin(self, index: int) -> None:
        if index and not self.app.settings.reduced_motion:
            self.app.fade.start(self.app.window.surface)
        self._index, self.act, self.frame_rate = index, self._makers[index](), FULL_RATE

    def handle(self, event: pygame.Event) -> bool:
        if clicked := event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and not self.is_last:
            self._begin(self._index + 1)
        return clicked

    def navigate(self, nav: Nav) -> None:
        if self.is_last or nav not in (Nav.ACCEPT, Nav.RIGHT, Nav.BACK):
            super().navigate(nav)
        else:
            self._begin(len(self._makers) - 1 if nav is Nav.BACK else self._index + 1)

    def update(self, seconds: float) -> None:
        if self.frame_rate and not self.act.advance(seconds):
            if self.is_last:
                self.frame_rate = 0.0
            else:
                self._begin(self._index + 1)

    def draw(self, ui: Ui) -> None:
        self.act.draw(ui)
        area, labels = ui.area.inset(20), self.app.controls.labels
        if self.is_last:
            self._draw_thanks(ui, area)
            return
        act, row = self.act, area.cut_bottom(76)
        width = max(ui.width(act.title, style.HEADING, True), ui.width(act.note)) + 40 + 62 * bool(act.medal)
        inside = ui.panel(row.cut_left(width), padding=8).inset(10, 0)
        if act.medal:
            ui.medal(inside.cut_left(50, 12), act.medal, 50)
        if act.note:
            ui.text(inside.cut_bottom(24, 0), act.note, colour=style.MUTED)
        ui.text(inside, act.title, style.HEADING, bold=True)
        hints = [(labels(Nav.ACCEPT), "Next"), (labels(Nav.BACK), "Skip")]
        ui.hints(row.cut_bottom(36).inset(12, 0), hints, "right", style.GLASS)
        if ui.focus.pending.released:
            self.navigate(Nav.ACCEPT)

    def _draw_thanks(self, ui: Ui, area: Area) -> None:
        heading = ui.panel(area.cut_top(64).centred(420, 64))
        ui.text(heading, "Thank you for playing", style.HEADING, bold=True, align="centre")
        bar = ui.panel(area.cut_bottom(68).centred(min(area.w, 900), 68), style.SHEET, 12)
        done, again = bar.cut_right(230, 14).columns(2)
        if ui.button(done, "Done"):
            self.back()
        if ui.button(again, "Encore"):
            self._begin(0)
        for name in (name for name in MEDALS if name in self._won):
            ui.medal(bar.cut_left(30, 5), name, 30)
            bar.cut_left(ui.text(bar, str(self._won.count(name)), style.LARGE, bold=True), 14)
        words = f"{len(self._times)} of {len(campaign())} in {clock_text(sum(self._times))}"
        ui.text(bar, words, bold=True, align="right")
