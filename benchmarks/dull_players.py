"""Dull ways to play a game, by which to check that none of them pays."""

from engine.bots.arcade.player import ArcadePlayer
from engine.control.actions import Action
from engine.control.aim import Aim
from engine.maths.vector import Vector, dot, flat, length, load, sub
from engine.planning.scripts import Attempt, Script


class NeverThrows(ArcadePlayer):
    """It carries each block over a basket, and drops it in."""

    def baskets_for(self, block: int) -> list[int]:
        return [basket for basket in super().baskets_for(block) if self.can_carry_to(basket)]

    def shoot(self, basket: int) -> Script:
        return self.carry(basket)


class OneBasket(ArcadePlayer):
    """It farms the nearest that it has to throw to."""

    def baskets_for(self, block: int) -> list[int]:
        far = next((basket for basket in self.umpire.baskets if not self.can_carry_to(basket)), None)
        return [basket for basket in super().baskets_for(block) if basket == far]


class OneAim(OneBasket):
    """Once it has its aim, it never steers again, and takes blocks only at the place that it threw from."""

    _place: Vector | None = None
    _settled = False

    def meeting(self, block: int) -> tuple[Vector, float] | None:
        met = super().meeting(block)
        if not (met and self._place and self._settled):
            return met
        way, velocity = flat(sub(self._place, met[0])), flat(load(self.sim.blocks["velocity"][block]))
        if length(way) < self.sim.size / 2.0:
            return met
        return (self._place, met[1] + length(way) / length(velocity)) if dot(way, velocity) > 0.0 else None

    def fetch(self, block: int, point: Vector, wait: float) -> Script:
        self._place = self._place if self._settled else point
        return super().fetch(block, point, wait)

    def steer(self, aim: Aim, basket: int) -> Attempt:
        if self._settled:
            return True
        self._settled = self.umpire.state.sides[self.umpire.side]["scored"] > 0
        return (yield from super().steer(aim, basket))


class Hasty(ArcadePlayer):
    """It lets each piece go at full speed as it passes over the tower."""

    def stack(self, tower: int) -> Script:
        top, controller = self.umpire.top(tower), self.controller
        beyond = 2.0 * top[0] - controller.at[0], 2.0 * top[1] - controller.at[1], controller.at[2]
        for _ in self.go(lambda: beyond, 1.0):
            if length(flat(sub(top, controller.at))) < self.sim.size:
                break
            yield
        yield from self.keys.tap(Action.GRIP, self.input.held)
        yield from self.watch()
