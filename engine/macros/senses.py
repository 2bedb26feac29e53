"""What a program knows: the block in a gripper, what lies at a spot, and its counters."""

from collections import Counter
from math import inf

from msgspec.structs import replace

from ..arms.arm_file import Triple
from ..arms.geometry import metres
from ..errors import Refusal
from ..maths.rotation import IDENTITY
from ..maths.vector import UP, ZERO, add, add_scaled, flat, length, scale, sub
from ..physics.probe import cast_ray
from ..planning.controller import ArmController
from ..planning.reaching import in_mm
from ..play.traits import ALIKE, has_trait, size_of
from ..play.zone import Zone, is_over, outside
from ..sim.stage import Block
from ..words import fold
from .condition import BLOCK_COMPARISONS, MOST_COUNT, NUMBER_COMPARISONS, Condition, Spot
from .step_kinds import Aimed, Count, Grab, Place, Throw, Timed
from .targets import Targets

_LEVEL = 0.25  # blocks: heights that differ by less are the same


class Senses:
    def __init__(self, targets: Targets) -> None:
        self._targets, self._sim = targets, targets.sim
        self.counters = Counter[str]()  # by their folded names. All tracks share them

    def holds(self, controller: ArmController, condition: Condition) -> bool:
        return self._is_so(controller, condition) == (condition.not_ is None)

    def count(self, step: Count) -> None:
        """Raises Refusal if the counter would pass its limit."""
        name = fold(step.counter)
        if step.to is None:
            value = self.counters[name] + (1 if step.by is None else step.by)
        else:
            value = step.to if isinstance(step.to, int) else len(self.blocks_at(step.to))
        if abs(value) > MOST_COUNT:
            raise Refusal(f"the counter {step.counter} would reach {value:,}, and the limit is {MOST_COUNT:,}")
        self.counters[name] = value

    def resolved(self, step: Timed) -> Timed:
        """The step as things stand, with no `per`, and with `at` only for a bare point. Raises Refusal."""
        if isinstance(step, Aimed) and step.at is None and step.per:
            return replace(step, by=self._shifted(step.by or ZERO, step.per), per={})
        if not isinstance(step, Aimed | Grab) or step.at is None:
            return step
        spot = self._spot(step.at, step.per)
        zone, blocks = self._zone(spot), self.blocks_at(spot)
        means_zone = not blocks or isinstance(step, Throw) or (zone.passed_through and isinstance(step, Place))
        if means_zone and isinstance(step, Aimed) and isinstance(spot, str):
            return replace(step, at=None, zone=spot, stack=True)
        if blocks:
            return replace(step, at=None, per={}, block=blocks[0] + 1)
        if isinstance(step, Grab):
            raise Refusal(f"nothing lies at {zone.words}")
        return replace(step, at=spot, per={})

    def _spot(self, at: Spot, per: dict[str, Triple]) -> Spot:
        if not per:
            return at
        origin = scale(self._targets.run.referee.zone_pose(self._zone(at))[1], 1000.0) if isinstance(at, str) else at
        return self._shifted(origin, per)

    def _shifted(self, point: Triple, per: dict[str, Triple]) -> Triple:
        for name, stride in per.items():
            point = add_scaled(point, stride, self.counters[fold(name)])
        return point

    def blocks_at(self, spot: Spot) -> list[int]:
        """The loose blocks over a spot. The first is the one on top, or of several the nearest to the middle."""
        zone = self._zone(spot)
        pose = self._targets.run.referee.zone_pose(zone)
        places = {block: self._sim.position(block) for block in self._targets.loose()}
        there = [block for block, at in places.items() if is_over(zone.half, pose, at)]
        low = max((places[block][2] for block in there), default=0.0) - _LEVEL * self._sim.size
        return sorted(there, key=lambda block: (places[block][2] < low, length(flat(sub(places[block], pose[1])))))

    def _zone(self, spot: Spot) -> Zone:
        """A point stands for a patch of a block's size, just under it."""
        if isinstance(spot, str):
            return self._targets.zone(spot)
        half = self._sim.size / 2.0
        return Zone(in_mm(metres(spot)), (IDENTITY, add(metres(spot), (0.0, 0.0, -half))), (half, half), 0.0, None)

    def _is_so(self, controller: ArmController, condition: Condition) -> bool:
        word, at, than = condition.word, condition.at and self._spot(condition.at, condition.per), condition.than
        if isinstance(word, int) or word in NUMBER_COMPARISONS:
            amount = self._amount(condition, condition.counter or at)
            excess = amount - self._amount(condition, word if isinstance(word, int) else than)
            return excess > 0 if word == "more" else excess < 0 if word == "fewer" else excess == 0
        if word == "blocked" and at:
            return self._is_blocked(controller, self._zone(at))
        if not (block := self._block(controller, at)):
            return word == "nothing"
        if word in BLOCK_COMPARISONS:
            return self._compares(controller, block, word, than)
        return word == "something" or has_trait(block, str(word), self._sim.size)

    def _amount(self, condition: Condition, of: Spot | float | None) -> float:
        if isinstance(of, str | tuple):
            return self.counters[fold(str(of))] if condition.counter else len(self.blocks_at(of))
        return of or 0

    def _block(self, controller: ArmController, at: Spot | None) -> Block | None:
        """The one at a spot, or else the one that is held."""
        blocks = self.blocks_at(at) if at else [controller.arm.holding] * bool(controller.arm.hold)
        return self._sim.block(blocks[0]) if blocks else None

    def _compares(self, controller: ArmController, block: Block, word: str, than: float | str | None) -> bool:
        """False if there is no block to compare it with."""
        by_size = word in ("larger", "smaller")
        if isinstance(than, int | float):
            bar = than / 1000 if by_size else than
        elif not (other := self._block(controller, than)):
            return False
        elif word == "matching":
            return block.colour == other.colour
        else:
            bar = size_of(other) if by_size else other.weight
        excess = (size_of(block) if by_size else block.weight) - bar
        return abs(excess) > ALIKE * bar and (excess > 0.0) == (word in ("larger", "heavier"))

    def _is_blocked(self, controller: ArmController, zone: Zone) -> bool:
        """Whether another arm's grip is over a zone, or a solid that travels is over its middle."""
        sim, pose = self._sim, self._targets.run.referee.zone_pose(zone)
        if any(arm is not controller.arm and not outside(zone, pose, arm.grip[1]) for arm in sim.arms):
            return True
        solids = zip(sim.solids, sim.stage.solids, strict=True)
        gates = (index for index, solid in solids if solid.shuttle and solid.zone is None)
        return any(cast_ray(sim.world.bodies[index : index + 1], pose[1], UP, 0)[0] < inf for index in gates)
