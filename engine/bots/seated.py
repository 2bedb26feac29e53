"""A bot in one of two seats: a modelled player who drives its own arms of a run that does not wait for it."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from .. import files
from ..control.actions import Input
from ..control.command_source import CommandSource
from ..errors import Refusal
from ..macros.macro_file import Macro, read_macro
from ..planning.scripts import EFFORT_A_MILLISECOND, Activity
from ..play.catalogue import Entry
from ..play.run import Run
from .arcade.two_arms import TwoArmPlayer
from .key_presser import CAREFUL, CLEAN, EXPERT, Style
from .player import ModelledPlayer
from .role import Role, tracks_of
from .strategy import Strategy

STRENGTHS = {"easy": CAREFUL, "medium": CLEAN, "hard": EXPERT}

_EFFORT_A_TICK = EFFORT_A_MILLISECOND // 2  # a frame has two ticks, and there may be two bots
_FINGERS = 2  # as for a person who shares a keyboard
_LOOK_AGAIN = 1.0  # seconds, after finding nothing that it can do


class SeatedBot:
    def __init__(
        self, run: Run, player: ModelledPlayer, activity: Iterator[int | None], role: Role | None = None
    ) -> None:
        self.run, self.player, self.role, self._activity = run, player, role, activity
        self._owed = 0  # effort: one piece of a search may be more than a tick allows

    def tick(self) -> Input:
        """Its keys for the next tick. While it plans, they stay as they were."""
        if self.run.result:
            return Input()
        self._owed = max(self._owed - _EFFORT_A_TICK, 0)
        while self._owed < _EFFORT_A_TICK and (effort := next(self._activity, None)) is not None:
            self._owed += effort
        return self.player.input


def route_of(entry: Entry) -> Macro | None:
    """The macro beside a pair level, whose tracks are the two roles. Raises InputError if it is broken.

    Its places do not suit a level that is scaled to another arm.
    """
    path = entry.beside(".macro")
    return read_macro(path) if entry.source.file.players == 2 and not entry.variant.arm and files.exists(path) else None


def bot_for(run: Run, seat: CommandSource, style: Style, yaw: float, rng: Random, route: Macro | None) -> SeatedBot:
    """It plays its track of the `route`. With none, it does whatever its own arms can for the goals."""
    style = style._replace(fingers=_FINGERS)
    if run.level.file.game:
        rival = TwoArmPlayer(run, seat, style, yaw, rng)
        return SeatedBot(run, rival, rival.play())
    player = ModelledPlayer(seat, style, yaw, rng)
    if route and tracks_of(route, seat.active):
        role = Role(run, player, route)
        return SeatedBot(run, player, role.play(), role)
    return SeatedBot(run, player, _help_out(run, player))


def _help_out(run: Run, player: ModelledPlayer) -> Activity[None]:
    while True:
        with suppress(Refusal):  # its partner may yet bring it something to do
            yield from Strategy(run, player, player.keys.rng).play()
        yield from player.keys.pause(_LOOK_AGAIN)


def introduce(bots: list[SeatedBot]) -> None:
    """Of two bots who wait for each other, the first goes first."""
    if len(bots) == 2 and bots[0].role:
        bots[0].role.follower = bots[1].role
