"""One game's own screen: its arm, its seed and its ten best, over the best of them playing."""

from contextlib import suppress
from string import digits

import pygame

from ...arms.arm_file import read_arm
from ...errors import InputError
from ...play.catalogue import Entry
from ...play.games import arm_label, arms_for, with_model
from ...play.level import build_level
from ...play.level_tables import MOST_SEED
from ...saves.replays.recorder import recorded
from ...saves.replays.replay import Replay
from ..input import Device, Nav
from ..play.rivals import proof_of
from ..shell.screen import Screen, Shell
from ..viewport.playback import Playback
from ..viewport.viewport import Viewport
from ..widgets import Area, Ui, dials, style
from .game import SEED_DIGITS
from .table import PANEL_HEIGHT, PANEL_WIDTH, draw_medals, draw_table

_PACE = 30  # frames a second
_IDLE_AFTER = 30.0  # seconds without an event, after which the replay stops until the next
_ZOOM = 0.72  # so that the game shows between the panels


class SetupScreen(Screen):
    guide_page = "Arcade"

    def __init__(self, app: Shell, game: Entry) -> None:
        """Raises InputError if an arm that the game names cannot be read."""
        super().__init__(app)
        self.game, self.seed = game, game.variant.seed
        self._arms = {model: read_arm(model, game.path.parent).name for model in arms_for(game)}
        last = max(app.records.scores.of_game(game), key=lambda score: score.when, default=None)
        self._dials: dials.Dials | None = None
        self._idle = 0.0
        self._choose_arm(max(self._arms, key=lambda model: bool(last and last.arm == arm_label(model))))

    def _choose_arm(self, model: str) -> None:
        self.entry = with_model(self.game, model)
        self.model, replay = model, self._replay_to_show()
        self._playback = Playback(Viewport(self.app, replay.level), replay, audible=False)
        self._playback.viewport.orbit.zoom(_ZOOM)

    def _replay_to_show(self) -> Replay:
        """The best run; or the game's proof; or the game standing still."""
        with suppress(InputError):
            for score in self.app.records.scores.table(self.entry):
                return score.replay()
        return proof_of(self.entry) or recorded(build_level(self.entry.source, str(self.entry.path)), ()).replay()

    def enter(self) -> None:
        self.app.records.scores.refresh()
        self._idle = 0.0

    def back(self) -> None:
        if self._dials:
            self._dials, self.ui.focus.key = None, "seed"
        else:
            super().back()

    def handle(self, event: pygame.Event) -> bool:
        self._idle = _IDLE_AFTER if event.type == pygame.WINDOWFOCUSLOST else 0.0
        return bool(self._dials and self._dials.handle(event))

    def update(self, seconds: float) -> None:
        self._idle += seconds
        playback = self._playback
        running = playback.replay.ticks > 0 and self._idle < _IDLE_AFTER and not self.app.settings.reduced_motion
        self.frame_rate = _PACE * running
        if running and playback.ended:
            playback.seek(0)
        elif running:
            playback.advance(seconds)

    def draw(self, ui: Ui) -> None:
        app, area, file, labels = self.app, ui.area.inset(16), self.entry.source.file, self.app.controls.labels
        self._playback.viewport.settle()
        self._playback.draw(ui)
        column = ui.panel(area.cut_left(PANEL_WIDTH).centred(PANEL_WIDTH, PANEL_HEIGHT), style.SHEET, 20)
        ui.text(column.cut_top(52, 4), file.name, 40 if len(file.name) < 13 else 26, style.ACCENT, bold=True)
        ui.paragraph(column.cut_top(92, 6), file.brief, 16)
        best = max((score.points for score in app.records.scores.table(self.entry)), default=0)
        draw_medals(ui, column.cut_top(76, 16), file, best)
        ui.hints(column.cut_bottom(28, 6), [(labels(Nav.ACCEPT), "Choose"), (labels(Nav.BACK), "Back")])
        if self._dials:
            self._draw_dials(ui, column, self._dials)
        else:
            self._draw_choices(ui, column)
        draw_table(app, ui, area.cut_right(PANEL_WIDTH).centred(PANEL_WIDTH, PANEL_HEIGHT), self.entry)

    def _draw_choices(self, ui: Ui, column: Area) -> None:
        play, arm, seed = column.cut_top(58), column.cut_top(style.ROW, 6), column.cut_top(style.ROW, 6)
        started = ui.button(play, "Play", icon="play", size=24, key="play")
        models, shown = list(self._arms), "" if self.seed is None else str(self.seed)
        chosen = models[ui.choice(arm, "", list(self._arms.values()), models.index(self.model), size=16, key="arm")]
        if chosen != self.model:
            self._choose_arm(chosen)
        ui.text(seed.cut_left(54).move(6, 0), "Seed", colour=style.MUTED, bold=True)
        if self.app.controls.device is Device.PAD and ui.focus.take("seed", Nav.ACCEPT):
            if self.seed is None:
                self._dials = dials.Dials(digits, "0" * SEED_DIGITS)
            self.seed = None  # so a second press goes back to a new one each time
        typed = ui.entry(seed, shown, "A new one each time", longest=20, key="seed")
        if ui.button(column.cut_top(40), "Back", align="left", key="back"):
            self.back()
        if typed != shown:
            self.seed = _seed_in(typed)
            ui.focus.key = "play"
        if started:
            self.app.open("level", self.entry.varied(self.entry.variant._replace(seed=self.seed)))

    def _draw_dials(self, ui: Ui, area: Area, entered: dials.Dials) -> None:
        ui.text(area.cut_top(24, 4), "Seed", colour=style.MUTED, bold=True, align="centre")
        if entered.draw(ui, area):
            self.seed, self._dials, ui.focus.key = int(entered.text), None, "play"


def _seed_in(text: str) -> int | None:
    """As people write one, with spaces or commas. None if it is blank."""
    if not (figures := "".join(text.replace(",", " ").split())):
        return None
    if not figures.isdecimal() or int(figures) > MOST_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MOST_SEED}, and {text.strip()!r} is not")
    return int(figures)
