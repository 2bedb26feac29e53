"""A live run with two seats, each taken by a person or a bot."""

from random import Random

from ...bots.seated import STRENGTHS, SeatedBot, bot_for, introduce
from ...control.actions import Input, Mode
from ...macros.macro_file import Macro
from ...play.level import Level
from ...sim.command import Command
from ...view.camera import direction
from ...view.overlay import Overlay, PlayerCues
from ...view.theme import CUES
from ..input import Context, Device, Nav, Shortcut
from ..input.meanings import Bindable
from ..live.live_run import LiveRun
from ..live.seat import Driver, Seat
from ..play.coach import on_target
from ..settings import Settings
from ..shell.screen import Shell
from ..viewport.orbit import MANUAL
from ..widgets import Ui

_DEVICES = {"keyboard": Device.KEYBOARD, "pad": Device.PAD}


def seat_people(app: Shell) -> Context:
    """Shares the controls out if both seats have people. One who plays with a bot keeps them all."""
    if any(sitter in STRENGTHS for sitter in app.settings.sitters):
        return Context.PLAY
    app.controls.share([_DEVICES[sitter] for sitter in app.settings.sitters])
    return Context.PAIR


def seat_names(settings: Settings) -> list[str]:
    bots = [sitter in STRENGTHS for sitter in settings.sitters]
    return [
        f"{sitter.capitalize()} bot" + f" {number}" * all(bots) if bot else f"Player {number}"
        for number, (sitter, bot) in enumerate(zip(settings.sitters, bots, strict=True), 1)
    ]


class _BotDriver:
    """It waits for a person to start the clock, and needs no prompts."""

    mode, active = Mode.TIP, False

    def __init__(self, bot: SeatedBot) -> None:
        self.bot = bot

    def tick(self, yaw: float) -> Input:
        return self.bot.tick()

    def labels(self, *meanings: Bindable | Nav) -> list[str]:
        return []


class PairRun(LiveRun):
    def __init__(self, app: Shell, level: Level, route: Macro | None = None) -> None:
        """The settings say who has each seat. A bot plays its track of the `route`, if there is one."""
        self.sitters, self.names, self.context = app.settings.sitters, seat_names(app.settings), seat_people(app)
        self._route, self._rng = route, Random()
        super().__init__(app, level)
        self.viewport.orbit.choose(MANUAL)  # a camera that followed one arm would spoil the other's aim

    def _take_seats(self) -> list[Seat]:
        self.run.paired, seats, controls = True, [], self.app.controls
        for number, (sitter, source) in enumerate(zip(self.sitters, self.command_source.seats(), strict=True)):
            driver: Driver = controls.pair[number] if self.context is Context.PAIR else controls
            if sitter in STRENGTHS:
                rng, yaw = Random(self._rng.random()), direction(self.level)[0]
                driver = _BotDriver(bot_for(self.run, source, STRENGTHS[sitter], yaw, rng, self._route))
            seats.append(Seat(source, driver))
        introduce([seat.driver.bot for seat in seats if isinstance(seat.driver, _BotDriver)])
        return seats

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.seats if not isinstance(seat.driver, _BotDriver)]

    def shortcut(self, which: Shortcut) -> None:
        """There is only the level's own camera."""

    def update(self, seconds: float, time_scale: float = 1.0) -> None:
        if not self.people:  # two bots wait for nobody, and earn nothing
            self.started = self.practised = True
        super().update(seconds, time_scale)

    def command(self) -> Command:
        """A macro has both arms, until it ends."""
        return self.command_source.command() if self.command_source.script else super().command()

    def draw(self, ui: Ui, overlay: Overlay | None = None) -> None:
        cues = [
            PlayerCues(seat.guides, self._reaches[seat.command_source.active], on_target(self, seat), colour)
            for seat, colour in zip(self.seats, CUES.seats, strict=True)
        ]
        self.viewport.draw(ui, self.snapshot, (overlay or Overlay())._replace(pair=cues))
