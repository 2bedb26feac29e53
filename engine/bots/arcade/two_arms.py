"""A modelled player in a game with two arms, who may also pelt the other's tower, or pass blocks to the other."""

from random import Random

import numpy as np

from ...control.actions import Action
from ...control.command_source import CommandSource
from ...maths.vector import Vector, add_scaled, flat, length, sub
from ...planning.scripts import Script
from ...play.arcade.rows import TOWER, TRAY
from ...play.run import Run
from ...sim.clock import ticks
from ..key_presser import Style
from .player import ArcadePlayer

_OVER_WALLS = 2.7  # blocks: the height at which it leaves a bin or a tray
_RANGE = 13.0  # blocks
_APART = 2.5  # blocks, between two grippers


class TwoArmPlayer(ArcadePlayer):
    def __init__(self, run: Run, command_source: CommandSource, style: Style, yaw: float, rng: Random) -> None:
        super().__init__(run, command_source, style, yaw, rng)
        self._other = run.sim.arms[command_source.active - 1]
        kinds, base = self.umpire.rules.targets["kind"], self.controller.rig.base[1]
        self._rival_towers = [t for t in np.flatnonzero(kinds == TOWER).tolist() if t not in self.umpire.towers]
        trays = (tray for tray in np.flatnonzero(kinds == TRAY).tolist() if not run.level.zones[tray].chute)
        away = {target: length(sub(zone.pose[1], base)) for target, zone in enumerate(run.level.zones)}
        nearest = min((away[basket] for basket in self.umpire.baskets), default=0.0)
        # A tray that is out of reach, but nearer than any basket, is there to pass to a partner.
        self._pass_to = next((tray for tray in trays if not self.can_carry_to(tray) and away[tray] < nearest), None)

    def baskets_for(self, block: int) -> list[int]:
        """One who passes leaves out the orders for which its partner has a block already."""
        baskets, pieces = super().baskets_for(block), self.umpire.state.pieces
        if self._pass_to is None:
            return baskets
        passed = np.flatnonzero(pieces["in_play"] & pieces["taken"] & ~pieces["spent"]).tolist()
        return baskets[sum(self.sim.block(b).colour == self.sim.block(block).colour for b in passed if b != block) :]

    def meeting(self, block: int) -> tuple[Vector, float] | None:
        """It gives a block up to a gripper that is in the way."""
        met = super().meeting(block)
        return None if met and self._is_beaten_to(met[0]) else met

    def fetch(self, block: int, point: Vector, wait: float) -> Script:
        controller, clear = self.controller, _OVER_WALLS * self.sim.size
        if controller.at[2] < clear - self.sim.size:
            yield from self.go(lambda: (*controller.at[:2], clear), 1.0)
        for _ in super().fetch(block, point, wait):
            if not controller.arm.hold and not self.command_source.busy and self._is_beaten_to(point):
                yield from self.keys.hold(self.input.held, ticks(self.style.reaction))
                break
            yield
        if not controller.arm.hold and self._is_crowded(controller.at):
            aside = add_scaled(controller.at, controller.outward(), -_APART * self.sim.size)
            yield from self.go(lambda: aside, 1.0)

    def _is_crowded(self, point: Vector) -> bool:
        return length(flat(sub(self._other.grip[1], point))) < _APART * self.sim.size

    def _is_beaten_to(self, point: Vector) -> bool:
        theirs, own = (length(flat(sub(arm.grip[1], point))) for arm in (self._other, self.controller.arm))
        return theirs < own and self._is_crowded(point)

    def deliver(self, block: int) -> Script:
        if self._pass_to is not None:
            yield from self._throw_at(self._pass_to)
        elif self._rival_towers and self.sim.block(block).ball:  # which would not stay on its own
            yield from self._throw_at(self._rival_towers[0])
        else:
            yield from super().deliver(block)

    def shoot(self, basket: int) -> Script:
        """It first carries a block to within range."""
        at, size = self.controller.at, self.sim.size
        if (excess := length(flat(sub(self.umpire.pose(basket)[1], at))) - _RANGE * size) > size:
            nearer = add_scaled((at[0], at[1], _OVER_WALLS * size), self._towards(basket), excess)
            yield from self.go(lambda: nearer, 1.0)
        yield from super().shoot(basket)

    def _throw_at(self, target: int) -> Script:
        yield from self.keys.pause(self.style.reaction + self.style.thought, Action.THROW)
        aim = self.command_source.arm_keys.aim
        if aim and (yield from self.steer(aim, target)):
            yield from self._time_release(aim, target)
            yield from self._follow_through()
            return
        yield from self.keys.tap(Action.GRIP, Action.THROW)  # which calls the throw off
        yield from self.watch()
        yield from self._step_back(target)
