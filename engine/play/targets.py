"""What the goals that are about the blocks which begin in their zone have in common."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from ..sim.stage import Block, Stage
from ..words import counted
from .goal import Goal
from .level_tables import GoalTable
from .survey import Finding, Survey
from .zone import Zone, is_over


class TargetGoal(Goal):
    """Only its targets can count, and any block may be thrown at them."""

    @classmethod
    def of(cls, table: GoalTable, index: int, zone: Zone, stage: Stage) -> Self:
        within = (block for block in stage.blocks if is_over(zone.half, zone.pose, block.box.pose[1]))
        targets = tuple(block.number for block in within if table.colour in (None, block.colour))
        goal = super().of(table, index, zone, stage)
        return replace(goal, count=table.count or len(targets) or 1, knocked=True, targets=targets)

    def suits(self, block: Block) -> bool:
        return block.number in self.targets

    def demands(self) -> Counter[str | None]:
        return Counter()  # even a target that has gone down a chute counts

    def obstacles(self, zone: Zone, survey: Survey) -> Iterator[Finding]:
        if len(self.targets) < self.count:
            wanted = counted(self.count, f"{self.colour} block" if self.colour else "block")
            yield Finding(f"it takes {wanted} in {survey.name(zone)} at the start, which has {len(self.targets)}", True)
        else:
            yield from survey.obstacles_to_knocking(zone)
