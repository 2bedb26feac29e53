"""A modelled player in a game: it chooses a block, meets it, and throws, carries or stacks it, over and over."""

from collections.abc import Callable
from random import Random

from ...control.actions import NOTHING, Action
from ...control.aim import Aim
from ...control.command_source import CommandSource
from ...maths.vector import UP, ZERO, Vector, add, add_scaled, capped, clamp, dot, flat, length, load, scale, sub, unit
from ...physics.probe import cast_ray
from ...planning.grasps import target_block
from ...planning.scripts import Attempt, Script
from ...play.run import Run
from ...play.umpire import Umpire
from ...sim.clock import seconds, ticks
from ...sim.reach import can_grab
from ..key_presser import Gap, Style
from ..player import OVER_A_BLOCK, OVER_A_SPOT, ModelledPlayer
from ..pursuit import move_gaps
from ..throwing import release_time

# Blocks:
_HOVER, _HOVER_SLACK = 1.0, 0.7  # of the grip over a block, or of a held block over a tower or a rim
_OVER_A_BIN = 0.6
_TOO_HIGH = 1.5  # above that: a grab comes back to the height it began at, so hasty ones would climb out of reach
_RUN_UP = 1.2  # by which a swing may let go nearer than the hand was
_AIM_SLACK = 0.5  # of the room that a block has in a basket
_EYE_AT_A_DISTANCE = 3.0  # times its style's error
_BACK_TO = 0.55  # reaches from its base: where it throws from, if it cannot from where it is
_TIMING_ERROR = 2.0  # of its style's, when it has to judge the sway
_LOW = 0.8  # of the way from a block's middle to its underside, where even a low stop bars it
_MENDING = 0.05  # towards the middle of the platform, from that of the last piece: well within what is neat
_MOST_MEETINGS = 3

# Seconds:
_SETTING_OFF = 0.3  # that a move takes beyond its length at full speed
_LATER = (0.0, 0.5, 1.0, 2.0, 3.0)  # than it could, that it may meet a block which has yet to come within reach
_LINGERS = 0.8  # for which a block must stay within reach
_URGENCY = 0.15  # of an order's patience, that weighs as much against it as the same wait for a block
_LOOK_AGAIN, _WAIT_FOR_HIGHLIGHT = 0.2, 1.0
_FLIGHT = 0.8  # from letting the key go to the landing, until an arc shows it
_LONGEST_AIM = 5.0


