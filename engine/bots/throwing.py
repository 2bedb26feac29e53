"""The modelled player's throws: when it lets a swaying aim go, and which of them missed."""

from math import tau
from typing import NamedTuple

from ..control.aim import STRUCK, Aim
from ..control.sway import PERIOD
from ..maths.vector import flat, length, sub
from ..planning.zone_throws import ZoneThrow
from ..play.zone import Zone, beyond_edge, zones_under
from ..sim.clock import seconds
from ..sim.simulation import Simulation

# Blocks by which a throw can be off, and still do:
_ON_A_SPOT, _AT_A_BLOCK = 0.12, 0.6
_INSIDE = 0.65  # blocks from the walls of a bin
_NOTICE = 0.05  # seconds: a crossing that is nearer than this is let pass


def release_time(aim: Aim, deviation: float, nerve: float, room: float | None = None, delay: float = 0.0) -> float:
    """The seconds of holding at which to let go: as the mark next crosses the aim slowly enough, or has settled.

    `deviation` is of the player's timing, in seconds. The `room` for error is by default that of what is aimed at.
    It cannot let go for `delay` seconds yet.
    """
    sway, size = aim.sway, aim.controller.block_size
    if room is None:
        bins = [min(zone.half) - size / 2.0 for zone in _aimed_at(aim) if zone.wall]
        room = _AT_A_BLOCK * size if aim.strikes else max(bins, default=_ON_A_SPOT * size)
    time = sway.next_crossing(aim.held + delay + _NOTICE)
    while time < sway.settling and sway.spread(time) * tau / PERIOD * deviation > nerve * room:
        time += PERIOD / 2.0
    return max(min(time, sway.settling), aim.held + delay)


def will_do(aim: Aim, throws: ZoneThrow) -> bool:
    """Whether an aim is already far enough inside a bin for one who is in a hurry."""
    zone, swing, margin = throws.zone, aim.true, _INSIDE * aim.controller.block_size
    if not (swing and throws.accepts(swing, 0) and throws.drops_in(swing)):
        return False
    return not beyond_edge((zone.half[0] - margin, zone.half[1] - margin), zone.pose, aim.point)


class Throw(NamedTuple):
    block: int
    zones: list[Zone]  # it should end in one of these
    hurried: bool  # the aim had not settled
    missed: bool | None = None  # not known until the block is taken again, or the run ends

    def judged(self, sim: Simulation) -> "Throw":
        if self.missed is not None:
            return self
        gone = not sim.blocks["alive"][self.block]  # down a chute
        return self._replace(missed=not (gone or zones_under(self.zones, sim.position(self.block), seconds(sim.tick))))


def throw_made(aim: Aim) -> Throw:
    """A throw at a block has missed if it does not hit the block, and any other if it ends outside its zone."""
    assert aim.swing
    wide = length(flat(sub(aim.swing.flight.points[-1], aim.point))) > STRUCK * aim.controller.block_size
    zones = _aimed_at(aim) or list(aim.zones)
    return Throw(aim.controller.arm.holding, zones, aim.held < aim.sway.settling, wide if aim.strikes else None)


def _aimed_at(aim: Aim) -> list[Zone]:
    assert aim.swing
    return zones_under(aim.zones, aim.swing.form.end, seconds(aim.controller.sim.tick))
