"""What Python asks of a game that is being played. The hints and the bots both ask it, so neither has a rule."""

from math import inf

import numpy as np

from ..maths.pose import Pose
from ..maths.vector import UP, Vector, add_scaled, flat, length, sub
from ..physics.bodies import LOOSE, pose_of_body
from ..physics.boxes import extent
from ..sim.clock import TICK
from ..sim.toys.rows import NONE
from .arcade.baskets import throwing_line, wants
from .arcade.pressure import target_half, target_pose
from .arcade.rows import BIN, HOOP, TOWER
from .arcade.towers import NEAT
from .run import Run
from .zone import beyond_edge


class Umpire:
    """For one arm. A *target* is a basket or a tower, by the index of its zone."""

    def __init__(self, run: Run, arm: int) -> None:
        self.run, self.rules, self.state = run, run.model.game, run.data.game
        self.settings, self.side = self.rules.settings[0], run.level.file.arm[arm].side - 1
        own = np.isin(self.rules.targets["side"], (NONE, self.side))
        self.baskets: list[int] = np.flatnonzero(own & np.isin(self.rules.targets["kind"], (BIN, HOOP))).tolist()
        self.towers: list[int] = np.flatnonzero(own & (self.rules.targets["kind"] == TOWER)).tolist()

    def pose(self, target: int, ahead: float = 0.0) -> Pose:
        """Of its floor, so many seconds from now."""
        tick, sunk = self.run.tick + ahead / TICK, int(self.state.targets[target]["sunk"])
        axes, (x, y, z) = target_pose(self.settings, self.rules.targets[target], tick, sunk)
        return axes, (float(x), float(y), float(z))

    def half(self, target: int) -> tuple[float, float]:
        return target_half(self.settings, self.rules.targets[target], self.run.tick)

    def wants(self, basket: int, block: int) -> bool:
        return wants(self.rules.targets[basket], self.state.targets[basket], self.run.sim.data.slots[block]["colour"])

    def patience(self, basket: int) -> float:
        """The seconds until its order expires."""
        state = self.state.targets[basket]
        return inf if state["order"] == NONE else float(state["left"] * TICK)

    def is_a_throw(self, basket: int, start: Vector) -> bool:
        """Whether a point is far enough from a basket to throw from."""
        return beyond_edge(self.half(basket), self.pose(basket), start) >= throwing_line(self.run.sim.size)

    def free_blocks(self) -> list[int]:
        """Those that are there to be picked up."""
        pieces, loose = self.state.pieces, self.run.sim.blocks["kind"] == LOOSE
        waiting = ~pieces["taken"] | ((pieces["still"] > 0) & (pieces["borne"] == NONE))
        return list(np.flatnonzero(loose & pieces["in_play"] & ~pieces["spent"] & waiting).tolist())

    def top(self, tower: int) -> Vector:
        """The middle of the top of its highest piece, or of its platform."""
        blocks, tops = self.run.sim.blocks, [self.pose(tower)[1]]
        for block in np.flatnonzero(self.state.pieces["in_play"] & (self.state.pieces["borne"] == tower)).tolist():
            axes, centre = pose_of_body(blocks[block])
            tops.append(add_scaled(centre, UP, extent((axes, centre, tuple(blocks["half"][block].tolist())), UP)))
        return max(tops, key=lambda top: top[2])

    def why_missed(self, block: int, at: Vector) -> str:
        """For a block that has just been fumbled at a point; empty if it simply went wide."""
        for basket in self.baskets:
            pose, target = self.pose(basket), self.rules.targets[basket]
            if beyond_edge(self.half(basket), pose, at) or at[2] < pose[1][2] - self.run.sim.size:
                continue
            if self.wants(basket, block):
                return "" if target["plain"] else "Too close to count. Throw it from outside the dashes."
            if not target["orders"]:
                return "That one was shut. Throw to one that is lit."
            return "It had not asked for that colour. Each shows what it wants."
        return ""

    def would_score(self, block: int, at: Vector, start: Vector | None = None) -> bool:
        """Whether a block that came down at a point now would, or would be neat. A throw has a `start`."""
        for basket in self.baskets:
            if self.wants(basket, block) and not beyond_edge(self.half(basket), self.pose(basket), at):
                thrown = start is not None and self.is_a_throw(basket, start)
                breaks = start is not None and self.run.sim.block(block).fragile
                return bool(thrown or self.rules.targets[basket]["plain"]) and not breaks
        return start is None and any(
            length(flat(sub(at, self.top(tower)))) <= NEAT * self.run.sim.size for tower in self.towers
        )