class ArcadePlayer(ModelledPlayer):
    """It drives its command source's active arm, for that arm's side."""

    def __init__(self, run: Run, command_source: CommandSource, style: Style, yaw: float, rng: Random) -> None:
        super().__init__(command_source, style, yaw, rng)
        self.umpire = Umpire(run, command_source.active)
        self._picked_at = self.controller.at
        self._sent: dict[int, int] = {}  # by basket: the tick until which it expects its last throw to be in the air

    def play(self) -> Script:
        """It never ends."""
        while True:
            if self.controller.arm.hold:
                yield from self.deliver(self.controller.arm.holding)
            elif choice := self.choose():
                yield from self.fetch(*choice)
            yield from self.keys.hold(NOTHING, 1 if self.controller.arm.hold else ticks(_LOOK_AGAIN / 2))

    def choose(self) -> tuple[int, Vector, float] | None:
        """The best block to go for, where to meet it, and in how many seconds."""
        best, least = None, 0.0
        for block in self.umpire.free_blocks():
            baskets = self.baskets_for(block)
            if (baskets or self.umpire.towers) and (meeting := self.meeting(block)):
                patience = min(map(self.umpire.patience, baskets), default=0.0)
                cost = meeting[1] + _URGENCY * min(patience, 60.0)
                if not best or cost < least:
                    best, least = (block, *meeting), cost
        return best

    def baskets_for(self, block: int) -> list[int]:
        """Those that want it, and that it can be got into."""
        fragile, now = self.sim.block(block).fragile, self.sim.tick
        wanting = (b for b in self.umpire.baskets if self.umpire.wants(b, block) and self._sent.get(b, 0) <= now)
        return [basket for basket in wanting if not fragile or self.can_carry_to(basket)]

    def can_carry_to(self, basket: int) -> bool:
        return can_grab(self.controller.arm, add_scaled(self.umpire.pose(basket)[1], UP, self.sim.size))

    def fetch(self, block: int, point: Vector, wait: float) -> Script:
        """If it is late for the meeting, it heads the block off further on."""
        controller, due = self.controller, self.sim.tick + ticks(wait)
        height = point[2] + _HOVER * self.sim.size + self.sim.block(block).box.half[2]
        lead = _SETTING_OFF + self.style.reaction + self.style.thought / 3.0

        def lit() -> bool:
            return target_block(controller) == block

        yield from self.keys.pause(self.style.thought)
        for _ in range(_MOST_MEETINGS):
            self._picked_at = point[0], point[1], height
            yield from self.go(lambda: self._picked_at, OVER_A_BLOCK, lit)
            velocity = flat(load(self.sim.blocks["velocity"][block]))
            while not lit() and self.sim.tick < due + ticks(_WAIT_FOR_HIGHLIGHT):
                if dot(sub(self.sim.position(block), controller.at), velocity) > 0.0:  # it has gone by
                    break
                yield from self.keys.hold(NOTHING, 2)
            if lit():
                yield from self.let_go()
                return
            point, due = self._stopped(block, scale(velocity, 2.0 * lead)), self.sim.tick + ticks(2.0 * lead)
            if block not in self.umpire.free_blocks() or not self._is_handy(point):
                return

    def deliver(self, block: int) -> Script:
        umpire = self.umpire
        if baskets := self.baskets_for(block):
            basket = min(baskets, key=lambda b: (umpire.patience(b), -umpire.rules.targets[b]["points"]))
            yield from self.carry(basket) if self.sim.block(block).fragile else self.shoot(basket)
        elif umpire.towers:
            yield from self.stack(umpire.towers[0])
        elif umpire.rules.targets["orders"].any() and not umpire.state.pieces[block]["late"]:
            yield from self.put_back()

    def carry(self, basket: int) -> Script:
        rim = self.umpire.rules.targets[basket]["wall"] + (_HOVER + 1.0) * self.sim.size
        yield from self.keys.pause(self.style.thought)
        if (yield from self.go(lambda: add_scaled(self.umpire.pose(basket)[1], UP, rim), _OVER_A_BIN)):
            yield from self.let_go()

    def stack(self, tower: int) -> Script:
        """It allows for the platform's sway, by where that will be when the piece is down, and mends a lean."""
        controller, umpire, size = self.controller, self.umpire, self.sim.size
        error, block = self._seen(ZERO, 1.0), controller.arm.holding
        lead = self.style.thought / 3.0 + _HOVER * size / controller.speed

        def mark() -> Vector:
            sway = flat(sub(umpire.pose(tower, lead)[1], umpire.pose(tower)[1]))
            held = sub(controller.at, self.sim.position(block))
            over = add_scaled(umpire.top(tower), UP, _HOVER * size + self.sim.block(block).box.half[2])
            upright = capped(flat(sub(umpire.pose(tower)[1], over)), _MENDING * size)
            return add(add(over, held), add(add(sway, upright), error))

        yield from self.keys.pause(self.style.thought)
        if controller.at[2] < mark()[2] - _HOVER_SLACK * size:
            yield from self.go(lambda: (*controller.at[:2], mark()[2]), OVER_A_BLOCK)
        yield from self.go(mark, OVER_A_SPOT)
        yield from self.let_go()

    def put_back(self) -> Script:
        """For a block whose order has gone."""
        yield from self.go(lambda: self._picked_at, OVER_A_BLOCK)
        yield from self.let_go()

    def shoot(self, basket: int) -> Script:
        umpire, controller = self.umpire, self.controller
        if not umpire.is_a_throw(basket, add_scaled(controller.at, self._towards(basket), _RUN_UP * self.sim.size)):
            yield from self._step_back(basket)
        yield from self.keys.pause(self.style.reaction + self.style.thought, Action.THROW)
        aim = self.command_source.arm_keys.aim
        if aim and (yield from self.steer(aim, basket)):
            yield from self._time_release(aim, basket)
            if aim.swing and umpire.wants(basket, controller.arm.holding):
                self._sent[basket] = self.sim.tick + aim.swing.ticks + ticks(_LOOK_AGAIN)
                yield from self._follow_through()
                return
        yield from self.keys.tap(Action.GRIP, Action.THROW)  # which calls the throw off
        yield from self.watch()
        if controller.arm.hold and umpire.wants(basket, controller.arm.holding):
            yield from self.carry(basket) if self.can_carry_to(basket) else self._step_back(basket)

    def go(self, mark: Callable[[], Vector], slack: float, done: Callable[[], bool] = lambda: False) -> Attempt:
        """To within `slack` blocks of a mark for the grip, and to about its height; or until it is `done`."""
        controller, size = self.controller, self.sim.size

        def gaps() -> list[Gap]:
            way = sub(mark(), controller.at)
            way = ZERO if length(flat(way)) < size and abs(way[2]) < _TOO_HIGH * size and done() else way
            *level, up = move_gaps(controller, self.keys.yaw, way, controller.speed, slack * size)
            return [*level, up._replace(slack=_HOVER_SLACK * size)]

        return self.keys.close(gaps)

    def meeting(self, block: int) -> tuple[Vector, float] | None:
        """Where and when a block can be met, if it goes on as it is going."""
        controller, at = self.controller, self.sim.position(block)
        velocity = flat(load(self.sim.blocks["velocity"][block]))
        soonest = 0.0
        for _ in range(3):
            way = length(flat(sub(add_scaled(at, velocity, soonest), controller.at)))
            soonest = self.style.thought * 1.3 + _SETTING_OFF + way / controller.speed
        for wait in (soonest + later for later in _LATER):
            point, onward = (self._stopped(block, scale(velocity, time)) for time in (wait, wait + _LINGERS))
            if self._is_handy(point) and self._is_handy(onward):
                return point, wait
        return None

    def _is_handy(self, point: Vector) -> bool:
        """Whether a block there is within reach, and not at the very edge of it."""
        return can_grab(self.controller.arm, add_scaled(point, self.controller.outward(point), self.sim.size))

    def _stopped(self, block: int, way: Vector) -> Vector:
        """Where a block gets to, along a way that a solid may bar."""
        sim, at, half = self.sim, self.sim.position(block), self.sim.blocks["half"][block].tolist()
        solids, low = sim.world.bodies[sim.solids.start : sim.solids.stop], add_scaled(at, UP, -_LOW * half[2])
        free = cast_ray(solids, low, unit(way), 0)[0] - min(half[:2]) if length(way) else 0.0
        return add_scaled(at, unit(way), clamp(free, 0.0, length(way)))

    def _towards(self, basket: int) -> Vector:
        return unit(flat(sub(self.umpire.pose(basket)[1], self.controller.at)))

    def _step_back(self, basket: int) -> Script:
        """To a handy place from which a throw counts."""
        rig, size, goal = self.controller.rig, self.sim.size, self.umpire.pose(basket)[1]
        handy = add_scaled(flat(rig.base[1]), self.controller.outward(goal), _BACK_TO * rig.arm.reach)
        handy, towards = add_scaled(handy, UP, self._picked_at[2]), self._towards(basket)
        towards = towards if length(towards) else self.controller.outward()
        while not self.umpire.is_a_throw(basket, add_scaled(handy, towards, _RUN_UP * size)):
            handy = add_scaled(handy, towards, -size)
        yield from self.go(lambda: handy, _OVER_A_BIN)

    def _room(self, basket: int) -> float:
        return max(min(self.umpire.half(basket)) - self.sim.size / 2.0, 0.1 * self.sim.size)

    def steer(self, aim: Aim, basket: int) -> Attempt:
        """To where the basket will be when the block gets there. False if the arc does not reach."""
        controller, error = self.controller, self._seen(ZERO, _EYE_AT_A_DISTANCE)
        slack = _AIM_SLACK * self._room(basket)

        def gaps() -> list[Gap]:
            flight = seconds(aim.true.ticks) if aim.true else _FLIGHT
            way = sub(add(self.umpire.pose(basket, flight + self._wait(aim, basket))[1], error), aim.point)
            way = ZERO if aim.short else way  # it gives up
            return move_gaps(controller, self.keys.yaw, way, controller.rig.tip_speed, slack)[:-1]

        arrived = yield from self.keys.close(gaps, Action.THROW)
        return bool(arrived and aim.true and not aim.short and aim.held < _LONGEST_AIM + 2.0 * self.style.thought)

    def _wait(self, aim: Aim, basket: int) -> float:
        """The seconds until it would let go."""
        deviation = _TIMING_ERROR * self.style.timing
        return max(release_time(aim, deviation, self.style.nerve, self._room(basket)) - aim.held, 0.0)

    def _time_release(self, aim: Aim, basket: int) -> Script:
        wait = self._wait(aim, basket)
        late = self.keys.scatter(_TIMING_ERROR * self.style.timing)
        yield from self.keys.hold(Action.THROW, ticks(wait + late))

    def _follow_through(self) -> Script:
        """It looks for the next block as soon as this one has gone."""
        yield from self.keys.hold(NOTHING, 1)
        while self.command_source.arm_keys.swinging:
            yield
        yield from self.keys.pause(self.style.reaction)
